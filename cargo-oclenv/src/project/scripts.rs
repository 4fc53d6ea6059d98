//! The build scripts whose effect is known: what they link, and which packages get their run path.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use oclenv::rules::Location;
use oclenv::sdk::catalog::Library;
use oclenv::text::normal;
use oclenv::{Host, KnownScript, Need, ScriptedNeed, own_command};
use oclenv_finder::internal::Settings;

use super::features::Built;
use super::graph::UsedCrate;
use super::script_source::{FINDER_FILE, NeedsFrom, ScriptSource, finder_asks_pkg_config, finder_version};

/// A package, and what its build script does.
struct Scripted<'a> {
    built: &'a Built,
    /// The script's text, which is empty if there is none.
    text: String,
    known: Option<(ScriptSource, Arc<KnownScript>)>,
}

/// The declared needs that a known script of the declaring package meets. `settings` are those of each of `built`.
pub fn scripted_needs(
    host: &Host,
    built: &[Built],
    settings: Vec<Settings>,
    declared: &[(Need, Location)],
    crates: &[UsedCrate],
) -> Result<Vec<ScriptedNeed>> {
    let packages: Vec<_> =
        built.iter().zip(settings).map(|(built, settings)| Scripted::of(host, built, settings)).collect();
    let selected: Vec<_> = packages.iter().filter(|it| it.built.is_selected).collect();
    for package in &selected {
        if let Some((ScriptSource { needs: NeedsFrom::Manifest, .. }, script)) = &package.known {
            script.settings.check_stated(&package.built.package.manifest.path)?;
        }
    }
    let declarer = |location: &Location| packages.iter().find(|it| it.built.package.manifest.path == location.path);
    let is_unscripted = |(_, location): &&(Need, Location)| declarer(location).is_none_or(|it| it.known.is_none());
    let searched: Vec<_> = declared.iter().filter(is_unscripted).map(|(need, _)| need.linked_library()).collect();
    let inferred = crates.iter().flat_map(|it| it.used.demands(host).needs).filter(|(_, stages)| stages.builds());
    let linked_by_crates: Vec<_> = inferred.map(|(need, _)| need.linked_library()).collect();

    let mut scripted = Vec::new();
    for (need, location) in declared {
        let Some(owner) = declarer(location) else { continue };
        let Some((ScriptSource { links: true, .. }, script)) = &owner.known else { continue };
        let library = need.linked_library();
        let mut users = selected.clone();
        users.retain(|user| depends_on(user.built, owner.built, built));
        // A script leads the plain name to its own choice, in every program that depends on its package.
        let serves_all = users.len() == selected.len() && !script.settings.is_unlinked;
        let is_only_scripted = !searched.contains(&library) && (serves_all || !linked_by_crates.contains(&library));
        if !is_only_scripted {
            users = selected.clone();
        }
        users.retain(|user| !script.settings.is_unlinked && !user.finds_run_path(library));
        let (relaying, without): (Vec<_>, Vec<_>) =
            users.into_iter().partition(|user| user.relays_run_path(owner.built));
        scripted.push(ScriptedNeed {
            need: need.clone(),
            script: script.clone(),
            is_only_scripted,
            without_run_path: without.iter().map(|user| user.built.package.name.clone()).collect(),
            is_run_path_relayed: relaying.iter().any(|user| !user.text.contains("--disable-new-dtags")),
        });
    }
    Ok(scripted)
}

