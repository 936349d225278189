//! Checking a Skandi proof cell by cell. It shares no logic with the solver, on purpose.
//!
//! The questions are answered, which shows that their number is enough. No fewer will do if there are
//! as many witness cells and no question fills two of them (König).

use super::Direction;
use crate::grid::{Cell, Grid};

const FILLED: u8 = 1;
const ASKS_ACROSS: u8 = 2;
const ASKS_DOWN: u8 = 4;
const WITNESS: u8 = 8;

/// Succeeds if the `answer` questions fill `board`, and the `witnesses` show that no fewer do.
/// Takes time and memory linear in the cells.
///
/// ```
/// use gridmatch::grid::Grid;
/// use gridmatch::puzzles::skandi::{Solver, check_proof};
///
/// let board = Grid::from_fn(9, 9, |row, col| (row * col) % 4 == 0);
/// let mut solver = Solver::default();
/// let solution = solver.solve(&board)?.clone();
/// assert!(check_proof(&board, solution.size(), solution.questions(), &solver.witnesses()).is_ok());
/// # Ok::<(), gridmatch::puzzle::BoardError>(())
/// ```
pub fn check_proof(
    board: &Grid,
    answer: usize,
    questions: impl IntoIterator<Item = (Cell, Direction)>,
    witnesses: &[Cell],
) -> Result<(), String> {
    let (rows, cols) = (board.rows(), board.cols());
    let index = |cell: Cell| (cell.row < rows && cell.col < cols).then(|| cell.row * cols + cell.col);
    let mut cells = vec![0; rows * cols];
    board.set_cells().for_each(|cell| cells[cell.row * cols + cell.col] = FILLED);

    let mut asked = 0;
    for (cell, direction) in questions {
        let (next, flag) = match direction {
            Direction::Across => (Cell { col: cell.col.saturating_add(1), ..cell }, ASKS_ACROSS),
            Direction::Down => (Cell { row: cell.row.saturating_add(1), ..cell }, ASKS_DOWN),
        };
        match (index(cell), index(next)) {
            (Some(at), Some(next)) if cells[at] & FILLED != 0 && cells[next] & FILLED == 0 => cells[at] |= flag,
            _ => return Err(format!("{cell} has no such question")),
        }
        asked += 1;
    }
    for &cell in witnesses {
        match index(cell) {
            Some(at) if cells[at] == 0 => cells[at] = WITNESS,
            _ => return Err(format!("the witness {cell} is no empty cell, or is named twice")),
        }
    }
    if asked != answer || witnesses.len() != answer {
        return Err(format!("{asked} questions and {} witnesses do not prove {answer}", witnesses.len()));
    }

    // Walking along a row or down a column, a state holds the flags of the last filled cell, and
    // WITNESS once one has been passed since. Before the first filled cell there is no question.
    let step = |state: u8, cell: u8| if cell & FILLED != 0 { cell } else { state | cell };
    let is_second_witness = |state: u8, cell: u8| (cell == WITNESS) & (state & (FILLED | WITNESS) == FILLED | WITNESS);
    let (mut above, mut left) = (vec![0; cols], vec![0; cols]);
    for (row, cells) in cells.chunks_exact(cols.max(1)).enumerate() {
        let mut state = 0;
        for (left, &cell) in left.iter_mut().zip(cells) {
            (*left, state) = (state, step(state, cell));
        }
        let faults = || {
            cells.iter().zip(&left).zip(&above).map(|((&cell, &left), &above)| {
                let stays_empty = (cell & FILLED) | (left & ASKS_ACROSS) | (above & ASKS_DOWN) == 0;
                stays_empty | is_second_witness(left, cell) | is_second_witness(above, cell)
            })
        };
        // A search that stops early is not vectorised, so it runs only when there is something to find.
        if faults().fold(false, |any, fault| any | fault) {
            let cell = Cell { row, col: faults().position(|fault| fault).unwrap_or(0) };
            return Err(format!("{cell} stays empty, or is the second witness of one question"));
        }
        above.iter_mut().zip(cells).for_each(|(above, &cell)| *above = step(*above, cell));
    }
    Ok(())
}
