//! A good first matching, by the rule of Karp and Sipser (1981).
//!
//! A vertex with one free neighbour can take it without loss. Only when there is no such vertex is
//! an edge guessed. Linear time.

use super::{Adjacency, NONE, refill};

#[derive(Debug, Default)]
pub(super) struct KarpSipser {
    /// The free neighbours of each free vertex.
    degree: Vec<u32>,
    leaves: Vec<u32>,
}

impl KarpSipser {
    /// Fills `mate` with a maximal matching of a graph without loops or repeated edges.
    pub(super) fn run(&mut self, graph: &Adjacency, mate: &mut Vec<u32>) {
        let vertices = graph.vertices() as u32;
        refill(mate, vertices as usize, NONE);
        self.degree.clear();
        self.degree.extend(graph.starts.windows(2).map(|list| list[1] - list[0]));
        self.leaves.clear();
        self.leaves.extend((0..vertices).filter(|&vertex| self.degree[vertex as usize] == 1));
        let mut guesses = 0..vertices;
        while let Some(vertex) = self.leaves.pop().or_else(|| guesses.next()) {
            if mate[vertex as usize] != NONE {
                continue;
            }
            let free = graph.of(vertex).iter().filter(|&&other| mate[other as usize] == NONE);
            let Some(&partner) = free.min_by_key(|&&other| self.degree[other as usize]) else { continue };
            mate[vertex as usize] = partner;
            mate[partner as usize] = vertex;
            for end in [vertex, partner] {
                for &other in graph.of(end) {
                    self.degree[other as usize] -= 1;
                    if self.degree[other as usize] == 1 && mate[other as usize] == NONE {
                        self.leaves.push(other);
                    }
                }
            }
        }
    }
}
