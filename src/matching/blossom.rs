//! Edmonds' blossom search (1965), with Gabow's labels (1976) to trace paths through blossoms.
//!
//! An alternating tree grows from every free vertex at once. An edge between even vertices of two
//! trees is an augmenting path; inside one tree it closes an odd cycle, which is contracted. Only the
//! two trees that augmented are taken down, and the others grow on into the space that they leave.
//!
//! Invariant: when the queue is empty and no tree is down, every edge from an even vertex leads to
//! an odd one or stays in its blossom. Then the odd vertices prove the matching maximum.

use std::collections::VecDeque;

use super::{Adjacency, NONE, refill};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    Unreached,
    /// Even, with its edges still to be looked at.
    Queued,
    Even,
    Odd,
    /// In a tree that has augmented, and waiting to be released.
    Retired,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    root: u32,
    /// The next vertex of the same tree.
    next: u32,
    /// Union-find link towards the base of the vertex's blossom.
    base: u32,
    /// For a vertex that entered the tree as odd, the even vertex that reached it.
    parent: u32,
    /// For an odd vertex that a blossom made even, the edge that closed the blossom.
    bridge: (u32, u32),
    /// The last search for a common ancestor that passed here.
    visit: u32,
}

impl Node {
    fn new(vertex: u32, root: u32, next: u32, parent: u32) -> Self {
        Self { root, next, base: vertex, parent, bridge: (NONE, NONE), visit: 0 }
    }
}

#[derive(Debug, Default)]
pub(super) struct Forest {
    state: Vec<State>,
    nodes: Vec<Node>,
    queue: VecDeque<u32>,
    retired: Vec<u32>,
    /// The edges that an augmentation still has to match.
    pending: Vec<(u32, u32)>,
    visits: u32,
}

impl Forest {
    /// Grows the matching `mate` until it is maximum. The graph has no loops.
    pub(super) fn maximise(&mut self, graph: &Adjacency, mate: &mut [u32]) {
        refill(&mut self.state, mate.len(), State::Unreached);
        self.nodes.resize(mate.len(), Node::new(NONE, NONE, NONE, NONE));
        self.visits = 0;
        for root in (0..mate.len() as u32).filter(|&vertex| mate[vertex as usize] == NONE) {
            self.state[root as usize] = State::Queued;
            self.nodes[root as usize] = Node::new(root, root, NONE, NONE);
            self.queue.push_back(root);
        }
        while !self.queue.is_empty() {
            while let Some(vertex) = self.queue.pop_front() {
                if self.state[vertex as usize] == State::Queued {
                    self.scan(graph, mate, vertex);
                }
            }
            self.release_retired(graph, mate);
        }
    }

    /// The Tutte–Berge set that the last search left.
    pub(super) fn odd_vertices(&self) -> impl Iterator<Item = u32> {
        (0..self.state.len() as u32).filter(|&vertex| self.state[vertex as usize] == State::Odd)
    }

    fn scan(&mut self, graph: &Adjacency, mate: &mut [u32], even: u32) {
        let root = self.nodes[even as usize].root;
        self.state[even as usize] = State::Even;
        for &other in graph.of(even) {
            match self.state[other as usize] {
                State::Unreached => self.grow(root, even, other, mate[other as usize]),
                State::Even | State::Queued if self.nodes[other as usize].root == root => {
                    self.contract(mate, even, other);
                }
                State::Even | State::Queued => {
                    for (end, partner) in [(even, other), (other, even)] {
                        self.rematch(mate, end, partner);
                        self.retire(self.nodes[end as usize].root);
                    }
                    return;
                }
                State::Odd | State::Retired => {}
            }
        }
    }

    /// Hangs the matched edge `odd`–`even` below `parent`.
    fn grow(&mut self, root: u32, parent: u32, odd: u32, even: u32) {
        let others = std::mem::replace(&mut self.nodes[root as usize].next, odd);
        self.nodes[odd as usize] = Node::new(odd, root, even, parent);
        self.nodes[even as usize] = Node::new(even, root, others, NONE);
        self.state[odd as usize] = State::Odd;
        self.state[even as usize] = State::Queued;
        self.queue.push_back(even);
    }

    fn base(&mut self, mut vertex: u32) -> u32 {
        loop {
            let link = self.nodes[vertex as usize].base;
            if link == vertex {
                return vertex;
            }
            let further = self.nodes[link as usize].base;
            self.nodes[vertex as usize].base = further;
            vertex = further;
        }
    }

    /// Contracts the odd cycle that the edge `a`–`b` closes. Its odd vertices become even.
    fn contract(&mut self, mate: &[u32], a: u32, b: u32) {
        let ends = [self.base(a), self.base(b)];
        if ends[0] == ends[1] {
            return;
        }
        let top = self.common_ancestor(mate, ends);
        for mut base in ends {
            while base != top {
                let odd = mate[base as usize];
                self.nodes[base as usize].base = top;
                self.nodes[odd as usize].base = top;
                self.nodes[odd as usize].bridge = (a, b);
                self.state[odd as usize] = State::Queued;
                self.queue.push_back(odd);
                base = self.base(self.nodes[odd as usize].parent);
            }
        }
    }

    /// Climbs from both blossoms in turn, so the cost is in proportion to the cycle and not the tree.
    fn common_ancestor(&mut self, mate: &[u32], [mut climber, mut other]: [u32; 2]) -> u32 {
        if self.visits == u32::MAX {
            self.nodes.iter_mut().for_each(|node| node.visit = 0);
            self.visits = 0;
        }
        self.visits += 1;
        loop {
            if climber != NONE {
                if std::mem::replace(&mut self.nodes[climber as usize].visit, self.visits) == self.visits {
                    return climber;
                }
                let odd = mate[climber as usize];
                climber = if odd == NONE { NONE } else { self.base(self.nodes[odd as usize].parent) };
            }
            std::mem::swap(&mut climber, &mut other);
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
            match self.nodes[vertex as usize].bridge {
                (NONE, _) => {
                    let parent = self.nodes[former as usize].parent;
                    mate[former as usize] = parent;
                    self.pending.push((parent, former));
                }
                (a, b) => self.pending.extend([(a, b), (b, a)]),
            }
        }
    }

    fn retire(&mut self, root: u32) {
        let mut vertex = root;
        while vertex != NONE {
            self.state[vertex as usize] = State::Retired;
            self.retired.push(vertex);
            vertex = self.nodes[vertex as usize].next;
        }
    }

    /// Frees the vertices of the trees that augmented, and grafts them onto the trees next to them.
    fn release_retired(&mut self, graph: &Adjacency, mate: &[u32]) {
        while let Some(vertex) = self.retired.pop() {
            if self.state[vertex as usize] != State::Retired {
                continue;
            }
            self.state[vertex as usize] = State::Unreached;
            if let Some(&even) = graph.of(vertex).iter().find(|&&other| self.state[other as usize] == State::Even) {
                self.grow(self.nodes[even as usize].root, even, vertex, mate[vertex as usize]);
            }
        }
    }
}
