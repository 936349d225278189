//! Searching for an input that a solution gets wrong, and making it small.

mod candidates;
mod shrink;

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::Error;
use super::proved::{Proved, as_input, limits_of};
use super::run::{Allowance, Program, Run, Runner, Verdict};
use crate::grid::Grid;
use crate::input::Syntax;
use crate::puzzle::Puzzle;

/// Shrinking may take as long as the search, and at least this long.
const SHORTEST_SHRINK: Duration = Duration::from_secs(15);

/// While an input that times out is shrunk, a run this long is taken for a time-out.
const HANG: Duration = Duration::from_millis(250);

/// A search for an input that a solution gets wrong.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Search {
    /// How long to look.
    pub(crate) duration: Duration,
    /// The same seed tries the same inputs in the same order.
    pub(crate) seed: u64,
    /// What the solution may use on each input.
    pub(crate) allowance: Allowance,
}

/// What a search found.
#[derive(Debug)]
pub(crate) struct Finding {
    /// The inputs that were tried, up to the first that failed.
    pub(crate) inputs: u64,
    /// The boards in them.
    pub(crate) boards: u64,
    /// The smallest failure.
    pub(crate) failure: Option<Failure>,
}

/// A valid input on which a solution is not accepted.
#[derive(Clone, Debug)]
pub(crate) struct Failure {
    /// The boards. There are several only if the solution fails on none of them alone.
    pub(crate) boards: Vec<Grid>,
    /// The input in the judge's format.
    pub(crate) input: Vec<u8>,
    /// How the solution did on it.
    pub(crate) run: Run,
}

/// Runs one program on inputs of one puzzle.
struct Tester<'a> {
    runner: &'a Runner,
    program: &'a Program,
    puzzle: &'static dyn Puzzle,
    file: PathBuf,
}

impl Tester<'_> {
    fn failure(&self, boards: Vec<Grid>, allowance: Allowance) -> Result<Option<Failure>, Error> {
        let input = as_input(self.puzzle, &boards);
        let proved = Proved::new("a generated input", &input, &Syntax::new(&[self.puzzle]), None)?;
        // A new file is quicker than a truncated one, which ext4 flushes to disk.
        let _ = fs::remove_file(&self.file);
        fs::write(&self.file, &input)?;
        let run = self.runner.judge(self.program, &self.file, &proved, allowance)?;
        Ok((run.verdict != Verdict::Accepted).then_some(Failure { boards, input, run }))
    }
}

impl Search {
    /// Tries inputs within the judge's limits until one fails or the time is up, and shrinks the one that fails.
    pub(crate) fn run(
        &self,
        runner: &Runner,
        program: &Program,
        puzzle: &'static dyn Puzzle,
    ) -> Result<Finding, Error> {
        let limits = limits_of(puzzle)?;
        let tester = Tester { runner, program, puzzle, file: runner.new_path() };
        let (start, mut finding) = (Instant::now(), Finding { inputs: 0, boards: 0, failure: None });
        for boards in candidates::candidates(puzzle, limits, self.seed) {
            finding.inputs += 1;
            finding.boards += boards.len() as u64;
            finding.failure = tester.failure(boards, self.allowance)?;
            if finding.failure.is_some() || start.elapsed() >= self.duration {
                break;
            }
        }
        let Some(first) = finding.failure.clone() else { return Ok(finding) };

        let deadline = Instant::now() + self.duration.max(SHORTEST_SHRINK);
        let is_timeout = first.run.verdict == Verdict::TimeLimit;
        let time = if is_timeout { self.allowance.time.min(HANG) } else { self.allowance.time };
        let mut smallest = first.clone();
        shrink::shrink(first.boards.clone(), puzzle, limits, deadline, &mut |boards| {
            let failure = tester.failure(boards.to_vec(), Allowance { time, ..self.allowance })?;
            // Another verdict would be another mistake.
            Ok(failure.filter(|it| it.run.verdict == first.run.verdict).map(|it| smallest = it).is_some())
        })?;
        finding.failure = match is_timeout {
            true => tester.failure(smallest.boards, self.allowance)?.or(Some(first)),
            false => Some(smallest),
        };
        Ok(finding)
    }
}
