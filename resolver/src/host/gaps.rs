//! What a snapshot is asked and does not hold, as happens when a later release asks more.
//!
//! A gap in a search can change what that search finds. A *lead* is a gap that was met only while looking around for
//! installs. At worst it hides one that no search reaches, so it counts only where that would matter.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::Path;
use std::sync::{Arc, Mutex};

use super::disk::Disk;
use super::tape::Tape;
use super::{Host, tools};

type Questions = Arc<Mutex<BTreeSet<String>>>;

#[derive(Default)]
pub(super) struct Gaps {
    weighty: Questions,
    leads: Questions,
}

impl Gaps {
    pub fn note(&self, kind: &str, key: &OsStr) {
        let question =
            if Path::new(key).has_root() { key.display().to_string() } else { format!("{kind}: {}", key.display()) };
        self.weighty.lock().unwrap().insert(question);
    }
}

impl Host {
    /// What it has been asked so far that its snapshot does not hold.
    pub fn gaps(&self) -> Vec<String> {
        let mut all = BTreeSet::from_iter(self.weighty_gaps());
        all.extend(self.noted().into_iter().flat_map(|gaps| gaps.leads.lock().unwrap().clone()));
        Vec::from_iter(all)
    }

    /// Those of them that may have changed an answer, and not only hidden an install that nothing uses.
    pub fn weighty_gaps(&self) -> Vec<String> {
        self.noted().into_iter().flat_map(|gaps| gaps.weighty.lock().unwrap().clone()).collect()
    }

    /// The same machine, for looking around. What a snapshot cannot tell this host is only a lead.
    pub(crate) fn scout(&self) -> Host {
        let gaps = self.noted().map(|gaps| Gaps { weighty: gaps.leads.clone(), leads: gaps.leads.clone() });
        gaps.map_or_else(|| self.clone(), |gaps| self.rewound(gaps))
    }

    /// Says that an answer rests on there being no further install, which makes the leads so far weighty.
    pub(crate) fn heed_leads(&self) {
        if let Some(gaps) = self.noted() {
            let leads = gaps.leads.lock().unwrap().clone();
            gaps.weighty.lock().unwrap().extend(leads);
        }
    }

    /// The same snapshot, as if it had been asked nothing yet.
    pub(crate) fn unasked(&self) -> Host {
        self.rewound(Gaps::default())
    }

    /// It remembers no answer, since one that is remembered notes no gap.
    fn rewound(&self, gaps: Gaps) -> Host {
        let Tape::Playing { answers, .. } = &self.disk.tape else { return self.clone() };
        let mut disk = Disk::new(None);
        disk.tape = Tape::Playing { answers: answers.clone(), gaps };
        disk.omissions = self.disk.omissions.clone();
        let (files, system, users) = Default::default();
        let tools = Arc::new(tools::Answers::new((*self.tools.variables).clone(), self.is_hasty()));
        Host { disk: Arc::new(disk), files, system, users, tools, ..self.clone() }
    }

    fn noted(&self) -> Option<&Gaps> {
        if let Tape::Playing { gaps, .. } = &self.disk.tape { Some(gaps) } else { None }
    }
}
