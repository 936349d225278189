//! Times the library's matchers beside petgraph, and the clock that times each case.

use std::hint::black_box;
use std::time::Instant;

use gridmatch::matching::{BipartiteMatcher, GeneralMatcher};
use petgraph::graph::UnGraph;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

/// The mean microseconds for a graph, and the sum of the answers.
fn time<G>(graphs: &[G], solve: impl FnMut(&G) -> usize) -> (f64, usize) {
    let start = Instant::now();
    let total = graphs.iter().map(solve).sum();
    (start.elapsed().as_secs_f64() * 1e6 / graphs.len() as f64, total)
}

fn main() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let (mut general, mut bipartite) = (GeneralMatcher::default(), BipartiteMatcher::default());
    for (side, count) in [(50, 2000), (5_000, 20), (500_000, 1)] {
        for is_bipartite in [false, true] {
            let (reach, offset) = if is_bipartite { (side, side) } else { (2 * side, 0) };
            let mut edge = |_| (random.next_u32() % reach, random.next_u32() % reach);
            let graphs: Vec<Vec<_>> = (0..count).map(|_| (0..4 * side).map(&mut edge).collect()).collect();
            let (ours, size) = time(&graphs, |edges| match is_bipartite {
                false => general.solve(2 * side as usize, edges).len(),
                true => bipartite.solve(side as usize, side as usize, edges).len(),
            });
            let kind = if is_bipartite { "bipartite" } else { "general" };
            print!("{kind:9} {:>7} vertices, {:>7} edges: {ours:9.1} µs", 2 * side, 4 * side);
            // petgraph takes quadratic time, which is too long for the largest graphs.
            if count > 1 {
                let build = |edges: &Vec<(u32, u32)>| {
                    UnGraph::<(), ()>::from_edges(edges.iter().map(|&(a, b)| (a, b + offset)))
                };
                let built: Vec<_> = graphs.iter().map(build).collect();
                let (theirs, their_size) = time(&built, |graph| petgraph::algo::maximum_matching(graph).len());
                assert_eq!(size, their_size);
                print!("  petgraph {theirs:9.1} µs  ratio {:.1}x", theirs / ours);
            }
            println!();
        }
    }
    let (clock, _) = time(&[(); 1_000_000], |()| usize::from(black_box(Instant::now()).elapsed().is_zero()));
    println!("one reading of the clock: {:.0} ns", clock * 1e3 / 2.0);
}
