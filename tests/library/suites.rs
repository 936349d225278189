//! The generated test sets must fail the wrong solutions that contestants write.

use std::collections::BTreeSet;

use gridmatch::grid::Grid;
use gridmatch::puzzle::{Puzzle, Test};
use gridmatch::puzzles::minesrev::Minesrev;
use gridmatch::puzzles::skandi::{Direction, Skandi};

use crate::truth;

/// Whether `wrong` gives another count than the optimum on some case of the tests.
fn is_caught(puzzle: &dyn Puzzle, tests: &[Test], wrong: fn(&Grid) -> usize) -> bool {
    let mut solver = puzzle.solver();
    let mut boards: Vec<_> = tests.iter().flat_map(|test| &test.boards).collect();
    boards.sort_by_key(|board| board.rows() * board.cols());
    boards.into_iter().any(|board| wrong(board) != solver.solve(board).unwrap().answer)
}

fn greedy_matching(edges: &[(u32, u32)]) -> usize {
    let mut used = BTreeSet::new();
    edges.iter().filter(|(a, b)| !used.contains(a) && !used.contains(b) && used.insert(*a) && used.insert(*b)).count()
}

/// Searches for augmenting paths as if the graph were bipartite.
fn matching_without_blossoms(vertices: usize, edges: &[(u32, u32)]) -> usize {
    fn augment(from: usize, graph: &[Vec<usize>], mate: &mut [Option<usize>], seen: &mut [bool]) -> bool {
        seen[from] = true;
        graph[from].iter().any(|&to| {
            let found =
                !std::mem::replace(&mut seen[to], true) && mate[to].is_none_or(|next| augment(next, graph, mate, seen));
            if found {
                (mate[from], mate[to]) = (Some(to), Some(from));
            }
            found
        })
    }
    let (mut graph, mut mate) = (vec![Vec::new(); vertices], vec![None; vertices]);
    for (a, b) in edges.iter().flat_map(|&(a, b)| [(a, b), (b, a)]) {
        graph[a as usize].push(b as usize);
    }
    (0..vertices)
        .filter(|&from| mate[from].is_none() && augment(from, &graph, &mut mate, &mut vec![false; vertices]))
        .count()
}

fn clicks_with(board: &Grid, matching: fn(usize, &[(u32, u32)]) -> usize) -> usize {
    let (alone, regions, edges) = truth::region_graph(board);
    alone + regions - matching(regions, &edges)
}

#[test]
fn the_minesrev_suite_fails_wrong_solutions_and_passes_a_right_one() {
    for seed in 1..4 {
        let suite = Minesrev.suite(seed);
        assert!(is_caught(&Minesrev, &suite, |board| clicks_with(board, |_, edges| greedy_matching(edges))));
        assert!(is_caught(&Minesrev, &suite, |board| clicks_with(board, matching_without_blossoms)));
    }
    fn right(board: &Grid) -> usize {
        clicks_with(board, |vertices, edges| truth::maximum_matching(vertices, edges).len())
    }
    let suite = Minesrev.suite(1);
    // Finding regions only from the numbers round them misses the one that has none.
    assert!(is_caught(&Minesrev, &suite, |board| if board.count() == 0 { 0 } else { right(board) }));
    assert!(!is_caught(&Minesrev, &suite[..4], right));
}

fn all_one_way(board: &Grid) -> usize {
    let words = truth::words(board);
    let across = words.keys().filter(|question| question.1 == Direction::Across).count();
    across.min(words.len() - across)
}

fn longest_word_first(board: &Grid) -> usize {
    let (mut words, mut asked): (Vec<_>, _) = (truth::words(board).into_values().collect(), 0);
    while let Some(longest) = words.iter().max_by_key(|word| word.len()).filter(|word| !word.is_empty()).cloned() {
        words.iter_mut().for_each(|word| word.retain(|cell| !longest.contains(cell)));
        asked += 1;
    }
    asked
}

fn greedy_crossings(board: &Grid) -> usize {
    let mut crossings = std::collections::BTreeMap::<_, Vec<u32>>::new();
    for (index, word) in (0..).zip(truth::words(board).into_values()) {
        word.into_iter().for_each(|cell| crossings.entry(cell).or_default().push(index));
    }
    greedy_matching(&crossings.values().map(|pair| (pair[0], pair[1])).collect::<Vec<_>>())
}

#[test]
fn the_skandi_suite_fails_wrong_solutions_in_each_large_subtask() {
    let (second, third): (Vec<_>, Vec<_>) = Skandi
        .suite(1)
        .into_iter()
        .filter(|it| !it.name.starts_with("subtask1"))
        .partition(|it| it.name.starts_with("subtask2"));
    assert!(is_caught(&Skandi, &second, longest_word_first));
    for tests in [second, third] {
        assert!(is_caught(&Skandi, &tests, all_one_way) && is_caught(&Skandi, &tests, greedy_crossings));
    }
}
