//! What a run tells its caller.

use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::dataset::Reason;
use crate::error::Error;
use crate::format::Fault;
use crate::puzzle::Counts;

/// Is shown each [`Portion`] on the calling thread, in input order.
pub type Observer<'a> = dyn FnMut(&Portion) + 'a;

/// Some consecutive cases of one file. A small file is a single portion.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Portion {
    /// The file's path, as the user would open it.
    pub file: String,
    /// The cases that were solved.
    pub cases: Vec<Case>,
    /// What went wrong. A fault in a text file ends it, but a JSON Lines record fails alone.
    pub failures: Vec<Failure>,
    /// The bytes of text that the cases took.
    pub bytes: u64,
    /// Whether the file ends here.
    pub is_last: bool,
    /// The cases' ids, as far as the last case that has one.
    pub(crate) ids: Vec<Box<str>>,
}

impl Portion {
    /// The id of `cases[index]`: its record's, or else its board's title. Empty if it has none.
    pub fn id(&self, index: usize) -> &str {
        self.ids.get(index).map_or("", |id| id)
    }

    /// The first failure, if there is one.
    pub fn failure(&self) -> Option<&Failure> {
        self.failures.first()
    }

    /// The last portion of a file, with no cases.
    pub(crate) fn ending(file: String, failure: Option<Failure>) -> Self {
        Self { file, failures: failure.into_iter().collect(), is_last: true, ..Self::default() }
    }

    /// The memory that it holds, in cases.
    pub(crate) fn weight(&self) -> usize {
        self.cases.len() + 4 * (self.failures.len() + 1)
    }

    /// Ends the run if a failure here would strike every other file too.
    pub(crate) fn take_fatal(&mut self) -> Result<(), Error> {
        self.failures.iter_mut().find_map(|failure| failure.fatal.take()).map_or(Ok(()), |error| Err(*error))
    }
}

/// One solved case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Case {
    /// Its number in the file, from 1.
    pub number: u64,
    /// The name of its puzzle.
    pub puzzle: &'static str,
    /// The board's rows.
    pub rows: u32,
    /// The board's columns.
    pub cols: u32,
    /// The board's mines, or filled cells.
    pub set_cells: u32,
    /// Its answer, and the size of its graph.
    pub counts: Counts,
    /// The time that it took.
    pub times: Times,
}

/// The nanoseconds that one case spent in each stage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Times {
    /// Turning text into a board. Waiting for the file is left out.
    pub parse_ns: u64,
    /// Solving the board.
    pub solve_ns: u64,
    /// Rendering the answer as text.
    pub write_ns: u64,
}

impl Times {
    /// The three stages together.
    pub fn total_ns(self) -> u64 {
        self.parse_ns.saturating_add(self.solve_ns).saturating_add(self.write_ns)
    }
}

/// Why a file, or one record of it, failed.
#[derive(Debug)]
#[non_exhaustive]
pub struct Failure {
    /// The cause and its place.
    pub fault: Fault,
    /// The case at fault, unless the fault is with the answer file as a whole.
    pub case: Option<u64>,
    /// The name of the puzzle, if it is known.
    pub puzzle: Option<&'static str>,
    /// The case's id, or nothing.
    pub id: String,
    /// Set if the cause would strike every other file too, so the run ends.
    fatal: Option<Box<Error>>,
}

impl Failure {
    pub(crate) fn of_file(cause: impl std::fmt::Display) -> Self {
        Self { fault: Fault::new(cause), case: None, puzzle: None, id: String::new(), fatal: None }
    }

    pub(crate) fn in_case(case: u64, fault: Fault) -> Self {
        Self { fault, case: Some(case), ..Self::of_file("") }
    }

    pub(crate) fn fatal(error: Error) -> Self {
        Self { fault: Fault::new(&error), fatal: Some(error.into()), ..Self::of_file("") }
    }

    pub(crate) fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        use io::ErrorKind::{FileTooLarge, QuotaExceeded, ReadOnlyFilesystem, StorageFull};
        move |cause| {
            let is_fatal = matches!(cause.kind(), FileTooLarge | QuotaExceeded | ReadOnlyFilesystem | StorageFull);
            let error = Error::output(path)(cause);
            if is_fatal { Self::fatal(error) } else { Self::of_file(error) }
        }
    }

    pub(crate) fn opening(cause: io::Error) -> Self {
        Self::in_case(1, cause.into())
    }

    pub(crate) fn bug() -> Self {
        Self::of_file("gridmatch has a bug that this file sets off; please report it")
    }
}

/// What a run has done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Totals {
    /// The inputs that were finished, failed ones included.
    pub files: u64,
    /// The cases that were solved.
    pub cases: u64,
    /// The files, or single records, that failed.
    pub failures: u64,
    /// The files that were found, and are neither inputs nor answers.
    pub skipped: u64,
    /// The bytes of text that were read.
    pub bytes: u64,
    /// The answers that were found among the inputs.
    #[serde(default)]
    pub answers: u64,
    /// The inputs whose rows were taken from an earlier run. They count in the figures above too.
    #[serde(default)]
    pub kept: u64,
    /// The files that were removed.
    #[serde(default)]
    pub removed: u64,
    /// The answers of another input that were replaced.
    #[serde(default)]
    pub replaced: u64,
    /// The answers that stay although their input is gone.
    #[serde(default)]
    pub orphans: u64,
    /// The answers that pruning left, because their input was not found but may still exist.
    #[serde(default)]
    pub untraced: u64,
}

impl Totals {
    pub(crate) fn add(&mut self, portion: &Portion) {
        self.files += u64::from(portion.is_last);
        self.cases += portion.cases.len() as u64;
        self.failures += portion.failures.len() as u64;
        self.bytes += portion.bytes;
    }

    /// Counts a file that is no input of this shard.
    pub(crate) fn add_other(&mut self, reason: Reason) {
        self.answers += u64::from(reason.is_answer());
        self.skipped += u64::from(!reason.is_answer() && !reason.is_input_of_any_shard());
    }
}
