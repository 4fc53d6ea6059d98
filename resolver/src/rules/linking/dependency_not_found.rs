//! `link-dependency-not-found`

use super::link::dir_option;
use super::providers::Places;
use super::{Flaw, Link};
use crate::rules::{Finding, Judge, Rule, Survey, fixes, symptom};
use crate::search::linker::NeededSearch;

pub(super) const RULE: Rule = Rule {
    code: "link-dependency-not-found",
    title: "GNU ld cannot find a library that a linked library needs",
    explanation: "\
GNU ld opens the libraries that each shared library needs. It looks for them in `-rpath-link`, `-rpath`,
`LD_LIBRARY_PATH`, the library's own run path and `/etc/ld.so.conf`, but never in the `-L` directories.",
    symptoms: &[symptom::LINK_DEPENDENCY_NOT_FOUND, symptom::UNDEFINED_REFERENCE],
    judge: Judge::Link(judge),
};

fn judge(survey: &Survey, link: &Link) -> Vec<Flaw> {
    let (host, Some(call)) = (&survey.host, link.failed_call()) else { return Vec::new() };
    let places = Places::new(survey, link, call);
    let flaws = link.unfound_dependencies().map(|NeededSearch { user, trace }| {
        let (user, name, copies) = (user.display(), trace.name.display(), places.files(&trace.name));
        let finding = Finding::error(format!("{user} needs {name}, which GNU ld does not find"))
            .with_evidence(copies.iter().map(|path| format!("a copy is {}", path.display())))
            .with_evidence(fixes::searched(host, trace));
        let by_dir =
            copies.iter().filter_map(|path| path.parent()).map(|dir| link.add(&dir_option("-rpath-link", dir)));
        // A stub has only its link name, but answers to its soname once it is an input.
        let stem = super::providers::link_name(trace.name.as_ref()).unwrap_or_default();
        let by_file = places.copies(stem, false).into_iter().map(|copy| link.add(&call.words_for(host, &copy.path)));
        Flaw::new(finding, by_dir.chain(by_file), format!("install {name}, or give its directory with -Wl,-rpath-link"))
    });
    flaws.collect()
}
