//! Moving the free right vertices towards free left ones.

use std::hint::select_unpredictable;

use super::node::{FAR, Node, State};
use crate::matching::{Adjacency, NONE, prefetch};

/// Before the first search, a vertex gives up at this label. Most that get there have no chance at all.
const BLIND_CEILING: u32 = 32;

/// Each right vertex takes its first free neighbour, and `active` gets those that find none.
pub(super) fn match_greedily(lists: &Adjacency, nodes: &[Node], active: &mut Vec<u32>) {
    active.clear();
    for right in 0..lists.vertices() as u32 {
        match lists.of(right).iter().map(|&left| &nodes[left as usize]).find(|node| node.get().mate == NONE) {
            Some(node) => node.set(State { label: 1, mate: right }),
            None => active.push(right),
        }
    }
}

/// One thread's view of the graph.
#[derive(Clone, Copy)]
pub(super) struct Pusher<'a> {
    /// The right vertices' neighbours.
    pub(super) lists: &'a Adjacency,
    pub(super) nodes: &'a [Node],
    /// Whether other threads are pushing too.
    pub(super) is_shared: bool,
    /// Whether a search has set the labels.
    pub(super) is_guided: bool,
}

impl Pusher<'_> {
    /// Pushes from the `active` vertices in turn, until none is left or over `budget` edges were scanned.
    /// Leaves the vertices that are then active, and [`NONE`] in the other places.
    pub(super) fn push(self, active: &mut [u32], budget: usize) {
        let (mut len, mut scanned) = (active.len(), 0);
        while scanned <= budget && len > 0 {
            len = self.push_each(&mut active[..len], &mut scanned);
        }
        active[len..].fill(NONE);
    }

    /// Moves the evicted mates to the front of `active`, and returns their number.
    #[inline(always)]
    fn push_each(self, active: &mut [u32], scanned: &mut usize) -> usize {
        let (ceiling, mut evicted) = (if self.is_guided { FAR } else { BLIND_CEILING }, 0);
        for index in 0..active.len() {
            self.lists.prefetch_ahead(|ahead| active.get(index + ahead), |left| prefetch(self.nodes, left));
            let right = active[index];
            // Half of the vertices take the last of equal neighbours. If all took the first, they would crowd
            // into the same few of the shortest paths.
            let prefers_last = right.wrapping_mul(0x9E37_79B1) >> 31 & u32::from(self.is_guided);
            let (mut best, mut lowest, mut second) = (0, FAR, FAR);
            for &left in self.lists.of(right) {
                let label = self.nodes[left as usize].get().label;
                second = second.min(label.max(lowest));
                best = select_unpredictable(label < lowest + prefers_last, left, best);
                lowest = lowest.min(label);
            }
            if lowest < ceiling {
                *scanned += self.lists.of(right).len();
                // A path from `best` now has to leave through one of `right`'s other neighbours.
                let (node, taken) = (&self.nodes[best as usize], State { label: second + 1, mate: right });
                let mut loser = node.get().mate;
                if !self.is_shared {
                    node.set(taken);
                } else if !node.replace(State { label: lowest, mate: loser }, taken) {
                    loser = right;
                }
                active[evicted] = loser;
                evicted += usize::from(loser != NONE);
            }
        }
        evicted
    }
}
