//! `gridmatch check`: one judgement, told in each judge's own way.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::Context;
use askama::filters::{Html, escape};
use gridmatch::batch;
use gridmatch::format::{Words, printable};
use gridmatch::puzzle::{Judge, Rejection, Verdict};

use super::flags::WhichPuzzle;
use super::terminal;

/// Every protocol reads this exit code as the judge's own failure.
pub(super) const JUDGE_FAILURE: u8 = 3;

const EXAMPLES: &str = "\
Arguments by protocol (IN input, OUT contestant's output, ANS jury's answer):
  testlib    IN OUT [ANS [REPORT [-appes]]]
  dmoj       IN OUT [ANS]
  kattis     IN ANS FEEDBACK_DIR [case_sensitive] < OUT
  cms, coci  IN ANS OUT

Examples:
  gridmatch check 1.in mine.out
  gridmatch check --protocol cms 1.in 1.out mine.out";

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Protocol {
    Testlib,
    Dmoj,
    Kattis,
    Cms,
    Coci,
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The files, in the protocol's order
    #[arg(value_name = "ARGS", required = true)]
    files: Vec<PathBuf>,
    /// The judge that calls: testlib, dmoj, kattis, cms or coci
    #[arg(long, default_value = "testlib", hide_possible_values = true)]
    protocol: Protocol,
    /// Give Skandi's half credit (cms and coci always do)
    #[arg(long)]
    partial: bool,
    #[command(flatten)]
    which: WhichPuzzle,
    /// testlib passes these. They change nothing.
    #[arg(long, alias = "group", hide = true)]
    testset: Vec<String>,
    /// Write testlib's report as XML.
    #[arg(long, hide = true)]
    appes: bool,
}

/// testlib's one long flag has a single dash, which clap would read as five short ones.
pub(super) fn normalise(arguments: &mut [OsString]) {
    arguments
        .iter_mut()
        .filter(|argument| argument.eq_ignore_ascii_case("-appes"))
        .for_each(|it| *it = "--appes".into());
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Accepted,
    HalfCredit,
    Wrong,
    Malformed,
    JudgeFailure,
}

struct Files<'a> {
    input: &'a Path,
    /// `None` for stdin.
    output: Option<&'a Path>,
    jury: Option<&'a Path>,
    /// testlib's report, or Kattis's feedback folder.
    feedback: Option<&'a Path>,
    ignore_case: bool,
}

impl Args {
    fn files(&self) -> Option<Files<'_>> {
        let paths: Vec<&Path> = self.files.iter().map(AsRef::as_ref).collect();
        let (input, output, jury, feedback) = match (self.protocol, &paths[..]) {
            (Protocol::Testlib, &[input, output, jury, report]) => (input, Some(output), Some(jury), Some(report)),
            (Protocol::Testlib | Protocol::Dmoj, &[input, output]) => (input, Some(output), None, None),
            (Protocol::Testlib | Protocol::Dmoj, &[input, output, jury])
            | (Protocol::Cms | Protocol::Coci, &[input, jury, output]) => (input, Some(output), Some(jury), None),
            (Protocol::Kattis, &[input, jury, folder, ..]) => (input, None, Some(jury), Some(folder)),
            _ => return None,
        };
        let ignore_case = self.protocol == Protocol::Kattis && !paths[3..].contains(&Path::new("case_sensitive"));
        Some(Files { input, output, jury, feedback, ignore_case })
    }
}

pub(super) fn run(args: &Args) -> u8 {
    let Some(files) = args.files() else {
        terminal::note("FAIL wrong number of arguments for this protocol; see `gridmatch check --help`");
        return JUDGE_FAILURE;
    };
    let (outcome, message) = judge(args, &files).unwrap_or_else(|message| (Outcome::JudgeFailure, message));
    let message = printable(&message);
    let told = match args.protocol {
        Protocol::Testlib | Protocol::Dmoj => tell_testlib(args, files.feedback, outcome, &message),
        Protocol::Kattis => tell_kattis(files.feedback.unwrap_or(Path::new(".")), outcome, &message),
        Protocol::Cms | Protocol::Coci => tell_score(args.protocol, outcome, &message),
    };
    told.unwrap_or_else(|error| {
        terminal::note(&format!("FAIL {error:#}"));
        JUDGE_FAILURE
    })
}

