//! Someone's clicks are judged as the rules say.

use std::collections::BTreeSet;

use gridmatch::grid::Cell;
use gridmatch::puzzle::Puzzle;
use gridmatch::puzzles::minesrev::Minesrev;

use crate::{random, truth};

#[test]
fn clicks_are_played_by_the_rules() {
    for seed in 0..300 {
        let board = random(&Minesrev, 5, 7, 0.1, seed);
        let closings = truth::closings(&board);
        let (mut open, mut clicks): (BTreeSet<Cell>, _) = (closings.keys().copied().collect(), Vec::new());
        while let Some(&click) = open.iter().nth((seed as usize * 7 + clicks.len() * 5) % open.len().max(1)) {
            let first_open = *open.first().unwrap();
            assert_eq!(Minesrev.check_moves(&board, &clicks).unwrap_err().cell, first_open);
            clicks.push(click);
            open = &open - &closings[&click];
            let again = [&clicks[..], &[*closings[&click].last().unwrap()]].concat();
            assert!(Minesrev.check_moves(&board, &again).unwrap_err().cause.contains("already closed"));
        }
        assert_eq!(Minesrev.check_moves(&board, &clicks), Ok(()));
    }
}
