//! Edmonds' blossom search (1965), with Gabow's labels (1976) to trace paths through blossoms.
//!
//! An alternating tree grows from every free vertex at once. Its root is *even*, the neighbours that an even vertex
//! reaches are *odd*, and their mates are even again. An edge between even vertices of two trees completes an
//! augmenting path. Inside one tree it closes an odd cycle, a *blossom*, which is contracted into its *base*, the
//! vertex nearest the root.
//!
//! Two trees that augment are marked dead, and the others live on. Each tree keeps a list of the edges on which it
//! blocked its neighbours. When it dies, they grow on through those edges.
//!
//! Invariant: every edge from a scanned even vertex either stays in its blossom, or leads to an odd or queued vertex.
//! If that vertex is in another tree, the edge is in that tree's list. So when the queue is empty, the odd vertices
//! prove the matching maximum.

use std::collections::VecDeque;

use super::lists::Lists;
use super::{NONE, make_room, prefetch, refill};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    Unreached,
    Odd,
    /// Even, with its edges still to be scanned.
    Queued,
    Even,
}

/// A vertex's tree, its state there, and whether it is in a blossom and not its base, in one word.
#[derive(Clone, Copy, Debug)]
struct Tag(u32);

impl Tag {
    const INNER: u32 = 4;

    fn new(tree: u32, state: State) -> Self {
        Self(tree << 3 | state as u32)
    }

    fn tree(self) -> u32 {
        self.0 >> 3
    }

    fn with(self, state: State) -> Self {
        Self(self.0 & !3 | state as u32)
    }
}

/// An edge from an even vertex to an odd or queued one of another tree, in that tree's list.
#[derive(Clone, Copy, Debug)]
struct Blocked {
    even: u32,
    odd: u32,
    next: u32,
}

#[derive(Debug, Default)]
pub(super) struct Forest {
    tags: Vec<Tag>,
    /// For a vertex that entered its tree as odd, the even vertex that reached it.
    parent: Vec<u32>,
    /// For a vertex in a blossom that is not its base, a union-find link towards the base.
    link: Vec<u32>,
    /// For such a vertex that was odd, the edge that closed the blossom. For the others, `NONE`.
    bridge: Vec<[u32; 2]>,
    /// By tree. Tree 0 is dead from the start, and holds the vertices that no tree has reached.
    is_alive: Vec<bool>,
    /// By tree, the head of its list in `blocked`. Tree 0 lists the entries that are free.
    first_blocked: Vec<u32>,
    blocked: Vec<Blocked>,
    queue: VecDeque<u32>,
    /// The edges that an augmentation still has to match.
    pending: Vec<(u32, u32)>,
    /// The blossoms that the search for a common ancestor has passed.
    path: Vec<u32>,
    /// All false between searches.
    is_on_path: Vec<bool>,
    /// How many odd cycles have been contracted since the trees were planted.
    pub(super) blossoms: usize,
}

impl Forest {
    /// Grows the matching `mate` until it is maximum.
    pub(super) fn maximise(&mut self, graph: &Lists, mate: &mut [u32]) {
        self.plant(graph, mate);
        self.search(graph, mate, usize::MAX);
    }

    /// Starts a tree at each free vertex that has a neighbour.
    pub(super) fn plant(&mut self, graph: &Lists, mate: &[u32]) {
        refill(&mut self.tags, mate.len(), Tag::new(0, State::Unreached));
        make_room(&mut self.parent, mate.len());
        make_room(&mut self.link, mate.len());
        make_room(&mut self.bridge, mate.len());
        make_room(&mut self.is_on_path, mate.len());
        self.queue.clear();
        let free = (0..mate.len() as u32).filter(|&vertex| mate[vertex as usize] == NONE);
        for root in free.filter(|&vertex| !graph.of(vertex).is_empty()) {
            self.queue.push_back(root);
            self.tags[root as usize] = Tag::new(self.queue.len() as u32, State::Queued);
        }
        refill(&mut self.is_alive, self.queue.len() + 1, true);
        self.is_alive[0] = false;
        refill(&mut self.first_blocked, self.queue.len() + 1, NONE);
        self.blocked.clear();
        self.blossoms = 0;
    }

