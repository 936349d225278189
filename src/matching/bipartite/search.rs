//! The breadth-first search from the free left vertices, which makes the labels exact.
//!
//! Threads share each wide level. Each keeps to its own range of vertices, so that the cache lines stay with it.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::lists::{Block, LONG, Lists, Pace};
use super::node::{FAR, Node, State};
use crate::matching::{NONE, empty, prefetch};
use crate::threads;

const REACHED: u32 = NONE - 1;

/// The vertices that are sieved at a time, which bounds the room that a [`Sieve`] keeps spare.
const BLOCK: usize = 256;

/// The least work, in edges, that is worth handing to another thread.
const LEAST_SHARE: usize = 1 << 12;

#[derive(Debug, Default)]
pub(super) struct Search {
    /// Each right vertex's mate, until the search reaches it and leaves [`REACHED`].
    mates: Vec<AtomicU32>,
    /// The left vertices at the current depth.
    level: Vec<u32>,
    workers: Vec<Worker>,
    /// How many left vertices were free.
    pub(super) sources: usize,
}

/// One thread's buffers, on cache lines of their own.
#[derive(Debug, Default)]
#[repr(align(128))]
struct Worker {
    /// The part of the current level that is in its range.
    own: Sieve,
    block: Block,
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
    pub(super) fn run(&mut self, lists: &dyn Lists, nodes: &[Node], rights: usize) {
        self.start(lists.arcs(), nodes, rights);
        self.sources = self.level.len();
        self.workers.iter_mut().for_each(|worker| worker.block.seen.clear());
        // A vertex costs about as much as four of its edges.
        let pace = Pace::of(lists);
        let cost = 4 + pace.degree;
        let mut depth = 0;
        while !self.level.is_empty() {
            let parts = threads::parts(lists.arcs(), self.level.len() * cost / LEAST_SHARE);
            self.next_level(parts, nodes.len(), |worker, range, level, mates| {
                if parts == 1 {
                    return worker.expand(level, depth, lists, pace, nodes, mates);
                }
                let mut own = std::mem::take(&mut worker.own);
                for some in level.chunks(BLOCK) {
                    own.extend(some.iter().map(|&left| (left, range.contains(&left))));
                }
                worker.expand(own.take(), depth, lists, pace, nodes, mates);
                worker.own = own;
            });
            depth += 1;
        }
    }

    /// Notes the mates, makes every label [`FAR`], and puts the free left vertices in the first level.
    fn start(&mut self, edges: usize, nodes: &[Node], rights: usize) {
        // The entry past the last vertex takes the writes of those that have no mate.
        empty(&mut self.mates, rights.max(nodes.len()) + 1);
        self.mates.resize_with(rights + 1, || NONE.into());
        self.next_level(
            threads::parts(edges, nodes.len() / 4 / LEAST_SHARE),
            nodes.len(),
            |worker, range, _, mates| {
                for first in range.clone().step_by(BLOCK) {
                    worker.found.extend((first..range.end.min(first + BLOCK as u32)).map(|left| {
                        let mate = nodes[left as usize].get().mate;
                        nodes[left as usize].set(State { label: FAR, mate });
                        mates[rights.min(mate as usize)].store(left, Relaxed);
                        (left, mate == NONE)
                    }));
                }
            },
        );
    }

    /// Gives each of `parts` ranges of the left vertices to a worker. What they find becomes the level.
    #[inline(always)]
    fn next_level(
        &mut self,
        parts: usize,
        lefts: usize,
        visit: impl Fn(&mut Worker, Range<u32>, &[u32], &[AtomicU32]) + Sync,
    ) {
        self.workers.resize_with(parts.max(self.workers.len()), Worker::default);
        let bound = |part: usize| (lefts as u64 * part as u64 / parts as u64) as u32;
        threads::for_each(self.workers[..parts].iter_mut().enumerate(), |(part, worker)| {
            visit(worker, bound(part)..bound(part + 1), &self.level, &self.mates);
        });
        self.level.clear();
        self.workers[..parts].iter_mut().for_each(|worker| self.level.extend_from_slice(worker.found.take()));
    }
}

impl Worker {
    /// Labels some vertices, and finds the mates of their neighbours. Two threads may both find a vertex, which
    /// does no harm.
    fn expand(
        &mut self,
        level: &[u32],
        depth: u32,
        lists: &dyn Lists,
        pace: Pace,
        nodes: &[Node],
        mates: &[AtomicU32],
    ) {
        let reach = |&right: &u32| {
            let mate = mates[right as usize].load(Relaxed);
            mates[right as usize].store(REACHED, Relaxed);
            (mate, mate < REACHED)
        };
        let mut done = 0;
        while done < level.len() {
            let indices = pace.next_block(lists, level, done);
            lists.copy_unseen(&level[indices.clone()], &mut self.block);
            done = indices.end;
            let neighbours = self.block.all();
            level[indices.clone()].iter().for_each(|&left| prefetch(nodes, left));
            if pace.prefetches_vertices {
                neighbours.iter().for_each(|&right| prefetch(mates, right));
            }
            if neighbours.len() < LONG * indices.len() {
                self.found.extend(neighbours.iter().map(reach));
            } else {
                // Few of a long list are new. Testing 64 at a time spares the others a write and a branch.
                let (chunks, rest) = neighbours.as_chunks::<64>();
                for chunk in chunks {
                    let is_new = |&right: &u32| u64::from(mates[right as usize].load(Relaxed) != REACHED);
                    let mut new = chunk.iter().rfold(0, |new, right| 2 * new + is_new(right));
                    self.found.extend((0..new.count_ones()).map(|_| {
                        let index = new.trailing_zeros() as usize;
                        new &= new - 1;
                        reach(&chunk[index % 64])
                    }));
                }
                self.found.extend(rest.iter().map(reach));
            }
            for &left in &level[indices] {
                let node = &nodes[left as usize];
                node.set(State { label: depth, ..node.get() });
            }
        }
    }
}
