//! Bipartite matching by push-relabel with double pushes (Goldberg and Kennedy, 1995).
//!
//! A free right vertex takes its neighbour with the lowest label and evicts that neighbour's mate. A
//! breadth-first search makes the labels exact now and then, and its last run gives the minimum vertex
//! cover. The two sides swap roles when that pays. Threads share both steps on a large graph.

mod matching;
mod node;
mod push;
mod search;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub use matching::{BipartiteMatching, VertexCover};
use node::{FAR, Node, State};
use push::{Labels, Pusher, match_greedily};
use search::Search;

use super::{Adjacency, NONE};
use crate::threads;

/// Swapping the sides forgets the labels, so the bound on the worst case needs an end to it.
const MOST_FLIPS: usize = 32;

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
    rights: usize,
    nodes: Vec<Node>,
    /// The free right vertices that may yet be matched.
    active: Vec<u32>,
    search: Search,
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
        Some(self.nodes[left as usize].get().mate).filter(|&mate| mate != NONE)
    }

    /// Whether `left` is in the last graph's [`VertexCover`].
    #[inline]
    pub(crate) fn covers_left(&self, left: u32) -> bool {
        self.nodes[left as usize].get().label >= FAR
    }

    pub(crate) fn solve_loaded(&mut self, rights: usize) {
        let may_grow = AtomicBool::new(self.match_from_the_left(rights));
        // Another thread starts on the right side's lists. If the search shows that no push is needed, it gives
        // up, and nothing reads them.
        let Self { left, right, nodes, active, search, .. } = self;
        let first_search = || {
            search.run(left, nodes, rights);
            may_grow.store(active.iter().any(|&right| search.has_reached(right)), Relaxed);
        };
        threads::join(left.arcs(), first_search, || right.fill_reversed(rights, left, || may_grow.load(Relaxed)));
        self.push_and_search();
    }

    /// Makes a first matching from the given lists alone, which is all that an easy graph needs. Pushes read
    /// the right side's lists, so the sides are swapped meanwhile. Returns false if it is surely maximum.
    fn match_from_the_left(&mut self, rights: usize) -> bool {
        std::mem::swap(&mut self.left, &mut self.right);
        self.rights = self.right.vertices();
        self.nodes.clear();
        self.nodes.resize_with(rights, || Node::new(State { label: 0, mate: NONE }));
        match_greedily(&self.right, &self.nodes, &mut self.active);
        let unmatched = self.active.len();
        // When far more are left than have a free vertex to go to, only a search can tell which have a chance.
        if unmatched <= 2 * (self.nodes.len() - (self.rights - unmatched)) {
            self.push(Labels::Guessed, 1);
            // So few are left only in a very regular graph, where pushing on often finishes the job.
            if self.active.len() <= self.rights / 32 {
                self.push(Labels::Guessed, 6);
            }
        }
        self.flip();
        unmatched > 0
    }

    /// Alternates the two until no augmenting path is left. Starts just after a search.
    fn push_and_search(&mut self) {
        let mut flips = 0;
        loop {
            self.active.retain(|&right| self.search.has_reached(right));
            let before = self.active.len();
            if before == 0 {
                break;
            }
            self.push(Labels::Searched, 1);
            // Vertices that outnumber the free ones on the other side, or that all want the same few
            // neighbours, only outbid each other. From the other side, the same paths are usually easy.
            let is_stalled = self.active.len() > before - before / 8;
            let is_crowded = before > self.search.sources && !self.active.is_empty();
            if (is_stalled || is_crowded) && flips < MOST_FLIPS {
                self.flip();
                flips += 1;
            }
            if flips % 2 == 1 && self.active.is_empty() {
                break;
            }
            self.search.run(&self.left, &self.nodes, self.rights);
        }
        // The last search is for the cover, which needs the sides as they were given.
        if flips % 2 == 1 {
            self.flip();
            self.search.run(&self.left, &self.nodes, self.rights);
        }
    }

    /// A spell scans a third of the edges, which takes about as long as a search. Counting edges and not
    /// pushes keeps long lists from using up far more.
    fn push(&mut self, labels: Labels, spells: usize) {
        let parts = threads::parts(self.right.arcs(), self.active.len() / 8);
        let pusher = Pusher { lists: &self.right, nodes: &self.nodes, is_shared: parts > 1, labels };
        let (part_len, budget) = (self.active.len().div_ceil(parts).max(1), self.right.arcs() / 3 * spells / parts);
        if parts > 1 {
            // Vertices with near numbers are near on the board, so the threads seldom want the same cache line.
            self.active.sort_unstable();
        }
        threads::for_each(self.active.chunks_mut(part_len), |active| pusher.push(active, budget));
        self.active.retain(|&right| right != NONE);
    }

    /// Swaps the two sides. The labels mean nothing until the next search.
    fn flip(&mut self) {
        let lefts = self.nodes.len();
        let mates = self.search.invert(self.right.arcs(), &self.nodes, self.rights, &mut self.active);
        self.nodes.clear();
        self.nodes.extend(mates.map(|mate| Node::new(State { label: 0, mate })));
        self.rights = lefts;
        std::mem::swap(&mut self.left, &mut self.right);
    }
}
