//! The comparator of the Contest Management System.

use std::path::Path;

use super::{Call, Outcome, Protocol, Reply, coci};

pub(super) struct Cms;

impl Protocol for Cms {
    fn name(&self) -> &'static str {
        "cms"
    }

    fn usage(&self) -> &'static str {
        "IN ANS OUT [WORD]"
    }

    fn parse<'a>(&self, arguments: &[&'a Path]) -> Option<Call<'a>> {
        // Some task types add a word that says how the output was made.
        coci::Coci.parse(if arguments.len() == 4 { &arguments[..3] } else { arguments })
    }

    fn reply(&self, _: &Call, outcome: Outcome, message: &str) -> Reply {
        let word = match outcome {
            Outcome::Accepted => "success",
            Outcome::HalfCredit => "partial",
            Outcome::Wrong | Outcome::Malformed => "wrong",
            Outcome::JudgeFailure => return Reply::failure(message),
        };
        let (stdout, stderr) = (vec![outcome.score().to_string()], vec![format!("translate:{word}")]);
        Reply { stdout, stderr, ..Reply::default() }
    }
}
