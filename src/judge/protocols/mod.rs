//! A *protocol* is the way in which a judge calls its checker and hears the verdict.

mod cms;
mod coci;
mod dmoj;
mod kattis;
mod report;
mod testlib;

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::check_with;
use crate::format::{Words, printable};
use crate::input::Syntax;
use crate::puzzle::{Judge, Rejection, Verdict};

/// Every protocol. The first is the default.
pub(crate) const ALL: &[&dyn Protocol] = &[&testlib::Testlib, &dmoj::Dmoj, &kattis::Kattis, &cms::Cms, &coci::Coci];

/// Every protocol reads this exit code as the judge's own failure.
pub(crate) const JUDGE_FAILURE: u8 = 3;

/// How each judge is told that an input is valid or invalid. Kattis hears the same about an answer.
pub(crate) const KATTIS_CODES: (u8, u8) = (42, 43);
pub(crate) const TESTLIB_CODES: (u8, u8) = (0, JUDGE_FAILURE);

/// One judge's way of calling a checker.
pub(crate) trait Protocol: Sync {
    /// The name on the command line.
    fn name(&self) -> &'static str;

    /// The arguments that it takes, for the help.
    fn usage(&self) -> &'static str;

    /// What the arguments mean, or `None` if they do not fit the protocol.
    fn parse<'a>(&self, arguments: &[&'a Path]) -> Option<Call<'a>>;

    /// Words an outcome as the judge expects it.
    fn reply(&self, call: &Call, outcome: Outcome, message: &str) -> Reply;
}

/// What a judge asks of its checker.
#[derive(Debug)]
pub(crate) struct Call<'a> {
    input: &'a Path,
    /// The contestant's output. `None` for stdin.
    output: Option<&'a Path>,
    jury: Option<&'a Path>,
    /// testlib's report, or Kattis's feedback folder.
    feedback: Option<&'a Path>,
    ignores_case: bool,
    /// What a right answer is worth, if the judge asks for points and not for a share.
    points: Option<f64>,
    /// Whether a right count with a wrong list earns half the points.
    pub(crate) gives_half: bool,
    /// Whether testlib's report is XML.
    pub(crate) wants_xml: bool,
}

/// What a checker found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    /// The answer is optimal.
    Accepted,
    /// The count is right, but not the list.
    HalfCredit,
    /// The answer can be read, and is wrong.
    Wrong,
    /// The answer is not in the format.
    Malformed,
    /// The input or the jury's answer is at fault.
    JudgeFailure,
}

/// What a checker prints, and how it exits.
#[derive(Debug, Default)]
pub(crate) struct Reply {
    /// The exit code.
    pub(crate) code: u8,
    /// The lines for stdout.
    pub(crate) stdout: Vec<String>,
    /// The lines for stderr.
    pub(crate) stderr: Vec<String>,
    /// The files to write first, with their text.
    reports: Vec<(PathBuf, String)>,
}

impl Reply {
    /// The judge's own failure.
    pub(crate) fn failure(cause: &str) -> Self {
        Self { code: JUDGE_FAILURE, stderr: vec![format!("FAIL {cause}")], ..Self::default() }
    }
}

impl Outcome {
    /// The share of the points that it earns.
    pub(super) fn score(self) -> f64 {
        match self {
            Self::Accepted => 1.0,
            Self::HalfCredit => 0.5,
            _ => 0.0,
        }
    }
}

impl<'a> Call<'a> {
    fn new(input: &'a Path, output: Option<&'a Path>, jury: Option<&'a Path>) -> Self {
        let (gives_half, wants_xml) = (false, false);
        Self { input, output, jury, feedback: None, ignores_case: false, points: None, gives_half, wants_xml }
    }

    /// Judges the answer, writes the protocol's reports, and returns what is left to print.
    pub(crate) fn answer(&self, protocol: &dyn Protocol, syntax: &Syntax) -> Reply {
        let (outcome, message) = self.judge(syntax).unwrap_or_else(|cause| (Outcome::JudgeFailure, cause));
        let reply = protocol.reply(self, outcome, &printable(&message));
        let read: Vec<_> = [Some(self.input), self.output, self.jury].into_iter().flatten().collect();
        for (path, text) in &reply.reports {
            if let Err(error) = report::write(path, text, &read) {
                return Reply::failure(&format!("cannot write the report {}: {error}", path.display()));
            }
        }
        reply
    }

    /// An error is the cause of the judge's failure. [`report`] knows each message by its first words.
    fn judge(&self, syntax: &Syntax) -> Result<(Outcome, String), String> {
        let open = |path: &Path| File::open(path).map_err(|error| format!("cannot read {}: {error}", path.display()));
        let input = open(self.input)?;
        let mut jury = self.jury.map(open).transpose()?.map(|file| Judge::new(Words::new(file, self.ignores_case)));
        let is_missing = self.output.is_some_and(|path| !path.exists());
        let mut contestant = Judge::new(match self.output {
            None => Words::new(io::stdin(), self.ignores_case),
            // As in testlib, a program that wrote no file has given an empty answer.
            Some(_) if is_missing => Words::new(io::empty(), false),
            Some(path) => Words::new(open(path)?, self.ignores_case),
        });
        let mut judges: Vec<_> = jury.iter_mut().chain([&mut contestant]).collect();
        let solved = check_with(input, syntax, &mut judges);
        solved.map_err(|fault| format!("the input is bad: {}", fault.in_file(&self.input.to_string_lossy())))?;
        jury.map_or(Ok(()), Judge::finish).map_err(|rejection| format!("the jury's answer is wrong: {rejection}"))?;

        let Err(Rejection { verdict, fault, only_the_list }) = contestant.finish() else {
            return Ok((Outcome::Accepted, "the answer is optimal".into()));
        };
        Ok(match verdict {
            Verdict::Unreadable => return Err(format!("the output {fault}")),
            _ if only_the_list && self.gives_half => {
                (Outcome::HalfCredit, format!("the count is right, but not the list: {fault}"))
            }
            _ if is_missing => (Outcome::Malformed, "there is no output file".into()),
            Verdict::Wrong => (Outcome::Wrong, fault.to_string()),
            Verdict::Malformed => (Outcome::Malformed, fault.to_string()),
        })
    }
}
