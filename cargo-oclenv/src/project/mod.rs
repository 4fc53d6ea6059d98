//! What a Cargo project needs: what its manifests declare, and what its GPU crates imply.
//!
//! Nothing here changes a file or uses the network.

mod features;
mod graph;
mod neighbours;
mod package;
mod policy;
mod scripts;
mod selection;
mod settings;
mod target;
mod toml;
mod workspace;

use anyhow::{Result, ensure};
use oclenv::rules::{Location, Subject};
use oclenv::text::distinct;
use oclenv::{CargoBuild, Host, Need, Report, Request, Stages};
use serde_json::{Value, json};

pub use neighbours::Neighbours;
pub use policy::Policy;
pub use scripts::{links_in_variables, read_script};
pub use selection::Selection;
pub use workspace::MANIFEST;

use crate::output::lossy;
use features::Built;
use graph::{Graph, UsedCrate};
use settings::{Conditions, Settings};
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
        let Some(workspace) = Workspace::find(here, selection)? else {
            ensure!(!selection.is_given(), "there is no {MANIFEST} in {} or above", here.working_dir().display());
            return Ok(None);
        };
        let target = Target::resolve(here, selection.target.as_deref())?;
        let built = Built::all(&workspace, selection, &target)?;
        let (declared, policy) = read_settings(&workspace, &built, &target)?;
        let Graph { crates, gap } = Graph::of(here, &workspace, &built, selection, &target);
        let host = target.apply_variables(host);
        let has_needs =
            !declared.is_empty() || gap.is_some() || crates.iter().any(|it| !it.used.demands(&host).is_empty());
        ensure!(!has_needs || target.is_linux(), "only builds for Linux can be judged, not {}", target.triple);
        let scripted = scripts::scripted_needs(here, &built, &declared, &crates);
        let build = has_needs.then(|| target.rustc()).transpose()?.map(|rustc| CargoBuild {
            crates: crates.iter().map(|it| it.used.clone()).collect(),
            scripted,
            rustc,
            gap,
        });
        let manifest = workspace.current.root().location();
        Ok(Some(Project { host, policy, build, declared, crates, manifest, is_native: target.is_native() }))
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
        let brought_in = |it: &UsedCrate| match it.through == it.used.name() {
            true => format!("the project uses {}", it.used),
            false => format!("{} brings in {}", it.through, it.used),
        };
        match subject {
            Subject::Project => Some((&self.manifest, "the project's manifest".into())),
            Subject::Crate(index) => self.crates.get(*index).map(|it| (&it.location, brought_in(it))),
            Subject::Need(text) => {
                let is_it = |need: &Need| need.to_string() == *text;
                let declared = self.declared.iter().find(|(need, _)| is_it(need));
                declared.map(|(_, location)| (location, format!("the project needs {text}"))).or_else(|| {
                    let asks = |it: &&UsedCrate| it.used.demands(&self.host).needs.iter().any(|(need, _)| is_it(need));
                    let asker = self.crates.iter().find(asks)?;
                    Some((&asker.location, format!("{}, which needs {text}", brought_in(asker))))
                })
            }
        }
    }
}

/// A path dependency's needs are the project's too, but not what it allows and denies.
fn read_settings(workspace: &Workspace, built: &[Built], target: &Target) -> Result<(Vec<(Need, Location)>, Policy)> {
    let of_members = || {
        let is_enabled = |name: &str| built.iter().any(|built| built.is_selected && built.has(name));
        let members = workspace.members()?;
        Ok(members.iter().flat_map(|it| it.features.keys()).map(|name| (name.clone(), is_enabled(name))).collect())
    };
    let shared = Settings::read(&workspace.root, "workspace", &Conditions { target, features: &of_members })?;
    let (mut needs, mut policy) = (Vec::new(), Policy::of(&shared));
    for built in built {
        let features = || Ok(built.package.features.keys().map(|name| (name.clone(), built.has(name))).collect());
        let own = Settings::read(&built.package.manifest, "package", &Conditions { target, features: &features })?;
        if built.is_selected {
            policy = policy.overridden_by(&Policy::of(&own));
        }
        needs.extend(own.needs);
    }
    needs.extend(shared.needs);
    Ok((needs, policy))
}
