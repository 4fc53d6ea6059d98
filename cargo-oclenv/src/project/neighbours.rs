//! The packages around a crate that is about to get a build script.

use std::path::{Path, PathBuf};

use anyhow::Result;
use oclenv::Host;
use oclenv::text::normal;

use super::Selection;
use super::config::Config;
use super::toml::TomlFile;
use super::workspace::{MANIFEST, Workspace, excludes};

/// The values of `links` that opencl-sys and cust_raw have, which any dependent may bring in.
const WELL_KNOWN_LINKS: [&str; 2] = ["OpenCL", "cuda"];

pub struct Neighbours {
    /// The values of `links` that other packages have.
    pub links: Vec<String>,
    /// The manifest of the workspace above, if it neither lists nor excludes the crate.
    pub unlisting_workspace: Option<PathBuf>,
}

impl Neighbours {
    /// `dir` need not exist.
    pub fn of(host: &Host, dir: &Path) -> Result<Neighbours> {
        let mut neighbours = Neighbours { links: WELL_KNOWN_LINKS.map(Into::into).into(), unlisting_workspace: None };
        let manifest_path = dir.ancestors().map(|dir| dir.join(MANIFEST)).find(|path| host.exists(path));
        let selection = manifest_path.map(Selection::of_manifest);
        let Some(workspace) = selection.map(|it| Workspace::find(host, &it)).transpose()?.flatten() else {
            return Ok(neighbours);
        };
        let (root, members) = (&workspace.root, workspace.members()?);
        let links_of = |manifest: &TomlFile| Some(manifest.get(&["package"])?.text("links")?.to_owned());
        let packages = members.iter().flat_map(|member| &member.dependencies).filter_map(|it| it.path.clone());
        let packages = packages.chain(members.iter().map(|member| member.manifest.dir().to_owned()));
        let manifests = packages.chain(locked_sources(host, root.dir())).map(|dir| dir.join(MANIFEST));
        neighbours.links.extend(manifests.filter_map(|path| links_of(&TomlFile::read(host, &path).ok()?)));

        if let Some(table) = root.get(&["workspace"]) {
            let below = dir.strip_prefix(root.dir()).unwrap_or(dir);
            let lists = |pattern: &String| {
                let pattern = normal(pattern.as_ref());
                pattern.iter().count() == below.iter().count()
                    && pattern.iter().zip(below).all(|(part, name)| oclenv::text::fits(&part.to_string_lossy(), name))
            };
            let is_member = members.iter().any(|member| member.manifest.dir() == dir);
            let is_unlisted = !is_member && !table.list("members")?.iter().any(lists) && !excludes(root, dir)?;
            neighbours.unlisting_workspace = is_unlisted.then(|| root.path.clone());
        }
        Ok(neighbours)
    }
}

/// Where the lock file's packages are, if they have been downloaded or vendored. The file itself records no `links`.
fn locked_sources(host: &Host, root: &Path) -> Vec<PathBuf> {
    let (Ok(lock), Ok(config)) = (TomlFile::read(host, &root.join("Cargo.lock")), Config::read(host, root)) else {
        return Vec::new();
    };
    let packages = lock.get(&["package"]).and_then(|entry| entry.item.as_array_of_tables());
    let names = packages.into_iter().flatten().filter_map(|package| {
        let (name, version) = (package.get("name")?.as_str()?, package.get("version")?.as_str()?);
        Some([format!("{name}-{version}"), name.to_owned()])
    });
    let stores = config.source_dirs();
    names.flatten().flat_map(|name| stores.iter().map(move |store| store.join(&name))).collect()
}
