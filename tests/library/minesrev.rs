use std::collections::BTreeSet;

use gridmatch::grid::{Cell, Grid};
use gridmatch::puzzles::minesrev::{Minesrev, Proof, ProofChecker, ProofError, Solver};

use crate::{WIDTHS, every_board, patterned, random, truth};

/// Returns the answer, the regions and the pairs.
fn assert_proven(solver: &mut Solver, board: &Grid) -> (usize, usize, usize) {
    let solution = solver.solve(board);
    assert_eq!(solution.certify(), Ok(()));
    assert_eq!(solution.to_string(), format!("{}\n", solution.answer()));
    (solution.answer(), solution.regions(), solution.pairs())
}

fn assert_like_petgraph(solver: &mut Solver, board: &Grid) {
    let (alone, regions, edges) = truth::region_graph(board);
    let pairs = truth::maximum_matching(regions, &edges).len();
    assert_eq!(assert_proven(solver, board), (alone + regions - pairs, regions, pairs), "{board:?}");
}

#[test]
fn small_boards_agree_with_brute_force() {
    let mut solver = Solver::default();
    let all =
        [(1, 1), (1, 9), (9, 1), (2, 5), (3, 4), (4, 3)].into_iter().flat_map(|(rows, cols)| every_board(rows, cols));
    for board in all.chain((0..600).map(|seed| random(&Minesrev, 5, 6, 0.1, seed))) {
        assert_eq!(assert_proven(&mut solver, &board).0, truth::fewest_clicks(&board), "{board:?}");
    }
}

#[test]
fn every_width_agrees_with_petgraph() {
    let mut solver = Solver::default();
    for (seed, cols) in (0..).zip(WIDTHS) {
        for (rows, density) in [(1, 0.1), (2, 0.1), (19, 0.0), (19, 0.04), (20, 0.12), (21, 0.25), (3, 1.0)] {
            assert_like_petgraph(&mut solver, &random(&Minesrev, rows, cols, density, seed));
            assert_like_petgraph(&mut solver, &random(&Minesrev, cols, rows, density, seed));
        }
    }
}

#[test]
fn giant_components_agree_with_petgraph() {
    let mut solver = Solver::default();
    for (seed, side) in (0..).zip([130, 12, 30, 45, 60, 100]) {
        patterned(&Minesrev, side, seed).for_each(|board| assert_like_petgraph(&mut solver, &board));
    }
}

#[test]
fn a_reused_solver_proves_big_then_small_then_big() {
    let mut solver = Solver::default();
    let shapes = [(900, 1100), (1, 1), (1, 100_000), (100_000, 1), (4, 4), (1000, 900)];
    for board in shapes
        .into_iter()
        .map(|(rows, cols)| random(&Minesrev, rows, cols, 0.12, 1))
        .chain(patterned(&Minesrev, 600, 1))
    {
        assert_eq!(assert_proven(&mut solver, &board), assert_proven(&mut Solver::default(), &board));
    }
}

#[test]
fn the_clicks_win_the_game_in_any_order() {
    let mut solver = Solver::default();
    for board in
        (0..60).map(|seed| random(&Minesrev, 9, 12, seed as f64 / 250.0, seed)).chain(patterned(&Minesrev, 13, 3))
    {
        let answer = solver.solve(&board).answer();
        let (clicks, closings): (Vec<_>, _) =
            (solver.solve(&board).clicks().set_cells().collect(), truth::closings(&board));
        assert_eq!(clicks.len(), answer);
        for click in &clicks {
            assert_eq!(
                clicks.iter().filter(|other| closings[other].contains(click)).count(),
                1,
                "{click} may be closed"
            );
        }
        assert_eq!(clicks.iter().flat_map(|click| &closings[click]).collect::<BTreeSet<_>>().len(), closings.len());
    }
}

#[test]
fn damaged_proofs_are_rejected() {
    let (mut solver, mut checker) = (Solver::default(), ProofChecker::default());
    let board = random(&Minesrev, 40, 40, 0.11, 5);
    let answer = solver.solve(&board).answer();
    let proof = solver.solve(&board).proof();
    let mut check = |answer, proof: &Proof| checker.check(&board, answer, proof);
    assert_eq!(check(answer, &proof), Ok(()));
    assert!(check(answer - 1, &proof).is_err() && check(answer + 1, &proof).is_err());

    for Cell { row, col } in truth::cells(&board) {
        let mut damaged = proof.clone();
        damaged.clicks.set(row, col, !proof.clicks.get(row, col));
        assert!(check(damaged.clicks.count(), &damaged).is_err(), "one click more or less at {row}, {col}");
    }
    let mine = board.set_cells().next().unwrap();
    let unclicked = truth::cells(&board).find(|cell| !proof.clicks.get(cell.row, cell.col)).unwrap();
    let mut moved = proof.clone();
    moved.clicks.set(mine.row, mine.col, false);
    moved.clicks.set(unclicked.row, unclicked.col, true);
    assert!(check(answer, &moved).is_err());

    for barrier in [vec![mine], vec![Cell { row: 40, col: 0 }]] {
        assert!(check(answer, &Proof { barrier, ..proof.clone() }).is_err());
    }
}

