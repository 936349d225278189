//! Skandi's hard patterns, and its test set.

mod traps;

use super::Skandi;
use crate::grid::Grid;
use crate::puzzle::{Family, Recipe, Test};
use crate::puzzles::patterns::{CHECKER, EMPTY, FULL, SNAKE, SPIRAL, image};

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
    let mut suite = Suite { seed, tests: Vec::new() };

    for (rows, cols) in [(2, 2), (2, 8), (8, 2), (5, 5), (4, 6)] {
        suite.draw(1, &format!("open-{rows}x{cols}"), Recipe::new(EMPTY, rows, cols));
    }
    suite.add(1, "hole", Grid::from_fn(4, 4, |row, col| row == 0 || col == 0 || (row, col) == (2, 2)));
    // Nine filled cells leave room for at most two inside the border of these sizes.
    for (rows, cols) in [(3, 3), (3, 5), (5, 3), (4, 4), (4, 4), (4, 5), (5, 4)] {
        let is_new = |board: &Grid| suite.tests.iter().all(|test| test.boards[0] != *board);
        let mut boards = suite.boards(Recipe::random(rows, cols, 0.2));
        let board = boards.find(|board| (rows + cols..=9).contains(&board.count()) && is_new(board));
        suite.add(1, &format!("few-{rows}x{cols}"), board.unwrap_or_default());
    }

    for (subtask, cols) in [(2, 10), (3, 500)] {
        for family in [EMPTY, FULL, CHECKER, SNAKE, SPIRAL] {
            suite.draw(subtask, family.name, Recipe::new(family, 500, cols));
        }
        for percent in [2, 6, 12, 20, 35, 60] {
            suite.draw(subtask, &format!("random-{percent}"), Recipe::random(500, cols, f64::from(percent) / 100.0));
        }
        for family in LATTICES {
            let density = if cols == 10 { 0.03 } else { family.density };
            let recipe = Recipe { density, ..Recipe::new(family, 500, cols) };
            suite.draw(subtask, family.name, recipe);
            suite.draw(subtask, &format!("{}-mirrored", family.name), Recipe { mirror: true, ..recipe });
        }
        let (rows, cols) = if subtask == 2 { (500, 2) } else { (2, 500) };
        suite.draw(subtask, "thin", Recipe::random(rows, cols, 0.3));
    }

    // Each is built against one order of search. Its images are built against the other usual orders.
    for (name, board) in [("serpent", traps::serpent()), ("comb", traps::comb()), ("ladder", traps::ladder())] {
        for (symmetry, suffix) in [(0, ""), (1, "-mirrored"), (4, "-transposed"), (3, "-turned")] {
            suite.add(3, &format!("{name}{suffix}"), image(&board, symmetry));
        }
    }
    suite.tests
}

struct Suite {
    seed: u64,
    tests: Vec<Test>,
}

impl Suite {
    fn add(&mut self, subtask: usize, name: &str, board: Grid) {
        let name = format!("subtask{subtask}/{:02}-{name}.in", self.tests.len() + 1);
        self.tests.push(Test { name, boards: vec![board] });
    }

    /// Boards from a recipe, which no other test draws.
    fn boards(&self, recipe: Recipe) -> impl Iterator<Item = Grid> + use<> {
        let (seed, first) = (self.seed, (self.tests.len() as u64 + 1) << 32);
        (first..).map(move |index| recipe.board(&Skandi, seed, index))
    }

    fn draw(&mut self, subtask: usize, name: &str, recipe: Recipe) {
        self.add(subtask, name, self.boards(recipe).next().unwrap_or_default());
    }
}
