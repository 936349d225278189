//! The MINESREV solver: find the regions, match them, and list the clicks on request.

use fearless_simd::dispatch;

use super::Proof;
use super::regions::Regions;
use crate::grid::{Cell, Grid, bits};
use crate::matching::{GeneralMatcher, refill};
use crate::simd;

/// The answer for one board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Solution {
    /// The fewest clicks that close every cell.
    pub clicks: usize,
    /// The number of blank regions.
    pub regions: usize,
    /// How many of the clicks close two regions at once.
    pub pairs: usize,
}

/// A reusable MINESREV solver. On a [`Grid`], a set cell is a mine.
///
/// ```
/// use gridmatch::grid::Grid;
/// use gridmatch::puzzles::minesrev::{ProofChecker, Solver};
///
/// // ..*..
/// let board = Grid::from_fn(1, 5, |_, col| col == 2);
/// let mut solver = Solver::default();
/// let solution = solver.solve(&board);
/// assert_eq!((solution.clicks, solution.regions), (3, 2));
///
/// let columns: Vec<_> = solver.clicks(&board).set_cells().map(|cell| cell.col).collect();
/// assert_eq!(columns, [0, 2, 4]);
/// assert!(ProofChecker::default().check(&board, 3, &solver.proof(&board)).is_ok());
/// ```
#[derive(Debug, Default)]
pub struct Solver {
    regions: Regions,
    matcher: GeneralMatcher,
    clicks: Grid,
    cells: Vec<u64>,
    /// The position of each region's first cell.
    firsts: Vec<u32>,
    closed: Vec<bool>,
}

impl Solver {
    /// Solves a board, in time close to linear in its cells.
    pub fn solve(&mut self, board: &Grid) -> Solution {
        self.regions.find(board);
        let Regions { count, alone, ref edges, .. } = self.regions;
        let pairs = self.matcher.solve(count, edges);
        Solution { clicks: alone + count - pairs, regions: count, pairs }
    }

    /// The cells to click, which is legal in any order. `board` is the one last solved.
    pub fn clicks(&mut self, board: &Grid) -> &Grid {
        self.regions.alone_cells(board, &mut self.cells);
        self.clicks.reset(board.rows(), board.cols());
        let clicks = self.clicks.words_mut();
        clicks.copy_from_slice(&self.cells[..board.words().len()]);
        refill(&mut self.closed, self.regions.count, false);
        dispatch!(simd::level(), _ => {
            self.regions.first_cells(&mut self.firsts);
            for (position, &(a, b)) in bits::ones(&self.regions.links).zip(&self.regions.edges) {
                if self.matcher.mate(a) == Some(b) && !self.closed[a as usize] {
                    (self.closed[a as usize], self.closed[b as usize]) = (true, true);
                    bits::set(clicks, position);
                }
            }
        });
        // A number would not do for a region on its own: a neighbour's click may already have closed it.
        for (&first, _) in self.firsts.iter().zip(&self.closed).filter(|(_, closed)| !**closed) {
            bits::set(clicks, first as usize);
        }
        &self.clicks
    }

    /// The clicks, and the certificate that no fewer will do. `board` is the one last solved.
    pub fn proof(&mut self, board: &Grid) -> Proof {
        let clicks = self.clicks(board).clone();
        let barrier = self.matcher.barrier(&self.regions.edges);
        let barrier = barrier.iter().map(|&region| board.cell_at(self.firsts[region as usize] as usize));
        Proof { clicks, barrier: barrier.collect() }
    }

    /// The region of a blank cell of the board last solved.
    pub(super) fn region_at(&self, board: &Grid, cell: Cell) -> usize {
        self.regions.region_at(cell.row * board.stride() + cell.col) as usize
    }
}
