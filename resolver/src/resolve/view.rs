//! The view: a small directory of links and `.icd` files, named by its contents. Every repair is made of views.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fmt, io};

use crate::Host;
use crate::host::{HOME_VARIABLE, Node};

/// Where views are named if there is no data directory. Nothing is ever created there.
const NOWHERE: &str = "/nonexistent/oclenv";

/// The kind of view that holds single libraries which must win.
pub(super) const LIBRARIES: &str = "libraries";

/// The entries of a view that has no name yet, by their relative paths.
#[derive(Clone, Debug, Default)]
pub(crate) struct Contents(BTreeMap<PathBuf, Node>);

/// A view that the host answers for, whether or not it has been created.
#[derive(Clone, Debug)]
pub struct View {
    /// Where it is.
    pub dir: PathBuf,
    contents: Contents,
}

/// Why a view could not be created.
#[derive(Debug)]
pub enum ViewError {
    /// No variable says where the user's data goes.
    NoHome,
    /// No search path can name this data directory.
    Unlistable(PathBuf),
    /// Writing in this data directory failed.
    Write(PathBuf, io::Error),
}

/// The directory that holds every view.
pub fn views_dir(host: &Host) -> PathBuf {
    host.views_home().unwrap_or(NOWHERE.into()).join("views")
}

/// The directory in which views can be kept, and named in the dynamic loader's lists.
pub fn usable_data_dir(host: &Host) -> Result<PathBuf, ViewError> {
    let dir = host.views_home().ok_or(ViewError::NoHome)?;
    let is_listable = super::libraries::is_searchable(&dir) && !dir.as_os_str().as_encoded_bytes().contains(&b';');
    if is_listable { Ok(dir) } else { Err(ViewError::Unlistable(dir)) }
}

/// The kind of the view in which `path` lies.
pub(super) fn kind_at<'a>(host: &Host, path: &'a Path) -> Option<&'a str> {
    Some(path.strip_prefix(views_dir(host)).ok()?.iter().next()?.to_str()?.split_once('-')?.0)
}

/// The first path outside any view that `path` leads to. One view never depends on another.
pub(super) fn leave_view(host: &Host, path: &Path) -> PathBuf {
    let views = host.real_path(views_dir(host));
    let step = |path: &PathBuf| {
        let target = path.starts_with(&views).then(|| host.link_target(path))??;
        Some(host.real_dir_path(path.with_file_name(target)))
    };
    // Links within a view are at most a link name and a soname long.
    std::iter::successors(Some(host.real_dir_path(path)), step).take(4).last().unwrap_or_default()
}

impl Contents {
    /// Adds an entry and its directories. The first entry for a path stays.
    pub fn add(&mut self, path: impl AsRef<Path>, node: Node) {
        let path = path.as_ref();
        for dir in path.ancestors().skip(1).filter(|dir| !dir.as_os_str().is_empty()) {
            self.0.entry(dir.to_owned()).or_insert(Node::Directory);
        }
        self.0.entry(path.to_owned()).or_insert(node);
    }

    pub fn link(&mut self, path: impl AsRef<Path>, target: impl Into<PathBuf>) {
        self.add(path, Node::Link(target.into()));
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.keys().map(PathBuf::as_path)
    }

    pub fn has(&self, path: impl AsRef<Path>) -> bool {
        self.0.contains_key(path.as_ref())
    }

    /// Names the view `{kind}-{hash}`, and lets the host answer for it.
    pub fn into_view(self, host: &Host, kind: &str) -> View {
        let dir = views_dir(host).join(format!("{kind}-{:016x}", self.hash()));
        host.imagine(&dir, &self.0);
        View { dir, contents: self }
    }

    /// FNV-1a, which unlike the standard hashers is the same in every release.
    fn hash(&self) -> u64 {
        let fields = self.0.iter().flat_map(|(path, node)| {
            let (kind, body): (&[u8], _) = match node {
                Node::Directory => (b"d", &[][..]),
                Node::Link(target) => (b"l", target.as_os_str().as_encoded_bytes()),
                Node::File(bytes) => (b"f", bytes),
                Node::Script(bytes) => (b"x", bytes),
            };
            [path.as_os_str().as_encoded_bytes(), b"\0", kind, body, b"\0"]
        });
        fields
            .flatten()
            .fold(0xcbf2_9ce4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
    }
}

impl View {
    /// A view that was created earlier.
    pub(super) fn existing(dir: &Path) -> View {
        View { dir: dir.to_owned(), contents: Contents::default() }
    }

    /// Creates it, unless it exists.
    pub fn create(&self, host: &Host) -> Result<(), ViewError> {
        let data_dir = usable_data_dir(host)?;
        host.create(&self.dir, &self.contents.0).map_err(|error| ViewError::Write(data_dir, error))
    }
}

impl fmt::Display for ViewError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            ViewError::Unlistable(dir) => {
                write!(f, "no search path can name {}: it holds `:`, `;` or a token", dir.display())?
            }
            ViewError::Write(dir, error) => write!(f, "cannot write to {}: {error}", dir.display())?,
            ViewError::NoHome => f.write_str("there is nowhere to keep the repair, since HOME is not set")?,
        }
        write!(f, ". Set {HOME_VARIABLE} to another directory")
    }
}

impl std::error::Error for ViewError {}
