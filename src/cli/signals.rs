//! Ctrl-C, SIGTERM and SIGHUP. They end the process at once, unless a command has files to put in order first.

use std::ffi::c_int;
use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Once};

use crate::batch::Control;

/// The number of the first signal, or 0.
static RECEIVED: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

pub(super) struct Signals;

impl Signals {
    /// From now on a first signal only sets the flag that this returns.
    pub(super) fn defer(&self) -> Arc<AtomicUsize> {
        static HANDLED: Once = Once::new();
        HANDLED.call_once(handle);
        Arc::clone(&RECEIVED)
    }

    /// Defers signals, and returns the control of a run that they stop.
    pub(super) fn control(&self, threads: Option<NonZero<usize>>) -> Control {
        Control { threads, stop: self.defer(), ..Control::default() }
    }

    pub(super) fn received() -> Option<c_int> {
        Some(RECEIVED.load(Ordering::SeqCst) as c_int).filter(|&signal| signal != 0)
    }

    /// Dies of the signal that came, if one did. A shell goes on with its loop after a mere exit code.
    pub(super) fn pass_on(self) {
        if let Some(signal) = Self::received() {
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    }
}

/// If a handler cannot be set, the signal still ends the process.
#[cfg(unix)]
#[allow(unsafe_code)]
fn handle() {
    use std::sync::atomic::{AtomicBool, AtomicU64};
    use std::time::Instant;

    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};

    /// `timeout` sends its one signal twice, so a signal within this time of the first does not count as a second.
    const ECHO_MS: u64 = 100;
    static FIRST_MS: AtomicU64 = AtomicU64::new(u64::MAX);

    let start = Instant::now();
    for signal in [SIGINT, SIGTERM, SIGHUP].into_iter().filter(|&signal| !is_ignored(signal)) {
        let received = Arc::clone(&RECEIVED);
        let action = move || {
            let now = start.elapsed().as_millis() as u64;
            if now.saturating_sub(FIRST_MS.fetch_min(now, Ordering::SeqCst)) > ECHO_MS {
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
            let _ = received.compare_exchange(0, signal as usize, Ordering::SeqCst, Ordering::SeqCst);
        };
        // SAFETY: the action only reads the clock, uses atomics and raises a signal, which a handler may all do.
        let _ = unsafe { signal_hook::low_level::register(signal, action) };
    }
    // With a handler, a limit on file sizes is a write error and not sudden death.
    let _ = signal_hook::flag::register(SIGXFSZ, Arc::new(AtomicBool::new(false)));
}

/// Whether the parent, such as `nohup`, has set the signal to be ignored.
#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and without a new action the call only fills in the present one.
    unsafe {
        let mut present: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut present) == 0 && present.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
fn handle() {
    for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM] {
        let _ = signal_hook::flag::register_usize(signal, Arc::clone(&RECEIVED), signal as usize);
    }
}
