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
    /// The geometric mean of their times.
    pub typical_ns: u64,
}

/// Sums over some boards.
#[derive(Clone, Copy, Default)]
struct Sums {
    cases: u64,
    density: f64,
    log_time: f64,
}

impl Sums {
    fn plus(self, other: &Self) -> Self {
        Self {
            cases: self.cases + other.cases,
            density: self.density + other.density,
            log_time: self.log_time + other.log_time,
        }
    }

    fn point(self) -> DensityPoint {
        let typical_ns = (self.log_time / self.cases as f64).exp().round() as u64;
        DensityPoint { density: self.density / self.cases as f64, cases: self.cases, typical_ns }
    }
}

fn bin_of(density: f64) -> u16 {
    (density.min(1.0).sqrt().asin() / BIN) as u16
}

#[derive(Default)]
pub(super) struct Densities(BTreeMap<u16, Sums>);

impl Densities {
    pub(super) fn add(&mut self, density: f64, time: u64) {
        let sums = self.0.entry(bin_of(density)).or_default();
        *sums = sums.plus(&Sums { cases: 1, density, log_time: (time.max(1) as f64).ln() });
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
        let hardest = *telling.max_by_key(|point| point.typical_ns)?;
        Some(DensityCurve { puzzle: puzzle.into(), rows, cols, hardest, points })
    }

    /// Takes the fullest bin with those within `radius` of it as a point, until no bin is left.
    fn points(&self, radius: u16) -> Vec<DensityPoint> {
        let (mut bins, mut points) = (self.0.clone(), Vec::new());
        while let Some((&fullest, _)) = bins.iter().max_by_key(|(_, sums)| sums.cases) {
            let around = |centre: u16| centre.saturating_sub(radius)..=centre.saturating_add(radius);
            let sum = |span| bins.range(span).fold(Sums::default(), |sum, (_, sums)| sum.plus(sums));
            // Among few boards the fullest bin is anywhere, so the span moves to the middle of those around it.
            let span = around(bin_of(sum(around(fullest)).point().density));
            let span = fullest.min(*span.start())..=fullest.max(*span.end());
            points.push(sum(span.clone()).point());
            bins.retain(|bin, _| !span.contains(bin));
        }
        points.sort_by(|a, b| a.density.total_cmp(&b.density));
        points
    }
}
