//! Timing the stages of a case, without the time in which its thread was paused.
//!
//! The system's CPU clock for a thread stands still while the thread is paused, but reading it takes as long as
//! solving a small board. So each thread reads it once in a *window* of [`WINDOW_NS`], and a cheap clock fills in
//! between. Any longer pause ends the window, and is taken out of the lap that it fell in.

mod yardstick;

use std::cell::Cell;
use std::time::Instant;

pub(crate) use yardstick::Yardstick;

/// A shorter window would catch shorter pauses, and cost more. This one costs under 1%.
const WINDOW_NS: u64 = 50_000;
/// The binary places in [`Window::ns_per_tick`].
const RATE_BITS: u32 = 24;

/// Times consecutive stages on one thread. Several may run at once.
pub(crate) struct Stopwatch(u64);

impl Stopwatch {
    #[inline]
    pub(crate) fn start() -> Self {
        Self(now())
    }

    /// The nanoseconds of work since the start or the last lap.
    #[inline]
    pub(crate) fn lap(&mut self) -> u64 {
        let start = std::mem::replace(&mut self.0, now());
        self.0.saturating_sub(start)
    }

    /// Makes every stopwatch of this thread count `nanoseconds` since this one started, whatever really passed.
    pub(crate) fn count_as(mut self, nanoseconds: u64) {
        let passed = self.lap();
        let adjust = |old: Window| Window { worked_ns: (old.worked_ns + nanoseconds).saturating_sub(passed), ..old };
        WINDOW.set(WINDOW.get().map(adjust));
    }
}

/// What each clock said when the window began.
#[derive(Clone, Copy)]
struct Window {
    worked_ns: u64,
    cpu_ns: u64,
    wall: Instant,
    ticks: u64,
    /// The rate of the processor's counter, as an earlier window showed it. Until then it is 0.
    ns_per_tick: u64,
}

thread_local! {
    static WINDOW: Cell<Option<Window>> = const { Cell::new(None) };
    /// How far into the window the latest reading was.
    static LATEST_NS: Cell<u64> = const { Cell::new(0) };
}

/// The nanoseconds that this thread has worked.
#[inline]
fn now() -> u64 {
    if let Some(window) = WINDOW.get() {
        let elapsed = match window.ns_per_tick {
            0 => window.wall.elapsed().as_nanos() as u64,
            // A counter that jumps, either way, ends the window.
            rate => ticks().wrapping_sub(window.ticks).saturating_mul(rate) >> RATE_BITS,
        };
        if elapsed < WINDOW_NS {
            LATEST_NS.set(elapsed);
            return window.worked_ns + elapsed;
        }
    }
    begin_window()
}

#[cold]
fn begin_window() -> u64 {
    let (end, end_ticks, cpu_ns) = (Instant::now(), ticks(), thread_cpu_ns());
    let (mut worked_ns, mut ns_per_tick) = (0, 0);
    if let Some(old) = WINDOW.get() {
        let (wall, cpu) = ((end - old.wall).as_nanos() as u64, cpu_ns.saturating_sub(old.cpu_ns));
        let earlier = LATEST_NS.replace(0);
        worked_ns = old.worked_ns + earlier + last_lap(wall, cpu, earlier);
        yardstick::note_work(worked_ns - old.worked_ns);
        // A thread that was never paused stayed on one core, so both ends read the same counter.
        let is_unbroken = (WINDOW_NS / 2..=cpu).contains(&wall);
        let rate = wall.saturating_mul(1 << RATE_BITS).checked_div(end_ticks.wrapping_sub(old.ticks));
        ns_per_tick = rate.filter(|_| is_unbroken && wall < 1 << 39).unwrap_or(old.ns_per_tick);
    }
    // The clocks are read again, so that no lap pays for the CPU clock.
    WINDOW.set(Some(Window { worked_ns, cpu_ns, ns_per_tick, wall: Instant::now(), ticks: ticks() }));
    worked_ns
}

/// The work in a window's last lap, from the whole window's wall and CPU times and the laps before it.
fn last_lap(wall: u64, cpu: u64, earlier: u64) -> u64 {
    let lap = wall.saturating_sub(earlier);
    match cpu.checked_sub(earlier) {
        // The system has no CPU clock, or one that is too coarse to help.
        _ if cpu == 0 => lap,
        Some(rest) => lap.min(rest),
        // An earlier lap held a pause that was too short to end the window.
        None => lap.min(cpu),
    }
}

/// The processor's counter, which costs half as much as the wall clock. Always 0 where it is not used.
#[inline]
#[allow(unsafe_code)]
fn ticks() -> u64 {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has this instruction, and it touches no memory.
    return unsafe { std::arch::x86_64::_rdtsc() };
    #[cfg(not(target_arch = "x86_64"))]
    0
}

/// Always 0 where the system has no such clock.
fn thread_cpu_ns() -> u64 {
    #[cfg(any(target_os = "linux", target_os = "macos", target_os = "freebsd"))]
    {
        let time = rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime);
        time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64
    }
    #[cfg(not(any(target_os = "linux", target_os = "macos", target_os = "freebsd")))]
    0
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::time::Duration;

    use super::*;

    const MS: u64 = 1_000_000;

    /// Works for this much CPU time, however busy the machine is.
    fn work(nanoseconds: u64) {
        let end = thread_cpu_ns() + nanoseconds;
        while thread_cpu_ns() < end {}
    }

    #[test]
    fn a_pause_is_taken_out_of_the_last_lap() {
        assert_eq!(last_lap(50_000, 50_200, 30_000), 20_000);
        assert_eq!(last_lap(4 * MS, 31_000, 30_000), 1_000);
        assert_eq!(last_lap(4 * MS, 9_000, 30_000), 9_000);
        assert_eq!(last_lap(4 * MS, 0, 0), 4 * MS);
    }

    #[test]
    fn work_counts_and_sleep_does_not() {
        let (cpu_start, mut outer, mut inner) = (thread_cpu_ns(), Stopwatch::start(), Stopwatch::start());
        let mut laps = 0;
        for step in 0..2000 {
            work(5_000);
            if step % 500 == 0 {
                std::thread::sleep(Duration::from_millis(20));
            }
            laps += inner.lap();
        }
        let (whole, cpu) = (outer.lap(), thread_cpu_ns() - cpu_start);
        assert!(9 * MS < laps && laps <= whole && whole < cpu + 10 * MS, "{laps} {whole} {cpu}");
    }

    #[test]
    fn a_step_can_count_as_longer_or_shorter() {
        let mut case = Stopwatch::start();
        Stopwatch::start().count_as(5000 * MS);
        let step = Stopwatch::start();
        work(30 * MS);
        step.count_as(0);
        assert!((5000 * MS..5020 * MS).contains(&case.lap()));
    }
}
