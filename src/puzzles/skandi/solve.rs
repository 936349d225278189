//! The Skandi solver: peel and trim on the bits, match what is left, and read off the canonical cover.
//!
//! Runs of empty cells are the vertices, across on one side and down on the other, and each empty
//! cell is an edge. To *peel* is to match a run that has one edge left, which needs no search.
//! The edges that peeling leaves are *live*, and [trimming](super::trim) removes more. The rest are the *kernel*.
//!
//! Let Z be the runs that alternating paths reach from unmatched across runs. The canonical cover is the
//! across runs outside Z and the down runs inside it (König).

use fearless_simd::{dispatch, prelude::*};

use super::Solution;
use super::cover::Cover;
use super::kernel::Kernel;
use super::memory::Size;
use super::trim::Trimmer;
use crate::grid::Grid;
use crate::grid::bits::{self, update, update_with_both};
use crate::grid::sweep::{Runs, axes};
use crate::matching::refill;
use crate::puzzle::BoardError;
use crate::simd;

/// Runs of this many cells on average, in both directions, are long.
pub(super) const LONG_RUN: usize = 12;

/// Long runs are matched as a whole board only if over one empty cell in this many is live.
pub(super) const LEAST_LIVE_SHARE: usize = 4;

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
/// assert_eq!(solution.answer(), 1);
/// assert_eq!(solution.questions().next(), Some((Cell { row: 1, col: 0 }, Direction::Across)));
/// assert_eq!(solution.to_string(), "1\n2 1 DESNO\n");
/// # Ok::<(), gridmatch::puzzle::BoardError>(())
/// ```
#[derive(Debug, Default)]
pub struct Solver {
    open: Vec<u64>,
    /// Whether some cell has only one question, which is therefore forced.
    has_forced: bool,
    /// If so, the cells of the forced across runs, and those of the down runs.
    forced: [Vec<u64>; 2],
    /// If so, the empty cells that no forced question fills. Those, or else all, are the graph's edges.
    unforced: Vec<u64>,
    /// The edges that peeling matched.
    peeled: Vec<u64>,
    /// The edges that peeling left. Once they are matched, this is reused as working space, and so are the
    /// cover's grids before they are filled in. On an easy board, touching fresh memory takes most of the time.
    alive: Vec<u64>,
    pub(super) trimmer: Trimmer,
    /// Whether the trimmer holds a part of the matching.
    is_trimmed: bool,
    kernel: Kernel,
    pub(super) cover: Cover,
}

impl Solver {
    /// Finds the canonical minimum cover: of all the smallest, the one with the most across questions.
    ///
    /// Takes the time of one bipartite matching, on the part of the board that quicker rules leave. Called inside
    /// a rayon pool, it shares a large part among the pool's threads.
    ///
    /// # Errors
    ///
    /// If no question can fill some empty cell.
    pub fn solve<'a>(&'a mut self, board: &'a Grid) -> Result<Solution<'a>, BoardError> {
        dispatch!(simd::level(), simd => self.solve_with(simd, board))?;
        Ok(Solution { solver: self, board })
    }

    /// The cells of a maximum matching of the last board: one for each question of its cover.
    pub(super) fn witnesses(&self) -> Grid {
        let mut witnesses = Grid::new(self.cover.across.rows(), self.cover.across.cols());
        if self.cover.size > 0 {
            let marks = witnesses.words_mut();
            marks.copy_from_slice(&self.peeled);
            self.kernel.mark_matching(self.cover.across.stride(), marks);
            if self.is_trimmed {
                self.trimmer.mark_matching(&self.cover.across, marks);
            }
            if self.has_forced {
                dispatch!(simd::level(), simd => self.mark_forcing(simd, marks));
            }
        }
        witnesses
    }

    /// Counts a board's empty cells, and the cells that peeling leaves. No question counts as forced.
    pub(super) fn count_before_and_after_peeling(&mut self, board: &Grid) -> [Size; 2] {
        self.cover.reset(board.rows(), board.cols());
        self.has_forced = false;
        dispatch!(simd::level(), simd => {
            board.clear_mask(&mut self.open);
            self.peel(simd, board.stride());
            let mut sizes = [Size::default(); 2];
            for (size, cells) in sizes.iter_mut().zip([&self.open, &self.alive]) {
                size.edges = bits::count(cells);
                for (count, runs) in size.runs.iter_mut().zip(axes(simd, &self.open, board.stride())) {
                    runs.firsts(cells, &mut self.peeled);
                    *count = bits::count(&self.peeled);
                }
            }
            sizes
        })
    }

