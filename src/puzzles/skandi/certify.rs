//! Checking a Skandi proof cell by cell. It shares no logic with the solver, on purpose.
//!
//! The questions are answered, which shows that their number is enough. No fewer will do if there are
//! as many witness cells and no question fills two of them (König).

use std::fmt;

use super::Direction;
use crate::grid::{Cell, Grid};

const FILLED: u8 = 1;
const ASKS_ACROSS: u8 = 2;
const ASKS_DOWN: u8 = 4;
const WITNESS: u8 = 8;

/// Why a Skandi proof does not hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ProofError {
    /// The cell is not a filled one with an empty cell next to it in that direction.
    NoSuchQuestion(Cell, Direction),
    /// A witness is not an empty cell, or is named twice.
    BadWitness(Cell),
    /// The questions or the witnesses are not as many as the answer.
    WrongCount {
        /// The number to be proved.
        answer: usize,
        /// The number of questions.
        questions: usize,
        /// The number of witnesses.
        witnesses: usize,
    },
    /// No question fills this cell.
    StaysEmpty(Cell),
    /// One question can fill both this witness and an earlier one.
    SharedQuestion(Cell),
}

impl std::error::Error for ProofError {}

impl fmt::Display for ProofError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSuchQuestion(cell, _) => write!(f, "{cell} has no such question"),
            Self::BadWitness(cell) => write!(f, "the witness {cell} is not an empty cell, or is named twice"),
            Self::WrongCount { answer, questions, witnesses } => {
                write!(f, "{questions} questions and {witnesses} witnesses do not prove {answer}")
            }
            Self::StaysEmpty(cell) => write!(f, "{cell} stays empty"),
            Self::SharedQuestion(cell) => write!(f, "one question can fill both the witness {cell} and an earlier one"),
        }
    }
}

/// Succeeds if the `answer` questions fill `board`, and the `witnesses` show that no fewer do.
/// Takes linear time, and a byte for each cell and two for each column.
///
/// # Errors
///
/// Names the first flaw that it finds.
///
/// ```
/// use gridmatch::grid::Grid;
/// use gridmatch::puzzles::skandi::{Solver, check_proof};
///
/// let board = Grid::from_fn(9, 9, |row, col| (row * col) % 4 == 0);
/// let mut solver = Solver::default();
/// let solution = solver.solve(&board)?;
/// assert!(check_proof(&board, solution.answer(), solution.questions(), solution.proof()).is_ok());
/// # Ok::<(), gridmatch::puzzle::BoardError>(())
/// ```
pub fn check_proof(
    board: &Grid,
    answer: usize,
    questions: impl IntoIterator<Item = (Cell, Direction)>,
    witnesses: impl IntoIterator<Item = Cell>,
) -> Result<(), ProofError> {
    let (rows, cols) = (board.rows(), board.cols());
    let index = |cell: Cell| (cell.row < rows && cell.col < cols).then(|| cell.row * cols + cell.col);
    let mut cells = vec![0; rows * cols];
    board.set_cells().for_each(|cell| cells[cell.row * cols + cell.col] = FILLED);

    let (mut asked, mut shown) = (0, 0);
    for (cell, direction) in questions {
        let (next, flag) = match direction {
            Direction::Across => (Cell { col: cell.col.saturating_add(1), ..cell }, ASKS_ACROSS),
            Direction::Down => (Cell { row: cell.row.saturating_add(1), ..cell }, ASKS_DOWN),
        };
        match (index(cell), index(next)) {
            (Some(at), Some(next)) if cells[at] & FILLED != 0 && cells[next] & FILLED == 0 => cells[at] |= flag,
            _ => return Err(ProofError::NoSuchQuestion(cell, direction)),
        }
        asked += 1;
    }
    for cell in witnesses {
        match index(cell) {
            Some(at) if cells[at] == 0 => cells[at] = WITNESS,
            _ => return Err(ProofError::BadWitness(cell)),
        }
        shown += 1;
    }
    if asked != answer || shown != answer {
        return Err(ProofError::WrongCount { answer, questions: asked, witnesses: shown });
    }

    // Walking along a row or down a column, a state holds the flags of the last filled cell, and
    // WITNESS once one has been passed since. Before the first filled cell there is no question.
    let step = |state: u8, cell: u8| if cell & FILLED != 0 { cell } else { state | cell };
    let stays_empty = |cell: u8, left: u8, above: u8| (cell & FILLED) | (left & ASKS_ACROSS) | (above & ASKS_DOWN) == 0;
    let is_second_witness = |state: u8, cell: u8| (cell == WITNESS) & (state & (FILLED | WITNESS) == FILLED | WITNESS);
    let (mut above, mut left) = (vec![0; cols], vec![0; cols]);
    for (row, cells) in cells.chunks_exact(cols.max(1)).enumerate() {
        let mut state = 0;
        for (left, &cell) in left.iter_mut().zip(cells) {
            (*left, state) = (state, step(state, cell));
        }
        let faults = || {
            cells.iter().zip(&left).zip(&above).map(|((&cell, &left), &above)| {
                stays_empty(cell, left, above) | is_second_witness(left, cell) | is_second_witness(above, cell)
            })
        };
        // A search that stops early is not vectorised, so it runs only when there is something to find.
        if faults().fold(false, |any, fault| any | fault) {
            let col = faults().position(|fault| fault).unwrap_or(0);
            let is_empty = stays_empty(cells[col], left[col], above[col]);
            return Err(if is_empty { ProofError::StaysEmpty } else { ProofError::SharedQuestion }(Cell { row, col }));
        }
        above.iter_mut().zip(cells).for_each(|(above, &cell)| *above = step(*above, cell));
    }
    Ok(())
}
