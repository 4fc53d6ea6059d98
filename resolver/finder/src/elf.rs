//! Reads an ELF shared library's processor, dependencies and version nodes. The rest may be a gigabyte, and is skipped.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};

use super::system::{Processor, SharedLibrary};

const MAX_SECTION: usize = 64 << 20;
const ET_DYN: usize = 3;
const SHT_DYNAMIC: usize = 6;
const SHT_GNU_VERDEF: usize = 0x6fff_fffd;
const VER_FLG_BASE: usize = 1;
const DT_NEEDED: usize = 1;
const DT_SONAME: usize = 14;
const DT_RPATH: usize = 15;
const DT_RUNPATH: usize = 29;

/// The library in `file`, unless it is something else or is cut short.
pub fn read(file: File) -> Option<SharedLibrary> {
    let mut elf = Reader { file, word: 8, is_big_endian: false };
    let header = elf.bytes(0, 64)?;
    elf.word = if header[4] == 2 { 8 } else { 4 };
    elf.is_big_endian = header[5] == 2;
    if !header.starts_with(b"\x7fELF") || elf.number(&header, 16, 2)? != ET_DYN {
        return None;
    }
    let machine = elf.number(&header, 18, 2)? as u16;
    let mut library = SharedLibrary {
        processor: Processor { machine, is_64: elf.word == 8, is_big_endian: elf.is_big_endian },
        soname: None,
        needed: Vec::new(),
        run_path: String::new(),
        version_nodes: Vec::new(),
    };

    let word = elf.word;
    let (e_shoff, e_shnum) = (elf.number(&header, 24 + 2 * word, word)?, elf.number(&header, 36 + 3 * word, 2)?);
    let entry_size = 16 + 6 * word;
    let sections = elf.bytes(e_shoff, e_shnum * entry_size)?;
    let (mut dynamic, mut definitions) = (None, None);
    for index in 0..e_shnum {
        let section = &sections[index * entry_size..];
        match elf.number(section, 4, 4)? {
            SHT_DYNAMIC => dynamic = Some(section),
            SHT_GNU_VERDEF => definitions = Some(section),
            _ => {}
        }
    }
    let sh_link = elf.number(dynamic?, 8 + 4 * word, 4)?;
    let strings = elf.contents(sections.get(sh_link.checked_mul(entry_size)?..)?)?;
    elf.read_dynamic(&elf.contents(dynamic?)?, &strings, &mut library)?;
    if let Some(section) = definitions {
        elf.read_version_nodes(&elf.contents(section)?, &strings, &mut library)?;
    }
    Some(library)
}

struct Reader {
    file: File,
    /// The size of an address, in bytes.
    word: usize,
    is_big_endian: bool,
}

impl Reader {
    fn read_dynamic(&self, entries: &[u8], strings: &[u8], library: &mut SharedLibrary) -> Option<()> {
        for index in 0..entries.len() / (2 * self.word) {
            let entry = &entries[index * 2 * self.word..];
            let value = self.number(entry, self.word, self.word)?;
            match self.number(entry, 0, self.word)? {
                DT_NEEDED => library.needed.push(string_at(strings, value)?),
                DT_SONAME => library.soname = Some(string_at(strings, value)?),
                DT_RUNPATH => library.run_path = string_at(strings, value)?,
                DT_RPATH if library.run_path.is_empty() => library.run_path = string_at(strings, value)?,
                _ => {}
            }
        }
        Some(())
    }

    /// Each definition has the distance to its name's record, and to the next definition.
    fn read_version_nodes(&self, mut rest: &[u8], strings: &[u8], library: &mut SharedLibrary) -> Option<()> {
        loop {
            let (vd_flags, vd_aux) = (self.number(rest, 2, 2)?, self.number(rest, 12, 4)?);
            if vd_flags & VER_FLG_BASE == 0 {
                library.version_nodes.push(string_at(strings, self.number(rest, vd_aux, 4)?)?);
            }
            match self.number(rest, 16, 4)? {
                0 => return Some(()),
                vd_next => rest = rest.get(vd_next..)?,
            }
        }
    }

    /// What a section header describes.
    fn contents(&self, section: &[u8]) -> Option<Vec<u8>> {
        let sh_offset = self.number(section, 8 + 2 * self.word, self.word)?;
        self.bytes(sh_offset, self.number(section, 8 + 3 * self.word, self.word)?)
    }

    fn bytes(&self, offset: usize, size: usize) -> Option<Vec<u8>> {
        if size > MAX_SECTION {
            return None;
        }
        let (mut file, mut bytes) = (&self.file, vec![0; size]);
        file.seek(SeekFrom::Start(offset as u64)).ok()?;
        file.read_exact(&mut bytes).ok()?;
        Some(bytes)
    }

    fn number(&self, bytes: &[u8], offset: usize, size: usize) -> Option<usize> {
        let (field, mut number) = (bytes.get(offset..)?.get(..size)?, 0);
        for index in 0..size {
            let byte = if self.is_big_endian { field[index] } else { field[size - 1 - index] };
            number = (number << 8) | usize::from(byte);
        }
        Some(number)
    }
}

/// A name or a run path. The limit keeps a table that never ends its strings from being copied over and over.
fn string_at(strings: &[u8], offset: usize) -> Option<String> {
    const MAX_LENGTH: usize = 64 << 10;
    let text = std::ffi::CStr::from_bytes_until_nul(strings.get(offset..)?).ok()?.to_string_lossy();
    if text.len() > MAX_LENGTH {
        None
    } else {
        Some(text.into_owned())
    }
}
