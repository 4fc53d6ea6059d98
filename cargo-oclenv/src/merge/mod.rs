//! Adds flags and variables to Cargo's configuration, so that rustc gets all that it got before, and ours.

mod flags;
mod variables;

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use oclenv::Host;
use oclenv::resolve::{Flags, Resolution};
use oclenv::text::normal;
use toml_edit::DocumentMut;

pub use variables::of_resolution as variables;

use crate::output::file::{editable, styled_like};
use crate::output::flags::rustflags;
use crate::output::literal::carried;
use crate::project::MANIFEST;
use crate::project::config::{self, Config, ConfigFile};
use crate::project::target::{Target, flags_in_variable};
use crate::project::toml::{Entry, TomlFile};

const FORMAT: &str = "cargo-config";
/// Doctests are linked with rustdoc's flags alone.
const KINDS: [&str; 2] = ["rustflags", "rustdocflags"];

/// A file of Cargo's configuration, among the others that Cargo reads with it.
pub struct Destination {
    pub path: PathBuf,
    original: String,
    document: DocumentMut,
    config: Config,
    target: Target,
}

/// How a list of flags is written. Cargo refuses to combine the two.
#[derive(PartialEq)]
enum Form {
    Array,
    Text,
}

/// The settings by themselves, as the text of a new file.
pub fn standalone(host: &Host, flags: &Flags, resolution: &Resolution) -> Result<String> {
    let mut document = DocumentMut::new();
    for kind in KINDS {
        flags::extend(&mut document, &["target", oclenv::TARGET, kind], &groups(flags)?, None)?;
    }
    variables::set(host, &mut document, resolution, &|_| false)?;
    Ok(document.to_string())
}

impl Destination {
    /// The named file, or else the one that Cargo reads in `.cargo`.
    pub fn open(host: &Host, named: Option<&Path>) -> Result<Destination> {
        let path = normal(&host.absolute(named.map_or_else(|| config::file_in(host, ".cargo".as_ref()), Into::into)));
        let dir = path.with_file_name("");
        let read_instead = config::file_in(host, &dir);
        ensure!(
            !path.ends_with(".cargo/config.toml") || read_instead == path || host.same_file(&read_instead, &path),
            "Cargo ignores {}, since {} exists. Merge into that one",
            path.display(),
            read_instead.display()
        );
        let original = match fs::read_to_string(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
            read => read.with_context(|| format!("cannot read {}", path.display()))?,
        };
        let document = editable(&path, &original)?;
        let config = Config::read_with(host, &path).context("cannot read Cargo's configuration")?;
        let target = Target::resolve(host, &config, None)?;
        let triple = &target.triple;
        ensure!(
            target.is_linux() && target.is_native(),
            "the flags are for this machine, and Cargo builds for {triple}"
        );
        Ok(Destination { path, original, document, config, target })
    }

    /// `host` as a build will find it in any shell: with the user's own `[env]`, and without an earlier repair.
    pub fn host_to_repair(&self, host: &Host) -> Host {
        let repairs = host.variables().filter(|(_, value)| host.is_in_view(value.as_ref()));
        let repairs = repairs.filter(|(_, value)| !value.as_encoded_bytes().contains(&b':'));
        let shell = host.with_variables(Vec::from_iter(repairs.map(|(name, _)| (name.to_owned(), None))));
        let is_users = |variable: &config::Variable| {
            variable.file.toml.path != self.path || !variables::is_ours(host, &self.document, variable.name)
        };
        self.config.applied_to(&shell, self.target.users_settings.clone(), is_users)
    }

    /// The file's new text, and what the user should know about it.
    pub fn merged(mut self, host: &Host, flags: &Flags, resolution: &Resolution) -> Result<(String, Vec<String>)> {
        let (groups, mut notes) = (groups(flags)?, Vec::new());
        for kind in KINDS.into_iter().filter(|_| !groups.is_empty()) {
            let nested = self.nested_lists(host, kind);
            let key = self.list_for(kind, &nested)?;
            let key = Vec::from_iter(key.iter().map(String::as_str));
            let mut inherited = self.string_elsewhere(&key, &mut notes)?;
            if key[0] == "build" && nested.contains(&Form::Text) {
                inherited.get_or_insert_default();
            }
            flags::extend(&mut self.document, &key, &groups, inherited.as_deref())?;
            if let Some((name, _)) = flags_in_variable(host, kind) {
                notes.push(format!("{name} is set, so in this shell Cargo ignores the configured {kind}"));
            }
        }
        let is_set_elsewhere =
            |name: &str| self.config.entries(&["env", name]).iter().any(|(_, file)| file.toml.path != self.path);
        variables::set(host, &mut self.document, resolution, &is_set_elsewhere)?;
        Ok((styled_like(&self.original, &self.document.to_string()), notes))
    }

