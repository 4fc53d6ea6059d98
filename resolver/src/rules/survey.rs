//! Everything that the rules may look at for one request. Each part is worked out when it is first needed.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::thread;

use super::{Build, Program};
use crate::crates::{Crate, Demands};
use crate::formats::elf::Elf;
use crate::formats::icd_loader::{SYSTEM_VENDORS, VARIABLES};
use crate::host::{FileError, ToolError};
use crate::memo::Memo;
use crate::sdk::Inventory;
use crate::sdk::catalog::{DRIVERS, LOADER, Stack};
use crate::sdk::gpus::{self, Gpu};
use crate::sdk::nvidia::driver;
use crate::search::dynamic::DynamicLoaders;
use crate::search::headers::IncludePath;
use crate::search::level::ClHeaders;
use crate::search::linker::{LinkSearch, Linker, LinkerKind};
use crate::text::distinct;
use crate::{BuildError, CargoBuild, Host, KnownScript, Linked, Need, Request, ScriptedNeed, Stages};

/// One request about one host.
pub struct Survey {
    /// The machine.
    pub host: Host,
    /// The question.
    pub request: Request,
    /// Its dynamic loaders.
    pub loaders: DynamicLoaders,
    inventory: Arc<OnceLock<Inventory>>,
    gpus: OnceLock<Vec<Gpu>>,
    crates: OnceLock<Vec<(Crate, Demands)>>,
    linker: OnceLock<Linker>,
    include_path: OnceLock<IncludePath>,
    cl_headers: OnceLock<Option<ClHeaders>>,
    programs: Memo<String, Arc<Program>>,
    /// By the directory of the script's package, and the needs that it is asked for.
    predictions: Memo<(PathBuf, Vec<String>), Result<Arc<Linked>, BuildError>>,
}

/// A file that the request names, or that lies in a directory which it names.
pub struct Binary {
    /// Where it is.
    pub path: PathBuf,
    /// Whether the request names it.
    pub is_named: bool,
    /// If it is a directory that could not be listed: why.
    unlisted: Option<FileError>,
}

impl Survey {
    /// Reads nothing yet.
    pub fn new(host: &Host, request: &Request) -> Survey {
        let (inventory, gpus, crates, linker, include_path, cl_headers, programs, predictions) = Default::default();
        let (host, request, loaders) = (host.clone(), request.clone(), DynamicLoaders::new(host));
        Survey {
            host,
            request,
            loaders,
            inventory,
            gpus,
            crates,
            linker,
            include_path,
            cl_headers,
            programs,
            predictions,
        }
    }

    /// Another request about the same machine under the same variables, whose installs are not sought again.
    pub fn for_request(&self, request: &Request) -> Survey {
        Survey { inventory: self.inventory.clone(), ..Survey::new(&self.host, request) }
    }

    /// What is installed.
    pub fn inventory(&self) -> &Inventory {
        self.inventory.get_or_init(|| Inventory::scan(&self.host))
    }

    /// The GPUs that the kernel shows. None means unknown, not absent.
    pub fn gpus(&self) -> &[Gpu] {
        self.gpus.get_or_init(|| gpus::scan(&self.host))
    }

    /// The Cargo project's GPU crates, and what each will ask of this machine.
    pub fn crates(&self) -> &[(Crate, Demands)] {
        let with_demands = |cargo: &CargoBuild, it: &Crate| {
            let mut demands = it.demands(&self.host);
            // Somebody has replaced the build script that the table describes.
            if cargo.scripted.iter().any(|scripted| scripted.script.package == it.name()) {
                let Demands { needs, opens, icd_loader, .. } = demands;
                demands = Demands { needs, opens, icd_loader, ..Demands::default() };
            }
            (it.clone(), demands)
        };
        let Some(cargo) = &self.request.cargo else { return &[] };
        self.crates.get_or_init(|| cargo.crates.iter().map(|it| with_demands(cargo, it)).collect())
    }

    /// The linker that the user's compiler calls, or in a Cargo project the one that rustc calls.
    pub fn linker(&self) -> &Linker {
        self.linker.get_or_init(|| {
            let Some(cargo) = &self.request.cargo else { return Linker::of_compiler(&self.host, self.request.linker) };
            let dirs: Vec<_> = self.crates().iter().flat_map(|(_, demands)| demands.link_dirs.clone()).collect();
            let linker = cargo.rustc.linker(&self.host, &dirs);
            linker.as_kind(self.request.linker.unwrap_or(linker.command.kind))
        })
    }

