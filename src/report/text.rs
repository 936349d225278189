//! Reports for a terminal, and the tables and sentences that the page shares with them.

use std::collections::BTreeSet;

use comfy_table::{CellAlignment, presets};

use super::summary::BINS_A_DECADE;
use super::units::{self, count, count_of, time};
use super::{Comparison, Figures, Group, Growth, Report, Speedup};
use crate::batch::RunRecord;
use crate::format::printable;

/// Text in rows. The first column is a name, and the others are figures unless `is_prose` is set.
pub(super) struct Table {
    pub(super) header: Vec<&'static str>,
    pub(super) rows: Vec<Vec<String>>,
    pub(super) is_prose: bool,
}

impl Table {
    fn new(header: &[&'static str], rows: impl IntoIterator<Item = Vec<String>>) -> Self {
        // A name of any length may be on a row, but the page has a size to keep to.
        let shorten = |text: &String| match text.char_indices().nth(400) {
            Some((end, _)) => printable(&text[..end]) + "…",
            None => printable(text),
        };
        let rows = rows.into_iter().map(|row| row.iter().map(shorten).collect()).collect();
        Self { header: header.into(), rows, is_prose: false }
    }

    pub(super) fn groups(title: &'static str, groups: &[Group]) -> Self {
        let is_timed = groups.iter().any(|group| group.times.is_some());
        let row = |group: &Group| {
            let times =
                group.times.map(|it| [it.min_ns, it.median_ns, it.mean_ns, it.p95_ns, it.p99_ns, it.max_ns].map(time));
            let times = times.unwrap_or_default().into_iter().filter(|_| is_timed);
            [group.name.clone(), count(group.cases)].into_iter().chain(times).collect()
        };
        let header = [title, "cases", "min", "median", "mean", "p95", "p99", "max"];
        Self::new(&header[..if is_timed { 8 } else { 2 }], groups.iter().map(row))
    }

    pub(super) fn slowest(figures: &Figures, most: usize) -> Self {
        let rows = figures.slowest.iter().take(most).map(|it| {
            let (size, total) = (format!("{}×{}", it.rows, it.cols), time(it.times.total_ns()));
            vec![it.file.clone(), it.case.to_string(), it.puzzle.clone(), size, total]
        });
        Self::new(&["slowest", "case", "puzzle", "size", "time"], rows)
    }

    pub(super) fn failures(figures: &Figures) -> Self {
        let more = figures.failures - figures.failed.len() as u64;
        let rest = (more > 0).then(|| vec![format!("and {} more", count(more)), String::new()]);
        let rows = figures.failed.iter().map(|it| vec![it.file.clone(), it.error.clone()]);
        Self { is_prose: true, ..Self::new(&["failed", "cause"], rows.chain(rest)) }
    }

    /// The changed answers, the regressions, and the cases on one side only.
    pub(super) fn differences(comparison: &Comparison) -> [Self; 3] {
        let changes = comparison.changes.iter().map(|it| {
            vec![it.case.clone(), it.before.to_string(), it.after.map_or("error".into(), |after| after.to_string())]
        });
        let regressions = comparison.regressions.iter().map(|it| {
            let factor = format!("{:.2}×", it.after_ns as f64 / it.before_ns as f64);
            vec![it.case.clone(), time(it.before_ns), time(it.after_ns), factor]
        });
        let sides = [(&comparison.only_in_baseline, "the baseline"), (&comparison.only_in_run, "this run")];
        let unpaired = sides
            .into_iter()
            .flat_map(|((_, cases), side)| cases.iter().map(move |case| vec![case.clone(), side.into()]));
        [
            Self::new(&["changed answer", "before", "now"], changes),
            Self::new(&["worst regressions", "before", "now", "slower"], regressions),
            Self { is_prose: true, ..Self::new(&["unpaired case", "only in"], unpaired) },
        ]
    }

    /// The table and a blank line, or nothing if it has no rows.
    fn render(&self) -> String {
        if self.rows.is_empty() {
            return String::new();
        }
        let mut table = comfy_table::Table::new();
        table.load_style(presets::NOTHING).set_header(&self.header).add_rows(&self.rows);
        for (index, column) in table.column_iter_mut().enumerate() {
            column.set_padding((if index == 0 { 0 } else { 2 }, 0));
            if index > 0 && !self.is_prose {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        table.trim_fmt() + "\n\n"
    }
}

/// What `solve` prints when it ends.
pub fn closing_summary(record: &RunRecord, figures: &Figures) -> String {
    let (totals, seconds) = (record.totals, record.wall_ns.max(1) as f64 / 1e9);
    let skipped = if totals.skipped > 0 { format!(", {} skipped", count(totals.skipped)) } else { String::new() };
    format!(
        "{}, {}, {}{skipped} in {} ({} cases/s, {}/s)\n\n{}{}",
        count_of(totals.files, "file"),
        count_of(totals.cases, "case"),
        count_of(totals.failures, "failure"),
        time(record.wall_ns),
        count((totals.cases as f64 / seconds) as u64),
        units::bytes(totals.bytes as f64 / seconds),
        Table::groups("puzzle", &figures.puzzles).render(),
        Table::slowest(figures, 5).render(),
    )
}

/// One line for each kind of machine that took part.
pub(super) fn machines(records: &[RunRecord]) -> BTreeSet<String> {
    let describe = |it: &RunRecord| {
        let repeat = it.repeat.map_or(String::new(), |repeat| format!(", median of {repeat}"));
        let threads = count_of(it.threads as u64, "thread");
        printable(&format!("{}, {}, {threads}, gridmatch {}{repeat}", it.cpu, it.simd, it.gridmatch_version))
    };
    records.iter().map(describe).collect()
}

/// What a reader must know before trusting the figures.
pub(super) fn warnings(report: &Report) -> Vec<String> {
    let Figures { cases, timed_cases, .. } = report.figures;
    let untimed = match timed_cases {
        _ if timed_cases == cases => None,
        0 => Some("this run has no timings; solve again without --no-timings to get them".to_string()),
        _ => Some(format!("only {} of the cases have timings", count(timed_cases))),
    };
    let recorded: u64 = report.records.iter().map(|record| record.totals.cases).sum();
    let lost = (cases < recorded)
        .then(|| format!("the run solved {}, but its table has only {}", count_of(recorded, "case"), count(cases)));
    let cautions = report.comparison.iter().flat_map(|comparison| &comparison.cautions);
    report.gaps.iter().chain(&lost).chain(&untimed).chain(cautions).map(|warning| printable(warning)).collect()
}

/// The comparison in sentences, the answers first.
pub(super) fn verdicts(comparison: &Comparison) -> [String; 3] {
    let answers = match comparison.changed {
        0 if comparison.paired == 0 => "The runs have no case in common.".into(),
        0 => "No answer changed.".into(),
        changed => format!("{} CHANGED.", count_of(changed, "answer")),
    };
    let speed =
        comparison.speedup.map_or("No pair has timings on both sides.".into(), |Speedup { ratio, interval, noise }| {
            let interval =
                interval.map_or("one pair".into(), |(low, high)| format!("95% interval {low:.2}× to {high:.2}×"));
            let meaning = match ratio {
                _ if ratio > noise => "faster".into(),
                _ if ratio * noise < 1.0 => format!("{:.0}% slower", 100.0 / ratio - 100.0),
                _ => format!("within the noise of {:.0}%", 100.0 * noise - 100.0),
            };
            format!("Speed-up {ratio:.2}× ({interval}): {meaning}.")
        });
    let (before, after) = (count(comparison.only_in_baseline.0), count(comparison.only_in_run.0));
    [
        answers,
        speed,
        format!(
            "{} paired; {before} only in the baseline, {after} only in this run.",
            count_of(comparison.paired, "case")
        ),
    ]
}

/// Each stage's name and its share of the time, in percent.
pub(super) fn shares(growth: &Growth) -> [(&'static str, f64); 3] {
    let stages =
        [("parse", growth.stages.parse_ns), ("solve", growth.stages.solve_ns), ("write", growth.stages.write_ns)];
    stages.map(|(name, time)| (name, 100.0 * time as f64 / growth.stages.total_ns().max(1) as f64))
}

fn histogram(growth: &Growth) -> String {
    let bins = growth.time_histogram(10);
    let most = bins.iter().map(|bin| bin.1).max().unwrap_or(1);
    let shares = shares(growth).map(|(name, share)| format!("{name} {share:.0}%")).join(", ");
    let exponent = growth.exponent.map_or(String::new(), |exponent| format!("; time grows as cells^{exponent:.2}"));
    let mut text = format!("{}: {shares}{exponent}\n", printable(&growth.puzzle));
    for (span, cases) in bins {
        let [from, to] =
            [span.start, span.end].map(|bin| time(10f64.powf(f64::from(bin) / BINS_A_DECADE).round() as u64));
        text += &format!(
            "{from:>9} to {to:>7}  {:<40} {}\n",
            "█".repeat((40 * cases).div_ceil(most) as usize),
            count(cases)
        );
    }
    text + "\n"
}

pub(super) fn report(report: &Report) -> String {
    let figures = &report.figures;
    let counts = [(figures.files, "file"), (figures.cases, "case"), (figures.failures, "failure")];
    let mut text =
        format!("{}: {}\n", printable(&report.source), counts.map(|(it, noun)| count_of(it, noun)).join(", "));
    text.extend(machines(&report.records).into_iter().map(|machine| machine + "\n"));
    text.extend(warnings(report).into_iter().map(|warning| format!("warning: {warning}\n")));
    text.push('\n');
    for (title, groups) in [("puzzle", &figures.puzzles), ("folder", &figures.folders), ("size", &figures.sizes)] {
        text += &Table::groups(title, groups).render();
    }
    text.extend(figures.growth.iter().map(histogram));
    text.extend([Table::slowest(figures, usize::MAX), Table::failures(figures)].iter().map(Table::render));
    if let Some(comparison) = &report.comparison {
        text += &format!("Against {}:\n{}\n\n", printable(&comparison.baseline), verdicts(comparison).join("\n"));
        text.extend(Table::differences(comparison).iter().map(Table::render));
    }
    text.trim_end().to_string() + "\n"
}
