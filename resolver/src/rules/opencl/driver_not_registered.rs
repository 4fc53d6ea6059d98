//! `driver-not-registered`

use std::path::Path;

use super::registration::{register, use_alone};
use crate::formats::icd_loader::{FILENAMES, VENDORS};
use crate::host::FileError;
use crate::rules::{Finding, Fix, Judge, Program, Rule, Severity, Survey, fixes, symptom};
use crate::sdk::catalog::KnownDriver;
use crate::search::icd::{Entry, IcdSearch, InstalledDriver, Registration, installed_drivers};
use crate::text::distinct;

pub(super) const RULE: Rule = Rule {
    code: "driver-not-registered",
    title: "A driver is installed, but the loader is not told about it",
    explanation: "\
A loader knows only the drivers that its vendors directory names. Container runtimes often bring in a driver without
its `.icd` file, and conda's loader reads its own prefix in place of `/etc/OpenCL/vendors`.

Beside a working driver, this is a warning for a GPU maker's driver and a note for any other. Nothing is said if
`OCL_ICD_VENDORS` chose the drivers that work.",
    symptoms: &[symptom::NO_PLATFORM, symptom::NO_SYCL_DEVICE, symptom::NO_OPENCL_DEVICE],
    judge: Judge::Drivers(judge),
};

fn judge(survey: &Survey, program: &Program, icd: &IcdSearch) -> Vec<Finding> {
    let (host, registry) = (&survey.host, &icd.registry);
    let has_driver = icd.loaded().next().is_some();
    // What cannot be read may well register it.
    let is_closed = registry.error == Some(FileError::Denied)
        || icd.entries.iter().any(|entry| entry.registration.text == Err(FileError::Denied));
    if is_closed || registry.misreading.is_some() || (has_driver && registry.chosen_by.is_some()) {
        return Vec::new();
    }
    let is_entry_for = |entry: &Entry, driver: &InstalledDriver| {
        let meant = Path::new(entry.registration.meant().unwrap_or_default());
        meant.file_name() == driver.path.file_name()
            || entry.path().is_some_and(|path| host.same_file(path, &driver.path))
            || (driver.known.is_some() && KnownDriver::of_file(meant) == driver.known)
    };
    let mut drivers = installed_drivers(host, survey.inventory(), &icd.loader, program.process.loader.arch);
    drivers.retain(|driver| driver.variable.is_none() && !icd.entries.iter().any(|entry| is_entry_for(entry, driver)));
    let finding = |driver: InstalledDriver| {
        let loads = program.would_load_driver(host, &driver.path);
        let severity =
            if driver.known.is_some_and(|known| known.is_gpu_makers) { Severity::Warning } else { Severity::Note };
        let elsewhere =
            driver.icd_file.as_deref().and_then(Path::parent).filter(|_| !has_driver && icd.loader.reads(VENDORS));
        let is_sound = |_: &&Path| {
            loads
                && driver.icd_file.as_ref().is_some_and(|file| {
                    let text = Registration::in_file(host, &icd.loader, file.clone()).text;
                    text.is_ok_and(|text| program.would_load_driver(host, text.library))
                })
        };
        let redirect = elsewhere
            .filter(is_sound)
            .map(|dir| fixes::set(VENDORS, dir.join(""), format!("let the loader read {}", dir.display())));
        // The resolver shows any driver that a variable names, whichever loader runs.
        let invite = || {
            let command = format!("eval \"$({} env opencl --for run)\"", crate::own_command::words());
            let repair = Fix::command("repair this shell's environment", command);
            (loads && host.is_live()).then(|| fixes::prepend(FILENAMES, &driver.path).and_then(repair))
        };
        let file = registry.path.join(driver.usual_icd_name());
        let registration = (registry.chosen_by.is_none() || host.is_dir(&registry.path))
            .then(|| register(host, &file, driver.path.as_os_str()));
        Finding::new(severity, format!("{} is installed but not registered: {}", driver.name(), driver.path.display()))
            .because(format!("no .icd file in {} names it", registry.path.display()))
            .with_evidence(
                driver
                    .icd_file
                    .iter()
                    .map(|file| format!("{} means it, but {} does not read that", file.display(), icd.loader)),
            )
            .with_evidence(driver.icd_file.iter().filter_map(|file| {
                let library = Registration::in_file(host, &icd.loader, file.clone()).text.ok()?.library;
                let is_gone = Path::new(&library).is_absolute() && !host.exists(&library);
                is_gone.then(|| format!("that file names {}, which does not exist", library.display()))
            }))
            .with_evidence((!loads).then(|| "its own libraries must be found too".into()))
            .with_fixes(redirect.or_else(|| use_alone(host, icd, &driver.path).filter(|_| loads)).or_else(invite))
            .with_fixes(registration.or_else(|| registry.chosen_by.map(fixes::unset)))
            .loses_a_driver()
    };
    distinct(drivers, |driver| driver.known.map_or(driver.path.clone(), |known| known.file.into()))
        .into_iter()
        .map(finding)
        .collect()
}
