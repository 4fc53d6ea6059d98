//! musl's order: `LD_LIBRARY_PATH`, every inherited run path, and one list of system directories.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::{DynamicLoader, Object, is_path, tokens};
use crate::Host;
use crate::formats::arch::Arch;
use crate::formats::elf::ElfKind;
use crate::host::FileError;
use crate::search::{Outcome, Source, Trace};
use crate::text::{os, split};

/// The libraries that musl's loader itself stands for, whatever follows the dot.
const BUILT_IN: [&str; 7] = ["libc.", "libpthread.", "librt.", "libm.", "libdl.", "libutil.", "libxnet."];

pub(super) struct Musl {
    pub system_dirs: Vec<PathBuf>,
    system_source: Source,
}

impl Musl {
    pub fn new(host: &Host, loader: &Path, arch: Arch) -> Musl {
        let prefix = loader.ancestors().nth(2).unwrap_or(Path::new("/"));
        let file = prefix.join(format!("etc/ld-musl-{}.path", arch.conventions().map_or("", |known| known.name)));
        let (list, system_source) = match host.read(&file) {
            Err(FileError::Missing) => ("/lib:/usr/local/lib:/usr/lib".into(), Source::BuiltIn),
            contents => (os(&contents.unwrap_or_default()), Source::Config(file)),
        };
        Musl { system_dirs: entries(&list), system_source }
    }

    pub fn search(&self, loader: &DynamicLoader, name: &OsStr, requesters: &[&Object]) -> Trace {
        let host = &loader.host;
        let mut trace = Trace::new(name);
        let mut try_file = |path: PathBuf, source: &Source| {
            let outcome = match host.elf(&path) {
                Ok(elf) if elf.arch != loader.arch => Outcome::Fatal(format!("is for {}", elf.arch)),
                Ok(elf) if elf.kind == ElfKind::Unloadable => Outcome::Fatal("is not a shared library".into()),
                Ok(_) => Outcome::Found,
                Err(error @ (FileError::Missing | FileError::Denied)) => Outcome::Unopened(error),
                Err(error) => Outcome::Fatal(error.to_string()),
            };
            trace.record(host.absolute(path), source, outcome)
        };
        if is_path(name) {
            try_file(name.into(), &Source::Path);
            return trace;
        }
        let variable =
            loader.unsafe_variable("LD_LIBRARY_PATH").map(|list| (entries(list), Source::Variable("LD_LIBRARY_PATH")));
        let run_paths = requesters.iter().filter_map(|owner| run_path(host, owner));
        let mut lists =
            variable.into_iter().chain(run_paths).chain([(self.system_dirs.clone(), self.system_source.clone())]);
        lists.any(|(dirs, source)| dirs.iter().any(|dir| try_file(dir.join(name), &source)));
        trace
    }
}

/// Whether `name` is one of the libraries that are part of the loader.
pub(super) fn is_built_in(name: &OsStr) -> bool {
    BUILT_IN.iter().any(|prefix| name.as_encoded_bytes().starts_with(prefix.as_bytes()))
}

/// Any token but `$ORIGIN` voids the whole list.
fn run_path(host: &Host, owner: &Object) -> Option<(Vec<PathBuf>, Source)> {
    let (tag, list) = owner.elf.dynamic.run_path()?;

    let is_void = tokens::with_origin(list, "").as_encoded_bytes().contains(&b'$');
    (!is_void)
        .then(|| (entries(&tokens::with_origin(list, owner.origin(host))), Source::RunPath(tag, owner.path.clone())))
}

fn entries(list: &OsStr) -> Vec<PathBuf> {
    split(list, b":\n").filter(|entry| !entry.as_os_str().is_empty()).collect()
}
