//! `icd-malformed`

use super::registration::{give_up, rewrite};
use crate::rules::{Finding, Judge, Program, Rule, Survey, fixes, symptom};
use crate::search::icd::{Entry, IcdSearch, Status};
use crate::text::quote;

pub(super) const RULE: Rule = Rule {
    code: "icd-malformed",
    title: "An .icd file is saved in a way that the loader misreads",
    explanation: "\
An `.icd` file holds one library name and nothing else. Loaders clean nothing: a carriage return, a byte order mark,
a space or a comment becomes part of the name. ocl-icd takes the first line, while Khronos's and NVIDIA's loaders take
the whole file, so there even a blank second line spoils it. The file's name must end in `.icd`, in lower case.",
    symptoms: symptom::DRIVER_LOST,
    judge: Judge::Drivers(judge),
};

fn judge(survey: &Survey, program: &Program, icd: &IcdSearch) -> Vec<Finding> {
    let host = &survey.host;
    let finding = |entry: &Entry| {
        let (file, text) = (entry.registration.origin.file()?, entry.registration.text.as_ref().ok()?);
        if !entry.registration.is_read {
            let renamed = Some(file.with_extension("icd"))
                .filter(|renamed| icd.registry.misreading.is_none() && !host.exists(renamed))?;
            let rename =
                fixes::edit(host, file, "rename it", |sudo| format!("{sudo}mv {} {}", quote(file), quote(&renamed)));
            return Some(
                Finding::warning(format!("{} is not read: its name must be NAME.icd, in lower case", file.display()))
                    .with_fixes([rename]),
            );
        }
        let finding = Finding::warning(format!("{} {}", file.display(), text.flaw?))
            .because(format!("{} looks for a library named {:?}", icd.loader, text.library))
            .because(super::the_loader(program, icd));
        Some(finding.with_fixes([
            text.meant.as_ref().map_or_else(|| give_up(host, icd, entry), |meant| rewrite(host, entry, meant)),
        ]))
    };
    let unloaded = icd.entries.iter().filter(|entry| matches!(entry.status, Status::Unread | Status::NotOpened));
    unloaded.filter_map(finding).map(Finding::loses_a_driver).collect()
}
