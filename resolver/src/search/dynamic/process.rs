//! A process as the dynamic loader builds it: breadth first, each library once.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{DynamicLoader, Fault, binding, is_path, musl};
use crate::Host;
use crate::formats::elf::Elf;
use crate::search::{Outcome, Source, Trace};
use crate::text::{distinct, os, split};

const PRELOAD_FILE: &str = "/etc/ld.so.preload";
/// How many names are taken from a list of preloads.
const MAX_PRELOADS: usize = 4096;

/// An object's place in its [`Process`].
pub type ObjectId = usize;

/// The program, or a library in it.
#[derive(Clone)]
pub struct Object {
    /// The path by which it was opened.
    pub path: PathBuf,
    /// Its contents.
    pub elf: Arc<Elf>,
    /// What each of its `DT_NEEDED` entries led to.
    pub needs: Vec<Option<ObjectId>>,
    /// The object whose run paths it inherits.
    parent: Option<ObjectId>,
}

/// The first request for one library.
#[derive(Clone)]
pub struct Lookup {
    /// Who asked.
    pub requester: ObjectId,
    /// The search, with the name that was asked for.
    pub trace: Arc<Trace>,
    /// The library, if it was found.
    pub object: Option<ObjectId>,
}

/// What starting the program, or one `dlopen`, brought in.
#[derive(Clone, Default)]
pub struct Load {
    /// The libraries that were new, or missing, in load order.
    pub lookups: Vec<Lookup>,
    /// The object that was started or opened, and its whole closure.
    pub closure: Vec<ObjectId>,
}

/// A program and the libraries in it.
#[derive(Clone)]
pub struct Process {
    /// The loader that runs it.
    pub loader: Arc<DynamicLoader>,
    /// The program first, then every library. Those of a failed `dlopen` stay, but are found no more.
    pub objects: Vec<Object>,
    /// What was loaded before `main`.
    pub startup: Load,
    /// Preloads that could not be loaded, and what listed them. The loader complains and goes on.
    pub ignored_preloads: Vec<(Source, Arc<Trace>)>,
    /// Every name that is settled. `None` marks one that is missing, until the load that asked for it ends.
    names: FxHashMap<OsString, Option<ObjectId>>,
    by_file: FxHashMap<usize, ObjectId>,
}

impl Object {
    /// Where a dynamic loader learns the program's path.
    pub(crate) const OWN_PATH: &str = "/proc/self/exe";

    /// What `$ORIGIN` stands for. Links are resolved for the program alone.
    pub fn origin(&self, host: &Host) -> PathBuf {
        let path = if self.parent.is_none() && self.elf.is_program() {
            if host.is_live() && !host.exists(Self::OWN_PATH) {
                // The loader then knows no origin. This stands for none, and shows why in a trace.
                return Self::OWN_PATH.into();
            }
            host.real_path(&self.path)
        } else {
            host.absolute(&self.path)
        };
        path.parent().unwrap_or(&path).to_owned()
    }
}

impl Load {
    /// The libraries that were not found, or whose search failed.
    pub fn missing(&self) -> impl Iterator<Item = &Lookup> {
        self.lookups.iter().filter(|lookup| lookup.object.is_none())
    }

    /// The object that was opened, if all of its closure was found.
    pub fn opened(&self) -> Option<ObjectId> {
        self.closure.first().copied().filter(|_| self.missing().next().is_none())
    }

    /// The request that brought `object` in.
    pub fn lookup_of(&self, object: ObjectId) -> Option<&Lookup> {
        self.lookups.iter().find(|lookup| lookup.object == Some(object))
    }
}

impl Process {
    /// The program's place.
    pub const PROGRAM: ObjectId = 0;

