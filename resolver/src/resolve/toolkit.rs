//! Chooses one toolkit of CUDA, ROCm or oneAPI, from which headers, compiler and libraries all come.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::draft::{Draft, Trial};
use super::view::{Contents, View, leave_view};
use super::{Kit, Loser, cuda, exposure, libraries};
use crate::rules::Survey;
use crate::sdk::catalog::{CUDA_DRIVER, Library, Stack};
use crate::sdk::{FoundBy, Install, Role};
use crate::text::{distinct, fits};
use crate::{Host, Need, Request, Severity};

/// The best trial, and why each toolkit that does not meet the needs lost. `survey` is of the host as `draft` leaves
/// it, and all of its needs are of one stack.
pub(super) fn choose(host: &Host, mut draft: Draft, survey: &Survey) -> (Trial, Vec<Loser>) {
    let (request, mut best, mut losers) = (&survey.request, None::<Trial>, Vec::new());
    for install in candidates(survey) {
        let name = install
            .as_ref()
            .map_or("the system's own libraries".into(), |install| format!("{install} in {}", install.root.display()));
        let trial = match with_toolkit(survey, draft.clone(), install.as_ref()) {
            Ok(draft) => draft.judge(host, request).remedied(host),
            Err(reason) => {
                losers.extend(install.map(|_| Loser { name, reasons: vec![reason] }));
                continue;
            }
        };
        losers.extend(Loser::of(name, &trial));
        if best.as_ref().is_none_or(|best| trial.faults().errors < best.faults().errors) {
            best = Some(trial);
        }
        if best.as_ref().is_some_and(|best| is_as_good_as_any(best, request)) {
            break;
        }
    }
    let variables = survey.inventory().root_variables(request.needs[0].stack).into_iter();
    let unusable = variables.filter(|variable| variable.install.is_none() && !host.is_in_view(&variable.path));
    draft.notes.extend(unusable.map(|variable| {
        format!("no toolkit is chosen: {} names {}, which is not one", variable.name, variable.path.display())
    }));
    (best.unwrap_or_else(|| draft.judge(host, request).remedied(host)), losers)
}

/// Whether no other toolkit can do better. None brings the driver, which a machine that builds often lacks.
fn is_as_good_as_any(trial: &Trial, request: &Request) -> bool {
    let mut errors = trial.report.findings.iter().filter(|finding| finding.severity == Severity::Error);
    errors.all(|error| request.stages.builds() && CUDA_DRIVER.soname.is_some_and(|name| error.is_for_lack_of(name)))
}

/// The toolkit that the user chose, alone. Otherwise the one in use, then the rest. `None` stands for no toolkit.
fn candidates(survey: &Survey) -> Vec<Option<Arc<Install>>> {
    let (host, inventory, need) = (&survey.host, survey.inventory(), &survey.request.needs[0]);
    let (ours, users): (Vec<_>, Vec<_>) =
        inventory.root_variables(need.stack).into_iter().partition(|variable| host.is_in_view(&variable.path));
    if !users.is_empty() {
        // A variable that names nothing usable is not replaced behind the user's back.
        let named =
            users.iter().map(|variable| variable.install.clone()).collect::<Option<Vec<_>>>().unwrap_or_default();
        let is_below_first = |install: &&Arc<Install>| {
            named.first().is_some_and(|first| first.root != users[0].path && install.root.starts_with(&users[0].path))
        };
        let alternatives = inventory.of_stack(need.stack).filter(is_below_first).cloned();
        return distinct(named.iter().take(1).cloned().chain(alternatives), Arc::as_ptr)
            .into_iter()
            .map(Some)
            .collect();
    }
    let linked = survey.request.stages.builds().then(|| survey.build(need));
    let in_use = linked.as_ref().and_then(|build| {
        let path = build.search.trace.found().filter(|_| !build.library.is_driver)?;
        Some(
            build
                .toolkit
                .clone()
                .or_else(|| inventory.owner(path).filter(|owner| owner.layout.stack == need.stack).cloned()),
        )
    });
    let others = inventory.conventional_toolkit(need.stack).into_iter().chain(inventory.of_stack(need.stack).cloned());
    let ordered = ours.into_iter().map(|variable| variable.install).chain(in_use).chain(others.map(Some)).chain([None]);
    let is_toolkit =
        |install: &Option<Arc<Install>>| install.as_ref().is_none_or(|install| install.layout.role == Role::Toolkit);
    let mut toolkits = distinct(ordered.filter(is_toolkit), |install| install.as_ref().map(Arc::as_ptr));
    if linked.is_some() && survey.request.needs.iter().any(|need| need.name() == Stack::Cuda.name()) {
        // No rule asks for nvcc, but a toolkit that was installed for its sake must not lose to wheels without it.
        let mut with_nvcc = toolkits.iter().enumerate().filter_map(|(at, toolkit)| Some((at, toolkit.as_ref()?)));
        let first = with_nvcc.find(|(_, toolkit)| toolkit.program("nvcc").is_some());
        if let Some((at, _)) = first.filter(|(_, toolkit)| toolkit.found_by == FoundBy::Installed) {
            toolkits[..=at].rotate_right(1);
        }
    }
    toolkits
}

