//! The host's files that a container needs, and how each is found.
//!
//! A library that is opened by its path keeps that path below [`MIRROR`], and so does all that it finds through
//! `$ORIGIN`. Every other library is found by its name.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::companions;
use crate::Host;
use crate::formats::elf::Elf;
use crate::rules::Survey;
use crate::sdk::nvidia::driver;
use crate::search::Source;
use crate::search::dynamic::{Load, Lookup, Process, tokens};
use crate::text::{fits, normal, split};

/// It holds no links, so `..` can be taken at its word there.
const MIRROR: &str = "/run/oclenv/host";

/// The parts of the C library, which only work with the dynamic loader that they were built with.
const C_LIBRARY: [&str; 12] = [
    "ld-*",
    "ld64.so*",
    "libc.so*",
    "libc.musl-*",
    "libm.so*",
    "libmvec.so*",
    "libdl.so*",
    "librt.so*",
    "libpthread.so*",
    "libutil.so*",
    "libresolv.so*",
    "libanl.so*",
];

/// Files of the host, by their real paths.
#[derive(Default)]
pub(super) struct Files {
    /// Those with a path of their own in the container.
    pub placed: BTreeMap<PathBuf, PathBuf>,
    /// The libraries that the dynamic loader must find.
    pub named: BTreeMap<OsString, Named>,
}

/// A library that is found by its name.
pub(super) struct Named {
    pub source: PathBuf,
    /// The libraries, also found by name, that need it. `None` stands for anything else.
    pub users: Vec<Option<OsString>>,
}

impl Files {
    /// Adds all that `library` needs. It is loaded into a process of its own, so that it leans on no other driver.
    pub(super) fn add_closure(&mut self, survey: &Survey, library: &Path, place: Option<&Path>) {
        let host = &survey.host;
        let mut process = survey.loaders.start_linking([""; 0]);
        let mut places = BTreeMap::from_iter(place.map(|place| (library.to_owned(), place.to_owned())));
        let mut pending = vec![(library.as_os_str().to_owned(), Process::PROGRAM)];
        while let Some((name, caller)) = pending.pop() {
            let first_new = process.objects.len();
            let load = process.try_dlopen(&name, caller);
            if load.opened().is_none() {
                continue;
            }
            self.add_load(host, &process, &load, &mut places);
            for object in first_new..process.objects.len() {
                let path = process.path(object);
                let opened = companions::opened_by(host, path);
                pending.extend(opened.into_iter().map(|name| (name.into(), object)));
                for (file, place) in self.add_files_of(host, path, places.get(path)) {
                    places.insert(file.clone(), place);
                    pending.push((file.into(), object));
                }
            }
        }
    }

    /// Adds the files that a library reads, and gives those that are libraries with their places.
    fn add_files_of(&mut self, host: &Host, library: &Path, place: Option<&PathBuf>) -> Vec<(PathBuf, PathBuf)> {
        let (real, mut libraries) = (host.real_path(library), Vec::new());
        let dir = real.parent().unwrap_or(&real);
        for file in companions::files_of(library).iter().flat_map(|pattern| host.glob(dir, pattern)) {
            let beside = |place: &PathBuf| Some(place.with_file_name(file.strip_prefix(dir).ok()?));
            match place.and_then(beside) {
                Some(target) => {
                    let target = normal(&target);
                    self.add_tree(host, &file, &target);
                    libraries.extend(fits("*.so*", &file).then_some((file, target)));
                }
                None if !file.starts_with(dir) => self.add_tree(host, &file, &file),
                None => {
                    let name = file.file_name().unwrap_or_default();
                    self.add_named(name, host.real_path(&file), library.file_name(), host);
                }
            }
        }
        libraries
    }

