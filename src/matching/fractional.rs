//! Finding many long augmenting paths at once, by ignoring odd cycles.
//!
//! The blossom search drops two whole trees for each path that it finds, which is slow when the paths are long and
//! run side by side. So each vertex is split into a left and a right copy, with an edge from each copy to the other
//! copies of its neighbours. That graph is bipartite, and [push-relabel](super::bipartite) matches it in a few passes.
//!
//! Following each left copy to its mate then gives paths and cycles in the real graph: a *fractional* matching, with
//! half of each of their edges. Every other edge of them makes a real one. Only an odd cycle loses anything by that.

use super::lists::Lists;
use super::{NONE, PushRelabel};

/// Enlarges the matching `mate`, and returns whether it is now surely maximum.
pub(super) fn enlarge(graph: &Lists, mate: &mut [u32]) -> bool {
    let mut copies = PushRelabel::repeatable();
    copies.reset(mate.len(), mate.len());
    (0..).zip(&*mate).filter(|(_, mate)| **mate != NONE).for_each(|(vertex, &mate)| copies.guess(vertex, mate));
    copies.match_mirrored(graph);

    let next = |vertex: u32| copies.mate(vertex);
    let (vertices, mut is_entered) = (0..mate.len() as u32, vec![false; mate.len()]);
    let (mut halves, mut pairs) = (0, 0);
    for entered in vertices.clone().filter_map(next) {
        is_entered[entered as usize] = true;
        halves += 1;
    }
    mate.fill(NONE);
    // The paths go first, so that none is entered in the middle. A cycle can be entered anywhere.
    for start in vertices.clone().filter(|&vertex| !is_entered[vertex as usize]).chain(vertices) {
        let mut at = Some(start);
        while let Some(vertex) = at.filter(|&vertex| mate[vertex as usize] == NONE)
            && let Some(partner) = next(vertex).filter(|&partner| mate[partner as usize] == NONE)
        {
            (mate[vertex as usize], mate[partner as usize]) = (partner, vertex);
            (at, pairs) = (next(partner), pairs + 1);
        }
    }
    // No matching is larger than a maximum fractional one.
    pairs == halves / 2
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
