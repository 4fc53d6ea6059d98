//! One way to repair a finding.

use std::ffi::OsString;
use std::path::PathBuf;

/// One way to repair a finding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    /// What to do.
    pub summary: String,
    /// The command that does it in a POSIX shell, if one does.
    pub command: Option<String>,
    /// Whether it takes an administrator.
    pub needs_root: bool,
    pub(crate) remedy: Option<Remedy>,
}

/// What a fix comes down to, so that the resolver can do it through a view.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Remedy {
    /// The dynamic loader must find this file for this name.
    Load(OsString, PathBuf),
    /// The same, against an `RPATH`.
    Preload(PathBuf),
    /// These entries must leave this list.
    Remove(String, Vec<PathBuf>),
    /// `PATH` must hold this directory.
    Reach(PathBuf),
    /// This variable must have this value.
    Set(String, OsString),
}

impl Fix {
    /// Something that the user does by hand.
    pub fn advice(summary: impl Into<String>) -> Fix {
        Fix { summary: summary.into(), command: None, needs_root: false, remedy: None }
    }

    /// A command for the user's own shell.
    pub fn command(summary: impl Into<String>, command: impl Into<String>) -> Fix {
        Fix { command: Some(command.into()), ..Fix::advice(summary) }
    }

    /// This fix and then another, as one.
    pub fn and_then(self, next: Fix) -> Fix {
        Fix {
            summary: format!("{}, and {}", self.summary, next.summary),
            command: self.command.zip(next.command).map(|(first, second)| format!("{first} && {second}")),
            needs_root: self.needs_root || next.needs_root,
            remedy: None,
        }
    }

    pub(super) fn with_remedy(self, remedy: Remedy) -> Fix {
        Fix { remedy: Some(remedy), ..self }
    }

    /// The same fix, for an administrator.
    pub fn as_root(self) -> Fix {
        Fix { needs_root: true, ..self }
    }
}
