//! Maximum matching in any graph.
//!
//! A *leaf* is a vertex with one free neighbour. The leaves are matched first, and what is then left is the *core*.
//! That gets a greedy matching, which the blossom search completes. If the search is slow, a fractional matching
//! takes over most of its work.

use std::hint::select_unpredictable;

use super::blossom::Forest;
use super::greedy::KarpSipser;
use super::lists::Lists;
use super::{NONE, empty, fractional, make_room, refill};

/// A reusable solver for maximum matching in general graphs.
///
/// The worst case is O(V·E·log V); sparse graphs take close to linear time. Tested against petgraph
/// and by its certificates in `tests/library/matching.rs`.
///
/// ```
/// use gridmatch::matching::GeneralMatcher;
///
/// // Vertex 0 joins a triangle to two single vertices.
/// let edges = [(0, 1), (0, 2), (0, 3), (3, 4), (4, 5), (5, 3)];
/// let mut matcher = GeneralMatcher::default();
/// let matching = matcher.solve(6, &edges);
/// assert_eq!(matching.len(), 2);
/// // Without vertex 0 there are three odd components, so (6 + 1 - 3) / 2 edges is the most.
/// assert_eq!(matching.proof(), [0]);
/// ```
#[derive(Debug, Default)]
pub struct GeneralMatcher {
    mate: Vec<u32>,
    len: usize,
    /// The edges between free vertices.
    live: Vec<(u32, u32)>,
    /// One word for each vertex, for whichever step is running.
    scratch: Vec<u32>,
    /// The vertices that are left after the leaves. The search numbers them by their place here.
    core: Vec<u32>,
    core_mate: Vec<u32>,
    search: Search,
}

impl GeneralMatcher {
    /// Finds a maximum matching. Loops and repeated edges are allowed.
    ///
    /// # Panics
    ///
    /// If an end is out of range, or if there are 2^29 vertices or more.
    pub fn solve<'a>(&'a mut self, vertices: usize, edges: &'a [(u32, u32)]) -> Matching<'a> {
        self.len = self.maximise(vertices, edges);
        self.matching(edges)
    }

    /// The last matching again. `edges` are the ones last solved.
    pub(crate) fn matching<'a>(&'a self, edges: &'a [(u32, u32)]) -> Matching<'a> {
        Matching { mate: &self.mate, edges, len: self.len }
    }

    fn maximise(&mut self, vertices: usize, edges: &[(u32, u32)]) -> usize {
        assert!(vertices < 1 << 29, "too many vertices");
        if self.has_few_leaves(vertices, edges) {
            return self.search.run(vertices, edges, &mut self.mate);
        }
        self.start(vertices, edges);
        let mut size = 0;
        while !self.live.is_empty() {
            let before = self.live.len();
            size += self.match_leaves();
            self.drop_dead_edges();
            // Stopping once a round gains little keeps the total linear, even on a long path.
            if self.live.len() * 8 > before * 7 {
                return size + self.match_core();
            }
        }
        size
    }

    /// Frees every buffer that the last matching does not need.
    pub(crate) fn shrink(&mut self) {
        *self = Self { mate: std::mem::take(&mut self.mate), len: self.len, ..Self::default() };
    }

    /// The most bytes that a new matcher takes on a sparse graph of this size, or that its proof then takes.
    ///
    /// The blocked edges and the long lists have no useful bound in theory, so the figures for them are measured.
    pub(crate) fn memory_needed(vertices: usize, edges: usize, with_proof: bool) -> usize {
        // The search starts only when few leaves are left, so it has hardly more vertices than edges.
        let searched = if with_proof && edges > 0 { vertices } else { vertices.min(edges + edges / 7) };
        8 * vertices + 40 * searched + 24 * edges
    }

    /// Tries a round on a sample of a large graph, which tells whether a whole round would be wasted.
    fn has_few_leaves(&mut self, vertices: usize, edges: &[(u32, u32)]) -> bool {
        if edges.len() < vertices.max(1 << 15) {
            return false;
        }
        let sample = &edges[edges.len() / 2..][..edges.len() / 16];
        self.start(vertices, sample);
        self.match_leaves();
        self.drop_dead_edges();
        self.live.len() * 4 > sample.len() * 3
    }

    #[inline]
    fn start(&mut self, vertices: usize, edges: &[(u32, u32)]) {
        refill(&mut self.mate, vertices, NONE);
        make_room(&mut self.scratch, vertices);
        empty(&mut self.live, edges.len());
        self.live.extend_from_slice(edges);
        self.drop_dead_edges();
    }

