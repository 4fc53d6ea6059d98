//! Rust's GPU crates: what each links, opens and looks for, as its own source has it.

mod cudarc;
mod table;

use std::ffi::OsString;
use std::fmt;
use std::path::PathBuf;

pub use cudarc::{CudaChoice, ReleaseSource};
pub use table::{KNOWN, KnownCrate};

use crate::sdk::catalog::{Library, Stack};
use crate::{Host, Need, Stages, Version};

/// A GPU crate as one project builds it.
#[derive(Clone, Debug)]
pub struct Crate {
    /// Which it is.
    pub known: &'static KnownCrate,
    /// Its locked version. Without one, it is taken to be the latest.
    pub version: Option<Version>,
    /// Its enabled features.
    pub features: Vec<String>,
    /// Every feature that it has, if its source is at hand.
    pub all_features: Option<Vec<String>>,
    /// Whether it comes from a Git repository, where its version says little.
    pub is_from_git: bool,
}

/// What a crate will ask of one machine.
#[derive(Default)]
pub struct Demands {
    /// The needs that it has like any other program, and when.
    pub needs: Vec<(Need, Stages)>,
    /// The `-l` names that it links from a toolkit.
    pub links: Vec<&'static str>,
    /// The directories that its build script gives to the linker.
    pub link_dirs: Vec<PathBuf>,
    /// How the search for those directories is pointed at a toolkit.
    pub link_steering: Option<Steering>,
    /// What its build script stops without.
    pub lookups: Vec<Lookup>,
    /// Whether its build script runs `nvidia-smi`.
    pub asks_the_gpu: bool,
    /// The CUDA release whose bindings it compiles.
    pub cuda_choice: Option<CudaChoice>,
    /// The libraries that it opens as it runs.
    pub opens: Vec<Opened>,
    /// The ICD loader that it opens in place of the usual one.
    pub icd_loader: Option<PathBuf>,
}

/// How a crate's search is pointed at a toolkit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Steering {
    /// This variable names the root.
    Root(Stack, &'static str),
    /// The toolkit's programs go on `PATH`.
    Programs(Stack),
}

/// A build script's search for one part of a toolkit.
pub struct Lookup {
    /// The part, for a message.
    pub what: &'static str,
    /// Where it looks, for a message.
    pub places: Vec<String>,
    /// Whether it finds one.
    pub is_found: bool,
    /// How it is pointed elsewhere.
    pub steering: Steering,
    /// Whether it would accept the toolkit at a root.
    pub accepts: fn(&Host, &std::path::Path) -> bool,
}

/// A library that a crate opens by name.
pub struct Opened {
    /// The library.
    pub library: &'static Library,
    /// The names and paths that it tries, in order.
    pub candidates: Vec<OsString>,
    /// Whether every program needs it. Others are opened when they are first called.
    pub is_required: bool,
}

impl Crate {
    /// Its name.
    pub fn name(&self) -> &'static str {
        self.known.name
    }

    /// Whether a feature is enabled.
    pub fn has(&self, feature: &str) -> bool {
        self.features.iter().any(|enabled| enabled == feature)
    }

    /// What it will ask of this machine.
    pub fn demands(&self, host: &Host) -> Demands {
        (self.known.demands)(self, host)
    }

    fn is_before(&self, version: &str) -> bool {
        self.version.is_some() && self.version < Version::find(version)
    }
}

impl Steering {
    /// The stack whose toolkit is meant.
    pub(crate) fn stack(self) -> Stack {
        let (Steering::Root(stack, _) | Steering::Programs(stack)) = self;
        stack
    }
}

impl Demands {
    /// The need for a library that the crate uses: of the major release that its bindings are for, if that is known.
    pub(crate) fn need_of(&self, library: &'static Library) -> Need {
        let (need, choice) = (Need::library(library), self.cuda_choice.as_ref().filter(|_| library.has_cuda_release()));
        choice.and_then(|choice| need.at(choice.release.as_ref()?.major())).unwrap_or(need)
    }

    /// Whether the crate does without a GPU stack, as some do until a feature is enabled.
    pub fn is_empty(&self) -> bool {
        self.all_needs().is_empty() && self.lookups.is_empty() && self.cuda_choice.is_none()
    }

    /// Every library that the crate uses at either stage. Those that a program may never call are implied.
    pub fn all_needs(&self) -> Vec<Need> {
        self.needs_for(Stages::Both)
    }

    /// The same, where those that only a stage outside `judged` uses are implied too. They still steer the choice.
    pub(crate) fn needs_for(&self, judged: Stages) -> Vec<Need> {
        let required_if = |need: Need, is_required: bool| if is_required { need } else { need.implied() };
        let own = self.needs.iter().map(|(need, stages)| required_if(need.clone(), stages.overlap(judged)));
        let opened =
            self.opens.iter().map(|it| required_if(Need::library(it.library), it.is_required && judged.runs()));
        let linked = self.links.iter().filter_map(|name| library_linked_as(name));
        let linked = linked.map(|library| required_if(Need::library(library), judged.builds()));
        let mut needs: Vec<_> = own.chain(opened).chain(linked).collect();
        needs.sort_by_key(|need| !need.stated);
        crate::text::distinct(needs, Need::name)
    }
}

/// The library behind an `-l` name, if a need can name it.
pub(crate) fn library_linked_as(name: &str) -> Option<&'static Library> {
    Library::of_file(format!("lib{name}.so").as_ref())
}

impl fmt::Display for Crate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())?;
        self.version.iter().try_for_each(|version| write!(f, " {version}"))
    }
}
