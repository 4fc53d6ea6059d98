//! glibc's order: RPATH, `LD_LIBRARY_PATH`, RUNPATH, the cache, and the default directories.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{DynamicLoader, Object, is_path, tokens};
use crate::Host;
use crate::formats::arch::Arch;
use crate::formats::elf::{Elf, ElfError, ElfKind};
use crate::formats::ld_cache::{CacheEntry, Hardware, LdCache};
use crate::formats::ld_so::GlibcBuild;
use crate::host::{FileError, FileKind};
use crate::memo::Memo;
use crate::search::{Outcome, Source, Trace};
use crate::text::{distinct, normal, split};

pub(super) struct Glibc {
    pub build: GlibcBuild,
    host: Host,
    arch: Arch,
    cache: Option<Arc<LdCache>>,
    subdirs: Memo<OsString, Arc<[PathBuf]>>,
}

/// The directories of a run path or of `LD_LIBRARY_PATH`.
struct DirList {
    dirs: Vec<PathBuf>,
    /// The entry at which the list is given up. glibc takes a relative entry for a directory without looking.
    dead_end: Option<PathBuf>,
}

impl Glibc {
    pub fn new(host: &Host, loader: Option<&Elf>, arch: Arch) -> Glibc {
        let build = loader
            .map_or_else(|| GlibcBuild::usual(arch), |elf| GlibcBuild::read(&elf.constants(GlibcBuild::MARKS), arch));
        let cache = host.ld_cache(&build.cache).ok().flatten();
        Glibc { build, host: host.clone(), arch, cache, subdirs: Memo::default() }
    }

    pub fn search(&self, loader: &DynamicLoader, name: &OsStr, requesters: &[&Object]) -> Trace {
        let (requester, program) = (requesters[0], requesters[requesters.len() - 1]);
        let mut trace = Trace::new(name);
        let name = self.expand(name, requester);
        if is_path(&name) {
            self.try_file(&mut trace, self.host.absolute(name), &Source::Path);
            return trace;
        }
        let dynamic = &requester.elf.dynamic;
        let run_path = |tag, list: &Option<OsString>, owner: &Object| {
            let list = list.as_deref().filter(|list| !list.is_empty())?;
            let mut dirs = self.dirs(list, b":", owner);
            if loader.is_secure && std::ptr::eq(owner, program) {
                // Anyone can make a hard link to the program, so its `$ORIGIN` counts only in a default directory.
                let written = Vec::from_iter(split(list, b":").map(|entry| self.host.absolute(entry)));
                let is_default = |dir: &Path| self.build.default_dirs.iter().any(|it| normal(dir).starts_with(it));
                dirs.dirs.retain(|dir| written.contains(dir) || is_default(dir));
            }
            Some((dirs, Source::RunPath(tag, owner.path.clone())))
        };
        let inheriting = requesters.iter().filter(|_| dynamic.runpath.is_none());
        let variable = loader.unsafe_variable("LD_LIBRARY_PATH");
        let mut lists = inheriting
            .filter_map(|owner| run_path("RPATH", &owner.elf.dynamic.rpath, owner))
            .chain(variable.map(|list| (self.dirs(list, b":;", program), Source::Variable("LD_LIBRARY_PATH"))))
            .chain(run_path("RUNPATH", &dynamic.runpath, requester));
        let ends_search = |(list, source): (DirList, Source)| {
            let cause = "is not in a directory, and at such a relative entry the rest of the list is given up";
            self.try_dirs(&mut trace, &name, &list.dirs, &source)
                || list
                    .dead_end
                    .is_some_and(|dir| trace.record(dir.join(&name), &source, Outcome::Unsuitable(cause.into())))
        };
        if lists.any(ends_search) {
            return trace;
        }
        let is_allowed = |path: &PathBuf| {
            !dynamic.no_default_libs || !self.build.default_dirs.iter().any(|dir| path.starts_with(dir))
        };
        // A stale entry falls through to the default directories, not to the next entry.
        let ended =
            self.cached(&name).filter(is_allowed).is_some_and(|path| self.try_file(&mut trace, path, &Source::Cache));
        if !ended && !dynamic.no_default_libs {
            self.try_dirs(&mut trace, &name, &self.build.default_dirs, &Source::BuiltIn);
        }
        trace
    }

    fn dirs(&self, list: &OsStr, separators: &[u8], owner: &Object) -> DirList {
        let (mut dirs, mut dead_end) = (Vec::new(), None);
        for entry in split(list, separators).map(|entry| PathBuf::from(self.expand(entry.as_os_str(), owner))) {
            let dir = self.host.absolute(&entry);
            if entry.is_relative() && self.is_dead_end(&dir) {
                dead_end = Some(dir);
                break;
            }
            dirs.push(dir);
        }
        DirList { dirs: distinct(dirs, PathBuf::clone), dead_end }
    }

    /// Whether opening a name in `dir` fails for another reason than that it is missing or denied.
    fn is_dead_end(&self, dir: &Path) -> bool {
        let nearest = dir.ancestors().map(|dir| self.host.stat(dir)).find(|stat| *stat != Err(FileError::Missing));
        nearest
            .is_some_and(|stat| stat.map_or_else(|error| error == FileError::Loop, |it| it.kind != FileKind::Directory))
    }

    fn expand(&self, text: &OsStr, owner: &Object) -> OsString {
        tokens::expand(text, |token| match token {
            b"ORIGIN" => Some(owner.origin(&self.host).into()),
            b"LIB" => Some(self.build.lib_token().into()),
            b"PLATFORM" => Some(self.host.cpu().platform.into()),
            _ => None,
        })
    }

