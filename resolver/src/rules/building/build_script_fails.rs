//! `build-script-fails`

use crate::rules::finding::Cause;
use crate::rules::multiarch::install_for;
use crate::rules::{Finding, Fix, Judge, Part, Rule, Survey, Symptom, fixes, symptom};
use crate::sdk::catalog::OPENCL;
use crate::sdk::packages;
use crate::{BuildError, KnownScript, Linked, Need, ScriptedNeed};

pub(super) const RULE: Rule = Rule {
    code: "build-script-fails",
    title: "A build script that is built on oclenv finds nothing that fits",
    explanation: "\
Such a script searches by itself, for what the manifest states under `[package.metadata.oclenv]`. `check` runs the same
search, and shows why each copy was refused. All parts of a toolkit must come from one SDK, with their archives in a
static link, their headers with `headers = true`, and a compiler with `kernels = true`. A variable such as `CUDA_HOME`
rules out every other SDK.",
    symptoms: &[symptom::LINK_NAME_NOT_FOUND, Symptom::general(&["cannot find headers for "])],
    judge: Judge::Script(judge),
};

fn judge(survey: &Survey, ScriptedNeed { need, script, .. }: &ScriptedNeed) -> Vec<Finding> {
    let name = need.to_string();
    let finding = match survey.prediction(script) {
        // A failure that no one need causes is told once, with the first.
        Err(error) if error.need.as_ref().or(script.settings.needs.first()) == Some(&name) => {
            Some(failure(survey, need, script, &error))
        }
        Err(_) => None,
        Ok(linked) => missing_stub(need, script, &linked),
    };
    finding.into_iter().collect()
}

fn failure(survey: &Survey, need: &Need, script: &KnownScript, error: &BuildError) -> Finding {
    let (host, library, settings) = (&survey.host, need.linked_library(), &script.settings);
    let mut fixes = variable_fixes(survey, need, script);
    let mut finding = fails(script, &error.message).with_evidence(error.refusals.clone());
    if error.need.is_some() && fixes.is_empty() {
        // The compiler and the driver's headers come with a whole toolkit.
        let wanted = if settings.needs_compiler && library.is_driver { Need::stack(need.stack) } else { need.clone() };
        let part = if settings.needs_headers || settings.needs_compiler { Part::Toolkit } else { Part::Libraries };
        finding = finding.short_of(part, [wanted]).caused_by(Cause::Missing(library.link_file().into()));
        if library == OPENCL && error.refusals.is_empty() {
            fixes.push(install_for(host, &packages::LOADER_DEV, survey.linker().command.arch));
        }
    }
    if fixes.is_empty() {
        fixes.push(Fix::advice(error.help.first().map_or("use an SDK in another directory", String::as_str)));
    }
    finding.with_fixes(fixes)
}

/// The changes of variables with which the script gets past this need.
fn variable_fixes(survey: &Survey, need: &Need, script: &KnownScript) -> Vec<Fix> {
    let (host, library) = (&survey.host, need.linked_library());
    let own_name = |key: &str| format!("{}_{key}", library.identifier().to_uppercase());
    let is_cured_by = |names: &[String], value: Option<&str>| {
        let changed = host.repaired(names.iter().map(|name| (name.into(), value.map(Into::into))));
        survey
            .predict_on(&changed, script)
            .err()
            .is_none_or(|error| error.need.is_some_and(|it| it != need.to_string()))
    };
    let mut choices: Vec<_> = need.stack.root_variables().into_iter().map(String::from).collect();
    choices.extend(["LIBRARY", "INCLUDE_DIR"].map(own_name));
    choices.retain(|name| host.path_variable(name).is_some());

    let mut fixes = Vec::new();
    if !choices.is_empty() && is_cured_by(&choices, None) {
        fixes.push(fixes::unset(&choices.join(" ")));
    }
    if !library.archives().is_empty() && is_cured_by(&[own_name("STATIC")], Some("0")) {
        // It is the user's to give up a static link, so `run` does not do this.
        let command = format!("export {}=0", own_name("STATIC"));
        fixes.push(Fix::command(format!("link the shared {}", library.link_file()), command));
    }
    fixes
}

/// A script of 0.1.0 cannot make the driver's stub.
fn missing_stub(need: &Need, script: &KnownScript, linked: &Linked) -> Option<Finding> {
    let is_generated = linked.libraries.iter().any(|found| found.is_generated);
    if !script.predates_finder || !is_generated || !need.linked_library().is_driver {
        return None;
    }
    let upgrade = Fix::advice(format!("upgrade the script with `{} init --force`", crate::own_command::words()));
    Some(fails(script, "the SDK has no libcuda.so").with_fixes([upgrade]))
}

fn fails(script: &KnownScript, cause: &str) -> Finding {
    Finding::error(format!("the build script of {} fails: {cause}", script.package))
}
