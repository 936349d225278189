//! The geometry of the page's charts. The template turns it into SVG.

use std::ops::Range;

use super::Growth;
use super::summary::BINS_A_DECADE;
use super::units;

/// The plot's edges in a 452×280 view, which leaves the labels readable on a phone.
const LEFT: f64 = 66.0;
const RIGHT: f64 = 418.0;
const TOP: f64 = 12.0;
const BOTTOM: f64 = 236.0;

#[derive(Default)]
pub(super) struct Chart {
    pub(super) title: String,
    pub(super) x_label: &'static str,
    pub(super) y_label: &'static str,
    pub(super) x_ticks: Vec<(f64, String)>,
    pub(super) y_ticks: Vec<(f64, String)>,
    /// Left, top, width, height, and what the bar holds.
    pub(super) bars: Vec<([f64; 4], String)>,
    /// Centre and opacity.
    pub(super) dots: Vec<[f64; 3]>,
    pub(super) line: Option<[f64; 4]>,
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
            let [from, to] =
                [span.start, span.end].map(|bin| units::time(10f64.powf(f64::from(bin) / BINS_A_DECADE) as u64));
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
        let line = growth.exponent.map(|exponent| {
            let time_at = |cells: f64| y.at(growth.centre.1 + exponent * (cells - growth.centre.0));
            [LEFT, time_at(x.values.start), RIGHT, time_at(x.values.end)]
        });
        let title = match growth.exponent {
            Some(exponent) => format!("Time against size: growth exponent {exponent:.2}"),
            None => "Time against size: the sizes are too alike to fit".into(),
        };
        Self {
            title,
            x_label: "board size in cells (log scale)",
            y_label: "time for one case (log scale)",
            x_ticks: x.decade_ticks(round_count),
            y_ticks: y.decade_ticks(round_time),
            dots: growth.bins.iter().map(dot).collect(),
            line,
            ..Self::default()
        }
    }
}
