//! The steps that a plan lists but never runs: an administrator's, and those with a vendor's installer.

use oclenv::resolve::resolve;
use oclenv::rules::{Survey, foresee_closed_nodes, install_package};
use oclenv::sdk::catalog::{HIP, SYCL, Stack};
use oclenv::sdk::gpus::Vendor;
use oclenv::sdk::packages;
use oclenv::text::distinct;
use oclenv::{Finding, Fix, Need};

use super::diagnosis::{Gap, Lack};
use super::plan::{ManualStep, Plan};

/// The findings that no download cures.
const FOR_ADMINISTRATORS: &[&str] = &[
    "compiler-not-found",
    "cuda-driver-not-found",
    "cuda-driver-too-old",
    "device-node-closed",
    "device-node-missing",
    "level-zero-no-driver",
    "nvidia-compiler-missing",
    "nvidia-module-mismatch",
    "runtime-compiler-missing",
];

pub fn for_administrator(survey: &Survey, lacks: &[Lack]) -> Vec<ManualStep> {
    let (host, request) = (&survey.host, &survey.request);
    let step = |fix: Fix, why: String| ManualStep { summary: format!("{}: {why}", fix.summary), command: fix.command };
    let findings =
        resolve(host, request).report.findings.into_iter().filter(|it| FOR_ADMINISTRATORS.contains(&it.code));
    let step_for =
        |finding: Finding| Some(step(finding.fixes.into_iter().find(|fix| fix.needs_root)?, finding.message));
    let mut steps = Vec::from_iter(findings.filter_map(step_for));
    let gpus = || survey.gpus().iter().filter(|gpu| !gpu.is_passed_through());
    if request.stages.runs() && request.needs.iter().any(|need| need.stack == Stack::OpenCl) {
        for gpu in gpus().filter(|gpu| survey.inventory().copies(gpu.vendor.opencl_driver(), host.arch()).is_empty()) {
            let fix = install_package(host, &packages::opencl_driver(host, gpu.vendor));
            steps.push(step(fix, format!("the {gpu} has no driver from its maker")));
        }
    }
    // No rule looks at a GPU's nodes until its runtime loads.
    if request.stages.runs() {
        let vendors = distinct(gpus().map(|gpu| gpu.vendor), |vendor| *vendor).into_iter();
        let used = vendors.filter(|&vendor| request.needs.iter().any(|need| runs_on(need.stack, vendor)));
        steps.extend(used.filter_map(|vendor| step_for(foresee_closed_nodes(survey, vendor)?)));
    }
    if lacks.iter().any(|lack| lack.need.linked_library() == HIP && lack.gaps.contains(&Gap::Headers)) {
        let fix = packages::with_library(host, HIP.link_file().as_ref()).map(|package| install_package(host, &package));
        steps.extend(fix.map(|fix| step(fix, "C++ code needs its headers, which conda-forge's runtime lacks".into())));
    }
    distinct(steps, |step| step.command.clone().unwrap_or(step.summary.clone()))
}

fn runs_on(stack: Stack, vendor: Vendor) -> bool {
    matches!(
        (stack, vendor),
        (Stack::OpenCl, _)
            | (Stack::Cuda, Vendor::Nvidia)
            | (Stack::Rocm, Vendor::Amd)
            | (Stack::OneApi, Vendor::Intel)
    )
}

/// The routes to what a plan's packages leave out.
pub fn with_vendors(plan: &Plan, survey: &Survey, lacks: &[Lack]) -> Vec<ManualStep> {
    let is_planned = |need: &Need| plan.installs.iter().any(|bundle| bundle.stack == need.stack.name());
    let step = |summary: &str, command: &str| ManualStep { summary: summary.into(), command: Some(command.into()) };
    let route = |Lack { need, .. }: &Lack| match need.stack {
        Stack::Cuda if !need.linked_library().is_packaged_apart() && !is_planned(need) => Some(step(
            "NVIDIA has a runfile for every release. Download it from https://developer.nvidia.com/cuda-toolkit-archive \
             and run this, then set CUDA_HOME to that directory",
            r#"sh cuda_*_linux.run --silent --toolkit --override --installpath="$HOME/cuda""#,
        )),
        Stack::OneApi if survey.request.stages.builds() && need.linked_library() == SYCL => Some(step(
            "compiling SYCL kernels takes icpx, from Intel's toolkit. Download its installer from \
             https://www.intel.com/content/www/us/en/developer/tools/oneapi/base-toolkit-download.html \
             and run this, which accepts its licence",
            r#"sh intel-oneapi-*.sh -a -s --eula accept --install-dir "$HOME/intel/oneapi""#,
        )),
        _ => None,
    };
    distinct(lacks.iter().filter_map(route), ManualStep::clone)
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_listed_code_is_a_rules() {
        for code in super::FOR_ADMINISTRATORS.iter() {
            assert!(oclenv::rules::all().any(|rule| rule.code == *code), "{code}");
        }
    }
}
