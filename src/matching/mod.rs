//! Maximum matching in plain graphs, with certificates of optimality. Knows no grids and no I/O.
//!
//! Vertices are numbered from 0. A matcher keeps its buffers from one graph to the next, so it
//! seldom allocates for a small graph once it has seen a larger one. Neither matcher recurses.

mod adjacency;
mod bipartite;
mod blossom;
mod buffers;
mod fractional;
mod general;
mod greedy;
mod lists;

use adjacency::Adjacency;
pub(crate) use adjacency::PIECE;
pub use bipartite::{BipartiteMatcher, BipartiteMatching, VertexCover};
pub(crate) use bipartite::{Block, Lanes, Lists, PushRelabel};
pub(crate) use buffers::{empty, make_room, prefetch, refill};
pub use general::{GeneralMatcher, Matching};

/// Stands for "no vertex".
const NONE: u32 = u32::MAX;
