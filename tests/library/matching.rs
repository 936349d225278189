use std::collections::HashSet;

use gridmatch::matching::GeneralMatcher;
use petgraph::unionfind::UnionFind;
use proptest::prelude::*;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::seeded;
use crate::truth::{Edges, both_ways, maximum_matching};

/// Edges whose ends are at most `reach` apart. Short ones make long paths and nested blossoms.
pub(crate) fn random_edges(sides: (u32, u32), count: u32, reach: u32, seed: u64) -> Edges {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let edge = |_| {
        let from = random.next_u32() % sides.0;
        (from, (from + random.next_u32() % reach) % sides.1)
    };
    (0..count).map(edge).collect()
}

/// Solves, checks the matching and its certificate, and returns the size.
fn proven_general(matcher: &mut GeneralMatcher, vertices: u32, edges: &[(u32, u32)]) -> usize {
    let matching = matcher.solve(vertices as usize, edges);
    let size = matching.len();
    let known: HashSet<_> = both_ways(edges).collect();
    let pairs: Edges = (0..vertices).filter_map(|vertex| Some((vertex, matching.mate(vertex)?))).collect();
    assert_eq!(pairs.len(), 2 * size);
    assert!(pairs.iter().all(|&(a, b)| a != b && known.contains(&(a, b)) && matching.mate(b) == Some(a)));
    assert!(matching.pairs().eq(pairs.into_iter().filter(|(a, b)| a < b)) && matching.is_empty() == (size == 0));

    let barrier: HashSet<_> = matching.proof().into_iter().collect();
    let mut components = UnionFind::new(vertices as usize);
    edges
        .iter()
        .filter(|(a, b)| !barrier.contains(a) && !barrier.contains(b))
        .for_each(|&(a, b)| _ = components.union(a, b));
    let mut is_odd = vec![false; vertices as usize];
    (0..vertices).filter(|it| !barrier.contains(it)).for_each(|it| is_odd[components.find(it) as usize] ^= true);
    assert_eq!(2 * size + is_odd.iter().filter(|&&odd| odd).count(), vertices as usize + barrier.len());
    size
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn general_agrees_with_petgraph(vertices in 1..150u32, tenths in 0..40u32, reach in 3..150u32, seed: u64) {
        let edges = random_edges((vertices, vertices), vertices * tenths / 10, reach, seed);
        let size = proven_general(&mut GeneralMatcher::default(), vertices, &edges);
        prop_assert_eq!(size, maximum_matching(vertices as usize, &edges).len());
    }
}

#[test]
fn reused_matchers_prove_large_and_small_graphs() {
    let mut general = GeneralMatcher::default();
    for (seed, (vertices, tenths, reach)) in
        (0..).zip([(60_000, 30, 40), (5, 10, 5), (60_000, 16, 60_000), (900, 20, 6), (70_000, 25, 300)])
    {
        let edges = random_edges((vertices, vertices), vertices * tenths / 10, reach, seed);
        proven_general(&mut general, vertices, &edges);
    }
    assert_eq!(proven_general(&mut general, 0, &[]), 0);
}

#[test]
fn an_end_out_of_range_is_refused() {
    for edge in [(1, 2), (2, 1), (1, u32::MAX)] {
        let edges = [(0, 0), (1, 1), edge];
        assert!(std::panic::catch_unwind(|| GeneralMatcher::default().solve(2, &edges).len()).is_err());
    }
}

#[test]
fn long_paths_and_cycles_need_no_stack() {
    const LEN: u32 = 300_001;
    let cycle: Edges = (0..LEN).map(|vertex| (vertex, (vertex + 1) % LEN)).collect();
    assert_eq!(proven_general(&mut GeneralMatcher::default(), LEN, &cycle), 150_000);
}

/// A square lattice with holes needs long paths, which go to the fractional step. A few diagonals make odd cycles,
/// and a few hubs make long lists.
#[test]
fn lattices_with_holes_agree_with_petgraph() {
    let mut matcher = GeneralMatcher::default();
    for seed in 0..18 {
        let (mut random, side) = (ChaCha8Rng::seed_from_u64(seed), if seed < 12 { 70 } else { 200 });
        let vertices = side * side;
        let steps = [(1, 1), (side, 1), (side + 1, [u32::MAX, 900, 30][seed as usize % 3])];
        let mut edges = Edges::new();
        for vertex in 0..vertices - side - 1 {
            let steps = steps.iter().filter(|(_, rarity)| random.next_u32() % rarity == 0);
            edges.extend(steps.filter(|_| vertex % side != side - 1).map(|(step, _)| (vertex, vertex + step)));
        }
        edges.extend((0..seed % 4 * 6).map(|spoke| (spoke as u32 / 6 * 777, random.next_u32() % vertices)));
        let is_hole: Vec<_> = (0..vertices).map(|_| random.next_u32() % 50 == 0).collect();
        edges.retain(|&(a, b)| !is_hole[a as usize] && !is_hole[b as usize]);
        let size = proven_general(&mut matcher, vertices, &edges);
        assert!(side > 70 || size == maximum_matching(vertices as usize, &edges).len(), "seed {seed}");
    }
}