    pub(super) fn start(loader: Arc<DynamicLoader>, path: PathBuf, elf: Arc<Elf>) -> Process {
        let is_static = elf.dynamic.interpreter.is_none() && elf.dynamic.needed.is_empty();
        let (objects, startup, ignored_preloads, names, by_file) = Default::default();
        let mut process = Process { loader, objects, startup, ignored_preloads, names, by_file };
        let mut load = Load { lookups: Vec::new(), closure: vec![process.add(path, elf, None)] };
        for (source, name) in if is_static { Vec::new() } else { process.preloads() } {
            match process.request(&name, Process::PROGRAM, &mut load.lookups) {
                Some(object) => load.closure.push(object),
                None => {
                    process.names.remove(&name);
                    process.ignored_preloads.extend(load.lookups.pop().map(|lookup| (source, lookup.trace)));
                }
            }
        }
        process.startup = process.complete(load);
        process
    }

    /// Does what `dlopen(name)` does when `caller` calls it. The first lookup is that of `name` itself.
    pub fn dlopen(&mut self, name: &OsStr, caller: ObjectId) -> Load {
        let caller = if self.loader.is_musl() { Process::PROGRAM } else { caller };
        let (mut lookups, first_new) = (Vec::new(), self.objects.len());
        let object = self.request(name, caller, &mut lookups);
        if let Some(new) = object.filter(|&object| object >= first_new) {
            // The caller's run path finds the library, but is not handed down to it.
            self.objects[new].parent = Some(Process::PROGRAM);
        }
        if let (Some(loaded), true) = (object, lookups.is_empty()) {
            lookups.push(Lookup { requester: caller, trace: self.already_loaded(name, loaded), object });
        }
        self.complete(Load { lookups, closure: object.into_iter().collect() })
    }

    /// The same, but what it brought in is forgotten if a library is missing.
    pub fn try_dlopen(&mut self, name: &OsStr, caller: ObjectId) -> Load {
        let load = self.dlopen(name, caller);
        if load.opened().is_none() {
            self.unload(&load);
        }
        load
    }

    /// Forgets what a `dlopen` brought in, as the loader does when that fails or is closed.
    pub fn unload(&mut self, load: &Load) {
        let is_new = |lookup: &&Lookup| lookup.trace.winner().is_some_and(|winner| winner.source != Source::Loaded);
        let gone: FxHashSet<_> = load.lookups.iter().filter(is_new).filter_map(|lookup| lookup.object).collect();
        self.names.retain(|_, object| object.is_some_and(|object| !gone.contains(&object)));
        self.by_file.retain(|_, object| !gone.contains(object));
    }

    /// Everything that does not bind in what `load` brought in. `eager` is `RTLD_NOW`.
    pub fn faults(&self, load: &Load, eager: bool) -> Vec<Fault> {
        let scope = distinct(self.startup.closure.iter().chain(&load.closure).copied(), |&object| object);
        let is_startup = load.closure.first() == Some(&Process::PROGRAM);
        let requesters = if is_startup { &scope[..] } else { &scope[self.startup.closure.len()..] };
        let eager =
            eager || self.loader.host.path_variable("LD_BIND_NOW").is_some() || (is_startup && self.loader.is_musl());
        binding::faults(self, requesters, &scope, eager)
    }

    /// The library in the process that answers to `name`.
    pub fn loaded(&self, name: impl AsRef<OsStr>) -> Option<ObjectId> {
        *self.names.get(name.as_ref())?
    }

    /// Where an object was loaded from.
    pub fn path(&self, object: ObjectId) -> &Path {
        &self.objects[object].path
    }

    fn preloads(&self) -> Vec<(Source, OsString)> {
        let variable = self
            .loader
            .unsafe_variable("LD_PRELOAD")
            .map(OsStr::to_owned)
            .map(|list| (Source::Variable("LD_PRELOAD"), list));
        let file =
            self.loader.host.read_settings(PRELOAD_FILE.as_ref()).filter(|_| !self.loader.is_musl()).map(|text| {
                let lines =
                    text.split(|&byte| byte == b'\n').filter_map(|line| line.split(|&byte| byte == b'#').next());
                (Source::Config(PRELOAD_FILE.into()), os(&lines.collect::<Vec<_>>().join(&b' ')))
            });
        let names = |(source, list): (Source, OsString)| {
            let names = split(&list, b": \t").map(PathBuf::into_os_string).filter(|name| !name.is_empty());
            let mut names = names.map(|name| (source.clone(), name));
            let followed = Vec::from_iter(names.by_ref().take(MAX_PRELOADS));
            if names.next().is_some() {
                self.loader.host.omit_rest_of(&source, "more names than the limit");
            }
            followed
        };
        variable.into_iter().chain(file).flat_map(names).collect()
    }

