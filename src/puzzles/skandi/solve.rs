//! The Skandi solver: peel on bit strings, match what is left, and read off the canonical cover.
//!
//! Runs of empty cells are the vertices, across on one side and down on the other, and each empty
//! cell is an edge. With Z the runs that alternating paths reach from unmatched across runs, the
//! canonical cover is the across runs outside Z and the down runs inside it (König).

use fearless_simd::{dispatch, prelude::*};

use super::Solution;
use super::kernel::Kernel;
use crate::grid::bits::{self, update};
use crate::grid::sweep::{Runs, axes};
use crate::grid::{Cell, Grid};
use crate::matching::refill;
use crate::puzzle::BoardError;
use crate::simd;

/// A reusable Skandi solver. On a [`Grid`], a set cell is a filled one.
///
/// ```
/// use gridmatch::puzzles::skandi::{Direction, Solver};
/// use gridmatch::grid::{Cell, Grid};
///
/// // 1111
/// // 1000
/// let board = Grid::from_fn(2, 4, |row, col| row == 0 || col == 0);
/// let mut solver = Solver::default();
/// let solution = solver.solve(&board)?;
/// assert_eq!(solution.size(), 1);
/// assert_eq!(solution.questions().next(), Some((Cell { row: 1, col: 0 }, Direction::Across)));
/// # Ok::<(), gridmatch::puzzle::BoardError>(())
/// ```
#[derive(Debug, Default)]
pub struct Solver {
    open: Vec<u64>,
    /// Whether some cell has only one question, which is therefore forced.
    has_forced: bool,
    /// If so, the empty cells that no forced question fills. Those, or else all, are the graph's edges.
    unforced: Vec<u64>,
    /// The edges that peeling matched.
    peeled: Vec<u64>,
    /// Working space. Each stage leaves its result in the first ones, for the next.
    planes: [Vec<u64>; 4],
    kernel: Kernel,
    solution: Solution,
}

impl Solver {
    /// Finds the canonical minimum cover: of all the smallest, the one with the most across questions.
    ///
    /// Takes the time of one bipartite matching, on the part of the board that peeling leaves.
    /// Fails if no question can fill some empty cell.
    pub fn solve(&mut self, board: &Grid) -> Result<&Solution, BoardError> {
        dispatch!(simd::level(), simd => self.solve_with(simd, board))?;
        Ok(&self.solution)
    }

    pub(super) fn solution(&self) -> &Solution {
        &self.solution
    }

    /// The certificate for the last solution: as many empty cells as it has questions, no two of which
    /// one question can fill. So no smaller cover exists.
    pub fn witnesses(&self) -> Vec<Cell> {
        if self.solution.size == 0 {
            return Vec::new();
        }
        let board = &self.solution.across;
        let mut witnesses = self.peeled.clone();
        self.kernel.mark_matching(board.stride(), &mut witnesses);
        if self.has_forced {
            dispatch!(simd::level(), simd => self.mark_forcing(simd, &mut witnesses));
        }
        bits::ones(&witnesses).map(|position| board.cell_at(position)).collect()
    }

    /// Marks the first of the cells that force each forced question.
    #[inline(always)]
    fn mark_forcing<S: Simd>(&self, simd: S, marks: &mut [u64]) {
        let board = &self.solution.across;
        let (mut forcing, mut repeats) = (vec![0; marks.len()], vec![0; marks.len()]);
        let [across, down] = axes(simd, &self.open, board.stride());
        for (unasked, forced, by_rows) in [(across, down, true), (down, across, false)] {
            runs_from_edge(board, unasked, by_rows, &mut forcing, &mut repeats);
            forced.after(&forcing, &mut repeats);
            update(&mut forcing, &repeats, |cell, repeat| cell & !repeat);
            update(marks, &forcing, |marked, first| marked | first);
        }
    }

    #[inline(always)]
    fn solve_with<S: Simd>(&mut self, simd: S, board: &Grid) -> Result<(), BoardError> {
        let len = board.words().len();
        board.cell_mask(&mut self.open);
        update(&mut self.open, board.words(), |cell, filled| cell & !filled);
        self.solution.reset(board.rows(), board.cols());
        if bits::count(&self.open) == 0 {
            return Ok(());
        }
        for plane in &mut self.planes {
            plane.resize(len, 0);
        }
        self.take_forced(simd, board)?;
        self.peel(simd, board.stride());
        self.kernel.solve(simd, board, &self.open, &self.planes[0]);
        self.reach(simd, board.stride());
        self.read_cover(board);
        Ok(())
    }

