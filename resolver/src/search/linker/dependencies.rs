//! What GNU ld does, and lld and mold do not: open the libraries that a shared library needs.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Linker;
use crate::formats::elf::{Elf, ElfKind};
use crate::search::dynamic::tokens;
use crate::search::{Outcome, Source, Trace};
use crate::text::split;

/// The closure of a link's shared libraries, as GNU ld finds it.
pub struct Dependencies {
    /// The libraries on the command line, then those that they need.
    pub libraries: Vec<(PathBuf, Arc<Elf>)>,
    /// The search for each of those that they need.
    pub searches: Vec<NeededSearch>,
}

/// GNU ld's search for a library that another one needs.
pub struct NeededSearch {
    /// The library that needs it.
    pub user: PathBuf,
    /// Where the linker looked.
    pub trace: Trace,
}

impl Linker {
    /// Finds what these libraries need. `-L` and `LIBRARY_PATH` play no part in that.
    pub fn dependencies(&self, libraries: Vec<(PathBuf, Arc<Elf>)>) -> Dependencies {
        let mut settled: FxHashSet<_> = libraries.iter().filter_map(|(_, elf)| elf.dynamic.soname.clone()).collect();
        let mut closure = Dependencies { libraries, searches: Vec::new() };
        let mut next = 0;
        while let Some((path, elf)) = closure.libraries.get(next).cloned() {
            for name in elf.dynamic.needed.iter().filter(|&name| settled.insert(name.clone())) {
                let trace = self.find_needed(name, &path, &elf);
                closure
                    .libraries
                    .extend(trace.found().and_then(|path| Some((path.to_owned(), self.host.elf(path).ok()?))));
                closure.searches.push(NeededSearch { user: path.clone(), trace });
            }
            next += 1;
        }
        closure
    }

    fn find_needed(&self, name: &OsStr, requester: &Path, elf: &Elf) -> Trace {
        let (host, command) = (&self.host, &self.command);
        let (own_tag, own) = elf.dynamic.run_path().unzip();
        let has_options = !command.rpath_link.is_empty() || !command.run_path.is_empty();
        let lists = [
            (command.rpath_link.clone(), Source::Option("-rpath-link")),
            (command.run_path.clone(), Source::Option("-rpath")),
            (if has_options { Vec::new() } else { host.list_variable("LD_RUN_PATH") }, Source::Variable("LD_RUN_PATH")),
            (host.list_variable("LD_LIBRARY_PATH"), Source::Variable("LD_LIBRARY_PATH")),
            (
                own.iter().flat_map(|list| split(list, b":")).collect(),
                Source::RunPath(own_tag.unwrap_or_default(), requester.to_owned()),
            ),
            (host.ld_conf_dirs().to_vec(), Source::Config("/etc/ld.so.conf".into())),
        ];
        let origin = host.absolute(requester).with_file_name("");
        let mut trace = Trace::new(name);
        let mut try_dirs = |dirs: &[PathBuf], source: &Source| {
            dirs.iter().any(|dir| {
                let path = host.absolute(tokens::with_origin(dir, &origin)).join(name);
                let outcome = match host.elf(&path) {
                    Ok(elf) if elf.arch != command.arch => Outcome::Foreign(elf.arch),
                    Ok(elf) if elf.kind == ElfKind::Library => Outcome::Found,
                    Ok(_) => Outcome::Unsuitable("is not a shared library".into()),
                    Err(error) => Outcome::Unopened(error),
                };
                trace.record(path, source, outcome)
            })
        };
        if !lists.iter().any(|(dirs, source)| try_dirs(dirs, source)) {
            let usual = crate::formats::ld_so::GlibcBuild::usual(command.arch).default_dirs;
            try_dirs(if self.unasked.is_some() { &usual } else { self.built_in_dirs() }, &Source::BuiltIn);
        }
        trace
    }
}

impl Dependencies {
    /// The symbols, as `name` or `name@node`, that the library at `index` needs and no library in the closure has.
    pub fn undefined(&self, index: usize) -> Vec<String> {
        let tables: Vec<_> = self.libraries.iter().map(|(_, elf)| (elf, elf.symbols())).collect();
        let imports = tables[index].1.imports().filter(|import| {
            // Unlike the dynamic loader, the linker takes no unversioned symbol for a versioned one.
            !tables.iter().any(|(elf, symbols)| match import.version {
                Some(need) => elf.versions().is_versioned && symbols.satisfies(&import.name, Some(&need.name)),
                None => symbols.defines_default(&import.name),
            })
        });
        let spell = |import: crate::formats::elf::Import| {
            let name = String::from_utf8_lossy(import.name.bytes);
            import.version.map_or(name.to_string(), |need| format!("{name}@{}", need.name))
        };
        imports.map(spell).collect()
    }
}
