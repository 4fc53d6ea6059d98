//! What `flags`, `env` and `run` share: resolving, and saying on stderr what was done and what could not be.

use anyhow::Result;
use oclenv::resolve::{self, Resolution, Unmet, ViewError};
use oclenv::rules::Survey;
use oclenv::text::list;
use oclenv::{Host, Need, Request, Severity, Stages};

use crate::offer::offer_install;
use crate::output::{BAD, DOUBTFUL, PLAIN, Page, findings};

/// The resolution, or `None` if a need cannot be met.
///
/// A need that is met for one stage will do, unless that is the other stage from `required`: a machine with no GPU
/// still builds, and one with no compiler still runs.
pub fn resolve(host: &Host, request: &Request, required: Option<Stages>) -> Result<Option<Resolution>> {
    accept(host, request, resolve::resolve(&host.hasty(), request), required, |_| true)
}

/// The same for a resolution that has been made. Only the needs that `is_demanded` takes can be a failure.
pub fn accept(
    host: &Host,
    request: &Request,
    mut resolution: Resolution,
    required: Option<Stages>,
    is_demanded: impl Fn(&Need) -> bool,
) -> Result<Option<Resolution>> {
    resolution.unmet.retain(|unmet| unmet.needs.iter().any(&is_demanded));
    let is_fatal =
        |unmet: &Unmet| unmet.met_for.is_none() || required.is_some_and(|stage| unmet.met_for != Some(stage));
    if !resolution.unmet.is_empty() {
        // No candidate can be seen to work in a view that no search path can name.
        if let Err(error @ ViewError::Unlistable(_)) = resolve::usable_data_dir(host) {
            return Err(error.into());
        }
    }
    let mut page = Page::for_stderr();
    for note in &resolution.notes {
        page.note(note);
    }
    for unmet in &resolution.unmet {
        let needs = list(unmet.needs.iter().map(Need::to_string));
        if is_fatal(unmet) {
            let asked =
                Request { needs: unmet.needs.clone(), stages: required.unwrap_or(request.stages), ..request.clone() };
            let mut report = unmet.report.clone();
            offer_install(&Survey::new(host, &asked), &mut report);
            findings::write(&mut page, &report.findings);
            page.put(BAD, "error").line(format_args!(": nothing on this machine meets {needs}"));
            for loser in &unmet.losers {
                page.line(format_args!("  {}: {}", loser.name, loser.reasons.join("; ")));
            }
        } else {
            let (does, does_not) =
                if unmet.met_for == Some(Stages::Build) { ("build", "run") } else { ("run", "build") };
            page.put(DOUBTFUL, "warning").put(PLAIN, format_args!(": {needs} will {does} here, but not {does_not}"));
            page.line(unmet.report.findings.first().map_or(String::new(), |finding| format!(": {}", finding.message)));
        }
    }
    let remaining = resolution.report.findings.iter().filter(|finding| finding.severity == Severity::Error);
    for finding in remaining.filter(|_| resolution.unmet.is_empty()) {
        page.put(DOUBTFUL, "warning").line(format_args!(": not repaired: {} [{}]", finding.message, finding.code));
    }
    page.print_to_stderr();
    Ok((!resolution.unmet.iter().any(is_fatal)).then_some(resolution))
}
