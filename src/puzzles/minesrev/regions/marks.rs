//! Marking the few places on a board that the labelling has to visit, 512 columns of a band at a time.
//!
//! A mine keeps its whole 3×3 block from being blank, so two blanks in a line are either joined by blanks or at
//! least four steps apart. The blanks in one column of a band therefore always touch. A *piece* is a stretch of
//! columns in a band whose blanks touch from each column to the next. It lies in one region.
//!
//! In the diagrams, `o` is a blank, `-` is not, `?` is a cell of which at least one is a blank, and the mark is made
//! in the column with the `^`.

use std::ops::Range;

use fearless_simd::{prelude::*, u64x8};

use super::bands::{BAND, Layout};
use crate::grid::Grid;
use crate::grid::bits::Ranks;
use crate::grid::neighbours::{LANES, Row};

/// The rows that two neighbouring parts of a board both see as blank or not. The upper part marks their numbers.
pub(super) const SHARED_ROWS: Range<usize> = 2..BAND;

/// The buffers that are needed only while one part of a board is labelled.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    mines: Vec<u64>,
    /// Every cell of the part, mine or not.
    cells: Vec<u64>,
    /// One position for each place where a piece touches a piece in the band above.
    pub(super) contacts: Vec<u64>,
}

/// What is marked on a part of a board.
#[derive(Debug, Default)]
pub(super) struct Marks {
    pub(super) layout: Layout,
    pub(super) blanks: Vec<u64>,
    /// The first column of each piece.
    pub(super) starts: Ranks,
    /// The *links*: numbers between two blanks that do not touch. Word `4 * w + i` is word `w` of the row above row `i`.
    pub(super) links: Vec<u64>,
    pub(super) link_count: usize,
    /// How many cells have a blank in their 3×3 block.
    pub(super) touched: usize,
}

impl Marks {
    /// Marks these bands and columns of a board, from the row above the first band to the last row but one. Unless
    /// it is the board's first, the first band only gives the context for the second.
    #[inline(always)]
    pub(super) fn fill<S: Simd>(
        &mut self,
        simd: S,
        board: &Grid,
        bands: Range<usize>,
        cols: Range<usize>,
        scratch: &mut Scratch,
    ) {
        let layout = Layout::new(bands.len(), cols.len());
        self.layout = layout;
        layout.reset(&mut scratch.mines);
        layout.reset(&mut scratch.cells);
        let rows = BAND * bands.start..board.rows().min(BAND * bands.end);
        let (mines, cells) = (&mut scratch.mines[..], &mut scratch.cells[..]);
        layout.copy_mines(mines, board, rows.start..board.rows().min(rows.end + 1), cols.start);
        layout.set_rows(cells, rows.len());
        if bands.start > 0 {
            (0..SHARED_ROWS.start).for_each(|row| layout.flip_row(cells, row));
        }
        self.find_blanks(simd, mines, cells);
        if bands.start > 0 {
            layout.flip_row(cells, SHARED_ROWS.start);
        }
        self.mark(simd, cells, &mut scratch.contacts);
    }

    #[inline(always)]
    fn find_blanks<S: Simd>(&mut self, simd: S, mines: &[u64], cells: &[u64]) {
        let layout = self.layout;
        layout.reset(&mut self.blanks);
        for word in (0..layout.len).step_by(LANES) {
            let (mut above, mut middle) = (layout.row(simd, mines, -1, word), layout.row(simd, mines, 0, word));
            for row in 0..BAND as isize {
                let below = layout.row(simd, mines, row + 1, word);
                let blanks = layout.row(simd, cells, row, word).here & !(above.any() | middle.any() | below.any());
                blanks.store_slice(&mut self.blanks[layout.start(row) / 64 + word..][..LANES]);
                (above, middle) = (middle, below);
            }
        }
    }

    #[inline(always)]
    fn mark<S: Simd>(&mut self, simd: S, cells: &[u64], contacts: &mut Vec<u64>) {
        let (layout, blanks) = (self.layout, &self.blanks[..]);
        let len = layout.len.next_multiple_of(LANES);
        self.starts.words.resize(len, 0);
        self.links.resize(BAND * len, 0);
        contacts.resize(len, 0);
        let zero = u64x8::splat(simd, 0);
        let (mut touched, mut link_count) = (zero, zero);
        for word in (0..len).step_by(LANES) {
            let mut rows = [layout.row(simd, blanks, -2, word); BAND + 2];
            for (row, slot) in (-1..).zip(&mut rows[1..]) {
                *slot = layout.row(simd, blanks, row, word);
            }
            let [_, above, band @ ..] = rows;
            piece_starts(band).store_slice(&mut self.starts.words[word..][..LANES]);
            contact_marks(above, band[0]).store_slice(&mut contacts[word..][..LANES]);

            let mut links = [zero; BAND];
            for row in 0..BAND {
                let (above, middle, below) = (rows[row], rows[row + 1], rows[row + 2]);
                let cells = layout.row(simd, cells, row as isize - 1, word).here;
                touched += (cells & (above.any() | middle.any() | below.any())).count_ones();
                links[row] = cells & link_marks(above, middle, below);
                link_count += links[row].count_ones();
            }
            let (even, odd) = (links[0].interleave(links[2]), links[1].interleave(links[3]));
            let (low, high) = (even.0.interleave(odd.0), even.1.interleave(odd.1));
            let out = self.links[BAND * word..][..BAND * LANES].chunks_exact_mut(LANES);
            for (words, links) in out.zip([low.0, low.1, high.0, high.1]) {
                links.store_slice(words);
            }
        }
        (self.touched, self.link_count) = (touched.reduce_sum() as usize, link_count.reduce_sum() as usize);
    }
}

/// The columns that have a blank, but none that touches a blank in the column before. Here are three pieces:
///
/// ```text
/// o o - - - - - o
/// - - o - - - - o
/// - - - - - - - -
/// - - - o o - - -
/// ^     ^       ^
/// ```
#[inline(always)]
fn piece_starts<S: Simd>([a, b, c, d]: [Row<S>; BAND]) -> u64x8<S> {
    let upper = a.here & (a.west | b.west) | b.here & (a.west | b.west | c.west);
    let lower = d.here & (d.west | c.west) | c.here & (d.west | c.west | b.west);
    (a.here | b.here | c.here | d.here) & !(upper | lower)
}

/// One column for each pair of touching runs of blanks: the column where the later of the two starts.
///
/// ```text
/// above   ? ?     - o
/// below   - o     o
///           ^       ^
/// ```
#[inline(always)]
fn contact_marks<S: Simd>(above: Row<S>, below: Row<S>) -> u64x8<S> {
    below.here & !below.west & (above.west | above.here) | above.here & !above.west & below.west
}

/// The numbers between two blanks that do not touch there, and so may be in two regions. Such blanks are a knight's
/// move or two diagonal steps apart. A knight's move has two numbers between its ends, and this marks the upper one.
///
/// ```text
///          rising     falling
/// above      ? ?      ? ?
/// middle   - - ?      ? - -
/// below    o -          - o
///            ^          ^
/// ```
#[inline(always)]
fn link_marks<S: Simd>(above: Row<S>, middle: Row<S>, below: Row<S>) -> u64x8<S> {
    let rising = below.west & !middle.west & (above.here | above.east | middle.east);
    let falling = below.east & !middle.east & (above.here | above.west | middle.west);
    !middle.here & !below.here & (rising | falling)
}
