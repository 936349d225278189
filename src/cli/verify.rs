//! `gridmatch verify`.

use std::path::PathBuf;

use anyhow::Result;

use super::flags::{AnswerExtension, Finding, Records, Running};
use super::progress::{self, Progress};
use super::{FAILURE, SUCCESS, Signals, terminal};
use crate::batch::verify::verify_naming_orphans;
use crate::batch::{Portion, Totals};
use crate::report::count_of;

const EXAMPLES: &str = "\
Examples:
  gridmatch verify tests.zip               Check the jury's answers
  gridmatch verify data --answers theirs   Grade another solver's outputs";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Files, folders or archives
    #[arg(value_name = "PATH", required_unless_present = "files_from")]
    paths: Vec<PathBuf>,
    /// Take the answers from a folder or an archive that mirrors the inputs
    #[arg(long, value_name = "DIR")]
    answers: Option<PathBuf>,
    #[command(flatten)]
    extension: AnswerExtension,
    #[command(flatten)]
    finding: Finding,
    #[command(flatten)]
    records: Records,
    #[command(flatten)]
    running: Running,
}

pub(super) fn run(args: Args, signals: &Signals) -> Result<u8> {
    let mut selection = args.extension.apply(args.finding.selection(args.paths, None)?);
    selection.syntax = args.records.apply(selection.syntax);
    let dataset = progress::find(selection, &args.running)?;
    // Unpacking a tar may take long, and a signal must end that at once.
    dataset.unpacked();
    let mut tally = Tally::new(Progress::of_dataset(&dataset, 1, &args.running, signals));
    let control = tally.progress.control.clone();
    let (totals, orphans) =
        verify_naming_orphans(&dataset, args.answers.as_deref(), &control, &mut |it| tally.take(it))?;
    orphans.iter().for_each(|orphan| tally.say(&format!("{orphan}: this answer has no input")));
    tally.conclude(totals, ["right", "wrong, missing or unreadable"], &args.running)
}

/// The findings of `verify` or `validate`. They are those commands' output, so they go to stdout.
pub(super) struct Tally {
    pub(super) progress: Progress,
    failed_files: u64,
    has_file_failed: bool,
}

impl Tally {
    pub(super) fn new(progress: Progress) -> Self {
        Self { progress, failed_files: 0, has_file_failed: false }
    }

    pub(super) fn take(&mut self, portion: &Portion) {
        self.progress.take(portion, |line| _ = terminal::say(line));
        self.has_file_failed |= !portion.failures.is_empty();
        self.failed_files += u64::from(portion.is_last && std::mem::take(&mut self.has_file_failed));
    }

    pub(super) fn say(&self, line: &str) {
        let _ = self.progress.above(|| terminal::say(line));
    }

    /// Prints the last line, and returns the exit code.
    pub(super) fn conclude(self, totals: Totals, [good, bad]: [&str; 2], running: &Running) -> Result<u8> {
        drop(self.progress);
        if !running.quiet {
            let stopped = if Signals::received().is_some() { "interrupted after " } else { "" };
            let (files, passed, failed) =
                (count_of(totals.files, "input"), totals.files - self.failed_files, self.failed_files);
            let faults = if totals.failures > failed { totals.failures } else { 0 };
            let others = [
                (faults, "fault", "in all"),
                (totals.orphans, "answer", "without an input"),
                (totals.skipped, "other file", "skipped"),
            ];
            let others = others
                .iter()
                .filter(|it| it.0 > 0)
                .map(|(count, noun, rest)| format!("; {} {rest}", count_of(*count, noun)));
            terminal::say(&format!("{stopped}{files}: {passed} {good}, {failed} {bad}{}", others.collect::<String>()))?;
        }
        Ok(if totals.failures == 0 { SUCCESS } else { FAILURE })
    }
}
