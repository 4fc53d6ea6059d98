//! `pocl-linker-missing`

use std::path::{Path, PathBuf};

use crate::Host;
use crate::formats::elf::Elf;
use crate::rules::devices::Runtime;
use crate::rules::{Finding, Fix, Judge, Program, Remedy, Rule, Severity, Survey, Symptom, fixes, symptom};
use crate::sdk::catalog::is_pocl;
use crate::sdk::packages;
use crate::text::{fits, list};

pub(super) const RULE: Rule = Rule {
    code: "pocl-linker-missing",
    title: "PoCL finds no linker for its kernels",
    explanation: "\
PoCL has Clang link each kernel when it first runs. Clang looks for `TRIPLE-ld` and then `ld`, each in its own
directory and then on `PATH`. Without one the device is listed and programs build, but no kernel runs: PoCL aborts, or
reports success and leaves the result wrong. A kernel that is in PoCL's cache hides this. Conda's package does not bring
a linker.",
    symptoms: &[
        symptom::KERNEL_BUILD_FAILED,
        Symptom::of(
            "opencl",
            &["unable to execute command: executable \"ld\"", "final linking of kernel", " ld: not found"],
        ),
    ],
    judge: Judge::Program(judge),
};

const USUAL_LINKER: &str = "/usr/bin/ld";

fn judge(survey: &Survey, program: &Program) -> Vec<Finding> {
    let host = &survey.host;
    let finding = |runtime: Runtime| {
        let path = program.process.path(runtime.object);
        if !is_pocl(path) || on_path(host, "ld") {
            return None;
        }
        let (dir, names) = linker_search(program.elf(runtime.object))?;
        if names.iter().any(|name| host.exists(dir.join(name)) || on_path(host, name)) {
            return None;
        }
        let conda_prefix = dir.parent().filter(|prefix| host.is_dir(prefix.join("conda-meta")));
        let with_conda = conda_prefix.map(|prefix| {
            Fix::advice(format!("install conda-forge's `ld_impl_linux-64` or `binutils` in {}", prefix.display()))
        });
        let from_system = match Path::new(USUAL_LINKER).parent().filter(|_| host.exists(USUAL_LINKER)) {
            Some(dir) => fixes::extend_path(dir).with_remedy(Remedy::Reach(dir.into())),
            None => fixes::install(host, &packages::LINKER),
        };
        let finding = runtime
            .lost("PoCL cannot run kernels: it finds no `ld`")
            .because(format!("{} looks for {} in {} and on PATH", path.display(), list(names), dir.display()))
            .because("programs will see: a device, and then an abort or a wrong result")
            .with_fixes(with_conda.into_iter().chain([from_system]));
        Some(Finding { severity: Severity::Warning, ..finding })
    };
    Runtime::all(survey, program).into_iter().filter_map(finding).collect()
}

/// Unlike a shell, Clang has no default for `PATH`. The variables of another system are unknown.
fn on_path(host: &Host, name: &str) -> bool {
    (host.variable("PATH").is_some() || !host.is_whole_machine()) && host.which(name).is_some()
}

/// The directory of the Clang that PoCL was built with, and the linker's names. A build that names no Clang links in
/// some other way.
pub(crate) fn linker_search(pocl: &Elf) -> Option<(PathBuf, Vec<String>)> {
    let constants = pocl.constants(&["/bin/clang", "-linux-"]);
    let strings = || constants.split(|&byte| byte == 0).filter_map(|bytes| str::from_utf8(bytes).ok());
    let clang = strings().find(|text| fits("/*/bin/clang*", text))?;
    let is_triple = |text: &&str| fits("*-linux-*", text) && !text.contains(['/', ' ']);
    let names = strings().filter(is_triple).map(|triple| format!("{triple}-ld")).chain(["ld".to_owned()]);
    Some((Path::new(clang).parent()?.to_owned(), names.collect()))
}
