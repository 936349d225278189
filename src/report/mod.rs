//! Statistics of runs, comparisons between them, and pictures of boards: as text, HTML, JSON and SVG.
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

mod chart;
mod compare;
mod distribution;
mod html;
mod picture;
mod results;
mod run;
mod summary;
mod text;
mod units;

use std::path::{Path, PathBuf};

pub use compare::{Change, Comparison, Regression, Speedup};
pub use distribution::Percentiles;
pub use picture::{picture_as_svg, picture_as_text};
use run::Run;
use serde::Serialize;
pub use summary::{FailedFile, Figures, Group, Growth, SlowCase, Summary};
pub use text::closing_summary;
pub use units::count_of;

use crate::batch::RunRecord;

/// Why a run cannot be reported on. The message names the file.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct LoadError(String);

/// Everything that is known about a run.
#[derive(Debug, Serialize)]
pub struct Report {
    /// Where the run was read from.
    pub source: String,
    /// The run's records: one for each shard, and none for a table on its own.
    pub records: Vec<RunRecord>,
    /// What the run lacks, such as a shard or its own end. Empty if it is whole.
    pub gaps: Vec<String>,
    /// Its statistics.
    pub figures: Figures,
    /// How it differs from a baseline, if one was given.
    pub comparison: Option<Comparison>,
}

impl Report {
    /// Reads output folders or results tables as one run. Without a baseline, memory does not grow
    /// with the number of rows.
    pub fn load(runs: &[PathBuf], baseline: Option<&Path>) -> Result<Self, LoadError> {
        let run = Run::locate(runs)?;
        let baseline = baseline.map(|path| Run::locate(&[path.into()])).transpose()?;
        let mut summary = Summary::detailed();
        let mut cases = compare::Cases::default();
        run.read(&mut |row| {
            summary.add_row(row);
            if baseline.is_some() {
                cases.add(row);
            }
        })?;
        let comparison = baseline.map(|baseline| Comparison::new(&baseline, &run, cases)).transpose()?;
        Ok(Self { source: run.name, records: run.records, gaps: run.gaps, figures: summary.figures(), comparison })
    }

    /// The report for a terminal.
    pub fn to_text(&self) -> String {
        text::report(self)
    }

    /// The report as one page that needs no other file.
    pub fn to_html(&self) -> String {
        html::page(self)
    }

    /// The report for programs.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a report is plain data") + "\n"
    }
}
