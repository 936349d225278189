//! Maximum matching in bipartite graphs.

mod lists;
mod matching;
mod node;
mod push;
mod push_relabel;
mod search;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub(crate) use lists::{Block, Lanes, Lists};
pub use matching::{BipartiteMatching, VertexCover};
pub(crate) use push_relabel::PushRelabel;

use super::Adjacency;
use crate::threads;

/// A reusable solver for maximum matching in bipartite graphs.
///
/// The worst case is O(V·E); a handful of passes over the edges is usual. Tested against petgraph and
/// by its certificates in `tests/library/bipartite.rs`.
///
/// Called inside a rayon pool, it shares a graph of over 2^18 edges among the pool's threads. Which
/// maximum matching is found may then vary from run to run.
///
/// ```
/// use gridmatch::matching::BipartiteMatcher;
///
/// let mut matcher = BipartiteMatcher::default();
/// let matching = matcher.solve(3, 3, &[(0, 0), (1, 0), (2, 1), (2, 2)]);
/// assert_eq!(matching.len(), 2);
/// let cover = matching.proof();
/// assert_eq!((cover.left, cover.right), (vec![2], vec![0]));
/// ```
#[derive(Debug, Default)]
pub struct BipartiteMatcher {
    /// The left vertices' neighbours. A caller in this crate may fill it and call `solve_loaded`.
    pub(crate) left: Adjacency,
    right: Adjacency,
    pub(crate) engine: PushRelabel,
}

impl BipartiteMatcher {
    /// Finds a maximum matching of the `(left, right)` edges.
    ///
    /// # Panics
    ///
    /// If an end is out of range, or if a side has 2^29 vertices or more.
    pub fn solve(&mut self, lefts: usize, rights: usize, edges: &[(u32, u32)]) -> BipartiteMatching<'_> {
        assert!(lefts.max(rights) < 1 << 29, "too many vertices");
        assert!(edges.iter().all(|&(_, right)| (right as usize) < rights), "an end is out of range");
        self.left.fill(lefts, edges.iter().copied());
        self.solve_loaded(rights);
        BipartiteMatching::new(self)
    }

    /// The right vertex that the last graph's vertex `left` is matched to.
    #[inline]
    pub(crate) fn mate(&self, left: u32) -> Option<u32> {
        self.engine.mate(left)
    }

    /// Matches the graph in `left`.
    pub(crate) fn solve_loaded(&mut self, rights: usize) {
        self.engine.reset(self.left.vertices(), rights);
        self.finish_loaded();
    }

    /// The same, once the engine has been reset and given its guesses.
    pub(crate) fn finish_loaded(&mut self) {
        let Self { left, right, engine } = self;
        let (may_grow, rights) = (AtomicBool::new(engine.start(left)), engine.rights());
        // Another thread starts on the right side's lists. If the search shows that no push is needed, it gives
        // up, and nothing reads them.
        let first_search = || may_grow.store(engine.search(left), Relaxed);
        threads::join(left.arcs(), first_search, || right.fill_reversed(rights, left, || may_grow.load(Relaxed)));
        engine.finish(left, right);
    }
}
