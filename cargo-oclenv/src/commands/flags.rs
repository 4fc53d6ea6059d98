//! `flags`

use std::path::PathBuf;

use anyhow::{Context, Result};
use oclenv::resolve::{FlagsError, Linkage, Resolution};
use oclenv::{Need, Request, Stages, own_command};

use super::{Status, repair};
use crate::merge::{self, Destination};
use crate::options::{LinkerOption, NeedParser, live_host};
use crate::output::flags::{self, Format, Parts};
use crate::output::{self, Page};

#[derive(clap::Args)]
pub struct Args {
    /// What the program uses, such as `opencl@2.0` or `cublas`
    #[arg(value_name = "NEED", value_parser = NeedParser, required = true)]
    needs: Vec<Need>,
    /// Link toolkit libraries statically. Loaders and drivers are always shared
    #[arg(long = "static")]
    is_static: bool,
    /// Print only the flags for compiling
    #[arg(long, conflicts_with_all = ["libs", "format", "merge"])]
    cflags: bool,
    /// Print only the flags for linking
    #[arg(long, conflicts_with_all = ["format", "merge"])]
    libs: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Merge the `cargo-config` form into FILE, or else `.cargo/config.toml`, keeping its comments and settings
    #[arg(long, value_name = "FILE", conflicts_with = "format")]
    merge: Option<Option<PathBuf>>,
    #[command(flatten)]
    linker: LinkerOption,
}

pub fn run(args: Args) -> Result<Status> {
    let shell = live_host()?;
    let open = |named: &Option<PathBuf>| Destination::open(&shell, named.as_deref());
    let host = args.merge.as_ref().map(open).transpose()?.map_or(shell.clone(), |it| it.host_to_repair(&shell));
    let request = Request { linker: args.linker.kind(), ..Request::new(args.needs) };
    let Some(resolution) = repair::resolve(&host, &request, Some(Stages::Build))? else { return Ok(Status::Broken) };
    let chosen = match resolution.flags(if args.is_static { Linkage::Static } else { Linkage::Dynamic }) {
        Ok(flags) => flags,
        Err(error @ FlagsError::Unsearchable(_)) => return Err(error.into()),
        Err(unmet) => {
            output::complain(unmet);
            return Ok(Status::Broken);
        }
    };
    let is_for_cargo_config = args.merge.is_some() || args.format == Format::CargoConfig;
    let variables = if is_for_cargo_config { merge::variables(&resolution) } else { Vec::new() };
    let create_views =
        || resolution.create_views_for(chosen.paths().chain(variables.iter().map(|(_, value)| value.as_ref())));
    let mut notes = what_flags_leave(&resolution, is_for_cargo_config);
    if let Some(named) = &args.merge {
        // Another merge may have changed the file while the choice was made.
        let _lock = output::file::lock_directory(shell.working_dir());
        let destination = open(named)?;
        let path = destination.path.clone();
        let (text, of_merge) = destination
            .merged(&shell, &chosen, &resolution)
            .with_context(|| format!("cannot merge into {}", path.display()))?;
        create_views()?;
        output::file::save(&path, text.as_bytes())?;
        notes.extend(of_merge);
    } else {
        let text = match is_for_cargo_config {
            true => merge::standalone(&shell, &chosen, &resolution)?.into_bytes(),
            false => {
                flags::render(args.format, Parts { compile: !args.libs, link: !args.cflags }, &chosen, &request.needs)?
            }
        };
        create_views()?;
        output::print(&text)?;
    }
    let mut page = Page::for_stderr();
    notes.iter().for_each(|note| _ = page.note(note));
    page.print_to_stderr();
    Ok(Status::Fine)
}

/// What the user must know, since no flag can mend it.
fn what_flags_leave(resolution: &Resolution, sets_variables: bool) -> Vec<String> {
    let mut notes = Vec::new();
    if resolution.drivers_need_variables() {
        let (command, place) = (own_command::words(), if sets_variables { "outside Cargo, " } else { "" });
        notes.push(format!(
            "the OpenCL drivers here need a repair that no flag can make: {place}start the program with `{command} run`"
        ));
    }
    let headers = resolution.report.findings.iter().filter(|finding| finding.code == "headers-not-found");
    notes.extend(headers.map(|finding| finding.message.clone()));
    notes
}
