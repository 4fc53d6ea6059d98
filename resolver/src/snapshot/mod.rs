//! A machine's answers in one file, so that it can be judged and compared elsewhere.

mod diff;
mod file;
mod names;
mod profile;

pub use diff::{Difference, Group, differences, group};
pub use file::{FORMAT, MAX_SIZE, SnapshotError};
pub use profile::{Profile, Topic};

use crate::Host;
use crate::host::Answers;

/// What one machine answered.
#[derive(Clone)]
pub struct Snapshot {
    answers: Answers,
    /// What `~` stands for in the file.
    home: Option<Vec<u8>>,
}

/// Puts questions to a host, and gives something by which two verdicts can be told apart.
pub type Questions<'a> = &'a dyn Fn(&Host) -> Vec<String>;

impl Snapshot {
    /// Records what `host` answers to `questions`, and all that [`Profile`] asks.
    pub fn record(host: &Host, questions: Questions) -> Snapshot {
        let answers = host.record(|host| _ = (questions(host), Profile::of(host)));
        let home = host.path_variable("HOME").map(|home| host.absolute(home)).filter(|home| home.parent().is_some());
        Snapshot { answers, home: home.map(|home| home.into_os_string().into_encoded_bytes()) }
    }

    /// The recorded machine.
    pub fn into_host(self) -> Host {
        Host::playing(self.answers)
    }
}
