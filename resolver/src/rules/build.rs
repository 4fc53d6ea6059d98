//! A need as it is compiled and linked: the subject of every rule about building.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Survey;
use crate::formats::elf::Elf;
use crate::sdk::Install;
use crate::sdk::catalog::{Library, OPENCL, Stack};
use crate::sdk::nvidia::nvcc::Nvcc;
use crate::search::Source;
use crate::search::linker::{LinkSearch, Linker};
use crate::{Need, ScriptedNeed, Version};

/// What `-l` gives a program with one need.
pub struct Build {
    /// The need.
    pub need: Need,
    /// The library that it links.
    pub library: &'static Library,
    /// The toolkit at a conventional root whose libraries, stubs and headers come before the compiler's own.
    pub toolkit: Option<Arc<Install>>,
    /// The linker, told about that toolkit.
    pub linker: Linker,
    /// Its search for that library.
    pub search: LinkSearch,
    pub(super) chooser: Chooser,
}

/// What chooses the library, the headers and the compiler for a need, and so which rules apply.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Chooser {
    /// The linker and the compiler, by their own searches.
    Linker,
    /// A known build script, which makes sure that they meet the need.
    Script,
    /// Such a script, but it links no installed file: it fails, makes a stub, or is told not to link.
    ScriptWithoutFile,
}

impl Build {
    pub(super) fn new(survey: &Survey, need: &Need) -> Build {
        let library = need.linked_library();
        let (mut linker, mut search) = survey.link(library.link_name);
        let toolkit = toolkit_for(survey, library, search.trace.found());
        if let Some(toolkit) = &toolkit {
            let dirs = toolkit.library_dirs.iter().cloned().chain(toolkit.stub_dirs());
            linker.command.dirs.splice(..0, dirs.map(|dir| (dir, Source::Config(toolkit.root.clone()))));
            search = linker.find(library.link_name);
        }
        let mut build = Build { need: need.clone(), library, toolkit, linker, search, chooser: Chooser::Linker };
        if let Some(scripted) = survey.request.cargo.as_ref().and_then(|cargo| cargo.script_for(need)) {
            build.follow_script(survey, scripted);
        }
        build
    }

    /// Links the file that a build script finds, if the linker does not search for the library.
    fn follow_script(&mut self, survey: &Survey, scripted: &ScriptedNeed) {
        if !scripted.is_only_scripted {
            return;
        }
        let linked = survey.linked_for(scripted);
        let found = linked.iter().flat_map(|linked| &linked.libraries).find(|found| found.name == self.library.name);
        let Some(found) = found.filter(|found| !found.is_generated) else {
            self.chooser = Chooser::ScriptWithoutFile;
            return;
        };
        let file = found.archives.first().unwrap_or(&found.file);
        let dir = file.parent().unwrap_or(file).to_owned();
        self.linker.command.dirs.insert(0, (dir.clone(), Source::Config(dir)));
        self.search = self.linker.find(format!(":{}", file.file_name().unwrap_or_default().display()));
        if scripted.need == self.need {
            self.chooser = Chooser::Script;
        }
    }

    /// The ICD loader that gets linked, if this is a build for OpenCL.
    pub fn icd_loader(&self) -> Option<(&Path, &Arc<Elf>)> {
        self.search.shared().filter(|_| self.library == OPENCL)
    }

    /// The library that gets linked and its CUDA release, if it is one of a CUDA toolkit's.
    pub fn cuda_release(&self, survey: &Survey) -> Option<(&Path, Version)> {
        let path = self.search.trace.found().filter(|_| self.library.has_cuda_release())?;
        Some((path, survey.inventory().release_of(self.library, path)?))
    }

    /// The nvcc that gets called, if this is a build for the whole of CUDA.
    pub fn nvcc(&self, survey: &Survey) -> Option<Nvcc> {
        (self.need.stack == Stack::Cuda && self.need.library.is_none()).then_some(())?;
        Nvcc::find(&survey.host, survey.inventory(), self.toolkit.as_deref())
    }

    /// Whether this toolkit has the library to link, at a version that meets the need.
    pub(super) fn is_served_by(&self, survey: &Survey, toolkit: &Install) -> bool {
        toolkit
            .library(&self.library.link_file())
            .is_some_and(|path| survey.inventory().meets(&self.need, self.library, &path))
    }

    /// The copy of a header that gets included: the toolkit's, or else the compiler's.
    pub fn header(&self, survey: &Survey, name: &str) -> Option<PathBuf> {
        let of_toolkit = self.toolkit.as_ref().and_then(|toolkit| toolkit.header(name));
        of_toolkit.or_else(|| survey.include_path().find(name).found().map(Path::to_owned))
    }
}

/// A toolkit that a variable names always counts. One in its usual place gives way to another that the linker finds.
fn toolkit_for(survey: &Survey, library: &Library, found: Option<&Path>) -> Option<Arc<Install>> {
    library.stack.conventional_roots().first()?;
    let inventory = survey.inventory();
    inventory.conventional_toolkit(library.stack).filter(|toolkit| {
        inventory.chosen_toolkit(library.stack).is_some()
            || found.is_none_or(|path| library.is_driver || toolkit.holds(&survey.host.real_path(path)))
    })
}
