//! `gridmatch stress`.

use std::path::PathBuf;
use std::time::Duration;

use crate::judge::problem_of;
use crate::judge::run::{Allowance, Runner, Solution};
use crate::judge::stress::{Failure, Finding, Search};
use crate::report::count_of;
use anyhow::Result;

use super::flags::{PuzzleName, is_dash};
use super::kit::{self, Limits};
use super::{FAILURE, SUCCESS, Signals, terminal};

const AFTER_HELP: &str = "\
The exit code is 1 if an input was found, and 0 if none was.

This is no sandbox: the solution runs with your rights, so run only code that you trust.

Examples:
  gridmatch stress minesrev mine.cpp -o small.in
  gridmatch stress skandi mine.py --seconds 120 --seed 2 -o small.in";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(super) struct Args {
    /// The puzzle
    #[arg(value_parser = PuzzleName::parser())]
    puzzle: PuzzleName,
    /// An executable, or a C, C++, Rust, Java or Python source
    solution: PathBuf,
    /// How long to search; shrinking may take as long again
    #[arg(long, value_name = "N", default_value = "30", value_parser = kit::seconds)]
    seconds: Duration,
    /// The same seed tries the same inputs
    #[arg(long, value_name = "S", default_value = "1")]
    seed: u64,
    #[command(flatten)]
    limits: Limits,
    /// Where to write the input [default: stdout]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace a file that gridmatch does not own
    #[arg(long)]
    overwrite: bool,
}

pub(super) fn run(args: &Args, signals: &Signals) -> Result<u8> {
    kit::unless_stopped(search(args, signals).and_then(|finding| report(args, finding)))
}

fn search(args: &Args, signals: &Signals) -> Result<Finding> {
    let (puzzle, solution) = (args.puzzle.puzzle(), Solution::new(&args.solution)?);
    let mut allowance = Allowance::of(problem_of(puzzle)?);
    args.limits.apply(&mut allowance.time, &mut allowance.memory);
    let runner = Runner::new(signals.control(None))?;
    let program = runner.prepare(&solution, allowance)?;
    Ok(Search { duration: args.seconds, seed: args.seed, allowance }.run(&runner, &program, puzzle)?)
}

fn report(args: &Args, Finding { inputs, boards, failure }: Finding) -> Result<u8> {
    let tried = format!("{} of {}", count_of(inputs, "input"), count_of(boards, "board"));
    let output = args.output.as_deref().filter(|&path| !is_dash(path));
    // With no file, stdout holds the input alone.
    let say = |line: String| match output {
        Some(_) => terminal::say(&line),
        None => {
            terminal::note(&line);
            Ok(())
        }
    };
    let Some(Failure { boards, input, run }) = failure else {
        return say(format!("No failure in {tried}")).map(|()| SUCCESS);
    };
    let size = match &boards[..] {
        [board] => format!("one {}×{} board", board.rows(), board.cols()),
        _ => format!("{} boards, none of which fails alone", boards.len()),
    };
    say(format!("Found after {tried}, and shrunk to {size}"))?;
    say(format!("{}: {}", run.verdict, run.message))?;
    match output {
        Some(path) => {
            // An input that took long to find is not lost to a file that is in the way.
            kit::write_file(path, input.clone(), args.overwrite).inspect_err(|_| _ = terminal::print(&input))?;
            say(format!("The input is in {}", path.display()))?;
        }
        None => terminal::print(&input)?,
    }
    Ok(FAILURE)
}
