//! The dynamic loader: which files a program loads, and whether their symbols bind.

mod binding;
mod glibc;
mod musl;
mod process;
pub(crate) mod tokens;

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use binding::{Fault, Problem};
pub use process::{Load, Lookup, Object, ObjectId, Process};

use super::Trace;
use crate::Host;
use crate::formats::arch::Arch;
use crate::formats::elf::{Dynamic, Elf};
use crate::host::FileError;
use crate::memo::Memo;

/// How findings name the program that stands for any program with some need.
pub const ANY_PROGRAM: &str = "a program";

const SET_USER_ID: u32 = 0o4000;
const SET_GROUP_ID: u32 = 0o2000;

/// The dynamic loaders of one host. Processes started through it share what each has learnt.
pub struct DynamicLoaders {
    host: Host,
    by_interpreter: Memo<(OsString, Arch, bool), Arc<DynamicLoader>>,
}

/// One `ld.so`, in one environment.
pub struct DynamicLoader {
    /// Where it is.
    pub path: PathBuf,
    /// Its contents. If it is missing, a usual one is assumed, so that the rest can still be traced.
    pub elf: Result<Arc<Elf>, FileError>,
    /// The architecture that it loads.
    pub arch: Arch,
    /// Whether the program is set-user-ID, is set-group-ID or has file capabilities. It then ignores `LD_LIBRARY_PATH`,
    /// `LD_PRELOAD` and its own `$ORIGIN`.
    pub is_secure: bool,
    host: Host,
    flavour: Flavour,
    /// Searches in which no run path takes part, and which are therefore the same for every requester.
    plain_searches: Memo<OsString, Found>,
    bound: Arc<binding::Bound>,
}

enum Flavour {
    Glibc(glibc::Glibc),
    Musl(musl::Musl),
}

/// A search, and the file that it ended at.
type Found = (Arc<Trace>, Option<Arc<Elf>>);

impl DynamicLoaders {
    /// Reads nothing yet.
    pub fn new(host: &Host) -> DynamicLoaders {
        DynamicLoaders { host: host.clone(), by_interpreter: Memo::default() }
    }

    /// Starts a program, or loads a library as `ldd` does.
    pub fn start(&self, path: &Path, elf: Arc<Elf>) -> Process {
        let is_secure = self.is_privileged(path, &elf);
        let key = (self.interpreter_for(&elf).into(), elf.arch, is_secure);
        let loader =
            self.by_interpreter.get_or(&key, || Arc::new(DynamicLoader::new(&self.host, &key.0, elf.arch, is_secure)));
        Process::start(loader, path.to_owned(), elf)
    }

    /// Starts a program of the system's own kind that links these libraries and has no run path.
    pub fn start_linking(&self, needed: impl IntoIterator<Item = impl Into<OsString>>) -> Process {
        let dynamic = Dynamic { needed: needed.into_iter().map(Into::into).collect(), ..Dynamic::default() };
        self.start(Path::new(ANY_PROGRAM), Arc::new(Elf::imagined_program(self.host.arch(), dynamic)))
    }

    /// Whether the kernel gives this program more rights than its user has, so that the loader distrusts the user.
    fn is_privileged(&self, path: &Path, elf: &Elf) -> bool {
        let Ok(file) = self.host.stat(path) else { return false };
        let user = self.host.identity();
        (file.mode & SET_USER_ID != 0 && file.uid != user.uid)
            || (file.mode & SET_GROUP_ID != 0 && file.gid != user.gid)
            || (user.uid != 0 && elf.is_program() && self.host.has_capabilities(path))
    }

    fn interpreter_for(&self, elf: &Elf) -> PathBuf {
        let conventions = elf.arch.conventions();
        let is_musl = |name: &OsString| name == "libc.so" || name.as_encoded_bytes().starts_with(b"libc.musl-");
        let system = self.host.interpreter().filter(|_| elf.arch == self.host.arch());
        match (&elf.dynamic.interpreter, conventions) {
            (Some(own), _) => own.clone(),
            (None, Some(known)) if elf.dynamic.needed.iter().any(is_musl) => {
                format!("/lib/ld-musl-{}.so.1", known.name).into()
            }
            (None, known) => {
                system.unwrap_or(Path::new(known.map_or("/lib/ld.so.1", |known| known.interpreter))).to_owned()
            }
        }
    }
}

impl DynamicLoader {
    fn new(host: &Host, path: &OsStr, arch: Arch, is_secure: bool) -> DynamicLoader {
        let (path, elf) = (PathBuf::from(path), host.elf(path));
        let flavour = match path.file_name().is_some_and(|name| crate::text::fits("ld-musl-*", name))
            || elf.as_ref().is_ok_and(|elf| elf.exports("__dls3"))
        {
            true => Flavour::Musl(musl::Musl::new(host, &path, arch)),
            false => Flavour::Glibc(glibc::Glibc::new(host, elf.as_deref().ok(), arch)),
        };
        let (plain_searches, bound) = (Memo::default(), host.derived());
        DynamicLoader { path, elf, arch, host: host.clone(), flavour, is_secure, plain_searches, bound }
    }

    /// Whether it is musl's rather than glibc's.
    pub fn is_musl(&self) -> bool {
        matches!(self.flavour, Flavour::Musl(_))
    }

    /// The files that `ld.so.cache` lists under this name for other architectures.
    pub fn cached_for_others(&self, name: &OsStr) -> Vec<PathBuf> {
        match &self.flavour {
            Flavour::Glibc(glibc) => glibc.cached_for_others(name),
            Flavour::Musl(_) => Vec::new(),
        }
    }

    /// The directories that it searches with no cache, variable or run path.
    pub fn default_dirs(&self) -> &[PathBuf] {
        match &self.flavour {
            Flavour::Glibc(glibc) => &glibc.build.default_dirs,
            Flavour::Musl(musl) => &musl.system_dirs,
        }
    }

    /// A variable that secure execution ignores. Empty counts as unset.
    fn unsafe_variable(&self, name: &str) -> Option<&OsStr> {
        self.host.variable(name).filter(|value| !self.is_secure && !value.is_empty())
    }

    /// Searches for `name` on behalf of the first of `requesters`. The others are those that brought it in.
    fn search(&self, name: &OsStr, requesters: &[&Object]) -> Found {
        let search = || {
            let trace = match &self.flavour {
                Flavour::Glibc(glibc) => glibc.search(self, name, requesters),
                Flavour::Musl(musl) => musl.search(self, name, requesters),
            };
            let elf = trace.found().and_then(|path| self.host.elf(path).ok());
            (Arc::new(trace), elf)
        };
        let is_plain = |object: &&Object| {
            let dynamic = &object.elf.dynamic;
            dynamic.rpath.is_none() && dynamic.runpath.is_none() && !dynamic.no_default_libs
        };
        let has_token = |text: &OsStr| text.as_encoded_bytes().contains(&b'$');
        let is_shared = requesters.iter().all(is_plain)
            && !has_token(name)
            && !self.unsafe_variable("LD_LIBRARY_PATH").is_some_and(has_token);
        if is_shared { self.plain_searches.get_or(name, search) } else { search() }
    }
}

fn is_path(name: &OsStr) -> bool {
    name.as_encoded_bytes().contains(&b'/')
}