    /// Marks the first of the cells that force each forced question.
    #[inline(always)]
    fn mark_forcing<S: Simd>(&self, simd: S, marks: &mut [u64]) {
        let board = &self.cover.across;
        let (mut forcing, mut firsts) = (vec![0; marks.len()], vec![0; marks.len()]);
        let [across, down] = axes(simd, &self.open, board.stride());
        for (unasked, forced, by_rows) in [(across, down, true), (down, across, false)] {
            runs_from_edge(board, unasked, by_rows, &mut forcing);
            forced.firsts(&forcing, &mut firsts);
            update(marks, &firsts, |marked, first| marked | first);
        }
    }

    #[inline(always)]
    fn solve_with<S: Simd>(&mut self, simd: S, board: &Grid) -> Result<(), BoardError> {
        self.cover.reset(board.rows(), board.cols());
        if bits::count(board.words()) == board.rows() * board.cols() {
            return Ok(());
        }
        board.clear_mask(&mut self.open);
        self.take_forced(simd, board)?;
        self.peel(simd, board.stride());
        self.match_live_cells(board);
        self.reach(simd, board.stride());
        self.read_cover(board);
        Ok(())
    }

    /// A run that starts at the board's edge has no question, so its cells force the crossing ones.
    #[inline(always)]
    fn take_forced<S: Simd>(&mut self, simd: S, board: &Grid) -> Result<(), BoardError> {
        self.has_forced = has_forced(board);
        if !self.has_forced {
            return Ok(());
        }
        let [across, down] = axes(simd, &self.open, board.stride());
        let [forced_across, forced_down] = &mut self.forced;
        runs_from_edge(board, across, true, forced_down);
        runs_from_edge(board, down, false, forced_across);
        self.unforced.clone_from(forced_across);
        update(&mut self.unforced, forced_down, |top, left| top & left);
        if let Some(position) = bits::ones(&self.unforced).next() {
            let cell = board.cell_at(position);
            let cause = format!("no question can fill cell {cell}: no filled cell is to its left or above it");
            return Err(BoardError { cell, cause });
        }
        self.unforced.copy_from_slice(&self.open);
        for (runs, forced) in [(across, forced_across), (down, forced_down)] {
            runs.fill(forced);
            update(&mut self.unforced, forced, |edge, forced| edge & !forced);
        }
        Ok(())
    }

    /// A run with one live cell can be matched there without loss, which removes the crossing run.
    /// Leaves the live cells: the edges with neither end matched.
    #[inline(always)]
    fn peel<S: Simd>(&mut self, simd: S, stride: usize) {
        let [across, down] = axes(simd, &self.open, stride);
        let (alive, leaves, taken) = (&mut self.alive, self.cover.across.words_mut(), self.cover.down.words_mut());
        alive.clone_from(if self.has_forced { &self.unforced } else { &self.open });
        refill(&mut self.peeled, alive.len(), 0);
        let mut left = bits::count(alive);
        loop {
            let before = left;
            for (along, crossing) in [(across, down), (down, across)] {
                along.after(alive, taken);
                along.before(alive, leaves);
                update_with_both(leaves, [taken, alive], |later, earlier, alive| alive & !(later | earlier));
                // Where several leaves cross one run, the first is matched.
                crossing.after(leaves, taken);
                update_with_both(&mut self.peeled, [leaves, taken], |peeled, leaf, taken| peeled | leaf & !taken);
                crossing.fill_back(leaves);
                update_with_both(alive, [leaves, taken], |alive, earlier, later| alive & !(earlier | later));
                left = bits::count(alive);
                if left == 0 {
                    return;
                }
            }
            // A round spends about as long on a word of 64 cells as the matcher would on one cell. So it pays only
            // while it removes a cell for each word.
            if before - left < alive.len() {
                return;
            }
        }
    }

