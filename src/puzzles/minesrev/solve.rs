//! The MINESREV solver: find the regions, match them, and list the clicks on request.

use std::fmt;
use std::mem::replace;

use super::regions::{Estimate, Regions};
use super::{Proof, ProofChecker, ProofError};
use crate::grid::{Cell, Grid};
use crate::matching::{GeneralMatcher, Matching};

/// A MINESREV solver. On a [`Grid`], a set cell is a mine.
///
/// It keeps its buffers, so reuse it for many boards. Called inside a rayon pool, it shares a giant board among the
/// pool's threads.
///
/// ```
/// use gridmatch::{Grid, minesrev};
///
/// let board: Grid = "..*..".parse()?;
/// let mut solver = minesrev::Solver::default();
/// let solution = solver.solve(&board);
/// assert_eq!((solution.answer(), solution.regions()), (3, 2));
/// assert_eq!(solution.clicks().to_string(), "*.*.*\n");
/// solution.certify()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Default)]
pub struct Solver {
    regions: Regions,
    matcher: GeneralMatcher,
}

impl Solver {
    /// Solves a board, in time close to linear in its cells. Every board has a solution.
    pub fn solve<'a>(&'a mut self, board: &'a Grid) -> Solution<'a> {
        self.regions.find(board);
        self.matcher.solve(self.regions.count, self.regions.edges());
        self.solution(board)
    }

    /// Frees every buffer that the last solution does not need.
    pub(super) fn shrink(&mut self) {
        self.regions.shrink();
        self.matcher.shrink();
    }

    /// See [`Puzzle::memory_needed`](crate::puzzle::Puzzle::memory_needed).
    pub(super) fn memory_needed(board: &Grid, certify: bool) -> usize {
        let Estimate { regions, links, runs, bytes } = Estimate::of(board);
        let matching = GeneralMatcher::memory_needed(regions, links, certify);
        // The checker starts once the matcher is done. It needs the clicks, the barrier and its own planes and labels.
        let checking = if certify { 36 * board.words().len() + 4 * runs + 18 * regions } else { 0 };
        bytes + matching.max(checking)
    }

    /// The last solution again. `board` is the one last solved.
    pub(super) fn solution<'a>(&'a self, board: &'a Grid) -> Solution<'a> {
        Solution { board, regions: &self.regions, matching: self.matcher.matching(self.regions.edges()) }
    }
}

/// The fewest clicks that close a board. It is displayed as the judge's answer: their number, on a line.
///
/// It borrows its solver, so it cannot be used once the solver has gone on to another board:
///
/// ```compile_fail,E0499
/// use gridmatch::{Grid, minesrev};
///
/// let (a, b) = (Grid::new(1, 1), Grid::new(2, 2));
/// let mut solver = minesrev::Solver::default();
/// let first = solver.solve(&a);
/// solver.solve(&b);
/// first.clicks();
/// ```
#[derive(Clone, Copy)]
pub struct Solution<'a> {
    board: &'a Grid,
    regions: &'a Regions,
    matching: Matching<'a>,
}

impl Solution<'_> {
    /// The number of clicks.
    pub fn answer(&self) -> usize {
        self.regions.alone + self.regions() - self.pairs()
    }

    /// The number of blank regions.
    pub fn regions(&self) -> usize {
        self.regions.count
    }

    /// How many of the clicks close two regions at once.
    pub fn pairs(&self) -> usize {
        self.matching.len()
    }

    /// The cells to click, as the set cells of a grid. They are legal in any order, and are one optimum of many.
    pub fn clicks(&self) -> Grid {
        let mut clicks = self.regions.alone_cells(self.board);
        let mut click = |cell: Cell| clicks.set(cell.row, cell.col, true);
        // A matched pair may share several numbers, and only the first is clicked.
        let mut closed = vec![false; self.regions.count];
        let is_new_pair =
            |(a, b): (u32, u32)| self.matching.mate(a) == Some(b) && !replace(&mut closed[a.min(b) as usize], true);
        self.regions.find_links(is_new_pair, &mut click);
        // An unmatched region is clicked on a blank, because a neighbour's click may already have closed its numbers.
        self.regions.find_blanks(|region| self.matching.mate(region).is_none(), click);
        clicks
    }

    /// The clicks, and the certificate that no fewer will do.
    pub fn proof(&self) -> Proof {
        let regions = self.matching.proof();
        let (mut in_barrier, mut barrier) = (vec![false; self.regions.count], Vec::with_capacity(regions.len()));
        regions.into_iter().for_each(|region| in_barrier[region as usize] = true);
        self.regions.find_blanks(|region| in_barrier[region as usize], |blank| barrier.push(blank));
        Proof { clicks: self.clicks(), barrier }
    }

    /// Checks the [`proof`](Self::proof) against the board, with code that shares no logic with the solver.
    ///
    /// # Errors
    ///
    /// Only if the solver has a bug.
    pub fn certify(&self) -> Result<(), ProofError> {
        ProofChecker::default().check(self.board, self.answer(), &self.proof())
    }

    /// The region of a blank cell.
    pub(super) fn region_at(&self, cell: Cell) -> usize {
        self.regions.region_at(cell) as usize
    }
}

impl fmt::Display for Solution<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.answer())
    }
}

impl fmt::Debug for Solution<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solution")
            .field("answer", &self.answer())
            .field("regions", &self.regions())
            .field("pairs", &self.pairs())
            .finish_non_exhaustive()
    }
}
