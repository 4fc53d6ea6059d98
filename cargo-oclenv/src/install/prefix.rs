//! Changes one install from its old state to its new one in a single rename.
//!
//! The new tree is put together in a workshop beside the prefix. A workshop holds nothing that is not also elsewhere,
//! so the next run throws away the one that a killed run left.

use std::ffi::{CString, OsString};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use oclenv::text::list;

use super::archive::{self, Contents};
use super::carry::{OWNER_ONLY, carry_changed, carry_strangers, copy_access};
use super::lock::Lock;
use super::plan::{Bundle, Package};
use super::receipt::{Receipt, Written};
use super::store::Store;
use super::supply::in_parallel;
use super::tree::Tree;
use super::{Supply, repairs, stored};
use crate::output::say;

/// The directory of one install, which no other process changes while this lives.
pub struct Prefix {
    /// With no links in it.
    path: PathBuf,
    _lock: Lock,
}

impl Prefix {
    /// Waits for other processes, and clears up after one that was killed.
    pub fn lock(path: &Path) -> Result<Prefix> {
        let parent = path.parent().context("the root directory cannot be a prefix")?;
        fs_err::create_dir_all(parent)?;
        let on_wait = || say(format_args!("Waiting for another process that is changing {}", path.display()));
        let lock = Lock::acquire(beside(path, "lock"), on_wait)
            .with_context(|| format!("{} is put together in the directory above it", path.display()))?;
        let prefix = Prefix { path: path.to_owned(), _lock: lock };
        prefix.clear_workshop()?;
        Ok(prefix)
    }

    /// Installs `bundle` unless it is there, and registers it just before it appears.
    pub fn install(&self, bundle: &Bundle, supply: &Supply, store: &Store) -> Result<()> {
        let announce = || store.register(&self.path);
        let old = occupant(store, &self.path, &bundle.name)?;
        if old.as_ref().is_some_and(|old| old.already_has(bundle, &self.path)) {
            return announce();
        }
        let changed = self.assemble(bundle, supply).and_then(|(tree, receipt)| {
            // What `uninstall` has left is told from the packages' files by the new receipt.
            let old = if names_in(&self.path)?.is_empty() { None } else { old.or(Some(receipt)) };
            let mut notes = Vec::new();
            if let Some(old) = &old {
                carry_strangers(&self.path, old, &tree)?;
                notes = carry_changed(&self.path, old, &tree)?;
            }
            for dir in tree.directories.iter().rev().chain([&PathBuf::new()]) {
                copy_access(&self.path.join(dir), &tree.root.join(dir), 0)?;
            }
            announce()?;
            match old {
                Some(_) => self.replace_with(&tree.root)?,
                None => fs_err::rename(&tree.root, &self.path)?,
            }
            notes.iter().for_each(say);
            Ok(())
        });
        let cleared = self.clear_workshop();
        changed.and(cleared)
    }

    /// Notes in the receipt what was seen to work.
    pub fn record(&self, proven: impl IntoIterator<Item = String>) -> Result<()> {
        let Some(mut receipt) = Receipt::read(&self.path)?.filter(|it| it.is_in_place(&self.path)) else {
            return Ok(());
        };
        receipt.proven.extend(proven);
        receipt.write(&self.path)
    }

    /// Removes what the receipt lists, unless it was changed.
    pub fn uninstall(&self) -> Result<()> {
        if let Some(receipt) = Receipt::read(&self.path)? {
            let changed = receipt.changed(&self.path)?;
            receipt.remove(&self.path, &changed)?;
            for file in changed {
                say(format_args!("Kept {}, which was changed", self.path.join(file).display()));
            }
        }
        // It stays if the user has files in it.
        fs_err::remove_dir(&self.path).ok();
        Ok(())
    }