    /// Matches the live cells. Leaves in `alive` a mark in each across run of their canonical cover.
    #[inline(always)]
    fn match_live_cells(&mut self, board: &Grid) {
        let guess = self.cover.down.words_mut();
        guess.copy_from_slice(&self.peeled);
        self.is_trimmed = Trimmer::pays(board, bits::count(&self.alive))
            && self.trimmer.trim(board, &self.open, &mut self.alive, guess);
        let has_long_runs = !self.has_forced && self.has_long_runs(board);
        loop {
            if has_long_runs {
                self.is_trimmed = false;
                self.peeled.fill(0);
                self.kernel.solve_long_runs(board, &self.open, self.cover.down.words());
            } else {
                self.kernel.solve(board, &self.open, &self.alive, self.cover.down.words());
            }
            self.alive.fill(0);
            self.kernel.mark_covered_across(board.stride(), &mut self.alive);
            if !self.is_trimmed || self.trimmer.extend_cover(board, &mut self.alive) {
                return;
            }
            // The last flood gave up, so the matcher must see every live cell after all.
            self.is_trimmed = false;
        }
    }

    /// Whether to match the whole board without stored lists: its runs are long, and much of it is still live.
    #[inline(always)]
    fn has_long_runs(&mut self, board: &Grid) -> bool {
        let (cells, holders) = (bits::count(&self.open), self.cover.across.words_mut());
        if LEAST_LIVE_SHARE * bits::count(&self.alive) <= cells {
            return false;
        }
        for step in [1, board.stride()] {
            holders.copy_from_slice(board.words());
            bits::keep_where_ahead(holders, &self.open, step);
            if bits::count(holders) * LONG_RUN > cells {
                return false;
            }
        }
        true
    }

    /// Finds Z. It is known among the live cells; from there, and from the across runs that
    /// peeling left unmatched, it floods back through the peeled edges in as many rounds as they took.
    /// Leaves in `cover` the cells of the across runs in Z, and those of the down runs.
    #[inline(always)]
    fn reach<S: Simd>(&mut self, simd: S, stride: usize) {
        let [across, down] = axes(simd, &self.open, stride);
        let (reached_across, reached_down) = (self.cover.across.words_mut(), self.cover.down.words_mut());
        let (edges, fresh) = (if self.has_forced { &self.unforced } else { &self.open }, &mut self.alive);
        reached_across.copy_from_slice(&self.peeled);
        update(reached_across, fresh, |peeled, covered| peeled | covered);
        across.fill(reached_across);
        update(reached_across, &self.open, |covered, open| open & !covered);
        loop {
            update_with_both(reached_down, [reached_across, edges], |_, reached, edge| reached & edge);
            down.fill(reached_down);
            update_with_both(fresh, [reached_down, &self.peeled], |_, reached, matched| reached & matched);
            update(fresh, reached_across, |mate, known| mate & !known);
            if bits::count(fresh) == 0 {
                return;
            }
            across.fill(fresh);
            update(reached_across, fresh, |known, fresh| known | fresh);
        }
    }

    /// Turns the cells of the chosen runs into the filled cells that hold their questions.
    #[inline(always)]
    fn read_cover(&mut self, board: &Grid) {
        let Cover { across, down, size, all_questions } = &mut self.cover;
        update(across.words_mut(), &self.open, |reached, open| open & !reached);
        for ((questions, forced), step) in [across, down].into_iter().zip(&self.forced).zip([1, board.stride()]) {
            let (questions, holders) = (questions.words_mut(), &mut self.alive[..]);
            if self.has_forced {
                update(questions, forced, |chosen, forced| chosen | forced);
            }
            holders.copy_from_slice(board.words());
            bits::keep_where_ahead(holders, &self.open, step);
            *all_questions += bits::count(holders);
            bits::keep_where_ahead(holders, questions, step);
            *size += bits::count(holders);
            questions.copy_from_slice(holders);
        }
    }
}

/// Whether the first row or column has an empty cell.
#[inline(always)]
pub(super) fn has_forced(board: &Grid) -> bool {
    let is_open = |position| !bits::get(board.words(), position);
    edge(board, true).any(is_open) || edge(board, false).any(is_open)
}

/// The positions of the first column (`by_rows`) or the first row.
#[inline(always)]
fn edge(board: &Grid, by_rows: bool) -> impl Iterator<Item = usize> {
    let (count, spacing) = if by_rows { (board.rows(), board.stride()) } else { (board.cols(), 1) };
    (0..count).map(move |index| index * spacing)
}

/// Sets `cells` to the runs that start in the first column (`by_rows`) or the first row.
#[inline(always)]
fn runs_from_edge<S: Simd>(board: &Grid, runs: Runs<S>, by_rows: bool, cells: &mut Vec<u64>) {
    refill(cells, runs.open.len(), 0);
    edge(board, by_rows)
        .filter(|&position| bits::get(runs.open, position))
        .for_each(|position| bits::set(cells, position));
    runs.fill(cells);
}
