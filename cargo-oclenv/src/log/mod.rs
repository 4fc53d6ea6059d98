//! Ties the errors in a pasted log to their causes on this machine.

mod clues;
mod scan;
mod steps;

use std::cell::LazyCell;
use std::path::PathBuf;

use oclenv::rules::{self, Rule, Survey, Symptom};
use oclenv::sdk::catalog::Stack;
use oclenv::text::distinct;
use oclenv::{Finding, Host, Need, Request, Stages};

pub use clues::Clues;
pub use scan::{Sighting, Sightings, scan};

use crate::offer::{env_command, offer_install};
use crate::options::Stage;
use crate::project::{Project, Selection};

/// One error of the log, explained as far as this machine allows.
pub struct Diagnosis<'a> {
    pub sighting: &'a Sighting,
    /// The rules that have its symptom in the stacks that it is about, root causes first.
    pub causes: Vec<&'static Rule>,
    /// What those rules find here about what the line names.
    pub findings: Vec<Finding>,
    /// What to do next, if there is no finding.
    pub next_steps: Vec<String>,
}

/// Checks what the errors name, these binaries and the project, all at once.
pub fn diagnose<'a>(
    host: &Host,
    project: Option<&Project>,
    binaries: &[PathBuf],
    sightings: &'a [Sighting],
) -> Vec<Diagnosis<'a>> {
    let clues: Vec<_> = sightings.iter().map(|sighting| Clues::in_line(host, sighting)).collect();
    let named = clues.iter().flat_map(|clues| &clues.binaries);
    let mut needs: Vec<_> = clues.iter().flat_map(|clues| clues.needs.clone()).collect();
    // A binary takes the first need of its library.
    needs.sort_by_key(|need| !need.has_version());
    let mut request = Request {
        linker: clues.iter().find_map(|clues| clues.linker),
        binaries: distinct(binaries.iter().chain(named).cloned(), PathBuf::clone),
        ..Request::new(distinct(needs, Need::to_string))
    };
    project.iter().for_each(|project| project.add_to(&mut request));
    let judge = |stages| {
        let request = Request { stages, ..request.clone() };
        let survey = Survey::new(project.map_or(host, |project| &project.host), &request);
        let mut report = survey.judge();
        match project.filter(|project| project.build.is_some()) {
            Some(project) => project.locate(&mut report),
            None => {
                let stage = (stages == Stages::Build).then_some(Stage::Build);
                let binaries = if stages.runs() { &request.binaries[..] } else { &[] };
                let command = env_command(&request.needs, binaries, stage, request.linker, &Selection::default());
                oclenv::resolve::offer_repair(&survey, &mut report, command);
            }
        }
        offer_install(&survey, &mut report);
        report
    };
    // A library that is missing at both stages is reported as one that does not load, which explains no link error.
    let (whole, to_build) = (LazyCell::new(|| judge(request.stages)), LazyCell::new(|| judge(Stages::Build)));
    let of_project = project.into_iter().flat_map(Project::needs);
    let in_log = Vec::from_iter(request.needs.iter().cloned().chain(of_project).map(|need| need.stack));
    let diagnosis = |(sighting, clues): (&'a Sighting, &Clues)| {
        let in_line = Vec::from_iter(clues.needs.iter().map(|need| need.stack));
        // A line that names no stack is about those of the whole log, and such a log about any.
        let stacks = [&in_line[..], &in_log].into_iter().find(|stacks| !stacks.is_empty()).unwrap_or(&Stack::ALL);
        let (causes, possible) = (rules_with(sighting.symptom, stacks), rules_with(sighting.symptom, &Stack::ALL));
        let explains = |finding: &&Finding| possible.iter().any(|rule| rule.code == finding.code) && clues.fit(finding);
        let mut findings: Vec<_> = whole.findings.iter().filter(explains).cloned().collect();
        if findings.is_empty() {
            findings = to_build.findings.iter().filter(explains).cloned().collect();
        }
        let next_steps =
            if findings.is_empty() { steps::next_steps(sighting.symptom, &causes, &clues.needs) } else { Vec::new() };
        Diagnosis { sighting, findings, causes, next_steps }
    };
    sightings.iter().zip(&clues).map(diagnosis).collect()
}

/// The rules that a message of this kind points to, if it is about one of these stacks.
fn rules_with(seen: &Symptom, stacks: &[Stack]) -> Vec<&'static Rule> {
    let fits = |known: &Symptom| known.patterns == seen.patterns && stacks.iter().any(|it| known.stacks.contains(it));
    rules::all().filter(|rule| rule.symptoms.iter().any(fits)).collect()
}
