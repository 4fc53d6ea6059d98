//! Writes the user's own files.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use toml_edit::{DocumentMut, Item, Table, TableLike};

use super::identity;

const BYTE_ORDER_MARK: char = '\u{feff}';

/// Writes a file, in one step where it can, so that a job that is stopped leaves no half of one.
///
/// Its owner, group, mode, attributes and links stay. A pipe, a device or an open descriptor is simply written to.
pub fn replace(file: &Path, bytes: &[u8]) -> Result<()> {
    write(file, bytes).with_context(|| format!("cannot write {}", file.display()))
}

/// The same as [`replace`], in a directory that is made if need be.
pub fn save(file: &Path, bytes: &[u8]) -> Result<()> {
    file.parent().map_or(Ok(()), fs::create_dir_all).with_context(|| format!("cannot write {}", file.display()))?;
    replace(file, bytes)
}

/// Refuses a file that [`replace`] would refuse, before anything is written.
pub fn ensure_writable(file: &Path) -> Result<()> {
    let checked = if file.is_file() { open_to_write(file).map(drop) } else { Ok(()) };
    checked.with_context(|| format!("cannot write {}", file.display()))
}

/// Waits until no other of our commands edits the files below `dir`, and keeps them out while the result lives.
///
/// The directory itself is locked, so that nothing is left behind. NFS cannot lock one, and then nobody is kept out.
pub fn lock_directory(dir: &Path) -> Option<File> {
    let handle = File::open(dir).ok()?;
    #[cfg(unix)]
    // SAFETY: the descriptor is open for the whole call.
    unsafe {
        libc::flock(std::os::fd::AsRawFd::as_raw_fd(&handle), libc::LOCK_EX);
    }
    Some(handle)
}

fn write(file: &Path, bytes: &[u8]) -> io::Result<()> {
    if let Some(mut stream) = identity::descriptor_at(file)? {
        return stream.write_all(bytes);
    }
    let old = match fs::metadata(file) {
        Ok(metadata) if metadata.is_file() => Some(open_to_write(file)?),
        Err(_) if !file.is_symlink() => None,
        _ => return fs::write(file, bytes),
    };
    let file = fs::canonicalize(file).or_else(|_| std::path::absolute(file))?;
    // Unlike a temporary file, a new one is as open as the umask lets it be.
    let draft = tempfile::Builder::new()
        .prefix(&draft_prefix(&file))
        .make_in(file.parent().unwrap_or(&file), |path| File::create_new(path));
    let (mut draft, old) = match (draft, old) {
        (Err(error), Some(old)) if error.kind() == io::ErrorKind::PermissionDenied => return overwrite(old, bytes),
        (draft, old) => (draft?, old),
    };
    let must_stay = match old {
        Some(old) if !identity::hand_over(&old, draft.as_file())? => Some(old),
        _ => None,
    };
    // Even a draft that is thrown away shows that the disk has room.
    draft.write_all(bytes)?;
    draft.as_file().sync_data()?;
    match must_stay {
        Some(old) => draft.close().and_then(|()| overwrite(old, bytes)),
        None => Ok(draft.persist(&file).map(drop)?),
    }
}

fn draft_prefix(file: &Path) -> String {
    format!(".{}.oclenv-draft-", file.file_name().unwrap_or_default().display())
}

/// Removes the drafts of `file` that a killed run has left. The caller must hold the lock that keeps other runs out.
pub fn remove_drafts(file: &Path) {
    let entries = fs::read_dir(file.with_file_name("")).into_iter().flatten().flatten();
    for draft in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(&draft_prefix(file))) {
        fs::remove_file(draft.path()).ok();
    }
}

/// Root can write to a file that is marked read-only, but the mark is meant for root too.
fn open_to_write(file: &Path) -> io::Result<File> {
    if fs::metadata(file)?.permissions().readonly() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    File::options().write(true).open(file)
}

fn overwrite(mut file: File, bytes: &[u8]) -> io::Result<()> {
    file.write_all(bytes)?;
    file.set_len(bytes.len() as u64)
}

/// The text of a TOML file, ready to be edited. An error does not quote it, since a line may hold a token.
pub fn editable(file: &Path, text: &str) -> Result<DocumentMut> {
    text.parse().map_err(|error: toml_edit::TomlError| {
        let before = &text.as_bytes()[..error.span().map_or(0, |span| span.start.min(text.len()))];
        let line = memchr::memchr_iter(b'\n', before).count() + 1;
        anyhow!("{} is not valid TOML: line {line}: {}", file.display(), error.message())
    })
}

/// The table at a path of keys, which is made if need be.
pub fn table_at<'a>(document: &'a mut DocumentMut, keys: &[&str]) -> Result<&'a mut dyn TableLike> {
    let mut table: &mut dyn TableLike = document.as_table_mut();
    for key in keys {
        let mut new = Table::new();
        new.set_implicit(true);
        if !table.contains_key(key) {
            table.insert(key, new.into());
        }
        let inner = table.get_mut(key).and_then(Item::as_table_like_mut);
        table = inner.with_context(|| format!("`{key}` must be a table"))?;
    }
    Ok(table)
}

/// An edited text with the byte order mark and the line endings that the original had.
pub fn styled_like(original: &str, edited: &str) -> String {
    let mark = original.chars().take(1).filter(|&first| first == BYTE_ORDER_MARK);
    let text = edited.trim_start_matches(BYTE_ORDER_MARK);
    let text = if original.contains("\r\n") { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text.into() };
    String::from_iter(mark) + &text
}
