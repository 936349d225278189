//! Holding a dataset's inputs to the judge's rules.

use std::collections::HashMap;
use std::collections::hash_map::Entry as Slot;
use std::io::Read;

use crate::dataset::{Dataset, Entry, Progress, Reason};
use crate::digest;
use crate::error::Error;
use crate::format::Fault;
use crate::pipeline::{self, Control};
use crate::puzzle::{self, MOST_BYTES, Puzzle};
use crate::results::{Failure, Portion, Totals};

/// Checks each input with [`puzzle::validate`], within `subtask` or else the subtask that its folder names. `observe`
/// is also told which earlier input, if any, has the same text.
pub(crate) fn validate(
    dataset: &Dataset,
    subtask: Option<usize>,
    control: &Control,
    observe: &mut dyn FnMut(&Portion, Option<&str>),
) -> Result<Totals, Error> {
    let (puzzles, progress) = (dataset.selection().syntax.puzzles().to_vec(), control.progress.clone());
    let check = move |(_, entry): &(usize, Entry)| {
        let checked = entry.reason.is_input().then(|| check(entry, &puzzles, subtask, &progress));
        let digest = checked.as_ref().and_then(|checked| checked.as_ref().ok().copied());
        let failure = checked.and_then(Result::err).map(|fault| Failure::in_case(1, fault));
        (entry.reason, Portion::ending(entry.name(), failure), digest)
    };
    let after_panic =
        |(_, entry): &(usize, Entry)| (Reason::Named, Portion::ending(entry.name(), Some(Failure::bug())), None);
    let (mut totals, mut first_with) = (Totals::default(), HashMap::new());
    pipeline::map(dataset.stream(&control.progress), check, after_panic, control, &mut |outputs| {
        for (reason, portion, digest) in outputs {
            if !reason.is_input() {
                totals.add_other(reason);
                continue;
            }
            totals.add(&portion);
            match digest.map(|digest| first_with.entry(digest)) {
                Some(Slot::Occupied(first)) => observe(&portion, Some(String::as_str(first.get()))),
                slot => {
                    slot.into_iter().for_each(|slot| _ = slot.or_insert(portion.file.clone()));
                    observe(&portion, None);
                }
            }
        }
        Ok(())
    })?;
    dataset.expect_some(totals.files, control.is_stopped()).map(|()| totals)
}

/// Returns the digest of a valid input's text.
fn check(entry: &Entry, puzzles: &[&dyn Puzzle], subtask: Option<usize>, progress: &Progress) -> Result<u64, Fault> {
    let mut text = Vec::with_capacity(1 << 18);
    entry.open(Some(progress))?.take(MOST_BYTES).read_to_end(&mut text)?;
    let (puzzle, _) = puzzle::validate(&text[..], puzzles, subtask)?;
    if let Some(named) = subtask.is_none().then(|| puzzle::subtask_of_folder(puzzle, &entry.path)).flatten() {
        puzzle::validate(&text[..], puzzles, Some(named))?;
    }
    Ok(digest::of_bytes(&text))
}
