//! The tables of a report, which the terminal, the page and Markdown share.

use std::cmp::Reverse;

use super::units::{self, count, percent, time};
use super::{Comparison, DensityCurve, Figures, Group, GroupChange, Regression, SlowCase, Trend};
use crate::format::printable;

/// A name may have any length, but a page has a size to keep to.
const LONGEST_CELL: usize = 400;

/// Text in rows. The first column is a name, and the others are figures unless `is_prose` is set.
pub(super) struct Table {
    pub(super) title: &'static str,
    pub(super) header: Vec<&'static str>,
    pub(super) rows: Vec<Row>,
    /// How many more rows there would be.
    pub(super) omitted: u64,
    pub(super) is_prose: bool,
}

pub(super) struct Row {
    pub(super) cells: Vec<String>,
    /// The page's class for good or bad news.
    pub(super) tone: &'static str,
}

impl Table {
    /// Leaves out the columns that are empty in every row.
    fn new<const N: usize>(
        title: &'static str,
        header: [&'static str; N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) -> Self {
        let rows: Vec<_> = rows.into_iter().collect();
        let columns: Vec<_> = (0..N).filter(|&column| rows.iter().any(|row| !row[column].is_empty())).collect();
        let cell = |text: &str| match text.char_indices().nth(LONGEST_CELL) {
            Some((end, _)) => printable(&text[..end]) + "…",
            None => printable(text),
        };
        let row = |row: &[String; N]| Row { cells: columns.iter().map(|&it| cell(&row[it])).collect(), tone: "" };
        let header = columns.iter().map(|&column| header[column]).collect();
        Self { title, header, rows: rows.iter().map(row).collect(), omitted: 0, is_prose: false }
    }

    /// Keeps the first rows.
    pub(super) fn limited(mut self, most: usize) -> Self {
        self.omitted += self.rows.len().saturating_sub(most) as u64;
        self.rows.truncate(most);
        self
    }

    fn out_of(mut self, total: u64) -> Self {
        self.omitted = total - self.rows.len() as u64;
        self
    }

    /// What to say below a table that lacks some rows.
    pub(super) fn footnote(&self) -> Option<String> {
        units::and_more(self.omitted)
    }

    /// The `most` groups that take the most time, in their own order.
    fn groups(title: &'static str, kind: &'static str, groups: &[Group], most: usize) -> Self {
        let whole: f64 = groups.iter().map(|group| group.total_ns() as f64).sum();
        let mut shown: Vec<_> = (0..groups.len()).collect();
        shown.sort_by_key(|&index| Reverse((groups[index].total_ns(), groups[index].cases)));
        shown.truncate(most);
        shown.sort_unstable();
        let row = |Group { name, cases, times }: &Group| {
            let share = times.filter(|_| groups.len() > 1).map(|it| percent(it.total_ns as f64 / whole.max(1.0)));
            let times = times.map(|it| [it.min_ns, it.median_ns, it.mean_ns, it.p95_ns, it.p99_ns, it.max_ns]);
            let [min, median, mean, p95, p99, max] = times.map(|times| times.map(time)).unwrap_or_default();
            [name.clone(), count(cases), min, median, mean, p95, p99, max, share.unwrap_or_default()]
        };
        let header = [kind, "cases", "min", "median", "mean", "p95", "p99", "max", "share"];
        Self::new(title, header, shown.into_iter().map(|index| row(&groups[index]))).out_of(groups.len() as u64)
    }

    pub(super) fn puzzles(figures: &Figures) -> Self {
        Self::groups("By puzzle", "puzzle", &figures.puzzles, usize::MAX)
    }

    pub(super) fn sizes(figures: &Figures, most: usize) -> Self {
        Self::groups("By size", "size", &figures.sizes, most)
    }

    pub(super) fn folders(figures: &Figures, most: usize) -> Self {
        Self::groups("By folder", "folder", &figures.folders, most)
    }

    /// The size with the longest time is first.
    pub(super) fn hardest_densities(figures: &Figures) -> Self {
        let row = |DensityCurve { puzzle, rows, cols, hardest, points }: &DensityCurve| {
            let easiest = points.iter().min_by_key(|point| point.median_ns).unwrap_or(hardest);
            let name = units::boards(puzzle, *rows, *cols);
            let [hard, easy] = [hardest, easiest].map(|point| units::density(point.density));
            [name, hard, time(hardest.median_ns), easy, time(easiest.median_ns)]
        };
        let header = ["size", "hardest density", "time", "easiest density", "time"];
        Self::new("Hardest densities", header, figures.hardest_first().into_iter().map(row))
    }

    pub(super) fn slowest(figures: &Figures) -> Self {
        let row = |it: &SlowCase| {
            let range = |(shortest, longest): (u64, u64)| format!("{} to {}", time(shortest), time(longest));
            [
                it.id.as_ref().map_or(it.file.clone(), |id| format!("{} ({id})", it.file)),
                it.case.to_string(),
                it.puzzle.clone(),
                units::size(it.rows, it.cols),
                it.density.map(units::density).unwrap_or_default(),
                time(it.times.total_ns()),
                it.samples_ns.map(range).unwrap_or_default(),
            ]
        };
        let header = ["slowest", "case", "puzzle", "size", "density", "time", "samples"];
        Self::new("Slowest cases", header, figures.slowest.iter().map(row))
    }

    pub(super) fn failures(figures: &Figures) -> Self {
        let rows = figures.failed.iter().map(|it| [it.file.clone(), it.error.clone()]);
        Self { is_prose: true, ..Self::new("Failures", ["failed", "cause"], rows) }.out_of(figures.failures)
    }

    pub(super) fn before_and_after(comparison: &Comparison) -> Self {
        let news = |group: &GroupChange| match group.trend {
            Trend::TooSlow => ("FAIL", "bad"),
            Trend::Slower => ("slower", "bad"),
            Trend::Faster => ("faster", "good"),
            Trend::Steady => ("ok", ""),
        };
        let row = |group: &GroupChange| {
            let [before, after] = [group.before_ns, group.after_ns].map(time);
            let allowed = group.allowed_ns.map(time).unwrap_or_default();
            [
                group.name.clone(),
                count(group.cases),
                before,
                after,
                allowed,
                units::factor(group.before_ns, group.after_ns),
                news(group).0.into(),
            ]
        };
        let header = ["group", "cases", "before", "now", "allowed", "ratio", "verdict"];
        let mut table = Self::new("Before and after", header, comparison.groups.iter().map(row));
        table.rows.iter_mut().zip(&comparison.groups).for_each(|(row, group)| row.tone = news(group).1);
        table
    }

    /// The cases behind a verdict, gravest first. Tables without rows are left out.
    pub(super) fn evidence(comparison: &Comparison) -> Vec<Self> {
        let changes = comparison.changes.iter().map(|it| {
            [it.case.clone(), it.before.to_string(), it.after.map_or("error".into(), |after| after.to_string())]
        });
        let regression = |&Regression { ref case, before_ns, after_ns }: &Regression| {
            [case.clone(), time(before_ns), time(after_ns), units::factor(before_ns, after_ns)]
        };
        let regressions = comparison.regressions.iter().map(regression);
        let list = |title, header, (total, names): &(u64, Vec<String>)| {
            Self::new(title, [header], names.iter().map(|name| [name.clone()])).out_of(*total)
        };
        let tables = [
            Self::new("Changed answers", ["changed answer", "before", "now"], changes).out_of(comparison.changed),
            list("Files that now fail", "now fails", &comparison.newly_failing_files),
            list("Vanished cases", "only in the baseline", &comparison.only_in_baseline),
            Self::new("Worst regressions", ["worst regressions", "before", "now", "ratio"], regressions),
            list("New cases", "only in this run", &comparison.only_in_run),
        ];
        tables.into_iter().filter(|table| !table.rows.is_empty()).collect()
    }
}
