//! Which findings are silenced, and which fail the check.

use std::cmp::Reverse;

use oclenv::{Report, Severity};

use super::settings::Settings;
use crate::names::{WARNINGS, parse_code};

/// Codes to allow and deny. Each layer overrides those before it: the workspace, the packages, the command line.
#[derive(clap::Args, Clone, Default)]
#[command(about = None, long_about = None)]
pub struct Policy {
    /// Leave out the findings with this code. Can be repeated
    #[arg(long, value_name = "CODE", value_parser = parse_code, value_delimiter = ',')]
    allow: Vec<&'static str>,
    /// Make errors of the findings with this code, or of all `warnings`. Can be repeated
    #[arg(long, value_name = "CODE", value_parser = parse_code, value_delimiter = ',')]
    deny: Vec<&'static str>,
}

impl Policy {
    pub(super) fn of(settings: &Settings) -> Policy {
        Policy { allow: settings.allow.clone(), deny: settings.deny.clone() }
    }

    pub fn overridden_by(mut self, later: &Policy) -> Policy {
        self.allow.retain(|code| !later.deny.contains(code));
        self.deny.retain(|code| !later.allow.contains(code));
        self.allow.extend(&later.allow);
        self.deny.extend(&later.deny);
        self
    }

    /// A code that is named counts before `warnings`.
    pub fn apply(&self, report: &mut Report) {
        report.findings.retain_mut(|finding| {
            let names = [Some(finding.code), (finding.severity == Severity::Warning).then_some(WARNINGS)];
            let named = names.into_iter().flatten().find(|name| self.deny.contains(name) || self.allow.contains(name));
            let denied = named.filter(|name| self.deny.contains(name));
            if let Some(name) = denied.filter(|_| finding.severity != Severity::Error) {
                finding.evidence.push(format!("this {} is an error, since `{name}` is denied", finding.severity));
                finding.severity = Severity::Error;
            }
            named == denied
        });
        report.findings.sort_by_key(|finding| Reverse(finding.severity));
    }
}
