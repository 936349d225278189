//! Running solutions on a whole test set. A solution's *standing* is how it did there.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;
use std::{fs, thread};

use super::Error;
use super::proved::{Proved, points_of, problem_of, read_test};
use super::run::{Allowance, Program, Run, Runner, Solution, Verdict};
use crate::input::Syntax;
use crate::puzzle::{Problem, Puzzle};

/// After this many time-outs in a subtask, its other tests would only cost time.
pub(crate) const ENOUGH_TIMEOUTS: usize = 3;

/// Tests of one puzzle, proved and ready to be run.
pub(crate) struct TestSet<'a> {
    runner: &'a Runner,
    problem: &'static Problem,
    tests: Vec<Test>,
    /// What a solution may use. At first, the problem's own limits.
    pub(crate) allowance: Allowance,
    /// Whether a solution runs on every test, however often it times out.
    pub(crate) runs_all: bool,
}

struct Test {
    name: String,
    /// A copy, so that it may come from an archive and no program can change the original.
    file: PathBuf,
    proved: Proved,
    subtask: usize,
}

/// How a solution did on a test set.
#[derive(Clone, Debug)]
pub(crate) struct Standing {
    /// The solution.
    pub(crate) name: String,
    /// What it should get.
    pub(crate) deserved: Verdict,
    /// Each test that it ran on, by name and in order. A solution that does not compile has one run, on no test.
    pub(crate) runs: Vec<(String, Run)>,
    /// The tests that were left out after it timed out.
    pub(crate) not_run: usize,
    /// The points that it earned in each subtask that has tests.
    pub(crate) points: Vec<f64>,
}

impl<'a> TestSet<'a> {
    /// Reads, solves and proves each named input.
    pub(crate) fn load(
        runner: &'a Runner,
        inputs: impl IntoIterator<Item = (String, io::Result<impl Read>)>,
        syntax: &Syntax,
    ) -> Result<Self, Error> {
        let mut tests: Vec<Test> = Vec::new();
        for (name, input) in inputs {
            runner.check_stop()?;
            let text = read_test(&name, input)?;
            let (proved, file) = (Proved::new(&name, &text, syntax, None)?, runner.new_path());
            if let Some(first) = tests.first().filter(|first| first.proved.puzzle.name() != proved.puzzle.name()) {
                return Err(Error::TwoPuzzles(first.name.clone(), name));
            }
            fs::write(&file, text)?;
            tests.push(Test { subtask: proved.subtask(&name), name, file, proved });
        }
        let problem = problem_of(tests.first().ok_or(Error::NoTests)?.proved.puzzle)?;
        Ok(Self { runner, problem, tests, allowance: Allowance::of(problem), runs_all: false })
    }

