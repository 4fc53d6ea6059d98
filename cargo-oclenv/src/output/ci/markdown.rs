//! A page for a step summary or a comment.

use oclenv::{Finding, Fix};

use super::CiReport;
use crate::output::literal::escaped;
use crate::output::{findings, printable};

pub fn page(report: &CiReport) -> String {
    let sections: String = report.findings.iter().map(section).collect();
    format!("## cargo oclenv check\n\n{}\n{sections}", text(&report.verdict))
}

fn section(finding: &Finding) -> String {
    let evidence: String = finding.evidence.iter().map(|line| format!("- {}\n", text(line))).collect();
    let gap = if evidence.is_empty() { "" } else { "\n" };
    let fixes: String = finding.fixes.iter().map(fix).collect();
    format!("\n### {} `{}`: {}\n{gap}{evidence}{fixes}", finding.severity, finding.code, text(&finding.message))
}

/// An indented block needs no fence that the command could close.
fn fix(fix: &Fix) -> String {
    let command = fix.command.as_ref().map(|command| format!("\n    {}\n", printable(command)));
    format!("\n**Fix** {}\n{}", text(&findings::help(fix)), command.unwrap_or_default())
}

fn text(text: &str) -> String {
    escaped(&printable(text), r"\`*_[]<>&|#~$@")
}
