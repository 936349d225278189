//! Sharing the work on one giant board among the threads of the current rayon pool.
//!
//! Small work never touches a pool, so it starts no thread. When the other threads are busy with boards of
//! their own, the caller does every part itself.

/// A board with no more cells than this, or a graph with no more edges, stays on one thread.
pub(crate) const SMALL: usize = 1 << 18;

/// More parts than this would take longer to hand out than they save.
const MOST_PARTS: usize = 16;

/// The number of parts for a step on a board or graph of this `size`, when it has work for `wanted`.
#[inline]
pub(crate) fn parts(size: usize, wanted: usize) -> usize {
    if size <= SMALL || wanted < 2 { 1 } else { wanted.min(rayon::current_num_threads()).min(MOST_PARTS) }
}

/// Calls `work` with each item, side by side if there are several.
#[inline]
pub(crate) fn for_each<T: Send>(mut items: impl Iterator<Item = T> + Send, work: impl Fn(T) + Sync) {
    fn chain<T: Send>(first: T, rest: &mut (impl Iterator<Item = T> + Send), work: &(impl Fn(T) + Sync)) {
        match rest.next() {
            Some(second) => drop(rayon::join(|| work(first), || chain(second, rest, work))),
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
    if size <= SMALL { (a(), b()) } else { rayon::join(a, b) }
}
