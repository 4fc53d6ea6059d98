//! Finds files by pattern, and the ELF files below a directory.

use std::cmp::Reverse;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::{FileError, FileKind, Host};
use crate::Version;
use crate::text::fits;

impl Host {
    /// What exists at `pattern` below `base`, highest version first. `*` stands for any part of one name.
    /// Only the directories in which a `*` stands are listed.
    pub fn glob(&self, base: impl AsRef<Path>, pattern: &str) -> Vec<PathBuf> {
        let mut paths = vec![if pattern.starts_with('/') { Path::new("/") } else { base.as_ref() }.to_owned()];
        for name in pattern.split('/').filter(|name| !matches!(*name, "" | ".")) {
            if name.contains('*') {
                let in_dir =
                    |dir: &PathBuf| Vec::from_iter(self.names_fitting(dir, name).iter().map(|it| dir.join(it)));
                paths = paths.iter().flat_map(in_dir).collect();
            } else {
                paths.iter_mut().for_each(|path| path.push(name));
            }
        }
        paths.retain(|path| self.exists(path));
        paths
    }

    /// The names in `dir` that fit `pattern`, highest version first. A snapshot keeps no others.
    pub(crate) fn names_fitting(&self, dir: &Path, pattern: &str) -> Vec<OsString> {
        let fitting = || Ok(self.list_unrecorded(dir)?.iter().filter(|name| fits(pattern, name)).cloned().collect());
        let mut names: Vec<_> = match self.disk.tape.is_off() {
            true => fitting(),
            false => self
                .stat(dir)
                .and_then(|_| self.disk.tape.about_file("globs", &self.absolute(dir).join(pattern), fitting)),
        }
        .unwrap_or_default();
        names.sort_by_cached_key(|name| (Reverse(Version::find(&name.to_string_lossy())), name.clone()));
        names
    }

    /// Each regular file below `dir` once, and each directory that could not be listed.
    ///
    /// A link to a file counts as that file. One to a directory elsewhere could lead anywhere, and is an omission.
    pub fn walk(&self, dir: &Path) -> Vec<Result<PathBuf, (PathBuf, FileError)>> {
        let (mut found, mut links) = (Vec::new(), Vec::new());
        let mut seen = FxHashSet::from_iter(self.file_id(dir));
        let mut pending = vec![(dir.to_owned(), self.real_path(dir))];
        while let Some((dir, real_dir)) = pending.pop() {
            let mut names = self.list(&dir).map(|names| names.to_vec()).unwrap_or_else(|error| {
                found.push(Err((dir.clone(), error)));
                Vec::new()
            });
            names.sort();
            for name in names {
                let (path, real) = (dir.join(&name), real_dir.join(&name));
                if self.disk.link_target(&real).is_ok_and(|target| target.is_some()) {
                    links.push(path);
                    continue;
                }
                match self.stat(&path) {
                    Ok(stat) if stat.kind == FileKind::Directory && seen.insert(stat.id) => pending.push((path, real)),
                    Ok(stat) if stat.kind == FileKind::Regular && seen.insert(stat.id) => found.push(Ok(path)),
                    Ok(_) | Err(FileError::Missing) => {}
                    Err(error) => found.push(Err((path, error))),
                }
            }
        }
        // They come last, so that a file goes by its own name where it has one here.
        for link in links {
            match self.stat(&link) {
                Ok(stat) if !seen.insert(stat.id) => {}
                Ok(stat) if stat.kind == FileKind::Regular => found.push(Ok(link)),
                Ok(stat) if stat.kind == FileKind::Directory => {
                    self.omit(link.display(), "it is a link to a directory elsewhere. Name that with --binary too")
                }
                Ok(_) => {}
                Err(error) => self.omit(link.display(), format_args!("it is a link, and what it leads to {error}")),
            }
        }
        found
    }
}
