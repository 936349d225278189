//! Moving the free right vertices towards free left ones.

use std::hint::select_unpredictable;

use super::node::{FAR, Node, State};
use crate::matching::{Adjacency, NONE, prefetch};

/// Where the labels came from.
#[derive(Clone, Copy)]
pub(super) enum Labels {
    /// From pushes alone. A vertex gives up at a low label, since most that get there have no chance at all.
    Guessed,
    /// From a search. Half of the vertices take the last of equal neighbours. If all took the first, they would
    /// crowd into the same few of the shortest paths.
    Searched,
}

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
    pub(super) labels: Labels,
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
        let (ceiling, spreads) = match self.labels {
            Labels::Guessed => (32, false),
            Labels::Searched => (FAR, true),
        };
        let mut evicted = 0;
        for index in 0..active.len() {
            self.lists.prefetch_ahead(|ahead| active.get(index + ahead), |left| prefetch(self.nodes, left));
            let right = active[index];
            let prefers_last = u32::from(spreads & (right.wrapping_mul(0x9E37_79B1) > u32::MAX / 2));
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
                    // Another thread came first, so this vertex tries again.
                    loser = right;
                }
                active[evicted] = loser;
                evicted += usize::from(loser != NONE);
            }
        }
        evicted
    }
}
