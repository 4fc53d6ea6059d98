//! Writes a `-sys` crate, or adds a build script to a crate that exists.

mod dependencies;
mod link_gate;
mod manifest;
mod plan;
mod script;
mod versions;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use oclenv::text::{list, normal};
use oclenv::{Host, Need};

pub use plan::plan;
pub use script::Script;

use crate::output::file::{ensure_writable, lock_directory, remove_drafts, save};
use crate::project::MANIFEST;

/// The names that Cargo refuses for a package, or that code cannot use for a crate.
const RESERVED: &str = "abstract alloc as async await become box break build const continue core crate deps do dyn \
    else enum examples extern false final fn for gen if impl in incremental let loop macro match mod move mut \
    override priv proc_macro pub ref return self Self static std struct super test trait true try type typeof \
    unsafe unsized use virtual where while yield";

/// What the user asks for.
pub struct Request {
    pub dir: PathBuf,
    /// A new crate's name.
    pub name: Option<String>,
    /// The needs and options to add to those that the crate has. With `force` and a need, they replace those.
    pub script: Script,
    pub source: Option<Source>,
    pub force: bool,
}

/// Where a library-backed script gets the `oclenv` crate.
pub enum Source {
    Version(String),
    Git(String),
    Path(PathBuf),
}

/// One file to write or to remove.
pub struct File {
    pub path: PathBuf,
    /// `None` removes it.
    pub text: Option<String>,
    /// Whether nothing of the user's is lost: the file was generated, or this edit keeps all that it holds.
    is_ours_to_change: bool,
}

impl File {
    /// A file that must not exist yet.
    fn new(path: PathBuf, text: String) -> File {
        File { path, text: Some(text), is_ours_to_change: false }
    }

    fn is_up_to_date(&self) -> bool {
        let Some(text) = &self.text else { return false };
        self.path.is_file() && fs::read(&self.path).is_ok_and(|old| old == text.as_bytes())
    }
}

/// Keeps other runs out of the workspace that `dir` is in, or will be in, while the result lives.
pub fn lock(host: &Host, dir: &Path) -> Option<fs::File> {
    let dir = normal(&host.absolute(dir));
    let outermost = dir.ancestors().filter(|dir| dir.join(MANIFEST).exists()).last();
    lock_directory(outermost.or_else(|| dir.ancestors().find(|dir| dir.exists()))?)
}

/// Makes all of the changes, or none if a file is in the way. Gives those that were needed.
pub fn write(mut files: Vec<File>, force: bool) -> Result<Vec<File>> {
    files.iter().for_each(|file| remove_drafts(&file.path));
    files.retain(|file| !file.is_up_to_date());
    let in_the_way = files.iter().filter(|file| !file.is_ours_to_change && file.path.symlink_metadata().is_ok());
    let in_the_way: Vec<_> = in_the_way.map(|file| file.path.display().to_string()).collect();
    if !force && !in_the_way.is_empty() {
        bail!(
            "not replacing {}: pass --force to do so. To keep a build script, first give it `mod oclenv;` and \
             `oclenv::BuildScript::from_manifest().link().unwrap();`",
            list(in_the_way)
        );
    }
    files.iter().try_for_each(|file| ensure_writable(&file.path))?;
    for File { path, text, .. } in &files {
        match text {
            Some(text) => save(path, text.as_bytes())?,
            None => fs::remove_file(path).with_context(|| format!("cannot remove {}", path.display()))?,
        }
    }
    Ok(files)
}

fn package_name(dir: &Path, chosen: Option<&str>, need: &Need) -> Result<String> {
    let is_valid = |name: &str| {
        name.starts_with(|first: char| first.is_ascii_alphabetic())
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
            && !RESERVED.split_whitespace().any(|reserved| reserved == name.replace('-', "_"))
    };
    let name = chosen.map_or_else(|| dir.file_name().unwrap_or_default().to_string_lossy(), Into::into);
    let example = need.name().replace('_', "-");
    let hint = if chosen.is_none() { format!(". Choose one, as with --name {example}-sys") } else { String::new() };
    ensure!(
        is_valid(&name),
        "{name:?} cannot name a crate: a name starts with a letter, has letters, digits, `-` and `_`, and is no keyword{hint}"
    );
    Ok(name.into())
}
