//! Dynamic symbols, looked up through the file's own hash table so that a large library costs little.

use object::elf::{self, Sym32, Sym64};
use object::read::elf::Sym;
use object::{Endian, Endianness, ReadRef};
use rustc_hash::FxHashMap;

use super::{Elf, VersionNeed};

/// The bit of a version index that marks `name@node`, as against the default `name@@node`.
const HIDDEN: u16 = 0x8000;
/// Where a hash chain is cut off, so that a damaged one cannot loop. Real ones hold a handful of symbols.
const MAX_CHAIN: usize = 4096;
const LONG_CHAIN: &str = "more symbols in one hash chain than the limit";
/// The longest name of a symbol. Those of C++ templates reach tens of kilobytes.
const MAX_NAME: usize = 1 << 20;

/// A name to look up, hashed once.
pub struct SymbolName<'a> {
    /// The name.
    pub bytes: &'a [u8],
    gnu_hash: u32,
}

impl<'a> SymbolName<'a> {
    /// Hashes the name.
    pub fn new(bytes: &'a [u8]) -> Self {
        // The GNU hash, eight bytes a step: C++ names are long, and this is the hottest loop of a check.
        let (words, rest) = bytes.as_chunks();
        let step = |hash: u32, &byte: &u8| hash.wrapping_mul(33).wrapping_add(byte.into());
        let eight_steps = |hash: u32, word: &[u8; 8]| {
            let (word, bytes, pairs) = (u64::from_le_bytes(*word), 0x00ff_00ff_00ff_00ff, 0x0000_ffff_0000_ffff);
            let twos = (word & bytes) * 33 + (word >> 8 & bytes);
            let fours = (twos & pairs) * 33u64.pow(2) + (twos >> 16 & pairs);
            let append = |hash: u32, four: u64| hash.wrapping_mul(33u32.pow(4)).wrapping_add(four as u32);
            append(append(hash, fours), fours >> 32)
        };
        SymbolName { bytes, gnu_hash: rest.iter().fold(words.iter().fold(5381, eight_steps), step) }
    }
}

/// A symbol that a file needs from another.
pub struct Import<'a> {
    /// Its name.
    pub name: SymbolName<'a>,
    /// The version node that it asks for.
    pub version: Option<&'a VersionNeed>,
    /// Its place in the symbol table.
    pub index: u32,
}

/// When the dynamic loader looks an import up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Binding {
    /// As the file loads.
    AtLoad,
    /// At the first call, unless everything is bound at load.
    Lazy,
}

/// A file's dynamic symbol table.
pub struct Symbols<'a> {
    elf: &'a Elf,
    endian: Endianness,
    entries: &'a [u8],
    strings: &'a [u8],
    version_indices: &'a [u8],
    gnu_hash: Option<GnuHash<'a>>,
}

struct GnuHash<'a> {
    first_hashed: u32,
    bloom_shift: u32,
    bloom: &'a [u8],
    buckets: &'a [u8],
    chains: &'a [u8],
}

struct Entry {
    name: u32,
    bind: elf::SymbolBind,
    is_defined: bool,
}

impl<'a> Symbols<'a> {
    pub(super) fn new(elf: &'a Elf) -> Self {
        let (endian, tables) = (elf.endian(), &elf.tables);
        let gnu_hash = || {
            let table = elf.table(tables.gnu_hash);
            let header: &elf::GnuHashHeader<Endianness> = table.read_at(0).ok()?;
            let bloom_size = header.bloom_count.get(endian) as usize * if elf.arch.is_64 { 8 } else { 4 };
            let (bloom, rest) = table[size_of_val(header)..].split_at_checked(bloom_size)?;
            let (buckets, chains) = rest.split_at_checked(header.bucket_count.get(endian) as usize * 4)?;
            let (first_hashed, bloom_shift) = (header.symbol_base.get(endian), header.bloom_shift.get(endian));
            (bloom_size > 0 && !buckets.is_empty()).then_some(GnuHash {
                first_hashed,
                bloom_shift,
                bloom,
                buckets,
                chains,
            })
        };
        let (entries, strings) = (elf.table(tables.symbols), elf.table(tables.strings));
        Symbols { elf, endian, entries, strings, version_indices: elf.table(tables.versym), gnu_hash: gnu_hash() }
    }

