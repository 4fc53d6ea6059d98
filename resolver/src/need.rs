//! What the user asks for: a stack or a library, and its versions.

use std::fmt;
use std::str::FromStr;

use semver::VersionReq;

use crate::sdk::catalog::{self, Library, Stack};
use crate::{Level, Version};

/// A stack or one library, with an optional version: `opencl@2.0`, `cudart`, `cuda@>=11.8,<13`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Need {
    /// The stack that it belongs to.
    pub stack: Stack,
    /// The library that it names, or `None` for the whole stack.
    pub library: Option<&'static Library>,
    /// Whether the user or a binary asked for it. An implied need only judges what happens to be installed.
    pub stated: bool,
    versions: Option<(String, VersionReq)>,
}

/// Why a text is not a [`Need`].
#[derive(Clone, Debug, PartialEq)]
pub enum NeedError {
    /// No stack or library has this name.
    UnknownName(String),
    /// The text after `@`, and what is wrong with it.
    BadVersion(String, String),
}

impl Need {
    /// Any version of a whole stack.
    pub fn stack(stack: Stack) -> Need {
        Need { stack, library: None, stated: true, versions: None }
    }

    /// Any version of one library.
    pub fn library(library: &'static Library) -> Need {
        let whole_stack = library.name == library.stack.name();
        Need { library: (!whole_stack).then_some(library), ..Need::stack(library.stack) }
    }

    /// The same need, but asked for by nobody.
    pub fn implied(self) -> Need {
        Need { stated: false, ..self }
    }

    /// The same need, asked for.
    pub fn stated(self) -> Need {
        Need { stated: true, ..self }
    }

    /// The same stack or library at these versions, which are written as after `@`.
    pub(crate) fn at(&self, versions: impl fmt::Display) -> Option<Need> {
        format!("{}@{versions}", self.name()).parse().ok()
    }

    /// Every name that a need can have.
    pub fn names() -> Vec<&'static str> {
        let names =
            Stack::ALL.map(Stack::name).into_iter().chain(catalog::LIBRARIES.iter().map(|library| library.name));
        crate::text::distinct(names, |name| *name)
    }

    /// Its name, without the version.
    pub fn name(&self) -> &'static str {
        self.library.map_or(self.stack.name(), |library| library.name)
    }

    /// The library that a program links for this need.
    pub fn linked_library(&self) -> &'static Library {
        self.library.unwrap_or(self.stack.linked_library())
    }

    /// The library that must load for a program with this need to run.
    pub fn loaded_library(&self) -> &'static Library {
        self.library.unwrap_or(self.stack.loaded_library())
    }

    /// Whether a version was asked for.
    pub fn has_version(&self) -> bool {
        self.versions.is_some()
    }

    /// Whether `version` is one of those asked for.
    pub fn accepts(&self, version: &Version) -> bool {
        self.versions.as_ref().is_none_or(|(_, range)| range.matches(&to_semver(version)))
    }

    /// Whether some version that begins with these numbers is asked for: `12` may be `12.4`, but is not `13`.
    pub fn may_accept(&self, known: &Version) -> bool {
        let Some((_, range)) = &self.versions else { return true };
        let start = to_semver(known);
        let at_bounds = range.comparators.iter().flat_map(|bound| {
            let (minor, patch) = (bound.minor.unwrap_or(0), bound.patch.unwrap_or(0));
            [(minor, patch), (minor, patch.saturating_add(1)), (minor.saturating_add(1), 0)]
        });
        let mut completions = at_bounds.filter_map(|(minor, patch)| match known.precision() {
            1 => Some(semver::Version::new(start.major, minor, patch)),
            2 => Some(semver::Version::new(start.major, start.minor, patch)),
            _ => None,
        });
        range.matches(&start) || completions.any(|version| range.matches(&version))
    }

    /// Whether both ask for a version of the same thing, and none meets both. CUDA's libraries share their release.
    pub fn conflicts_with(&self, other: &Need) -> bool {
        let (Some((_, ours)), Some((_, theirs))) = (&self.versions, &other.versions) else { return false };
        let is_of_toolkit = |need: &Need| need.stack == Stack::Cuda && !need.linked_library().is_packaged_apart();
        let is_same = (self.stack, self.library) == (other.stack, other.library);
        // The lowest version that meets both is at a bound, or just past one.
        let near_bounds = ours.comparators.iter().chain(&theirs.comparators).flat_map(|bound| {
            let (major, minor, patch) = (bound.major, bound.minor.unwrap_or(0), bound.patch.unwrap_or(0));
            let [next_major, next_minor, next_patch] = [major, minor, patch].map(|number| number.saturating_add(1));
            [(0, 0, 0), (major, minor, patch), (major, minor, next_patch), (major, next_minor, 0), (next_major, 0, 0)]
        });
        let mut versions = near_bounds.map(|(major, minor, patch)| semver::Version::new(major, minor, patch));
        (is_same || (is_of_toolkit(self) && is_of_toolkit(other)))
            && !versions.any(|version| ours.matches(&version) && theirs.matches(&version))
    }

    /// The lowest OpenCL level that meets this need, if it names one.
    pub fn level(&self) -> Option<Level> {
        let (text, _) = self.versions.as_ref().filter(|_| self.stack == Stack::OpenCl)?;
        let known = Level::KNOWN.into_iter().find(|level| self.accepts(&level.version()));
        known.or_else(|| Version::find(text).map(|version| Level::of(&version)))
    }
}

