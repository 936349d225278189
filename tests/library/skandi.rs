use gridmatch::grid::{Cell, Grid};
use gridmatch::puzzle::Puzzle;
use gridmatch::puzzles::minesrev::Minesrev;
use gridmatch::puzzles::skandi::{Direction, ProofError, Skandi, Solver, check_proof};

use crate::truth::{self, Question};
use crate::{WIDTHS, every_board, patterned, random};

/// Solves, and checks the proof and the printed answer.
fn proven(solver: &mut Solver, board: &Grid) -> Option<Vec<Question>> {
    let solution = solver.solve(board).ok()?;
    let questions: Vec<_> = solution.questions().collect();
    assert_eq!(check_proof(board, solution.answer(), questions.clone(), solution.proof()), Ok(()), "{board:?}");
    assert_eq!(solution.certify(), Ok(()));
    let line = |(cell, direction): &Question| {
        format!(
            "{} {} {}\n",
            cell.row + 1,
            cell.col + 1,
            if *direction == Direction::Across { "DESNO" } else { "DOLJE" }
        )
    };
    assert!(solution.to_string() == format!("{}\n{}", questions.len(), questions.iter().map(line).collect::<String>()));
    Some(questions)
}

/// A board with an open top or left edge, which forces questions.
fn forcing(rows: usize, cols: usize, density: f64, seed: u64) -> Grid {
    let inner = random(&Minesrev, rows, cols, density, seed);
    Grid::from_fn(rows, cols, |row, col| {
        inner.get(row, col) || if seed.is_multiple_of(2) { row == 0 } else { col == 0 }
    })
}

#[test]
fn small_boards_give_the_canonical_cover_of_brute_force() {
    let mut solver = Solver::default();
    let all = [(1, 1), (1, 8), (8, 1), (2, 6), (3, 4), (4, 3), (4, 4)]
        .into_iter()
        .flat_map(|(rows, cols)| every_board(rows, cols));
    for board in all.chain((0..100).map(|seed| random(&Skandi, 5, 6, 0.2, seed))) {
        assert_eq!(proven(&mut solver, &board), truth::canonical_cover(&board), "{board:?}");
    }
}

#[test]
fn every_width_agrees_with_petgraph() {
    let mut solver = Solver::default();
    for (seed, cols) in (0..).zip(WIDTHS) {
        for (rows, density) in [(2, 0.3), (9, 0.0), (10, 0.05), (11, 0.2), (12, 0.5)] {
            for (rows, cols) in [(rows, cols), (cols, rows)] {
                for board in [random(&Skandi, rows, cols, density, seed), forcing(rows, cols, density, seed)] {
                    assert_eq!(proven(&mut solver, &board), truth::cover_by_matching(&board), "{board:?}");
                }
            }
        }
    }
}

#[test]
fn giant_components_agree_with_petgraph() {
    let mut solver = Solver::default();
    for board in patterned(&Skandi, 70, 1).chain(patterned(&Skandi, 25, 2)).chain([random(&Skandi, 120, 120, 0.15, 3)])
    {
        assert_eq!(proven(&mut solver, &board), truth::cover_by_matching(&board));
    }
}

/// Random tiles with a little noise, wide enough to be trimmed, with short runs and with long ones.
#[test]
fn tiled_boards_agree_with_petgraph() {
    let mut solver = Solver::default();
    for seed in 0..120 {
        let at = seed as usize;
        let (rows, cols) = (20 + at * 7 % 50, [70, 96, 130, 511, 512, 530][at % 6]);
        let rows = if cols > 500 { rows / 4 } else { rows };
        let tile = random(&Minesrev, 2 + at % 11, 2 + at % 13, [0.02, 0.06, 0.15, 0.3][at / 6 % 4], seed);
        let noise = random(&Minesrev, rows, cols, [0.0, 0.003, 0.03][at / 24 % 3], seed);
        let board = Grid::from_fn(rows, cols, |row, col| {
            row == 0
                || col == 0 && !at.is_multiple_of(7)
                || tile.get(row % tile.rows(), col % tile.cols()) != noise.get(row, col)
        });
        assert_eq!(proven(&mut solver, &board), truth::cover_by_matching(&board), "seed {seed}");
    }
}

#[test]
fn long_runs_that_outbid_each_other_agree_with_petgraph() {
    let mut solver = Solver::default();
    for (seed, is_transposed) in (0..8).zip([false, true].into_iter().cycle()) {
        let noise = random(&Skandi, 100, 100, 0.002, seed);
        let is_clue = |a: usize, b: usize| (4 * a + b) % 12 == 8;
        let board = Grid::from_fn(100, 100, |row, col| {
            noise.get(row, col) || if is_transposed { is_clue(col, row) } else { is_clue(row, col) }
        });
        assert_eq!(proven(&mut solver, &board), truth::cover_by_matching(&board));
    }
}

#[test]
fn a_reused_solver_proves_big_then_small_then_big() {
    let mut solver = Solver::default();
    let shapes = [(700, 800, 0.06), (2, 2, 0.0), (2, 100_000, 0.3), (100_000, 2, 0.3), (5, 5, 0.9), (900, 700, 0.3)];
    let boards = shapes.into_iter().map(|(rows, cols, density)| random(&Skandi, rows, cols, density, 1));
    for board in
        boards.chain(patterned(&Skandi, 400, 1)).chain([forcing(1, 100_000, 0.3, 1), forcing(100_000, 1, 0.3, 2)])
    {
        assert!(proven(&mut solver, &board).unwrap() == proven(&mut Solver::default(), &board).unwrap());
    }
}

