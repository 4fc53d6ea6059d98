//! Writes a `-sys` crate, or adds a build script to a crate that exists.

mod manifest;
mod script;
mod tables;
mod versions;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use oclenv::text::{list, normal};
use oclenv::{Host, Need};

pub use script::{Script, Source};

use crate::output::file::{ensure_writable, lock_directory, remove_drafts, save};
use crate::project::{self, MANIFEST};
use manifest::Manifest;
use script::bindings;

/// The names that Cargo refuses for a package, or that code cannot use for a crate.
const RESERVED: &str = "abstract alloc as async await become box break build const continue core crate deps do dyn \
    else enum examples extern false final fn for gen if impl in incremental let loop macro match mod move mut \
    override priv proc_macro pub ref return self Self static std struct super test trait true try type typeof \
    unsafe unsized use virtual where while yield";

/// One file to write.
pub struct File {
    path: PathBuf,
    text: String,
    /// Whether it is an edit that keeps all that the file holds.
    is_edit: bool,
}

/// Keeps other runs out of the workspace that `dir` is in, or will be in, while the result lives.
pub fn lock(host: &Host, dir: &Path) -> Option<fs::File> {
    let dir = normal(&host.absolute(dir));
    let outermost = dir.ancestors().filter(|dir| dir.join(MANIFEST).exists()).last();
    lock_directory(outermost.or_else(|| dir.ancestors().find(|dir| dir.exists()))?)
}

/// Every file that `init` would write in `dir`, in an order after any part of which a second run finishes the work.
pub fn plan(host: &Host, dir: &Path, name: Option<&str>, script: &Script, force: bool) -> Result<Vec<File>> {
    let dir = &normal(&host.absolute(dir));
    ensure!(host.is_dir(dir) || !host.exists(dir), "{} is not a directory", dir.display());
    let new = |path: &str, text| File { path: dir.join(path), text, is_edit: false };
    let (path, mut files) = (dir.join(MANIFEST), Vec::new());
    let is_new = !host.exists(&path);
    let mut manifest = if is_new {
        let name = package_name(dir, name, script)?;
        files.extend(bindings(&script.needs, &name)?.map(|(path, text)| new(path, text)));
        files.extend((!host.exists(dir.join(".gitignore"))).then(|| new(".gitignore", "/target\n".into())));
        Manifest::new(&path, &name, &description(&script.needs))
    } else {
        ensure!(name.is_none(), "--name is for a new crate, and {} exists", path.display());
        Manifest::read(host, &path)?
    };
    let script_file = new(manifest.build_script()?, script.text()?);
    let replaced = host.text(&script_file.path).filter(|_| force).and_then(|text| project::read_script(&text));
    // A manifest must not name a script that is not there. An old script goes last, since it says what to replace.
    let mut last = None;
    match replaced {
        Some(_) => last = Some(script_file),
        None => files.push(script_file),
    }
    if let Some(replaced) = replaced.as_ref().filter(|_| !is_new) {
        // What was written for the old needs follows the new ones, unless somebody has edited it.
        let name = manifest.field("name").unwrap_or_default();
        let (old, renewed) = (bindings(&replaced.needs, name)?, bindings(&script.needs, name)?);
        let holds =
            |(path, text): &(&str, String)| host.text(dir.join(path)).is_some_and(|it| it.lines().eq(text.lines()));
        if old.iter().zip(&renewed).all(|(old, renewed)| holds(old) || holds(renewed)) {
            files.extend(renewed.map(|(path, text)| new(path, text)));
        }
        if manifest.field("description") == Some(&description(&replaced.needs)) {
            manifest.describe(&description(&script.needs))?;
        }
        if !replaced.is_standalone && script.source.is_none() {
            manifest.forget_library();
        }
    }
    let neighbours = project::Neighbours::of(host, dir)?;
    manifest.claim_links(&neighbours.links)?;
    manifest.declare(&script.needs, replaced.as_ref().map_or(&[], |replaced| &replaced.needs))?;
    if let Some(source) = &script.source {
        manifest.depend_on_library(host, source, force)?;
    }
    files.push(manifest.into_file());
    // Cargo refuses to build a crate below a workspace that does not list it, so `cargo new` does the same.
    if let Some(root) = neighbours.unlisting_workspace {
        let mut workspace = Manifest::read(host, &root)?;
        workspace.add_member(dir)?;
        files.push(workspace.into_file());
    }
    files.extend(last);
    Ok(files)
}

/// Writes all of the files that would change, or none if one is in the way. Gives their paths.
pub fn write(mut files: Vec<File>, force: bool) -> Result<Vec<PathBuf>> {
    files.iter().for_each(|file| remove_drafts(&file.path));
    files.retain(|file| !file.path.is_file() || fs::read(&file.path).map_or(true, |old| old != file.text.as_bytes()));
    let in_the_way = files.iter().filter(|file| !file.is_edit && file.path.symlink_metadata().is_ok());
    let in_the_way: Vec<_> = in_the_way.map(|file| file.path.display().to_string()).collect();
    if !force && !in_the_way.is_empty() {
        bail!("not replacing {}: pass --force to do so, or --print to see the build script", list(in_the_way));
    }
    files.iter().try_for_each(|file| ensure_writable(&file.path))?;
    files.into_iter().map(|file| save(&file.path, file.text.as_bytes()).map(|()| file.path)).collect()
}

fn package_name(dir: &Path, chosen: Option<&str>, script: &Script) -> Result<String> {
    let is_valid = |name: &str| {
        name.starts_with(|first: char| first.is_ascii_alphabetic())
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
            && !RESERVED.split_whitespace().any(|reserved| reserved == name.replace('-', "_"))
    };
    let name = chosen.map_or_else(|| dir.file_name().unwrap_or_default().to_string_lossy(), Into::into);
    let example = script.needs[0].name().replace('_', "-");
    let hint = if chosen.is_none() { format!(". Choose one, as with --name {example}-sys") } else { String::new() };
    ensure!(
        is_valid(&name),
        "{name:?} cannot name a crate: a name starts with a letter, has letters, digits, `-` and `_`, and is no keyword{hint}"
    );
    Ok(name.into())
}

fn description(needs: &[Need]) -> String {
    format!("Raw bindings to {}", list(needs.iter().map(Need::name)))
}
