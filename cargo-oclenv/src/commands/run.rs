//! `run`

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{self, Command};

use anyhow::Result;
use oclenv::sdk::catalog::Library;
use oclenv::search::dynamic::DynamicLoaders;
use oclenv::{Host, Need, Request, Stages};

use super::{Status, repair};
use crate::options::{LinkerOption, NeedParser, Stage, live_host};
use crate::output;
use crate::project::{Project, Selection};

#[derive(clap::Args)]
pub struct Args {
    /// What must work, besides what the project and the command need. With no needs at all, whatever is installed
    #[arg(value_name = "NEED", value_parser = NeedParser)]
    needs: Vec<Need>,
    /// Repair for one stage alone, and fail if that stage will not work
    #[arg(long = "for", value_name = "STAGE")]
    stage: Option<Stage>,
    #[command(flatten)]
    linker: LinkerOption,
    /// The command and its arguments. Its exit status becomes ours
    #[arg(value_name = "COMMAND", last = true, required = true)]
    command: Vec<OsString>,
    #[command(flatten)]
    selection: Selection,
}

pub fn run(args: Args) -> Result<Status> {
    let host = live_host()?;
    let program = host.which(&args.command[0]).filter(|path| needs_repair(&host, path));
    // A program that links a GPU library itself is being run. One that only loads it, as `mpicc` may, can be building.
    let is_gpu_program = |path: &PathBuf| {
        host.elf(path).is_ok_and(|elf| elf.dynamic.needed.iter().any(|name| Library::of_file(name).is_some()))
    };
    let stages = if program.iter().any(is_gpu_program) && args.stage.is_none() {
        Stages::Run
    } else {
        Stage::stages(args.stage)
    };
    let mut request = Request {
        needs: args.needs,
        stages,
        binaries: Vec::from_iter(program),
        linker: args.linker.kind(),
        ..Request::default()
    };
    let project = Project::find(&host, &args.selection)?;
    project.iter().for_each(|project| project.add_to(&mut request));
    let as_cargo_sees = project.as_ref().map_or(&host, |project| &project.host);
    let Some(resolution) = repair::resolve(as_cargo_sees, &request, None)? else { return Ok(Status::Broken) };
    resolution.create_views()?;

    let mut command = Command::new(&args.command[0]);
    for (name, value) in resolution.environment.values(&host) {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    let error = replace_process(command.args(&args.command[1..]));
    output::complain(format_args!("cannot run {}: {error}", args.command[0].display()));
    // What a shell returns for a command that is missing, and for one that cannot be started.
    process::exit(if error.kind() == io::ErrorKind::NotFound { 127 } else { 126 })
}

/// Whether this is a program that links a GPU library, or one that does not load as things are.
fn needs_repair(host: &Host, path: &Path) -> bool {
    host.elf(path).is_ok_and(|elf| {
        let startup = DynamicLoaders::new(host).start(path, elf).startup;
        startup.lookups.iter().any(|lookup| lookup.object.is_none() || Library::of_file(&lookup.trace.name).is_some())
    })
}

/// Signals, the terminal and the exit status are then the command's own.
fn replace_process(command: &mut Command) -> io::Error {
    #[cfg(unix)]
    return std::os::unix::process::CommandExt::exec(command);
    #[cfg(not(unix))]
    return command.status().map_or_else(|error| error, |status| process::exit(status.code().unwrap_or(1)));
}
