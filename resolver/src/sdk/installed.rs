//! What `cargo oclenv install` has put on the machine.

use std::path::PathBuf;

use crate::Host;

/// The file that marks a finished install, in its prefix.
pub const RECEIPT: &str = ".oclenv-receipt.json";

/// The directory that holds each install, or a link to it.
pub fn directory(host: &Host) -> Option<PathBuf> {
    Some(host.data_dir()?.join("installs"))
}

/// The prefix of each finished install, the highest version of a name first.
pub fn prefixes(host: &Host) -> Vec<PathBuf> {
    let entries = directory(host).map(|dir| host.glob(dir, "*")).unwrap_or_default();
    entries.iter().filter(|dir| host.exists(dir.join(RECEIPT))).map(|dir| host.real_path(dir)).collect()
}
