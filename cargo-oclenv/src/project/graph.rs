//! The GPU crates that a build includes, with their features.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use oclenv::crates::{Crate, KnownCrate};
use oclenv::host::ToolError;
use oclenv::rules::Location;
use oclenv::search::linker::NO_TOOLCHAIN_DOWNLOAD;
use oclenv::text::distinct;
use oclenv::{Host, Version};

use super::Selection;
use super::features::Built;
use super::package::Dependency;
use super::target::Target;
use super::toml::TomlFile;
use super::workspace::{MANIFEST, Workspace};

/// A GPU crate, and the dependency of the project that brings it in.
pub struct UsedCrate {
    pub used: Crate,
    pub through: String,
    pub location: Location,
}

pub struct Graph {
    pub crates: Vec<UsedCrate>,
    /// Why Cargo could not list the graph. Only direct dependencies are then known.
    pub gap: Option<String>,
}

impl Graph {
    /// Asks Cargo only if the lock file has a GPU crate.
    pub fn of(host: &Host, workspace: &Workspace, built: &[Built], selection: &Selection, target: &Target) -> Graph {
        let lock = host.text(workspace.root.dir().join("Cargo.lock"));
        let locked = lock.as_deref().map(locked_crates).unwrap_or_default();
        let direct = direct_crates(built, &locked);
        if locked.is_empty() {
            let cause = if lock.is_some() { "Cargo.lock is out of date" } else { "there is no Cargo.lock" };
            return Graph { gap: (!direct.is_empty()).then(|| cause.to_owned()), crates: direct };
        }
        match ask_cargo(host, workspace, selection, target) {
            Ok(tree) => Graph { crates: read_tree(host, &tree, built, target), gap: None },
            Err(error) => Graph { crates: direct, gap: Some(error.to_string()) },
        }
    }
}

/// Cargo writes each package's version on the line after its name. Parsing the rest would take most of a check's time.
fn locked_crates(lock: &str) -> Vec<(&'static KnownCrate, Option<Version>)> {
    let named = |line: &str| KnownCrate::named(line.strip_prefix("name = \"")?.trim_end().strip_suffix('"')?);
    let pairs = lock.lines().zip(lock.lines().skip(1));
    pairs.filter_map(|(name, version)| Some((named(name)?, Version::find(version)))).collect()
}

fn direct_crates(built: &[Built], locked: &[(&'static KnownCrate, Option<Version>)]) -> Vec<UsedCrate> {
    let used = |built: &Built, dependency: &Dependency| {
        let known = KnownCrate::behind(&dependency.package)?;
        let mut features = built.features_of(dependency);
        let defaults = known.default_features.iter().filter(|_| dependency.has_default_features);
        features.extend(defaults.map(|&feature| feature.to_owned()));
        let version = locked.iter().find(|(it, _)| it.name == known.name).and_then(|(_, version)| version.clone());
        let used = Crate { known, version, features, all_features: None, is_from_git: dependency.is_from_git };
        Some(UsedCrate { used, through: dependency.package.clone(), location: dependency.location.clone() })
    };
    built.iter().flat_map(|built| built.dependencies().filter_map(move |dependency| used(built, dependency))).collect()
}

/// `cargo tree` resolves features as a build does, where `cargo metadata` unites those of the whole workspace.
fn ask_cargo(host: &Host, workspace: &Workspace, selection: &Selection, target: &Target) -> Result<String> {
    let cargo =
        host.which(host.path_variable("CARGO").unwrap_or(Path::new("cargo"))).context("cargo is not on PATH")?;
    let edges = if selection.all_targets { "normal,build,dev" } else { "normal,build" };
    let options = ["tree", "--frozen", "--quiet", "--color=never", "--prefix=depth", "--format=|{f}|{p}", "--edges"];
    let mut args = Vec::from_iter(options.into_iter().chain([edges, "--target", &target.triple]).map(Into::into));
    args.extend(["--manifest-path".into(), workspace.current.path.clone().into_os_string()]);
    args.extend(selection.cargo_args().into_iter().map(Into::into));
    let host = host.with_variables([(NO_TOOLCHAIN_DOWNLOAD.0.into(), Some(NO_TOOLCHAIN_DOWNLOAD.1.into()))]);
    match host.ask_tool(&cargo, args) {
        Ok(output) => Ok(String::from_utf8_lossy(&output).into_owned()),
        Err(ToolError::Failed(_, cause)) => Err(anyhow!("`cargo tree --frozen` says: {cause}")),
        Err(error) => Err(error.into()),
    }
}

/// A line of the tree: `1|default,std|name v1.0.0 (source)`.
struct Node<'a> {
    depth: usize,
    features: &'a str,
    name: &'a str,
    version: &'a str,
    source: &'a str,
}

impl Node<'_> {
    fn parse(line: &str) -> Option<Node<'_>> {
        let (depth, rest) = line.trim_end_matches(" (*)").split_once('|')?;
        let (features, package) = rest.split_once('|')?;
        let (name, rest) = package.split_once(" v")?;
        let (version, source) = rest.split_once(" (").unwrap_or((rest, ""));
        Some(Node {
            depth: depth.parse().ok()?,
            features,
            name,
            version,
            source: source.strip_suffix(')').unwrap_or(""),
        })
    }

    /// Every feature in its own manifest, wherever Cargo keeps that.
    fn all_features(&self, host: &Host, target: &Target) -> Option<Vec<String>> {
        let in_store = |store: PathBuf| [store.join(format!("{}-{}", self.name, self.version)), store.join(self.name)];
        let dirs = match self.source {
            "" => target.source_dirs(host).into_iter().flat_map(in_store).collect(),
            path => vec![PathBuf::from(path)],
        };
        let manifest = dirs.iter().find_map(|dir| TomlFile::read(host, &dir.join(MANIFEST)).ok())?;
        Some(manifest.get(&["features"])?.entries().map(|feature| feature.key.to_owned()).collect())
    }
}

fn read_tree(host: &Host, tree: &str, built: &[Built], target: &Target) -> Vec<UsedCrate> {
    let (mut chain, mut crates) = (Vec::new(), Vec::new());
    for node in tree.lines().filter_map(Node::parse) {
        chain.truncate(node.depth);
        chain.push(node.name);
        let Some(known) = KnownCrate::named(node.name) else { continue };
        let own = |name: &str| built.iter().find(|built| built.package.name == name);
        let line_of = |pair: &[&str]| {
            let dependency = own(pair[0])?.dependencies().find(|dependency| dependency.package == pair[1])?;
            Some((dependency.package.clone(), dependency.location.clone()))
        };
        let itself = || Some((chain[0].to_owned(), own(chain[0])?.package.manifest.get(&["package"])?.location()));
        let Some((through, location)) = chain.windows(2).rev().find_map(line_of).or_else(itself) else { continue };
        let used = Crate {
            known,
            version: Version::find(node.version),
            features: node.features.split_terminator(',').map(str::to_owned).collect(),
            all_features: node.all_features(host, target),
            is_from_git: node.source.contains("://"),
        };
        crates.push(UsedCrate { used, through, location });
    }
    distinct(crates, |it| (it.used.to_string(), it.used.features.clone()))
}
