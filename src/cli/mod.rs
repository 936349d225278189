//! The command line: one file for each command, and what they share.

mod check;
mod flags;
mod generate;
#[cfg(unix)]
mod judge;
mod kit;
mod package;
mod progress;
mod report;
mod show;
mod signals;
mod solve;
#[cfg(unix)]
mod stress;
mod terminal;
mod validate;
mod verify;

use std::ffi::OsString;
use std::io;

use clap::{CommandFactory, Parser, Subcommand};
use signals::Signals;

use crate::batch;

/// All is well.
const SUCCESS: u8 = 0;
/// The command did its job, and found something wrong.
const FAILURE: u8 = 1;
/// The command could not do its job.
const TROUBLE: u8 = 2;

const EXAMPLES: &str = "\
Examples:
  gridmatch gen skandi --files 20 -o inputs    Make some inputs
  gridmatch solve                              Solve inputs/ into outputs/
  gridmatch report outputs --html report.html  See where the time went";

/// Solve MINESREV and Skandi puzzles in bulk, judge answers, and report on speed.
#[derive(Parser)]
#[command(name = "gridmatch", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Solve every input, and write the answers and results.csv
    Solve(solve::Args),
    /// Judge the answers that a dataset has
    Verify(verify::Args),
    /// Be a judge's checker for one answer
    Check(check::Args),
    /// Hold inputs to the judge's exact format and limits
    Validate(validate::Args),
    /// Generate inputs, or a whole test set
    Gen(generate::Args),
    /// Run solutions on a test set, and judge them
    #[cfg(unix)]
    Judge(judge::Args),
    /// Find a small input that a solution gets wrong
    #[cfg(unix)]
    Stress(stress::Args),
    /// Make a problem that a judge can import
    Package(package::Args),
    /// Summarise a run's times, or compare two runs
    Report(report::Args),
    /// Draw a board with its solution
    Show(show::Args),
    /// Print completions for a shell
    #[command(
        after_help = "Examples:\n  gridmatch completions bash > ~/.local/share/bash-completion/completions/gridmatch"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// Runs a command line, and returns the exit code.
pub fn run(mut arguments: Vec<OsString>) -> u8 {
    let is_check = arguments.get(1).is_some_and(|command| command == "check");
    if is_check {
        check::normalise(&mut arguments);
    }
    let command = match Cli::try_parse_from(&arguments) {
        Ok(cli) => cli.command,
        Err(error) => return usage_error(&error, &arguments, is_check),
    };
    let signals = Signals;
    let result = match command {
        Command::Solve(args) => solve::run(args, &arguments[1..], &signals),
        Command::Verify(args) => verify::run(args, &signals),
        Command::Check(args) => Ok(check::run(&args)),
        Command::Validate(args) => validate::run(args, &signals),
        Command::Gen(args) => generate::run(args, &signals),
        #[cfg(unix)]
        Command::Judge(args) => judge::run(&args, &signals),
        #[cfg(unix)]
        Command::Stress(args) => stress::run(&args, &signals),
        Command::Package(args) => package::run(&args, &signals),
        Command::Report(args) => report::run(&args),
        Command::Show(args) => show::run(&args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "gridmatch", &mut script);
            terminal::print(script).map(|()| SUCCESS)
        }
    };
    let code = result.unwrap_or_else(|error| match error.downcast_ref() {
        Some(batch::Error::Output { cause, .. }) if cause.kind() == io::ErrorKind::BrokenPipe => SUCCESS,
        cause => {
            let hint = match cause {
                Some(batch::Error::NoInputs(_)) => {
                    "; check the paths, or name a file to have it read whatever it is called"
                }
                _ => "",
            };
            terminal::complain(&format!("{error:#}{hint}"));
            TROUBLE
        }
    });
    signals.pass_on();
    code
}

fn usage_error(error: &clap::Error, arguments: &[OsString], is_check: bool) -> u8 {
    // clap quotes the arguments, which a shell may have filled with file names.
    if arguments.iter().any(|argument| argument.to_string_lossy().contains(char::is_control)) {
        error.render().to_string().lines().for_each(terminal::note);
    } else {
        let _ = error.print();
    }
    match error.use_stderr() {
        false => SUCCESS,
        true if is_check => check::JUDGE_FAILURE,
        true => TROUBLE,
    }
}
