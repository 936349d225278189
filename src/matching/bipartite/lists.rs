//! How the matcher reads a graph: the neighbours of a few vertices at a time.

use std::ops::Range;

use crate::matching::{Adjacency, PIECE, prefetch};

/// The neighbours of one side's vertices, whether stored or worked out on demand.
pub(crate) trait Lists: Sync {
    fn vertices(&self) -> usize;

    fn arcs(&self) -> usize;

    /// Starts loading where the lists of the `later` vertices are, and the lists of the `next`.
    fn prefetch(&self, later: &[u32], next: &[u32]);

    /// Calls [`Block::fill`] with the lists of these vertices.
    fn copy(&self, vertices: &[u32], block: &mut Block);

    /// The same for a search, so it may leave out neighbours that this block has had since the search began.
    fn copy_unseen(&self, vertices: &[u32], block: &mut Block) {
        self.copy(vertices, block);
    }

    /// About how many arcs a push could scan in the time of one search.
    fn search_cost(&self) -> usize {
        self.arcs() / 2
    }
}

/// The lists of a few vertices, end to end. A loop over them all has no branch to mispredict at each list's
/// end. Each thread has its own block, on cache lines of its own.
#[derive(Debug, Default)]
#[repr(align(128))]
pub(crate) struct Block {
    /// Goes on for at least [`PIECE`] entries past the last list, which mean nothing.
    pub(super) neighbours: Vec<u32>,
    /// Where each list ends in `neighbours`.
    pub(super) ends: Vec<u32>,
    /// The labels of the neighbours, when a push has gathered them.
    pub(super) labels: Vec<u32>,
    /// The lists' own notes on the neighbours that they have given in this search.
    pub(crate) seen: Vec<Lanes>,
}

/// A vector's words, on one cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(crate) struct Lanes(pub(crate) [u32; PIECE]);

impl Block {
    /// `write` puts a vertex's list at the start of a slice, and returns its length. That is at most what `most` says.
    /// The slice has [`PIECE`] more entries than that, which `write` may spoil.
    #[inline(always)]
    pub(crate) fn fill(
        &mut self,
        vertices: &[u32],
        most: impl Fn(u32) -> usize,
        mut write: impl FnMut(u32, &mut [u32]) -> usize,
    ) {
        self.ends.resize(vertices.len(), 0);
        let (mut at, mut out) = (0, &mut self.neighbours[..]);
        for (&vertex, end) in vertices.iter().zip(&mut self.ends[..]) {
            let needed = at + most(vertex) + PIECE;
            if out.len() < needed {
                self.neighbours.resize(needed + 64 * PIECE, 0);
                out = &mut self.neighbours;
            }
            at += write(vertex, &mut out[at..needed]);
            *end = at as u32;
        }
    }

    #[inline(always)]
    pub(super) fn all(&self) -> &[u32] {
        &self.neighbours[..self.ends.last().map_or(0, |&end| end as usize)]
    }

    #[inline(always)]
    pub(super) fn each(&self) -> impl Iterator<Item = &[u32]> {
        let (neighbours, mut start) = (&self.neighbours[..], 0);
        self.ends.iter().map(move |&end| &neighbours[std::mem::replace(&mut start, end as usize)..end as usize])
    }
}

/// Lists that are this long on average are worth handling in bulk.
pub(super) const LONG: usize = 8;

/// How to go through one graph's lists.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    pub(super) block_len: usize,
    /// Whether the lists outgrow the cache.
    prefetches: bool,
    /// Whether the vertices do too, and are not read in bulk, which would hide the wait.
    pub(super) prefetches_vertices: bool,
    /// The average length of a list.
    pub(super) degree: usize,
}

impl Pace {
    /// The indices of the block of `queue` that starts at `first`. On a large graph, the memory of the two blocks
    /// after it is asked for.
    #[inline]
    pub(super) fn next_block(self, lists: &dyn Lists, queue: &[u32], first: usize) -> Range<usize> {
        let bound = |blocks: usize| queue.len().min(first + blocks * self.block_len);
        if self.prefetches {
            // Nothing has asked for the first two blocks' memory.
            let ahead = |blocks: usize| &queue[if first == 0 { 0 } else { bound(blocks) }..bound(blocks + 1)];
            lists.prefetch(ahead(2), ahead(1));
        }
        first..bound(1)
    }

    pub(super) fn has_long_lists(self) -> bool {
        self.degree >= LONG
    }

    pub(super) fn of(lists: &dyn Lists) -> Self {
        let (degree, prefetches) = (lists.arcs() / lists.vertices().max(1), lists.arcs() > 1 << 18);
        let block_len = (2048 / degree.max(1)).clamp(1, if prefetches { 64 } else { 256 });
        let prefetches_vertices = prefetches && lists.vertices() > 1 << 16 && degree < LONG;
        Self { block_len, prefetches, prefetches_vertices, degree }
    }
}

impl Lists for Adjacency {
    fn vertices(&self) -> usize {
        Adjacency::vertices(self)
    }

    fn arcs(&self) -> usize {
        Adjacency::arcs(self)
    }

    fn prefetch(&self, later: &[u32], next: &[u32]) {
        later.iter().for_each(|&vertex| prefetch(&self.starts, vertex));
        next.iter().for_each(|&vertex| self.prefetch_list(vertex));
    }

    fn copy(&self, vertices: &[u32], block: &mut Block) {
        let (starts, targets) = (&self.starts[..], &self.targets[..]);
        let span = |vertex: u32| starts[vertex as usize] as usize..starts[vertex as usize + 1] as usize;
        block.fill(
            vertices,
            |vertex| span(vertex).end - span(vertex).start,
            |vertex, out| {
                let (Range { start, end }, mut done) = (span(vertex), 0);
                loop {
                    out[done..][..PIECE].copy_from_slice(&targets[start + done..][..PIECE]);
                    done += PIECE;
                    if done >= end - start {
                        return end - start;
                    }
                }
            },
        );
    }
}
