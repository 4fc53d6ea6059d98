//! Finds the roots that fit a vendor's layouts.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use oclenv_finder::internal::{Package, System, gpu_packages};

use super::catalog::Stack;
use super::layout::expand;
use super::{ENVIRONMENTS, FoundBy, Install, Layout, Place, installed};
use crate::Host;
use crate::text::distinct;

/// Variables whose entries may lie inside an SDK.
const SEARCH_PATHS: [&str; 2] = ["LD_LIBRARY_PATH", "LIBRARY_PATH"];

/// How far above such an entry a root may be: `targets/x86_64-linux/lib/stubs` is four levels down.
const ROOT_DISTANCE: usize = 4;

/// One vendor's installs. The first layout that fits a root names it, and the most deliberate way to it ranks it.
pub(super) fn installs_of(
    host: &Host,
    scout: &Host,
    layouts: &'static [Layout],
    system: &[PathBuf],
    packages: &[Package],
) -> Vec<Arc<Install>> {
    let mut ways: Vec<_> = layouts
        .iter()
        .flat_map(|layout| {
            layout.roots.iter().flat_map(|place| roots_at(scout, place, packages)).map(move |way| (layout, way))
        })
        .filter(|(_, (root, _))| root.parent().is_some() && scout.is_dir(root))
        .collect();
    let key = |layout: &Layout, root: &Path| (layout.stack, scout.file_id(root));
    let has_marker =
        |layout: &Layout, root| layout.markers.iter().any(|marker| !expand(scout, root, marker).is_empty());
    let fitting = ways.iter().filter(|(layout, (root, _))| has_marker(layout, root));
    let fitting: Vec<_> = fitting.map(|(layout, (root, _))| (key(layout, root), *layout)).collect();
    ways.sort_by_key(|(layout, (_, found_by))| (layout.role, found_by.rank()));
    let install = |(layout, (root, found_by)): (&Layout, (PathBuf, FoundBy))| {
        let layout = fitting.iter().find(|(known, _)| *known == key(layout, &root))?.1;
        Some(Arc::new(Install::new(host, layout, root, found_by, system)))
    };
    let mut installs: Vec<Arc<Install>> = Vec::new();
    for new in distinct(ways, |(layout, (root, _))| key(layout, root)).into_iter().filter_map(install) {
        if matches!(new.found_by, FoundBy::RootVariable(_)) || !installs.iter().any(|earlier| earlier.includes(&new)) {
            installs.push(new);
        }
    }
    installs
}

fn roots_at(host: &Host, place: &Place, packages: &[Package]) -> Vec<(PathBuf, FoundBy)> {
    let below = |variable, pattern, found_by| {
        let roots = host.path_variable(variable).map(|base| expand(host, &host.absolute(base), pattern));
        roots.into_iter().flatten().map(move |root| (root, found_by))
    };
    match *place {
        Place::Variable(name) => below(name, ".", FoundBy::RootVariable(name)).collect(),
        Place::Below("HOME", pattern) => below("HOME", pattern, FoundBy::UsualPlace).collect(),
        Place::Below(name, pattern) => below(name, pattern, FoundBy::RootVariable(name)).collect(),
        Place::Environment(pattern) => {
            let active = ENVIRONMENTS.into_iter().flat_map(|name| below(name, pattern, FoundBy::Environment(name)));
            let ours = installed::prefixes(host).into_iter().flat_map(|prefix| expand(host, &prefix, pattern));
            active.chain(ours.map(|root| (root, FoundBy::Installed))).collect()
        }
        Place::Program(name) => {
            let root = host.which(name).and_then(|path| Some(host.real_path(path).ancestors().nth(2)?.to_owned()));
            root.map(|root| (root, FoundBy::Program(name))).into_iter().collect()
        }
        Place::Python(pattern) => {
            let python = host.which("python3");
            let roots = python
                .iter()
                .filter_map(|path| path.ancestors().nth(2))
                .flat_map(|prefix| expand(host, prefix, pattern));
            roots.map(|root| (root, FoundBy::Program("python3"))).collect()
        }
        Place::SearchPath => search_path_entries(host)
            .flat_map(|(dir, name)| roots_above(&dir).into_iter().map(move |root| (root, FoundBy::SearchPath(name))))
            .collect(),
        Place::PkgConfig => {
            let dirs = packages.iter().flat_map(|package| &package.library_dirs);
            dirs.flat_map(|dir| roots_above(dir)).map(|root| (root, FoundBy::PkgConfig)).collect()
        }
        Place::Path(pattern) => {
            expand(host, Path::new("/"), pattern).into_iter().map(|root| (root, FoundBy::UsualPlace)).collect()
        }
    }
}

fn roots_above(library_dir: &Path) -> Vec<PathBuf> {
    let above = library_dir.ancestors().skip(1).take(ROOT_DISTANCE);
    above.filter(|root| !root.iter().rev().take(2).any(|name| name == "targets")).map(Path::to_owned).collect()
}

/// The GPU libraries' packages in `PKG_CONFIG_PATH`.
pub(super) fn packages(host: &Host) -> Vec<Package> {
    let mut packages = Vec::new();
    for dir in host.list_variable("PKG_CONFIG_PATH").into_iter().filter(|dir| dir.is_absolute()) {
        let files = host.names(&dir, "*.pc");
        let names = Stack::ALL.into_iter().flat_map(|stack| gpu_packages(&files, stack.name()));
        packages.extend(names.filter_map(|name| host.package(&name)));
    }
    // A file that can be moved names its directories from its own, through `..`.
    for dir in packages.iter_mut().flat_map(|package| package.library_dirs.iter_mut().chain(&mut package.include_dirs))
    {
        *dir = host.real_path(&dir);
    }
    packages
}

pub(super) fn search_path_entries(host: &Host) -> impl Iterator<Item = (PathBuf, &'static str)> {
    let entries =
        SEARCH_PATHS.into_iter().flat_map(|name| host.list_variable(name).into_iter().map(move |dir| (dir, name)));
    entries.filter(|(dir, _)| dir.is_absolute())
}
