//! What a run tells its caller.

use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Error;
use crate::format::Fault;
use crate::puzzle::Counts;

/// Is shown each [`Portion`] on the calling thread, in input order.
pub type Observer<'a> = dyn FnMut(&Portion) + 'a;

/// Some consecutive cases of one file. A small file is a single portion.
#[derive(Debug, Default)]
pub struct Portion {
    /// The file's path, as the user would open it.
    pub file: String,
    /// The file's puzzle, if it is known.
    pub puzzle: Option<&'static str>,
    /// The cases that were solved.
    pub cases: Vec<Case>,
    /// The bytes of text that they took.
    pub bytes: u64,
    /// How the file ended, if this portion is its last.
    pub end: Option<Result<(), Failure>>,
    /// The file's number in the run.
    pub(super) item: usize,
}

impl Portion {
    /// The failure that ended the file, if one did.
    pub fn failure(&self) -> Option<&Failure> {
        self.end.as_ref()?.as_ref().err()
    }

    pub(super) fn ending(end: Result<(), Failure>) -> Self {
        Self { end: Some(end), ..Self::default() }
    }
}

/// One solved case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Case {
    /// Its number in the file, from 1.
    pub number: u64,
    /// The board's rows.
    pub rows: u32,
    /// The board's columns.
    pub cols: u32,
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

/// Why one file failed.
#[derive(Debug)]
pub struct Failure {
    /// The cause and its place.
    pub fault: Fault,
    /// The case at fault, unless the fault is with the answer file as a whole.
    pub case: Option<u64>,
    /// Set if the cause would strike every other file too, so the run ends.
    pub(super) fatal: Option<Error>,
}

impl Failure {
    pub(super) fn in_case(case: u64, fault: Fault) -> Self {
        Self { fault, case: Some(case), fatal: None }
    }

    pub(super) fn of_file(cause: impl std::fmt::Display) -> Self {
        Self { fault: Fault::new(cause), case: None, fatal: None }
    }

    pub(super) fn fatal(error: Error) -> Self {
        Self { fault: Fault::new(&error), case: None, fatal: Some(error) }
    }

    pub(super) fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        use io::ErrorKind::{FileTooLarge, QuotaExceeded, ReadOnlyFilesystem, StorageFull};
        move |cause| {
            let is_fatal = matches!(cause.kind(), FileTooLarge | QuotaExceeded | ReadOnlyFilesystem | StorageFull);
            let error = Error::output(path)(cause);
            if is_fatal { Self::fatal(error) } else { Self::of_file(error) }
        }
    }

    pub(super) fn opening(cause: io::Error) -> Self {
        Self::in_case(1, cause.into())
    }
}

/// What a run has done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Totals {
    /// The files that were finished, failed ones included.
    pub files: u64,
    /// The cases that were solved.
    pub cases: u64,
    /// The files that failed.
    pub failures: u64,
    /// The files that were found but are no inputs.
    pub skipped: u64,
    /// The bytes of text that were read.
    pub bytes: u64,
}

impl Totals {
    pub(super) fn add(&mut self, portion: &Portion) {
        self.files += u64::from(portion.end.is_some());
        self.cases += portion.cases.len() as u64;
        self.failures += u64::from(portion.failure().is_some());
        self.bytes += portion.bytes;
    }
}
