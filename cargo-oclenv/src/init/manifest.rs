//! Edits to a Cargo.toml, which keep its comments, order and line endings.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use oclenv::text::normal;
use oclenv::{Host, Need};
use toml_edit::{Array, DocumentMut, InlineTable, Item, RawString, Table, TableLike, Value, value};

use super::link_gate::LinkGate;
use super::{File, Source};
use crate::names::parse_need;
use crate::output::file::{editable, styled_like, table_at};
use crate::project::{MANIFEST, links_in_variables};

const BUILD_DEPENDENCIES: &str = "build-dependencies";
pub const LIBRARY: &str = "oclenv";
const SETTINGS: [&str; 3] = ["package", "metadata", "oclenv"];

pub struct Manifest {
    path: PathBuf,
    document: DocumentMut,
    original: String,
}

impl Manifest {
    pub fn new(path: &Path, name: &str, description: &str) -> Manifest {
        let fields = [("name", name), ("version", "0.1.0"), ("edition", "2021"), ("description", description)];
        let mut document = DocumentMut::new();
        document["package"] = Table::from_iter(fields).into();
        Manifest { path: path.into(), document, original: String::new() }
    }

    pub fn read(host: &Host, path: &Path) -> Result<Manifest> {
        let bytes = host.read(path).map_err(|error| anyhow!("{} {error}", path.display()))?;
        let original = String::from_utf8(bytes.to_vec()).with_context(|| format!("{} is not UTF-8", path.display()))?;
        let document = editable(path, &original)?;
        Ok(Manifest { path: path.into(), document, original })
    }

    /// The build script's path in the package.
    pub fn build_script(&self) -> Result<&str> {
        let path = self.path.display();
        let Some(package) = self.document.get("package") else {
            bail!("{path} has no [package]: name a member, or a new directory, with --path");
        };
        let edition = package.get("edition").map_or(Some("2015"), Item::as_str);
        ensure!(edition != Some("2015"), "{path} is of edition 2015, and the build script needs 2018 or later");
        let setting = package.get("build");
        ensure!(setting.and_then(Item::as_bool) != Some(false), "{path} turns build scripts off with `build = false`");
        Ok(setting.and_then(Item::as_str).unwrap_or("build.rs"))
    }

    /// Without `links`, dependents get no metadata. Values that differ only in case or dashes share their variables.
    pub fn claim_links(&mut self, taken: &[String]) -> Result<()> {
        let package = self.table(&["package"])?;
        if !package.contains_key("links") {
            let name = package.get("name").and_then(Item::as_str).unwrap_or("gpu").to_owned();
            let mut candidates = [name.clone()].into_iter().chain((2..).map(|number| format!("{name}-{number}")));
            let taken: Vec<_> = taken.iter().map(|links| links_in_variables(links)).collect();
            let free = candidates.find(|links| !taken.contains(&links_in_variables(links)));
            package.insert("links", value(free.expect("the candidates never end")));
        }
        Ok(())
    }

    /// The needs that hold for every feature and target.
    pub fn needs(&self) -> Result<Vec<Need>> {
        let items = self.setting("needs").and_then(Item::as_array).into_iter().flatten();
        let parse = |item: &Value| match item.as_str() {
            Some(text) => parse_need(text).map_err(|error| anyhow!("{}: {error}", self.path.display())),
            None => bail!("{}: `needs` must be an array of strings", self.path.display()),
        };
        items.map(parse).collect()
    }

