//! The settings of `solve`.

use std::num::NonZero;
use std::path::PathBuf;

use crate::batch::cases::Extras;
use crate::dataset::{Dataset, Selection};
use crate::error::Error;
use crate::results::rows::Style;

/// How to [`solve`](crate::batch::solve) a dataset. Start from [`new`](Self::new), and set the fields that differ.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SolveOptions {
    /// The folder for the tables, the run record and, unless `in_place` is set, the answers.
    pub output: PathBuf,
    /// Write answer files, and not only the table.
    pub answers: bool,
    /// Write each answer beside its input.
    pub in_place: bool,
    /// Replace a wrong answer that gridmatch did not write, and a table that has been edited.
    pub overwrite: bool,
    /// Solve only the inputs that are new, changed or unfinished. It cannot go with `repeat`.
    pub resume: bool,
    /// Remove gridmatch's own answers whose input is gone.
    pub prune: bool,
    /// Prove every answer.
    pub certify: bool,
    /// Also write the moves, for puzzles whose answers leave them out.
    pub moves: bool,
    /// Fill in the times in `results.csv`.
    pub timings: bool,
    /// Time each case this often after a warm-up, and report the median.
    pub repeat: Option<NonZero<usize>>,
    /// The command line, for the run record.
    pub arguments: Vec<String>,
}

impl SolveOptions {
    /// The defaults, with this output folder.
    pub fn new(output: impl Into<PathBuf>) -> Self {
        Self {
            output: output.into(),
            answers: true,
            in_place: false,
            overwrite: false,
            resume: false,
            prune: false,
            certify: false,
            moves: false,
            timings: true,
            repeat: None,
            arguments: Vec::new(),
        }
    }

    /// Says why, if a repeated run cannot be made.
    pub(super) fn check(&self, dataset: &Dataset) -> Result<(), Error> {
        let pipe = || dataset.entries().iter().find(|input| input.reason.is_input() && input.is_special());
        let cause = match self.repeat {
            Some(_) if self.resume => {
                Some("--repeat times every input afresh, so --resume could keep none; leave one of them out".into())
            }
            Some(_) => pipe().map(|pipe| format!("--repeat cannot read {} again; save it to a file", pipe.name())),
            None => None,
        };
        cause.map_or(Ok(()), |cause| Err(Error::Settings(cause)))
    }

    pub(super) fn extras(&self) -> Extras {
        Extras { answers: self.answers, moves: self.moves, proofs: self.certify }
    }

    pub(super) fn style(&self) -> Style {
        Style { is_certified: self.certify, has_times: self.timings }
    }

    /// Text that differs between two runs if their rows or answers could.
    pub(super) fn fingerprint(&self, selection: &Selection) -> String {
        let Self { answers, certify, moves, timings, .. } = self;
        let (syntax, repeat) = (selection.syntax.fingerprint(), self.repeat.map_or(0, NonZero::get));
        format!("{syntax} answers={answers} certify={certify} moves={moves} timings={timings} repeat={repeat}")
    }
}
