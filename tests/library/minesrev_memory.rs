//! What MINESREV says that it needs, against what it allocates.

use gridmatch::Grid;
use gridmatch::minesrev::Minesrev;
use gridmatch::puzzle::Puzzle;

use crate::minesrev::weave;
use crate::{allocated, patterned, random};

fn boards() -> impl Iterator<Item = Grid> {
    let shapes = [(700, 700), (1, 400_000), (400_000, 1), (5, 80_000), (6000, 64)];
    let scattered = shapes
        .into_iter()
        .flat_map(|(rows, cols)| [0.0, 0.04, 0.12, 0.3].map(|density| random(&Minesrev, rows, cols, density, 1)));
    // No board has more regions than these two.
    let crowded =
        [(1, 400_000), (400_000, 1)].map(|(rows, cols)| Grid::from_fn(rows, cols, |row, col| (row + col) % 4 == 0));
    scattered.chain(crowded).chain(patterned(&Minesrev, 600, 1).step_by(2)).chain([weave(600, 1)])
}

#[test]
fn the_estimate_is_a_close_upper_bound() {
    for (index, board) in boards().enumerate() {
        for certify in [false, true] {
            let (needed, used) = (Minesrev.memory_needed(&board, certify), allocated(&Minesrev, &board, certify));
            assert!((used..=used * 9 / 4).contains(&needed), "board {index}: {needed} bytes for {used}");
            // A hard pattern has a region for every eight cells, and the search takes the rest.
            let most = if board.rows() == 600 { 10 } else { 8 };
            assert!(used <= most * board.rows() * board.cols(), "board {index}: {used} bytes");
        }
    }
}

#[test]
fn giant_boards_fit_modest_limits() {
    assert!(Minesrev.memory_needed(&Grid::new(16_384, 16_384), false) < 300_000_000);
    assert!(Minesrev.memory_needed(&random(&Minesrev, 3000, 3000, 0.12, 1), false) < 22_000_000);
}