    /// Makes these the needs. An old one of the same library keeps its place and its comment.
    pub fn set_needs(&mut self, needs: &[Need]) -> Result<()> {
        if needs.is_empty() {
            return Ok(());
        }
        let declared = self.array(&SETTINGS, "needs")?;
        let library_of = |item: &Value| Some(item.as_str()?.parse::<Need>().ok()?.linked_library());
        let is_dropped = |item: &Value| needs.iter().all(|need| library_of(item) != Some(need.linked_library()));
        for need in needs {
            let place = declared.iter().position(|item| library_of(item) == Some(need.linked_library()));
            match place.or_else(|| declared.iter().position(is_dropped)) {
                Some(at) if declared.get(at).and_then(Value::as_str).map(str::parse) == Some(Ok(need.clone())) => {}
                Some(at) => _ = declared.replace(at, need.to_string()),
                None => append(declared, need.to_string()),
            }
        }
        let opening = declared.iter().next().and_then(|first| first.decor().prefix()).cloned();
        declared.retain(|item| !is_dropped(item));
        declared.iter_mut().zip(opening).for_each(|(first, opening)| first.decor_mut().set_prefix(opening));
        Ok(())
    }

    /// A key of `[package.metadata.oclenv]`.
    pub fn setting(&self, key: &str) -> Option<&Item> {
        SETTINGS.iter().try_fold(self.document.as_item(), |table, key| table.get(key))?.get(key)
    }

    /// Whether such a key is `true`.
    pub fn is_on(&self, key: &str) -> bool {
        self.setting(key).and_then(Item::as_bool) == Some(true)
    }

    /// Sets such a key, or takes it away.
    pub fn set(&mut self, key: &str, setting: Option<Value>) -> Result<()> {
        let table = self.table(&SETTINGS)?;
        match setting {
            Some(setting) => *table.entry(key).or_insert(Item::None) = setting.into(),
            None => _ = table.remove(key),
        }
        Ok(())
    }

    /// Has the script link exactly where the crate's own attributes do.
    pub fn follow_gate(&mut self, LinkGate { feature, links_with_it }: &LinkGate) -> Result<()> {
        if *links_with_it {
            self.set("link", Some(false.into()))?;
        }
        self.table(&[&SETTINGS[..], &["features", feature]].concat())?.insert("link", value(*links_with_it));
        Ok(())
    }

    pub fn has_feature(&self, name: &str) -> bool {
        self.document.get("features").is_some_and(|features| features.get(name).is_some())
    }

    /// Has `cargo package` take this file, if the manifest lists what it takes. Gives `false` if it inherits that list.
    pub fn include(&mut self, file: &str) -> Result<bool> {
        let Some(setting) = self.table(&["package"])?.get_mut("include") else { return Ok(true) };
        let Some(listed) = setting.as_array_mut() else { return Ok(false) };
        let pattern = format!("/{file}");
        if listed.iter().all(|item| item.as_str() != Some(&pattern)) {
            append(listed, pattern);
        }
        Ok(true)
    }

    /// A field of `[package]`.
    pub fn field(&self, key: &str) -> Option<&str> {
        self.document.get("package")?.get(key)?.as_str()
    }

    pub fn describe(&mut self, description: &str) -> Result<()> {
        self.table(&["package"])?.insert("description", value(description));
        Ok(())
    }

    pub fn build_dependency(&self, name: &str) -> Option<&Item> {
        self.document.get(BUILD_DEPENDENCIES)?.get(name)
    }

    /// Takes a build dependency away, and its table if nothing else is in that.
    pub fn forget(&mut self, name: &str) {
        let Some(table) = self.document.get_mut(BUILD_DEPENDENCIES).and_then(Item::as_table_like_mut) else { return };
        if table.remove(name).is_some() && table.is_empty() {
            self.document.remove(BUILD_DEPENDENCIES);
        }
    }

    /// Adds a build dependency, unless there is one of that name.
    pub fn depend_on(&mut self, name: &str, version: &str) -> Result<()> {
        self.table(&[BUILD_DEPENDENCIES])?.entry(name).or_insert(value(version));
        Ok(())
    }

