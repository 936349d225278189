//! `gridmatch validate`.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::flags::{self, Finding, Running};
use super::progress::{self, Progress};
use super::verify::Tally;
use super::{FAILURE, SUCCESS, Signals, terminal};
use crate::batch::validate::validate;
use crate::judge::protocols::{KATTIS_CODES, TESTLIB_CODES};
use crate::puzzle;

const EXAMPLES: &str = "\
Examples:
  gridmatch validate tests/subtask2 --subtask 2
  gridmatch validate --puzzle skandi --protocol kattis < 1.in";

const TESTLIB_FLAGS: [&str; 5] =
    ["group", "testCase", "testCaseFileName", "testMarkupFileName", "testOverviewLogFileName"];

#[derive(Clone, Copy, clap::ValueEnum)]
enum Protocol {
    Testlib,
    Kattis,
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("cells", |cells| cells.hide(true)))]
pub(super) struct Args {
    /// Files, folders or archives [default: stdin]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Also enforce this subtask's limits [default: that of a folder named subtaskN]
    #[arg(long, value_name = "N")]
    subtask: Option<usize>,
    /// Exit as a judge expects: 0 or 3, or 42 or 43
    #[arg(long)]
    protocol: Option<Protocol>,
    /// testlib passes these. They change nothing.
    #[arg(long, aliases = TESTLIB_FLAGS, hide = true)]
    testset: Vec<String>,
    #[command(flatten)]
    finding: Finding,
    #[command(flatten)]
    running: Running,
}

pub(super) fn run(args: Args, signals: &Signals) -> Result<u8> {
    if args.finding.which.cells.is_some() {
        bail!("a judge takes only the puzzle's own symbols, so no input in others is valid; leave --cells out");
    }
    let puzzles = args.finding.which.puzzles();
    let subtasks = puzzles.iter().map(|&puzzle| puzzle::subtasks(puzzle).len()).max().unwrap_or(0);
    if let Some(subtask) = args.subtask.filter(|subtask| !(1..=subtasks).contains(subtask)) {
        let remedy = if subtasks == 0 { "leave --subtask out".into() } else { format!("choose 1 to {subtasks}") };
        bail!("there is no subtask {subtask}; {remedy}");
    }
    let is_valid = if args.paths.is_empty() && !args.finding.has_list() || args.finding.is_stdin(&args.paths)? {
        // A judge gives its validator the very bytes that a solution will get.
        let input = if args.protocol.is_some() { Box::new(std::io::stdin()) } else { flags::stdin()?.into_reader() };
        let verdict = puzzle::validate(input, puzzles, args.subtask);
        verdict.inspect_err(|fault| terminal::note(&fault.in_file("<stdin>"))).is_ok()
    } else {
        let dataset = progress::find(args.finding.selection(args.paths, None)?, &args.running)?;
        let mut tally = Tally::new(Progress::of_dataset(&dataset, 1, &args.running, signals));
        let totals = validate(&dataset, args.subtask, &tally.progress.control.clone(), &mut |portion, twin| {
            tally.take(portion);
            twin.into_iter().for_each(|twin| tally.say(&format!("{}: a duplicate of {twin}", portion.file)));
        })?;
        tally.conclude(totals, ["valid", "invalid"], &args.running)? == SUCCESS
    };
    let (valid, invalid) = match args.protocol {
        None => (SUCCESS, FAILURE),
        Some(Protocol::Testlib) => TESTLIB_CODES,
        Some(Protocol::Kattis) => KATTIS_CODES,
    };
    Ok(if is_valid { valid } else { invalid })
}
