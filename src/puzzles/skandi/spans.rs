//! The graph of a board with long runs, which works out a run's neighbours when they are asked for.
//!
//! Stored lists take eight bytes a cell and soon leave the cache. This takes under one.
//!
//! A *line* is a row for the across runs and a column for the down runs. Each line is cut into *pieces* of 32
//! cells, and the same piece of every line is stored side by side. A run crosses neighbouring lines of the
//! other side, each at the same place in the same piece. So one vector counts the runs that start up to
//! that place in 16 lines, which gives their numbers:
//!
//! ```text
//!   column        5  6  7  8
//!   earlier       4  2  6  7    the last down run that starts above this piece
//!   numbers      20 21 21 23    the number for the first run that starts in it
//!   firsts        1  0  1  0
//!                 0  0  0  0
//!                 0  0  1  0
//!   across run → [0  0  0  0]   crosses the down runs 20, 2, 22 and 7
//! ```
//!
//! Runs are numbered in the order of their first pieces, so a run's neighbours share few cache lines.

use std::hint::select_unpredictable;

use fearless_simd::{dispatch, mask32x16, prelude::*, u32x16};

use crate::grid::bits::{self, Ones};
use crate::grid::{Cell, Grid};
use crate::matching::{Block, Lists, prefetch, refill};
use crate::simd;

/// Where a run lies.
#[derive(Clone, Copy, Debug)]
struct Span {
    /// The other side's piece that holds the run's first cell.
    first_piece: u32,
    /// 32 times the run's length, plus its place in those pieces.
    len_and_place: u32,
}

/// The runs of one direction. Piece `p` of line `l` has the index `p * lines + l`.
#[derive(Debug, Default)]
struct Side {
    spans: Vec<Span>,
    /// For each piece, the cells that start a run.
    firsts: Vec<u32>,
    /// For each piece, the number of runs that start in the pieces before it.
    numbers: Vec<u32>,
    /// For each piece, the last run that starts earlier in its line.
    earlier: Vec<u32>,
    lines: usize,
    /// While the runs are numbered, 1 for each line whose last piece ended with an empty cell.
    last_cells: Vec<u32>,
}

#[derive(Debug, Default)]
pub(super) struct Spans {
    sides: [Side; 2],
    edges: usize,
}

/// One side's view of [`Spans`].
pub(super) struct Crossings<'a> {
    spans: &'a [Span],
    other: &'a Side,
    edges: usize,
}

impl Spans {
    /// Describes the `open` cells. The board must have runs of under 2^27 cells.
    pub(super) fn fill(&mut self, board: &Grid, open: &[u64]) {
        let (rows, cols, stride) = (board.rows(), board.cols(), board.stride());
        let [across, down] = &mut self.sides;
        refill(&mut across.firsts, cols.div_ceil(32) * rows + 32, 0);
        refill(&mut down.firsts, rows.div_ceil(32) * cols + 32, 0);
        dispatch!(simd::level(), simd => {
            for row in 0..rows {
                for (piece, col) in (0..cols).step_by(32).enumerate() {
                    let cells = bits::window(open, row * stride + col) & bits::low((cols - col).min(32));
                    across.firsts[piece * rows + row] = cells as u32;
                    for (half, pieces) in down.firsts[row / 32 * cols + col..][..32].chunks_exact_mut(16).enumerate() {
                        let before = u32x16::from_slice(simd, pieces);
                        let is_open = mask32x16::from_bitmask(simd, cells >> (16 * half));
                        is_open.select(before | 1 << (row % 32), before).store_slice(pieces);
                    }
                }
            }
            self.edges = bits::count(open);
            across.number_runs(rows, cols);
            down.number_runs(cols, rows);
        });
    }

    /// The across run and the down run that cross at an empty cell.
    #[inline(always)]
    pub(super) fn runs_at(&self, Cell { row, col }: Cell) -> (u32, u32) {
        (self.sides[0].run_at(row, col), self.sides[1].run_at(col, row))
    }

    /// The first cell of an across run.
    pub(super) fn across_start(&self, run: u32) -> Cell {
        let (row, col) = self.start(0, run);
        Cell { row, col }
    }

    /// The column of a down run.
    pub(super) fn column(&self, run: u32) -> usize {
        self.start(1, run).0
    }

