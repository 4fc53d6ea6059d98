//! `link`

use std::ffi::OsString;

use anyhow::{Context, Result, anyhow};
use oclenv::rules::{Change, LinkReport, Survey};
use oclenv::text::shell_line;
use oclenv::{Request, Stages};
use serde_json::{Value, json};

use super::Status;
use crate::offer::offer_install;
use crate::options::Format;
use crate::output::{self, BAD, FAINT, GOOD, Page, findings, lossy};

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// The compiler or its wrapper, and the arguments. None of its outputs is written
    #[arg(value_name = "COMMAND", required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

pub fn run(args: Args) -> Result<Status> {
    let host = crate::options::HostOptions::default().host()?;
    let mut scratch = tempfile::Builder::new();
    #[cfg(unix)]
    scratch.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let scratch = scratch.prefix("oclenv-link").tempdir().context("cannot make a temporary directory; set TMPDIR")?;
    let mut verdict = oclenv::rules::link(&host, &args.command, scratch.path()).map_err(|cause| anyhow!(cause))?;
    offer_install(&Survey::new(&host, &Request { stages: Stages::Build, ..Request::default() }), &mut verdict.report);
    verdict.views.iter().try_for_each(|view| view.create(&host))?;
    let line = verdict.command.as_deref().map(shell_line);
    match args.format {
        Format::Json => {
            let change = |it: &Change| json!({"summary": it.summary, "code": it.code, "reason": it.reason});
            let mut json = findings::json(&verdict.report.findings);
            json["command"] = line.into();
            json["arguments"] = verdict.command.as_ref().map(|words| Value::from_iter(words.iter().map(lossy))).into();
            json["changes"] = verdict.changes.iter().map(change).collect();
            json["tried"] = verdict.untried.is_none().into();
            output::print_json(&json)?;
        }
        Format::Human => {
            explain(&verdict).print_to_stderr();
            line.iter().try_for_each(|line| output::print(format!("{line}\n").as_bytes()))?;
        }
    }
    Ok(Status::broken_if(verdict.report.has_errors()))
}

fn explain(verdict: &LinkReport) -> Page {
    let (mut page, report) = (Page::for_stderr(), &verdict.report);
    findings::write(&mut page, &report.findings);
    let (style, word, outcome) =
        if report.has_errors() { (BAD, "failed", "does not link") } else { (GOOD, "ok", "links") };
    page.put(style, word).line(format_args!(": the command {outcome}: {}", findings::tally(report)));
    match (&verdict.command, &verdict.untried) {
        (None, _) => page.line("No change to the command corrects it."),
        _ if verdict.changes.is_empty() => &mut page,
        (_, None) => page.line("It links with these changes:"),
        (_, Some(cause)) => page.line(format_args!("These changes could not be tried, since {cause}:")),
    };
    for change in &verdict.changes {
        page.line(format_args!("  {}", change.summary)).put(FAINT, format_args!("    because {}", change.reason)).end();
    }
    page
}