    /// Keeps the edges between two free vertices, and notes one neighbour of each end in `scratch`.
    fn drop_dead_edges(&mut self) {
        let (mate, neighbour, live) = (&self.mate[..], &mut self.scratch[..], &mut self.live[..]);
        let mut kept = 0;
        for index in 0..live.len() {
            let (a, b) = live[index];
            live[kept] = (a, b);
            kept += usize::from((mate[a as usize] & mate[b as usize] == NONE) & (a != b));
        }
        for &(a, b) in &live[..kept] {
            neighbour[a as usize] = b;
            neighbour[b as usize] = a;
        }
        self.live.truncate(kept);
    }

    /// Matches leaves to their only neighbours, which some maximum matching also does. It works on
    /// the edge list without branches, and most boards need nothing else.
    fn match_leaves(&mut self) -> usize {
        let (mate, only) = (&mut self.mate[..], &mut self.scratch[..]);
        for &(a, b) in &self.live {
            only[a as usize] = select_unpredictable(only[a as usize] == b, b, NONE);
            only[b as usize] = select_unpredictable(only[b as usize] == a, a, NONE);
        }
        let mut matched = 0;
        for &(a, b) in &self.live {
            let (mate_a, mate_b) = (mate[a as usize], mate[b as usize]);
            let take = (mate_a & mate_b == NONE) & (only[a as usize] & only[b as usize] != NONE);
            mate[a as usize] = select_unpredictable(take, b, mate_a);
            mate[b as usize] = select_unpredictable(take, a, mate_b);
            matched += usize::from(take);
        }
        matched
    }

    /// Numbers the ends of the live edges afresh, so that the search sees no others.
    fn match_core(&mut self) -> usize {
        let place = &mut self.scratch;
        for &(a, b) in &self.live {
            (place[a as usize], place[b as usize]) = (NONE, NONE);
        }
        self.core.clear();
        for end in self.live.iter_mut().flat_map(|(a, b)| [a, b]) {
            if place[*end as usize] == NONE {
                place[*end as usize] = self.core.len() as u32;
                self.core.push(*end);
            }
            *end = place[*end as usize];
        }
        let size = self.search.run(self.core.len(), &self.live, &mut self.core_mate);
        for (&vertex, &mate) in self.core.iter().zip(&self.core_mate).filter(|(_, mate)| **mate != NONE) {
            self.mate[vertex as usize] = self.core[mate as usize];
        }
        size
    }
}

/// The steps that work on lists of neighbours.
#[derive(Debug, Default)]
struct Search {
    graph: Lists,
    greedy: KarpSipser,
    forest: Forest,
}

impl Search {
    /// Fills `mate` with a maximum matching, and returns its size.
    fn run(&mut self, vertices: usize, edges: &[(u32, u32)], mate: &mut Vec<u32>) -> usize {
        let Self { graph, greedy, forest } = self;
        graph.fill(vertices, edges);
        greedy.run(graph, mate);
        forest.plant(graph, mate);
        // The forest is the quickest way to short paths, and gets the time of about one round of the fractional step.
        // It gets more where odd cycles abound, as that step would leave those to it anyway.
        let budget = vertices / 4 + 2048;
        let is_maximum = forest.search(graph, mate, budget)
            || forest.blossoms > budget / 8 && forest.search(graph, mate, 8 * budget);
        if !is_maximum {
            *forest = Forest::default();
            if !fractional::enlarge(graph, mate) {
                forest.maximise(graph, mate);
            }
        }
        mate.iter().filter(|&&mate| mate != NONE).count() / 2
    }
}

/// A maximum matching. It borrows its matcher, so it cannot be used once that has gone on to another graph.
#[derive(Clone, Copy, Debug)]
pub struct Matching<'a> {
    mate: &'a [u32],
    edges: &'a [(u32, u32)],
    len: usize,
}

impl<'a> Matching<'a> {
    /// The number of matched pairs.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether no vertex is matched.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The vertex that `vertex` is matched to. Panics if `vertex` is out of range.
    #[inline]
    pub fn mate(&self, vertex: u32) -> Option<u32> {
        Some(self.mate[vertex as usize]).filter(|&mate| mate != NONE)
    }

    /// The matched pairs in order, each with its lower vertex first.
    pub fn pairs(&self) -> impl Iterator<Item = (u32, u32)> + use<'a> {
        (0..).zip(self.mate.iter().copied()).filter(|&(vertex, mate)| vertex < mate && mate != NONE)
    }

    /// The certificate that no matching is larger: a set U of vertices, in order, such that this one has
    /// (V + |U| − odd components of G − U) / 2 pairs. By the Tutte–Berge formula, none has more.
    pub fn proof(&self) -> Vec<u32> {
        if self.is_empty() {
            return Vec::new();
        }
        let (mut graph, mut forest, mut mate) = (Lists::default(), Forest::default(), self.mate.to_vec());
        graph.fill(mate.len(), self.edges);
        forest.maximise(&graph, &mut mate);
        forest.barrier(&graph, &mut mate).collect()
    }
}
