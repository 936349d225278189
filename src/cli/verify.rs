//! `gridmatch verify`.

use std::path::PathBuf;

use anyhow::Result;
use gridmatch::batch::{self, Portion, Totals};
use gridmatch::report::count_of;

use super::flags::{self, AnswerExtension, Finding, Running};
use super::progress::Progress;
use super::{FAILURE, SUCCESS, Signals, terminal};

const EXAMPLES: &str = "\
Examples:
  gridmatch verify tests.zip               Audit the jury's answers
  gridmatch verify data --answers theirs   Grade another solver's outputs";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Files, folders or archives
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Take the answers from a tree that mirrors the inputs
    #[arg(long, value_name = "DIR")]
    answers: Option<PathBuf>,
    #[command(flatten)]
    extension: AnswerExtension,
    #[command(flatten)]
    finding: Finding,
    #[command(flatten)]
    running: Running,
}

pub(super) fn run(args: Args, signals: &Signals) -> Result<u8> {
    let dataset = flags::find(args.extension.apply(args.finding.selection(args.paths)))?;
    let progress = Progress::of_dataset(&dataset, 1, &args.running, signals);
    let totals =
        batch::verify(&dataset, args.answers.as_deref(), &progress.control, &mut |it| list_failure(&progress, it))?;
    drop(progress);
    conclude(totals, ["right", "wrong, missing or unreadable"], &args.running, signals)
}

/// What an audit finds is its output, so it goes to stdout.
pub(super) fn list_failure(progress: &Progress, portion: &Portion) {
    if let Some(failure) = portion.failure() {
        let _ = progress.above(|| terminal::print(failure.fault.in_file(&portion.file) + "\n"));
    }
}

/// Prints an audit's last line, and returns its exit code.
pub(super) fn conclude(totals: Totals, [good, bad]: [&str; 2], running: &Running, signals: &Signals) -> Result<u8> {
    if !running.quiet {
        let stopped = if signals.exit_code().is_some() { "interrupted after " } else { "" };
        let (files, passed, failed) =
            (count_of(totals.files, "input"), totals.files - totals.failures, totals.failures);
        let others = if totals.skipped > 0 {
            format!("; {} not taken as input", count_of(totals.skipped, "file"))
        } else {
            String::new()
        };
        terminal::print(format!("{stopped}{files}: {passed} {good}, {failed} {bad}{others}\n"))?;
    }
    Ok(if totals.failures == 0 { SUCCESS } else { FAILURE })
}
