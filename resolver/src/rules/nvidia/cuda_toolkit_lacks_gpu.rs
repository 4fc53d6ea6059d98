//! `cuda-toolkit-lacks-gpu`

use super::subjects::{error_if, gpus};
use crate::rules::{Build, Finding, Fix, Judge, Part, Rule, Survey, Symptom, fixes, symptom};
use crate::sdk::catalog::Stack;
use crate::sdk::nvidia::capability::Capability;
use crate::sdk::nvidia::releases::{RELEASES, Release};

pub(super) const RULE: Rule = Rule {
    code: "cuda-toolkit-lacks-gpu",
    title: "The toolkit has no code for this GPU",
    explanation: "\
CUDA 12 dropped Kepler, and CUDA 13 dropped Maxwell, Pascal and Volta. What they build does not run there, and nvcc
says \"Unsupported gpu architecture\". With `--for build` this is a warning, since the program may be for another
machine.

A GPU of a later generation than the toolkit runs only its PTX, which the driver must first compile.",
    symptoms: &[
        symptom::NO_CUDA_CODE,
        Symptom::of("cuda", &["unsupported gpu architecture", "nvcc cannot target gpu arch"]),
    ],
    judge: Judge::Build(judge),
};

fn judge(survey: &Survey, build: &Build) -> Vec<Finding> {
    let Some((path, number)) = build.cuda_release(survey) else { return Vec::new() };
    let Some(release) = Release::of(&number) else { return Vec::new() };
    let gpus = gpus(survey);
    let is_dropped = |gpu: Option<Capability>| gpu.is_some_and(|gpu| gpu.0 < release.oldest_sm);
    let fails = build.need.stated && survey.request.stages.runs() && gpus.iter().all(|&(_, gpu)| is_dropped(gpu));
    let findings = gpus.iter().filter_map(|&(gpu, capability)| {
        let sm = capability?;
        let finding = match is_dropped(capability) {
            true => Finding::new(error_if(fails), format!("CUDA {} no longer supports {sm}", number.major())),
            false if number.precision() > 1 && sm.major() > Capability(release.newest_sm).major() => {
                Finding::warning(format!("CUDA {number} is older than {sm}, and runs there only through PTX"))
            }
            false => return None,
        };
        let finding = finding.because(format!("{gpu} is {sm}")).because(format!("{} is linked", path.display()));
        Some(with_other_toolkit(survey, build, finding, sm))
    });
    findings.collect()
}

fn with_other_toolkit(survey: &Survey, build: &Build, finding: Finding, gpu: Capability) -> Finding {
    let supports = |release: &&Release| release.compiles_for(gpu);
    let installed = survey.inventory().of_stack(Stack::Cuda).find(|toolkit| {
        build.is_served_by(survey, toolkit) && toolkit.version().and_then(Release::of).filter(supports).is_some()
    });
    let mut suitable = RELEASES.iter().filter(supports).map(Release::version);
    let (Some(first), Some(last)) = (suitable.clone().next(), suitable.next_back()) else { return finding };
    match installed {
        Some(toolkit) => finding.with_fixes([fixes::choose_toolkit(survey, toolkit)]),
        None => finding
            .short_of(Part::Libraries, build.need.at(format_args!(">={first},<={last}")))
            .with_fixes([Fix::advice(format!("build with a CUDA release from {first} to {last}"))]),
    }
}