/// An error is the judge's failure.
fn judge(args: &Args, files: &Files) -> Result<(Outcome, String), String> {
    let open = |path: &Path| File::open(path).map_err(|error| format!("cannot read {}: {error}", path.display()));
    let input = open(files.input)?;
    let mut jury = files.jury.map(open).transpose()?.map(|file| Judge::new(Words::new(file, files.ignore_case)));
    let mut contestant = Judge::new(match files.output {
        None => Words::new(io::stdin(), files.ignore_case),
        // As in testlib, a program that wrote no file has given an empty answer.
        Some(path) if !path.exists() => Words::new(io::empty(), false),
        Some(path) => Words::new(open(path)?, files.ignore_case),
    });
    let mut judges: Vec<_> = jury.iter_mut().chain([&mut contestant]).collect();
    let solved = batch::check(input, args.which.puzzles(), &mut judges);
    solved.map_err(|fault| format!("the input is bad: {}", fault.in_file(&files.input.to_string_lossy())))?;
    jury.map_or(Ok(()), Judge::finish).map_err(|rejection| format!("the jury's answer is wrong: {rejection}"))?;

    let Err(Rejection { verdict, fault, only_the_list }) = contestant.finish() else {
        return Ok((Outcome::Accepted, "the answer is optimal".into()));
    };
    let gives_half = args.partial || matches!(args.protocol, Protocol::Cms | Protocol::Coci);
    Ok(match verdict {
        Verdict::Unreadable => return Err(format!("the output {fault}")),
        _ if only_the_list && gives_half => {
            (Outcome::HalfCredit, format!("the count is right, but not the list: {fault}"))
        }
        _ if files.output.is_some_and(|path| !path.exists()) => (Outcome::Malformed, "there is no output file".into()),
        Verdict::Wrong => (Outcome::Wrong, fault.to_string()),
        Verdict::Malformed => (Outcome::Malformed, fault.to_string()),
    })
}

fn tell_testlib(args: &Args, report: Option<&Path>, outcome: Outcome, message: &str) -> anyhow::Result<u8> {
    let (code, opening, xml) = match outcome {
        Outcome::Accepted => (0, "ok", "\"accepted\""),
        Outcome::HalfCredit => (7, "points 0.5", "\"points\" points = \"0.5\""),
        Outcome::Wrong => (1, "wrong answer", "\"wrong-answer\""),
        Outcome::Malformed => (2, "wrong output format", "\"presentation-error\""),
        Outcome::JudgeFailure => (JUDGE_FAILURE, "FAIL", "\"fail\""),
    };
    if outcome == Outcome::HalfCredit && args.protocol == Protocol::Dmoj {
        ["partial 1/2", message].into_iter().for_each(terminal::note);
    } else {
        terminal::note(&format!("{opening} {message}"));
    }
    match report {
        Some(path)
            if args.files[..3]
                .iter()
                .any(|it| it.canonicalize().is_ok_and(|it| path.canonicalize().is_ok_and(|path| it == path))) =>
        {
            anyhow::bail!("the report would overwrite {}", path.display())
        }
        Some(path) if args.appes => {
            let message = escape(message, Html)?;
            fs::write(
                path,
                format!("<?xml version=\"1.0\" encoding=\"utf-8\"?><result outcome = {xml}>{message}</result>\n"),
            )?;
        }
        Some(path) => {
            fs::write(path, format!("{}{message}\n", if outcome == Outcome::HalfCredit { "0.5 " } else { "" }))?
        }
        None => {}
    }
    Ok(code)
}

fn tell_kattis(feedback: &Path, outcome: Outcome, message: &str) -> anyhow::Result<u8> {
    let path = feedback.join("judgemessage.txt");
    fs::write(&path, format!("{message}\n")).with_context(|| format!("cannot write {}", path.display()))?;
    Ok(match outcome {
        Outcome::Accepted => 42,
        Outcome::HalfCredit => fs::write(feedback.join("score_multiplier.txt"), "0.5\n").map(|()| 42)?,
        Outcome::Wrong | Outcome::Malformed => 43,
        Outcome::JudgeFailure => anyhow::bail!("{message}"),
    })
}

fn tell_score(protocol: Protocol, outcome: Outcome, message: &str) -> anyhow::Result<u8> {
    let (score, word) = match outcome {
        Outcome::Accepted => ("1", "success"),
        Outcome::HalfCredit => ("0.5", "partial"),
        Outcome::Wrong | Outcome::Malformed => ("0", "wrong"),
        Outcome::JudgeFailure => anyhow::bail!("{message}"),
    };
    if protocol == Protocol::Cms {
        terminal::note(&format!("translate:{word}"));
        terminal::print(format!("{score}\n"))?;
    } else {
        terminal::print(format!("{score}\n{message}\n"))?;
    }
    Ok(0)
}
