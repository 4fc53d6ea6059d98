//! Which features and dependencies are enabled in the project's own packages. Their manifests alone say that.

use std::collections::BTreeSet;
use std::rc::Rc;

use anyhow::{Result, bail};

use super::Selection;
use super::graph::{Declarer, Origin};
use super::package::{Dependency, Package};
use super::target::Target;
use super::workspace::Workspace;
use crate::names::suggestion;

/// A selected package, or a dependency of one, as it is built.
pub struct Built {
    pub package: Rc<Package>,
    pub is_selected: bool,
    /// For a package that no path leads to: what brings it in, and the names of all that depend on it.
    pub downloaded: Option<(Origin, BTreeSet<String>)>,
    /// Its features, and every `dep:name` and `name/feature` that they lead to.
    enabled: BTreeSet<String>,
    /// The indexes of its dependencies for this target.
    applicable: Vec<usize>,
}

impl Built {
    /// The selected packages first.
    pub fn all(workspace: &Workspace, selection: &Selection, target: &Target) -> Result<Vec<Built>> {
        let new = |package: Rc<Package>, is_selected: bool| {
            let applies = |dependency: &Dependency| {
                // A key that only Cargo understands is Cargo's to judge.
                dependency.target.as_ref().is_none_or(|key| target.matches(key).unwrap_or(false))
                    && (!dependency.is_dev || is_selected && selection.all_targets)
            };
            let applicable = (0..package.dependencies.len()).filter(|&at| applies(&package.dependencies[at])).collect();
            Built { package, is_selected, downloaded: None, enabled: BTreeSet::new(), applicable }
        };
        let mut all: Vec<_> = workspace.select(selection)?.into_iter().map(|package| new(package, true)).collect();
        enable_selected(&mut all, selection)?;
        let mut pending: Vec<_> = (0..all.len()).collect();
        while let Some(at) = pending.pop() {
            let mut reached = Vec::new();
            for dependency in all[at].dependencies() {
                let Some(dir) = &dependency.path else { continue };
                let mut features = all[at].features_of(dependency);
                features.extend(dependency.has_default_features.then(|| "default".to_owned()));
                reached.extend(workspace.package_in(dir)?.map(|package| (package, features)));
            }
            for (package, features) in reached {
                let known = all.iter().position(|built| Rc::ptr_eq(&built.package, &package));
                all.extend(known.is_none().then(|| new(package, false)));
                let at = known.unwrap_or(all.len() - 1);
                if all[at].enable(features) || known.is_none() {
                    pending.push(at);
                }
            }
        }
        Ok(all)
    }

    /// A downloaded package, with the features that Cargo gives it.
    pub fn of_declarer(declarer: Declarer, workspace: &Workspace) -> Result<Option<Built>> {
        let Declarer { manifest, features, origin, dependents } = declarer;
        Ok(Package::of(manifest.into(), &workspace.root)?.map(|package| Built {
            package: package.into(),
            is_selected: false,
            downloaded: Some((origin, dependents)),
            enabled: BTreeSet::from_iter(features),
            applicable: Vec::new(),
        }))
    }

    pub fn has(&self, feature: &str) -> bool {
        self.enabled.contains(feature)
    }

    /// Its dependencies that are switched on.
    pub fn dependencies(&self) -> impl Iterator<Item = &Dependency> {
        let applicable = self.applicable.iter().map(|&at| &self.package.dependencies[at]);
        applicable.filter(|dependency| !dependency.is_optional || self.has(&format!("dep:{}", dependency.key)))
    }

    /// The features that it asks of a dependency, besides the default ones.
    pub fn features_of(&self, dependency: &Dependency) -> Vec<String> {
        let passed = self.enabled.iter().filter_map(|value| value.split_once('/'));
        let passed = passed.filter(|(key, _)| key.trim_end_matches('?') == dependency.key).map(|(_, feature)| feature);
        dependency.features.iter().cloned().chain(passed.map(str::to_owned)).collect()
    }

    /// Tells whether anything was new.
    fn enable(&mut self, mut values: Vec<String>) -> bool {
        let before = self.enabled.len();
        while let Some(value) = values.pop() {
            if self.enabled.insert(value.clone()) {
                values.extend(self.package.features.get(&value).into_iter().flatten().cloned());
                let is_optional =
                    |key: &str| self.package.dependencies.iter().any(|it| it.key == key && it.is_optional);
                if let Some((key, _)) = value.split_once('/').filter(|(key, _)| is_optional(key)) {
                    values.extend([format!("dep:{key}"), key.to_owned()]);
                }
            }
        }
        self.enabled.len() > before
    }

    /// What a word of `--features` means in this package, if anything.
    fn meaning_of(&self, word: &str) -> Option<String> {
        let package = &self.package;
        match word.split_once('/') {
            Some((key, _)) if package.dependencies.iter().any(|it| it.key == key.trim_end_matches('?')) => Some(word),
            Some((name, feature)) => {
                Some(feature).filter(|it| name == package.name && package.features.contains_key(*it))
            }
            None => Some(word).filter(|word| *word == "default" || package.features.contains_key(*word)),
        }
        .map(str::to_owned)
    }
}

fn enable_selected(selected: &mut [Built], selection: &Selection) -> Result<()> {
    if let Some(word) = selection.features().find(|word| selected.iter().all(|it| it.meaning_of(word).is_none())) {
        let known = selected.iter().flat_map(|built| built.package.features.keys()).map(String::as_str);
        bail!("no selected package has the feature `{word}`{}", suggestion(word, known));
    }
    for built in selected {
        let mut features: Vec<_> = selection.features().filter_map(|word| built.meaning_of(word)).collect();
        features.extend((!selection.no_default_features).then(|| "default".to_owned()));
        features.extend(built.package.features.keys().filter(|_| selection.all_features).cloned());
        built.enable(features);
    }
    Ok(())
}
