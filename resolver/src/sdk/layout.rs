//! How an SDK is laid out, as data.

use std::path::{Path, PathBuf};

use super::catalog::Stack;
use crate::text::distinct;
use crate::{Host, Version};

/// One way in which a vendor's files are installed. Paths are patterns below the root: `*` stands for any part of a
/// name, `{multiarch}` for `x86_64-linux-gnu`, `{arch}` for `x86_64` and `{root}` for the root's own name.
#[derive(Debug)]
pub struct Layout {
    /// What people call it.
    pub name: &'static str,
    /// The stack that it provides.
    pub stack: Stack,
    /// What it is for.
    pub role: Role,
    /// Where its root may be, most deliberate first.
    pub roots: &'static [Place],
    /// A root holds at least one of these.
    pub markers: &'static [&'static str],
    /// Its library directories.
    pub libraries: &'static [&'static str],
    /// Its directories of libraries that are only for linking.
    pub stubs: &'static [&'static str],
    /// Its include directories.
    pub includes: &'static [&'static str],
    /// Its program directories.
    pub programs: &'static [&'static str],
    /// Where its version is written, most reliable first.
    pub version: &'static [VersionMark],
}

impl Layout {
    /// A Unix prefix, for other layouts to start from.
    pub const PREFIX: Layout = Layout {
        name: "",
        stack: Stack::OpenCl,
        role: Role::Toolkit,
        roots: &[],
        markers: &[],
        libraries: &["lib/{multiarch}", "lib64", "lib"],
        stubs: &[],
        includes: &["include"],
        programs: &["bin"],
        version: &[],
    };
}

/// What an install is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// Programs are built with it, or carry its libraries.
    Toolkit,
    /// It belongs to the GPU's kernel driver.
    Driver,
    /// It stands in for such a driver, on some GPUs.
    CompatDriver,
}

/// Where a root may be.
#[derive(Debug)]
pub enum Place {
    /// In this variable.
    Variable(&'static str),
    /// At this pattern below the directory in this variable.
    Below(&'static str, &'static str),
    /// Above the `bin` that holds this program on `PATH`.
    Program(&'static str),
    /// At this pattern below the active conda or Python environment, and below each of our own installs.
    Environment(&'static str),
    /// At this pattern below the prefix of the `python3` on `PATH`, which needs no activation.
    Python(&'static str),
    /// Above an entry of a library search variable, as environment modules set them.
    SearchPath,
    /// Above a library directory of a package in `PKG_CONFIG_PATH`.
    PkgConfig,
    /// At this absolute pattern.
    Path(&'static str),
}

/// Where a version is written.
#[derive(Debug)]
pub enum VersionMark {
    /// In the first file that fits this pattern, after this text.
    Text(&'static str, &'static str),
    /// In the name of the first file that fits this pattern.
    FileName(&'static str),
    /// In the string constants of the first library that fits this pattern, straight after this text.
    Constant(&'static str, &'static str),
    /// In this macro of this header, as major × 1000 + minor × 10.
    CudaMacro(&'static str, &'static str),
    /// In the root's own name, links resolved.
    RootName,
}

impl VersionMark {
    pub(crate) fn read(&self, host: &Host, root: &Path) -> Option<Version> {
        let first = |pattern| expand(host, root, pattern).into_iter().next();
        match *self {
            VersionMark::Text(file, key) => Version::find(host.text(first(file)?)?.split_once(key)?.1),
            VersionMark::FileName(pattern) => {
                // What comes before the first `*` may hold digits, as `libamdhip64.so.` does.
                let fixed = pattern.rsplit('/').next()?.find('*').unwrap_or(0);
                Version::find(first(pattern)?.file_name()?.to_string_lossy().get(fixed..)?)
            }
            VersionMark::Constant(pattern, key) => {
                let elf = host.elf(first(pattern)?).ok()?;
                let constants = &*elf.constants(&[key]);
                let mut rests = memchr::memmem::find_iter(constants, key).map(|at| &constants[at + key.len()..]);
                let rest = rests.find(|rest| rest.first().is_some_and(u8::is_ascii_digit))?;
                Version::find(&String::from_utf8_lossy(&rest[..rest.len().min(32)]))
            }
            VersionMark::CudaMacro(header, name) => {
                Some(Version::of_cuda_number(u32::try_from(host.header_number(first(header)?, name)?).ok()?))
            }
            VersionMark::RootName => Version::find(&host.real_path(root).file_name()?.to_string_lossy()),
        }
    }
}

/// What exists at one of a layout's patterns.
pub(super) fn expand(host: &Host, root: &Path, pattern: &str) -> Vec<PathBuf> {
    if !pattern.contains('{') {
        return host.glob(root, pattern);
    }
    let arch = host.arch();
    let name = arch.conventions().map_or("unknown", |known| known.name);
    let mut pattern = pattern.replace("{multiarch}", arch.multiarch()).replace("{arch}", name);
    if pattern.contains("{root}") {
        pattern = pattern.replace("{root}", &host.real_path(root).file_name().unwrap_or_default().to_string_lossy());
    }
    host.glob(root, &pattern)
}

/// The directories at these patterns, each once.
pub(super) fn directories(host: &Host, root: &Path, patterns: &[&str]) -> Vec<PathBuf> {
    let dirs = patterns.iter().flat_map(|pattern| expand(host, root, pattern)).filter(|dir| host.is_dir(dir));
    distinct(dirs, |dir| host.file_id(dir))
}