    /// The symbols that must be found elsewhere. Weak ones need not be, and are left out.
    pub fn imports(&self) -> impl Iterator<Item = Import<'a>> {
        // A library lists all its imports ahead of its hashed symbols. A program does not, nor does an empty table.
        let first_hashed = self.gnu_hash.as_ref().map_or(0, |hash| hash.first_hashed);
        let unhashed = if self.elf.is_program() || self.elf.dynamic.interpreter.is_some() { 0 } else { first_hashed };
        let mut relocated = Vec::new();
        if unhashed <= 1 {
            let copy = self.elf.arch.conventions().map(|known| known.copy_relocation);
            relocated.extend(self.relocations().map(|(index, kind, _)| (index, Some(kind) == copy)));
            relocated.sort_unstable_by_key(|&(index, is_copy)| (index, !is_copy));
            relocated.dedup_by_key(|(index, _)| *index);
        }
        let listed = (1..unhashed).take_while(|&index| self.entry(index).is_some()).map(|index| (index, false));
        let recorded = self.elf.recorded.iter().flat_map(|recorded| (0..).zip(&recorded.imports));
        let recorded = recorded.map(|(index, ((name, version), _))| Import {
            name: SymbolName::new(name),
            version: self.elf.versions().need_at(*version),
            index,
        });
        let mut name_of = self.names();
        let read = listed.chain(relocated).filter_map(move |(index, is_copy)| {
            let entry =
                self.entry(index).filter(|entry| entry.bind == elf::STB_GLOBAL && (is_copy || !entry.is_defined))?;
            let version = self.elf.versions().need_at(self.version_index(index) & !HIDDEN);
            Some(Import { name: SymbolName::new(name_of(&entry)?), version, index })
        });
        read.chain(recorded)
    }

    /// When each symbol that a relocation names is looked up, by its index. The others never are.
    pub fn bindings(&self) -> FxHashMap<u32, Binding> {
        let recorded = self.elf.recorded.iter().flat_map(|recorded| (0..).zip(&recorded.imports));
        let mut bindings: FxHashMap<_, _> =
            recorded.filter_map(|(index, (_, binding))| Some((index, (*binding)?))).collect();
        for (index, _, binding) in self.relocations() {
            bindings.entry(index).and_modify(|known: &mut Binding| *known = binding.min(*known)).or_insert(binding);
        }
        bindings
    }

    /// Whether glibc binds a reference to `name`, or to `name@node`, to this file.
    pub fn satisfies(&self, name: &SymbolName, node: Option<&str>) -> bool {
        self.any_definition(name, |index| self.binds(node, index))
    }

    /// Drops the imports that bind to this file. A loader that does not go by versions takes default definitions.
    ///
    /// A lookup in a large library is a series of cache misses. Each step is taken for all names, so that they overlap.
    pub fn drop_satisfied(&self, imports: &mut Vec<Import>, goes_by_versions: bool) {
        if self.elf.recorded.is_some() {
            return imports.retain(|import| match goes_by_versions {
                true => !self.satisfies(&import.name, import.version.map(|need| need.name.as_str())),
                false => !self.defines_default(&import.name),
            });
        }
        let names = imports.iter().map(|import| &import.name).enumerate();
        let mut candidates = Vec::new();
        match &self.gnu_hash {
            Some(hash) => {
                let plausible = names.filter(|(_, name)| self.passes_bloom(hash, name.gnu_hash));
                let chains: Vec<_> = plausible.map(|(at, name)| (at, name, self.gnu_bucket(hash, name))).collect();
                for (at, name, first) in chains {
                    candidates.extend(self.same_hash(hash, first, name).map(|index| (at, index)));
                }
            }
            None => candidates
                .extend(names.flat_map(|(at, name)| self.sysv_chain(name.bytes).map(move |index| (at, index)))),
        }
        if candidates.is_empty() {
            return;
        }
        let read = |(at, index)| Some((at, self.defined_name(index)?, self.version_index(index)));
        let mut definitions: Vec<_> = candidates.into_iter().filter_map(read).collect();
        // Testing the terminator alone fetches each name ahead of its comparison.
        definitions.retain(|&(at, name, _)| name.get(imports[at].name.bytes.len()) == Some(&0));
        let mut is_satisfied = vec![false; imports.len()];
        for (at, name, version) in definitions {
            let node = imports[at].version.map(|need| need.name.as_str());
            let fits = if goes_by_versions { self.binds(node, version) } else { version & HIDDEN == 0 };
            is_satisfied[at] |= fits && name.starts_with(imports[at].name.bytes);
        }
        let mut is_satisfied = is_satisfied.into_iter();
        imports.retain(|_| is_satisfied.next() == Some(false));
    }

    /// Whether glibc binds a reference that asks for `node` to a definition with this version index.
    fn binds(&self, node: Option<&str>, index: u16) -> bool {
        /// With no node asked for, the first one counts even if it is not the default.
        const FIRST_NODE: u16 = 2;
        match (node, self.elf.versions().name_at(index & !HIDDEN)) {
            (Some(wanted), Some(actual)) => wanted == actual,
            (Some(_), None) => index & HIDDEN == 0,
            (None, _) => index & HIDDEN == 0 || index & !HIDDEN <= FIRST_NODE,
        }
    }

    /// Whether this file has a default definition of `name`: all that musl, `dlsym` and linkers look for.
    pub fn defines_default(&self, name: &SymbolName) -> bool {
        self.any_definition(name, |index| index & HIDDEN == 0)
    }

    /// The version node of the default definition of `name`.
    pub fn node_of(&self, name: &SymbolName) -> Option<&'a str> {
        let mut node = None;
        self.any_definition(name, |index| {
            node = self.elf.versions().name_at(index);
            index & HIDDEN == 0
        });
        node
    }

    /// The names that it defines, less those of its version nodes. This reads the whole table.
    pub fn exports(&self) -> impl Iterator<Item = &'a [u8]> {
        let is_node = |name, version| self.elf.versions().name_at(version).map(str::as_bytes) == Some(name);
        self.definitions().filter(move |&(name, version)| !is_node(name, version)).map(|(name, _)| name)
    }

    /// Each symbol that other files can bind to, with its version index.
    pub(super) fn definitions(&self) -> impl Iterator<Item = (&'a [u8], u16)> {
        let count = match &self.gnu_hash {
            Some(hash) => {
                let last_chain = (0..).map_while(|at| self.word(hash.buckets, at)).max().unwrap_or(0);
                self.gnu_chain(hash, last_chain).last().map_or(0, |(index, _)| index.saturating_add(1))
            }
            None => self.word(self.elf.table(self.elf.tables.sysv_hash), 1).unwrap_or(0),
        };
        let mut name_of = self.names();
        let read = (1..count).map_while(|index| Some((index, self.entry(index)?))).filter_map(move |(index, entry)| {
            let name = name_of(&entry).filter(|_| entry.is_defined && entry.bind != elf::STB_LOCAL)?;
            Some((name, self.version_index(index)))
        });
        let recorded = self.elf.recorded.iter().flat_map(|recorded| &recorded.exports);
        read.chain(recorded.map(|(name, version)| (&name[..], *version)))
    }

    /// Reads the names of one pass over the table, until they add up to more than the file can hold.
    fn names(&self) -> impl FnMut(&Entry) -> Option<&'a [u8]> + use<'a> {
        let (elf, mut fits, mut is_spent) = (self.elf, self.elf.overrun.name_budget(self.elf.data().len()), false);
        move |entry| {
            let name = (!is_spent).then(|| elf.string(entry.name, MAX_NAME))?;
            is_spent = !fits(name.map_or(MAX_NAME, <[u8]>::len));
            name
        }
    }

    /// Whether `accept` takes the version index of some definition of `name`.
    fn any_definition(&self, name: &SymbolName, mut accept: impl FnMut(u16) -> bool) -> bool {
        if let Some(recorded) = &self.elf.recorded {
            return recorded.versions_by_name.get(name.bytes).into_iter().flatten().copied().any(accept);
        }
        let matches = |index| {
            let after_name = self.defined_name(index).and_then(|defined| defined.strip_prefix(name.bytes));
            after_name.is_some_and(|rest| rest.first() == Some(&0)) && accept(self.version_index(index))
        };
        match &self.gnu_hash {
            Some(hash) if !self.passes_bloom(hash, name.gnu_hash) => false,
            Some(hash) => self.same_hash(hash, self.gnu_bucket(hash, name), name).any(matches),
            None => self.sysv_chain(name.bytes).any(matches),
        }
    }

    /// The string table from a symbol's name onwards, if other files can bind to that symbol.
    fn defined_name(&self, index: u32) -> Option<&'a [u8]> {
        let entry = self.entry(index).filter(|entry| entry.is_defined && entry.bind != elf::STB_LOCAL)?;
        self.strings.get(entry.name as usize..)
    }

    /// The first symbol of the chain that would hold `name`.
    fn gnu_bucket(&self, table: &GnuHash, name: &SymbolName) -> u32 {
        self.word(table.buckets, (name.gnu_hash % (table.buckets.len() / 4) as u32) as usize).unwrap_or(0)
    }

    fn same_hash(&self, table: &GnuHash<'a>, first: u32, name: &SymbolName) -> impl Iterator<Item = u32> {
        self.gnu_chain(table, first).filter(|(_, stored)| stored | 1 == name.gnu_hash | 1).map(|(index, _)| index)
    }

    fn passes_bloom(&self, table: &GnuHash, hash: u32) -> bool {
        let test = |word: u64, bits: u32| {
            (word >> (hash % bits)) & (word >> (hash.wrapping_shr(table.bloom_shift) % bits)) & 1 == 1
        };
        if self.elf.arch.is_64 {
            let words = table.bloom.as_chunks().0;
            test(self.endian.read_u64(words[(hash as usize / 64) & (words.len() - 1)]), 64)
        } else {
            let words = table.bloom.as_chunks().0;
            test(self.endian.read_u32(words[(hash as usize / 32) & (words.len() - 1)]).into(), 32)
        }
    }

    /// The indices and stored hashes of the chain that starts at symbol `first`.
    fn gnu_chain(&self, table: &GnuHash<'a>, first: u32) -> impl Iterator<Item = (u32, u32)> {
        let link =
            move |index: u32| Some((index, self.word(table.chains, index.checked_sub(table.first_hashed)? as usize)?));
        let next =
            move |&(index, stored): &(u32, u32)| if stored & 1 == 0 { link(index.checked_add(1)?) } else { None };
        let chain = std::iter::successors(if first == 0 { None } else { link(first) }, next);
        self.elf.overrun.take(chain, MAX_CHAIN, LONG_CHAIN)
    }

    fn sysv_chain(&self, name: &[u8]) -> impl Iterator<Item = u32> {
        let table = self.elf.table(self.elf.tables.sysv_hash);
        let buckets = self.word(table, 0).unwrap_or(0) as usize;
        let first = (elf::hash(name) as usize).checked_rem(buckets).and_then(|bucket| self.word(table, 2 + bucket));
        let chain = std::iter::successors(first, move |&index| self.word(table, 2 + buckets + index as usize));
        self.elf.overrun.take(chain.take_while(|&index| index != 0), MAX_CHAIN, LONG_CHAIN)
    }

    /// The symbol index, type and timing of each relocation that names a symbol.
    fn relocations(&self) -> impl Iterator<Item = (u32, u32, Binding)> {
        let tables = &self.elf.tables.relocations;
        let plt = tables.iter().find(|table| table.is_plt).map_or(0..0, |table| table.range.clone());
        let offsets = tables.iter().flat_map(|table| table.range.clone().step_by(table.entry_size));
        offsets.filter_map(move |offset| {
            let data = self.elf.data();
            let (index, kind) = if self.elf.arch.is_64 {
                let entry: &elf::Rel64<Endianness> = data.read_at(offset as u64).ok()?;
                (entry.r_sym(self.endian), entry.r_type(self.endian).0)
            } else {
                let entry: &elf::Rel32<Endianness> = data.read_at(offset as u64).ok()?;
                (entry.r_sym(self.endian), entry.r_type(self.endian).0)
            };
            (index != 0).then_some((index, kind, if plt.contains(&offset) { Binding::Lazy } else { Binding::AtLoad }))
        })
    }

    fn entry(&self, index: u32) -> Option<Entry> {
        fn read<S: Sym>(entries: &[u8], index: u32, endian: S::Endian) -> Option<Entry> {
            let symbol: &S = entries.read_at(u64::from(index) * size_of::<S>() as u64).ok()?;
            Some(Entry {
                name: symbol.st_name(endian),
                bind: symbol.st_bind(),
                is_defined: !symbol.is_undefined(endian),
            })
        }
        match self.elf.arch.is_64 {
            true => read::<Sym64<Endianness>>(self.entries, index, self.endian),
            false => read::<Sym32<Endianness>>(self.entries, index, self.endian),
        }
    }

    fn version_index(&self, symbol: u32) -> u16 {
        self.version_indices.as_chunks().0.get(symbol as usize).map_or(1, |&bytes| self.endian.read_u16(bytes))
    }

    fn word(&self, table: &[u8], at: usize) -> Option<u32> {
        table.as_chunks().0.get(at).map(|&bytes| self.endian.read_u32(bytes))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_unrolled_hash_is_the_gnu_hash() {
        let mut random = fastrand::Rng::with_seed(3);
        for length in 0..200 {
            let name: Vec<u8> = (0..length).map(|_| random.u8(1..)).collect();
            assert_eq!(SymbolName::new(&name).gnu_hash, elf::gnu_hash(&name));
        }
    }
}
