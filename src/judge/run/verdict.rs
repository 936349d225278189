//! What a solution gets for a run.

use std::fmt;

use crate::judge::protocols::Outcome;

/// What a solution gets for one test, or for all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    /// The answer is optimal.
    Accepted,
    /// The count is right, but not the list.
    Partial,
    /// The answer is wrong or malformed.
    WrongAnswer,
    /// It took too much CPU time, or waited too long.
    TimeLimit,
    /// It took too much memory.
    MemoryLimit,
    /// It crashed, or exited with a code other than 0.
    RunTimeError,
    /// It wrote too much.
    OutputLimit,
    /// It does not compile.
    CompileError,
}

impl Verdict {
    /// What the solutions in a folder of this name deserve on at least one test, by Kattis's custom.
    pub(super) fn of_folder(name: &str) -> Option<Self> {
        Some(match name {
            "accepted" => Self::Accepted,
            "partially_accepted" => Self::Partial,
            "wrong_answer" => Self::WrongAnswer,
            "time_limit_exceeded" => Self::TimeLimit,
            "run_time_error" => Self::RunTimeError,
            _ => return None,
        })
    }

    /// Whether it counts as the `deserved` verdict. To Kattis, too much memory is a run-time error.
    pub(crate) fn counts_as(self, deserved: Self) -> bool {
        self == deserved || (self, deserved) == (Self::MemoryLimit, Self::RunTimeError)
    }

    /// The share of a test's points that it earns.
    pub(crate) fn score(self) -> f64 {
        Outcome::score(match self {
            Self::Accepted => Outcome::Accepted,
            Self::Partial => Outcome::HalfCredit,
            _ => Outcome::Wrong,
        })
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Accepted => "AC",
            Self::Partial => "PARTIAL",
            Self::WrongAnswer => "WA",
            Self::TimeLimit => "TLE",
            Self::MemoryLimit => "MLE",
            Self::RunTimeError => "RTE",
            Self::OutputLimit => "OLE",
            Self::CompileError => "CE",
        })
    }
}