    fn assemble(&self, bundle: &Bundle, supply: &Supply) -> Result<(Tree, Receipt)> {
        let workshop = beside(&self.path, "workshop");
        fs_err::create_dir(&workshop)?;
        // What is made in it is then as private as the prefix, and gets the group that it would get there.
        copy_access(&self.path, &workshop, OWNER_ONLY)?;
        let unpack = |archive, package: &Package| -> Result<Contents> {
            let scratch = tempfile::tempdir_in(&workshop)?.keep();
            archive::unpack(archive, package, &scratch, &self.path)
                .with_context(|| format!("cannot unpack {}", package.file))
        };
        let unpacked = supply.with_each(&bundle.name, &bundle.packages, unpack)?;
        let mut tree = Tree::create(workshop.join("new"))?;
        for (package, contents) in bundle.packages.iter().zip(unpacked) {
            let added = contents.into_iter().try_for_each(|(path, item)| tree.add(&path, item));
            added.with_context(|| format!("cannot install {}", package.file))?;
        }
        repairs::apply(&mut tree)?;
        let read = |file: &&PathBuf| Ok((file.to_path_buf(), Written::at(&tree.root.join(file))?));
        let files = in_parallel(&Vec::from_iter(&tree.files), read)?;
        let receipt = Receipt {
            schema: stored::SCHEMA,
            bundle: bundle.clone(),
            prefix: self.path.clone(),
            proven: Default::default(),
            files: files.into_iter().collect(),
            directories: tree.directories.iter().cloned().collect(),
            damaged: Default::default(),
        };
        receipt.write(&tree.root)?;
        Ok((tree, receipt))
    }

    fn replace_with(&self, new: &Path) -> Result<()> {
        match exchange(new, &self.path) {
            // NFS cannot exchange. If we are killed between these two steps, `clear_workshop` undoes the first.
            Err(error) if matches!(error.raw_os_error(), Some(libc::EINVAL | libc::ENOSYS | libc::EOPNOTSUPP)) => {
                fs_err::rename(&self.path, self.set_aside())?;
                Ok(fs_err::rename(new, &self.path)?)
            }
            exchanged => exchanged.with_context(|| format!("cannot replace {}", self.path.display())),
        }
    }

    fn set_aside(&self) -> PathBuf {
        beside(&self.path, "workshop").join("old")
    }

    fn clear_workshop(&self) -> Result<()> {
        if self.set_aside().exists() && !self.path.exists() {
            fs_err::rename(self.set_aside(), &self.path)?;
        }
        let workshop = beside(&self.path, "workshop");
        if workshop.exists() {
            fs_err::remove_dir_all(workshop)?;
        }
        Ok(())
    }
}

/// The earlier install of this name in `path`. Anything else is refused, but in the store, where it is what
/// `uninstall` has left.
pub fn occupant(store: &Store, path: &Path, name: &str) -> Result<Option<Receipt>> {
    if let Some(receipt) = Receipt::read(path)? {
        let other = &receipt.bundle.name;
        ensure!(other == name, "{} holds the install `{other}`, so `{name}` needs another prefix", path.display());
        return Ok(Some(receipt));
    }
    let names = list(names_in(path)?);
    ensure!(
        names.is_empty() || store.holds(path),
        "{} is not empty and is not an install of ours: it holds {names}. Move that away, or choose another --prefix",
        path.display()
    );
    Ok(None)
}

/// What a directory holds, if it exists.
fn names_in(dir: &Path) -> io::Result<Vec<String>> {
    if dir.symlink_metadata().is_err() {
        return Ok(Vec::new());
    }
    Ok(fs_err::read_dir(dir)?.flatten().map(|entry| entry.file_name().display().to_string()).collect())
}

/// `.NAME.oclenv-WHAT`, in the same directory as `prefix`.
fn beside(prefix: &Path, what: &str) -> PathBuf {
    let mut name = OsString::from(".");
    name.push(prefix.file_name().unwrap_or_default());
    name.push(format!(".oclenv-{what}"));
    prefix.with_file_name(name)
}

/// The prefix that a workshop or lock is for.
pub fn served_by(path: &Path) -> Option<PathBuf> {
    let (name, _) = path.file_name()?.to_str()?.strip_prefix('.')?.rsplit_once(".oclenv-")?;
    Some(path.with_file_name(name))
}

fn exchange(a: &Path, b: &Path) -> io::Result<()> {
    let (a, b) = (CString::new(a.as_os_str().as_bytes())?, CString::new(b.as_os_str().as_bytes())?);
    let here = libc::AT_FDCWD;
    // SAFETY: both strings end in a zero and outlive the call. Not every C library wraps this one.
    match unsafe { libc::syscall(libc::SYS_renameat2, here, a.as_ptr(), here, b.as_ptr(), libc::RENAME_EXCHANGE) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}
