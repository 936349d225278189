//! The scheduler, with fake work and tiny limits.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use super::*;

const TINY: Limits = Limits { per_thread: 2, backlog: 6 };
const PANICKED: usize = usize::MAX;

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Open,
    Read,
    Process,
    Commit,
}

type Position = (usize, usize);
type Hook = Box<dyn Fn(Stage, Position, Option<&Stop>) + Send + Sync>;

/// A job is its number and its count of batches. Each batch's output is its position. The hook sees every step.
struct Fake(Hook);

impl Work for Fake {
    type Job = (usize, usize);
    type Source = (usize, Range<usize>);
    type Sink = ();
    type Batch = Position;
    type Tools = ();
    type Output = Position;

    fn open(&self, &(job, batches): &Self::Job) -> Opened<Self> {
        self.0(Stage::Open, (job, 0), None);
        if batches == 1 { Opened::Done((job, 0)) } else { Opened::Batches((job, 0..batches), ()) }
    }

    fn read(&self, (job, left): &mut Self::Source, batch: &mut Position) -> bool {
        *batch = (*job, left.next().unwrap());
        self.0(Stage::Read, *batch, None);
        left.start < left.end
    }

    fn process(&self, _: &Self::Job, (): &mut (), batch: &mut Position, stop: &Stop) {
        self.0(Stage::Process, *batch, Some(stop));
    }

    fn commit(&self, _: &Self::Job, (): &mut (), batch: &mut Position) -> (Position, bool) {
        self.0(Stage::Commit, *batch, None);
        (*batch, false)
    }

    fn after_panic(&self, job: &Self::Job) -> Position {
        (job.0, PANICKED)
    }
}

fn threads(count: usize) -> Control {
    Control { threads: count.try_into().ok(), ..Control::default() }
}

fn run_fake(batches: &[usize], control: &Control, hook: Hook) -> (bool, Vec<Position>) {
    let (jobs, mut outputs) = (Vec::from(batches).into_iter().enumerate(), Vec::new());
    let is_done = Scheduler::new(Fake(hook), jobs, TINY).run(control, &mut |next| {
        outputs.extend(next);
        Ok(())
    });
    (is_done.unwrap(), outputs)
}

fn in_order(batches: &[usize]) -> Vec<Position> {
    batches.iter().enumerate().flat_map(|(job, &count)| (0..count).map(move |batch| (job, batch))).collect()
}

fn wait_until(holds: impl Fn() -> bool) {
    while !holds() {
        std::thread::sleep(Duration::from_millis(1));
    }
}

#[test]
fn outputs_come_in_order_however_long_each_batch_takes() {
    let batches = [3, 1, 40, 2, 1, 1, 9, 2, 2, 17];
    for count in [1, 2, 7] {
        let dawdle = |_, (job, batch): Position, _: Option<&Stop>| {
            std::thread::sleep(Duration::from_micros((job * 7 + batch * 13) as u64 % 5 * 100));
        };
        assert_eq!(run_fake(&batches, &threads(count), Box::new(dawdle)), (true, in_order(&batches)));
    }
    assert_eq!(run_fake(&[], &threads(2), Box::new(|_, _, _| {})), (true, vec![]));
}

#[test]
fn a_slow_batch_holds_back_the_reading() {
    let (batches, read, read_meanwhile) = ([100; 20], Arc::new(AtomicUsize::new(0)), Arc::new(AtomicUsize::new(0)));
    let seen = Arc::clone(&read_meanwhile);
    let hook = move |stage, position, _: Option<&Stop>| {
        read.fetch_add(usize::from(stage == Stage::Read), SeqCst);
        if stage == Stage::Process && position == (0, 0) {
            wait_until(|| read.load(SeqCst) >= TINY.backlog);
            std::thread::sleep(Duration::from_millis(50));
            seen.store(read.load(SeqCst), SeqCst);
        }
    };
    assert_eq!(run_fake(&batches, &threads(2), Box::new(hook)), (true, in_order(&batches)));
    // The first job's batches in flight, and the outputs that may wait behind it.
    assert!(read_meanwhile.load(SeqCst) <= 2 * TINY.per_thread + TINY.backlog);
}

#[test]
fn a_panic_at_any_stage_ends_its_job_alone() {
    for (stage, batch) in
        [(Stage::Open, 0), (Stage::Read, 0), (Stage::Read, 3), (Stage::Process, 3), (Stage::Commit, 3)]
    {
        let hook = move |now, position, _: Option<&Stop>| assert!((now, position) != (stage, (1, batch)), "on purpose");
        let mut expected = in_order(&[2, batch, 3]);
        expected.insert(2 + batch, (1, PANICKED));
        assert_eq!(run_fake(&[2, 9, 3], &threads(3), Box::new(hook)), (true, expected));
    }
}

#[test]
fn a_stop_reaches_the_workers_and_keeps_what_is_finished() {
    let (control, released) = (threads(2), Arc::new(AtomicUsize::new(0)));
    let (signal, seen) = (Arc::clone(&control.stop), Arc::clone(&released));
    let hook = move |stage, position, stop: Option<&Stop>| match (stage, position) {
        (Stage::Process, (0, 1)) => {
            wait_until(|| stop.unwrap().is_requested());
            seen.store(1, SeqCst);
        }
        (Stage::Commit, (1, 1)) => signal.store(1, SeqCst),
        _ => {}
    };
    let (is_done, outputs) = run_fake(&[2, 2, 1000], &control, Box::new(hook));
    assert!(!is_done && outputs.starts_with(&[(0, 0), (1, 0)]) && outputs.len() < 20, "{outputs:?}");
    wait_until(|| released.load(SeqCst) == 1);
}

#[test]
fn a_small_job_starts_no_thread() {
    let hook = |_, _, _: Option<&Stop>| assert!(rayon::current_thread_index().is_none());
    let mut outputs = Vec::new();
    let is_done = run_one(Fake(Box::new(hook)), (0, 2), &threads(2), &mut |next| {
        outputs.extend(next);
        Ok(())
    });
    assert_eq!((is_done.unwrap(), outputs), (true, in_order(&[2])));
}
