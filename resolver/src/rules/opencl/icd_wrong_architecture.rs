//! `icd-wrong-architecture`

use super::registration::{Unopened, names, unopened};
use crate::rules::{Finding, Judge, Program, Rule, Survey, fixes, symptom};
use crate::sdk::packages;
use crate::search::icd::IcdSearch;

pub(super) const RULE: Rule = Rule {
    code: "icd-wrong-architecture",
    title: "A registered driver is for another architecture",
    explanation: "\
Vendors register their 32-bit and 64-bit drivers side by side, and each program loads the one that fits it. That is
only a note. It is an error when no driver fits.",
    symptoms: symptom::DRIVER_LOST,
    judge: Judge::Drivers(judge),
};

fn judge(survey: &Survey, program: &Program, icd: &IcdSearch) -> Vec<Finding> {
    let findings = unopened(program, icd).filter_map(|(entry, reason)| {
        let Unopened::Foreign(path) = reason else { return None };
        let theirs = survey.host.elf(&path).map_or("another architecture".into(), |elf| elf.arch.to_string());
        let finding =
            Finding::note(format!("{}, which is for {theirs}, not {}", names(entry), program.process.loader.arch))
                .because(format!("the library is {}", path.display()))
                .with_fixes(icd.loaded().next().is_none().then(|| fixes::install(&survey.host, &packages::CPU_DRIVER)));
        Some(finding.loses_a_driver())
    });
    findings.collect()
}
