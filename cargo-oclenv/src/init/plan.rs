//! Decides which files `init` writes, and which of the user's it keeps.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use oclenv::text::{list, normal};
use oclenv::{Host, Need, Version};
use oclenv_templates::KernelExample;

use super::manifest::{LIBRARY, Manifest};
use super::script::EXAMPLE;
use super::{File, Request, Script, dependencies, link_gate, package_name};
use crate::output::file::styled_like;
use crate::project::{
    FINDER_FILE, MANIFEST, NeedsFrom, Neighbours, ScriptSource, finder_asks_pkg_config, finder_version,
};

/// What `init` will do.
#[derive(Default)]
pub struct Plan {
    /// In an order after any part of which a second run finishes the work.
    pub files: Vec<File>,
    /// What the user should know.
    pub notes: Vec<String>,
}

/// The crate that `init` works on, as it is.
struct Crate<'a> {
    host: &'a Host,
    dir: PathBuf,
    is_new: bool,
    manifest: Manifest,
    /// The build script's path in the crate, and its text if it exists.
    script_path: PathBuf,
    script_text: Option<String>,
    /// What that does, if it is one of ours.
    source: Option<ScriptSource>,
}

pub fn plan(host: &Host, request: &Request) -> Result<Plan> {
    let mut krate = Crate::read(host, request)?;
    let old = krate.script()?;
    let new = if request.force && !request.script.needs.is_empty() {
        Script { needs: krate.needs_beside_script(&old), ..Script::default() }.extended_by(&request.script)
    } else {
        old.extended_by(&request.script)
    };
    let has_settings = ["needs", "features", "target"].iter().any(|key| krate.manifest.setting(key).is_some());
    ensure!(has_settings || !new.needs.is_empty(), "name what the crate links, such as opencl@1.2 or cudart");
    if !request.script.needs.is_empty() {
        new.check_needs()?;
    }

    let mut plan = Plan::default();
    krate.add_finder(&mut plan, &new, request.force)?;
    let script = krate.script_file(&mut plan, &old, &new, request.force)?;
    // The sources must go with the script that the crate will have, which may not do all that was asked for.
    let text = script.as_ref().map_or(krate.script_text.clone(), |file| file.text.clone()).unwrap_or_default();
    let example = new.kernel_example().ok().flatten();
    let compiles_kernels = example.is_some_and(|example| text.contains(example.path()));
    if let Some(example) = example.filter(|_| compiles_kernels || !old.compiles_kernels) {
        krate.add_kernel(&mut plan, example);
    }
    let runs_bindgen = ScriptSource::read(&text).is_some_and(|source| source.runs_bindgen);
    krate.add_sources(&mut plan, &old, &Script { compiles_kernels, runs_bindgen, ..new.clone() })?;
    // A manifest must not name a script that is not there. An old script goes last, since it says what to replace.
    let (early, mut last) = if krate.source.is_some() { (None, Vec::from_iter(script)) } else { (script, Vec::new()) };
    plan.files.extend(early);
    if new.is_library_backed && krate.finder_text().is_some() {
        last.push(File { path: krate.finder_path(), text: None, is_ours_to_change: true });
    }

    let neighbours = Neighbours::of(host, &krate.dir)?;
    krate.manifest.claim_links(&neighbours.links)?;
    dependencies::update(host, &mut krate.manifest, &old, &new, request)?;
    krate.update_package(&mut plan, &old, &new)?;
    plan.files.push(krate.manifest.into_file());
    // Cargo refuses to build a crate below a workspace that does not list it, so `cargo new` does the same.
    if let Some(root) = neighbours.unlisting_workspace {
        let mut workspace = Manifest::read(host, &root)?;
        workspace.add_member(&krate.dir)?;
        plan.files.push(workspace.into_file());
    }
    plan.files.extend(last);
    Ok(plan)
}

