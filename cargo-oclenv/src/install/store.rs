//! Where installs are: `installs/NAME` in the data directory, which is a link if `--prefix` chose the place.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use oclenv::Host;
use oclenv::sdk::installed;
use oclenv::text::normal;

use super::downloads::sha256;
use super::prefix::served_by;
use super::receipt::{Receipt, remove_if_present};

pub struct Store {
    /// With no links in it.
    dir: PathBuf,
}

/// One install that the store knows of.
pub struct Entry {
    /// With no links in it.
    pub prefix: PathBuf,
    /// `None` if it was deleted by hand or never finished.
    pub receipt: Result<Option<Receipt>>,
}

impl Store {
    pub fn of(host: &Host) -> Result<Store> {
        let dir = installed::directory(host).context("installs have no place: set HOME or OCLENV_HOME")?;
        Ok(Store { dir: real(&dir)? })
    }

    /// Where an install goes. Several that share one `--prefix` get a directory each below it.
    pub fn prefix_for(&self, name: &str, chosen: Option<&Path>, is_alone: bool) -> Result<PathBuf> {
        let prefix = real(&match chosen {
            Some(dir) if is_alone => dir.to_owned(),
            Some(dir) => dir.join(name),
            None => self.dir.join(name),
        })?;
        let can_be_listed =
            prefix.to_str().is_some_and(|text| !text.contains(|c: char| ":;$".contains(c) || c.is_control()));
        ensure!(
            can_be_listed,
            "no search path can hold {}: a prefix must be UTF-8, with no colon, semicolon, dollar or control character",
            prefix.display()
        );
        Ok(prefix)
    }

    /// Refuses a directory for downloads that lies where installs go, since a prefix is replaced as a whole.
    pub fn keep_out(&self, downloads: &Path, chosen: Option<&Path>) -> Result<()> {
        let place = real(chosen.unwrap_or(&self.dir))?;
        ensure!(
            !real(downloads)?.starts_with(&place),
            "the downloads in {} would be inside {}, where the install goes. Give --downloads another directory",
            downloads.display(),
            place.display()
        );
        Ok(())
    }

    /// Makes an install outside the store known. Until that has a receipt, the link means nothing.
    pub fn register(&self, prefix: &Path) -> Result<()> {
        if let Some(link) = self.link_to(prefix).filter(|link| !link.is_symlink()) {
            fs_err::create_dir_all(&self.dir)?;
            fs_err::os::unix::fs::symlink(prefix, link)?;
        }
        Ok(())
    }

    pub fn forget(&self, prefix: &Path) -> Result<()> {
        Ok(self.link_to(prefix).map_or(Ok(()), |link| remove_if_present(&link))?)
    }

    pub fn entries(&self) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for entry in self.dir.is_dir().then(|| fs_err::read_dir(&self.dir)).transpose()?.into_iter().flatten() {
            let entry = entry?;
            // What a killed install left stands for its prefix, so that `uninstall` clears it.
            let path = entry.path().read_link().ok().or_else(|| served_by(&entry.path())).unwrap_or(entry.path());
            let prefix = real(&self.dir.join(path))?;
            if !prefix.is_file() {
                entries.push(Entry { receipt: Receipt::read(&prefix), prefix });
            }
        }
        entries.sort_by(|a, b| a.prefix.cmp(&b.prefix));
        entries.dedup_by(|a, b| a.prefix == b.prefix);
        Ok(entries)
    }

    /// Each prefix whose receipt can be read.
    pub fn receipts(&self) -> Result<Vec<(PathBuf, Receipt)>> {
        Ok(self.entries()?.into_iter().filter_map(|entry| Some((entry.prefix, entry.receipt.ok()??))).collect())
    }

    /// Whether a prefix is in the store itself.
    pub fn holds(&self, prefix: &Path) -> bool {
        prefix.parent() == Some(&self.dir)
    }

    fn link_to(&self, prefix: &Path) -> Option<PathBuf> {
        let name = format!("at-{}", &sha256(prefix.as_os_str().as_encoded_bytes())[..16]);
        (!self.holds(prefix)).then(|| self.dir.join(name))
    }
}

/// The absolute path with no links, of something that need not exist yet.
pub fn real(path: &Path) -> Result<PathBuf> {
    let path = std::path::absolute(path)?;
    let found = path.ancestors().find_map(|dir| Some((dir.canonicalize().ok()?, path.strip_prefix(dir).ok()?)));
    let (real, rest) = found.context("the root directory cannot be read")?;
    Ok(normal(&real.join(rest)))
}
