//! Steering a run from outside it.

use std::num::NonZero;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

/// How many threads a run uses, how to stop it, and how far it has come.
#[derive(Clone, Debug, Default)]
pub struct Control {
    /// The number of worker threads. `None` means one for each core.
    pub threads: Option<NonZero<usize>>,
    /// Storing anything but 0, such as a signal's number, stops the run within half a second. A worker
    /// that is inside a giant board finishes it in the background, and writes nothing more.
    pub stop: Arc<AtomicUsize>,
    /// The bytes that have been read from the inputs, as they are stored, or that have been generated.
    pub progress: Arc<AtomicU64>,
}

impl Control {
    pub(super) fn thread_count(&self) -> usize {
        self.threads.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZero::get)
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed) != 0
    }
}
