//! `[package.metadata.oclenv]` and `[workspace.metadata.oclenv]`.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow};
use oclenv::Need;
use oclenv::rules::Location;

use super::target::Target;
use super::toml::{Entry, TomlFile};
use crate::names::{parse_code, parse_need, suggestion};

/// The version of the table's format, which is also that of a table without `schema`.
const SCHEMA: i64 = 1;
pub const TABLE: &str = "oclenv";
const KEYS: [&str; 6] = ["needs", "features", "target", "allow", "deny", "schema"];
/// The keys of a table for one feature or target.
const CONDITIONAL_KEYS: &[&str] = KEYS.split_at(3).0;

#[derive(Default)]
pub struct Settings {
    /// The needs whose feature and target are selected.
    pub needs: Vec<(Need, Location)>,
    pub allow: Vec<&'static str>,
    pub deny: Vec<&'static str>,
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
        let mut settings = Settings::default();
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
        self.read_needs(table, &KEYS, true, conditions)?;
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

    fn read_needs(&mut self, table: Entry, keys: &[&str], applies: bool, conditions: &Conditions) -> Result<()> {
        for entry in entries_of(table)? {
            match entry.key {
                key if !keys.contains(&key) => {
                    let hint = suggestion(key, keys.iter().copied());
                    return Err(entry.error(format_args!("`{key}` is not one of: {}{hint}", keys.join(", "))));
                }
                "needs" => {
                    for (text, location) in entry.strings()? {
                        let need = parse_need(text).map_err(|error| anyhow!("{location}: {error}"))?;
                        self.needs.extend(applies.then_some((need, location)));
                    }
                }
                "features" => {
                    let features = (conditions.features)()?;
                    for inner in entries_of(entry)? {
                        let is_enabled = is_enabled(&features, inner.key).map_err(|error| inner.error(error))?;
                        self.read_needs(inner, CONDITIONAL_KEYS, applies && is_enabled, conditions)?;
                    }
                }
                "target" => {
                    for inner in entries_of(entry)? {
                        conditions.target.check_spelling(inner.key).map_err(|error| inner.error(error))?;
                        let holds = conditions.target.matches(inner.key).map_err(|error| inner.error(error))?;
                        self.read_needs(inner, CONDITIONAL_KEYS, applies && holds, conditions)?;
                    }
                }
                _ => {}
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
