//! What a project's build script will link, worked out by running its finder over the host.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use oclenv_finder::internal::{NvccTargets, Settings, prepare_kernels};

use crate::formats::ld_so::GlibcBuild;
use crate::sdk::nvidia::capability::Capability;
use crate::sdk::nvidia::releases::Release;
use crate::search::linker::Rustc;
use crate::text::distinct;
use crate::{BuildError, BuildScript, Host, Linked, Need};

/// A build script that `init` wrote, or another that is built on [`BuildScript`].
#[derive(Clone, Debug)]
pub struct KnownScript {
    /// Its package's name.
    pub package: String,
    /// Its package's directory.
    pub dir: PathBuf,
    /// What the manifest asks of it, for the features and the target that are built.
    pub settings: Settings,
    /// Whether its finder has the feature `pkg-config`.
    pub asks_pkg_config: bool,
    /// Whether it is a standalone script of 0.1.0, which has a search of its own.
    pub predates_finder: bool,
}

/// A need of a Cargo project, which a known script meets.
#[derive(Clone, Debug)]
pub struct ScriptedNeed {
    /// The need, as the manifest declares it.
    pub need: Need,
    /// The script.
    pub script: Arc<KnownScript>,
    /// Whether only such scripts link the library, so that the linker never searches for it.
    pub is_only_scripted: bool,
    /// The selected packages that link the library, but whose programs get no run path to it.
    pub without_run_path: Vec<String>,
    /// Whether some of the others get only its directories, from the metadata, and so a run path that is not inherited.
    pub is_run_path_relayed: bool,
}

impl KnownScript {
    /// What it finds when Cargo builds with `rustc` on `host`, or how it fails.
    pub(crate) fn predict(&self, host: &Host, rustc: &Rustc) -> Result<Linked, BuildError> {
        let host = self.as_cargo_runs_it(host, rustc);
        let mut linked = BuildScript::with_settings(self.settings.clone()).predict(&host)?;
        if self.settings.needs_compiler
            && host.path_variable("DOCS_RS").is_none()
            && let Some(targets) = prepare_kernels(&host, &linked)?
        {
            check_targets(&targets)?;
        }
        if self.predates_finder {
            as_without_finder(&host, &mut linked);
        }
        Ok(linked)
    }

    /// The same script, with one need alone.
    pub(crate) fn for_need(&self, need: &Need) -> KnownScript {
        let settings = Settings { needs: vec![need.to_string()], ..self.settings.clone() };
        KnownScript { settings, ..self.clone() }
    }

    fn as_cargo_runs_it(&self, host: &Host, rustc: &Rustc) -> Host {
        // On a recorded machine, it is that machine's processor that builds.
        let processor = host.arch().multiarch().split('-').next().unwrap_or_default();
        let builder = format!("{processor}-{}", crate::TARGET.split_once('-').unwrap_or_default().1);
        let of_cargo: [(&str, OsString); 5] = [
            ("TARGET", rustc.target.clone().into()),
            ("HOST", if host.is_live() { crate::TARGET.into() } else { builder.into() }),
            ("OUT_DIR", self.dir.join("target/OUT_DIR").into()),
            ("CARGO_MANIFEST_DIR", self.dir.clone().into()),
            ("CARGO_ENCODED_RUSTFLAGS", rustc.flags.join("\x1f").into()),
        ];
        let mut changes = Vec::from(of_cargo.map(|(name, value)| (name.into(), Some(value))));
        if !self.asks_pkg_config {
            changes.push(("PKG_CONFIG_PATH".into(), None));
        }
        host.repaired(changes)
    }
}

/// nvcc refuses an architecture that is newer than itself, or that it has dropped.
fn check_targets(NvccTargets { release, source, numbers }: &NvccTargets) -> Result<(), BuildError> {
    let Some(release) = release.as_ref().and_then(Release::of) else { return Ok(()) };
    let Some(gpu) = numbers.iter().map(|&number| Capability(number)).find(|&gpu| !release.compiles_for(gpu)) else {
        return Ok(());
    };
    let (version, oldest, newest) = (release.version(), release.oldest_sm, release.newest_sm);
    let error =
        BuildError::new(format!("{source} has {gpu}, and CUDA {version} compiles for sm_{oldest} to sm_{newest}"));
    Err(error.with_help(format!("take {gpu} out of {source}, or use a toolkit that knows it")))
}

/// A script of 0.1.0 puts each shared library's directory in the run path, whatever else that holds.
fn as_without_finder(host: &Host, linked: &mut Linked) {
    let system = GlibcBuild::usual(host.arch()).default_dirs;
    let shared = linked.libraries.iter().filter(|found| found.archives.is_empty() && found.name != "cuda-driver");
    let dirs = shared.filter_map(|found| found.file.parent());
    let dirs = dirs.filter(|dir| !system.iter().any(|known| host.same_file(known, dir)));
    linked.run_path = distinct(dirs.map(Into::into), PathBuf::clone);
    (linked.is_run_path_inherited, linked.pinned_loader) = (false, None);
}
