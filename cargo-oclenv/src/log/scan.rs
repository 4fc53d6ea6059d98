//! Finds the rules' symptoms in a log of any size.

use std::io::{self, Read};
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use anstream::adapter::strip_bytes;
use oclenv::rules::{self, Symptom};

/// A longer line is read in pieces.
const CHUNK: usize = 256 << 10;
/// How many different errors are kept for each symptom.
const KEPT: usize = 8;
/// How many bytes are kept on each side of an error, where a line is very long.
const CONTEXT: usize = 400;

/// An error in the log.
pub struct Sighting {
    pub symptom: &'static Symptom,
    /// The number of its first line.
    pub line: usize,
    /// That line, without colours and quoting.
    pub text: String,
    /// How many lines say the same.
    pub count: usize,
    /// The line without the words that change from one repeat to the next.
    key: String,
}

#[derive(Default)]
pub struct Sightings {
    pub kept: Vec<Sighting>,
    /// How many more lines have a symptom.
    pub left_out: usize,
}

struct Pattern {
    symptom: &'static Symptom,
    /// The texts between its stars, in lower case.
    pieces: Vec<String>,
}

struct Scanner {
    patterns: Vec<Pattern>,
    /// Finds the longest piece of each pattern.
    sieve: AhoCorasick,
}

static SCANNER: LazyLock<Scanner> = LazyLock::new(Scanner::new);

pub fn scan(mut log: impl Read) -> io::Result<Sightings> {
    let (mut sightings, mut buffer, mut plain, mut number) = (Sightings::default(), Vec::new(), Vec::new(), 1);
    loop {
        let is_last = log.by_ref().take(CHUNK as u64).read_to_end(&mut buffer)? == 0;
        replace_no_break_spaces(&mut buffer);
        let whole_lines = buffer.iter().rposition(|&byte| byte == b'\n' || byte == b'\r').filter(|_| !is_last);
        let end = whole_lines.map_or(buffer.len(), |at| at + 1);
        let mut start = 0;
        for stop in memchr::memchr2_iter(b'\n', b'\r', &buffer[..end]).chain([end]) {
            // Line by line, so that a broken escape sequence cannot swallow the rest of the log.
            let mut line = &buffer[start..stop];
            if line.iter().fold(false, |has_control, byte| has_control | byte.is_ascii_control()) {
                plain.clear();
                strip_bytes(line).for_each(|text| plain.extend_from_slice(text));
                line = &plain;
            }
            SCANNER.read_line(line, number, &mut sightings);
            number += usize::from(stop < end && buffer[stop] == b'\n');
            start = stop + 1;
        }
        if is_last {
            return Ok(sightings);
        }
        // An error may straddle two pieces of a long line.
        buffer
            .drain(..if whole_lines.is_some() || end < CHUNK { whole_lines.map_or(0, |_| end) } else { end - CONTEXT });
    }
}

/// A log that is copied from a web page has them. The NUL that keeps the length is stripped with other controls.
fn replace_no_break_spaces(text: &mut [u8]) {
    for at in Vec::from_iter(memchr::memmem::find_iter(text, "\u{a0}")) {
        text[at..at + 2].copy_from_slice(b"\0 ");
    }
}

impl Scanner {
    fn new() -> Scanner {
        let symptoms = oclenv::text::distinct(rules::all().flat_map(|rule| rule.symptoms), |symptom| symptom.patterns);
        let of_symptom = |symptom: &'static Symptom| {
            let pieces = |text: &str| text.to_ascii_lowercase().split('*').map(str::to_owned).collect();
            symptom.patterns.iter().map(move |text| Pattern { symptom, pieces: pieces(text) })
        };
        let patterns: Vec<_> = symptoms.into_iter().flat_map(of_symptom).collect();
        let longest = patterns.iter().filter_map(|pattern| pattern.pieces.iter().max_by_key(|piece| piece.len()));
        let sieve = AhoCorasick::builder().ascii_case_insensitive(true).kind(Some(AhoCorasickKind::DFA)).build(longest);
        Scanner { sieve: sieve.expect("the patterns are few"), patterns }
    }

    /// A line counts for the first symptom that it shows.
    fn read_line(&self, line: &[u8], number: usize, sightings: &mut Sightings) {
        let found = self.sieve.find_overlapping_iter(line).find_map(|hit| {
            let near = &line[hit.start().saturating_sub(CONTEXT)..line.len().min(hit.end() + CONTEXT)];
            let (text, pattern) = (String::from_utf8_lossy(near), &self.patterns[hit.pattern()]);
            pattern.is_in(&text.to_ascii_lowercase()).then_some((pattern.symptom, text))
        });
        if let Some((symptom, text)) = found {
            sightings.add(symptom, number, text.trim_start_matches(['>', ' ', '\t']).trim_end());
        }
    }
}

