//! Whole datasets: find the files, solve their cases in parallel, and deliver the results in order.
//! Nothing here names a puzzle.
//!
//! ```
//! use gridmatch::batch::{self, Control, Dataset, Selection, SolveOptions};
//!
//! let dir = tempfile::tempdir()?;
//! std::fs::write(dir.path().join("a.in"), "2\n1 3\n*..\n1 1\n.\n")?;
//!
//! let dataset = Dataset::find(Selection::new([dir.path()], gridmatch::puzzles::ALL))?;
//! let options = SolveOptions::new(dir.path().join("out"));
//! let mut answers = Vec::new();
//! let record = batch::solve(&dataset, &options, &Control::default(), &mut |portion| {
//!     answers.extend(portion.cases.iter().map(|case| case.counts.answer));
//! })?;
//!
//! assert_eq!((record.totals.cases, answers), (2, vec![2, 1]));
//! assert_eq!(std::fs::read_to_string(dir.path().join("out/a.out"))?, "2\n1\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cases;
pub(crate) mod generate;
mod grading;
mod memory;
mod migration;
#[cfg(feature = "cli")]
pub(crate) mod package;
pub(crate) mod solve;
pub(crate) mod stream;
pub(crate) mod validate;
pub(crate) mod verify;

pub(crate) use generate::write_files;
pub use solve::{SolveOptions, solve};
pub use stream::solve_stream;
pub use verify::verify;

pub use crate::dataset::{Dataset, Entry, Selection, Shard};
pub use crate::error::Error;
pub use crate::judge::check;
pub use crate::pipeline::Control;
pub use crate::results::{Case, Failure, Observer, Portion, RunRecord, Times, Totals};
