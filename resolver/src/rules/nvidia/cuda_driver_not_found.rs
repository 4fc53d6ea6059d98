//! `cuda-driver-not-found`

use super::subjects::{copies_of_version, error_if, requires_cuda};
use crate::rules::finding::Cause;
use crate::rules::loading::{unbound, with_whereabouts};
use crate::rules::{Finding, Fix, Judge, Program, Rule, Survey, fixes, symptom};
use crate::sdk::catalog::{CUDA_DRIVER, Stack};
use crate::sdk::nvidia::driver;
use crate::sdk::packages;
use crate::search::dynamic::Lookup;

pub(super) const RULE: Rule = Rule {
    code: "cuda-driver-not-found",
    title: "NVIDIA's driver library cannot be loaded",
    explanation: "\
`libcuda.so.1` comes with the GPU's driver, never with a toolkit, a conda package or a wheel. The runtime opens it by
name, so `ldd` does not show it. Without it, the runtime answers 35, \"CUDA driver version is insufficient\", whatever
the versions are. A container gets the library from its host, through `--gpus all` or `--nv`.

A machine that only builds needs no driver: judge it with `--for build`.",
    symptoms: &[
        symptom::CUDA_DRIVER_INSUFFICIENT,
        symptom::LIBRARY_NOT_FOUND.within(&[Stack::Cuda]),
        symptom::NOT_OPENED.within(&[Stack::Cuda]),
    ],
    judge: Judge::Program(judge),
};

fn judge(survey: &Survey, program: &Program) -> Vec<Finding> {
    let severity = error_if(requires_cuda(program) || !program.is_real);
    if let Some(lookup) = program.lookup(CUDA_DRIVER).filter(|lookup| lookup.object.is_none()) {
        let message = format!("there is no CUDA driver: {} is not found", lookup.trace.name.display());
        return vec![with_remedies(survey, program, Finding::new(severity, message), lookup)];
    }
    let Some(load) = &program.nvidia.opened else { return Vec::new() };
    let missing = load.missing().map(|lookup| {
        let (requester, name) = (program.name(lookup.requester), lookup.trace.name.display());
        let finding = Finding::new(severity, format!("the CUDA driver cannot load: {requester} needs {name}"));
        with_whereabouts(survey, program, finding, lookup)
    });
    let faults = program.process.faults(load, false).into_iter().filter(|fault| fault.stops_loading());
    missing.chain(faults.map(|fault| unbound(survey, program, &fault, severity))).collect()
}

fn with_remedies(survey: &Survey, program: &Program, finding: Finding, lookup: &Lookup) -> Finding {
    let (host, name) = (&survey.host, &lookup.trace.name);
    let module = driver::module_version(host);
    let copies = copies_of_version(survey, program, name, module.as_ref());
    let repairs = match (copies.first(), &module) {
        (Some(copy), _) => Vec::from_iter(fixes::expose(&survey.host, copy)),
        _ if driver::is_wsl(host) => {
            vec![Fix::advice("install NVIDIA's driver in Windows, and none in Linux").as_root()]
        }
        (_, Some(module)) => vec![
            Fix::advice("if this is a container, start it with the host's driver: `--gpus all` or `--nv`"),
            Fix::advice(format!("install the libraries of NVIDIA's driver {module}")).as_root(),
        ],
        (_, None) => vec![
            Fix::advice("if this machine only builds, judge it with `--for build`"),
            fixes::install(host, &packages::CUDA_DRIVER),
        ],
    };
    finding
        .with_evidence(fixes::searched(host, &lookup.trace))
        .with_evidence(module.map(|module| format!("the kernel module {module} is loaded")))
        .with_evidence(fixes::copies_are_in(&copies))
        .with_evidence(program.nvidia.opened.iter().map(|_| "programs will see: the runtime returns 35".into()))
        .with_fixes(repairs)
        .caused_by(Cause::Missing(name.clone()))
}
