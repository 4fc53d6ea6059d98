//! Lets a report offer the repaired environment, for the findings that it is seen to cure.

use super::{Kit, resolve_from, usable_data_dir};
use crate::rules::Survey;
use crate::{Finding, Fix, Report, Severity};

/// One environment rarely suits more binaries than this, and each candidate would judge them all again.
const MAX_BINARIES: usize = 16;

/// Puts what `command` gives, which applies the survey's resolution, first among the fixes of each finding that it cures.
/// It is offered only if it leaves no error.
pub fn offer_repair(survey: &Survey, report: &mut Report, command: impl Fn() -> String) {
    let is_fault = |finding: &Finding| finding.severity > Severity::Note;
    if !report.findings.iter().any(is_fault) || report.binaries > MAX_BINARIES || !survey.host.is_live() {
        return;
    }
    let repaired = resolve_from(survey);
    let is_refused = repaired.unmet.iter().any(|unmet| unmet.met_for.is_none());
    if is_refused || repaired.report.has_errors() || usable_data_dir(&survey.host).is_err() {
        return;
    }
    // A finding that took a probe is in neither report, and so is not seen to be cured.
    let unprobed = if report.is_probed { survey.judge() } else { report.clone() };
    let has = |report: &Report, code| report.findings.iter().any(|finding| finding.code == code && is_fault(finding));
    // Programs that exist were linked with the old toolkit, and keep asking for it.
    let is_new_toolkit = |kit: &Kit| {
        let (old, new) = (survey.inventory().conventional_toolkit(kit.stack), kit.install.as_ref());
        old.zip(new).is_some_and(|(old, new)| !survey.host.same_file(&old.root, &new.root))
    };
    let then = if repaired.kits.iter().any(is_new_toolkit) { ", and build again" } else { "" };
    for finding in &mut report.findings {
        if is_fault(finding) && has(&unprobed, finding.code) && !has(&repaired.report, finding.code) {
            finding.fixes.insert(0, Fix::command(format!("repair this shell's environment{then}"), command()));
        }
    }
}
