//! Adds to one list of flags, in the form and layout that it has.

use anyhow::{Context, Result, ensure};
use toml_edit::{Array, DocumentMut, Item, Value};

use crate::output::file::table_at;

/// Puts the groups that the list at `key` lacks first, so that they win over what an earlier merge left.
///
/// `inherited` is the string that another file gives the same key, which this file's must then repeat.
pub fn extend(document: &mut DocumentMut, key: &[&str], groups: &[Vec<String>], inherited: Option<&str>) -> Result<()> {
    let Some((name, table)) = key.split_last().filter(|_| !groups.is_empty()) else { return Ok(()) };
    let start = inherited.map_or(Value::from(Array::new()), Value::from);
    let table = table_at(document, table)?;
    if !table.contains_key(name) {
        table.insert(name, start.into());
    }
    let list = table.get_mut(name).and_then(Item::as_value_mut).with_context(|| format!("`{name}` is a table"))?;
    if let Some(text) = list.as_str() {
        let words = Vec::from_iter(text.split_whitespace());
        let mut new = missing(groups, &words).concat();
        let decor = list.decor().clone();
        if let Some(word) = new.iter().find(|word| word.contains(char::is_whitespace)) {
            ensure!(inherited.is_none(), "`{name}` is a string in another file, and no string can carry `{word}`");
            *list = Value::from_iter(new.iter().map(String::as_str).chain(words));
        } else if !new.is_empty() {
            new.push(text.into());
            *list = new.join(" ").trim_end().into();
        }
        *list.decor_mut() = decor;
        return Ok(());
    }
    let array = list.as_array_mut().with_context(|| format!("`{name}` is neither a list nor a string"))?;
    let new = missing(groups, &Vec::from_iter(array.iter().filter_map(Value::as_str))).concat();
    new.iter().rev().for_each(|word| insert_first(array, word));
    Ok(())
}

fn missing(groups: &[Vec<String>], present: &[&str]) -> Vec<Vec<String>> {
    groups.iter().filter(|group| !group.iter().all(|word| present.contains(&word.as_str()))).cloned().collect()
}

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
    use crate::output::file::styled_like;

    fn extended(original: &str, word: &str, inherited: Option<&str>) -> String {
        let extend = |text: &str| {
            let mut document = text.parse().unwrap();
            extend(&mut document, &["build", "rustflags"], &[vec![word.into()]], inherited).unwrap();
            styled_like(text, &document.to_string())
        };
        let once = extend(original);
        assert_eq!(extend(&once), once);
        once
    }

    #[test]
    fn comments_and_layout_stay_however_the_file_is_saved() {
        let original = "# mine\n[build]\nrustflags = [\n  # fast\n  \"-Copt-level=3\",\n]\n";
        let expected = "# mine\n[build]\nrustflags = [\n  '-L/a \"b\"',\n  # fast\n  \"-Copt-level=3\",\n]\n";
        assert_eq!(extended(original, "-L/a \"b\"", None), expected);
        let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
        assert_eq!(extended(&windows(original), "-L/a \"b\"", None), windows(expected));
    }

    #[test]
    fn a_string_stays_one_while_it_can() {
        assert_eq!(extended("build.rustflags = '-g' # a\n", "-L/a", None), "build.rustflags = \"-L/a -g\" # a\n");
        assert_eq!(extended("build.rustflags = '-g'\n", "-L/a b", None), "build.rustflags = [\"-L/a b\", \"-g\"]\n");
        assert_eq!(extended("", "-L/a", Some("-g")), "[build]\nrustflags = \"-L/a -g\"\n");
    }
}
