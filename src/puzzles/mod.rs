//! The puzzles, one folder each, and the registry of them.

pub mod minesrev;
mod parse;
pub(crate) mod patterns;
pub mod skandi;

use crate::puzzle::Puzzle;

/// Every built-in puzzle.
pub const ALL: &[&dyn Puzzle] = &[&minesrev::Minesrev, &skandi::Skandi];
