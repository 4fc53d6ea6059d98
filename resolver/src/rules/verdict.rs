//! Runs the rules, lets severity follow the outcome, and folds consequences into their root cause.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::build::Chooser;
use super::devices::Runtime;
use super::finding::{Cause, DriverImpact};
use super::probe::{self, Probed, Prober};
use super::survey::Binary;
use super::{Build, Finding, Judge, Program, Rule, Severity, Subject, Survey, doubt};
use crate::host::Omission;
use crate::sdk::catalog::Library;
use crate::text::distinct;
use crate::{Need, parallel};

/// The answer to one request.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    /// Errors, then warnings, then notes. Within each, root causes come first.
    pub findings: Vec<Finding>,
    /// How many ELF files were judged.
    pub binaries: usize,
    /// Whether errors were turned into warnings, because a snapshot lacks facts that they may rest on.
    pub is_unsure: bool,
    /// Whether drivers were really run for it.
    pub is_probed: bool,
    /// What was seen and not judged. Each also has a note.
    pub omissions: Vec<Omission>,
}

impl Report {
    /// Whether something that was asked for will fail.
    pub fn has_errors(&self) -> bool {
        self.count(Severity::Error) > 0
    }

    /// How many findings have this severity.
    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }
}

impl Survey {
    /// Applies every rule that files alone can answer.
    pub fn judge(&self) -> Report {
        self.judge_with(None)
    }

    /// Applies every rule. With a prober, that includes those about drivers as they really run.
    pub fn judge_with(&self, prober: Option<Prober>) -> Report {
        let rules = Vec::from_iter(super::all());
        let Report { mut findings, binaries, .. } = self.find(&rules, prober);
        let omissions = self.host.omissions();
        findings.extend(apply(&rules, |judge| match judge {
            Judge::Omission(judge) => omissions.iter().flat_map(judge).collect(),
            _ => Vec::new(),
        }));
        let errors = doubt::error_codes(&findings);
        let mut findings = fold(findings);
        super::container::point_to_host(self, &mut findings);
        let is_unsure = doubt::doubt_errors(self, &mut findings, &errors);
        Report { findings, binaries, is_unsure, is_probed: prober.is_some(), omissions }
    }

    /// What these rules find, before consequences are folded into their causes.
    pub(super) fn find(&self, rules: &[&Rule], prober: Option<Prober>) -> Report {
        let files = self.binaries();
        let judged = parallel::map(&files, |binary| self.judge_binary(rules, binary, prober));
        let is_elf = |index: usize| judged[index].1.is_some();
        for dir in self.request.binaries.iter().filter(|path| self.request.stages.runs() && self.host.is_dir(path)) {
            if !files.iter().enumerate().any(|(index, file)| is_elf(index) && file.path.starts_with(dir)) {
                self.host.omit(dir.display(), "it holds no ELF file");
            }
        }
        let binaries = judged.iter().filter(|(_, links)| links.is_some()).count();
        let linked: Vec<_> = judged.iter().flat_map(|(_, links)| links).flatten().copied().collect();
        let mut findings: Vec<_> = judged.into_iter().flat_map(|(findings, _)| findings).collect();
        self.with_tools_asked_meanwhile(|| {
            // A binary that links a library shows how that loads better than an imagined program does.
            let mut to_run = self.run_needs();
            to_run.retain(|need| !linked.contains(&need.loaded_library()));
            let judge_run = |need: &Need| about_need(need, self.judge_program(rules, &self.program(need), prober));
            // Probes of different stacks would compete for one GPU.
            findings.extend(match prober {
                Some(_) => to_run.iter().flat_map(judge_run).collect(),
                None => parallel::map(&to_run, judge_run).concat(),
            });
            let judge_build = |need: &Need| about_need(need, self.judge_build(rules, &self.build(need)));
            let to_build = self.build_needs();
            if !to_build.is_empty() && self.judges_building() {
                findings.extend(parallel::map(&to_build, judge_build).concat());
            }
        });
        findings.extend(self.judge_project(rules));
        Report { findings, binaries, ..Report::default() }
    }

    /// The findings about the linker, the Cargo project and its crates.
    fn judge_project(&self, rules: &[&Rule]) -> Vec<Finding> {
        let (cargo, stages) = (self.request.cargo.as_ref(), self.request.stages);
        let links = stages.builds() && (cargo.is_some() || !self.build_needs().is_empty());
        let found = apply(rules, |judge| match (judge, cargo) {
            (Judge::Linker(judge), _) if links => judge(self),
            (Judge::Project(judge), Some(cargo)) => judge(cargo),
            _ => Vec::new(),
        });
        let of_crates = self.crates().iter().enumerate().flat_map(|(index, (it, demands))| {
            let found = apply(rules, |judge| match judge {
                Judge::CrateBuild(judge) if stages.builds() => judge(self, it, demands),
                Judge::CrateRun(judge) if stages.runs() => judge(self, it, demands),
                _ => Vec::new(),
            });
            about(Subject::Crate(index), found)
        });
        about(Subject::Project, found).chain(of_crates).collect()
    }

