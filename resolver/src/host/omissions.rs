//! What the host saw and could not look into. A verdict names each of these, so that "ok" covers only what was judged.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::Host;
use crate::fact::struct_fact;
use crate::formats::Overrun;

/// Something that was not judged.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Omission {
    /// What it is, such as `building`.
    pub what: String,
    /// Why it was not judged.
    pub why: String,
}

struct_fact!(Omission { what, why });

/// The omissions of one host and its clones.
#[derive(Default)]
pub(super) struct Omissions {
    noted: Mutex<BTreeSet<Omission>>,
    /// Files are parsed as they are asked about, so one can reach a limit long after it was opened.
    parsed: Mutex<Vec<(PathBuf, Overrun)>>,
}

impl Omissions {
    pub fn add(&self, omission: Omission) {
        self.noted.lock().unwrap().insert(omission);
    }
}

impl Omission {
    fn past_limit(source: impl Display, excess: &str) -> Omission {
        Omission { what: format!("a part of {source}"), why: format!("it has {excess}") }
    }
}

impl Host {
    /// Notes that `what` was not judged.
    pub fn omit(&self, what: impl Display, why: impl Display) {
        self.disk.omissions.add(Omission { what: what.to_string(), why: why.to_string() });
    }

    /// Notes that a file or variable was read only up to a limit. `excess` says what it has too much of.
    pub(crate) fn omit_rest_of(&self, source: impl Display, excess: &str) {
        self.disk.omissions.add(Omission::past_limit(source, excess));
    }

    /// Makes an omission of `file` if its parser ever reaches a limit.
    pub(crate) fn omit_on_overrun(&self, file: &Path, overrun: &Overrun) {
        self.disk.omissions.parsed.lock().unwrap().push((file.to_owned(), overrun.clone()));
    }

    /// All that this host and its clones have left out so far.
    pub fn omissions(&self) -> Vec<Omission> {
        let mut all = self.disk.omissions.noted.lock().unwrap().clone();
        for (file, overrun) in self.disk.omissions.parsed.lock().unwrap().iter() {
            all.extend(overrun.excess().map(|excess| Omission::past_limit(file.display(), excess)));
        }
        Vec::from_iter(all)
    }
}
