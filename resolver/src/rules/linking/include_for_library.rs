//! `link-include-for-library`

use std::path::Path;

use super::call::Gap;
use super::providers::Places;
use super::{Flaw, Link};
use crate::Host;
use crate::formats::compiler_line::{Role, is_header};
use crate::rules::{Finding, Judge, Rule, Survey, symptom};
use crate::text::attached;

pub(super) const RULE: Rule = Rule {
    code: "link-include-for-library",
    title: "A library directory is given with `-I`",
    explanation: "\
`-I` tells the compiler where headers are, and the linker never hears of it. The option for a directory of libraries
is `-L`.",
    symptoms: &[symptom::LINK_NAME_NOT_FOUND, symptom::UNDEFINED_REFERENCE],
    judge: Judge::Link(judge),
};

fn judge(survey: &Survey, link: &Link) -> Vec<Flaw> {
    let (host, Some(call)) = (&survey.host, link.failed_call()) else { return Vec::new() };
    let places = Places::new(survey, link, call);
    let named = link
        .unfound()
        .into_iter()
        .filter_map(|(name, input)| places.copies(name.to_str()?, input.is_static).into_iter().next());
    let needed = link.gaps.iter().filter_map(|(gap, _)| match gap {
        Gap::NotLinked(provider) => provider.clone(),
        _ => None,
    });
    let flaws = named.chain(needed).filter_map(|library| {
        call.would_find(host, &library.name, &library.path).then_some(())?;
        let (role, dir) = link.line.args.iter().find_map(|arg| match &arg.role {
            Role::IncludeDir(dir) if host.same_file(dir, library.path.parent()?) => Some((&arg.role, dir)),
            _ => None,
        })?;
        let option = [attached("-L", dir)];
        let finding = Finding::error(format!("{} is given with -I, which the linker does not search", dir.display()))
            .because(format!("the link needs {}", library.path.display()));
        let swap = link.swap(role, &option).filter(|_| !has_headers(host, dir));
        Some(Flaw::new(finding, swap.into_iter().chain([link.add(&option)]), "give that directory with -L"))
    });
    flaws.collect()
}

fn has_headers(host: &Host, dir: &Path) -> bool {
    ["*", "*/*"].iter().flat_map(|pattern| host.glob(dir, pattern)).any(|path| is_header(path.as_os_str()))
}
