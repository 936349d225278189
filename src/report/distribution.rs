//! The distribution of many times, in bounded memory.

use hdrhistogram::Histogram;
use serde::Serialize;

/// Up to this many times are kept as they are, which takes less memory than a histogram.
const FEW: usize = 2048;
/// Cases below this time come so fast that the histogram would hold up a run, so they are only counted.
const SHORT_NS: usize = 4096;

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
    /// The times, while they are few.
    few: Vec<u64>,
    /// After that, the cases for each time below [`SHORT_NS`].
    short: Vec<u64>,
    /// And the other times, with their exact minimum, maximum and total.
    long: Option<(Histogram<u64>, [u64; 3])>,
}

impl Distribution {
    #[inline]
    pub(super) fn add(&mut self, time: Option<u64>) {
        let Some(time) = time else { return self.untimed += 1 };
        match usize::try_from(time).ok().and_then(|time| self.short.get_mut(time)) {
            Some(cases) => *cases += 1,
            None => self.add_slowly(time),
        }
    }

    fn add_slowly(&mut self, time: u64) {
        if !self.short.is_empty() {
            return self.record(time, 1);
        }
        self.few.push(time);
        if self.few.len() == FEW {
            self.short = vec![0; SHORT_NS];
            std::mem::take(&mut self.few).into_iter().for_each(|time| self.add(Some(time)));
        }
    }

    fn record(&mut self, time: u64, cases: u64) {
        let empty = || (Histogram::new(3).expect("3 digits are allowed"), [u64::MAX, 0, 0]);
        let (histogram, [min, max, total]) = self.long.get_or_insert_with(empty);
        // The histogram grows to take any time below 146 years.
        let _ = histogram.record_n(time.min(1 << 62), cases);
        (*min, *max, *total) = (time.min(*min), time.max(*max), total.saturating_add(time * cases));
    }

    pub(super) fn into_group(mut self, name: String) -> Group {
        let few = std::mem::take(&mut self.few).into_iter().map(|time| (time, 1));
        let short = (0..).zip(std::mem::take(&mut self.short)).filter(|&(_, cases)| cases > 0);
        few.chain(short).for_each(|(time, cases)| self.record(time, cases));
        let Some((histogram, [min_ns, max_ns, total_ns])) = self.long else {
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
