//! `explain`

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use oclenv::rules::{self, Rule};
use serde_json::{Value, json};

use super::{Status, explain_log};
use crate::names::parse_rule;
use crate::options;
use crate::output::{self, Page, SCHEMA, STRONG};
use crate::project::Selection;

#[derive(clap::Args)]
pub struct Args {
    /// A finding's code, such as `icd-dangling`. By default, every code is listed
    code: Option<String>,
    /// Explain the errors in this log, or with `-` in stdin
    #[arg(long, value_name = "FILE", conflicts_with = "code")]
    log: Option<PathBuf>,
    /// The program whose log it is. Can be repeated
    #[arg(long = "binary", value_name = "PATH", requires = "log")]
    binaries: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    selection: Selection,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Human,
    Json,
    Markdown,
}

pub fn run(args: Args) -> Result<Status> {
    if let Some(log) = &args.log {
        let format = match args.format {
            Format::Human => options::Format::Human,
            Format::Json => options::Format::Json,
            Format::Markdown => bail!("--log has the formats human and json"),
        };
        return explain_log::run(log, &args.binaries, &args.selection, format);
    }
    ensure!(!args.selection.is_given(), "a Cargo project matters only with --log");
    let mut rules = match &args.code {
        Some(code) => vec![parse_rule(code).map_err(anyhow::Error::msg)?],
        None => rules::all().collect(),
    };
    rules.sort_by_key(|rule| rule.code);
    match args.format {
        Format::Human => write(&rules).print()?,
        Format::Markdown => output::print(markdown(&rules).as_bytes())?,
        Format::Json => {
            let rule = |rule: &&Rule| json!({"code": rule.code, "title": rule.title, "explanation": rule.explanation});
            output::print_json(&json!({"schema": SCHEMA, "rules": Value::from_iter(rules.iter().map(rule))}))?;
        }
    }
    Ok(Status::Fine)
}

fn write(rules: &[&Rule]) -> Page {
    let mut page = Page::for_stdout();
    let width = rules.iter().map(|rule| rule.code.len()).max().unwrap_or(0);
    for rule in rules {
        page.put(STRONG, format_args!("{:width$}", rule.code)).line(format_args!("  {}", rule.title));
    }
    if let [only] = rules {
        only.explanation.lines().fold(page.end(), Page::line);
    }
    page
}

fn markdown(rules: &[&Rule]) -> String {
    let row = |rule: &&Rule| format!("| [`{0}`](#{0}) | {1} |\n", rule.code, rule.title);
    let section = |rule: &&Rule| format!("\n## {}\n\n{}.\n\n{}\n", rule.code, rule.title, rule.explanation);
    format!(
        "# Finding codes\n\n`cargo oclenv explain --format markdown` writes this page from the rules.\n\n\
         | Code | Meaning |\n|---|---|\n{}{}",
        rules.iter().map(row).collect::<String>(),
        rules.iter().map(section).collect::<String>()
    )
}
