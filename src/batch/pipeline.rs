//! The scheduler that every command runs on.
//!
//! Each file is a *lane*, and passes through it in batches. One worker at a time reads a lane's next
//! batch; any number process batches; one at a time commits them, in order. A worker processes
//! the batch that it read, so the boards stay in its cache. The calling thread only collects the
//! finished portions in input order, which leaves it free to stop the run at any moment.
//!
//! Memory is bounded at both ends: by the batches that a lane may have in flight, and by the finished
//! cases that may wait behind a slow file.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Barrier, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::{Control, Error, Failure, Observer, Portion, Totals};

/// The finished cases that may wait for the calling thread. A file counts as [`FILE_WEIGHT`] more.
const MAX_BACKLOG: usize = 1 << 17;
const FILE_WEIGHT: usize = 4;
/// The backlog at which the calling thread is woken before its next tick.
const WAKE_BACKLOG: usize = 1 << 12;
const TICK: Duration = Duration::from_millis(20);
/// How long a stopping run waits for the batches in hand.
const GRACE: Duration = Duration::from_millis(200);

/// What a command does with its files, which are numbered from 0.
pub(super) trait Work: Send + Sync + 'static {
    type Source: Send;
    type Sink: Send;
    /// Reused from one batch to the next.
    type Batch: Default + Send;
    /// What each thread keeps for itself.
    type Tools: Default;

    fn files(&self) -> usize;

    fn name(&self, file: usize) -> String;

    fn open(&self, file: usize) -> Result<(Self::Source, Self::Sink), Failure>;

    /// Fills the batch, and returns whether more follow.
    fn read(&self, source: &mut Self::Source, batch: &mut Self::Batch) -> bool;

    /// Whether the batch is large enough that the rest of the pool may help with it.
    fn wants_threads(&self, _batch: &Self::Batch) -> bool {
        false
    }

    fn process(&self, tools: &mut Self::Tools, batch: &mut Self::Batch);

    /// The portion must end the file if the batch is its last, and may end it sooner.
    fn commit(&self, sink: &mut Self::Sink, batch: &mut Self::Batch) -> Portion;
}

struct Lane<W: Work> {
    /// `None` while a worker has it, and after the last batch.
    source: Option<W::Source>,
    sink: Option<W::Sink>,
    is_read: bool,
    issued: usize,
    committed: usize,
    /// Processed batches that wait for earlier ones.
    waiting: BTreeMap<usize, W::Batch>,
}

struct State<W: Work> {
    next_file: usize,
    lanes: BTreeMap<usize, Lane<W>>,
    spare: Vec<W::Batch>,
    /// A batch that the calling thread read, and left to the pool.
    passed_on: Option<Claim<W>>,
    /// By file and batch number.
    finished: BTreeMap<(usize, usize), Portion>,
    backlog: usize,
    busy: usize,
    sleepers: usize,
    is_stopping: bool,
}

impl<W: Work> State<W> {
    /// Portions of this file and earlier ones are next in input order.
    fn head(&self) -> usize {
        self.lanes.keys().next().copied().unwrap_or(self.next_file)
    }

    fn has_portions_in_order(&self) -> bool {
        self.finished.keys().next().is_some_and(|&(file, _)| file <= self.head())
    }
}

struct Pipeline<W: Work> {
    work: W,
    /// The most open lanes, and the most batches in flight in one.
    width: usize,
    has_pool: bool,
    state: Mutex<State<W>>,
    work_is_ready: Condvar,
    portions_are_ready: Condvar,
}

/// A batch that a worker may read. Without a source, the worker opens the file first.
struct Claim<W: Work> {
    file: usize,
    number: usize,
    source: Option<W::Source>,
    batch: W::Batch,
    is_read: bool,
}

/// Receives each portion in input order. An error ends the run.
pub(super) type Collector<'a> = dyn FnMut(&mut Portion) -> Result<(), Error> + 'a;

/// Runs the work on a rayon pool, and returns whether it was completed and not stopped.
pub(super) fn run<W: Work>(work: W, control: &Control, collect: &mut Collector) -> Result<bool, Error> {
    Pipeline::new(work).supervise(control, collect)
}

/// Runs the work, and adds up the portions that it shows to `observe`.
pub(super) fn run_observed<W: Work>(work: W, control: &Control, observe: &mut Observer) -> Result<Totals, Error> {
    let mut totals = Totals::default();
    run(work, control, &mut |portion| {
        totals.add(portion);
        observe(portion);
        Ok(())
    })?;
    Ok(totals)
}

