//! Files that no tool would write: ELF tables of any size, and device code of any amount.

use std::fs::{self, File};
use std::os::unix::fs::FileExt;
use std::path::Path;

use super::elf::{field, sections};

pub const DT_NEEDED: u64 = 1;
pub const DT_HASH: u64 = 4;
pub const DT_SYMTAB: u64 = 6;
pub const DT_RUNPATH: u64 = 29;
pub const DT_GNU_HASH: u64 = 0x6fff_fef5;
pub const DT_VERNEED: u64 = 0x6fff_fffe;
const DT_STRTAB: u64 = 5;

pub fn words(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

pub fn longs(values: &[u64]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// An x86-64 library whose dynamic section has these values, and points to these strings and tables.
pub fn library(values: &[(u64, u64)], strings: &[u8], tables: &[(u64, Vec<u8>)]) -> Vec<u8> {
    const HEADERS: usize = 64 + 2 * 56;
    let (mut file, mut entries) = (vec![0; HEADERS], values.to_vec());
    for (tag, table) in [(DT_STRTAB, strings.to_vec())].iter().chain(tables) {
        entries.push((*tag, file.len() as u64));
        file.extend(table);
        file.resize((file.len() + 1).next_multiple_of(8), 0);
    }
    let dynamic = file.len() as u64;
    file.extend(entries.iter().chain(&[(0, 0)]).flat_map(|&(tag, value)| longs(&[tag, value])));
    let end = file.len() as u64;
    let header = [&b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0\x03\0\x3e\0\x01\0\0\0"[..], &longs(&[0, 64, 0])].concat();
    let sizes = words(&[0, 64 | 56 << 16, 2, 0]);
    let segments = longs(&[1, 0, 0, 0, end, end, 8, 2, dynamic, dynamic, 0, end - dynamic, end - dynamic, 8]);
    file[..HEADERS].copy_from_slice(&[header, sizes, segments].concat());
    file
}

/// C text for a section that [`fill_section`] finds.
pub fn section_source(name: &str) -> String {
    format!("__attribute__((section(\"{name}\"))) const char bulk[] = \"BULK\";")
}

/// Moves that section to the end of the file, with this size. It is a hole but for these pieces at their offsets.
pub fn fill_section(path: &Path, size: u64, pieces: impl IntoIterator<Item = (u64, Vec<u8>)>) {
    let bytes = fs::read(path).unwrap();
    let holds_mark = |(_, extent): &(_, std::ops::Range<usize>)| {
        bytes.get(extent.clone()).is_some_and(|section| section.windows(4).any(|it| it == b"BULK"))
    };
    let header = field(&bytes, 0x28, 8) + 64 * sections(&bytes).iter().position(holds_mark).unwrap();
    let (file, start) = (File::options().write(true).open(path).unwrap(), bytes.len().next_multiple_of(4096) as u64);
    file.write_all_at(&longs(&[start, size]), header as u64 + 24).unwrap();
    file.set_len(start + size).unwrap();
    pieces.into_iter().for_each(|(offset, piece)| file.write_all_at(&piece, start + offset).unwrap());
}

/// The headers of a fatbin of this size, which has machine code for one GPU.
pub fn fatbin(sm: u32, size: u32) -> Vec<u8> {
    words(&[0xBA55_ED50, 0x10_0001, size - 16, 0, 2, 64, size - 80, 0, 0, 0, 0, sm, 0, 0, 0, 0, 0, 0, 0, 0])
}

/// The table of an offload bundle of this size, which has code for one GPU.
pub fn bundle(processor: &str, size: u64) -> Vec<u8> {
    let id = format!("hipv4-amdgcn-amd-amdhsa--{processor}");
    [&b"__CLANG_OFFLOAD_BUNDLE__"[..], &longs(&[1, 0, size, id.len() as u64]), id.as_bytes()].concat()
}

#[derive(Clone, Copy, Debug)]
pub enum Method {
    Zlib,
    Zstd,
}

/// A compressed bundle for gfx90a, which unpacks to its table and about this many zeros.
pub fn compressed_bundle(method: Method, zeros: usize) -> Vec<u8> {
    let table = bundle("gfx90a", 0);
    let packed = match method {
        // A stored block, and then one with fixed codes, in which 13 bytes hold 8 copies of 258 bytes.
        Method::Zlib => {
            let length = table.len() as u16 + 1;
            let copies = std::iter::repeat_n("1100010100000", zeros / 258);
            let bits: String = ["110"].into_iter().chain(copies).chain(["0000000"]).collect();
            let byte = |bits: &[u8]| bits.iter().rev().fold(0, |byte, bit| byte << 1 | (bit - b'0'));
            let stored = [&[0x78, 1, 0][..], &length.to_le_bytes(), &(!length).to_le_bytes(), &table, &[0]].concat();
            let (sum, sum_of_sums) = table.iter().fold((1, 0), |(a, b), &it| (a + it as usize, b + a + it as usize));
            let checksum = ((sum_of_sums + sum * (1 + zeros / 258 * 258)) % 65521) << 16 | (sum % 65521);
            [stored, bits.as_bytes().chunks(8).map(byte).collect(), (checksum as u32).to_be_bytes().into()].concat()
        }
        // A window of a terabyte, a raw block, and then blocks that each repeat a zero 128 Ki times.
        Method::Zstd => {
            let block = |kind: u32, size: usize| words(&[(size as u32) << 3 | kind])[..3].to_vec();
            let run = [block(2, 128 << 10), vec![0]].concat().repeat(zeros >> 17);
            [words(&[0xFD2F_B528]), vec![0, 30 << 3], block(0, table.len()), table, run, block(1, 0)].concat()
        }
    };
    [&b"CCOB\x03\0"[..], &[method as u8, 0], &longs(&[32 + packed.len() as u64, 0, 0]), &packed].concat()
}
