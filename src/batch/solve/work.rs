//! What a worker does with each file of a `solve` run.

use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};

use super::plan::{Change, Plan, Step};
use super::store::{self, Store};
use crate::batch::cases::{Batch, Solvers, Solving};
use crate::dataset::{Entry, Progress, Reason};
use crate::digest::{self, Digest};
use crate::input::Source;
use crate::pipeline::{Opened, Stop, Work};
use crate::results::{Failure, Finished, Portion};
use crate::threads::lock;

/// One file in one pass over the dataset.
pub(super) struct Job {
    /// The file's place among the dataset's entries. The members of a tar share the tar's.
    pub(super) place: usize,
    pub(super) entry: Entry,
    /// Pass 0 writes the answers. Later ones only take times.
    pub(super) pass: usize,
    /// Set if an earlier member of the same tar has this one's answer.
    pub(super) is_repeated: bool,
}

/// What came of a batch, or of a file that has none.
pub(super) struct Outcome {
    pub(super) place: usize,
    pub(super) pass: usize,
    /// The digest of the file's path.
    pub(super) input: u64,
    pub(super) portion: Portion,
    pub(super) rows: Vec<u8>,
    /// Comes with a file's last portion.
    pub(super) ending: Option<Ending>,
}

pub(super) struct Ending {
    pub(super) reason: Reason,
    pub(super) finished: Finished,
    pub(super) is_kept: bool,
    /// Where its answer goes. Only a dry run needs that.
    pub(super) answer: Option<PathBuf>,
    pub(super) changes: Vec<Change>,
    /// Set if it is a file that cannot be opened, and so may be an archive.
    pub(super) broken: Option<PathBuf>,
}

pub(super) struct Solve {
    pub(super) plan: Arc<Plan>,
    pub(super) solving: Solving,
    pub(super) progress: Progress,
}

pub(super) struct Sink {
    /// `None` in a pass that only takes times.
    store: Option<Store>,
    finished: Finished,
    /// The digest of an input that is no plain file.
    streamed_digest: Option<Arc<Mutex<Digest>>>,
}

impl Job {
    fn ending(&self) -> Ending {
        let (entry, finished) = (&self.entry, Finished::new(&self.entry.path, self.entry.disk_path(), None));
        Ending { reason: entry.reason, finished, is_kept: false, answer: None, changes: Vec::new(), broken: None }
    }
}

impl Solve {
    fn outcome(&self, job: &Job, portion: Portion, rows: Option<Vec<u8>>, ending: Option<Ending>) -> Outcome {
        let rows = rows.unwrap_or_else(|| self.rows(&portion));
        Outcome { place: job.place, pass: job.pass, input: digest::of_path(&job.entry.path), portion, rows, ending }
    }

    /// A repeated run has its rows only once it has the medians.
    fn rows(&self, portion: &Portion) -> Vec<u8> {
        let (mut rows, options) = (Vec::new(), &self.plan.options);
        if options.repeat.is_none() && !(portion.cases.is_empty() && portion.failures.is_empty()) {
            options.style().results(portion, &mut rows);
        }
        rows
    }

    fn ended(&self, job: &Job, failure: Option<Failure>, ending: Ending) -> Outcome {
        self.outcome(job, Portion::ending(job.entry.name(), failure), None, Some(ending))
    }

    /// Ends an input before any of its cases, and removes its answers.
    fn failed(&self, job: &Job, failure: Failure) -> Outcome {
        let (mut ending, input) = (job.ending(), &job.entry);
        ending.finished = ending.finished.stamped(input.stamp());
        ending.reason = if input.reason.is_input() { input.reason } else { Reason::HasAnswer };
        ending.broken = input.why_unreadable().map(|_| input.path.to_path_buf());
        if job.pass == 0 {
            // The input's own fault is the one to tell.
            let _ =
                store::abandon(&self.plan, input, &self.plan.places.of(&self.plan.files, input), &mut ending.changes);
        }
        self.ended(job, Some(failure), ending)
    }

