//! An ELF file as a snapshot holds it: what the dynamic loader reads, and the strings that were looked for.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Binding, Dynamic, Elf, ElfError, ElfKind, Versions};
use crate::fact::{Fact, Value, enum_fact, struct_fact};
use crate::formats::arch::Arch;

/// A symbol's name and its version index.
pub(super) type Symbol = (Vec<u8>, u16);

/// What stands in for a file's tables.
pub(super) struct Recorded {
    /// Each import, and when it is bound if it ever is.
    pub imports: Vec<(Symbol, Option<Binding>)>,
    /// Those of its definitions that anything asked for.
    pub exports: Vec<Symbol>,
    pub notes: BTreeMap<String, Vec<u8>>,
    pub versions_by_name: FxHashMap<Vec<u8>, Vec<u16>>,
}

impl Elf {
    /// The facts about it, with the exports that `is_wanted` takes.
    pub(crate) fn digest(&self, is_wanted: impl Fn(&[u8]) -> bool) -> Value {
        let (symbols, sought) = (self.symbols(), self.sought.lock().unwrap().clone());
        let bindings = symbols.bindings();
        let imports = symbols.imports().map(|import| {
            let version = import.version.map_or(1, |need| need.index);
            ((import.name.bytes.to_vec(), version), bindings.get(&import.index).copied())
        });
        let exports =
            symbols.definitions().filter(|(name, _)| is_wanted(name)).map(|(name, version)| (name.to_vec(), version));
        let (notes, marks): (Vec<_>, Vec<_>) = sought.into_iter().partition(|text| text.starts_with(NOTE));
        let notes = notes.into_iter().filter_map(|name| Some((name.clone(), self.section(&name)?.to_vec())));
        Value::map([
            ("arch", self.arch.to_value()),
            ("kind", self.kind.to_value()),
            ("dynamic", self.dynamic.to_value()),
            ("header_flaw", self.header_flaw.to_value()),
            ("versions", self.versions().to_value()),
            ("imports", imports.collect::<Vec<_>>().to_value()),
            ("exports", exports.collect::<Vec<_>>().to_value()),
            ("notes", notes.collect::<BTreeMap<_, _>>().to_value()),
            ("strings", Value::Text(self.strings_with(&marks))),
        ])
    }
}

/// How the names of the only sections that are kept begin.
pub(super) const NOTE: &str = ".note.";

impl Fact for Elf {
    fn to_value(&self) -> Value {
        self.digest(|_| true)
    }

    fn from_value(value: &Value) -> Option<Elf> {
        fn field<T: Fact>(value: &Value, name: &str) -> Option<T> {
            T::from_value(value.get(name)?)
        }
        let exports: Vec<Symbol> = field(value, "exports")?;
        let mut versions_by_name = FxHashMap::<_, Vec<_>>::default();
        exports.iter().for_each(|(name, version)| versions_by_name.entry(name.clone()).or_default().push(*version));
        let recorded =
            Recorded { imports: field(value, "imports")?, exports, notes: field(value, "notes")?, versions_by_name };
        Some(Elf {
            kind: field(value, "kind")?,
            header_flaw: field(value, "header_flaw")?,
            bytes: Box::new(field::<Vec<u8>>(value, "strings")?),
            versions: field::<Versions>(value, "versions")?.into(),
            recorded: Some(Box::new(recorded)),
            ..Elf::imagined_program(field(value, "arch")?, field(value, "dynamic")?)
        })
    }
}

struct_fact!(Arch { machine, is_64, big_endian });
struct_fact!(Dynamic { interpreter, soname, needed, rpath, runpath, no_default_libs, bind_now });
enum_fact!(ElfKind { Executable, Pie, Library, Unloadable });
enum_fact!(ElfError { Empty, NotElf, Damaged(arch, cause) });
enum_fact!(Binding { AtLoad, Lazy });
