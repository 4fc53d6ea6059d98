//! What a resolution is for: the needs that were asked for, those that binaries import, or whatever is installed.

use crate::rules::{Binary, Program, Subject, Survey};
use crate::sdk::catalog::{Library, Stack};
use crate::text::distinct;
use crate::{Finding, Need, Request, Severity, Stages};

pub(super) struct Wanted {
    /// The request's own needs and its crates', or else the installed stacks.
    pub asked: Vec<Need>,
    imported: Vec<Need>,
    /// Whether nobody asked, so that a stack which cannot be repaired is no failure.
    is_best_effort: bool,
    /// The stacks for which a project's build scripts choose. Another choice could only rebuild it, or break it.
    left_to_scripts: Vec<Stack>,
}

impl Wanted {
    pub fn of(survey: &Survey) -> Wanted {
        let (host, request) = (&survey.host, &survey.request);
        let needs_of = |binary: Binary| Some(Program::of_binary(survey, &binary.path, binary.read(host).ok()?).needs);
        let imported = distinct(survey.binaries().into_iter().filter_map(needs_of).flatten(), Need::to_string);
        let crates = request.cargo.iter().flat_map(|cargo| &cargo.crates);
        let of_crates = crates.flat_map(|used| used.demands(host).needs_for(request.stages));
        let asked = distinct(request.needs.iter().cloned().chain(of_crates), Need::to_string);
        let is_best_effort = asked.is_empty() && !imported.iter().any(|need| need.stated);
        let asked = if is_best_effort { installed_stacks(survey) } else { asked };
        let left_to_scripts =
            Stack::ALL.into_iter().filter(|&stack| is_met_by_scripts(survey, &asked, stack)).collect();
        Wanted { asked, imported, is_best_effort, left_to_scripts }
    }

    /// Whether it is a failure if this stack's needs are not met.
    pub fn is_required(&self, stack: Stack) -> bool {
        !self.is_best_effort && self.asked.iter().any(|need| need.stack == stack && need.stated)
    }

    /// The part of `request` for which one stack has a choice to make.
    pub fn part(&self, request: &Request, stack: Stack) -> Option<Request> {
        if self.left_to_scripts.contains(&stack) {
            return None;
        }
        let of_stack = |needs: &[Need]| needs.iter().filter(|need| need.stack == stack).cloned().collect::<Vec<_>>();
        let (mut asked, imported) = (of_stack(&self.asked), of_stack(&self.imported));
        let binaries = if imported.is_empty() { Vec::new() } else { request.binaries.clone() };
        // The first need is the one that is chosen for, so it is the most demanding.
        asked.sort_by_key(|need| std::cmp::Reverse((need.stated, need.level())));
        let (needs, stages) = match (asked.is_empty(), stack) {
            (false, _) => (asked, request.stages),
            (true, Stack::OpenCl) if !imported.is_empty() => (imported, Stages::Run),
            // A binary names the release that it was built with, so the rules find its libraries by themselves.
            (true, _) => return None,
        };
        Some(Request { needs, stages, binaries, cargo: None, ..request.clone() })
    }
}

/// Whether scripts alone link a stack's libraries, and find them. OpenCL's drivers must also need no repair.
fn is_met_by_scripts(survey: &Survey, asked: &[Need], stack: Stack) -> bool {
    let Request { cargo: Some(cargo), stages, binaries, .. } = &survey.request else { return false };
    let needs: Vec<_> = asked.iter().filter(|need| need.stack == stack).collect();
    let is_linked = |need: &&Need| {
        cargo.script_for(need).is_some_and(|it| {
            let links_by_finder = !it.script.settings.is_unlinked && !it.script.predates_finder;
            it.is_only_scripted && links_by_finder && survey.linked_for(it).is_some()
        })
    };
    if needs.is_empty() || !stages.builds() || !binaries.is_empty() || !needs.iter().all(is_linked) {
        return false;
    }
    let is_flaw = |finding: &Finding| {
        let is_about = |need: &&Need| finding.subject == Some(Subject::Need(need.to_string()));
        finding.severity > Severity::Note && needs.iter().any(is_about)
    };
    stack != Stack::OpenCl || !survey.judge().findings.iter().any(is_flaw)
}

/// Every stack of which there is anything to repair.
fn installed_stacks(survey: &Survey) -> Vec<Need> {
    let has = |library: &Library| !survey.inventory().copies(library.file_pattern(), survey.host.arch()).is_empty();
    let is_installed = |stack: &Stack| has(stack.linked_library()) || has(stack.loaded_library());
    Stack::ALL.into_iter().filter(is_installed).map(Need::stack).collect()
}
