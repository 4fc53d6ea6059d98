//! What a container needs of its host: the drivers' whole closure, their devices, and the variables that find them.
//!
//! The host's files go below [`PREFIX`], where they hide nothing of the image's. If the image can be read, the rules
//! judge it as it will be with them.

mod companions;
mod files;
mod freight;
mod image;
mod layout;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;

use crate::resolve::{Resolution, View, ViewError};
use crate::sdk::catalog::Stack;
use crate::{Host, Report, Severity};
use freight::Freight;
pub use image::Image;
use layout::LoaderFrom;

/// The directory in a container that holds what comes from the host.
pub const PREFIX: &str = "/run/oclenv";

/// A program that starts containers, or a format that several read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Engine {
    Apptainer,
    Singularity,
    Docker,
    Podman,
    Bwrap,
    Cdi,
}

/// Everything to give to one container.
#[derive(Default)]
pub struct Passage {
    /// The host's file or directory for each path in the container. All are read-only.
    pub binds: BTreeMap<PathBuf, PathBuf>,
    /// Device nodes, which keep their paths.
    pub devices: Vec<PathBuf>,
    /// The groups without which those do not open.
    pub groups: Vec<u32>,
    /// Variables to set.
    pub variables: BTreeMap<&'static str, OsString>,
    /// Directories to add to lists that the image may set too.
    pub additions: Vec<Addition>,
    /// What the rules say of the image with all this, if there is one to read.
    pub report: Option<Report>,
    views: Vec<View>,
}

/// One more directory in a list such as `LD_LIBRARY_PATH`.
pub struct Addition {
    /// The list.
    pub variable: &'static str,
    /// The directory, in the container.
    pub dir: PathBuf,
    /// Whether it goes before the image's entries.
    pub is_first: bool,
}

/// Works out what a container needs for the needs of `resolution`, which must have been resolved for running.
pub fn plan(resolution: &Resolution, engine: Engine, image: Option<&Image>) -> Passage {
    let survey = resolution.repaired();
    let needs = resolution.needs();
    let freight = Freight::gather(survey, needs);
    let lay_out = |loader| layout::lay_out(&survey.host, &freight, engine, image, loader);
    let Some(image) = image else { return lay_out(LoaderFrom::Host) };
    let trial = |loader| {
        let passage = lay_out(loader);
        let (report, drivers) = image.judge(&survey.host, &passage, needs);
        let faults = (report.count(Severity::Error), std::cmp::Reverse(drivers));
        (faults, Passage { report: Some(report), ..passage })
    };
    let has_loader = needs.iter().any(|need| matches!(need.stack, Stack::OpenCl | Stack::OneApi));
    let trials = [LoaderFrom::Image].into_iter().chain(has_loader.then_some(LoaderFrom::Host)).map(trial);
    trials.min_by_key(|(faults, _)| *faults).expect("there is a first trial").1
}

impl Passage {
    /// Each list that is added to, as it will be in `image`.
    pub fn lists(&self, image: Option<&Image>) -> BTreeMap<&'static str, OsString> {
        let mut lists = BTreeMap::new();
        for Addition { variable, dir, is_first } in &self.additions {
            let entries = lists.entry(*variable).or_insert_with(|| Image::list(image, variable));
            entries.insert(if *is_first { 0 } else { entries.len() }, dir.clone());
        }
        lists.into_iter().map(|(name, entries)| (name, crate::text::join(entries))).collect()
    }

    /// Writes the few files of our own that the binds name.
    pub fn create_views(&self, host: &Host) -> Result<(), ViewError> {
        self.views.iter().try_for_each(|view| view.create(host))
    }
}

impl Engine {
    /// All of them.
    pub const ALL: [Engine; 6] =
        [Engine::Apptainer, Engine::Singularity, Engine::Docker, Engine::Podman, Engine::Bwrap, Engine::Cdi];

    /// Its name after `--runtime`.
    pub fn name(self) -> &'static str {
        match self {
            Engine::Apptainer => "apptainer",
            Engine::Singularity => "singularity",
            Engine::Docker => "docker",
            Engine::Podman => "podman",
            Engine::Bwrap => "bwrap",
            Engine::Cdi => "cdi",
        }
    }

    /// Whether a container starts with its host's variables, and a list can be added to. The others can only replace
    /// an image's list, so files go where no variable is needed to find them.
    fn extends_lists(self) -> bool {
        matches!(self, Engine::Apptainer | Engine::Singularity | Engine::Bwrap)
    }

    /// The engine that `host` is a container of, if that shows.
    pub fn around(host: &Host) -> Option<Engine> {
        const MARKS: [(&str, Engine); 3] = [
            ("/.singularity.d", Engine::Apptainer),
            ("/run/.containerenv", Engine::Podman),
            ("/.dockerenv", Engine::Docker),
        ];
        // Apptainer sets Singularity's variable too.
        const VARIABLES: [(&str, Engine); 2] =
            [("APPTAINER_CONTAINER", Engine::Apptainer), ("SINGULARITY_CONTAINER", Engine::Singularity)];
        let by_variable = VARIABLES.into_iter().find(|(name, _)| host.variable(name).is_some());
        let marked = by_variable.or_else(|| MARKS.into_iter().find(|(mark, _)| host.exists(mark)));
        let is_bwrap = || host.text("/proc/1/comm").is_some_and(|name| name == "bwrap\n") || host.exists(PREFIX);
        marked.map(|(_, engine)| engine).or_else(|| is_bwrap().then_some(Engine::Bwrap))
    }
}
