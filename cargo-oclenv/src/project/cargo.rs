//! Asks the user's Cargo about a project, without letting it obey the project's configuration.
//!
//! That configuration can name any program as a compiler or a wrapper. So Cargo runs outside the project, and is told
//! only the settings that say where packages come from, and which of its unstable features are on.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use oclenv::Host;
use oclenv::host::ToolError;
use serde::Deserialize;
use toml_edit::{Key, Value};

use super::Selection;
use super::config::{Config, ConfigFile};
use super::target::Target;
use super::toml::Entry;

/// The settings whose value is a path that starts from their file.
const PATH_KEYS: [&str; 4] = ["directory", "local-registry", "path", "paths"];

pub struct Cargo {
    host: Host,
    /// The arguments that every question has.
    args: Vec<OsString>,
    variables: Vec<(&'static str, OsString)>,
    triple: String,
}

/// The directories of a workspace's members.
pub struct Members {
    pub all: Vec<PathBuf>,
    /// Those that are built if none is named.
    pub default: Vec<PathBuf>,
}

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<PackageInfo>,
    #[serde(default)]
    workspace_default_members: Vec<String>,
}

#[derive(Deserialize)]
pub struct PackageInfo {
    id: String,
    pub name: String,
    pub version: String,
    pub manifest_path: PathBuf,
}

impl Cargo {
    pub fn new(host: &Host, config: &Config, target: &Target, manifest: &Path) -> Cargo {
        let mut args = vec!["--quiet".into(), "--color=never".into(), "--manifest-path".into(), manifest.into()];
        args.extend(settings(host, config).into_iter().flat_map(|setting| ["--config".into(), setting.into()]));
        let users_rustc = target.rustc.program.as_deref().filter(|it| target.users_settings.contains(&it.into()));
        let rustc = host.path_variable("RUSTC").or(users_rustc).and_then(|name| host.which(name));
        // Cargo still reads the file in its home, which may lie in the project. Variables win over that.
        let mut variables = vec![
            ("RUSTC", rustc.map_or("rustc".into(), Into::into)),
            ("RUSTC_WRAPPER", "".into()),
            ("RUSTC_WORKSPACE_WRAPPER", "".into()),
            ("CARGO_ENCODED_RUSTFLAGS", target.rustc.cfg_flags().join("\x1f").into()),
            // It would write to `target`.
            ("CARGO_CACHE_RUSTC_INFO", "0".into()),
        ];
        variables.extend(config.home.iter().map(|home| ("CARGO_HOME", home.into())));
        variables.extend(target.rustc.toolchain_variable());
        Cargo { host: host.clone(), args, variables, triple: target.triple.clone() }
    }

    /// Each package of a build on a line: `DEPTH|FEATURES|NAME vVERSION (SOURCE)`.
    ///
    /// `cargo tree` resolves features as a build does, where `cargo metadata` unites those of the whole workspace.
    pub fn tree(&self, selection: &Selection) -> Result<String> {
        let edges = if selection.all_targets { "--edges=normal,build,dev" } else { "--edges=normal,build" };
        let options = ["--frozen", "--prefix=depth", "--format=|{f}|{p}", edges, "--target", &self.triple];
        self.ask("tree", options.into_iter().map(Into::into).chain(selection.cargo_args()))
    }

    pub fn members(&self) -> Result<Members> {
        let Metadata { packages, workspace_default_members } = self.metadata(&["--no-deps"])?;
        let dir = |package: &PackageInfo| package.manifest_path.with_file_name("");
        let default = packages.iter().filter(|it| workspace_default_members.contains(&it.id)).map(dir).collect();
        Ok(Members { all: packages.iter().map(dir).collect(), default })
    }

    /// Every package that the workspace may build for the target, if they have all been downloaded.
    pub fn packages(&self, selection: &Selection) -> Result<Vec<PackageInfo>> {
        let options = ["--filter-platform", &self.triple, "--all-features"];
        // Optional packages that this build leaves out may never have been downloaded.
        let has_more_features = selection.all_features || selection.features().next().is_some();
        Ok(self.metadata(&options[..if has_more_features { 3 } else { 2 }])?.packages)
    }

    fn metadata(&self, options: &[&str]) -> Result<Metadata> {
        let said =
            self.ask("metadata", ["--frozen", "--format-version=1"].iter().chain(options).map(|&it| it.into()))?;
        Ok(serde_json::from_str(said.lines().next().unwrap_or_default())?)
    }

    fn ask(&self, command: &str, options: impl Iterator<Item = String>) -> Result<String> {
        let name = self.host.path_variable("CARGO").unwrap_or(Path::new("cargo"));
        let cargo = self.host.which(name).context("cargo is not on PATH")?;
        let args = Vec::from_iter([command.into()].into_iter().chain(self.args.clone()).chain(options.map(Into::into)));
        match self.host.ask_rust_tool(&cargo, &args, &self.variables) {
            Ok(output) => Ok(String::from_utf8_lossy(&output).into_owned()),
            Err(ToolError::Failed(_, cause)) => Err(anyhow!("`cargo {command} --frozen` says: {cause}")),
            Err(error) => Err(error.into()),
        }
    }
}

/// The values of `--config` that stand for the files which Cargo does not see, and that undo the `[env]` which it does.
fn settings(host: &Host, config: &Config) -> Vec<String> {
    let mut settings = Vec::new();
    for file in &config.files {
        if file.is_global {
            for entry in file.toml.get(&["env"]).into_iter().flat_map(Entry::entries) {
                let value = Value::from(&*host.variable(entry.key).unwrap_or_default().to_string_lossy());
                let key = format!("env.{}", Key::new(entry.key));
                match entry.item.is_table_like() {
                    true => settings.extend([format!("{key}.value={value}"), format!("{key}.relative=false")]),
                    false => settings.push(format!("{key}={value}")),
                }
            }
            continue;
        }
        for entry in ["source", "patch", "paths", "unstable"].into_iter().filter_map(|key| file.toml.get(&[key])) {
            flatten(file, "", entry, &mut settings);
        }
        // A registry's other settings are its token, and the programs that supply one.
        for registry in file.toml.get(&["registries"]).into_iter().flat_map(Entry::entries) {
            if let Some(index) = registry.get("index") {
                flatten(file, &format!("registries.{}.", Key::new(registry.key)), index, &mut settings);
            }
        }
    }
    settings
}

/// Adds `KEY=VALUE` for each string, switch and array of strings at or below `entry`.
fn flatten(file: &ConfigFile, prefix: &str, entry: Entry, settings: &mut Vec<String>) {
    let key = format!("{prefix}{}", Key::new(entry.key));
    let value = |text: &str| match PATH_KEYS.contains(&entry.key) {
        true => Value::from(&*file.path_of(text).to_string_lossy()),
        false => Value::from(text),
    };
    if let Some(text) = entry.item.as_str() {
        settings.push(format!("{key}={}", value(text)));
    } else if let Some(switch) = entry.item.as_bool() {
        settings.push(format!("{key}={switch}"));
    } else if let Ok(texts) = entry.strings() {
        settings.push(format!("{key}={}", Value::from_iter(texts.into_iter().map(|(text, _)| value(text)))));
    } else {
        entry.entries().for_each(|inner| flatten(file, &format!("{key}."), inner, settings));
    }
}
