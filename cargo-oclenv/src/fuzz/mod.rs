//! What is done with an arbitrary input of each kind, and some valid inputs to start from.
//!
//! `testdata/fuzz/run` links this with libFuzzer, which then takes the place of `main`.

mod binary;
mod json;
mod libfuzzer;
mod sample;
mod stored;
mod text;

use sample::Sample;

struct Target {
    name: &'static str,
    /// Reads one input as the commands would. Any panic is a fault.
    run: fn(&[u8]),
    seeds: fn(&Sample) -> Vec<Vec<u8>>,
}

const TARGETS: [Target; 11] = [
    binary::CACHE,
    binary::FATBIN,
    binary::BUNDLE,
    binary::ELF,
    text::ICD,
    text::HEADER,
    text::LINK_LINE,
    text::LOG,
    text::SMALL_FORMATS,
    stored::SNAPSHOT,
    stored::PLAN,
];

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    fn damage(mut bytes: Vec<u8>, random: &mut Rng) -> Vec<u8> {
        let (at, value) = (random.usize(..=bytes.len()), [0, 0xff, random.u8(..)][random.usize(..3)]);
        match random.u8(..8) {
            0 => bytes.truncate(at),
            1 => bytes.insert(at, value),
            _ => bytes[at..].iter_mut().take(random.usize(1..5)).for_each(|byte| *byte = value),
        }
        bytes
    }

    #[test]
    fn no_target_panics_on_its_seeds_or_on_damaged_ones() {
        let (sample, random) = (Sample::build(), &mut Rng::with_seed(9));
        for target in TARGETS {
            let seeds = (target.seeds)(&sample);
            seeds.iter().for_each(|seed| (target.run)(seed));
            for seed in seeds.iter().cycle().take(12) {
                let edited = json::mutate(seed, random.u32(..), |bytes| damage(bytes, random));
                let input = edited.unwrap_or_else(|| damage(seed.clone(), random));
                let result = std::panic::catch_unwind(|| (target.run)(&input));
                assert!(result.is_ok(), "{} panics on {}", target.name, input.escape_ascii());
            }
        }
    }
}
