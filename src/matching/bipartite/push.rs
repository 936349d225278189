//! Moving the free right vertices towards free left ones.

use std::hint::select_unpredictable;

use fearless_simd::{dispatch, prelude::*, u32x16};

use super::lists::{Block, Lists, Pace};
use super::node::{FAR, Node, State};
use crate::matching::{NONE, prefetch};
use crate::simd;

/// Where the labels came from.
#[derive(Clone, Copy)]
pub(super) enum Labels {
    /// From pushes alone. A vertex gives up once its neighbours' labels reach 32, since most such vertices
    /// cannot be matched at all.
    Guessed,
    /// From a search. Half of the vertices take the last of equal neighbours. If all took the first, they would
    /// crowd into the same few of the shortest paths.
    Searched,
}

/// Last to first, each `active` vertex takes its free neighbour with the highest number, and is replaced by
/// [`NONE`]. If near vertices have near numbers, that is the neighbour with the fewest chances left.
pub(super) fn match_greedily(lists: &dyn Lists, nodes: &[Node], active: &mut [u32], block: &mut Block) {
    for rights in active.rchunks_mut(Pace::of(lists).block_len) {
        rights.reverse();
        lists.copy(rights, block);
        for (right, list) in rights.iter_mut().zip(block.each()) {
            let offer = |&left: &u32| select_unpredictable(nodes[left as usize].get().mate == NONE, left + 1, 0);
            if let Some(left) = list.iter().map(offer).fold(0, u32::max).checked_sub(1) {
                nodes[left as usize].set(State { label: 1, mate: std::mem::replace(right, NONE) });
            }
        }
        rights.reverse();
    }
}

/// One thread's view of the graph.
#[derive(Clone, Copy)]
pub(super) struct Pusher<'a> {
    /// The right vertices' neighbours.
    pub(super) lists: &'a dyn Lists,
    pub(super) nodes: &'a [Node],
    /// Whether other threads are pushing too.
    pub(super) is_shared: bool,
    pub(super) labels: Labels,
}

impl Pusher<'_> {
    /// Pushes from the `active` vertices in turn, until none is left or over `budget` edges were scanned.
    /// Leaves the vertices that are then active, and [`NONE`] in the other places.
    pub(super) fn push(self, active: &mut [u32], budget: usize, block: &mut Block) {
        let (mut len, mut scanned) = (active.len(), 0);
        let pace = Pace::of(self.lists);
        while scanned <= budget && len > 0 {
            let (mut pushed, mut evicted) = (0, 0);
            while pushed < len {
                let indices = pace.next_block(self.lists, &active[..len], pushed);
                self.lists.copy(&active[indices.clone()], block);
                scanned += block.all().len();
                pushed = indices.end;
                let losers = &mut active[indices.clone()];
                if pace.has_long_lists() {
                    self.push_long_lists(losers, block);
                } else {
                    if pace.prefetches_vertices {
                        block.all().iter().for_each(|&left| prefetch(self.nodes, left));
                    }
                    losers.iter_mut().zip(block.each()).for_each(|(right, list)| *right = self.push_one(*right, list));
                }
                for index in indices {
                    let loser = active[index];
                    active[evicted] = loser;
                    evicted += usize::from(loser != NONE);
                }
            }
            len = evicted;
        }
        active[len..].fill(NONE);
    }

    /// Gives `right` its neighbour with the lowest label, and returns the vertex that is free instead, if any.
    #[inline(always)]
    fn push_one(self, right: u32, list: &[u32]) -> u32 {
        let spreads = matches!(self.labels, Labels::Searched);
        let prefers_last = u32::from(spreads & (right.wrapping_mul(0x9E37_79B1) > u32::MAX / 2));
        let (mut best, mut lowest, mut second) = (NONE, FAR, FAR);
        let mut compare = |&left: &u32| {
            // A list may repeat a neighbour.
            let label = select_unpredictable(left == best, FAR + 1, self.nodes[left as usize].get().label);
            second = second.min(label.max(lowest));
            best = select_unpredictable(label < lowest + prefers_last, left, best);
            lowest = lowest.min(label);
        };
        // Most lists of a general graph have four entries, and a fixed length unrolls the loop.
        match list.as_array::<4>() {
            Some(four) => four.iter().for_each(&mut compare),
            None => list.iter().for_each(&mut compare),
        }
        self.take(right, best, lowest, second)
    }

    /// Replaces each of a block's vertices as [`push_one`](Self::push_one) would, but compares 16 labels at a time.
    fn push_long_lists(self, rights: &mut [u32], block: &mut Block) {
        let listed = block.all().len();
        let Block { neighbours, ends, labels, .. } = block;
        labels.resize(neighbours.len(), 0);
        for (label, &left) in labels.iter_mut().zip(&neighbours[..listed]) {
            *label = self.nodes[left as usize].get().label;
        }
        dispatch!(simd::level(), simd => {
            let (lanes, far) = (u32x16::from_fn(simd, |lane| lane as u32), u32x16::splat(simd, FAR));
            let mut start = 0;
            for (right, &end) in rights.iter_mut().zip(&*ends) {
                // Each lane keeps its own lowest label, the neighbour that has it, and its second lowest.
                let (mut best, mut lowest, mut second) = (far, far, far);
                for at in (start..end as usize).step_by(16) {
                    let is_listed = (lanes + at as u32).simd_lt(end);
                    let label = is_listed.select(u32x16::from_slice(simd, &labels[at..at + 16]), far);
                    best = label.simd_lt(lowest).select(u32x16::from_slice(simd, &neighbours[at..at + 16]), best);
                    second = second.min(label.max(lowest));
                    lowest = lowest.min(label);
                }
                let least = lowest.reduce_min();
                // Among equal neighbours, the choice varies from vertex to vertex.
                let turn = right.wrapping_mul(0x9E37_79B1) >> 28;
                let lane = ((lowest.simd_eq(least).to_bitmask() as u16).rotate_right(turn).trailing_zeros() + turn) % 16;
                let (best, second) = (best[lane as usize], lanes.simd_eq(lane).select(second, lowest).reduce_min());
                // An earlier vertex of the block may have taken `best` since the labels were gathered.
                *right = if least >= FAR || self.nodes[best as usize].get().label == least {
                    self.take(*right, best, least, second)
                } else {
                    self.push_one(*right, &neighbours[start..end as usize])
                };
                start = end as usize;
            }
        });
    }

    /// Matches `right` to `best`, whose label was the `lowest`, and returns the vertex that is free instead, if any.
    #[inline(always)]
    fn take(self, right: u32, best: u32, lowest: u32, second: u32) -> u32 {
        let ceiling = match self.labels {
            Labels::Guessed => 32,
            Labels::Searched => FAR,
        };
        if lowest >= ceiling {
            return NONE;
        }
        // A path from `best` now has to leave through one of `right`'s other neighbours.
        let (node, taken) = (&self.nodes[best as usize], State { label: second + 1, mate: right });
        let loser = node.get().mate;
        if !self.is_shared {
            node.set(taken);
        } else if !node.replace(State { label: lowest, mate: loser }, taken) {
            // Another thread came first, so this vertex tries again.
            return right;
        }
        loser
    }
}
