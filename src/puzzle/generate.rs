//! Seeded boards. Only the raw ChaCha8 stream is used, so a seed gives the same bytes everywhere.

use fearless_simd::{dispatch, prelude::*, u8x64};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::Puzzle;
use crate::grid::{Grid, bits};
use crate::simd;

/// A pattern that boards are generated from.
#[derive(Clone, Copy, Debug)]
pub struct Family {
    /// The name on the command line.
    pub name: &'static str,
    /// Whether cell `(row, col)` is set, on a board of `(rows, cols)`.
    pub pattern: fn(usize, usize, (usize, usize)) -> bool,
    /// The pattern repeats after this many rows. 0 if it does not.
    pub period: usize,
    /// The share of cells that noise touches, unless another is asked for.
    pub density: f64,
    /// Whether noise flips a cell. Otherwise it sets it.
    pub flips: bool,
}

impl Family {
    /// Each cell is set with the same chance. Every puzzle has this family.
    pub const RANDOM: Self = Self::plain("random", |_, _, _| false, 1).noisy(0.2, false);

    /// A pattern without noise. If noise is asked for, it flips cells.
    pub const fn plain(name: &'static str, pattern: fn(usize, usize, (usize, usize)) -> bool, period: usize) -> Self {
        Self { name, pattern, period, density: 0.0, flips: true }
    }

    /// The same pattern with noise by default.
    pub const fn noisy(self, density: f64, flips: bool) -> Self {
        Self { density, flips, ..self }
    }
}

/// Everything that decides a generated board, besides the seed.
///
/// ```
/// use gridmatch::puzzle::{Family, Recipe};
/// use gridmatch::puzzles::minesrev::Minesrev;
///
/// let recipe = Recipe { density: 0.1, ..Recipe::new(Family::RANDOM, 100, 100) };
/// let board = recipe.board(&Minesrev, 7, 0);
/// assert!((900..1100).contains(&board.count()));
/// assert_eq!(board, recipe.board(&Minesrev, 7, 0));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    /// The pattern.
    pub family: Family,
    /// The number of rows.
    pub rows: usize,
    /// The number of columns.
    pub cols: usize,
    /// The share of cells that noise touches, in steps of 1/65,536.
    pub density: f64,
    /// Whether the pattern is mirrored left to right.
    pub mirror: bool,
}

/// One file of a test set.
#[derive(Clone, Debug)]
pub struct Test {
    /// Its path in the set, such as `subtask1/01-open.in`.
    pub name: String,
    /// Its cases.
    pub boards: Vec<Grid>,
}

impl Recipe {
    /// A family's boards at its usual noise.
    pub fn new(family: Family, rows: usize, cols: usize) -> Self {
        Self { family, rows, cols, density: family.density, mirror: false }
    }

    /// Boards that are all noise.
    pub(crate) fn random(rows: usize, cols: usize, density: f64) -> Self {
        Self { density, ..Self::new(Family::RANDOM, rows, cols) }
    }

    /// Board number `index` for a seed. Boards do not depend on each other, so any can be made first.
    pub fn board(&self, puzzle: &dyn Puzzle, seed: u64, index: u64) -> Grid {
        self.add_noise(puzzle, self.pattern(), seed, index)
    }

    /// The board without noise.
    pub(crate) fn pattern(&self) -> Grid {
        let (rows, cols, family) = (self.rows, self.cols, &self.family);
        let is_set = |row, col| (family.pattern)(row, if self.mirror { cols - 1 - col } else { col }, (rows, cols));
        if family.period == 0 || family.period >= rows {
            return Grid::from_fn(rows, cols, is_set);
        }
        let (tile, mut board) = (Grid::from_fn(family.period, cols, is_set), Grid::new(rows, cols));
        for (row, source) in (0..rows).zip((0..family.period).cycle()) {
            for col in (0..cols).step_by(64) {
                board.insert(row, col, tile.piece(tile.words(), source, col));
            }
        }
        board
    }

    pub(crate) fn add_noise(&self, puzzle: &dyn Puzzle, mut board: Grid, seed: u64, index: u64) -> Grid {
        let threshold = (self.density.clamp(0.0, 1.0) * 65_536.0).round() as u32;
        if threshold > 0 {
            let mut key = [0; 32];
            key[..8].copy_from_slice(&seed.to_le_bytes());
            key[8..16].copy_from_slice(&index.to_le_bytes());
            let mut random = ChaCha8Rng::from_seed(key);
            let mut cells = Vec::new();
            board.cell_mask(&mut cells);
            dispatch!(simd::level(), simd => {
                for (word, cells) in board.words_mut().iter_mut().zip(cells) {
                    let noise = chance(simd, &mut random, threshold) & cells;
                    *word = if self.family.flips { *word ^ noise } else { *word | noise };
                }
            });
        }
        puzzle.conform(&mut board);
        board
    }
}

/// 64 bits, each set with the chance `threshold` / 65,536. One random byte decides nearly every bit.
#[inline(always)]
fn chance<S: Simd>(simd: S, random: &mut ChaCha8Rng, threshold: u32) -> u64 {
    let [fine, coarse, 0, _] = threshold.to_le_bytes() else { return u64::MAX };
    let mut bytes = [0; 64];
    random.fill_bytes(&mut bytes);
    let bytes = u8x64::from_slice(simd, &bytes);
    let ties = bits::Ones(bytes.simd_eq(coarse).to_bitmask());
    ties.fold(bytes.simd_lt(coarse).to_bitmask(), |word, bit| word | u64::from((random.next_u32() as u8) < fine) << bit)
}