    /// A run that starts at the board's edge has no question, so its cells force the crossing ones.
    /// Leaves the cells of the forced runs in the solution, for `read_cover`.
    #[inline(always)]
    fn take_forced<S: Simd>(&mut self, simd: S, board: &Grid) -> Result<(), BoardError> {
        let [across, down] = axes(simd, &self.open, board.stride());
        let (forced_across, forced_down) = (self.solution.across.words_mut(), self.solution.down.words_mut());
        let scratch = &mut self.planes[0];
        let any_left = runs_from_edge(board, across, true, forced_down, scratch);
        let any_top = runs_from_edge(board, down, false, forced_across, scratch);
        self.has_forced = any_left || any_top;
        if self.has_forced {
            self.unforced.clone_from(&self.open);
            scratch.copy_from_slice(forced_across);
            update(scratch, forced_down, |top, left| top & left);
            if let Some(position) = bits::ones(scratch).next() {
                let cell = board.cell_at(position);
                let cause = format!("no question can fill cell {cell}: no filled cell is to its left or above it");
                return Err(BoardError { cell, cause });
            }
            for (runs, forced) in [(across, forced_across), (down, forced_down)] {
                runs.fill(forced, scratch);
                update(&mut self.unforced, forced, |edge, forced| edge & !forced);
            }
        }
        Ok(())
    }

    /// A run with one live cell can be matched there without loss, which removes the crossing run.
    /// Leaves the live cells: the edges with neither end matched.
    #[inline(always)]
    fn peel<S: Simd>(&mut self, simd: S, stride: usize) {
        let [across, down] = axes(simd, &self.open, stride);
        let [alive, leaves, earlier, later] = &mut self.planes;
        alive.copy_from_slice(if self.has_forced { &self.unforced } else { &self.open });
        refill(&mut self.peeled, alive.len(), 0);
        let mut left = bits::count(alive);
        loop {
            for (along, crossing) in [(across, down), (down, across)] {
                along.after(alive, earlier);
                along.before(alive, leaves);
                update(leaves, earlier, |later, earlier| later | earlier);
                update(leaves, alive, |crowded, alive| alive & !crowded);
                crossing.after(leaves, earlier);
                crossing.before(leaves, later);
                // Where several leaves cross one run, the first is matched.
                update(leaves, earlier, |leaf, earlier| leaf & !earlier);
                update(&mut self.peeled, leaves, |peeled, leaf| peeled | leaf);
                for removed in [&*leaves, &*earlier, &*later] {
                    update(alive, removed, |alive, removed| alive & !removed);
                }
            }
            let before = std::mem::replace(&mut left, bits::count(alive));
            // A round costs about as much for each word as the matcher does for each cell.
            if left == 0 || before - left < alive.len() {
                return;
            }
        }
    }

    /// Finds Z. The matcher knows it inside the kernel; from there, and from the across runs that
    /// peeling left unmatched, it floods back through the peeled edges in as many rounds as they took.
    /// Leaves the cells of the across runs in Z, and those of the down runs.
    #[inline(always)]
    fn reach<S: Simd>(&mut self, simd: S, stride: usize) {
        let [across, down] = axes(simd, &self.open, stride);
        let [reached_across, reached_down, fresh, scratch] = &mut self.planes;
        reached_across.copy_from_slice(&self.peeled);
        self.kernel.mark_covered_across(reached_across);
        across.fill(reached_across, scratch);
        update(reached_across, &self.open, |covered, open| open & !covered);
        loop {
            reached_down.copy_from_slice(reached_across);
            if self.has_forced {
                update(reached_down, &self.unforced, |reached, edge| reached & edge);
            }
            down.fill(reached_down, scratch);
            fresh.copy_from_slice(reached_down);
            update(fresh, &self.peeled, |reached, matched| reached & matched);
            update(fresh, reached_across, |mate, known| mate & !known);
            if bits::count(fresh) == 0 {
                return;
            }
            across.fill(fresh, scratch);
            update(reached_across, fresh, |known, fresh| known | fresh);
        }
    }

    /// Turns the cells of the chosen runs into the filled cells that hold their questions.
    #[inline(always)]
    fn read_cover(&mut self, board: &Grid) {
        let Solution { across, down, size, all_questions } = &mut self.solution;
        let [reached_across, reached_down, ..] = &mut self.planes;
        update(reached_across, &self.open, |reached, open| open & !reached);
        for (questions, chosen, step) in [(across, reached_across, 1), (down, reached_down, board.stride())] {
            update(chosen, questions.words(), |chosen, forced| chosen | forced);
            for (index, (word, filled)) in questions.words_mut().iter_mut().zip(board.words()).enumerate() {
                *word = filled & bits::window(chosen, index * 64 + step);
                *size += word.count_ones() as usize;
                *all_questions += (filled & bits::window(&self.open, index * 64 + step)).count_ones() as usize;
            }
        }
    }
}

/// Sets `cells` to the runs that start in the first column (`by_rows`) or the first row.
/// Returns whether there is one.
#[inline(always)]
fn runs_from_edge<S: Simd>(board: &Grid, runs: Runs<S>, by_rows: bool, cells: &mut [u64], scratch: &mut [u64]) -> bool {
    let (count, spacing) = if by_rows { (board.rows(), board.stride()) } else { (board.cols(), 1) };
    cells.fill(0);
    let mut any = false;
    for position in (0..count).map(|index| index * spacing).filter(|&position| bits::get(runs.open, position)) {
        bits::set(cells, position);
        any = true;
    }
    if any {
        runs.fill(cells, scratch);
    }
    any
}
