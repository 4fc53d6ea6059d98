//! `crate-newer-than-driver`

use crate::crates::{Crate, Demands, ReleaseSource};
use crate::rules::finding::Cause;
use crate::rules::{Finding, Fix, Judge, Rule, Severity, Survey, Symptom};
use crate::sdk::catalog::CUDA_DRIVER;
use crate::{Need, Version};

pub(super) const RULE: Rule = Rule {
    code: "crate-newer-than-driver",
    title: "cudarc is built for a later CUDA release than the driver has",
    explanation: "\
The driver lacks the functions that the later release added. From 0.16 to 0.19.4, cudarc looks them all up at its
first call and panics. Other versions fail only when the program uses one, so that is a warning.",
    symptoms: &[Symptom::of("cuda-driver", &["expected symbol in library", "missing symbol cu"])],
    judge: Judge::CrateRun(judge),
};

/// The releases that added no function to the driver.
const UNCHANGED: [(u32, u32); 2] = [(11, 5), (12, 6)];

fn judge(survey: &Survey, it: &Crate, demands: &Demands) -> Vec<Finding> {
    let finding = || {
        let choice = demands.cuda_choice.as_ref().filter(|choice| it.has("driver") && !choice.is_rejected())?;
        let program = survey.program(&Need::library(CUDA_DRIVER));
        let path = program.lookup(CUDA_DRIVER)?.trace.found()?;
        let (chosen, has) = (choice.release.as_ref()?, survey.inventory().release_of(CUDA_DRIVER, path)?.release());
        let is_same = UNCHANGED.contains(&(chosen.major(), chosen.minor()))
            && has == Version::new(chosen.major(), chosen.minor() - 1);
        if *chosen <= has || is_same || (choice.source == ReleaseSource::Latest && !choice.loads_every_function) {
            return None;
        }
        let severity = if choice.loads_every_function { Severity::Error } else { Severity::Warning };
        let older = choice.supported.as_ref().map_or(Some(&has), |all| all.iter().rfind(|known| **known <= has));
        let finding =
            Finding::new(severity, format!("{it} is built for CUDA {chosen}, but {} stops at {has}", path.display()))
                .caused_by(Cause::wrong_copy(&survey.host, path))
                .with_fixes(older.map(|release| super::choose_release(choice, release)))
                .with_fixes([Fix::advice(format!("install a driver for CUDA {chosen}")).as_root()]);
        Some(finding)
    };
    finding().into_iter().collect()
}
