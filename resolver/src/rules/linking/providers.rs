//! The installed libraries that a command could link, in the order that respects the choices it already makes.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::Link;
use super::call::LinkerCall;
use crate::Host;
use crate::formats::compiler_line::Role;
use crate::rules::Survey;
use crate::sdk::FoundBy;
use crate::sdk::catalog::{LIBRARIES, Library, OPENCL};
use crate::sdk::nvidia::driver;
use crate::search::linker::LinkInput;
use crate::text::distinct;

/// Libraries outside the catalog that GPU code often needs.
const COMPANIONS: [&str; 6] = ["cudart_static", "m", "dl", "rt", "pthread", "stdc++"];

/// One file that could be linked.
#[derive(Clone)]
pub(super) struct Provider {
    /// What follows `-l` for such a library.
    pub name: String,
    pub path: PathBuf,
    pub inputs: Vec<LinkInput>,
}

impl PartialEq for Provider {
    fn eq(&self, other: &Provider) -> bool {
        self.path == other.path
    }
}

/// Every library of the catalog, then the others that are linked already or lie in the command's own directories.
pub(super) fn all(survey: &Survey, link: &Link, call: &LinkerCall) -> Vec<Provider> {
    let host = &survey.host;
    let known = LIBRARIES.iter().map(|library| library.link_name).chain(COMPANIONS).map(str::to_owned);
    let system = crate::formats::ld_so::GlibcBuild::usual(call.linker.command.arch).default_dirs;
    let own_dirs = named_dirs(link).filter(|dir| !system.iter().any(|system| host.same_file(system, dir)));
    let own = own_dirs.flat_map(|dir| host.glob(dir, "lib*"));
    let files = call.closure.libraries.iter().map(|(path, _)| path.clone()).chain(own);
    let names = known.chain(files.filter_map(|path| link_name(&path).map(str::to_owned)));
    let places = Places::new(survey, link, call);
    let copies = |name: String| places.copies(&name, call.linker.command.is_static);
    distinct(names, String::clone).into_iter().flat_map(copies).collect()
}

/// The `NAME` of `libNAME.a`, `libNAME.so` or `libNAME.so.1`.
pub(super) fn link_name(path: &Path) -> Option<&str> {
    let rest = path.file_name()?.to_str()?.strip_prefix("lib")?;
    [".a", ".so"].into_iter().find_map(|suffix| rest.strip_suffix(suffix)).or_else(|| Some(rest.split_once(".so.")?.0))
}

/// Whether a directory holds libraries that are only for linking.
pub(super) fn is_stub_dir(host: &Host, dir: &Path) -> bool {
    dir.ends_with("stubs") || host.real_path(dir).ends_with("stubs")
}

/// Whether a run path may lead to this library. A stub does nothing, and a compat driver suits only some machines.
pub(super) fn may_be_loaded(host: &Host, library: &Path) -> bool {
    !library.parent().is_some_and(|dir| is_stub_dir(host, dir)) && !driver::is_compat_libcuda(host, library)
}

pub(super) fn named_dirs(link: &Link) -> impl Iterator<Item = &Path> {
    link.line.args.iter().filter_map(|arg| match &arg.role {
        Role::LibraryDir(dir) | Role::IncludeDir(dir) => Some(dir.as_path()),
        _ => None,
    })
}

/// The directories in which libraries are looked for.
pub(super) struct Places<'a> {
    host: &'a Host,
    call: &'a LinkerCall,
    /// Those that the command or an SDK's root variable points to.
    chosen: Vec<PathBuf>,
    /// Those of the machine.
    others: Vec<PathBuf>,
    /// Those of every toolkit's stubs.
    stubs: Vec<PathBuf>,
}

