//! Repairs one fault at a time, and tries the command again after each change.

use std::ffi::OsString;
use std::path::Path;

use super::{Flaw, Link, failed};
use crate::formats::compiler_line::{CompilerLine, Role};
use crate::host::FileError;
use crate::resolve::View;
use crate::rules::{Finding, Fix, Judge, Report, Severity, Survey};
use crate::search::linker::Rehearsal;
use crate::text::shell_line;
use crate::{Host, Request};

/// The most faults that are reported for one command.
const MAX_FAULTS: usize = 100;

/// The verdict on one command.
pub struct LinkReport {
    /// Its faults, those that earlier ones hid included. There is an error if, and only if, it does not link.
    pub report: Report,
    /// The command as it should be, program first, or `None` if no change makes it link.
    pub command: Option<Vec<OsString>>,
    /// How that differs from the command that was given.
    pub changes: Vec<Change>,
    /// Why the corrected command could not be tried, if it could not.
    pub untried: Option<String>,
    /// The views that the corrected command names, to be created before it is printed.
    pub views: Vec<View>,
}

/// One change to a command.
pub struct Change {
    /// What was done.
    pub summary: String,
    /// The code of the finding that it cures.
    pub code: &'static str,
    /// That finding's message.
    pub reason: String,
}

/// Judges a compiler command by running it with its outputs in `scratch`, an empty directory that the caller removes.
pub fn link(host: &Host, command: &[OsString], scratch: &Path) -> Result<LinkReport, String> {
    let (survey, rehearsal) = (Survey::new(host, &Request::new([])), Rehearsal::new(host, scratch));
    let attempt = |line| {
        let link = Link::new(&survey, &rehearsal, line);
        let flaws = flaws_of(&survey, &link);
        (link, flaws)
    };
    let (mut link, mut flaws) = attempt(parse(host, command)?);
    if let (Some(error), []) = (link.untried(), &flaws[..]) {
        return Err(error.to_string());
    }
    let (mut findings, mut changes) = (Vec::<Finding>::new(), Vec::<Change>::new());
    let (mut is_stuck, mut views) = (false, Vec::new());
    while !flaws.is_empty() && findings.len() < MAX_FAULTS {
        let Flaw { mut finding, edits, last_resort, view } = flaws.remove(0);
        if findings.iter().any(|known| is_same(known, &finding)) || (is_stuck && finding.code == failed::RULE.code) {
            continue;
        }
        let returns = |flaw: &Flaw| {
            let Finding { code, message, .. } = &flaw.finding;
            is_same(&flaw.finding, &finding) || changes.iter().any(|it| it.code == *code && it.reason == *message)
        };
        let cure = edits.into_iter().find_map(|edit| {
            let (next, next_flaws) = attempt(edit.line);
            let is_cured = next.progress() >= link.progress() && !next_flaws.iter().any(returns);
            is_cured.then_some((edit.summary, next, next_flaws))
        });
        match cure {
            Some((summary, next, next_flaws)) => {
                finding.fixes.insert(0, Fix::advice(&summary));
                changes.push(Change { summary, code: finding.code, reason: finding.message.clone() });
                views.extend(view);
                (link, flaws) = (next, next_flaws);
            }
            None => {
                is_stuck |= finding.severity == Severity::Error;
                finding.fixes.extend(finding.fixes.is_empty().then_some(last_resort));
            }
        }
        findings.push(finding);
    }
    findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
    let untried = link.untried().map(ToString::to_string);
    let is_sound = link.succeeds() || (untried.is_some() && !is_stuck);
    let command = is_sound.then(|| if changes.is_empty() { command.to_vec() } else { link.line.words() });
    changes.retain(|_| is_sound);
    views.retain(|_| is_sound);
    Ok(LinkReport { report: Report { findings, ..Report::default() }, command, changes, untried, views })
}

fn parse(host: &Host, command: &[OsString]) -> Result<CompilerLine, String> {
    let line = CompilerLine::parse(command, &|path| match host.read(path) {
        Err(FileError::Missing) => Ok(None),
        read => read.map(Some).map_err(|error| format!("the response file {} {error}", path.display())),
    })?;
    if let Some(at) = line.position(&Role::NoLink) {
        return Err(format!("the command links nothing, because of its `{}`", shell_line(&line.args[at].words)));
    }
    match line.args.iter().any(|arg| arg.words == ["-"]) {
        true => Err("a source cannot be read from standard input; name a file in place of `-`".into()),
        false => Ok(line),
    }
}

fn flaws_of(survey: &Survey, link: &Link) -> Vec<Flaw> {
    let flaws = super::RULES.iter().flat_map(|rule| {
        let flaws = if let Judge::Link(judge) = rule.judge { judge(survey, link) } else { Vec::new() };
        flaws.into_iter().map(|flaw| Flaw { finding: Finding { code: rule.code, ..flaw.finding }, ..flaw })
    });
    flaws.collect()
}

fn is_same(a: &Finding, b: &Finding) -> bool {
    a.code == b.code && a.message == b.message
}