    /// A directory with links in it is taken apart, since they would lead nowhere.
    fn add_tree(&mut self, host: &Host, path: &Path, target: &Path) {
        fn has_links(host: &Host, dir: &Path) -> bool {
            let paths = host.glob(dir, "*");
            paths.iter().any(|path| host.link_target(path).is_some() || (host.is_dir(path) && has_links(host, path)))
        }
        let real = host.real_path(path);
        if !host.is_dir(&real) || !has_links(host, &real) {
            self.placed.insert(target.to_owned(), real);
            return;
        }
        let is_linked_dir = |path: &PathBuf| host.is_dir(path) && host.link_target(path).is_some();
        for entry in host.glob(&real, "*").iter().filter(|entry| !is_linked_dir(entry)) {
            self.add_tree(host, entry, &target.join(entry.file_name().unwrap_or_default()));
        }
    }

    /// `places` has the path in the container of each library so far that keeps its surroundings.
    pub(super) fn add_load(
        &mut self,
        host: &Host,
        process: &Process,
        load: &Load,
        places: &mut BTreeMap<PathBuf, PathBuf>,
    ) {
        for lookup in &load.lookups {
            let (name, Some(winner)) = (&lookup.trace.name, lookup.trace.winner()) else { continue };
            if winner.source == Source::Path || C_LIBRARY.iter().any(|part| fits(part, name)) {
                // A dependency that is named by its path can only be there.
                if winner.source == Source::Path
                    && lookup.requester != Process::PROGRAM
                    && !places.contains_key(&winner.path)
                {
                    self.placed.insert(winner.path.clone(), host.real_path(&winner.path));
                }
                continue;
            }
            let source = host.real_path(&winner.path);
            if let Some(place) = through_origin(host, lookup, places) {
                places.insert(winner.path.clone(), place.clone());
                self.placed.insert(place, source);
            } else if winner.source != Source::Loaded || !places.contains_key(&winner.path) {
                let users = process
                    .objects
                    .iter()
                    .enumerate()
                    .filter(|(id, user)| *id == lookup.requester || user.needs.contains(&lookup.object));
                for (id, user) in users {
                    let is_named = id != Process::PROGRAM && !places.contains_key(&user.path);
                    self.add_named(name, source.clone(), user.path.file_name().filter(|_| is_named), host);
                }
            }
        }
    }

    pub(super) fn add_named(&mut self, name: &OsStr, source: PathBuf, user: Option<&OsStr>, host: &Host) {
        if driver::is_stub(host, &source) {
            return;
        }
        // NVIDIA's libraries open each other by their versioned names too.
        let versioned = source.file_name().filter(|_| companions::is_nvidias_driver(&source));
        for name in [name].into_iter().chain(versioned) {
            let new = || Named { source: source.clone(), users: Vec::new() };
            self.named.entry(name.to_owned()).or_insert_with(new).users.push(user.map(OsStr::to_owned));
        }
    }
}

/// Where a library must be in the container, if the run path of one that keeps its surroundings led to it.
fn through_origin(host: &Host, lookup: &Lookup, places: &BTreeMap<PathBuf, PathBuf>) -> Option<PathBuf> {
    let winner = lookup.trace.winner()?;
    let Source::RunPath(_, owner) = &winner.source else { return None };
    let (place, elf): (_, std::sync::Arc<Elf>) = (places.get(owner)?, host.elf(owner).ok()?);
    let from =
        |library: &Path, entry: &Path| PathBuf::from(tokens::with_origin(entry, library.parent().unwrap_or(library)));
    let (_, list) = elf.dynamic.run_path()?;
    let mut entries = split(list, b":");
    let entry = entries.find(|entry| fits("$*ORIGIN*", entry) && host.same_file(from(owner, entry), winner.dir()))?;
    Some(normal(&from(place, &entry).join(&lookup.trace.name))).filter(|place| place.starts_with(MIRROR))
}

pub(super) fn mirrored(path: &Path) -> PathBuf {
    Path::new(MIRROR).join(path.strip_prefix("/").unwrap_or(path))
}
