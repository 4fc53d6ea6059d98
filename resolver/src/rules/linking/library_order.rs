//! `link-library-order`

use super::call::Gap;
use super::link::spell;
use super::{Edit, Flaw, Link};
use crate::formats::compiler_line::Role;
use crate::rules::{Finding, Judge, Rule, Survey, symptom};
use crate::text::{attached, shell_line};

pub(super) const RULE: Rule = Rule {
    code: "link-library-order",
    title: "A library comes before the code that uses it",
    explanation: "\
GNU ld reads its inputs once, from left to right. It takes from an archive only what is missing at that point, and
under `--as-needed`, which many distributions' gcc passes, it drops a shared library that nothing has used so far.
Libraries therefore go after their users. lld and mold accept either order.",
    symptoms: &[symptom::UNDEFINED_REFERENCE],
    judge: Judge::Link(judge),
};

fn judge(_: &Survey, link: &Link) -> Vec<Flaw> {
    let flaws = link.gaps.iter().filter_map(|(gap, symbols)| {
        let (Gap::TooEarly(at), Some(call)) = (gap, &link.call) else { return None };
        let (input, line) = (&call.inputs[*at], &link.line);
        let path = input.search.trace.found()?;
        let words = [match &input.role {
            // `-Bstatic` no longer holds at the end of the line.
            Role::Library(_) if input.is_static && !call.linker.command.is_static => attached("-l:", path.file_name()?),
            Role::Library(name) => attached("-l", name),
            _ => path.into(),
        }];
        let name = shell_line(&words);
        let finding = Finding::error(format!("{name} comes before the code that needs {}", spell(symbols)))
            .because(format!("{} defines that, but {} does not look back", path.display(), call.linker.command.kind));
        // An archive may also serve what stands before it, and then has to be there twice.
        let is_code = |role: &Role| matches!(role, Role::Source(_) | Role::Input(_));
        let is_idle =
            |at: usize| input.search.shared().is_some() || !line.args[..at].iter().any(|arg| is_code(&arg.role));
        let moved = line
            .position(&input.role)
            .filter(|&at| line.is_typed(at) && is_idle(at))
            .map(|at| Edit { summary: format!("move {name} to the end"), line: line.replace(at, &[]).append(&words) });
        Some(Flaw::new(finding, moved.into_iter().chain([link.add(&words)]), format!("put {name} after its users")))
    });
    flaws.collect()
}
