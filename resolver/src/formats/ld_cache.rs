//! glibc's `/etc/ld.so.cache`, in its old, new and combined formats.

use std::ffi::{OsStr, c_char};
use std::path::PathBuf;

use super::{Bytes, MAX_PATH, Overrun, until_nul_within};
use crate::fact::{Fact, Value, enum_fact, struct_fact};
use crate::text::os;

const OLD_MAGIC: &[u8] = b"ld.so-1.7.0";
const NEW_MAGIC: &[u8] = b"glibc-ld.so.cache1.1";
const OLD_ENTRY: usize = 12;
const NEW_ENTRY: usize = 24;
const MAX_FILE_NAME: usize = 255;
const EXTENSION_MAGIC: u32 = 0xeaa4_2174;
const HWCAPS_SECTION: u32 = 1;
/// In the high half of an entry's hardware capabilities: the low half indexes a `glibc-hwcaps` subdirectory.
const NAMES_HWCAPS: u32 = 1 << 30;

/// The table of libraries that `ldconfig` last saw.
pub struct LdCache {
    /// Whether a part of it has been passed over.
    pub overrun: Overrun,
    bytes: Bytes,
    entries: std::ops::Range<usize>,
    entry_size: usize,
    strings: usize,
    /// The entries of a cache from a snapshot, which has no bytes.
    recorded: Vec<CacheEntry>,
}

/// One library in the cache.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CacheEntry {
    /// Where it was.
    pub path: PathBuf,
    /// Its architecture: see [`Conventions::cache_flags`](super::arch::Conventions::cache_flags).
    pub flags: u32,
    /// Which processors it is for.
    pub hardware: Hardware,
}

/// The processors that a cached library is for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hardware {
    /// All of its architecture.
    Any,
    /// Those that support this subdirectory of `glibc-hwcaps`.
    Hwcaps(String),
    /// Those that support the legacy subdirectory that it is in, such as `tls`.
    Legacy,
}

impl LdCache {
    /// Finds the table. `None` means that glibc would ignore the file too.
    pub fn parse(bytes: Bytes) -> Option<LdCache> {
        let data = (*bytes).as_ref();
        let table = |start: usize, count: u32, size: usize| {
            Some(start..start.checked_add((count as usize).checked_mul(size)?).filter(|&end| end <= data.len())?)
        };
        let old = if data.starts_with(OLD_MAGIC) { Some(table(16, word(data, 12)?, OLD_ENTRY)?) } else { None };
        let new = old.as_ref().map_or(0, |old| old.end.next_multiple_of(8));
        let (entries, entry_size, strings) = if data.get(new..).is_some_and(|rest| rest.starts_with(NEW_MAGIC)) {
            (table(new + 48, word(data, new + 20)?, NEW_ENTRY)?, NEW_ENTRY, new)
        } else {
            old.map(|old| (old.clone(), OLD_ENTRY, old.end))?
        };
        Some(LdCache { overrun: Overrun::default(), bytes, entries, entry_size, strings, recorded: Vec::new() })
    }

    /// The entries for exactly this name, in the order in which glibc considers them.
    pub fn lookup(&self, name: &OsStr) -> Vec<CacheEntry> {
        self.starting_with(&[name.as_encoded_bytes(), b"\0"].concat())
    }

    /// The entries whose names start with `prefix`.
    pub fn starting_with(&self, prefix: &[u8]) -> Vec<CacheEntry> {
        let data = (*self.bytes).as_ref();
        let string = |offset: u32| data.get(self.strings + offset as usize..);
        // Names descend, and a digit sorts above all else. Numbers go by value, so bisection stops at the first one.
        let stem = &prefix[..prefix.iter().position(u8::is_ascii_digit).unwrap_or(prefix.len())];
        let rank = |byte: &u8| (byte.is_ascii_digit(), *byte as c_char);
        let order = |entry: &[u8]| {
            let name = word(entry, 4).and_then(string).unwrap_or_default();
            name.iter().take(stem.len()).map(rank).cmp(stem.iter().map(rank))
        };
        let table = &data[self.entries.clone()];
        let first = match self.entry_size {
            OLD_ENTRY => table.as_chunks::<OLD_ENTRY>().0.partition_point(|entry| order(entry).is_gt()),
            _ => table.as_chunks::<NEW_ENTRY>().0.partition_point(|entry| order(entry).is_gt()),
        };
        let entry = |entry: &[u8]| {
            string(word(entry, 4)?).filter(|name| name.starts_with(prefix))?;
            let hardware = match (word(entry, 16).unwrap_or(0), word(entry, 20).unwrap_or(0)) {
                (0, 0) => Hardware::Any,
                (index, high) if high & NAMES_HWCAPS != 0 => Hardware::Hwcaps(self.hwcaps_name(index)?),
                _ => Hardware::Legacy,
            };
            let path = self.overrun.string(string(word(entry, 8)?)?, MAX_PATH)?;
            Some(CacheEntry { path: os(path).into(), flags: word(entry, 0)?, hardware })
        };
        let mut fits = self.overrun.name_budget(data.len());
        table
            .chunks_exact(self.entry_size)
            .skip(first)
            .take_while(|entry| order(entry).is_eq())
            .filter_map(entry)
            .take_while(|entry| fits(entry.path.as_os_str().len()))
            .chain(
                self.recorded
                    .iter()
                    .filter(|it| [it.name().as_encoded_bytes(), b"\0"].concat().starts_with(prefix))
                    .cloned(),
            )
            .collect()
    }

    /// Its entries with the names that `is_wanted` takes.
    pub(crate) fn digest(&self, is_wanted: impl Fn(&OsStr) -> bool) -> Value {
        self.starting_with(b"").into_iter().filter(|entry| is_wanted(entry.name())).collect::<Vec<_>>().to_value()
    }

    fn hwcaps_name(&self, index: u32) -> Option<String> {
        let data = (*self.bytes).as_ref();
        let extension = data.get(word(data, self.strings + 32)? as usize..)?;
        let count = word(extension, 4).filter(|_| word(extension, 0) == Some(EXTENSION_MAGIC))?;
        let mut sections = extension[8..].chunks_exact(16).take(count.min(64) as usize);
        let section = sections.find(|section| word(section, 0) == Some(HWCAPS_SECTION))?;
        let name = word(data, word(section, 8)? as usize + index as usize * 4)?;
        // Unlike other strings, glibc counts these from the start of the file, in the combined format too.
        Some(String::from_utf8_lossy(until_nul_within(data.get(name as usize..)?, MAX_FILE_NAME)?).into_owned())
    }
}

impl CacheEntry {
    fn name(&self) -> &OsStr {
        self.path.file_name().unwrap_or_default()
    }
}

impl Fact for LdCache {
    fn to_value(&self) -> Value {
        self.digest(|_| true)
    }

    fn from_value(value: &Value) -> Option<LdCache> {
        let recorded = Fact::from_value(value)?;
        Some(LdCache {
            overrun: Overrun::default(),
            bytes: Box::new([]),
            entries: 0..0,
            entry_size: NEW_ENTRY,
            strings: 0,
            recorded,
        })
    }
}

struct_fact!(CacheEntry { path, flags, hardware });
enum_fact!(Hardware { Any, Hwcaps(name), Legacy });

fn word(bytes: &[u8], offset: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?))
}
