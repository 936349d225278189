use std::collections::HashSet;

use gridmatch::matching::BipartiteMatcher;
use proptest::prelude::*;

use crate::matching::random_edges;
use crate::seeded;
use crate::truth::{Edges, maximum_matching};

/// Solves, checks the matching and its proof, and returns the size.
fn proven(matcher: &mut BipartiteMatcher, (lefts, rights): (u32, u32), edges: &[(u32, u32)]) -> usize {
    let matching = matcher.solve(lefts as usize, rights as usize, edges);
    let (size, known) = (matching.len(), edges.iter().copied().collect::<HashSet<_>>());
    let pairs: Edges = (0..lefts).filter_map(|left| Some((left, matching.mate(left)?))).collect();
    assert!(matching.pairs().eq(pairs.iter().copied()) && matching.is_empty() == edges.is_empty());
    assert!(pairs.iter().all(|pair| known.contains(pair)));
    assert_eq!((pairs.len(), pairs.iter().map(|pair| pair.1).collect::<HashSet<_>>().len()), (size, size));
    let cover = matching.proof();
    assert_eq!(cover.left.len() + cover.right.len(), size);
    let is_covered = |(left, right): &_| cover.left.binary_search(left).or(cover.right.binary_search(right)).is_ok();
    assert!(edges.iter().all(is_covered));
    size
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn agrees_with_petgraph(sides in (1..80u32, 1..80u32), count in 0..250u32, reach in 2..80u32, seed: u64) {
        let edges = random_edges(sides, count, reach, seed);
        let size = proven(&mut BipartiteMatcher::default(), sides, &edges);
        let joined: Edges = edges.iter().map(|&(left, right)| (left, sides.0 + right)).collect();
        prop_assert_eq!(size, maximum_matching((sides.0 + sides.1) as usize, &joined).len());
    }

    #[test]
    fn long_lists_agree_with_petgraph(sides in (1..24u32, 1..24u32), degree in 8..40u32, reach in 2..24u32, seed: u64) {
        let edges = random_edges(sides, sides.0 * degree, reach, seed);
        let size = proven(&mut BipartiteMatcher::default(), sides, &edges);
        let joined: Edges = edges.iter().map(|&(left, right)| (left, sides.0 + right)).collect();
        prop_assert_eq!(size, maximum_matching((sides.0 + sides.1) as usize, &joined).len());
    }
}

#[test]
fn a_reused_matcher_proves_large_and_small_graphs() {
    let mut matcher = BipartiteMatcher::default();
    for (seed, (side, tenths, reach)) in
        (0..).zip([(60_000, 30, 40), (5, 10, 5), (60_000, 16, 60_000), (900, 20, 6), (70_000, 25, 300)])
    {
        proven(&mut matcher, (side, side), &random_edges((side, side), side * tenths / 10, reach, seed));
    }
    assert_eq!(proven(&mut matcher, (0, 0), &[]), 0);
}

#[test]
fn threads_that_contend_for_vertices_prove_a_large_graph() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(6).build().unwrap();
    let mut matcher = BipartiteMatcher::default();
    for (seed, (sides, reach)) in
        (0..).zip([((100_000, 100_000), 100_000), ((90_000, 90_000), 30), ((99_000, 900), 5), ((20_000, 20_000), 9)])
    {
        let edges = random_edges(sides, 300_000, reach, seed);
        pool.install(|| proven(&mut matcher, sides, &edges));
    }
}

#[test]
fn an_end_out_of_range_is_refused() {
    for edge in [(1, 2), (2, 1), (1, u32::MAX)] {
        assert!(std::panic::catch_unwind(|| BipartiteMatcher::default().solve(2, 2, &[(0, 0), edge]).len()).is_err());
    }
}

#[test]
fn a_long_path_needs_no_stack() {
    const LEN: u32 = 300_001;
    let zigzag: Edges = (0..LEN).flat_map(|vertex| [(vertex, vertex), (vertex, (vertex + 1).min(LEN - 1))]).collect();
    assert_eq!(proven(&mut BipartiteMatcher::default(), (LEN, LEN), &zigzag), LEN as usize);
}
