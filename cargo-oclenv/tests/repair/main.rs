//! `flags`, `env` and `run`, judged by the real compiler, linkers, loaders and shells.

mod choice;
mod flags;
mod formats;
mod views;

use oclenv_testdata::{Output, Status, System, SystemBuilder, printed};

fn builder() -> SystemBuilder {
    System::builder().program(env!("CARGO_BIN_EXE_cargo-oclenv"))
}

fn system(setup: &str) -> System {
    builder().build(setup)
}

/// The command ends with this status, prints no data, and names all of these on stderr.
#[track_caller]
fn assert_refuses(output: Output, status: i32, names: &[&str]) {
    let is_named = names.iter().all(|name| output.stderr.contains(name));
    assert!(output.status == Status::Exited(status) && output.stdout.is_empty() && is_named, "{output}");
}
