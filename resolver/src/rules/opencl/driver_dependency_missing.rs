//! `driver-dependency-missing`

use super::driver_dependency_shadowed::{Cure, unbound_in_drivers};
use crate::rules::loading::with_whereabouts;
use crate::rules::{Finding, Judge, Program, Rule, Survey, symptom};
use crate::search::icd::{IcdSearch, Status};

pub(super) const RULE: Rule = Rule {
    code: "driver-dependency-missing",
    title: "A driver needs a library or symbol that is not there",
    explanation: "\
The driver is registered and found, but something that it needs is not: a library on no search path, or a version
such as `GLIBC_2.38` that no installed copy has. The loader passes over the driver without a word, and `ldd` on the
program shows nothing, because drivers are opened at run time.

ocl-icd binds functions lazily, so there a driver with a missing function loads, and fails when it calls it.",
    symptoms: &[
        symptom::NO_PLATFORM,
        symptom::NO_SYCL_DEVICE,
        symptom::SYMBOL_NOT_FOUND.within(symptom::OPENCL_USERS),
        symptom::KERNEL_BUILD_FAILED,
    ],
    judge: Judge::Drivers(judge),
};

fn judge(survey: &Survey, program: &Program, icd: &IcdSearch) -> Vec<Finding> {
    let unbound = icd.entries.iter().filter(|entry| entry.status == Status::Unbound);
    let missing =
        unbound.flat_map(|entry| entry.load.missing().map(move |lookup| (entry, lookup))).map(|(entry, lookup)| {
            let (driver, name) = (entry.library().unwrap_or_default().display(), lookup.trace.name.display());
            let finding = Finding::warning(format!("the driver `{driver}` cannot load: {name} is not found"))
                .because(format!("{} needs it", program.name(lookup.requester)))
                .because(format!("{} names the driver", entry.registration.origin));
            with_whereabouts(survey, program, finding, lookup).loses_a_driver()
        });
    missing.chain(unbound_in_drivers(survey, program, icd, Cure::Absent)).collect()
}
