//! A build on Linux for the same machine: the resolver chooses, and its views stay imagined.

use std::path::{Path, PathBuf};

use super::target::{Os, Target};
use super::{BuildError, Choice, FoundLibrary};
use crate::formats::ld_so::GlibcBuild;
use crate::resolve::{self, Linkage};
use crate::sdk::Inventory;
use crate::sdk::catalog::{LOADER, OPENCL, Stack};
use crate::search::level;
use crate::text::distinct;
use crate::{Host, Need, Request, Stages};

pub(super) fn choose(target: &Target, needs: Vec<Need>) -> Result<Choice, BuildError> {
    let host = &as_rustc_sees(target, &needs);
    let resolution = resolve::resolve(host, &Request { stages: Stages::Build, ..Request::new(needs.clone()) });
    if let Some(unmet) = resolution.unmet.first() {
        return Err(BuildError::unmet(unmet));
    }
    let (inventory, views) = (Inventory::scan(host), host.real_path(resolve::views_dir(host)));
    let found = |need: &Need| {
        let (library, kit) = (need.linked_library(), resolution.kit(need.stack)?);
        let file = host.real_path(kit.view.join(&kit.libraries.iter().find(|(chosen, _)| *chosen == library)?.1));
        let mut found = FoundLibrary::at(host, library, file.clone());
        found.generated = file.starts_with(&views).then(|| host.read(&file).ok()).flatten();
        found.version = match library == OPENCL {
            true => host.elf(&file).ok().and_then(|elf| level::of_loader(&elf)).map(|level| level.version()),
            false => inventory.release_of(library, &file),
        };
        if let Some(install) = kit.install.as_ref().filter(|install| install.holds(&file) || found.generated.is_some())
        {
            found.root = install.root.clone();
            found.version = found.version.or_else(|| install.version().cloned().filter(|_| library.is_driver));
        }
        found.version = found.version.clone().or_else(|| super::listed::version(host, &found, Os::Linux));
        if !kit.include_dirs.is_empty() {
            found.include_dirs = kit.include_dirs.clone();
        }
        Some(found)
    };
    let missing = |need: &Need| BuildError::new(format_args!("no {} is installed", need.linked_library().link_file()));
    let libraries = needs.iter().map(|need| found(need).ok_or_else(|| missing(need))).collect::<Result<_, _>>()?;

    let flags = resolution.flags(Linkage::Dynamic).map_err(BuildError::new)?;
    // A binary outlives the build directory, so its run path names the directories that a view's links lead to.
    let in_views = flags.run_path.iter().filter(|dir| host.real_path(dir).starts_with(&views));
    let in_views = in_views.filter(|dir| resolution.kits.iter().all(|kit| !dir.starts_with(&kit.view)));
    let linked_to = in_views.flat_map(|dir| host.glob(dir, "*.so*")).map(|link| host.real_path(link));
    Ok(Choice {
        libraries,
        opencl_target: resolution.opencl_target().map(|level| level.0.to_string()),
        dependency_dirs: linked_to.filter_map(|file| Some(file.parent()?.to_owned())).collect(),
        needs_rpath: flags.needs_rpath,
    })
}

/// The machine with this target's root variables in place of the general ones, and without what rustc ignores.
fn as_rustc_sees(target: &Target, needs: &[Need]) -> Host {
    let roots = needs.iter().map(|need| need.stack.root_variables());
    let overridden = roots.filter(|names| names.iter().any(|name| target.own_variable(name).is_some())).flatten();
    let overrides = overridden.map(|name| (name.into(), target.own_variable(name).map(Into::into)));
    let is_for_c = |name: &str| name.split('_').any(|word| matches!(word, "CC" | "CFLAGS" | "LDFLAGS"));
    let ignored = target.host.variables().filter(|(name, _)| is_for_c(&name.to_string_lossy()));
    target.host.with_variables(overrides.chain(ignored.map(|(name, _)| (name.into(), None)))).hasty()
}

/// The directories of these shared libraries, but for the system's. A driver's belongs to the machine that runs.
pub(super) fn run_path(
    target: &Target,
    mut shared: Vec<&FoundLibrary>,
    dependency_dirs: &[PathBuf],
) -> Result<Vec<PathBuf>, BuildError> {
    shared.retain(|found| !found.library.is_driver);
    if !target.is_native || target.os != Os::Linux || shared.is_empty() {
        return Ok(Vec::new());
    }
    let host = &target.host;
    let system = GlibcBuild::usual(host.arch()).default_dirs;
    shared.sort_by_key(|found| found.library.stack);
    let dirs = shared.iter().filter_map(|found| found.file.parent()).chain(dependency_dirs.iter().map(|dir| &**dir));
    let mut dirs: Vec<_> = dirs.filter(|dir| !system.iter().any(|known| host.same_file(known, dir))).collect();
    // A toolkit's own ICD loader must not take the place of the system's, if that is the one that was linked.
    if shared[0].library.stack == Stack::OpenCl && dirs.iter().any(|dir| host.exists(dir.join(LOADER))) {
        dirs.splice(..0, shared[0].file.parent());
    }
    match dirs.iter().find(|dir| dir.as_os_str().as_encoded_bytes().iter().any(|byte| b":$".contains(byte))) {
        Some(dir) => Err(BuildError::new(resolve::FlagsError::Unsearchable(dir.into()))),
        None => Ok(distinct(dirs.into_iter().map(Path::to_owned), PathBuf::clone)),
    }
}
