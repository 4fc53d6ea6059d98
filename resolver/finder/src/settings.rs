//! `[package.metadata.oclenv]`, as it applies to the features and the target that Cargo builds.

use std::path::Path;

use super::error::BuildError;
use super::target::Target;
use super::toml;

const TABLE: [&str; 3] = ["package", "metadata", "oclenv"];

/// What a crate asks of its build script.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    /// `needs`: the libraries.
    pub needs: Vec<String>,
    /// The needs of the features and targets that are not built. Only their cfgs are declared.
    pub other_needs: Vec<String>,
    /// `link = false`: the crate opens the libraries itself, so they need not be installed.
    pub is_unlinked: bool,
    /// `static`: archives are linked by default.
    pub is_static: bool,
    /// `headers`: a library without its headers will not do.
    pub needs_headers: bool,
    /// `kernels`: a toolkit without its compiler will not do.
    pub needs_compiler: bool,
    /// `gpus`: what to compile kernels for.
    pub gpus: Vec<String>,
}

impl Settings {
    /// The settings of the package that Cargo builds. A table of a feature or a target overrides the one around it.
    pub(super) fn of_manifest(target: &Target) -> Result<Settings, BuildError> {
        let path = target.package_dir.join("Cargo.toml");
        let Some(entries) = target.system.text(&path).and_then(|text| toml::entries(&text)) else {
            return Err(BuildError::cannot("read", &path, &"it is missing or is not TOML"));
        };
        target.watch_file(&path);
        let (mut settings, mut switches) = (Settings::default(), Switches::default());
        for toml::Entry { keys, value } in entries {
            let Some((key, tables)) = keys.split_last() else { continue };
            if tables.len() < TABLE.len() || tables[..TABLE.len()] != TABLE {
                continue;
            }
            let conditions = &tables[TABLE.len()..];
            match (key.as_str(), all_hold(target, conditions)) {
                ("needs", true) => settings.needs.push(value),
                ("needs", false) => settings.other_needs.push(value),
                ("gpus", true) => settings.gpus.push(value),
                (_, true) => switches.set(&mut settings, key, value == "true", conditions.len()),
                (_, false) => {}
            }
        }
        settings.check_stated(&path)?;
        Ok(settings)
    }

    /// Refuses a manifest that has no need at all, since a script that reads it would silently link nothing.
    pub fn check_stated(&self, manifest: &Path) -> Result<(), BuildError> {
        if self.needs.is_empty() && self.other_needs.is_empty() {
            let error = BuildError::new(format!("{} does not tell its build script what to link", manifest.display()));
            return Err(error.with_help("add `needs = [\"opencl\"]` or the like to [package.metadata.oclenv]".into()));
        }
        Ok(())
    }
}

/// Decides between the tables that set the same boolean key: the innermost wins, and of equals the last.
#[derive(Debug, Default)]
pub struct Switches {
    /// How deep the table lies that has set each key.
    depths: [usize; 4],
}

impl Switches {
    /// Applies `key = is_on`, from a table `depth` levels down. Other keys are left to `cargo oclenv check`.
    pub fn set(&mut self, settings: &mut Settings, key: &str, is_on: bool, depth: usize) {
        let (index, field, value) = match key {
            "link" => (0, &mut settings.is_unlinked, !is_on),
            "static" => (1, &mut settings.is_static, is_on),
            "headers" => (2, &mut settings.needs_headers, is_on),
            "kernels" => (3, &mut settings.needs_compiler, is_on),
            _ => return,
        };
        if depth >= self.depths[index] {
            self.depths[index] = depth;
            *field = value;
        }
    }
}

/// Whether keys such as `features`, `cuda`, `target`, `cfg(unix)` all describe this build.
fn all_hold(target: &Target, conditions: &[String]) -> bool {
    let [kind, name, rest @ ..] = conditions else { return conditions.is_empty() };
    let holds = match kind.as_str() {
        "features" => target.of_cargo(&format!("CARGO_FEATURE_{}", name.to_uppercase().replace("-", "_"))).is_some(),
        "target" => *name == target.triple || (name.contains('(') && cfg_holds(target, name)),
        _ => false,
    };
    holds && all_hold(target, rest)
}

/// Evaluates an expression such as `cfg(all(unix, not(target_arch = "x86")))`. Only what the triple tells counts,
/// so a feature or a `--cfg` never holds.
fn cfg_holds(target: &Target, expression: &str) -> bool {
    let Some((function, arguments)) = expression.split_once('(') else {
        let (name, value) = expression.split_once('=').unwrap_or((expression, ""));
        let name = name.trim();
        let is_of_triple =
            matches!(name, "unix" | "windows") || (name.starts_with("target_") && name != "target_feature");
        let (true, Some(values)) = (is_of_triple, target.of_cargo(&format!("CARGO_CFG_{}", name.to_uppercase())))
        else {
            return false;
        };
        return value.is_empty() || format!("\"{values}\"").replace(",", "\" \"").contains(value.trim());
    };
    let (mut any, mut all, mut argument, mut depth) = (false, true, String::new(), 0);
    for character in arguments.chars() {
        if depth == 0 && (character == ',' || character == ')') {
            if !argument.trim().is_empty() {
                let holds = cfg_holds(target, &argument);
                (any, all) = (any || holds, all && holds);
            }
            argument.clear();
            continue;
        }
        depth += i32::from(character == '(') - i32::from(character == ')');
        argument.push(character);
    }
    match function.trim() {
        "any" => any,
        "not" => !any,
        _ => all,
    }
}
