//! The settings of `solve`.

use std::num::NonZero;
use std::path::PathBuf;

/// How to [`solve`](crate::batch::solve) a dataset.
#[derive(Clone, Debug)]
pub struct SolveOptions {
    /// The folder for the tables, the run record and, unless `in_place` is set, the answers.
    pub output: PathBuf,
    /// Write each answer beside its input.
    pub in_place: bool,
    /// Outside gridmatch's own folders, replace an answer that is wrong.
    pub overwrite: bool,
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
            in_place: false,
            overwrite: false,
            certify: false,
            moves: false,
            timings: true,
            repeat: None,
            arguments: Vec::new(),
        }
    }
}
