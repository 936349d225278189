//! Steering a run from outside it.

use std::num::NonZero;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};

/// How many threads a run uses, how to stop it, and how far it has come.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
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
    pub(crate) fn thread_count(&self) -> usize {
        self.threads.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZero::get)
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed) != 0
    }
}

/// Tells a worker that the run is ending, so that it can give up a wait or a long step.
#[derive(Debug, Default)]
pub(crate) struct Stop(AtomicBool);

impl Stop {
    pub(super) fn request(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub(crate) fn is_requested(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
