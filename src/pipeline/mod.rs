//! The scheduler that every command runs on.
//!
//! A *job*, such as one file, is done in *batches*. One worker at a time reads a job's next batch, any number
//! process batches, and one at a time commits them in order. A worker processes the batch that it read, so the
//! boards stay in its cache. Each commit gives an *output*. The calling thread only collects the outputs in the
//! jobs' order, which leaves it free to stop the run at any moment.
//!
//! Memory is bounded at both ends: by the batches in flight, and by the outputs that may wait behind a slow job.

mod control;
mod queue;
mod scheduler;
#[cfg(test)]
mod tests;

use std::convert::Infallible;

pub use control::Control;
pub(crate) use control::Stop;
use scheduler::Scheduler;

use crate::error::Error;

/// What a command does with its jobs.
pub(crate) trait Work: Send + Sync + 'static {
    type Job: Send + Sync;
    /// What reading keeps from one batch to the next.
    type Source: Send;
    /// What committing keeps from one batch to the next.
    type Sink: Send;
    /// Reused for later batches of any job.
    type Batch: Default + Send;
    /// What each thread keeps for itself.
    type Tools: Default;
    type Output: Send;

    /// Whether the next job can come only once this one has been read. No worker then waits for it.
    fn holds_up_others(_job: &Self::Job) -> bool {
        false
    }

    fn open(&self, job: &Self::Job) -> Opened<Self>;

    /// Fills the batch, and returns whether more follow.
    fn read(&self, source: &mut Self::Source, batch: &mut Self::Batch) -> bool;

    /// Whether the batch is large enough that other threads may help with it.
    fn wants_threads(&self, _batch: &Self::Batch) -> bool {
        false
    }

    /// Once `stop` is requested this may return early, since the batch will not be committed.
    fn process(&self, job: &Self::Job, tools: &mut Self::Tools, batch: &mut Self::Batch, stop: &Stop);

    /// Also returns whether the job ends here. It may end before its last batch.
    fn commit(&self, job: &Self::Job, sink: &mut Self::Sink, batch: &mut Self::Batch) -> (Self::Output, bool);

    /// The last output of a job in which one of the other methods panicked.
    fn after_panic(&self, job: &Self::Job) -> Self::Output;

    /// How much memory an output holds, in cases.
    fn weight(_output: &Self::Output) -> usize {
        1
    }
}

/// How a job begins.
pub(crate) enum Opened<W: Work + ?Sized> {
    Batches(W::Source, W::Sink),
    /// It has no batches, and this is its only output.
    Done(W::Output),
}

/// Is given the next outputs in order, every few milliseconds. An error ends the run.
pub(crate) type Collector<'a, T> = dyn FnMut(Vec<T>) -> Result<(), Error> + 'a;

#[derive(Clone, Copy)]
struct Limits {
    /// The most open jobs, and the most batches in flight in one job, for each thread.
    per_thread: usize,
    /// The weight of the outputs that may wait for the calling thread.
    backlog: usize,
}

const LIMITS: Limits = Limits { per_thread: 4, backlog: 1 << 17 };

/// Does the jobs on a rayon pool, and returns whether all were done. After a stop or an error, the last outputs
/// that are collected may have gaps between them.
pub(crate) fn run<W: Work>(
    work: W,
    jobs: impl Iterator<Item = W::Job> + Send + 'static,
    control: &Control,
    collect: &mut Collector<W::Output>,
) -> Result<bool, Error> {
    Scheduler::new(work, jobs, LIMITS).run(control, collect)
}

/// Like [`run`] with one job, but begins on the calling thread, where nothing can stop it. A small job is then done
/// without starting any thread.
pub(crate) fn run_one<W: Work>(
    work: W,
    job: W::Job,
    control: &Control,
    collect: &mut Collector<W::Output>,
) -> Result<bool, Error> {
    let scheduler = Scheduler::new(work, std::iter::once(job), LIMITS);
    scheduler.begin_alone(collect)?;
    scheduler.run(control, collect)
}

/// Like [`run`], for jobs that are each done in one step.
pub(crate) fn map<J: Send + Sync + 'static, T: Send + 'static>(
    jobs: impl Iterator<Item = J> + Send + 'static,
    step: impl Fn(&J) -> T + Send + Sync + 'static,
    after_panic: fn(&J) -> T,
    control: &Control,
    collect: &mut Collector<T>,
) -> Result<bool, Error> {
    run(OneStep { step: Box::new(step), after_panic }, jobs, control, collect)
}

struct OneStep<J, T> {
    step: Box<dyn Fn(&J) -> T + Send + Sync>,
    after_panic: fn(&J) -> T,
}

impl<J: Send + Sync + 'static, T: Send + 'static> Work for OneStep<J, T> {
    type Job = J;
    type Source = Infallible;
    type Sink = Infallible;
    type Batch = ();
    type Tools = ();
    type Output = T;

    fn open(&self, job: &J) -> Opened<Self> {
        Opened::Done((self.step)(job))
    }

    fn read(&self, source: &mut Infallible, (): &mut ()) -> bool {
        match *source {}
    }

    fn process(&self, _: &J, (): &mut (), (): &mut (), _: &Stop) {}

    fn commit(&self, _: &J, sink: &mut Infallible, (): &mut ()) -> (T, bool) {
        match *sink {}
    }

    fn after_panic(&self, job: &J) -> T {
        (self.after_panic)(job)
    }
}
