//! Facts about the system as a whole: its architecture, its configured library directories, and who programs run as.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::tape::MACHINE;
use super::{Cpu, Host};
use crate::formats::arch::{self, Arch};
use crate::formats::ld_conf::{self, Line};

const LD_CONF: &str = "/etc/ld.so.conf";
/// The most files that `ld.so.conf` may bring in, so that includes cannot loop.
const MAX_CONF_FILES: usize = 1000;
/// How many of their directories and includes are followed.
const MAX_CONF_LINES: usize = 10_000;

/// Where packages and administrators put files.
const SYSTEM_TREES: [&str; 9] = ["/etc", "/usr", "/opt", "/lib", "/lib32", "/lib64", "/run", "/var/lib", "/nix"];

#[derive(Default)]
pub(super) struct Answers {
    native: OnceLock<(Arch, Option<PathBuf>)>,
    pub cpu: OnceLock<Cpu>,
    conf_dirs: OnceLock<Vec<PathBuf>>,
}

/// Who programs run as.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Identity {
    /// The effective user.
    pub uid: u32,
    /// The effective group.
    pub gid: u32,
}

impl Host {
    /// The architecture of the system's own programs.
    pub fn arch(&self) -> Arch {
        self.native().0
    }

    /// The dynamic loader of the system's own programs.
    pub fn interpreter(&self) -> Option<&Path> {
        self.native().1.as_deref()
    }

    fn native(&self) -> &(Arch, Option<PathBuf>) {
        self.system.native.get_or_init(|| {
            let mut programs = ["/bin/sh", "/usr/bin/env"].into_iter().flat_map(|path| self.elf(path));
            let of_program = programs.find_map(|elf| Some((elf.arch, Some(elf.dynamic.interpreter.clone()?))));
            let installed = || {
                let glibc = arch::KNOWN.iter().map(|known| PathBuf::from(known.interpreter));
                let mut loaders = glibc.chain(self.glob("/lib", "ld-musl-*.so.1"));
                loaders.find_map(|path| Some((self.elf(&path).ok()?.arch, Some(path))))
            };
            of_program.or_else(installed).unwrap_or((Arch::native(), None))
        })
    }

    /// The directories that `/etc/ld.so.conf` lists, for `ldconfig` and GNU ld.
    pub fn ld_conf_dirs(&self) -> &[PathBuf] {
        self.system.conf_dirs.get_or_init(|| {
            let mut dirs = Vec::new();
            self.read_ld_conf(Path::new(LD_CONF), &mut Vec::new(), &mut 0, &mut dirs);
            dirs
        })
    }

    fn read_ld_conf(&self, file: &Path, visited: &mut Vec<PathBuf>, lines: &mut usize, dirs: &mut Vec<PathBuf>) {
        if visited.len() == MAX_CONF_FILES {
            return self.omit_rest_of(LD_CONF, "more includes than the limit");
        }
        if visited.iter().any(|earlier| self.same_file(earlier, file)) {
            return;
        }
        visited.push(file.to_owned());
        for line in ld_conf::parse(&self.read_settings(file).unwrap_or_default()) {
            *lines += 1;
            match line {
                _ if *lines > MAX_CONF_LINES => return self.omit_rest_of(LD_CONF, "more entries than the limit"),
                Line::Directory(dir) => dirs.push(dir),
                Line::Include(pattern) => {
                    let mut files = self.glob(file.parent().unwrap_or(file), &pattern);
                    files.sort();
                    files.iter().for_each(|included| self.read_ld_conf(included, visited, lines, dirs));
                }
            }
        }
    }

    /// Whether changing what is in `dir`, or creating it, takes root.
    ///
    /// Root may write anywhere, so for root this says whether `dir` is the system's, rather than somebody's own.
    pub fn needs_root(&self, dir: &Path) -> bool {
        let dir = &self.absolute(dir);
        if self.path_variable("HOME").is_some_and(|home| home.parent().is_some() && dir.starts_with(home)) {
            return false;
        }
        let existing = dir.ancestors().find(|dir| self.exists(dir)).unwrap_or(dir);
        if self.identity().uid == 0 {
            let is_roots = self.stat(existing).is_ok_and(|stat| stat.uid == 0);
            return is_roots && SYSTEM_TREES.iter().any(|tree| dir.starts_with(tree));
        }
        let is_writable = || self.is_live() && self.disk.kernel_allows(existing, super::permissions::WRITE);
        self.disk.tape.answer("writable", existing, is_writable) != Some(true)
    }

    /// Who programs run as.
    pub fn identity(&self) -> Identity {
        self.disk.tape.answer(MACHINE, "identity", Identity::of_this_process).unwrap_or_default()
    }
}

impl Identity {
    fn of_this_process() -> Identity {
        #[cfg(unix)]
        // SAFETY: these calls take nothing and cannot fail.
        return unsafe { Identity { uid: libc::geteuid(), gid: libc::getegid() } };
        #[cfg(not(unix))]
        return Identity::default();
    }
}