impl<'a> Places<'a> {
    pub fn new(survey: &'a Survey, link: &Link, call: &'a LinkerCall) -> Places<'a> {
        let (host, inventory) = (&survey.host, survey.inventory());
        let beside = |dir: &Path| ["lib64", "lib"].map(|name| host.real_path(dir).with_file_name(name));
        let mut chosen: Vec<_> =
            named_dirs(link).map(Path::to_owned).chain(named_dirs(link).flat_map(beside)).collect();
        let is_explicit = |install: &&std::sync::Arc<crate::sdk::Install>| {
            matches!(install.found_by, FoundBy::RootVariable(_))
                || named_dirs(link).any(|dir| install.include_dirs().iter().any(|own| host.same_file(own, dir)))
        };
        let mut explicit: Vec<_> = inventory.installs.iter().filter(is_explicit).collect();
        explicit.sort_by_key(|install| matches!(install.found_by, FoundBy::RootVariable(_)));
        chosen.extend(explicit.into_iter().flat_map(|install| install.library_dirs.clone()));
        let searched = call.linker.command.dirs.iter().map(|(dir, _)| dir.clone());
        let is_named = |dir: &PathBuf| chosen.iter().any(|named| host.same_file(named, dir));
        let installed = host.list_variable("LD_LIBRARY_PATH").into_iter().chain(inventory.library_dirs().cloned());
        let linked = call.closure.libraries.iter().filter_map(|(path, _)| path.parent().map(Path::to_owned));
        let others = searched.filter(|dir| !is_named(dir)).chain(installed).chain(linked).collect();
        let existing =
            |dirs: Vec<PathBuf>| distinct(dirs.into_iter().filter(|dir| host.is_dir(dir)), |dir| host.file_id(dir));
        let stubs = inventory.installs.iter().flat_map(|install| install.stub_dirs()).collect();
        Places { host, call, chosen: existing(chosen), others: existing(others), stubs }
    }

    /// The copies of `-l{name}`, best first. Once a toolkit is chosen, no other toolkit's library is among them.
    pub fn copies(&self, name: &str, is_static: bool) -> Vec<Provider> {
        let library = LIBRARIES.iter().find(|library| library.link_name == name.trim_end_matches("_static"));
        let dirs: Vec<_> = match library {
            // These belong to the machine, whichever toolkit is in use.
            Some(library) if *library == OPENCL || library.is_driver => {
                let system = self.call.linker.find(name).trace.winner().map(|winner| winner.dir().to_owned());
                let dirs = self.others.iter().chain(&self.chosen).cloned().chain(system);
                let stubs = self.chosen.iter().chain(&self.others).map(|dir| dir.join("stubs"));
                dirs.chain(stubs).chain(self.stubs.iter().cloned()).collect()
            }
            Some(library) if self.chosen.iter().any(|dir| self.is_toolkit(dir, library)) => {
                let neutral = self.others.iter().filter(|dir| !self.is_toolkit(dir, library));
                self.chosen.iter().chain(neutral).cloned().collect()
            }
            _ => [&self.chosen[..], &self.others].concat(),
        };
        let copies = dirs.iter().filter_map(|dir| self.copy_in(dir, name, is_static));
        let copies = copies.filter(|copy| !driver::is_compat_libcuda(self.host, &copy.path));
        let mut copies = distinct(copies, |copy| self.host.file_id(&copy.path));
        let is_unversioned =
            |input: &LinkInput| matches!(input, LinkInput::Shared(_, elf) if !elf.versions().is_versioned);
        copies.sort_by_key(|copy| name == OPENCL.link_name && copy.inputs.iter().any(is_unversioned));
        copies
    }

    /// The files with exactly this name that could be linked.
    pub fn files(&self, name: impl AsRef<Path>) -> Vec<PathBuf> {
        let paths = self.chosen.iter().chain(&self.others).map(|dir| dir.join(&name));
        let paths = paths.filter(|path| !driver::is_compat_libcuda(self.host, path));
        paths.filter(|path| !self.call.linker.open_file(path).inputs.is_empty()).collect()
    }

    fn is_toolkit(&self, dir: &Path, library: &Library) -> bool {
        self.copy_in(dir, library.stack.linked_library().link_name, false).is_some()
    }

    fn copy_in(&self, dir: &Path, name: &str, is_static: bool) -> Option<Provider> {
        let (shared, archive) = (format!("lib{name}.so"), dir.join(format!("lib{name}.a")));
        let listing = self.host.list(dir).unwrap_or_default();
        let is_shared = |file: &&OsString| {
            matches!(file.as_encoded_bytes().strip_prefix(shared.as_bytes()), Some([] | [b'.', b'0'..=b'9', ..]))
        };
        let mut files: Vec<_> = listing.iter().filter(|_| !is_static).filter(is_shared).collect();
        files.sort_by_key(|file| {
            (file.as_encoded_bytes().split(|&byte| byte == b'.').count(), std::cmp::Reverse(*file))
        });
        files.into_iter().map(|file| dir.join(file)).chain([archive]).find_map(|path| {
            let inputs = self.call.linker.open_file(&path).inputs;
            (!inputs.is_empty()).then(|| Provider { name: name.into(), path, inputs })
        })
    }
}
