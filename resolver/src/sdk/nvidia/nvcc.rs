//! The nvcc that a build calls, and the host compiler that it calls in turn. nvcc itself is never run.

use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use oclenv_finder::internal::{CompilerVersion, FLAG_VARIABLES, System, compiler_limit};

use crate::sdk::catalog::Stack;
use crate::sdk::{Install, Inventory};
use crate::{Host, Version};

/// Where Debian's nvcc keeps scripts that choose a compiler which it supports.
const DEBIAN_PROGRAMS: &str = "lib/nvidia-cuda-toolkit/bin";

/// One nvcc.
pub struct Nvcc {
    /// Where it is.
    pub path: PathBuf,
    /// What leads to it.
    pub source: NvccSource,
    /// The install that it really lies in.
    pub install: Option<Arc<Install>>,
}

/// What leads to an nvcc.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NvccSource {
    /// `CUDACXX` names it.
    Variable,
    /// It is on `PATH`.
    Path,
    /// It is in the build's toolkit.
    Toolkit,
}

/// Whose compiler a host compiler is.
#[derive(Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Family {
    Gcc,
    Clang,
}

/// A C compiler, as its predefined macros describe it.
pub struct HostCompiler {
    /// Where it is.
    pub path: PathBuf,
    /// Whose it is.
    pub family: Family,
    /// Its major version.
    pub major: u32,
}

impl Nvcc {
    /// The one in `CUDACXX`, on `PATH` or in the build's toolkit.
    pub fn find(host: &Host, inventory: &Inventory, toolkit: Option<&Install>) -> Option<Nvcc> {
        let named =
            host.flags_variable("CUDACXX").first().and_then(|name| Some((host.which(name)?, NvccSource::Variable)));
        let (path, source) = named
            .or_else(|| Some((host.which("nvcc")?, NvccSource::Path)))
            .or_else(|| Some((toolkit?.program("nvcc")?, NvccSource::Toolkit)))?;
        let install = host.real_path(&path).ancestors().nth(2).and_then(|root| inventory.at(Stack::Cuda, root));
        Some(Nvcc { path, source, install: install.cloned() })
    }

    /// Its CUDA release.
    pub fn release(&self) -> Option<Version> {
        self.install.as_ref()?.version().map(Version::release)
    }

    /// The compiler that it calls and checks. `None` if the check is turned off, or the compiler cannot be asked.
    pub fn checked_compiler(&self, host: &Host) -> Option<HostCompiler> {
        let flags: Vec<OsString> = FLAG_VARIABLES.iter().flat_map(|name| host.flags_variable(name)).collect();
        let words = flags.iter().filter_map(|flag| flag.to_str()).flat_map(|flag| flag.splitn(2, '='));
        let words: Vec<_> = words.collect();
        if words.iter().any(|word| word.ends_with("-allow-unsupported-compiler")) {
            return None;
        }
        let in_flags = words.windows(2).rfind(|pair| matches!(pair[0], "-ccbin" | "--compiler-bindir"));
        let chosen = in_flags.map(|pair| Path::new(pair[1])).or_else(|| host.path_variable("NVCC_CCBIN"));
        let path = match chosen {
            Some(dir) if host.is_dir(dir) => dir.join("gcc"),
            Some(name) => host.which(name)?,
            // nvcc puts its own directory first on PATH.
            None => {
                let of_debian = self.install.iter().map(|install| install.root.join(DEBIAN_PROGRAMS).join("gcc"));
                let mut own = of_debian.chain([self.path.with_file_name("gcc")]);
                own.find(|path| host.exists(path)).or_else(|| host.which("gcc"))?
            }
        };
        HostCompiler::ask(host, path)
    }

    /// The newest major version of gcc or clang that it accepts, as `crt/host_config.h` says.
    pub fn compiler_limit(&self, host: &Host, family: Family) -> Option<u32> {
        let text = host.text(self.install.as_ref()?.header("crt/host_config.h")?)?;
        compiler_limit(&text, family == Family::Clang)
    }
}

impl HostCompiler {
    /// Asks the compiler at `path` what it is.
    pub fn ask(host: &Host, path: PathBuf) -> Option<HostCompiler> {
        let CompilerVersion { is_clang, major } = host.compiler_version(&path)?;
        Some(HostCompiler { path, family: if is_clang { Family::Clang } else { Family::Gcc }, major })
    }
}

impl Family {
    /// The name of its C++ compiler.
    pub fn cxx(self) -> &'static str {
        if self == Family::Clang { "clang++" } else { "g++" }
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if *self == Family::Clang { "clang" } else { "gcc" })
    }
}

impl fmt::Display for NvccSource {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            NvccSource::Variable => "CUDACXX",
            NvccSource::Path => "PATH",
            NvccSource::Toolkit => "the toolkit",
        })
    }
}

impl fmt::Display for HostCompiler {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {} ({})", self.family, self.major, self.path.display())
    }
}
