//! A good first matching, by the rule of Karp and Sipser (1981).
//!
//! A vertex with one free neighbour can take it without loss. Only when there is no such vertex is
//! an edge guessed. Linear time.

use std::collections::VecDeque;
use std::hint::select_unpredictable;

use super::lists::{Lists, recycle};
use super::{NONE, empty, refill};

/// The degree of a matched vertex and of the dummy. Counting down from here never reaches a real degree.
const TAKEN: u32 = u32::MAX;

#[derive(Debug, Default)]
pub(super) struct KarpSipser {
    /// The number of free neighbours of each free vertex.
    degrees: Vec<u32>,
    /// Taken in the order found, so that several chains of leaves wait for memory at once.
    leaves: VecDeque<u32>,
}

impl KarpSipser {
    /// Fills `mate` with a maximal matching.
    pub(super) fn run(&mut self, graph: &Lists, mate: &mut Vec<u32>) {
        let vertices = graph.vertices() as u32;
        refill(mate, vertices as usize, NONE);
        empty(&mut self.degrees, vertices as usize + 1);
        self.degrees.extend((0..vertices).map(|vertex| graph.of(vertex).len() as u32).chain([TAKEN]));
        let (degrees, leaves, mate) = (&mut self.degrees[..], &mut self.leaves, &mut mate[..]);
        leaves.extend((0..vertices).filter(|&vertex| degrees[vertex as usize] == 1));
        let mut guesses = 0..vertices;
        while let Some(vertex) = leaves.pop_front().or_else(|| guesses.next()) {
            if !(1..TAKEN / 2).contains(&degrees[vertex as usize]) {
                continue;
            }
            let (mut partner, mut lowest) = (NONE, TAKEN);
            graph.for_each(vertex, |other| {
                partner = select_unpredictable(degrees[other as usize] <= lowest, other, partner);
                lowest = lowest.min(degrees[other as usize]);
            });
            (mate[vertex as usize], mate[partner as usize]) = (partner, vertex);
            (degrees[vertex as usize], degrees[partner as usize]) = (TAKEN, TAKEN);
            for end in [vertex, partner] {
                graph.for_each(end, |other| {
                    degrees[other as usize] -= 1;
                    if degrees[other as usize] == 1 {
                        graph.prefetch(other);
                        leaves.push_back(other);
                    }
                });
            }
        }
        recycle(&mut self.degrees);
    }
}
