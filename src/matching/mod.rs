//! Maximum matching in plain graphs, with certificates of optimality. Knows no grids and no I/O.
//!
//! Vertices are numbered from 0. A matcher keeps its buffers from one graph to the next, so it
//! seldom allocates for a small graph once it has seen a larger one. Neither matcher recurses.

mod adjacency;
mod bipartite;
mod blossom;
mod fractional;
mod general;
mod greedy;
mod lists;

use adjacency::Adjacency;
pub(crate) use adjacency::PIECE;
pub use bipartite::{BipartiteMatcher, BipartiteMatching, VertexCover};
pub(crate) use bipartite::{Block, Lanes, Lists, PushRelabel};
pub use general::{GeneralMatcher, Matching};

/// Stands for "no vertex".
const NONE: u32 = u32::MAX;

/// Makes `buffer` hold `len` copies of `value`, in the memory that it has.
#[inline]
pub(crate) fn refill<T: Clone>(buffer: &mut Vec<T>, len: usize, value: T) {
    buffer.clear();
    buffer.resize(len, value);
}

/// Makes `buffer` hold at least `len` values that mean nothing. It takes fresh zeroed memory and copies
/// nothing, so pages that are never used are never touched.
#[inline]
pub(crate) fn make_room<T: Clone + Default>(buffer: &mut Vec<T>, len: usize) {
    if buffer.len() < len {
        *buffer = vec![T::default(); len.max(2 * std::mem::take(buffer).len())];
    }
}

/// Asks for `items[index]` to be brought into the cache. The searches wander over graphs far larger than
/// the cache, and know their next vertices well ahead.
#[inline(always)]
#[allow(unsafe_code, unused_variables)]
pub(crate) fn prefetch<T>(items: &[T], index: u32) {
    // SAFETY: SSE is part of every x86-64 processor, and a prefetch neither reads nor faults at any address.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(items.as_ptr().wrapping_add(index as usize).cast());
    }
}
