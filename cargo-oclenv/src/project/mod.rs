//! What a Cargo project needs: what its manifests declare, and what its GPU crates imply.
//!
//! Nothing here changes a file, uses the network, or runs a program of the project's.

mod cargo;
pub mod config;
mod features;
mod graph;
mod neighbours;
mod package;
mod policy;
mod script_source;
mod scripts;
mod selection;
mod settings;
mod sources;
pub mod target;
pub mod toml;
mod toolchain;
mod workspace;

use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use oclenv::rules::{Location, Subject};
use oclenv::text::distinct;
use oclenv::{CargoBuild, Host, Need, Report, Request, Stages};
use oclenv_finder::internal::Settings as ScriptSettings;
use serde_json::{Value, json};

pub use neighbours::Neighbours;
pub use policy::Policy;
pub use script_source::{FINDER_FILE, FINDER_MARK, NeedsFrom, ScriptSource, finder_asks_pkg_config, finder_version};
pub use scripts::links_in_variables;
pub use selection::Selection;
pub use workspace::MANIFEST;

use crate::output::lossy;
use cargo::Cargo;
use config::Config;
use features::Built;
use graph::{DECLARED_NEEDS, Graph, Origin, UsedCrate};
use settings::{Conditions, Settings};
use sources::Sources;
use target::Target;
use workspace::Workspace;

pub struct Project {
    /// The machine as the build sees it, with the variables that Cargo's configuration sets.
    pub host: Host,
    /// What its manifests allow and deny.
    pub policy: Policy,
    /// Its GPU crates, and how it links. There is none if it needs nothing.
    pub build: Option<CargoBuild>,
    declared: Vec<(Need, Location)>,
    /// The downloaded packages that declare needs: each one's manifest and name, and what brings it in.
    declarers: Vec<(PathBuf, String, Origin)>,
    crates: Vec<UsedCrate>,
    manifest: Location,
    is_native: bool,
}

impl Project {
    /// The project that `selection` names or the working directory lies in. Another system has one only by name.
    pub fn find(host: &Host, selection: &Selection) -> Result<Option<Project>> {
        if !host.is_live() && !selection.is_given() {
            return Ok(None);
        }
        let here = &if host.is_live() { host.clone() } else { Host::live() };
        let Some(mut workspace) = Workspace::find(here, selection)? else {
            ensure!(!selection.is_given(), "there is no {MANIFEST} in {} or above", here.working_dir().display());
            return Ok(None);
        };
        let config = Config::read(here, workspace.root.dir()).context("cannot read Cargo's configuration")?;
        let target = Target::resolve(here, &config, selection.target.as_deref())?;
        let cargo = Rc::new(Cargo::new(here, &config, &target, &workspace.current.path));
        workspace.cargo = Some(cargo.clone());
        let mut built = Built::all(&workspace, selection, &target)?;
        let sources = Sources::new(here, config.source_dirs(), &cargo, selection);
        let Graph { crates, declarers, gap } = Graph::of(here, &cargo, &sources, &workspace, &built, selection);
        for declarer in declarers {
            built.extend(Built::of_declarer(declarer, &workspace)?);
        }
        let Declarations { needs: declared, policy, of_scripts } = read_settings(here, &workspace, &built, &target)?;
        let scripted = scripts::scripted_needs(here, &built, of_scripts, &declared, &crates)?;
        let host = config.applied_to(host, target.users_settings.clone(), |_| true);
        // On another system, what was left out here is left out there too.
        here.omissions().iter().for_each(|omission| host.omit(&omission.what, &omission.why));
        let has_needs =
            !declared.is_empty() || gap.is_some() || crates.iter().any(|it| !it.used.demands(&host).is_empty());
        ensure!(!has_needs || target.is_linux(), "only builds for Linux can be judged, not {}", target.triple);
        let build = has_needs.then(|| CargoBuild {
            crates: crates.iter().map(|it| it.used.clone()).collect(),
            scripted,
            rustc: target.rustc.clone(),
            gap,
        });
        let declarer =
            |it: &Built| Some((it.package.manifest.path.clone(), it.package.name.clone(), it.downloaded.clone()?.0));
        let declarers = built.iter().filter_map(declarer).collect();
        let manifest = workspace.current.root().location();
        Ok(Some(Project { host, policy, build, declared, declarers, crates, manifest, is_native: target.is_native() }))
    }

    /// The same for a command that can do without it. Unless it was asked for, one that cannot be read is left aside.
    pub fn find_if_readable(host: &Host, selection: &Selection) -> Result<Option<Project>> {
        match Project::find(host, selection) {
            Err(error) if !selection.is_given() => {
                crate::output::warn(format_args!("leaving the Cargo project aside: {error:#}"));
                Ok(None)
            }
            found => found,
        }
    }

    /// `shell` with the project's variables that it lacks. Cargo drops one of those once a repair sets it, so a repair
    /// must start from its value.
    pub fn completing(&self, shell: &Host) -> Host {
        let added = self.host.variables().filter(|(name, _)| shell.variables().all(|(own, _)| own != *name));
        shell.repaired(added.map(|(name, value)| (name.into(), Some(value.into()))))
    }

