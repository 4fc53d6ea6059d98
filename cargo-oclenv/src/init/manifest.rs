//! Edits to a Cargo.toml, which keep its comments, order and line endings.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use oclenv::text::normal;
use oclenv::{Host, Need};
use toml_edit::{Array, DocumentMut, InlineTable, Item, RawString, Table, TableLike, Value, value};

use super::{File, Source};
use crate::output::file::{editable, styled_like, table_at};
use crate::project::{MANIFEST, links_in_variables};

const BUILD_DEPENDENCIES: &str = "build-dependencies";
const LIBRARY: &str = "oclenv";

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

    /// Lets a bare `cargo oclenv check` judge these needs. One of the same name gives way, as do the `replaced` ones.
    pub fn declare(&mut self, needs: &[Need], replaced: &[Need]) -> Result<()> {
        let declared = self.array(&["package", "metadata", "oclenv"], "needs")?;
        let name_of = |item: &Value| Some(item.as_str()?.parse::<Need>().ok()?.name());
        let is_among = |item: &Value, needs: &[Need]| needs.iter().any(|need| name_of(item) == Some(need.name()));
        let is_dropped = |item: &Value| is_among(item, replaced) && !is_among(item, needs);
        for need in needs {
            let place = declared.iter().position(|item| name_of(item) == Some(need.name()));
            match place.or_else(|| declared.iter().position(is_dropped)) {
                Some(at) => _ = declared.replace(at, need.to_string()),
                None => append(declared, need.to_string()),
            }
        }
        let opening = declared.iter().next().and_then(|first| first.decor().prefix()).cloned();
        declared.retain(|item| !is_dropped(item));
        declared.iter_mut().zip(opening).for_each(|(first, opening)| first.decor_mut().set_prefix(opening));
        Ok(())
    }

    /// A field of `[package]`.
    pub fn field(&self, key: &str) -> Option<&str> {
        self.document.get("package")?.get(key)?.as_str()
    }

    pub fn describe(&mut self, description: &str) -> Result<()> {
        self.table(&["package"])?.insert("description", value(description));
        Ok(())
    }

    /// Takes away the dependency of a library-backed script, and its table if nothing else is in that.
    pub fn forget_library(&mut self) {
        let Some(table) = self.document.get_mut(BUILD_DEPENDENCIES).and_then(Item::as_table_like_mut) else { return };
        if table.remove(LIBRARY).is_some() && table.is_empty() {
            self.document.remove(BUILD_DEPENDENCIES);
        }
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
        File { path: self.path, text, is_edit: !self.original.is_empty() }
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