/// Like [`run`], but does the first batch on the calling thread, where nothing can stop it, unless it
/// wants threads. A small input is then done without starting any.
pub(super) fn run_eagerly<W: Work>(work: W, control: &Control, collect: &mut Collector) -> Result<bool, Error> {
    let pipeline = Pipeline::new(work);
    let claim = pipeline.claim(&mut pipeline.lock());
    claim.into_iter().for_each(|claim| pipeline.carry_out(claim, &mut W::Tools::default()));
    pipeline.supervise(control, collect)
}

impl<W: Work> Pipeline<W> {
    fn new(work: W) -> Self {
        let state = State {
            next_file: 0,
            lanes: BTreeMap::new(),
            spare: Vec::new(),
            passed_on: None,
            finished: BTreeMap::new(),
            backlog: 0,
            busy: 0,
            sleepers: 0,
            is_stopping: false,
        };
        Self {
            work,
            width: 1,
            has_pool: false,
            state: state.into(),
            work_is_ready: Condvar::new(),
            portions_are_ready: Condvar::new(),
        }
    }

    fn lock(&self) -> MutexGuard<'_, State<W>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn is_done(&self, state: &State<W>) -> bool {
        state.head() == self.work.files()
    }

    fn supervise(mut self, control: &Control, collect: &mut Collector) -> Result<bool, Error> {
        let threads = if self.is_done(&self.lock()) { 0 } else { control.thread_count() };
        (self.width, self.has_pool) = (4 * threads, true);
        let pipeline = Arc::new(self);
        if threads > 0 {
            let (shared, started) = (Arc::clone(&pipeline), Barrier::new(threads));
            rayon::ThreadPoolBuilder::new().num_threads(threads).build()?.spawn_broadcast(move |_| {
                // A thread that helped with a board first could start to serve in the middle of that, and block it.
                started.wait();
                shared.serve();
            });
        }
        let result = pipeline.collect_in_order(control, collect);

        // After a stop or an error, what is finished still counts, even if an earlier file is not.
        let mut state = pipeline.lock();
        state.is_stopping = true;
        pipeline.work_is_ready.notify_all();
        let waited = pipeline.portions_are_ready.wait_timeout_while(state, GRACE, |state| state.busy > 0);
        let mut state = waited.unwrap_or_else(PoisonError::into_inner).0;
        let (rest, unfinished) = (std::mem::take(&mut state.finished), std::mem::take(&mut state.lanes));
        drop((state, unfinished));
        let rest = pipeline.hand_over(rest, collect);
        result.and_then(|completed| rest.map(|()| completed))
    }

    fn collect_in_order(&self, control: &Control, collect: &mut Collector) -> Result<bool, Error> {
        loop {
            let is_early = |state: &mut State<W>| {
                !(self.is_done(state) || state.backlog >= WAKE_BACKLOG && state.has_portions_in_order())
            };
            let waited = self.portions_are_ready.wait_timeout_while(self.lock(), TICK, is_early);
            let mut state = waited.unwrap_or_else(PoisonError::into_inner).0;
            let (head, is_done) = (state.head(), self.is_done(&state));
            let later = state.finished.split_off(&(head + 1, 0));
            let portions = std::mem::replace(&mut state.finished, later);
            state.backlog -= portions.values().map(weight).sum::<usize>();
            self.wake_workers(&state);
            drop(state);
            self.hand_over(portions, collect)?;
            if is_done || control.is_stopped() {
                return Ok(is_done);
            }
        }
    }

    fn hand_over(&self, portions: BTreeMap<(usize, usize), Portion>, collect: &mut Collector) -> Result<(), Error> {
        let mut fatal = None;
        for ((file, _), mut portion) in portions {
            (portion.item, portion.file) = (file, self.work.name(file));
            collect(&mut portion)?;
            fatal = fatal.or(portion.end.and_then(|end| end.err()?.fatal));
        }
        fatal.map_or(Ok(()), Err)
    }

    fn wake_workers(&self, state: &State<W>) {
        if state.sleepers > 0 {
            self.work_is_ready.notify_all();
        }
    }

    /// A worker's whole life.
    fn serve(&self) {
        let mut tools = W::Tools::default();
        let mut state = self.lock();
        while !state.is_stopping {
            if let Some(claim) = self.claim(&mut state) {
                drop(state);
                self.carry_out(claim, &mut tools);
                state = self.lock();
            } else if state.next_file == self.work.files() && state.lanes.values().all(|lane| lane.is_read) {
                return;
            } else {
                state.sleepers += 1;
                state = self.work_is_ready.wait(state).unwrap_or_else(PoisonError::into_inner);
                state.sleepers -= 1;
            }
        }
    }

    /// The earliest batch that can be read now.
    fn claim(&self, state: &mut State<W>) -> Option<Claim<W>> {
        if state.passed_on.is_some() {
            state.busy += 1;
            return state.passed_on.take();
        }
        let has_room = state.backlog < MAX_BACKLOG;
        // A backlog that waits for the first lane must not hold that lane up.
        let exempt = (!state.has_portions_in_order()).then(|| state.head());
        let is_ready = |file, lane: &Lane<W>| {
            lane.source.is_some() && lane.issued - lane.committed < self.width && (has_room || exempt == Some(file))
        };
        let (file, number, source) = match state.lanes.iter_mut().find(|(file, lane)| is_ready(**file, lane)) {
            Some((&file, lane)) => {
                lane.issued += 1;
                (file, lane.issued - 1, lane.source.take())
            }
            None => {
                if !has_room || state.next_file == self.work.files() || state.lanes.len() >= self.width {
                    return None;
                }
                let waiting = BTreeMap::new();
                let lane = Lane { source: None, sink: None, is_read: false, issued: 1, committed: 0, waiting };
                state.lanes.insert(state.next_file, lane);
                state.next_file += 1;
                (state.next_file - 1, 0, None)
            }
        };
        state.busy += 1;
        Some(Claim { file, number, source, batch: state.spare.pop().unwrap_or_default(), is_read: false })
    }

    /// Whatever happens, the file gets its result.
    fn carry_out(&self, claim: Claim<W>, tools: &mut W::Tools) {
        let file = claim.file;
        let result = catch_unwind(AssertUnwindSafe(|| self.advance(claim, tools))).unwrap_or_else(|_| {
            *tools = W::Tools::default();
            Err(Failure::of_file("gridmatch has a bug that this file sets off; please report it"))
        });
        let mut state = self.lock();
        if let Err(failure) = result {
            self.finish(&mut state, file, Portion::ending(Err(failure)));
        }
        state.busy -= 1;
        self.wake_workers(&state);
        if self.is_done(&state) || state.is_stopping || state.backlog >= WAKE_BACKLOG && state.has_portions_in_order() {
            self.portions_are_ready.notify_one();
        }
    }

    fn advance(&self, mut claim: Claim<W>, tools: &mut W::Tools) -> Result<(), Failure> {
        if !claim.is_read && !self.read(&mut claim)? {
            return Ok(());
        }
        if self.has_pool || !self.work.wants_threads(&claim.batch) {
            self.process(claim, tools);
        } else {
            self.lock().passed_on = Some(claim);
        }
        Ok(())
    }

    /// Returns whether the lane is still there. It is gone if an earlier batch failed.
    fn read(&self, claim: &mut Claim<W>) -> Result<bool, Failure> {
        let (mut source, sink) = match claim.source.take() {
            Some(source) => (source, None),
            None => self.work.open(claim.file).map(|(source, sink)| (source, Some(sink)))?,
        };
        let source = self.work.read(&mut source, &mut claim.batch).then_some(source);
        claim.is_read = true;
        let mut state = self.lock();
        let Some(lane) = state.lanes.get_mut(&claim.file) else { return Ok(false) };
        (lane.is_read, lane.source) = (source.is_none(), source);
        lane.sink = lane.sink.take().or(sink);
        self.wake_workers(&state);
        Ok(true)
    }

    /// Processes a batch, and then commits every batch of its lane that is next in order.
    fn process(&self, Claim { file, number, mut batch, .. }: Claim<W>, tools: &mut W::Tools) {
        self.work.process(tools, &mut batch);

        let mut state = self.lock();
        let Some(lane) = state.lanes.get_mut(&file) else { return };
        lane.waiting.insert(number, batch);
        while let Some(lane) = state.lanes.get_mut(&file)
            && lane.sink.is_some()
            && let Some(mut batch) = lane.waiting.remove(&lane.committed)
            && let Some(mut sink) = lane.sink.take()
        {
            drop(state);
            let portion = self.work.commit(&mut sink, &mut batch);
            let sink = portion.end.is_none().then_some(sink);
            state = self.lock();
            if state.spare.len() < self.width {
                state.spare.push(batch);
            }
            if let Some(lane) = self.finish(&mut state, file, portion) {
                lane.sink = sink;
            }
        }
    }

    /// Files a lane's next portion, and returns the lane if it goes on.
    fn finish<'a>(&self, state: &'a mut State<W>, file: usize, portion: Portion) -> Option<&'a mut Lane<W>> {
        let lane = state.lanes.get_mut(&file)?;
        lane.committed += 1;
        let number = lane.committed;
        if portion.end.is_some() {
            state.lanes.remove(&file);
        }
        state.backlog += weight(&portion);
        state.finished.insert((file, number), portion);
        state.lanes.get_mut(&file)
    }
}

fn weight(portion: &Portion) -> usize {
    portion.cases.len() + FILE_WEIGHT
}
