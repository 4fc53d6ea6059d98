//! Finds the feature on which a crate's own `#[link]` attributes depend. Where the crate links nothing today, its new
//! build script must not ask for an SDK.

use std::path::Path;

use oclenv::{Host, Need};

/// A feature that decides whether a library is linked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LinkGate {
    pub feature: String,
    /// Whether the library is linked with the feature, rather than without it.
    pub links_with_it: bool,
}

/// The gate that all items below `source_dir` have which link one of `needs`, if each need has such an item.
pub fn find(host: &Host, source_dir: &Path, needs: &[Need]) -> Option<LinkGate> {
    let mut attributes = Vec::new();
    for file in host.walk(source_dir).into_iter().flatten().filter(|file| file.extension() == Some("rs".as_ref())) {
        attributes.extend(attributes_of_items(&host.text(file).unwrap_or_default()));
    }
    let mut gates_of_items = Vec::new();
    for need in needs {
        let link = format!("link(name={:?}", need.linked_library().link_name);
        let linking: Vec<_> = attributes.iter().filter(|attributes| attributes.contains(&link)).collect();
        if linking.is_empty() {
            return None;
        }
        for attributes in linking {
            gates_of_items.push(gates_in(attributes, &link));
        }
    }
    gates_of_items.first()?.iter().find(|gate| gates_of_items.iter().all(|gates| gates.contains(gate))).cloned()
}

/// For each item, its attributes as one text without blanks.
fn attributes_of_items(source: &str) -> Vec<String> {
    let (mut items, mut attributes) = (Vec::new(), String::new());
    for line in source.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("//")) {
        let is_in_attribute = attributes.rfind("#[") > attributes.rfind(']');
        if is_in_attribute || line.starts_with("#[") {
            attributes.extend(line.split_whitespace());
        } else if !attributes.is_empty() {
            items.push(std::mem::take(&mut attributes));
        }
    }
    items
}

/// The features in the `cfg`s of an item, and in the `cfg_attr` that holds its only `link`.
fn gates_in(attributes: &str, link: &str) -> Vec<LinkGate> {
    let has_one_link = attributes.matches(link).count() == 1;
    let gate_of = |attribute: &str| {
        let condition = match attribute.strip_prefix("cfg_attr(") {
            Some(condition) if has_one_link && attribute.contains(link) => condition,
            _ => attribute.strip_prefix("cfg(")?,
        };
        let (links_with_it, rest) = match condition.strip_prefix("not(") {
            Some(rest) => (false, rest),
            None => (true, condition),
        };
        let (feature, _) = rest.strip_prefix("feature=\"")?.split_once('"')?;
        Some(LinkGate { feature: feature.into(), links_with_it })
    };
    attributes.split("#[").filter_map(gate_of).collect()
}
