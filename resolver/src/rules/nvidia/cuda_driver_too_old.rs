//! `cuda-driver-too-old`

use super::subjects::{error_if, requires_cuda, runtime, upgrade_driver};
use crate::formats::fatbin::Code;
use crate::rules::finding::Cause;
use crate::rules::{Finding, Fix, Judge, Part, Program, Rule, Survey, symptom};
use crate::sdk::catalog::{CUDART, Stack};
use crate::sdk::nvidia::releases::{self, Release};
use crate::search::dynamic::Process;
use crate::{Need, Version};

pub(super) const RULE: Rule = Rule {
    code: "cuda-driver-too-old",
    title: "The driver is too old for the CUDA runtime",
    explanation: "\
A newer driver runs every older runtime. From CUDA 11 on, an older driver does too, within the major version: 11.x
needs 450.80.02, 12.x needs 525.60.13 and 13.x needs 580. Below that, the runtime's first call returns 35. A program
that links the runtime statically is dated by its PTX.",
    symptoms: &[symptom::CUDA_DRIVER_INSUFFICIENT],
    judge: Judge::Program(judge),
};

fn judge(survey: &Survey, program: &Program) -> Vec<Finding> {
    let finding = || {
        let loaded = program.nvidia.cuda()?;
        let version = loaded.version.as_ref()?;
        let built_with = || Some((program.process.path(Process::PROGRAM), release_of_ptx(program)?));
        let (path, release) = runtime(survey, program).or_else(built_with)?;
        let least = releases::oldest_driver(&release).filter(|least| least > version)?;
        let message = format!("CUDA {release} needs driver {least} or later, but the driver is {version}");
        let newest = releases::run_by(version).map(|release| release.major()).max();
        let older = newest.map(|major| Fix::advice(format!("build and run with CUDA {major}, which this driver runs")));
        let older_toolkit = program.need(Stack::Cuda).filter(|_| !program.is_real).and_then(|need| need.at(newest?));
        let finding = Finding::new(error_if(requires_cuda(program)), message)
            .because(format!("{} is of CUDA {release}", path.display()))
            .because(format!("the driver is {}", loaded.path.display()))
            .with_evidence(runtimes_for(survey, version))
            .short_of(Part::Libraries, older_toolkit)
            .because("programs will see: the runtime returns 35");
        Some(
            finding
                .with_fixes(older)
                .with_fixes([upgrade_driver(&least)])
                .caused_by(Cause::wrong_copy(&survey.host, &loaded.path)),
        )
    };
    Vec::from_iter(finding())
}

fn release_of_ptx(program: &Program) -> Option<Version> {
    let versions = program.cuda_targets.as_ref().ok()?.iter().filter_map(|target| match target.code {
        Code::Ptx { isa } => Some(isa),
        Code::Cubin => None,
    });
    Release::of_ptx(versions.max()?).map(Release::version)
}

fn runtimes_for(survey: &Survey, driver: &Version) -> impl Iterator<Item = String> {
    let inventory = survey.inventory();
    inventory.copies_for(&Need::library(CUDART), CUDART).into_iter().filter_map(move |copy| {
        let least = releases::oldest_driver(&inventory.release_of(CUDART, &copy.path)?)?;
        (least <= *driver).then(|| format!("this driver runs {copy}"))
    })
}
