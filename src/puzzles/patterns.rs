//! Shapes that make edge cases of any puzzle.

use crate::grid::Grid;
use crate::puzzle::Family;

pub(super) const EMPTY: Family = Family::plain("empty", |_, _, _| false, 1);
pub(super) const FULL: Family = Family::plain("full", |_, _, _| true, 1);
pub(super) const CHECKER: Family = Family::plain("checker", |row, col, _| (row + col).is_multiple_of(2), 2);
pub(super) const SNAKE: Family = Family::plain("snake", snake, 8);
pub(super) const SPIRAL: Family = Family::plain("spiral", spiral, 0);

/// Walls on every fourth row, open at alternate ends.
fn snake(row: usize, col: usize, (_, cols): (usize, usize)) -> bool {
    row % 8 == 3 && col + 3 < cols || row % 8 == 7 && col >= 3
}

/// Square walls four apart. Moving the left side of each inwards joins them into one.
fn spiral(row: usize, col: usize, (rows, cols): (usize, usize)) -> bool {
    row.min(col + 4).min(rows - 1 - row).min(cols - 1 - col) % 4 == 3
}

/// One of a board's eight images. The bits of `symmetry` mirror it, turn it upside down and transpose it.
pub(crate) fn image(board: &Grid, symmetry: usize) -> Grid {
    let (rows, cols) = (board.rows(), board.cols());
    let flip = |bit: usize, at: usize, len: usize| if symmetry & bit == 0 { at } else { len - 1 - at };
    let get = |row, col| board.get(flip(2, row, rows), flip(1, col, cols));
    if symmetry & 4 == 0 { Grid::from_fn(rows, cols, get) } else { Grid::from_fn(cols, rows, |row, col| get(col, row)) }
}
