//! The distribution, as `os-release` gives it.

use super::Host;
use crate::Version;

/// A family of distributions that share package names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Distribution {
    Debian,
    Ubuntu,
    Fedora,
    Arch,
    Suse,
    Alpine,
    Nix,
}

impl Host {
    /// The family that it belongs to.
    pub fn distribution(&self) -> Option<Distribution> {
        ["ID=", "ID_LIKE="].into_iter().flat_map(|key| self.os_release(key)).find_map(|name| match &*name {
            "debian" => Some(Distribution::Debian),
            "ubuntu" => Some(Distribution::Ubuntu),
            "fedora" | "rhel" | "centos" => Some(Distribution::Fedora),
            "arch" => Some(Distribution::Arch),
            "suse" | "opensuse" => Some(Distribution::Suse),
            "alpine" => Some(Distribution::Alpine),
            "nixos" => Some(Distribution::Nix),
            _ => None,
        })
    }

    /// The release of Debian or Ubuntu. Their derivatives count in other ways.
    pub fn distribution_release(&self) -> Option<Version> {
        self.os_release("ID=").iter().find(|name| ["debian", "ubuntu"].contains(&name.as_str()))?;
        Version::find(self.os_release("VERSION_ID=").first()?)
    }

    /// The words of one setting of `os-release`.
    fn os_release(&self, key: &str) -> Vec<String> {
        let text = self.text("/etc/os-release").or_else(|| self.text("/usr/lib/os-release")).unwrap_or_default();
        let value = text.lines().find_map(|line| line.trim().strip_prefix(key)).unwrap_or_default();
        value.split(['"', '\'', ' ']).filter(|word| !word.is_empty()).map(str::to_owned).collect()
    }
}