/// The proof shows that a cover is minimum, and the canonical one is unique, so the runs must all agree.
#[test]
fn threads_that_share_a_board_give_the_same_proven_cover() {
    let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let pools = [1, 2, 5, 40].map(pool);
    let sparse = [0.0002, 0.004, 0.03, 0.08].map(|density| random(&Skandi, 750, 800, density, 5));
    for board in sparse.into_iter().chain(patterned(&Skandi, 700, 3)).chain([forcing(300, 2000, 0.05, 1)]) {
        let covers = pools.each_ref().map(|pool| pool.install(|| proven(&mut Solver::default(), &board).unwrap()));
        assert!(covers.iter().all(|cover| *cover == covers[0]));
    }
}

#[test]
fn rows_of_many_vectors_agree_with_petgraph() {
    let mut solver = Solver::default();
    for (seed, cols) in (0..).zip([1534, 1535, 1536, 1600, 2047]) {
        for board in [random(&Skandi, 1 + seed as usize * 2, cols, 0.3, seed), forcing(7, cols, 0.2, seed)] {
            assert_eq!(proven(&mut solver, &board), truth::cover_by_matching(&board), "{cols} columns");
        }
    }
}

#[test]
fn the_pieces_of_a_long_answer_make_the_whole() {
    let mut solver = Skandi.solver();
    let lopsided = Grid::from_fn(900, 900, |row, col| row < 600 || (row + col) % 2 == 0 || col == 0);
    for board in [random(&Skandi, 500, 500, 0.4, 1), random(&Skandi, 2, 200_000, 0.5, 2), lopsided] {
        let (mut whole, mut joined) = (Vec::new(), Vec::new());
        solver.solve(&board).unwrap();
        solver.write_answer(&mut whole);
        let answer = solver.take_long_answer().unwrap();
        assert!(answer.pieces() > 2);
        (0..answer.pieces()).for_each(|piece| answer.write_piece(piece, &mut joined));
        assert!(joined == whole);
    }
    solver.solve(&random(&Skandi, 50, 50, 0.4, 1)).unwrap();
    assert!(solver.take_long_answer().is_none());
}

#[test]
fn an_unfillable_cell_is_named() {
    let board = Grid::from_fn(3, 3, |row, col| (row, col) == (0, 0) || (row, col) == (0, 1) || row == 2);
    assert_eq!(Solver::default().solve(&board).unwrap_err().cell, Cell { row: 1, col: 2 });
}

#[test]
fn damaged_proofs_are_rejected() {
    let (board, mut solver) = (random(&Skandi, 14, 14, 0.25, 4), Solver::default());
    let questions = proven(&mut solver, &board).unwrap();
    let (witnesses, size) = (solver.solve(&board).unwrap().proof(), questions.len());
    let passes = |answer, questions: &[Question], witnesses: &[Cell]| {
        check_proof(&board, answer, questions.to_vec(), witnesses.to_vec()).is_ok()
    };
    assert!(!passes(size - 1, &questions, &witnesses) && !passes(size + 1, &questions, &witnesses));
    let words = truth::words(&board);
    for index in 0..size {
        let mut fewer = questions.clone();
        fewer.remove(index);
        assert!(!passes(size - 1, &fewer, &witnesses[1..]));
        for other in [
            fewer[0],
            (witnesses[0], Direction::Down),
            (Cell { row: 0, col: 0 }, Direction::Across),
            (Cell { row: 99, col: usize::MAX }, Direction::Across),
        ] {
            assert!(!passes(size, &[&fewer[..], &[other]].concat(), &witnesses));
        }
    }
    // One question more still fills the board, but no further witness can be found for it.
    let spare = words.keys().find(|question| !questions.contains(question)).unwrap();
    for cell in truth::cells(&board).chain([Cell { row: 14, col: 0 }]) {
        assert!(!passes(size + 1, &[&questions[..], &[*spare]].concat(), &[&witnesses[..], &[cell]].concat()));
    }
}

#[test]
fn each_flaw_in_a_proof_has_its_own_error() {
    // 111
    // 100
    // 100
    let board = Grid::from_fn(3, 3, |row, col| row == 0 || col == 0);
    let at = |row, col| Cell { row, col };
    let rows = [(at(1, 0), Direction::Across), (at(2, 0), Direction::Across)];
    let check = |questions: [Question; 2], witnesses: &[Cell]| check_proof(&board, 2, questions, witnesses.to_vec());
    let diagonal = [at(1, 1), at(2, 2)];
    assert_eq!(check(rows, &diagonal), Ok(()));
    let corner = (at(0, 0), Direction::Down);
    assert_eq!(check([rows[0], corner], &diagonal), Err(ProofError::NoSuchQuestion(corner.0, corner.1)));
    assert_eq!(check(rows, &[at(1, 1), at(0, 2)]), Err(ProofError::BadWitness(at(0, 2))));
    assert_eq!(check(rows, &[at(1, 1)]), Err(ProofError::WrongCount { answer: 2, questions: 2, witnesses: 1 }));
    assert_eq!(check([rows[0], (at(0, 1), Direction::Down)], &diagonal), Err(ProofError::StaysEmpty(at(2, 2))));
    assert_eq!(check(rows, &[at(1, 1), at(2, 1)]), Err(ProofError::SharedQuestion(at(2, 1))));
}
