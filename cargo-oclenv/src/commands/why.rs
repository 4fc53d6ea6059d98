//! `why`

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use oclenv::rules::Program;
use oclenv::rules::why::{self, Answer, Search};
use oclenv::search::{Attempt, Outcome};
use serde_json::{Value, json};

use super::Status;
use crate::options::{Format, SurveyOptions};
use crate::output::{self, BAD, FAINT, GOOD, PLAIN, Page, SCHEMA, STRONG, lossy};

#[derive(clap::Args)]
pub struct Args {
    /// A library (`OpenCL`, `libOpenCL.so.1`), a header (`CL/cl.h`) or a function (`clSVMAlloc`)
    #[arg(allow_hyphen_values = true)]
    name: OsString,
    /// Search as this program or library would, with its run paths
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    system: SurveyOptions,
}

pub fn run(args: Args) -> Result<Status> {
    let survey = args.system.survey()?;
    let program = args.binary.map(|path| match survey.host.elf(&path) {
        Ok(elf) => Ok(Program::of_binary(&survey, &path, elf)),
        Err(error) => Err(anyhow!("{} {error}", path.display())),
    });
    let answers = why::explain(&survey, &args.name, program.transpose()?.as_ref());
    match args.format {
        Format::Json => output::print_json(
            &json!({"schema": SCHEMA, "name": lossy(&args.name), "searches": Value::from_iter(answers.iter().map(json))}),
        )?,
        Format::Human => {
            let mut page = Page::for_stdout();
            answers.iter().for_each(|answer| write(&mut page, answer));
            page.print()?;
        }
    }
    let is_nowhere = answers.iter().all(|answer| answer.trace.found().is_none());
    output::mention_gaps(&survey.host);
    Ok(if is_nowhere && !survey.host.weighty_gaps().is_empty() {
        Status::Failed
    } else {
        Status::broken_if(is_nowhere)
    })
}

fn write(page: &mut Page, Answer { search, trace, detail }: &Answer) {
    let who = match search {
        Search::Headers => "The compiler",
        Search::Linker => "The linker",
        Search::DynamicLoader => "The dynamic loader",
        Search::IcdLoader => "The ICD loader",
    };
    let (style, verb) = if trace.found().is_some() { (GOOD, "finds") } else { (BAD, "does not find") };
    page.put(STRONG, format_args!("{who} ")).put(style, verb).put(STRONG, format_args!(" {}", trace.name.display()));
    page.line(detail.as_ref().map_or(String::new(), |detail| format!(": {detail}")));
    for attempts in trace.attempts.chunk_by(|a, b| a.source == b.source) {
        page.line(format_args!("  from {}", attempts[0].source));
        for attempt in attempts {
            let style = match attempt.outcome {
                Outcome::Found => GOOD,
                Outcome::Fatal(_) => BAD,
                _ => FAINT,
            };
            page.put(PLAIN, "    ").put(style, attempt).end();
        }
    }
}

fn json(Answer { search, trace, detail }: &Answer) -> Value {
    let attempt = |attempt: &Attempt| json!({"path": lossy(&attempt.path), "source": attempt.source.to_string(), "outcome": attempt.outcome.to_string()});
    json!({
        "search": search.key(),
        "name": lossy(&trace.name),
        "found": trace.found().map(lossy),
        "detail": detail,
        "attempts": Value::from_iter(trace.attempts.iter().map(attempt)),
    })
}