    fn read_into(&self, job: &Job, store: Option<Store>) -> Opened<Self> {
        match job.entry.read(&self.progress) {
            Ok(reading) => {
                let sink = Sink {
                    store,
                    finished: job.ending().finished.stamped(reading.stamp),
                    streamed_digest: reading.digest,
                };
                Opened::Batches(Source::new(reading.bytes, job.entry.format(), &self.solving.syntax), sink)
            }
            Err(cause) => Opened::Done(self.failed(job, Failure::opening(cause))),
        }
    }
}

impl Work for Solve {
    type Job = Job;
    type Source = Source;
    type Sink = Sink;
    type Batch = Batch;
    type Tools = Solvers;
    type Output = Outcome;

    fn holds_up_others(job: &Job) -> bool {
        job.entry.holds_up_others()
    }

    fn open(&self, job: &Job) -> Opened<Self> {
        let (plan, input, mut ending) = (&*self.plan, &job.entry, job.ending());
        if job.pass > 0 {
            return self.read_into(job, None);
        } else if input.reason.is_answer() {
            return Opened::Done(self.ended(job, None, ending));
        } else if job.is_repeated {
            let cause = "another member of the archive has the same answer file; unpack the archive first";
            return Opened::Done(self.ended(job, Some(Failure::of_file(cause)), ending));
        }
        let (place, mut failure) = (plan.places.of(&plan.files, input), None);
        match plan.step(input, &place) {
            Step::Fail(fault) => return Opened::Done(self.failed(job, Failure::in_case(1, fault))),
            Step::Skip => {}
            Step::Keep(finished) => {
                self.progress.fetch_add(finished.bytes, Ordering::Relaxed);
                (ending.finished, ending.is_kept) = (finished, true);
            }
            Step::Solve(answers) => {
                let needs_solving =
                    || answers.as_ref().is_ok_and(|it| plan.has_files_at_stake(it, &place)) && !input.is_special();
                if !plan.files.is_dry || needs_solving() {
                    return self.read_into(job, Some(Store::new(input, place, answers)));
                }
                (ending.answer, failure) = (plan.options.answers.then(|| place.answer_path()), answers.err());
            }
        }
        Opened::Done(self.ended(job, failure, ending))
    }

    fn read(&self, source: &mut Source, batch: &mut Batch) -> bool {
        batch.read(source)
    }

    fn process(&self, job: &Job, solvers: &mut Solvers, batch: &mut Batch, stop: &Stop) {
        solvers.begin_pass(&self.solving.syntax, job.pass);
        self.solving.solve(job.entry.name(), job.entry.format(), solvers, batch, stop);
        batch.rows = self.rows(&batch.portion);
    }

    fn commit(&self, job: &Job, sink: &mut Sink, batch: &mut Batch) -> (Outcome, bool) {
        let (plan, finished) = (&*self.plan, &mut sink.finished);
        let rows = Some(std::mem::take(&mut batch.rows)).filter(|_| !batch.has_long_answer());
        finished.digest = finished.digest.wrapping_add(batch.chunk.digest);
        if sink.streamed_digest.is_none() {
            self.progress.fetch_add(batch.portion.bytes, Ordering::Relaxed);
        }
        match &mut sink.store {
            Some(store) => store.add(plan, &self.solving, batch),
            None => _ = batch.write_answers(|_| Ok(())),
        }
        let Some(mut end) = batch.take_end() else { return (self.outcome(job, batch.finish(None), rows, None), false) };

        let mut ending = job.ending();
        finished.digest = sink.streamed_digest.as_ref().map_or(finished.digest, |digest| lock(digest).value());
        if let Some(store) = &mut sink.store {
            ending.answer = (plan.files.is_dry && plan.options.answers).then(|| store.place.answer_path());
            if end.is_ok() {
                end = store
                    .complete(plan, &job.entry, finished.digest, &mut ending.changes)
                    .map(|answered| finished.answered = answered);
            } else {
                let _ = store::abandon(plan, &job.entry, &store.place, &mut ending.changes);
            }
        }
        let rows = rows.filter(|_| end.is_ok());
        (self.outcome(job, batch.finish(Some(end)), rows, Some(Ending { finished: *finished, ..ending })), true)
    }

    fn after_panic(&self, job: &Job) -> Outcome {
        self.failed(job, Failure::bug())
    }

    fn weight(outcome: &Outcome) -> usize {
        outcome.portion.weight()
    }
}
