//! The geometry of the page's charts. The template turns it into SVG.

use std::ops::Range;

use super::growth::{BINS_A_DECADE, ends_of};
use super::{DensityCurve, DensityPoint, Growth, units, wording};

/// The plot's edges in a 466×280 view, which leaves the labels readable on a phone.
const LEFT: f64 = 66.0;
const RIGHT: f64 = 418.0;
const TOP: f64 = 12.0;
const BOTTOM: f64 = 236.0;
/// The page has this many colours for curves.
pub(super) const CURVES_A_CHART: usize = 6;

#[derive(Default)]
pub(super) struct Chart {
    pub(super) title: String,
    /// What the chart shows, in words.
    pub(super) note: Option<String>,
    pub(super) x_label: &'static str,
    pub(super) y_label: &'static str,
    pub(super) x_ticks: Vec<(f64, String)>,
    pub(super) y_ticks: Vec<(f64, String)>,
    /// Left, top, width, height, and what the bar holds.
    pub(super) bars: Vec<([f64; 4], String)>,
    /// Centre and opacity.
    pub(super) dots: Vec<[f64; 3]>,
    pub(super) line: Option<[f64; 4]>,
    pub(super) curves: Vec<Curve>,
}

pub(super) struct Curve {
    pub(super) label: String,
    /// Centre, radius, and what the point stands for.
    pub(super) points: Vec<([f64; 3], String)>,
}

/// Maps values to coordinates in a straight line.
struct Axis {
    values: Range<f64>,
    ends: (f64, f64),
}

impl Axis {
    /// An axis over whole powers of ten, for values that are logarithms.
    fn decades(bins: impl Iterator<Item = u16> + Clone, ends: (f64, f64)) -> Self {
        let decade = |bin: Option<u16>| (f64::from(bin.unwrap_or(0)) / BINS_A_DECADE).floor();
        Self { values: decade(bins.clone().min())..decade(bins.max()) + 1.0, ends }
    }

    fn at(&self, value: f64) -> f64 {
        let share = (value - self.values.start) / (self.values.end - self.values.start);
        ((self.ends.0 + share * (self.ends.1 - self.ends.0)) * 10.0).round() / 10.0
    }

    fn at_bin(&self, bin: f64) -> f64 {
        self.at(bin / BINS_A_DECADE)
    }

    fn decade_ticks(&self, label: fn(u64) -> String) -> Vec<(f64, String)> {
        let (first, last) = (self.values.start as u32, self.values.end as u32);
        let powers = (first..=last).step_by((last - first).div_ceil(7) as usize);
        powers.map(|power| (self.at(power.into()), label(10u64.saturating_pow(power)))).collect()
    }
}

fn round_time(nanoseconds: u64) -> String {
    units::time(nanoseconds).replace(".00 ", " ").replace(".0 ", " ")
}

fn round_count(count: u64) -> String {
    match count {
        1_000_000.. => format!("{}M", count as f64 / 1e6),
        1_000.. => format!("{}k", count as f64 / 1e3),
        _ => count.to_string(),
    }
}

