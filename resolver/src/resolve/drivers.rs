//! Which OpenCL drivers a repaired environment shows, and the vendors directory that shows them under any loader.

use std::path::{Path, PathBuf};

use super::draft::Draft;
use super::libraries;
use super::view::Contents;
use crate::Host;
use crate::formats::icd_loader::{FILENAMES, IcdLoader, SYSTEM_VENDORS, VENDORS};
use crate::host::Node;
use crate::rules::Survey;
use crate::sdk::catalog::{KnownDriver, LOADER, icd_file};
use crate::sdk::{ENVIRONMENTS, FoundBy};
use crate::search::dynamic::DynamicLoaders;
use crate::search::icd::{Entry, IcdSearch, InstalledDriver, Origin, Status, installed_drivers};
use crate::text::distinct;

/// A driver to show.
#[derive(Clone, PartialEq)]
pub(super) struct Driver {
    /// Its real path.
    pub path: PathBuf,
    /// Why it is shown though nothing registers it.
    added_because: Option<String>,
}

/// The drivers that may be shown.
#[derive(Default)]
pub(super) struct Candidates {
    /// Those that are registered, that we installed, or that a variable or the active environment names.
    pub allowed: Vec<Driver>,
    /// The others, which are for when none of those works.
    pub spare: Vec<Driver>,
}

/// The installed drivers that may be used. `icd` is what the loader that runs now does.
pub(super) fn trusted(survey: &Survey, icd: Option<&IcdSearch>) -> Vec<InstalledDriver> {
    let host = &survey.host;
    let mut installed = installed_drivers(host, survey.inventory(), &loader_of(icd), host.arch());
    installed.retain(|driver| libraries::is_trusted(host, &driver.path));
    installed
}

fn loader_of(icd: Option<&IcdSearch>) -> IcdLoader {
    icd.map_or_else(IcdLoader::unidentified, |icd| icd.loader.clone())
}

/// `icd` is what the loader that runs now does, and `chosen` the loader that will run.
pub(super) fn candidates(
    survey: &Survey,
    icd: Option<&IcdSearch>,
    installed: &[InstalledDriver],
    chosen: &Path,
) -> Candidates {
    let (host, loader) = (&survey.host, loader_of(icd));
    let loaded: Vec<_> = icd.iter().flat_map(|icd| icd.loaded()).filter_map(|(_, entry)| entry.path()).collect();
    // A variable that works is how users hide drivers.
    let is_narrowed = !loaded.is_empty()
        && icd.is_some_and(|icd| icd.registry.chosen_by.is_some() && !host.is_in_view(&icd.registry.path));
    let is_in_our_view = !loaded.is_empty() && icd.is_some_and(|icd| host.is_in_view(&icd.registry.path));
    let is_registered = |driver: &InstalledDriver| {
        let is_read =
            |file: &Path| [Path::new(SYSTEM_VENDORS), &loader.default_dir].iter().any(|dir| file.starts_with(dir));
        driver.variable.is_some()
            || (!is_narrowed && !is_in_our_view && driver.icd_file.as_deref().is_some_and(is_read))
    };
    let invitation = |driver: &InstalledDriver| match driver.install.as_ref().filter(|_| !is_narrowed)?.found_by {
        FoundBy::SearchPath(_) | FoundBy::Program(_) | FoundBy::UsualPlace => None,
        found_by => Some(format!("it was found by {found_by}")),
    };
    let driver = |path: &Path, added_because| Driver { path: host.real_path(path), added_because };
    let registered =
        loaded.iter().copied().chain(installed.iter().filter(|found| is_registered(found)).map(|found| &*found.path));
    let invited = installed.iter().filter_map(|found| Some(driver(&found.path, Some(invitation(found)?))));
    let mut allowed: Vec<_> = registered.map(|path| driver(path, None)).collect();
    // Two builds of one driver clash in a process, so a second is never brought in.
    let kind =
        |driver: &Driver| KnownDriver::of_file(&driver.path).map_or(driver.path.clone(), |known| known.file.into());
    let is_loaded = |driver: &Driver| loaded.iter().any(|path| host.same_file(path, &driver.path));
    let (kept, mut others): (Vec<_>, Vec<_>) = allowed.drain(..).chain(invited).partition(is_loaded);
    // Programs that reach the chosen loader by their run path use its own drivers already.
    if others.len() > 1 {
        let own = loaded_by(survey, chosen);
        others.sort_by_key(|driver| !own.contains(&driver.path));
    }
    allowed = distinct(kept, |driver| driver.path.clone());
    let new: Vec<_> = distinct(others, kind)
        .into_iter()
        .filter(|other| allowed.iter().all(|driver| kind(driver) != kind(other)))
        .collect();
    allowed.extend(new);
    let spare = installed.iter().map(|found| driver(&found.path, Some("no registered driver works".into())));
    let spare = distinct(spare.filter(|spare| allowed.iter().all(|driver| driver.path != spare.path)), kind);
    Candidates { allowed, spare }
}

