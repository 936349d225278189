//! The library, through its public items alone, against truth that is found another way.

mod bipartite;
#[cfg(feature = "_batch")]
mod datasets;
mod format;
mod grid;
mod matching;
mod minesrev;
mod minesrev_memory;
mod moves;
mod skandi;
mod skandi_memory;
mod suites;
#[cfg(feature = "_batch")]
mod third_puzzle;
mod truth;

use gridmatch::grid::Grid;
use gridmatch::puzzle::{Family, Puzzle, Recipe};
use proptest::test_runner::{Config, RngSeed};

/// Widths round the ends of one word and of two, and round the small strides that share a word.
const WIDTHS: [usize; 18] = [1, 2, 3, 7, 15, 31, 32, 61, 62, 63, 64, 65, 126, 127, 128, 129, 511, 520];

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2027), failure_persistence: None, ..Config::default() }
}

fn random(puzzle: &dyn Puzzle, rows: usize, cols: usize, density: f64, seed: u64) -> Grid {
    Recipe { density, ..Recipe::new(Family::RANDOM, rows, cols) }.board(puzzle, seed, 0)
}

/// Every board of a size.
fn every_board(rows: usize, cols: usize) -> impl Iterator<Item = Grid> {
    (0..1u32 << (rows * cols))
        .map(move |bits| Grid::from_fn(rows, cols, |row, col| bits >> (row * cols + col) & 1 != 0))
}

/// Each of a puzzle's patterns with some noise, plain and mirrored.
fn patterned(puzzle: &'static dyn Puzzle, side: usize, seed: u64) -> impl Iterator<Item = Grid> {
    puzzle.families().iter().flat_map(move |&family| {
        let recipe = Recipe { density: family.density.max(0.003), ..Recipe::new(family, side, side + 3) };
        [false, true].map(|mirror| Recipe { mirror, ..recipe }.board(puzzle, seed, 0))
    })
}

/// The most bytes that a new solver holds while it solves a board, and with `certify` proves it.
fn allocated(puzzle: &dyn Puzzle, board: &Grid, certify: bool) -> usize {
    let work = || {
        let (mut solver, mut text) = (puzzle.solver(), Vec::new());
        solver.solve(board).unwrap();
        assert!(!certify || solver.certify(board).is_ok());
        if let Some(answer) = solver.take_long_answer() {
            answer.write_piece(0, &mut text);
        }
    };
    allocation_counter::measure(work).bytes_max as usize
}
