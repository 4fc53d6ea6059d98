//! `cuda-ptx-too-new`

use super::subjects::{error_if, gpus, targets_for, upgrade_driver};
use crate::formats::fatbin::{Code, Target};
use crate::rules::finding::Cause;
use crate::rules::{Finding, Fix, Judge, Program, Rule, Survey, Symptom};
use crate::sdk::nvidia::releases::{self, Release};
use crate::search::dynamic::Process;

pub(super) const RULE: Rule = Rule {
    code: "cuda-ptx-too-new",
    title: "A binary's only code for the GPU is PTX that the driver cannot read",
    explanation: "\
An older driver of the same major version runs a newer toolkit's machine code, but does not compile its PTX. The
program starts, and its first launch returns 222, \"the provided PTX was compiled with an unsupported toolchain\".
Building for the GPU's own `sm_` target needs no PTX.",
    symptoms: &[Symptom::of(
        "cuda",
        &["PTX was compiled with an unsupported toolchain", "CUDA_ERROR_UNSUPPORTED_PTX_VERSION", "CUDA error 222"],
    )],
    judge: Judge::Program(judge),
};

fn judge(survey: &Survey, program: &Program) -> Vec<Finding> {
    let finding = || {
        let all = program.cuda_targets.as_ref().ok().filter(|targets| !targets.is_empty())?;
        let loaded = program.nvidia.cuda()?;
        let version = loaded.version.as_ref().filter(|version| !releases::is_unknown_driver(version))?;
        let known = Release::of_driver(version)?.ptx;
        let gpus = gpus(survey);
        // An unknown GPU may run any of the targets.
        let capabilities = if gpus.is_empty() { vec![None] } else { gpus.iter().map(|(_, sm)| *sm).collect() };
        let stuck = capabilities.iter().filter_map(|&gpu| {
            let isa = oldest_isa(&gpu.map_or_else(|| all.to_vec(), |gpu| targets_for(program, gpu)))?;
            (isa > known).then_some((gpu, isa))
        });
        let stuck: Vec<_> = stuck.collect();
        let &(gpu, isa) = stuck.first()?;
        let message = format!(
            "{} has only PTX {}.{} for {}, but driver {version} reads up to {}.{}",
            program.name(Process::PROGRAM),
            isa.0,
            isa.1,
            gpu.map_or("the GPU".into(), |gpu| gpu.to_string()),
            known.0,
            known.1
        );
        let arch = gpu.map_or("native".into(), |gpu| gpu.to_string());
        let finding = Finding::new(error_if(stuck.len() == capabilities.len()), message)
            .because("programs will see: a launch returns 222")
            .with_fixes([Fix::advice(format!("build it with -arch={arch}"))])
            .with_fixes(Release::of_ptx(isa).map(|release| upgrade_driver(&release.driver())));
        Some(finding.caused_by(Cause::wrong_copy(&survey.host, &loaded.path)))
    };
    Vec::from_iter(finding())
}

/// The oldest version of PTX among targets that are all PTX.
fn oldest_isa(targets: &[Target]) -> Option<(u16, u16)> {
    targets.iter().map(|target| if let Code::Ptx { isa } = target.code { Some(isa) } else { None }).min()?
}
