//! Timing the stages of a case.

use std::time::Instant;

/// Times consecutive stages on one thread, with one reading of the clock for each.
pub(crate) struct Stopwatch(Instant);

impl Stopwatch {
    pub(crate) fn start() -> Self {
        Self(Instant::now())
    }

    /// The nanoseconds since the start or the last lap.
    #[inline]
    pub(crate) fn lap(&mut self) -> u64 {
        let start = std::mem::replace(&mut self.0, Instant::now());
        (self.0 - start).as_nanos() as u64
    }
}