    /// Loads whatever the objects of `load` need, and whatever those need in turn.
    fn complete(&mut self, mut load: Load) -> Load {
        load.closure = distinct(load.closure, |&object| object);
        let mut seen: FxHashSet<ObjectId> = load.closure.iter().copied().collect();
        let mut next = 0;
        while let Some(&object) = load.closure.get(next) {
            let elf = self.objects[object].elf.clone();
            if self.objects[object].needs.len() < elf.dynamic.needed.len() {
                let needs =
                    elf.dynamic.needed.iter().map(|name| self.request(name, object, &mut load.lookups)).collect();
                self.objects[object].needs = needs;
            }
            load.closure.extend(self.objects[object].needs.iter().flatten().filter(|&&need| seen.insert(need)));
            next += 1;
        }
        self.names.retain(|_, object| object.is_some());
        load
    }

    /// Settles one name. A library that is new or missing is added to `lookups`.
    fn request(&mut self, name: &OsStr, requester: ObjectId, lookups: &mut Vec<Lookup>) -> Option<ObjectId> {
        if let Some(&settled) = self.names.get(name) {
            return settled;
        }
        let (trace, elf) = self.as_interpreter(name).unwrap_or_else(|| {
            let ancestry =
                std::iter::successors(Some(&self.objects[requester]), |object| Some(&self.objects[object.parent?]));
            self.loader.search(name, &ancestry.collect::<Vec<_>>())
        });
        let loaded = elf.as_ref().and_then(|elf| self.by_file.get(&(Arc::as_ptr(elf) as usize)).copied());
        let object = loaded.or_else(|| Some(self.add(trace.found()?.to_owned(), elf?, Some(requester))));
        if loaded.is_none() {
            lookups.push(Lookup { requester, trace, object });
        }
        // A path with a token means another file to each requester.
        if !(is_path(name) && name.as_encoded_bytes().contains(&b'$')) {
            self.names.insert(name.to_owned(), object);
        }
        object
    }

    /// The dynamic loader is in the process from the start, and is listed where it is first asked for.
    fn as_interpreter(&self, name: &OsStr) -> Option<(Arc<Trace>, Option<Arc<Elf>>)> {
        let (path, elf) = (&self.loader.path, self.loader.elf.as_ref().ok()?);
        let is_its_name =
            if self.loader.is_musl() { musl::is_built_in(name) } else { elf.dynamic.soname.as_deref() == Some(name) };
        (is_its_name || name == path).then(|| (found_at(name, path), Some(elf.clone())))
    }

    fn already_loaded(&self, name: &OsStr, object: ObjectId) -> Arc<Trace> {
        found_at(name, self.path(object))
    }

    fn add(&mut self, path: PathBuf, elf: Arc<Elf>, parent: Option<ObjectId>) -> ObjectId {
        let id = self.objects.len();
        if let Some(soname) = elf.dynamic.soname.as_ref().filter(|_| !self.loader.is_musl()) {
            self.names.entry(soname.clone()).or_insert(Some(id));
        }
        self.by_file.insert(Arc::as_ptr(&elf) as usize, id);
        self.objects.push(Object { path, elf, needs: Vec::new(), parent });
        id
    }
}

fn found_at(name: &OsStr, path: &Path) -> Arc<Trace> {
    let mut trace = Trace::new(name);
    trace.record(path.to_owned(), &Source::Loaded, Outcome::Found);
    Arc::new(trace)
}