/// The draft in which the needs are met from `install`, or why they cannot be.
fn with_toolkit(survey: &Survey, mut draft: Draft, install: Option<&Arc<Install>>) -> Result<Draft, String> {
    let (host, Request { needs, stages, .. }) = (&survey.host, &survey.request);
    let stack = needs[0].stack;
    let is_ours = install.is_some_and(|install| host.is_in_view(&install.root));
    // A distribution's toolkit is where every tool looks already.
    let apart = install.filter(|install| !install.library_dirs.iter().any(|dir| libraries::is_system_dir(host, dir)));

    let mut contents = Contents::default();
    contents.add("lib", crate::host::Node::Directory);
    contents.link("lib64", "lib");
    for file in
        apart.iter().flat_map(|install| &install.library_dirs).flat_map(|dir| libraries::of_stack(host, dir, stack))
    {
        if !libraries::is_trusted(host, &file) {
            return Err(libraries::distrust(&file));
        }
        libraries::add(host, &mut contents, file.file_name().unwrap_or_default(), &file);
    }
    let mut chosen = Vec::new();
    let mut include_dirs = apart.map_or(Vec::new(), |install| install.include_dirs());
    for need in needs.iter().filter(|need| !need.linked_library().is_driver) {
        let library = need.linked_library();
        let (path, headers) = match locate(survey, need, install) {
            Err(_) if !need.stated || (!stages.builds() && need.loaded_library().is_driver) => continue,
            located => located?,
        };
        if !libraries::is_system_dir(host, &path.with_file_name("")) {
            libraries::add(host, &mut contents, path.file_name().unwrap_or_default(), &path);
        }
        if !host.exists(path.with_file_name(library.link_file())) {
            contents.link(Path::new("lib").join(library.link_file()), &path);
        }
        include_dirs.extend(headers.filter(|dir| !include_dirs.contains(dir)));
        chosen.push((library, path));
    }
    add_link_names(&mut contents);
    add_headers(host, &mut contents, &include_dirs);
    if stack == Stack::Cuda {
        chosen.extend(cuda::add_to_view(survey, &mut contents, apart.map(|install| &**install)));
    }

    let adds_nothing = |root: &Path| {
        contents.paths().all(|path| host.exists(root.join(path)) || host.link_target(root.join(path)).is_some())
    };
    let view = match install.filter(|install| is_ours && adds_nothing(&install.root)) {
        Some(install) => {
            draft.views.push(View::existing(&install.root));
            install.root.clone()
        }
        None => draft.add_view(host, stack.name(), contents),
    };
    let root = install.map(|install| {
        if stack == Stack::Cuda && apart.is_some() && (is_ours || !cuda::is_conventional(host, &install.root)) {
            view.clone()
        } else {
            install.root.clone()
        }
    });
    let kit = Kit { stack, install: install.cloned(), root, view, libraries: chosen, include_dirs };
    point_at(survey, &mut draft, &kit);
    draft.kits.push(kit);
    Ok(draft)
}

/// The copy of a need's library that goes with `install`, and its include directory if that is not the toolkit's.
fn locate(survey: &Survey, need: &Need, install: Option<&Arc<Install>>) -> Result<(PathBuf, Option<PathBuf>), String> {
    let (host, inventory, library) = (&survey.host, survey.inventory(), need.linked_library());
    let in_dir = |dir: &PathBuf| {
        let path = [dir.join(library.link_file())]
            .into_iter()
            .chain(host.glob(dir, &library.file_pattern()))
            .find(|path| host.elf(path).is_ok())?;
        let soname = host.elf(&path).ok()?.dynamic.soname.clone();
        Some(host.real_dir_path(
            soname.map(|soname| dir.join(soname)).filter(|by_soname| host.same_file(by_soname, &path)).unwrap_or(path),
        ))
    };
    let own = install
        .and_then(|install| install.library_dirs.iter().find_map(in_dir))
        .map(|path| (leave_view(host, &path), None));
    let mut elsewhere = inventory.copies(library.file_pattern(), host.arch());
    elsewhere.retain(|copy| {
        (library.is_packaged_apart() || (install.is_none() && copy.install.is_none()))
            && libraries::is_trusted(host, &copy.path)
    });
    let elsewhere = elsewhere.into_iter().map(|copy| {
        let dirs = copy.install.as_ref().map_or(inventory.package_include_dirs.clone(), |owner| owner.include_dirs());
        let headers = dirs.into_iter().find(|dir| host.exists(dir.join(library.header)));
        (host.real_dir_path(copy.path), headers)
    });
    let copies: Vec<_> = own.into_iter().chain(elsewhere).collect();
    let version = |path: &Path| inventory.release_of(library, path);
    let fitting = copies.iter().find(|(path, _)| version(path).is_none_or(|version| need.may_accept(&version)));
    fitting.cloned().ok_or_else(|| match copies.first().and_then(|(path, _)| version(path)) {
        Some(version) => format!("its {} is version {version}, which is not {need}", library.name),
        None => format!("it has no {}", library.link_file()),
    })
}

