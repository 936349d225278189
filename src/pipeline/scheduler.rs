//! Handing batches to the workers, and their outputs to the calling thread.

use std::collections::BTreeMap;
use std::iter::{Enumerate, Fuse};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Barrier, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::queue::Queue;
use super::{Collector, Control, Limits, Opened, Stop, Work};
use crate::error::Error;
use crate::threads::lock;

/// How often the calling thread collects, and looks for a stop.
const TICK: Duration = Duration::from_millis(20);
/// How long a stopping run waits for the batches in hand.
const GRACE: Duration = Duration::from_millis(200);

const NO_JOB: usize = usize::MAX;

type Jobs<J> = Enumerate<Fuse<Box<dyn Iterator<Item = J> + Send>>>;
/// A batch changes hands several times, and may be large.
type Batch<W> = Box<<W as Work>::Batch>;
type Guard<'a, W> = MutexGuard<'a, State<W>>;

pub(super) struct Scheduler<W: Work> {
    work: W,
    /// Has a lock of its own, because the next job may take time to come.
    jobs: Mutex<Jobs<W::Job>>,
    /// The job that [holds up the others](Work::holds_up_others), or [`NO_JOB`].
    holder: AtomicUsize,
    limits: Limits,
    /// 0 until the pool starts.
    threads: usize,
    stop: Stop,
    state: Mutex<State<W>>,
    work_is_ready: Condvar,
    outputs_are_ready: Condvar,
}

struct State<W: Work> {
    open: BTreeMap<usize, OpenJob<W>>,
    /// The workers that are fetching or opening a job.
    opening: usize,
    has_more_jobs: bool,
    spare: Vec<Batch<W>>,
    /// A batch that the calling thread read, and left to the pool.
    passed_on: Option<Task<W>>,
    outputs: Queue<W::Output>,
    busy: usize,
    sleeping: usize,
}

struct OpenJob<W: Work> {
    job: Arc<W::Job>,
    /// `None` while a worker has it, and after the last batch.
    source: Option<Box<W::Source>>,
    /// `None` while a worker has it.
    sink: Option<Box<W::Sink>>,
    issued: usize,
    /// Known once the last batch is read.
    batches: Option<usize>,
    committed: usize,
    /// Processed batches that wait for earlier ones. `None` stands for one that panicked.
    processed: BTreeMap<usize, Option<Batch<W>>>,
}

/// What a worker does next.
enum Task<W: Work> {
    Open(Batch<W>),
    Read(Turn<W>, Box<W::Source>, Batch<W>),
    Process(Turn<W>, Batch<W>),
}

/// Which batch of which job.
struct Turn<W: Work> {
    job: Arc<W::Job>,
    number: usize,
    batch: usize,
}

/// `None` if it panics.
fn guarded<T>(step: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(step)).ok()
}

impl<W: Work> State<W> {
    fn is_all_read(&self) -> bool {
        !self.has_more_jobs && self.opening == 0 && self.open.values().all(|open| open.batches.is_some())
    }

    fn is_done(&self) -> bool {
        self.is_all_read() && self.open.is_empty()
    }
}

impl<W: Work> Scheduler<W> {
    pub(super) fn new(work: W, jobs: impl Iterator<Item = W::Job> + Send + 'static, limits: Limits) -> Self {
        let state = State {
            open: BTreeMap::new(),
            opening: 0,
            has_more_jobs: true,
            spare: Vec::new(),
            passed_on: None,
            outputs: Queue::new(),
            busy: 0,
            sleeping: 0,
        };
        Self {
            work,
            jobs: (Box::new(jobs) as Box<dyn Iterator<Item = _> + Send>).fuse().enumerate().into(),
            holder: NO_JOB.into(),
            limits,
            threads: 0,
            stop: Stop::default(),
            state: state.into(),
            work_is_ready: Condvar::new(),
            outputs_are_ready: Condvar::new(),
        }
    }

    /// Does the first few tasks on the calling thread: enough for a small input and its end.
    pub(super) fn begin_alone(&self, collect: &mut Collector<W::Output>) -> Result<(), Error> {
        let mut tools = W::Tools::default();
        for _ in 0..3 {
            let mut state = lock(&self.state);
            let Some(task) = state.passed_on.is_none().then(|| self.next_task(&mut state)).flatten() else { break };
            drop(state);
            let outputs = self.carry_out(task, &mut tools).outputs.take_in_order();
            collect(outputs)?;
        }
        Ok(())
    }

