//! The statistics of a run, as plain data.

use std::cmp::Reverse;

use serde::Serialize;

use super::{DensityCurve, Group, Growth};
use crate::results::Times;

/// The statistics of a run.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Figures {
    /// The files that have a row.
    pub files: u64,
    /// The cases that were solved.
    pub cases: u64,
    /// Those of them that have times.
    pub timed_cases: u64,
    /// The rows that report an error.
    pub failures: u64,
    /// The cases of each puzzle.
    pub puzzles: Vec<Group>,
    /// The cases in each folder.
    pub folders: Vec<Group>,
    /// The cases of each puzzle and size, smallest first.
    pub sizes: Vec<Group>,
    /// Time against density, for each size that has several densities.
    pub densities: Vec<DensityCurve>,
    /// How each puzzle's time is made up, and how it grows.
    pub growth: Vec<Growth>,
    /// The slowest cases, slowest first.
    pub slowest: Vec<SlowCase>,
    /// How much the samples of a case differ, if the run was repeated.
    pub spread: Option<Spread>,
    /// The first failures.
    pub failed: Vec<FailedFile>,
}

impl Figures {
    /// The density curves, with the longest time first.
    pub(super) fn hardest_first(&self) -> Vec<&DensityCurve> {
        let mut curves: Vec<_> = self.densities.iter().collect();
        curves.sort_by_key(|curve| Reverse(curve.hardest.median_ns));
        curves
    }
}

/// One of the slowest cases.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SlowCase {
    /// Its file.
    pub file: String,
    /// Its number there.
    pub case: u64,
    /// The id that the input gave it.
    pub id: Option<String>,
    /// Its puzzle.
    pub puzzle: String,
    /// Its rows.
    pub rows: u32,
    /// Its columns.
    pub cols: u32,
    /// The share of its cells that are set, if the table says.
    pub density: Option<f64>,
    /// Its times.
    pub times: Times,
    /// Its shortest and its longest sample, if the run was repeated.
    pub samples_ns: Option<(u64, u64)>,
}

/// A case's spread is how much longer its longest sample is than its shortest: 0.1 for a tenth.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Spread {
    /// The median over the cases.
    pub median: f64,
    /// The 95th percentile.
    pub p95: f64,
}

/// A file that failed.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct FailedFile {
    /// Its path.
    pub file: String,
    /// The cause.
    pub error: String,
}
