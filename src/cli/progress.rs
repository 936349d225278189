//! The progress bar, and the messages that must not collide with it.

use std::io::IsTerminal;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;
use indicatif::{HumanCount, ProgressBar, ProgressStyle};

use super::Signals;
use super::flags::{self, Running};
use super::terminal::{self, Stream};
use crate::batch::{Control, Dataset, Portion, Selection};
use crate::report::count_of;

/// A step that is over within this time shows no bar at all.
const TICK: Duration = Duration::from_millis(50);

/// A bar that a thread of its own redraws. It goes when this is dropped.
struct Bar(Option<ProgressBar>);

impl Bar {
    /// `prepare` runs on the bar's thread, so it never delays the work. It returns the function that updates the bar.
    fn start<F: FnMut(&ProgressBar)>(
        running: &Running,
        template: &str,
        prepare: impl FnOnce() -> F + Send + 'static,
    ) -> Self {
        let bar = (!running.quiet && std::io::stderr().is_terminal()).then(ProgressBar::no_length);
        if let Some(bar) = bar.clone() {
            bar.set_style(ProgressStyle::with_template(template).expect("the template is valid").progress_chars("━╸─"));
            // If the thread cannot start, the run goes on without a bar.
            let _ = std::thread::Builder::new().spawn(move || {
                std::thread::sleep(TICK);
                let mut update = prepare();
                while !bar.is_finished() && Stream::Error.wait_for_room() {
                    update(&bar);
                    std::thread::sleep(TICK);
                }
            });
        }
        Self(bar)
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        match self.0.take() {
            Some(bar) if Stream::Error.wait_for_room() => bar.finish_and_clear(),
            // Dropping a bar draws it, and this terminal takes no more.
            blocked => std::mem::forget(blocked),
        }
    }
}

/// Finds the inputs, and counts the files meanwhile.
pub(super) fn find(selection: Selection, running: &Running) -> Result<Dataset> {
    let found = Arc::new(AtomicU64::new(0));
    let shown = Arc::clone(&found);
    let update = move |bar: &ProgressBar| {
        bar.set_message(count_of(shown.load(Relaxed), "file"));
        bar.tick();
    };
    let _bar = Bar::start(running, "{spinner:.cyan} looking for inputs: {msg}", || update);
    flags::explain(selection, |selection| Dataset::find_counting(selection, running.threads, &found))
}

/// A run in progress.
pub(super) struct Progress {
    pub(super) control: Control,
    /// The files that have ended, and the failures.
    counts: Arc<[AtomicU64; 2]>,
    bar: Bar,
}

impl Progress {
    /// For a run that reads a dataset `passes` times.
    pub(super) fn of_dataset(dataset: &Dataset, passes: u64, running: &Running, signals: &Signals) -> Self {
        let dataset = dataset.clone();
        let total = move || {
            dataset.entries().iter().filter(|it| it.reason.is_input()).map(|it| it.stored_len()).sum::<u64>() * passes
        };
        Self::start(total, running, signals)
    }

    /// `total` gives the bytes of the whole run.
    pub(super) fn start(total: impl FnOnce() -> u64 + Send + 'static, running: &Running, signals: &Signals) -> Self {
        let (control, counts) = (signals.control(running.threads), Arc::<[AtomicU64; 2]>::default());
        let (done, shown) = (Arc::clone(&control.progress), Arc::clone(&counts));
        let template = "{percent:>3}% {wide_bar:.cyan/dim} {msg} {decimal_bytes_per_sec:>11} {eta:>3} left";
        let bar = Bar::start(running, template, move || {
            let total = total();
            move |bar: &ProgressBar| {
                let [done, files, failures] = [&done, &shown[0], &shown[1]].map(|count| count.load(Relaxed));
                bar.update(|state| {
                    state.set_len(total.max(done));
                    state.set_pos(done);
                });
                bar.set_message(format!("{}, {} failed", count_of(files, "file"), HumanCount(failures)));
            }
        });
        Self { control, counts, bar }
    }

    /// Runs `print` with the bar out of the way.
    pub(super) fn above<T>(&self, print: impl FnOnce() -> T) -> T {
        match &self.bar.0 {
            Some(bar) if Stream::Error.wait_for_room() => bar.suspend(print),
            _ => print(),
        }
    }

    /// Counts a portion, and gives `print` a line for each of its failures.
    pub(super) fn take(&self, portion: &Portion, print: fn(&str)) {
        self.counts[0].fetch_add(portion.is_last.into(), Relaxed);
        for failure in &portion.failures {
            self.counts[1].fetch_add(1, Relaxed);
            self.above(|| print(&failure.fault.in_file(&portion.file)));
        }
    }

    /// Counts a portion, and prints its failures to stderr.
    pub(super) fn note_failure(&self, portion: &Portion) {
        self.take(portion, terminal::note);
    }
}
