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
use crate::matching::{Block, Lanes, Lists, prefetch, refill};
use crate::simd;

/// Where a run lies.
#[derive(Clone, Copy, Debug)]
struct Span {
    /// The other side's piece that holds the run's first cell.
    first_piece: u32,
    /// 32 times the run's length, plus its place in those pieces.
    len_and_place: u32,
}

impl Span {
    #[inline(always)]
    fn len(self) -> usize {
        (self.len_and_place / 32) as usize
    }
}

/// The same piece of 16 neighbouring lines.
#[derive(Clone, Copy, Debug, Default)]
struct Group {
    /// The cells that start a run.
    firsts: Lanes,
    /// The number of runs that start in the pieces before.
    numbers: Lanes,
    /// The last run that starts earlier in the line.
    earlier: Lanes,
}

/// The runs of one direction. Piece `p` of line `l` has the index `p * lines + l`.
#[derive(Debug, Default)]
struct Side {
    spans: Vec<Span>,
    groups: Vec<Group>,
    /// Rounded up to whole groups.
    lines: usize,
    /// While the runs are numbered: for each line, its latest run, and 1 if its last piece ended with an empty cell.
    carried: Vec<(u32, u32)>,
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
        let (rows, cols) = (board.rows(), board.cols());
        let [across, down] = &mut self.sides;
        across.reset(rows, cols);
        down.reset(cols, rows);
        dispatch!(simd::level(), simd => {
            for row in 0..rows {
                let groups = &mut down.groups[row / 32 * down.lines / 16..];
                for (piece, col) in (0..cols).step_by(32).enumerate() {
                    let cells = board.piece(open, row, col);
                    across.groups[(piece * across.lines + row) / 16].firsts.0[row % 16] = cells as u32;
                    for (half, group) in groups[col / 16..][..2].iter_mut().enumerate() {
                        let before = u32x16::from_slice(simd, &group.firsts.0);
                        let is_open = mask32x16::from_bitmask(simd, cells >> (16 * half));
                        is_open.select(before | 1 << (row % 32), before).store_slice(&mut group.firsts.0);
                    }
                }
            }
            self.edges = bits::count(open);
            across.number_runs(down.lines);
            down.number_runs(across.lines);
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
    fn reset(&mut self, lines: usize, line_len: usize) {
        self.lines = lines.next_multiple_of(16);
        refill(&mut self.groups, line_len.div_ceil(32) * self.lines / 16 + 1, Group::default());
    }

    /// Starts with each piece's empty cells in `firsts`.
    #[inline(always)]
    fn number_runs(&mut self, other_lines: usize) {
        self.spans.clear();
        refill(&mut self.carried, self.lines, (0, 0));
        for (piece, groups) in self.groups.chunks_exact_mut(self.lines / 16).enumerate() {
            for (line, (latest, last_cell)) in self.carried.iter_mut().enumerate() {
                let (group, lane) = (&mut groups[line / 16], line % 16);
                let cells = group.firsts.0[lane];
                let firsts = cells & !(cells << 1 | *last_cell);
                (group.firsts.0[lane], group.numbers.0[lane]) = (firsts, self.spans.len() as u32);
                group.earlier.0[lane] = *latest;
                if let Some(span) = self.spans.get_mut(*latest as usize) {
                    span.len_and_place += 32 * *last_cell * cells.trailing_ones();
                }
                for bit in Ones(firsts.into()) {
                    *latest = self.spans.len() as u32;
                    self.spans.push(Span {
                        first_piece: (line / 32 * other_lines + 32 * piece + bit) as u32,
                        len_and_place: 32 * (cells >> bit).trailing_ones() + line as u32 % 32,
                    });
                }
                *last_cell = cells >> 31;
            }
        }
    }

    /// The run that holds this place of this line.
    #[inline(always)]
    fn run_at(&self, line: usize, place: usize) -> u32 {
        let (group, lane) = (&self.groups[(place / 32 * self.lines + line) / 16], line % 16);
        let started = (group.firsts.0[lane] << (31 - place % 32)).count_ones();
        select_unpredictable(started == 0, group.earlier.0[lane], (group.numbers.0[lane] + started).wrapping_sub(1))
    }
}

impl Crossings<'_> {
    /// Fills the block with the runs that cross `runs`, if `keep` lets them through. It gets a piece's index, and for
    /// a vector of pieces from there, whether the run is crossed in each and how many runs have started.
    #[inline(always)]
    fn list<S: Simd>(
        &self,
        simd: S,
        runs: &[u32],
        block: &mut Block,
        mut keep: impl FnMut(usize, S::mask32s, S::u32s) -> S::mask32s,
    ) {
        let (spans, groups, width) = (self.spans, &self.other.groups[..], S::u32s::LEN);
        let lanes = S::u32s::from_fn(simd, |lane| lane as u32);
        block.fill(
            runs,
            |run| spans[run as usize].len(),
            #[inline(always)]
            |run, out| {
                let span = spans[run as usize];
                let (first, up_to_place) = (span.first_piece as usize, u32::MAX >> (31 - span.len_and_place % 32));
                let (mut vector, mut along, mut count) = (first / width, lanes - (first % width) as u32, 0);
                loop {
                    let (piece, Group { firsts, numbers, earlier }) = (vector * width, &groups[vector * width / 16]);
                    let started = (load(simd, firsts, piece) & up_to_place).count_ones();
                    let crossing =
                        started.simd_eq(0).select(load(simd, earlier, piece), load(simd, numbers, piece) + started - 1);
                    let is_kept = keep(piece, along.simd_lt(span.len() as u32), started);
                    crossing.compress(is_kept).store_slice(&mut out[count..count + width]);
                    count += is_kept.to_bitmask().count_ones() as usize;
                    (vector, along) = (vector + 1, along + width as u32);
                    if vector * width >= first + span.len() {
                        return count;
                    }
                }
            },
        );
    }

    /// Each piece has a word of `notes`, with a bit for each run in it. So a run is listed once for each of its
    /// pieces, not for each cell.
    #[inline(always)]
    fn list_unseen<S: Simd>(&self, simd: S, runs: &[u32], block: &mut Block, notes: &mut [Lanes]) {
        self.list(
            simd,
            runs,
            block,
            #[inline(always)]
            |piece, is_crossed, started| {
                let notes = &mut notes[piece / 16];
                let before = load(simd, notes, piece);
                let after = is_crossed.select(before | S::u32s::splat(simd, 1) << started, before);
                after.store_slice(&mut notes.0[piece % 16..][..S::u32s::LEN]);
                !after.simd_eq(before)
            },
        );
    }
}

/// The words for a vector of pieces, out of those for their group.
#[inline(always)]
fn load<S: Simd>(simd: S, lanes: &Lanes, piece: usize) -> S::u32s {
    S::u32s::from_slice(simd, &lanes.0[piece % 16..][..S::u32s::LEN])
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
            let span = self.spans[run as usize];
            for group in [span.first_piece / 16, (span.first_piece + span.len().min(17) as u32 - 1) / 16] {
                if let Some(Group { firsts, numbers, earlier }) = self.other.groups.get(group as usize) {
                    [firsts, numbers, earlier].into_iter().for_each(|lanes| prefetch(&lanes.0, 0));
                }
            }
        }
    }

    fn copy(&self, runs: &[u32], block: &mut Block) {
        dispatch!(simd::level(), simd => self.list(simd, runs, block, #[inline(always)] |_, is_crossed, _| is_crossed));
    }

    fn copy_unseen(&self, runs: &[u32], block: &mut Block) {
        let mut notes = std::mem::take(&mut block.seen);
        notes.resize(self.other.groups.len(), Lanes::default());
        dispatch!(simd::level(), simd => self.list_unseen(simd, runs, block, &mut notes));
        block.seen = notes;
    }

    fn search_cost(&self) -> usize {
        self.edges / 8 + 6 * self.spans.len()
    }
}
