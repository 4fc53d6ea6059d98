//! Reads the file header, the program headers and the dynamic section.

use std::ops::Range;

use object::read::elf::{Dyn, FileHeader, ProgramHeader, SectionHeader};
use object::{Endianness, ReadRef, elf};

use super::{Dynamic, ElfError, ElfKind};
use crate::formats::arch::Arch;
use crate::formats::{MAX_PATH, until_nul_within};
use crate::text::os;

/// Real files have at most a few hundred.
const MAX_NEEDED: usize = 4096;
/// The longest run path, in bytes.
const MAX_RUN_PATH: usize = 1 << 20;
/// Each library is looked for in each directory, so their product is what costs. An entry counts once for each
/// [`ENTRY_LENGTH`] bytes.
const MAX_PLACES: usize = 1 << 20;
const ENTRY_LENGTH: usize = 256;

pub(super) struct Parsed {
    pub arch: Arch,
    pub kind: ElfKind,
    pub dynamic: Dynamic,
    pub header_flaw: Option<&'static str>,
    pub tables: Tables,
}

/// File offsets of the tables that the dynamic section points to.
#[derive(Default)]
pub(super) struct Tables {
    pub strings: Option<usize>,
    pub symbols: Option<usize>,
    pub gnu_hash: Option<usize>,
    pub sysv_hash: Option<usize>,
    pub versym: Option<usize>,
    pub verdef: Option<usize>,
    pub verneed: Option<usize>,
    pub relocations: Vec<Relocations>,
}

/// One table of relocations, less its leading relative ones, which name no symbol.
pub(super) struct Relocations {
    pub range: Range<usize>,
    pub entry_size: usize,
    pub is_plt: bool,
}

pub(super) fn file<H: FileHeader<Endian = Endianness>>(data: &[u8]) -> Result<Parsed, ElfError> {
    let header: &H = data.read_at(0).map_err(|()| ElfError::Damaged(None, "it is truncated"))?;
    let big_endian = header.is_big_endian();
    let endian = if big_endian { Endianness::Big } else { Endianness::Little };
    let arch = Arch { machine: header.e_machine(endian).0, is_64: header.is_class_64(), big_endian };
    body(header, endian, arch, data).map_err(|cause| ElfError::Damaged(Some(arch), cause))
}

