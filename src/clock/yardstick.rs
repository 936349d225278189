//! How fast the machine is while it works.
//!
//! A core can run a third slower for seconds on end, when its twin is busy or its clock rate drops, and no clock
//! shows that. So the threads that time cases also keep timing a small fixed task, the *yardstick*. The task is the
//! C library's `memcmp`, so no change to gridmatch or to its build can make it slower.

use std::cell::Cell;
use std::hint::black_box;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

/// A thread times the task after this much work, which costs about 0.3%.
const PERIOD_NS: u64 = 250_000;
/// The binary places in [`TASKS`].
const FRACTION_BITS: u32 = 8;

/// The work of all threads, and how many times the task would have run in it. Both may wrap.
static WORKED_NS: AtomicU64 = AtomicU64::new(0);
static TASKS: AtomicU64 = AtomicU64::new(0);

thread_local! {
    static UNMEASURED_NS: Cell<u64> = const { Cell::new(0) };
}

/// Follows the machine's speed from its start, on all threads of the process.
#[derive(Debug)]
pub(crate) struct Yardstick {
    worked_ns: u64,
    tasks: u64,
}

impl Yardstick {
    pub(crate) fn start() -> Self {
        Self { worked_ns: WORKED_NS.load(Relaxed), tasks: TASKS.load(Relaxed) }
    }

    /// The task's mean time since the start. `None` if there was too little work to time it.
    pub(crate) fn mean_ns(&self) -> Option<u64> {
        let now = Self::start();
        let worked = u128::from(now.worked_ns.wrapping_sub(self.worked_ns)) << FRACTION_BITS;
        worked.checked_div(now.tasks.wrapping_sub(self.tasks).into()).map(|mean| mean as u64)
    }
}

/// Times the task if that is due. Its time stands for all of the thread's work since the last.
pub(super) fn note_work(nanoseconds: u64) {
    let unmeasured = UNMEASURED_NS.get() + nanoseconds;
    UNMEASURED_NS.set(if unmeasured < PERIOD_NS { unmeasured } else { 0 });
    if unmeasured >= PERIOD_NS {
        // The first try warms the cache, and either may be interrupted.
        let task_ns = time_task().min(time_task()).max(1);
        WORKED_NS.fetch_add(unmeasured, Relaxed);
        TASKS.fetch_add((unmeasured << FRACTION_BITS) / task_ns, Relaxed);
    }
}

fn time_task() -> u64 {
    /// The speed depends on where the bytes lie in their page, which must be the same in every build.
    #[repr(align(4096))]
    struct Halves([[u8; 1024]; 2]);
    static BYTES: Halves = Halves([[0; 1024]; 2]);

    let start = Instant::now();
    for _ in 0..32 {
        black_box(black_box(&BYTES.0[0][..]) == black_box(&BYTES.0[1][..]));
    }
    start.elapsed().as_nanos() as u64
}
