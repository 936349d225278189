//! Playing someone's clicks by the rules, in the order given.

use crate::grid::{Cell, Grid};
use crate::puzzle::BoardError;

/// Succeeds if each click is on a cell that is still open, and no cell stays open.
pub(super) fn play(board: &Grid, clicks: &[Cell]) -> Result<(), BoardError> {
    let (rows, cols) = (board.rows(), board.cols());
    // The cells that are no blanks, and then also the blanks that have closed their neighbours.
    let mut is_spent = Grid::new(rows, cols);
    board.set_cells().flat_map(|mine| board.block(mine)).for_each(|cell| is_spent.set(cell.row, cell.col, true));
    let (mut is_closed, mut spreading) = (Grid::new(rows, cols), std::collections::VecDeque::new());
    for &click in clicks {
        let refuse = |why| Err(BoardError { cell: click, cause: format!("the click on {click} {why}") });
        if click.row >= rows || click.col >= cols {
            return refuse("is outside the board");
        } else if is_closed.get(click.row, click.col) {
            return refuse("hits a cell that is already closed");
        }
        is_closed.set(click.row, click.col, true);
        // A number closes the regions beside it, but not the numbers beside it. A blank closes both.
        spreading.push_back((click, false));
        while let Some((from, is_blank)) = spreading.pop_front() {
            for cell in board.block(from) {
                if !is_spent.get(cell.row, cell.col) {
                    is_spent.set(cell.row, cell.col, true);
                    spreading.push_back((cell, true));
                }
                if is_blank {
                    is_closed.set(cell.row, cell.col, true);
                }
            }
        }
    }
    let mut cells = (0..rows).flat_map(|row| (0..cols).map(move |col| Cell { row, col }));
    match cells.find(|cell| !is_closed.get(cell.row, cell.col)) {
        Some(cell) => Err(BoardError { cell, cause: format!("cell {cell} stays open") }),
        None => Ok(()),
    }
}
