//! What a linker makes of one file: a shared library, an archive, or a script that names others.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use super::{LinkInput, Linker, LinkerKind};
use crate::formats::arch::Arch;
use crate::formats::elf::{ElfError, ElfKind};
use crate::formats::linker_script;
use crate::host::{FileError, FileKind};
use crate::search::Outcome;
use crate::text::os;

/// How many inputs one name may stand for, if each script on the way were as wide as this one.
const MAX_SCRIPT_INPUTS: usize = 4096;
/// The largest linker script, which is read again each time that it is named.
const MAX_SCRIPT_SIZE: usize = 256 << 10;

/// The product of the widths of the scripts that lead to a file. Each counts as two at least, so that none can loop.
#[derive(Clone, Copy)]
pub(super) struct Nesting(usize);

impl Nesting {
    pub const NONE: Nesting = Nesting(1);

    fn within(self, width: usize) -> Option<Nesting> {
        Some(Nesting(self.0 * width.max(2))).filter(|inner| inner.0 <= MAX_SCRIPT_INPUTS)
    }
}

impl Linker {
    /// What the linker makes of one candidate. The libraries that it stands for are added to `inputs`.
    pub(super) fn open(&self, path: &Path, nesting: Nesting, inputs: &mut Vec<LinkInput>) -> Outcome {
        let (arch, input) = match self.host.elf(path) {
            Ok(elf) if elf.is_program() && elf.arch == self.command.arch => {
                return Outcome::Fatal("is a program".into());
            }
            Ok(elf) => {
                (Some(elf.arch), (elf.kind == ElfKind::Library).then(|| LinkInput::Shared(path.to_owned(), elf)))
            }
            Err(FileError::Elf(ElfError::Damaged(Some(arch), _))) if arch != self.command.arch => (Some(arch), None),
            Err(FileError::Elf(ElfError::NotElf | ElfError::Empty)) => match self.host.archive(path) {
                Ok(Some(archive)) => (archive.arch, Some(LinkInput::Static(path.to_owned(), archive))),
                _ => return self.open_script(path, nesting, inputs),
            },
            Err(error @ FileError::NotRegular(FileKind::Directory)) if self.command.kind == LinkerKind::Bfd => {
                return Outcome::Unopened(error);
            }
            Err(error @ (FileError::Elf(_) | FileError::NotRegular(_))) => return Outcome::Fatal(error.to_string()),
            Err(error) => return Outcome::Unopened(error),
        };
        match arch.filter(|&arch| arch != self.command.arch) {
            Some(arch) => self.foreign(arch),
            None => {
                inputs.extend(input);
                Outcome::Found
            }
        }
    }

    fn foreign(&self, arch: Arch) -> Outcome {
        match self.command.kind {
            LinkerKind::Lld => Outcome::Fatal(format!("is for {arch}, and lld does not pass over such a file")),
            LinkerKind::Bfd | LinkerKind::Mold => Outcome::Foreign(arch),
        }
    }

    fn open_script(&self, path: &Path, nesting: Nesting, inputs: &mut Vec<LinkInput>) -> Outcome {
        let text = self.host.read(path).ok().filter(|text| text.len() <= MAX_SCRIPT_SIZE);
        let Some(names) = text.and_then(|text| linker_script::inputs(&text)) else {
            let kib = MAX_SCRIPT_SIZE >> 10;
            let is_large = self.host.stat(path).is_ok_and(|file| file.size > MAX_SCRIPT_SIZE as u64);
            let limit = if is_large { format!(" within the limit of {kib} KiB") } else { String::new() };
            return Outcome::Fatal(format!("is neither a library nor a usable linker script{limit}"));
        };
        let too_many =
            format!("is a linker script that leads to itself, or past the limit of {MAX_SCRIPT_INPUTS} inputs");
        let Some(inner) = nesting.within(names.len()) else { return Outcome::Fatal(too_many) };
        for name in &names {
            let beside = path.with_file_name(name);
            let mut search = |name: OsString| {
                let search = self.find_nested(&name, self.command.is_static, inner);
                inputs.extend(search.inputs);
                search.trace.attempts.last().map(|last| last.outcome.clone())
            };
            let outcome = match name.as_encoded_bytes().strip_prefix(b"-l") {
                Some(library) => search(os(library)),
                None if self.host.exists(&beside) => Some(self.open(&beside, inner, inputs)),
                None => search(OsString::from_iter([OsStr::new(":"), name])),
            };
            match outcome {
                Some(Outcome::Found) => {}
                Some(Outcome::Fatal(cause)) if cause == too_many => return Outcome::Fatal(cause),
                _ => return Outcome::Fatal(format!("is a linker script whose `{}` cannot be linked", name.display())),
            }
        }
        Outcome::Found
    }
}
