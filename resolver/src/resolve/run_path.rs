//! The run path with which a linked program finds the chosen libraries, whatever the variables say, and what no
//! run path can give it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::view::{LIBRARIES, kind_at};
use super::{Flags, FlagsError, Resolution, libraries};
use crate::formats::elf::{Dynamic, Elf};
use crate::formats::icd_loader::VENDORS;
use crate::sdk::catalog::Stack;
use crate::search::dynamic::{ANY_PROGRAM, DynamicLoaders};
use crate::search::icd::IcdSearch;
use crate::text::{distinct, join};
use crate::{Host, Need};

/// A library that a linked program must load.
pub(super) struct MustLoad {
    /// The chosen copy.
    pub path: PathBuf,
    /// A directory that holds it, and may be searched.
    pub dir: PathBuf,
    /// Whether it is a GPU's driver, which opens its compiler by name: only an inherited run path helps that.
    pub is_driver: bool,
}

impl Resolution {
    /// Adds the directories that the program would not find its libraries without.
    pub(super) fn add_run_path(&self, flags: &mut Flags, wanted: &[MustLoad]) -> Result<(), FlagsError> {
        let host = &self.host;
        // The program must get the chosen copies both with no variable set and in this very shell.
        let hosts = [host.with_variables([("LD_LIBRARY_PATH".into(), None)]), host.clone()];
        let loaders = hosts.each_ref().map(DynamicLoaders::new);
        let all_load = |wanted: &[MustLoad], runpath: Option<OsString>| {
            loaders.iter().all(|loaders| loads(host, loaders, wanted, runpath.clone()))
        };
        let is_hopeless = |library: &MustLoad| library.is_driver && libraries::is_system_dir(host, &library.dir);
        let unfound =
            wanted.iter().filter(|&library| !all_load(std::slice::from_ref(library), None) && !is_hopeless(library));
        let unfound: Vec<_> = unfound.collect();
        // What the rules had to supply for these libraries to load comes along.
        let is_used = |dir: &Path| self.environment.paths().any(|path| path.starts_with(dir));
        let supplied =
            self.views.iter().filter(|view| kind_at(host, &view.dir) == Some(LIBRARIES) && is_used(&view.dir));
        let supplied: Vec<_> = supplied.map(|view| view.dir.join("lib")).collect();

        flags.run_path =
            distinct(supplied.iter().chain(unfound.iter().map(|library| &library.dir)).cloned(), PathBuf::clone);
        if let Some(dir) = flags.run_path.iter().find(|dir| !libraries::is_searchable(dir)) {
            return Err(FlagsError::Unsearchable(dir.clone()));
        }
        let is_inherited = !supplied.is_empty() || unfound.iter().any(|library| library.is_driver);
        flags.needs_rpath = is_inherited || (!unfound.is_empty() && !all_load(wanted, Some(join(&flags.run_path))));
        Ok(())
    }

    /// Whether the chosen ICD loader sees all of the chosen drivers only in the repaired environment.
    pub fn drivers_need_variables(&self) -> bool {
        let as_it_is = || {
            let (_, loader) = self.kit(Stack::OpenCl)?.libraries.first()?;
            super::drivers::search_by(&self.host, &DynamicLoaders::new(&self.host), loader)
        };
        let sees_all = |icd: IcdSearch| {
            let repaired = self.repaired.program(&Need::stack(Stack::OpenCl));
            let mut drivers = repaired.icd.iter().flat_map(IcdSearch::loaded).filter_map(|(_, entry)| entry.path());
            !icd.hangs() && drivers.all(|driver| icd.has_loaded(&self.host, driver))
        };
        self.environment.0.contains_key(VENDORS) && !as_it_is().is_some_and(sees_all)
    }
}

/// Whether a program with this `RUNPATH` starts, and gets the chosen copies.
fn loads(host: &Host, loaders: &DynamicLoaders, wanted: &[MustLoad], runpath: Option<OsString>) -> bool {
    let soname = |library: &MustLoad| {
        let own = host.elf(&library.path).ok().and_then(|elf| elf.dynamic.soname.clone());
        own.unwrap_or_else(|| library.path.file_name().unwrap_or_default().to_owned())
    };
    let dynamic = Dynamic { needed: wanted.iter().map(soname).collect(), runpath, ..Dynamic::default() };
    let process = loaders.start(Path::new(ANY_PROGRAM), Arc::new(Elf::imagined_program(host.arch(), dynamic)));
    let is_chosen_copy = |library: &MustLoad| {
        process.loaded(soname(library)).is_some_and(|object| host.same_file(process.path(object), &library.path))
    };
    process.startup.missing().next().is_none() && wanted.iter().all(is_chosen_copy)
}
