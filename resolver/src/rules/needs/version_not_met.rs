//! `version-not-met`

use std::path::Path;

use crate::Need;
use crate::rules::finding::Cause;
use crate::rules::{Build, Finding, Fix, Judge, Part, Program, Rule, Survey, fixes, symptom};
use crate::sdk::LibraryCopy;
use crate::sdk::catalog::{CUDA_DRIVER, Library};

pub(super) const RULE: Rule = Rule {
    code: "version-not-met",
    title: "The library that wins is not of the version asked for",
    explanation: "\
`cuda@12` is any 12.x, `cuda@12.1` is that release, and ranges are Cargo's. A CUDA component's version is that of its
CUDA release, whatever its soname says. cuDNN, NCCL and Level Zero have their own. A driver meets every release whose
programs start on it. A version that cannot be read is not held against a library.",
    symptoms: &[symptom::CUDA_DRIVER_INSUFFICIENT],
    judge: Judge::Both(judge_program, judge_build),
};

fn judge_program(survey: &Survey, program: &Program) -> Vec<Finding> {
    let needs = if program.is_real { &survey.request.needs } else { &program.needs };
    let finding = |need: &Need, library: &'static Library| {
        let trace = &program.lookup(library).filter(|_| need.has_version())?.trace;
        let Some(winner) = trace.winner() else {
            let copies = program.copies(survey, &trace.name);
            copies.iter().all(|copy| !survey.inventory().meets(need, library, &copy.path)).then_some(())?;
            let (finding, _) = unmet(survey, need, library, &copies.first()?.path, "is installed")?;
            return Some(finding.with_fixes([get_one(need, library)]).caused_by(Cause::Missing(trace.name.clone())));
        };
        let (finding, copies) = unmet(survey, need, library, &winner.path, "loads")?;
        let better = copies.iter().find(|copy| !library.is_driver && copy.path.ends_with(&trace.name));
        let repairs = better.map(|better| fixes::displace(survey, &trace.name, winner, better));
        let finding = finding.because(format!("it wins through {}", winner.source));
        Some(finding.with_fixes(repairs.unwrap_or_else(|| vec![get_one(need, library)])))
    };
    let of_need = |need| [Need::loaded_library, Need::linked_library].map(|library| finding(need, library(need)));
    needs.iter().flat_map(of_need).flatten().collect()
}

fn judge_build(survey: &Survey, build: &Build) -> Vec<Finding> {
    let Build { need, library, .. } = build;
    let found = build.search.trace.found().filter(|_| need.has_version());
    let Some((finding, copies)) = found.and_then(|path| unmet(survey, need, library, path, "is linked")) else {
        return Vec::new();
    };
    let chosen = survey.inventory().chosen_toolkit(need.stack).map(|(name, _)| name);
    let linkable = copies.iter().find(|copy| survey.host.exists(copy.path.with_file_name(library.link_file())));
    let fix = linkable.and_then(|copy| match &copy.install {
        Some(toolkit) if !need.stack.conventional_roots().is_empty() => Some(fixes::choose_toolkit(survey, toolkit)),
        _ => chosen.map(fixes::unset).or_else(|| Some(fixes::search_beside(&survey.host, "LIBRARY_PATH", &copy.path))),
    });
    let finding = finding.with_evidence(chosen.map(|name| format!("{name} chooses the toolkit")));
    vec![finding.with_fixes([fix.unwrap_or_else(|| get_one(need, library))])]
}

/// The finding for a copy that does not meet the need, and the copies that would.
fn unmet(
    survey: &Survey,
    need: &Need,
    library: &Library,
    path: &Path,
    verb: &str,
) -> Option<(Finding, Vec<LibraryCopy>)> {
    let inventory = survey.inventory();
    if inventory.meets(need, library, path) {
        return None;
    }
    let release = inventory.release_of(library, path).map_or("an older release".into(), |release| release.to_string());
    let has =
        if library == CUDA_DRIVER { format!("stops at CUDA {release}") } else { format!("has version {release}") };
    let copies = inventory.copies_for(need, library);
    let finding = Finding::error(format!("{need} is needed, but {}, which {verb}, {has}", path.display()))
        .with_evidence(copies.iter().map(|copy| format!("{copy} would meet it")))
        .short_of(Part::Libraries, (!library.is_driver).then(|| need.clone()))
        .caused_by(Cause::wrong_copy(&survey.host, path));
    Some((finding, copies))
}

fn get_one(need: &Need, library: &Library) -> Fix {
    match library.is_driver {
        true => Fix::advice(format!("install a driver that can run {need}")).as_root(),
        false => Fix::advice(format!("install {need}, and build with it")),
    }
}
