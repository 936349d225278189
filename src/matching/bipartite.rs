//! Bipartite matching by push-relabel with double pushes (Goldberg and Kennedy, 1995).
//!
//! A free right vertex takes its neighbour with the lowest label and evicts that neighbour's mate.
//! Invariant: a left vertex's label is at most the number of matched edges on any alternating path
//! from it to a free left vertex. A breadth-first search makes the labels exact now and then, and
//! its last run gives the minimum vertex cover. When pushing stalls, the two sides swap roles.

use std::hint::select_unpredictable;

use super::{Adjacency, NONE, make_room, prefetch, refill};

/// Labels from this one up mean that no alternating path leads to a free left vertex.
const FAR: u32 = u32::MAX / 2;

const REACHED: u32 = NONE - 1;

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
/// by its certificates in `tests/library/matching.rs`.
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
    rights: usize,
    nodes: Vec<Left>,
    /// The free right vertices that may yet be matched.
    active: Vec<u32>,
    search: Search,
}

/// A left vertex. A push needs both fields, so they share a cache line.
#[derive(Clone, Copy, Debug)]
struct Left {
    label: u32,
    mate: u32,
}

/// The buffers of the breadth-first search.
#[derive(Debug, Default)]
struct Search {
    /// Each right vertex's mate, until the search reaches it and leaves [`REACHED`].
    right_mate: Vec<u32>,
    queue: Vec<u32>,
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
        Some(self.nodes[left as usize].mate).filter(|&mate| mate != NONE)
    }

    /// The certificate for the last [`solve`](Self::solve): the minimum vertex cover with the most left
    /// vertices. It is unique, so it does not depend on which maximum matching was found.
    pub fn cover(&self) -> VertexCover {
        VertexCover {
            left: (0..self.nodes.len() as u32).filter(|&left| self.covers_left(left)).collect(),
            right: (0..self.rights as u32).filter(|&right| self.search.right_mate[right as usize] == REACHED).collect(),
        }
    }

    #[inline]
    pub(crate) fn covers_left(&self, left: u32) -> bool {
        self.nodes[left as usize].label >= FAR
    }

    pub(crate) fn solve_loaded(&mut self, rights: usize) -> usize {
        self.rights = rights;
        self.match_greedily();
        // On a regular graph that leaves little, and a search may show that no push is needed at all.
        if self.active.len() > rights / 64 || self.relabel() {
            self.right.fill_reversed(rights, &self.left);
            self.push_and_relabel();
        }
        self.nodes.iter().filter(|node| node.mate != NONE).count()
    }

    fn push_and_relabel(&mut self) {
        let mut is_flipped = false;
        loop {
            // Counting edges and not pushes keeps long lists from using up far more than a search costs.
            let (before, mut scanned) = (self.active.len(), 0);
            while scanned <= self.left.arcs() / 2 && !self.active.is_empty() {
                scanned += self.push_active();
            }
            // Vertices that all want the same few neighbours only outbid each other. From the other side,
            // the same paths are usually easy.
            if self.active.len() > before - before / 8 {
                self.flip();
                is_flipped ^= true;
            }
            // The last search is for the cover, which needs the sides as they were given.
            if is_flipped && self.active.is_empty() || !self.relabel() {
                break;
            }
        }
        if is_flipped {
            self.flip();
            self.relabel();
        }
    }

    /// Swaps the two sides. The labels mean nothing until the next search.
    fn flip(&mut self) {
        let mates = &mut self.search.right_mate;
        refill(mates, self.rights, NONE);
        self.active.clear();
        for (left, node) in (0..).zip(&self.nodes) {
            match mates.get_mut(node.mate as usize) {
                Some(mate) => *mate = left,
                None => self.active.push(left),
            }
        }
        self.rights = self.nodes.len();
        self.nodes.clear();
        self.nodes.extend(mates.iter().map(|&mate| Left { label: 0, mate }));
        std::mem::swap(&mut self.left, &mut self.right);
    }

    /// Each left vertex takes its last free neighbour. A short list gets only a fixed number of tries, which
    /// needs no branch and leaves the pushes little more to do.
    fn match_greedily(&mut self) {
        const TRIES: usize = 4;
        const LONG: usize = 32;
        // The entry past the last vertex takes the writes of those that find none.
        let nobody = self.rights as u32;
        refill(&mut self.search.right_mate, self.rights + 1, NONE);
        let taken = &mut self.search.right_mate[..];
        self.nodes.clear();
        self.nodes.extend((0..self.left.vertices() as u32).map(|left| {
            let (list, is_free) = (self.left.of(left), |right: u32| taken[right as usize] == NONE);
            let mate = match list.len() {
                0 => nobody,
                len @ ..LONG => {
                    let tries = (1..=TRIES).rev().map(|back| list[len.saturating_sub(back)]);
                    tries.fold(nobody, |found, right| select_unpredictable(is_free(right), right, found))
                }
                _ => list.iter().copied().rfind(|&right| is_free(right)).unwrap_or(nobody),
            };
            taken[mate as usize] = left;
            Left { label: u32::from(mate != nobody), mate: select_unpredictable(mate == nobody, NONE, mate) }
        }));
        self.active.clear();
        self.active.extend((0..nobody).filter(|&right| taken[right as usize] == NONE));
    }

    /// Pushes from each active vertex once. The evicted mates are the next active vertices.
    /// Returns the number of edges scanned.
    fn push_active(&mut self) -> usize {
        let (nodes, active) = (&mut self.nodes[..], &mut self.active[..]);
        let (mut evicted, mut scanned) = (0, 0);
        for index in 0..active.len() {
            self.right.prefetch_ahead(|ahead| active.get(index + ahead), |left| prefetch(nodes, left));
            let right = active[index];
            let (mut best, mut lowest, mut second) = (0, FAR, FAR);
            scanned += self.right.of(right).len();
            for &left in self.right.of(right) {
                let label = nodes[left as usize].label;
                second = second.min(label.max(lowest));
                best = select_unpredictable(label < lowest, left, best);
                lowest = lowest.min(label);
            }
            if lowest < FAR {
                // A path from `best` now has to leave through one of `right`'s other neighbours.
                let former = std::mem::replace(&mut nodes[best as usize], Left { label: second + 1, mate: right });
                active[evicted] = former.mate;
                evicted += usize::from(former.mate != NONE);
            }
        }
        self.active.truncate(evicted);
        scanned
    }

    /// Searches from the free left vertices, drops the active vertices that it does not reach, and returns
    /// whether any is left. Copying some lists end to end first leaves loops with no unpredictable branch.
    fn relabel(&mut self) -> bool {
        const BLOCK: usize = 256;
        let Search { right_mate, queue, neighbours } = &mut self.search;
        refill(right_mate, self.rights + 1, NONE);
        make_room(queue, self.nodes.len() + 1);
        let (nodes, right_mate, queue) = (&mut self.nodes[..], &mut right_mate[..], &mut queue[..]);
        let mut tail = 0;
        for (left, node) in nodes.iter_mut().enumerate() {
            node.label = FAR;
            right_mate[self.rights.min(node.mate as usize)] = left as u32;
            queue[tail] = left as u32;
            tail += usize::from(node.mate == NONE);
        }
        let (mut head, mut level_end, mut depth) = (0, tail, 0);
        while head < tail {
            if head == level_end {
                (level_end, depth) = (tail, depth + 1);
            }
            let block = &queue[head..level_end.min(head + BLOCK)];
            head += block.len();
            if self.left.outgrows_cache() {
                for &left in block {
                    prefetch(&self.left.starts, left);
                    prefetch(nodes, left);
                }
                for &left in block {
                    prefetch(&self.left.targets, self.left.starts[left as usize]);
                }
            }
            let mut listed = 0;
            for &left in block {
                nodes[left as usize].label = depth;
                listed += self.left.copy_list(left, neighbours, listed);
            }
            for &right in &neighbours[..listed] {
                let mate = std::mem::replace(&mut right_mate[right as usize], REACHED);
                queue[tail] = mate;
                tail += usize::from(mate < REACHED);
            }
        }
        self.active.retain(|&right| right_mate[right as usize] == REACHED);
        !self.active.is_empty()
    }
}
