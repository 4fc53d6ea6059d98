//! One module for each command: its arguments, and how it prints.

mod check;
mod completions;
mod container;
mod diff;
mod env;
mod explain;
mod explain_log;
mod flags;
mod init;
#[cfg_attr(not(all(feature = "installer", target_os = "linux")), path = "no_installer.rs")]
mod install;
mod link;
mod question;
mod repair;
mod run;
pub mod scan;
mod snapshot;
mod tree;
mod verdict;
mod why;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use crate::probe;

pub const EXIT_STATUS: &str =
    "Exit status: 0 if all is well, 1 if something will fail, 2 if the command could not do its job.";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Judge whether programs will build and run here
    Check(Box<check::Args>),
    /// List every SDK, loader and driver, and which copy wins
    Scan(scan::Args),
    /// Show what binaries load, without running them
    Tree(tree::Args),
    /// Show how each search finds a library, header or function
    Why(why::Args),
    /// Judge a compiler command that links, and print it corrected
    Link(link::Args),
    /// Print the compiler and linker flags that make a program build and run here
    Flags(flags::Args),
    /// Print the repaired environment, for `eval`
    Env(env::Args),
    /// Run a command in the repaired environment
    Run(run::Args),
    /// Print the arguments that make this host's drivers work in a container
    Container(container::Args),
    /// Record this machine, to judge or compare it elsewhere
    Snapshot(snapshot::Args),
    /// Show how recorded machines differ, the likely cause first
    Diff(diff::Args),
    /// Write a `-sys` crate, or add a build script to a crate
    Init(init::Args),
    #[command(flatten)]
    Install(install::Command),
    /// Show a finding's manual, or the causes of the errors in a log
    Explain(explain::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
    #[command(name = probe::SUBCOMMAND, hide = true)]
    ProbeChild { directory: PathBuf },
}

/// How a command ends, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Fine,
    /// Something that was asked for will fail.
    Broken,
    /// The command could not do its job.
    Failed,
}

impl Command {
    pub fn run(self) -> Result<Status> {
        // These change nothing, so they can be started again.
        if matches!(self, Command::Check(_) | Command::Scan(_) | Command::Tree(_) | Command::Why(_)) {
            oclenv::host::read_on_if_files_shrink();
        }
        // `init` holds a lock, which it would then wait for itself.
        if !matches!(self, Command::Init(_) | Command::ProbeChild { .. }) {
            crate::stalling::take_over_if_stalled();
        }
        match self {
            Command::Check(args) => check::run(*args),
            Command::Scan(args) => scan::run(args),
            Command::Tree(args) => tree::run(args),
            Command::Why(args) => why::run(args),
            Command::Link(args) => link::run(args),
            Command::Flags(args) => flags::run(args),
            Command::Env(args) => env::run(args),
            Command::Run(args) => run::run(args),
            Command::Container(args) => container::run(args),
            Command::Init(args) => init::run(args),
            Command::Snapshot(args) => snapshot::run(args),
            Command::Diff(args) => diff::run(args),
            Command::Install(command) => command.run(),
            Command::Explain(args) => explain::run(args),
            Command::Completions(args) => completions::run(args),
            Command::ProbeChild { directory } => Ok(probe::child_main(&directory).map(|()| Status::Fine)?),
        }
    }
}

impl Status {
    fn broken_if(is_broken: bool) -> Status {
        if is_broken { Status::Broken } else { Status::Fine }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> ExitCode {
        ExitCode::from(status as u8)
    }
}
