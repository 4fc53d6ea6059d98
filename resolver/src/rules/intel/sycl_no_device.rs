//! `sycl-no-device`

use super::sycl_gpu_unreached::{dead_end, with_way_to};
use crate::Need;
use crate::rules::devices::Runtime;
use crate::rules::finding::DriverImpact;
use crate::rules::{Finding, Fix, Judge, Part, Program, Rule, Severity, Survey, symptom};
use crate::sdk::catalog::{SYCL, Stack};
use crate::sdk::sycl::Backend;
use crate::text::{distinct, list};

pub(super) const RULE: Rule = Rule {
    code: "sycl-no-device",
    title: "A SYCL runtime reaches no device",
    explanation: "\
SYCL has no device of its own. It reaches the processor through OpenCL and Intel's CPU runtime, which is a separate
package, and each maker's GPUs through an adapter. It passes over NVIDIA's and AMD's OpenCL drivers. With no device, a
program throws `No device of requested type available`. This is only a note unless SYCL was asked for.",
    symptoms: &[symptom::NO_SYCL_DEVICE],
    judge: Judge::Program(judge),
};

fn judge(survey: &Survey, program: &Program) -> Vec<Finding> {
    let Some(runtime) = program.oneapi.runtime else { return Vec::new() };
    // That variable names adapters that we do not follow.
    if survey.host.variable("UR_ADAPTERS_FORCE_LOAD").is_some() || Runtime::candidates(survey, program).next().is_some()
    {
        return Vec::new();
    }
    let is_asked = program.needs.iter().any(|need| need.stated && need.loaded_library() == SYCL);
    let adapters = Some(list(program.oneapi.routes.iter().map(|route| route.adapter.backend.name())));
    let adapters =
        adapters.filter(|names| !names.is_empty()).map_or("no adapter".into(), |names| format!("adapters for {names}"));
    let message = format!("SYCL finds no device: {} has {adapters}, and reaches no driver", program.name(runtime));
    let mut finding = Finding::new(if is_asked { Severity::Error } else { Severity::Note }, message);
    finding = match program.oneapi.route(Backend::OpenCl) {
        None => {
            finding.with_fixes([Fix::advice("put the runtime's adapters beside it: they come in the same package")])
        }
        Some(route) if route.load.opened().is_none() => dead_end(survey, program, finding, "OpenCL", &route.load),
        Some(_) => finding
            .because("no CPU runtime for OpenCL is registered")
            .short_of(Part::IntelCpuDriver, [Need::stack(Stack::OpenCl)])
            .with_fixes([Fix::advice(
                "install Intel's CPU runtime, which conda-forge and PyPI have as `intel-opencl-rt`",
            )]),
    };
    for gpu in distinct(survey.gpus(), |gpu| gpu.vendor) {
        finding = with_way_to(survey, program, finding, gpu);
    }
    vec![Finding { drivers: DriverImpact::Fallback, ..finding }]
}