    /// That linker's search for `-l{name}`. A rustc without its own lld leaves it to GNU ld, which looks further.
    pub fn link(&self, name: &str) -> (Linker, LinkSearch) {
        let search_with = |linker: Linker| (linker.clone(), linker.find(name));
        let (linker, search) = search_with(self.linker().clone());
        let is_old = || self.request.cargo.as_ref().is_some_and(|cargo| cargo.rustc.predates_its_lld(&self.host));
        match search.trace.found().is_none() && self.request.linker.is_none() && is_old() {
            true => search_with(linker.as_kind(LinkerKind::Bfd)),
            false => (linker, search),
        }
    }

    /// Whether building is judged: it is asked about, and the linker is not one that only a project names.
    pub fn judges_building(&self) -> bool {
        self.request.stages.builds() && !matches!(self.linker().unasked, Some(ToolError::NotRun(_)))
    }

    /// Whether headers can matter. The crates that are known declare their functions themselves.
    pub fn may_compile_c(&self) -> bool {
        self.request.cargo.is_none() || !self.request.needs.is_empty()
    }

    /// Where the user's compiler looks for headers.
    pub fn include_path(&self) -> &IncludePath {
        self.include_path.get_or_init(|| IncludePath::of_compiler(&self.host))
    }

    /// The OpenCL headers that it finds.
    pub fn cl_headers(&self) -> Option<&ClHeaders> {
        let find = || {
            if !self.may_compile_c() || matches!(self.include_path().unasked, Some(ToolError::NotRun(_))) {
                return None;
            }
            ClHeaders::find(&self.host, self.include_path())
        };
        self.cl_headers.get_or_init(find).as_ref()
    }

    /// A program with this need and no run path, as it would start.
    pub fn program(&self, need: &Need) -> Arc<Program> {
        self.programs.get_or(&format!("{need} {}", need.stated), || Arc::new(Program::with_need(self, need)))
    }

    /// A program with this need, as it would be compiled and linked.
    pub fn build(&self, need: &Need) -> Build {
        Build::new(self, need)
    }

    /// What one of the Cargo project's build scripts finds, or how it fails.
    pub(super) fn prediction(&self, script: &KnownScript) -> Result<Arc<Linked>, BuildError> {
        let key = (script.dir.clone(), script.settings.needs.clone());
        self.predictions.get_or(&key, || self.predict_on(&self.host, script).map(Arc::new))
    }

    /// The same, on this machine with other variables.
    pub(super) fn predict_on(&self, host: &Host, script: &KnownScript) -> Result<Linked, BuildError> {
        script.predict(host, &self.request.cargo.as_ref().expect("only a Cargo project has scripts").rustc)
    }

    /// What a script finds. If it fails, it is what it would find for this need alone, so that no other need hides it.
    pub(crate) fn linked_for(&self, scripted: &ScriptedNeed) -> Option<Arc<Linked>> {
        let alone = || self.prediction(&scripted.script.for_need(&scripted.need));
        self.prediction(&scripted.script).or_else(|_| alone()).ok()
    }

    /// The needs that must run.
    pub fn run_needs(&self) -> Vec<Need> {
        self.needs(Stages::runs, Survey::is_installed)
    }

    /// The needs that must build.
    pub fn build_needs(&self) -> Vec<Need> {
        self.needs(Stages::builds, Survey::is_installed_to_build)
    }

    fn needs(&self, has_stage: fn(Stages) -> bool, is_installed: fn(&Survey, Stack) -> bool) -> Vec<Need> {
        match &self.request {
            _ if !has_stage(self.request.stages) => Vec::new(),
            Request { needs, binaries, cargo: None, .. } if needs.is_empty() && binaries.is_empty() => Stack::ALL
                .into_iter()
                .filter(|&stack| is_installed(self, stack))
                .map(|stack| Need::stack(stack).implied())
                .collect(),
            Request { needs, .. } => {
                let inferred = self.crates().iter().flat_map(|(_, demands)| &demands.needs);
                let inferred = inferred.filter(|(_, stages)| has_stage(*stages)).map(|(need, _)| need);
                distinct(needs.iter().chain(inferred).cloned(), Need::to_string)
            }
        }
    }

