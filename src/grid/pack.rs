//! Between text and bits, 64 cells to a vector compare.

use fearless_simd::{dispatch, mask8x64, prelude::*, u8x64};

use super::{Grid, Guards, Symbols, bits};
use crate::simd;

/// The bytes that must be readable past the text in hand, since every load takes a whole vector.
pub(crate) const OVERREAD: usize = 64;

/// Builds a grid row by row. It grows with the text that arrives, never from a declared size.
pub(crate) struct Packer<'a> {
    grid: &'a mut Grid,
    tail: Tail,
    /// Set once some lines were not plain. From then on each is tested alone, so that none is read many times.
    is_irregular: bool,
}

/// A line that later lines may follow in everything but the symbol of each cell.
#[derive(Default)]
pub(crate) struct Model {
    /// The line with its ending, and [`OVERREAD`] spare bytes.
    text: Vec<u8>,
    /// A bit for each byte that is a cell.
    cells: Vec<u64>,
}

impl Model {
    /// Takes a line, whose first `plain` bytes are cells. An empty one is no model.
    pub(crate) fn reset(&mut self, line: &[u8], plain: usize) {
        self.text.clear();
        self.cells.clear();
        if !line.is_empty() {
            self.text.extend(line.iter().chain(&[0; OVERREAD]));
            self.cells.extend((0..line.len()).step_by(64).map(|at| bits::low(plain.saturating_sub(at))));
        }
    }

    #[inline]
    pub(crate) fn note_cell(&mut self, offset: usize) {
        if let Some(word) = self.cells.get_mut(offset / 64) {
            *word |= 1 << (offset % 64);
        }
    }

    /// Puts one byte in place of the last `len`, which are no cells.
    pub(crate) fn replace_end(&mut self, len: usize, byte: u8) {
        let at = self.len() - len;
        self.text[at] = byte;
        self.text.truncate(at + 1 + OVERREAD);
    }

    pub(crate) fn len(&self) -> usize {
        self.text.len().saturating_sub(OVERREAD)
    }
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

/// Packs lines of `cols` cells and then `ending`, up to the first that is not so. Returns how many it packed.
#[inline(always)]
fn pack_singly<S: Simd>(
    simd: S,
    text: &[u8],
    symbols: Symbols,
    (rows, cols, ending): (usize, usize, &[u8]),
    words: &mut [u64],
    tail: &mut Tail,
) -> usize {
    let (whole, rest, line_len) = (cols / 64, cols % 64, cols + ending.len());
    let (rest_mask, ending_mask) = (bits::low(rest), bits::low(8 * ending.len()) as u32);
    let ending = ending.iter().rfold(0, |word, &byte| word << 8 | u32::from(byte));
    for row in 0..rows {
        let line = &text[row * line_len..];
        let (row_start, mut stray) = (*tail, 0);
        for piece in 0..whole {
            let (set, other) = classify(simd, &line[piece * 64..], symbols);
            tail.push(words, set, 64);
            stray |= other;
        }
        let (set, other) = classify(simd, &line[whole * 64..], symbols);
        tail.push(words, set & rest_mask, rest + 1);
        let after = line[cols..].first_chunk().map_or(0, |&bytes| u32::from_le_bytes(bytes));
        if stray | other & rest_mask != 0 || after & ending_mask != ending {
            *tail = row_start;
            return row;
        }
    }
    rows
}

impl<'a> Packer<'a> {
    #[inline]
    pub(crate) fn new(grid: &'a mut Grid) -> Self {
        (grid.rows, grid.cols) = (0, 0);
        Self { grid, tail: Tail::default(), is_irregular: false }
    }

    #[inline]
    fn reserve(&mut self, bits: usize) {
        let words = (self.tail.len + bits) / 64 + 1;
        if self.grid.words.len() < words {
            self.grid.words.resize(words, 0);
        }
    }

    /// Takes up to `rows` lines from `text` that are exactly `cols` cells and then `ending` (1 to 4
    /// bytes), and returns how many it took. `text` ends with [`OVERREAD`] spare bytes.
    #[inline]
    pub(crate) fn push_plain_rows(
        &mut self,
        text: &[u8],
        symbols: Symbols,
        rows: usize,
        cols: usize,
        ending: &[u8],
    ) -> usize {
        let line_len = cols + ending.len();
        let available = text.len() - OVERREAD;
        let rows = if rows * line_len <= available { rows } else { available / line_len };
        self.reserve(rows * (cols + 1));
        let (words, tail) = (&mut self.grid.words[..], &mut self.tail);
        if ending == b"\n" && !self.is_irregular {
            let (len, offset, words) = (rows * line_len, tail.len % 64, &mut words[tail.len / 64..]);
            let (mut before, mut carried) = (0, tail.partial);
            let is_plain = pack_lines(&text[..len + OVERREAD], symbols, cols, 0, |index, word| {
                before = word << offset | carried;
                (words[index], carried) = (before, word >> 1 >> (63 - offset));
            });
            if is_plain {
                let partial = if (offset + len) / 64 < len.div_ceil(64) { before } else { carried };
                *tail = Tail { len: tail.len + len, partial };
                return rows;
            }
            self.is_irregular = true;
        }
        dispatch!(simd::level(), simd => {
            // A local copy stays in registers.
            let mut copy = *tail;
            let packed = pack_singly(simd, text, symbols, (rows, cols, ending), words, &mut copy);
            *tail = copy;
            packed
        })
    }