impl<'a> Crate<'a> {
    fn read(host: &'a Host, request: &Request) -> Result<Crate<'a>> {
        let dir = normal(&host.absolute(&request.dir));
        ensure!(host.is_dir(&dir) || !host.exists(&dir), "{} is not a directory", dir.display());
        let (path, needs) = (dir.join(MANIFEST), &request.script.needs);
        let is_new = !host.exists(&path);
        let manifest = if is_new {
            ensure!(!needs.is_empty(), "name what the new crate links, such as opencl@1.2 or cudart");
            Manifest::new(&path, &package_name(&dir, request.name.as_deref(), &needs[0])?, &description(needs))
        } else {
            ensure!(request.name.is_none(), "--name is for a new crate, and {} exists", path.display());
            Manifest::read(host, &path)?
        };
        let script_path = PathBuf::from(manifest.build_script()?);
        let script_text = host.text(dir.join(&script_path));
        // What a killed run has left in a new crate says nothing about the options of this one.
        let source = script_text.as_deref().filter(|_| !is_new).and_then(ScriptSource::read);
        Ok(Crate { host, dir, is_new, manifest, script_path, script_text, source })
    }

    /// The needs and the options that it has now.
    fn script(&self) -> Result<Script> {
        let (manifest, needs) = (&self.manifest, self.manifest.needs()?);
        let Some(source) = &self.source else { return Ok(Script { needs, ..Script::default() }) };
        let library = manifest.build_dependency(LIBRARY).filter(|_| !source.is_standalone);
        let features = library.and_then(|library| library.get("features")?.as_array());
        let is_enabled = |name| features.is_some_and(|features| features.iter().any(|it| it.as_str() == Some(name)));
        Ok(Script {
            needs,
            is_library_backed: !source.is_standalone,
            is_static: source.is_static || manifest.is_on("static"),
            runs_bindgen: source.runs_bindgen,
            compiles_kernels: source.compiles_kernels || manifest.is_on("kernels"),
            asks_pkg_config: is_enabled("pkg-config")
                || self.finder_text().is_some_and(|it| finder_asks_pkg_config(&it)),
        })
    }

    /// The declared needs that the old script does not link, and that therefore outlive it.
    fn needs_beside_script(&self, old: &Script) -> Vec<Need> {
        let (mut needs, text) = (old.needs.clone(), self.script_text.as_deref().unwrap_or_default());
        match self.source.as_ref().map(|source| source.needs) {
            None => {}
            Some(NeedsFrom::Manifest) => needs.clear(),
            Some(NeedsFrom::Code | NeedsFrom::OldTables) => needs.retain(|need| !text.contains(&format!("\"{need}\""))),
        }
        needs
    }

    fn finder_path(&self) -> PathBuf {
        self.dir.join(&self.script_path).with_file_name(FINDER_FILE)
    }

    /// The module beside the script, if `init` generated it.
    fn finder_text(&self) -> Option<String> {
        self.host.text(self.finder_path()).filter(|text| finder_version(text).is_some())
    }

    fn add_finder(&self, plan: &mut Plan, new: &Script, force: bool) -> Result<()> {
        if new.is_library_backed {
            return Ok(());
        }
        let (path, old) = (self.finder_path(), self.finder_text());
        let ours = env!("CARGO_PKG_VERSION");
        if let Some(version) = old.as_deref().and_then(finder_version) {
            let is_newer = Version::find(version) > Version::find(ours);
            ensure!(force || !is_newer, "{} is of version {version}, and this is {ours}: use that one", path.display());
        }
        let text = styled_like(old.as_deref().unwrap_or_default(), &new.finder());
        plan.files.push(File { path, text: Some(text), is_ours_to_change: old.is_some() });
        Ok(())
    }

    /// The build script to write, or `None` if the user's stays.
    fn script_file(&self, plan: &mut Plan, old: &Script, new: &Script, force: bool) -> Result<Option<File>> {
        let path = self.dir.join(&self.script_path);
        let (Some(source), Some(text), false) = (&self.source, &self.script_text, force) else {
            return Ok(Some(File { path, text: Some(new.text()?), is_ours_to_change: false }));
        };
        let shown = path.display();
        if source.needs != NeedsFrom::Manifest {
            bail!(
                "{shown} states its needs itself: pass --force to replace it with one that reads them from {MANIFEST}"
            );
        }
        let as_written = Script { compiles_kernels: source.compiles_kernels, ..old.clone() };
        if as_written.text().is_ok_and(|generated| text.lines().eq(generated.lines())) {
            let text = Some(styled_like(text, &new.text()?));
            return Ok(Some(File { path, text, is_ours_to_change: true }));
        }
        ensure!(
            source.is_standalone != new.is_library_backed,
            "{shown} has been edited: take `mod oclenv;` out of it and run this again, or pass --force to replace it"
        );
        let missing = Script {
            runs_bindgen: new.runs_bindgen && !source.runs_bindgen,
            compiles_kernels: new.compiles_kernels && !old.compiles_kernels,
            ..new.clone()
        };
        if missing.runs_bindgen || missing.compiles_kernels {
            let main = missing.main()?;
            plan.notes.push(format!(
                "{shown} has been edited, so it stays. Make it do this, and run `init` again:\n\n{main}"
            ));
        }
        Ok(None)
    }

    /// Adds the example's kernel. One that is there already is the user's.
    fn add_kernel(&self, plan: &mut Plan, example: KernelExample) {
        let path = self.dir.join(example.path());
        if !self.host.exists(&path) {
            plan.files.push(File::new(path, example.source()));
        }
    }

    /// Adds a new crate's sources. Those that were written for the old script follow the new one, unless edited.
    fn add_sources(&self, plan: &mut Plan, old: &Script, new: &Script) -> Result<()> {
        let name = self.manifest.field("name").unwrap_or_default();
        if self.is_new {
            plan.files.extend(new.sources(name)?.into_iter().map(|(path, text)| File::new(self.dir.join(path), text)));
            if !self.host.exists(self.dir.join(".gitignore")) {
                plan.files.push(File::new(self.dir.join(".gitignore"), "/target\n".into()));
            }
            return Ok(());
        }
        // The user may have changed the script since the sources were written.
        let mut before = Vec::new();
        for (runs_bindgen, compiles_kernels) in [(false, false), (false, true), (true, false), (true, true)] {
            before.extend(Script { runs_bindgen, compiles_kernels, ..old.clone() }.sources(name).unwrap_or_default());
        }
        let after = new.sources(name).unwrap_or_default();
        let is_generated = |path: &str| {
            let text = self.host.text(self.dir.join(path));
            let mut versions = before.iter().chain(&after).filter(|(own, _)| *own == path);
            text.is_some_and(|text| versions.any(|(_, generated)| text.lines().eq(generated.lines())))
        };
        if self.source.is_none() || !is_generated("src/lib.rs") {
            if new.runs_bindgen && !old.runs_bindgen {
                let line = "include!(concat!(env!(\"OUT_DIR\"), \"/bindings.rs\"));";
                plan.notes.push(format!("the crate gets its bindings with `{line}`"));
            }
            return Ok(());
        }
        let lib = self.host.text(self.dir.join("src/lib.rs")).unwrap_or_default();
        let example = new.kernel_example()?;
        let gets_example = example.is_some_and(|example| !lib.replace('\r', "").contains(example.declaration()));
        if example.is_none() && is_generated(EXAMPLE) {
            plan.files.push(File { path: self.dir.join(EXAMPLE), text: None, is_ours_to_change: true });
        }
        // `lib.rs` goes last, since it tells a second run whether the example is still to be added.
        for (path, text) in after.iter().rev() {
            if is_generated(path) || (*path == EXAMPLE && gets_example && !self.host.exists(self.dir.join(path))) {
                let text = Some(styled_like(&self.host.text(self.dir.join(path)).unwrap_or_default(), text));
                plan.files.push(File { path: self.dir.join(path), text, is_ours_to_change: true });
            }
        }
        Ok(())
    }

    /// Keeps the description and the list of packaged files true, and the crate's own choice of when to link.
    fn update_package(&mut self, plan: &mut Plan, old: &Script, new: &Script) -> Result<()> {
        if self.manifest.field("description") == Some(&description(&old.needs)) {
            self.manifest.describe(&description(&new.needs))?;
        }
        for file in plan.files.iter().filter(|file| file.text.is_some() && !self.host.exists(&file.path)) {
            if let Some(path) = file.path.strip_prefix(&self.dir).ok().and_then(Path::to_str)
                && !self.manifest.include(path)?
            {
                plan.notes.push(format!("`cargo package` needs {path}: see that the workspace's `include` has it"));
            }
        }
        if self.is_new || self.source.is_some() || self.manifest.setting("link").is_some() {
            return Ok(());
        }
        let gate = link_gate::find(self.host, &self.dir.join("src"), &new.needs);
        if let Some(gate) = gate.filter(|gate| self.manifest.has_feature(&gate.feature)) {
            self.manifest.follow_gate(&gate)?;
            let (with, feature) = (if gate.links_with_it { "with" } else { "without" }, gate.feature);
            plan.notes.push(format!("the crate links only {with} its feature `{feature}`, and so does the script"));
        }
        Ok(())
    }
}

fn description(needs: &[Need]) -> String {
    format!("Raw bindings to {}", list(needs.iter().map(Need::name)))
}
