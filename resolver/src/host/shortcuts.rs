//! Answers that cost less than the full questions. A snapshot has only the full ones, so with a tape those are asked.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::files::{ByPath, TEXTS};
use super::{FileError, FileId, Host};
use crate::formats::c_header::Header;
use crate::memo::Memo;

/// How much of a long header is read first. A version stands near the top, and CUDA's headers are a megabyte long.
const HEAD: u64 = 32 << 10;
/// A directory of this size takes about as long to list as one search takes to ask about its names.
const SMALL_DIRECTORY: u64 = 16 << 10;

#[derive(Default)]
pub(super) struct Answers {
    header_heads: Memo<FileId, Option<Arc<Header>>>,
    readable: ByPath<()>,
    /// The names in small directories, in lower case, since some file systems ignore case.
    names: ByPath<Option<Arc<FxHashSet<OsString>>>>,
}

impl Host {
    /// The number that a C header first gives to a macro.
    pub fn header_number(&self, path: impl AsRef<Path>, name: &str) -> Option<i64> {
        let path = path.as_ref();
        let scan_head = || {
            let head = self.read_up_to(path, HEAD).ok()?;
            Some(Arc::new(Header::scan(&head[..memchr::memrchr(b'\n', &head)?])))
        };
        let long = self.stat(path).ok().filter(|file| file.size > HEAD && self.disk.tape.is_off());
        let in_head = long.and_then(|file| self.files.shortcuts.header_heads.get_or(&file.id, scan_head)?.number(name));
        in_head.or_else(|| self.header(path).ok()?.number(name))
    }

    /// Whether a text file can be read.
    pub fn check_readable(&self, path: &Path) -> Result<(), FileError> {
        let open = |path: &Path| self.check_text_size(path).and_then(|()| self.open(path)).map(drop);
        match self.disk.tape.is_off() && self.disk.imagined_file(path).is_none() {
            true => self.ask(&self.files.shortcuts.readable, path, open),
            false => {
                let recorded = self.played::<Arc<[u8]>>(TEXTS, &self.absolute(path));
                recorded.unwrap_or_else(|| self.read(path)).map(drop)
            }
        }
    }

    /// Whether `name` is certain to be missing from a directory of libraries.
    ///
    /// A search asks each of its directories for dozens of names, and on a network each is a round trip.
    pub fn surely_lacks(&self, dir: &Path, name: impl AsRef<OsStr>) -> bool {
        let name = name.as_ref();
        let is_plain = name.is_ascii() && !name.as_encoded_bytes().contains(&b'/');
        if !is_plain || !self.disk.tape.is_off() || self.disk.user().is_some() {
            return false;
        }
        let list = |dir: &Path| {
            // In a directory that cannot be searched, a name is denied rather than missing.
            let is_small = self.stat(dir)?.size <= SMALL_DIRECTORY && self.exists(dir.join("."));
            let names = is_small.then(|| self.list(dir).ok()).flatten();
            Ok(names.map(|names| Arc::new(names.iter().map(|name| name.to_ascii_lowercase()).collect())))
        };
        match self.ask(&self.files.shortcuts.names, dir, list) {
            Ok(names) => names.is_some_and(|names| !names.contains(&name.to_ascii_lowercase())),
            Err(error) => error == FileError::Missing,
        }
    }
}
