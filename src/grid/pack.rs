//! Between text and bits, 64 cells to a vector compare.

use fearless_simd::{dispatch, mask8x64, prelude::*, u8x64};

use super::{Grid, Symbols, bits};
use crate::simd;

/// The bytes that must be readable past the text in hand, since every load takes a whole vector.
pub(crate) const OVERREAD: usize = 64;

/// Builds a grid row by row. It grows with the text that arrives, never from a declared size.
pub(crate) struct Packer<'a> {
    grid: &'a mut Grid,
    symbols: Symbols,
    tail: Tail,
}

/// The end of a string of bits that is being appended to.
#[derive(Clone, Copy, Default)]
struct Tail {
    len: usize,
    /// The last, incomplete word.
    partial: u64,
}

impl Tail {
    /// Appends the `count` (at most 64) bits of `piece`.
    #[inline(always)]
    fn push(&mut self, words: &mut [u64], piece: u64, count: usize) {
        let offset = self.len % 64;
        let word = self.partial | piece << offset;
        words[self.len / 64] = word;
        self.partial = std::hint::select_unpredictable(offset + count >= 64, piece >> 1 >> (63 - offset), word);
        self.len += count;
    }
}

/// Which of 64 bytes are set cells, and which are no cells at all.
#[inline(always)]
fn classify<S: Simd>(simd: S, text: &[u8], symbols: Symbols) -> (u64, u64) {
    let bytes = u8x64::from_slice(simd, &text[..64]);
    let set = bytes.simd_eq(symbols.set);
    (set.to_bitmask(), !(set | bytes.simd_eq(symbols.clear)).to_bitmask())
}

impl<'a> Packer<'a> {
    #[inline]
    pub(crate) fn new(grid: &'a mut Grid, symbols: Symbols) -> Self {
        (grid.rows, grid.cols) = (0, 0);
        Self { grid, symbols, tail: Tail::default() }
    }

    #[inline]
    fn reserve(&mut self, bits: usize) {
        let words = (self.tail.len + bits) / 64 + 1;
        if self.grid.words.len() < words {
            self.grid.words.resize(words, 0);
        }
    }

    /// Takes up to `rows` lines from `text` that are exactly `cols` cells and then `ending` (of one to
    /// four bytes), and returns how many it took. `text` ends with [`OVERREAD`] spare bytes.
    #[inline]
    pub(crate) fn push_plain_rows(&mut self, text: &[u8], rows: usize, cols: usize, ending: &[u8]) -> usize {
        let line_len = cols + ending.len();
        let available = text.len() - OVERREAD;
        let rows = if rows * line_len <= available { rows } else { available / line_len };
        self.reserve(rows * (cols + 1));
        let ending_mask = bits::low(8 * ending.len()) as u32;
        let ending = ending.iter().rfold(0, |word, &byte| word << 8 | u32::from(byte));
        let (words, symbols, kept) = (&mut self.grid.words[..], self.symbols, &mut self.tail);
        dispatch!(simd::level(), simd => {
            let (whole, rest) = (cols / 64, cols % 64);
            let rest_mask = bits::low(rest);
            let mut tail = *kept;
            let mut taken = 0;
            while taken < rows {
                let line = &text[taken * line_len..];
                let row_start = tail;
                let mut stray = 0;
                for piece in 0..whole {
                    let (set, other) = classify(simd, &line[piece * 64..], symbols);
                    tail.push(words, set, 64);
                    stray |= other;
                }
                let (set, other) = classify(simd, &line[whole * 64..], symbols);
                tail.push(words, set & rest_mask, rest + 1);
                let after = line[cols..].first_chunk().map_or(0, |&bytes| u32::from_le_bytes(bytes));
                if stray | other & rest_mask != 0 || after & ending_mask != ending {
                    tail = row_start;
                    break;
                }
                taken += 1;
            }
            *kept = tail;
            taken
        })
    }

    /// Takes the cells that `text` starts with, and returns how many there were.
    /// `text` ends with [`OVERREAD`] spare bytes.
    pub(crate) fn push_leading_cells(&mut self, text: &[u8]) -> usize {
        let available = text.len() - OVERREAD;
        dispatch!(simd::level(), simd => {
            let mut taken = 0;
            loop {
                let (set, other) = classify(simd, &text[taken..], self.symbols);
                let count = (other.trailing_zeros() as usize).min(available - taken);
                self.push(set & bits::low(count), count);
                taken += count;
                if count < 64 {
                    return taken;
                }
            }
        })
    }

    /// Appends the `count` (at most 64) cells of `piece` to the current row.
    #[inline(always)]
    pub(crate) fn push(&mut self, piece: u64, count: usize) {
        self.reserve(count);
        self.tail.push(&mut self.grid.words, piece, count);
    }

    pub(crate) fn end_row(&mut self) {
        self.push(0, 1);
    }

    /// Completes a grid of which exactly `rows` rows of `cols` cells were pushed.
    #[inline]
    pub(crate) fn finish(mut self, rows: usize, cols: usize) {
        debug_assert_eq!(self.tail.len, rows * (cols + 1));
        self.push(0, 0);
        self.grid.words.truncate(self.tail.len.div_ceil(64));
        (self.grid.rows, self.grid.cols) = (rows, cols);
    }
}

impl Grid {
    /// Appends the rows as lines of text.
    pub(crate) fn write_rows(&self, symbols: Symbols, out: &mut Vec<u8>) {
        let start = out.len();
        out.resize(start + self.words.len() * 64, 0);
        dispatch!(simd::level(), simd => {
            let (set, clear) = (u8x64::splat(simd, symbols.set), u8x64::splat(simd, symbols.clear));
            for (text, &word) in out[start..].chunks_exact_mut(64).zip(&self.words) {
                mask8x64::from_bitmask(simd, word).select(set, clear).store_slice(text);
            }
        });
        out.truncate(start + self.rows * self.stride());
        for line in out[start..].chunks_exact_mut(self.stride()) {
            line[self.cols] = b'\n';
        }
    }
}
