//! Tries GPU drivers for real, each in a child process that is free to crash or hang.
//!
//! [`judge`] starts this program again with the hidden [`SUBCOMMAND`], which must lead to [`child_main`].

#[cfg(unix)]
mod child;
#[cfg(unix)]
mod event;
#[cfg(unix)]
mod journal;
#[cfg(unix)]
mod scratch;
#[cfg(unix)]
mod supervise;

use std::io;
use std::path::Path;
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use oclenv::rules::Survey;
use oclenv::rules::probe::{Outcome, Trial};
use oclenv::{Host, Report};

/// The first argument of the child. The second is the directory to pass to [`child_main`].
pub const SUBCOMMAND: &str = "probe-child";

/// How long one call into a driver may take before it counts as a hang, unless the user says otherwise.
pub const TIME_LIMIT: Duration = Duration::from_secs(20);

/// A trial, and what came of it.
pub struct Probe {
    pub trial: Trial,
    pub outcome: Outcome,
}

/// Judges a request by every rule, and tries its drivers with the variables of the survey's host.
///
/// What a driver does wrong is a finding. An error means that it could not be tried.
pub fn judge(survey: &Survey, time_limit: Duration) -> Result<(Report, Vec<Probe>)> {
    ensure!(survey.host.is_live(), "only the running machine can be probed");
    ensure!(!cfg!(target_feature = "crt-static"), "a statically linked build cannot load drivers to probe them");
    // The lock keeps trials apart, since a device may admit one process at a time.
    let done: Mutex<Vec<(Trial, io::Result<Outcome>)>> = Mutex::default();
    let report = survey.judge_with(Some(&|trial| {
        let mut done = done.lock().unwrap();
        let at = done.iter().position(|(known, _)| known == trial).unwrap_or(done.len());
        if at == done.len() {
            let spinner = ProgressBar::new_spinner();
            spinner.set_message(format!("probing {}", trial.subject().escape_debug()));
            spinner.enable_steady_tick(Duration::from_millis(100));
            done.push((trial.clone(), run(&survey.host, trial, time_limit)));
            spinner.finish_and_clear();
        }
        done[at].1.as_ref().ok().cloned()
    }));
    let mut probes = Vec::new();
    for (trial, outcome) in done.into_inner().unwrap() {
        let outcome = outcome.with_context(|| format!("cannot probe {}", trial.subject()))?;
        probes.push(Probe { trial, outcome });
    }
    probes.sort_by_key(|Probe { trial, .. }| (trial.api, trial.library.clone()));
    Ok((report, probes))
}

#[cfg(unix)]
fn run(host: &Host, trial: &Trial, time_limit: Duration) -> io::Result<Outcome> {
    let scratch = scratch::Scratch::create()?;
    let finished = supervise::run(scratch.prepare(host, trial)?, &scratch.journal(), time_limit)?;
    scratch.journal().outcome(trial.api, finished)
}

#[cfg(not(unix))]
fn run(_: &Host, _: &Trial, _: Duration) -> io::Result<Outcome> {
    Err(io::ErrorKind::Unsupported.into())
}

/// The child's side: carries out the trial that was left in `directory`. The process should then exit normally.
#[cfg(unix)]
pub fn child_main(directory: &Path) -> io::Result<()> {
    child::main(directory)
}

#[cfg(not(unix))]
pub fn child_main(_: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