    /// Grows the trees and the matching for about `budget` scans. Returns whether the matching is now maximum.
    pub(super) fn search(&mut self, graph: &Lists, mate: &mut [u32], mut budget: usize) -> bool {
        while !self.is_settled() {
            let Some(rest) = budget.checked_sub(self.queue.len()) else { return false };
            budget = rest;
            self.grow(graph, mate);
        }
        true
    }

    /// Completes the search of [`maximise`](Self::maximise), and returns the Tutte–Berge set that it leaves.
    pub(super) fn barrier(&mut self, graph: &Lists, mate: &mut [u32]) -> impl Iterator<Item = u32> {
        while !self.queue.is_empty() {
            self.grow(graph, mate);
        }
        (0..self.tags.len() as u32).filter(|&vertex| self.state(vertex) == State::Odd)
    }

    /// Whether no augmenting path can be left: at most one tree still grows, and it has blocked no other.
    fn is_settled(&self) -> bool {
        let queued = self.queue.iter().filter(|&&vertex| self.state(vertex) == State::Queued);
        let mut trees = queued.map(|&vertex| self.tree(vertex));
        let Some(tree) = trees.next() else { return true };
        trees.all(|other| other == tree) && self.first_blocked[tree as usize] == NONE
    }

    /// Scans the vertices that are now in the queue.
    fn grow(&mut self, graph: &Lists, mate: &mut [u32]) {
        for _ in 0..self.queue.len() {
            let Some(vertex) = self.queue.pop_front() else { return };
            graph.prefetch_ahead(
                |ahead| self.queue.get(ahead),
                |other| {
                    prefetch(&self.tags, other);
                    prefetch(mate, other);
                },
            );
            if self.state(vertex) == State::Queued {
                self.scan(graph, mate, vertex);
            }
        }
    }

    #[inline(always)]
    fn state(&self, vertex: u32) -> State {
        let tag = self.tags[vertex as usize];
        match tag.0 & (3 * u32::from(self.is_alive[tag.tree() as usize])) {
            0 => State::Unreached,
            1 => State::Odd,
            2 => State::Queued,
            _ => State::Even,
        }
    }

    #[inline(always)]
    fn tree(&self, vertex: u32) -> u32 {
        self.tags[vertex as usize].tree()
    }

    fn scan(&mut self, graph: &Lists, mate: &mut [u32], even: u32) {
        self.tags[even as usize] = self.tags[even as usize].with(State::Even);
        let tree = self.tree(even);
        for &other in graph.of(even) {
            match self.state(other) {
                State::Even | State::Queued if self.tree(other) == tree => self.contract(mate, even, other),
                State::Even | State::Queued => return self.augment(mate, even, other),
                state => self.extend(mate, tree, even, other, state),
            }
        }
    }

    /// Hangs `other` and its mate below `even`, or notes that another tree is in the way.
    #[inline(always)]
    fn extend(&mut self, mate: &[u32], tree: u32, even: u32, other: u32, state: State) {
        if state == State::Unreached {
            self.tags[other as usize] = Tag::new(tree, State::Odd);
            self.parent[other as usize] = even;
            self.tags[mate[other as usize] as usize] = Tag::new(tree, State::Queued);
            self.queue.push_back(mate[other as usize]);
        } else if state != State::Even && self.tree(other) != tree {
            let entry = self.pop_blocked(0).unwrap_or_else(|| {
                self.blocked.push(Blocked { even, odd: other, next: NONE });
                self.blocked.len() - 1
            });
            self.push_blocked(self.tree(other), entry, even, other);
        }
    }

    fn pop_blocked(&mut self, tree: u32) -> Option<usize> {
        let entry = self.first_blocked[tree as usize] as usize;
        self.first_blocked[tree as usize] = self.blocked.get(entry)?.next;
        Some(entry)
    }

    fn push_blocked(&mut self, tree: u32, entry: usize, even: u32, odd: u32) {
        let next = std::mem::replace(&mut self.first_blocked[tree as usize], entry as u32);
        self.blocked[entry] = Blocked { even, odd, next };
    }

