//! What a solved board can be asked.

use std::fmt;

use super::{Direction, ProofError, Solver, check_proof};
use crate::grid::{Cell, Grid};
use crate::puzzle::LongAnswer;

/// The fewest questions that fill a board. It is displayed as the judge's answer.
///
/// It borrows the solver, so it cannot be mistaken for the solution of a later board:
///
/// ```compile_fail,E0499
/// use gridmatch::{grid::Grid, puzzles::skandi::Solver};
///
/// let (a, b) = (Grid::from_fn(3, 3, |row, _| row == 0), Grid::from_fn(5, 5, |_, col| col == 0));
/// let mut solver = Solver::default();
/// let first = solver.solve(&a).unwrap();
/// let second = solver.solve(&b).unwrap();
/// first.questions();
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Solution<'a> {
    pub(super) solver: &'a Solver,
    pub(super) board: &'a Grid,
}

impl<'a> Solution<'a> {
    /// The number of questions.
    pub fn answer(&self) -> usize {
        self.solver.cover.size
    }

    /// Each question's filled cell and direction, in row-major order, across first where a cell has both.
    pub fn questions(&self) -> impl Iterator<Item = (Cell, Direction)> + use<'a> {
        self.solver.cover.questions()
    }

    /// The witnesses, in row-major order: as many empty cells as there are questions, no two of which one
    /// question can fill. So no fewer questions will do. [`check_proof`] checks them.
    ///
    /// If threads shared the board, the witnesses may vary from run to run.
    pub fn proof(&self) -> Vec<Cell> {
        self.solver.witnesses().set_cells().collect()
    }

    /// Checks the questions and the [`proof`](Self::proof) against the board, in linear time.
    ///
    /// # Errors
    ///
    /// Only if the solver has a bug.
    pub fn certify(&self) -> Result<(), ProofError> {
        check_proof(self.board, self.answer(), self.questions(), self.solver.witnesses().set_cells())
    }
}

impl fmt::Display for Solution<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (cover, mut text) = (&self.solver.cover, Vec::new());
        (0..cover.pieces()).try_for_each(|piece| {
            text.clear();
            cover.write_piece(piece, &mut text);
            f.write_str(str::from_utf8(&text).map_err(|_| fmt::Error)?)
        })
    }
}