fn body<H: FileHeader>(header: &H, endian: H::Endian, arch: Arch, data: &[u8]) -> Result<Parsed, &'static str> {
    let segments = header.program_headers(endian, data).map_err(|_| "its program headers are truncated or invalid")?;
    let of_type = |wanted| segments.iter().filter(move |segment| segment.p_type(endian) == wanted);
    let loads: Vec<_> = of_type(elf::PT_LOAD).filter(|load| load.file_range(endian).1 > 0).collect();
    if loads.iter().any(|load| load.data(endian, data).is_err()) {
        return Err("it is truncated");
    }
    let offset_of = |address: u64| {
        loads.iter().find_map(|load| {
            let (start, size) = load.file_range(endian);
            let within = address.checked_sub(load.p_vaddr(endian).into()).filter(|&within| within < size)?;
            usize::try_from(start + within).ok()
        })
    };
    let entries = match of_type(elf::PT_DYNAMIC).next_back().filter(|segment| segment.file_range(endian).1 > 0) {
        Some(segment) => segment.dynamic(endian, data).map_err(|_| "its dynamic section is truncated")?,
        None => None,
    };
    let all = entries.unwrap_or_default();
    let live = &all[..all.iter().position(|entry| entry.d_tag(endian) == elf::DT_NULL).unwrap_or(all.len())];
    let values = |tag| live.iter().filter(move |entry| entry.d_tag(endian) == tag).map(|entry| entry.val(endian));
    let value = |tag| values(tag).next_back();
    let table = |tag| value(tag).map(|address| offset_of(address).ok_or("a table lies outside it")).transpose();

    let strings = table(elf::DT_STRTAB)?;
    let string = |offset: u64, limit, too_long| {
        let rest = strings.and_then(|start| data[start..].get(usize::try_from(offset).ok()?..)).unwrap_or_default();
        let cause = if rest.len() > limit { too_long } else { "a name lies outside it" };
        until_nul_within(rest, limit).map(os).ok_or(cause)
    };
    let name = |offset| string(offset, MAX_PATH, "a library's name is longer than the limit of 4096 bytes");
    let run_path = |offset| string(offset, MAX_RUN_PATH, "its run path is longer than the limit of 1 MiB");
    if values(elf::DT_NEEDED).count() > MAX_NEEDED {
        return Err("it needs more than the limit of 4096 libraries");
    }
    let has_flag = |tag, flag: u64| value(tag).is_some_and(|flags| flags & flag != 0);
    let runpath = value(elf::DT_RUNPATH).map(run_path).transpose()?;
    let interpreter =
        of_type(elf::PT_INTERP).next().and_then(|segment| until_nul_within(segment.data(endian, data).ok()?, MAX_PATH));
    let dynamic = Dynamic {
        interpreter: interpreter.map(|path| os(path).into()),
        soname: value(elf::DT_SONAME).map(name).transpose()?,
        needed: values(elf::DT_NEEDED).map(name).collect::<Result<_, _>>()?,
        rpath: value(elf::DT_RPATH).filter(|_| runpath.is_none()).map(run_path).transpose()?,
        runpath,
        no_default_libs: has_flag(elf::DT_FLAGS_1, elf::DF_1_NODEFLIB.0),
        bind_now: value(elf::DT_BIND_NOW).is_some()
            || has_flag(elf::DT_FLAGS, elf::DF_BIND_NOW.0)
            || has_flag(elf::DT_FLAGS_1, elf::DF_1_NOW.0),
    };
    let lists = dynamic.rpath.iter().chain(&dynamic.runpath).map(|list| list.as_encoded_bytes());
    let entries_of = |list: &[u8]| memchr::memchr_iter(b':', list).count() + 1 + list.len() / ENTRY_LENGTH;
    if lists.map(entries_of).sum::<usize>().saturating_mul(dynamic.needed.len()) > MAX_PLACES {
        return Err("its libraries times its run path's directories are more than the limit of 1048576");
    }

    let relocations = |tag, size_tag, has_addend: bool, relative: Option<u64>| {
        let entry_size = size_of::<H::Word>() * if has_addend { 3 } else { 2 };
        let start = offset_of(value(tag)?)?;
        let end = start.saturating_add(value(size_tag)? as usize).min(data.len());
        let skipped = (relative.unwrap_or(0) as usize).saturating_mul(entry_size);
        Some(Relocations {
            range: start.saturating_add(skipped).min(end)..end,
            entry_size,
            is_plt: tag == elf::DT_JMPREL,
        })
    };
    let relocations = [
        relocations(elf::DT_RELA, elf::DT_RELASZ, true, value(elf::DT_RELACOUNT)),
        relocations(elf::DT_REL, elf::DT_RELSZ, false, value(elf::DT_RELCOUNT)),
        relocations(elf::DT_JMPREL, elf::DT_PLTRELSZ, value(elf::DT_PLTREL) == Some(elf::DT_RELA.0 as u64), None),
    ];
    let tables = Tables {
        strings,
        symbols: table(elf::DT_SYMTAB)?,
        gnu_hash: table(elf::DT_GNU_HASH)?,
        sysv_hash: table(elf::DT_HASH)?,
        versym: table(elf::DT_VERSYM)?,
        verdef: table(elf::DT_VERDEF)?,
        verneed: table(elf::DT_VERNEED)?,
        relocations: relocations.into_iter().flatten().collect(),
    };
    let kind = match header.e_type(endian) {
        elf::ET_EXEC => ElfKind::Executable,
        elf::ET_DYN if has_flag(elf::DT_FLAGS_1, elf::DF_1_PIE.0) => ElfKind::Pie,
        elf::ET_DYN if entries.is_some() => ElfKind::Library,
        _ => ElfKind::Unloadable,
    };
    Ok(Parsed { arch, kind, dynamic, header_flaw: header_flaw(header, endian), tables })
}

fn header_flaw<H: FileHeader>(header: &H, endian: H::Endian) -> Option<&'static str> {
    let ident = header.e_ident();
    if !header.is_supported() || header.e_version(endian) != u32::from(elf::EV_CURRENT.0) {
        Some("has an invalid ELF header")
    } else if ident.os_abi != elf::ELFOSABI_SYSV && ident.os_abi != elf::ELFOSABI_GNU {
        Some("is for another operating system")
    } else if ident.padding != [0; 7] || (ident.abi_version != 0 && ident.os_abi != elf::ELFOSABI_GNU) {
        Some("has an invalid ELF identification")
    } else {
        None
    }
}

pub(super) fn section<H: FileHeader>(data: &[u8], name: &str) -> Option<Range<usize>> {
    let header = H::parse(data).ok()?;
    let endian = header.endian().ok()?;
    let sections = header.section_headers(endian, data).ok()?;
    let names = sections.get(header.shstrndx(endian, data).ok()? as usize)?.data(endian, data).ok()?;
    let name_of =
        |section: &H::SectionHeader| until_nul_within(names.get(section.sh_name(endian) as usize..)?, name.len());
    let section = sections.iter().find(|section| name_of(section) == Some(name.as_bytes()))?;
    let (start, size) = section.file_range(endian)?;
    let range = usize::try_from(start).ok()?..usize::try_from(start.checked_add(size)?).ok()?;
    (range.end <= data.len()).then_some(range)
}
