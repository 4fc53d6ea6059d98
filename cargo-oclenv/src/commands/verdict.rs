//! The last word of `check`: what was judged, how that came out, and what was not judged.

use oclenv::rules::Survey;
use oclenv::text::{distinct, list};
use oclenv::{Need, Report, Stages, own_command};

use super::Status;
use crate::output::{self, BAD, DOUBTFUL, FAINT, GOOD, Page, findings};

pub struct Verdict<'a> {
    report: &'a Report,
    /// The crates, needs and files that were judged, as a phrase.
    subjects: String,
    /// The stages that were judged, if any was.
    stages: Option<Stages>,
    is_in_project: bool,
    /// Whether Cargo could not list the dependencies, which has a warning of its own.
    lacks_graph: bool,
}

impl<'a> Verdict<'a> {
    pub fn new(survey: &Survey, report: &'a Report, needs: &[Need], is_in_project: bool) -> Verdict<'a> {
        let request = &survey.request;
        let binaries = (report.binaries > 0 || (report.has_errors() && !request.binaries.is_empty()))
            .then(|| output::counted(report.binaries, "ELF file"));
        let crates = request.cargo.iter().flat_map(|cargo| &cargo.crates).map(ToString::to_string);
        let mut subjects = list(crates.chain(needs.iter().map(Need::to_string)).chain(binaries));
        if subjects.is_empty() && request.cargo.is_some() {
            subjects = "the project".into();
        }
        let stages = match request.stages {
            _ if subjects.is_empty() && !request.binaries.is_empty() => None,
            Stages::Build if !survey.judges_building() => None,
            Stages::Both if !survey.judges_building() => Some(Stages::Run),
            stages => Some(stages),
        };
        let lacks_graph = request.cargo.as_ref().is_some_and(|cargo| cargo.gap.is_some());
        Verdict { report, subjects, stages, is_in_project, lacks_graph }
    }

    pub fn status(&self) -> Status {
        match self.report.has_errors() {
            true => Status::Broken,
            false if self.report.is_unsure || self.stages.is_none() => Status::Failed,
            false => Status::Fine,
        }
    }

    /// What was seen and not judged.
    pub fn omitted(&self) -> Vec<&str> {
        let mut omitted = distinct(self.report.omissions.iter().map(|omission| omission.what.as_str()), |what| *what);
        if self.lacks_graph {
            omitted.push("indirect dependencies");
        }
        omitted
    }

    pub fn write(&self, page: &mut Page) {
        let (style, word) = match self.status() {
            Status::Fine => (GOOD, "ok"),
            Status::Broken => (BAD, "failed"),
            Status::Failed => (DOUBTFUL, "unknown"),
        };
        let stage = match self.stages {
            Some(Stages::Build) => " for building",
            Some(Stages::Run) => " for running",
            Some(Stages::Both) | None => "",
        };
        let (subjects, tally) = (&self.subjects, findings::tally(self.report));
        let is_unasked = subjects.is_empty() && self.status() == Status::Fine;
        let outcome = if self.stages.is_none() && !self.report.has_errors() {
            "nothing could be checked".into()
        } else if is_unasked {
            format!("nothing was checked, since no GPU stack is set up{stage}")
        } else {
            format!("checked {subjects}{stage}: {tally}")
        };
        let omitted = list(self.omitted());
        let rest = if omitted.is_empty() { String::new() } else { format!("; not judged: {omitted}") };
        page.put(style, word).line(format_args!(": {outcome}{rest}"));
        if is_unasked && self.is_in_project {
            page.line("This project states no needs. Put `needs = [\"opencl\"]` under [package.metadata.oclenv] to require one");
        } else if is_unasked {
            page.line(format_args!("To require one, name it: {} check opencl", own_command::words()));
        } else if let Some(first) = self.report.findings.first() {
            let command = own_command::words();
            page.put(FAINT, format_args!("For the manual of a finding: {command} explain {}", first.code)).end();
        }
    }
}
