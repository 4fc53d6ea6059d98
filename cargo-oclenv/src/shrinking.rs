//! Starts a report again if a binary shrank under it, as it does when something is being installed.

use std::fmt;
use std::path::PathBuf;

use anyhow::Result;
use oclenv::host::{SHRANK, take_shrunken_file};

use crate::commands::Status;
use crate::output;

/// How many times a report is started again.
const MAX_RESTARTS: usize = 3;

#[derive(Debug)]
pub struct Shrunken(PathBuf);

/// Runs a command until no file shrinks under it. Only one that has called
/// [`read_on_if_files_shrink`](oclenv::host::read_on_if_files_shrink) lives to be run again.
pub fn repeat_until_steady(command: impl Fn() -> Result<Status>) -> Result<Status> {
    let run = || {
        let result = command();
        ensure_steady()?;
        result
    };
    for _ in 0..MAX_RESTARTS {
        match run() {
            Err(error) if error.is::<Shrunken>() => output::say(format_args!("note: {error}; starting again")),
            result => return result,
        }
    }
    run()
}

/// Fails if what has been worked out may rest on bytes that were gone.
pub fn ensure_steady() -> Result<(), Shrunken> {
    take_shrunken_file().map_or(Ok(()), |path| Err(Shrunken(path)))
}

impl fmt::Display for Shrunken {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {SHRANK}", self.0.display())
    }
}

impl std::error::Error for Shrunken {}
