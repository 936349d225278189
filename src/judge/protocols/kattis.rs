//! The output validator of Kattis and DOMjudge.

use std::path::Path;

use super::{Call, KATTIS_CODES, Outcome, Protocol, Reply};

/// The Kattis tools read points from this file alone, and then want it for every accepted answer.
pub(super) const SCORE: &str = "score.txt";

pub(super) struct Kattis;

impl Protocol for Kattis {
    fn name(&self) -> &'static str {
        "kattis"
    }

    fn usage(&self) -> &'static str {
        "IN ANS FEEDBACK_DIR [case_sensitive] [points=N] < OUT"
    }

    fn parse<'a>(&self, arguments: &[&'a Path]) -> Option<Call<'a>> {
        let &[input, jury, feedback, ref flags @ ..] = arguments else { return None };
        let points = match flags.iter().find_map(|flag| flag.to_str()?.strip_prefix("points=")) {
            Some(points) => Some(points.parse().ok().filter(|points| (0.0..f64::INFINITY).contains(points))?),
            None => None,
        };
        Some(Call {
            feedback: Some(feedback),
            ignores_case: !flags.contains(&Path::new("case_sensitive")),
            points,
            gives_half: points.is_some(),
            ..Call::new(input, None, Some(jury))
        })
    }

    fn reply(&self, call: &Call, outcome: Outcome, message: &str) -> Reply {
        let (accepted, rejected) = KATTIS_CODES;
        let mut reply = match outcome {
            Outcome::Accepted | Outcome::HalfCredit => Reply { code: accepted, ..Reply::default() },
            Outcome::Wrong | Outcome::Malformed => Reply { code: rejected, ..Reply::default() },
            Outcome::JudgeFailure => Reply::failure(message),
        };
        let folder = call.feedback.unwrap_or(Path::new("."));
        reply.reports.push((folder.join("judgemessage.txt"), format!("{message}\n")));
        if call.gives_half && reply.code == accepted {
            let score = outcome.score() * call.points.unwrap_or(1.0);
            reply.reports.push((folder.join(SCORE), format!("{score}\n")));
        }
        reply
    }
}