/// What a loader would do as things are.
pub(super) fn search_by(host: &Host, loaders: &DynamicLoaders, loader: &Path) -> Option<IcdSearch> {
    let mut process = loaders.start_linking([loader]);
    let object = process.loaded(loader)?;
    Some(IcdSearch::run(host, &mut process, object))
}

/// The real paths of the drivers that it would load.
fn loaded_by(survey: &Survey, loader: &Path) -> Vec<PathBuf> {
    let Some(icd) = search_by(&survey.host, &survey.loaders, loader) else { return Vec::new() };
    icd.loaded().filter_map(|(_, entry)| Some(survey.host.real_path(entry.path()?))).collect()
}

/// Whether `OCL_ICD_VENDORS` is better left alone. `icd` is what the chosen loader does without it.
///
/// Every loader obeys the variable, also one that a program reaches by its run path and that has other drivers. So
/// it is not set only to hide entries that are skipped anyway, nor for any blemish if such a loader is in sight.
pub(super) fn need_no_view(survey: &Survey, icd: &IcdSearch, drivers: &[Driver]) -> bool {
    let works = !icd.hangs() && drivers.iter().all(|driver| icd.has_loaded(&survey.host, &driver.path));
    let is_harmless = |entry: &Entry| {
        entry.registration.origin.file().is_some()
            && matches!(entry.status, Status::Loads | Status::NotOpened | Status::NoEntryPoint | Status::Unbound)
    };
    let is_stale_view = survey.host.is_in_view(&icd.registry.path);
    are_shown(&survey.host, icd, drivers)
        || (works && !is_stale_view && (icd.entries.iter().all(is_harmless) || displace_environments(survey, drivers)))
}

/// Whether showing only these drivers would take one from the active environment's programs. They reach a loader of
/// their own by their run path, and it obeys the same variable.
fn displace_environments(survey: &Survey, drivers: &[Driver]) -> bool {
    let prefixes = ENVIRONMENTS.iter().filter_map(|name| survey.host.path_variable(name));
    let mut used = prefixes.flat_map(|prefix| loaded_by(survey, &prefix.join("lib").join(LOADER)));
    used.any(|used| drivers.iter().all(|driver| driver.path != used))
}

/// Whether the loader shows exactly these drivers as things are, and any other loader would too.
fn are_shown(host: &Host, icd: &IcdSearch, drivers: &[Driver]) -> bool {
    let is_for_other_arch = |entry: &Entry| {
        entry.trace().is_some_and(|trace| {
            trace.passed_over().any(|attempt| matches!(attempt.outcome, crate::search::Outcome::Foreign(_)))
        })
    };
    let is_sound = |entry: &Entry| match entry.status {
        Status::Loads => entry.registration.origin.file().is_some(),
        Status::Repeats(_) => !icd.lists(entry) && host.is_in_view(&icd.registry.path),
        _ => is_for_other_arch(entry),
    };
    let is_ours_already = host.is_in_view(&icd.registry.path)
        && icd.entries.iter().all(|entry| matches!(entry.status, Status::Loads | Status::Repeats(_)));
    (is_ours_already || icd.entries.iter().all(is_sound))
        && drivers.iter().all(|driver| icd.has_loaded(host, &driver.path))
}

/// Points the loader at a vendors directory that holds these drivers.
pub(super) fn show(host: &Host, draft: &mut Draft, icd: Option<&IcdSearch>, drivers: &[Driver]) {
    let mut contents = Contents::default();
    let mut paths: Vec<_> = drivers.iter().map(|driver| &driver.path).collect();
    paths.sort();
    for (index, path) in paths.into_iter().enumerate() {
        let (name, line) = icd_file(index, path);
        contents.add(name, Node::File(line.into()));
    }
    // NVIDIA's toolkit loader needs the final slash.
    let dir = draft.add_view(host, "vendors", contents).join("");
    draft.environment.set(VENDORS, dir);
    let is_broken_filename = |entry: &Entry| {
        entry.registration.origin == Origin::Variable(FILENAMES)
            && !matches!(entry.status, Status::Loads | Status::Repeats(_))
    };
    if icd.is_some_and(|icd| icd.entries.iter().any(is_broken_filename)) {
        draft.environment.unset(FILENAMES);
    }
    let added = drivers.iter().filter_map(|driver| {
        Some(format!("adding the unregistered driver {}: {}", driver.path.display(), driver.added_because.as_ref()?))
    });
    draft.notes.extend(added);
}
