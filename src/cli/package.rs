//! `gridmatch package`.

use std::path::PathBuf;

use crate::batch::Selection;
use crate::batch::package::write_package;
use crate::judge::packages::{self, Contents, Layout};
use crate::report::count_of;
use anyhow::Result;

use super::flags::{self, PuzzleName, one_of};
use super::kit::{self, Limits};
use super::{SUCCESS, Signals, terminal};

const AFTER_HELP: &str = "\
A package has samples, tests with proved answers, a statement, an accepted solution, and a checker and a
validator in C++. The judge needs no gridmatch.
For DOMjudge choose kattis-legacy, and add --pass-fail unless your release has scored problems.

Examples:
  gridmatch package skandi --judge dmoj -o skandi
  gridmatch package minesrev --judge kattis-legacy --tests tests --time-limit 2 -o minesrev.zip";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(super) struct Args {
    /// The puzzle
    #[arg(value_parser = PuzzleName::parser())]
    puzzle: PuzzleName,
    #[arg(help = packages::ALL.iter().map(|it| it.name()).collect::<Vec<_>>().join(", "), hide_possible_values = true)]
    #[arg(long, value_name = "J", value_parser = one_of(packages::ALL, Layout::name))]
    judge: &'static dyn Layout,
    /// A folder, or a file that ends in .zip
    #[arg(short, long, value_name = "DIR|FILE.zip", value_parser = flags::folder())]
    output: PathBuf,
    /// Package these inputs [default: those of `gen --suite`]
    #[arg(long, value_name = "DIR")]
    tests: Option<PathBuf>,
    /// The seed of the default inputs
    #[arg(long, value_name = "S", default_value = "1", conflicts_with = "tests")]
    seed: u64,
    #[command(flatten)]
    limits: Limits,
    /// Give no points for a subtask or for half an answer
    #[arg(long)]
    pass_fail: bool,
    /// Replace different files that gridmatch does not own
    #[arg(long)]
    overwrite: bool,
}

pub(super) fn run(args: &Args, signals: &Signals) -> Result<u8> {
    let puzzle = args.puzzle.puzzle();
    let mut contents = match &args.tests {
        Some(tests) => {
            let dataset = flags::find(Selection::new([tests], crate::puzzles::ALL))?;
            Contents::new(puzzle, dataset.inputs().map(|input| (input.name(), input.open(None))))?
        }
        None => Contents::of_suite(puzzle, args.seed)?,
    };
    args.limits.apply(&mut contents.time_limit, &mut contents.memory_limit);
    contents.is_pass_fail |= args.pass_fail;
    contents.missing_subtasks().for_each(|it| terminal::note(&format!("subtask {it} has no test, so it is left out")));

    let files = args.judge.files(&contents)?;
    signals.defer();
    if crate::paths::has_extension(&args.output, "zip") {
        kit::write_file(&args.output, packages::zip(&files), args.overwrite)?;
    } else {
        write_package(&args.output, &files, args.overwrite)?;
    }
    let (samples, tests) = contents.counts();
    let (samples, tests) = (count_of(samples as u64, "sample"), count_of(tests as u64, "test"));
    let (judge, output) = (args.judge.name(), args.output.display());
    terminal::say(&format!("{} for {judge} in {output}: {samples}, {tests}", puzzle.name()))?;
    Ok(SUCCESS)
}
