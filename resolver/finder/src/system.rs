//! The questions that the search asks of a machine, and the answers of this one.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

/// The most that is read of a header or a file of settings.
const MAX_TEXT: u64 = 16 << 20;

/// A machine. `cargo oclenv check` answers from its own model, and so predicts a build without running it.
pub trait System {
    /// A variable's value.
    fn variable(&self, name: &str) -> Option<OsString>;
    /// Whether `path` leads to a regular file.
    fn is_file(&self, path: &Path) -> bool;
    /// Whether `path` leads to a directory.
    fn is_dir(&self, path: &Path) -> bool;
    /// `path` with every link resolved, or as it is if it leads nowhere.
    fn real_path(&self, path: &Path) -> PathBuf;
    /// The names in `dir` that fit `pattern`, in which `*` stands for any text.
    fn names(&self, dir: &Path, pattern: &str) -> Vec<String>;
    /// The contents of a text file.
    fn text(&self, path: &Path) -> Option<String>;
    /// The number that a C header first gives to a macro.
    fn macro_value(&self, header: &Path, name: &str) -> Option<u32>;
    /// The ELF shared library at `path`, or why it is none, as in "is empty".
    fn shared_library(&self, path: &Path) -> Result<SharedLibrary, String>;
    /// Whether a small shared library or import library has this function.
    fn exports(&self, library: &Path, function: &str) -> bool;

    /// What `pkg-config` says of a package.
    fn package(&self, _name: &str) -> Option<Package> {
        None
    }

    /// What the C or C++ compiler at this path is.
    fn compiler_version(&self, _compiler: &Path) -> Option<CompilerVersion> {
        None
    }
}

/// What an ELF file's code runs on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Processor {
    /// `e_machine`
    pub machine: u16,
    /// Whether it is `ELFCLASS64`.
    pub is_64: bool,
    /// Whether it is `ELFDATA2MSB`.
    pub is_big_endian: bool,
}

/// What matters of an ELF shared library.
#[derive(Clone, Debug, PartialEq)]
pub struct SharedLibrary {
    /// What it runs on.
    pub processor: Processor,
    /// The name by which programs ask for it.
    pub soname: Option<String>,
    /// The libraries that it asks for.
    pub needed: Vec<String>,
    /// Where it looks for those, separated by colons.
    pub run_path: String,
    /// The version nodes that it defines, such as `OPENCL_1.2`.
    pub version_nodes: Vec<String>,
}

/// The directories in a package's flags.
#[derive(Clone, Debug)]
pub struct Package {
    /// Those of `-L`.
    pub library_dirs: Vec<PathBuf>,
    /// Those of `-I`.
    pub include_dirs: Vec<PathBuf>,
}

/// A release of gcc or clang.
#[derive(Clone, Copy, Debug)]
pub struct CompilerVersion {
    /// Whether it is clang.
    pub is_clang: bool,
    /// Its major version.
    pub major: u32,
}

/// The machine that this process runs on.
#[derive(Debug)]
pub struct Live;

impl System for Live {
    fn variable(&self, name: &str) -> Option<OsString> {
        std::env::var_os(name)
    }

    fn is_file(&self, path: &Path) -> bool {
        path.is_file()
    }

    fn is_dir(&self, path: &Path) -> bool {
        path.is_dir()
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        match path.canonicalize() {
            // On Windows, it gives a form of path that compilers do not take.
            Ok(real) if !cfg!(windows) => real,
            _ => path.to_owned(),
        }
    }

    fn names(&self, dir: &Path, pattern: &str) -> Vec<String> {
        let mut names = Vec::new();
        let Ok(mut entries) = dir.read_dir() else { return names };
        while let Some(Ok(entry)) = entries.next() {
            match entry.file_name().to_str() {
                Some(name) if fits(pattern, name) => names.push(name.to_owned()),
                _ => {}
            }
        }
        names
    }

    fn text(&self, path: &Path) -> Option<String> {
        // Opening a pipe would wait for ever.
        if !path.is_file() || path.metadata().ok()?.len() > MAX_TEXT {
            return None;
        }
        Some(String::from_utf8_lossy(&fs::read(path).ok()?).into_owned())
    }

    fn macro_value(&self, header: &Path, name: &str) -> Option<u32> {
        for line in self.text(header)?.split('\n') {
            let Some((before, after)) = line.split_once(name) else { continue };
            if before.trim().ends_with("define") && after.trim_start() != after {
                return Some(super::Version::find(after)?.major());
            }
        }
        None
    }

    fn shared_library(&self, path: &Path) -> Result<SharedLibrary, String> {
        if !path.is_file() {
            return Err("is not a file".into());
        }
        match File::open(path) {
            Ok(file) => super::elf::read(file).ok_or(String::from("is not a shared library")),
            Err(error) => Err(format!("cannot be read: {error}")),
        }
    }

    fn exports(&self, library: &Path, function: &str) -> bool {
        self.text(library).unwrap_or_default().contains(format!("{function}\0").as_str())
    }

    #[cfg(feature = "pkg-config")]
    fn package(&self, name: &str) -> Option<Package> {
        let mut config = pkg_config::Config::new();
        config.cargo_metadata(false).env_metadata(false).print_system_libs(false).print_system_cflags(false);
        let found = config.probe(name).ok()?;
        Some(Package { library_dirs: found.link_paths, include_dirs: found.include_paths })
    }

    #[cfg(feature = "cc")]
    fn compiler_version(&self, compiler: &Path) -> Option<CompilerVersion> {
        super::host_compiler::ask_version(compiler)
    }
}

/// Whether `name` fits `pattern`, in which `*` stands for any text.
fn fits(pattern: &str, name: &str) -> bool {
    let Some((start, later_pattern)) = pattern.split_once('*') else { return pattern == name };
    let Some(rest) = name.strip_prefix(start) else { return false };
    for skipped in 0..rest.len() + 1 {
        if rest.is_char_boundary(skipped) && fits(later_pattern, &rest[skipped..]) {
            return true;
        }
    }
    false
}
