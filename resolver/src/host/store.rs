//! The one place that is written to: our own directory in the user's home.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use rustc_hash::FxHashSet;

use super::stalls::NO_ANSWER;
use super::{Host, Node};

/// Chooses where views and installs are kept.
pub const HOME_VARIABLE: &str = "OCLENV_HOME";

impl Host {
    /// Where views and installs are kept: `$OCLENV_HOME`, or `oclenv` in the XDG data directory.
    pub fn data_dir(&self) -> Option<PathBuf> {
        let absolute = |name| self.path_variable(name).filter(|path| path.is_absolute());
        let xdg =
            || absolute("XDG_DATA_HOME").map(Path::to_owned).or_else(|| Some(absolute("HOME")?.join(".local/share")));
        self.path_variable(HOME_VARIABLE).map(|path| self.absolute(path)).or_else(|| Some(xdg()?.join("oclenv")))
    }

    /// The directory that holds `views`.
    pub fn views_home(&self) -> Option<PathBuf> {
        self.spare_dir.as_deref().map(Path::to_owned).or_else(|| self.data_dir())
    }

    /// The same machine, whose new views go below `dir`. Installs stay in the data directory.
    pub fn with_views_below(&self, dir: &Path) -> Host {
        Host { spare_dir: Some(dir.into()), ..self.clone() }
    }

    /// Whether `path` lies in a view, and so is our own choice rather than the user's.
    pub fn is_in_view(&self, path: &Path) -> bool {
        let homes = [self.spare_dir.as_deref().map(Path::to_owned), self.data_dir()];
        homes.into_iter().flatten().any(|home| path.starts_with(home.join("views")))
    }

    /// From now on, answers as if `dir` held these entries. Its name must be decided by them.
    pub fn imagine(&self, dir: &Path, entries: &BTreeMap<PathBuf, Node>) {
        let is_whole = || Ok(fs::symlink_metadata(dir)?.is_dir() && damaged(dir, entries).next().is_none());
        if self.is_live() && self.disk.call(dir, is_whole) == Ok(true) {
            return;
        }
        let existing = dir.ancestors().skip(1).find(|ancestor| self.disk.is_real(ancestor)).unwrap_or(dir);
        // Both spellings are asked about: as given, and with the links in the existing part resolved.
        let real = self.real_path(existing);
        let is_linked = real != existing;
        let missing: Vec<_> = dir.ancestors().take_while(|ancestor| *ancestor != existing).collect();
        let missing = missing.into_iter().rev().map(|ancestor| (ancestor.to_owned(), Node::Directory));
        let nodes = missing.chain(entries.iter().map(|(path, node)| (dir.join(path), node.clone())));
        self.disk.imagined.add(nodes.flat_map(|(path, node)| {
            let resolved = is_linked.then(|| (real.join(path.strip_prefix(existing).unwrap_or(&path)), node.clone()));
            resolved.into_iter().chain([(path, node)])
        }));
    }

    /// Makes `dir` with these entries, all at once, or mends it if it exists. Any number of processes may do so together.
    pub fn create(&self, dir: &Path, entries: &BTreeMap<PathBuf, Node>) -> io::Result<()> {
        if self.disk.is_stalled(dir) {
            return Err(io::Error::other(NO_ANSWER));
        }
        // `uninstall` leaves a link in the place of a view whose drivers have all gone.
        if dir.is_symlink() {
            fs::remove_file(dir).or_else(|error| if dir.is_symlink() { Err(error) } else { Ok(()) })?;
        }
        if dir.is_dir() {
            return damaged(dir, entries).try_for_each(|(path, node)| match write(&path, node) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
                result => result,
            });
        }
        fs::create_dir_all(dir.parent().unwrap_or(dir))?;
        let draft = unique_sibling(dir)?;
        let result = entries
            .iter()
            .try_for_each(|(path, node)| write(&draft.join(path), node))
            .and_then(|()| fs::rename(&draft, dir));
        if result.is_err() {
            fs::remove_dir_all(&draft).ok();
        }
        // Losing the race to another process is as good as winning it.
        result.or_else(|error| if dir.is_dir() { Ok(()) } else { Err(error) })
    }
}

/// The entries that have gone from `dir`, or been changed. Cleaners of scratch space remove old files one by one.
fn damaged<'a>(dir: &'a Path, entries: &'a BTreeMap<PathBuf, Node>) -> impl Iterator<Item = (PathBuf, &'a Node)> {
    // A view has hundreds of links in a few directories, and a home may be far away.
    let dirs = entries.iter().filter(|(_, node)| **node == Node::Directory).map(|(path, _)| path.as_path());
    let listed = |below: &'a Path| {
        fs::read_dir(dir.join(below)).into_iter().flatten().flatten().map(|entry| below.join(entry.file_name()))
    };
    let present: FxHashSet<_> = dirs.chain([Path::new("")]).flat_map(listed).map(PathBuf::into_os_string).collect();
    let is_damaged = move |(path, node): &(&PathBuf, &Node)| match node {
        Node::File(bytes) | Node::Script(bytes) => !fs::read(dir.join(path)).is_ok_and(|found| found == **bytes),
        Node::Directory | Node::Link(_) => !present.contains(path.as_os_str()),
    };
    entries.iter().filter(is_damaged).map(|(path, node)| (dir.join(path), node))
}

/// A new directory beside `dir`. Process IDs repeat across the machines that share a home, so `mkdir` decides.
fn unique_sibling(dir: &Path) -> io::Result<PathBuf> {
    let mut attempts = (0..).map(|attempt| dir.with_file_name(format!(".draft-{}-{attempt}", std::process::id())));
    loop {
        let draft = attempts.next().expect("the attempts never end");
        match fs::create_dir(&draft) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            result => return result.map(|()| draft),
        }
    }
}

fn write(path: &Path, node: &Node) -> io::Result<()> {
    match node {
        Node::Directory => fs::create_dir(path),
        Node::File(bytes) => fs::write(path, bytes),
        #[cfg(unix)]
        Node::Script(bytes) => fs::write(path, bytes)
            .and_then(|()| fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))),
        #[cfg(unix)]
        Node::Link(target) => std::os::unix::fs::symlink(target, path),
        #[cfg(not(unix))]
        Node::Link(_) | Node::Script(_) => Err(io::ErrorKind::Unsupported.into()),
    }
}
