//! `gridmatch solve`.

use std::ffi::OsString;
use std::io;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::flags::{self, AnswerExtension, DEFAULT_INPUTS, DEFAULT_OUTPUTS, Finding, Records, Running};
use super::progress::{self, Progress};
use super::{FAILURE, SUCCESS, Signals, terminal};
use crate::batch::solve::{Change, Observers, Planned, Removal, dry_run, solve_watched};
use crate::batch::stream::{self, Extras};
use crate::batch::{Dataset, Portion, Shard, SolveOptions, Totals};
use crate::format::printable;
use crate::input::Format;
use crate::paths::display;
use crate::report::{Summary, closing_summary, count_of};

const EXAMPLES: &str = "\
Examples:
  gridmatch solve data tests.zip -o out         Answers in out/, mirroring the inputs
  gridmatch solve data -o out --resume --prune  Bring out/ up to date with data/
  gridmatch solve - < board.in                  Only the judge's answer, on stdout";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Files, folders or archives; `-` for stdin [default: inputs]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Where to write [default: outputs]
    #[arg(short, long, value_name = "DIR", value_parser = flags::folder())]
    output: Option<PathBuf>,
    /// Write each answer beside its input
    #[arg(long)]
    in_place: bool,
    /// Write only the table
    #[arg(long, conflicts_with_all = ["in_place", "clicks"])]
    no_answers: bool,
    /// Solve only what is new, changed or unfinished
    #[arg(long)]
    resume: bool,
    /// Remove gridmatch's answers whose input is gone
    #[arg(long)]
    prune: bool,
    /// Replace wrong answers that gridmatch did not write
    #[arg(long)]
    overwrite: bool,
    /// List what would be done with each file, and why
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    extension: AnswerExtension,
    #[command(flatten)]
    finding: Finding,
    /// Read stdin as JSON Lines
    #[arg(long)]
    jsonl: bool,
    #[command(flatten)]
    records: Records,
    /// Prove every answer from its board
    #[arg(long)]
    certify: bool,
    /// Also write MINESREV's clicks
    #[arg(long)]
    clicks: bool,
    /// Leave the times empty, so that tables can be diffed
    #[arg(long, conflicts_with = "repeat")]
    no_timings: bool,
    /// Time each case N times, and keep the median
    #[arg(long, value_name = "N", value_parser = flags::count_up_to(10_000))]
    repeat: Option<NonZero<usize>>,
    /// Take share K of N of the files
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    running: Running,
}

pub(super) fn run(args: Args, arguments: &[OsString], signals: &Signals) -> Result<u8> {
    if args.finding.is_stdin(&args.paths)? {
        return solve_stdin(&args);
    } else if args.jsonl {
        bail!("--jsonl is for `solve -`; a file is read as JSON Lines if its name ends in .jsonl or .ndjson");
    }
    let mut selection = args.extension.apply(args.finding.selection(args.paths, Some(DEFAULT_INPUTS))?);
    (selection.shard, selection.syntax) = (args.shard, args.records.apply(selection.syntax));
    let options = SolveOptions {
        output: args.output.unwrap_or(DEFAULT_OUTPUTS.into()),
        answers: !args.no_answers,
        in_place: args.in_place,
        overwrite: args.overwrite,
        resume: args.resume,
        prune: args.prune,
        certify: args.certify,
        moves: args.clicks,
        timings: !args.no_timings,
        repeat: args.repeat,
        arguments: arguments.iter().map(|argument| argument.to_string_lossy().into()).collect(),
    };
    let dataset = progress::find(selection, &args.running)?;
    if args.dry_run {
        return list_plan(&dataset, &options, &args.running);
    }

    let progress =
        Progress::of_dataset(&dataset, 1 + args.repeat.map_or(0, NonZero::get) as u64, &args.running, signals);
    let mut summary = Summary::default();
    let with_times = &mut |portion: &Portion| {
        if !args.running.quiet {
            summary.add(portion);
        }
    };
    let observers = Observers { at_once: &mut |portion| progress.note_failure(portion), with_times };
    let record = solve_watched(&dataset, &options, &progress.control, observers)?;
    drop(progress);
    if !record.completed {
        let rest = if options.repeat.is_none() { ", and --resume does the rest" } else { "" };
        terminal::complain(&format!("interrupted; what was finished is kept{rest}"));
    }
    if !args.running.quiet {
        let places = match (options.answers, options.in_place) {
            (false, _) => "Results are",
            (true, true) => "Answers are beside their inputs; results are",
            (true, false) => "Answers and results are",
        };
        let (figures, folder) = (closing_summary(&record, &summary.figures()), printable(&display(&options.output)));
        terminal::print(format!("{figures}{}{places} in {folder}\n", about_files(&record.totals)))?;
    }
    Ok(if record.totals.failures == 0 { SUCCESS } else { FAILURE })
}

