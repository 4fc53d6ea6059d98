//! `icd-not-a-driver`

use super::registration::{Unopened, give_up, names, unopened, with_real_driver};
use crate::rules::{Finding, Judge, Program, Rule, Survey, symptom};
use crate::search::icd::{ENTRY_POINT, Entry, IcdSearch, Status};

pub(super) const RULE: Rule = Rule {
    code: "icd-not-a-driver",
    title: "A registration names something that is not a driver",
    explanation: "\
A driver is a shared library that exports `clGetExtensionFunctionAddress`. The entry names another kind of file,
another library, or an ICD loader. The loader passes over it without a word.",
    symptoms: symptom::DRIVER_LOST,
    judge: Judge::Drivers(judge),
};

fn judge(survey: &Survey, program: &Program, icd: &IcdSearch) -> Vec<Finding> {
    let other_library = |entry: &Entry| {
        let what = match entry.status {
            Status::IsLoader => "is a loader, not a driver".into(),
            Status::NoEntryPoint => format!("does not export {ENTRY_POINT}"),
            _ => return None,
        };
        let finding = Finding::warning(format!("{}, which {what}", names(entry)))
            .because(format!("the library is {}", entry.path()?.display()));
        Some(finding.with_fixes([give_up(&survey.host, icd, entry)]).loses_a_driver())
    };
    let invalid = unopened(program, icd).filter(|(_, reason)| *reason == Unopened::Invalid).filter_map(|(entry, _)| {
        let finding = Finding::warning(format!("{}, but {}", names(entry), entry.trace()?.fatal()?));
        Some(with_real_driver(survey, program, icd, entry, finding))
    });
    icd.entries.iter().filter_map(other_library).chain(invalid).collect()
}
