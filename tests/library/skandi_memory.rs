//! What Skandi says that it needs, against what it allocates.

use gridmatch::grid::Grid;
use gridmatch::puzzle::{Family, Puzzle, Recipe};
use gridmatch::puzzles::skandi::Skandi;

use crate::{allocated, random};

/// Checks that the estimate is an upper bound, and at most `slack` times the truth plus 3 MB.
fn check(name: &str, board: &Grid, slack: usize) {
    let [plain, proved] = [false, true].map(|certify| {
        let (needed, used) = (Skandi.memory_needed(board, certify), allocated(&Skandi, board, certify));
        assert!((used..=slack * used + 3_000_000).contains(&needed), "{name}: {needed} bytes for {used}");
        used
    });
    assert!(proved <= plain + 4 * board.rows() * board.cols(), "{name}: {proved} bytes with a proof, {plain} without");
}

fn pattern(family: Family) -> Grid {
    Recipe::new(family, 600, 1800).board(&Skandi, 1, 0)
}

#[test]
fn the_estimate_is_close_on_random_boards_of_any_shape() {
    for (rows, cols) in [(600, 1800), (1, 400_000), (400_000, 1), (3, 150_000), (150_000, 3), (6000, 64)] {
        for density in [0.0, 0.02, 0.12, 0.3, 0.6] {
            check(
                &format!("{rows}x{cols} at {density}"),
                &random(&Skandi, rows, cols, density, 1),
                if density > 0.0 { 2 } else { 20 },
            );
        }
    }
}

/// The estimate cannot tell a pattern that trimming solves from one that it does not.
#[test]
fn the_estimate_is_an_upper_bound_on_patterns() {
    for &family in Skandi.families() {
        check(family.name, &pattern(family), if ["knight", "lattice"].contains(&family.name) { 2 } else { 20 });
    }
}
