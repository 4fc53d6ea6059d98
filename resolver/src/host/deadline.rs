//! Waits for a tool for a limited time, and ends one that outstays it.

use std::sync::mpsc;
use std::time::Duration;
use std::{fs, thread};

/// How long a tool may take to answer a question that takes it milliseconds.
const LIMIT: Duration = Duration::from_secs(20);

/// What is said of a tool that outstays the limit.
pub(super) fn silence() -> String {
    format!("it did not answer in {} s", LIMIT.as_secs())
}

/// The result of `work`, unless it hangs or panics.
pub(super) fn in_time<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || sender.send(work())).ok()?;
    receiver.recv_timeout(LIMIT).ok()
}

/// Kills a process and all that it has started. Tools share our process group, so that Ctrl-C reaches them.
#[cfg(unix)]
pub(super) fn kill_with_descendants(process: u32) {
    // SAFETY: takes no pointers.
    let send = |signal| unsafe { libc::kill(process as libc::pid_t, signal) };
    // A stopped process starts no more.
    send(libc::SIGSTOP);
    children_of(process).into_iter().for_each(kill_with_descendants);
    send(libc::SIGKILL);
}

#[cfg(not(unix))]
pub(super) fn kill_with_descendants(_process: u32) {}

/// Kills those of our own children that were given this argument, for a tool that a library has started.
#[cfg(feature = "c-tools")]
pub(super) fn kill_children_given(argument: &str) {
    for child in children_of(std::process::id()) {
        let line = fs::read(format!("/proc/{child}/cmdline")).unwrap_or_default();
        if line.split(|&byte| byte == 0).any(|word| word == argument.as_bytes()) {
            kill_with_descendants(child);
        }
    }
}

#[cfg_attr(not(any(unix, feature = "c-tools")), allow(dead_code))]
fn children_of(parent: u32) -> Vec<u32> {
    let parent_of = |process: u32| -> Option<u32> {
        let status = fs::read(format!("/proc/{process}/status")).ok()?;
        String::from_utf8_lossy(&status).lines().find_map(|line| line.strip_prefix("PPid:"))?.trim().parse().ok()
    };
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let processes = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    processes.filter(|&process| parent_of(process) == Some(parent)).collect()
}
