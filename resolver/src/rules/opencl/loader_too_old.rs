//! `loader-too-old`

use crate::rules::finding::Cause;
use crate::rules::loading::with_better_copy;
use crate::rules::{Finding, Judge, Part, Program, Rule, Survey, fixes, symptom};
use crate::sdk::catalog::{LOADER, Stack};
use crate::sdk::packages;
use crate::search::icd::IcdSearch;
use crate::search::level;

pub(super) const RULE: Rule = Rule {
    code: "loader-too-old",
    title: "The loader that runs is older than the OpenCL version asked for",
    explanation: "\
A loader exports the functions up to one version of OpenCL, whatever the drivers behind it can do. A program that uses
a later function does not start.",
    symptoms: &[
        symptom::VERSION_NOT_FOUND.within(&[Stack::OpenCl]),
        symptom::SYMBOL_NOT_FOUND.within(&[Stack::OpenCl]),
    ],
    judge: Judge::Drivers(judge),
};

fn judge(survey: &Survey, program: &Program, icd: &IcdSearch) -> Vec<Finding> {
    let has = level::of_loader(program.elf(icd.object));
    let Some(wanted) = program.need(Stack::OpenCl).and_then(|need| need.level()).filter(|&wanted| has < Some(wanted))
    else {
        return Vec::new();
    };
    let has = has.map_or("has no OpenCL functions".into(), |level| format!("stops at {level}"));
    let mut finding =
        Finding::error(format!("OpenCL {wanted} is needed, but the loader {} {has}", program.name(icd.object)))
            .because(format!("it lacks the version node OPENCL_{wanted}"))
            .short_of(Part::Libraries, program.need(Stack::OpenCl).cloned())
            .caused_by(Cause::wrong_copy(&survey.host, program.process.path(icd.object)));
    if let Some(better) =
        program.copies(survey, LOADER.as_ref()).iter().find(|copy| level::of_loader(&copy.elf) >= Some(wanted))
    {
        finding = with_better_copy(survey, program, finding, icd.object, better);
    }
    let is_packaged = program
        .process
        .loader
        .default_dirs()
        .iter()
        .any(|dir| survey.host.same_file(dir.join(LOADER), program.process.path(icd.object)));
    vec![finding.with_fixes([fixes::newer_loader(&survey.host, &packages::LOADER, wanted, is_packaged)])]
}
