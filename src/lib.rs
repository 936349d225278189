//! Solvers for two grid puzzles that reduce to matching, and the tools to run them in bulk.
//!
//! [`minesrev`] is Minesweeper in reverse: close every cell of an open board in the fewest clicks.
//!
//! ```
//! use gridmatch::{Grid, minesrev};
//!
//! let board: Grid = "..*..".parse()?;
//! let mut solver = minesrev::Solver::default();
//! assert_eq!(solver.solve(&board).answer(), 3);
//! # Ok::<(), gridmatch::format::Fault>(())
//! ```
//!
//! [`skandi`] is a crossword: fill every empty cell by answering the fewest questions. Its solver is used in the same
//! way. Each solver returns a solution that also gives the moves, and a proof that no fewer will do.
//!
//! A [`format::Reader`] reads a file of many boards. The two matchers in [`matching`] work on any graph.
//!
//! Each module uses only those below it:
//!
//! | Module | Job |
//! |---|---|
//! | [`report`] | Statistics, comparisons and pictures |
//! | [`batch`] | Finding files, solving them in parallel, and writing the results |
//! | [`judge`] | Checking answers, running solutions, and problem packages |
//! | [`input`] | From bytes to cases: text and JSON Lines |
//! | [`puzzles`] | MINESREV and Skandi |
//! | [`puzzle`] | The trait that a puzzle implements, and what is built on it alone |
//! | [`mod@format`] | Reading and writing boards and answers |
//! | [`grid`] | Boards as strings of bits |
//! | [`matching`] | Maximum matching in plain graphs |
//!
//! The default feature `cli` builds the `gridmatch` program. A library user can switch it off.

extern crate self as gridmatch;

pub mod batch;
#[cfg(feature = "cli")]
mod cli;
mod clock;
mod dataset;
mod digest;
mod error;
pub mod format;
pub mod grid;
pub mod input;
pub mod judge;
mod lookup;
pub mod matching;
mod output;
mod paths;
mod pipeline;
pub mod puzzle;
pub mod puzzles;
pub mod report;
mod results;
mod simd;
mod threads;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run as run_program;
pub use grid::Grid;
pub use puzzles::{minesrev, skandi};
pub use simd::{simd_level, simd_levels};