    /// Tries one list of directories, and tells whether the whole search ends in it.
    fn try_dirs(&self, trace: &mut Trace, name: &OsStr, dirs: &[PathBuf], source: &Source) -> bool {
        for dir in dirs {
            let try_dir = |dir: &PathBuf| match self.host.surely_lacks(dir, name) {
                true => trace.record(dir.join(name), source, Outcome::Unopened(FileError::Missing)),
                false => self.try_file(trace, dir.join(name), source),
            };
            if self.subdirs(dir).iter().chain([dir]).any(try_dir) {
                return true;
            }
            let looped = trace.attempts.last().is_some_and(|last| last.outcome == Outcome::Unopened(FileError::Loop));
            if looped && self.host.is_dir(dir) {
                break;
            }
        }
        false
    }

    fn try_file(&self, trace: &mut Trace, path: PathBuf, source: &Source) -> bool {
        let outcome = match self.host.elf(&path) {
            Ok(elf) => self.other_arch(elf.arch).unwrap_or_else(|| match (elf.header_flaw, elf.kind) {
                (Some(flaw), _) => Outcome::Fatal(flaw.into()),
                (None, ElfKind::Library) => Outcome::Found,
                (None, _) => Outcome::Fatal("is not a shared library".into()),
            }),
            Err(error @ FileError::Elf(ElfError::Damaged(Some(arch), _))) => {
                self.other_arch(arch).unwrap_or(Outcome::Fatal(error.to_string()))
            }
            Err(error @ (FileError::Elf(_) | FileError::NotRegular(_))) => Outcome::Fatal(error.to_string()),
            Err(error) => Outcome::Unopened(error),
        };
        trace.record(path, source, outcome)
    }

    /// glibc reads the machine in its own byte order, and passes over any file whose class or machine then differs.
    fn other_arch(&self, arch: Arch) -> Option<Outcome> {
        let only_order_differs =
            Arch { machine: arch.machine.swap_bytes(), big_endian: !arch.big_endian, ..arch } == self.arch;
        let outcome =
            if only_order_differs { Outcome::Fatal("has the wrong byte order".into()) } else { Outcome::Foreign(arch) };
        (arch != self.arch).then_some(outcome)
    }

    /// The subdirectories of `dir` that are searched before it, and exist.
    fn subdirs(&self, dir: &Path) -> Arc<[PathBuf]> {
        /// Asking the processor is slow in a virtual machine, so it waits until one of these is seen.
        const OUTERMOST: [&str; 6] = ["glibc-hwcaps", "tls", "x86_64", "haswell", "avx512_1", "aarch64"];
        self.subdirs.get_or(dir.as_os_str(), || {
            let has = |name| !self.host.surely_lacks(dir, name) && self.host.is_dir(dir.join(name));
            if !self.host.is_dir(dir) || !OUTERMOST.into_iter().any(has) {
                return Arc::default();
            }
            let hwcaps = self.hwcaps().iter().map(|name| Path::new("glibc-hwcaps").join(name));
            hwcaps
                .chain(self.legacy_subdirs())
                .map(|subdir| dir.join(subdir))
                .filter(|dir| self.host.is_dir(dir))
                .collect()
        })
    }

    fn hwcaps(&self) -> &[&'static str] {
        if self.build.has_hwcaps && self.arch == self.host.arch() { &self.host.cpu().hwcaps } else { &[] }
    }

    /// Every combination of the legacy names, counting down in binary.
    fn legacy_subdirs(&self) -> Vec<PathBuf> {
        let names = if self.build.has_legacy_hwcaps { &self.host.cpu().legacy[..] } else { &[] };
        let combination =
            |bits: u32| names.iter().enumerate().filter(move |(at, _)| bits >> (names.len() - 1 - at) & 1 == 1);
        distinct(
            (1..1 << names.len()).rev().map(|bits| combination(bits).map(|(_, name)| name).collect()),
            PathBuf::clone,
        )
    }

    fn cached(&self, name: &OsStr) -> Option<PathBuf> {
        let entries = self.cache.as_ref()?.lookup(name).into_iter().filter(|entry| self.is_ours(entry));
        let rank = |entry: &CacheEntry| match &entry.hardware {
            Hardware::Hwcaps(subdir) => self.hwcaps().iter().position(|supported| supported == subdir),
            Hardware::Legacy
                if !self
                    .legacy_subdirs()
                    .iter()
                    .any(|subdir| entry.path.parent().is_some_and(|dir| dir.ends_with(subdir))) =>
            {
                None
            }
            Hardware::Legacy | Hardware::Any => Some(usize::MAX),
        };
        entries
            .filter_map(|entry| Some((rank(&entry)?, entry.path)))
            .min_by_key(|(rank, _)| *rank)
            .map(|(_, path)| path)
    }

    pub fn cached_for_others(&self, name: &OsStr) -> Vec<PathBuf> {
        let entries = self.cache.iter().flat_map(|cache| cache.lookup(name));
        entries.filter(|entry| !self.is_ours(entry)).map(|entry| entry.path).collect()
    }

    fn is_ours(&self, entry: &CacheEntry) -> bool {
        match self.arch.conventions() {
            // A 32-bit x86 library that needs no libc is marked as plain ELF.
            Some(known) => entry.flags == known.cache_flags || (entry.flags, known.cache_flags) == (1, 3),
            None => self.host.elf(&entry.path).is_ok_and(|elf| elf.arch == self.arch),
        }
    }
}
