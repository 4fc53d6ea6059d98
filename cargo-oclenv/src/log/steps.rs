//! What to do about an error that this machine does not explain.

use oclenv::Need;
use oclenv::rules::{Rule, Symptom};
use oclenv::text::{distinct, shell_line};

/// The steps for an error with these likely causes, whose line names these needs.
pub fn next_steps(symptom: &Symptom, causes: &[&Rule], needs: &[Need]) -> Vec<String> {
    let us = oclenv::own_command::words();
    if symptom.is_of_linkers() {
        return vec![format!("put `{us} link --` before the compiler command that failed, to have it corrected")];
    }
    let names = distinct(needs.iter().map(Need::name), |name| *name);
    let command = |start: &str, end: &str| {
        let words = start.split(' ').chain(names.iter().copied()).chain(end.split(' '));
        format!("`{us} {}`", shell_line(words))
    };
    if !causes.iter().any(|rule| rule.is_about_running()) {
        return vec![format!("run {} where the error happened", command("check", "--for build"))];
    }
    let question = if needs.is_empty() { "--binary PROGRAM" } else { "--for run" };
    vec![
        format!("run {} where the error happened, in the same container or job", command("check", question)),
        format!(
            "for a container, run {} on its host: it prints the arguments that bring the drivers in",
            command("container", "--runtime NAME")
        ),
    ]
}
