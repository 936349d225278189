//! testlib's protocol, which Polygon and Codeforces use.

use std::path::Path;

use askama::filters::{Html, escape};

use super::{Call, JUDGE_FAILURE, Outcome, Protocol, Reply};

pub(super) struct Testlib;

/// The exit code, the first words on stderr, and the attributes in an XML report.
pub(super) fn wording(outcome: Outcome) -> (u8, &'static str, &'static str) {
    match outcome {
        Outcome::Accepted => (0, "ok", "\"accepted\""),
        Outcome::HalfCredit => (7, "points 0.5", "\"points\" points = \"0.5\""),
        Outcome::Wrong => (1, "wrong answer", "\"wrong-answer\""),
        Outcome::Malformed => (2, "wrong output format", "\"presentation-error\""),
        Outcome::JudgeFailure => (JUDGE_FAILURE, "FAIL", "\"fail\""),
    }
}

impl Protocol for Testlib {
    fn name(&self) -> &'static str {
        "testlib"
    }

    fn usage(&self) -> &'static str {
        "IN OUT [ANS [REPORT [-appes]]]"
    }

    fn parse<'a>(&self, arguments: &[&'a Path]) -> Option<Call<'a>> {
        let &[input, output, ref rest @ ..] = arguments else { return None };
        let call = Call::new(input, Some(output), rest.first().copied());
        (rest.len() <= 2).then_some(Call { feedback: rest.get(1).copied(), ..call })
    }

    fn reply(&self, call: &Call, outcome: Outcome, message: &str) -> Reply {
        let (code, opening, attributes) = wording(outcome);
        let report = if call.wants_xml {
            let Ok(message) = escape(message, Html);
            format!("<?xml version=\"1.0\" encoding=\"utf-8\"?><result outcome = {attributes}>{message}</result>\n")
        } else {
            format!("{}{message}\n", if outcome == Outcome::HalfCredit { "0.5 " } else { "" })
        };
        let reports = call.feedback.map(|path| (path.into(), report)).into_iter().collect();
        Reply { code, stdout: Vec::new(), stderr: vec![format!("{opening} {message}")], reports }
    }
}
