//! `toolkit-off-load-path`

use crate::rules::{Finding, Fix, Judge, Program, Rule, Survey, fixes, symptom};
use crate::sdk::catalog::Stack;

pub(super) const RULE: Rule = Rule {
    code: "toolkit-off-load-path",
    title: "A toolkit's libraries are on no search path",
    explanation: "\
Programs that link the runtime statically, or that have a run path, start all the same. Any other program that is built
with this toolkit does not. Where a need or a binary names the library, this is the error `library-not-found`.",
    symptoms: &[symptom::LIBRARY_NOT_FOUND.within(&[Stack::Cuda, Stack::Rocm, Stack::OneApi])],
    judge: Judge::Program(judge),
};

fn judge(survey: &Survey, program: &Program) -> Vec<Finding> {
    let findings = program.off_path.iter().map(|copy| {
        Finding::warning(format!("the dynamic loader does not find {copy}"))
            .because("a program that links it starts only if it has a run path")
            .with_fixes(fixes::expose(&survey.host, copy))
            .with_fixes(copy.path.parent().map(|dir| Fix::advice(format!("link with a run path to {}", dir.display()))))
    });
    findings.collect()
}
