//! Where Cargo keeps the manifests of the packages that a project depends on.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use oclenv::Host;

use super::Selection;
use super::cargo::{Cargo, PackageInfo};
use super::settings::TABLE;
use super::workspace::MANIFEST;

/// A package in `Cargo.lock`.
pub struct Locked<'a> {
    pub name: &'a str,
    pub version: &'a str,
    /// Such as `registry+…` or `git+…`. A package that a path leads to has none.
    source: Option<&'a str>,
}

pub struct Sources<'a> {
    host: &'a Host,
    /// The directories of vendored and downloaded crates.
    stores: Vec<PathBuf>,
    cargo: &'a Cargo,
    selection: &'a Selection,
    listed_by_cargo: OnceCell<Vec<PackageInfo>>,
}

impl Locked<'_> {
    /// Cargo writes these three fields first, a line each. Parsing the rest would take most of a check's time.
    pub fn all_in(lock: &str) -> Vec<Locked<'_>> {
        fn field<'a>(line: &'a str, key: &str) -> Option<&'a str> {
            line.strip_prefix(key)?.strip_prefix(" = \"")?.trim_end().strip_suffix('"')
        }
        let lines = Vec::from_iter(lock.lines().chain([""]));
        let packages = lines.windows(3).filter_map(|lines| {
            let (name, version) = (field(lines[0], "name")?, field(lines[1], "version")?);
            Some(Locked { name, version, source: field(lines[2], "source") })
        });
        packages.collect()
    }
}

impl<'a> Sources<'a> {
    pub fn new(host: &'a Host, stores: Vec<PathBuf>, cargo: &'a Cargo, selection: &'a Selection) -> Sources<'a> {
        Sources { host, stores, cargo, selection, listed_by_cargo: OnceCell::new() }
    }

    /// False only for a package that a path leads to, or whose manifest is at hand and declares nothing.
    pub fn may_declare_needs(&self, package: &Locked) -> bool {
        match package.source {
            Some(source) if source.starts_with("git+") => true,
            Some(_) => self.in_stores(package.name, package.version).is_none_or(|path| self.names_our_table(&path)),
            None => false,
        }
    }

    /// Whether a manifest is worth parsing.
    pub fn names_our_table(&self, manifest: &Path) -> bool {
        self.host.read(manifest).map_or(true, |text| memchr::memmem::find(&text, TABLE.as_bytes()).is_some())
    }

    /// The manifest of a package, given its source as `cargo tree` prints it: nothing, a directory or an address.
    pub fn manifest(&self, name: &str, version: &str, source: &str) -> Option<PathBuf> {
        if Path::new(source).is_absolute() {
            return Some(Path::new(source).join(MANIFEST));
        }
        let stored = if source.contains("://") { None } else { self.in_stores(name, version) };
        stored.or_else(|| {
            let packages = self.listed_by_cargo.get_or_init(|| self.cargo.packages(self.selection).unwrap_or_default());
            Some(packages.iter().find(|it| it.name == name && it.version == version)?.manifest_path.clone())
        })
    }

    fn in_stores(&self, name: &str, version: &str) -> Option<PathBuf> {
        // `cargo vendor` leaves the version out of the name of a crate's newest copy.
        let dirs = self.stores.iter().flat_map(|store| [store.join(format!("{name}-{version}")), store.join(name)]);
        dirs.map(|dir| dir.join(MANIFEST)).find(|path| self.host.exists(path))
    }
}
