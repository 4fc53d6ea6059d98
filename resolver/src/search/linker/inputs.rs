//! The libraries that a linker's command line names.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::candidate::Nesting;
use super::{LinkInput, LinkSearch, Linker};
use crate::formats::compiler_line::{Role, linker_option};
use crate::formats::elf::SymbolName;
use crate::search::{Source, Trace};

/// One `-l`, or one file.
#[derive(Clone, Debug)]
pub struct NamedInput {
    /// The compiler's argument that stands for it: a library or an input.
    pub role: Role,
    /// Whether only an archive will do.
    pub is_static: bool,
    /// What the linker finds for it.
    pub search: LinkSearch,
}

impl Linker {
    /// What each `-l` and each file of this command, program first, leads to.
    pub fn named_inputs(&self, words: &[OsString]) -> Vec<NamedInput> {
        let (mut inputs, mut is_static, mut pushed) = (Vec::new(), false, Vec::new());
        let mut words = words.iter().skip(1);
        while let Some(word) = words.next() {
            let Some((option, attached)) = linker_option(word) else {
                let search = self.open_file(Path::new(word));
                inputs.push(NamedInput { role: Role::Input(word.into()), is_static, search });
                continue;
            };
            let value = || attached.or_else(|| words.next().cloned()).unwrap_or_default();
            match option.as_encoded_bytes() {
                b"l" | b"library" => {
                    let name = value();
                    let search = self.find_nested(&name, is_static, Nesting::NONE);
                    inputs.push(NamedInput { role: Role::Library(name), is_static, search });
                }
                b"static" | b"Bstatic" | b"dn" | b"non_shared" => is_static = true,
                b"Bdynamic" | b"dy" | b"call_shared" => is_static = false,
                b"push-state" => pushed.push(is_static),
                b"pop-state" => is_static = pushed.pop().unwrap_or(is_static),
                // Their values can be the names of libraries.
                b"o" | b"plugin" | b"soname" | b"h" | b"dynamic-linker" | b"exclude-libs" => drop(value()),
                _ => {}
            }
        }
        inputs
    }

    /// What the linker makes of a file that is named by its path.
    pub fn open_file(&self, path: &Path) -> LinkSearch {
        let mut search = LinkSearch { trace: Trace::new(path), inputs: Vec::new() };
        let outcome = self.open(path, Nesting::NONE, &mut search.inputs);
        search.trace.record(path.to_owned(), &Source::Path, outcome);
        search
    }
}

impl LinkInput {
    /// Where it is.
    pub fn path(&self) -> &PathBuf {
        let (LinkInput::Shared(path, _) | LinkInput::Static(path, _)) = self;
        path
    }

    /// Whether it resolves a reference to `name`, or to `name@node`. Linkers take no unversioned symbol for that.
    pub fn resolves(&self, name: &str, node: Option<&str>) -> bool {
        let symbol = SymbolName::new(name.as_bytes());
        match (self, node) {
            (LinkInput::Shared(_, elf), None) => elf.symbols().defines_default(&symbol),
            (LinkInput::Shared(_, elf), _) => elf.versions().is_versioned && elf.symbols().satisfies(&symbol, node),
            (LinkInput::Static(_, archive), _) => node.is_none() && archive.defines.contains(symbol.bytes),
        }
    }
}
