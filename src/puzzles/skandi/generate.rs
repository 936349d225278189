//! Skandi's hard patterns, and its test set.

use super::Skandi;
use crate::grid::Grid;
use crate::puzzle::{Family, Recipe, Test};
use crate::puzzles::patterns::{CHECKER, EMPTY, FULL, SNAKE, SPIRAL};

/// With a little noise, each of these has very long augmenting paths.
const LATTICES: [Family; 4] = [
    Family::plain("stairs", |row, col, _| (row + col).is_multiple_of(3), 3).noisy(0.003, true),
    Family::plain("bands", |row, col, _| (row + col).is_multiple_of(4), 4).noisy(0.003, true),
    Family::plain("knight", |row, col, _| (row + 2 * col).is_multiple_of(5), 5).noisy(0.003, true),
    Family::plain("lattice", |row, col, _| (row + 3 * col).is_multiple_of(10), 10).noisy(0.003, true),
];

pub(super) const FAMILIES: &[Family] =
    &[LATTICES[0], LATTICES[1], LATTICES[2], LATTICES[3], EMPTY, FULL, CHECKER, SNAKE, SPIRAL];

/// Fills the first row and column, and keeps one cell empty if there is room for it.
pub(super) fn conform(board: &mut Grid) {
    let (rows, cols) = (board.rows(), board.cols());
    (0..rows).for_each(|row| board.set(row, 0, true));
    (0..cols).for_each(|col| board.set(0, col, true));
    if rows > 1 && cols > 1 && board.count() == rows * cols {
        board.set(rows - 1, cols - 1, false);
    }
}

pub(super) fn suite(seed: u64) -> Vec<Test> {
    let mut tests = Vec::new();
    let mut add = |subtask: usize, name: &str, mut make: Box<dyn FnMut(u64) -> Grid>| {
        let number = tests.len() + 1;
        let name = format!("subtask{subtask}/{number:02}-{name}.in");
        tests.push(Test { name, boards: vec![make((number as u64) << 32)] });
    };
    let from = |recipe: Recipe| Box::new(move |index| recipe.board(&Skandi, seed, index));
    let random = |rows, cols, density| Recipe { density, ..Recipe::new(Family::RANDOM, rows, cols) };

    for (rows, cols) in [(2, 2), (2, 8), (8, 2), (5, 5), (4, 6)] {
        add(1, &format!("open-{rows}x{cols}"), from(Recipe::new(EMPTY, rows, cols)));
    }
    // Nine filled cells leave room for at most two inside the border of these sizes.
    for (rows, cols) in [(3, 3), (3, 5), (5, 3), (4, 4), (4, 4), (4, 5), (5, 4)] {
        let has_room = move |board: &Grid| (rows + cols..=9).contains(&board.count());
        let draw = move |first| (first..).map(from(random(rows, cols, 0.2))).find(has_room).unwrap_or_default();
        add(1, &format!("few-{rows}x{cols}"), Box::new(draw));
    }
    let corner = |_| Grid::from_fn(4, 4, |row, col| row == 0 || col == 0 || (row, col) == (2, 2));
    add(1, "hole", Box::new(corner));

    for (subtask, cols) in [(2, 10), (3, 500)] {
        for family in [EMPTY, FULL, CHECKER, SNAKE, SPIRAL] {
            add(subtask, family.name, from(Recipe::new(family, 500, cols)));
        }
        for percent in [2, 6, 12, 20, 35, 60] {
            add(subtask, &format!("random-{percent}"), from(random(500, cols, f64::from(percent) / 100.0)));
        }
        for family in LATTICES {
            let recipe =
                Recipe { density: if cols == 10 { 0.03 } else { family.density }, ..Recipe::new(family, 500, cols) };
            add(subtask, family.name, from(recipe));
            add(subtask, &format!("{}-mirrored", family.name), from(Recipe { mirror: true, ..recipe }));
        }
        let (rows, cols) = if subtask == 2 { (500, 2) } else { (2, 500) };
        add(subtask, "thin", from(random(rows, cols, 0.3)));
    }
    tests
}
