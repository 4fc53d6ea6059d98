//! `cuda-code-missing`

use super::subjects::{error_if, gpus, targets_for};
use crate::rules::{Finding, Fix, Judge, Program, Rule, Survey, symptom};
use crate::search::dynamic::Process;
use crate::text::list_all;

pub(super) const RULE: Rule = Rule {
    code: "cuda-code-missing",
    title: "A binary has no CUDA code that the GPU can run",
    explanation: "\
Machine code (`sm_80`) runs on GPUs of the same major version, from its own minor version on. PTX (`compute_80`) runs
on that GPU and on every later one. With neither, a launch returns 209, \"no kernel image is available for execution on
the device\". The GPU is known by its PCI ID, and one that is not in the table is not judged.",
    symptoms: &[symptom::NO_CUDA_CODE],
    judge: Judge::Program(judge),
};

fn judge(survey: &Survey, program: &Program) -> Vec<Finding> {
    let Some(targets) = program.cuda_targets.as_ref().ok().filter(|targets| !targets.is_empty()) else {
        return Vec::new();
    };
    let gpus = gpus(survey);
    let known = gpus.iter().filter_map(|&(gpu, capability)| Some((gpu, capability?)));
    let lacking: Vec<_> = known.filter(|&(_, capability)| targets_for(program, capability).is_empty()).collect();
    let findings = lacking.iter().map(|(gpu, capability)| {
        let message = format!("{} has no code for {capability}", program.name(Process::PROGRAM));
        Finding::new(error_if(lacking.len() == gpus.len()), message)
            .because(format!("{gpu} is {capability}"))
            .because(format!("the file has {}", list_all(targets)))
            .because("programs will see: a launch returns 209")
            .with_fixes([Fix::advice(format!(
                "build it with -gencode arch=compute_{},code={capability}",
                capability.0
            ))])
    });
    findings.collect()
}