    /// Whether somebody has set this stack up to run. A file inside another stack's toolkit does not count, nor does
    /// a CUDA toolkit with no driver.
    fn is_installed(&self, stack: Stack) -> bool {
        let library = stack.loaded_library();
        let loads = |name| self.loaders.start_linking([name]).loaded(name).is_some();
        let copies = || self.inventory().copies_for(&Need::stack(stack), library);
        match stack {
            Stack::OpenCl => {
                loads(LOADER)
                    || VARIABLES.iter().any(|name| self.host.path_variable(name).is_some())
                    || self.host.list(SYSTEM_VENDORS).is_ok_and(|names| !names.is_empty())
            }
            Stack::Cuda => {
                library.soname.is_some_and(loads)
                    || copies().iter().any(|copy| !driver::is_compat(&self.host, &copy.path))
            }
            Stack::Rocm | Stack::OneApi => !copies().is_empty(),
        }
    }

    /// Whether somebody has set this stack up to build. A machine that only runs programs has no link name or header.
    fn is_installed_to_build(&self, stack: Stack) -> bool {
        let build = self.build(&Need::stack(stack).implied());
        let is_meant = || match stack {
            Stack::OpenCl => {
                self.is_installed(stack) && self.include_path().find(build.library.header).found().is_some()
            }
            _ => !self.inventory().root_variables(stack).is_empty(),
        };
        build.search.trace.found().is_some() || build.search.trace.fatal().is_some() || is_meant()
    }

    /// Every file that the request's binaries stand for.
    pub fn binaries(&self) -> Vec<Binary> {
        let paths = self.request.binaries.iter().filter(|_| self.request.stages.runs());
        paths.flat_map(|path| Binary::all_at(&self.host, path)).collect()
    }

    /// Does `work` while other threads wait for the compiler and `pkg-config`, and take the inventory.
    pub fn with_tools_asked_meanwhile<T>(&self, work: impl FnOnce() -> T) -> T {
        let Request { needs, binaries, stages, .. } = &self.request;
        let is_building =
            stages.builds() && (!needs.is_empty() || binaries.is_empty()) && !self.host.has_sought_compiler();
        let is_thorough = is_building && !self.host.is_hasty();
        let may_need_opencl = needs.is_empty() || needs.iter().any(|need| need.stack == Stack::OpenCl);
        let may_run_opencl = stages.runs() && binaries.is_empty() && may_need_opencl;
        let ask_linker = || {
            self.linker();
            for need in self.build_needs().iter().filter(|need| need.stack == Stack::Cuda) {
                self.build(need).nvcc(self).map(|nvcc| nvcc.checked_compiler(&self.host));
            }
            if may_need_opencl && self.may_compile_c() && self.host.is_live() {
                // The preprocessor is the slowest to answer, and most often names the headers in the usual place.
                ClHeaders::find(&self.host, &IncludePath::usual(&self.host));
            }
        };
        let look_for_drivers =
            || DRIVERS.iter().for_each(|known| _ = self.inventory().copies(known.file, self.host.arch()));
        let questions: [(bool, &(dyn Fn() + Sync)); 4] = [
            (is_thorough && self.may_compile_c(), &|| _ = self.include_path()),
            (is_building, &ask_linker),
            (is_thorough && may_need_opencl, &|| _ = self.host.pkg_config("OpenCL")),
            (may_run_opencl && self.inventory.get().is_none(), &look_for_drivers),
        ];
        thread::scope(|scope| {
            for (_, question) in questions.into_iter().filter(|(is_wanted, _)| *is_wanted) {
                // Without a thread, the question is simply asked later.
                thread::Builder::new().spawn_scoped(scope, question).ok();
            }
            work()
        })
    }
}

impl Binary {
    /// Its contents.
    pub fn read(&self, host: &Host) -> Result<Arc<Elf>, FileError> {
        self.unlisted.clone().map_or_else(|| host.elf_once(&self.path), Err)
    }

    /// The file at `path`, or each file below it.
    pub fn all_at(host: &Host, path: &Path) -> Vec<Binary> {
        if !host.is_dir(path) {
            return vec![Binary { path: path.to_owned(), is_named: true, unlisted: None }];
        }
        let binary = |found| match found {
            Ok(path) => Binary { path, is_named: false, unlisted: None },
            Err((path, error)) => Binary { path, is_named: false, unlisted: Some(error) },
        };
        host.walk(path).into_iter().map(binary).collect()
    }
}
