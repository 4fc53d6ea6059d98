//! One SDK on the machine, and its files.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::Layout;
use super::catalog::Library;
use super::layout::directories;
use crate::{Host, Version};

/// One SDK on the machine.
pub struct Install {
    /// How it is laid out.
    pub layout: &'static Layout,
    /// Where it is.
    pub root: PathBuf,
    /// How it was found.
    pub found_by: FoundBy,
    /// Its library directories, but for those that are the whole system's.
    pub library_dirs: Vec<PathBuf>,
    /// The system's directories in which it keeps libraries, as a distribution's packages do.
    pub system_dirs: Vec<PathBuf>,
    host: Host,
    version: OnceLock<Option<Version>>,
}

/// What led to an install.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FoundBy {
    /// A variable that names its root: the user's explicit choice.
    RootVariable(&'static str),
    /// A variable that names the active environment.
    Environment(&'static str),
    /// This program on `PATH`.
    Program(&'static str),
    /// An entry of this search variable.
    SearchPath(&'static str),
    /// A package in `PKG_CONFIG_PATH`.
    PkgConfig,
    /// `cargo oclenv install` made it.
    Installed,
    /// It is where such installs usually are.
    UsualPlace,
}

impl Install {
    /// The install at `root`. Its directories that are among `system` belong to the whole system.
    pub(super) fn new(
        host: &Host,
        layout: &'static Layout,
        root: PathBuf,
        found_by: FoundBy,
        system: &[PathBuf],
    ) -> Install {
        let is_system = |dir: &PathBuf| system.iter().any(|known| host.same_file(known, dir));
        let (system_dirs, library_dirs) = directories(host, &root, layout.libraries).into_iter().partition(is_system);
        Install { layout, root, found_by, library_dirs, system_dirs, host: host.clone(), version: OnceLock::new() }
    }

    /// Its version, read when first asked for.
    pub fn version(&self) -> Option<&Version> {
        self.version
            .get_or_init(|| self.layout.version.iter().find_map(|mark| mark.read(&self.host, &self.root)))
            .as_ref()
    }

    /// Its copy of a file such as `libcudart.so.*`. Stubs come last.
    pub fn library(&self, pattern: &str) -> Option<PathBuf> {
        let dirs = [self.library_dirs.clone(), self.system_dirs.clone(), self.stub_dirs()];
        dirs.iter().flatten().find_map(|dir| self.host.glob(dir, pattern).into_iter().next())
    }

    /// Its copy of a program such as `nvcc`.
    pub fn program(&self, name: &str) -> Option<PathBuf> {
        self.program_dirs().iter().map(|dir| dir.join(name)).find(|path| self.host.exists(path))
    }

    /// Whether this library lies in one of its directories. In the system's, only its own stack's libraries count.
    pub fn holds(&self, library: &Path) -> bool {
        let is_in =
            |dirs: &[PathBuf]| library.parent().is_some_and(|own| dirs.iter().any(|dir| self.host.same_file(dir, own)));
        let known = Library::of_file(library.as_os_str());
        is_in(&self.library_dirs)
            || is_in(&self.stub_dirs())
            || (known.is_some_and(|known| known.stack == self.layout.stack && !known.is_driver)
                && is_in(&self.system_dirs))
    }

    /// Whether `other` is only some of its libraries, as one wheel is of all.
    pub(super) fn includes(&self, other: &Install) -> bool {
        let is_own = |dir: &PathBuf| self.library_dirs.iter().any(|own| self.host.same_file(own, dir));
        self.layout.stack == other.layout.stack
            && !other.library_dirs.is_empty()
            && other.library_dirs.iter().all(is_own)
            && other.program_dirs().is_empty()
    }

    /// Its directories of libraries that are only for linking.
    pub fn stub_dirs(&self) -> Vec<PathBuf> {
        directories(&self.host, &self.root, self.layout.stubs)
    }

    /// Its include directories.
    pub fn include_dirs(&self) -> Vec<PathBuf> {
        directories(&self.host, &self.root, self.layout.includes)
    }

    /// Its program directories.
    pub fn program_dirs(&self) -> Vec<PathBuf> {
        directories(&self.host, &self.root, self.layout.programs)
    }

    /// Its copy of a header such as `CL/cl.h`.
    pub fn header(&self, name: &str) -> Option<PathBuf> {
        self.include_dirs().iter().map(|dir| dir.join(name)).find(|path| self.host.exists(path))
    }
}

impl FoundBy {
    /// The lower, the more deliberate.
    pub(super) fn rank(self) -> u8 {
        match self {
            FoundBy::RootVariable(_) => 0,
            FoundBy::Environment(_) => 1,
            FoundBy::Program("python3") => 6,
            FoundBy::Program(_) => 2,
            FoundBy::SearchPath(_) => 3,
            FoundBy::Installed => 4,
            FoundBy::UsualPlace => 5,
            FoundBy::PkgConfig => 7,
        }
    }
}

impl fmt::Display for Install {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.layout.name)?;
        self.version().iter().try_for_each(|version| write!(f, " {version}"))
    }
}

impl fmt::Display for FoundBy {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            FoundBy::RootVariable(name) | FoundBy::Environment(name) | FoundBy::SearchPath(name) => f.write_str(name),
            FoundBy::Program(name) => write!(f, "{name} on PATH"),
            FoundBy::PkgConfig => f.write_str("PKG_CONFIG_PATH"),
            FoundBy::Installed => f.write_str("cargo oclenv install"),
            FoundBy::UsualPlace => f.write_str("its usual place"),
        }
    }
}
