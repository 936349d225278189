//! A test whose answer has been proved.

use std::io::{self, Read};
use std::ops::ControlFlow;
use std::path::Path;

use super::Error;
use crate::format::{self, Fault};
use crate::grid::Grid;
use crate::input::{self, Syntax};
use crate::puzzle::{Limits, Problem, Puzzle, Solve, subtask_of_folder, subtasks, write_count};

pub(super) struct Proved {
    pub(super) puzzle: &'static dyn Puzzle,
    /// Each board with its optimum.
    pub(super) cases: Vec<(Grid, usize)>,
}

impl Proved {
    /// Solves and proves the test `name`, and appends gridmatch's answer to `answer` if that is wanted.
    pub(super) fn new(
        name: &str,
        text: &[u8],
        syntax: &Syntax,
        mut answer: Option<&mut Vec<u8>>,
    ) -> Result<Self, Error> {
        let (mut found, mut cases): (Option<(_, Box<dyn Solve>)>, _) = (None, Vec::new());
        let read = input::for_each_board(text, syntax, |puzzle, board, origin| {
            let (_, solver) = found.get_or_insert_with(|| (puzzle, puzzle.solver()));
            cases.push((board.clone(), solver.solve(board).map_err(|error| error.placed(origin))?.answer));
            solver.certify(board).map_err(|error| Fault::new(format!("the proof fails: {error}")))?;
            answer.iter_mut().for_each(|answer| solver.write_answer(answer));
            Ok(ControlFlow::Continue(()))
        });
        match read.and_then(|()| found.ok_or_else(|| Fault::new("it holds no board"))) {
            Ok((puzzle, _)) => Ok(Self { puzzle, cases }),
            Err(fault) => Err(Error::BadTest { name: name.into(), fault }),
        }
    }

    /// The subtask of the test `name`, from 1: that of its nearest folder `subtaskN`, or else the first whose limits
    /// it keeps. A puzzle without subtasks has one.
    pub(super) fn subtask(&self, name: &str) -> usize {
        let subtasks = subtasks(self.puzzle);
        let named = subtask_of_folder(self.puzzle, Path::new(name));
        let fitting = || subtasks.iter().position(|check| self.cases.iter().all(|(board, _)| check(board).is_ok()));
        named.or_else(|| Some(fitting()? + 1)).unwrap_or(subtasks.len().max(1))
    }
}

pub(super) fn read_test(name: &str, input: io::Result<impl Read>) -> Result<Vec<u8>, Error> {
    let mut text = Vec::new();
    match input.and_then(|mut input| input.read_to_end(&mut text)) {
        Ok(_) => Ok(text),
        Err(error) => Err(Error::BadTest { name: name.into(), fault: error.into() }),
    }
}

pub(crate) fn problem_of(puzzle: &dyn Puzzle) -> Result<&'static Problem, Error> {
    puzzle.problem().ok_or(Error::NoProblem(puzzle.name()))
}

pub(super) fn limits_of(puzzle: &dyn Puzzle) -> Result<&'static Limits, Error> {
    puzzle.limits().ok_or(Error::NoProblem(puzzle.name()))
}

/// The points of a subtask, from 1.
pub(super) fn points_of(problem: &Problem, subtask: usize) -> u32 {
    problem.subtasks.get(subtask - 1).map_or(100, |&(points, _)| points)
}

/// The boards as one file in the judge's format.
pub(super) fn as_input(puzzle: &dyn Puzzle, boards: &[Grid]) -> Vec<u8> {
    let mut text = Vec::new();
    write_count(puzzle, boards.len() as u64, &mut text);
    boards.iter().for_each(|board| format::write_board(board, puzzle.symbols(), &mut text));
    text
}
