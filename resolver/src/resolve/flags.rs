//! The choice as compiler and linker flags. A program that is linked with them runs with no variable set.

use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};

use super::run_path::MustLoad;
use super::{Kit, Resolution, exposure, libraries};
use crate::Need;
use crate::sdk::catalog::{LIBRARIES, Library, OPENCL, Stack};
use crate::sdk::nvidia::driver::is_stub;
use crate::sdk::sycl::Backend;
use crate::search::Source;
use crate::search::headers::IncludePath;
use crate::search::level::{self, ClHeaders, TARGET_MACRO};
use crate::text::{attached, distinct};

/// How libraries are linked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Linkage {
    /// As shared libraries.
    #[default]
    Dynamic,
    /// From archives, where the stack has them. Loaders and drivers are always shared.
    Static,
}

/// What a compiler and a linker are told.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Flags {
    /// `-I`
    pub include_dirs: Vec<PathBuf>,
    /// `-D`
    pub defines: Vec<(&'static str, String)>,
    /// Options for both compiling and linking, such as SYCL's targets.
    pub options: Vec<OsString>,
    /// `-L`. Never a system directory.
    pub link_dirs: Vec<PathBuf>,
    /// `-l`, each before those that it needs.
    pub libraries: Vec<LinkedLibrary>,
    /// `-rpath`. Never a directory of stubs.
    pub run_path: Vec<PathBuf>,
    /// Whether the run path must be an `RPATH`, which libraries inherit and which beats `LD_LIBRARY_PATH`.
    pub needs_rpath: bool,
}

/// One `-l`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LinkedLibrary {
    /// What follows `-l`.
    pub name: String,
    /// Whether it is an archive.
    pub is_static: bool,
    /// Whether a program that calls none of its functions must still start without it.
    pub is_optional: bool,
}

/// Why there are no flags for a choice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FlagsError {
    /// This library has no archive.
    NoArchive(PathBuf),
    /// No run path can name this directory.
    Unsearchable(PathBuf),
    /// This SYCL runtime has no adapter for this back end.
    NoAdapter(PathBuf, Backend),
}

impl Resolution {
    /// The flags for the needs that were resolved.
    pub fn flags(&self, linkage: Linkage) -> Result<Flags, FlagsError> {
        let (mut flags, mut loaded) = (Flags::default(), Vec::new());
        // OpenCL's directories come first, so that no toolkit's copy of its headers or loader is taken.
        for kit in Stack::ALL.into_iter().filter_map(|stack| self.kit(stack)) {
            self.add_headers(&mut flags, kit);
            let is_asked = |library: &Library| {
                self.needs.iter().any(|need| {
                    need.linked_library() == library || (need.library.is_none() && need.loaded_library() == library)
                })
            };
            let chosen = LIBRARIES
                .iter()
                .rev()
                .filter_map(|&library| kit.libraries.iter().find(|(chosen, _)| *chosen == library && is_asked(chosen)));
            for (library, path) in chosen {
                let path = kit.view.join(path);
                match linkage {
                    Linkage::Static if library.soname.is_none() => self.add_static(&mut flags, kit, library, &path)?,
                    _ => loaded.extend(self.add_shared(&mut flags, kit, library, &path)),
                }
            }
        }
        self.add_sycl_targets(&mut flags)?;
        self.add_run_path(&mut flags, &loaded)?;
        flags.link_dirs = distinct(flags.link_dirs, PathBuf::clone);
        flags.libraries = distinct(flags.libraries, |library| library.name.clone());
        Ok(flags)
    }

    fn add_headers(&self, flags: &mut Flags, kit: &Kit) {
        let host = &self.host;
        let dirs: Vec<_> =
            kit.include_dirs.iter().filter(|dir| !host.same_file(dir, "/usr/include")).cloned().collect();
        let has_other_stacks = |dir: &PathBuf| match kit.stack {
            Stack::OpenCl => host.list(dir).is_ok_and(|names| names.len() > 1),
            _ => host.exists(dir.join("CL")) && self.kit(Stack::OpenCl).is_some(),
        };
        flags.include_dirs.extend(if dirs.iter().any(has_other_stacks) {
            vec![kit.view.join("include")]
        } else {
            dirs
        });
        match kit.stack {
            // Sources often define the level themselves, and would get a warning about a second definition.
            Stack::OpenCl if self.needs.iter().any(|need| need.stack == Stack::OpenCl && need.has_version()) => {
                flags.defines.extend(self.opencl_target().map(|level| (TARGET_MACRO, level.0.to_string())))
            }
            Stack::Rocm => flags.defines.push(("__HIP_PLATFORM_AMD__", "1".into())),
            Stack::OpenCl | Stack::Cuda | Stack::OneApi => {}
        }
    }

    /// The highest level that both the headers and the loader have.
    pub(crate) fn opencl_target(&self) -> Option<crate::Level> {
        let kit = self.kit(Stack::OpenCl)?;
        let loader = self.host.elf(&kit.libraries.first()?.1).ok()?;
        let headers = ClHeaders::find(&self.host, &IncludePath::of(&self.host, kit.include_dirs.clone()));
        level::of_loader(&loader).into_iter().chain(headers.map(|headers| headers.highest())).min()
    }