    /// Takes up to `rows` lines from `text` that follow `model`, and returns how many it took.
    /// `text` ends with [`OVERREAD`] spare bytes.
    pub(crate) fn push_rows_like(&mut self, text: &[u8], symbols: Symbols, rows: usize, model: &Model) -> usize {
        let line_len = model.len();
        let rows = rows.min((text.len() - OVERREAD) / line_len);
        self.reserve(rows * (bits::count(&model.cells) + 1));
        let (words, tail) = (&mut self.grid.words[..], &mut self.tail);
        dispatch!(simd::level(), simd => {
            for row in 0..rows {
                let (row_start, mut stray) = (*tail, 0);
                for (at, &cells) in (0..line_len).step_by(64).zip(&model.cells) {
                    let (line, in_line) = (&text[row * line_len + at..][..64], bits::low(line_len - at));
                    let bytes = u8x64::from_slice(simd, line);
                    let differs = !bytes.simd_eq(u8x64::from_slice(simd, &model.text[at..at + 64])).to_bitmask();
                    stray |= classify(simd, line, symbols).1 & cells | differs & in_line & !cells;
                    let set = bytes.compress(mask8x64::from_bitmask(simd, cells)).simd_eq(symbols.set).to_bitmask();
                    tail.push(words, set & bits::low(cells.count_ones() as usize), cells.count_ones() as usize);
                }
                if stray != 0 {
                    *tail = row_start;
                    return row;
                }
                tail.push(words, 0, 1);
            }
            rows
        })
    }

    /// Takes the cells that `text` starts with, and returns how many there were.
    /// `text` ends with [`OVERREAD`] spare bytes.
    pub(crate) fn push_leading_cells(&mut self, text: &[u8], symbols: Symbols) -> usize {
        let available = text.len() - OVERREAD;
        dispatch!(simd::level(), simd => {
            let mut taken = 0;
            loop {
                let (set, other) = classify(simd, &text[taken..], symbols);
                let count = (other.trailing_zeros() as usize).min(available - taken);
                self.push(set & bits::low(count), count);
                taken += count;
                if count < 64 {
                    return taken;
                }
            }
        })
    }

    /// Takes `text` if it is `true` and `false` with `comma` (1 or 2 bytes) between each two, and returns how many there
    /// are. `text` ends with [`OVERREAD`] spare bytes.
    pub(crate) fn push_booleans(&mut self, text: &[u8], comma: &[u8]) -> Option<usize> {
        let (len, before) = (text.len() - OVERREAD, self.tail.len);
        dispatch!(simd::level(), simd => {
            let mut at = 0;
            while at < len {
                // Each round starts at a word, and takes the words that end within one vector.
                let bytes = u8x64::from_slice(simd, &text[at..at + 64]);
                let (end, is) = (1u64.unbounded_shl((len - at) as u32), |byte: u8| bytes.simd_eq(byte).to_bitmask());
                let in_text = end.wrapping_sub(1);
                let commas = is(comma[0]) & is(comma[comma.len() - 1]) >> (comma.len() - 1) & in_text >> (comma.len() - 1);
                let stops = commas | end;
                let last = stops.checked_ilog2()?;
                let starts = (commas << comma.len() | 1) & bits::low(last as usize + 1);
                let ends_in_e = (is(b'e') & in_text) & stops >> 1;
                let trues = is(b't') & is(b'r') >> 1 & is(b'u') >> 2 & ends_in_e >> 3;
                let falses = is(b'f') & is(b'a') >> 1 & is(b'l') >> 2 & is(b's') >> 3 & ends_in_e >> 4;
                at += last as usize + comma.len();
                if starts & !(trues | falses) != 0 || at == len {
                    return None;
                }
                let firsts = bytes.compress(mask8x64::from_bitmask(simd, starts));
                let count = starts.count_ones() as usize;
                self.push(firsts.simd_eq(b't').to_bitmask() & bits::low(count), count);
            }
            (len > 0).then_some(self.tail.len - before)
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

/// Packs a piece of plain rows that end with LF, from their byte number `start` on, which is a multiple of 64. `store`
/// gets each word with its index in the piece. Returns whether every byte was as expected. `text` ends with
/// [`OVERREAD`] spare bytes.
#[inline]
pub(crate) fn pack_lines(
    text: &[u8],
    symbols: Symbols,
    cols: usize,
    start: usize,
    mut store: impl FnMut(usize, u64),
) -> bool {
    dispatch!(simd::level(), simd => {
        let (len, mut guards, mut stray) = (text.len() - OVERREAD, Guards::new(cols, start), 0);
        for (index, text) in text.as_chunks::<64>().0[..len.div_ceil(64)].iter().enumerate() {
            let (guards, in_text) = (guards.next_word(), bits::low(len - 64 * index));
            let (set, other) = classify(simd, text, symbols);
            let line_feeds = u8x64::from_slice(simd, text).simd_eq(b'\n').to_bitmask();
            stray |= (other ^ guards | line_feeds ^ guards) & in_text;
            store(index, set & in_text);
        }
        stray == 0
    })
}

impl Grid {
    /// The board whose words [`pack_lines`] made.
    pub(crate) fn from_words(rows: usize, cols: usize, words: Vec<u64>) -> Self {
        assert_eq!(words.len(), (rows * (cols + 1)).div_ceil(64));
        Self { rows, cols, words }
    }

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
