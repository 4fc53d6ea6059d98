//! What a build script found.

use std::path::PathBuf;

use super::catalog::{Kind, Library};
use super::need::Need;
use super::system::SharedLibrary;
use super::version::Version;

/// What a build script found.
#[derive(Clone, Debug, Default)]
pub struct Linked {
    /// The library of each need, in the order of the needs. Empty on docs.rs, and with `link = false`.
    pub libraries: Vec<FoundLibrary>,
    /// The include directories, for `cc` and bindgen. Empty if no headers are installed.
    pub include_dirs: Vec<PathBuf>,
    /// The macros to define, for `cc` and bindgen.
    pub defines: Vec<(&'static str, String)>,
    /// The directories without which a program would not find these libraries.
    pub run_path: Vec<PathBuf>,
    /// Whether that is an `RPATH`, which the libraries inherit, and not a `RUNPATH`.
    pub is_run_path_inherited: bool,
    /// The ICD loader that the first directory of the run path links to, if no order of real directories gives it.
    pub pinned_loader: Option<PathBuf>,
    /// The kernel compiler of each stack that has one, such as `("cuda", "/usr/local/cuda/bin/nvcc")`.
    pub compilers: Vec<(&'static str, PathBuf)>,
    /// The GPUs that the manifest names for kernels.
    pub gpus: Vec<String>,
    /// What the user is warned of.
    pub warnings: Vec<String>,
    /// The lines for Cargo.
    pub directives: Vec<String>,
    pub(super) needs: Vec<Need>,
    pub(super) is_for_macos: bool,
    /// Whether this is a documentation build in which the SDK was not found.
    pub(super) lacks_sdk: bool,
}

/// One library that is linked.
#[derive(Clone, Debug)]
pub struct FoundLibrary {
    /// Its name as a need, such as `cudart`.
    pub name: &'static str,
    /// The shared library, import library or framework.
    pub file: PathBuf,
    /// In a static link, the archives that are linked in place of `file`.
    pub archives: Vec<PathBuf>,
    /// Whether `file` is a stub of the driver that the script makes in `OUT_DIR`, since the SDK has none.
    pub is_generated: bool,
    /// The root of its SDK.
    pub root: PathBuf,
    /// The include directories that go with it.
    pub include_dirs: Vec<PathBuf>,
    /// Its version, as a need means it, if that is known.
    pub version: Option<Version>,
    pub(super) library: &'static Library,
    /// The path that led to `file`.
    pub(super) found_at: PathBuf,
    /// Its SDK's library directories.
    pub(super) sdk_dirs: Vec<PathBuf>,
    pub(super) elf: Option<SharedLibrary>,
}

impl Linked {
    /// The include directories and macros as a compiler's arguments, for bindgen's `clang_args` or `cc`'s `flags`.
    #[inline]
    pub fn clang_args(&self) -> Vec<String> {
        let includes = self.include_dirs.iter().map(|dir| format!("-I{}", dir.display()));
        includes.chain(self.defines.iter().map(|(name, value)| format!("-D{name}={value}"))).collect()
    }

    /// C source that includes the header of each need, for bindgen's `header_contents`. In a documentation build with
    /// no SDK, it is empty.
    #[inline]
    pub fn header(&self) -> String {
        let mut source = String::new();
        if self.lacks_sdk {
            return source;
        }
        for need in &self.needs {
            if need.library.kind == Kind::IcdLoader {
                // With it, types such as `cl_char8` get a member that makes bindgen lose their alignment.
                source += "#undef __MMX__\n";
            }
            let header = match need.library.kind {
                Kind::IcdLoader if self.is_for_macos => "OpenCL/opencl.h",
                Kind::IcdLoader => "CL/opencl.h",
                _ => need.library.header,
            };
            source += &format!("#include <{header}>\n");
        }
        source
    }

    /// A regular expression for the names that those headers declare, for bindgen's `allowlist_item`.
    #[inline]
    pub fn allowlist(&self) -> String {
        self.needs.iter().map(|need| need.library.names).collect::<Vec<_>>().join("|")
    }
}

impl FoundLibrary {
    /// The library in `file`, of which no more is known yet.
    pub(super) fn new(library: &'static Library, file: PathBuf) -> FoundLibrary {
        FoundLibrary {
            name: library.name,
            found_at: file.clone(),
            file,
            archives: Vec::new(),
            is_generated: false,
            root: PathBuf::new(),
            include_dirs: Vec::new(),
            version: None,
            library,
            sdk_dirs: Vec::new(),
            elf: None,
        }
    }
}
