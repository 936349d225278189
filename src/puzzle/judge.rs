//! Judging an answer by its meaning, case by case.

use std::fmt;

use super::Puzzle;
use crate::format::{Fault, Words};
use crate::grid::Grid;

/// In what way an answer is not right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It can be read, and is wrong.
    Wrong,
    /// It is not in the answer's format.
    Malformed,
    /// The file could not be read at all, which says nothing about the answer.
    Unreadable,
}

/// Why an answer is not accepted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rejection {
    /// The kind of fault.
    pub verdict: Verdict,
    /// The fault, placed in the answer.
    pub fault: Fault,
    /// Whether every number is right and only the last list is not, which can earn half credit.
    pub only_the_list: bool,
}

impl std::error::Error for Rejection {}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.fault.fmt(f)
    }
}

impl Rejection {
    /// A well-formed answer that is wrong.
    pub fn wrong(fault: Fault) -> Self {
        Self { verdict: Verdict::Wrong, fault, only_the_list: false }
    }
}

impl From<Fault> for Rejection {
    fn from(fault: Fault) -> Self {
        Self { verdict: Verdict::Malformed, fault, only_the_list: false }
    }
}

/// Follows one answer file alongside the cases of its input. The first fault decides.
///
/// ```
/// use gridmatch::format::Words;
/// use gridmatch::grid::Grid;
/// use gridmatch::puzzle::Judge;
/// use gridmatch::puzzles::skandi::Skandi;
///
/// let board = Grid::from_fn(2, 3, |row, col| row == 0 || col == 0);
/// let mut judge = Judge::new(Words::new(&b"1\n1 2 DOLJE\n"[..], false));
/// judge.case(&Skandi, &board, 1);
/// assert_eq!(judge.finish().unwrap_err().fault.cause, "cell (2, 3) stays empty");
/// ```
#[derive(Debug)]
pub struct Judge {
    answer: Words,
    cases: u64,
    has_list: bool,
    rejection: Option<(u64, Rejection)>,
}

impl Judge {
    /// A judge of the answer that `answer` reads.
    pub fn new(answer: Words) -> Self {
        Self { answer, cases: 0, has_list: false, rejection: None }
    }

    /// Judges the answer to the next case, whose right number is `optimum`.
    pub fn case(&mut self, puzzle: &dyn Puzzle, board: &Grid, optimum: usize) {
        self.cases += 1;
        self.has_list = puzzle.has_list();
        match &mut self.rejection {
            // The numbers after a broken list cannot be found, so they do not count as right.
            Some((_, rejection)) => rejection.only_the_list = false,
            None => self.rejection = self.check(puzzle, board, optimum).err().map(|why| (self.cases, why)),
        }
    }

    /// The verdict on the whole answer.
    ///
    /// # Errors
    ///
    /// The answer's first fault.
    pub fn finish(mut self) -> Result<(), Rejection> {
        let verdict = match self.rejection {
            Some((case, mut rejection)) if self.cases > 1 => {
                rejection.fault.cause = format!("case {case}: {}", rejection.fault.cause);
                Err(rejection)
            }
            Some((_, rejection)) => Err(rejection),
            None => self.answer.end().map_err(|fault| Rejection { only_the_list: self.has_list, ..fault.into() }),
        };
        match self.answer.take_failure() {
            Some(fault) => Err(Rejection { verdict: Verdict::Unreadable, fault, only_the_list: false }),
            None => verdict,
        }
    }

    fn check(&mut self, puzzle: &dyn Puzzle, board: &Grid, optimum: usize) -> Result<(), Rejection> {
        let claimed = self.answer.number("a count")?;
        if let Some(cause) = why_wrong(claimed, optimum) {
            return Err(Rejection::wrong(self.answer.fault(cause)));
        }
        let list = puzzle.check_list(board, optimum, &mut self.answer);
        list.map_err(|rejection| Rejection { only_the_list: true, ..rejection })
    }
}

/// Says so, if the count that an answer gives is not the optimum.
pub(crate) fn why_wrong(count: u64, optimum: usize) -> Option<String> {
    (count != optimum as u64).then(|| format!("the count is {count}, but the optimum is {optimum}"))
}
