//! `link-library-missing`

use super::call::Gap;
use super::library_not_found::LINK_DYNAMICALLY;
use super::link::spell;
use super::{Flaw, Link};
use crate::Need;
use crate::formats::compiler_line::Role;
use crate::rules::{Finding, Judge, Part, Rule, Survey, symptom};
use crate::sdk::catalog::{CUDA_DRIVER, CUDART, Library};

pub(super) const RULE: Rule = Rule {
    code: "link-library-missing",
    title: "No library of the command defines a symbol that it needs",
    explanation: "\
The symbol is looked up in every installed GPU library, and in the libraries of the command's own directories. A
toolkit that `-I`, `-L` or a variable such as `CUDA_HOME` chooses is the only toolkit that is considered. `-lcuda` is
the driver API, with functions such as `cuInit`; `cudaMalloc` and its like are in `-lcudart`.",
    symptoms: &[symptom::UNDEFINED_REFERENCE],
    judge: Judge::Link(judge),
};

fn judge(survey: &Survey, link: &Link) -> Vec<Flaw> {
    let is_incomplete = !link.unfound().is_empty() || link.unfound_dependencies().next().is_some();
    let flaws = link.gaps.iter().filter(|_| !is_incomplete).filter_map(|(gap, symbols)| {
        let (Gap::NotLinked(provider), Some(call)) = (gap, &link.call) else { return None };
        let users = call.users_of(&symbols[0]).map(|(user, _)| format!("{} needs {}", user.display(), symbols[0]));
        let finding =
            Finding::error(format!("no library of the command defines {}", spell(symbols))).with_evidence(users);
        let advice = "add the source, object or library that defines it";
        let Some(provider) = provider else {
            let known = symbols.iter().find_map(|symbol| Library::of_function(&symbol.name));
            if let Some(reason) = known.and_then(Library::why_only_shared).filter(|_| call.linker.command.is_static) {
                return Some(Flaw::new(finding.because(reason), [], LINK_DYNAMICALLY));
            }
            let finding = finding
                .because("nor does any installed library that could go with it")
                .short_of(Part::Libraries, known.map(Need::library));
            return Some(Flaw::new(
                finding,
                [],
                known.map_or(advice.into(), |it| format!("install {}", it.link_file())),
            ));
        };
        let is_mistaken = provider.name == CUDART.link_name
            && link.line.position(&Role::Library(CUDA_DRIVER.link_name.into())).is_some();
        let finding = finding
            .because(format!("{} does", provider.path.display()))
            .with_evidence(is_mistaken.then(|| "-lcuda is CUDA's driver API, and -lcudart its runtime API".into()));
        Some(Flaw::new(finding, [link.add(&call.words_for(&survey.host, &provider.path))], advice))
    });
    flaws.collect()
}
