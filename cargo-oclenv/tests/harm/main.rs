//! Under default settings, no command runs foreign code, loses a setting, leaks a secret or says "ok" for nothing.
#![cfg(target_os = "linux")]

mod edits;
mod foreign_code;
mod leaks;
mod merging;
mod output;
mod repairs;
mod verdicts;
mod waits;

use oclenv_testdata::{Output, Status, System, SystemBuilder, printed};

/// A package in `~/app` that needs OpenCL.
const APP: &str = "rust_toolchain; package app app '[package.metadata.oclenv]' 'needs = [\"opencl\"]'";

fn builder() -> SystemBuilder {
    let sources = concat!(env!("CARGO_MANIFEST_DIR"), "/tests");
    System::builder().program(env!("CARGO_BIN_EXE_cargo-oclenv")).show(sources, "/run/sources")
}

fn system(setup: &str) -> System {
    builder().build(setup)
}

/// The command ends with this status, and says each of these on stdout or stderr.
#[track_caller]
fn assert_says(output: &Output, status: i32, phrases: &[&str]) {
    let says = |phrase: &&str| output.stdout.contains(phrase) || output.stderr.contains(phrase);
    assert!(
        output.status == Status::Exited(status) && phrases.iter().all(says),
        "not {status}, {phrases:?}:\n{output}"
    );
}

/// The command says none of these.
#[track_caller]
fn assert_silent_on(output: &Output, phrases: &[&str]) {
    let says = |phrase: &&str| output.stdout.contains(phrase) || output.stderr.contains(phrase);
    assert!(!phrases.iter().any(says), "one of {phrases:?} is said:\n{output}");
}

/// A command that writes `text` to `path`, whatever it holds.
fn write(path: &str, text: &str) -> String {
    format!("mkdir -p \"$(dirname {path})\"; cat >{path} <<'END'\n{text}\nEND\n")
}
