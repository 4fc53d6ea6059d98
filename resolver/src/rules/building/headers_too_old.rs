//! `headers-too-old`

use crate::rules::{Build, Finding, Fix, Judge, Rule, Survey, Symptom, fixes};
use crate::search::Source;

pub(super) const RULE: Rule = Rule {
    code: "headers-too-old",
    title: "The headers are older than the OpenCL version asked for",
    explanation: "\
The first `CL/cl.h` that the compiler finds cannot declare the functions of that version. Old toolkits ship old
headers, which hide the system's once they are in `CPATH`. C code fails to compile. Rust crates declare the functions
themselves, so this is a warning.",
    symptoms: &[Symptom::of(
        "opencl",
        &["implicit declaration of function*clCreate", "call to undeclared function*clCreate"],
    )],
    judge: Judge::Build(judge),
};

fn judge(survey: &Survey, build: &Build) -> Vec<Finding> {
    let Some(wanted) = build.need.level() else { return Vec::new() };
    let Some(headers) = survey.cl_headers().filter(|headers| headers.highest() < wanted) else { return Vec::new() };
    let trace = survey.include_path().find(build.library.header);
    let unlist = trace.winner().and_then(|winner| match winner.source {
        Source::Variable(name) => {
            fixes::remove(&survey.host, name, |dir| winner.path.starts_with(survey.host.absolute(dir)))
        }
        _ => None,
    });
    let finding = Finding::warning(format!(
        "OpenCL {wanted} is needed, but {} stops at {}",
        headers.path.display(),
        headers.highest()
    ))
    .with_evidence(trace.winner().map(|winner| format!("the compiler finds it through {}", winner.source)))
    .with_fixes([unlist.unwrap_or_else(|| Fix::advice(format!("use headers that have OpenCL {wanted}")))]);
    vec![finding]
}
