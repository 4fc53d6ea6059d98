//! Changes to environment variables. Whatever they do not name stays as it is.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::view;
use crate::Host;
use crate::search::headers::SYSTEM_HEADERS;
use crate::text::join;

/// What happens to one variable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    /// It gets this value.
    Set(OsString),
    /// It is removed.
    Unset,
    /// It is a colon-separated list, whose other entries stay.
    List {
        /// The entries that go first, in order.
        first: Vec<PathBuf>,
        /// The entries that go last, unless the list has them.
        last: Vec<PathBuf>,
        /// The entries that are taken out.
        removed: Vec<PathBuf>,
    },
}

/// The changes, by variable.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Environment(pub BTreeMap<&'static str, Change>);

impl Environment {
    pub(super) fn set(&mut self, name: &'static str, value: impl Into<OsString>) {
        self.0.insert(name, Change::Set(value.into()));
    }

    /// Sets a variable that is the user's to choose, unless they have.
    pub(super) fn suggest(&mut self, host: &Host, name: &'static str, value: impl Into<OsString>) {
        if host.path_variable(name).is_none_or(|current| host.is_in_view(current)) {
            self.set(name, value);
        }
    }

    /// Lets compilers find a view's headers first.
    ///
    /// They count as the system's, so that nobody gets warnings about them, unless `CPATH` has rivals to beat.
    pub(super) fn add_headers(&mut self, host: &Host, dir: &Path) {
        let names = host.list(dir).unwrap_or_default();
        let has_rival =
            |entry: &PathBuf| names.iter().any(|name| !host.surely_lacks(entry, name) && host.exists(entry.join(name)));
        if host.list_variable("CPATH").iter().any(has_rival) {
            self.prepend("CPATH", dir);
        } else {
            SYSTEM_HEADERS.into_iter().for_each(|name| self.prepend(name, dir));
        }
    }

    /// Whether one of these lists gains an entry in `dir`.
    pub(super) fn lists(&self, names: &[&str], dir: &Path) -> bool {
        names.iter().any(|name| match self.0.get(name) {
            Some(Change::List { first, .. }) => first.iter().any(|entry| entry.starts_with(dir)),
            _ => false,
        })
    }

    pub(super) fn unset(&mut self, name: &'static str) {
        self.0.insert(name, Change::Unset);
    }

    pub(super) fn prepend(&mut self, name: &'static str, entry: impl Into<PathBuf>) {
        let (entry, [first, ..]) = (entry.into(), self.list(name));
        first.retain(|earlier| *earlier != entry);
        first.insert(0, entry);
    }

    pub(super) fn append(&mut self, name: &'static str, entry: &Path) {
        let [_, last, _] = self.list(name);
        last.retain(|earlier| earlier != entry);
        last.push(entry.into());
    }

    pub(super) fn remove(&mut self, name: &'static str, entry: &Path) {
        let [first, _, removed] = self.list(name);
        first.retain(|earlier| earlier != entry);
        removed.extend((!removed.iter().any(|earlier| earlier == entry)).then(|| entry.to_owned()));
    }

    fn list(&mut self, name: &'static str) -> [&mut Vec<PathBuf>; 3] {
        match self.0.entry(name).or_insert(Change::List { first: Vec::new(), last: Vec::new(), removed: Vec::new() }) {
            Change::List { first, last, removed } => [first, last, removed],
            _ => unreachable!("{name} is used both as a list and as one value"),
        }
    }

    /// Each changed variable's new value on `host`, or `None` if it is unset.
    pub fn values(&self, host: &Host) -> Vec<(&'static str, Option<OsString>)> {
        let value = |name, change: &Change| match change {
            Change::Set(value) => Some(value.clone()),
            Change::Unset => None,
            Change::List { first, last, removed } => {
                let mut kept = host.list_variable(name);
                if name == "PATH" && host.variable(name).is_none() {
                    kept = crate::text::split(crate::host::DEFAULT_PATH.as_ref(), b":").collect();
                }
                kept.retain(|entry| !first.contains(entry) && !removed.contains(entry));
                let mut entries: Vec<_> = first.iter().chain(&kept).collect();
                entries.extend(last.iter().filter(|entry| !first.contains(entry) && !kept.contains(entry)));
                // Views of different kinds have one order, however often and in whatever order they are applied.
                let views = entries.iter().take_while(|entry| view::kind_at(host, entry).is_some()).count();
                entries[..views]
                    .sort_by_key(|entry| view::kind_at(host, entry).map(|kind| (kind != view::LIBRARIES, kind)));
                Some(join(entries)).filter(|list| !list.is_empty())
            }
        };
        self.0.iter().map(|(&name, change)| (name, value(name, change))).collect()
    }

    /// `host` with these changes made.
    pub fn applied_to(&self, host: &Host) -> Host {
        host.repaired(self.values(host).into_iter().map(|(name, value)| (name.into(), value)))
    }

    /// The paths that the changes bring in.
    pub(super) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.values().flat_map(|change| match change {
            Change::Set(value) => vec![Path::new(value)],
            Change::Unset => Vec::new(),
            Change::List { first, last, .. } => first.iter().chain(last).map(PathBuf::as_path).collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn changes_keep_other_entries_and_do_nothing_the_second_time() {
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..300 {
            let mut entry = || PathBuf::from(format!("/{}", random.u8(0..6)));
            let before = [entry(), entry(), entry()];
            let (added, removed) = (entry(), entry());
            let mut changes = Environment::default();
            changes.remove("LIST", &removed);
            changes.prepend("LIST", &added);
            let once = changes.applied_to(&Host::live().with_variables([("LIST".into(), Some(join(&before)))]));
            let others = before.iter().filter(|entry| **entry != added && **entry != removed);
            assert_eq!(once.list_variable("LIST"), [&added].into_iter().chain(others).cloned().collect::<Vec<_>>());
            assert_eq!(changes.applied_to(&once).variable("LIST"), once.variable("LIST"));
        }
    }
}
