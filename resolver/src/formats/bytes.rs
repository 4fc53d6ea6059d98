//! A file's bytes, and the means to read a large or crafted one at little cost.

use std::cell::Cell;
use std::sync::{Arc, OnceLock};

/// A file's bytes: usually a mapping, of which only the pages that are needed get read.
pub type Bytes = Box<dyn Contents>;

/// What holds a file's bytes.
pub trait Contents: AsRef<[u8]> + Send + Sync {
    /// Gives back the memory of what has been read. It can still be read again.
    fn release(&self) {}
}

impl Contents for Vec<u8> {}
impl Contents for Arc<[u8]> {}
impl Contents for [u8; 0] {}

/// One pass over a part of a file, which keeps no more than a few megabytes of it in memory.
#[derive(Default)]
pub(crate) struct Sweep<'a> {
    contents: Option<&'a dyn Contents>,
    /// The address at which memory was last given back, or at which the pass began.
    mark: Cell<Option<usize>>,
}

impl<'a> Sweep<'a> {
    /// How far a pass gets before it gives memory back.
    pub const STRIDE: usize = 2 << 20;

    pub fn over(contents: &'a dyn Contents) -> Self {
        Sweep { contents: Some(contents), mark: Cell::default() }
    }

    /// Notes that the pass has come to the start of `rest`.
    pub fn reach(&self, rest: &[u8]) {
        let here = rest.as_ptr().addr();
        match self.mark.get() {
            Some(mark) if mark.abs_diff(here) < Self::STRIDE => return,
            Some(_) => self.contents.iter().for_each(|contents| contents.release()),
            None => {}
        }
        self.mark.set(Some(here));
    }

    /// `bytes` from the first that is not zero. A linker puts zeros between the parts of a section.
    pub fn skip_padding<'b>(&self, mut bytes: &'b [u8]) -> &'b [u8] {
        const PAGE: [u8; 4096] = [0; 4096];
        self.reach(bytes);
        while let Some(rest) = bytes.strip_prefix(&PAGE) {
            bytes = rest;
            self.reach(bytes);
        }
        &bytes[bytes.iter().take_while(|&&byte| byte == 0).count()..]
    }
}

/// Where a parser notes that it has passed over a part of its file, because that is past a limit. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct Overrun(Arc<OnceLock<&'static str>>);

impl Overrun {
    /// What the file has too much of, if anything.
    pub fn excess(&self) -> Option<&'static str> {
        self.0.get().copied()
    }

    pub(super) fn note(&self, excess: &'static str) {
        self.0.get_or_init(|| excess);
    }

    /// The first `limit` items. If one more is asked for and exists, that is noted.
    pub(super) fn take<I: Iterator>(
        &self,
        items: I,
        limit: usize,
        excess: &'static str,
    ) -> impl Iterator<Item = I::Item> {
        items.enumerate().map_while(move |(index, item)| {
            if index == limit {
                self.note(excess);
            }
            (index < limit).then_some(item)
        })
    }

    /// The bytes before the first NUL, unless there are more than `limit` of them.
    pub(super) fn string<'a>(&self, bytes: &'a [u8], limit: usize) -> Option<&'a [u8]> {
        let string = super::until_nul_within(bytes, limit);
        if string.is_none() && bytes.len() > limit {
            self.note("a name that is longer than the limit");
        }
        string
    }

    /// A test for `take_while`, given each name's length: whether the names so far could all be in a file of this size.
    ///
    /// Tables point to their names, so a damaged one can give the same long name a million times.
    pub(super) fn name_budget(&self, file_size: usize) -> impl FnMut(usize) -> bool {
        // Real names may share their ends.
        let mut left = file_size.saturating_mul(2).saturating_add(1 << 20);
        move |length| {
            let fits = length <= left;
            left = left.saturating_sub(length);
            if !fits {
                self.note("more names than a file of its size can hold");
            }
            fits
        }
    }
}
