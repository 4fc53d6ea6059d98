//! One question about an environment: what must work, and when.

use std::path::PathBuf;

use crate::crates::Crate;
use crate::search::linker::{LinkerKind, Rustc};
use crate::{Need, ScriptedNeed};

/// One question about an environment. With no need and no binary, it is about whatever is installed.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// What must work.
    pub needs: Vec<Need>,
    /// When it must work.
    pub stages: Stages,
    /// Programs and libraries that must load, or directories of them.
    pub binaries: Vec<PathBuf>,
    /// The linker to model, in place of the one that the compiler would call.
    pub linker: Option<LinkerKind>,
    /// The Cargo project that must work, if it is about one.
    pub cargo: Option<CargoBuild>,
}

/// The parts of a program's life that are judged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stages {
    /// Compiling and linking.
    Build,
    /// Loading and running.
    Run,
    /// Both.
    #[default]
    Both,
}

/// How Cargo builds a project.
#[derive(Clone, Debug, Default)]
pub struct CargoBuild {
    /// The GPU crates among its dependencies.
    pub crates: Vec<Crate>,
    /// The needs that known build scripts link, each of which searches by itself.
    pub scripted: Vec<ScriptedNeed>,
    /// How it is linked.
    pub rustc: Rustc,
    /// Why there may be more such crates.
    pub gap: Option<String>,
}

impl CargoBuild {
    /// How a script links this need's library. Of several, it is one that has this very need, and that leaves a package
    /// without a run path.
    pub(crate) fn script_for(&self, need: &Need) -> Option<&ScriptedNeed> {
        let serves = |it: &&ScriptedNeed| {
            it.need == *need || (it.is_only_scripted && it.need.linked_library() == need.linked_library())
        };
        self.scripted.iter().filter(serves).min_by_key(|it| (it.need != *need, it.without_run_path.is_empty()))
    }
}

impl Request {
    /// Asks whether these needs can be built and run.
    pub fn new(needs: impl IntoIterator<Item = Need>) -> Request {
        Request { needs: needs.into_iter().collect(), ..Request::default() }
    }
}

impl Stages {
    /// Whether building is judged.
    pub fn builds(self) -> bool {
        self != Stages::Run
    }

    /// Whether running is judged.
    pub fn runs(self) -> bool {
        self != Stages::Build
    }

    /// Whether some stage is in both.
    pub(crate) fn overlap(self, other: Stages) -> bool {
        (self.builds() && other.builds()) || (self.runs() && other.runs())
    }
}
