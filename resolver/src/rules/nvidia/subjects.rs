//! What several of NVIDIA's rules ask about a driver, a runtime or a GPU.

use std::ffi::OsStr;
use std::path::Path;

use crate::Version;
use crate::formats::fatbin::Target;
use crate::rules::finding::{Cause, DriverImpact};
use crate::rules::loading::with_better_copy;
use crate::rules::{Finding, Fix, Program, Severity, Survey};
use crate::sdk::LibraryCopy;
use crate::sdk::catalog::{CUDART, Library, Stack};
use crate::sdk::gpus::{Gpu, Vendor};
use crate::sdk::nvidia::capability::Capability;
use crate::sdk::nvidia::driver;
use crate::search::dynamic::ObjectId;
use crate::search::nvidia::NvidiaDriver;

pub(super) fn error_if(fails: bool) -> Severity {
    if fails { Severity::Error } else { Severity::Warning }
}

/// Whether the user, or the program's own imports, asked for CUDA.
pub(super) fn requires_cuda(program: &Program) -> bool {
    program.needs.iter().any(|need| need.stack == Stack::Cuda && need.stated)
}

/// A finding that makes a driver unusable. CUDA has no other, but OpenCL may.
pub(super) fn unusable(driver: &NvidiaDriver, message: String) -> Finding {
    match driver.entry {
        Some(entry) => Finding { drivers: DriverImpact::Loses(Some(entry)), ..Finding::warning(message) },
        None => Finding::error(message),
    }
}

/// The copies of one of the driver's libraries that have this version, as far as is known.
pub(super) fn copies_of_version(
    survey: &Survey,
    program: &Program,
    name: &OsStr,
    version: Option<&Version>,
) -> Vec<LibraryCopy> {
    let host = &survey.host;
    let mut copies = program.copies(survey, name);
    copies.retain(|copy| match version.zip(driver::library_version(host, &copy.path)) {
        Some((wanted, has)) => *wanted == has,
        None => !driver::is_stub(host, &copy.path) && !driver::is_compat(host, &copy.path),
    });
    copies
}

/// Says that `loaded` is the wrong copy, and how to load one of this version. `otherwise` is for when there is none.
pub(super) fn replace(
    survey: &Survey,
    program: &Program,
    finding: Finding,
    loaded: ObjectId,
    version: Option<&Version>,
    otherwise: Fix,
) -> Finding {
    let path = program.process.path(loaded);
    let finding = finding.caused_by(Cause::wrong_copy(&survey.host, path));
    let Some((name, winner)) = program.origin_of(loaded) else { return finding.with_fixes([otherwise]) };
    match copies_of_version(survey, program, name, version).iter().find(|copy| !survey.host.same_file(&copy.path, path))
    {
        Some(better) => with_better_copy(survey, program, finding, loaded, better),
        None => finding.because(format!("it is found through {}", winner.source)).with_fixes([otherwise]),
    }
}

/// The toolkit's library that a program runs with, and its CUDA release.
pub(super) fn runtime<'a>(survey: &Survey, program: &'a Program) -> Option<(&'a Path, Version)> {
    let loaded = program.process.startup.lookups.iter().filter_map(|lookup| {
        Some((
            Library::of_file(&lookup.trace.name).filter(|library| library.has_cuda_release())?,
            lookup.trace.found()?,
        ))
    });
    let imagined = program.runtime.iter().filter(|_| program.need(Stack::Cuda).is_some());
    let libraries = loaded.chain(imagined.map(|copy| (CUDART, copy.path.as_path())));
    let releases = libraries.filter_map(|(library, path)| Some((path, survey.inventory().release_of(library, path)?)));
    releases.max_by(|a, b| a.1.cmp(&b.1))
}

/// NVIDIA's GPUs that CUDA could use, with their capabilities. One that is passed to a virtual machine is left out.
pub(super) fn gpus(survey: &Survey) -> Vec<(&Gpu, Option<Capability>)> {
    let gpus = survey.gpus().iter().filter(|gpu| gpu.vendor == Vendor::Nvidia && !gpu.is_passed_through());
    gpus.map(|gpu| (gpu, Capability::of(gpu))).collect()
}

/// Those of a binary's targets that a GPU can run.
pub(super) fn targets_for(program: &Program, gpu: Capability) -> Vec<Target> {
    let targets = program.cuda_targets.iter().flat_map(|targets| targets.iter());
    targets.filter(|target| target.runs_on(gpu.major(), gpu.minor())).copied().collect()
}

/// An administrator's fix for a driver that is too old.
pub(super) fn upgrade_driver(least: &Version) -> Fix {
    Fix::advice(format!("install NVIDIA's driver {least} or later")).as_root()
}
