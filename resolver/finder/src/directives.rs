//! A choice as lines for Cargo. They have one colon, since two are an error in a crate that supports Rust 1.76.

use std::path::PathBuf;

use super::error::BuildError;
use super::link_files;
use super::linked::{FoundLibrary, Linked};
use super::need::Need;
use super::target::{add_once, as_directive_value, Os, Target};
use super::version::Version;

pub struct Directives<'a> {
    target: &'a Target<'a>,
    linked: &'a Linked,
    lines: Vec<String>,
}

impl<'a> Directives<'a> {
    pub fn new(target: &'a Target, linked: &'a Linked) -> Directives<'a> {
        Directives { target, linked, lines: Vec::new() }
    }

    pub fn link(&mut self) -> Result<(), BuildError> {
        if self.linked.libraries.is_empty() {
            return Ok(());
        }
        if self.target.os == Os::Darwin {
            self.put("rustc-link-lib", "framework=OpenCL");
            return Ok(());
        }
        let (dir, libraries) = link_files::write(self.target, &self.linked.libraries)?;
        self.put("rustc-link-search", &format!("native={}", as_directive_value(&dir)?));
        for library in &libraries {
            self.put("rustc-link-lib", library);
        }
        Ok(())
    }

    /// The `DEP_` variables of dependents: the first library's under plain keys, and each library's under its name.
    pub fn metadata(&mut self) -> Result<(), BuildError> {
        if let Some(first) = self.linked.libraries.first() {
            self.describe("", first)?;
        }
        for found in &self.linked.libraries {
            self.describe(&format!("{}_", found.library.identifier), found)?;
        }
        self.put("run_path", &joined(&self.linked.run_path)?);
        Ok(())
    }

    fn describe(&mut self, prefix: &str, found: &FoundLibrary) -> Result<(), BuildError> {
        self.put(&format!("{prefix}root"), as_directive_value(&found.root)?);
        self.put(&format!("{prefix}include"), &joined(&found.include_dirs)?);
        if let (Some(dir), false) = (found.file.parent(), found.is_generated) {
            self.put(&format!("{prefix}lib_dir"), as_directive_value(dir)?);
        }
        if let Some(version) = &found.version {
            self.put(&format!("{prefix}version"), &version.to_string());
        }
        Ok(())
    }

    /// Sets each cfg up to the version that was found. With nothing linked, as on docs.rs, every one is set.
    pub fn cfgs(&mut self, other_needs: &[Need], further: &[[u32; 2]]) {
        for need in &self.linked.needs {
            let version = match self.linked.libraries.iter().find(|found| found.name == need.library.name) {
                Some(found) => found.version.clone(),
                None => Some(Version::series(u32::MAX)),
            };
            self.cfgs_of(need, need.library.cfgs, &version);
            self.cfgs_of(need, further, &version);
        }
        for need in other_needs {
            self.cfgs_of(need, need.library.cfgs, &None);
            self.cfgs_of(need, further, &None);
        }
    }

    fn cfgs_of(&mut self, need: &Need, versions: &[[u32; 2]], found: &Option<Version>) {
        for &[major, minor] in versions {
            let name = format!("{}_{major}_{minor}", need.library.identifier);
            self.put("rustc-check-cfg", &format!("cfg({name})"));
            if *found >= Some(Version::new(major, minor)) {
                self.put("rustc-cfg", &name);
            }
        }
    }

    /// It reaches this package's own programs, tests and examples.
    pub fn run_path(&mut self) -> Result<(), BuildError> {
        if let Some(loader) = &self.linked.pinned_loader {
            link_files::pin(self.target, loader)?;
        }
        if !self.linked.run_path.is_empty() {
            // Unlike `-Wl,`, this keeps a comma in a path.
            self.put("rustc-link-arg", "-Xlinker");
            self.put("rustc-link-arg", &format!("-rpath={}", joined(&self.linked.run_path)?));
        }
        if self.linked.is_run_path_inherited {
            self.put("rustc-link-arg", "-Wl,--disable-new-dtags");
        }
        Ok(())
    }

    /// All lines, with the warnings and with what makes Cargo run the script again.
    pub fn finish(mut self) -> Vec<String> {
        for warning in &self.linked.warnings {
            self.put("warning", &warning.replace("\n", " "));
        }
        for found in &self.linked.libraries {
            if !found.is_generated && self.target.os != Os::Darwin {
                self.target.watch_file(&found.file);
            }
            for archive in &found.archives {
                self.target.watch_file(archive);
            }
        }
        self.lines.append(&mut self.target.reruns.borrow_mut());
        self.lines
    }

    fn put(&mut self, key: &str, value: &str) {
        if !value.is_empty() {
            add_once(&mut self.lines, format!("cargo:{key}={value}"));
        }
    }
}

fn joined(dirs: &[PathBuf]) -> Result<String, BuildError> {
    let mut list = String::new();
    for dir in dirs {
        if !list.is_empty() {
            list.push(if cfg!(windows) { ';' } else { ':' });
        }
        list += as_directive_value(dir)?;
    }
    Ok(list)
}
