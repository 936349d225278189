//! Judging answers to one input.

use std::io::Read;
use std::ops::ControlFlow;

use crate::format::Fault;
use crate::input::{self, Syntax};
use crate::puzzle::{Judge, Puzzle, Solve};

/// Solves an input, and shows each case to the `judges`, which can then give their verdicts.
///
/// ```
/// use gridmatch::{batch, format::Words, puzzle::Judge, puzzles};
///
/// let mut judge = Judge::new(Words::new(&b"1\n1 2 DOLJE\n"[..], false));
/// batch::check(&b"2 2\n11\n10\n"[..], puzzles::ALL, &mut [&mut judge])?;
/// assert!(judge.finish().is_ok());
/// # Ok::<(), gridmatch::format::Fault>(())
/// ```
///
/// # Errors
///
/// The input's first fault.
///
/// # Panics
///
/// If there is no puzzle.
pub fn check(input: impl Read, puzzles: &[&'static dyn Puzzle], judges: &mut [&mut Judge]) -> Result<(), Fault> {
    check_with(input, &Syntax::new(puzzles), judges)
}

/// As [`check`], for an input in any syntax.
///
/// # Errors
///
/// The input's first fault.
pub fn check_with(input: impl Read, syntax: &Syntax, judges: &mut [&mut Judge]) -> Result<(), Fault> {
    let mut solver: Option<Box<dyn Solve>> = None;
    input::for_each_board(input, syntax, |puzzle, board, origin| {
        let solver = solver.get_or_insert_with(|| puzzle.solver());
        let optimum = solver.solve(board).map_err(|error| error.placed(origin))?.answer;
        judges.iter_mut().for_each(|judge| judge.case(puzzle, board, optimum));
        Ok(ControlFlow::Continue(()))
    })
}
