//! A repair in the making, and the rules' verdict on it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::environment::Environment;
use super::view::{Contents, LIBRARIES, View};
use super::{Kit, libraries};
use crate::rules::{Remedy, Survey};
use crate::sdk::nvidia::driver;
use crate::{Host, Report, Request, Severity};

/// Each round can uncover the next missing library, and no real chain is this long.
const MAX_ROUNDS: usize = 12;
/// The variables that a rule's fix may set unasked, provided that the user has not.
const HARMLESS: [&str; 4] = ["POCL_CACHE_DIR", "RUSTICL_ENABLE", "NVCC_APPEND_FLAGS", "CUDARC_CUDA_VERSION"];
/// The lists from which a rule's fix may take an entry. Other variables are the user's explicit choice.
const REPAIRABLE: [&str; 2] = ["LD_LIBRARY_PATH", "LD_PRELOAD"];

/// The choices made so far.
#[derive(Clone, Default)]
pub(super) struct Draft {
    pub environment: Environment,
    pub views: Vec<View>,
    pub kits: Vec<Kit>,
    pub notes: Vec<String>,
}

/// A draft, and what the rules say of the environment that it gives.
#[derive(Clone)]
pub(super) struct Trial {
    pub draft: Draft,
    pub survey: Arc<Survey>,
    pub report: Report,
}

/// How much is still wrong. Less is better.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Faults {
    pub errors: usize,
    warnings: usize,
}

impl Draft {
    /// Names a view, and gives its directory.
    pub fn add_view(&mut self, host: &Host, kind: &str, contents: Contents) -> PathBuf {
        let view = contents.into_view(host, kind);
        self.views.push(view.clone());
        view.dir
    }

    /// Whether a remedy would load another copy of a library that has been chosen.
    fn is_overturned_by(&self, host: &Host, remedy: &Remedy) -> bool {
        let (Remedy::Load(_, path) | Remedy::Preload(path)) = remedy else { return false };
        let mut chosen = self.kits.iter().flat_map(|kit| &kit.libraries).filter(|(library, _)| !library.is_driver);
        chosen.any(|(_, chosen)| chosen.file_name() == path.file_name() && !host.same_file(chosen, path))
    }

    /// Runs the rules on `host` as this draft leaves it.
    pub fn judge(self, host: &Host, request: &Request) -> Trial {
        let survey = Survey::new(&self.environment.applied_to(host), request);
        Trial::of(self, survey)
    }
}

impl Trial {
    /// Runs the rules. `survey` is of the host as `draft` leaves it.
    pub fn of(draft: Draft, survey: Survey) -> Trial {
        Trial { report: survey.judge(), survey: Arc::new(survey), draft }
    }

    pub fn faults(&self) -> Faults {
        Faults { errors: self.report.count(Severity::Error), warnings: self.report.count(Severity::Warning) }
    }

    /// Carries out the rules' own remedies, round by round, and keeps the best state that this reaches.
    pub fn remedied(self, host: &Host) -> Trial {
        let request = self.survey.request.clone();
        let (mut variables, mut exposed) = (self.draft.clone(), BTreeMap::new());
        let (mut best, mut report) = (self.clone(), self.report);
        for _ in 0..MAX_ROUNDS {
            let before = (variables.environment.clone(), exposed.len());
            for finding in report.findings.iter().filter(|finding| finding.severity > Severity::Note) {
                let mut remedies = finding
                    .fixes
                    .iter()
                    .filter_map(|fix| fix.remedy.as_ref())
                    .filter(|remedy| !self.draft.is_overturned_by(host, remedy));
                remedies.any(|remedy| carry_out(host, remedy, &mut variables.environment, &mut exposed));
            }
            if before == (variables.environment.clone(), exposed.len()) {
                break;
            }
            let mut draft = variables.clone();
            if !exposed.is_empty() {
                let mut contents = Contents::default();
                exposed.iter().for_each(|(name, path)| libraries::add(host, &mut contents, name, path));
                let dir = draft.add_view(host, LIBRARIES, contents);
                draft.environment.prepend("LD_LIBRARY_PATH", dir.join("lib"));
            }
            let trial = draft.judge(host, &request);
            report = trial.report.clone();
            if trial.faults() < best.faults() {
                best = trial;
            }
        }
        best
    }
}

/// Tells whether the remedy is one that may be carried out.
fn carry_out(
    host: &Host,
    remedy: &Remedy,
    environment: &mut Environment,
    exposed: &mut BTreeMap<OsString, PathBuf>,
) -> bool {
    let among = |names: &[&'static str], name: &str| names.iter().copied().find(|known| *known == name);
    match remedy {
        Remedy::Load(name, path) if libraries::is_trusted(host, path) && !driver::is_stub(host, path) => {
            _ = exposed.entry(name.clone()).or_insert(path.clone())
        }
        Remedy::Preload(path) if libraries::is_trusted(host, path) => environment.prepend("LD_PRELOAD", path),
        Remedy::Remove(name, entries) => match among(&REPAIRABLE, name) {
            Some(name) => entries.iter().for_each(|entry| environment.remove(name, entry)),
            None => return false,
        },
        Remedy::Set(name, value) => match among(&HARMLESS, name).filter(|name| host.variable(name).is_none()) {
            Some(name) => environment.set(name, value),
            None => return false,
        },
        Remedy::Reach(dir) => environment.append("PATH", dir),
        Remedy::Load(..) | Remedy::Preload(_) => return false,
    }
    true
}

/// The files that would cure a finding, and that no repair takes code from.
pub(super) fn refusals(host: &Host, report: &Report) -> Vec<String> {
    let faults = report.findings.iter().filter(|finding| finding.severity > Severity::Note);
    let files = faults.flat_map(|finding| &finding.fixes).filter_map(|fix| match fix.remedy.as_ref()? {
        Remedy::Load(_, path) | Remedy::Preload(path) => Some(path.as_path()),
        Remedy::Set(_, value) => Some(Path::new(value)).filter(|path| host.elf(path).is_ok()),
        Remedy::Remove(..) | Remedy::Reach(_) => None,
    });
    files
        .filter(|file| !libraries::is_trusted(host, file))
        .map(|file| format!("not using {}", libraries::distrust(file)))
        .collect()
}
