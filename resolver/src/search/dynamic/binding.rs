//! Binds every import, symbol by symbol: two copies with the same version nodes can differ in symbols.

use std::sync::{Arc, Mutex};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Flavour, ObjectId, Process};
use crate::formats::elf::{Binding, Elf, Import, SymbolName, VersionNeed};
use crate::parallel;

/// Fewer libraries than this are bound by the time that a thread has started.
const WORTH_A_THREAD: usize = 8;

/// What one object fails to get from another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// Who needs it.
    pub requester: ObjectId,
    /// Who should have it. Unknown for symbols without a version.
    pub provider: Option<ObjectId>,
    /// What is wrong.
    pub problem: Problem,
    /// The version nodes concerned.
    pub nodes: Vec<String>,
    /// The symbols concerned, each with its node if it has one.
    pub symbols: Vec<(String, Option<String>)>,
}

/// What is wrong between two objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Problem {
    /// The provider has no version nodes. The loader complains and goes on.
    Unversioned,
    /// The provider has no version tables at all, on which this glibc aborts.
    UnversionedAborts,
    /// The provider lacks nodes.
    MissingNodes,
    /// Symbols that are looked up at load are nowhere.
    MissingSymbols,
    /// Functions are nowhere, which shows only when one is called.
    MissingLazySymbols,
}

impl Fault {
    /// Whether the load fails.
    pub fn stops_loading(&self) -> bool {
        !matches!(self.problem, Problem::Unversioned | Problem::MissingLazySymbols)
    }

    /// Whether `library` has all that the provider lacks.
    pub fn is_cured_by(&self, library: &Elf) -> bool {
        let symbols = library.symbols();
        self.nodes.iter().all(|node| library.versions().defined().any(|defined| defined == node))
            && self
                .symbols
                .iter()
                .all(|(name, node)| symbols.satisfies(&SymbolName::new(name.as_bytes()), node.as_deref()))
    }
}

/// Libraries that have bound in some process, by dynamic loader. They bind again wherever the same files surround them.
#[derive(Default)]
pub(super) struct Bound(Mutex<FxHashMap<(Option<FileKey>, FileKey), Surroundings>>);

/// The address of a library's [`Elf`], which the host keeps alive and never duplicates.
type FileKey = usize;

fn key_of(elf: &Arc<Elf>) -> FileKey {
    Arc::as_ptr(elf) as FileKey
}

struct Surroundings {
    needs: Vec<Option<FileKey>>,
    providers: Vec<FileKey>,
}

pub(super) fn faults(process: &Process, requesters: &[ObjectId], scope: &[ObjectId], eager: bool) -> Vec<Fault> {
    let key = |object: ObjectId| key_of(&process.objects[object].elf);
    let in_scope: FxHashSet<FileKey> = scope.iter().map(|&object| key(object)).collect();
    let is_complete = scope.iter().all(|&object| process.objects[object].needs.iter().all(Option::is_some));
    let binder = Binder { process, scope, eager, is_complete };
    let (bound, loader) = (&process.loader.bound.0, process.loader.elf.as_ref().ok().map(key_of));
    let needs_of = |requester: ObjectId| process.objects[requester].needs.iter().map(|need| need.map(key));
    let has_bound = |&requester: &ObjectId| {
        bound.lock().unwrap().get(&(loader, key(requester))).is_some_and(|known| {
            needs_of(requester).eq(known.needs.iter().copied())
                && known.providers.iter().all(|file| in_scope.contains(file))
        })
    };
    let bind = |&requester: &ObjectId| {
        let (faults, providers) = binder.bind(requester);
        // A program's file is not kept, so its address may come to mean another.
        let mut involved = process.objects[requester].needs.iter().flatten().chain(&providers).chain([&requester]);
        if faults.is_empty() && is_complete && !involved.any(|&object| object == Process::PROGRAM) {
            let (needs, providers) = (needs_of(requester).collect(), providers.iter().copied().map(key).collect());
            bound.lock().unwrap().insert((loader, key(requester)), Surroundings { needs, providers });
        }
        faults
    };
    let unbound: Vec<_> = requesters.iter().copied().filter(|requester| !has_bound(requester)).collect();
    match is_complete && unbound.len() >= WORTH_A_THREAD {
        true => parallel::map(&unbound, bind).concat(),
        false => unbound.iter().flat_map(bind).collect(),
    }
}

