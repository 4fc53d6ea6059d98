//! Turns needs into one consistent choice. Flags and variables are renderings of that choice.
//!
//! Each candidate is laid out in imagined [`View`]s and judged by the same rules as `check` uses, so that what is
//! printed has been seen to work. Nothing is written until a caller creates the views that its output names.

mod cuda;
mod draft;
mod drivers;
mod environment;
pub(crate) mod exposure;
mod flags;
mod libraries;
mod offer;
mod opencl;
mod run_path;
mod static_link;
mod sycl;
mod toolkit;
mod view;
mod wanted;

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use environment::{Change, Environment};
pub use flags::{Flags, FlagsError, Linkage, LinkedLibrary};
pub use offer::offer_repair;
pub(crate) use view::Contents;
pub use view::{View, ViewError, usable_data_dir, views_dir};

use crate::rules::Survey;
use crate::sdk::Install;
use crate::sdk::catalog::{LOADER, Library, OPENCL, Stack};
use crate::search::headers;
use crate::text::distinct;
use crate::{Host, Need, Report, Request, Severity, Stages};
use draft::{Draft, Trial};
use wanted::Wanted;

/// One consistent choice for a request.
pub struct Resolution {
    /// The changes to variables that bring it about.
    pub environment: Environment,
    /// What was chosen for each stack.
    pub kits: Vec<Kit>,
    /// What the user should be told, such as a driver that was added.
    pub notes: Vec<String>,
    /// What is still wrong with the repaired environment.
    pub report: Report,
    /// The stacks whose needs are not met in full.
    pub unmet: Vec<Unmet>,
    host: Host,
    needs: Vec<Need>,
    repaired: Arc<Survey>,
    views: Vec<View>,
}

