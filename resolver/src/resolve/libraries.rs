//! Which libraries go into a view, and what has to come along with them.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::view::{Contents, leave_view};
use crate::Host;
use crate::formats::elf::Elf;
use crate::formats::ld_so::GlibcBuild;
use crate::sdk::catalog::Stack;
use crate::search::dynamic::tokens;
use crate::text::{fits, split};

/// Everyone may write to it.
const WORLD_WRITABLE: u32 = 0o002;
/// Only an entry's owner may replace it, as in `/tmp`.
const STICKY: u32 = 0o1000;

/// The libraries that belong to a stack's own toolkit. Whatever else lies beside them is not exposed.
fn patterns(stack: Stack) -> &'static [&'static str] {
    match stack {
        Stack::OpenCl => &[],
        Stack::Cuda => &[
            "libcudart*",
            "libcudadevrt*",
            "libculibos*",
            "libcublas*",
            "libcufft*",
            "libcurand*",
            "libcusolver*",
            "libcusparse*",
            "libcudnn*",
            "libcutensor*",
            "libcufile*",
            "libcupti*",
            "libnvrtc*",
            "libnvJitLink*",
            "libnvfatbin*",
            "libnvjpeg*",
            "libnvptxcompiler*",
            "libnvToolsExt*",
            "libnvvm*",
            "libnpp*",
            "libnccl*",
        ],
        Stack::Rocm => &[
            "libamdhip*",
            "libamd_comgr*",
            "libhip*",
            "libhsa*",
            "librocblas*",
            "librocsolver*",
            "librocfft*",
            "librocrand*",
            "librocsparse*",
            "librocprofiler*",
            "librccl*",
            "libMIOpen*",
        ],
        Stack::OneApi => &[
            "libsycl*",
            "libur_*",
            "libpi_*",
            "libumf*",
            "libtcm*",
            "libxpti*",
            "libze_*",
            "libimf*",
            "libsvml*",
            "libirng*",
            "libintlc*",
        ],
    }
}

/// The stack to whose toolkit a file of this name belongs.
pub(super) fn stack_of(name: &OsStr) -> Option<Stack> {
    Stack::ALL.into_iter().find(|&stack| patterns(stack).iter().any(|pattern| fits(pattern, name)))
}

/// The files in `dir` that belong to this stack's toolkit.
pub(super) fn of_stack(host: &Host, dir: &Path, stack: Stack) -> Vec<PathBuf> {
    let is_its_own = |name: &OsStr| {
        patterns(stack).iter().any(|pattern| fits(pattern, name)) && (fits("*.so*", name) || fits("*.a", name))
    };
    let mut files: Vec<_> =
        host.list(dir).unwrap_or_default().iter().filter(|name| is_its_own(name)).map(|name| dir.join(name)).collect();
    files.sort();
    files
}

/// Adds `library` to the view's `lib` as `name`.
///
/// A link moves a library's `$ORIGIN`, so what it finds that way comes along, and so do its toolkit's other
/// libraries, which it may open by name. A general library such as `libstdc++` stays behind if the system's will do.
pub(super) fn add(host: &Host, contents: &mut Contents, name: &OsStr, library: &Path) {
    let mut pending = vec![(name.to_owned(), leave_view(host, library))];
    let mut listed = FxHashSet::default();
    while let Some((name, library)) = pending.pop() {
        let entry = Path::new("lib").join(&name);
        if contents.has(&entry) {
            continue;
        }
        contents.link(entry, &library);
        let (Ok(elf), real) = (host.elf(&library), host.real_path(&library)) else { continue };
        let origins = [library.with_file_name(""), real.with_file_name("")];
        let entries = elf.dynamic.run_path().into_iter().flat_map(|(_, list)| split(list, b":"));
        let dirs: Vec<PathBuf> = entries
            .filter(|entry| fits("$*ORIGIN*", entry))
            .flat_map(|entry| origins.each_ref().map(|origin| tokens::with_origin(&entry, origin).into()))
            .collect();
        let needed = elf
            .dynamic
            .needed
            .iter()
            .filter_map(|name| dirs.iter().map(|dir| dir.join(name)).find(|path| host.exists(path)));
        let stack = stack_of(&name);
        let is_toolkits = |path: &Path| {
            stack.is_some_and(|stack| {
                patterns(stack).iter().any(|pattern| path.file_name().is_some_and(|name| fits(pattern, name)))
            })
        };
        let siblings = stack
            .filter(|&stack| listed.insert((stack, origins[0].clone())) && !is_system_dir(host, &origins[0]))
            .map_or(Vec::new(), |stack| of_stack(host, &origins[0], stack));
        for companion in needed.chain(siblings.into_iter().filter(|path| fits("*.so*", path))) {
            let name = companion.file_name().unwrap_or_default();
            if !contents.has(Path::new("lib").join(name))
                && (is_toolkits(&companion) || !system_serves(host, &elf, name))
            {
                pending.push((name.to_owned(), leave_view(host, &companion)));
            }
        }
    }
}

pub(super) fn system_dirs(host: &Host) -> Vec<PathBuf> {
    GlibcBuild::usual(host.arch()).default_dirs
}

/// Whether `dir` is one that every linker and loader searches by itself.
pub(super) fn is_system_dir(host: &Host, dir: &Path) -> bool {
    system_dirs(host).iter().any(|system| host.same_file(system, dir))
}

/// Whether the system has this library, with each symbol version that `user` asks of it.
fn system_serves(host: &Host, user: &Elf, name: &OsStr) -> bool {
    let asked = || user.versions().needed.iter().filter(|need| need.file == name && !need.weak);
    let serves = |elf: &Elf| asked().all(|need| elf.versions().defined().any(|node| node == need.name));
    system_dirs(host)
        .iter()
        .any(|dir| host.elf(dir.join(name)).is_ok_and(|elf| elf.arch == host.arch() && serves(&elf)))
}

/// Whether code may be taken from this file: it is not in the working directory, nor where anyone could replace it.
pub(super) fn is_trusted(host: &Host, file: &Path) -> bool {
    let mode = |path: &Path| host.stat(path).map_or(0, |stat| stat.mode);
    [host.real_dir_path(file), host.real_path(file)].iter().all(|file| {
        let dir = file.parent().unwrap_or(file);
        (!host.same_file(dir, host.working_dir()) || is_system_dir(host, dir))
            && (mode(dir) | mode(file)) & WORLD_WRITABLE == 0
            && dir.ancestors().all(|above| mode(above) & (WORLD_WRITABLE | STICKY) != WORLD_WRITABLE)
    })
}

/// Why a file is not [trusted](is_trusted).
pub(super) fn distrust(file: &Path) -> String {
    format!("{}: it is in the working directory, or where anyone could replace it", file.display())
}

/// Whether the dynamic loader would take this directory in a list as it is written.
pub(super) fn is_searchable(dir: &Path) -> bool {
    let is_token = |name: &[u8]| matches!(name, b"ORIGIN" | b"LIB" | b"PLATFORM");
    !dir.as_os_str().as_encoded_bytes().contains(&b':')
        && tokens::expand(dir.as_os_str(), |name| is_token(name).then(Default::default)) == dir
}
