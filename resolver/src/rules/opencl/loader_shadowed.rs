//! `loader-shadowed`

use std::sync::Arc;

use crate::Level;
use crate::formats::elf::Elf;
use crate::rules::finding::Cause;
use crate::rules::loading::with_better_copy;
use crate::rules::{Finding, Judge, Program, Rule, Survey, symptom};
use crate::sdk::LibraryCopy;
use crate::sdk::catalog::{LOADER, Stack};
use crate::search::icd::IcdSearch;
use crate::search::level;

pub(super) const RULE: Rule = Rule {
    code: "loader-shadowed",
    title: "An older or unversioned loader hides a better one",
    explanation: "\
Toolkits ship their own `libOpenCL.so.1`. Once a toolkit's directory is in `LD_LIBRARY_PATH` or `/etc/ld.so.conf.d`,
its loader replaces the system's for every program. One without symbol versions causes \"no version information
available\". An older one stops any program that uses a newer function.",
    symptoms: &[
        symptom::VERSION_NOT_FOUND.within(&[Stack::OpenCl]),
        symptom::SYMBOL_NOT_FOUND.within(&[Stack::OpenCl]),
        symptom::NO_VERSION_INFORMATION.within(&[Stack::OpenCl]),
    ],
    judge: Judge::Drivers(judge),
};

fn judge(survey: &Survey, program: &Program, icd: &IcdSearch) -> Vec<Finding> {
    let (host, running) = (&survey.host, program.elf(icd.object));
    let faults: Vec<_> = program.faults.iter().filter(|fault| fault.provider == Some(icd.object)).collect();
    let is_too_old = level::of_loader(running) < program.need(Stack::OpenCl).and_then(|need| need.level());
    if program.is_real && faults.is_empty() && !is_too_old {
        return Vec::new();
    }
    let searched =
        [program.process.loader.default_dirs(), host.ld_conf_dirs(), &host.list_variable("LD_LIBRARY_PATH")].concat();
    let is_better = |copy: &LibraryCopy| {
        let (theirs, ours) = (quality(&copy.elf), quality(running));
        !Arc::ptr_eq(&copy.elf, running)
            && theirs.is_versioned >= ours.is_versioned
            && theirs.level >= ours.level
            && (theirs != ours || !faults.is_empty())
            && faults.iter().all(|fault| fault.is_cured_by(&copy.elf))
            && searched.iter().any(|dir| host.same_file(dir.join(LOADER), &copy.path))
    };
    let Some(better) = program.copies(survey, LOADER.as_ref()).into_iter().find(is_better) else { return Vec::new() };
    let (loader, has) = (program.name(icd.object), summary(running));
    let finding =
        Finding::warning(format!("the loader {loader}, which {has}, hides one that {}", summary(&better.elf)));
    let cause = Cause::wrong_copy(host, program.process.path(icd.object));
    vec![with_better_copy(survey, program, finding, icd.object, &better).caused_by(cause)]
}

#[derive(PartialEq)]
struct Quality {
    is_versioned: bool,
    level: Option<Level>,
}

fn quality(loader: &Elf) -> Quality {
    Quality { is_versioned: loader.versions().is_versioned, level: level::of_loader(loader) }
}

fn summary(loader: &Elf) -> String {
    match quality(loader) {
        Quality { is_versioned: true, level: Some(level) } => format!("reaches OPENCL_{level}"),
        _ => "has no symbol versions".into(),
    }
}
