//! Bipartite matching by push-relabel with double pushes (Goldberg and Kennedy, 1995).
//!
//! A free right vertex takes its neighbour with the lowest label and evicts that neighbour's mate.
//! Invariant: a left vertex's label is at most the number of matched edges on any alternating path
//! from it to a free left vertex. A breadth-first search makes the labels exact now and then, and
//! its last run gives the minimum vertex cover.

use std::hint::select_unpredictable;

use super::{Adjacency, NONE, refill};

/// Labels from this one up mean that no alternating path leads to a free left vertex.
const FAR: u32 = u32::MAX / 2;

/// Adjacency lists are copied in pieces of this many vertices, whatever their real length.
const PIECE: usize = 16;

/// A set of vertices that touches every edge. One as large as a matching proves both optimal (König).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct VertexCover {
    /// The left vertices in the cover, in order.
    pub left: Vec<u32>,
    /// The right vertices in the cover, in order.
    pub right: Vec<u32>,
}

/// A reusable solver for maximum matching in bipartite graphs.
///
/// The worst case is O(V·E); a handful of passes over the edges is usual. Tested against petgraph and
/// by its certificates in `tests/matching.rs`.
///
/// ```
/// use gridmatch::matching::BipartiteMatcher;
///
/// let mut matcher = BipartiteMatcher::default();
/// assert_eq!(matcher.solve(3, 3, &[(0, 0), (1, 0), (2, 1), (2, 2)]), 2);
/// let cover = matcher.cover();
/// assert_eq!((cover.left, cover.right), (vec![2], vec![0]));
/// ```
#[derive(Debug, Default)]
pub struct BipartiteMatcher {
    /// The left vertices' neighbours. A caller in this crate may fill it and call `solve_loaded`.
    pub(crate) left: Adjacency,
    right: Adjacency,
    left_mate: Vec<u32>,
    label: Vec<u32>,
    /// The free right vertices that may yet be matched.
    active: Vec<u32>,
    search: Search,
}

/// The buffers of the breadth-first search.
#[derive(Debug, Default)]
struct Search {
    right_mate: Vec<u32>,
    /// Whether each right vertex was reached.
    seen: Vec<bool>,
    frontier: Vec<u32>,
    neighbours: Vec<u32>,
}

impl BipartiteMatcher {
    /// Finds a maximum matching of the `(left, right)` edges and returns its size.
    ///
    /// Panics if an end is out of range, or if a side has 2^29 vertices or more.
    pub fn solve(&mut self, lefts: usize, rights: usize, edges: &[(u32, u32)]) -> usize {
        assert!(lefts.max(rights) < 1 << 29, "too many vertices");
        self.left.fill(lefts, edges.iter().copied());
        self.solve_loaded(rights)
    }

    /// The right vertex that the left vertex `left` is matched to.
    pub fn mate(&self, left: u32) -> Option<u32> {
        Some(self.left_mate[left as usize]).filter(|&mate| mate != NONE)
    }

    /// The certificate for the last [`solve`](Self::solve): the minimum vertex cover with the most left
    /// vertices. It is unique, so it does not depend on which maximum matching was found.
    pub fn cover(&self) -> VertexCover {
        let seen = &self.search.seen;
        VertexCover {
            left: (0..self.left_mate.len() as u32).filter(|&left| self.covers_left(left)).collect(),
            right: (0..seen.len() as u32).filter(|&right| seen[right as usize]).collect(),
        }
    }

    #[inline]
    pub(crate) fn covers_left(&self, left: u32) -> bool {
        self.label[left as usize] >= FAR
    }

    pub(crate) fn solve_loaded(&mut self, rights: usize) -> usize {
        let (left, lefts) = (&self.left, self.left.vertices());
        let reversed = (0..lefts as u32).flat_map(|from| left.of(from).iter().map(move |&to| (to, from)));
        self.right.fill(rights, reversed);
        self.left.targets.resize(self.right.targets.len() + PIECE, 0);
        refill(&mut self.left_mate, lefts, NONE);
        refill(&mut self.label, lefts, 0);
        self.active.clear();
        self.active.extend(0..rights as u32);
        loop {
            let mut pushes = 0;
            while pushes <= rights / 2 && !self.active.is_empty() {
                pushes += self.active.len();
                self.push_active();
            }
            self.relabel();
            self.active.retain(|&right| self.search.seen[right as usize]);
            if self.active.is_empty() {
                return self.left_mate.iter().filter(|&&mate| mate != NONE).count();
            }
        }
    }

    /// Pushes from each active vertex once. The evicted mates are the next active vertices.
    fn push_active(&mut self) {
        let (label, mate, active) = (&mut self.label[..], &mut self.left_mate[..], &mut self.active[..]);
        let mut evicted = 0;
        for index in 0..active.len() {
            let right = active[index];
            let (mut best, mut lowest, mut second) = (0, FAR, FAR);
            for &left in self.right.of(right) {
                let height = label[left as usize];
                second = second.min(height.max(lowest));
                best = select_unpredictable(height < lowest, left, best);
                lowest = lowest.min(height);
            }
            if lowest < FAR {
                // A path from `best` now has to leave through one of `right`'s other neighbours.
                label[best as usize] = second + 1;
                active[evicted] = std::mem::replace(&mut mate[best as usize], right);
                evicted += usize::from(active[evicted] != NONE);
            }
        }
        self.active.truncate(evicted);
    }

    /// Searches from the free left vertices, a level at a time. Copying a level's lists end to end
    /// first leaves loops with no unpredictable branch.
    fn relabel(&mut self) {
        let (lefts, rights) = (self.left.vertices(), self.right.vertices());
        let Search { right_mate, seen, frontier, neighbours } = &mut self.search;
        refill(right_mate, rights + 1, NONE);
        refill(seen, rights, false);
        self.label.fill(FAR);
        frontier.resize(lefts.max(rights) + 1, 0);
        let (label, frontier, seen) = (&mut self.label[..], &mut frontier[..], &mut seen[..]);
        let mut width = 0;
        for (left, &mate) in self.left_mate.iter().enumerate() {
            right_mate[rights.min(mate as usize)] = left as u32;
            frontier[width] = left as u32;
            width += usize::from(mate == NONE);
        }
        let mut depth = 0;
        while width > 0 {
            let mut listed = 0;
            // A free right vertex has no mate to go on from.
            for &left in frontier[..width].iter().filter(|&&left| left != NONE) {
                label[left as usize] = depth;
                listed += self.left.copy_list::<PIECE>(left, neighbours, listed);
            }
            width = 0;
            for &right in &neighbours[..listed] {
                frontier[width] = right;
                width += usize::from(!std::mem::replace(&mut seen[right as usize], true));
            }
            for vertex in &mut frontier[..width] {
                *vertex = right_mate[*vertex as usize];
            }
            depth += 1;
        }
    }
}
