//! `uninstall`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use indicatif::DecimalBytes;
use oclenv::Host;
use oclenv::formats::icd_loader::SYSTEM_VENDORS;
use oclenv::text::list;

use super::options::downloads;
use crate::commands::Status;
use crate::install::prefix::Prefix;
use crate::install::store::{Entry, Store, real};
use crate::install::views;
use crate::output::{complain, say};

#[derive(clap::Args)]
pub struct Args {
    /// An install, such as `pocl` or `cuda-12.9`, or a stack for all of its installs
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Remove the install in DIR
    #[arg(long, value_name = "DIR")]
    prefix: Option<PathBuf>,
    /// Remove every install
    #[arg(long, conflicts_with_all = ["names", "prefix"])]
    all: bool,
    /// Remove the downloads, from DIR if one is given
    #[arg(long, value_name = "DIR", require_equals = true)]
    downloads: Option<Option<PathBuf>>,
    /// Remove this view. A program that was linked with its run path stops working. Can be repeated
    #[arg(long = "view", value_name = "NAME")]
    views: Vec<PathBuf>,
}

pub fn run(args: Args) -> Result<Status> {
    let host = Host::live();
    let store = Store::of(&host)?;
    let prefixes = chosen(&args, store.entries()?)?;
    let views = args.views.iter().map(|name| view(&host, name)).collect::<Result<Vec<_>>>()?;
    let mut status = Status::Fine;
    for prefix in prefixes {
        if let Err(error) = remove_install(&host, &store, &prefix) {
            complain(format_args!("{error:#}"));
            status = Status::Failed;
        }
    }
    for view in views {
        remove_view(&view)?;
        say(format_args!("Removed {}", view.display()));
    }
    if let Some(dir) = args.downloads {
        let downloads = downloads(&host, dir)?;
        say(format_args!("Removed {} from {}", DecimalBytes(downloads.clear()?), downloads.dir.display()));
    }
    Ok(status)
}

fn remove_install(host: &Host, store: &Store, prefix: &Path) -> Result<()> {
    let views = views::leading_into(host, prefix);
    if prefix.parent().is_some_and(Path::exists) {
        Prefix::lock(prefix)?.uninstall()?;
    }
    store.forget(prefix)?;
    let rest = if prefix.exists() { ", but for what was added or changed" } else { "" };
    say(format_args!("Removed {}{rest}", prefix.display()));
    if !views.is_empty() {
        say("These views led there. Shells and Cargo settings that name one need a new `env` or `flags --merge`, and");
        say("programs that have one or the install in their run path must be linked again:");
    }
    for view in views {
        say(format_args!("  {}", view.display()));
        views::drop_drivers(&view, prefix)?;
    }
    Ok(())
}

/// The prefixes to remove. Every name is checked before anything goes.
fn chosen(args: &Args, entries: Vec<Entry>) -> Result<Vec<PathBuf>> {
    let bundles =
        || entries.iter().filter_map(|entry| Some((&entry.prefix, &entry.receipt.as_ref().ok()?.as_ref()?.bundle)));
    let known = match list(bundles().map(|(_, bundle)| &*bundle.name)) {
        names if names.is_empty() => "Nothing is installed".into(),
        names => format!("Installed: {names}"),
    };
    let asks_nothing = args.names.is_empty() && args.prefix.is_none() && args.views.is_empty();
    ensure!(!asks_nothing || args.all || args.downloads.is_some(), "name an install to remove, or pass --all. {known}");
    let mut prefixes = Vec::new();
    for name in &args.names {
        let is_meant = |text: &str| text.eq_ignore_ascii_case(name);
        let named = bundles().filter(|(_, bundle)| is_meant(&bundle.name) || is_meant(&bundle.stack));
        // One whose receipt is damaged is known by its directory, so that the damage gets reported.
        let by_dir =
            entries.iter().map(|entry| &entry.prefix).filter(|prefix| prefix.file_name() == Some(name.as_ref()));
        let found = Vec::from_iter(named.map(|(prefix, _)| prefix));
        let found = if found.is_empty() { by_dir.collect() } else { found };
        ensure!(!found.is_empty(), "no install is called `{name}`. {known}");
        prefixes.extend(found.into_iter().cloned());
    }
    if let Some(dir) = &args.prefix {
        let prefix = real(dir)?;
        if !entries.iter().any(|entry| entry.prefix == prefix)
            && crate::install::receipt::Receipt::read(&prefix)?.is_none()
        {
            bail!("{} holds no install of ours. {known}", dir.display());
        }
        prefixes.push(prefix);
    }
    prefixes.extend(entries.iter().filter(|_| args.all).map(|entry| entry.prefix.clone()));
    Ok(oclenv::text::distinct(prefixes, PathBuf::clone))
}

/// The view of this name, or at this path.
fn view(host: &Host, name: &Path) -> Result<PathBuf> {
    let views = host.data_dir().context("views have no place: set HOME or OCLENV_HOME")?.join("views");
    let view = views.join(name);
    let is_ours = view.read_link().map_or(view.is_dir(), |target| target == Path::new(SYSTEM_VENDORS));
    let is_view = view.file_name().is_some() && view.parent() == Some(&views) && is_ours;
    ensure!(is_view, "{} is not a view in {}", name.display(), views.display());
    Ok(view)
}

/// A view that is there is taken to be whole, so it leaves its place before it is taken apart.
fn remove_view(view: &Path) -> Result<()> {
    if view.is_symlink() {
        return Ok(fs_err::remove_file(view)?);
    }
    let aside = tempfile::Builder::new().prefix(".removing").tempdir_in(view.parent().unwrap_or(view))?;
    fs_err::rename(view, aside.path())?;
    Ok(aside.close()?)
}
