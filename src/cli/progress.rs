//! The progress bar, and the messages that must not collide with it.

use std::io::IsTerminal;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use gridmatch::batch::{Control, Dataset, Portion};
use indicatif::{ProgressBar, ProgressStyle};

use super::flags::Running;
use super::signals::Signals;
use super::terminal;

/// A run in progress. The bar goes when this is dropped.
pub(super) struct Progress {
    pub(super) control: Control,
    bar: Option<ProgressBar>,
}

impl Progress {
    /// For a run that reads a dataset `passes` times.
    pub(super) fn of_dataset(dataset: &Dataset, passes: u64, running: &Running, signals: &Signals) -> Self {
        let dataset = dataset.clone();
        Self::start(move || passes * dataset.inputs().map(|input| input.stored_len()).sum::<u64>(), running, signals)
    }

    /// `total` runs on the bar's own thread, so measuring the files never delays the work.
    pub(super) fn start(total: impl FnOnce() -> u64 + Send + 'static, running: &Running, signals: &Signals) -> Self {
        let control = Control { stop: signals.defer(), ..running.control() };
        let bar = (!running.quiet && std::io::stderr().is_terminal()).then(ProgressBar::no_length);
        if let Some(bar) = bar.clone() {
            let done = Arc::clone(&control.progress);
            let template = "{percent:>3}% {wide_bar:.cyan/dim} {decimal_bytes_per_sec:>11} {eta:>3} left";
            bar.set_style(ProgressStyle::with_template(template).expect("the template is valid").progress_chars("━╸─"));
            std::thread::spawn(move || {
                // A run that is over in a blink shows no bar at all.
                let tick = Duration::from_millis(50);
                std::thread::sleep(tick);
                let total = total();
                while !bar.is_finished() {
                    let done = done.load(Ordering::Relaxed);
                    bar.update(|state| {
                        state.set_len(total.max(done));
                        state.set_pos(done);
                    });
                    std::thread::sleep(tick);
                }
            });
        }
        Self { control, bar }
    }

    /// Runs `print` with the bar out of the way.
    pub(super) fn above<T>(&self, print: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }

    /// Prints the portion's failure to stderr, if it has one.
    pub(super) fn note_failure(&self, portion: &Portion) {
        if let Some(failure) = portion.failure() {
            self.above(|| terminal::note(&failure.fault.in_file(&portion.file)));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}
