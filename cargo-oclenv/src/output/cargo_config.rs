//! Flags and variables as Cargo's settings, merged into the user's own.

use std::ffi::OsString;
use std::fs;
use std::io::{self};
use std::path::Path;

use anyhow::{Context, Result};
use oclenv::Host;
use oclenv::resolve::{Change, Flags, Resolution, views_dir};
use toml_edit::{Array, DocumentMut, Item, Table, TableLike, Value};

use super::file::styled_like;
use super::flags::rustflags;
use super::literal::carried;

const FORMAT: &str = "cargo-config";

/// The variables that `[env]` can set. It replaces whole values, so lists such as `PATH` are left out.
pub fn variables(resolution: &Resolution) -> Vec<(&'static str, OsString)> {
    let whole = resolution.environment.0.iter().filter_map(|(&name, change)| match change {
        Change::Set(value) => Some((name, value.clone())),
        Change::Unset | Change::List { .. } => None,
    });
    whole.collect()
}

/// The text of `file`, or of an empty configuration, with these settings in it.
pub fn merged(host: &Host, file: Option<&Path>, flags: &Flags, variables: &[(&str, OsString)]) -> Result<String> {
    let original = match file.map(fs::read_to_string) {
        None => Ok(String::new()),
        Some(Err(error)) if error.kind() == io::ErrorKind::NotFound => Ok(String::new()),
        Some(read) => read,
    };
    let merge = || merge(&original?, &views_dir(host).to_string_lossy(), flags, variables);
    merge().with_context(|| format!("cannot merge into {}", file.unwrap_or(Path::new("Cargo's settings")).display()))
}

fn merge(original: &str, views: &str, flags: &Flags, variables: &[(&str, OsString)]) -> Result<String> {
    let mut document: DocumentMut = original.parse()?;
    let groups = rustflags(flags);
    if !groups.is_empty() {
        let array = rustflags_in(&mut document)?;
        for group in groups.iter().rev() {
            let words = group.iter().map(|word| carried(word, FORMAT, &[])).collect::<Result<Vec<_>>>()?;
            if !array.iter().any(|present| present.as_str() == words.last().copied()) {
                words.into_iter().rev().for_each(|word| insert_first(array, word));
            }
        }
    }
    for (name, value) in variables {
        let env = table_in(document.as_table_mut(), "env")?;
        // A value of the user's stays. One that we wrote names a view.
        if env.get(name).is_none_or(|current| current.as_str().is_some_and(|current| current.starts_with(views))) {
            let value = Value::from(carried(value, FORMAT, &[])?);
            match env.get_mut(name).and_then(Item::as_value_mut) {
                Some(current) => {
                    let old = std::mem::replace(current, value);
                    *current.decor_mut() = old.decor().clone();
                }
                None => _ = env.insert(name, value.into()),
            }
        }
    }
    Ok(styled_like(original, &document.to_string()))
}

/// The list that Cargo will read. It takes `build.rustflags` only if no target has any, so that one is never hidden.
fn rustflags_in(document: &mut DocumentMut) -> Result<&mut Array> {
    let has_flags = |item: &Item| item.get("rustflags").is_some();
    let targets = document.get("target").and_then(Item::as_table_like);
    let may_apply =
        |(name, item): (&str, &Item)| has_flags(item) && (name == oclenv::TARGET || name.starts_with("cfg("));
    let uses_build =
        document.get("build").is_some_and(has_flags) && !targets.is_some_and(|targets| targets.iter().any(may_apply));
    let table = match uses_build {
        true => table_in(document.as_table_mut(), "build")?,
        false => table_in(table_in(document.as_table_mut(), "target")?, oclenv::TARGET)?,
    };
    let item = table.entry("rustflags").or_insert(Array::new().into());
    if let Some(Value::String(words)) = item.as_value() {
        let mut array = Array::from_iter(words.value().split_whitespace());
        *array.decor_mut() = words.decor().clone();
        *item = array.into();
    }
    item.as_array_mut().context("`rustflags` is neither a list nor a string")
}

fn table_in<'a>(parent: &'a mut dyn TableLike, key: &str) -> Result<&'a mut dyn TableLike> {
    let mut table = Table::new();
    table.set_implicit(true);
    parent.entry(key).or_insert(table.into()).as_table_like_mut().with_context(|| format!("`{key}` is not a table"))
}

/// Ours go first, so that they win over what an earlier merge left. They are laid out as the list is.
fn insert_first(array: &mut Array, word: &str) {
    let first = array.get(0).and_then(|first| first.decor().prefix()?.as_str()).unwrap_or_default().to_owned();
    let indent = first.rfind('\n').map_or("", |newline| &first[newline..]);
    if let Some(first) = array.get_mut(0).filter(|_| first.is_empty()) {
        first.decor_mut().set_prefix(" ");
    }
    array.insert_formatted(0, Value::from(word).decorated(indent, ""));
}

#[cfg(test)]
mod tests {
    use super::*;

    fn merged(original: &str) -> String {
        let flags = Flags { link_dirs: vec!["/v/a \"b\"".into()], run_path: vec!["/x,y".into()], ..Flags::default() };
        let variables = [("CUDA_HOME", "/v/new".into()), ("CUDA_PATH", "/v/new".into())];
        let once = merge(original, "/v", &flags, &variables).unwrap();
        assert_eq!(merge(&once, "/v", &flags, &variables).unwrap(), once);
        once
    }

    #[test]
    fn comments_and_settings_stay_however_the_file_is_saved() {
        let original = "# mine\n[build]\nrustflags = [\n  # fast\n  \"-Copt-level=3\",\n]\n\n[env]\nCUDA_HOME = \"/own\"\nCUDA_PATH = \"/v/old\" # ours\n";
        let expected = "# mine\n[build]\nrustflags = [\n  '-Lnative=/v/a \"b\"',\n  \"-Clink-arg=-Xlinker\",\n  \"-Clink-arg=-rpath=/x,y\",\n  \
            # fast\n  \"-Copt-level=3\",\n]\n\n[env]\nCUDA_HOME = \"/own\"\nCUDA_PATH = \"/v/new\" # ours\n";
        assert_eq!(merged(original), expected);
        let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
        assert_eq!(merged(&windows(original)), windows(expected));
    }

    #[test]
    fn the_list_that_cargo_reads_is_the_one_that_grows() {
        let both = format!("build.rustflags = '-g'\n[target.{}]\nrustflags = '-C lto'\n", oclenv::TARGET);
        let document: DocumentMut = merged(&both).parse().unwrap();
        assert_eq!(document["build"]["rustflags"].as_str(), Some("-g"));
        let words: Vec<_> = document["target"][oclenv::TARGET]["rustflags"].as_array().unwrap().iter().collect();
        assert_eq!((words.len(), words[3].as_str(), words[4].as_str()), (5, Some("-C"), Some("lto")));
    }
}
