//! `gridmatch judge`.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use crate::format::printable;
use crate::judge::run::{Runner, Solution, find_solutions};
use crate::judge::standing::{ENOUGH_TIMEOUTS, Standing, TestSet};
use crate::report::Standings;
use anyhow::{Result, bail};

use super::flags::{self, WhichPuzzle};
use super::kit::{self, Limits};
use super::{FAILURE, SUCCESS, Signals, terminal};

const AFTER_HELP: &str = "\
A solution in a folder wrong_answer, partially_accepted, time_limit_exceeded or run_time_error must get that
verdict on at least one test. Any other must be accepted. If one is not, the exit code is 1.

This is no sandbox: solutions run with your rights, so run only code that you trust.

Examples:
  gridmatch judge tests mine.cpp
  gridmatch judge tests solutions --time-limit 2 --csv runs.csv --html times.html";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(super) struct Args {
    /// A file, folder or archive of inputs; no answers are needed
    tests: PathBuf,
    /// An executable, a C, C++, Rust, Java or Python source, or a folder of them
    #[arg(value_name = "SOLUTION", required = true)]
    solutions: Vec<PathBuf>,
    #[command(flatten)]
    limits: Limits,
    #[arg(long, help = format!("Run every test, even after {ENOUGH_TIMEOUTS} time-outs in a subtask"))]
    all: bool,
    /// Write a row for each run; `-` for stdout
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a page that compares the times; `-` for stdout
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// The programs that run at once [default: one for each core]
    #[arg(short = 'j', long, value_name = "N", value_parser = flags::count_up_to(flags::MOST_THREADS))]
    threads: Option<NonZero<usize>>,
    #[command(flatten)]
    which: WhichPuzzle,
}

pub(super) fn run(args: &Args, signals: &Signals) -> Result<u8> {
    if args.csv.is_some() && args.csv == args.html {
        bail!("--csv and --html name the same file");
    }
    let skipped =
        |path: &Path| terminal::note(&format!("{}: skipped: no executable, and in no known language", path.display()));
    let solutions = find_solutions(&args.solutions, skipped)?;
    let dataset = kit::find(&args.tests, &args.which)?;
    let runner = Runner::new(signals.control(args.threads))?;
    let inputs = dataset.inputs().map(|input| (input.name(), input.open(None)));
    let tests = TestSet::load(&runner, inputs, &args.which.syntax());
    kit::unless_stopped(tests.map_err(Into::into).and_then(|tests| judge(args, tests, &solutions)))
}

fn judge(args: &Args, mut tests: TestSet, solutions: &[Solution]) -> Result<u8> {
    args.limits.apply(&mut tests.allowance.time, &mut tests.allowance.memory);
    tests.runs_all = args.all;

    // The table makes way for a file that goes to stdout.
    let is_stdout_taken = [&args.csv, &args.html].into_iter().flatten().any(|path| flags::is_dash(path));
    let mut printed = Ok(());
    let mut print = |text: &str| match is_stdout_taken {
        true => text.lines().for_each(terminal::note),
        false if printed.is_ok() => printed = terminal::print(text),
        false => {}
    };
    let table = Standings::new(tests.names(), solutions.iter().map(|solution| solution.name.as_str()));
    print(&table.header());
    let standings = tests.judge(solutions, |standing| print(&table.row(standing)))?;
    print("\n");
    table.conclusion(&standings).iter().for_each(|line| print(&format!("{}\n", printable(line))));
    printed?;

    if let Some(path) = &args.csv {
        terminal::save(path, &Standings::to_csv(&standings))?;
    }
    if let Some(path) = &args.html {
        let cells = args.which.cells.as_ref().map(|cells| format!("--cells={cells}"));
        let mut arguments = vec!["solve", "-", "-j1", "--puzzle", tests.puzzle().name()];
        arguments.extend(cells.as_deref());
        let own = tests.judge(&[Solution::command("gridmatch", std::env::current_exe()?, &arguments)], |_| {})?;
        terminal::save(path, &table.to_html(&standings, &own[0], tests.allowance))?;
    }
    Ok(if standings.iter().all(Standing::is_as_deserved) { SUCCESS } else { FAILURE })
}
