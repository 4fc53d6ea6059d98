//! `icd-dangling`

use super::registration::{Unopened, give_up, names, unopened, with_real_driver};
use crate::host::FileError;
use crate::rules::{Finding, Judge, Program, Rule, Survey, symptom};
use crate::search::icd::{Entry, IcdSearch};

pub(super) const RULE: Rule = Rule {
    code: "icd-dangling",
    title: "A registration leads to a file that does not exist",
    explanation: "\
The `.icd` file holds a path where no library is, or is itself a broken link. The SDK was moved, upgraded or removed,
or its package was made for another prefix, as Intel's wheel is. The loader passes over it without a word.",
    symptoms: symptom::DRIVER_LOST,
    judge: Judge::Drivers(judge),
};

fn judge(survey: &Survey, program: &Program, icd: &IcdSearch) -> Vec<Finding> {
    let host = &survey.host;
    let broken_link = |entry: &Entry| {
        let is_broken =
            entry.registration.is_read && matches!(entry.registration.text, Err(FileError::Missing | FileError::Loop));
        let file = entry.registration.origin.file().filter(|_| is_broken)?;
        let message =
            format!("{} is a link to {}, which leads nowhere", file.display(), host.link_target(file)?.display());
        Some(Finding::warning(message).with_fixes([give_up(host, icd, entry)]).loses_a_driver())
    };
    let gone = unopened(program, icd).filter(|(_, reason)| *reason == Unopened::Dangling).map(|(entry, _)| {
        with_real_driver(
            survey,
            program,
            icd,
            entry,
            Finding::warning(format!("{}, which does not exist", names(entry))),
        )
    });
    icd.entries.iter().filter_map(broken_link).chain(gone).collect()
}
