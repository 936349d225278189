//! The left and right neighbours of 512 cells at a time.

use fearless_simd::{prelude::*, u64x8};

/// The words in a vector.
pub(crate) const LANES: usize = 8;

/// For each of 512 positions in a string of bits, the bit there and the bits on each side of it.
#[derive(Clone, Copy)]
pub(crate) struct Row<S: Simd> {
    pub(crate) west: u64x8<S>,
    pub(crate) here: u64x8<S>,
    pub(crate) east: u64x8<S>,
}

impl<S: Simd> Row<S> {
    /// The 512 positions from `position` on. `words` must go on for a word before them and two words after.
    #[inline(always)]
    pub(crate) fn load(simd: S, words: &[u64], position: usize) -> Self {
        let offset = ((position - 1) % 64) as u32;
        let words = &words[(position - 1) / 64..][..LANES + 2];
        let first = u64x8::from_slice(simd, &words[..LANES]);
        let second = u64x8::from_slice(simd, &words[1..=LANES]);
        let third = u64x8::from_slice(simd, &words[2..]);
        let west = first >> offset | second << 1 << (63 - offset);
        let next = second >> offset | third << 1 << (63 - offset);
        Self { west, here: west >> 1 | next << 63, east: west >> 2 | next << 62 }
    }

    /// The positions with a set bit there or on either side.
    #[inline(always)]
    pub(crate) fn any(self) -> u64x8<S> {
        self.west | self.here | self.east
    }
}