    /// The puzzle of every test.
    pub(crate) fn puzzle(&self) -> &'static dyn Puzzle {
        self.tests[0].proved.puzzle
    }

    /// The names of the tests.
    pub(crate) fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.tests.iter().map(|test| test.name.as_str())
    }

    /// Compiles every solution, and then runs each in turn. `done` sees each standing as soon as it is known.
    pub(crate) fn judge(
        &self,
        solutions: &[Solution],
        mut done: impl FnMut(&Standing),
    ) -> Result<Vec<Standing>, Error> {
        let programs = self.in_parallel(solutions, |solution| match self.runner.prepare(solution, self.allowance) {
            Err(Error::NotCompiled { message, .. }) => Ok(Err(message)),
            program => program.map(Ok),
        })?;
        let mut standings = Vec::new();
        for (solution, program) in solutions.iter().zip(programs) {
            let standing = match program {
                Ok(program) => self.standing(solution, self.run(&program, solution.deserved)?),
                Err(message) => {
                    let (cpu, wall) = Default::default();
                    let run = Run { verdict: Verdict::CompileError, message, cpu, wall, peak_bytes: 0 };
                    let nothing_run = self.standing(solution, vec![None; self.tests.len()]);
                    Standing { runs: vec![(String::new(), run)], not_run: 0, ..nothing_run }
                }
            };
            done(&standing);
            standings.push(standing);
        }
        Ok(standings)
    }

    /// Each test's run, or `None` where it was left out.
    fn run(&self, program: &Program, deserved: Verdict) -> Result<Vec<Option<Run>>, Error> {
        let timeouts: BTreeMap<_, _> = self.tests.iter().map(|test| (test.subtask, AtomicUsize::new(0))).collect();
        // No test is left out while it might still give the deserved verdict.
        let is_settled = AtomicBool::new(deserved == Verdict::Accepted);
        self.in_parallel(&self.tests, |test| {
            let timeouts = &timeouts[&test.subtask];
            if !self.runs_all
                && is_settled.load(Ordering::Relaxed)
                && timeouts.load(Ordering::Relaxed) >= ENOUGH_TIMEOUTS
            {
                return Ok(None);
            }
            let run = self.runner.judge(program, &test.file, &test.proved, self.allowance)?;
            timeouts.fetch_add((run.verdict == Verdict::TimeLimit).into(), Ordering::Relaxed);
            is_settled.fetch_or(run.verdict.counts_as(deserved), Ordering::Relaxed);
            Ok(Some(run))
        })
    }

    fn standing(&self, solution: &Solution, runs: Vec<Option<Run>>) -> Standing {
        let mut shares = BTreeMap::new();
        for (test, run) in self.tests.iter().zip(&runs) {
            let share: &mut f64 = shares.entry(test.subtask).or_insert(1.0);
            *share = share.min(run.as_ref().map_or(0.0, |run| run.verdict.score()));
        }
        let points = shares.iter().map(|(&subtask, share)| share * f64::from(points_of(self.problem, subtask)));
        let runs: Vec<_> =
            self.tests.iter().zip(runs).filter_map(|(test, run)| Some((test.name.clone(), run?))).collect();
        let (name, not_run) = (solution.name.clone(), self.tests.len() - runs.len());
        Standing { name, deserved: solution.deserved, runs, not_run, points: points.collect() }
    }

    /// Maps the items on threads other than this one, which start them in order. An error stops new ones.
    /// They are no rayon threads, since one of those could take up another item while it shares a giant board.
    fn in_parallel<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> Result<R, Error> + Sync,
    ) -> Result<Vec<R>, Error> {
        let next = AtomicUsize::new(0);
        let worker = || {
            let mut results = Vec::new();
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(item) = items.get(index) else { return Ok(results) };
                results.push((index, work(item).inspect_err(|_| next.store(items.len(), Ordering::Relaxed))?));
            }
        };
        thread::scope(|scope| {
            let start = |_| thread::Builder::new().spawn_scoped(scope, worker);
            let workers =
                (0..self.runner.control.thread_count().min(items.len())).map(start).collect::<io::Result<Vec<_>>>()?;
            let mut results = BTreeMap::new();
            for worker in workers {
                let finished: Result<_, Error> = worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                results.extend(finished?);
            }
            Ok(results.into_values().collect())
        })
    }
}

impl Standing {
    /// The run that decides the verdict: the first failure that is deserved, or else the first that earns least.
    pub(crate) fn failure(&self) -> Option<&(String, Run)> {
        let failures = || self.runs.iter().filter(|(_, run)| run.verdict != Verdict::Accepted);
        let deserved = failures().find(|(_, run)| run.verdict.counts_as(self.deserved));
        deserved.or(failures().find(|(_, run)| run.verdict != Verdict::Partial)).or(failures().next())
    }

    /// The verdict on the whole solution.
    pub(crate) fn verdict(&self) -> Verdict {
        self.failure().map_or(Verdict::Accepted, |(_, run)| run.verdict)
    }

    /// Whether it got what it deserves.
    pub(crate) fn is_as_deserved(&self) -> bool {
        self.verdict().counts_as(self.deserved)
    }

    /// The run that took the most CPU time.
    pub(crate) fn slowest(&self) -> Option<&(String, Run)> {
        self.runs.iter().filter(|(_, run)| run.verdict != Verdict::CompileError).max_by_key(|(_, run)| run.cpu)
    }

    /// The most memory that any run took.
    pub(crate) fn peak_bytes(&self) -> u64 {
        self.runs.iter().map(|(_, run)| run.peak_bytes).max().unwrap_or(0)
    }
}

/// Twice the slowest run of the solutions that are rightly accepted, rounded up to whole seconds.
pub(crate) fn suggested_time_limit(standings: &[Standing]) -> Option<Duration> {
    let accepted = standings.iter().filter(|it| it.deserved == Verdict::Accepted && it.is_as_deserved());
    let slowest = accepted.filter_map(Standing::slowest).map(|(_, run)| run.cpu).max()?;
    Some(Duration::from_secs(((2 * slowest).as_secs_f64().ceil() as u64).max(1)))
}
