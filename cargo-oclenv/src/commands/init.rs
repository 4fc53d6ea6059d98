//! `init`

use std::path::PathBuf;

use anyhow::Result;
use oclenv::{Host, Need};

use super::Status;
use crate::init::{self, Script, Source};
use crate::options::NeedParser;
use crate::output::{self, GOOD, Page};

#[derive(clap::Args)]
pub struct Args {
    /// What the crate links, such as `opencl@1.2` or `cublas`
    #[arg(value_name = "NEED", value_parser = NeedParser, required = true)]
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
    /// Replace files that exist, and the needs of the old build script
    #[arg(long)]
    force: bool,
}

pub fn run(args: Args) -> Result<Status> {
    let sources =
        [args.library.map(Source::Version), args.library_git.map(Source::Git), args.library_path.map(Source::Path)];
    let script = Script::new(args.needs, args.is_static, sources.into_iter().flatten().next())?;
    if args.print {
        output::print(script.text()?.as_bytes())?;
        return Ok(Status::Fine);
    }
    let host = Host::live();
    let _lock = init::lock(&host, &args.path);
    let files = init::plan(&host, &args.path, args.name.as_deref(), &script, args.force)?;
    let mut page = Page::for_stderr();
    let written = init::write(files, args.force)?;
    if written.is_empty() {
        page.line("nothing to write: the files are up to date");
    }
    for path in written {
        page.put(GOOD, "wrote").line(format_args!(" {}", path.display()));
    }
    page.print_to_stderr();
    Ok(Status::Fine)
}