    pub(super) fn run(mut self, control: &Control, collect: &mut Collector<W::Output>) -> Result<bool, Error> {
        if lock(&self.state).is_done() {
            return Ok(true);
        }
        self.threads = control.thread_count();
        let (pool, started) = (rayon::ThreadPoolBuilder::new().num_threads(self.threads), Barrier::new(self.threads));
        let scheduler = Arc::new(self);
        let shared = Arc::clone(&scheduler);
        pool.build()?.spawn_broadcast(move |_| {
            // A thread that first helped with a board could start to serve in the middle of that, and block it.
            started.wait();
            shared.serve();
        });
        let result = scheduler.collect_in_order(control, collect);

        scheduler.stop.request();
        let state = lock(&scheduler.state);
        scheduler.work_is_ready.notify_all();
        let waited = scheduler.outputs_are_ready.wait_timeout_while(state, GRACE, |state| state.busy > 0);
        let mut state = waited.unwrap_or_else(PoisonError::into_inner).0;
        let (rest, unfinished) = (state.outputs.take_all(), std::mem::take(&mut state.open));
        drop((state, unfinished));
        let rest = collect(rest);
        result.and_then(|is_done| rest.map(|()| is_done))
    }

    fn collect_in_order(&self, control: &Control, collect: &mut Collector<W::Output>) -> Result<bool, Error> {
        loop {
            let waited =
                self.outputs_are_ready.wait_timeout_while(lock(&self.state), TICK, |state| !self.is_collectable(state));
            let mut state = waited.unwrap_or_else(PoisonError::into_inner).0;
            let (outputs, is_done) = (state.outputs.take_in_order(), state.is_done());
            self.wake_workers(&state);
            drop(state);
            collect(outputs)?;
            if is_done || control.is_stopped() {
                return Ok(is_done);
            }
        }
    }

    /// Whether the calling thread should not wait for its next tick.
    fn is_collectable(&self, state: &State<W>) -> bool {
        state.outputs.weight_in_order() > self.limits.backlog / 32 || state.is_done()
    }

    fn wake_workers(&self, state: &State<W>) {
        if state.sleeping > 0 {
            self.work_is_ready.notify_all();
        }
    }

    /// A worker's whole life. When it returns, the thread is free to help with a giant board.
    fn serve(&self) {
        let mut tools = W::Tools::default();
        let mut state = lock(&self.state);
        while !self.stop.is_requested() {
            if let Some(task) = self.next_task(&mut state) {
                drop(state);
                state = self.carry_out(task, &mut tools);
            } else if state.is_all_read() {
                break;
            } else {
                state.sleeping += 1;
                state = self.work_is_ready.wait(state).unwrap_or_else(PoisonError::into_inner);
                state.sleeping -= 1;
            }
        }
        drop(state);
    }

    /// The earliest batch that can be read now.
    fn next_task(&self, state: &mut State<W>) -> Option<Task<W>> {
        let task = state.passed_on.take().or_else(|| {
            let (width, backlog) = (self.limits.per_thread * self.threads.max(1), self.limits.backlog);
            let has_room = state.outputs.weight() < backlog;
            // Outputs that wait for the first job must not hold that job up.
            let exempt = (state.outputs.weight_in_order() < backlog).then(|| state.outputs.first_job());
            let is_readable = |number, open: &OpenJob<W>| {
                open.source.is_some() && open.issued - open.committed < width && (has_room || exempt == Some(number))
            };
            if let Some((&number, open)) = state.open.iter_mut().find(|(number, open)| is_readable(**number, open)) {
                open.issued += 1;
                let turn = Turn { job: Arc::clone(&open.job), number, batch: open.issued - 1 };
                return Some(Task::Read(turn, open.source.take()?, state.spare.pop().unwrap_or_default()));
            }
            let has_next = state.has_more_jobs && self.holder.load(SeqCst) == NO_JOB;
            let may_open = has_next && has_room && state.open.len() + state.opening < width;
            state.opening += usize::from(may_open);
            may_open.then(|| Task::Open(state.spare.pop().unwrap_or_default()))
        });
        state.busy += usize::from(task.is_some());
        task
    }

