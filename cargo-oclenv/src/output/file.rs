//! Writes the user's own files.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};

const BYTE_ORDER_MARK: char = '\u{feff}';

/// Writes a file in one step, so that a job that is stopped leaves no half of one.
///
/// A link to it and its permissions stay. A pipe or a device is simply written to.
pub fn replace(file: &Path, bytes: &[u8]) -> Result<()> {
    write(file, bytes).with_context(|| format!("cannot write {}", file.display()))
}

/// The same as [`replace`], in a directory that is made if need be.
pub fn save(file: &Path, bytes: &[u8]) -> Result<()> {
    file.parent().map_or(Ok(()), fs::create_dir_all).with_context(|| format!("cannot write {}", file.display()))?;
    replace(file, bytes)
}

fn write(file: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::metadata(file).ok();
    if old.as_ref().map_or(file.is_symlink(), |old| !old.is_file()) {
        return fs::write(file, bytes);
    }
    let file = fs::canonicalize(file).or_else(|_| std::path::absolute(file))?;
    let dir = file.parent().unwrap_or(&file);

    // Unlike a temporary file, a new one is as open as the umask lets it be.
    let mut draft = tempfile::Builder::new().make_in(dir, |path| fs::File::create_new(path))?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.write_all(bytes)?;
    Ok(draft.persist(&file).map(drop)?)
}

/// An edited text with the byte order mark and the line endings that the original had.
pub fn styled_like(original: &str, edited: &str) -> String {
    let mark = original.chars().take(1).filter(|&first| first == BYTE_ORDER_MARK);
    let text = edited.trim_start_matches(BYTE_ORDER_MARK);
    let text = if original.contains("\r\n") { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text.into() };
    String::from_iter(mark) + &text
}
