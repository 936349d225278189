//! Finding many long augmenting paths at once, by ignoring odd cycles.
//!
//! The blossom search drops two whole trees for each path that it finds, which is slow when the paths are long and
//! run side by side. So each vertex is split into a left and a right copy, with an edge from each copy to the other
//! copies of its neighbours. That graph is bipartite, and push-relabel matches it in a few passes: see
//! [`bipartite`](super::bipartite) for the method. This version needs only one set of lists, as both sides have the
//! same, and it is about three times as fast on short ones.
//!
//! Following each left copy to its mate then gives paths and cycles in the real graph: a *fractional* matching, with
//! half of each of their edges. Every other edge of them makes a real one. Only an odd cycle loses anything by that.

use std::hint::select_unpredictable;
use std::mem::replace;

use super::lists::{Lists, SHORT};
use super::{NONE, prefetch};

/// The label of a left copy from which no alternating path leads to a free one.
const FAR: u32 = u32::MAX / 2;

/// After this many rounds the blossom search takes over, so its bound on the worst case still holds.
const MOST_ROUNDS: usize = 100;

/// The vertices whose memory is asked for together.
const BLOCK: usize = 64;

#[derive(Clone, Copy)]
struct Left {
    /// A right copy, or the dummy.
    mate: u32,
    /// At most the number of matched edges on an alternating path from here to a free left copy.
    label: u32,
}

struct Copies<'a> {
    graph: &'a Lists,
    lefts: Vec<Left>,
    /// Each right copy's mate, or the dummy. Only [`invert`](Self::invert) brings it up to date.
    rights: Vec<u32>,
}

/// Enlarges the matching `mate`, and returns whether it is now surely maximum.
pub(super) fn enlarge(graph: &Lists, mate: &mut [u32]) -> bool {
    let dummy = mate.len() as u32;
    let lefts = mate.iter().chain([&NONE]).map(|&mate| Left { mate: mate.min(dummy), label: FAR }).collect();
    let mut copies = Copies { graph, lefts, rights: vec![0; mate.len() + 1] };
    let mut free_lefts: Vec<_> = (0..dummy).filter(|&vertex| mate[vertex as usize] == NONE).collect();
    let mut free_rights = free_lefts.clone();
    for _ in 0..MOST_ROUNDS {
        // The real mates are not needed until the end, so they make room for the queue.
        copies.relabel(&free_lefts, mate);
        // Pushing for half a pass over the graph takes about as long as relabelling it.
        let mut budget = mate.len() / 2 + 1;
        while budget > 0 && !free_rights.is_empty() {
            budget = budget.saturating_sub(copies.push_each(&mut free_rights));
        }
        free_lefts.retain(|&left| copies.lefts[left as usize].mate == dummy);
        if free_rights.is_empty() {
            break;
        }
    }
    // No matching is larger than a maximum fractional one.
    let most_pairs = (mate.len() - free_lefts.len()) / 2;
    copies.round(mate) == most_pairs && free_rights.is_empty()
}

