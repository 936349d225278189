//! Moving the free right vertices towards free left ones.

use std::hint::select_unpredictable;

use super::node::{FAR, Node, State};
use crate::matching::{Adjacency, NONE, prefetch};

/// One thread's view of the graph.
#[derive(Clone, Copy)]
pub(super) struct Pusher<'a> {
    /// The right vertices' neighbours.
    pub(super) lists: &'a Adjacency,
    pub(super) nodes: &'a [Node],
    /// Whether other threads are pushing too.
    pub(super) is_shared: bool,
    /// A right vertex gives up when no neighbour has a lower label.
    pub(super) ceiling: u32,
}

impl Pusher<'_> {
    /// Each right vertex takes its last free neighbour, and `active` gets those that find none.
    pub(super) fn match_greedily(self, active: &mut Vec<u32>) {
        // This many are tried with no branch, which is usually enough.
        const TRIES: usize = 4;
        let spare = Node::new(State { label: 0, mate: NONE });
        active.clear();
        for right in 0..self.lists.vertices() as u32 {
            let (list, is_free) = (self.lists.of(right), |left: u32| self.nodes[left as usize].get().mate == NONE);
            if list.is_empty() {
                continue;
            }
            let tries = (1..=TRIES).rev().map(|back| list[list.len().saturating_sub(back)]);
            let mut found = tries.fold(NONE, |found, left| select_unpredictable(is_free(left), left, found));
            if (found == NONE) & (list.len() > TRIES) {
                found = list.iter().copied().rfind(|&left| is_free(left)).unwrap_or(NONE);
            }
            self.nodes.get(found as usize).unwrap_or(&spare).set(State { label: 1, mate: right });
            active.push(right);
            active.truncate(active.len() - usize::from(found != NONE));
        }
    }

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
        let mut evicted = 0;
        for index in 0..active.len() {
            self.lists.prefetch_ahead(|ahead| active.get(index + ahead), |left| prefetch(self.nodes, left));
            let right = active[index];
            let (mut best, mut lowest, mut second) = (0, FAR, FAR);
            for &left in self.lists.of(right) {
                let label = self.nodes[left as usize].get().label;
                second = second.min(label.max(lowest));
                best = select_unpredictable(label < lowest, left, best);
                lowest = lowest.min(label);
            }
            if lowest < self.ceiling {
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
