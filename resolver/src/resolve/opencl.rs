//! Chooses the ICD loader that both links and runs, and the drivers that it sees.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::draft::{Draft, Faults, Trial};
use super::drivers::{self, Driver};
use super::view::Contents;
use super::{Kit, Loser, libraries};
use crate::formats::icd_loader::{IcdLoader, VENDORS};
use crate::rules::{Binary, Program, Survey};
use crate::sdk::catalog::{LOADER, OPENCL, Stack};
use crate::search::Source;
use crate::search::icd::IcdSearch;
use crate::search::level;
use crate::text::distinct;
use crate::{Host, Need};

/// The best trial, and why each loader that does not meet the need lost.
pub(super) fn choose(host: &Host, as_it_is: Trial) -> (Trial, Vec<Loser>) {
    let (survey, request, mut losers) = (&as_it_is.survey, &as_it_is.survey.request, Vec::new());
    let program = program_of(survey);
    let icd = program.icd.as_ref();
    let running = icd.map(|icd| program.process.path(icd.object));
    let mut best: Option<Trial> = None;
    let chosen = chosen_loader(survey);
    if let Some(loader) = chosen.as_ref().filter(|loader| !libraries::is_trusted(host, loader)) {
        let (mut trial, reason) = (as_it_is.clone(), libraries::distrust(loader));
        trial.draft.notes.push(format!("not using {reason}"));
        return (trial, vec![Loser { name: "the loader that a variable chooses".into(), reasons: vec![reason] }]);
    }
    let installed = LazyCell::new(|| drivers::trusted(survey, icd));
    let others = chosen.is_none().then(|| candidates(survey, icd, running));
    for loader in chosen.into_iter().chain(others.into_iter().flatten()) {
        let is_running = running.is_some_and(|running| host.same_file(running, &loader));
        let draft = with_loader(&as_it_is, &loader, is_running);
        let drivers::Candidates { allowed, spare } = if request.stages.runs() {
            drivers::candidates(survey, icd, &installed, &loader)
        } else {
            Default::default()
        };
        let if_it_ran = if is_running || allowed.is_empty() {
            None
        } else {
            drivers::search_by(&survey.host, &survey.loaders, &loader)
        };
        let with_drivers = |drivers: &[Driver]| {
            let mut draft = draft.clone();
            let own = if is_running { icd } else { if_it_ran.as_ref() };
            if !drivers.is_empty() && !own.is_some_and(|own| drivers::need_no_view(survey, own, drivers)) {
                drivers::show(host, &mut draft, icd, drivers);
            }
            let is_unchanged = draft.environment == as_it_is.draft.environment;
            if is_unchanged { Trial { draft, ..as_it_is.clone() } } else { draft.judge(host, request) }.remedied(host)
        };
        let usable = |trial: &Trial, drivers: &[Driver]| {
            let program = program_of(&trial.survey);
            let loads = |driver: &&Driver| program.icd.as_ref().is_some_and(|icd| icd.has_loaded(host, &driver.path));
            drivers.iter().filter(loads).cloned().collect::<Vec<_>>()
        };
        let (mut shown, mut trial) = (allowed.clone(), with_drivers(&allowed));
        if trial.faults().errors > 0 && !spare.is_empty() {
            let all = [&allowed[..], &spare].concat();
            let widened = with_drivers(&all);
            if widened.faults().errors < trial.faults().errors {
                (shown, trial) = (all, widened);
            }
        }
        // A driver that loads under no repair is left out, unless it is all there is and its findings say why.
        let working = usable(&trial, &shown);
        if !working.is_empty() && working.len() < shown.len() {
            trial = with_drivers(&working);
            let left_out = shown.iter().filter(|driver| !working.contains(driver));
            trial
                .draft
                .notes
                .extend(left_out.map(|driver| format!("leaving out {}, which does not load", driver.path.display())));
        }
        losers.extend(Loser::of(loader.display(), &trial));
        // Every loader obeys OCL_ICD_VENDORS, so another one is not worth setting it for a mere warning.
        let adds_view = |best: &Trial| sets_vendors(&trial) && !sets_vendors(best);
        let is_better = |best: &Trial| match adds_view(best) {
            true => trial.faults().errors < best.faults().errors,
            false => trial.faults() < best.faults(),
        };
        if best.as_ref().is_none_or(is_better) {
            best = Some(trial);
        }
        if best.as_ref().is_some_and(|best| best.faults() == Faults::default()) {
            break;
        }
    }
    (best.unwrap_or(as_it_is), losers)
}

fn sets_vendors(trial: &Trial) -> bool {
    trial.draft.environment.0.contains_key(VENDORS)
}

/// The program whose loader and drivers are to be kept: a binary that has a loader, or else any with the need.
fn program_of(survey: &Survey) -> Arc<Program> {
    let of_binary = |binary: Binary| Some(Program::of_binary(survey, &binary.path, binary.read(&survey.host).ok()?));
    let real = survey.binaries().into_iter().filter_map(of_binary).find(|program| program.icd.is_some());
    real.map_or_else(|| survey.program(&survey.request.needs[0]), Arc::new)
}

/// The loader in the prefix that the user names.
fn chosen_loader(survey: &Survey) -> Option<PathBuf> {
    let host = &survey.host;
    let root = ["OPENCL_ROOT", "OPENCL_PATH"].into_iter().find_map(|name| host.path_variable(name))?;
    let install = survey.inventory().installs.iter().find(|install| host.same_file(&install.root, root))?;
    install.library_dirs.iter().map(|dir| dir.join(LOADER)).find(|loader| host.exists(loader))
}

