//! The two tables: against peers, and against ourselves on a smaller input.

mod diagnosing;
mod growth;
#[cfg(feature = "installer")]
mod installs;
pub mod library;
mod machine;
mod measure;
mod projects;
mod repairing;

use machine::Machine;
use measure::{Contender, Measurement};

/// One job, done in two ways.
struct Row {
    job: &'static str,
    /// The peer, or the smaller input.
    against: &'static str,
    /// Gives ours and the other. The machine has PoCL, and an empty home.
    prepare: fn(Machine) -> [Contender; 2],
}

const fn row(job: &'static str, against: &'static str, prepare: fn(Machine) -> [Contender; 2]) -> Row {
    Row { job, against, prepare }
}

const AGAINST_PEERS: &[&[Row]] = &[
    diagnosing::ROWS,
    repairing::ROWS,
    projects::ROWS,
    #[cfg(feature = "installer")]
    installs::ROWS,
    library::ROWS,
];

/// Measures the rows whose names hold one of the filters, or with none of those all.
pub fn print(filters: &[String]) {
    let is_wanted = |row: &&Row| filters.is_empty() || filters.iter().any(|filter| row.job.contains(filter));
    let peers: Vec<_> = AGAINST_PEERS.iter().copied().flatten().filter(is_wanted).collect();
    let growth: Vec<_> = growth::ROWS.iter().filter(is_wanted).collect();
    assert!(peers.len() + growth.len() > 0, "no row is named like {filters:?}");

    print_table(&peers, "Peer | Its time | Its calls | Speed over it", |ours, peer| {
        format!("{} | {} | {}", peer.time(), peer.file_calls, times(peer.median.div_duration_f64(ours.median)))
    });
    print_table(&growth, "Against | Time over it | Memory over it | Calls over it", |large, small| {
        let ratios = [
            large.median.div_duration_f64(small.median),
            large.peak_bytes as f64 / small.peak_bytes as f64,
            large.file_calls as f64 / small.file_calls as f64,
        ];
        ratios.map(times).join(" | ")
    });
}

fn print_table(rows: &[&Row], headings: &str, compare: impl Fn(&Measurement, &Measurement) -> String) {
    if !rows.is_empty() {
        println!("\n| Job | Time | Memory | File calls | {headings} |\n|---|--:|--:|--:|---|--:|--:|--:|");
    }
    for Row { job, against, prepare } in rows {
        let home = tempfile::tempdir().expect("a scratch directory");
        let [ours, other] = measure::interleave(prepare(Machine::with_pocl(home.path())));
        let (time, memory, calls) = (ours.time(), ours.memory(), ours.file_calls);
        println!("| {job} | {time} | {memory} | {calls} | {against} | {} |", compare(&ours, &other));
    }
}

fn times(ratio: f64) -> String {
    format!("{}×", measure::rounded(ratio))
}
