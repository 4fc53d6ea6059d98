//! What a snapshot lacks is unknown, and no error may rest on it.

use super::{Finding, Rule, Severity, Survey};
use crate::text::list;

/// The codes of the errors among these findings.
pub(super) fn error_codes(findings: &[Finding]) -> Vec<&'static str> {
    findings.iter().filter(|finding| finding.severity == Severity::Error).map(|finding| finding.code).collect()
}

/// Turns the errors into warnings if they may rest on a gap, and tells whether it did.
///
/// `folded` has the codes of the errors before they were folded into their causes. The rules behind all of these are
/// run again by themselves, since what only a silent rule asked about can hide a finding but cannot make one.
pub(super) fn doubt_errors(survey: &Survey, findings: &mut [Finding], folded: &[&'static str]) -> bool {
    if folded.is_empty() || survey.host.gaps().is_empty() {
        return false;
    }
    let codes = [folded, &error_codes(findings)].concat();
    let again = Survey::new(&survey.host.unasked(), &survey.request);
    again.find(&Vec::<&Rule>::from_iter(super::all().filter(|rule| codes.contains(&rule.code))), None);
    let gaps = list(again.host.weighty_gaps());
    for error in findings.iter_mut().filter(|finding| finding.severity == Severity::Error && !gaps.is_empty()) {
        error.severity = Severity::Warning;
        error.evidence.insert(0, format!("not certain: the snapshot lacks {gaps}"));
    }
    !gaps.is_empty()
}
