//! The targets for binary formats.

use std::ffi::OsStr;

use oclenv::formats::elf::{Elf, SymbolName};
use oclenv::formats::icd_loader::IcdLoader;
use oclenv::formats::ld_cache::LdCache;
use oclenv::formats::ld_so::GlibcBuild;
use oclenv::formats::{fatbin, offload_bundle};
use oclenv::sdk::gfx::Gfx;

use super::{Sample, Target};

pub const CACHE: Target = Target {
    name: "cache",
    seeds: |sample| sample.read("old.cache compat.cache etc/ld.so.cache"),
    run: |input| {
        let Some(cache) = LdCache::parse(Box::new(input.to_vec())) else { return };
        for entry in cache.starting_with(b"").iter().take(4) {
            cache.lookup(entry.path.file_name().unwrap_or_default());
        }
        assert!(cache.lookup(OsStr::new("libOpenCL.so.1")).len() <= cache.starting_with(b"libOpenCL.so.").len());
    },
};

pub const FATBIN: Target = Target {
    name: "fatbin",
    seeds: |sample| {
        let program = Elf::parse(Box::new(sample.read("bin/sh").concat())).unwrap();
        vec![program.section(fatbin::SECTIONS[0]).unwrap().repeat(2)]
    },
    run: |input| match fatbin::targets(input) {
        Ok(targets) => targets.iter().for_each(|target| _ = (target.to_string(), target.runs_on(9, 0))),
        Err(error) => _ = error.to_string(),
    },
};

pub const BUNDLE: Target = Target {
    name: "bundle",
    seeds: bundles,
    run: |input| {
        for target in offload_bundle::targets(input).map_err(|error| error.to_string()).unwrap_or_default() {
            assert!(target.to_string().bytes().all(|byte| byte.is_ascii_graphic()));
            Gfx::of_name(&target.processor).unwrap_or(Gfx::of_kernel_number(90010)).runs(&target);
        }
    },
};

/// A plain bundle, and the same in each version of the compressed format.
fn bundles(_: &Sample) -> Vec<Vec<u8>> {
    let ids =
        ["hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-", "hip-amdgcn-amd-amdhsa-unknown-gfx10-3-generic", "host-x86_64"];
    let entry = |id: &str| [&[0, 0, id.len() as u64].map(u64::to_le_bytes).concat(), id.as_bytes()].concat();
    let plain = [&b"__CLANG_OFFLOAD_BUNDLE__\x03\0\0\0\0\0\0\0"[..], &ids.map(entry).concat()].concat();
    // One stored block, and a checksum that is left to the fuzzer.
    let zlib = [&[0x78, 1, 1, plain.len() as u8, 0, !plain.len() as u8, 0xff], &plain[..], &[0; 4]].concat();
    let mut bundles = vec![plain.clone()];
    for (method, packed) in [(0, zlib), (1, zstd::encode_all(&plain[..], 19).unwrap())] {
        for (version, header_size) in [(1, 20), (2, 24), (3, 32)] {
            let size = (header_size + packed.len()) as u64;
            let mut header = [&b"CCOB"[..], &[version, 0, method, 0], &size.to_le_bytes()].concat();
            header.resize(header_size, 0);
            bundles.push([&header[..], &packed].concat());
        }
    }
    bundles
}

pub const ELF: Target = Target {
    name: "elf",
    seeds: |sample| {
        sample.read(
            "bin/sh usr/lib/libOpenCL.so.1 usr/lib/libcuda.so.1 opt/libpocl.so.2 lib32/libold.so \
            lib64/ld-linux-x86-64.so.2 usr/lib/glibc-hwcaps/x86-64-v2/libhelp.so.2",
        )
    },
    run: |input| {
        let Ok(elf) = Elf::parse(Box::new(input.to_vec())) else { return };
        let symbols = elf.symbols();
        symbols.bindings();
        let exports = symbols.exports().take(8).map(SymbolName::new);
        for name in exports.chain([SymbolName::new(b"clSVMAlloc")]) {
            symbols.satisfies(&name, symbols.node_of(&name));
        }
        // The lookup of many names at once must agree with that of each.
        let node = |import: &oclenv::formats::elf::Import| import.version.map(|need| need.name.clone());
        let imports = || symbols.imports().take(64);
        let mut unbound = imports().collect();
        symbols.drop_satisfied(&mut unbound, true);
        let each = imports().filter(|import| !symbols.satisfies(&import.name, node(import).as_deref()));
        assert!(each.map(|import| import.index).eq(unbound.iter().map(|import| import.index)));
        symbols.drop_satisfied(&mut imports().collect(), false);
        _ = (elf.versions().defined().count(), elf.exports("clGetPlatformIDs"), format!("{elf:?}"));
        _ = elf.section(fatbin::SECTIONS[0]).map(fatbin::targets);
        IcdLoader::identify(&elf);
        GlibcBuild::read(&elf.constants(GlibcBuild::MARKS), elf.arch).lib_token();
    },
};
