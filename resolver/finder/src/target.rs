//! What Cargo builds for, and the user's variables for that target.

use std::cell::{OnceCell, RefCell};
use std::path::{Path, PathBuf};

use super::catalog::Library;
use super::error::BuildError;
use super::system::{Processor, System};

/// How a triple begins, Debian's name for that processor, its number in ELF files, and its bits.
const PROCESSORS: &[(&str, &str, u16, u8)] = &[
    ("x86_64", "x86_64", 62, 64),
    ("i686", "i386", 3, 32),
    ("i586", "i386", 3, 32),
    ("aarch64", "aarch64", 183, 64),
    ("arm", "arm", 40, 32),
    ("thumb", "arm", 40, 32),
    ("powerpc64le", "powerpc64le", 21, 64),
    ("powerpc64", "powerpc64", 21, 64),
    ("riscv64", "riscv64", 243, 64),
    ("s390x", "s390x", 22, 64),
    ("loongarch64", "loongarch64", 258, 64),
];
const BIG_ENDIAN: [&str; 4] = ["aarch64_be", "armeb", "powerpc64", "s390x"];

/// Which layouts and file formats apply. Any other system is searched as Linux is.
#[derive(Clone, Copy, PartialEq)]
pub enum Os {
    Linux,
    Windows,
    Darwin,
}

/// One run of a build script.
pub struct Target<'a> {
    pub system: &'a dyn System,
    pub triple: String,
    pub os: Os,
    /// What `{arch}` stands for in a layout.
    pub arch: String,
    /// What `{multiarch}` stands for.
    pub multiarch: String,
    /// What its ELF files run on, if that is known.
    processor: Option<Processor>,
    /// Whether what is built runs on this machine, with this machine's libraries.
    pub is_native: bool,
    pub sysroot: Option<PathBuf>,
    pub package_dir: PathBuf,
    pub out_dir: PathBuf,
    /// What the functions of these names in `places` have worked out.
    pub default_dirs: OnceCell<Vec<PathBuf>>,
    pub loader_dirs: OnceCell<Vec<PathBuf>>,
    /// The directives that make Cargo run the script again when something that it has read changes.
    pub reruns: RefCell<Vec<String>>,
}

