//! The inputs that a search tries.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::grid::Grid;
use crate::puzzle::{Family, Limits, Puzzle, Recipe};

/// Inputs without end. Small random ones come first, because most mistakes show there and they shrink quickly.
/// Then random ones of any size take turns with the tests of suite after suite.
pub(super) fn candidates(
    puzzle: &'static dyn Puzzle,
    limits: &'static Limits,
    seed: u64,
) -> impl Iterator<Item = Vec<Grid>> {
    let mut dice = Dice(ChaCha8Rng::seed_from_u64(seed));
    let mut suite = Vec::new();
    (0_usize..).map(move |turn| {
        let (least, most) = (*limits.side.start(), *limits.side.end());
        let largest = match turn {
            ..24 => (least + 1 + turn / 2).min(most),
            _ if turn.is_multiple_of(2) => (most >> dice.below(5)).max(least + 4).min(most),
            _ => {
                if suite.is_empty() {
                    suite = puzzle.suite(dice.0.next_u64());
                    suite.reverse();
                }
                match suite.pop() {
                    Some(test) => return test.boards,
                    None => most,
                }
            }
        };
        (0..limits.cases.unwrap_or(1)).map(|_| dice.board(puzzle, least, largest)).collect()
    })
}

struct Dice(ChaCha8Rng);

impl Dice {
    fn below(&mut self, end: usize) -> usize {
        self.0.next_u32() as usize % end
    }

    fn board(&mut self, puzzle: &dyn Puzzle, least: usize, most: usize) -> Grid {
        let [rows, cols] =
            [(); 2].map(|()| if self.below(4) == 0 { most } else { least + self.below(most - least + 1) });
        // Half of the boards are plain noise, and the others a pattern with a little of it.
        let families = puzzle.families();
        let pattern = families.get(self.below(2 * families.len() + 1)).copied();
        let share = self.below(1000) as f64 / 1000.0;
        let density = share * share * if pattern.is_some() { 0.06 } else { 0.7 };
        let recipe = Recipe::new(pattern.unwrap_or(Family::RANDOM), rows, cols);
        Recipe { density, mirror: self.below(2) == 0, ..recipe }.board(puzzle, self.0.next_u64(), 0)
    }
}
