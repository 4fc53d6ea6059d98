//! The target that is built for, and what Cargo's configuration says about it.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use cargo_config2::{Config, PathAndArgs, ResolveOptions};
use cfg_expr::targets::{ALL_BUILTINS, get_builtin_target_by_triple};
use cfg_expr::{Expression, Predicate};
use oclenv::Host;
use oclenv::search::linker::{NO_TOOLCHAIN_DOWNLOAD, Rustc};

pub struct Target {
    pub triple: String,
    config: Config,
}

impl Target {
    /// The chosen target, or else the configured one, or else this machine.
    pub fn resolve(host: &Host, chosen: Option<&str>) -> Result<Target> {
        let is_musl = host.interpreter().is_some_and(|path| path.to_string_lossy().contains("musl"));
        let native = format!("{}-unknown-linux-{}", std::env::consts::ARCH, if is_musl { "musl" } else { "gnu" });
        // rustc is run only to evaluate a `[target.'cfg(…)']` of the configuration.
        let mut rustc = PathAndArgs::new("env");
        rustc.arg(format!("{}={}", NO_TOOLCHAIN_DOWNLOAD.0, NO_TOOLCHAIN_DOWNLOAD.1));
        rustc.arg(host.variable("RUSTC").unwrap_or("rustc".as_ref()));
        let options = ResolveOptions::default().env(host.variables()).host_triple(&native).rustc(rustc);
        let config =
            Config::load_with_options(host.working_dir(), options).context("cannot read Cargo's configuration")?;
        let configured = config.build.target.iter().flatten().next().map(|target| target.triple());
        let triple = chosen.or(configured).filter(|&triple| triple != "host-tuple").unwrap_or(&native).to_owned();
        ensure!(
            chosen.is_none() || triple.ends_with(".json") || triple.split('-').count() > 1,
            "`{triple}` is not a target triple, such as `{native}`"
        );
        Ok(Target { triple, config })
    }

    /// Whether a key of a `target` table, a triple or a `cfg(…)`, stands for this target.
    pub fn matches(&self, key: &str) -> Result<bool> {
        if !key.starts_with("cfg(") {
            return Ok(key == self.triple);
        }
        let expression = Expression::parse(key).map_err(|error| anyhow!("`{key}` is malformed: {}", error.reason))?;
        let known = get_builtin_target_by_triple(&self.triple);
        Ok(expression.eval(|predicate| match predicate {
            Predicate::Target(predicate) => known.is_some_and(|target| predicate.matches(target)),
            _ => false,
        }))
    }

    /// Refuses a key that no target will match. An unknown triple may be newer than our list, so only a near miss is.
    pub fn check_spelling(&self, key: &str) -> Result<()> {
        if key.starts_with("cfg(") || key == self.triple || get_builtin_target_by_triple(key).is_some() {
            return Ok(());
        }
        ensure!(key.contains('-'), "`{key}` is neither a triple, such as `{}`, nor a `cfg(…)`", self.triple);
        let mut triples = ALL_BUILTINS.iter().map(|target| target.triple.as_str());
        match triples.find(|triple| strsim::damerau_levenshtein(key, triple) == 1) {
            Some(near) => Err(anyhow!("there is no target `{key}`; did you mean `{near}`?")),
            None => Ok(()),
        }
    }

    pub fn is_linux(&self) -> bool {
        self.triple.contains("-linux-") && !self.triple.contains("android")
    }

    /// Whether its programs are for this machine's processor.
    pub fn is_native(&self) -> bool {
        get_builtin_target_by_triple(&self.triple).is_none_or(|target| target.arch.as_str() == std::env::consts::ARCH)
    }

    pub fn rustc(&self) -> Result<Rustc> {
        let settings = self.config.target(self.triple.as_str()).context("cannot apply Cargo's configuration")?;
        let flags = settings.rustflags.map_or(Vec::new(), |flags| flags.flags);
        Ok(Rustc { target: self.triple.clone(), linker: settings.linker, flags })
    }

    /// `host` with the variables of `[env]`. Cargo sets `LD_LIBRARY_PATH` itself, whatever that table says.
    pub fn apply_variables(&self, host: &Host) -> Host {
        let settings = self.config.env.iter().filter(|(name, _)| *name != "LD_LIBRARY_PATH");
        let applied = settings.filter(|(name, setting)| setting.force || host.variable(name).is_none());
        host.with_variables(applied.map(|(name, setting)| (name.into(), Some(setting.value.clone()))))
    }

    /// The directories in which the sources of downloaded and vendored crates lie.
    pub fn source_dirs(&self, host: &Host) -> Vec<PathBuf> {
        let vendored = self.config.source.values().filter_map(|source| source.directory.clone());
        vendored
            .chain(self.config.cargo_home().into_iter().flat_map(|home| host.glob(home, "registry/src/*")))
            .collect()
    }
}
