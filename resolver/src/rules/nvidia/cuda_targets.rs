//! `cuda-targets`

use crate::rules::{Finding, Judge, Program, Rule, Survey};
use crate::search::dynamic::Process;
use crate::text::list_all;

pub(super) const RULE: Rule = Rule {
    code: "cuda-targets",
    title: "The GPUs that a binary has CUDA code for",
    explanation: "\
This note lists the targets in a file's fatbins. `sm_80` is machine code, and `compute_80` is PTX, which the driver
compiles. A file whose fatbins cannot be read is not judged against the GPU.",
    symptoms: &[],
    judge: Judge::Program(judge),
};

fn judge(_: &Survey, program: &Program) -> Vec<Finding> {
    let file = program.name(Process::PROGRAM);
    match &program.cuda_targets {
        Ok(targets) if targets.is_empty() => Vec::new(),
        Ok(targets) => vec![Finding::note(format!("{file} has CUDA code for {}", list_all(targets)))],
        Err(error) => vec![Finding::note(format!("the CUDA targets of {file} are unknown: {error}"))],
    }
}
