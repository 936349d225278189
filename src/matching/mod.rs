//! Maximum matching in plain graphs, with certificates of optimality. Knows no grids and no I/O.
//!
//! Vertices are numbered from 0. A matcher keeps its buffers from one graph to the next, so it
//! allocates only when a graph is larger than any before. Neither matcher recurses.

mod adjacency;
mod bipartite;
mod blossom;
mod general;
mod greedy;

pub(crate) use adjacency::Adjacency;
pub use bipartite::{BipartiteMatcher, VertexCover};
pub use general::GeneralMatcher;

/// Stands for "no vertex".
const NONE: u32 = u32::MAX;

/// Makes `buffer` hold `len` copies of `value`, in the memory that it has.
#[inline]
pub(crate) fn refill<T: Clone>(buffer: &mut Vec<T>, len: usize, value: T) {
    buffer.clear();
    buffer.resize(len, value);
}
