//! The views that lead into an install, and stop working when it is removed.

use std::path::{Path, PathBuf};

use anyhow::Result;
use oclenv::Host;
use oclenv::formats::icd_loader::SYSTEM_VENDORS;
use oclenv::resolve::views_dir;
use oclenv::text::{is_named, os};

/// Each view with a link to a file in `prefix`, or with a driver that is there. Call it while the files exist.
pub fn leading_into(host: &Host, prefix: &Path) -> Vec<PathBuf> {
    let views = host.glob(views_dir(host), "*-*").into_iter().filter(|view| !view.is_symlink());
    views.filter(|view| leads_into(view, prefix)).collect()
}

fn leads_into(path: &Path, prefix: &Path) -> bool {
    if let Ok(target) = path.read_link() {
        return target.is_absolute() && target.canonicalize().unwrap_or(target).starts_with(prefix);
    }
    match path.read_dir() {
        Ok(entries) => entries.flatten().any(|entry| leads_into(&entry.path(), prefix)),
        Err(_) => is_named("*.icd", path) && driver_in(path).starts_with(prefix),
    }
}

fn driver_in(icd_file: &Path) -> PathBuf {
    os(std::fs::read(icd_file).unwrap_or_default().trim_ascii_end()).into()
}

/// Takes the drivers that were in `prefix` out of a view. Shells and projects may still name it in `OCL_ICD_VENDORS`,
/// so one that is left with none becomes a link to the system's directory.
pub fn drop_drivers(view: &Path, prefix: &Path) -> Result<()> {
    let files = fs_err::read_dir(view)?.flatten().map(|entry| entry.path()).filter(|file| is_named("*.icd", file));
    let gone = Vec::from_iter(files.filter(|file| driver_in(file).starts_with(prefix)));
    gone.iter().try_for_each(fs_err::remove_file)?;
    if !gone.is_empty() && fs_err::remove_dir(view).is_ok() {
        fs_err::os::unix::fs::symlink(SYSTEM_VENDORS, view)?;
    }
    Ok(())
}
