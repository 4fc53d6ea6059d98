//! The `cargo oclenv` command: arguments in, reports out. The judging is in the `oclenv` crate.
#![cfg_attr(fuzzing, no_main)]

mod commands;
#[cfg(all(any(test, fuzzing), feature = "installer", target_os = "linux"))]
mod fuzz;
mod inherited;
mod init;
#[cfg(all(feature = "installer", target_os = "linux"))]
mod install;
mod log;
mod merge;
mod names;
mod offer;
mod options;
mod output;
mod probe;
mod project;
mod shrinking;
mod stalling;

use std::process::ExitCode;

use clap::Parser;

use commands::{Command, Status};
use output::Color;

/// Explains and repairs OpenCL, CUDA, ROCm and oneAPI environments, without root.
#[derive(Parser)]
#[command(name = "cargo-oclenv", bin_name = "cargo oclenv", version, after_help = commands::EXIT_STATUS)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", display_order = 100)]
    color: Color,
}

fn main() -> ExitCode {
    // glibc would otherwise grow the heap of each thread with one system call a page.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: takes no pointers, and no other thread runs yet.
    unsafe {
        libc::mallopt(libc::M_TOP_PAD, 1 << 20);
    }
    // SAFETY: no other thread runs yet.
    unsafe { inherited::undo_rustups_library_path() };
    oclenv::own_command::find_with(inherited::own_command);
    run_to_end().into()
}

fn run_to_end() -> Status {
    shrinking::repeat_until_steady(run).unwrap_or_else(|error| {
        output::complain(format_args!("{error:#}"));
        Status::Failed
    })
}

fn run() -> anyhow::Result<Status> {
    // Cargo passes the subcommand's own name first.
    let args = std::env::args_os().enumerate().filter(|(at, arg)| *at != 1 || arg != "oclenv").map(|(_, arg)| arg);
    match Cli::try_parse_from(args) {
        Ok(cli) => {
            cli.color.apply();
            cli.command.run()
        }
        Err(error) if error.use_stderr() => error.exit(),
        Err(help) => output::written(help.print()).map(|()| Status::Fine),
    }
}
