//! `icd-library-not-found`

use super::registration::{Unopened, names, unopened, with_real_driver};
use crate::rules::{Finding, Judge, Program, Rule, Severity, Survey, symptom};
use crate::search::icd::{Entry, IcdSearch};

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
    let is_gone = |entry: &Entry| program.copies(survey, entry.library().unwrap_or_default()).is_empty();
    let mut off_path: Vec<_> = unopened(program, icd).filter(|(_, reason)| *reason == Unopened::OffPath).collect();
    // A driver that is installed matters more than what a removed one has left.
    off_path.sort_by_cached_key(|(entry, _)| is_gone(entry));
    let findings = off_path.into_iter().map(|(entry, _)| {
        // oneAPI's scripts and container images list drivers that need not be installed.
        let is_optional = entry.registration.origin.file().is_none() && is_gone(entry);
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