impl Copies<'_> {
    /// Notes the mate of each right copy, and makes every label [`FAR`].
    fn invert(&mut self) {
        let (rights, dummy) = (&mut self.rights[..], self.graph.vertices());
        rights.fill(dummy as u32);
        for (index, left) in (0..).zip(&mut self.lefts) {
            (rights[left.mate as usize], left.label) = (index, FAR);
        }
    }

    /// Makes the labels exact, by a breadth-first search from the free left copies. `queue` has a word for each vertex.
    fn relabel(&mut self, free_lefts: &[u32], queue: &mut [u32]) {
        self.invert();
        let (graph, lefts, unseen) = (self.graph, &mut self.lefts[..], &mut self.rights[..]);
        let dummy = queue.len() as u32;
        queue[..free_lefts.len()].copy_from_slice(free_lefts);
        let (mut head, mut tail, mut label) = (0, free_lefts.len(), 0);
        let mut found = [[0; SHORT]; BLOCK];
        while head < tail {
            let level_end = tail;
            while head < level_end {
                // The first loop asks for the memory of the second, and neither has a branch that is hard to predict.
                let block = head..level_end.min(head + BLOCK);
                let found = &mut found[..block.len()];
                head = block.end;
                for (rights, index) in found.iter_mut().zip(block) {
                    let left = queue[index];
                    lefts[left as usize].label = label;
                    *rights = graph.short(left).unwrap_or_else(|| {
                        graph.of(left).iter().for_each(|&right| tail = reach(right, unseen, queue, tail));
                        [dummy; SHORT]
                    });
                    rights.iter().for_each(|&right| prefetch(unseen, right));
                }
                let first_new = tail;
                for &right in found.as_flattened() {
                    tail = reach(right, unseen, queue, tail);
                }
                for &left in &queue[first_new..tail] {
                    graph.prefetch(left);
                    prefetch(lefts, left);
                }
            }
            label += 1;
        }
    }

    /// Each free right copy takes its neighbour with the lowest label, and is replaced in the list by the mate that
    /// the neighbour had. One with no path left is dropped. Returns the work done, in short lists.
    fn push_each(&mut self, free_rights: &mut Vec<u32>) -> usize {
        let (graph, lefts, dummy) = (self.graph, &mut self.lefts[..], self.graph.vertices() as u32);
        let (rights, mut evicted, mut scanned) = (&mut free_rights[..], 0, 0usize);
        for index in 0..rights.len() {
            graph.prefetch_ahead(|ahead| rights.get(index + ahead), |left| prefetch(lefts, left));
            let right = rights[index];
            let (mut best, mut lowest, mut second) = (0, FAR, FAR);
            graph.for_each(right, |left| {
                let label = lefts[left as usize].label;
                second = second.min(label.max(lowest));
                best = select_unpredictable(label < lowest, left, best);
                lowest = lowest.min(label);
                scanned += 1;
            });
            if lowest < FAR {
                // A path from `best` now has to leave through one of `right`'s other neighbours.
                let loser = replace(&mut lefts[best as usize], Left { mate: right, label: FAR.min(second + 1) }).mate;
                graph.prefetch(loser);
                rights[evicted] = loser;
                evicted += usize::from(loser != dummy);
            }
        }
        free_rights.truncate(evicted);
        scanned.div_ceil(SHORT)
    }

    /// Fills `mate` with every other edge of the paths and cycles, and returns how many pairs that makes.
    fn round(&mut self, mate: &mut [u32]) -> usize {
        let dummy = mate.len() as u32;
        mate.fill(NONE);
        self.invert();
        let (next, mut pairs) = (|vertex: u32| self.lefts[vertex as usize].mate, 0);
        let path_starts = (0..dummy).filter(|&vertex| self.rights[vertex as usize] == dummy);
        // The paths go first, so that none is entered in the middle. A cycle can be entered anywhere.
        for start in path_starts.chain(0..dummy) {
            let mut vertex = start;
            while vertex != dummy && mate[vertex as usize] == NONE {
                let partner = next(vertex);
                if partner == dummy || mate[partner as usize] != NONE {
                    break;
                }
                (mate[vertex as usize], mate[partner as usize]) = (partner, vertex);
                (vertex, pairs) = (next(partner), pairs + 1);
            }
        }
        pairs
    }
}

/// Queues the mate of `right` unless that has been done, and returns the queue's new length.
#[inline(always)]
fn reach(right: u32, unseen: &mut [u32], queue: &mut [u32], len: usize) -> usize {
    let dummy = queue.len() as u32;
    let left = replace(&mut unseen[right as usize], dummy);
    if let Some(slot) = queue.get_mut(len) {
        *slot = left;
    }
    len + usize::from(left != dummy)
}

#[cfg(test)]
mod tests {
    use petgraph::graph::UnGraph;
    use rand_chacha::ChaCha8Rng;
    use rand_chacha::rand_core::{Rng, SeedableRng};

    use super::*;

    /// The matcher calls this step only on large graphs, so small ones are given to it here.
    #[test]
    fn it_keeps_a_matching_and_is_right_whenever_it_is_sure() {
        let (mut random, mut graph, mut sure) = (ChaCha8Rng::seed_from_u64(1), Lists::default(), 0);
        for case in 0..4000 {
            let (vertices, is_bipartite) = (2 + random.next_u32() % 40, case % 2 == 0);
            let mut vertex = || random.next_u32() % vertices;
            let edges: Vec<_> = (0..case % 97).map(|_| (vertex(), vertex())).collect();
            let edges: Vec<_> = edges.into_iter().filter(|&(a, b)| !is_bipartite || a % 2 != b % 2).collect();
            let mut mate = vec![NONE; vertices as usize];
            for &(a, b) in edges.iter().take(case % 13) {
                if a != b && mate[a as usize] & mate[b as usize] == NONE {
                    (mate[a as usize], mate[b as usize]) = (b, a);
                }
            }
            graph.fill(vertices as usize, &edges);
            let is_maximum = enlarge(&graph, &mut mate);

            let arcs: Vec<_> = (0..).zip(mate.iter().copied()).filter(|&(_, mate)| mate != NONE).collect();
            let is_edge = |a, b| a != b && (edges.contains(&(a, b)) || edges.contains(&(b, a)));
            assert!(arcs.iter().all(|&(a, b)| mate[b as usize] == a && is_edge(a, b)), "{edges:?}");
            let most = petgraph::algo::maximum_matching(&UnGraph::<(), ()>::from_edges(&edges)).len();
            assert!(if is_maximum { arcs.len() == 2 * most } else { !is_bipartite }, "{edges:?}");
            sure += usize::from(is_maximum && !is_bipartite);
        }
        assert!((500..1900).contains(&sure), "{sure}");
    }
}
