//! Cargo's configuration: which files Cargo reads, and how their settings combine.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use oclenv::Host;
use oclenv::text::normal;

use super::toml::{Entry, TomlFile};

/// Far more than any project has. It keeps includes that repeat from growing without end.
const MAX_FILES: usize = 1000;

/// The configuration that Cargo has in the working directory.
pub struct Config {
    /// Later files win, and their lists come last.
    pub files: Vec<ConfigFile>,
    /// `$CARGO_HOME`
    pub home: Option<PathBuf>,
    host: Host,
}

pub struct ConfigFile {
    pub toml: TomlFile,
    /// Whether Cargo reads it from any directory, since `$CARGO_HOME` leads to it.
    pub is_global: bool,
    /// Whether it is the user's own, rather than something that came with a project.
    pub is_users: bool,
}

/// One entry of `[env]`.
pub struct Variable<'a> {
    pub name: &'a str,
    pub value: OsString,
    /// Whether it wins over the shell's.
    pub is_forced: bool,
    /// The file that gives its value.
    pub file: &'a ConfigFile,
}

impl Config {
    /// A Cargo home inside `project` may have come with it, as where CI keeps that home in the checkout.
    pub fn read(host: &Host, project: &Path) -> Result<Config> {
        Config::read_from(host, host.working_dir(), project, None)
    }

    /// The configuration that `file` is a part of, or will be once it exists.
    pub fn read_with(host: &Host, file: &Path) -> Result<Config> {
        let (dir, here) = (file.parent().unwrap_or(file), host.working_dir());
        let is_global = cargo_home(host).is_some_and(|home| home == dir);
        let is_seen_from_here = |base: &&Path| is_global || !dir.ends_with(".cargo") || here.starts_with(base);
        let start = dir.parent().filter(|base| !is_seen_from_here(base)).unwrap_or(here);
        let mut config = Config::read_from(host, start, start, Some(file))?;
        if config.files.iter().all(|known| known.toml.path != file) {
            let toml = if host.exists(file) { TomlFile::read(host, file)? } else { TomlFile::empty(file) };
            config.files.push(ConfigFile { toml, is_global: false, is_users: false });
        }
        Ok(config)
    }

    fn read_from(host: &Host, start: &Path, project: &Path, planned: Option<&Path>) -> Result<Config> {
        let home = cargo_home(host);
        let is_home = |dir: &Path| home.as_ref().is_some_and(|home| home == dir || host.same_file(home, dir));
        let mut dirs = Vec::from_iter(start.ancestors().map(|dir| dir.join(".cargo")));
        if !dirs.iter().any(|dir| is_home(dir)) {
            dirs.extend(home.clone());
        }
        let mut files = Vec::new();
        for dir in dirs.iter().rev() {
            let path = file_in(host, dir);
            let with_includes = match planned {
                _ if host.exists(&path) => read_with_includes(host, &path, &mut BTreeSet::new())?,
                Some(planned) if planned == path => vec![TomlFile::empty(&path)],
                _ => continue,
            };
            let is_global = is_home(dir);
            let is_users = is_global && !host.real_path(dir).starts_with(host.real_path(project));
            files.extend(with_includes.into_iter().map(|toml| ConfigFile { toml, is_global, is_users }));
        }
        Ok(Config { files, home, host: host.clone() })
    }

