//! Bounds-checked reading of little-endian records.

/// The bytes that are still to be read. A read gives `None` if too few are left.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a>(pub &'a [u8]);

impl<'a> Cursor<'a> {
    pub fn take(&mut self, count: u64) -> Option<&'a [u8]> {
        self.0.split_off(..usize::try_from(count).ok()?)
    }

    pub fn u16(&mut self) -> Option<u16> {
        self.take(2)?.try_into().ok().map(u16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Option<u32> {
        self.take(4)?.try_into().ok().map(u32::from_le_bytes)
    }

    pub fn u64(&mut self) -> Option<u64> {
        self.take(8)?.try_into().ok().map(u64::from_le_bytes)
    }
}

/// Damages a few bytes, often with the extreme values that overflow a size.
#[cfg(test)]
pub(super) fn mutate(bytes: &mut [u8], rng: &mut fastrand::Rng) {
    for _ in 0..rng.usize(1..4) {
        let start = rng.usize(..bytes.len());
        let value = [0, 0xFF, rng.u8(..)][rng.usize(..3)];
        bytes[start..].iter_mut().take(rng.usize(1..=8)).for_each(|byte| *byte = value);
    }
}
