//! A program as it starts: the subject of every rule about running.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Survey;
use crate::formats::elf::{Dynamic, Elf};
use crate::formats::fatbin::{self, Target};
use crate::sdk::LibraryCopy;
use crate::sdk::catalog::{CUDA_DRIVER, CUDART, Library, OPENCL, Stack};
use crate::sdk::sycl::Backend;
use crate::search::Attempt;
use crate::search::dynamic::{ANY_PROGRAM, Fault, Load, Lookup, ObjectId, Process};
use crate::search::icd::{IcdSearch, Registration, Status};
use crate::search::nvidia::NvidiaSearch;
use crate::search::oneapi::OneApiSearch;
use crate::text::join;
use crate::{Host, Need};

/// A binary of the user's, or one that stands for any program with some need.
pub struct Program {
    /// What it needs.
    pub needs: Vec<Need>,
    /// Whether it is a real file.
    pub is_real: bool,
    /// What is loaded into it, drivers included.
    pub process: Process,
    /// What does not bind as it starts.
    pub faults: Vec<Fault>,
    /// What its ICD loader does.
    pub icd: Option<IcdSearch>,
    /// NVIDIA's drivers in it, and what they open.
    pub nvidia: NvidiaSearch,
    /// What its SYCL runtime and Level Zero loader open.
    pub oneapi: OneApiSearch,
    /// The targets of the CUDA code in the file itself.
    pub cuda_targets: Result<Arc<[Target]>, fatbin::Error>,
    /// For a need of a whole stack: the toolkit's runtime that programs here are built with.
    pub runtime: Option<LibraryCopy>,
    /// That runtime, if only a run path would find it.
    pub off_path: Option<LibraryCopy>,
}

impl Program {
    /// A program that links the library for `need`. It has no run path, but a build script's or to a toolkit that is
    /// `off_path`.
    pub(super) fn with_need(survey: &Survey, need: &Need) -> Program {
        if let Some(program) = Program::of_script(survey, need) {
            return program;
        }
        let library = need.loaded_library();
        let is_toolkit = need.library.is_none() && need.stack != Stack::OpenCl;
        let runtime = is_toolkit.then(|| copy_for(survey, need, need.linked_library())).flatten();
        let off_path = runtime.clone().filter(|copy| is_off_path(survey, need, copy));
        // Any install may serve such a need, wherever it is.
        if is_toolkit
            && need.stated
            && library == need.linked_library()
            && (runtime.is_none() || off_path.is_some() || need.has_version())
        {
            survey.host.heed_leads();
        }
        let rpath = off_path.as_ref().filter(|_| library == need.linked_library()).map(|copy| {
            let of_install = copy.install.iter().flat_map(|install| &install.library_dirs).map(PathBuf::as_path);
            join(copy.path.parent().into_iter().chain(of_install))
        });
        let soname = library.soname.map(OsString::from).or_else(|| soname_of(&copy_for(survey, need, library)?));
        let opened = survey.crates().iter().find_map(|(_, demands)| demands.icd_loader.clone());
        let soname = opened.filter(|_| library == OPENCL).map(OsString::from).or(soname);
        let needed = vec![soname.unwrap_or_else(|| library.link_file().into())];
        Program {
            runtime,
            off_path,
            ..Program::imagined(survey, need, Dynamic { needed, rpath, ..Dynamic::default() })
        }
    }

    /// A program of a Cargo project, as the build script that meets `need` has it linked.
    fn of_script(survey: &Survey, need: &Need) -> Option<Program> {
        let (cargo, library) = (survey.request.cargo.as_ref()?, need.linked_library());
        // A driver is linked by any copy or stub, and loaded from the system.
        let scripted = cargo.script_for(need).filter(|_| !library.is_driver)?;
        let linked = survey.linked_for(scripted)?;
        let found = linked.libraries.iter().find(|found| found.name == library.name)?;
        let (elf, install) = (survey.host.elf(&found.file).ok()?, survey.inventory().owner(&found.file).cloned());
        let copy = LibraryCopy { path: found.file.clone(), elf, install };

        let has_run_path = scripted.without_run_path.is_empty() && !linked.run_path.is_empty();
        let mut dynamic = Dynamic::default();
        match &linked.pinned_loader {
            // The link that leads to it does not exist until the script has run.
            Some(loader) if has_run_path && library == OPENCL => dynamic.needed.push(loader.into()),
            _ if !found.archives.is_empty() && scripted.is_only_scripted => {}
            _ => dynamic.needed.extend(soname_of(&copy)),
        }
        if need.loaded_library() != library {
            dynamic.needed.extend(need.loaded_library().soname.map(Into::into));
        }
        if has_run_path && linked.is_run_path_inherited && !scripted.is_run_path_relayed {
            dynamic.rpath = Some(join(&linked.run_path));
        } else if has_run_path {
            dynamic.runpath = Some(join(&linked.run_path));
        }
        Some(Program { runtime: (library == CUDART).then_some(copy), ..Program::imagined(survey, need, dynamic) })
    }

