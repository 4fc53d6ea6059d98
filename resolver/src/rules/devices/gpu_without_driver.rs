//! `gpu-without-driver`

use super::Runtime;
use crate::Need;
use crate::rules::{Finding, Fix, Judge, Part, Program, Rule, Severity, Survey, fixes, symptom};
use crate::sdk::catalog::{KnownDriver, OPENCL, Stack};
use crate::sdk::gpus::{Gpu, Vendor};
use crate::sdk::packages;
use crate::search::icd::IcdSearch;
use crate::text::{distinct, list};

pub(super) const RULE: Rule = Rule {
    code: "gpu-without-driver",
    title: "No OpenCL driver is installed for a GPU",
    explanation: "\
Each maker's GPUs need their own OpenCL driver, and the graphics driver does not always bring one. It is an error if
every driver that loads is for hardware that the machine lacks: programs then see platforms and no device. Beside a
driver that has a device, it is a note.",
    symptoms: &[symptom::NO_PLATFORM, symptom::NO_OPENCL_DEVICE],
    judge: Judge::Drivers(judge),
};

fn judge(survey: &Survey, program: &Program, icd: &IcdSearch) -> Vec<Finding> {
    // `no-driver-registered` and the rules for SYCL speak for the other cases.
    if icd.loaded().next().is_none() || program.lookup(OPENCL).is_none() {
        return Vec::new();
    }
    let runtimes = Runtime::all(survey, program);
    let has_device = Runtime::candidates(survey, program).next().is_some();
    let is_served = |vendor: Vendor| runtimes.iter().any(|runtime| runtime.kind.vendor() == Some(vendor));
    // Going through the PCI devices takes long on a server, so a mere note waits for a sign of hardware.
    if has_device && Vendor::ALL.into_iter().all(|vendor| is_served(vendor) || !vendor.has_kernel_driver(&survey.host))
    {
        return Vec::new();
    }
    let is_asked = program.need(Stack::OpenCl).is_some_and(|need| need.stated);
    let severity = if !has_device && is_asked { Severity::Error } else { Severity::Note };
    // A driver that is installed or registered, and does not load, has a finding of its own.
    let is_present = |file: &str| {
        let mut meant = icd.entries.iter().filter_map(|entry| KnownDriver::of_file(entry.registration.meant()?));
        meant.any(|known| known.file == file) || !program.copies(survey, file.as_ref()).is_empty()
    };
    let lacks_driver = |gpu: &&Gpu| {
        !runtimes.iter().any(|runtime| runtime.kind.is_for(gpu)) && !is_present(gpu.vendor.opencl_driver())
    };
    let gpus: Vec<_> = wanted(survey).filter(lacks_driver).collect();
    if gpus.is_empty() {
        return Vec::new();
    }
    let idle = runtimes.iter().filter(|runtime| runtime.is_idle(survey));
    let names = list(gpus.iter().map(|gpu| format!("the {gpu}")));
    let finding = Finding::new(severity, format!("no OpenCL driver is installed for {names}"))
        .with_evidence(idle.map(|runtime| format!("{} loads, but there is no GPU for it", runtime.name)))
        .short_of(Part::Libraries, (!has_device).then(|| Need::stack(Stack::OpenCl)))
        .with_fixes(installs(survey, gpus));
    vec![finding]
}

/// Installs an OpenCL driver: that of each GPU's maker, or else one for the processor.
pub(in crate::rules) fn install_drivers(survey: &Survey) -> Vec<Fix> {
    [installs(survey, wanted(survey)), vec![fixes::install(&survey.host, &packages::CPU_DRIVER)]].concat()
}

/// The GPUs that are not set aside for virtual machines.
fn wanted(survey: &Survey) -> impl Iterator<Item = &Gpu> {
    survey.gpus().iter().filter(|gpu| !gpu.is_passed_through())
}

fn installs<'a>(survey: &Survey, gpus: impl IntoIterator<Item = &'a Gpu>) -> Vec<Fix> {
    let install = |gpu: &Gpu| {
        let fix = fixes::install(&survey.host, &packages::opencl_driver(&survey.host, gpu.vendor));
        Fix { summary: format!("{} for the {gpu}", fix.summary), ..fix }
    };
    distinct(gpus, |gpu| gpu.vendor).into_iter().map(install).collect()
}
