//! What a crate asks for: a library, and its versions.

use super::catalog::{Kind, Library};
use super::error::BuildError;
use super::tables::{LIBRARIES, OPENCL_LEVELS, STACKS};
use super::version::Version;

/// The major, minor and patch number as one, so that a range of versions is a range of numbers.
type Ordinal = u128;

/// A library with an optional range of versions, such as `opencl@2.0`, `cudart` or `cuda@>=11.8,<13`.
#[derive(Clone, Debug)]
pub struct Need {
    /// The need as it was written.
    pub(super) text: String,
    pub(super) library: &'static Library,
    /// The oldest version that meets it.
    oldest: Ordinal,
    /// The oldest version that is too new.
    too_new: Ordinal,
}

impl Need {
    /// Reads a need. A stack stands for its runtime: `cuda` for `cudart`.
    pub fn parse(text: &str) -> Result<Need, BuildError> {
        let (name, versions) = text.split_once('@').unwrap_or((text, "*"));
        let Some(library) = library_named(&name.trim().to_lowercase()) else {
            return Err(BuildError::new(format!("`{name}` is not a GPU library that this script knows")));
        };
        let mut need = Need { text: text.into(), library, oldest: 0, too_new: Ordinal::MAX };
        for bound in versions.split(',') {
            // A lone number is a floor for OpenCL, and a series for the others. In a list, it is Cargo's `^`.
            let by_default = match library.kind {
                _ if bound.len() < versions.len() => "^",
                Kind::IcdLoader => ">=",
                _ => "=",
            };
            if need.narrow(bound.trim(), by_default).is_none() {
                return Err(BuildError::new(format!("`{versions}` is not a version or a range, in the need `{text}`")));
            }
        }
        Ok(need)
    }

    /// Applies one bound, such as `>=11.8`, as Cargo reads it. Gives `None` if it is malformed.
    fn narrow(&mut self, bound: &str, default_operator: &str) -> Option<()> {
        if matches!(bound, "*" | "x" | "X") {
            return Some(());
        }
        let version = Version::find(bound)?;
        let (operator, rest) = bound.split_once(version.to_string().as_str())?;
        let operator = match (operator.trim(), rest) {
            ("", "") => default_operator,
            ("", _) => "=",
            (operator, _) => operator,
        };
        if !matches!(rest, "" | ".*" | ".x" | ".X" | ".*.*" | ".x.x") {
            return None;
        }
        let (start, precision) = (ordinal(&version), version.precision());
        let (oldest, too_new) = match operator {
            "=" => (start, next_after(start, precision)),
            ">" => (next_after(start, precision), Ordinal::MAX),
            ">=" => (start, Ordinal::MAX),
            "<" => (0, start),
            "<=" => (0, next_after(start, precision)),
            "~" => (start, next_after(start, precision.min(2))),
            "^" => (start, next_after(start, 1)),
            _ => return None,
        };
        self.oldest = self.oldest.max(oldest);
        self.too_new = self.too_new.min(too_new);
        Some(())
    }

    /// Asks for the versions of `other` too, which is a need of the same library.
    pub(super) fn intersect(&mut self, other: Need) -> Result<(), BuildError> {
        if self.oldest.max(other.oldest) >= self.too_new.min(other.too_new) {
            let error = BuildError::new(format!("no version meets both {} and {}", self.text, other.text));
            return Err(error.with_help("enable only the features that ask for one of them".into()));
        }
        if other.oldest > self.oldest || !self.text.contains('@') {
            self.text = other.text;
        }
        self.oldest = self.oldest.max(other.oldest);
        self.too_new = self.too_new.min(other.too_new);
        Ok(())
    }

    /// Whether some version that begins with these numbers meets it: `12` may be `12.4`, but is not `13`.
    pub fn may_accept(&self, known: &Version) -> bool {
        let start = ordinal(known);
        self.oldest.max(start) < self.too_new.min(next_after(start, known.precision()))
    }

    /// The lowest level of OpenCL that meets it, if it asks for one. Every later loader has that level too.
    pub fn opencl_level(&self) -> Option<Version> {
        if self.library.kind != Kind::IcdLoader || !self.text.contains('@') {
            return None;
        }
        for &(major, minor, _) in OPENCL_LEVELS {
            let level = Version::new(major, minor);
            if (self.oldest..self.too_new).contains(&ordinal(&level)) {
                return Some(level);
            }
        }
        Version::find(&self.text)
    }
}

fn library_named(mut name: &str) -> Option<&'static Library> {
    for stack in STACKS {
        if stack.name == name {
            name = stack.runtime;
        }
    }
    LIBRARIES.iter().find(|library| library.name == name)
}

fn ordinal(version: &Version) -> Ordinal {
    (Ordinal::from(version.major()) << 64) | (Ordinal::from(version.minor()) << 32) | Ordinal::from(version.patch())
}

/// The first version that differs in one of the first `precision` numbers: 12.5.0 after 12.4, and 13.0.0 after 12.
fn next_after(version: Ordinal, precision: usize) -> Ordinal {
    let ignored_bits = 32 * 3_usize.saturating_sub(precision);
    ((version >> ignored_bits) + 1) << ignored_bits
}