impl Chart {
    pub(super) fn histogram(growth: &Growth) -> Self {
        let cases: u64 = growth.bins.values().sum();
        let bins = growth.time_histogram((cases.isqrt() * 2).clamp(8, 48) as u16);
        let x = Axis::decades(bins.iter().flat_map(|(span, _)| [span.start, span.end - 1]), (LEFT, RIGHT));
        let most = bins.iter().map(|bin| bin.1).max().unwrap_or(1);
        let steps = (0..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
        let step = steps.into_iter().find(|step| most.div_ceil(*step) <= 5).unwrap_or(most);
        let y = Axis { values: 0.0..most.next_multiple_of(step) as f64, ends: (BOTTOM, TOP) };
        let bar = |(span, cases): &(Range<u16>, u64)| {
            let [left, right] = [span.start, span.end].map(|bin| x.at_bin(bin.into()));
            let [from, to] = ends_of(span);
            // A rare slow case must stay visible beside a million others.
            let top = y.at(*cases as f64).min(BOTTOM - 1.5);
            (
                [left, top, (right - left - 0.7).max(0.7), BOTTOM - top],
                format!("{from} to {to}: {}", units::count_of(*cases, "case")),
            )
        };
        Self {
            title: "Distribution of times".into(),
            x_label: "time for one case (log scale)",
            y_label: "cases",
            x_ticks: x.decade_ticks(round_time),
            y_ticks: (0..=most.div_ceil(step))
                .map(|tick| (y.at((tick * step) as f64), round_count(tick * step)))
                .collect(),
            bars: bins.iter().filter(|bin| bin.1 > 0).map(bar).collect(),
            ..Self::default()
        }
    }

    /// One dot for each bin that has a case, so its size does not grow with the run's.
    pub(super) fn scatter(growth: &Growth) -> Self {
        let x = Axis::decades(growth.bins.keys().map(|bin| bin.0), (LEFT, RIGHT));
        let y = Axis::decades(growth.bins.keys().map(|bin| bin.1), (BOTTOM, TOP));
        let most = growth.bins.values().max().map_or(1.0, |&most| most as f64);
        let dot = |(&(cells, time), &cases): (&(u16, u16), &u64)| {
            let weight = if most > 4.0 { (cases as f64).ln() / most.ln() } else { 0.8 };
            [x.at_bin(f64::from(cells) + 0.5), y.at_bin(f64::from(time) + 0.5), (22.0 + 73.0 * weight).round() / 100.0]
        };
        let line = growth.line.map(|[from, to]| [x.at(from.0), y.at(from.1), x.at(to.0), y.at(to.1)]);
        Self {
            title: "Time against size".into(),
            note: wording::growth(growth),
            x_label: "board size in cells (log scale)",
            y_label: "time for one case (log scale)",
            x_ticks: x.decade_ticks(round_count),
            y_ticks: y.decade_ticks(round_time),
            dots: growth.bins.iter().map(dot).collect(),
            line,
            ..Self::default()
        }
    }

    /// One curve for each size. The hardest density has the larger dot.
    pub(super) fn densities(curves: &[&DensityCurve]) -> Self {
        let points = || curves.iter().flat_map(|curve| &curve.points);
        let log_time = |point: &DensityPoint| (point.median_ns.max(1) as f64).log10();
        // The sparse end needs the most room, and a logarithmic scale would have no place for 0.
        let scales =
            [[0.001, 0.005, 0.01, 0.02], [0.01, 0.03, 0.06, 0.1], [0.01, 0.05, 0.2, 0.4], [0.05, 0.2, 0.5, 1.0]];
        let ticks = scales.iter().find(|ticks| points().all(|point| point.density <= ticks[3])).unwrap_or(&scales[3]);
        let x = Axis { values: 0.0..ticks[3].sqrt(), ends: (LEFT, RIGHT) };
        let y = Axis::decades(points().map(|point| (log_time(point) * BINS_A_DECADE) as u16), (BOTTOM, TOP));
        let curve = |&DensityCurve { rows, cols, hardest, ref points, .. }: &DensityCurve| {
            let dot = |point: &DensityPoint| {
                let radius = if point.density == hardest.density { 5.5 } else { 2.5 };
                let (density, time) = (units::density(point.density), units::time(point.median_ns));
                let meaning = format!("density {density}: {time}, {}", units::count_of(point.cases, "case"));
                ([x.at(point.density.sqrt()), y.at(log_time(point)), radius], meaning)
            };
            let label = format!("{}: hardest at {}", units::size(rows, cols), units::density(hardest.density));
            Curve { label, points: points.iter().map(dot).collect() }
        };
        Self {
            title: "Time against density".into(),
            x_label: "share of set cells (square-root scale)",
            y_label: "median time (log scale)",
            x_ticks: [0.0].iter().chain(ticks).map(|tick: &f64| (x.at(tick.sqrt()), tick.to_string())).collect(),
            y_ticks: y.decade_ticks(round_time),
            curves: curves.iter().copied().map(curve).collect(),
            ..Self::default()
        }
    }
}
