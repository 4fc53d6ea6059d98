//! `gfx-without-code`

use super::{OVERRIDE, Override};
use crate::Host;
use crate::rules::{Finding, Fix, Judge, Program, Rule, Severity, Survey, fixes, symptom};
use crate::sdk::catalog::HIP;
use crate::sdk::gfx::Gfx;
use crate::sdk::gpus::Gpu;
use crate::search::dynamic::{ObjectId, Process};
use crate::text::{list, list_all};

pub(super) const RULE: Rule = Rule {
    code: "gfx-without-code",
    title: "A HIP program or library has no code for the GPU",
    explanation: "\
HIP code is compiled for a list of GPUs, such as gfx1030, and runs on no other, unless the list has a family such as
`gfx10-3-generic` or has `amdgcnspirv`. Launching a kernel fails with `hipErrorNoBinaryForGpu` or `invalid device
function`. `HSA_OVERRIDE_GFX_VERSION` changes which code is looked for, so it can cure this and can cause it.

It is an error for the file that was asked about, and a warning for a library that it loads and may never call, or if
another GPU has code.",
    symptoms: &[symptom::NO_HIP_CODE],
    judge: Judge::Program(judge),
};

/// Variables that hide GPUs from HIP.
const FILTERS: [&str; 3] = ["ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"];

fn judge(survey: &Survey, program: &Program) -> Vec<Finding> {
    if program.lookup(HIP).is_none() {
        return Vec::new();
    }
    let gpus: Vec<_> = super::usable_gpus(survey).collect();
    let objects = program.process.startup.closure.iter().filter(|_| !gpus.is_empty());
    objects.filter_map(|&object| judge_object(&survey.host, program, object, &gpus)).collect()
}

fn judge_object(host: &Host, program: &Program, object: ObjectId, gpus: &[&Gpu]) -> Option<Finding> {
    let code = host.offload_targets(program.process.path(object))?.ok().filter(|code| !code.is_empty())?;
    let has_code = |gfx: Gfx| code.iter().any(|target| gfx.runs(target));
    let taken_for = |gpu: &Gpu| Override::of(host, Some(gpu)).map_or(gpu.gfx(), |set| set.gfx());
    let (served, unserved): (Vec<&Gpu>, Vec<&Gpu>) = gpus.iter().partition(|gpu| taken_for(gpu).is_none_or(has_code));
    let gpu = *unserved.first()?;
    if !served.is_empty() && FILTERS.iter().any(|name| host.variable(name).is_some()) {
        return None;
    }
    let (real, set) = (gpu.gfx()?, Override::of(host, Some(gpu)));
    let is_needed_library = !program.is_real && program.process.objects[Process::PROGRAM].needs.contains(&Some(object));
    let is_asked_about = object == Process::PROGRAM || is_needed_library;
    let severity = if is_asked_about && served.is_empty() { Severity::Error } else { Severity::Warning };
    let message = match &set {
        Some(set) => format!("{}, as which {} passes off the {gpu}", taken_for(gpu)?, set.variable),
        None => format!("the {gpu}"),
    };
    let variable = set.as_ref().map_or(OVERRIDE, |set| &set.variable);
    let stand_in = real.customary_stand_in().filter(|&gfx| has_code(gfx) && gpus.iter().all(|g| g.gfx() == Some(real)));
    let by_variable = match stand_in {
        _ if has_code(real) => Some(fixes::unset(variable)),
        Some(gfx) => {
            let summary = format!("run the code for {gfx}, which is customary and which AMD does not support");
            // That is the user's risk to take, so `env` and `run` get no remedy to apply.
            Some(Fix::command(summary, format!("export {variable}={}", gfx.as_override())))
        }
        None => served.first().map(|other| Fix::advice(format!("choose the {other} with {}", FILTERS[0]))),
    };
    let finding = Finding::new(severity, format!("{} has no code for {message}", program.name(object)))
        .because(format!("it has code for {}", list_all(&code)))
        .with_evidence(
            (unserved.len() > 1).then(|| format!("also: {}", list(unserved[1..].iter().map(|g| g.to_string())))),
        )
        .with_fixes(by_variable)
        .with_fixes((!has_code(real)).then(|| Fix::advice(format!("build it with `--offload-arch={real}`"))));
    Some(finding)
}
