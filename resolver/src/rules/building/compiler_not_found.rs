//! `compiler-not-found`

use std::path::Path;

use crate::host::ToolError;
use crate::rules::{Finding, Fix, Judge, Rule, Severity, Survey, Symptom, fixes};
use crate::sdk::packages;
use crate::search::headers::HEADERS;

pub(super) const RULE: Rule = Rule {
    code: "compiler-not-found",
    title: "There is no working C compiler",
    explanation: "\
rustc links through `cc`, so even a crate with no C code needs one. The compiler is `$CC` or else `cc` on `PATH`,
with `$CFLAGS`, `$CPPFLAGS` and `$LDFLAGS`. It also fails if it rejects one of those flags, or does not answer.
Without one, the other findings assume a distribution's usual directories.",
    symptoms: &[Symptom::of(
        "opencl",
        &["linker `*` not found", "cc: command not found", "gcc-*: command not found", "cc: not found"],
    )],
    judge: Judge::Linker(judge),
};

fn judge(survey: &Survey) -> Vec<Finding> {
    let host = &survey.host;
    let is_fault = |error: &&ToolError| matches!(error, ToolError::NotFound(_) | ToolError::Failed(..));
    let of_preprocessor = || survey.include_path().unasked.as_ref().filter(is_fault);
    let (work, error) = match survey.linker().unasked.as_ref().filter(is_fault) {
        Some(error) => ("linked", error),
        // rustc reads neither `CC` nor `CFLAGS`, and a project may compile no C.
        None if survey.request.cargo.is_some() => {
            if survey.may_compile_c() {
                of_preprocessor().into_iter().for_each(|error| host.omit(HEADERS, error));
            }
            return Vec::new();
        }
        None => match of_preprocessor() {
            Some(error) => ("compiled", error),
            None => return Vec::new(),
        },
    };
    // With no `PATH`, the usual directories are searched.
    let off_the_path = match error {
        ToolError::NotFound(name) => host.with_variables([("PATH".into(), None)]).which(name),
        _ => None,
    };
    let fix = off_the_path.as_deref().and_then(Path::parent).map(fixes::extend_path).unwrap_or_else(|| match error {
        _ if survey.request.cargo.is_some() && *error != ToolError::NotFound("cc".into()) => {
            Fix::advice("correct the linker and the rustflags in Cargo's configuration")
        }
        _ if host.variable("CC").is_some() && host.which("cc").is_some() && !is_about_flag(error) => fixes::unset("CC"),
        ToolError::NotFound(_) => fixes::install(host, &packages::COMPILER),
        _ => Fix::advice("correct CC, CFLAGS, CPPFLAGS and LDFLAGS"),
    });
    let is_asked_for = survey.request.cargo.is_some() || survey.request.needs.iter().any(|need| need.stated);
    let severity = if is_asked_for { Severity::Error } else { Severity::Note };
    let elsewhere = off_the_path.map(|path| format!("{} exists, but PATH does not lead to it", path.display()));
    vec![Finding::new(severity, format!("nothing can be {work}: {error}")).with_evidence(elsewhere).with_fixes([fix])]
}

/// gcc and clang quote the option that they reject.
fn is_about_flag(error: &ToolError) -> bool {
    matches!(error, ToolError::Failed(_, complaint) if complaint.contains("'-"))
}
