//! Finds the directories that do not answer, such as a network mount whose server is gone.
//!
//! A call into one cannot be interrupted. So a program that wants to go on calls [`wait_for_stall`] on a second
//! thread, and does its work again there when that returns. Hosts that are made from then on avoid the directory.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, mpsc};
use std::time::Duration;
use std::{fs, io, thread};

/// How many seconds one call may take. An automounter needs one or two.
const LIMIT: u32 = 5;
const SECOND: Duration = Duration::from_secs(1);
/// Why a path in a stalled directory gives no answer.
pub(super) const NO_ANSWER: &str = "its file system does not answer";

static STATE: Mutex<State> = Mutex::new(State { calls: BTreeMap::new(), next_call: 0, stalled: Vec::new() });

struct State {
    /// The calls that have not returned, by their numbers.
    calls: BTreeMap<u64, Call>,
    next_call: u64,
    stalled: Vec<PathBuf>,
}

struct Call {
    path: PathBuf,
    /// Counted by the waiting thread, so that the time in which the process was suspended is left out.
    seconds: u32,
}

/// The directories that had stalled when a host was made.
pub(super) struct Stalled(Vec<PathBuf>);

impl Stalled {
    pub fn so_far() -> Stalled {
        Stalled(STATE.lock().unwrap().stalled.clone())
    }

    /// The one that `path` lies in.
    pub fn around(&self, path: &Path) -> Option<&Path> {
        self.0.iter().map(PathBuf::as_path).find(|dir| path.starts_with(dir))
    }

    /// Makes a system call about `path`, where [`wait_for_stall`] can see it.
    pub fn watch<T>(&self, path: &Path, call: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
        let number = {
            let mut state = STATE.lock().unwrap();
            state.next_call += 1;
            let number = state.next_call;
            if state.stalled.len() == self.0.len() {
                state.calls.insert(number, Call { path: path.to_owned(), seconds: 0 });
            }
            number
        };
        let result = call();
        if STATE.lock().unwrap().calls.remove(&number).is_none() {
            // The work has been started again, and must not be finished twice.
            loop {
                thread::park();
            }
        }
        result
    }
}

/// Waits until a file system leaves a call unanswered, and gives the directory that is at fault.
///
/// Every thread that uses an older host stops for good at its next call.
pub fn wait_for_stall() -> PathBuf {
    loop {
        thread::sleep(SECOND);
        let mut state = STATE.lock().unwrap();
        state.calls.values_mut().for_each(|call| call.seconds += 1);
        if let Some(call) = state.calls.values().find(|call| call.seconds > LIMIT) {
            let dir = outermost_stalled(&call.path);
            state.calls.clear();
            state.stalled.push(dir.clone());
            return dir;
        }
    }
}

/// The highest directory above `path` in which a new lookup does not return either, or else `path` itself.
fn outermost_stalled(path: &Path) -> PathBuf {
    let answers = |dir: &&Path| {
        let (sender, receiver) = mpsc::channel();
        // No cache has this name.
        let name = dir.join(format!(".oclenv-{}", std::process::id()));
        let asker = thread::Builder::new().spawn(move || sender.send(fs::symlink_metadata(name).is_ok()));
        asker.is_err() || receiver.recv_timeout(SECOND).is_ok()
    };
    let dirs = Vec::from_iter(path.ancestors());
    dirs.into_iter().rev().find(|dir| !answers(dir)).unwrap_or(path).to_owned()
}