/// A line for each kind of thing that happened to files, besides solving.
fn about_files(totals: &Totals) -> String {
    let lines = [
        (totals.kept, "input", "Kept from an earlier run: #"),
        (totals.answers, "answer", "Found among the inputs, and not solved: #"),
        (totals.replaced, "answer", "Replaced: # of another input"),
        (totals.removed, "file", "Removed: #, as stale or without an input"),
        (totals.orphans, "answer", "Left over: # whose input is gone; see --prune"),
        (totals.untraced, "answer", "Not pruned: # whose input was not found, but may be elsewhere; see --dry-run"),
    ];
    let lines = lines.into_iter().filter(|&(count, ..)| count > 0);
    lines.map(|(count, noun, line)| line.replace('#', &count_of(count, noun)) + "\n").collect()
}

fn solve_stdin(args: &Args) -> Result<u8> {
    let needs_files = [
        ("-o", args.output.is_some()),
        ("--in-place", args.in_place),
        ("--no-answers", args.no_answers),
        ("--resume", args.resume),
        ("--prune", args.prune),
        ("--dry-run", args.dry_run),
        ("--clicks without --jsonl", args.clicks && !args.jsonl),
        ("--repeat", args.repeat.is_some()),
        ("--shard", args.shard.is_some()),
    ];
    if let Some((flag, _)) = needs_files.iter().find(|(_, is_given)| *is_given) {
        bail!("`solve -` writes only the answer, so {flag} has no effect; save the input to a file");
    }
    let input = (flags::stdin()?, if args.jsonl { Format::JsonLines } else { Format::Text });
    let (syntax, mut code) = (args.records.apply(args.finding.which.syntax()), SUCCESS);
    let extras = Extras { answers: true, moves: args.clicks, proofs: args.certify };
    stream::answer(input, Box::new(io::stdout()), &syntax, extras, &args.running.control(), &mut |portion| {
        for failure in &portion.failures {
            terminal::note(&failure.fault.in_file("<stdin>"));
            code = FAILURE;
        }
    })?;
    Ok(code)
}

fn list_plan(dataset: &Dataset, options: &SolveOptions, running: &Running) -> Result<u8> {
    let (mut listing, mut code) = (String::new(), SUCCESS);
    dry_run(dataset, options, &running.control(), &mut |planned| {
        listing += &printable(&match planned {
            Planned::Solve(input, reason, Some(answer)) => format!("solve  {input} -> {} ({reason})", display(&answer)),
            Planned::Solve(input, reason, None) => format!("solve  {input} ({reason})"),
            Planned::Keep(input) => format!("keep   {input} (unchanged since it was solved)"),
            Planned::Skip(file, reason) => format!("skip   {file} ({reason})"),
            Planned::Fail(input, failure) => {
                code = FAILURE;
                format!("error  {input} ({})", failure.fault)
            }
            Planned::Change(change) => describe(&change),
        });
        listing.push('\n');
    })?;
    terminal::print(listing).map(|()| code)
}

fn describe(change: &Change) -> String {
    let line = |verb, path: &Path, why: &str| format!("{verb} {} ({why})", display(path));
    match change {
        Change::Replace(path, None) => line("replace", path, "the answer differs"),
        Change::Replace(path, Some(_)) => line("replace", path, "it is the answer of another input"),
        Change::Orphan(path) => line("leave ", path, "its input is gone; see --prune"),
        Change::Untraced(path) => line("leave ", path, "its input was not found, but may be elsewhere"),
        Change::Remove(path, Removal::InputFails) => line("remove", path, "its input fails"),
        Change::Remove(path, Removal::InputChanged) => line("remove", path, "its input has changed"),
        Change::Remove(path, Removal::InputIsGone) => line("remove", path, "its input is gone"),
        Change::Remove(path, Removal::EarlierRun) => line("remove", path, "it belongs to an earlier run"),
    }
}
