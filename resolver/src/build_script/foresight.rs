//! What a project's build script will link, worked out without running it.

use std::path::PathBuf;

use super::target::Target;
use super::{BuildScript, Choice, choose, listed};
use crate::{Host, Need};

/// A build script that `init` wrote, or another that is built on [`BuildScript`].
#[derive(Clone, Debug)]
pub struct KnownScript {
    /// What it links, in its own order.
    pub needs: Vec<Need>,
    /// Whether it searches its own list of places, rather than asking the resolver.
    pub is_standalone: bool,
    /// Whether it links archives by default.
    pub is_static: bool,
}

/// A need of a Cargo project, whose library a known script links.
#[derive(Clone, Debug)]
pub struct ScriptedNeed {
    /// The need, as the manifest declares it.
    pub need: Need,
    /// The script.
    pub script: KnownScript,
    /// Whether only such scripts link the library, so that the linker never searches for it.
    pub is_only_scripted: bool,
    /// The selected packages that link the library, but whose programs get no run path to it.
    pub without_run_path: Vec<String>,
}

/// How a script links one library.
pub(crate) struct Foreseen {
    /// The shared library. In a static link, the archive lies beside it.
    pub file: PathBuf,
    pub is_static: bool,
    /// The run path of the programs that get one.
    pub run_path: Vec<PathBuf>,
    /// Whether that is an `RPATH`, which libraries inherit.
    pub is_inherited: bool,
}

impl KnownScript {
    /// Whether it links the library of this need.
    pub fn links(&self, need: &Need) -> bool {
        self.needs.iter().any(|own| own.linked_library() == need.linked_library())
    }
}

impl ScriptedNeed {
    /// What the script does when Cargo builds for `triple` on this machine, unless it finds nothing.
    pub(crate) fn foresee(&self, host: &Host, triple: &str) -> Option<Foreseen> {
        let builder = triple.split_once('-').map(|(_, system)| format!("{}-{system}", std::env::consts::ARCH))?;
        let of_cargo = [("TARGET", triple), ("HOST", &builder), ("OUT_DIR", "unused")];
        let host = host.with_variables(of_cargo.map(|(name, value)| (name.into(), Some(value.into()))));
        let (target, library) = (Target::of(&host).ok()?, self.need.linked_library());
        let script = BuildScript::new(self.script.needs.iter().map(Need::to_string)).statically(self.script.is_static);
        let needs = script.parsed_needs().ok()?;
        // A need that is not met must not hide what is found for the others.
        let from_list = || {
            let mut toolkits = listed::Toolkits::new();
            let libraries = needs.iter().filter_map(|need| listed::find(&target, need, &mut toolkits).ok()).collect();
            Choice { libraries, ..Choice::default() }
        };
        let resolved = (!self.script.is_standalone).then(|| choose(&target, &needs).ok()).flatten();
        let choice = resolved.unwrap_or_else(from_list);
        let found = choice.libraries.iter().find(|found| found.library == library && found.generated.is_none())?;
        Some(Foreseen {
            file: found.file.clone(),
            is_static: target.links_statically(library, script.is_static),
            run_path: script.run_path(&target, &choice).unwrap_or_default(),
            is_inherited: choice.needs_rpath,
        })
    }
}