    /// Each file's value for a key.
    pub fn entries<'a>(&'a self, key: &[&str]) -> Vec<(Entry<'a>, &'a ConfigFile)> {
        self.files.iter().filter_map(|file| Some((file.toml.get(key)?, file))).collect()
    }

    /// The keys that a table has in any file, in the order in which Cargo goes through them.
    pub fn keys(&self, table: &[&str]) -> BTreeSet<&str> {
        self.entries(table).into_iter().flat_map(|(table, _)| table.entries()).map(|entry| entry.key).collect()
    }

    /// The variable that stands for a key, such as `CARGO_BUILD_TARGET`.
    pub fn variable(&self, key: &[&str]) -> Option<String> {
        let name = format!("CARGO_{}", key.join("_").to_uppercase().replace(['-', '.'], "_"));
        Some(self.host.variable(&name)?.to_string_lossy().into_owned())
    }

    /// A list of flags, with the file that each comes from. Arrays add up, and a string replaces those before it.
    pub fn flags(&self, key: &[&str]) -> Result<Vec<(String, Option<&ConfigFile>)>> {
        let (entries, mut flags) = (self.entries(key), Vec::new());
        for &(entry, file) in &entries {
            let (first, _) = entries[0];
            if entry.item.is_str() != first.item.is_str() {
                let cause = format!("Cargo cannot combine a string and an array, and `{}` is also set", entry.key);
                return Err(entry.error(format_args!("{cause} at {}", first.location())));
            }
            match entry.item.as_str() {
                Some(text) => flags = text.split_whitespace().map(|word| (word.into(), Some(file))).collect(),
                None => flags.extend(entry.strings()?.into_iter().map(|(word, _)| (word.into(), Some(file)))),
            }
        }
        flags
            .extend(self.variable(key).iter().flat_map(|text| text.split_whitespace()).map(|word| (word.into(), None)));
        Ok(flags)
    }

    /// The program that a key names, and whether the user chose it.
    pub fn program(&self, key: &[&str]) -> Result<Option<(PathBuf, bool)>> {
        if let Some(name) = self.variable(key) {
            return Ok(Some((name.into(), true)));
        }
        let Some((entry, file)) = self.entries(key).pop() else { return Ok(None) };
        let name = entry.item.as_str().ok_or_else(|| entry.error(format_args!("`{}` must be a string", entry.key)))?;
        Ok(Some((if name.contains('/') { file.path_of(name) } else { name.into() }, file.is_users)))
    }

    /// The entries of `[env]`. Each is a string, or a table with a `value`.
    pub fn env(&self) -> Vec<Variable<'_>> {
        let variable = |name| {
            let entries = self.entries(&["env", name]);
            let flag = |key| entries.iter().rev().find_map(|(entry, _)| entry.flag(key)) == Some(true);
            let mut values = entries.iter().rev();
            let (text, file) = values.find_map(|(it, file)| Some((it.item.as_str().or(it.text("value"))?, *file)))?;
            let value = if flag("relative") { file.path_of(text).into() } else { text.into() };
            Some(Variable { name, value, is_forced: flag("force"), file })
        };
        self.keys(&["env"]).into_iter().filter_map(variable).collect()
    }

    /// `host` with the variables of `[env]` that `counts` takes. Cargo sets `LD_LIBRARY_PATH` itself, whatever they say.
    pub fn applied_to(&self, host: &Host, users_settings: Vec<OsString>, counts: impl Fn(&Variable) -> bool) -> Host {
        let mut variables = self.env();
        variables.retain(|it| it.name != "LD_LIBRARY_PATH" && (it.is_forced || host.variable(it.name).is_none()));
        variables.retain(counts);
        let (users, projects): (Vec<_>, Vec<_>) = variables.into_iter().partition(|it| it.file.is_users);
        let host = host.with_variables(users.into_iter().map(|it| (it.name.into(), Some(it.value))));
        host.in_project(projects.into_iter().map(|it| (it.name.into(), it.value)).collect(), users_settings)
    }

    /// The directories in which the sources of vendored and downloaded crates lie.
    pub fn source_dirs(&self) -> Vec<PathBuf> {
        let vendored = self.keys(&["source"]).into_iter().filter_map(|name| {
            let (entry, file) = self.entries(&["source", name, "directory"]).pop()?;
            Some(file.path_of(entry.item.as_str()?))
        });
        vendored.chain(self.home.iter().flat_map(|home| self.host.glob(home, "registry/src/*"))).collect()
    }
}

impl ConfigFile {
    /// A path in a setting. It starts from the directory above the file's own.
    pub fn path_of(&self, text: &str) -> PathBuf {
        self.toml.dir().parent().unwrap_or(Path::new("/")).join(text)
    }
}

/// `$CARGO_HOME`, or its default.
pub fn cargo_home(host: &Host) -> Option<PathBuf> {
    let usual = || Some(host.path_variable("HOME")?.join(".cargo"));
    host.path_variable("CARGO_HOME").map(Path::to_owned).or_else(usual).map(|dir| host.absolute(dir))
}

/// The file that Cargo reads in a `.cargo` directory. The old name wins.
pub fn file_in(host: &Host, dir: &Path) -> PathBuf {
    let old = dir.join("config");
    if host.exists(&old) { old } else { dir.join("config.toml") }
}

/// A file, after those that it includes.
fn read_with_includes(host: &Host, path: &Path, seen: &mut BTreeSet<PathBuf>) -> Result<Vec<TomlFile>> {
    ensure!(seen.insert(path.to_owned()), "{} is included twice, which Cargo refuses", path.display());
    ensure!(seen.len() <= MAX_FILES, "{} is past the limit of {MAX_FILES} included files", path.display());
    let (file, mut files) = (TomlFile::read(host, path)?, Vec::new());
    for (name, is_optional) in file.get(&["include"]).map_or(Ok(Vec::new()), includes)? {
        let included = normal(&file.dir().join(name));
        if !is_optional || host.exists(&included) {
            files.extend(read_with_includes(host, &included, seen)?);
        }
    }
    files.push(file);
    Ok(files)
}

/// The path of each include, and whether it may be missing.
fn includes(entry: Entry<'_>) -> Result<Vec<(&str, bool)>> {
    fn of_table(table: &dyn toml_edit::TableLike) -> Option<(&str, bool)> {
        Some((table.get("path")?.as_str()?, table.get("optional").and_then(|it| it.as_bool()) == Some(true)))
    }
    let includes = match (entry.item.as_array(), entry.item.as_array_of_tables()) {
        (Some(values), _) => values
            .iter()
            .map(|value| value.as_str().map(|path| (path, false)).or_else(|| of_table(value.as_inline_table()?)))
            .collect(),
        (_, Some(tables)) => tables.iter().map(|table| of_table(table)).collect(),
        _ => None,
    };
    includes.ok_or_else(|| entry.error("`include` must be an array of paths, or of tables with a `path`"))
}
