//! The report as one page. The template escapes everything that it is given.

use std::collections::BTreeSet;

use askama::Template;

use super::chart::Chart;
use super::text::{self, Table};
use super::units::{count, count_of, time};
use super::{Growth, Report};
use crate::format::printable;

#[derive(Template)]
#[template(path = "report.html")]
struct Page {
    source: String,
    started: Option<String>,
    machines: BTreeSet<String>,
    warnings: Vec<String>,
    /// A figure, its meaning, and whether it is bad news.
    headlines: Vec<(String, String, bool)>,
    baseline: Option<Baseline>,
    puzzles: Vec<Section>,
    tables: Vec<(&'static str, Table)>,
}

struct Baseline {
    name: String,
    has_changes: bool,
    verdicts: [String; 3],
    tables: [Table; 3],
}

struct Section {
    name: String,
    charts: [Chart; 2],
    shares: [(&'static str, f64); 3],
    total: String,
}

fn headlines(report: &Report) -> Vec<(String, String, bool)> {
    let figures = &report.figures;
    let mut headlines = vec![
        (count(figures.cases), format!("solved, from {}", count_of(figures.files, "file")), false),
        (count(figures.failures), "failed".into(), figures.failures > 0),
    ];
    // Shards run side by side, so the slowest one sets the wall time.
    if let Some(wall_ns) = report.records.iter().map(|record| record.wall_ns).max().filter(|&wall_ns| wall_ns > 0) {
        headlines.push((
            time(wall_ns),
            if report.records.len() > 1 { "wall time, longest part" } else { "wall time" }.into(),
            false,
        ));
    }
    for (puzzle, times) in figures.puzzles.iter().filter_map(|puzzle| Some((puzzle, puzzle.times?))) {
        headlines.push((time(times.median_ns), format!("median {} case", printable(&puzzle.name)), false));
    }
    if let Some(speedup) = report.comparison.as_ref().and_then(|comparison| comparison.speedup) {
        headlines.push((format!("{:.2}×", speedup.ratio), "speed-up".into(), speedup.is_slower_than(0.0)));
    }
    headlines
}

pub(super) fn page(report: &Report) -> String {
    let figures = &report.figures;
    let section = |growth: &Growth| Section {
        name: printable(&growth.puzzle),
        charts: [Chart::histogram(growth), Chart::scatter(growth)],
        shares: text::shares(growth),
        total: time(growth.stages.total_ns()),
    };
    let start = report.records.iter().map(|record| &record.start).min();
    let page = Page {
        source: printable(&report.source),
        started: start.and_then(|start| Some(format!("{} UTC", start.get(..16)?.replace('T', " ")))),
        machines: text::machines(&report.records),
        warnings: text::warnings(report),
        headlines: headlines(report),
        baseline: report.comparison.as_ref().map(|comparison| Baseline {
            name: printable(&comparison.baseline),
            has_changes: comparison.changed > 0,
            verdicts: text::verdicts(comparison),
            tables: Table::differences(comparison),
        }),
        puzzles: figures.growth.iter().map(section).collect(),
        tables: vec![
            ("By puzzle", Table::groups("puzzle", &figures.puzzles)),
            ("By size", Table::groups("size", &figures.sizes)),
            ("By folder", Table::groups("folder", &figures.folders)),
            ("Slowest cases", Table::slowest(figures, usize::MAX)),
            ("Failures", Table::failures(figures)),
        ],
    };
    page.render().expect("rendering to memory cannot fail")
}