/// Wheels have `libcudart.so.12` and no `libcudart.so`.
fn add_link_names(contents: &mut Contents) {
    let names: Vec<_> =
        contents.paths().filter_map(|path| Some(path.strip_prefix("lib").ok()?.to_str()?.to_owned())).collect();
    for name in names {
        let is_toolkits =
            |stem: &str| Library::of_file(name.as_ref()).is_some() || fits("libcudnn*", stem) || fits("libnv*", stem);
        if let Some((stem, _)) = name.split_once(".so.").filter(|(stem, _)| is_toolkits(stem)) {
            contents.link(format!("lib/{stem}.so"), &name);
        }
    }
}

/// One `include` for them all. It leaves out `CL`, so that choosing a toolkit does not choose OpenCL's headers.
fn add_headers(host: &Host, contents: &mut Contents, include_dirs: &[PathBuf]) {
    for dir in include_dirs {
        for name in host.list(dir).unwrap_or_default().iter().filter(|name| *name != "CL") {
            contents.link(Path::new("include").join(name), leave_view(host, &dir.join(name)));
        }
    }
}

/// Sets the variables by which compilers, build scripts and the dynamic loader find the kit.
fn point_at(survey: &Survey, draft: &mut Draft, kit: &Kit) {
    let (host, stages, environment) = (&survey.host, survey.request.stages, &mut draft.environment);
    let is_apart = |path: &Path| !libraries::is_system_dir(host, &path.with_file_name(""));
    let toolkit_files = || kit.libraries.iter().filter(|(library, _)| !library.is_driver);
    if stages.builds() {
        let stubs = kit.view.join("lib/stubs");
        if host.exists(&stubs) {
            environment.prepend("LIBRARY_PATH", stubs);
        }
        if toolkit_files()
            .any(|(library, path)| is_apart(path) || !host.exists(path.with_file_name(library.link_file())))
        {
            environment.prepend("LIBRARY_PATH", kit.view.join("lib"));
        }
        if !kit.include_dirs.is_empty() {
            environment.add_headers(host, &kit.view.join("include"));
        }
    }
    // Build scripts and tests run what they link, so a build needs these found too.
    let loads_already = |path: &Path| {
        let name = path.file_name().unwrap_or_default();
        let process = survey.loaders.start_linking([name]);
        process.loaded(name).is_some_and(|object| host.same_file(process.path(object), path))
    };
    let is_listed = host.list_variable("LD_LIBRARY_PATH").contains(&kit.view.join("lib"));
    if is_listed || !toolkit_files().all(|(_, path)| loads_already(path)) {
        environment.prepend("LD_LIBRARY_PATH", kit.view.join("lib"));
    }
    let Some(root) = &kit.root else { return };
    match kit.stack {
        Stack::Cuda => cuda::set_variables(survey, environment, root, kit.install.as_deref()),
        Stack::Rocm => {
            ["ROCM_PATH", "HIP_PATH"].into_iter().for_each(|name| environment.set(name, root));
            let targets =
                distinct(survey.gpus().iter().filter_map(|gpu| Some(gpu.kfd?.gfx?.to_string())), String::clone);
            if !targets.is_empty() {
                environment.suggest(host, "AMDGPU_TARGETS", targets.join(";"));
            }
        }
        Stack::OneApi | Stack::OpenCl => {}
    }
    // Only a directory that is the toolkit's own goes on PATH: a conda prefix's would bring its Python and compilers.
    let is_own = host.is_in_view(root) || !exposure::is_general_prefix(host, root);
    let bin = root.join("bin");
    if stages.builds()
        && is_own
        && ["nvcc", "hipcc", "icpx"]
            .iter()
            .any(|compiler| host.exists(bin.join(compiler)) && host.which(compiler) != Some(bin.join(compiler)))
    {
        environment.prepend("PATH", bin);
    }
    let displaced = survey.inventory().root_variables(kit.stack).into_iter().filter(|variable| {
        !host.is_in_view(&variable.path)
            && !variable
                .install
                .as_ref()
                .zip(kit.install.as_ref())
                .is_some_and(|(a, b)| b.root.starts_with(&variable.path) || Arc::ptr_eq(a, b))
    });
    draft.notes.extend(displaced.map(|variable| {
        format!("{} names another toolkit, {}, and gives way", variable.name, variable.path.display())
    }));
}
