//! Static libraries.

use object::read::archive::ArchiveFile;
use rustc_hash::FxHashSet;

use super::Overrun;
use super::arch::Arch;
use super::elf::{Elf, ElfError};
use crate::fact::{Fact, Value};

/// What a linker learns from an archive without extracting anything.
#[derive(Debug)]
pub struct Archive {
    /// The architecture of its first member, if that is an ELF object.
    pub arch: Option<Arch>,
    /// The names in its index.
    pub defines: FxHashSet<Box<[u8]>>,
    /// Whether a part of its index was passed over.
    pub overrun: Overrun,
}

impl Archive {
    /// Reads the index, or gives `None` if the bytes are not an archive.
    pub fn parse(bytes: &[u8]) -> Option<Archive> {
        /// Enough for an ELF file header.
        const HEAD: usize = 64;
        let archive = ArchiveFile::parse(bytes).ok()?;
        let first = archive.members().next().and_then(|member| member.ok()?.data(bytes).ok());
        let arch = first.and_then(|data| match Elf::parse(Box::new(data[..data.len().min(HEAD)].to_vec())) {
            Ok(elf) => Some(elf.arch),
            Err(ElfError::Damaged(arch, _)) => arch,
            Err(_) => None,
        });
        let index = archive.symbols().ok()?.into_iter().flatten().map_while(Result::ok);
        let overrun = Overrun::default();
        let mut fits = overrun.name_budget(bytes.len());
        let index = index.take_while(move |symbol| fits(symbol.name().len()));
        Some(Archive { arch, defines: index.map(|symbol| symbol.name().into()).collect(), overrun })
    }
}

impl Archive {
    /// The facts about it, with the names that `is_wanted` takes.
    pub(crate) fn digest(&self, is_wanted: impl Fn(&[u8]) -> bool) -> Value {
        let mut names: Vec<_> = self.defines.iter().filter(|name| is_wanted(name)).map(|name| name.to_vec()).collect();
        names.sort();
        (self.arch, names).to_value()
    }
}

impl Fact for Archive {
    fn to_value(&self) -> Value {
        self.digest(|_| true)
    }

    fn from_value(value: &Value) -> Option<Archive> {
        let (arch, names): (_, Vec<Vec<u8>>) = Fact::from_value(value)?;
        Some(Archive { arch, defines: names.into_iter().map(Into::into).collect(), overrun: Overrun::default() })
    }
}
