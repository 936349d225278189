//! How the time of one size depends on its density: the share of a board's cells that are set.
//!
//! Random boards of one density do not all have the same number of set cells, so close densities are taken as one.
//! Closeness is measured by the angle `asin(sqrt(density))`, which chance moves by `1 / (2 sqrt(cells))` whatever
//! the density is.

use std::collections::BTreeMap;

use serde::Serialize;

/// The width of a bin, as an angle.
const BIN: f64 = 0.001;
/// Densities further apart than this angle are never one, however small the board is.
const WIDEST_RADIUS: f64 = 0.06;
const MOST_POINTS: usize = 32;

/// Time against density, for one puzzle and size.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct DensityCurve {
    /// The puzzle.
    pub puzzle: String,
    /// The boards' rows.
    pub rows: u32,
    /// The boards' columns.
    pub cols: u32,
    /// The point with the longest time.
    pub hardest: DensityPoint,
    /// At least two points, sparsest first.
    pub points: Vec<DensityPoint>,
}

/// The boards of one size that have about the same density.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct DensityPoint {
    /// Their mean density, from 0 to 1.
    pub density: f64,
    /// How many they are.
    pub cases: u64,
    /// The median of their times, to within 2%.
    pub median_ns: u64,
}

/// Some boards.
#[derive(Default)]
struct Boards {
    cases: u64,
    density_sum: f64,
    /// By bin of time: how many cases it has, and the latest one's time.
    times: BTreeMap<u16, (u64, u64)>,
}

impl Boards {
    fn add(&mut self, density: f64, time: u64) {
        (self.cases, self.density_sum) = (self.cases + 1, self.density_sum + density);
        let bin = self.times.entry(((time as f64).ln() * 50.0) as u16).or_default();
        *bin = (bin.0 + 1, time);
    }

    /// There must be a board.
    fn point<'a>(parts: impl Iterator<Item = &'a Self> + Clone) -> DensityPoint {
        let cases: u64 = parts.clone().map(|part| part.cases).sum();
        let density = parts.clone().map(|part| part.density_sum).sum::<f64>() / cases as f64;
        let mut times: Vec<_> = parts.flat_map(|part| part.times.values()).collect();
        times.sort_by_key(|(_, time)| time);
        let mut passed = 0;
        let median = times.into_iter().find(|(count, _)| {
            passed += count;
            2 * passed >= cases
        });
        DensityPoint { density, cases, median_ns: median.map_or(0, |&(_, time)| time) }
    }
}

fn bin_of(density: f64) -> u16 {
    (density.min(1.0).sqrt().asin() / BIN) as u16
}

#[derive(Default)]
pub(super) struct Densities(BTreeMap<u16, Boards>);

impl Densities {
    pub(super) fn add(&mut self, density: f64, time: u64) {
        self.0.entry(bin_of(density)).or_default().add(density, time);
    }

    /// `None` if the boards all have about the same density.
    pub(super) fn curve(&self, puzzle: &str, rows: u32, cols: u32) -> Option<DensityCurve> {
        let chance = 0.5 / (f64::from(rows) * f64::from(cols)).sqrt();
        let narrowest = ((4.0 * chance).min(WIDEST_RADIUS) / BIN).ceil() as u16;
        let mut attempts = (0..11).map(|doublings| self.points(narrowest << doublings));
        let points = attempts.find(|points| points.len() <= MOST_POINTS).filter(|points| points.len() > 1)?;
        // A few stray boards at the edge of a crowd say too little.
        let crowd = points.iter().map(|point| point.cases).max()?;
        let telling = points.iter().filter(|point| point.cases >= 5 || 100 * point.cases >= crowd);
        let hardest = *telling.max_by_key(|point| point.median_ns)?;
        Some(DensityCurve { puzzle: puzzle.into(), rows, cols, hardest, points })
    }

    /// Takes the fullest bin with those within `radius` of it as a point, until no bin is left.
    fn points(&self, radius: u16) -> Vec<DensityPoint> {
        let (mut bins, mut points) =
            (BTreeMap::from_iter(self.0.iter().map(|(&bin, boards)| (bin, boards))), Vec::new());
        while let Some((&fullest, _)) = bins.iter().max_by_key(|(_, boards)| boards.cases) {
            let around = |centre: u16| centre.saturating_sub(radius)..=centre.saturating_add(radius);
            let point = |span| Boards::point(bins.range(span).map(|(_, &boards)| boards));
            // Among few boards the fullest bin is anywhere, so the span moves to the middle of those around it.
            let span = around(bin_of(point(around(fullest)).density));
            let span = fullest.min(*span.start())..=fullest.max(*span.end());
            points.push(point(span.clone()));
            bins.retain(|bin, _| !span.contains(bin));
        }
        points.sort_by(|a, b| a.density.total_cmp(&b.density));
        points
    }
}
