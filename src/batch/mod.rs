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
mod commands;
mod control;
mod dataset;
mod output;
mod pipeline;
mod portion;

use std::io;
use std::path::{Path, PathBuf};

pub use crate::judge::check;
pub use commands::generate::{Generated, generate, generate_stream};
pub use commands::options::SolveOptions;
pub use commands::solve::{Plan, plan, solve};
pub use commands::stream::solve_stream;
pub use commands::validate::validate;
pub use commands::verify::verify;
pub use control::Control;
pub use dataset::{Dataset, Entry, Selection, Shard};
pub(crate) use output::RunFile;
pub use output::draft::write_whole;
pub use output::record::RunRecord;
pub use portion::{Case, Failure, Observer, Portion, Times, Totals};

/// An open input or answer, after any decompression.
type Text = Box<dyn io::Read + Send>;

/// Why a run could not be done. A bad input is no such error: it is a [`Failure`] of that file alone.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The settings cannot work.
    #[error("{0}")]
    Settings(String),
    /// No path holds an input.
    #[error("no inputs found: {0}")]
    NoInputs(String),
    /// Another run holds the output folder.
    #[error("{} is in use by another run; wait for it, or choose another folder with -o", .0.display())]
    InUse(PathBuf),
    /// A file is in the way of the results, and is not known to be gridmatch's own.
    #[error("{} is not gridmatch's own, so it stays; move it, or choose another folder with -o", .0.display())]
    InTheWay(PathBuf),
    /// The output cannot be written.
    #[error("cannot write {}: {cause}", path.display())]
    Output {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The worker threads cannot be started.
    #[error("cannot start the threads: {0}; try a lower -j")]
    Threads(#[from] rayon::ThreadPoolBuildError),
}

impl Error {
    fn output(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Output { path: path.into(), cause }
    }
}
