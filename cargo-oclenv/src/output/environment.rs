//! The repaired environment, for shells and for the files that set variables.

use std::ffi::{OsStr, OsString};

use anyhow::Result;
use oclenv::Host;
use oclenv::resolve::{Change, Resolution};
use oclenv::text::quote;
use serde_json::{Map, json};

use super::literal::{carried, dotenv, fish, lua, utf8};
use super::{SCHEMA, findings};

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Format {
    /// For `eval` in sh, bash and zsh
    #[default]
    Sh,
    /// For `source` in fish
    Fish,
    /// A `.env` file
    Dotenv,
    /// To append to `$GITHUB_ENV`
    Github,
    /// A modulefile for Lmod
    Lmod,
    Json,
}

pub fn render(format: Format, host: &Host, resolution: &Resolution) -> Result<Vec<u8>> {
    let values = resolution.environment.values(host);
    // The files cannot unset a variable. Those that a repair unsets mean the same when they are empty.
    let line = |(name, value): &(&str, Option<OsString>)| {
        let text = value.as_deref().unwrap_or_default();
        Ok(match (format, value) {
            (Format::Sh, None) => format!("unset {name}\n"),
            (Format::Sh, _) => format!("export {name}={}\n", quote(text)),
            (Format::Fish, None) => format!("set -e {name};\n"),
            (Format::Fish, _) => format!("set -gx {name} {};\n", fish(text)),
            (Format::Dotenv, _) => format!("{name}={}\n", dotenv(text)?),
            _ => format!("{name}={}\n", carried(text, "github", &[])?),
        })
    };
    let text = match format {
        Format::Lmod => resolution.environment.0.iter().map(|(name, change)| modulefile_lines(name, change)).collect(),
        Format::Json => json_text(&values, resolution)?,
        _ => values.iter().map(line).collect::<Result<String>>()?,
    };
    Ok(text.into_bytes())
}

/// A module edits lists, so that it can be loaded into any shell, and unloaded.
fn modulefile_lines(name: &str, change: &Change) -> String {
    let call = |function: &str, value: &OsStr| format!("{function}(\"{name}\", {})\n", lua(value));
    match change {
        Change::Set(value) => call("setenv", value),
        Change::Unset => format!("unsetenv(\"{name}\")\n"),
        Change::List { first, last, removed } => {
            let removals = removed.iter().map(|entry| call("remove_path", entry.as_os_str()));
            let first = first.iter().rev().map(|entry| call("prepend_path", entry.as_os_str()));
            removals.chain(first).chain(last.iter().map(|entry| call("append_path", entry.as_os_str()))).collect()
        }
    }
}

fn json_text(values: &[(&str, Option<OsString>)], resolution: &Resolution) -> Result<String> {
    let entry = |(name, value): &(&str, Option<OsString>)| {
        let text = value.as_deref().map(|value| utf8(value, "json")).transpose()?;
        Ok((name.to_string(), text.into()))
    };
    let variables = values.iter().map(entry).collect::<Result<Map<_, _>>>()?;
    let remaining = findings::json(&resolution.report.findings)["findings"].take();
    Ok(format!(
        "{:#}\n",
        json!({"schema": SCHEMA, "variables": variables, "notes": resolution.notes, "findings": remaining})
    ))
}
