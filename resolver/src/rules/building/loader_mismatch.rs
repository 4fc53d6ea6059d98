//! `loader-mismatch`

use std::sync::Arc;

use crate::formats::elf::SymbolName;
use crate::formats::icd_loader::IcdLoader;
use crate::rules::finding::Cause;
use crate::rules::{Build, Finding, Judge, Rule, Severity, Survey, fixes, symptom};
use crate::sdk::LibraryCopy;
use crate::sdk::catalog::{LOADER, Stack};
use crate::text::list;

pub(super) const RULE: Rule = Rule {
    code: "loader-mismatch",
    title: "Programs link one loader and run with another",
    explanation: "\
The linker and the dynamic loader search different places, and a program records only the name `libOpenCL.so.1`.
Loaders differ in their functions: ocl-icd exports ten that no other does. A program that uses one of them links, and
then fails with \"undefined symbol\". If the loader that runs has every function, this is a note.",
    symptoms: &[
        symptom::VERSION_NOT_FOUND.within(&[Stack::OpenCl]),
        symptom::NO_VERSION_INFORMATION.within(&[Stack::OpenCl]),
    ],
    judge: Judge::LinkedFile(judge),
};

fn judge(survey: &Survey, build: &Build) -> Vec<Finding> {
    mismatch(survey, build).into_iter().collect()
}

fn mismatch(survey: &Survey, build: &Build) -> Option<Finding> {
    let host = &survey.host;
    let (path, linked) = build.icd_loader().filter(|_| survey.request.stages.runs())?;
    let program = survey.program(&build.need);
    let icd = program.icd.as_ref()?;
    let running = Some(program.elf(icd.object)).filter(|running| !Arc::ptr_eq(running, linked))?;
    let (name, winner) = program.origin_of(icd.object)?;
    let symbols = running.symbols();
    let lacked = linked
        .symbols()
        .exports()
        .filter(|name| name.starts_with(b"cl") && !symbols.defines_default(&SymbolName::new(name)))
        .collect::<Vec<_>>();
    let mut lacked: Vec<_> = lacked.into_iter().map(String::from_utf8_lossy).collect();
    lacked.sort();
    let agreed = survey.cl_headers().and_then(|headers| headers.agreed_level(&[linked, running]));
    // The linked loader is only a way out if it can be found by its soname, and sees the same drivers.
    let by_soname = Some(host.real_path(path).with_file_name(LOADER)).filter(|soname| host.same_file(soname, path));
    let rules = IcdLoader::identify(linked);
    let keeps_drivers = icd.has_same_drivers_under(&rules);
    let same = by_soname.filter(|_| keeps_drivers).map(|path| LibraryCopy { path, elf: linked.clone(), install: None });
    let severity = if lacked.is_empty() { Severity::Note } else { Severity::Warning };
    let finding = Finding::new(
        severity,
        format!("programs link {} ({rules}), but run with {} ({})", path.display(), winner.path.display(), icd.loader),
    )
    .because(format!("the second wins through {}", winner.source))
    .with_evidence((!lacked.is_empty()).then(|| format!("it lacks {}", list(lacked))))
    .with_evidence(agreed.map(|level| format!("the highest level on which the headers and both agree is {level}")))
    .with_fixes(same.map_or(Vec::new(), |same| fixes::displace(survey, name, winner, &same)))
    .with_fixes([crate::Fix::advice(format!("link {} by its path", winner.path.display()))]);
    Some(finding.caused_by(Cause::wrong_copy(host, &winner.path)))
}
