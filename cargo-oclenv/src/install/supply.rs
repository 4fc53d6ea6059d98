//! Gets many packages at once, and shows how far that is.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread;

use anyhow::Result;
use fs_err::File;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::channel::Channel;
use super::downloads::Downloads;
use super::plan::{Package, total_size};

/// The work mostly waits for a server, so this does not depend on the processor.
const WORKERS: usize = 6;

/// Where packages come from.
pub struct Supply {
    pub channel: Channel,
    pub downloads: Downloads,
}

impl Supply {
    /// Gives each package's checked archive to `work` as soon as it is here. The results are in the packages' order.
    pub fn with_each<R: Send>(
        &self,
        label: &str,
        packages: &[Package],
        work: impl Fn(File, &Package) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let style =
            ProgressStyle::with_template("{prefix} {wide_bar} {decimal_bytes}/{decimal_total_bytes} {msg:30!}")?;
        let progress = ProgressBar::new(total_size(packages))
            .with_style(style)
            .with_prefix(label.to_owned())
            .with_finish(ProgressFinish::AndClear);
        // The largest takes longest, so it starts first.
        let mut queue = Vec::from_iter(packages.iter().enumerate());
        queue.sort_by_key(|(_, package)| Reverse(package.size));
        let mut results = in_parallel(&queue, |&(place, package)| {
            let archive = self.downloads.package(package, &self.channel, &progress)?;
            progress.set_message(package.name.clone());
            Ok((place, work(archive, package)?))
        })?;
        results.sort_by_key(|(place, _)| *place);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }
}

/// `work` applied to each item, in no order. After a failure, no further item is begun.
pub fn in_parallel<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> Result<R> + Sync) -> Result<Vec<R>> {
    let (next, has_failed) = (AtomicUsize::new(0), AtomicBool::new(false));
    let worker = || -> Vec<Result<R>> {
        let take = || items.get(next.fetch_add(1, Ordering::Relaxed)).filter(|_| !has_failed.load(Ordering::Relaxed));
        let note = |result: &Result<R>| _ = has_failed.fetch_or(result.is_err(), Ordering::Relaxed);
        std::iter::from_fn(take).map(&work).inspect(note).collect()
    };
    thread::scope(|scope| {
        let start = |_| thread::Builder::new().spawn_scoped(scope, worker).ok();
        let helpers: Vec<_> = (1..WORKERS.min(items.len())).filter_map(start).collect();
        let own = worker();
        own.into_iter().chain(helpers.into_iter().flat_map(|helper| helper.join().expect("no panic"))).collect()
    })
}
