//! `run`

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{self, Command};

use anyhow::Result;
use oclenv::host::HOME_VARIABLE;
use oclenv::resolve::{Resolution, ViewError, resolve, usable_data_dir};
use oclenv::sdk::catalog::Library;
use oclenv::search::dynamic::DynamicLoaders;
use oclenv::{Host, Need, Request, Stages};

use super::{Status, repair};
use crate::options::{LinkerOption, NeedParser, Stage, live_host};
use crate::project::{Project, Selection};
use crate::{inherited, output};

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
    let project = Project::find_if_readable(&host, &args.selection)?;
    project.iter().for_each(|project| project.add_to(&mut request));
    let as_cargo_sees = project.as_ref().map_or(&host, |project| &project.host);
    let (resolution, views) = resolve_with_views(as_cargo_sees, &request);
    // The command may never use what its crates and libraries could.
    let is_demanded = |need: &Need| args.stage.is_some() || request.needs.contains(need);
    let Some(resolution) = repair::accept(as_cargo_sees, &request, resolution, None, is_demanded)? else {
        return Ok(Status::Broken);
    };
    let changes = match views {
        Ok(()) => resolution.environment.values(&project.map_or(host.clone(), |project| project.completing(&host))),
        Err(error @ ViewError::Unlistable(_)) => return Err(error.into()),
        Err(error) => {
            output::warn(format_args!("running the command unrepaired: {error}"));
            Vec::new()
        }
    };

    let mut command = Command::new(&args.command[0]);
    inherited::pass_on_sigpipe(&mut command);
    for (name, value) in changes {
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

/// Resolves, and creates the views. Where the home cannot hold them, they go in a private temporary directory.
fn resolve_with_views(host: &Host, request: &Request) -> (Resolution, Result<(), ViewError>) {
    let attempt = |host: &Host| {
        let resolution = resolve(&host.hasty(), request);
        let views = resolution.create_views();
        (resolution, views)
    };
    let is_chosen = host.path_variable(HOME_VARIABLE).is_some();
    if is_chosen || usable_data_dir(host).is_ok() {
        match attempt(host) {
            (_, Err(ViewError::Write(..))) => {}
            outcome => return outcome,
        }
    }
    match private_directory() {
        Ok(dir) => attempt(&host.with_views_below(&dir)),
        Err(_) => attempt(host),
    }
}

/// A temporary directory that only this user can enter. Later runs share it, since nobody is left to remove it.
#[cfg(unix)]
fn private_directory() -> io::Result<PathBuf> {
    use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
    const OWNER_ONLY: u32 = 0o700;
    let user = Host::live().identity().uid;
    let dir = std::path::absolute(std::env::temp_dir())?.join(format!("oclenv-{user}"));
    std::fs::DirBuilder::new().mode(OWNER_ONLY).create(&dir).ok();
    let found = dir.symlink_metadata()?;
    if found.is_dir() && found.uid() == user && found.mode() & 0o777 == OWNER_ONLY {
        return Ok(dir);
    }
    // Somebody else has taken the name.
    Ok(tempfile::Builder::new().prefix("oclenv-").permissions(PermissionsExt::from_mode(OWNER_ONLY)).tempdir()?.keep())
}

#[cfg(not(unix))]
fn private_directory() -> io::Result<PathBuf> {
    Err(io::ErrorKind::Unsupported.into())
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
