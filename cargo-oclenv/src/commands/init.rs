//! `init`

use std::path::PathBuf;

use anyhow::Result;
use oclenv::text::distinct;
use oclenv::{Host, Need};

use super::Status;
use crate::init::{self, Request, Script, Source};
use crate::options::NeedParser;
use crate::output::{self, GOOD, Page};

#[derive(clap::Args)]
pub struct Args {
    /// What the crate links, such as `opencl@1.2` or `cublas`. With none, the crate's script is refreshed
    #[arg(value_name = "NEED", value_parser = NeedParser)]
    needs: Vec<Need>,
    /// The crate's directory. Without a Cargo.toml, it gets a new crate
    #[arg(long, value_name = "DIR", default_value = ".")]
    path: PathBuf,
    /// A new crate's name. By default, the directory's
    #[arg(long)]
    name: Option<String>,
    /// Link toolkit libraries statically by default. Loaders and drivers are always shared
    #[arg(long = "static")]
    is_static: bool,
    /// Generate full bindings from the headers, with bindgen
    #[arg(long)]
    bindgen: bool,
    /// Compile CUDA or HIP kernels, and write an example
    #[arg(long)]
    kernels: bool,
    /// Also look where the files in PKG_CONFIG_PATH lead
    #[arg(long)]
    pkg_config: bool,
    /// Write a script on the `oclenv` crate of this version, in place of a standalone one
    #[arg(long, group = "source", value_name = "VERSION", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = env!("CARGO_PKG_VERSION"))]
    library: Option<String>,
    /// The same, with the crate from a git repository
    #[arg(long, group = "source", value_name = "URL")]
    library_git: Option<String>,
    /// The same, with the crate from a directory
    #[arg(long, group = "source", value_name = "DIR")]
    library_path: Option<PathBuf>,
    /// Print the build script, and write nothing
    #[arg(long, conflicts_with_all = ["force", "name"])]
    print: bool,
    /// Replace the build script, even if it was edited. With a NEED, also replace its needs and options
    #[arg(long)]
    force: bool,
}

pub fn run(args: Args) -> Result<Status> {
    let sources =
        [args.library.map(Source::Version), args.library_git.map(Source::Git), args.library_path.map(Source::Path)];
    let source = sources.into_iter().flatten().next();
    let script = Script {
        needs: distinct(args.needs, Need::to_string),
        is_library_backed: source.is_some(),
        is_static: args.is_static,
        runs_bindgen: args.bindgen,
        compiles_kernels: args.kernels,
        asks_pkg_config: args.pkg_config,
    };
    script.check_needs()?;
    if args.print {
        output::print(script.text()?.as_bytes())?;
        return Ok(Status::Fine);
    }
    let host = Host::live();
    let _lock = init::lock(&host, &args.path);
    let plan = init::plan(&host, &Request { dir: args.path, name: args.name, script, source, force: args.force })?;
    let mut page = Page::for_stderr();
    let changed = init::write(plan.files, args.force)?;
    if changed.is_empty() {
        page.line("nothing to write: the files are up to date");
    }
    for file in changed {
        page.put(GOOD, if file.text.is_some() { "wrote" } else { "removed" });
        page.line(format_args!(" {}", file.path.display()));
    }
    for note in plan.notes {
        page.line(format_args!("note: {note}"));
    }
    page.print_to_stderr();
    Ok(Status::Fine)
}
