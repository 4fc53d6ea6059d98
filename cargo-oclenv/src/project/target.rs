//! The target that is built for, and what Cargo's configuration says about it.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use cfg_expr::targets::{ALL_BUILTINS, get_builtin_target_by_triple};
use cfg_expr::{Expression, Predicate};
use oclenv::Host;
use oclenv::search::linker::Rustc;

use super::config::{Config, ConfigFile};
use super::toolchain::Toolchain;

pub struct Target {
    pub triple: String,
    /// How Cargo calls rustc for it.
    pub rustc: Rustc,
    /// The programs and flags among those that the user chose, rather than a project.
    pub users_settings: Vec<OsString>,
    /// The keys of the `[target]` tables that apply to it, its own triple first.
    tables: Vec<String>,
}

/// Flags, with the file that each comes from.
pub type Flags<'a> = Vec<(String, Option<&'a ConfigFile>)>;

impl Target {
    /// The chosen target, or else the configured one, or else this machine.
    pub fn resolve(host: &Host, config: &Config, chosen: Option<&str>) -> Result<Target> {
        let triple = triple_of(host, config, chosen)?;
        let mut rustc = Rustc { target: triple.clone(), ..Rustc::default() };
        match Toolchain::of_working_dir(host) {
            Some(Toolchain::Named(name)) => rustc.toolchain = Some(name),
            Some(Toolchain::At(dir)) => rustc.program = Some(dir.join("bin/rustc")),
            None => {}
        }
        let mut target = Target { tables: vec![triple.clone()], triple, rustc, users_settings: Vec::new() };
        if let Some(program) = target.program(config, &["build", "rustc"])? {
            target.rustc.program = Some(program);
        }
        // Cargo lets the flags that hold without the `cfg(…)` tables decide which of those apply.
        target.rustc.flags = words(target.rustflags(host, config)?);
        let mut keys = config.keys(&["target"]);
        keys.retain(|key| key.starts_with("cfg(") && target.holds(host, key));
        target.tables.extend(keys.into_iter().map(Into::into));
        let flags = target.rustflags(host, config)?;
        let users = flags.iter().filter(|(_, file)| file.is_some_and(|it| it.is_users));
        target.users_settings.extend(users.map(|(flag, _)| flag.into()));
        target.rustc.flags = words(flags);
        for table in target.tables.clone() {
            if let Some(linker) = target.program(config, &["target", &table, "linker"])? {
                target.rustc.linker = Some(linker);
                break;
            }
        }
        Ok(target)
    }

    /// The program that a key names. It is noted if the user chose it.
    fn program(&mut self, config: &Config, key: &[&str]) -> Result<Option<PathBuf>> {
        let Some((program, is_users)) = config.program(key)? else { return Ok(None) };
        if is_users {
            self.users_settings.push(program.clone().into());
        }
        Ok(Some(program))
    }

    /// Cargo takes these from one source: a variable, the targets' tables, or `[build]`.
    fn rustflags<'a>(&self, host: &Host, config: &'a Config) -> Result<Flags<'a>> {
        if let Some((_, flags)) = flags_in_variable(host, "rustflags") {
            return Ok(flags.into_iter().map(|flag| (flag, None)).collect());
        }
        let of_tables = self.flags_in_tables(config, "rustflags")?;
        if of_tables.is_empty() { config.flags(&["build", "rustflags"]) } else { Ok(of_tables) }
    }

    /// Those in the `[target]` tables that apply. If there are any, Cargo ignores `[build]`.
    pub fn flags_in_tables<'a>(&self, config: &'a Config, kind: &str) -> Result<Flags<'a>> {
        let lists = self.tables.iter().map(|table| config.flags(&["target", table, kind]));
        Ok(lists.collect::<Result<Vec<_>>>()?.concat())
    }

    /// Whether a `cfg(…)` of the configuration holds. rustc is asked only about what the triple does not tell.
    fn holds(&self, host: &Host, key: &str) -> bool {
        let Ok(expression) = Expression::parse(key) else { return false };
        let known = get_builtin_target_by_triple(&self.triple);
        let printed_by_rustc = |line: String| {
            let question = ["--print=cfg".into(), format!("--target={}", self.triple)].into_iter();
            let args = Vec::from_iter(question.chain(self.rustc.cfg_flags()).map(OsString::from));
            let users_rustc = Rustc { program: None, ..self.rustc.clone() };
            match users_rustc.ask(host, &args) {
                Ok(said) => String::from_utf8_lossy(&said).lines().any(|printed| printed == line),
                Err(error) => {
                    host.omit(format_args!("the settings for `{key}`"), error);
                    false
                }
            }
        };
        expression.eval(|predicate| match predicate {
            Predicate::Target(predicate) => known.is_some_and(|target| predicate.matches(target)),
            Predicate::TargetFeature(name) => printed_by_rustc(format!("target_feature=\"{name}\"")),
            Predicate::KeyValue { key, val } => printed_by_rustc(format!("{key}=\"{val}\"")),
            Predicate::Flag(name) => *name == "true" || self.rustc.cfg_flags().contains(&format!("--cfg={name}")),
            _ => false,
        })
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
}

/// The variable that replaces the configured `rustflags` or `rustdocflags`, even if it is empty, and its flags.
pub fn flags_in_variable(host: &Host, kind: &str) -> Option<(String, Vec<String>)> {
    let plain = kind.to_uppercase();
    [(format!("CARGO_ENCODED_{plain}"), '\x1f'), (plain, ' ')].into_iter().find_map(|(name, separator)| {
        let text = host.variable(&name)?.to_string_lossy();
        let flags = text.split(separator).map(str::trim).filter(|flag| !flag.is_empty()).map(Into::into).collect();
        Some((name, flags))
    })
}

fn words(flags: Flags) -> Vec<String> {
    flags.into_iter().map(|(flag, _)| flag).collect()
}

fn triple_of(host: &Host, config: &Config, chosen: Option<&str>) -> Result<String> {
    let is_musl = host.interpreter().is_some_and(|path| path.to_string_lossy().contains("musl"));
    let native = format!("{}-unknown-linux-{}", std::env::consts::ARCH, if is_musl { "musl" } else { "gnu" });
    let key = ["build", "target"];
    let configured = match config.variable(&key) {
        Some(triple) => Some(triple),
        None => words(config.flags(&key)?).into_iter().next(),
    };
    let triple = chosen.or(configured.as_deref()).filter(|&triple| triple != "host-tuple").unwrap_or(&native);
    ensure!(
        chosen.is_none() || triple.ends_with(".json") || triple.split('-').count() > 1,
        "`{triple}` is not a target triple, such as `{native}`"
    );
    Ok(triple.into())
}
