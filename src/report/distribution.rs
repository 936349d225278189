//! The distribution of many times, in constant memory.

use hdrhistogram::Histogram;
use serde::Serialize;

/// The spread of some times, in nanoseconds. A percentile is the nearest rank, to within 0.1% above
/// (1% for a folder); the other figures are exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Percentiles {
    /// The shortest.
    pub min_ns: u64,
    /// The 50th percentile.
    pub median_ns: u64,
    /// The mean, rounded.
    pub mean_ns: u64,
    /// The 95th percentile.
    pub p95_ns: u64,
    /// The 99th percentile.
    pub p99_ns: u64,
    /// The longest.
    pub max_ns: u64,
    /// The sum.
    pub total_ns: u64,
}

/// Some cases, of which not all need have a time.
#[derive(Clone, Debug)]
pub(super) struct Distribution {
    pub(super) cases: u64,
    histogram: Histogram<u64>,
    min: u64,
    max: u64,
    total: u128,
}

impl Distribution {
    pub(super) fn new(significant_digits: u8) -> Self {
        let histogram = Histogram::new(significant_digits).expect("the digits are at most 5");
        Self { cases: 0, histogram, min: u64::MAX, max: 0, total: 0 }
    }

    #[inline]
    pub(super) fn add(&mut self, time: Option<u64>) {
        self.cases += 1;
        if let Some(time) = time {
            // The histogram grows to take any time below 146 years.
            let _ = self.histogram.record(time.min(1 << 62));
            (self.min, self.max, self.total) = (self.min.min(time), self.max.max(time), self.total + u128::from(time));
        }
    }

    pub(super) fn percentiles(&self) -> Option<Percentiles> {
        let timed = u128::from(self.histogram.len());
        // Asking for the middle of the rank keeps rounding in the library from moving to the next one.
        let percentile = |percent: u128| {
            let rank = (timed * percent).div_ceil(100) as f64;
            self.histogram.value_at_quantile((rank - 0.5) / timed as f64).clamp(self.min, self.max)
        };
        (timed > 0).then(|| Percentiles {
            min_ns: self.min,
            median_ns: percentile(50),
            mean_ns: ((self.total + timed / 2) / timed) as u64,
            p95_ns: percentile(95),
            p99_ns: percentile(99),
            max_ns: self.max,
            total_ns: self.total.try_into().unwrap_or(u64::MAX),
        })
    }
}
