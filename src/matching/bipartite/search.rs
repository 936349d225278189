//! The breadth-first search from the free left vertices, which makes the labels exact.
//!
//! Threads share each wide level. Each keeps to its own range of vertices, so that the cache lines stay with it.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::node::{FAR, Node, State};
use crate::matching::{Adjacency, NONE, prefetch};
use crate::threads;

const REACHED: u32 = NONE - 1;

/// The vertices that are handled at a time.
const BLOCK: usize = 256;

/// A list of this many edges is scanned where it lies.
const LONG: usize = 64;

/// The least work, in edges, that is worth handing to another thread.
const LEAST_SHARE: usize = 1 << 13;

#[derive(Debug, Default)]
pub(super) struct Search {
    /// Each right vertex's mate, until the search reaches it and leaves [`REACHED`].
    mates: Vec<AtomicU32>,
    /// The left vertices at the current depth.
    level: Vec<u32>,
    scouts: Vec<Scout>,
    /// How many left vertices were free.
    pub(super) sources: usize,
}

/// One thread's buffers, on cache lines of their own.
#[derive(Debug, Default)]
#[repr(align(128))]
struct Scout {
    own: Sieve,
    neighbours: Vec<u32>,
    /// Its part of the next level.
    found: Sieve,
}

/// A list that grows by the candidates that pass a test, with no branch on the outcome.
#[derive(Debug, Default)]
struct Sieve {
    buffer: Vec<u32>,
    len: usize,
}

impl Sieve {
    #[inline(always)]
    fn extend(&mut self, candidates: impl ExactSizeIterator<Item = (u32, bool)>) {
        if self.buffer.len() < self.len + candidates.len() {
            self.buffer.resize(self.len + candidates.len(), 0);
        }
        let (buffer, mut len) = (&mut self.buffer[..], self.len);
        for (candidate, passes) in candidates {
            buffer[len] = candidate;
            len += usize::from(passes);
        }
        self.len = len;
    }

    /// Empties the list, and returns what it held.
    #[inline(always)]
    fn take(&mut self) -> &[u32] {
        &self.buffer[..std::mem::take(&mut self.len)]
    }
}

impl Search {
    pub(super) fn has_reached(&self, right: u32) -> bool {
        self.mates[right as usize].load(Relaxed) == REACHED
    }

    /// Returns the mate of each right vertex, and gives `free` the left vertices that have none. Spoils the labels.
    pub(super) fn invert(
        &mut self,
        edges: usize,
        nodes: &[Node],
        rights: usize,
        free: &mut Vec<u32>,
    ) -> impl Iterator<Item = u32> + use<'_> {
        self.start(edges, nodes, rights);
        free.clone_from(&self.level);
        self.mates[..rights].iter().map(|mate| mate.load(Relaxed))
    }

    /// Labels each left vertex with its distance from a free one. `lists` are the left vertices' neighbours.
    pub(super) fn run(&mut self, lists: &Adjacency, nodes: &[Node], rights: usize) {
        self.start(lists.arcs(), nodes, rights);
        self.sources = self.level.len();
        // A vertex costs about as much as four of its edges.
        let cost = 4 + lists.arcs() / nodes.len().max(1);
        let mut depth = 0;
        while !self.level.is_empty() {
            let parts = threads::parts(lists.arcs(), self.level.len() * cost / LEAST_SHARE);
            self.next_level(parts, nodes.len(), |scout, range, level, mates| {
                if parts == 1 {
                    return scout.expand(level, depth, lists, nodes, mates);
                }
                let mut own = std::mem::take(&mut scout.own);
                own.extend(level.iter().map(|&left| (left, range.contains(&left))));
                scout.expand(own.take(), depth, lists, nodes, mates);
                scout.own = own;
            });
            depth += 1;
        }
    }

    /// Notes the mates, makes every label [`FAR`], and puts the free left vertices in the first level.
    fn start(&mut self, edges: usize, nodes: &[Node], rights: usize) {
        // The entry past the last vertex takes the writes of those that have no mate.
        self.mates.clear();
        self.mates.resize_with(rights + 1, || NONE.into());
        self.next_level(threads::parts(edges, nodes.len() / 4 / LEAST_SHARE), nodes.len(), |scout, range, _, mates| {
            for first in range.clone().step_by(BLOCK) {
                scout.found.extend((first..range.end.min(first + BLOCK as u32)).map(|left| {
                    let mate = nodes[left as usize].get().mate;
                    nodes[left as usize].set(State { label: FAR, mate });
                    mates[rights.min(mate as usize)].store(left, Relaxed);
                    (left, mate == NONE)
                }));
            }
        });
    }

    /// Sends a scout to each of `parts` ranges of the left vertices. What they find becomes the level.
    #[inline(always)]
    fn next_level(
        &mut self,
        parts: usize,
        lefts: usize,
        visit: impl Fn(&mut Scout, Range<u32>, &[u32], &[AtomicU32]) + Sync,
    ) {
        self.scouts.resize_with(parts.max(self.scouts.len()), Scout::default);
        let bound = |part: usize| (lefts as u64 * part as u64 / parts as u64) as u32;
        threads::for_each(self.scouts[..parts].iter_mut().enumerate(), |(part, scout)| {
            visit(scout, bound(part)..bound(part + 1), &self.level, &self.mates);
        });
        self.level.clear();
        self.scouts[..parts].iter_mut().for_each(|scout| self.level.extend_from_slice(scout.found.take()));
    }
}

impl Scout {
    /// Labels some vertices, and finds the mates of their neighbours. Two threads may both find a vertex, which
    /// does no harm. Copying some lists end to end first leaves loops with no unpredictable branch.
    fn expand(&mut self, level: &[u32], depth: u32, lists: &Adjacency, nodes: &[Node], mates: &[AtomicU32]) {
        let reach = |&right: &u32| {
            let mate = mates[right as usize].load(Relaxed);
            mates[right as usize].store(REACHED, Relaxed);
            (mate, mate < REACHED)
        };
        // On a large graph, each step's memory is asked for one short block ahead of it.
        let is_large = lists.outgrows_cache();
        let block_len = if is_large { BLOCK / 8 } else { BLOCK };
        for (index, block) in level.chunks(block_len).enumerate() {
            if is_large {
                let bound = |blocks: usize| level.len().min((index + blocks) * block_len);
                let ahead = |blocks: usize| &level[if index == 0 { 0 } else { bound(blocks) }..bound(blocks + 1)];
                for &left in ahead(2) {
                    prefetch(&lists.starts, left);
                    prefetch(nodes, left);
                }
                ahead(1).iter().for_each(|&left| lists.prefetch_list(left));
            }
            let mut listed = 0;
            for &left in block {
                let node = &nodes[left as usize];
                node.set(State { label: depth, ..node.get() });
                if lists.of(left).len() < LONG {
                    listed += lists.copy_list(left, &mut self.neighbours, listed);
                    continue;
                }
                // Few of a long list are new, and a write to each would take its cache line from the other threads.
                for right in lists.of(left).iter().filter(|&&right| mates[right as usize].load(Relaxed) != REACHED) {
                    self.found.extend(std::iter::once(reach(right)));
                }
            }
            if is_large {
                self.neighbours[..listed].iter().for_each(|&right| prefetch(mates, right));
            }
            self.found.extend(self.neighbours[..listed].iter().map(reach));
        }
    }
}
