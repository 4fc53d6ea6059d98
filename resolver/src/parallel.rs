//! Spreads independent work over the machine's cores.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// More threads than this only contend for the tables of answers, and crowd a shared login node.
const MAX_THREADS: usize = 8;

/// How many helpers are at work in this process. Work within work gets only the cores that are left.
static HELPERS: AtomicUsize = AtomicUsize::new(0);

/// `work` applied to each item, in the items' order.
pub fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let cores: Vec<_> = (1..items.len()).map_while(|_| SpareCore::take()).collect();
    if cores.is_empty() {
        return items.iter().map(work).collect();
    }
    let next = AtomicUsize::new(0);
    let drain = || {
        let claims = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        claims.map_while(|index| Some((index, work(items.get(index)?)))).collect::<Vec<_>>()
    };
    let mut results = thread::scope(|scope| {
        let help = |core: SpareCore| {
            thread::Builder::new().spawn_scoped(scope, move || {
                let _busy = core;
                drain()
            })
        };
        // Under a process limit there may be fewer helpers, or none.
        let helpers: Vec<_> = cores.into_iter().flat_map(help).collect();
        let mut results = drain();
        results.extend(helpers.into_iter().flat_map(|helper| helper.join().expect("a worker panicked")));
        results
    });
    results.sort_unstable_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

/// The right to run one helper.
struct SpareCore;

impl SpareCore {
    fn take() -> Option<SpareCore> {
        static CORES: OnceLock<usize> = OnceLock::new();
        let cores = *CORES.get_or_init(|| thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS));
        let one_more = |helpers| (helpers + 1 < cores).then_some(helpers + 1);
        HELPERS.fetch_update(Ordering::Relaxed, Ordering::Relaxed, one_more).ok().map(|_| SpareCore)
    }
}

impl Drop for SpareCore {
    fn drop(&mut self) {
        HELPERS.fetch_sub(1, Ordering::Relaxed);
    }
}
