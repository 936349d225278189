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
//! | Module | Job | Feature |
//! |---|---|---|
//! | `report` | Statistics, comparisons and pictures | `report` |
//! | `batch` | Finding files, solving them in parallel, and writing the results | `batch` |
//! | `judge` | Checking one answer, and drawing it | `batch` |
//! | `input` | From bytes to cases: text and JSON Lines | `batch` |
//! | [`puzzles`] | MINESREV and Skandi | |
//! | [`puzzle`] | The trait that a puzzle implements, and what is built on it alone | |
//! | [`mod@format`] | Reading and writing boards and answers | |
//! | [`grid`] | Boards as strings of bits | |
//! | [`matching`] | Maximum matching in plain graphs | |
//!
//! The default feature `cli` builds the `gridmatch` program, and has all the modules. A library user can switch it off.

// Each layer has parts that only the layers above it call.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(feature = "_batch")]
pub mod batch;
#[cfg(feature = "cli")]
mod cli;
mod clock;
#[cfg(feature = "_batch")]
mod dataset;
#[cfg(feature = "_batch")]
mod digest;
#[cfg(feature = "_batch")]
mod error;
pub mod format;
pub mod grid;
#[cfg(feature = "_batch")]
pub mod input;
#[cfg(feature = "_batch")]
pub mod judge;
#[cfg(feature = "_batch")]
mod lookup;
pub mod matching;
#[cfg(feature = "_batch")]
mod output;
mod paths;
#[cfg(feature = "_batch")]
mod pipeline;
pub mod puzzle;
pub mod puzzles;
#[cfg(feature = "_report")]
pub mod report;
#[cfg(feature = "_batch")]
mod results;
mod simd;
#[cfg(feature = "_batch")]
mod stamp;
mod threads;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run as run_program;
pub use grid::Grid;
pub use puzzles::{minesrev, skandi};
pub use simd::{simd_level, simd_levels};