    /// A run's line, and its first place in that line.
    #[inline]
    fn start(&self, side: usize, run: u32) -> (usize, usize) {
        let Span { first_piece, len_and_place } = self.sides[side].spans[run as usize];
        let line_len = self.sides[1 - side].lines as u32;
        ((first_piece / line_len * 32 + len_and_place % 32) as usize, (first_piece % line_len) as usize)
    }

    /// The across runs' neighbours, and the down runs'.
    pub(super) fn lists(&self) -> [Crossings<'_>; 2] {
        [0, 1].map(|side| Crossings { spans: &self.sides[side].spans, other: &self.sides[1 - side], edges: self.edges })
    }
}

impl Side {
    /// Starts with each piece's empty cells in `firsts`.
    #[inline(always)]
    fn number_runs(&mut self, lines: usize, line_len: usize) {
        self.lines = lines;
        refill(&mut self.numbers, self.firsts.len(), 0);
        refill(&mut self.earlier, self.firsts.len() + lines, 0);
        self.spans.clear();
        refill(&mut self.last_cells, lines, 0);
        for piece in 0..line_len.div_ceil(32) {
            for (line, last_cell) in self.last_cells.iter_mut().enumerate() {
                let index = piece * lines + line;
                let (cells, mut latest) = (self.firsts[index], self.earlier[index]);
                let firsts = cells & !(cells << 1 | *last_cell);
                (self.firsts[index], self.numbers[index]) = (firsts, self.spans.len() as u32);
                if let Some(span) = self.spans.get_mut(latest as usize) {
                    span.len_and_place += 32 * *last_cell * cells.trailing_ones();
                }
                for bit in Ones(firsts.into()) {
                    latest = self.spans.len() as u32;
                    self.spans.push(Span {
                        first_piece: (line / 32 * line_len + 32 * piece + bit) as u32,
                        len_and_place: 32 * (cells >> bit).trailing_ones() + line as u32 % 32,
                    });
                }
                (self.earlier[index + lines], *last_cell) = (latest, cells >> 31);
            }
        }
    }

    /// The run that holds this place of this line.
    #[inline(always)]
    fn run_at(&self, line: usize, place: usize) -> u32 {
        let index = place / 32 * self.lines + line;
        let started = (self.firsts[index] << (31 - place % 32)).count_ones();
        select_unpredictable(started == 0, self.earlier[index], (self.numbers[index] + started).wrapping_sub(1))
    }
}

impl Lists for Crossings<'_> {
    fn vertices(&self) -> usize {
        self.spans.len()
    }

    fn arcs(&self) -> usize {
        self.edges
    }

    fn prefetch(&self, later: &[u32], next: &[u32]) {
        later.iter().for_each(|&run| prefetch(self.spans, run));
        for &run in next {
            let first = self.spans[run as usize].first_piece;
            for piece in [first, first + 16, first + 32] {
                prefetch(&self.other.earlier, piece);
                prefetch(&self.other.firsts, piece);
                prefetch(&self.other.numbers, piece);
            }
        }
    }

    fn copy(&self, runs: &[u32], block: &mut Block) {
        let Side { firsts, numbers, earlier, .. } = self.other;
        let [firsts, numbers, earlier] = [firsts, numbers, earlier].map(|table| &table[..firsts.len()]);
        dispatch!(simd::level(), simd => {
            block.fill(runs, #[inline(always)] |run| {
                let Span { first_piece, len_and_place } = self.spans[run as usize];
                let up_to_place = u32::MAX >> (31 - len_and_place % 32);
                ((len_and_place / 32) as usize, #[inline(always)] move |done: usize, out: &mut [u32; 32]| {
                    let at = first_piece as usize + done;
                    let tables = [firsts, numbers, earlier].map(#[inline(always)] |table| &table[at..at + 32]);
                    for half in [0..16, 16..32] {
                        let [firsts, numbers, earlier] =
                            tables.map(#[inline(always)] |table| u32x16::from_slice(simd, &table[half.clone()]));
                        let started = (firsts & up_to_place).count_ones();
                        started.simd_eq(0).select(earlier, numbers + started - 1).store_slice(&mut out[half]);
                    }
                })
            });
        });
    }
}