#[test]
fn a_moved_click_is_accepted_exactly_when_the_game_is_still_won() {
    let (mut solver, mut checker) = (Solver::default(), ProofChecker::default());
    let mut verdicts = [0, 0];
    for (seed, (rows, cols)) in (0..).zip([(1, 70), (70, 1), (2, 33), (6, 13), (9, 9)].repeat(2)) {
        let board = random(&Minesrev, rows, cols, 0.11, seed);
        let answer = solver.solve(&board).answer();
        let (proof, closings) = (solver.solve(&board).proof(), truth::closings(&board));
        for from in proof.clicks.set_cells() {
            let others: Vec<_> = proof.clicks.set_cells().filter(|&click| click != from).collect();
            let closed: BTreeSet<_> = others.iter().flat_map(|click| &closings[click]).collect();
            for to in truth::cells(&board).filter(|to| !others.contains(to)) {
                let mut moved = proof.clone();
                moved.clicks.set(from.row, from.col, false);
                moved.clicks.set(to.row, to.col, true);
                let closes_the_rest = closings.keys().all(|cell| closed.contains(cell) || closings[&to].contains(cell));
                let wins = !closed.contains(&to) && closes_the_rest;
                assert_eq!(checker.check(&board, answer, &moved).is_ok(), wins, "{from} to {to} on {board:?}");
                verdicts[usize::from(wins)] += usize::from(to != from);
            }
        }
    }
    assert!(verdicts.iter().all(|&count| count > 100), "{verdicts:?}");
}

#[test]
fn a_board_without_cells_is_proven() {
    for (rows, cols) in [(0, 0), (0, 70), (70, 0)] {
        assert_eq!(assert_proven(&mut Solver::default(), &Grid::new(rows, cols)).0, 0);
    }
}

#[test]
fn a_star_of_regions_needs_its_centre_in_the_certificate() {
    // The middle region meets each of the four corners, which do not meet each other.
    let board = Grid::from_fn(5, 5, |row, col| [(0, 2), (2, 0), (2, 4), (4, 2)].contains(&(row, col)));
    let mut solver = Solver::default();
    let answer = assert_proven(&mut solver, &board).0;
    let proof = solver.solve(&board).proof();
    assert_eq!(proof.barrier, [Cell { row: 2, col: 2 }]);
    for barrier in [vec![], vec![Cell { row: 0, col: 0 }]] {
        assert!(ProofChecker::default().check(&board, answer, &Proof { barrier, ..proof.clone() }).is_err());
    }
}

#[test]
fn a_legal_solution_that_is_too_long_has_no_proof() {
    // Two regions share the middle cell, so one click would close both.
    let board = Grid::from_fn(3, 3, |row, col| row + col == 2 && row != 1);
    let clicks = Grid::from_fn(3, 3, |row, col| row != 1 && col != 1);
    let corners = [Cell { row: 0, col: 0 }, Cell { row: 2, col: 2 }];
    for barrier in [&corners[..0], &corners[..1], &corners[1..], &corners] {
        let proof = Proof { clicks: clicks.clone(), barrier: barrier.into() };
        assert!(matches!(ProofChecker::default().check(&board, 4, &proof), Err(ProofError::NotMinimal(..4))));
    }
}

/// A tiled board with a trace of noise, which needs many long augmenting paths side by side.
pub(crate) fn weave(side: usize, seed: u64) -> Grid {
    let tile = [(0, 9), (1, 3), (2, 7), (3, 1), (3, 6), (4, 5), (5, 9), (6, 3), (7, 7), (8, 1), (9, 5), (9, 9)];
    let noise = random(&Minesrev, side, side, 0.0003, seed);
    Grid::from_fn(side, side, |row, col| noise.get(row, col) || tile.contains(&(row % 10, col % 10)))
}

#[test]
fn the_weave_is_proven() {
    for (seed, side) in (0..).zip([200, 333, 500]) {
        assert_proven(&mut Solver::default(), &weave(side, seed));
    }
}

#[test]
fn threads_that_share_a_board_find_the_same_clicks() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    let mut solver = Solver::default();
    // The solver cuts these after 1,024 rows, after 16,384, and after 128, and then again every four rows fewer.
    let shapes = [(1023, 1000), (1024, 1000), (2044, 1000), (3070, 960), (16_385, 63), (32_763, 33), (380, 8191)];
    let board = |(seed, (rows, cols))| random(&Minesrev, rows, cols, [0.12, 0.06][seed as usize % 2], seed);
    // On the weave, the threads also share the searches of the fractional step.
    for board in (0..).zip(shapes).map(board).chain([weave(1200, 1)]) {
        pool.install(|| assert_proven(&mut solver, &board));
        assert!(pool.install(|| solver.solve(&board).clicks()) == Solver::default().solve(&board).clicks());
    }
}
