//! MINESREV's hard patterns, and its test set.

use super::Minesrev;
use crate::format::Reader;
use crate::grid::Grid;
use crate::puzzle::{Family, Puzzle, Recipe, Test};
use crate::puzzles::patterns::{CHECKER, EMPTY, FULL, SNAKE, SPIRAL, image};

/// Each of these three makes one giant region graph. This one is full of odd cycles.
const TRIANGLES: Family =
    Family::plain("triangles", |row, col, _| row % 2 == 1 && matches!((8 * (row / 2) + col) % 21, 1 | 5 | 11 | 16), 42)
        .noisy(0.03, false);

const HONEYCOMB: Family =
    Family::plain("honeycomb", |row, col, _| matches!((4 * row + col) % 15, 2 | 7), 15).noisy(0.007, false);

const DENSE: Family =
    Family::plain("dense", |row, col, _| matches!((10 * row + col) % 40, 2 | 6 | 20 | 24 | 28), 4).noisy(0.003, false);

pub(super) const FAMILIES: &[Family] = &[TRIANGLES, HONEYCOMB, DENSE, EMPTY, FULL, CHECKER, SNAKE, SPIRAL];

/// The judge has no subtasks, so the files form one group. Most hold the 50 cases that it allows.
pub(super) fn suite(seed: u64) -> Vec<Test> {
    let mut tests = Vec::new();
    let mut add = |name: &str, recipes: Vec<Recipe>| {
        add_test(&mut tests, name, recipes, |recipe, index| recipe.board(&Minesrev, seed, index));
    };
    let fifty = |recipe: &dyn Fn(usize) -> Recipe| (0..50).map(recipe).collect();

    let shapes = [(1, 1), (1, 50), (50, 1), (2, 2), (3, 3), (9, 14), (49, 50), (50, 50)];
    let edges = [EMPTY, FULL, CHECKER, SNAKE, SPIRAL];
    add(
        "edge-cases",
        edges.iter().flat_map(|&family| shapes.map(|(rows, cols)| Recipe::new(family, rows, cols))).collect(),
    );
    add("tiny", fifty(&|case| Recipe::random(1 + case % 7, 1 + case / 7, 0.15)));
    add("wide", fifty(&|case| Recipe::random(1 + case % 5, 50, 0.1)));
    add("tall", fifty(&|case| Recipe::random(50, 1 + case % 5, 0.1)));
    add("every-density", fifty(&|case| Recipe::random(50, 50, case as f64 / 50.0)));
    add("sparse", fifty(&|case| Recipe::random(50, 50, 0.04 + case as f64 / 400.0)));
    for family in [TRIANGLES, HONEYCOMB, DENSE] {
        let hard = |rows, cols, case: usize| Recipe { mirror: case % 2 == 1, ..Recipe::new(family, rows, cols) };
        add(family.name, fifty(&|case| hard(50, 50, case)));
        add(
            &format!("{}-faint", family.name),
            fifty(&|case| Recipe { density: case as f64 / 2500.0, ..hard(50, 50, case) }),
        );
        add(&format!("{}-small", family.name), fifty(&|case| hard(11 + case / 2, 36 - case / 3, case)));
    }
    for (number, trap) in (1..).zip(traps()) {
        // Its eight images, and then the same with a stray mine or two, which renumbers the regions.
        add_test(&mut tests, &format!("blossoms-{number}"), 0..50, |case, index| {
            let density = if case < 8 { 0.0 } else { 1.5 / (trap.rows() * trap.cols()) as f64 };
            Recipe::random(0, 0, density).add_noise(&Minesrev, image(&trap, case % 8), seed, index)
        });
    }
    tests
}

/// Adds a file with a board for each case. `make` gets an index that no other board of the suite has.
fn add_test<T>(tests: &mut Vec<Test>, name: &str, cases: impl IntoIterator<Item = T>, make: impl Fn(T, u64) -> Grid) {
    let boards = cases.into_iter().zip(100 * tests.len() as u64..).map(|(case, index)| make(case, index)).collect();
    tests.push(Test { name: format!("{:02}-{name}.in", tests.len() + 1), boards });
}

/// Boards on which a search without blossoms fails in many orders of the regions, even if it shuffles its edges
/// and tries again. They were found by moving mines at random, and keeping each move that made such a search
/// fail more often.
fn traps() -> Vec<Grid> {
    let mut reader = Reader::new(&include_bytes!("traps.txt")[..], [Minesrev.symbols()]);
    let next = || {
        let mut board = Grid::default();
        reader.read(&mut board).expect("the built-in boards are well formed").map(|_| board)
    };
    std::iter::from_fn(next).collect()
}
