//! The report as one page. The template escapes everything that it is given.

use std::collections::BTreeSet;

use askama::Template;

use super::chart::{CURVES_A_CHART, Chart};
use super::table::Table;
use super::units::{count, count_of, time};
use super::{Comparison, Figures, Growth, Report, Wall, wording};
use crate::format::printable;

/// A table with more rows is folded away.
const OPEN_ROWS: usize = 12;
/// These keep a page below 2 MB.
const MOST_ROWS: usize = 1000;
const MOST_CURVES: usize = 4 * CURVES_A_CHART;

#[derive(Template)]
#[template(path = "report.html")]
struct Page {
    source: String,
    verdict: Option<VerdictSection>,
    started: Option<String>,
    machines: BTreeSet<String>,
    errors: Vec<String>,
    warnings: Vec<String>,
    /// A figure, its meaning, and whether it is bad news.
    headlines: Vec<(String, String, bool)>,
    puzzles: Vec<PuzzleSection>,
    spread: Option<String>,
    open_tables: Vec<Table>,
    folded_tables: Vec<Table>,
}

struct VerdictSection {
    passed: bool,
    headline: String,
    reasons: Vec<String>,
    baseline: String,
    circumstances: Vec<String>,
    tables: Vec<Table>,
}

struct PuzzleSection {
    name: String,
    charts: Vec<Chart>,
    shares: [(&'static str, f64); 3],
    total: String,
}

impl VerdictSection {
    fn new(comparison: &Comparison) -> Self {
        let groups = Table::before_and_after(comparison).limited(OPEN_ROWS);
        Self {
            passed: comparison.verdict.passed,
            headline: printable(&comparison.verdict.to_string()),
            reasons: wording::further_reasons(comparison),
            baseline: printable(&comparison.baseline),
            circumstances: wording::circumstances(comparison)
                .into_iter()
                .chain(wording::typical_case(comparison))
                .collect(),
            tables: [groups].into_iter().chain(Table::evidence(comparison)).filter(|it| !it.rows.is_empty()).collect(),
        }
    }
}

impl PuzzleSection {
    fn new(figures: &Figures, growth: &Growth) -> Self {
        let mut curves = figures.hardest_first();
        curves.retain(|curve| curve.puzzle == growth.puzzle);
        curves.truncate(MOST_CURVES);
        let densities = curves.chunks(CURVES_A_CHART).map(Chart::densities);
        Self {
            name: printable(&growth.puzzle),
            charts: densities.chain([Chart::scatter(growth), Chart::histogram(growth)]).collect(),
            shares: growth.shares(),
            total: time(growth.stages.total_ns()),
        }
    }
}

fn headlines(report: &Report) -> Vec<(String, String, bool)> {
    let figures = &report.figures;
    let mut headlines = vec![
        (count(figures.cases), format!("solved, from {}", count_of(figures.files, "file")), false),
        (count(figures.failures), "failed".into(), figures.failures > 0),
    ];
    if let Some(wall) = Wall::of(&report.records) {
        let meaning = if report.records.len() > 1 { "wall time, longest part" } else { "wall time" };
        headlines.push((time(wall.wall_ns), meaning.into(), false));
    }
    for (puzzle, times) in figures.puzzles.iter().filter_map(|puzzle| Some((puzzle, puzzle.times?))) {
        headlines.push((time(times.median_ns), format!("median {} case", printable(&puzzle.name)), false));
    }
    headlines
}

pub(super) fn page(report: &Report) -> String {
    let figures = &report.figures;
    let tables = [
        Table::slowest(figures),
        Table::hardest_densities(figures),
        Table::failures(figures),
        Table::puzzles(figures),
        Table::sizes(figures, MOST_ROWS),
        Table::folders(figures, MOST_ROWS),
    ];
    // The verdict shows only the first groups.
    let groups = report.comparison.as_ref().map(Table::before_and_after).filter(|it| it.rows.len() > OPEN_ROWS);
    let tables = groups.into_iter().chain(tables).filter(|it| !it.rows.is_empty()).map(|it| it.limited(MOST_ROWS));
    let (open_tables, folded_tables) = tables.partition(|table| table.rows.len() <= OPEN_ROWS);
    let start = report.records.iter().map(|record| &record.start).min();
    let page = Page {
        source: printable(&report.source),
        verdict: report.comparison.as_ref().map(VerdictSection::new),
        started: start.and_then(|start| Some(format!("{} UTC", start.get(..16)?.replace('T', " ")))),
        machines: wording::machines(&report.records),
        errors: wording::errors(report),
        warnings: wording::warnings(report),
        headlines: headlines(report),
        puzzles: figures.growth.iter().map(|growth| PuzzleSection::new(figures, growth)).collect(),
        spread: wording::spread(figures),
        open_tables,
        folded_tables,
    };
    page.render().expect("rendering to memory cannot fail")
}