    fn carry_out(&self, task: Task<W>, tools: &mut W::Tools) -> Guard<'_, W> {
        let mut state = match task {
            Task::Open(batch) => self.open(batch, tools),
            Task::Read(turn, source, batch) => self.read(turn, source, None, batch, tools),
            Task::Process(turn, batch) => self.process(turn, Some(batch), tools),
        };
        state.busy -= 1;
        self.wake_workers(&state);
        if self.is_collectable(&state) || self.stop.is_requested() {
            self.outputs_are_ready.notify_one();
        }
        state
    }

    fn open(&self, batch: Batch<W>, tools: &mut W::Tools) -> Guard<'_, W> {
        let mut jobs = lock(&self.jobs);
        let is_held_up = self.holder.load(SeqCst) != NO_JOB;
        let next = if is_held_up { None } else { jobs.next() };
        if let Some((number, _)) = next.as_ref().filter(|(_, job)| W::holds_up_others(job)) {
            self.holder.store(*number, SeqCst);
        }
        drop(jobs);
        let mut only_output = None;
        if let Some((number, job)) = next {
            match guarded(|| self.work.open(&job)).unwrap_or_else(|| Opened::Done(self.work.after_panic(&job))) {
                Opened::Batches(source, sink) => {
                    return self.read(
                        Turn { job: job.into(), number, batch: 0 },
                        source.into(),
                        Some(sink.into()),
                        batch,
                        tools,
                    );
                }
                Opened::Done(output) => only_output = Some((number, W::weight(&output), output)),
            }
        }
        let mut state = lock(&self.state);
        state.opening -= 1;
        state.spare.push(batch);
        match only_output {
            Some((number, weight, output)) => {
                state.outputs.add((number, 0), output, weight, true);
                self.release(number);
            }
            None => state.has_more_jobs &= is_held_up,
        }
        state
    }

    /// A job needs no more reading.
    fn release(&self, number: usize) {
        let _ = self.holder.compare_exchange(number, NO_JOB, SeqCst, SeqCst);
    }

    /// `sink` comes with a job's first batch.
    fn read(
        &self,
        turn: Turn<W>,
        mut source: Box<W::Source>,
        sink: Option<Box<W::Sink>>,
        mut batch: Batch<W>,
        tools: &mut W::Tools,
    ) -> Guard<'_, W> {
        let has_more = guarded(|| self.work.read(&mut source, &mut batch));
        let source = (has_more == Some(true)).then_some(source);
        let mut state = lock(&self.state);
        if sink.is_some() {
            let (job, processed) = (Arc::clone(&turn.job), BTreeMap::new());
            let open = OpenJob { job, source: None, sink, issued: 1, batches: None, committed: 0, processed };
            state.open.insert(turn.number, open);
            state.opening -= 1;
        }
        if source.is_none() {
            self.release(turn.number);
        }
        // The job is gone if an earlier batch ended it.
        let Some(open) = state.open.get_mut(&turn.number) else { return state };
        (open.batches, open.source) = (source.is_none().then_some(open.issued), source);
        self.wake_workers(&state);
        if self.threads == 0 && has_more.is_some() && self.work.wants_threads(&batch) {
            state.passed_on = Some(Task::Process(turn, batch));
            return state;
        }
        drop(state);
        self.process(turn, has_more.map(|_| batch), tools)
    }

    /// Processes a batch, and then commits every batch of its job that is next in order.
    fn process(&self, turn: Turn<W>, batch: Option<Batch<W>>, tools: &mut W::Tools) -> Guard<'_, W> {
        let Turn { job, number, .. } = turn;
        let batch = batch
            .and_then(|mut batch| guarded(|| self.work.process(&job, tools, &mut batch, &self.stop)).map(|()| batch));
        if batch.is_none() {
            *tools = W::Tools::default();
        }
        let mut state = lock(&self.state);
        if let Some(open) = state.open.get_mut(&number) {
            open.processed.insert(turn.batch, batch);
        }
        while let Some(open) = state.open.get_mut(&number).filter(|_| !self.stop.is_requested())
            && open.sink.is_some()
            && let Some(batch) = open.processed.remove(&open.committed)
            && let Some(mut sink) = open.sink.take()
        {
            let (position, is_last) = ((number, open.committed), open.batches == Some(open.committed + 1));
            drop(state);
            let committed = batch.and_then(|mut batch| {
                guarded(|| self.work.commit(&job, &mut sink, &mut batch)).map(|committed| (committed, Some(batch)))
            });
            let ((output, ends_job), batch) = committed.unwrap_or_else(|| ((self.work.after_panic(&job), true), None));
            let (weight, sink) = (W::weight(&output), (!ends_job && !is_last).then_some(sink));

            state = lock(&self.state);
            state.outputs.add(position, output, weight, sink.is_none());
            if state.spare.len() <= self.limits.per_thread * self.threads {
                state.spare.extend(batch);
            }
            match state.open.get_mut(&number).filter(|_| sink.is_some()) {
                Some(open) => (open.sink, open.committed) = (sink, open.committed + 1),
                None => {
                    state.open.remove(&number);
                    self.release(number);
                }
            }
        }
        state
    }
}
