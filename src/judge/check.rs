//! Judging answers to one input.

use std::io::Read;

use crate::format::{Fault, Reader};
use crate::grid::Grid;
use crate::puzzle::{self, Judge, Puzzle};

/// Solves an input, and shows each case to the `judges`, which can then give their verdicts.
/// Returns the input's fault, if it has one.
///
/// ```
/// use gridmatch::{batch, format::Words, puzzle::Judge, puzzles};
///
/// let mut judge = Judge::new(Words::new(&b"1\n1 2 DOLJE\n"[..], false));
/// batch::check(&b"2 2\n11\n10\n"[..], puzzles::ALL, &mut [&mut judge])?;
/// assert!(judge.finish().is_ok());
/// # Ok::<(), gridmatch::format::Fault>(())
/// ```
pub fn check(input: impl Read, puzzles: &[&dyn Puzzle], judges: &mut [&mut Judge]) -> Result<(), Fault> {
    let mut reader = Reader::new(input, puzzle::alphabets(puzzles));
    let (mut board, mut solver) = (Grid::default(), None);
    while let Some(origin) = reader.read(&mut board)? {
        let puzzle = puzzles[reader.alphabet().unwrap_or(0)];
        let counts =
            solver.get_or_insert_with(|| puzzle.solver()).solve(&board).map_err(|error| error.placed(origin))?;
        judges.iter_mut().for_each(|judge| judge.case(puzzle, &board, counts.answer));
    }
    Ok(())
}
