//! The checker of the Croatian Open Competition in Informatics.

use std::path::Path;

use super::{Call, Outcome, Protocol, Reply};

pub(super) struct Coci;

impl Protocol for Coci {
    fn name(&self) -> &'static str {
        "coci"
    }

    fn usage(&self) -> &'static str {
        "IN ANS OUT"
    }

    fn parse<'a>(&self, arguments: &[&'a Path]) -> Option<Call<'a>> {
        let &[input, jury, output] = arguments else { return None };
        Some(Call { gives_half: true, ..Call::new(input, Some(output), Some(jury)) })
    }

    fn reply(&self, _: &Call, outcome: Outcome, message: &str) -> Reply {
        if outcome == Outcome::JudgeFailure {
            return Reply::failure(message);
        }
        Reply { stdout: vec![outcome.score().to_string(), message.into()], ..Reply::default() }
    }
}
