//! The interface for `build.rs`, and the order of the steps.

use super::catalog::Kind;
use super::directives::Directives;
use super::error::BuildError;
use super::linked::Linked;
use super::need::Need;
use super::settings::Settings;
use super::system::{Live, System};
use super::tables::STACKS;
use super::target::{Os, Target};
use super::{headers, run_path, search};

/// Finds GPU libraries for a `build.rs`, and tells Cargo to link exactly those files.
#[derive(Clone, Debug)]
pub struct BuildScript {
    /// `None` if they are to be read from the manifest.
    settings: Option<Settings>,
    is_static: Option<bool>,
    cfg_versions: Vec<[u32; 2]>,
}

impl BuildScript {
    /// Asks for what the package's `Cargo.toml` states under `[package.metadata.oclenv]`.
    pub fn from_manifest() -> BuildScript {
        BuildScript { settings: None, is_static: None, cfg_versions: Vec::new() }
    }

    /// Asks for needs such as `opencl@2.0` or `cublas@12`. A stack stands for its runtime: `cuda` for `cudart`.
    pub fn new(needs: impl IntoIterator<Item = impl Into<String>>) -> BuildScript {
        BuildScript::with_settings(Settings {
            needs: needs.into_iter().map(Into::into).collect(),
            ..Settings::default()
        })
    }

    #[doc(hidden)]
    pub fn with_settings(settings: Settings) -> BuildScript {
        BuildScript { settings: Some(settings), ..BuildScript::from_manifest() }
    }

    /// Links archives, unless a variable such as `CUDART_STATIC=0` says otherwise. Loaders and drivers stay shared.
    pub fn statically(self, is_static: bool) -> BuildScript {
        BuildScript { is_static: Some(is_static), ..self }
    }

    /// Declares one more cfg for each library, such as `cudart_12_4`, which is set from that version on.
    pub fn version_cfg(mut self, major: u32, minor: u32) -> BuildScript {
        self.cfg_versions.push([major, minor]);
        self
    }

    /// Finds the libraries, and prints the directives that link them.
    pub fn link(&self) -> Result<Linked, BuildError> {
        self.run(&Live, true).map(printed)
    }

    /// Gives a program the run path of libraries that a dependency links, since Cargo does not pass that on. Ask for
    /// the needs that the dependency has.
    pub fn add_run_path(&self) -> Result<Linked, BuildError> {
        self.run(&Live, false).map(printed)
    }

    /// Like [`link`](Self::link), but asks `system` for variables and files, and prints nothing.
    pub fn find(&self, system: &dyn System) -> Result<Linked, BuildError> {
        self.run(system, true)
    }

    /// What [`find`](Self::find) would choose. It writes nothing, and so gives no directives.
    pub fn predict(&self, system: &dyn System) -> Result<Linked, BuildError> {
        let target = Target::new(system)?;
        choose(&target, &self.settings(&target)?)
    }

    fn run(&self, system: &dyn System, links: bool) -> Result<Linked, BuildError> {
        let target = Target::new(system)?;
        let settings = self.settings(&target)?;
        let mut linked = choose(&target, &settings)?;
        let mut directives = Directives::new(&target, &linked);
        if links {
            directives.link()?;
            directives.metadata()?;
        }
        let mut other_needs = Vec::new();
        for text in &settings.other_needs {
            other_needs.push(Need::parse(text)?);
        }
        directives.cfgs(&other_needs, &self.cfg_versions);
        directives.run_path()?;
        linked.directives = directives.finish();
        Ok(linked)
    }

    fn settings(&self, target: &Target) -> Result<Settings, BuildError> {
        let mut settings = match &self.settings {
            Some(settings) => settings.clone(),
            None => Settings::of_manifest(target)?,
        };
        settings.is_static = self.is_static.unwrap_or(settings.is_static);
        Ok(settings)
    }
}

fn choose(target: &Target, settings: &Settings) -> Result<Linked, BuildError> {
    let (needs, mut linked) = (parse_needs(&settings.needs)?, Linked::default());
    let is_for_docs = target.exact_variable("DOCS_RS").is_some();
    let links = !settings.is_unlinked && !is_for_docs;
    if links || settings.needs_headers || settings.needs_compiler {
        match find_all(target, settings, &needs, links, &mut linked) {
            Err(_) if is_for_docs => linked = Linked { lacks_sdk: true, ..Linked::default() },
            result => result?,
        }
    }
    if !links {
        linked.libraries.clear();
    } else if target.is_native && target.os == Os::Linux {
        run_path::choose(target, &mut linked)?;
    }
    Ok(Linked { needs, gpus: settings.gpus.clone(), is_for_macos: target.os == Os::Darwin, ..linked })
}

fn find_all(
    target: &Target,
    settings: &Settings,
    needs: &[Need],
    links: bool,
    linked: &mut Linked,
) -> Result<(), BuildError> {
    for stack in STACKS {
        let mut of_stack = Vec::new();
        for need in needs {
            // A toolkit's headers are found through its libraries, and OpenCL's by themselves.
            if need.library.stack == stack.name && (links || need.library.kind != Kind::IcdLoader) {
                of_stack.push(need);
            }
        }
        if !of_stack.is_empty() {
            search::find_stack(target, settings, stack, &of_stack, linked)?;
        }
    }
    let mut unordered = std::mem::take(&mut linked.libraries);
    for need in needs {
        if let Some(index) = unordered.iter().position(|found| found.name == need.library.name) {
            linked.libraries.push(unordered.remove(index));
        }
    }
    headers::choose(target, settings, needs, linked)
}

/// Two needs of one library, as a feature may add to the package's, become one that asks for both ranges.
fn parse_needs(texts: &[String]) -> Result<Vec<Need>, BuildError> {
    let mut needs: Vec<Need> = Vec::new();
    for text in texts {
        let need = Need::parse(text)?;
        match needs.iter_mut().find(|earlier| earlier.library.name == need.library.name) {
            Some(earlier) => earlier.intersect(need)?,
            None => needs.push(need),
        }
    }
    Ok(needs)
}

fn printed(linked: Linked) -> Linked {
    for line in &linked.directives {
        println!("{line}");
    }
    linked
}
