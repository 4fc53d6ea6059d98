//! The versions that can meet a need.

use anyhow::{Context, Result, ensure};
use oclenv::sdk::catalog::Stack;
use oclenv::sdk::nvidia::releases::{RELEASES, Release};
use oclenv::{Level, Need, Version};

/// Above any number in a version: oneAPI's are years. As a bound, it stands for none.
const UNBOUNDED: u32 = 9999;

/// Says why no build could ever meet a need, if that is so.
pub fn check(need: &Need) -> Result<()> {
    let range = range(need).with_context(|| format!("no version meets {need}"))?;
    let [oldest, newest] = range.map(|[major, minor]| Version::new(major, minor));
    if need.stack == Stack::OpenCl {
        let levels = Level::KNOWN.map(Level::version);
        let names = levels.each_ref().map(Version::to_string).join(", ");
        ensure!(levels.iter().any(|level| need.may_accept(level)), "no version meets {need}: OpenCL has {names}");
    } else if need.linked_library().has_cuda_release() {
        // Beyond either end of the table, releases are unknown. Within it, a gap is a release that was never made.
        let releases = || RELEASES.iter().map(Release::version);
        let gap = releases().rfind(|release| *release < oldest).zip(releases().find(|release| *release > newest));
        if let Some((before, after)) = gap {
            let is_met = releases().any(|release| need.may_accept(&release));
            ensure!(is_met, "no version meets {need}: after CUDA {before} came {after}");
        }
    }
    Ok(())
}

/// The oldest and the newest `[major, minor]` that may meet a need. A range has no gaps.
fn range(need: &Need) -> Option<[[u32; 2]; 2]> {
    let ends = |version: &dyn Fn(u32) -> Version| {
        let mut accepted = (0..=UNBOUNDED).filter(|&number| need.may_accept(&version(number)));
        accepted.next().map(|first| (first, accepted.next_back().unwrap_or(first)))
    };
    let (oldest, newest) = ends(&Version::series)?;
    let minors = |major| ends(&|minor| Version::new(major, minor));
    Some([[oldest, minors(oldest)?.0], [newest, minors(newest)?.1]])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_takes_what_the_need_takes() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..40 {
            let mut bound = |operators: [&str; 3]| {
                let minor = if random.bool() { format!(".{}", random.u32(0..4)) } else { String::new() };
                format!("{}{}{minor}", operators[random.usize(..3)], random.u32(10..14))
            };
            let need: Need = format!("cuda@{},{}", bound([">=", ">", "="]), bound(["<", "<=", "^"])).parse().unwrap();
            let range = range(&need);
            for version in (9..15).flat_map(|major| (0..6).map(move |minor| [major, minor])) {
                let is_within = range.is_some_and(|[oldest, newest]| (oldest..=newest).contains(&version));
                assert_eq!(is_within, need.may_accept(&Version::new(version[0], version[1])), "{need} {version:?}");
            }
        }
    }
}
