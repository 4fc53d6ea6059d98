//! `nvidia-compiler-missing`

use super::subjects::{copies_of_version, error_if, gpus, targets_for, unusable};
use crate::formats::fatbin::Code;
use crate::rules::finding::Cause;
use crate::rules::{Finding, Fix, Judge, Program, Rule, Survey, fixes, symptom};
use crate::search::dynamic::Lookup;
use crate::search::nvidia::{NVVM, NvidiaDriver};

pub(super) const RULE: Rule = Rule {
    code: "nvidia-compiler-missing",
    title: "A library that NVIDIA's driver opens by name is not found",
    explanation: "\
The driver opens `libnvidia-nvvm` and `libnvidia-ptxjitcompiler` when it first compiles a kernel, so `ldd` shows
neither. Without one of them OpenCL still lists the platform and the device, but every build fails with an empty log.
CUDA needs the second for PTX, and the first only for link-time optimisation.

The usual cause is a container that got only some of its host's libraries. Apptainer before 1.2.5 and SingularityCE
before 4.0.2 leave `libnvidia-nvvm` out.",
    symptoms: &[symptom::KERNEL_BUILD_FAILED, symptom::NO_PTX_COMPILER],
    judge: Judge::Program(judge),
};

fn judge(survey: &Survey, program: &Program) -> Vec<Finding> {
    let of_driver = |driver| {
        let missing = NvidiaDriver::compiler_lookups(driver).filter(|lookup| lookup.object.is_none());
        missing.map(move |lookup| finding(survey, program, driver, lookup))
    };
    program.nvidia.drivers.iter().flat_map(of_driver).collect()
}

fn finding(survey: &Survey, program: &Program, driver: &NvidiaDriver, lookup: &Lookup) -> Finding {
    let name = &lookup.trace.name;
    let cannot = |what| format!("NVIDIA's {what}: {} is not found", name.display());
    let finding = match driver.entry {
        Some(_) => unusable(driver, cannot("OpenCL driver cannot compile kernels"))
            .because("programs will see: the platform is listed, but no kernel builds"),
        None if name == NVVM => Finding::warning(cannot("CUDA driver cannot optimise at link time")),
        None => Finding::new(error_if(!has_cubins(survey, program)), cannot("CUDA driver cannot compile PTX"))
            .because("programs will see: kernels that are only PTX do not load"),
    };
    let copies = copies_of_version(survey, program, name, driver.version.as_ref());
    let of_version = driver.version.as_ref().map_or("the same driver".into(), |version| format!("driver {version}"));
    let repairs =
        copies.first().and_then(|copy| fixes::expose(&survey.host, copy)).map(|fix| vec![fix]).unwrap_or_else(|| {
            vec![
                Fix::advice(format!("if this is a container, bind the host's {} into it", name.display())),
                Fix::advice(format!("install {} of {of_version}", name.display())).as_root(),
            ]
        });
    finding
        .because(format!("{} opens it by name, so ldd does not show it", driver.path.display()))
        .with_evidence(fixes::searched(&survey.host, &lookup.trace))
        .with_evidence(fixes::copies_are_in(&copies))
        .with_fixes(repairs)
        .caused_by(Cause::Missing(name.clone()))
}

/// Whether a binary may run with no compiler at all.
fn has_cubins(survey: &Survey, program: &Program) -> bool {
    let has_any =
        program.cuda_targets.iter().flat_map(|targets| targets.iter()).any(|target| target.code == Code::Cubin);
    let mut known = gpus(survey).into_iter().filter_map(|(_, capability)| capability);
    has_any && known.all(|gpu| targets_for(program, gpu).iter().any(|target| target.code == Code::Cubin))
}
