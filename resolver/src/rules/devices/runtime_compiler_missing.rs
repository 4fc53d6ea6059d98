//! `runtime-compiler-missing`

use std::path::Path;

use super::Runtime;
use crate::rules::loading::with_whereabouts;
use crate::rules::{Finding, Fix, Judge, Program, Rule, Survey, symptom};
use crate::text::is_named;

pub(super) const RULE: Rule = Rule {
    code: "runtime-compiler-missing",
    title: "AMD's or Intel's runtime lacks a part of its kernel compiler",
    explanation: "\
These runtimes open their compilers by name, so `ldd` shows nothing wrong and a container that was filled by it lacks
them. AMD's needs `libamd_comgr`. Intel's GPU drivers need `libigc`, and `libigdfcl` for OpenCL C. Intel's CPU runtime
reads its built-in functions from the `.rtl` files in its directory. A part is required only if the runtime's own bytes
name it.",
    symptoms: &[symptom::KERNEL_BUILD_FAILED, symptom::NO_OPENCL_DEVICE, symptom::NO_HIP_DEVICE],
    judge: Judge::Program(judge),
};

const COMGR: &[&str] = &["libamd_comgr.so.3", "libamd_comgr.so.2", "libamd_comgr.so.1"];
const IGC: &[&str] = &["libigc.so.2", "libigc.so.1"];
const IGC_FRONT_END: &[&str] = &["libigdfcl.so.2", "libigdfcl.so.1"];

/// A runtime, and the names under which its releases open one library.
pub(crate) const OPENED: &[(&str, &[&str])] = &[
    ("libamdhip64.so*", COMGR),
    ("libamdocl64.so*", COMGR),
    ("libigdrcl.so*", IGC),
    ("libigdrcl.so*", IGC_FRONT_END),
    ("libze_intel_gpu.so*", IGC),
];

const CPU_RUNTIME: &str = "libintelocl.so*";
const BUILT_INS: &str = "clbltfnshared.rtl";

fn judge(survey: &Survey, program: &Program) -> Vec<Finding> {
    let mut findings = Vec::new();
    for runtime in Runtime::all(survey, program) {
        let path = program.process.path(runtime.object);
        let is = |pattern| is_named(pattern, path);
        for (_, names) in OPENED.iter().filter(|(pattern, _)| is(pattern) && !runtime.is_idle(survey)) {
            findings.extend(unopened(survey, program, &runtime, names));
        }
        if is(CPU_RUNTIME) {
            findings.extend(without_built_ins(survey, &runtime, path));
        }
    }
    findings
}

fn unopened(survey: &Survey, program: &Program, runtime: &Runtime, names: &[&str]) -> Vec<Finding> {
    let path = program.process.path(runtime.object);
    let is_linked = program.elf(runtime.object).dynamic.needed.iter().any(|needed| names.iter().any(|n| needed == n));
    let Some(name) = names.iter().find(|name| !is_linked && survey.host.mentions(path, name)) else {
        return Vec::new();
    };
    let load = program.process.clone().dlopen(name.as_ref(), runtime.object);
    let finding = |lookup: &crate::search::dynamic::Lookup| {
        let missing = lookup.trace.name.display();
        let finding = runtime
            .lost(format!("{} cannot load its kernel compiler: {missing} is not found", runtime.name))
            .because(format!("{} opens {name} by name, which `ldd` does not show", path.display()));
        // The requester may be the compiler, which is not in the program's own process.
        let lookup = crate::search::dynamic::Lookup { requester: runtime.object, ..lookup.clone() };
        with_whereabouts(survey, program, finding, &lookup)
    };
    load.missing().map(finding).collect()
}

fn without_built_ins(survey: &Survey, runtime: &Runtime, path: &Path) -> Option<Finding> {
    let host = &survey.host;
    let real = host.real_path(path);
    // Before oneAPI 2024, the file lies one directory above the runtime.
    let mut dirs = [path, &real].into_iter().flat_map(|file| file.ancestors().skip(1).take(2));
    if dirs.any(|dir| host.exists(dir.join(BUILT_INS))) || !host.mentions(path, BUILT_INS) {
        return None;
    }
    let finding = runtime
        .lost(format!("{} cannot build kernels: {} is missing", runtime.name, real.with_file_name(BUILT_INS).display()))
        .with_fixes([Fix::advice("copy or bind the runtime's whole directory, not its libraries alone")]);
    Some(Finding { severity: finding.severity.max(crate::Severity::Warning), ..finding })
}
