//! `probe-no-device`

use super::probed::Run;
use super::{Api, Probed, failure};
use crate::Need;
use crate::rules::finding::DriverImpact;
use crate::rules::{Finding, Fix, Judge, Part, Rule, Severity, Survey, fixes, symptom};
use crate::sdk::catalog::{LEVEL_ZERO, Stack, is_pocl};
use crate::sdk::packages;

pub(super) const RULE: Rule = Rule {
    code: "probe-no-device",
    title: "The drivers load, and find no device",
    explanation: "\
Under `--probe`, no driver listed a device. The hardware is absent, is not passed into this container or job, or is
hidden by a variable such as `CUDA_VISIBLE_DEVICES`.

One driver without a device is no fault beside another that has one. This is only a note if the stack was not asked
for, and for SYCL, which can use OpenCL in place of Level Zero.",
    symptoms: &[symptom::NO_OPENCL_DEVICE],
    judge: Judge::Probe(judge),
};

/// The variables with which users and schedulers hide devices.
const FILTERS: [(&str, &[Api]); 6] = [
    ("CUDA_VISIBLE_DEVICES", &[Api::Cuda, Api::Hip, Api::OpenCl]),
    ("HIP_VISIBLE_DEVICES", &[Api::Hip]),
    ("ROCR_VISIBLE_DEVICES", &[Api::Hip, Api::OpenCl]),
    ("GPU_DEVICE_ORDINAL", &[Api::Hip, Api::OpenCl]),
    ("ZE_AFFINITY_MASK", &[Api::LevelZero, Api::OpenCl]),
    ("POCL_DEVICES", &[Api::OpenCl]),
];

fn judge(survey: &Survey, probed: &Probed) -> Vec<Finding> {
    let Probed { need, api, alone, .. } = probed;
    if alone.iter().any(|run| !run.outcome.devices.is_empty() || run.outcome.faults().next().is_some()) {
        return Vec::new();
    }
    let is_required = need.stated && (*api != Api::LevelZero || need.library == Some(LEVEL_ZERO));
    let answer = |run: &Run| {
        let error = run.outcome.failures.first().map_or(String::new(), |failure| format!(": {}", failure.description));
        [format!("{} lists none{error}", run.trial.subject())].into_iter().chain(failure::printed(&run.outcome))
    };
    let filters = FILTERS.iter().filter(|(_, apis)| apis.contains(api));
    let filters =
        filters.filter_map(|(name, _)| Some(format!("{name} is `{}`", survey.host.variable(name)?.display())));

    let pocl = alone.iter().find(|run| run.trial.drivers.iter().any(is_pocl));
    let fix = Fix::advice("run where the device is present, and is not hidden from this container or job");
    let lacks_pocl = *api == Api::OpenCl && pocl.is_none();
    let severity = if is_required { Severity::Error } else { Severity::Note };
    let finding = Finding::new(severity, format!("there is no {} device", api.name()))
        .with_evidence(alone.iter().flat_map(answer).chain(filters))
        .short_of(Part::CpuDriver, lacks_pocl.then(|| Need::stack(Stack::OpenCl)))
        .with_fixes([fix])
        .with_fixes(lacks_pocl.then(|| fixes::install(&survey.host, &packages::CPU_DRIVER)));
    vec![Finding { drivers: DriverImpact::Fallback, ..finding }]
}
