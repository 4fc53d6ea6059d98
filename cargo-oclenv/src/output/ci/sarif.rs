//! SARIF 2.1.0.

use std::path::PathBuf;

use oclenv::Finding;
use oclenv::rules::{self, Location, Rule};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde_json::{Value, json};

use super::{in_checkout, plain};
use crate::project::MANIFEST;

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub fn log(findings: &[Finding]) -> Value {
    let rules = rules::all().filter(|rule| findings.iter().any(|finding| finding.code == rule.code));
    let driver = json!({"name": "cargo-oclenv", "version": env!("CARGO_PKG_VERSION"), "rules": Value::from_iter(rules.map(rule))});
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "results": Value::from_iter(findings.iter().map(result))}],
    })
}

fn rule(rule: &Rule) -> Value {
    json!({
        "id": rule.code,
        "shortDescription": {"text": rule.title},
        "help": {"text": rule.explanation, "markdown": rule.explanation},
    })
}

/// In a message, square brackets would make a link.
fn result(finding: &Finding) -> Value {
    json!({
        "ruleId": finding.code,
        "level": finding.severity.to_string(),
        "message": {"text": plain(finding).replace('[', r"\[").replace(']', r"\]")},
        "locations": [location(finding.location.as_ref().unwrap_or(&whole_checkout()))],
    })
}

/// GitHub rejects a whole file if one result has no location. A finding about the machine is put at the top of the
/// workflow that chose the machine, or else of the nearest manifest.
fn whole_checkout() -> Location {
    // It reads `OWNER/REPOSITORY/PATH@REF`.
    let reference = std::env::var("GITHUB_WORKFLOW_REF").unwrap_or_default();
    let workflow = reference.split('@').next().and_then(|name| name.splitn(3, '/').nth(2)).map(PathBuf::from);
    let here = std::env::current_dir().unwrap_or_default();
    let mut manifests = here.ancestors().map(|dir| dir.join(MANIFEST));
    let manifest = || manifests.find(|path| in_checkout(path).is_relative() && path.exists());
    Location { path: workflow.or_else(manifest).unwrap_or(".".into()), line: 1 }
}

fn location(at: &Location) -> Value {
    let path = in_checkout(&at.path);
    let scheme = if path.is_absolute() { "file://" } else { "" };
    let uri = format!("{scheme}{}", percent_encode(path.as_os_str().as_encoded_bytes(), ESCAPED_IN_PATHS));
    json!({"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": at.line}}})
}
