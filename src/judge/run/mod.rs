//! Finding, compiling and running solutions. This is no sandbox: it guards against accidents, not attacks.

mod family;
mod languages;
mod process;
mod solutions;
mod verdict;

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Seek;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use family::Orphans;
use process::{Budget, Ending, Excess};
pub(crate) use solutions::{Solution, find_solutions};
use tempfile::TempDir;
pub(crate) use verdict::Verdict;

use super::Error;
use super::error::{first_error, shortened};
use super::proved::Proved;
use crate::format::Words;
use crate::pipeline::Control;
use crate::puzzle::{self, Judge, Problem};

/// A program may write this much, and as much again for each MiB of its input.
const OUTPUT_LIMIT: u64 = 16 << 20;

const COMPILER_BUDGET: Budget = Budget { time: Duration::from_secs(60), memory: 4 << 30, output: 1 << 30 };

/// What a solution may use on one test.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance {
    /// CPU time. A program is also stopped if it is asleep after twice as long and a second.
    pub(crate) time: Duration,
    /// Resident memory, in MiB.
    pub(crate) memory: u64,
}

impl Allowance {
    /// The problem's own limits.
    pub(crate) fn of(problem: &Problem) -> Self {
        Self { time: problem.time_limit, memory: problem.memory_limit }
    }
}

/// A solution that is ready to run.
#[derive(Debug)]
pub(crate) struct Program {
    command: Vec<OsString>,
    /// Its own working folder.
    folder: PathBuf,
}

/// How a solution did on one test.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    /// The verdict.
    pub(crate) verdict: Verdict,
    /// The reason for any verdict but AC.
    pub(crate) message: String,
    /// The CPU time of all its processes.
    pub(crate) cpu: Duration,
    /// The time from its start to its end.
    pub(crate) wall: Duration,
    /// Its most resident memory.
    pub(crate) peak_bytes: u64,
}

/// Compiles and runs programs in a temporary folder, which goes when it does.
///
/// On Linux this process adopts the children that a program leaves behind, in order to kill them. They arrive as
/// children of the main thread. So the main thread must start no program while another thread runs one.
#[derive(Debug)]
pub(crate) struct Runner {
    scratch: TempDir,
    names_used: AtomicUsize,
    pub(super) control: Control,
    orphans: Orphans,
}

impl Runner {
    /// Once `control` is stopped, every program is killed and every call fails with [`Error::Stopped`].
    pub(crate) fn new(control: Control) -> Result<Self, Error> {
        let scratch = tempfile::Builder::new().prefix("gridmatch-").tempdir()?;
        Ok(Self { scratch, names_used: 0.into(), control, orphans: Orphans::adopt() })
    }

    /// Compiles a solution, if it is a source. One that does not compile gives [`Error::NotCompiled`].
    pub(crate) fn prepare(&self, solution: &Solution, allowance: Allowance) -> Result<Program, Error> {
        let folder = self.new_path();
        fs::create_dir(&folder)?;
        let unreadable = |cause| Error::Unreadable { path: solution.name.clone().into(), cause };
        let Some(language) = languages::of(&solution.path) else {
            let command = [solution.path.clone().into()].into_iter().chain(solution.arguments.clone()).collect();
            return Ok(Program { command, folder });
        };
        let source = fs::read(&solution.path).map_err(unreadable)?;
        let commands = language.commands(&solution.path, &source, &folder, allowance)?;
        let compiled =
            self.run(&Program { command: commands.compile, folder: folder.clone() }, None, COMPILER_BUDGET)?;
        let message = match compiled.excess {
            None if compiled.status.success() => return Ok(Program { command: commands.run, folder }),
            None => first_error(&compiled.errors).replace(&*solution.path.to_string_lossy(), &solution.name),
            Some(_) => "the compiler takes too much time or memory".into(),
        };
        Err(Error::NotCompiled { name: solution.name.clone(), message })
    }

    /// A path in the temporary folder that has not been used.
    pub(super) fn new_path(&self) -> PathBuf {
        self.scratch.path().join(self.names_used.fetch_add(1, Ordering::Relaxed).to_string())
    }

    pub(super) fn check_stop(&self) -> Result<(), Error> {
        if self.control.is_stopped() { Err(Error::Stopped) } else { Ok(()) }
    }

    /// Runs a program on the file `input`, which holds `test`, and judges what it does.
    pub(super) fn judge(
        &self,
        program: &Program,
        input: &Path,
        test: &Proved,
        allowed: Allowance,
    ) -> Result<Run, Error> {
        let input = File::open(input)?;
        let output = OUTPUT_LIMIT * (1 + (input.metadata()?.len() >> 20));
        let ending =
            self.run(program, Some(input), Budget { time: allowed.time, memory: allowed.memory << 20, output })?;
        let Ending { cpu, wall, peak_bytes, .. } = ending;
        let (verdict, message) = match ending.excess {
            Some(Excess::Time) => (Verdict::TimeLimit, format!("it needs more than {:?} of CPU time", allowed.time)),
            Some(Excess::Waiting) => (Verdict::TimeLimit, format!("it had not finished after {wall:.1?}")),
            Some(Excess::Memory) => (Verdict::MemoryLimit, format!("it needs more than {} MiB", allowed.memory)),
            Some(Excess::Output) => (Verdict::OutputLimit, format!("it writes more than {} MiB", output >> 20)),
            None if ending.status.success() => judge_answer(ending.output, test)?,
            None => explain_crash(ending.status, &ending.errors),
        };
        Ok(Run { verdict, message, cpu, wall, peak_bytes })
    }

    fn run(&self, program: &Program, input: Option<File>, budget: Budget) -> Result<Ending, Error> {
        self.check_stop()?;
        let output = tempfile::tempfile_in(self.scratch.path())?;
        let ending = process::run(program, input, output, budget, &self.control);
        self.orphans.kill();
        self.check_stop().and(ending)
    }
}

fn judge_answer(mut output: File, test: &Proved) -> Result<(Verdict, String), Error> {
    output.rewind()?;
    let mut judge = Judge::new(Words::new(output, false));
    test.cases.iter().for_each(|(board, optimum)| judge.case(test.puzzle, board, *optimum));
    Ok(match judge.finish() {
        Ok(()) => (Verdict::Accepted, String::new()),
        Err(why) if why.verdict == puzzle::Verdict::Unreadable => return Err(std::io::Error::other(why).into()),
        Err(why) if why.only_the_list => (Verdict::Partial, why.to_string()),
        Err(why) => (Verdict::WrongAnswer, why.to_string()),
    })
}

fn explain_crash(status: ExitStatus, errors: &str) -> (Verdict, String) {
    let how = match (status.code(), status.signal()) {
        (_, Some(signal)) => signal_hook::low_level::signal_name(signal).map_or(format!("signal {signal}"), Into::into),
        (code, None) => format!("exit code {}", code.unwrap_or_default()),
    };
    // Stack traces are indented, and Rust ends with advice.
    let is_cause = |line: &&str| line.starts_with(|it: char| !it.is_whitespace()) && !line.starts_with("note: ");
    let Some(cause) = errors.lines().rfind(is_cause) else { return (Verdict::RunTimeError, how) };
    // An allocation that is refused takes no memory, so only the message shows it.
    let lacks_memory = ["MemoryError", "bad_alloc", "memory allocation of"].iter().any(|it| cause.contains(it));
    (if lacks_memory { Verdict::MemoryLimit } else { Verdict::RunTimeError }, format!("{how}: {}", shortened(cause)))
}
