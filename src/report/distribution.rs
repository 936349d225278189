//! The distribution of many times, in bounded memory.

use hdrhistogram::Histogram;
use serde::Serialize;

/// Up to this many times are kept as they are, which takes less memory than a histogram.
const FEW: usize = 2048;

/// The spread of some times, in nanoseconds. A percentile is the nearest rank, to within 0.1% above; the other
/// figures are exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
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

/// Some cases and their times.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Group {
    /// What they have in common.
    pub name: String,
    /// How many they are.
    pub cases: u64,
    /// Their times, if they have any.
    pub times: Option<Percentiles>,
}

impl Group {
    pub(super) fn total_ns(&self) -> u64 {
        self.times.map_or(0, |times| times.total_ns)
    }
}

/// Some cases, of which not all need have a time.
#[derive(Debug, Default)]
pub(super) struct Distribution {
    untimed: u64,
    /// The latest times.
    few: Vec<u64>,
    /// The earlier ones, with their exact minimum, maximum and total.
    many: Option<(Histogram<u64>, [u64; 3])>,
}

impl Distribution {
    pub(super) fn add(&mut self, time: Option<u64>) {
        self.untimed += u64::from(time.is_none());
        self.extend(time.into_iter());
    }

    #[inline]
    pub(super) fn extend(&mut self, times: impl Iterator<Item = u64>) {
        self.few.extend(times);
        if self.few.len() >= FEW {
            self.fill_histogram();
        }
    }

    fn fill_histogram(&mut self) {
        let empty = || (Histogram::new(3).expect("3 digits are allowed"), [u64::MAX, 0, 0]);
        let (histogram, exact) = self.many.get_or_insert_with(empty);
        let [mut min, mut max, mut total] = *exact;
        for time in self.few.drain(..) {
            // The histogram grows to take any time below 146 years.
            let _ = histogram.record(time.min(1 << 62));
            (min, max, total) = (min.min(time), max.max(time), total.saturating_add(time));
        }
        *exact = [min, max, total];
    }

    pub(super) fn into_group(mut self, name: String) -> Group {
        if !self.few.is_empty() {
            self.fill_histogram();
        }
        let Some((histogram, [min_ns, max_ns, total_ns])) = self.many else {
            return Group { name, cases: self.untimed, times: None };
        };
        let timed = histogram.len();
        let [median_ns, p95_ns, p99_ns] = [50, 95, 99].map(|percent| {
            // Asking for the middle of the rank keeps rounding in the library from moving to the next one.
            let rank = (timed * percent).div_ceil(100) as f64;
            histogram.value_at_quantile((rank - 0.5) / timed as f64).clamp(min_ns, max_ns)
        });
        let mean_ns = total_ns.saturating_add(timed / 2) / timed;
        let times = Percentiles { min_ns, median_ns, mean_ns, p95_ns, p99_ns, max_ns, total_ns };
        Group { name, cases: self.untimed + timed, times: Some(times) }
    }
}