/// What was chosen for one stack.
#[derive(Clone)]
pub struct Kit {
    /// The stack.
    pub stack: Stack,
    /// The toolkit, unless the libraries are the system's own.
    pub install: Option<Arc<Install>>,
    /// The root that tools are given: the toolkit's if it is laid out conventionally, and otherwise the view.
    pub root: Option<PathBuf>,
    /// The view whose `lib` holds the chosen libraries and their link names, and whose `include` holds the headers.
    pub view: PathBuf,
    /// The file of each library that was asked for. A relative path is in the view.
    pub libraries: Vec<(&'static Library, PathBuf)>,
    /// The real include directories. Empty if the compiler finds the headers by itself, or if there are none.
    pub include_dirs: Vec<PathBuf>,
}

/// The needs of one stack, which no candidate meets in full.
pub struct Unmet {
    /// The needs.
    pub needs: Vec<Need>,
    /// The stage for which the best candidate does meet them.
    pub met_for: Option<Stages>,
    /// What is wrong with that candidate.
    pub report: Report,
    /// Every candidate.
    pub losers: Vec<Loser>,
}

/// A candidate that does not meet a need.
pub struct Loser {
    /// Which it is.
    pub name: String,
    /// Why not.
    pub reasons: Vec<String>,
}

impl Loser {
    fn of(name: impl Display, trial: &Trial) -> Option<Loser> {
        let errors = trial.report.findings.iter().filter(|finding| finding.severity == Severity::Error);
        trial
            .report
            .has_errors()
            .then(|| Loser { name: name.to_string(), reasons: errors.map(|error| error.message.clone()).collect() })
    }
}

/// Chooses for the request's needs and those of its binaries. With none of either, it repairs every installed stack.
pub fn resolve(host: &Host, request: &Request) -> Resolution {
    let as_it_is = Survey::new(host, request);
    as_it_is.with_tools_asked_meanwhile(|| resolve_from(&as_it_is))
}

fn resolve_from(as_it_is: &Survey) -> Resolution {
    let (host, request, wanted) = (&as_it_is.host, &as_it_is.request, Wanted::of(as_it_is));
    let (mut draft, mut unmet, mut last) = (Draft::default(), Vec::new(), None::<Trial>);
    // OpenCL comes last, since a toolkit's libraries can change what its drivers load.
    for part in Stack::ALL.into_iter().rev().filter_map(|stack| wanted.part(request, stack)) {
        let so_far = last.as_ref().map_or(as_it_is, |trial| &trial.survey).for_request(&part);
        let (trial, losers) = match part.needs[0].stack {
            Stack::OpenCl => opencl::choose(host, Trial::of(draft, so_far)),
            _ => toolkit::choose(host, draft, &so_far),
        };
        if wanted.is_required(part.needs[0].stack) {
            unmet.extend(Unmet::of(&trial, losers));
        }
        draft = trial.draft.clone();
        last = Some(trial);
    }
    let is_whole = |Trial { survey, .. }: &Trial| {
        let Request { needs, binaries, stages, .. } = &survey.request;
        (needs, binaries, stages) == (&request.needs, &request.binaries, &request.stages) && request.cargo.is_none()
    };
    let whole = last.clone().filter(is_whole).unwrap_or_else(|| {
        if request.cargo.as_ref().is_some_and(|cargo| !cargo.scripted.is_empty()) {
            // Known build scripts read those variables too, so they count in the verdict.
            name_opencl_files(host, &mut draft);
            return draft.judge(host, request).remedied(host);
        }
        Trial::of(draft, last.as_ref().map_or(as_it_is, |trial| &trial.survey).for_request(request)).remedied(host)
    });
    let Trial { mut draft, survey: repaired, report } = whole;
    name_opencl_files(host, &mut draft);
    draft.notes.extend(draft::refusals(host, &report));
    let Draft { environment, views, kits, notes } = draft;
    let notes = distinct(notes, String::clone);
    Resolution { environment, kits, notes, report, unmet, host: host.clone(), needs: wanted.asked, repaired, views }
}

impl Unmet {
    /// `None` if the best candidate meets the needs. What only a binary lacks may belong to another stack.
    fn of(best: &Trial, losers: Vec<Loser>) -> Option<Unmet> {
        let request = &best.survey.request;
        let alone = |stages| Request { stages, binaries: Vec::new(), ..request.clone() };
        let mut report = best.report.clone();
        if report.has_errors() && !request.binaries.is_empty() {
            report = best.survey.for_request(&alone(request.stages)).judge();
        }
        let stack = request.needs[0].stack;
        let is_choice_refused = !best.draft.kits.iter().any(|kit| kit.stack == stack)
            && !best.survey.inventory().root_variables(stack).is_empty();
        // The system may work by itself, but a root variable wins or fails.
        if !report.has_errors() && (!is_choice_refused || losers.is_empty()) {
            return None;
        }
        let judged = |stages| (request.stages == Stages::Both).then(|| best.survey.for_request(&alone(stages)).judge());
        let to_build = judged(Stages::Build);
        let is_met = |report: &Option<Report>| !is_choice_refused && report.as_ref().is_some_and(|it| !it.has_errors());
        let met_for =
            if is_met(&to_build) { Some(Stages::Build) } else { is_met(&judged(Stages::Run)).then_some(Stages::Run) };
        // What keeps a program from being built comes before what would keep it from running.
        let stops_build = |code| to_build.iter().flat_map(|it| &it.findings).any(|finding| finding.code == code);
        report.findings.sort_by_key(|finding| (std::cmp::Reverse(finding.severity), !stops_build(finding.code)));
        Some(Unmet { needs: request.needs.clone(), met_for, report, losers })
    }
}

/// Tells `cl3` and CMake-based crates of the files that they would not find by themselves.
///
/// Each variable outranks a later choice of the user's or a project's, so it is set only where a repair is made.
fn name_opencl_files(host: &Host, draft: &mut Draft) {
    let Some(Kit { view, .. }) = draft.kits.iter().find(|kit| kit.stack == Stack::OpenCl) else { return };
    let files: [(_, _, &[_]); 3] = [
        ("OPENCL_DYLIB_PATH", view.join("lib").join(LOADER), &["LD_LIBRARY_PATH"]),
        ("OPENCL_LIBRARY", view.join("lib").join(OPENCL.link_file()), &["LIBRARY_PATH"]),
        ("OPENCL_INCLUDE_DIR", view.join("include"), &headers::VARIABLES),
    ];
    for (name, path, lists) in files {
        let is_from_earlier_repair = host.path_variable(name).is_some_and(|current| host.is_in_view(current));
        if (draft.environment.lists(lists, view) || is_from_earlier_repair) && host.exists(&path) {
            draft.environment.suggest(host, name, path);
        }
    }
}

impl Resolution {
    /// The machine as it is with [`environment`](Self::environment) applied.
    pub fn repaired_host(&self) -> Host {
        self.environment.applied_to(&self.host)
    }

    pub(crate) fn repaired(&self) -> &Survey {
        &self.repaired
    }

    pub(crate) fn needs(&self) -> &[Need] {
        &self.needs
    }

    /// What was chosen for a stack.
    pub fn kit(&self, stack: Stack) -> Option<&Kit> {
        self.kits.iter().find(|kit| kit.stack == stack)
    }

    /// Creates the views that the environment names.
    pub fn create_views(&self) -> Result<(), ViewError> {
        self.create_views_for(self.environment.paths())
    }

    /// Creates the views in which these paths lie.
    pub fn create_views_for<'a>(&self, paths: impl IntoIterator<Item = &'a Path>) -> Result<(), ViewError> {
        let paths: Vec<_> = paths.into_iter().collect();
        let named = self.views.iter().filter(|view| paths.iter().any(|path| path.starts_with(&view.dir)));
        named.into_iter().try_for_each(|view| view.create(&self.host))
    }
}
