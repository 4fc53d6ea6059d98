//! Writes data to stdout and everything else to stderr.

pub mod ci;
pub mod container;
pub mod environment;
pub mod file;
pub mod findings;
pub mod flags;
mod identity;
pub mod literal;
mod page;
pub mod probes;

use std::fmt::Display;
use std::io::{self, Write as _};
use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;

use page::printable;
pub use page::{BAD, Color, DOUBTFUL, FAINT, GOOD, HELPFUL, PLAIN, Page, STRONG};

/// The version of every JSON report. Keys may be added without changing it.
pub const SCHEMA: u32 = 1;

/// Writes to stdout.
pub fn print(bytes: &[u8]) -> Result<()> {
    crate::shrinking::ensure_steady()?;
    let mut stdout = io::stdout().lock();
    written(stdout.write_all(bytes).and_then(|()| stdout.flush()))
}

/// What a write to stdout came to. A reader that has stopped reading, as `head` does, is no error.
pub fn written(result: io::Result<()>) -> Result<()> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to stdout"),
    }
}

pub fn print_json(report: &impl Serialize) -> Result<()> {
    let mut json = serde_json::to_vec_pretty(report)?;
    json.push(b'\n');
    print(&json)
}

/// A path as a JSON string. Bytes that are not UTF-8 become U+FFFD.
pub fn lossy(path: &(impl AsRef<Path> + ?Sized)) -> String {
    path.as_ref().to_string_lossy().into_owned()
}

/// `1 package`, or `2 packages`.
pub fn counted(count: usize, noun: impl Display) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Tells the user something, on stderr.
pub fn say(message: impl Display) {
    Page::for_stderr().line(message).print_to_stderr();
}

/// Says on stderr what the command goes on in spite of.
pub fn warn(message: impl Display) {
    Page::for_stderr().put(DOUBTFUL, "warning").put(PLAIN, ": ").line(message).print_to_stderr();
}

/// Says on stderr why the command could not do its job.
pub fn complain(message: impl Display) {
    Page::for_stderr().put(BAD, "error").put(PLAIN, ": ").line(message).print_to_stderr();
}

/// Says on stderr what a snapshot was asked and does not hold.
pub fn mention_gaps(host: &oclenv::Host) {
    let gaps = oclenv::text::list(host.gaps());
    if !gaps.is_empty() {
        Page::for_stderr().note(format_args!("the snapshot lacks {gaps}")).print_to_stderr();
    }
}
