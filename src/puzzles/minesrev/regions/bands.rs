//! Part of a board, laid out so that a vector operation sees four rows at once.
//!
//! A *band* is four rows of the board. Their bits go to four *planes*, at the same *position* in each:
//!
//! ```text
//!           band 0  band 1  band 2  margin
//! plane 0   row 0   row 4   row 8   ......
//! plane 1   row 1   row 5   row 9   ......
//! plane 2   row 2   row 6   row 10  ......
//! plane 3   row 3   row 7   row 11  ......
//! ```
//!
//! The row above a band's first is in plane 3, one band back. For band 0 that falls in a margin, which is clear.

use std::ops::Range;

use fearless_simd::prelude::*;

use crate::grid::neighbours::{LANES, Row};
use crate::grid::{Grid, bits};
use crate::matching::refill;

/// The rows in a band.
pub(super) const BAND: usize = 4;

/// Where the bits of some bands lie.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Layout {
    cols: usize,
    /// The positions in a band: its columns, then at least one that is always clear. No band straddles two words
    /// unless it starts at the start of one.
    pub(super) stride: usize,
    /// The words of a plane that hold bands.
    pub(super) len: usize,
    /// The words from one plane to the next.
    pitch: usize,
}

impl Layout {
    #[inline(always)]
    pub(super) fn stride_for(cols: usize) -> usize {
        (cols + 1).next_power_of_two().min((cols + 1).next_multiple_of(64))
    }

    #[inline(always)]
    pub(super) fn new(bands: usize, cols: usize) -> Self {
        let stride = Self::stride_for(cols);
        let len = (bands * stride).div_ceil(64);
        Self { cols, stride, len, pitch: len.next_multiple_of(LANES) + stride / 64 + 2 }
    }

    /// The words in all four planes.
    #[inline(always)]
    pub(super) fn words(self) -> usize {
        1 + BAND * self.pitch
    }

    /// Makes `planes` clear, and the right size.
    #[inline(always)]
    pub(super) fn reset(self, planes: &mut Vec<u64>) {
        refill(planes, self.words(), 0);
    }

    /// The bit at which a row of band 0 starts. Rows -2 and -1 are in the band above, and row 4 in the band below.
    #[inline(always)]
    pub(super) fn start(self, row: isize) -> usize {
        let plane = 64 * (1 + row.rem_euclid(BAND as isize) as usize * self.pitch);
        plane.wrapping_add_signed(row.div_euclid(BAND as isize) * self.stride as isize)
    }

    /// A row of the bands in the vector from `word` on.
    #[inline(always)]
    pub(super) fn row<S: Simd>(self, simd: S, planes: &[u64], row: isize, word: usize) -> Row<S> {
        Row::load(simd, planes, self.start(row) + 64 * word)
    }

    /// Copies the mines in some rows and columns of a board to `planes`, which are clear.
    #[inline(always)]
    pub(super) fn copy_mines(self, planes: &mut [u64], board: &Grid, rows: Range<usize>, first_col: usize) {
        let (source, whole, tail) = (board.words(), self.cols / 64, bits::low(self.cols % 64));
        let from = |row: usize| (rows.start + row) * board.stride() + first_col;
        if whole > 0 {
            for row in 0..rows.len() {
                let (words, source) =
                    (&mut planes[self.start(row as isize) / 64..][..whole], &source[from(row) / 64..]);
                // The board's last word has none after it to take bits from, and needs none.
                words[whole - 1] = source[whole - 1];
                bits::update_with_both(words, [source, &source[1..]], |_, a, b| bits::funnel(a, b, from(row) % 64));
            }
        }
        for plane in 0..BAND {
            let (mut from, end) = (from(plane) + 64 * whole, from(rows.len()));
            let mut to = self.start(plane as isize) + 64 * whole;
            while from < end {
                let words = u128::from(source[from / 64]) | u128::from(*source.get(from / 64 + 1).unwrap_or(&0)) << 64;
                planes[to / 64] |= ((words >> (from % 64)) as u64 & tail) << (to % 64);
                (from, to) = (from + BAND * board.stride(), to + self.stride);
            }
        }
    }

    /// Sets every cell of the first `rows` rows in `planes`, which are clear.
    #[inline(always)]
    pub(super) fn set_rows(self, planes: &mut [u64], rows: usize) {
        if self.cols >= 64 {
            return (0..rows).for_each(|row| self.flip_row(planes, row));
        }
        let pattern = bits::low(self.cols) * bits::every(self.stride);
        for plane in 0..BAND {
            let end = (rows + BAND - 1 - plane) / BAND * self.stride;
            let words = &mut planes[self.start(plane as isize) / 64..];
            words[..end / 64].fill(pattern);
            words[end / 64] = pattern & bits::low(end % 64);
        }
    }

    #[inline(always)]
    pub(super) fn flip_row(self, planes: &mut [u64], row: usize) {
        let (to, whole) = (self.start(row as isize), self.cols / 64);
        planes[to / 64..][..whole].iter_mut().for_each(|word| *word = !*word);
        planes[to / 64 + whole] ^= bits::low(self.cols % 64) << (to % 64);
    }
}
