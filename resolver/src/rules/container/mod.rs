//! What changes when the system that is judged is a container, or an image that is about to become one.

mod image_uses_musl;

use super::{Finding, Fix, Judge, Report, Rule, Severity, Survey};
use crate::Host;
use crate::container::Engine;
use crate::text::{distinct, quote};

pub(super) const RULES: &[Rule] = &[image_uses_musl::RULE];

/// The findings that come of a container getting too little of its host, or the wrong things.
const OF_THE_HOST: [&str; 15] = [
    "loader-not-found",
    "no-driver-registered",
    "icd-dangling",
    "icd-library-not-found",
    "driver-not-registered",
    "driver-dependency-missing",
    "cuda-driver-not-found",
    "nvidia-compiler-missing",
    "nvidia-compiler-mismatch",
    "nvidia-module-mismatch",
    "runtime-compiler-missing",
    "pocl-linker-missing",
    "gpu-without-driver",
    "device-node-missing",
    "device-node-closed",
];

/// Inside a container, says what to change on the host's command line.
pub(super) fn point_to_host(survey: &Survey, findings: &mut [Finding]) {
    let is_hosts = |finding: &&mut Finding| finding.severity > Severity::Note && OF_THE_HOST.contains(&finding.code);
    for finding in findings.iter_mut().filter(is_hosts) {
        let Some(engine) = Engine::around(&survey.host) else { return };
        let (start, end) = match engine {
            Engine::Apptainer | Engine::Singularity => ("exec", "IMAGE COMMAND"),
            Engine::Docker | Engine::Podman | Engine::Cdi => ("run", "IMAGE COMMAND"),
            Engine::Bwrap => ("MOUNTS", "COMMAND"),
        };
        let needs = survey.request.needs.iter().map(|need| quote(need.to_string()) + " ").collect::<String>();
        let name = engine.name();
        let line = format!("eval \"{name} {start} $(cargo oclenv container {needs}--runtime {name}) {end}\"");
        finding.evidence.push(format!("this is the inside of a container, started by {name}"));
        finding.fixes.retain(|fix| !fix.summary.starts_with("if this is a container"));
        // A repair that works in here, with no root, is quicker than a restart.
        let place = finding.fixes.iter().take_while(|fix| fix.command.is_some() && !fix.needs_root).count();
        finding.fixes.insert(place, Fix::advice(format!("on the host, start the container with `{line}`")));
    }
}

/// Turns the report on an image, with the files of `host` bound into it, into one for whoever starts it.
pub(crate) fn of_image(inside: &Survey, host: &Host, report: &mut Report) {
    let judged = super::all().flat_map(|rule| match rule.judge {
        Judge::Image(judge) => judge(inside, host).map(|finding| Finding { code: rule.code, ..finding }),
        _ => None,
    });
    let causes: Vec<_> = judged.collect();
    if !causes.is_empty() {
        report.findings = causes;
    }
    for finding in report.findings.iter_mut().filter(|finding| finding.severity > Severity::Note) {
        let lacks = |node: &str| finding.evidence.iter().chain([&finding.message]).any(|line| line.contains(node));
        let too_old = [("GLIBC_", "glibc"), ("GLIBCXX_", "libstdc++"), ("CXXABI_", "libstdc++")].into_iter();
        let newer = too_old
            .filter(|(node, _)| lacks(node))
            .map(|(_, library)| Fix::advice(format!("use an image whose {library} is as new as the host's")));
        // A command would be run on the host, where it means something else.
        let inside =
            finding.fixes.iter().filter(|fix| !fix.summary.starts_with("on the host")).map(|fix| match &fix.command {
                Some(_) => Fix::advice(format!("in the image, {}", fix.summary)),
                None => fix.clone(),
            });
        finding.fixes = distinct(newer.chain(inside), |fix| fix.summary.clone());
    }
    report.findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_listed_code_is_a_rules() {
        for code in super::OF_THE_HOST.iter() {
            assert!(crate::rules::all().any(|rule| rule.code == *code), "{code}");
        }
    }
}
