//! The part of a board that peeling and trimming leave, as a bipartite graph.

use fearless_simd::{dispatch, prelude::*};

use super::spans::Spans;
use crate::grid::Grid;
use crate::grid::bits::{self, Ones};
use crate::grid::sweep::axes;
use crate::matching::{BipartiteMatcher, Lists, PIECE, empty, make_room};
use crate::simd;

/// Across runs are the left vertices and down runs the right. In stored lists, each side is in the order of their first live cells.
#[derive(Debug, Default)]
pub(super) struct Kernel {
    matcher: BipartiteMatcher,
    /// The first live cell of each across run, and of each down run.
    firsts: [Vec<u64>; 2],
    /// For each column, the down run that the current row crosses there.
    crossing: Vec<u32>,
    spans: Spans,
    /// Whether the graph is in `spans`, which has its own numbering, and not in the matcher's lists.
    has_spans: bool,
}

impl Kernel {
    /// Builds the graph of the `alive` cells and matches it, starting with those of them that are in `guess`.
    pub(super) fn solve(&mut self, board: &Grid, open: &[u64], alive: &[u64], guess: &[u64]) {
        self.has_spans = false;
        self.firsts.iter_mut().for_each(Vec::clear);
        if alive.iter().all(|&word| word == 0) {
            return;
        }
        dispatch!(simd::level(), simd => {
            let edges = bits::count(alive);
            for (firsts, runs) in self.firsts.iter_mut().zip(axes(simd, open, board.stride())) {
                firsts.resize(alive.len(), 0);
                runs.firsts(alive, firsts);
            }
            self.list_starts(alive, edges);
            self.list_targets(simd, board, alive, edges);
            let BipartiteMatcher { left, engine, .. } = &mut self.matcher;
            engine.reset(left.vertices(), bits::count(&self.firsts[1]));
            // A cell's rank among the live cells is its place in the lists.
            let (mut runs, mut listed) = (0, 0);
            for ((&guess, &alive), &firsts) in guess.iter().zip(alive).zip(&self.firsts[0]) {
                for bit in Ones(guess & alive) {
                    let edge = listed + (alive & bits::low(bit)).count_ones();
                    engine.guess(runs + (firsts << (63 - bit)).count_ones() - 1, left.targets[edge as usize]);
                }
                (runs, listed) = (runs + firsts.count_ones(), listed + alive.count_ones());
            }
        });
        self.matcher.finish_loaded();
    }

    /// Matches all the `open` cells of a board with long runs, starting with those in `guess`.
    pub(super) fn solve_long_runs(&mut self, board: &Grid, open: &[u64], guess: &[u64]) {
        self.has_spans = true;
        self.spans.fill(board, open);
        let ([across, down], engine) = (self.spans.lists(), &mut self.matcher.engine);
        engine.reset(across.vertices(), down.vertices());
        for position in bits::ones(guess) {
            let (across, down) = self.spans.runs_at(board.cell_at(position));
            engine.guess(across, down);
        }
        engine.start(&across);
        engine.search(&across);
        engine.finish(&across, &down);
    }

    /// Edges are numbered in row-major order, so an across run's list starts at its first cell's rank.
    #[inline(always)]
    fn list_starts(&mut self, alive: &[u64], edges: usize) {
        let starts = &mut self.matcher.left.starts;
        empty(starts, bits::count(&self.firsts[0]) + 1);
        let mut before = 0;
        for (&firsts, &alive) in self.firsts[0].iter().zip(alive) {
            for bit in Ones(firsts) {
                starts.push(before + (alive & bits::low(bit)).count_ones());
            }
            before += alive.count_ones();
        }
        starts.push(edges as u32);
    }

    /// Goes down the board with a vector of columns: numbers the down runs that start, and copies out
    /// the numbers under the live cells.
    #[inline(always)]
    fn list_targets<S: Simd>(&mut self, simd: S, board: &Grid, alive: &[u64], edges: usize) {
        let lanes = S::u32s::LEN;
        let mask = |bits: u64| S::mask32s::from_bitmask(simd, bits);
        self.crossing.resize(board.cols().next_multiple_of(lanes), 0);
        let targets = &mut self.matcher.left.targets;
        make_room(targets, edges + PIECE.max(lanes));
        let counting = S::u32s::from_fn(simd, |lane| lane as u32);
        let (mut runs, mut listed) = (0, 0);
        for row in 0..board.rows() {
            for (piece, columns) in self.crossing.chunks_mut(64).enumerate() {
                let mut live = board.piece(alive, row, piece * 64);
                if live == 0 {
                    continue;
                }
                let mut firsts = board.piece(&self.firsts[1], row, piece * 64);
                for columns in columns.chunks_exact_mut(lanes) {
                    let numbers = (counting + runs).expand_merge(mask(firsts), S::u32s::from_slice(simd, columns));
                    numbers.store_slice(columns);
                    numbers.compress(mask(live)).store_slice(&mut targets[listed..listed + lanes]);
                    runs += (firsts & bits::low(lanes)).count_ones();
                    listed += (live & bits::low(lanes)).count_ones() as usize;
                    (firsts, live) = (firsts >> lanes, live >> lanes);
                }
            }
        }
    }

    /// Marks one cell of each across run that is in the kernel's canonical cover.
    #[inline(always)]
    pub(super) fn mark_covered_across(&self, stride: usize, marks: &mut [u64]) {
        let engine = &self.matcher.engine;
        if self.has_spans {
            for run in (0..engine.lefts() as u32).filter(|&run| engine.covers_left(run)) {
                let first = self.spans.across_start(run);
                bits::set(marks, first.row * stride + first.col);
            }
            return;
        }
        let mut run = 0;
        for (marks, &firsts) in marks.iter_mut().zip(&self.firsts[0]) {
            for bit in Ones(firsts) {
                *marks |= u64::from(engine.covers_left(run)) << bit;
                run += 1;
            }
        }
    }

    /// Marks the cell where each matched pair of runs crosses.
    pub(super) fn mark_matching(&self, stride: usize, marks: &mut [u64]) {
        let engine = &self.matcher.engine;
        if self.has_spans {
            for (across, down) in (0..engine.lefts() as u32).filter_map(|run| Some((run, engine.mate(run)?))) {
                bits::set(marks, self.spans.across_start(across).row * stride + self.spans.column(down));
            }
            return;
        }
        let columns: Vec<u32> = bits::ones(&self.firsts[1]).map(|first| (first % stride) as u32).collect();
        for (run, first) in bits::ones(&self.firsts[0]).enumerate() {
            if let Some(down) = engine.mate(run as u32) {
                bits::set(marks, first - first % stride + columns[down as usize] as usize);
            }
        }
    }
}
