//! Holding a dataset's inputs to the judge's rules.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use crate::batch::pipeline::{self, Work};
use crate::batch::{Control, Dataset, Error, Failure, Observer, Portion, Text, Totals};
use crate::puzzle;

/// Checks each input with [`puzzle::validate`]. An invalid one is a [`Failure`].
pub fn validate(
    dataset: &Dataset,
    subtask: Option<usize>,
    control: &Control,
    observe: &mut Observer,
) -> Result<Totals, Error> {
    let work = Validation { dataset: dataset.clone(), subtask, progress: Arc::clone(&control.progress) };
    Ok(Totals { skipped: dataset.skipped(), ..pipeline::run_observed(work, control, observe)? })
}

struct Validation {
    dataset: Dataset,
    subtask: Option<usize>,
    progress: Arc<AtomicU64>,
}

/// A valid file is small, so each is a single batch, and reading it is all the work.
impl Work for Validation {
    type Source = Text;
    type Sink = ();
    type Batch = Portion;
    type Tools = ();

    fn files(&self) -> usize {
        self.dataset.inputs().len()
    }

    fn name(&self, file: usize) -> String {
        self.dataset.input(file).name()
    }

    fn open(&self, file: usize) -> Result<(Text, ()), Failure> {
        Ok((self.dataset.input(file).open(Some(&self.progress)).map_err(Failure::opening)?, ()))
    }

    fn read(&self, text: &mut Text, portion: &mut Portion) -> bool {
        *portion = match puzzle::validate(text, &self.dataset.selection().puzzles, self.subtask) {
            Ok((puzzle, bytes)) => {
                Portion { puzzle: Some(puzzle.name()), bytes: bytes as u64, ..Portion::ending(Ok(())) }
            }
            Err(fault) => Portion::ending(Err(Failure::in_case(1, fault))),
        };
        false
    }

    fn process(&self, (): &mut (), _: &mut Portion) {}

    fn commit(&self, (): &mut (), portion: &mut Portion) -> Portion {
        std::mem::take(portion)
    }
}
