//! Ctrl-C and SIGTERM.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// A signal ends the process at once, until a run has files to put in order first.
pub(super) struct Signals {
    is_immediate: Arc<AtomicBool>,
    received: Arc<AtomicUsize>,
}

impl Signals {
    pub(super) fn watch() -> Self {
        let signals = Self { is_immediate: Arc::new(true.into()), received: Arc::default() };
        // If a handler cannot be set, the signal still ends the process.
        for signal in [SIGINT, SIGTERM] {
            let _ = flag::register_conditional_shutdown(signal, 128 + signal, Arc::clone(&signals.is_immediate));
            let _ = flag::register_usize(signal, Arc::clone(&signals.received), signal as usize);
        }
        signals
    }

    /// From now on a signal only sets the flag that this returns.
    pub(super) fn defer(&self) -> Arc<AtomicUsize> {
        // With a handler, a limit on file sizes is a write error and not sudden death.
        #[cfg(unix)]
        let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::new(AtomicBool::new(false)));
        self.is_immediate.store(false, Ordering::SeqCst);
        Arc::clone(&self.received)
    }

    /// 130 or 143, if a signal came.
    pub(super) fn exit_code(&self) -> Option<u8> {
        Some(self.received.load(Ordering::SeqCst) as u8).filter(|&signal| signal != 0).map(|signal| 128 + signal)
    }
}