    /// Matches the edge between two trees, and hands what they held to their neighbours.
    fn augment(&mut self, mate: &mut [u32], a: u32, b: u32) {
        let trees = [self.tree(a), self.tree(b)];
        self.rematch(mate, a, b);
        self.rematch(mate, b, a);
        trees.iter().for_each(|&tree| self.is_alive[tree as usize] = false);
        for tree in trees {
            while let Some(entry) = self.pop_blocked(tree) {
                let Blocked { even, odd, .. } = self.blocked[entry];
                self.push_blocked(0, entry, NONE, NONE);
                if self.state(even) == State::Even {
                    self.extend(mate, self.tree(even), even, odd, self.state(odd));
                }
            }
        }
    }

    /// Matches the even vertex `end` to `partner`, and flips the alternating path from it to its root.
    fn rematch(&mut self, mate: &mut [u32], end: u32, partner: u32) {
        self.pending.push((end, partner));
        while let Some((vertex, partner)) = self.pending.pop() {
            let former = std::mem::replace(&mut mate[vertex as usize], partner);
            if former == NONE || mate[former as usize] != vertex {
                continue;
            }
            if self.is_inner(vertex)
                && let [a, b] = self.bridge[vertex as usize]
                && a != NONE
            {
                self.pending.extend([(a, b), (b, a)]);
            } else {
                mate[former as usize] = self.parent[former as usize];
                self.pending.push((self.parent[former as usize], former));
            }
        }
    }

    #[inline(always)]
    fn is_inner(&self, vertex: u32) -> bool {
        self.tags[vertex as usize].0 & Tag::INNER != 0
    }

    /// The base of the vertex's blossom, by path halving.
    #[inline(always)]
    fn base(&mut self, mut vertex: u32) -> u32 {
        while self.is_inner(vertex) {
            let link = self.link[vertex as usize];
            if self.is_inner(link) {
                self.link[vertex as usize] = self.link[link as usize];
            }
            vertex = self.link[vertex as usize];
        }
        vertex
    }

    /// Contracts the odd cycle that the edge `a`–`b` closes. Its odd vertices become even.
    fn contract(&mut self, mate: &[u32], a: u32, b: u32) {
        let ends = [self.base(a), self.base(b)];
        if ends[0] == ends[1] {
            return;
        }
        self.blossoms += 1;
        let top = self.common_ancestor(mate, ends);
        for mut base in ends {
            while base != top {
                let odd = mate[base as usize];
                self.tags[odd as usize] = self.tags[odd as usize].with(State::Queued);
                self.queue.push_back(odd);
                for (vertex, bridge) in [(base, [NONE; 2]), (odd, [a, b])] {
                    self.tags[vertex as usize].0 |= Tag::INNER;
                    (self.link[vertex as usize], self.bridge[vertex as usize]) = (top, bridge);
                }
                base = self.base(self.parent[odd as usize]);
            }
        }
    }

    /// Climbs from both blossoms in turn, so the cost is in proportion to the cycle and not the tree.
    fn common_ancestor(&mut self, mate: &[u32], [mut climber, mut other]: [u32; 2]) -> u32 {
        while climber == NONE || !std::mem::replace(&mut self.is_on_path[climber as usize], true) {
            if climber != NONE {
                self.path.push(climber);
                let odd = mate[climber as usize];
                climber = if odd == NONE { NONE } else { self.base(self.parent[odd as usize]) };
            }
            std::mem::swap(&mut climber, &mut other);
        }
        self.path.drain(..).for_each(|base| self.is_on_path[base as usize] = false);
        climber
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two dead trees hand over both ends of one matched edge, and the tree that takes it dies before it scans it.
    #[test]
    fn a_tree_takes_over_what_a_neighbour_had_only_queued() {
        let ends = [1, 2, 2, 7, 12, 2, 3, 2, 5, 8, 3, 8, 9, 4, 1, 0, 10, 1, 5, 11, 4, 6, 1, 6, 9, 0, 5, 7];
        let edges: Vec<_> = ends.chunks(2).map(|edge| (edge[0], edge[1])).collect();
        let (mut graph, mut forest, mut mate) = (Lists::default(), Forest::default(), [NONE; 13]);
        graph.fill(13, &edges);
        for (a, b) in [(1, 2), (5, 8), (9, 4)] {
            (mate[a], mate[b]) = (b as u32, a as u32);
        }
        forest.maximise(&graph, &mut mate);
        assert_eq!(mate.iter().filter(|&&mate| mate != NONE).count(), 12);
        assert_eq!(forest.barrier(&graph, &mut mate).collect::<Vec<_>>(), [2, 5]);
    }
}
