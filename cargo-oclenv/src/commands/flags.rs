//! `flags`

use std::path::PathBuf;

use anyhow::Result;
use oclenv::resolve::{FlagsError, Linkage, Resolution};
use oclenv::{Need, Request, Stages};

use super::{Status, repair};
use crate::options::{LinkerOption, NeedParser, live_host};
use crate::output::flags::{self, Format, Parts};
use crate::output::{self, Page, cargo_config};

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
    /// Merge the `cargo-config` form into FILE, keeping its comments and settings
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = ".cargo/config.toml", conflicts_with = "format")]
    merge: Option<PathBuf>,
    #[command(flatten)]
    linker: LinkerOption,
}

pub fn run(args: Args) -> Result<Status> {
    let host = live_host()?;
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
    let variables = if is_for_cargo_config { cargo_config::variables(&resolution) } else { Vec::new() };
    let parts = Parts { compile: !args.libs, link: !args.cflags };
    let text = match is_for_cargo_config {
        true => cargo_config::merged(&host, args.merge.as_deref(), &chosen, &variables)?.into_bytes(),
        false => flags::render(args.format, parts, &chosen, &request.needs)?,
    };
    resolution.create_views_for(chosen.paths().chain(variables.iter().map(|(_, value)| value.as_ref())))?;
    warn_of_what_flags_leave(&resolution);
    match &args.merge {
        Some(file) => output::file::save(file, &text)?,
        None => output::print(&text)?,
    }
    Ok(Status::Fine)
}

fn warn_of_what_flags_leave(resolution: &Resolution) {
    let drivers =
        "the OpenCL drivers here need a repair that no flag can make: start the program with `cargo oclenv run`";
    let drivers = resolution.drivers_need_variables().then_some(drivers);
    let headers = resolution.report.findings.iter().filter(|finding| finding.code == "headers-not-found");
    let mut page = Page::for_stderr();
    for note in drivers.into_iter().chain(headers.map(|finding| &*finding.message)) {
        page.note(note);
    }
    page.print_to_stderr();
}
