//! The record of one install. It lies in the prefix, so that both appear in one step.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Result, anyhow};
use oclenv::sdk::installed::RECEIPT;
use serde::{Deserialize, Serialize};

use super::archive::inside;
use super::downloads::checksum;
use super::plan::Bundle;
use super::stored;
use super::supply::in_parallel;

/// The receipt's name once removal has begun, when nothing may use the install any more.
const REMOVING: &str = ".oclenv-removing.json";
/// Its name while it is written.
const DRAFT: &str = ".oclenv-draft.json";
const NAMES: [&str; 3] = [DRAFT, RECEIPT, REMOVING];

#[derive(Serialize, Deserialize)]
pub struct Receipt {
    pub schema: u32,
    #[serde(flatten)]
    pub bundle: Bundle,
    /// The prefix that is written into its files.
    pub prefix: PathBuf,
    /// What was seen to work, such as `opencl for run`.
    pub proven: BTreeSet<String>,
    /// Files and symbolic links, from the prefix.
    pub files: BTreeMap<PathBuf, Written>,
    pub directories: Vec<PathBuf>,
    #[serde(skip)]
    pub damaged: OnceLock<Vec<PathBuf>>,
}

/// What was put at one path.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Written {
    File { size: u64, sha256: String },
    Link { target: PathBuf },
}

impl Written {
    /// Reads the file or link at `path`.
    pub fn at(path: &Path) -> io::Result<Written> {
        let metadata = fs_err::symlink_metadata(path)?;
        Ok(match metadata.is_file() {
            true => Written::File { size: metadata.len(), sha256: checksum(&mut fs_err::File::open(path)?)? },
            false => Written::Link { target: fs_err::read_link(path)? },
        })
    }
}

impl Receipt {
    /// The receipt in `prefix`, if there is one.
    pub fn read(prefix: &Path) -> Result<Option<Receipt>> {
        let Some(path) = [RECEIPT, REMOVING].map(|name| prefix.join(name)).into_iter().find(|path| path.is_file())
        else {
            return Ok(None);
        };
        let read = || {
            let receipt: Receipt = stored::read(fs_err::File::open(&path)?)?;
            receipt.files.keys().chain(&receipt.directories).try_for_each(|path| inside(path).map(drop))?;
            anyhow::Ok(receipt)
        };
        read().map(Some).map_err(|error| {
            anyhow!(
                "cannot use the receipt {}: {error:#}. To recover, move any files of your own out of {}, delete that \
                 directory, and repeat this command",
                path.display(),
                prefix.display()
            )
        })
    }

    pub fn write(&self, dir: &Path) -> Result<()> {
        let draft = dir.join(DRAFT);
        remove_if_present(&draft)?;
        fs_err::write(&draft, serde_json::to_vec_pretty(self)?)?;
        Ok(fs_err::rename(draft, dir.join(RECEIPT))?)
    }

    /// Whether the install is where it was made, and its removal has not begun.
    pub fn is_in_place(&self, prefix: &Path) -> bool {
        self.prefix == prefix && prefix.join(RECEIPT).exists()
    }

    /// Whether it is in place, with every file as it was written.
    pub fn is_intact(&self, prefix: &Path) -> bool {
        self.is_in_place(prefix) && self.damaged(prefix).is_empty()
    }

    /// The files that are missing or changed. Each is read, once for this receipt.
    pub fn damaged(&self, prefix: &Path) -> &[PathBuf] {
        self.damaged.get_or_init(|| {
            let damaged = oclenv::parallel::map(&Vec::from_iter(&self.files), |&(path, written)| {
                let is_intact = Written::at(&prefix.join(path)).is_ok_and(|found| found == *written);
                (!is_intact).then(|| path.clone())
            });
            damaged.into_iter().flatten().collect()
        })
    }

    /// The files that somebody has edited or replaced. Every file is read.
    pub fn changed(&self, prefix: &Path) -> Result<BTreeSet<&Path>> {
        let changed = in_parallel(&self.own_files(prefix), |&file| {
            let path = prefix.join(file);
            let is_there = path.symlink_metadata().is_ok_and(|it| !it.is_dir());
            Ok((is_there && Written::at(&path).ok().as_ref() != self.files.get(file)).then_some(file))
        })?;
        Ok(changed.into_iter().flatten().collect())
    }

    /// The listed directories to which no link leads, and the top one.
    fn own_directories(&self, prefix: &Path) -> BTreeSet<&Path> {
        let listed = self.directories.iter().map(PathBuf::as_path).chain([Path::new("")]);
        listed.filter(|dir| is_real_directory(&prefix.join(dir))).collect()
    }

    /// The listed files in those.
    fn own_files(&self, prefix: &Path) -> Vec<&Path> {
        let dirs = self.own_directories(prefix);
        self.files.keys().map(PathBuf::as_path).filter(|it| it.parent().is_some_and(|dir| dirs.contains(dir))).collect()
    }

    /// Whether installing `bundle` would change nothing.
    pub fn already_has(&self, bundle: &Bundle, prefix: &Path) -> bool {
        self.bundle.has_same_packages(bundle) && self.is_intact(prefix)
    }

    /// What somebody else has put in the prefix. A directory comes before its contents.
    pub fn strangers(&self, prefix: &Path) -> Result<Vec<PathBuf>> {
        let files: HashSet<_> = self.files.keys().map(PathBuf::as_path).chain(NAMES.map(Path::new)).collect();
        let directories: HashSet<_> = self.directories.iter().collect();
        let (mut waiting, mut strangers) = (vec![PathBuf::new()], Vec::new());
        while let Some(dir) = waiting.pop() {
            for entry in fs_err::read_dir(prefix.join(&dir))? {
                let entry = entry?;
                let (path, is_dir) = (dir.join(entry.file_name()), entry.file_type()?.is_dir());
                let is_ours = if is_dir { directories.contains(&path) } else { files.contains(&*path) };
                waiting.extend(is_dir.then(|| path.clone()));
                strangers.extend((!is_ours).then_some(path));
            }
        }
        Ok(strangers)
    }

    /// Removes what is listed but `kept`, the receipt last. No link is followed, and only empty directories go.
    pub fn remove(&self, prefix: &Path, kept: &BTreeSet<&Path>) -> Result<()> {
        if prefix.join(RECEIPT).exists() {
            fs_err::rename(prefix.join(RECEIPT), prefix.join(REMOVING))?;
        }
        for file in self.own_files(prefix).into_iter().filter(|file| !kept.contains(file)) {
            remove_if_present(&prefix.join(file))?;
        }
        for dir in self.own_directories(prefix).iter().rev() {
            fs_err::remove_dir(prefix.join(dir)).ok();
        }
        Ok(NAMES.iter().try_for_each(|name| remove_if_present(&prefix.join(name)))?)
    }
}

/// Whether `path` is a directory, with no link in it.
pub fn is_real_directory(path: &Path) -> bool {
    path.canonicalize().is_ok_and(|real| real == path && real.is_dir())
}

/// Removes a file or a link. A directory in its place is not ours.
pub fn remove_if_present(path: &Path) -> io::Result<()> {
    match fs_err::remove_file(path) {
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::IsADirectory) => Ok(()),
        result => result,
    }
}
