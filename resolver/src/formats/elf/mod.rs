//! ELF files as a dynamic loader sees them: through program headers, since sections may be stripped.

mod constants;
mod link_stub;
mod parse;
mod recorded;
mod symbols;
mod versions;

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::fmt;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Mutex, OnceLock};

use object::Endianness;
use object::elf::{FileHeader32, FileHeader64};

pub use link_stub::link_stub;
pub use symbols::{Binding, Import, SymbolName, Symbols};
pub use versions::{VersionNeed, Versions};

use super::arch::Arch;
use super::{Bytes, Overrun, Sweep};

/// One ELF file.
pub struct Elf {
    /// What it runs on.
    pub arch: Arch,
    /// What it can be used as.
    pub kind: ElfKind,
    /// What it tells the dynamic loader. All empty in a static file.
    pub dynamic: Dynamic,
    /// What glibc objects to in its header, though linkers and musl may not.
    pub header_flaw: Option<&'static str>,
    /// Whether a part of it has been passed over.
    pub overrun: Overrun,
    bytes: Bytes,
    tables: parse::Tables,
    versions: OnceLock<Versions>,
    /// The notes and strings that have been looked for, which a snapshot keeps.
    sought: Mutex<BTreeSet<String>>,
    /// In a file from a snapshot, whose bytes are only those strings.
    recorded: Option<Box<recorded::Recorded>>,
}

/// What an ELF file can be used as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ElfKind {
    /// A program at a fixed address.
    Executable,
    /// A position-independent program.
    Pie,
    /// A shared library.
    Library,
    /// An object file, a core dump, or a library's detached debugging information.
    Unloadable,
}

/// The interpreter and the dynamic section.
#[derive(Clone, Debug, Default)]
pub struct Dynamic {
    /// `PT_INTERP`.
    pub interpreter: Option<PathBuf>,
    /// `DT_SONAME`.
    pub soname: Option<OsString>,
    /// `DT_NEEDED`, in order.
    pub needed: Vec<OsString>,
    /// `DT_RPATH`, unless a `DT_RUNPATH` overrides it.
    pub rpath: Option<OsString>,
    /// `DT_RUNPATH`.
    pub runpath: Option<OsString>,
    /// Linked with `-z nodefaultlib`.
    pub no_default_libs: bool,
    /// Linked with `-z now`.
    pub bind_now: bool,
}

impl Dynamic {
    /// The run path that counts, after the name of its tag.
    pub fn run_path(&self) -> Option<(&'static str, &OsStr)> {
        [("RUNPATH", &self.runpath), ("RPATH", &self.rpath)]
            .into_iter()
            .find_map(|(tag, list)| Some((tag, list.as_deref()?)))
    }
}

/// Why bytes are not a usable ELF file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ElfError {
    /// There are none.
    Empty,
    /// They do not begin as ELF does.
    NotElf,
    /// They begin as ELF does, for this architecture if the header says so much.
    Damaged(Option<Arch>, &'static str),
}

impl Elf {
    /// Reads the headers and the dynamic section. Symbols and versions are read when they are asked for.
    pub fn parse(bytes: Bytes) -> Result<Elf, ElfError> {
        let data = (*bytes).as_ref();
        let parsed = match data {
            [] => Err(ElfError::Empty),
            [0x7f, b'E', b'L', b'F', 2, ..] => parse::file::<FileHeader64<Endianness>>(data),
            [0x7f, b'E', b'L', b'F', ..] => parse::file::<FileHeader32<Endianness>>(data),
            _ => Err(ElfError::NotElf),
        }?;
        let parse::Parsed { arch, kind, dynamic, header_flaw, tables } = parsed;
        let (overrun, versions, sought, recorded) = Default::default();
        Ok(Elf { arch, kind, dynamic, header_flaw, overrun, bytes, tables, versions, sought, recorded })
    }

    /// A program that does not exist yet, and has no symbols.
    pub fn imagined_program(arch: Arch, dynamic: Dynamic) -> Elf {
        let (bytes, tables) = (Box::new([]), parse::Tables::default());
        let (overrun, versions, sought, recorded) = Default::default();
        Elf { arch, kind: ElfKind::Pie, dynamic, header_flaw: None, overrun, bytes, tables, versions, sought, recorded }
    }

    /// Whether it is started, rather than loaded into something else.
    pub fn is_program(&self) -> bool {
        matches!(self.kind, ElfKind::Executable | ElfKind::Pie)
    }

    /// The symbol versions that it defines and needs.
    pub fn versions(&self) -> &Versions {
        self.versions.get_or_init(|| Versions::read(self))
    }

    /// Its dynamic symbols.
    pub fn symbols(&self) -> Symbols<'_> {
        Symbols::new(self)
    }

    /// Whether `dlsym` would find this name in it.
    pub fn exports(&self, name: &str) -> bool {
        self.symbols().defines_default(&SymbolName::new(name.as_bytes()))
    }

    /// The contents of the section with this name.
    pub fn section(&self, name: &str) -> Option<&[u8]> {
        if let Some(recorded) = &self.recorded {
            return recorded.notes.get(name).map(Vec::as_slice);
        }
        let section = self.data().get(self.section_range(name)?)?;
        self.sought.lock().unwrap().extend(name.starts_with(recorded::NOTE).then(|| name.to_owned()));
        Some(section)
    }

    /// Begins a pass over one of its sections.
    pub(crate) fn sweep(&self) -> Sweep<'_> {
        Sweep::over(&*self.bytes)
    }

    fn section_range(&self, name: &str) -> Option<Range<usize>> {
        match self.arch.is_64 {
            true => parse::section::<FileHeader64<Endianness>>(self.data(), name),
            false => parse::section::<FileHeader32<Endianness>>(self.data(), name),
        }
    }

    fn data(&self) -> &[u8] {
        (*self.bytes).as_ref()
    }

    fn endian(&self) -> Endianness {
        if self.arch.big_endian { Endianness::Big } else { Endianness::Little }
    }

    /// The file from the start of a table onwards, or nothing if it has no such table.
    fn table(&self, start: Option<usize>) -> &[u8] {
        start.and_then(|start| self.data().get(start..)).unwrap_or_default()
    }

    fn string(&self, offset: u32, limit: usize) -> Option<&[u8]> {
        self.overrun.string(self.table(self.tables.strings).get(offset as usize..)?, limit)
    }
}

impl fmt::Debug for Elf {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:?} for {}: {:?}", self.kind, self.arch, self.dynamic)
    }
}

impl fmt::Display for ElfError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            ElfError::Empty => f.write_str("is empty"),
            ElfError::NotElf => f.write_str("is not an ELF file"),
            ElfError::Damaged(_, cause) => write!(f, "is a damaged ELF file: {cause}"),
        }
    }
}
