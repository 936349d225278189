//! `gridmatch check`: one judgement, told in each judge's own way.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub(super) use crate::judge::protocols::JUDGE_FAILURE;
use crate::judge::protocols::{self, Protocol, Reply};

use super::flags::{WhichPuzzle, one_of};
use super::terminal;

const EXAMPLES: &str = "\
Examples:
  gridmatch check 1.in mine.out
  gridmatch check --protocol cms 1.in 1.out mine.out";

#[derive(clap::Args)]
#[command(after_help = after_help())]
pub(super) struct Args {
    /// The files, in the protocol's order
    #[arg(value_name = "ARGS", required = true)]
    files: Vec<PathBuf>,
    /// The judge that calls
    #[arg(long, hide_possible_values = true, default_value = protocols::ALL[0].name(), value_parser = one_of(protocols::ALL, Protocol::name))]
    protocol: &'static dyn Protocol,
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

fn after_help() -> String {
    let lines: String = protocols::ALL.iter().map(|it| format!("  {:<8} {}\n", it.name(), it.usage())).collect();
    format!("Arguments by protocol (IN input, OUT contestant's output, ANS jury's answer):\n{lines}\n{EXAMPLES}")
}

/// testlib's one long flag has a single dash, which clap would read as five short ones.
pub(super) fn normalise(arguments: &mut [OsString]) {
    arguments
        .iter_mut()
        .filter(|argument| argument.eq_ignore_ascii_case("-appes"))
        .for_each(|it| *it = "--appes".into());
}

pub(super) fn run(args: &Args) -> u8 {
    let files: Vec<&Path> = args.files.iter().map(AsRef::as_ref).collect();
    let reply = match args.protocol.parse(&files) {
        Some(mut call) => {
            call.gives_half |= args.partial;
            call.wants_xml = args.appes;
            call.answer(args.protocol, &args.which.syntax())
        }
        None => Reply::failure(&format!("the {} protocol takes {}", args.protocol.name(), args.protocol.usage())),
    };
    reply.stderr.iter().for_each(|line| terminal::note(line));
    match terminal::print(reply.stdout.iter().map(|line| format!("{line}\n")).collect::<String>()) {
        Ok(()) => reply.code,
        Err(error) => {
            let reply = Reply::failure(&format!("{error:#}"));
            reply.stderr.iter().for_each(|line| terminal::note(line));
            reply.code
        }
    }
}
