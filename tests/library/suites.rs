//! The generated test sets must fail the wrong solutions that contestants write.

use std::collections::BTreeSet;

use gridmatch::grid::{Cell, Grid};
use gridmatch::puzzle::{Puzzle, Test};
use gridmatch::puzzles::minesrev::Minesrev;
use gridmatch::puzzles::skandi::{Direction, Skandi};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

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

fn neighbours(vertices: usize, edges: &[(u32, u32)]) -> Vec<Vec<usize>> {
    let mut graph = vec![Vec::new(); vertices];
    for (a, b) in truth::both_ways(edges) {
        graph[a as usize].push(b as usize);
    }
    graph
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
    let (graph, mut mate) = (neighbours(vertices, edges), vec![None; vertices]);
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
    let (_, crossings) = truth::fillers(board);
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

/// Flips edges as it goes, shuffles them at each vertex, and tries every free vertex `tries` times.
fn shuffled_search(vertices: usize, edges: &[(u32, u32)], tries: usize, random: &mut ChaCha8Rng) -> usize {
    fn shuffled(mut items: Vec<usize>, random: &mut ChaCha8Rng) -> Vec<usize> {
        (1..items.len()).for_each(|last| items.swap(last, random.next_u32() as usize % (last + 1)));
        items
    }
    fn augment(
        from: usize,
        graph: &[Vec<usize>],
        mate: &mut [Option<usize>],
        seen: &mut [bool],
        random: &mut ChaCha8Rng,
    ) -> bool {
        seen[from] = true;
        let mut near = shuffled(graph[from].clone(), random);
        near.sort_by_key(|&to| mate[to].is_some());
        near.into_iter().any(|to| {
            let freed = mate[to];
            if freed.is_some_and(|freed| seen[freed]) {
                return false;
            }
            (mate[from], mate[to]) = (Some(to), Some(from));
            let Some(freed) = freed else { return true };
            mate[freed] = None;
            let found = augment(freed, graph, mate, seen, random);
            if !found {
                (mate[from], mate[to], mate[freed]) = (None, Some(freed), Some(to));
            }
            found
        })
    }
    let (graph, mut mate) = (neighbours(vertices, edges), vec![None; vertices]);
    let order = shuffled((0..vertices).collect(), random).repeat(tries);
    order
        .into_iter()
        .filter(|&from| mate[from].is_none() && augment(from, &graph, &mut mate, &mut vec![false; vertices], random))
        .count()
}

#[test]
fn the_minesrev_suite_needs_blossoms_in_any_order() {
    let traps =
        Minesrev.suite(7).into_iter().filter(|test| test.name.contains("blossoms")).flat_map(|test| test.boards);
    let graphs: Vec<_> = traps.map(|board| truth::region_graph(&board)).collect();
    let optima: Vec<_> =
        graphs.iter().map(|(_, vertices, edges)| truth::maximum_matching(*vertices, edges).len()).collect();
    for (tries, seed) in [1, 3, 5].into_iter().flat_map(|tries| (0..10).map(move |seed| (tries, seed))) {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut sizes = graphs.iter().map(|(_, vertices, edges)| shuffled_search(*vertices, edges, tries, &mut random));
        assert!(optima.iter().any(|&optimum| sizes.next() < Some(optimum)), "{tries} tries, seed {seed}");
    }
}

/// Hopcroft–Karp in reading order. Returns its phases, and the across runs on its longest augmenting path.
fn hopcroft_karp(board: &Grid, takes_only_shortest: bool) -> (usize, usize) {
    let (mut graph, mut down, mut downs) = (Vec::<Vec<usize>>::new(), vec![0; board.cols()], 0);
    for Cell { row, col } in truth::cells(board) {
        if !board.get(row, col) {
            graph.extend(board.get(row, col - 1).then(Vec::new));
            if board.get(row - 1, col) {
                (down[col], downs) = (downs, downs + 1);
            }
            graph.last_mut().unwrap().push(down[col]);
        }
    }
    let (mut mate, mut free, mut longest) = (vec![None::<usize>; downs], Vec::from_iter(0..graph.len()), 0);
    for phases in 0.. {
        let (mut level, mut queue, mut shortest) = (vec![usize::MAX; graph.len()], free.clone(), usize::MAX);
        free.iter().for_each(|&run| level[run] = 0);
        for head in 0.. {
            let Some(&run) = queue.get(head) else { break };
            for &to in &graph[run] {
                match mate[to] {
                    None if takes_only_shortest => shortest = shortest.min(level[run]),
                    Some(next) if level[next] == usize::MAX => (level[next], _) = (level[run] + 1, queue.push(next)),
                    _ => {}
                }
            }
        }
        let (mut tried, before) = (vec![0; graph.len()], free.len());
        free.retain(|&start| {
            let mut path = vec![start];
            while let Some(&run) = path.last() {
                tried[run] += 1;
                match graph[run].get(tried[run] - 1).map(|&to| mate[to]) {
                    None => _ = path.pop(),
                    Some(None) if level[run] <= shortest => break,
                    Some(next) => path.extend(next.filter(|&next| level[next] == level[run] + 1)),
                }
            }
            path.iter().for_each(|&run| (mate[graph[run][tried[run] - 1]], level[run]) = (Some(run), usize::MAX));
            longest = longest.max(path.len());
            path.is_empty()
        });
        if free.len() == before {
            return (phases, longest);
        }
    }
    unreachable!()
}

#[test]
fn the_skandi_suite_has_deep_paths_and_many_phases_and_no_duplicates() {
    let suite = Skandi.suite(3);
    let board = |name: &str| &suite.iter().find(|test| test.name.ends_with(name)).unwrap().boards[0];
    assert!(hopcroft_karp(board("serpent.in"), true).1 > 20_000);
    assert!(hopcroft_karp(board("ladder.in"), true).0 > 240);
    assert!(hopcroft_karp(board("comb.in"), false).0 > 160);
    for (index, test) in suite.iter().enumerate() {
        assert!(suite[..index].iter().all(|earlier| earlier.boards != test.boards), "{}", test.name);
    }
}
