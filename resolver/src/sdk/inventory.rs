//! Everything that is installed, and so every copy of a library.

use std::ffi::OsStr;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::catalog::Library;
use super::discovery::{installs_of, packages, search_path_entries};
use super::{Install, VENDORS, nvidia};
use crate::formats::arch::Arch;
use crate::formats::elf::{Elf, ElfKind};
use crate::formats::ld_so::GlibcBuild;
use crate::text::distinct;
use crate::{Host, Need};

/// Everything that is installed, whether or not any search finds it.
pub struct Inventory {
    /// The SDKs, by vendor and then most deliberately chosen first.
    pub installs: Vec<Arc<Install>>,
    /// The include directories of the GPU libraries' packages in `PKG_CONFIG_PATH`.
    pub package_include_dirs: Vec<PathBuf>,
    pub(super) host: Host,
    library_dirs: Vec<(PathBuf, Option<Arc<Install>>)>,
}

/// One copy of a library.
#[derive(Clone)]
pub struct LibraryCopy {
    /// Where it is.
    pub path: PathBuf,
    /// Its contents.
    pub elf: Arc<Elf>,
    /// The install that it belongs to, unless it is in a system directory or on a search path alone.
    pub install: Option<Arc<Install>>,
}

impl Inventory {
    /// Looks in every known place. No directory is walked.
    pub fn scan(host: &Host) -> Inventory {
        let mut system = GlibcBuild::usual(host.arch()).default_dirs;
        system.extend(["/usr/local/lib".into(), "/usr/local/lib64".into()]);
        let scout = host.scout();
        let packages = packages(&scout);
        let installs: Vec<_> =
            VENDORS.iter().flat_map(|layouts| installs_of(host, &scout, layouts, &system, &packages)).collect();
        let of_installs = installs
            .iter()
            .flat_map(|install| install.library_dirs.iter().map(|dir| (dir.clone(), Some(install.clone()))));
        let searched = host.ld_conf_dirs().iter().cloned().chain(search_path_entries(host).map(|(dir, _)| dir));
        let searched = searched.chain(packages.iter().flat_map(|package| package.library_dirs.clone()));
        let dirs = system.into_iter().map(|dir| (dir, None)).chain(of_installs).chain(searched.map(|dir| (dir, None)));
        let library_dirs = distinct(dirs.filter(|(dir, _)| host.is_dir(dir)), |(dir, _)| host.file_id(dir));
        let package_include_dirs = packages.into_iter().flat_map(|package| package.include_dirs).collect();
        Inventory { installs, package_include_dirs, host: host.clone(), library_dirs }
    }

    /// Every directory that holds libraries: the system's first, then those of the installs.
    pub fn library_dirs(&self) -> impl Iterator<Item = &PathBuf> {
        self.library_dirs.iter().map(|(dir, _)| dir)
    }

    /// Each loadable file with this name or pattern: the system's first, then those of the installs.
    pub fn copies(&self, name: impl AsRef<OsStr>, arch: Arch) -> Vec<LibraryCopy> {
        let name = name.as_ref();
        let copies = self.library_dirs.iter().flat_map(|(dir, install)| {
            let pattern = name.to_str().filter(|name| name.contains('*'));
            let exact = || Vec::from_iter((!self.host.surely_lacks(dir, name)).then(|| dir.join(name)));
            let mut paths = pattern.map_or_else(exact, |pattern| self.host.glob(dir, pattern));
            paths.sort_by_key(|path| path.as_os_str().as_encoded_bytes().iter().filter(|&&byte| byte == b'.').count());
            paths.into_iter().filter_map(move |path| {
                let elf = self.host.elf(&path).ok().filter(|elf| elf.arch == arch && elf.kind == ElfKind::Library)?;
                Some(LibraryCopy { path, elf, install: install.clone() })
            })
        });
        distinct(copies, |copy| Arc::as_ptr(&copy.elf))
    }

    /// Those of them that may be suggested for linking.
    pub fn copies_to_link(&self, name: impl AsRef<OsStr>, arch: Arch) -> Vec<LibraryCopy> {
        let mut copies = self.copies(name, arch);
        copies.retain(|copy| !nvidia::driver::is_compat_libcuda(&self.host, &copy.path));
        copies
    }

    /// The copies of a library that programs can run with, and whose version may meet the need.
    pub fn copies_for(&self, need: &Need, library: &Library) -> Vec<LibraryCopy> {
        let mut copies = self.copies(library.file_pattern(), self.host.arch());
        copies.retain(|copy| self.meets(need, library, &copy.path) && !nvidia::driver::is_stub(&self.host, &copy.path));
        copies
    }

    /// The install that holds this library, or else a link to it. Of two that share a prefix, its own stack's.
    pub fn owner(&self, library: &Path) -> Option<&Arc<Install>> {
        let stack = Library::of_file(library.as_os_str()).map(|known| known.stack);
        [self.host.real_path(library), library.to_owned()].iter().find_map(|path| {
            let holders = self.installs.iter().filter(|install| install.holds(path));
            holders.min_by_key(|install| Some(install.layout.stack) != stack)
        })
    }
}

impl fmt::Display for LibraryCopy {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.path.display().fmt(f)?;
        self.install.iter().try_for_each(|install| write!(f, " ({install})"))
    }
}
