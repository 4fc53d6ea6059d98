//! `loader-not-found`

use crate::rules::loading::with_whereabouts;
use crate::rules::multiarch::install_for;
use crate::rules::{Finding, Judge, Part, Program, Rule, Survey, Symptom, symptom};
use crate::sdk::catalog::{OPENCL, Stack};
use crate::sdk::packages;

pub(super) const RULE: Rule = Rule {
    code: "loader-not-found",
    title: "No ICD loader is on the search path",
    explanation: "\
An OpenCL program links `libOpenCL.so.1`, a small loader that finds the vendors' drivers. A driver does not replace
it. Any loader serves any vendor's driver, so a copy from a toolkit will do.",
    symptoms: &[
        symptom::LIBRARY_NOT_FOUND.within(&[Stack::OpenCl]),
        Symptom::of("opencl", &["DLOPEN_RUNTIME_LOAD_FAILED"]),
    ],
    judge: Judge::Program(judge),
};

fn judge(survey: &Survey, program: &Program) -> Vec<Finding> {
    let Some(lookup) = program.lookup(OPENCL).filter(|lookup| lookup.object.is_none()) else { return Vec::new() };
    let finding = Finding::error(format!("there is no OpenCL loader: {} is not found", lookup.trace.name.display()));
    let finding = finding.short_of(Part::Libraries, program.need_for(&survey.host, &lookup.trace.name));
    let mut finding = with_whereabouts(survey, program, finding, lookup);
    finding.fixes.retain(|fix| fix.command.is_some());
    let arch = program.elf(lookup.requester).arch;
    vec![finding.with_fixes([install_for(&survey.host, &packages::LOADER, arch)])]
}
