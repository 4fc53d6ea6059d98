//! Rules about what the dynamic loader does with any program.

mod binary_unreadable;
mod interpreter_not_found;
mod ld_cache_stale;
mod library_invalid;
mod library_not_found;
mod library_unversioned;
mod preload_ignored;
mod symbol_not_found;
mod version_not_found;

pub(super) use library_not_found::with_whereabouts;

use super::finding::Cause;
use super::{Finding, Fix, Program, Rule, Severity, Survey, fixes};
use crate::sdk::LibraryCopy;
use crate::search::dynamic::{Fault, ObjectId, Problem};
use crate::text::list;

/// The rules that can explain the findings of any stack.
pub(super) const CAUSES: &[Rule] =
    &[binary_unreadable::RULE, interpreter_not_found::RULE, ld_cache_stale::RULE, library_invalid::RULE];

/// The rules that say what fails, for when no stack's rule says why.
pub(super) const RULES: &[Rule] = &[
    library_not_found::RULE,
    version_not_found::RULE,
    symbol_not_found::RULE,
    library_unversioned::RULE,
    preload_ignored::RULE,
];

/// What a fault means, in a line.
pub(super) fn describe(program: &Program, fault: &Fault) -> String {
    let requester = program.name(fault.requester);
    let nodes = list(fault.nodes.iter().map(String::as_str));
    let symbols = list(
        fault.symbols.iter().map(|(name, node)| node.as_ref().map_or(name.clone(), |node| format!("{name}@{node}"))),
    );
    let Some(provider) = fault.provider.map(|provider| program.name(provider)) else {
        return format!("{requester} needs {symbols}, which nothing loaded defines");
    };
    match fault.problem {
        Problem::Unversioned | Problem::UnversionedAborts => {
            format!("{requester} needs {nodes}, but {provider} has no symbol versions")
        }
        Problem::MissingNodes if symbols.is_empty() => format!("{requester} needs {nodes}, which {provider} lacks"),
        Problem::MissingNodes => format!("{requester} needs {nodes}, which {provider} lacks, for {symbols}"),
        Problem::MissingSymbols | Problem::MissingLazySymbols => {
            format!("{requester} needs {symbols}, which {provider} lacks")
        }
    }
}

/// Adds to a finding that `better` should load in place of `loaded`, and how to bring that about.
pub(super) fn with_better_copy(
    survey: &Survey,
    program: &Program,
    finding: Finding,
    loaded: ObjectId,
    better: &LibraryCopy,
) -> Finding {
    let Some((name, winner)) = program.origin_of(loaded) else { return finding };
    finding
        .because(format!("{} wins through {}", winner.path.display(), winner.source))
        .because(format!("a better copy is {better}"))
        .with_fixes(fixes::displace(survey, name, winner, better))
}

/// The finding for something that does not bind, with the copy that would bind if one is installed.
pub(super) fn unbound(survey: &Survey, program: &Program, fault: &Fault, severity: Severity) -> Finding {
    let cure = program.cure(survey, fault);
    let finding = Finding::new(severity, describe(program, fault));
    let finding = match &cure {
        Some((loaded, better)) => with_better_copy(survey, program, finding, *loaded, better),
        None => {
            let library =
                fault.provider.map_or("library that defines it".into(), |provider| program.name(provider).to_string());
            let requester = program.name(fault.requester);
            finding.with_fixes([Fix::advice(format!(
                "install a newer {library}, or a build of {requester} that is made for this system"
            ))])
        }
    };
    match cure.map(|(loaded, _)| loaded).or(fault.provider) {
        Some(culprit) => finding.caused_by(Cause::wrong_copy(&survey.host, program.process.path(culprit))),
        None => finding,
    }
}