    /// The findings about one file, and the libraries that it needs if it is an ELF file.
    fn judge_binary(
        &self,
        rules: &[&Rule],
        binary: &Binary,
        prober: Option<Prober>,
    ) -> (Vec<Finding>, Option<Vec<&'static Library>>) {
        match binary.read(&self.host) {
            Ok(elf) => {
                let program = Program::of_binary(self, &binary.path, elf);
                (
                    self.judge_program(rules, &program, prober),
                    Some(program.needs.iter().map(|need| need.loaded_library()).collect()),
                )
            }
            Err(error) => {
                let findings = apply(rules, |judge| match judge {
                    Judge::Unreadable(judge) => judge(binary, &error),
                    _ => Vec::new(),
                });
                (findings, None)
            }
        }
    }

    fn judge_build(&self, rules: &[&Rule], build: &Build) -> Vec<Finding> {
        apply(rules, |judge| match judge {
            Judge::Build(judge) | Judge::Both(_, judge) if build.chooser == Chooser::Linker => judge(self, build),
            Judge::LinkedFile(judge) if build.chooser != Chooser::ScriptWithoutFile => judge(self, build),
            Judge::Script(judge) => {
                let scripted = self.request.cargo.iter().flat_map(|cargo| &cargo.scripted);
                scripted.filter(|it| it.need == build.need).flat_map(|it| judge(self, it)).collect()
            }
            _ => Vec::new(),
        })
    }

    fn judge_program(&self, rules: &[&Rule], program: &Program, prober: Option<Prober>) -> Vec<Finding> {
        let mut findings = apply(rules, |judge| match (judge, &program.icd) {
            (Judge::Program(judge) | Judge::Both(judge, _), _) => judge(self, program),
            (Judge::Drivers(judge), Some(icd)) => judge(self, program, icd),
            _ => Vec::new(),
        });
        let known = findings.len();
        for probed in prober.into_iter().flat_map(|prober| Probed::all(self, program, prober)) {
            for seen in
                apply(rules, |judge| if let Judge::Probe(judge) = judge { judge(self, &probed) } else { Vec::new() })
            {
                let unexplained = probe::fold_into_cause(&mut findings[..known], probed.api, seen);
                findings.extend(unexplained);
            }
        }
        weigh_lost_drivers(&mut findings, self, program);
        findings
    }
}

fn apply(rules: &[&Rule], run: impl Fn(&Judge) -> Vec<Finding>) -> Vec<Finding> {
    rules
        .iter()
        .flat_map(|rule| run(&rule.judge).into_iter().map(|finding| Finding { code: rule.code, ..finding }))
        .collect()
}

fn about(subject: Subject, findings: Vec<Finding>) -> impl Iterator<Item = Finding> {
    findings.into_iter().map(move |finding| Finding { subject: Some(subject.clone()), ..finding })
}

fn about_need(need: &Need, findings: Vec<Finding>) -> Vec<Finding> {
    about(Subject::Need(need.to_string()), findings).collect()
}

/// A lost driver beside a working one keeps its rule's severity. With none left, each loss is an error.
fn weigh_lost_drivers(findings: &mut Vec<Finding>, survey: &Survey, program: &Program) {
    let is_loss = |finding: &Finding| matches!(finding.drivers, DriverImpact::Loses(_));
    if !findings.iter().any(is_loss) {
        return;
    }
    findings.retain(|finding| finding.drivers != DriverImpact::Fallback);
    let is_lost = |index| findings.iter().any(|finding| finding.drivers == DriverImpact::Loses(Some(index)));
    if Runtime::candidates(survey, program).all(is_lost) {
        let has_no_platform = program.icd.as_ref().is_some_and(|icd| icd.loaded().next().is_none() && !icd.hangs());
        for finding in findings.iter_mut().filter(|finding| is_loss(finding)) {
            finding.severity = Severity::Error;
            finding.evidence.extend(has_no_platform.then(|| super::opencl::NO_PLATFORMS.into()));
        }
    }
}

/// Findings with one cause become one: the earliest rule's, as severe as the worst of them.
fn fold(mut findings: Vec<Finding>) -> Vec<Finding> {
    #[derive(PartialEq, Eq, Hash)]
    enum Key {
        Cause(Cause),
        Same(&'static str, String),
    }
    findings.sort_by_cached_key(|finding| super::all().position(|rule| rule.code == finding.code));
    let mut roots: Vec<Finding> = Vec::new();
    let mut places = FxHashMap::default();
    for finding in findings {
        let key = finding.cause.clone().map_or_else(|| Key::Same(finding.code, finding.message.clone()), Key::Cause);
        let place = *places.entry(key).or_insert(roots.len());
        match roots.get_mut(place) {
            None => roots.push(finding),
            Some(root) => {
                root.severity = root.severity.max(finding.severity);
                let link = if finding.code == root.code { "also" } else { "so" };
                root.evidence.extend((finding.message != root.message).then(|| format!("{link}: {}", finding.message)));
            }
        }
    }
    for root in &mut roots {
        root.evidence = distinct(std::mem::take(&mut root.evidence), String::clone);
        root.fixes =
            distinct(std::mem::take(&mut root.fixes), |fix| fix.command.clone().unwrap_or(fix.summary.clone()));
        root.fixes.sort_by_key(|fix| fix.needs_root);
    }
    roots.sort_by_key(|root| Reverse(root.severity));
    roots
}
