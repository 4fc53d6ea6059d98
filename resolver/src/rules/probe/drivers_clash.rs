//! `probe-drivers-clash`

use super::probed::Run;
use super::{Probed, failure};
use crate::rules::opencl::unregister;
use crate::rules::{Finding, Fix, Judge, Rule, Severity, Survey, Symptom, symptom};

pub(super) const RULE: Rule = Rule {
    code: "probe-drivers-clash",
    title: "OpenCL drivers behave alone, and not together",
    explanation: "\
The loader puts every driver into one process, where they share libraries and symbols. Two that bring different copies
of LLVM can crash it, or one can lose its devices without a word. `--probe` tries each driver alone and then all
together, and compares what works. Let each program see only the driver that it uses.",
    symptoms: &[symptom::CRASH.within(symptom::OPENCL_USERS), Symptom::of("opencl", &["registered more than once"])],
    judge: Judge::Probe(judge),
};

fn judge(survey: &Survey, probed: &Probed) -> Vec<Finding> {
    let Some(together) = &probed.together else { return Vec::new() };
    let outcome = &together.outcome;
    let members: Vec<&Run> = probed.alone.iter().filter(|run| run.outcome.ending().is_none()).collect();

    let mut left: Vec<_> = outcome.working_devices().collect();
    let mut lost = Vec::new();
    for (run, device) in members.iter().flat_map(|run| run.outcome.working_devices().map(move |device| (run, device))) {
        match left.iter().position(|other| (&other.platform, &other.name) == (&device.platform, &device.name)) {
            Some(at) => _ = left.swap_remove(at),
            None => lost.push(format!("{} works only while {} is alone", device.name, run.trial.subject())),
        }
    }
    let known: Vec<_> =
        members.iter().flat_map(|run| run.outcome.faults().map(|fault| run.outcome.describe(fault))).collect();
    let new = outcome.faults().map(|fault| outcome.describe(fault)).filter(|fault| !known.contains(fault));
    let evidence: Vec<_> = new.map(|fault| format!("together they fail with {fault}")).chain(lost).collect();
    if evidence.is_empty() {
        return Vec::new();
    }

    let severity = if together.works() && outcome.ending().is_none() { Severity::Warning } else { Severity::Error };
    let kept = members.iter().position(|run| run.works()).unwrap_or(0);
    let removal = match members[..] {
        [_, _] => members[1 - kept].entry.map(|(_, entry)| unregister(&survey.host, entry)),
        _ => Some(Fix::advice("unregister the drivers that you do not use").as_root()),
    };
    let finding = Finding::new(severity, format!("{} clash in one process", together.trial.subject()))
        .with_evidence(evidence)
        .with_evidence(failure::printed(outcome))
        .with_fixes(failure::load_only(probed, members[kept]).into_iter().chain(removal));
    vec![finding]
}
