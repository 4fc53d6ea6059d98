//! Pure functions from what the searches found to findings. Each rule is one file, with its code and its manual.

mod amd;
mod build;
mod building;
mod container;
mod crates;
mod devices;
mod doubt;
mod finding;
mod fix;
mod fixes;
mod intel;
#[cfg(feature = "link")]
mod linking;
mod loading;
mod multiarch;
mod needs;
mod not_judged;
mod nvidia;
mod opencl;
mod portable;
pub mod probe;
mod program;
mod survey;
mod symptom;
mod verdict;
pub mod why;

pub use build::Build;
pub(crate) use container::of_image;
pub use devices::foresee_closed_nodes;
pub(crate) use devices::{RUNTIME_COMPILERS, device_nodes};
pub use finding::{Finding, Location, Part, Severity, Shortage, Subject};
pub use fix::Fix;
pub(crate) use fix::Remedy;
pub use fixes::install as install_package;
#[cfg(feature = "link")]
pub use linking::{Change, LinkReport, link};
pub use portable::closed_pocl_cache;
pub(crate) use portable::pocl_linker_search;
pub use program::Program;
pub use survey::{Binary, Survey};
pub use symptom::Symptom;
pub use verdict::Report;

use crate::crates::{Crate, Demands};
use crate::host::{FileError, Omission};
use crate::search::icd::IcdSearch;
use crate::{CargoBuild, Host, Request, ScriptedNeed};

/// One kind of finding.
pub struct Rule {
    /// Its name in reports.
    pub code: &'static str,
    /// What is wrong, in a line.
    pub title: &'static str,
    /// Why that happens, what it leads to, and how it is repaired. Markdown.
    pub explanation: &'static str,
    /// What real tools print when it strikes, by which `explain --log` finds it. Empty if nothing tells.
    pub symptoms: &'static [Symptom],
    judge: Judge,
}

impl Rule {
    /// Whether it is only about programs as they run.
    pub fn is_about_running(&self) -> bool {
        matches!(self.judge, Judge::Program(_) | Judge::Drivers(_) | Judge::Probe(_) | Judge::CrateRun(_))
    }
}

/// What a rule looks at.
enum Judge {
    /// Each program as it starts.
    Program(fn(&Survey, &Program) -> Vec<Finding>),
    /// What the ICD loader does in each program that has one.
    Drivers(fn(&Survey, &Program, &IcdSearch) -> Vec<Finding>),
    /// Each interface of each program, as it behaved in a probe.
    Probe(fn(&Survey, &probe::Probed) -> Vec<Finding>),
    /// Each need, as the compiler and the linker search for it.
    Build(fn(&Survey, &Build) -> Vec<Finding>),
    /// Each library that is linked, be it the linker or a build script that chooses it.
    LinkedFile(fn(&Survey, &Build) -> Vec<Finding>),
    /// Each need of each known build script.
    Script(fn(&Survey, &ScriptedNeed) -> Vec<Finding>),
    /// Each program and each build.
    Both(fn(&Survey, &Program) -> Vec<Finding>, fn(&Survey, &Build) -> Vec<Finding>),
    /// One compiler command that links.
    #[cfg(feature = "link")]
    Link(fn(&Survey, &linking::Link) -> Vec<linking::Flaw>),
    /// The linker, once, if anything is built.
    Linker(fn(&Survey) -> Vec<Finding>),
    /// Each GPU crate of the Cargo project, as it is built.
    CrateBuild(fn(&Survey, &Crate, &Demands) -> Vec<Finding>),
    /// Each such crate, as it runs.
    CrateRun(fn(&Survey, &Crate, &Demands) -> Vec<Finding>),
    /// An image with the files of this host bound into it. A finding replaces all others.
    Image(fn(&Survey, &Host) -> Option<Finding>),
    /// The Cargo project.
    Project(fn(&CargoBuild) -> Vec<Finding>),
    /// Each thing that was seen and not judged.
    Omission(fn(&Omission) -> Vec<Finding>),
    /// Each binary that cannot be read.
    Unreadable(fn(&Binary, &FileError) -> Vec<Finding>),
}

/// Every rule. One that can be the root cause of another's finding comes before it.
pub fn all() -> impl Iterator<Item = &'static Rule> {
    const GROUPS: &[&[Rule]] = &[
        loading::CAUSES,
        crates::RULES,
        opencl::RULES,
        nvidia::RULES,
        devices::RULES,
        amd::RULES,
        intel::RULES,
        portable::RULES,
        needs::RULES,
        loading::RULES,
        probe::RULES,
        building::RULES,
        #[cfg(feature = "link")]
        linking::RULES,
        container::RULES,
        &[not_judged::RULE],
    ];
    GROUPS.iter().copied().flatten()
}

/// Judges an environment as it is.
pub fn check(host: &Host, request: &Request) -> Report {
    Survey::new(host, request).judge()
}
