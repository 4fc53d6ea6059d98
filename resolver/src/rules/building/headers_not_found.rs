//! `headers-not-found`

use crate::rules::{Build, Finding, Judge, Part, Rule, Survey, fixes, symptom};
use crate::sdk::catalog::OPENCL;
use crate::sdk::packages;

pub(super) const RULE: Rule = Rule {
    code: "headers-not-found",
    title: "The compiler finds no headers",
    explanation: "\
C code and bindgen need the headers. Rust crates that declare the functions themselves do not, so this is a note.",
    symptoms: &[symptom::HEADER_NOT_FOUND],
    judge: Judge::Build(judge),
};

fn judge(survey: &Survey, build: &Build) -> Vec<Finding> {
    if !survey.may_compile_c() {
        return Vec::new();
    }
    let header = build.library.header;
    let trace = survey.include_path().find(header);
    if build.header(survey, header).is_some() || build.search.trace.found().is_none() {
        return Vec::new();
    }
    let mut dirs = survey.inventory().installs.iter().flat_map(|install| install.include_dirs());
    let elsewhere = dirs.find(|dir| survey.host.exists(dir.join(header))).filter(|_| trace.fatal().is_none());
    let finding = Finding::note(format!("the compiler finds no {header}, which C code needs"))
        .with_evidence(trace.fatal().map(|fatal| fatal.to_string()))
        .with_evidence(elsewhere.iter().map(|dir| format!("a copy is {}", dir.join(header).display())))
        .short_of(Part::Toolkit, (elsewhere.is_none() && trace.fatal().is_none()).then(|| build.need.clone()))
        .with_fixes(elsewhere.iter().map(|dir| fixes::add_headers(dir)))
        .with_fixes((build.library == OPENCL).then(|| fixes::install(&survey.host, &packages::HEADERS)));
    vec![finding]
}