impl Pattern {
    fn is_in(&self, line: &str) -> bool {
        let (last, earlier) = self.pieces.split_last().expect("splitting gives a piece");
        let is_digit = |c: char| c.is_ascii_digit();
        let rest = earlier.iter().try_fold(line, |rest, piece| Some(rest.split_once(piece.as_str())?.1));
        rest.is_some_and(|rest| {
            let mut followers = rest.match_indices(last.as_str()).map(|(at, _)| &rest[at + last.len()..]);
            followers.any(|after| !(last.ends_with(is_digit) && after.starts_with(is_digit)))
        })
    }
}

impl Sightings {
    fn add(&mut self, symptom: &'static Symptom, line: usize, text: &str) {
        let is_steady = |word: &&str| !word.trim_start_matches(['[', '(']).starts_with(|c: char| c.is_ascii_digit());
        let key: String = text.split_whitespace().filter(is_steady).collect();
        if let Some(known) = self.kept.iter_mut().find(|known| known.symptom == symptom && known.key == key) {
            known.count += 1;
        } else if self.kept.iter().filter(|known| known.symptom == symptom).count() < KEPT {
            self.kept.push(Sighting { symptom, line, text: text.to_owned(), count: 1, key });
        } else {
            self.left_out += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn errors(log: impl Read) -> Vec<(usize, &'static Symptom)> {
        scan(log).unwrap().kept.iter().map(|sighting| (sighting.line, sighting.symptom)).collect()
    }

    #[test]
    fn every_pattern_is_found_however_the_log_was_kept() {
        let mut random = fastrand::Rng::with_seed(3);
        for pattern in rules::all().flat_map(|rule| rule.symptoms).flat_map(|symptom| symptom.patterns) {
            let line = format!("tool: {}.", pattern.replace('*', "x"));
            let clean = errors(format!("start\n{line}\nend\n").as_bytes());
            assert_eq!(clean.len(), 1, "{pattern}");
            let (head, tail) = line.split_at(random.usize(..line.len()));
            let prefix = random.choice(["> > ", "2027-01-01T10:00:00.0000000Z ", "[10:00:00] ", "#8 1.23 "]).unwrap();
            let dressed =
                format!("\u{feff}{prefix}start\r\n{prefix}{head}\x1b[01;31m\x1b[K{tail}\x1b[m\r\n{prefix}end");
            assert_eq!(errors(dressed.as_bytes()), clean, "{dressed:?}");
            assert_eq!(errors(dressed.replace(' ', "\u{a0}").as_bytes()), clean, "{dressed:?}");
        }
    }

    #[test]
    fn an_error_is_found_across_the_border_of_two_chunks() {
        for filler in [b'x', b'\n'] {
            let log = io::repeat(filler).take(2 * CHUNK as u64 - 5).chain(&b" cannot find -lOpenCL"[..]);
            assert_eq!(errors(log).len(), 1);
        }
    }

    #[test]
    fn a_number_matches_no_longer_one() {
        assert!(errors(&b"CUDA error 350\nNumber of platforms   2\n"[..]).is_empty());
    }

    #[test]
    fn what_is_kept_is_bounded() {
        let log: String = (0..1000).map(|at| format!("10:{at} undefined reference to `f{}'\n", at / 10)).collect();
        let Sightings { kept, left_out } = scan(log.as_bytes()).unwrap();
        assert_eq!((kept.len(), kept[0].count, left_out), (KEPT, 10, 1000 - KEPT * 10));
    }
}
