//! `gridmatch solve`.

use std::ffi::OsString;
use std::io;
use std::num::NonZero;
use std::path::PathBuf;

use anyhow::{Result, bail};
use gridmatch::batch::{self, Dataset, Plan, Selection, Shard, SolveOptions};
use gridmatch::format::printable;
use gridmatch::report::{Summary, closing_summary};

use super::flags::{self, AnswerExtension, DEFAULT_INPUTS, Finding, Running};
use super::progress::Progress;
use super::{FAILURE, SUCCESS, Signals, terminal};

const EXAMPLES: &str = "\
Examples:
  gridmatch solve data tests.zip -o out         Answers in out/, mirroring the inputs
  gridmatch solve data --in-place --certify     Proven answers beside the inputs
  gridmatch solve - < board.in                  Only the judge's answer, on stdout";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Files, folders or archives; `-` for stdin
    #[arg(value_name = "PATH", default_value = DEFAULT_INPUTS)]
    paths: Vec<PathBuf>,
    /// Where to write [default: outputs]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Write each answer beside its input
    #[arg(long)]
    in_place: bool,
    /// Replace wrong answers that gridmatch does not own
    #[arg(long)]
    overwrite: bool,
    #[command(flatten)]
    extension: AnswerExtension,
    #[command(flatten)]
    finding: Finding,
    /// List what would be done with each file, and why
    #[arg(long)]
    dry_run: bool,
    /// Prove every answer from its board
    #[arg(long)]
    certify: bool,
    /// Also write MINESREV's clicks to x.clicks
    #[arg(long)]
    clicks: bool,
    /// Leave the times empty, so that runs can be diffed
    #[arg(long, conflicts_with = "repeat")]
    no_timings: bool,
    /// Time each case N times, and keep the median
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=10_000))]
    repeat: Option<u16>,
    /// Take share K of N of the files
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    running: Running,
}

pub(super) fn run(args: Args, arguments: &[OsString], signals: &Signals) -> Result<u8> {
    if flags::is_stdin(&args.paths)? {
        return solve_stdin(&args);
    }
    let dataset =
        flags::find(Selection { shard: args.shard, ..args.extension.apply(args.finding.selection(args.paths)) });
    let options = SolveOptions {
        output: args.output.unwrap_or("outputs".into()),
        in_place: args.in_place,
        overwrite: args.overwrite,
        certify: args.certify,
        moves: args.clicks,
        timings: !args.no_timings,
        repeat: args.repeat.and_then(|repeat| NonZero::new(repeat.into())),
        arguments: arguments.iter().map(|argument| argument.to_string_lossy().into()).collect(),
    };
    let dataset = dataset?;
    if args.dry_run {
        return list_plan(&dataset, &options);
    }

    let progress = Progress::of_dataset(&dataset, 1 + u64::from(args.repeat.unwrap_or(0)), &args.running, signals);
    let mut summary = Summary::default();
    let record = batch::solve(&dataset, &options, &progress.control, &mut |portion| {
        progress.note_failure(portion);
        if !args.running.quiet {
            summary.add(portion);
        }
    })?;
    drop(progress);
    if !record.completed {
        terminal::complain("interrupted; what was finished is kept, and running again completes it");
    }
    if !args.running.quiet {
        let folder = printable(&options.output.to_string_lossy());
        let places =
            if options.in_place { "Answers are beside their inputs; results are" } else { "Answers and results are" };
        terminal::print(format!("{}{places} in {folder}\n", closing_summary(&record, &summary.figures())))?;
    }
    Ok(if record.totals.failures == 0 { SUCCESS } else { FAILURE })
}

fn solve_stdin(args: &Args) -> Result<u8> {
    let needs_files =
        [args.output.is_some(), args.in_place, args.dry_run, args.clicks, args.repeat.is_some(), args.shard.is_some()];
    if let Some(flag) =
        ["-o", "--in-place", "--dry-run", "--clicks", "--repeat", "--shard"].iter().zip(needs_files).find(|it| it.1)
    {
        bail!("`solve -` writes only the answer, so {} has no effect; save the input to a file", flag.0);
    }
    let puzzles = args.finding.which.puzzles();
    match batch::solve_stream(io::stdin(), io::stdout(), puzzles, args.certify, &args.running.control())? {
        Ok(()) => Ok(SUCCESS),
        Err(fault) => {
            terminal::note(&fault.in_file("<stdin>"));
            Ok(FAILURE)
        }
    }
}

fn list_plan(dataset: &Dataset, options: &SolveOptions) -> Result<u8> {
    let (mut listing, mut code) = (String::new(), SUCCESS);
    for (entry, plan) in batch::plan(dataset, options) {
        let (name, reason) = (entry.name(), entry.reason());
        listing += &printable(&match plan {
            Plan::Solve(answer) => format!("solve  {name} -> {answer} ({reason})"),
            Plan::Skip => format!("skip   {name} ({reason})"),
            Plan::Leave => format!("skip   {name} (another shard's)"),
            Plan::Fail(fault) => {
                code = FAILURE;
                format!("error  {name} ({fault})")
            }
        });
        listing.push('\n');
    }
    terminal::print(listing).map(|()| code)
}
