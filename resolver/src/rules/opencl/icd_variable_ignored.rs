//! `icd-variable-ignored`

use std::path::Path;

use super::registration::{register, use_alone};
use crate::formats::icd_loader::{VARIABLES, VENDORS};
use crate::rules::{Finding, Fix, Judge, Program, Rule, Survey, fixes, symptom};
use crate::search::icd::{IcdSearch, installed_drivers};
use crate::text::list;

pub(super) const RULE: Rule = Rule {
    code: "icd-variable-ignored",
    title: "The loader does not read the variable that names a driver",
    explanation: "\
ocl-icd does not read `OCL_ICD_FILENAMES`, which oneAPI's `setvars.sh` and some containers use to announce their
drivers. Only ocl-icd reads `OPENCL_VENDOR_PATH`. Such a driver comes and goes with whichever `libOpenCL.so.1` wins.",
    symptoms: symptom::DRIVER_LOST,
    judge: Judge::Drivers(judge),
};

fn judge(survey: &Survey, program: &Program, icd: &IcdSearch) -> Vec<Finding> {
    let host = &survey.host;
    let finding = |name: &'static str| {
        let value = host.path_variable(name).filter(|_| !icd.loader.reads(name))?;
        let mut lost = installed_drivers(host, survey.inventory(), &icd.loader, program.process.loader.arch);
        lost.retain(|driver| driver.variable == Some(name) && !icd.has_loaded(host, &driver.path));
        let first = lost.first()?;
        let own = match host.is_dir(value) && icd.loader.reads(VENDORS) {
            true => Some(fixes::set(VENDORS, value.join(""), format!("use {VENDORS} instead"))),
            false => use_alone(host, icd, &first.path).filter(|_| lost.len() == 1),
        };
        let file = |name: String| Path::new(&icd.registry.path).join(name);
        let registrations =
            lost.iter().map(|driver| register(host, &file(driver.usual_icd_name()), driver.path.as_os_str()));
        let paths = list(lost.iter().map(|driver| driver.path.display().to_string()));
        let finding = Finding::warning(format!("{} does not read {name}, so {paths} is not loaded", icd.loader))
            .because(format!("{name}={}", value.display()))
            .because(super::the_loader(program, icd))
            .with_fixes(own.into_iter().chain(registrations.reduce(Fix::and_then)));
        Some(finding.loses_a_driver())
    };
    VARIABLES.into_iter().filter_map(finding).collect()
}
