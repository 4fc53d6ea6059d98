//! The string constants of an ELF file.

use std::borrow::Cow;
use std::ops::Range;

use memchr::memmem::Finder;

use super::Elf;
use crate::formats::Sweep;

/// How much of a string is kept on each side of a mark: the length of a path.
const REACH: usize = 4096;
/// How many bytes of strings are kept.
const MAX_KEPT: usize = 1 << 20;

impl Elf {
    /// Where in the file its string constants are.
    pub fn constants_range(&self) -> Range<usize> {
        self.section_range(".rodata").unwrap_or(0..self.data().len())
    }

    /// The bytes that hold its string constants. Of a large file or a snapshot's, only the strings with one of `marks`.
    pub fn constants(&self, marks: &[&str]) -> Cow<'_, [u8]> {
        self.sought.lock().unwrap().extend(marks.iter().map(ToString::to_string));
        let all = &self.data()[self.constants_range()];
        if all.len() <= Sweep::STRIDE { all.into() } else { self.strings_with(marks).into() }
    }

    /// Its strings that hold one of `marks`. Neighbours stay neighbours, and an empty string stands for any others.
    pub(super) fn strings_with(&self, marks: &[impl AsRef<[u8]>]) -> Vec<u8> {
        if marks.is_empty() {
            return Vec::new();
        }
        let strings = marked_strings(&self.data()[self.constants_range()], marks, &self.sweep());
        if strings.len() > MAX_KEPT {
            self.overrun.note("more strings that identify it than the limit");
        }
        strings
    }
}

fn marked_strings(all: &[u8], marks: &[impl AsRef<[u8]>], sweep: &Sweep) -> Vec<u8> {
    let finders: Vec<_> = marks.iter().map(Finder::new).collect();
    // `next` is where the neighbour of the last string that was kept begins.
    let (mut kept, mut next) = (Vec::new(), 0);
    for base in (0..all.len()).step_by(Sweep::STRIDE) {
        sweep.reach(&all[base..]);
        let window =
            |finder: &Finder| &all[base..all.len().min(base + Sweep::STRIDE + finder.needle().len().saturating_sub(1))];
        let mut hits: Vec<_> = finders.iter().flat_map(|it| it.find_iter(window(it))).map(|at| base + at).collect();
        hits.sort_unstable();
        for hit in hits {
            if hit < next {
                continue;
            }
            let is_text = |byte: &&u8| !byte.is_ascii_control();
            let start = hit - all[next..hit].iter().rev().take(REACH).take_while(is_text).count();
            let end = hit + all[hit..].iter().take(REACH).take_while(is_text).count();
            kept.extend((start > next).then_some(0));
            kept.extend(all[start..end].iter().chain(&[0]));
            next = end + 1;
            if kept.len() > MAX_KEPT {
                return kept;
            }
        }
    }
    kept.push(0);
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marked_strings_are_found_across_strides_and_stay_neighbours() {
        for before in Sweep::STRIDE - 8..Sweep::STRIDE {
            let all = [&vec![0; before][..], b"/a/lib/\0/lib/lib\0other\0x-mark\nlast"].concat();
            assert_eq!(
                marked_strings(&all, &["mark", "/lib"], &Sweep::default()),
                b"\0/a/lib/\0/lib/lib\0\0x-mark\0\0"
            );
        }
    }
}
