//! Shapes that make edge cases of any puzzle.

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
