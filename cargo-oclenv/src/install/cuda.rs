//! Which CUDA releases suit this driver, these GPUs and this host compiler.

use std::cmp::Reverse;

use anyhow::{Result, bail};
use oclenv::Version;
use oclenv::rules::Survey;
use oclenv::sdk::Role;
use oclenv::sdk::catalog::{CUDA_DRIVER, Stack};
use oclenv::sdk::gpus::{Gpu, Vendor};
use oclenv::sdk::nvidia::capability::Capability;
use oclenv::sdk::nvidia::driver;
use oclenv::sdk::nvidia::releases::{self, Release};
use oclenv::text::list;

use super::recipes::{CUDA_VERSION, NVCC};
use super::solve::Solver;

/// A release that would do.
pub struct Choice {
    pub release: Version,
    pub reason: String,
    /// Whether the system has no C++ compiler that its nvcc accepts.
    pub needs_gxx: bool,
}

/// The channel's releases that would do, best first.
pub fn choices(survey: &Survey, solver: &Solver) -> Result<Vec<Choice>> {
    let needs = Vec::from_iter(survey.request.needs.iter().filter(|need| need.stack == Stack::Cuda));
    let offered = solver.versions(CUDA_VERSION);
    let is_asked = |release: &&Version| {
        needs.iter().all(|need| need.linked_library().is_packaged_apart() || need.accepts(release))
    };
    let (suitable, others): (Vec<_>, Vec<_>) =
        offered.iter().filter(is_asked).partition(|it| misfit(survey, it).is_none());
    if suitable.is_empty() {
        match others.last().and_then(|oldest| misfit(survey, oldest)) {
            Some(why) => bail!("{why}"),
            None => bail!("the channel has no such release, only: {}", list(offered.iter().map(Version::to_string))),
        }
    }
    let (driver, gxx) = (driver_version(survey), gxx_version(survey));
    let capabilities = Vec::from_iter(nvidia_gpus(survey).filter_map(Capability::of));
    let wants_nvcc = survey.request.stages.builds() && needs.iter().any(|need| need.library.is_none());
    let toolkits = || survey.inventory().of_stack(Stack::Cuda).filter(|install| install.layout.role == Role::Toolkit);
    let ranked = |release: &Version| {
        let needs_gxx = wants_nvcc && !gxx.as_ref().is_some_and(|gxx| solver.allows(NVCC, release, "gcc_impl_", gxx));
        // An older driver of the same major version starts its programs, but cannot compile its PTX.
        let is_ahead = driver.as_ref().is_some_and(|driver| {
            !releases::is_unknown_driver(driver) && Release::of_driver(driver).is_none_or(|it| it.version() < *release)
        });
        let has_code_for = |sm: &Capability| Release::of(release).is_none_or(|it| it.compiles_for(*sm));
        let misses_a_gpu = !capabilities.iter().all(has_code_for);
        let is_here = toolkits().any(|toolkit| toolkit.version().is_some_and(|version| version.release() == *release));
        let limits = [
            driver.as_ref().map(|driver| format!("driver {driver}")),
            capabilities.iter().min().filter(|_| !misses_a_gpu).map(Capability::to_string),
            gxx.as_ref().filter(|_| wants_nvcc && !needs_gxx).map(|gxx| format!("g++ {gxx}")),
        ];
        let reason = match list(limits.into_iter().flatten()) {
            _ if is_here => "the release of a toolkit that is here".into(),
            limits if limits.is_empty() => "the newest release that meets the need".into(),
            limits if is_ahead => format!("it runs with {limits}, though the driver cannot compile its PTX"),
            limits => format!("the newest release that suits {limits}"),
        };
        (
            (misses_a_gpu, is_ahead, needs_gxx, !is_here, Reverse(release.clone())),
            Choice { release: release.clone(), reason, needs_gxx },
        )
    };
    let mut choices = Vec::from_iter(suitable.into_iter().map(ranked));
    choices.sort_by(|(a, _), (b, _)| a.cmp(b));
    Ok(choices.into_iter().map(|(_, choice)| choice).collect())
}

/// Why this machine cannot run a release's programs. What is built for another machine need not run here.
pub fn misfit(survey: &Survey, release: &Version) -> Option<String> {
    let needs = survey.request.needs.iter();
    if !survey.request.stages.runs() && needs.filter(|need| need.stack == Stack::Cuda).any(|need| need.has_version()) {
        return None;
    }
    let for_driver = || {
        let (driver, oldest) = (driver_version(survey)?, releases::oldest_driver(release)?);
        (driver < oldest).then(|| format!("CUDA {release} needs driver {oldest} or later, and this one is {driver}"))
    };
    let for_gpu = |gpu| {
        let (sm, known) = (Capability::of(gpu)?, Release::of(release)?);
        (sm.0 < known.oldest_sm).then(|| format!("CUDA {release} no longer supports the {gpu}, which is {sm}"))
    };
    // One GPU that it can use is enough.
    let for_gpus = || nvidia_gpus(survey).map(for_gpu).collect::<Option<Vec<_>>>()?.pop();
    for_driver().or_else(for_gpus)
}

fn nvidia_gpus(survey: &Survey) -> impl Iterator<Item = &Gpu> {
    survey.gpus().iter().filter(|gpu| gpu.vendor == Vendor::Nvidia && !gpu.is_passed_through())
}

fn driver_version(survey: &Survey) -> Option<Version> {
    let host = &survey.host;
    let of_library = || {
        let copies = survey.inventory().copies(CUDA_DRIVER.file_pattern(), host.arch());
        copies
            .iter()
            .filter(|copy| !driver::is_compat(host, &copy.path))
            .find_map(|copy| driver::library_version(host, &copy.path))
    };
    driver::module_version(host).or_else(of_library)
}

/// That of the compiler which nvcc would call.
fn gxx_version(survey: &Survey) -> Option<Version> {
    let host = &survey.host;
    let question = oclenv::host::Question::for_compiler("the version of g++", &["-dumpfullversion", "-dumpversion"]);
    let output = host.ask_tool(&host.which("g++")?, &[], &question).ok()?;
    Version::find(&String::from_utf8_lossy(&output))
}
