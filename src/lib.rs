//! Solvers for two grid puzzles that reduce to matching, and the tools to run them in bulk.
//!
//! ```
//! use gridmatch::format::Reader;
//! use gridmatch::grid::Grid;
//! use gridmatch::puzzle::Puzzle;
//! use gridmatch::puzzles::minesrev::{Minesrev, Solver};
//!
//! let mut reader = Reader::new(&b"2\n1 3\n*..\n3 3\n...\n.*.\n...\n"[..], [Minesrev.symbols()]);
//! let (mut board, mut solver, mut answers) = (Grid::default(), Solver::default(), Vec::new());
//! while reader.read(&mut board)?.is_some() {
//!     answers.push(solver.solve(&board).clicks);
//! }
//! assert_eq!(answers, [2, 9]);
//! # Ok::<(), gridmatch::format::Fault>(())
//! ```
//!
//! Each module uses only those below it:
//!
//! | Module | Job |
//! |---|---|
//! | [`report`] | Statistics, comparisons and pictures |
//! | [`batch`] | Finding files, solving them in parallel, and writing the results |
//! | [`input`] | From bytes to cases: text and JSON Lines |
//! | [`puzzles`] | MINESREV and Skandi |
//! | [`puzzle`] | The trait that a puzzle implements, and what is built on it alone |
//! | [`mod@format`] | Reading and writing boards and answers |
//! | [`grid`] | Boards as strings of bits |
//! | [`matching`] | Maximum matching in plain graphs |
//!
//! The default feature `cli` builds the `gridmatch` program. A library user can switch it off.

pub mod batch;
mod clock;
mod digest;
pub mod format;
pub mod grid;
pub mod input;
pub mod matching;
pub mod puzzle;
pub mod puzzles;
pub mod report;
mod simd;
mod threads;

pub use simd::{simd_level, simd_levels};
