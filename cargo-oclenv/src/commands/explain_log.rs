//! `explain --log`

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result};
use oclenv::text::distinct;
use oclenv::{Finding, Host, Severity, own_command, redact};
use serde_json::{Value, json};

use super::Status;
use crate::log::{self, Diagnosis, Sightings};
use crate::options::{Format, ensure_reachable};
use crate::output::{self, FAINT, Page, STRONG, findings};
use crate::project::{Project, Selection};

pub fn run(path: &Path, binaries: &[PathBuf], selection: &Selection, format: Format) -> Result<Status> {
    let host = Host::live();
    ensure_reachable(&host, binaries)?;
    let &Sightings { ref kept, left_out } = read(path)?;
    let project = Project::find_if_readable(&host, selection)?;
    let diagnoses = log::diagnose(&host, project.as_ref(), binaries, kept);
    let all = diagnoses.iter().flat_map(|diagnosis| diagnosis.findings.iter().cloned());
    let all = distinct(all, |finding| (finding.code, finding.message.clone()));
    if format == Format::Json {
        let mut json = findings::json(&all);
        json["errors"] = diagnoses.iter().map(error_json).collect();
        json["left_out"] = left_out.into();
        output::print_json(&json)?;
    } else {
        write(&diagnoses, &all, left_out).print()?;
    }
    Ok(Status::broken_if(all.iter().any(|finding| finding.severity == Severity::Error)))
}

/// A pipe can be read only once, and the command starts again if a directory does not answer.
fn read(path: &Path) -> Result<&'static Sightings> {
    static SEEN: OnceLock<Sightings> = OnceLock::new();
    if let Some(seen) = SEEN.get() {
        return Ok(seen);
    }
    let read =
        if path == Path::new("-") { log::scan(io::stdin().lock()) } else { File::open(path).and_then(log::scan) };
    let seen = read.with_context(|| format!("cannot read {}", path.display()))?;
    Ok(SEEN.get_or_init(|| seen))
}

fn error_json(Diagnosis { sighting, causes, findings, next_steps }: &Diagnosis) -> Value {
    json!({
        "line": sighting.line,
        "text": redact::secrets(&sighting.text),
        "count": sighting.count,
        "findings": Value::from_iter(findings.iter().map(|finding| finding.code)),
        "likely_causes": Value::from_iter(causes.iter().map(|rule| rule.code)),
        "next_steps": next_steps,
    })
}

/// Errors with one explanation are shown together.
fn write(diagnoses: &[Diagnosis], all: &[Finding], left_out: usize) -> Page {
    let mut page = Page::for_stdout();
    let quote = |page: &mut Page, Diagnosis { sighting, .. }: &Diagnosis| {
        let repeats = if sighting.count > 1 { format!(" ({} times)", sighting.count) } else { String::new() };
        page.put(FAINT, format_args!("line {}{repeats}: ", sighting.line)).line(redact::secrets(&sighting.text));
    };
    for finding in all {
        diagnoses.iter().filter(|it| it.findings.contains(finding)).for_each(|it| quote(&mut page, it));
        findings::write(&mut page, std::slice::from_ref(finding));
    }
    let unexplained = || diagnoses.iter().filter(|it| it.findings.is_empty());
    let codes = |it: &Diagnosis| Vec::from_iter(it.causes.iter().map(|rule| rule.code));
    for first in distinct(unexplained(), |it| codes(it)) {
        unexplained().filter(|it| codes(it) == codes(first)).for_each(|it| quote(&mut page, it));
        let verdict = match first.sighting.symptom.is_of_linkers() {
            true => "The cause may lie in the compiler command.",
            false => "Nothing found on this machine explains that.",
        };
        page.put(STRONG, format_args!("{verdict} The likely causes:")).end();
        let width = first.causes.iter().map(|rule| rule.code.len()).max().unwrap_or(0);
        for rule in &first.causes {
            page.line(format_args!("  {:width$}  {}", rule.code, rule.title));
        }
        page.end();
    }
    for step in distinct(diagnoses.iter().flat_map(|it| &it.next_steps), |step| *step) {
        page.put(STRONG, "next: ").line(step);
    }
    match (diagnoses.len(), left_out) {
        (0, _) => page.line("The log has no error that is known here."),
        (_, 0) => {
            page.put(FAINT, format_args!("For the manual of a code: {} explain CODE", own_command::words())).end()
        }
        _ => page.put(FAINT, format_args!("{left_out} more lines of the same kinds are left out.")).end(),
    };
    page
}