struct Binder<'a> {
    process: &'a Process,
    scope: &'a [ObjectId],
    eager: bool,
    /// With a library missing, a symbol that is nowhere is only a consequence.
    is_complete: bool,
}

impl Binder<'_> {
    /// The requester's faults, and the objects that its imports were found in.
    fn bind(&self, requester: ObjectId) -> (Vec<Fault>, Vec<ObjectId>) {
        let elf = &self.process.objects[requester].elf;
        let own = elf.symbols();
        let mut unfound: Vec<Import> = if self.is_complete { own.imports().collect() } else { Vec::new() };
        let mut providers = Vec::new();
        // Only whether a symbol is found matters, so the likeliest objects are asked first.
        let direct: Vec<_> = self.process.objects[requester].needs.iter().flatten().copied().collect();
        let others = self.scope.iter().filter(|object| !direct.contains(object));
        for &object in direct.iter().chain(others).filter(|&&object| object != requester) {
            let before = unfound.len();
            if before == 0 {
                break;
            }
            self.process.objects[object].elf.symbols().drop_satisfied(&mut unfound, !self.process.loader.is_musl());
            providers.extend((unfound.len() < before).then_some(object));
        }

        let mut faults = Vec::new();
        let mut fault = |provider, problem, node: Option<&str>, symbol: Option<&Import>| {
            let at = faults.iter().position(|known: &Fault| (known.provider, known.problem) == (provider, problem));
            let at = at.unwrap_or_else(|| {
                faults.push(Fault { requester, provider, problem, nodes: Vec::new(), symbols: Vec::new() });
                faults.len() - 1
            });
            faults[at].nodes.extend(node.map(str::to_owned));
            faults[at].symbols.extend(symbol.map(|import| {
                (String::from_utf8_lossy(import.name.bytes).into_owned(), import.version.map(|need| need.name.clone()))
            }));
        };
        for need in &elf.versions().needed {
            if let Some((provider, problem)) = self.version_problem(requester, need) {
                fault(Some(provider), problem, Some(&need.name), None);
            }
        }
        let bindings = if unfound.is_empty() { FxHashMap::default() } else { own.bindings() };
        for import in &unfound {
            let Some(&binding) = bindings.get(&import.index) else { continue };
            let problem = match import.version.and_then(|need| self.version_problem(requester, need)) {
                Some((_, Problem::MissingNodes)) => Problem::MissingNodes,
                _ if binding == Binding::Lazy && !self.eager && !elf.dynamic.bind_now => Problem::MissingLazySymbols,
                _ => Problem::MissingSymbols,
            };
            fault(import.version.and_then(|need| self.provider(requester, need)), problem, None, Some(import));
        }
        (faults, providers)
    }

    fn provider(&self, requester: ObjectId, need: &VersionNeed) -> Option<ObjectId> {
        let object = &self.process.objects[requester];
        let direct = object.elf.dynamic.needed.iter().position(|name| *name == need.file);
        direct.map_or_else(|| self.process.loaded(&need.file), |at| *object.needs.get(at)?)
    }

    fn version_problem(&self, requester: ObjectId, need: &VersionNeed) -> Option<(ObjectId, Problem)> {
        let Flavour::Glibc(glibc) = &self.process.loader.flavour else { return None };
        let provider = self.provider(requester, need)?;
        let versions = self.process.objects[provider].elf.versions();
        let problem = match versions.is_versioned {
            false if !versions.has_indices && glibc.build.asserts_versions => Problem::UnversionedAborts,
            false => Problem::Unversioned,
            true if need.weak || versions.defined().any(|node| node == need.name) => return None,
            true => Problem::MissingNodes,
        };
        Some((provider, problem))
    }
}
