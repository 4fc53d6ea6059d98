//! Cuts what was read down to the facts that the rules take from it, so that a snapshot holds nothing else.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use rustc_hash::FxHashSet;

use super::{FileError, FileId, Host, flags};
use crate::fact::{Fact, Value};
use crate::formats::{compiler_output, is_opencl_function, linker_script};
use crate::text::fits;

pub(super) const ELF_FILES: &str = "elf_files";
pub(super) const HEADERS: &str = "headers";
pub(super) const ARCHIVES: &str = "archives";
pub(super) const CACHES: &str = "caches";

/// The most that is kept of a file that should hold one name or number.
const ONE_LINE: usize = 4096;

/// A file's name, and what the lines that count contain. Of any other text file, only its existence is kept.
const LINES: &[(&str, &[&str])] = &[
    ("os-release", &["ID=", "ID_LIKE="]),
    ("information", &["Model:", "Device Minor:"]),
    (
        "properties",
        &["simd_count ", "drm_render_minor ", "domain ", "location_id ", "device_id ", "gfx_target_version "],
    ),
    ("version.txt", &["CUDA Version"]),
    ("comm", &["bwrap"]),
];
/// The files that are a name, a number or a list of paths from end to end.
const WHOLE: [&str; 7] = ["*.icd", "class", "vendor", "device", "version", "ld-musl-*.path", "*version*.txt"];

pub(super) fn key_of(id: FileId) -> OsString {
    format!("{}:{}", id.0, id.1).into()
}

/// The part of a text file that rules read, if it is of a known kind.
pub(super) fn of_text(path: &Path, bytes: &[u8]) -> Option<Vec<u8>> {
    let name = path.file_name().unwrap_or_default().to_ascii_lowercase();
    let start = |bytes: &[u8]| bytes[..bytes.len().min(ONE_LINE)].to_vec();
    let kept = if let Some((_, marks)) = LINES.iter().find(|(file, _)| name == *file) {
        lines(bytes, |line| marks.iter().any(|mark| has(line, mark)))
    } else if path.starts_with("/proc/driver/nvidia") {
        // The rest of the line names whoever built the module.
        let words = bytes.split(u8::is_ascii_whitespace);
        words
            .filter(|word| word.first().is_some_and(u8::is_ascii_digit) && word.contains(&b'.'))
            .take(1)
            .flatten()
            .copied()
            .collect()
    } else if name == "host_config.h" {
        let limit = |key: &str| {
            let rest = &bytes[memchr::memmem::find(bytes, key.as_bytes())? + key.len()..];
            Some([key.as_bytes(), b" ", rest.trim_ascii_start().split(u8::is_ascii_whitespace).next()?, b"\n"].concat())
        };
        ["clang version must be less than", "#if __GNUC__ >"].into_iter().filter_map(limit).flatten().collect()
    } else if name == "version.json" {
        let rest = memchr::memmem::find(bytes, b"\"cuda\"").map_or(&[][..], |at| &bytes[at..]);
        start(rest.split_inclusive(|&byte| byte == b'}').next().unwrap_or_default())
    } else if WHOLE.iter().any(|pattern| fits(pattern, &name)) {
        start(bytes)
    } else if fits("*ld.so.*", path) || fits("*.conf", &name) {
        of_settings(bytes)
    } else if fits("*.so*", &name) || fits("*.a", &name) {
        linker_script::inputs(bytes).map_or(b"?".into(), |_| crate::formats::c_header::without_comments(bytes))
    } else {
        return None;
    };
    Some(kept)
}

/// A file such as `ld.so.conf` without its comments. It is never empty, since that would mean that nothing was kept.
pub(super) fn of_settings(bytes: &[u8]) -> Vec<u8> {
    let kept = lines(bytes, |line| !line.trim_ascii_start().starts_with(b"#"));
    if kept.is_empty() { b"\n".into() } else { kept }
}

/// The part of a compiler's or linker's output that tells of its searches, or of which compiler it is.
pub(super) fn of_output(words: &[OsString], output: &[u8]) -> Vec<u8> {
    let is_given = |option: &str| words.iter().any(|word| word == option);
    match () {
        _ if is_given("--verbose") => lines(output, |line| has(line, "SEARCH_DIR")),
        _ if is_given("-dM") => lines(output, |line| has(line, " __GNUC__ ") || has(line, " __clang_major__ ")),
        _ if is_given("-###") => compiler_output::link_command(output)
            .map_or(Vec::new(), |link| [b" ", &*flags::line(&flags::of_command(&link)), b"\n"].concat()),
        _ if is_given("-E") => {
            let list = memchr::memmem::find(output, b"#include <...>").map_or(&[][..], |at| &output[at..]);
            let length = memchr::memmem::find(list, b"End of search").unwrap_or(list.len());
            list[..length].into()
        }
        _ => output[..output.len().min(ONE_LINE)].into(),
    }
}

fn has(line: &[u8], mark: &str) -> bool {
    memchr::memmem::find(line, mark.as_bytes()).is_some()
}

fn lines(bytes: &[u8], counts: impl Fn(&[u8]) -> bool) -> Vec<u8> {
    bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| counts(line)).flatten().copied().collect()
}

/// Writes down the files that were parsed. What counts in each depends on the others, so this comes last.
pub(super) fn add_parsed_files(host: &Host) {
    fn write<T>(host: &Host, kind: &str, key: &OsStr, file: &Result<T, FileError>, digest: impl Fn(&T) -> Value) {
        let failed = |error: &FileError| Err::<bool, _>(error.clone()).to_value();
        host.disk.tape.write(kind, key, || file.as_ref().map_or_else(failed, digest));
    }
    let files = &host.files;
    let elves = files.elves.entries();
    let tables: Vec<_> = elves.iter().flat_map(|(_, elf)| elf).map(|elf| elf.symbols()).collect();
    let imported: FxHashSet<&[u8]> =
        tables.iter().flat_map(|table| table.imports()).map(|import| import.name.bytes).collect();
    for (id, elf) in &elves {
        write(host, ELF_FILES, &key_of(*id), elf, |elf| {
            let is_api = elf.dynamic.soname.as_deref().and_then(crate::sdk::catalog::Library::of_file).is_some();
            elf.digest(|name| (is_api && !name.starts_with(b"_Z")) || imported.contains(name) || is_asked_by_name(name))
        });
    }
    let headers = files.headers.entries();
    let tested: FxHashSet<&str> =
        headers.iter().flat_map(|(_, header)| header).flat_map(|header| header.tested_macros()).collect();
    for (path, header) in &headers {
        write(host, HEADERS, path, header, |header| header.digest(&tested));
    }
    for (path, archive) in &files.archives.entries() {
        write(host, ARCHIVES, path, archive, |it| it.as_ref().map_or(Value::Null, |it| it.digest(is_asked_by_name)));
    }
    let paths = files.stats.entries();
    let sought: FxHashSet<_> = paths.iter().filter_map(|(path, _)| Path::new(path).file_name()).collect();
    for (path, cache) in &files.caches.entries() {
        write(host, CACHES, path, cache, |it| {
            it.as_ref().map_or(Value::Null, |it| it.digest(|name| sought.contains(name)))
        });
    }
}

/// OpenCL's functions, and the one by which musl's loader is known.
fn is_asked_by_name(symbol: &[u8]) -> bool {
    is_opencl_function(symbol) || symbol == b"__dls3"
}