fn to_semver(version: &Version) -> semver::Version {
    semver::Version::new(version.major().into(), version.minor().into(), version.patch().into())
}

impl FromStr for Need {
    type Err = NeedError;

    fn from_str(text: &str) -> Result<Need, NeedError> {
        let (name, versions) = text.split_once('@').map_or((text, None), |(name, rest)| (name, Some(rest.trim())));
        let is_named = |candidate: &str| candidate.eq_ignore_ascii_case(name.trim());
        let stack = Stack::ALL.into_iter().find(|stack| is_named(stack.name())).map(Need::stack);
        let library = || catalog::LIBRARIES.iter().copied().find(|library| is_named(library.name)).map(Need::library);
        let mut need = stack.or_else(library).ok_or_else(|| NeedError::UnknownName(name.to_owned()))?;
        if let Some(versions) = versions {
            let operator = match (versions.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.'), need.stack) {
                (false, _) => "",
                (true, Stack::OpenCl) => ">=",
                (true, _) => "=",
            };
            let range = VersionReq::parse(&format!("{operator}{versions}"))
                .map_err(|error| NeedError::BadVersion(versions.to_owned(), error.to_string()))?;
            need.versions = Some((versions.to_owned(), range));
        }
        Ok(need)
    }
}

impl fmt::Display for Need {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())?;
        self.versions.iter().try_for_each(|(text, _)| write!(f, "@{text}"))
    }
}

impl fmt::Display for NeedError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            NeedError::UnknownName(name) => write!(f, "`{name}` is not one of: {}", Need::names().join(", ")),
            NeedError::BadVersion(text, cause) => write!(f, "`{text}` is not a version or a range: {cause}"),
        }
    }
}

impl std::error::Error for NeedError {}

#[cfg(test)]
mod tests {
    use super::*;

    fn accepts(need: &str, version: &str) -> bool {
        need.parse::<Need>().unwrap().accepts(&Version::find(version).unwrap())
    }

    #[test]
    fn an_opencl_version_is_a_floor() {
        assert!(accepts("opencl@2.0", "3.0") && accepts("OpenCL@2", "2.0") && !accepts("opencl@2.0", "1.2"));
        assert_eq!("opencl@>1.2".parse::<Need>().unwrap().level(), Some(Level(200)));
        assert_eq!("opencl@4.0".parse::<Need>().unwrap().level(), Some(Level(400)));
    }

    #[test]
    fn other_versions_name_a_series_or_a_range() {
        assert!(accepts("cuda@12", "12.9") && !accepts("cuda@12", "13.0"));
        assert!(accepts("cudart@12.1", "12.1.105") && !accepts("cudart@12.1", "12.2"));
        assert!(accepts("cuda@>=11.8,<13", "11.8") && !accepts("cuda@>=11.8,<13", "13.0"));
    }

    #[test]
    fn numbers_that_are_not_known_may_be_any() {
        let may = |need: &str, known| need.parse::<Need>().unwrap().may_accept(&Version::find(known).unwrap());
        assert!(may("cuda@12.4", "12") && may("cuda@12.4.1", "12.4") && may("cuda@>11.7,<12", "11"));
        assert!(!may("cuda@12.4", "12.0") && !may("cuda@>=12.4", "11") && !may("cudnn@9.1.1", "9.1.0"));
    }

    #[test]
    fn mistakes_are_named() {
        assert_eq!("vulkan".parse::<Need>(), Err(NeedError::UnknownName("vulkan".into())));
        assert!(matches!("opencl@".parse::<Need>(), Err(NeedError::BadVersion(..))));
    }
}