    fn imagined(survey: &Survey, need: &Need, dynamic: Dynamic) -> Program {
        Program::new(&survey.host, start(survey, dynamic), vec![need.clone()], false)
    }

    /// A real file. It states a need for each known library that it links itself, and implies one for the others.
    pub fn of_binary(survey: &Survey, path: &Path, elf: Arc<Elf>) -> Program {
        let cuda_targets = survey.host.cuda_targets(path, &elf);
        let process = survey.loaders.start(path, elf);
        let asked = |library| survey.request.needs.iter().find(|need| need.loaded_library() == library).cloned();
        let need = |lookup: &Lookup| {
            let library = Library::of_file(&lookup.trace.name)?;
            let is_direct = process.objects[Process::PROGRAM].elf.dynamic.needed.contains(&lookup.trace.name);
            Some(asked(library).unwrap_or(if is_direct {
                Need::library(library)
            } else {
                Need::library(library).implied()
            }))
        };
        let mut needs: Vec<Need> = process.startup.lookups.iter().filter_map(need).collect();
        // nvcc links the runtime statically, so device code may be the only sign of CUDA.
        if cuda_targets.as_ref().is_ok_and(|targets| !targets.is_empty()) {
            needs.push(asked(CUDA_DRIVER).unwrap_or(Need::library(CUDA_DRIVER)));
        }
        Program { cuda_targets, ..Program::new(&survey.host, process, needs, true) }
    }

    fn new(host: &Host, mut process: Process, needs: Vec<Need>, is_real: bool) -> Program {
        let faults = process.faults(&process.startup, false);
        let (icd, nvidia, runtime, off_path) = Default::default();
        let cuda_targets = Ok(Arc::default());
        let oneapi = OneApiSearch::run(host, &mut process);
        let mut program =
            Program { needs, is_real, process, faults, icd, nvidia, oneapi, cuda_targets, runtime, off_path };
        let loader = program.lookup(OPENCL).and_then(|lookup| lookup.object).or(program.oneapi.end_of(Backend::OpenCl));
        program.icd = loader.map(|loader| IcdSearch::run(host, &mut program.process, loader));
        let cuda_user = program.needs.iter().map(Need::loaded_library).find(|library| library.uses_cuda_driver());
        let caller = cuda_user
            .map(|library| program.lookup(library).and_then(|lookup| lookup.object).unwrap_or(Process::PROGRAM));
        program.nvidia = NvidiaSearch::run(host, &mut program.process, program.icd.as_ref(), caller);
        program
    }

    /// Its need of this stack.
    pub fn need(&self, stack: Stack) -> Option<&Need> {
        self.needs.iter().find(|need| need.stack == stack)
    }

    /// Each search as the program started, and as it opened the CUDA driver.
    pub fn lookups(&self) -> impl Iterator<Item = &Lookup> {
        [&self.process.startup].into_iter().chain(&self.nvidia.opened).flat_map(|load| &load.lookups)
    }

    /// The one of those for this library.
    pub fn lookup(&self, library: &Library) -> Option<&Lookup> {
        self.lookups().find(|lookup| Library::of_file(&lookup.trace.name) == Some(library))
    }

    /// What was loaded at the start, and then for each driver.
    pub fn loads(&self) -> impl Iterator<Item = &Load> {
        let drivers = self.icd.iter().flat_map(|icd| &icd.entries).map(|entry| &entry.load);
        [&self.process.startup].into_iter().chain(drivers).chain(self.nvidia.loads())
    }

    /// The name by which an object was asked for, and how it was found.
    pub fn origin_of(&self, object: ObjectId) -> Option<(&OsStr, &Attempt)> {
        let trace = &self.loads().find_map(|load| load.lookup_of(object))?.trace;
        Some((&trace.name, trace.winner()?))
    }