    /// Everything that it needs at either stage. A library that a program may never call is an implied need.
    pub fn needs(&self) -> Vec<Need> {
        let inferred = self.crates.iter().flat_map(|it| it.used.demands(&self.host).all_needs());
        distinct(self.declared.iter().map(|(need, _)| need.clone()).chain(inferred), Need::to_string)
    }

    /// Makes `request` a question about this project too. What is built for another processor does not run here.
    pub fn add_to(&self, request: &mut Request) {
        request.needs.extend(self.declared.iter().map(|(need, _)| need.clone()));
        request.needs = distinct(std::mem::take(&mut request.needs), Need::to_string);
        request.cargo = self.build.clone();
        if !self.is_native && request.stages == Stages::Both {
            request.stages = Stages::Build;
        }
    }

    /// Points each finding at the manifest line that asked.
    pub fn locate(&self, report: &mut Report) {
        for finding in &mut report.findings {
            let Some((location, reason)) = finding.subject.as_ref().and_then(|it| self.origin(it)) else { continue };
            finding.evidence.insert(0, format!("{location}: {reason}"));
            finding.location = Some(location.clone());
        }
    }

    pub fn json(&self) -> Value {
        let of_crate = |UsedCrate { used, .. }: &UsedCrate| {
            let version = used.version.as_ref().map(ToString::to_string);
            json!({"name": used.name(), "version": version, "features": used.features})
        };
        json!({
            "manifest": lossy(&self.manifest.path),
            "needs": Value::from_iter(self.needs().iter().map(Need::to_string)),
            "crates": Value::from_iter(self.crates.iter().map(of_crate)),
        })
    }

    fn origin(&self, subject: &Subject) -> Option<(&Location, String)> {
        let brought_in = |it: &UsedCrate| match it.origin.through == it.used.name() {
            true => format!("the project uses {}", it.used),
            false => format!("{} brings in {}", it.origin.through, it.used),
        };
        match subject {
            Subject::Project => Some((&self.manifest, "the project's manifest".into())),
            Subject::Crate(index) => self.crates.get(*index).map(|it| (&it.origin.location, brought_in(it))),
            Subject::Need(text) => {
                let is_it = |need: &Need| need.to_string() == *text;
                let declared = self.declared.iter().find(|(need, _)| is_it(need));
                declared.map(|(_, location)| self.declaration_at(location, text)).or_else(|| {
                    let asks = |it: &&UsedCrate| it.used.demands(&self.host).needs.iter().any(|(need, _)| is_it(need));
                    let asker = self.crates.iter().find(asks)?;
                    Some((&asker.origin.location, format!("{}, which needs {text}", brought_in(asker))))
                })
            }
        }
    }

    /// The line of the project's that leads to a declared need, and how.
    fn declaration_at<'a>(&'a self, location: &'a Location, need: &str) -> (&'a Location, String) {
        match self.declarers.iter().find(|(manifest, ..)| *manifest == location.path) {
            Some((_, name, origin)) if origin.through == *name => {
                (&origin.location, format!("the project uses {name}, which needs {need}"))
            }
            Some((_, name, origin)) => {
                (&origin.location, format!("{} brings in {name}, which needs {need}", origin.through))
            }
            None => (location, format!("the project needs {need}")),
        }
    }
}

/// What the manifests say under `metadata.oclenv`.
struct Declarations {
    needs: Vec<(Need, Location)>,
    policy: Policy,
    /// What each package that is built asks of its script, in their order.
    of_scripts: Vec<ScriptSettings>,
}

/// A dependency's needs are the project's too, but not what it allows and denies.
fn read_settings(host: &Host, workspace: &Workspace, built: &[Built], target: &Target) -> Result<Declarations> {
    let of_members = || {
        let is_enabled = |name: &str| built.iter().any(|built| built.is_selected && built.has(name));
        let members = workspace.members()?;
        Ok(members.iter().flat_map(|it| it.features.keys()).map(|name| (name.clone(), is_enabled(name))).collect())
    };
    let shared = Settings::read(&workspace.root, "workspace", &Conditions { target, features: &of_members })?;
    let (mut needs, mut of_scripts, mut policy) = (Vec::new(), Vec::new(), Policy::of(&shared));
    for built in built {
        let features = || Ok(built.package.features.keys().map(|name| (name.clone(), built.has(name))).collect());
        let own = match Settings::read(&built.package.manifest, "package", &Conditions { target, features: &features })
        {
            // The user cannot correct it, and it may be meant for a later release of this tool.
            Err(error) if built.downloaded.is_some() => {
                host.omit(DECLARED_NEEDS, error);
                Settings::default()
            }
            own => own?,
        };
        if built.is_selected {
            policy = policy.overridden_by(&Policy::of(&own));
        }
        needs.extend(own.needs);
        of_scripts.push(own.script);
    }
    needs.extend(shared.needs);
    Ok(Declarations { needs, policy, of_scripts })
}
