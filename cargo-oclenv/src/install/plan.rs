//! What to install. Saved as JSON, a plan is a lock file.
//!
//! It names no channel: checksums fix the bytes, and each machine gets them from its own. So it holds no credential.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use oclenv::text::distinct;
use oclenv::{Need, Request};
use serde::{Deserialize, Serialize};

use super::stored;
use crate::options::Stage;

#[derive(Serialize, Deserialize)]
pub struct Plan {
    pub schema: u32,
    /// Conda's name for the architecture and system, such as `linux-64`.
    pub platform: String,
    pub needs: Vec<String>,
    /// `None` for both.
    pub stage: Option<Stage>,
    pub installs: Vec<Bundle>,
    /// What only an administrator can do. It is never run.
    #[serde(default)]
    pub administrator: Vec<ManualStep>,
    /// What a vendor's own installer does better. It is never run.
    #[serde(default)]
    pub vendor: Vec<ManualStep>,
    /// The needs that nothing in this plan installs enough for, and why.
    #[serde(default)]
    pub unmet: Vec<String>,
}

/// Packages that share a prefix.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Bundle {
    /// Such as `pocl` or `cuda-12.9`.
    pub name: String,
    pub stack: String,
    /// Dependencies first. Where two have the same file, the later one's stays.
    pub packages: Vec<Package>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Package {
    pub name: String,
    pub version: String,
    /// Where it is in a channel, such as `noarch/NAME-VERSION-BUILD.conda`.
    pub file: String,
    /// Of the download, in bytes.
    pub size: u64,
    pub sha256: String,
    pub licence: String,
    pub proprietary: bool,
    /// Whether it is wanted for itself, and not only by another package.
    pub requested: bool,
    pub reason: String,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ManualStep {
    pub summary: String,
    pub command: Option<String>,
}

impl Plan {
    /// Reads a saved plan, from stdin if `path` is `-`.
    pub fn read(path: &Path) -> Result<Plan> {
        let source: Box<dyn Read> =
            if path == Path::new("-") { Box::new(std::io::stdin()) } else { Box::new(fs_err::File::open(path)?) };
        let read = || {
            let plan: Plan = stored::read(source)?;
            plan.request()?;
            let names = distinct(&plan.installs, |bundle| bundle.name.clone());
            ensure!(names.len() == plan.installs.len(), "two of its installs have the same name");
            plan.installs.iter().try_for_each(Bundle::validate)?;
            Ok(plan)
        };
        read().with_context(|| format!("cannot use {} as a plan", path.display()))
    }

    /// What must work once it is carried out.
    pub fn request(&self) -> Result<Request> {
        ensure!(!self.needs.is_empty(), "it names no need");
        let needs = self.needs.iter().map(|need| need.parse::<Need>().map_err(|error| anyhow!(error)));
        Ok(Request { stages: Stage::stages(self.stage), ..Request::new(needs.collect::<Result<Vec<_>>>()?) })
    }
}

impl Bundle {
    /// Names become paths and addresses, so they must be plain.
    pub fn validate(&self) -> Result<()> {
        ensure!(is_plain(&self.name), "`{}` cannot be the name of an install", self.name);
        for Package { name, file, sha256, .. } in &self.packages {
            let is_in_channel = file.split_once('/').is_some_and(|(dir, file)| is_plain(dir) && is_plain(file));
            ensure!(is_plain(name) && is_in_channel, "`{name}` in `{file}` is not a package of a channel");
            ensure!(is_sha256(sha256), "the checksum of {name} is not 64 lower-case hexadecimal digits");
        }
        Ok(())
    }

    /// Whether both install the same bytes.
    pub fn has_same_packages(&self, other: &Bundle) -> bool {
        self.packages.iter().map(|package| &package.sha256).eq(other.packages.iter().map(|package| &package.sha256))
    }
}

impl Package {
    /// Whether its licence must be accepted. A plan can be edited, so the licence's name counts too.
    pub fn needs_consent(&self) -> bool {
        self.proprietary || is_proprietary(&self.licence, "")
    }

    /// `NAME-VERSION-BUILD`
    pub fn stem(&self) -> &str {
        let name = self.file.rsplit('/').next().unwrap_or_default();
        name.trim_end_matches(".conda").trim_end_matches(".tar.bz2")
    }
}

/// How many bytes these are to download.
pub fn total_size(packages: &[Package]) -> u64 {
    packages.iter().fold(0, |sum, package| package.size.saturating_add(sum))
}

pub fn is_sha256(text: &str) -> bool {
    text.len() == 64 && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

fn is_plain(name: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "._-+!=".contains(c);
    !name.is_empty() && !name.starts_with(['.', '-']) && name.chars().all(is_allowed)
}

/// Whether a licence must be accepted: it is a vendor's own, or the package does not say.
pub fn is_proprietary(licence: &str, family: &str) -> bool {
    const SIGNS: [&str; 8] = ["proprietary", "licenseref-", "eula", "agreement", "nvidia", "intel", "issl", "unknown"];
    let text = format!("{licence} {family}").to_lowercase().replace("licenseref-public-domain", "");
    licence.eq_ignore_ascii_case("other") || SIGNS.iter().any(|sign| text.contains(sign))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vendors_licences_are_told_from_free_ones() {
        let vendors = ["LicenseRef-NVIDIA-End-User-License-Agreement", "NVIDIA End User License Agreement", "ISSL"];
        assert!(vendors.iter().chain(&["other", "unknown"]).all(|licence| is_proprietary(licence, "")));
        assert!(is_proprietary("Custom", "Proprietary"));
        let free = ["MIT", "GPL-3.0-only WITH GCC-exception-3.1", "LicenseRef-Public-Domain"];
        assert!(!free.iter().any(|licence| is_proprietary(licence, "Other")));
    }
}
