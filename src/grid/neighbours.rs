//! The 3×3 surroundings of 512 cells at a time.

use fearless_simd::{prelude::*, u64x8};

/// The words in a vector.
pub(crate) const LANES: usize = 8;

/// A string of bits with enough clear words round it to step off the board in any direction.
#[derive(Debug, Default)]
pub(crate) struct Plane {
    words: Vec<u64>,
    margin: usize,
    stride: usize,
}

/// For each of 512 positions, the bit there and the bits at its eight neighbours.
pub(crate) struct Around<S: Simd> {
    pub(crate) north_west: u64x8<S>,
    pub(crate) north: u64x8<S>,
    pub(crate) north_east: u64x8<S>,
    pub(crate) west: u64x8<S>,
    pub(crate) here: u64x8<S>,
    pub(crate) east: u64x8<S>,
    pub(crate) south_west: u64x8<S>,
    pub(crate) south: u64x8<S>,
    pub(crate) south_east: u64x8<S>,
}

impl<S: Simd> Around<S> {
    /// The positions with a set bit anywhere in their 3×3 block.
    #[inline(always)]
    pub(crate) fn any(&self) -> u64x8<S> {
        let above = self.north_west | self.north | self.north_east;
        let below = self.south_west | self.south | self.south_east;
        above | self.west | self.here | self.east | below
    }
}

impl Plane {
    /// Clears the plane for a board with this stride, and returns its `len` words to fill.
    #[inline(always)]
    pub(crate) fn reset(&mut self, len: usize, stride: usize) -> &mut [u64] {
        self.margin = (stride / 64 + 2).next_multiple_of(LANES);
        self.stride = stride;
        self.words.clear();
        self.words.resize(len + 2 * self.margin, 0);
        self.words_mut()
    }

    #[inline(always)]
    pub(crate) fn words_mut(&mut self) -> &mut [u64] {
        let end = self.words.len() - self.margin;
        &mut self.words[self.margin..end]
    }

    /// The bit at `position`, which may have wrapped to just below zero.
    #[inline(always)]
    pub(crate) fn get(&self, position: usize) -> bool {
        super::bits::get(&self.words, position.wrapping_add(self.margin * 64))
    }

    /// The surroundings of the [`LANES`] words from `word` on.
    #[inline(always)]
    pub(crate) fn around<S: Simd>(&self, simd: S, word: usize) -> Around<S> {
        let position = (self.margin + word) * 64;
        let [north_west, north, north_east] = self.row(simd, position - self.stride);
        let [west, here, east] = self.row(simd, position);
        let [south_west, south, south_east] = self.row(simd, position + self.stride);
        Around { north_west, north, north_east, west, here, east, south_west, south, south_east }
    }

    /// The 512 bits from `position - 1`, from `position` and from `position + 1`.
    #[inline(always)]
    fn row<S: Simd>(&self, simd: S, position: usize) -> [u64x8<S>; 3] {
        let offset = ((position - 1) % 64) as u32;
        let words = &self.words[(position - 1) / 64..][..LANES + 2];
        let first = u64x8::from_slice(simd, &words[..LANES]);
        let second = u64x8::from_slice(simd, &words[1..=LANES]);
        let third = u64x8::from_slice(simd, &words[2..]);
        let left = first >> offset | second << 1 << (63 - offset);
        let next = second >> offset | third << 1 << (63 - offset);
        [left, left >> 1 | next << 63, left >> 2 | next << 62]
    }
}
