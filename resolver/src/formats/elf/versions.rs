//! Symbol versions: the nodes that a file defines, and those that it needs from others.

use std::ffi::OsString;

use object::elf::{self, Verdaux, Verdef, Vernaux, Verneed};
use object::{Endianness, Pod, ReadRef};

use super::Elf;
use crate::fact::struct_fact;
use crate::text::os;

/// A version index has 15 bits, so no valid file has more.
const MAX_VERSIONS: usize = 0x7fff;
const MANY_VERSIONS: &str = "more version nodes than the limit";
/// The longest name of a node, or of the library that it is needed from. Entries with a longer one are passed over.
const MAX_NAME: usize = 1024;

/// A file's version tables. Entries are sorted by their index.
#[derive(Debug, Default)]
pub struct Versions {
    /// Whether it has a table of definitions at all.
    pub is_versioned: bool,
    /// Whether its symbols carry version indices, if only for what it imports.
    pub has_indices: bool,
    /// The nodes that it needs.
    pub needed: Vec<VersionNeed>,
    defined: Vec<(u16, String)>,
}

/// A version node that one file needs from another.
#[derive(Debug)]
pub struct VersionNeed {
    /// The library, as in `DT_NEEDED`.
    pub file: OsString,
    /// The node, such as `OPENCL_1.2`.
    pub name: String,
    /// Whether its absence is only a warning.
    pub weak: bool,
    pub(super) index: u16,
}

struct_fact!(Versions { is_versioned, has_indices, needed, defined });
struct_fact!(VersionNeed { file, name, weak, index });

impl Versions {
    pub(super) fn read(elf: &Elf) -> Versions {
        let endian = elf.endian();
        let string = |offset| elf.string(offset, MAX_NAME);
        let name = |offset| Some(String::from_utf8_lossy(string(offset)?).into_owned());
        let definitions = chain(elf.table(elf.tables.verdef), |entry: &Verdef<Endianness>| entry.vd_next.get(endian));
        let mut defined: Vec<_> = elf
            .overrun
            .take(definitions, MAX_VERSIONS, MANY_VERSIONS)
            .filter(|(entry, _)| !entry.vd_flags.get(endian).contains(elf::VER_FLG_BASE))
            .filter_map(|(entry, bytes)| {
                let first: &Verdaux<Endianness> = bytes.read_at(entry.vd_aux.get(endian).into()).ok()?;
                Some((entry.vd_ndx.get(endian).0, name(first.vda_name.get(endian))?))
            })
            .collect();
        let files = chain(elf.table(elf.tables.verneed), |entry: &Verneed<Endianness>| entry.vn_next.get(endian));
        let nodes = files.flat_map(|(file, bytes)| {
            let nodes = bytes.get(file.vn_aux.get(endian) as usize..).unwrap_or_default();
            chain(nodes, move |node: &Vernaux<Endianness>| node.vna_next.get(endian)).map(move |(node, _)| (file, node))
        });
        let mut needed: Vec<_> = elf
            .overrun
            .take(nodes, MAX_VERSIONS, MANY_VERSIONS)
            .filter_map(|(file, node)| {
                Some(VersionNeed {
                    file: os(string(file.vn_file.get(endian))?),
                    name: name(node.vna_name.get(endian))?,
                    weak: node.vna_flags.get(endian).contains(elf::VER_FLG_WEAK),
                    index: node.vna_other.get(endian).0 & 0x7fff,
                })
            })
            .collect();
        defined.sort_by_key(|(index, _)| *index);
        needed.sort_by_key(|need| need.index);
        Versions {
            is_versioned: elf.tables.verdef.is_some(),
            has_indices: elf.tables.versym.is_some(),
            needed,
            defined,
        }
    }

    /// The nodes that the file defines.
    pub fn defined(&self) -> impl Iterator<Item = &str> {
        self.defined.iter().map(|(_, name)| name.as_str())
    }

    pub(super) fn need_at(&self, index: u16) -> Option<&VersionNeed> {
        self.needed.binary_search_by_key(&index, |need| need.index).ok().map(|at| &self.needed[at])
    }

    /// The node with this index. A program's copy of a library's variable keeps that library's node.
    pub(super) fn name_at(&self, index: u16) -> Option<&str> {
        let defined = self.defined.binary_search_by_key(&index, |(index, _)| *index).ok();
        defined.map(|at| &self.defined[at].1).or_else(|| Some(&self.need_at(index)?.name)).map(String::as_str)
    }
}

/// A list of records that each give the distance to the next, with the bytes from each record onwards.
fn chain<T: Pod>(mut bytes: &[u8], distance: impl Fn(&T) -> u32) -> impl Iterator<Item = (&T, &[u8])> {
    std::iter::from_fn(move || {
        let (record, here) = (bytes.read_at::<T>(0).ok()?, bytes);
        bytes =
            Some(distance(record) as usize).filter(|&step| step > 0).and_then(|step| here.get(step..)).unwrap_or(&[]);
        Some((record, here))
    })
}