    /// The key of the list to add to, so that no flag is switched off.
    fn list_for(&self, kind: &str, nested: &[Form]) -> Result<Vec<String>> {
        let (config, triple) = (&self.config, self.target.triple.as_str());
        let in_table = |table: &str| vec!["target".into(), table.into(), kind.into()];
        if self.target.flags_in_tables(config, kind)?.is_empty() {
            // Flags in a target's table would switch off those of `[build]`, in every file and project.
            let is_global = config.files.iter().any(|file| file.is_global && file.toml.path == self.path);
            if is_global || !nested.is_empty() || !config.flags(&["build", kind])?.is_empty() {
                return Ok(vec!["build".into(), kind.into()]);
            }
            return Ok(in_table(triple));
        }
        // A `cfg(…)` table adds to the others. The triple's could clash with a string, or change which others apply.
        let of_triple = config.entries(&["target", triple, kind]);
        let is_extensible = |(entry, file): &(Entry, &ConfigFile)| !entry.item.is_str() || file.toml.path == self.path;
        if kind == "rustdocflags" || (!of_triple.is_empty() && of_triple.iter().all(is_extensible)) {
            return Ok(in_table(triple));
        }
        Ok(in_table(&format!("cfg(all(target_os = \"linux\", target_arch = \"{}\"))", std::env::consts::ARCH)))
    }

    /// The form of each `[build]` list in the configuration of a package further down, such as a workspace's member.
    fn nested_lists(&self, host: &Host, kind: &str) -> Vec<Form> {
        let Some(base) = self.path.parent().filter(|dir| dir.ends_with(".cargo")).and_then(Path::parent) else {
            return Vec::new();
        };
        if !host.exists(base.join(MANIFEST)) {
            return Vec::new();
        }
        let dirs = ["*/.cargo", "*/*/.cargo"].into_iter().flat_map(|pattern| host.glob(base, pattern));
        let files = dirs.filter_map(|dir| TomlFile::read(host, &config::file_in(host, &dir)).ok());
        let form =
            |file: TomlFile| Some(if file.get(&["build", kind])?.item.is_str() { Form::Text } else { Form::Array });
        files.filter_map(form).collect()
    }

    /// The flags that another file gives this key as a string. Cargo cannot combine that with an array, and a second
    /// string replaces it. So this file's must be a string too, and repeat them.
    fn string_elsewhere(&self, key: &[&str], notes: &mut Vec<String>) -> Result<Option<String>> {
        let mut others = self.config.entries(key);
        others.retain(|(_, file)| file.toml.path != self.path);
        let Some((text, entry, file)) = others.pop().and_then(|(it, file)| Some((it.item.as_str()?, it, file))) else {
            return Ok(None);
        };
        let rank = |path: &Path| self.config.files.iter().position(|file| file.toml.path == path);
        let (name, place) = (key.join("."), entry.location());
        ensure!(
            rank(&file.toml.path) < rank(&self.path),
            "the string `{name}` at {place} would replace the merged flags. Merge into that file, or make it an array"
        );
        if !self.config.entries(key).iter().any(|(_, file)| file.toml.path == self.path) {
            notes.push(format!("`{name}` repeats the flags of {place}, since Cargo does not add up strings"));
        }
        Ok(Some(text.into()))
    }
}

/// rustc's arguments, in groups that go together.
fn groups(flags: &Flags) -> Result<Vec<Vec<String>>> {
    let texts = |group: &Vec<_>| group.iter().map(|word| Ok(carried(word, FORMAT, &[])?.to_owned())).collect();
    rustflags(flags).iter().map(texts).collect()
}
