//! Keeps our own entries of `[env]` current, and leaves the user's alone.

use std::ffi::OsStr;
use std::path::Path;

use anyhow::Result;
use oclenv::Host;
use oclenv::resolve::{Change, Resolution};
use oclenv::sdk::catalog::Stack;
use oclenv::text::is_among;
use toml_edit::{DocumentMut, Item, Value};

use super::FORMAT;
use crate::output::file::table_at;
use crate::output::literal::carried;

/// The comment after an entry that a later merge may change.
const MARK: &str = " # set by cargo oclenv";
const OF_OPENCL: &str = "OCL_* OPENCL_* POCL_* RUSTICL_*";

/// The variables that `[env]` can set. It replaces whole values, so lists such as `PATH` are left out.
pub fn of_resolution(resolution: &Resolution) -> Vec<(&'static str, &OsStr)> {
    let whole = resolution.environment.0.iter().filter_map(|(&name, change)| match change {
        Change::Set(value) => Some((name, value.as_os_str())),
        Change::Unset | Change::List { .. } => None,
    });
    whole.collect()
}

/// Whether a merge wrote this entry: it is marked, or names a view or an install.
pub fn is_ours(host: &Host, document: &DocumentMut, name: &str) -> bool {
    let Some(value) = document.get("env").and_then(|env| env.get(name)?.as_value()) else { return false };
    let is_below_data_dir = |text: &str| host.data_dir().is_some_and(|dir| Path::new(text).starts_with(dir));
    value.decor().suffix().and_then(|comment| comment.as_str()) == Some(MARK)
        || value.as_str().is_some_and(is_below_data_dir)
}

/// Sets the resolution's variables, and removes those of an earlier merge that are not needed any more.
pub fn set(
    host: &Host,
    document: &mut DocumentMut,
    resolution: &Resolution,
    is_set_elsewhere: &dyn Fn(&str) -> bool,
) -> Result<()> {
    let wanted = of_resolution(resolution);
    let is_outdated = |(name, item): &(&str, &Item)| {
        let is_gone =
            item.as_str().is_some_and(|text| text.starts_with('/') && !text.contains(':') && !host.exists(text));
        is_ours(host, document, name)
            && wanted.iter().all(|(kept, _)| kept != name)
            && (is_gone || (is_among(OF_OPENCL, name) && resolution.kit(Stack::OpenCl).is_some()))
    };
    let present = document.get("env").and_then(Item::as_table_like).into_iter().flat_map(|env| env.iter());
    for name in Vec::from_iter(present.filter(is_outdated).map(|(name, _)| name.to_owned())) {
        table_at(document, &["env"])?.remove(&name);
    }
    for (name, value) in wanted {
        let (may_change, mut value) = (is_ours(host, document, name), Value::from(carried(value, FORMAT, &[])?));
        // An inline table can hold no comment.
        let is_inline = document.get("env").is_some_and(Item::is_inline_table);
        let env = table_at(document, &["env"])?;
        match env.get_mut(name).map(Item::as_value_mut) {
            Some(Some(current)) if may_change => {
                *value.decor_mut() = current.decor().clone();
                *current = value;
            }
            None if !is_set_elsewhere(name) => {
                env.insert(name, if is_inline { value } else { value.decorated(" ", MARK) }.into());
            }
            _ => {}
        }
    }
    Ok(())
}
