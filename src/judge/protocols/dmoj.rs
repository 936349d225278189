//! DMOJ's bridged checker of type `coci`: testlib's exit codes, with the contestant's feedback on stdout.

use std::path::Path;

use super::{Call, Outcome, Protocol, Reply, testlib};

pub(super) struct Dmoj;

impl Protocol for Dmoj {
    fn name(&self) -> &'static str {
        "dmoj"
    }

    fn usage(&self) -> &'static str {
        "IN OUT [ANS]"
    }

    fn parse<'a>(&self, arguments: &[&'a Path]) -> Option<Call<'a>> {
        testlib::Testlib.parse(arguments).filter(|call| call.feedback.is_none())
    }

    fn reply(&self, _: &Call, outcome: Outcome, message: &str) -> Reply {
        let (code, opening, _) = testlib::wording(outcome);
        let stderr = match outcome {
            Outcome::JudgeFailure => return Reply::failure(message),
            Outcome::HalfCredit => vec!["partial 1/2".into(), message.into()],
            _ => vec![format!("{opening} {message}")],
        };
        Reply { code, stdout: vec![message.into()], stderr, reports: Vec::new() }
    }
}
