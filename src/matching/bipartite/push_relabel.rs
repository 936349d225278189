//! Push-relabel with double pushes (Goldberg and Kennedy, 1995).
//!
//! Each left vertex has a *label*, an estimate of its distance from a free left vertex. In a *push*, a free
//! right vertex takes its neighbour with the lowest label and evicts that neighbour's mate. A breadth-first
//! search makes the labels exact now and then, and its last run gives the minimum vertex cover. The two
//! sides swap roles when that pays. Threads share both steps on a large graph.

use super::lists::{Block, Lists};
use super::node::{FAR, Node, State};
use super::push::{Labels, Pusher, match_greedily};
use super::search::Search;
use crate::matching::{NONE, empty};
use crate::threads;

/// Swapping the sides forgets the labels, so the bound on the worst case needs an end to it.
const MOST_FLIPS: usize = 32;

/// The matcher without its graph. Call `reset`, perhaps `guess`, then `start`, `search` and `finish`. Only the last
/// reads the right side's lists, and only if `search` returned true, so an easy graph need not have them.
#[derive(Debug, Default)]
pub(crate) struct PushRelabel {
    rights: usize,
    nodes: Vec<Node>,
    /// The free right vertices that may yet be matched.
    active: Vec<u32>,
    search: Search,
    /// One for each thread that pushes.
    blocks: Vec<Block>,
    /// Whether one thread does all pushes.
    is_repeatable: bool,
}

/// The state in which [`PushRelabel::maximise`] leaves the matcher.
struct Ending {
    is_flipped: bool,
    /// Whether the labels are exact.
    is_searched: bool,
}

impl PushRelabel {
    /// The most bytes that it takes for each vertex of the larger side: 16 for the node, its mate and the active
    /// list, and 16 for a level of the search and the next, in vectors that double as they grow.
    pub(crate) const BYTES_A_VERTEX: usize = 32;

    /// A matcher that finds the same matching on any number of threads. They share only its searches.
    pub(crate) fn repeatable() -> Self {
        Self { is_repeatable: true, ..Self::default() }
    }

    pub(crate) fn lefts(&self) -> usize {
        self.nodes.len()
    }

    pub(crate) fn rights(&self) -> usize {
        self.rights
    }

    #[inline]
    pub(crate) fn mate(&self, left: u32) -> Option<u32> {
        Some(self.nodes[left as usize].get().mate).filter(|&mate| mate != NONE)
    }

    /// Whether `left` is in the minimum cover with the most left vertices.
    #[inline]
    pub(crate) fn covers_left(&self, left: u32) -> bool {
        self.nodes[left as usize].get().label >= FAR
    }

    /// Whether `right` is in that cover.
    pub(crate) fn covers_right(&self, right: u32) -> bool {
        self.search.has_reached(right)
    }

    /// Begins a graph. A push reads the right side's lists, so the sides are swapped until `start` returns.
    pub(crate) fn reset(&mut self, lefts: usize, rights: usize) {
        self.rights = lefts;
        // Either side may come to use these buffers.
        empty(&mut self.nodes, lefts.max(rights));
        self.nodes.resize_with(rights, || Node::new(State { label: 0, mate: NONE }));
        empty(&mut self.active, lefts.max(rights));
        self.active.extend(0..lefts as u32);
    }

    /// Matches two free neighbours, to begin with.
    #[inline(always)]
    pub(crate) fn guess(&mut self, left: u32, right: u32) {
        self.nodes[right as usize].set(State { label: 1, mate: left });
        self.active[left as usize] = NONE;
    }

    /// Makes a first matching. Returns false if it is surely maximum.
    pub(crate) fn start(&mut self, left: &dyn Lists) -> bool {
        self.blocks.resize_with(self.blocks.len().max(1), Block::default);
        self.drop_matched();
        match_greedily(left, &self.nodes, &mut self.active, &mut self.blocks[0]);
        self.drop_matched();
        let unmatched = self.active.len();
        // If the unmatched vertices far outnumber the free ones on the other side, most pushes would be wasted.
        if unmatched <= 2 * (self.nodes.len() - (self.rights - unmatched)) {
            self.push(left, Labels::Guessed);
        }
        self.flip(left.arcs());
        unmatched > 0
    }

    /// Makes the labels exact, and returns whether an augmenting path is left.
    pub(crate) fn search(&mut self, left: &dyn Lists) -> bool {
        self.search.run(left, &self.nodes, self.rights);
        self.active.retain(|&right| self.search.has_reached(right));
        !self.active.is_empty()
    }

    /// In place of `start`, `search` and `finish`, for a graph whose two sides have the same lists. Finds no cover.
    pub(crate) fn match_mirrored(&mut self, lists: &dyn Lists) {
        self.drop_matched();
        self.search(lists);
        self.maximise([lists; 2], 0);
    }

    /// Makes the matching maximum, and finds the cover.
    pub(crate) fn finish(&mut self, left: &dyn Lists, right: &dyn Lists) {
        let Ending { is_flipped, is_searched } = self.maximise([left, right], MOST_FLIPS);
        if is_flipped {
            self.flip(left.arcs());
        }
        if is_flipped || !is_searched {
            self.search(left);
        }
    }

    /// Alternates pushes and searches until no augmenting path is left.
    fn maximise(&mut self, sides: [&dyn Lists; 2], most_flips: usize) -> Ending {
        let mut flips = 0;
        while !self.active.is_empty() {
            let before = self.active.len();
            self.push(sides[1 - flips % 2], Labels::Searched);
            if self.active.is_empty() {
                return Ending { is_flipped: flips % 2 == 1, is_searched: false };
            }
            // Vertices that outnumber the free ones on the other side, or that all want the same few
            // neighbours, only outbid each other. From the other side, the same paths are usually easy.
            let is_stalled = self.active.len() > before - before / 8;
            if (is_stalled || before > self.search.sources) && flips < most_flips {
                self.flip(sides[0].arcs());
                flips += 1;
            }
            self.search(sides[flips % 2]);
        }
        Ending { is_flipped: flips % 2 == 1, is_searched: true }
    }

    /// Pushes for about as long as a search takes.
    /// Counting edges and not pushes keeps long lists from using up far more.
    fn push(&mut self, lists: &dyn Lists, labels: Labels) {
        let parts = if self.is_repeatable { 1 } else { threads::parts(lists.arcs(), self.active.len() / 8) };
        let pusher = Pusher { lists, nodes: &self.nodes, is_shared: parts > 1, labels };
        let (part_len, budget) = (self.active.len().div_ceil(parts).max(1), lists.search_cost() / parts);
        if parts > 1 {
            // Vertices with near numbers are near on the board, so the threads seldom want the same cache line.
            self.active.sort_unstable();
        }
        self.blocks.resize_with(self.blocks.len().max(parts), Block::default);
        let shares = self.active.chunks_mut(part_len).zip(&mut self.blocks);
        threads::for_each(shares, |(active, block)| pusher.push(active, budget, block));
        self.drop_matched();
    }

    fn drop_matched(&mut self) {
        self.active.retain(|&right| right != NONE);
    }

    /// Swaps the two sides. The labels mean nothing until the next search.
    fn flip(&mut self, edges: usize) {
        let lefts = self.nodes.len();
        let mates = self.search.invert(edges, &self.nodes, self.rights, &mut self.active);
        self.nodes.clear();
        self.nodes.extend(mates.map(|mate| Node::new(State { label: 0, mate })));
        self.rights = lefts;
    }
}
