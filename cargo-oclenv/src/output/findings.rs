//! Findings for people, in the manner of rustc, and as JSON.

use oclenv::{Finding, Fix, Report, Severity};
use serde_json::{Value, json};

use super::{BAD, DOUBTFUL, FAINT, GOOD, HELPFUL, PLAIN, Page, SCHEMA, STRONG};

/// One cause can have a thousand consequences. JSON has them all.
const EVIDENCE_SHOWN: usize = 12;

pub fn write(page: &mut Page, findings: &[Finding]) {
    for finding in findings {
        let style = match finding.severity {
            Severity::Error => BAD,
            Severity::Warning => DOUBTFUL,
            Severity::Note => GOOD,
        };
        page.put(style, format_args!("{}[{}]", finding.severity, finding.code));
        page.put(STRONG, format_args!(": {}", finding.message)).end();
        for line in finding.evidence.iter().take(EVIDENCE_SHOWN) {
            page.line(format_args!("  {line}"));
        }
        if let Some(more @ 1..) = finding.evidence.len().checked_sub(EVIDENCE_SHOWN) {
            page.put(FAINT, format_args!("  and {more} more lines, which --format json shows")).end();
        }
        for fix in &finding.fixes {
            page.put(HELPFUL, "help").line(format_args!(": {}", help(fix)));
            if let Some(command) = &fix.command {
                page.put(PLAIN, "        ").put(STRONG, command).end();
            }
        }
        page.end();
    }
}

/// Who can apply a fix, and what it does.
pub fn help(fix: &Fix) -> String {
    format!("{}: {}", if fix.needs_root { "as root" } else { "without root" }, fix.summary)
}

/// `1 error, 2 warnings`, or `no problems`.
pub fn tally(report: &Report) -> String {
    let counts = [Severity::Error, Severity::Warning].map(|severity| (report.count(severity), severity));
    let present =
        counts.into_iter().filter(|(count, _)| *count > 0).map(|(count, severity)| super::counted(count, severity));
    present.reduce(|first, second| format!("{first}, {second}")).unwrap_or_else(|| "no problems".into())
}

pub fn json(findings: &[Finding]) -> Value {
    let fix = |fix: &Fix| json!({"summary": fix.summary, "command": fix.command, "needs_root": fix.needs_root});
    let finding = |finding: &Finding| {
        json!({
            "code": finding.code,
            "severity": finding.severity.to_string(),
            "message": finding.message,
            "location": finding.location.as_ref().map(|at| json!({"path": super::lossy(&at.path), "line": at.line})),
            "evidence": finding.evidence,
            "fixes": Value::from_iter(finding.fixes.iter().map(fix)),
        })
    };
    json!({"schema": SCHEMA, "findings": Value::from_iter(findings.iter().map(finding))})
}