    /// An object's path, for a message.
    pub fn name(&self, object: ObjectId) -> std::path::Display<'_> {
        self.process.path(object).display()
    }

    /// An object's contents.
    pub fn elf(&self, object: ObjectId) -> &Arc<Elf> {
        &self.process.objects[object].elf
    }

    /// The need whose library would serve it under this name. None does for another architecture or for musl.
    pub(super) fn need_for(&self, host: &Host, name: &OsStr) -> Option<Need> {
        let loader = &self.process.loader;
        let library =
            Library::of_file(name).filter(|it| !it.is_driver && loader.arch == host.arch() && !loader.is_musl())?;
        let own =
            self.needs.iter().find(|need| need.linked_library() == library && (!self.is_real || library == OPENCL));
        own.map(|need| need.clone().stated()).or_else(|| Need::of_soname(name))
    }

    /// The installed copies of a library that this program could load.
    pub fn copies(&self, survey: &Survey, name: &OsStr) -> Vec<LibraryCopy> {
        Path::new(name).file_name().map_or(Vec::new(), |name| survey.inventory().copies(name, self.process.loader.arch))
    }

    /// Whether its ICD loader would get a platform from this library.
    pub fn would_load_driver(&self, host: &Host, library: impl Into<OsString>) -> bool {
        self.icd.as_ref().is_some_and(|icd| {
            let entry = icd.open(host, &mut self.process.clone(), Registration::in_variable("", library.into()));
            entry.status == Status::Loads
        })
    }

    /// The libraries that should have what `fault` says is missing: its provider, or else any that the requester links.
    pub(super) fn suspects(&self, fault: &Fault) -> Vec<ObjectId> {
        let direct = self.process.objects[fault.requester].needs.iter().flatten().copied();
        fault.provider.map_or_else(|| direct.collect(), |provider| vec![provider])
    }

    /// A loaded library, and another copy of it that has what `fault` says is missing.
    pub fn cure(&self, survey: &Survey, fault: &Fault) -> Option<(ObjectId, LibraryCopy)> {
        self.suspects(fault).into_iter().find_map(|suspect| {
            let copies = self.copies(survey, self.origin_of(suspect)?.0);
            Some((
                suspect,
                copies
                    .into_iter()
                    .find(|copy| !Arc::ptr_eq(&copy.elf, self.elf(suspect)) && fault.is_cured_by(&copy.elf))?,
            ))
        })
    }
}

/// The copy that a program with this need was linked with, and whose soname it therefore asks for. Among those that
/// meet the need, it is the one that a build here would link, the chosen toolkit's, or one that loads.
fn copy_for(survey: &Survey, need: &Need, library: &Library) -> Option<LibraryCopy> {
    let inventory = survey.inventory();
    let mut copies = inventory.copies_for(need, library);
    if copies.is_empty() {
        copies = inventory.copies_for(&Need::stack(need.stack), library);
    }
    let build = (survey.request.stages.builds() && copies.len() > 1).then(|| survey.build(need));
    let linked = build.as_ref().and_then(|build| build.search.trace.found());
    let chosen = inventory.chosen_toolkit(need.stack);
    copies.into_iter().min_by_key(|copy| {
        let is_linked = linked.is_some_and(|path| survey.host.same_file(path, &copy.path));
        let is_chosen = chosen.as_ref().is_some_and(|(_, toolkit)| toolkit.holds(&copy.path));
        (!is_linked, !is_chosen, !is_on_path(survey, copy))
    })
}

/// Starts a program that does not exist yet. In a Cargo project, it has the run path of the rustflags.
fn start(survey: &Survey, mut dynamic: Dynamic) -> Process {
    if let Some(cargo) = &survey.request.cargo {
        cargo.rustc.add_run_path(&survey.host, &mut dynamic);
    }
    survey.loaders.start(Path::new(ANY_PROGRAM), Arc::new(Elf::imagined_program(survey.host.arch(), dynamic)))
}

fn soname_of(copy: &LibraryCopy) -> Option<OsString> {
    copy.elf.dynamic.soname.clone().or_else(|| copy.path.file_name().map(OsStr::to_owned))
}

fn is_on_path(survey: &Survey, copy: &LibraryCopy) -> bool {
    let is_missing = |lookup: &Lookup| lookup.requester == Process::PROGRAM && lookup.trace.fatal().is_none();
    let dynamic = Dynamic { needed: Vec::from_iter(soname_of(copy)), ..Dynamic::default() };
    !start(survey, dynamic).startup.missing().any(is_missing)
}

/// CUDA's wheels need not be on the load path, so an implied need of CUDA minds only the conventional toolkit.
fn is_off_path(survey: &Survey, need: &Need, copy: &LibraryCopy) -> bool {
    let is_conventional =
        || survey.inventory().conventional_toolkit(need.stack).is_some_and(|sdk| sdk.holds(&copy.path));
    !is_on_path(survey, copy) && (need.stated || need.stack != Stack::Cuda || is_conventional())
}
