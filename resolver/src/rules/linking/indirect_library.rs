//! `link-indirect-library`

use super::call::Gap;
use super::link::spell;
use super::{Flaw, Link};
use crate::rules::{Finding, Judge, Rule, Survey, symptom};

pub(super) const RULE: Rule = Rule {
    code: "link-indirect-library",
    title: "The code calls a library that only another library links",
    explanation: "\
A program must name each library whose functions it calls, even if one of its other libraries brings that in. GNU ld
says \"DSO missing from command line\". lld and mold report an undefined symbol.",
    symptoms: &[symptom::UNDEFINED_REFERENCE],
    judge: Judge::Link(judge),
};

fn judge(survey: &Survey, link: &Link) -> Vec<Flaw> {
    let flaws = link.gaps.iter().filter_map(|(gap, symbols)| {
        let (Gap::Indirect(at), Some(call)) = (gap, &link.call) else { return None };
        let path = &call.closure.libraries[*at].0;
        let user = &call.closure.searches.iter().find(|search| search.trace.found() == Some(path))?.user;
        let finding =
            Finding::error(format!("{} defines {}, but is not on the command line", path.display(), spell(symbols)))
                .because(format!("only {} links it", user.display()));
        Some(Flaw::new(finding, [link.add(&call.words_for(&survey.host, path))], format!("link {}", path.display())))
    });
    flaws.collect()
}