/// The loader that runs now, then the others, best first. If another one links and has more functions, programs may
/// be using those, so it comes first of all, provided that it sees the same drivers.
fn candidates<'a>(
    survey: &'a Survey,
    icd: Option<&IcdSearch>,
    running: Option<&'a Path>,
) -> impl Iterator<Item = PathBuf> + 'a {
    let host = &survey.host;
    let others = move || {
        let mut copies = survey.inventory().copies(LOADER, host.arch());
        copies.retain(|copy| {
            libraries::is_trusted(host, &copy.path)
                && !running.is_some_and(|running| host.same_file(running, &copy.path))
        });
        // Up to the level that distributions ship, newer is better. Past it, the system's own loader is as good.
        copies.sort_by_key(|copy| {
            Reverse((copy.elf.versions().is_versioned, level::of_loader(&copy.elf).min(Some(crate::Level(300)))))
        });
        copies.into_iter().map(|copy| copy.path)
    };
    let functions = |path: &Path| host.elf(path).map_or(0, |elf| elf.symbols().exports().count());
    let linked = (survey.request.stages.builds().then(|| survey.linker().find(OPENCL.link_name)))
        .and_then(|search| Some(search.shared()?.0.to_owned()))
        .filter(|linked| {
            running.is_some_and(|running| !host.same_file(running, linked) && functions(linked) > functions(running))
        });
    let keeps_drivers = |path: &PathBuf| {
        host.elf(path).is_ok_and(|elf| icd.is_some_and(|icd| icd.has_same_drivers_under(&IcdLoader::identify(&elf))))
    };
    linked
        .filter(keeps_drivers)
        .into_iter()
        .chain(running.map(Path::to_owned))
        .chain(std::iter::once_with(others).flatten())
}

/// The draft in which `loader` is the one that links and runs.
fn with_loader(as_it_is: &Trial, loader: &Path, is_running: bool) -> Draft {
    let (survey, mut draft) = (&as_it_is.survey, as_it_is.draft.clone());
    let (host, stages) = (&survey.host, survey.request.stages);
    let real = host.real_path(loader);
    let loader = Some(real.with_file_name(LOADER)).filter(|by_soname| host.same_file(by_soname, &real)).unwrap_or(real);
    let headers = stages.builds().then(|| headers_for(survey, &survey.request.needs[0], &loader)).flatten();

    let mut contents = Contents::default();
    libraries::add(host, &mut contents, LOADER.as_ref(), &loader);
    contents.link(Path::new("lib").join(OPENCL.link_file()), LOADER);
    // gcc puts `ENTRY/../lib64` of LIBRARY_PATH before the system's directories on some distributions, `../lib` on others.
    contents.link("lib64", "lib");
    if let Some(headers) = &headers {
        contents.link("include/CL", host.real_path(headers.include_dir.join("CL")));
    }
    let view = draft.add_view(host, Stack::OpenCl.name(), contents);

    let environment = &mut draft.environment;
    if stages.runs() && !is_running {
        environment.prepend("LD_LIBRARY_PATH", view.join("lib"));
    }
    let is_linked = || {
        let search = survey.linker().find(OPENCL.link_name);
        search.shared().is_some_and(|(path, _)| host.same_file(path, &loader))
            && search.trace.winner().is_some_and(|winner| winner.source != Source::BuiltIn)
    };
    if stages.builds() && !is_linked() {
        environment.prepend("LIBRARY_PATH", view.join("lib"));
    }
    if headers.as_ref().is_some_and(|headers| !headers.is_found) {
        environment.add_headers(host, &view.join("include"));
    }
    let include_dirs = headers.map(|headers| headers.include_dir).into_iter().collect();
    draft.kits.push(Kit {
        stack: Stack::OpenCl,
        install: None,
        root: None,
        view,
        libraries: vec![(OPENCL, loader)],
        include_dirs,
    });
    draft
}

/// The OpenCL headers to use.
struct Headers {
    include_dir: PathBuf,
    /// Whether the compiler finds them as things are.
    is_found: bool,
}

fn headers_for(survey: &Survey, need: &Need, loader: &Path) -> Option<Headers> {
    let include_dir = |header: &Path| Some(survey.host.real_path(header).ancestors().nth(2)?.to_owned());
    if let Some(found) = survey.cl_headers().filter(|found| Some(found.highest()) >= need.level()) {
        return Some(Headers { include_dir: include_dir(&found.path)?, is_found: true });
    }
    let inventory = survey.inventory();
    let installs = inventory.owner(loader).into_iter().chain(&inventory.installs);
    let headers = [Path::new("/usr/include").join(OPENCL.header)]
        .into_iter()
        .chain(installs.filter_map(|install| install.header(OPENCL.header)))
        .chain(inventory.package_include_dirs.iter().map(|dir| dir.join(OPENCL.header)));
    let is_new_enough = |header: &PathBuf| {
        let Some(dir) = include_dir(header).filter(|_| libraries::is_trusted(&survey.host, header)) else {
            return false;
        };
        let path = crate::search::headers::IncludePath::of(&survey.host, vec![dir]);
        level::ClHeaders::find(&survey.host, &path).is_some_and(|headers| Some(headers.highest()) >= need.level())
    };
    let header = distinct(headers, PathBuf::clone).into_iter().find(is_new_enough)?;
    Some(Headers { include_dir: include_dir(&header)?, is_found: false })
}
