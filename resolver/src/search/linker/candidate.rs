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

/// How deeply linker scripts may name one another.
const MAX_SCRIPT_DEPTH: usize = 4;

/// How many inputs of one script are followed.
const MAX_SCRIPT_INPUTS: usize = 16;

impl Linker {
    /// What the linker makes of one candidate. The libraries that it stands for are added to `inputs`.
    pub(super) fn open(&self, path: &Path, depth: usize, inputs: &mut Vec<LinkInput>) -> Outcome {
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
                _ => return self.open_script(path, depth, inputs),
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

    fn open_script(&self, path: &Path, depth: usize, inputs: &mut Vec<LinkInput>) -> Outcome {
        let names = self.host.read(path).ok().and_then(|text| linker_script::inputs(&text));
        let Some(names) = names.filter(|_| depth < MAX_SCRIPT_DEPTH) else {
            return Outcome::Fatal("is neither a library nor a usable linker script".into());
        };
        for name in names.iter().take(MAX_SCRIPT_INPUTS) {
            let beside = path.with_file_name(name);
            let mut search = |name: OsString| {
                let search = self.find_at_depth(&name, self.command.is_static, depth + 1);
                inputs.extend(search.inputs);
                search.trace.found().is_some()
            };
            let is_found = match name.as_encoded_bytes().strip_prefix(b"-l") {
                Some(library) => search(os(library)),
                None if self.host.exists(&beside) => self.open(&beside, depth + 1, inputs) == Outcome::Found,
                None => search(OsString::from_iter([OsStr::new(":"), name])),
            };
            if !is_found {
                return Outcome::Fatal(format!("is a linker script whose `{}` cannot be linked", name.display()));
            }
        }
        Outcome::Found
    }
}
