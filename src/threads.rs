//! Sharing the work on one giant board among the threads of the current rayon pool.
//!
//! Outside a pool, the caller does every part itself, so no thread is ever started from here. The same happens
//! inside a pool whose other threads are all busy.

use crate::clock::Stopwatch;

/// A board with no more cells than this, or a graph with no more edges, stays on one thread.
pub(crate) const SMALL: usize = 1 << 18;

/// More parts than this would take longer to hand out than they save.
const MOST_PARTS: usize = 16;

#[inline]
fn is_shared(size: usize) -> bool {
    size > SMALL && rayon::current_thread_index().is_some()
}

/// The number of parts for a step on a board or graph of this `size`, when it has work for `wanted`.
#[inline]
pub(crate) fn parts(size: usize, wanted: usize) -> usize {
    if wanted > 1 && is_shared(size) { wanted.min(rayon::current_num_threads()).min(MOST_PARTS) } else { 1 }
}

/// Calls `work` with each item, side by side if there are several.
#[inline]
pub(crate) fn for_each<T: Send>(mut items: impl Iterator<Item = T> + Send, work: impl Fn(T) + Sync) {
    fn chain<T: Send>(first: T, rest: &mut (impl Iterator<Item = T> + Send), work: &(impl Fn(T) + Sync)) {
        match rest.next() {
            Some(second) => drop(timed_join(|| work(first), || chain(second, rest, work))),
            None => work(first),
        }
    }
    if let Some(first) = items.next() {
        chain(first, &mut items, &work);
    }
}

/// Does two steps on a board or graph of this `size`, side by side if it is large.
#[inline]
pub(crate) fn join<A: Send, B: Send>(
    size: usize,
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    if is_shared(size) { timed_join(a, b) } else { (a(), b()) }
}

/// Does two steps side by side. In the case's time they count as long as the slower thread worked, so that neither
/// a helper's pause nor the work that this thread takes on while it waits is charged to the case.
fn timed_join<A: Send, B: Send>(a: impl FnOnce() -> A + Send, b: impl FnOnce() -> B + Send) -> (A, B) {
    fn timed<T>(step: impl FnOnce() -> T) -> (T, u64) {
        let mut watch = Stopwatch::start();
        (step(), watch.lap())
    }
    let both = Stopwatch::start();
    let ((a, a_ns), ((b, b_ns), is_helped)) = rayon::join_context(|_| timed(a), |it| (timed(b), it.migrated()));
    both.count_as(if is_helped { a_ns.max(b_ns) } else { a_ns + b_ns });
    (a, b)
}

/// Takes a lock, also after a thread has panicked with it. A panic fails one file, and the run goes on.
pub(crate) fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
