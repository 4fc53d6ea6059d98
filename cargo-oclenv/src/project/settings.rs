//! `[package.metadata.oclenv]` and `[workspace.metadata.oclenv]`.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, ensure};
use oclenv::Need;
use oclenv::rules::Location;
use oclenv_finder::internal::{Settings as ScriptSettings, Switches, is_gpu_name};

use super::target::Target;
use super::toml::{Entry, TomlFile};
use crate::names::{parse_code, parse_need, suggestion};

/// The version of the table's format, which is also that of a table without `schema`.
const SCHEMA: i64 = 1;
pub const TABLE: &str = "oclenv";
const KEYS: [&str; 11] =
    ["needs", "features", "target", "link", "static", "headers", "kernels", "gpus", "allow", "deny", "schema"];
/// The keys of a table for one feature or target.
const CONDITIONAL_KEYS: &[&str] = KEYS.split_at(8).0;
/// The keys that only a package's build script reads.
const SCRIPT_KEYS: &[&str] = CONDITIONAL_KEYS.split_at(3).1;

#[derive(Default)]
pub struct Settings {
    /// The needs whose feature and target are selected.
    pub needs: Vec<(Need, Location)>,
    pub allow: Vec<&'static str>,
    pub deny: Vec<&'static str>,
    /// What the package's build script reads from the same table.
    pub script: ScriptSettings,
    switches: Switches,
    is_of_workspace: bool,
}

/// What the conditions of a table are held against.
pub struct Conditions<'a> {
    pub target: &'a Target,
    /// The features that exist, and whether each is enabled. It is asked only if the table names one.
    pub features: &'a dyn Fn() -> Result<BTreeMap<String, bool>>,
}

impl Settings {
    /// Reads the table below `section`. Mistakes are errors even where their condition does not hold.
    pub fn read(manifest: &TomlFile, section: &str, conditions: &Conditions) -> Result<Settings> {
        let mut settings = Settings { is_of_workspace: section == "workspace", ..Settings::default() };
        for table in manifest.get(&[section, "metadata"]).into_iter().flat_map(Entry::entries) {
            if table.key == TABLE {
                settings.read_table(table, conditions)?;
            } else if strsim::damerau_levenshtein(&table.key.to_lowercase(), TABLE) <= 1 && table.get("needs").is_some()
            {
                return Err(table.error(format_args!("`{}` is not read; did you mean `{TABLE}`?", table.key)));
            }
        }
        Ok(settings)
    }

    fn read_table(&mut self, table: Entry, conditions: &Conditions) -> Result<()> {
        if let Some(schema) = table.get("schema").filter(|schema| schema.item.as_integer() != Some(SCHEMA)) {
            return Err(schema.error(format_args!("this version of cargo-oclenv reads only `schema = {SCHEMA}`")));
        }
        self.read_needs(table, 0, true, conditions)?;
        for (key, codes) in [("allow", &mut self.allow), ("deny", &mut self.deny)] {
            for (text, location) in table.get(key).map_or(Ok(Vec::new()), Entry::strings)? {
                codes.push(parse_code(text).map_err(|error| anyhow!("{location}: {error}"))?);
            }
        }
        match (self.allow.iter().find(|code| self.deny.contains(code)), table.get("deny")) {
            (Some(code), Some(deny)) => Err(deny.error(format_args!("`{code}` is both allowed and denied"))),
            _ => Ok(()),
        }
    }

    /// Reads a table that stands below `depth` conditions. It `applies` if they all hold.
    fn read_needs(&mut self, table: Entry, depth: usize, applies: bool, conditions: &Conditions) -> Result<()> {
        let keys = if depth == 0 { &KEYS } else { CONDITIONAL_KEYS };
        for entry in entries_of(table)? {
            match entry.key {
                key if !keys.contains(&key) => {
                    let hint = suggestion(key, keys.iter().copied());
                    return Err(entry.error(format_args!("`{key}` is not one of: {}{hint}", keys.join(", "))));
                }
                key if SCRIPT_KEYS.contains(&key) => self.read_for_script(entry, depth, applies)?,
                "needs" => {
                    for (text, location) in entry.strings()? {
                        let need = parse_need(text).map_err(|error| anyhow!("{location}: {error}"))?;
                        if applies {
                            self.script.needs.push(need.to_string());
                            self.needs.push((need, location));
                        } else {
                            self.script.other_needs.push(need.to_string());
                        }
                    }
                }
                "features" => {
                    let features = (conditions.features)()?;
                    for inner in entries_of(entry)? {
                        let is_enabled = is_enabled(&features, inner.key).map_err(|error| inner.error(error))?;
                        self.read_needs(inner, depth + 1, applies && is_enabled, conditions)?;
                    }
                }
                "target" => {
                    for inner in entries_of(entry)? {
                        conditions.target.check_spelling(inner.key).map_err(|error| inner.error(error))?;
                        let holds = conditions.target.matches(inner.key).map_err(|error| inner.error(error))?;
                        self.read_needs(inner, depth + 1, applies && holds, conditions)?;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn read_for_script(&mut self, entry: Entry, depth: usize, applies: bool) -> Result<()> {
        let key = entry.key;
        if self.is_of_workspace {
            return Err(entry.error(format_args!("a build script reads `{key}` only from [package.metadata.{TABLE}]")));
        }
        if key != "gpus" {
            let is_on =
                entry.item.as_bool().ok_or_else(|| entry.error(format_args!("`{key}` must be true or false")))?;
            if applies {
                self.switches.set(&mut self.script, key, is_on, depth);
            }
            return Ok(());
        }
        for (gpu, location) in entry.strings()? {
            ensure!(is_gpu_name(gpu), "{location}: `{gpu}` is not a GPU such as sm_80 or gfx90a");
            if applies {
                self.script.gpus.push(gpu.into());
            }
        }
        Ok(())
    }
}

fn entries_of(table: Entry<'_>) -> Result<impl Iterator<Item = Entry<'_>>> {
    match table.item.is_table_like() {
        true => Ok(table.entries()),
        false => Err(table.error(format_args!("`{}` must be a table, such as {{ needs = [\"opencl\"] }}", table.key))),
    }
}

fn is_enabled(features: &BTreeMap<String, bool>, name: &str) -> Result<bool> {
    let unknown = || anyhow!("there is no feature `{name}`{}", suggestion(name, features.keys().map(String::as_str)));
    features.get(name).copied().ok_or_else(unknown)
}
