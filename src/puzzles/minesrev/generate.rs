//! MINESREV's hard patterns, and its test set.

use super::Minesrev;
use crate::grid::Grid;
use crate::puzzle::{Family, Recipe, Test};
use crate::puzzles::patterns::{CHECKER, EMPTY, FULL, SNAKE, SPIRAL};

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
        let first = 100 * tests.len() as u64;
        let boards: Vec<Grid> = (first..).zip(recipes).map(|(index, it)| it.board(&Minesrev, seed, index)).collect();
        tests.push(Test { name: format!("{:02}-{name}.in", tests.len() + 1), boards });
    };
    let fifty = |recipe: &dyn Fn(usize) -> Recipe| (0..50).map(recipe).collect();
    let random = |rows, cols, density| Recipe { density, ..Recipe::new(Family::RANDOM, rows, cols) };

    let shapes = [(1, 1), (1, 50), (50, 1), (2, 2), (3, 3), (9, 14), (49, 50), (50, 50)];
    let edges = [EMPTY, FULL, CHECKER, SNAKE, SPIRAL];
    add(
        "edge-cases",
        edges.iter().flat_map(|&family| shapes.map(|(rows, cols)| Recipe::new(family, rows, cols))).collect(),
    );
    add("tiny", fifty(&|case| random(1 + case % 7, 1 + case / 7, 0.15)));
    add("wide", fifty(&|case| random(1 + case % 5, 50, 0.1)));
    add("tall", fifty(&|case| random(50, 1 + case % 5, 0.1)));
    add("every-density", fifty(&|case| random(50, 50, case as f64 / 50.0)));
    add("sparse", fifty(&|case| random(50, 50, 0.04 + case as f64 / 400.0)));
    for family in [TRIANGLES, HONEYCOMB, DENSE] {
        let hard = |rows, cols, case: usize| Recipe { mirror: case % 2 == 1, ..Recipe::new(family, rows, cols) };
        add(family.name, fifty(&|case| hard(50, 50, case)));
        add(
            &format!("{}-faint", family.name),
            fifty(&|case| Recipe { density: case as f64 / 2500.0, ..hard(50, 50, case) }),
        );
        add(&format!("{}-small", family.name), fifty(&|case| hard(11 + case / 2, 36 - case / 3, case)));
    }
    tests
}
