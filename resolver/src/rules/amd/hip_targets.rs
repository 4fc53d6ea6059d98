//! `hip-targets`

use crate::rules::{Finding, Judge, Program, Rule, Survey};
use crate::sdk::catalog::HIP;
use crate::search::dynamic::Process;
use crate::text::list_all;

pub(super) const RULE: Rule = Rule {
    code: "hip-targets",
    title: "The GPUs that a binary has HIP code for",
    explanation: "\
This note lists the targets in a file's offload bundles. `gfx90a` is code for one GPU, `gfx10-3-generic` for a family,
and `amdgcnspirv` is compiled on loading. A file whose bundles cannot be read is not judged against the GPU.",
    symptoms: &[],
    judge: Judge::Program(judge),
};

fn judge(survey: &Survey, program: &Program) -> Vec<Finding> {
    if !program.is_real || program.lookup(HIP).is_none() {
        return Vec::new();
    }
    let file = program.name(Process::PROGRAM);
    let message = match survey.host.offload_targets(program.process.path(Process::PROGRAM)) {
        Some(Ok(targets)) if !targets.is_empty() => format!("{file} has HIP code for {}", list_all(&targets)),
        Some(Err(error)) => format!("the HIP targets of {file} are unknown: {error}"),
        _ => return Vec::new(),
    };
    vec![Finding::note(message)]
}
