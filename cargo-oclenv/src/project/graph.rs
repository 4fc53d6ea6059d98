//! What a build's dependencies bring in: GPU crates with their features, and packages that declare needs.

use std::collections::BTreeSet;
use std::path::PathBuf;

use oclenv::crates::{Crate, KnownCrate};
use oclenv::rules::Location;
use oclenv::text::distinct;
use oclenv::{Host, Version};

use super::Selection;
use super::cargo::Cargo;
use super::features::Built;
use super::package::Dependency;
use super::sources::{Locked, Sources};
use super::toml::TomlFile;
use super::workspace::Workspace;

/// What is not judged if Cargo cannot list the dependencies.
pub const DECLARED_NEEDS: &str = "the needs that dependencies declare";

/// The dependency of the project that brings a package in.
#[derive(Clone)]
pub struct Origin {
    pub through: String,
    pub location: Location,
}

/// A GPU crate of the build.
pub struct UsedCrate {
    pub used: Crate,
    pub origin: Origin,
}

/// A package from a registry, Git or a patch, whose manifest may declare needs.
pub struct Declarer {
    pub manifest: TomlFile,
    pub features: Vec<String>,
    pub origin: Origin,
    /// The names of the packages that depend on it, directly or not.
    pub dependents: BTreeSet<String>,
}

#[derive(Default)]
pub struct Graph {
    pub crates: Vec<UsedCrate>,
    pub declarers: Vec<Declarer>,
    /// Why Cargo could not list the graph, if that has a GPU crate. Only direct dependencies are then known.
    pub gap: Option<String>,
}

impl Graph {
    /// Asks Cargo only if the lock file has a GPU crate, or a package that is not known to declare nothing.
    pub fn of(
        host: &Host,
        cargo: &Cargo,
        sources: &Sources,
        workspace: &Workspace,
        built: &[Built],
        selection: &Selection,
    ) -> Graph {
        let lock = host.text(workspace.root.dir().join("Cargo.lock"));
        let locked = lock.as_deref().map(Locked::all_in).unwrap_or_default();
        let direct = direct_crates(built, &locked);
        let has_gpu_crate = !direct.is_empty() || locked.iter().any(|it| KnownCrate::named(it.name).is_some());
        let is_locked = |dependency: &Dependency| {
            dependency.path.is_some() || locked.iter().any(|it| it.name == dependency.package)
        };
        let cause = if lock.is_none() {
            "there is no Cargo.lock".into()
        } else if !built.iter().flat_map(Built::dependencies).all(is_locked) {
            "Cargo.lock is out of date".into()
        } else if has_gpu_crate
            || workspace.root.get(&["patch"]).is_some()
            || locked.iter().any(|package| sources.may_declare_needs(package))
        {
            match cargo.tree(selection) {
                Ok(tree) => return read_tree(host, sources, &tree, built),
                Err(error) => error.to_string(),
            }
        } else {
            return Graph::default();
        };
        if has_gpu_crate {
            return Graph { crates: direct, declarers: Vec::new(), gap: Some(cause) };
        }
        if built.iter().flat_map(Built::dependencies).any(|dependency| dependency.path.is_none()) {
            host.omit(DECLARED_NEEDS, format_args!("{cause}. Run `cargo fetch` first"));
        }
        Graph::default()
    }
}

fn direct_crates(built: &[Built], locked: &[Locked]) -> Vec<UsedCrate> {
    let used = |built: &Built, dependency: &Dependency| {
        let known = KnownCrate::behind(&dependency.package)?;
        let mut features = built.features_of(dependency);
        let defaults = known.default_features.iter().filter(|_| dependency.has_default_features);
        features.extend(defaults.map(|&feature| feature.to_owned()));
        let version = locked.iter().find(|it| it.name == known.name).and_then(|it| Version::find(it.version));
        let used = Crate { known, version, features, all_features: None, is_from_git: dependency.is_from_git };
        Some(UsedCrate { used, origin: Origin::of(dependency) })
    };
    built.iter().flat_map(|built| built.dependencies().filter_map(move |dependency| used(built, dependency))).collect()
}

impl Origin {
    fn of(dependency: &Dependency) -> Origin {
        Origin { through: dependency.package.clone(), location: dependency.location.clone() }
    }

    /// The last line of the project's own manifests on the way down a chain of packages.
    fn of_chain(chain: &[&str], built: &[Built]) -> Option<Origin> {
        let own = |name: &str| built.iter().find(|built| built.package.name == name);
        let line_of = |pair: &[&str]| own(pair[0])?.dependencies().find(|it| it.package == pair[1]).map(Origin::of);
        chain.windows(2).rev().find_map(line_of).or_else(|| {
            let location = own(chain[0])?.package.manifest.get(&["package"])?.location();
            Some(Origin { through: chain[0].into(), location })
        })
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
        let source = source.trim_start_matches("proc-macro)").trim_start_matches(" (");
        Some(Node {
            depth: depth.parse().ok()?,
            features,
            name,
            version,
            source: source.strip_suffix(')').unwrap_or(""),
        })
    }

    fn features(&self) -> Vec<String> {
        self.features.split_terminator(',').map(str::to_owned).collect()
    }
}

fn read_tree(host: &Host, sources: &Sources, tree: &str, built: &[Built]) -> Graph {
    let (mut graph, mut chain) = (Graph::default(), Vec::new());
    let (mut edges, mut seen) = (BTreeSet::new(), BTreeSet::new());
    for node in tree.lines().filter_map(Node::parse) {
        chain.truncate(node.depth);
        edges.extend(chain.last().map(|&dependent| (node.name, dependent)));
        chain.push(node.name);
        if !seen.insert((node.name, node.version, node.source, node.features)) {
            continue;
        }
        let Some(origin) = Origin::of_chain(&chain, built) else { continue };
        let path = sources.manifest(node.name, node.version, node.source);
        let read = |path: &PathBuf| TomlFile::read(host, path);
        if let Some(known) = KnownCrate::named(node.name) {
            let names =
                |manifest: TomlFile| Some(manifest.get(&["features"])?.entries().map(|it| it.key.into()).collect());
            let used = Crate {
                known,
                version: Version::find(node.version),
                features: node.features(),
                all_features: path.as_ref().and_then(|path| names(read(path).ok()?)),
                is_from_git: node.source.contains("://"),
            };
            graph.crates.push(UsedCrate { used, origin: origin.clone() });
        }
        match path {
            Some(path) if built.iter().any(|own| own.package.manifest.path == path) => {}
            Some(path) if !sources.names_our_table(&path) => {}
            Some(path) => match read(&path) {
                Ok(manifest) => {
                    let dependents = BTreeSet::from([node.name.into()]);
                    graph.declarers.push(Declarer { manifest, features: node.features(), origin, dependents });
                }
                Err(error) => host.omit(DECLARED_NEEDS, error),
            },
            None => host.omit(DECLARED_NEEDS, format_args!("the manifest of {} is not found", node.name)),
        }
    }
    for Declarer { dependents, .. } in &mut graph.declarers {
        let mut pending = Vec::from_iter(dependents.clone());
        while let Some(name) = pending.pop() {
            let direct = edges.range((&*name, "")..).take_while(|(dependency, _)| *dependency == name);
            let new = direct.map(|(_, dependent)| dependent.to_string()).filter(|it| dependents.insert(it.clone()));
            pending.extend(Vec::from_iter(new));
        }
    }
    graph.crates = distinct(graph.crates, |it| (it.used.to_string(), it.used.features.clone()));
    graph
}
