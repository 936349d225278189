//! Making sure that a run has an input, before it touches the output folder.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use crate::dataset::{Dataset, Entry};
use crate::error::Error;
use crate::pipeline::Control;

/// The files of one pass over a dataset, each with its place.
pub(super) type Pass = Box<dyn Iterator<Item = (usize, Entry)> + Send>;

/// Begins the first pass. Where only a tar can hold an input, it is read as far as the first, and the pass goes on
/// from there.
pub(super) fn begin(dataset: &Dataset, control: &Control) -> Result<Pass, Error> {
    let is_input = |entry: &Entry| entry.reason.is_input_of_any_shard() && !entry.is_unopened();
    let mut files = dataset.stream(&control.progress);
    if dataset.entries().iter().any(is_input) {
        return Ok(Box::new(files));
    }
    // Reading may block, so another thread does it while this one watches for a stop.
    let (dataset, (sender, verdict)) = (dataset.clone(), mpsc::channel());
    let reader = std::thread::Builder::new().spawn(move || {
        let (mut places, mut entries) = (Vec::new(), Vec::new());
        while !entries.last().is_some_and(is_input)
            && let Some((place, entry)) = files.next()
        {
            places.push(place);
            entries.push(entry);
        }
        let _ = sender.send(dataset.expect_inputs(&entries));
        places.into_iter().zip(entries).chain(files)
    });
    let reader = reader.map_err(|cause| Error::Settings(format!("cannot start a thread: {cause}")))?;
    while !control.is_stopped() {
        match verdict.recv_timeout(Duration::from_millis(50)) {
            Err(RecvTimeoutError::Timeout) => {}
            Ok(Err(no_inputs)) => return Err(no_inputs),
            _ => break,
        }
    }
    let join = move || reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    Ok(Box::new(std::iter::once_with(join).flatten()))
}
