//! `headers-newer-than-loader`

use crate::rules::{Build, Finding, Fix, Judge, Part, Rule, Survey, fixes, symptom};
use crate::sdk::catalog::Stack;
use crate::sdk::packages;
use crate::search::Source;
use crate::search::level::{self, TARGET_MACRO};
use crate::text::list;

pub(super) const RULE: Rule = Rule {
    code: "headers-newer-than-loader",
    title: "The headers declare functions that the linked loader lacks",
    explanation: "\
The headers declare every function up to `CL_TARGET_OPENCL_VERSION`, which defaults to their own latest version. A
program that calls one which the loader lacks compiles, and then fails to link with \"undefined reference\".

This is a warning, since other programs build. It is an error when the version asked for is above the loader's, with
or without headers.",
    symptoms: &[symptom::UNDEFINED_REFERENCE.within(&[Stack::OpenCl])],
    judge: Judge::Build(judge),
};

fn judge(survey: &Survey, build: &Build) -> Vec<Finding> {
    let Some((path, loader)) = build.icd_loader() else { return Vec::new() };
    let (host, headers, has) = (&survey.host, survey.cl_headers(), level::of_loader(loader));
    let reaches = has.map_or("has no OpenCL functions".into(), |level| format!("stops at {level}"));
    let needed = build.need.level().filter(|&wanted| has < Some(wanted));
    let missing = headers
        .map(|headers| (headers, headers.missing_from(loader, headers.target)))
        .filter(|(_, missing)| !missing.is_empty());
    let (finding, wanted) = match (needed, &missing) {
        (Some(wanted), _) => {
            let finding = Finding::error(format!(
                "OpenCL {wanted} is needed, but the linked loader {} {reaches}",
                path.display()
            ));
            let example = level::landmark(wanted).map_or(String::new(), |function| format!(", with {function}"));
            (finding.because(format!("it lacks the version node OPENCL_{wanted}{example}")), wanted)
        }
        (None, Some((headers, _))) => {
            let message = format!(
                "the headers declare OpenCL {}, but the linked loader {} {reaches}",
                headers.target,
                path.display()
            );
            (Finding::warning(message), headers.target)
        }
        (None, None) => return Vec::new(),
    };
    let agreed = headers.and_then(|headers| headers.agreed_level(&[loader]));
    let lower_target = agreed.filter(|_| needed.is_none()).map(|level| {
        let command = format!("export CFLAGS=\"${{CFLAGS:+$CFLAGS }}-D{TARGET_MACRO}={}\"", level.0);
        Fix::command(format!("compile for OpenCL {level}"), command)
    });
    let mut newer = survey.inventory().copies(build.library.link_file(), loader.arch);
    newer.retain(|copy| level::of_loader(&copy.elf) >= Some(wanted) && !host.same_file(&copy.path, path));
    let is_packaged = build.search.trace.winner().is_some_and(|winner| winner.source == Source::Compiler);
    let finding =
        finding
            .with_evidence(missing.map(|(headers, missing)| {
                format!("{} declares {}, which it lacks", headers.path.display(), list(missing))
            }))
            .with_evidence(agreed.map(|level| format!("the highest level on which both agree is {level}")))
            .with_evidence(newer.iter().map(|copy| format!("a newer loader is {copy}")))
            .short_of(Part::Libraries, build.need.at(wanted))
            .with_fixes(lower_target)
            .with_fixes([fixes::newer_loader(host, &packages::LOADER_DEV, wanted, is_packaged)]);
    vec![finding]
}
