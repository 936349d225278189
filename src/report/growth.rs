//! How a puzzle's time grows with the board, and how it splits into stages.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Serialize;

use super::interval::{margin, mean};
use super::units;
use crate::results::Times;

/// Sizes and times are binned in steps of this fraction of a power of ten.
pub(super) const BINS_A_DECADE: f64 = 16.0;
/// Below this time, the clock and the other fixed costs of a case are over a tenth of it.
const LEAST_NS: f64 = 1000.0;
/// Every cell must be read, so time that grows more slowly than this power of the cells is mostly fixed costs.
const LEAST_EXPONENT: f64 = 0.5;
/// Sizes tell about growth only if they differ by a factor of two. This is its logarithm.
const LEAST_SPAN: f64 = 0.3;

/// Two ends, as log10 cells and log10 nanoseconds.
type Line = [(f64, f64); 2];

/// What one puzzle's time depends on.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Growth {
    /// The puzzle.
    pub puzzle: String,
    /// The time of all its cases in each stage.
    pub stages: Times,
    /// The least-squares slope of log time against log cells, without the sizes that fixed costs swamp. `None` if
    /// too few sizes are left.
    pub exponent: Option<f64>,
    /// The exponent's 95% confidence interval.
    pub interval: Option<(f64, f64)>,
    /// The fitted line.
    #[serde(skip)]
    pub(super) line: Option<Line>,
    /// The cases in each bin of cells and of time.
    #[serde(skip)]
    pub(super) bins: BTreeMap<(u16, u16), u64>,
}

impl Growth {
    /// The cases in at most `most` equal spans of time bins.
    pub(super) fn time_histogram(&self, most: u16) -> Vec<(Range<u16>, u64)> {
        let mut cases = BTreeMap::new();
        self.bins.iter().for_each(|(&(_, time), &count)| *cases.entry(time).or_insert(0) += count);
        let (Some(&first), Some(&last)) = (cases.keys().next(), cases.keys().next_back()) else { return Vec::new() };
        let width = (last - first + 1).div_ceil(most);
        let spans = (first..=last).step_by(width.into()).map(|start| start..start + width);
        spans.map(|span| (span.clone(), cases.range(span).map(|(_, count)| count).sum())).collect()
    }

    /// Each stage's name and its share of the time, in percent.
    pub(super) fn shares(&self) -> [(&'static str, f64); 3] {
        let Times { parse_ns, solve_ns, write_ns } = self.stages;
        let stages = [("parse", parse_ns), ("solve", solve_ns), ("write", write_ns)];
        stages.map(|(name, time)| (name, 100.0 * time as f64 / self.stages.total_ns().max(1) as f64))
    }
}

/// The times at which a span of bins starts and ends, as text.
pub(super) fn ends_of(span: &Range<u16>) -> [String; 2] {
    [span.start, span.end].map(|bin| units::time(10f64.powf(f64::from(bin) / BINS_A_DECADE).round() as u64))
}

#[derive(Default)]
pub(super) struct GrowthTally {
    stages: Times,
    bins: BTreeMap<(u16, u16), u64>,
    /// For each bin of cells: the cases, and the sums of x, y and y², where x is log cells and y is log time.
    sums: BTreeMap<u16, [f64; 4]>,
}

/// A bin of sizes. Each counts once, so that a million small boards do not drown a few large ones.
struct Point {
    cases: usize,
    x: f64,
    y: f64,
    /// The variance of `y` as a mean of the cases.
    variance: f64,
}

impl GrowthTally {
    pub(super) fn add(&mut self, cells: u64, times: Times) {
        let (x, y) = ((cells as f64).log10(), (times.total_ns().max(1) as f64).log10());
        let bin = ((x * BINS_A_DECADE) as u16, (y * BINS_A_DECADE) as u16);
        *self.bins.entry(bin).or_default() += 1;
        for (sum, term) in self.sums.entry(bin.0).or_default().iter_mut().zip([1.0, x, y, y * y]) {
            *sum += term;
        }
        let Times { parse_ns, solve_ns, write_ns } = &mut self.stages;
        for (sum, term) in [(parse_ns, times.parse_ns), (solve_ns, times.solve_ns), (write_ns, times.write_ns)] {
            *sum = sum.saturating_add(term);
        }
    }

    /// `None` if no case was timed.
    pub(super) fn finish(self, puzzle: String) -> Option<Growth> {
        let point = |&[cases, x, y, yy]: &[f64; 4]| {
            let variance = (yy - y * y / cases) / (cases * (cases - 1.0).max(1.0));
            Point { cases: cases as usize, x: x / cases, y: y / cases, variance }
        };
        let points: Vec<_> = self.sums.values().map(point).collect();
        let first = (0..points.len()).find(|&first| !is_swamped(&points[first..]));
        let fit = first.and_then(|first| fit(&points[first..]));
        (!points.is_empty()).then(|| Growth {
            puzzle,
            stages: self.stages,
            exponent: fit.map(|(slope, ..)| slope),
            interval: fit.map(|(slope, margin, _)| (slope - margin, slope + margin)),
            line: fit.map(|(.., line)| line),
            bins: self.bins,
        })
    }
}

/// Whether fixed costs swamp the first of these points.
fn is_swamped(points: &[Point]) -> bool {
    let first = &points[0];
    let larger = points.iter().find(|point| point.x - first.x >= LEAST_SPAN);
    first.y < LEAST_NS.log10() || larger.is_some_and(|it| it.y - first.y < LEAST_EXPONENT * (it.x - first.x))
}

/// The slope, the half-width of its interval, and the ends of the line. `None` if there can be no interval.
fn fit(points: &[Point]) -> Option<(f64, f64, Line)> {
    let ends = [points.first()?.x, points.last()?.x];
    let sum = |term: &dyn Fn(&Point) -> f64| points.iter().map(term).sum::<f64>();
    let (x, y) = (mean(points.iter().map(|it| it.x)), mean(points.iter().map(|it| it.y)));
    let xx = sum(&|it| (it.x - x).powi(2));
    let slope = sum(&|it| (it.x - x) * (it.y - y)) / xx;
    let line = |at: f64| y + slope * (at - x);
    let fewest = points.iter().map(|it| it.cases).min()?;
    let (variance, freedom) = if fewest > 1 {
        (sum(&|it| it.variance * ((it.x - x) / xx).powi(2)), fewest - 1)
    } else {
        // A single case has no scatter, so the distance of the points from the line must stand in for it.
        let freedom = points.len().checked_sub(2)?;
        (sum(&|it| (it.y - line(it.x)).powi(2)) / xx / freedom as f64, freedom)
    };
    let is_known = freedom > 0 && ends[1] - ends[0] >= LEAST_SPAN;
    is_known.then(|| (slope, margin(variance, freedom), ends.map(|at| (at, line(at)))))
}