    /// Adds a shared library. Gives the copy that must load at run time.
    fn add_shared(&self, flags: &mut Flags, kit: &Kit, library: &'static Library, path: &Path) -> Option<MustLoad> {
        let is_optional = library.is_driver && self.needs.iter().all(|need| need.library != Some(library));
        flags.libraries.push(LinkedLibrary { name: library.link_name.into(), is_static: false, is_optional });
        let (host, dir) = (&self.host, path.parent()?);
        let link_file = dir.join(library.link_file());
        let search = self.repaired.linker().find(library.link_name);
        let is_default = search
            .trace
            .winner()
            .is_some_and(|winner| winner.source == Source::Compiler && host.same_file(&winner.path, path));
        if library.is_driver {
            flags.link_dirs.extend((!is_default).then(|| self.real_stub_dir(&link_file)));
            let program = self.repaired.program(&Need::library(library));
            let driver = host.real_path(program.process.path(program.lookup(library)?.object?));
            let driver = Some(driver.with_file_name(library.soname?))
                .filter(|path| host.same_file(path, &driver) && !is_stub(host, path))?;
            return Some(MustLoad { dir: driver.parent()?.to_owned(), path: driver, is_driver: true });
        }
        let searchable = self.dir_to_search(kit, path);
        let is_system = libraries::is_system_dir(host, dir) && host.same_file(&link_file, path);
        // With nothing but system directories before it, a system library needs no `-L`.
        if !(is_default || (is_system && library != OPENCL)) {
            flags.link_dirs.push(if host.same_file(searchable.join(library.link_file()), path) {
                searchable.clone()
            } else {
                kit.view.join("lib")
            });
        }
        Some(MustLoad { path: path.to_owned(), dir: searchable, is_driver: false })
    }

    /// The toolkit's own stubs directory if the stub is a link to there, so that no view has to be written.
    fn real_stub_dir(&self, stub: &Path) -> PathBuf {
        let real = super::view::leave_view(&self.host, stub);
        Some(real.as_path())
            .filter(|real| real.parent().is_some_and(|dir| dir.ends_with("stubs")))
            .unwrap_or(stub)
            .parent()
            .unwrap_or(stub)
            .to_owned()
    }

    /// The directory of `library` if searching it brings in all of its kit and nothing else, or else the view's.
    pub(super) fn dir_to_search(&self, kit: &Kit, library: &Path) -> PathBuf {
        let (host, dir) = (&self.host, library.parent().unwrap_or(library));
        let is_split = kit.install.as_ref().is_some_and(|install| install.library_dirs.len() > 1);
        let is_its_own = libraries::is_searchable(dir)
            && !is_split
            && !libraries::is_system_dir(host, dir)
            && !exposure::has_strangers(host, library);
        if is_its_own { dir.to_owned() } else { kit.view.join("lib") }
    }
}

impl Flags {
    /// Every directory that they name.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.include_dirs.iter().chain(&self.link_dirs).chain(&self.run_path).map(PathBuf::as_path)
    }

    /// What the compiler is told.
    pub fn compile_args(&self) -> Vec<OsString> {
        let includes = self.include_dirs.iter().map(|dir| attached("-I", dir));
        let defines = self.defines.iter().map(|(name, value)| format!("-D{name}={value}").into());
        self.options.iter().cloned().chain(includes).chain(defines).collect()
    }

    /// What the compiler is told when it links, after the program's own files.
    pub fn link_args(&self) -> Vec<OsString> {
        let dirs = self.link_dirs.iter().map(|dir| attached("-L", dir));
        dirs.chain(self.libraries.iter().flat_map(LinkedLibrary::args).map(OsString::from))
            .chain(self.run_path_args().concat())
            .collect()
    }

    /// The compiler's arguments for the run path. Those in one group go together.
    pub fn run_path_args(&self) -> Vec<Vec<OsString>> {
        // `-Wl,` would split a directory at its commas.
        let of_dir = |dir: &PathBuf| match dir.as_os_str().as_encoded_bytes().contains(&b',') {
            true => vec!["-Xlinker".into(), attached("-rpath=", dir)],
            false => vec![attached("-Wl,-rpath,", dir)],
        };
        self.run_path
            .iter()
            .map(of_dir)
            .chain(self.needs_rpath.then(|| vec!["-Wl,--disable-new-dtags".into()]))
            .collect()
    }
}

impl LinkedLibrary {
    /// The compiler's arguments for it.
    pub fn args(&self) -> Vec<String> {
        let option = if self.is_static && !self.name.ends_with("_static") {
            format!("-l:lib{}.a", self.name)
        } else {
            format!("-l{}", self.name)
        };
        if self.is_optional {
            vec!["-Wl,--push-state,--as-needed".into(), option, "-Wl,--pop-state".into()]
        } else {
            vec![option]
        }
    }
}

impl fmt::Display for FlagsError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            FlagsError::NoArchive(shared) => write!(f, "there is no static library beside {}", shared.display()),
            FlagsError::Unsearchable(dir) => {
                write!(f, "a run path cannot name {}: it holds a colon, or a token such as $LIB", dir.display())
            }
            FlagsError::NoAdapter(runtime, backend) => write!(
                f,
                "{} has no {backend} adapter ({}), and oneAPI ships none. Build `unified-runtime` from intel/llvm at \
                 the matching release, and put the adapter beside it or in UR_ADAPTERS_SEARCH_PATH",
                runtime.display(),
                backend.files()[0]
            ),
        }
    }
}

impl std::error::Error for FlagsError {}
