//! Directories that do not exist yet, so that a repair can be judged without writing anything.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::{Arc, RwLock};

use rustc_hash::FxHashSet;

use super::{FileError, FileKind, Stat};

/// One entry of a directory that we make.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Node {
    /// A directory.
    Directory,
    /// A symbolic link to this path.
    Link(PathBuf),
    /// A file with these contents.
    File(Arc<[u8]>),
    /// A file with these contents that can be run.
    Script(Arc<[u8]>),
}

/// Every imagined entry, by its absolute path. A directory is imagined under a name that its contents decide, so what
/// has been learnt about its paths never goes stale.
#[derive(Default)]
pub(super) struct Imagined(RwLock<Tree>);

#[derive(Default)]
struct Tree {
    nodes: BTreeMap<PathBuf, Node>,
    /// The few real directories that hold imagined entries, and the names of those.
    anchors: Vec<(PathBuf, FxHashSet<OsString>)>,
}

impl Tree {
    fn is_on_way_to(&self, path: &Path) -> bool {
        self.anchors.iter().any(|(dir, names)| {
            path.strip_prefix(dir).is_ok_and(|below| below.iter().next().is_some_and(|name| names.contains(name)))
        })
    }

    fn anchor(&mut self, dir: &Path, name: &OsStr) {
        match self.anchors.iter_mut().find(|(known, _)| known == dir) {
            Some((_, names)) => _ = names.insert(name.to_owned()),
            None => self.anchors.push((dir.to_owned(), FxHashSet::from_iter([name.to_owned()]))),
        }
    }
}

impl Imagined {
    /// A directory must come before its entries.
    pub fn add(&self, nodes: impl IntoIterator<Item = (PathBuf, Node)>) {
        let mut tree = self.0.write().unwrap();
        for (path, node) in nodes {
            if let Some((dir, name)) = path.parent().zip(path.file_name()).filter(|_| !tree.is_on_way_to(&path)) {
                tree.anchor(dir, name);
            }
            tree.nodes.insert(path, node);
        }
    }

    /// The entry at a path that holds no links.
    pub fn node(&self, path: &Path) -> Option<Node> {
        let tree = self.0.read().unwrap();
        tree.is_on_way_to(path).then(|| tree.nodes.get(path).cloned())?
    }

    /// Whether the way to `path` leads through an imagined directory.
    pub fn is_on_way_to(&self, path: &Path) -> bool {
        self.0.read().unwrap().is_on_way_to(path)
    }

    pub fn stat(&self, path: &Path) -> Option<Stat> {
        let (kind, size) = match self.node(path)? {
            Node::File(bytes) | Node::Script(bytes) => (FileKind::Regular, bytes.len() as u64),
            _ => (FileKind::Directory, 0),
        };
        Some(Stat { kind, id: (u64::MAX, rustc_hash::FxBuildHasher.hash_one(path)), size, mode: 0o755, uid: 0, gid: 0 })
    }

    pub fn list(&self, dir: &Path) -> Option<Result<Vec<OsString>, FileError>> {
        let is_dir = self.node(dir)? == Node::Directory;
        let tree = self.0.read().unwrap();
        let below = tree.nodes.range(dir.to_owned()..).map(|(path, _)| path).take_while(|path| path.starts_with(dir));
        let names = below
            .filter(|path| path.parent() == Some(dir))
            .filter_map(|path| Some(path.file_name()?.to_owned()))
            .collect();
        Some(if is_dir { Ok(names) } else { Err(FileError::Missing) })
    }
}
