//! `icd-library-not-found`

use super::registration::{Unopened, names, unopened, with_real_driver};
use crate::rules::{Finding, Judge, Program, Rule, Severity, Survey, symptom};
use crate::search::icd::IcdSearch;

pub(super) const RULE: Rule = Rule {
    code: "icd-library-not-found",
    title: "A registered driver is on no search path",
    explanation: "\
The entry holds a bare name, which the loader gives to `dlopen`. That searches as the loader, so a program's `RUNPATH`
does not help, though its `RPATH` does. Either the driver's directory is on no search path, or the driver was removed
and its `.icd` file was not. An absolute path in the file does not depend on any search.",
    symptoms: symptom::DRIVER_LOST,
    judge: Judge::Drivers(judge),
};

fn judge(survey: &Survey, program: &Program, icd: &IcdSearch) -> Vec<Finding> {
    let findings = unopened(program, icd).filter(|(_, reason)| *reason == Unopened::OffPath).map(|(entry, _)| {
        // oneAPI's scripts and container images list drivers that need not be installed.
        let is_optional = entry.registration.origin.file().is_none()
            && program.copies(survey, entry.library().unwrap_or_default()).is_empty();
        let severity = if is_optional { Severity::Note } else { Severity::Warning };
        with_real_driver(
            survey,
            program,
            icd,
            entry,
            Finding::new(severity, format!("{}, which is on no search path", names(entry))),
        )
    });
    findings.collect()
}
