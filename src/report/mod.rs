//! Statistics of runs, comparisons between them, and pictures of boards: as text, HTML, Markdown, JSON
//! and SVG.
//!
//! ```
//! use gridmatch::report::Report;
//!
//! let dir = tempfile::tempdir()?;
//! let table = dir.path().join("results.csv");
//! std::fs::write(&table, "file,case,puzzle,rows,cols,status,answer,parse_ns,solve_ns,write_ns\n\
//!                         a.in,1,skandi,9,9,ok,12,100,800,100\n")?;
//! let report = Report::load(&[table], None)?;
//! assert_eq!(report.figures.puzzles[0].times.unwrap().median_ns, 1000);
//! assert!(report.to_html().contains("1.00 µs"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod breakdown;
mod chart;
mod compare;
mod density;
mod distribution;
mod error;
mod figures;
mod growth;
mod html;
mod interval;
mod markdown;
mod picture;
mod run;
#[cfg(all(feature = "cli", unix))]
mod standings;
mod summary;
mod table;
mod text;
mod units;
mod wording;

use std::path::{Path, PathBuf};

use breakdown::Breakdown;
pub use compare::{Change, Comparison, GroupChange, Regression, Scope, Speedup, Trend, Verdict, Wall};
pub use density::{DensityCurve, DensityPoint};
pub use distribution::{Group, Percentiles};
pub use error::LoadError;
pub use figures::{FailedFile, Figures, SlowCase, Spread};
pub use growth::Growth;
pub use picture::{picture_as_svg, picture_as_text};
use run::Run;
use serde::Serialize;
#[cfg(all(feature = "cli", unix))]
pub(crate) use standings::Standings;
pub use summary::Summary;
pub use text::closing_summary;
pub use units::count_of;
pub(crate) use units::first_of;

use crate::results::RunRecord;

/// Everything that is known about a run.
#[derive(Debug, Serialize)]
#[serde(tag = "generator", rename = "gridmatch")]
#[non_exhaustive]
pub struct Report {
    /// Where the run was read from.
    pub source: String,
    /// The run's records: one for each shard, and none for a table on its own.
    pub records: Vec<RunRecord>,
    /// Why the run is not whole, such as a missing shard or a table that disagrees with its record.
    pub gaps: Vec<String>,
    /// Its statistics.
    pub figures: Figures,
    /// How it differs from a baseline, if one was given.
    pub comparison: Option<Comparison>,
}

impl Report {
    /// Reads output folders or results tables as one run. With a baseline, the verdict is on the answers alone.
    /// Without one, memory does not grow with the number of rows.
    ///
    /// # Errors
    ///
    /// If a path holds no run, or a file of a run cannot be read or is malformed.
    pub fn load(runs: &[PathBuf], baseline: Option<&Path>) -> Result<Self, LoadError> {
        Self::new(runs, baseline, None)
    }

    /// Like [`load`](Self::load), with a gate: the verdict also fails if a case has vanished, or if the whole run,
    /// a puzzle or a size is slower by more than both `limit_percent` and the noise.
    ///
    /// # Errors
    ///
    /// As for `load`, and [`LoadError::Untimed`] if the run would pass only because some cases have no times.
    pub fn gate(runs: &[PathBuf], baseline: &Path, limit_percent: f64) -> Result<Self, LoadError> {
        Self::new(runs, Some(baseline), Some(limit_percent.max(0.0)))
    }

    fn new(runs: &[PathBuf], baseline: Option<&Path>, limit_percent: Option<f64>) -> Result<Self, LoadError> {
        let mut run = Run::locate(runs)?;
        let baseline = baseline.map(|path| Run::locate(&[path.into()])).transpose()?;
        let (mut breakdown, mut cases) = (Breakdown::default(), compare::Cases::default());
        run.read(&mut |row| {
            breakdown.add(row);
            if baseline.is_some() {
                cases.add(row);
            }
        })?;
        let figures = breakdown.figures(&run)?;
        let comparison = baseline.map(|baseline| Comparison::new(baseline, &run, cases, limit_percent)).transpose()?;
        Ok(Self { source: run.name, records: run.records, gaps: run.gaps, figures, comparison })
    }

    /// Whether the run is whole, and passes against its baseline if it has one.
    pub fn passes(&self) -> bool {
        self.comparison.as_ref().map_or(self.gaps.is_empty(), |comparison| comparison.verdict.passed)
    }

    /// The report for a terminal. With a baseline, it is only the comparison, and fits one screen.
    pub fn to_text(&self) -> String {
        text::report(self)
    }

    /// The report as one page that needs no other file.
    pub fn to_html(&self) -> String {
        html::page(self)
    }

    /// The report for a pull request. With a baseline, it is only the comparison.
    pub fn to_markdown(&self) -> String {
        markdown::report(self)
    }

    /// The report for programs.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a report is plain data") + "\n"
    }
}