impl<'a> Target<'a> {
    pub fn new(system: &'a dyn System) -> Result<Target<'a>, BuildError> {
        let (Some(triple), Some(out_dir)) = (system.variable("TARGET"), system.variable("OUT_DIR")) else {
            return Err(BuildError::new("TARGET or OUT_DIR is not set, so this is not a build script".into()));
        };
        let triple = triple.to_string_lossy().into_owned();
        let os = match &triple {
            triple if triple.contains("-windows-") => Os::Windows,
            triple if triple.ends_with("-darwin") => Os::Darwin,
            _ => Os::Linux,
        };
        let cpu = triple.split_once('-').unwrap_or_default().0;
        let arch = match (os, cpu) {
            (Os::Windows, "x86_64") => "x64",
            (Os::Windows, "aarch64") => "arm64",
            (Os::Windows, "i686") => "x86",
            (_, "powerpc64le") => "ppc64le",
            _ => cpu,
        };
        let (mut debian_cpu, mut processor) = (cpu, None);
        if let Some(&(_, name, machine, bits)) = PROCESSORS.iter().find(|(start, ..)| cpu.starts_with(start)) {
            debian_cpu = name;
            processor = Some(Processor { machine, is_64: bits == 64, is_big_endian: BIG_ENDIAN.contains(&cpu) });
        }
        let mut target = Target {
            system,
            os,
            arch: arch.into(),
            multiarch: format!("{debian_cpu}-linux-{}", triple.split_once("-linux-").unwrap_or_default().1),
            processor,
            is_native: false,
            sysroot: None,
            package_dir: system.variable("CARGO_MANIFEST_DIR").unwrap_or_default().into(),
            out_dir: out_dir.into(),
            default_dirs: OnceCell::new(),
            loader_dirs: OnceCell::new(),
            reruns: RefCell::default(),
            triple,
        };
        if os == Os::Linux {
            target.sysroot = target.find_sysroot()?;
        }
        target.is_native = target.sysroot.is_none() && target.of_cargo("HOST").as_ref() == Some(&target.triple);
        Ok(target)
    }

    fn find_sysroot(&self) -> Result<Option<PathBuf>, BuildError> {
        let mut named = self.path("OCLENV_SYSROOT").or_else(|| self.path("PKG_CONFIG_SYSROOT_DIR"));
        let flags = self.of_cargo("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
        if let (None, Some((_, rest))) = (&named, flags.split_once("link-arg=--sysroot=")) {
            named = Some(rest.split_once('\x1f').unwrap_or((rest, "")).0.into());
        }
        match named {
            Some(dir) if !self.system.is_dir(&dir) => Err(BuildError::cannot("use", &dir, &"no sysroot is there")),
            Some(dir) if dir.parent().is_some() => Ok(Some(self.system.real_path(&dir))),
            _ => Ok(None),
        }
    }

    /// Whether a library for this processor can be linked. An unknown target takes none of the known processors'.
    pub fn runs(&self, processor: Processor) -> bool {
        match self.processor {
            Some(own) => own == processor,
            None => !PROCESSORS.iter().any(|(_, _, machine, _)| *machine == processor.machine),
        }
    }

    /// A variable that Cargo sets, and tracks by itself.
    pub fn of_cargo(&self, name: &str) -> Option<String> {
        Some(self.system.variable(name)?.to_string_lossy().into_owned())
    }

    /// A variable's name for this target alone, such as `CUDA_HOME_aarch64_unknown_linux_gnu`.
    pub fn own_name(&self, name: &str) -> String {
        format!("{name}_{}", self.triple.replace("-", "_").replace(".", "_"))
    }

    /// The user's variable of exactly this name, unless it is empty.
    pub fn exact_variable(&self, name: &str) -> Option<PathBuf> {
        self.watch_variable(name);
        let value = self.system.variable(name)?;
        if value.is_empty() {
            None
        } else {
            Some(value.into())
        }
    }

    /// The user's variable for this target, or else the general one.
    pub fn variable(&self, name: &str) -> Option<PathBuf> {
        self.exact_variable(&self.own_name(name)).or_else(|| self.exact_variable(name))
    }

    /// The same, for a variable that holds a path. A relative one starts from the package, where a script runs.
    pub fn path(&self, name: &str) -> Option<PathBuf> {
        Some(self.package_dir.join(self.variable(name)?))
    }

    /// The absolute directories that a variable lists.
    pub fn list(&self, name: &str) -> Vec<PathBuf> {
        // `PATH` differs between an editor and a terminal, so it is watched only where it has decided something.
        let value = if name == "PATH" { self.system.variable(name).map(PathBuf::from) } else { self.variable(name) };
        let mut dirs = Vec::new();
        for dir in std::env::split_paths(&value.unwrap_or_default()) {
            if dir.is_absolute() {
                dirs.push(dir);
            }
        }
        dirs
    }

    /// The file that runs for a program's name or path.
    pub fn program(&self, program: &Path) -> Option<PathBuf> {
        if program.parent() == Some(Path::new("")) {
            return self.program_in(&self.list("PATH"), program.to_str()?);
        }
        let path = self.package_dir.join(program);
        if self.system.is_file(&path) {
            Some(path)
        } else {
            None
        }
    }

    /// The program with this name in the first of `dirs` that has it.
    pub fn program_in(&self, dirs: &[PathBuf], name: &str) -> Option<PathBuf> {
        self.file_in(dirs, &format!("{name}{}", std::env::consts::EXE_SUFFIX))
    }

    /// The file with this name in the first of `dirs` that has it.
    pub fn file_in(&self, dirs: &[PathBuf], name: &str) -> Option<PathBuf> {
        for dir in dirs {
            let path = dir.join(name);
            if self.system.is_file(&path) {
                return Some(path);
            }
        }
        None
    }

    pub fn watch_variable(&self, name: &str) {
        self.watch(format!("cargo:rerun-if-env-changed={name}"));
    }

    /// Cargo would run the script again for ever if the file were missing, or if its name could not be told.
    pub fn watch_file(&self, file: &Path) {
        if let Ok(name) = as_directive_value(file) {
            self.watch(format!("cargo:rerun-if-changed={name}"));
        }
    }

    fn watch(&self, directive: String) {
        add_once(&mut self.reruns.borrow_mut(), directive);
    }
}

impl Library {
    /// The name of one of its variables, such as `CUDART_STATIC`.
    pub fn variable_name(&self, key: &str) -> String {
        format!("{}_{key}", self.identifier.to_uppercase())
    }
}

/// A path as Cargo will read it back. Cargo splits a script's output into lines, and trims them.
pub fn as_directive_value(path: &Path) -> Result<&str, BuildError> {
    match path.to_str() {
        Some(text) if !text.contains(char::is_control) && text.trim_end() == text => Ok(text),
        _ => Err(BuildError::new(format!("Cargo cannot be told {path:?}: it is not one plain line of UTF-8"))),
    }
}

/// Adds an item at the end of a list, unless it is there already.
pub fn add_once<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}

/// Moves a directory to the front of a list, or adds it there.
pub fn put_first(dirs: &mut Vec<PathBuf>, first: &Path) {
    dirs.retain(|dir| dir != first);
    dirs.insert(0, first.to_owned());
}
