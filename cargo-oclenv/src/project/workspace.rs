//! Finds the workspace, and the packages that Cargo would select in it. Like Cargo, it removes `..` without looking at links.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Result, anyhow, ensure};
use oclenv::Host;
use oclenv::text::{distinct, fits, normal};

use super::Selection;
use super::cargo::{Cargo, Members};
use super::package::Package;
use super::toml::TomlFile;
use crate::names::suggestion;

pub const MANIFEST: &str = "Cargo.toml";

pub struct Workspace {
    /// The manifest with `[workspace]`, or that of a package which stands alone.
    pub root: Rc<TomlFile>,
    /// The manifest that the command is run for.
    pub current: Rc<TomlFile>,
    /// Without it, members are taken from the manifest as far as that can be done, and a missing one is passed over.
    pub cargo: Option<Rc<Cargo>>,
    members: OnceCell<Option<Members>>,
    host: Host,
    packages: RefCell<HashMap<PathBuf, Option<Rc<Package>>>>,
}

impl Workspace {
    pub fn find(host: &Host, selection: &Selection) -> Result<Option<Workspace>> {
        let manifests_above = |dir: &Path| -> Vec<_> {
            dir.ancestors().map(|dir| dir.join(MANIFEST)).filter(|path| host.exists(path)).collect()
        };
        let named = selection.manifest_path.as_ref().map(|path| normal(&host.absolute(path)));
        let Some(path) = named.or_else(|| manifests_above(host.working_dir()).into_iter().next()) else {
            return Ok(None);
        };
        let current = Rc::new(TomlFile::read(host, &path)?);
        let mut root = current.clone();
        if let Some(dir) = current.get(&["package"]).and_then(|package| package.text("workspace")) {
            root = TomlFile::read(host, &normal(&current.dir().join(dir).join(MANIFEST)))?.into();
        } else if current.get(&["workspace"]).is_none() {
            for path in current.dir().parent().map(manifests_above).unwrap_or_default() {
                let above = TomlFile::read(host, &path)?;
                if above.get(&["workspace"]).is_some() && !excludes(&above, current.dir())? {
                    root = above.into();
                    break;
                }
            }
        }
        let (cargo, members, packages) = Default::default();
        Ok(Some(Workspace { root, current, cargo, members, host: host.clone(), packages }))
    }

    /// The package in a directory, unless its manifest is a virtual one.
    pub fn package_in(&self, dir: &Path) -> Result<Option<Rc<Package>>> {
        let dir = normal(dir);
        if let Some(known) = self.packages.borrow().get(&dir) {
            return Ok(known.clone());
        }
        let manifest = match [&self.current, &self.root].into_iter().find(|manifest| manifest.dir() == dir) {
            Some(manifest) => manifest.clone(),
            None => TomlFile::read(&self.host, &dir.join(MANIFEST))?.into(),
        };
        let package = Package::of(manifest, &self.root)?.map(Rc::new);
        self.packages.borrow_mut().insert(dir, package.clone());
        Ok(package)
    }

    pub fn select(&self, selection: &Selection) -> Result<Vec<Rc<Package>>> {
        if selection.workspace {
            let mut members = self.members()?;
            members.retain(|member| !selection.exclude.iter().any(|spec| member.is_named_by(spec)));
            return Ok(members);
        }
        if !selection.packages.is_empty() {
            let members = self.members()?;
            if let Some(spec) = selection.packages.iter().find(|spec| !members.iter().any(|it| it.is_named_by(spec))) {
                let hint = suggestion(spec, members.iter().map(|member| member.name.as_str()));
                return Err(anyhow!("the workspace of {} has no package `{spec}`{hint}", self.root.path.display()));
            }
            let is_chosen = |member: &Rc<Package>| selection.packages.iter().any(|spec| member.is_named_by(spec));
            return Ok(members.into_iter().filter(is_chosen).collect());
        }
        match self.package_in(self.current.dir())? {
            _ if self.current.get(&["workspace", "default-members"]).is_some() => self.listed("default-members"),
            Some(package) => Ok(vec![package]),
            None => self.members(),
        }
    }

    /// The listed members, the root's own package, and their path dependencies below the root.
    pub fn members(&self) -> Result<Vec<Rc<Package>>> {
        let mut members: Vec<_> =
            self.package_in(self.root.dir())?.into_iter().chain(self.listed("members")?).collect();
        let mut next = 0;
        while let Some(member) = members.get(next).cloned().filter(|_| self.root.get(&["workspace"]).is_some()) {
            for dir in member.dependencies.iter().filter_map(|dependency| dependency.path.as_deref()).map(normal) {
                let is_new = !members.iter().any(|known| known.manifest.dir() == dir);
                if is_new && dir.starts_with(self.root.dir()) && !excludes(&self.root, &dir)? {
                    members.extend(self.package_in(&dir)?);
                }
            }
            next += 1;
        }
        Ok(distinct(members, Rc::as_ptr))
    }

    /// The packages that `members` or `default-members` stands for. Only Cargo knows what its patterns match.
    fn listed(&self, key: &str) -> Result<Vec<Rc<Package>>> {
        let Some(list) = self.root.get(&["workspace", key]) else { return Ok(Vec::new()) };
        let patterns = list.strings()?;
        let is_pattern = |text: &str| text.contains(['*', '?', '[']);
        let mut dirs = Vec::new();
        if patterns.iter().any(|(text, _)| is_pattern(text))
            && let Some(members) = self.members.get_or_init(|| self.cargo.as_ref()?.members().ok())
        {
            dirs = if key == "members" { members.all.clone() } else { members.default.clone() };
            dirs.sort();
        } else {
            for (pattern, location) in patterns {
                let mut matches = self.host.glob(self.root.dir(), pattern.trim_end_matches('/'));
                matches.retain(|dir| self.host.exists(dir.join(MANIFEST)));
                let is_missing = matches.is_empty() && !is_pattern(pattern) && self.cargo.is_some();
                ensure!(!is_missing, "{location}: the member `{pattern}` has no {MANIFEST}");
                if pattern.contains(['?', '[']) || pattern.contains("**") {
                    self.host.omit(format_args!("the members `{pattern}`"), "Cargo could not list them");
                }
                matches.sort();
                for dir in matches {
                    if !excludes(&self.root, &dir)? {
                        dirs.push(dir);
                    }
                }
            }
        }
        dirs.iter().filter_map(|dir| self.package_in(dir).transpose()).collect()
    }
}

impl Package {
    /// Whether `-p SPEC` selects it.
    fn is_named_by(&self, spec: &str) -> bool {
        fits(spec.split('@').next().unwrap_or(spec), &self.name)
    }
}

/// A member that is listed by its own path stays one, even below an excluded directory.
pub(super) fn excludes(root: &TomlFile, dir: &Path) -> Result<bool> {
    let holds = |key| -> Result<bool> {
        let entries = root.get(&["workspace"]).map_or(Ok(Vec::new()), |table| table.list(key))?;
        Ok(entries.iter().any(|entry| dir.starts_with(normal(&root.dir().join(entry)))))
    };
    Ok(holds("exclude")? && !holds("members")?)
}
