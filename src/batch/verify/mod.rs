//! Judging the answers that a dataset already has.

mod pairs;

use std::path::Path;
use std::sync::atomic::Ordering;

use pairs::Pairs;

use super::cases::{Batch, Extras, Solvers, Solving};
use super::grading::Grader;
use crate::dataset::{Dataset, Entry, Progress, schemes};
use crate::error::Error;
use crate::input::Source;
use crate::paths;
use crate::pipeline::{self, Control, Opened, Stop, Work};
use crate::results::{Failure, Observer, Portion, Totals};

/// Judges every answer of each input by its meaning, and writes nothing. A wrong or missing answer is a
/// [`Failure`]. The answers lie beside the inputs, or in a mirrored tree under `answers`.
///
/// # Errors
///
/// If `answers` cannot be opened, or there is no input.
pub fn verify(
    dataset: &Dataset,
    answers: Option<&Path>,
    control: &Control,
    observe: &mut Observer,
) -> Result<Totals, Error> {
    verify_naming_orphans(dataset, answers, control, observe).map(|(totals, _)| totals)
}

/// Also returns the names of the answers that have no input.
pub(crate) fn verify_naming_orphans(
    dataset: &Dataset,
    answers: Option<&Path>,
    control: &Control,
    observe: &mut Observer,
) -> Result<(Totals, Vec<String>), Error> {
    let files = dataset.unpacked();
    dataset.expect_inputs(files)?;
    let pairs = answers.map_or_else(|| Ok(Pairs::beside(dataset)), |tree| Pairs::under(dataset, tree))?;
    let orphans: Vec<_> = pairs.strays().map(Entry::name).collect();
    let mut totals = Totals { orphans: orphans.len() as u64, ..Totals::default() };
    files.iter().for_each(|file| totals.add_other(file.reason));
    let inputs: Vec<_> = (0..files.len()).filter(|&place| files[place].reason.is_input()).collect();
    let solving = Solving::new(&dataset.selection().syntax, Extras::default());
    let work = Verification {
        dataset: dataset.clone(),
        pairs,
        is_beside: answers.is_none(),
        solving,
        progress: control.progress.clone(),
    };
    pipeline::run(work, inputs.into_iter(), control, &mut |portions| {
        for portion in portions {
            totals.add(&portion);
            observe(&portion);
        }
        Ok(())
    })?;
    Ok((totals, orphans))
}

struct Verification {
    dataset: Dataset,
    pairs: Pairs,
    is_beside: bool,
    solving: Solving,
    progress: Progress,
}

struct Grading {
    graders: Vec<Grader>,
    /// A plain file's bytes count as progress when they are graded.
    is_plain: bool,
}

impl Verification {
    fn input(&self, place: usize) -> &Entry {
        &self.dataset.unpacked()[place]
    }

    fn try_open(&self, place: usize) -> Result<Opened<Self>, Failure> {
        let input = self.input(place);
        let reading = input.read(&self.progress).map_err(Failure::opening)?;
        let grader = |answer: &Entry| Grader::new(answer.name(), answer.open(None), input.format());
        let graders = self.pairs.answers_of(place).map(grader).collect::<Result<Vec<_>, _>>()?;
        if graders.is_empty() {
            let (path, remedy) = match self.is_beside {
                true => (input.path_with_folder(), "; if it lies elsewhere, use --answers"),
                false => (input.relative(), " under --answers"),
            };
            let expected = schemes::answer_path(&path, self.dataset.selection().answer_extension.as_deref());
            return Err(Failure::of_file(format!("missing answer: there is no {}{remedy}", paths::display(&expected))));
        }
        let grading = Grading { graders, is_plain: reading.digest.is_none() };
        Ok(Opened::Batches(Source::new(reading.bytes, input.format(), &self.solving.syntax), grading))
    }
}

impl Work for Verification {
    type Job = usize;
    type Source = Source;
    type Sink = Grading;
    type Batch = Batch;
    type Tools = Solvers;
    type Output = Portion;

    fn open(&self, &place: &usize) -> Opened<Self> {
        self.try_open(place)
            .unwrap_or_else(|failure| Opened::Done(Portion::ending(self.input(place).name(), Some(failure))))
    }

    fn read(&self, source: &mut Source, batch: &mut Batch) -> bool {
        batch.read(source)
    }

    fn process(&self, &place: &usize, solvers: &mut Solvers, batch: &mut Batch, stop: &Stop) {
        self.solving.solve(self.input(place).name(), self.input(place).format(), solvers, batch, stop);
    }

    fn commit(&self, _: &usize, grading: &mut Grading, batch: &mut Batch) -> (Portion, bool) {
        self.progress.fetch_add(if grading.is_plain { batch.portion.bytes } else { 0 }, Ordering::Relaxed);
        let mut wrong: Vec<_> =
            grading.graders.iter_mut().flat_map(|grader| grader.grade(&self.solving, batch)).collect();
        let end = batch.take_end();
        if let Some(Ok(())) = end {
            wrong.extend(grading.graders.drain(..).filter_map(|grader| grader.finish().err()));
        }
        batch.portion.failures.append(&mut wrong);
        let is_last = end.is_some();
        (batch.finish(end), is_last)
    }

    fn after_panic(&self, &place: &usize) -> Portion {
        Portion::ending(self.input(place).name(), Some(Failure::bug()))
    }

    fn weight(portion: &Portion) -> usize {
        portion.weight()
    }
}
