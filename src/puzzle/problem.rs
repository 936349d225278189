//! A puzzle as a contest problem.

use std::time::Duration;

/// What a judge needs to know about a puzzle, besides its [`Limits`](super::Limits).
///
/// Its prose is plain ASCII, in which a blank line parts paragraphs and backticks mark code.
#[derive(Debug)]
pub struct Problem {
    /// The name that contestants see.
    pub title: &'static str,
    /// The task.
    pub story: &'static str,
    /// The format of the input.
    pub input: &'static str,
    /// The format of the output.
    pub output: &'static str,
    /// The points and the further limits of each subtask, in the order of the limits' subtasks.
    pub subtasks: &'static [(u32, &'static str)],
    /// The inputs that the statement shows.
    pub samples: &'static [&'static str],
    /// The CPU time for one test.
    pub time_limit: Duration,
    /// The memory for one test, in MiB.
    pub memory_limit: u64,
    /// An accepted solution, in C++11.
    pub solution: &'static str,
    /// The puzzle's part of the checker, in C++11. It defines `void checkList(const Board&, long long size, Words&)`.
    /// `None` if an answer is only a number.
    pub list_checker: Option<&'static str>,
    /// The puzzle's part of the validator, in C++11. It defines `void checkBoard(const Board&, int subtask)`.
    /// `None` if every board of the right size is valid.
    pub board_checker: Option<&'static str>,
}
