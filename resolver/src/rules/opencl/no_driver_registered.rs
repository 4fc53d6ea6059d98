//! `no-driver-registered`

use crate::Need;
use crate::rules::devices::install_drivers;
use crate::rules::finding::DriverImpact;
use crate::rules::{Finding, Fix, Judge, Part, Program, Rule, Severity, Survey, fixes, symptom};
use crate::sdk::catalog::{OPENCL, Stack};
use crate::search::icd::IcdSearch;

pub(super) const RULE: Rule = Rule {
    code: "no-driver-registered",
    title: "There is a loader, but no driver",
    explanation: "\
The loader only passes calls on. Each device needs its vendor's driver, which registers itself with an `.icd` file in
`/etc/OpenCL/vendors`. PoCL runs OpenCL on any CPU.

Many programs bring a loader along, so this is only a note unless OpenCL was asked for.",
    symptoms: symptom::DRIVER_LOST,
    judge: Judge::Drivers(judge),
};

fn judge(survey: &Survey, program: &Program, icd: &IcdSearch) -> Vec<Finding> {
    // `sycl-no-device` speaks for a loader that only SYCL opens.
    if icd.loaded().next().is_some() || program.lookup(OPENCL).is_none() {
        return Vec::new();
    }
    let registry = &icd.registry;
    let severity =
        if program.need(Stack::OpenCl).is_some_and(|need| need.stated) { Severity::Error } else { Severity::Note };
    let state = registry.error.as_ref().map_or("has no .icd file".into(), |error| error.to_string());
    let in_effect =
        |install: Fix| registry.chosen_by.map_or(install.clone(), |name| fixes::unset(name).and_then(install));
    let finding =
        Finding::new(severity, format!("no OpenCL driver is registered: {} {state}", registry.path.display()))
            .with_evidence(registry.chosen_by.map(|name| format!("{name} chooses that directory")))
            .because(super::the_loader(program, icd))
            .because(super::NO_PLATFORMS)
            .short_of(Part::Libraries, [Need::stack(Stack::OpenCl)])
            .with_fixes(install_drivers(survey).into_iter().map(in_effect));
    vec![Finding { drivers: DriverImpact::Fallback, ..finding }]
}
