//! `driver-dependency-shadowed`

use crate::rules::finding::DriverImpact;
use crate::rules::loading::unbound;
use crate::rules::{Finding, Judge, Program, Rule, Severity, Survey, symptom};
use crate::search::dynamic::Fault;
use crate::search::icd::{Entry, IcdSearch};

pub(super) const RULE: Rule = Rule {
    code: "driver-dependency-shadowed",
    title: "The wrong copy of a library keeps a driver from loading",
    explanation: "\
A driver needs a symbol or version that the copy which wins lacks, and another installed copy has. The usual case is
an older `libstdc++` from a conda environment or a toolkit in `LD_LIBRARY_PATH`. The loader passes over the driver
without a word.",
    symptoms: symptom::DRIVER_LOST,
    judge: Judge::Drivers(judge),
};

fn judge(survey: &Survey, program: &Program, icd: &IcdSearch) -> Vec<Finding> {
    unbound_in_drivers(survey, program, icd, Cure::InstalledCopy)
}

/// What would make a driver bind.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cure {
    /// Another installed copy of a library.
    InstalledCopy,
    /// Nothing that is installed.
    Absent,
}

/// The findings for what does not bind in drivers, and has this kind of cure.
pub(super) fn unbound_in_drivers(survey: &Survey, program: &Program, icd: &IcdSearch, cure: Cure) -> Vec<Finding> {
    let finding = |(index, entry, fault): (usize, &Entry, &Fault)| {
        let finding = unbound(survey, program, fault, Severity::Warning);
        let (origin, driver) = (&entry.registration.origin, entry.library().unwrap_or_default().display());
        match fault.stops_loading() {
            true => finding.because(format!("so `{driver}`, which {origin} names, does not load")).loses_a_driver(),
            false => Finding { drivers: DriverImpact::Endangers(index), ..finding }
                .because(format!("`{driver}`, which {origin} names, loads all the same")),
        }
    };
    let faults = icd
        .entries
        .iter()
        .enumerate()
        .flat_map(|(index, entry)| entry.faults.iter().map(move |fault| (index, entry, fault)));
    let cure_of = |fault| program.cure(survey, fault).map_or(Cure::Absent, |_| Cure::InstalledCopy);
    faults.filter(|(_, _, fault)| cure_of(fault) == cure).map(finding).collect()
}