impl<'a> Scripted<'a> {
    fn of(host: &Host, built: &'a Built, mut settings: Settings) -> Scripted<'a> {
        let (package, path) = (&built.package, script_path(built));
        let is_of_interest = built.is_selected || !settings.needs.is_empty();
        let text = if is_of_interest { host.text(&path).unwrap_or_default() } else { String::new() };
        if text.matches("_RUN_PATH").count() + text.matches(".add_run_path()").count() > 1 {
            let what = format!("the order of the run paths that the build script of {} adds", package.name);
            host.omit(what, "each was judged alone. `check --binary` judges the program that is built");
        }
        let Some(source) = ScriptSource::read(&text) else { return Scripted { built, text, known: None } };

        let module = if source.is_standalone { host.text(path.with_file_name(FINDER_FILE)) } else { None };
        let asks_pkg_config = match &module {
            Some(module) => finder_asks_pkg_config(module),
            None => {
                built.dependencies().any(|it| it.package == "oclenv" && it.features.iter().any(|f| f == "pkg-config"))
            }
        };
        if source.needs != NeedsFrom::Manifest {
            settings = Settings { needs: settings.needs, ..Settings::default() };
        }
        settings.is_static |= source.is_static;
        omit_unknowns(host, &package.name, &source, module.as_deref(), &settings);
        let script = KnownScript {
            package: package.name.clone(),
            dir: package.manifest.dir().into(),
            settings,
            asks_pkg_config,
            predates_finder: source.needs == NeedsFrom::OldTables,
        };
        Scripted { built, text, known: Some((source, Arc::new(script))) }
    }

    /// Whether its own finder gives its programs a run path to this library. Cargo passes on no dependency's.
    fn finds_run_path(&self, library: &Library) -> bool {
        let Some((source, script)) = &self.known else { return false };
        let is_it = |need: &String| need.parse::<Need>().is_ok_and(|need| need.linked_library() == library);
        source.needs == NeedsFrom::Code || (!script.settings.is_unlinked && script.settings.needs.iter().any(is_it))
    }

    /// Whether its script takes the run path from the metadata of `owner`.
    fn relays_run_path(&self, owner: &Built) -> bool {
        let links = owner.package.manifest.get(&["package"]).and_then(|package| package.text("links"));
        let is_direct = self.built.dependencies().any(|dependency| dependency.package == owner.package.name);
        is_direct
            && links.is_some_and(|links| self.text.contains(&format!("DEP_{}_RUN_PATH", links_in_variables(links))))
    }
}

fn script_path(built: &Built) -> PathBuf {
    let manifest = &built.package.manifest;
    manifest.dir().join(manifest.get(&["package"]).and_then(|package| package.text("build")).unwrap_or("build.rs"))
}

/// Names what running today's finder over the manifest's needs does not tell about a script.
fn omit_unknowns(host: &Host, package: &str, source: &ScriptSource, module: Option<&str>, settings: &Settings) {
    let (init, ours) = (format!("{} init", own_command::words()), env!("CARGO_PKG_VERSION"));
    let where_it_differs = |version: &str, remedy: String| {
        let what = format!("where the build script of {package} differs from today's");
        host.omit(what, format_args!("it is of version {version}, and was judged as one of {ours}. {remedy}"));
    };
    match (source.needs, module.and_then(finder_version)) {
        (NeedsFrom::OldTables, _) => where_it_differs("0.1.0", format!("`{init} --force` replaces it")),
        (NeedsFrom::Code, _) => host.omit(
            format_args!("the needs that the build script of {package} names in its code"),
            "they were taken to be the declared ones. `BuildScript::from_manifest` reads those",
        ),
        (_, Some(version)) if version != ours => where_it_differs(version, format!("`{init}` refreshes it")),
        _ => {}
    }
    if source.runs_bindgen && !settings.needs.is_empty() {
        host.omit(format_args!("whether bindgen finds libclang for {package}"), "it searches by itself, as it runs");
    }
    if source.compiles_kernels && !settings.needs_compiler && !settings.needs.is_empty() {
        host.omit(format_args!("the kernel compiler of {package}"), "its manifest does not say `kernels = true`");
    }
}

/// A value of `links`, as Cargo spells it in the `DEP_` variables.
pub fn links_in_variables(links: &str) -> String {
    links.to_uppercase().replace('-', "_")
}

/// Whether `user` is `owner`, or depends on it.
fn depends_on(user: &Built, owner: &Built, all: &[Built]) -> bool {
    if let Some((_, dependents)) = &owner.downloaded {
        return dependents.contains(&user.package.name);
    }
    let (mut pending, mut reached) = (vec![user], BTreeSet::new());
    while let Some(built) = pending.pop() {
        if reached.insert(built.package.manifest.dir()) {
            let dirs = built.dependencies().filter_map(|dependency| dependency.path.as_deref()).map(normal);
            pending.extend(dirs.filter_map(|dir| all.iter().find(|it| it.package.manifest.dir() == dir)));
        }
    }
    reached.contains(owner.package.manifest.dir())
}
