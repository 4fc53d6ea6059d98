//! Carries what is the user's from an install to the one that replaces it: added files, changed files and access.

use std::fs::{DirBuilder, Permissions};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt, chown};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::receipt::{Receipt, is_real_directory};
use super::tree::Tree;

pub const OWNER_ONLY: u32 = 0o700;

/// Gives the new tree what the user added to the old one.
pub fn carry_strangers(prefix: &Path, old: &Receipt, tree: &Tree) -> Result<()> {
    for path in old.strangers(prefix)? {
        let (from, to) = (prefix.join(&path), tree.root.join(&path));
        let is_taken = path.ancestors().any(|path| tree.files.contains(path));
        ensure!(!is_taken, "{} is not ours, and a package needs its place. Move it away", from.display());
        let is_dir = fs_err::symlink_metadata(&from)?.is_dir();
        fs_err::create_dir_all(if is_dir { &to } else { to.parent().unwrap_or(&to) })?;
        if is_dir {
            copy_access(&from, &to, 0)?;
        } else {
            fs_err::hard_link(from, to)?;
        }
    }
    Ok(())
}

/// Puts the files that the user changed in a new directory, which no search reads. Returns a line about each.
pub fn carry_changed(prefix: &Path, old: &Receipt, tree: &Tree) -> Result<Vec<String>> {
    let mut names = (1..u32::MAX).map(|number| PathBuf::from(format!("changed-{number}")));
    let dir = names.find(|name| tree.root.join(name).symlink_metadata().is_err()).context("no name is free")?;
    let carry = |file: &Path| {
        let (from, to) = (prefix.join(file), tree.root.join(&dir).join(file));
        let made = DirBuilder::new().recursive(true).mode(OWNER_ONLY).create(to.parent().unwrap_or(&to));
        made.with_context(|| format!("cannot make a place for {}", to.display()))?;
        fs_err::hard_link(&from, to)?;
        Ok(format!("{} was changed, and is kept as {}", from.display(), prefix.join(&dir).join(file).display()))
    };
    old.changed(prefix)?.into_iter().map(carry).collect()
}

/// If `from` is a directory, gives `to` its group and its mode, with the bits of `added`.
pub fn copy_access(from: &Path, to: &Path, added: u32) -> Result<()> {
    const GROUP_BITS: u32 = 0o2070;
    if is_real_directory(from) {
        let old = fs_err::metadata(from)?;
        // Only a member can give a directory to a group, and no other group may gain its rights.
        let has_group = fs_err::metadata(to)?.gid() == old.gid() || chown(to, None, Some(old.gid())).is_ok();
        let withheld = if has_group { 0 } else { GROUP_BITS };
        fs_err::set_permissions(to, Permissions::from_mode((old.mode() & !withheld) | added))?;
    }
    Ok(())
}