    /// Adds features to the build dependency on `oclenv`, if there is one.
    pub fn enable_in_library(&mut self, features: &[&str]) -> Result<()> {
        let Some(dependency) = self.table(&[BUILD_DEPENDENCIES])?.get_mut(LIBRARY) else { return Ok(()) };
        for &feature in features {
            if let Some(version) = dependency.as_str() {
                *dependency = InlineTable::from_iter([("version", version)]).into();
            }
            let table = dependency.as_table_like_mut().context("`oclenv` must be a version or a table")?;
            let enabled = table.entry("features").or_insert(Array::new().into()).as_array_mut();
            let enabled = enabled.context("the `features` of `oclenv` must be an array")?;
            if enabled.iter().all(|item| item.as_str() != Some(feature)) {
                append(enabled, feature.into());
            }
            dependency.as_inline_table_mut().into_iter().for_each(InlineTable::fmt);
        }
        Ok(())
    }

    /// A dependency that is there already stays, unless `force` is set.
    pub fn depend_on_library(&mut self, host: &Host, source: &Source, force: bool) -> Result<()> {
        let mut dependency = match source {
            Source::Version(version) => {
                let is_valid = format!("cuda@{version}").parse::<Need>().is_ok();
                ensure!(is_valid, "`{version}` is not a version requirement");
                InlineTable::from_iter([("version", version)])
            }
            Source::Git(url) => InlineTable::from_iter([("git", url)]),
            Source::Path(dir) => {
                let dir = normal(&host.absolute(dir));
                ensure!(host.exists(dir.join(MANIFEST)), "there is no {MANIFEST} in {}", dir.display());
                InlineTable::from_iter([("version", env!("CARGO_PKG_VERSION")), ("path", &self.relative(&dir)?)])
            }
        };
        dependency.insert("default-features", false.into());
        let table = self.table(&[BUILD_DEPENDENCIES])?;
        if force || !table.contains_key(LIBRARY) {
            *table.entry(LIBRARY).or_insert(Item::None) = dependency.into();
        }
        Ok(())
    }

    pub fn add_member(&mut self, dir: &Path) -> Result<()> {
        let member = self.relative(dir)?;
        append(self.array(&["workspace"], "members")?, member);
        Ok(())
    }

    pub fn into_file(self) -> File {
        let text = styled_like(&self.original, &self.document.to_string());
        File { path: self.path, text: Some(text), is_ours_to_change: !self.original.is_empty() }
    }

    /// `dir` as this manifest names it: from its own directory, unless the two share only the root.
    fn relative(&self, dir: &Path) -> Result<String> {
        let mut above = self.path.ancestors().skip(1).enumerate().filter(|(_, base)| base.parent().is_some());
        let path = above.find_map(|(up, base)| Some(Path::new(&"../".repeat(up)).join(dir.strip_prefix(base).ok()?)));
        let path = path.as_deref().unwrap_or(dir);
        Ok(path.to_str().with_context(|| format!("{} is not UTF-8, as TOML must be", path.display()))?.into())
    }

    fn table(&mut self, keys: &[&str]) -> Result<&mut dyn TableLike> {
        table_at(&mut self.document, keys).with_context(|| self.path.display().to_string())
    }

    fn array(&mut self, table: &[&str], key: &str) -> Result<&mut Array> {
        let wrong = format!("{}: `{key}` must be an array", self.path.display());
        self.table(table)?.entry(key).or_insert(Array::new().into()).as_array_mut().context(wrong)
    }
}

/// In an array of several lines, the item gets a line of its own, and each comment stays beside its item.
fn append(array: &mut Array, item: String) {
    let text = |raw: Option<&RawString>| raw.and_then(RawString::as_str).unwrap_or("").to_owned();
    let decor = array.iter().last().map(|last| last.decor().clone()).unwrap_or_default();
    let (before, end) = (text(decor.prefix()), text(decor.suffix()) + &text(Some(array.trailing())));
    let Some((comments, closing)) = end.rsplit_once('\n') else { return array.push(item) };
    let indent = before.rsplit_once('\n').map_or("    ", |(_, indent)| indent);
    array.iter_mut().last().into_iter().for_each(|last| last.decor_mut().set_suffix(""));
    array.push_formatted(Value::from(item).decorated(format!("{comments}\n{indent}"), ""));
    array.set_trailing_comma(true);
    array.set_trailing(format!("\n{closing}"));
}
