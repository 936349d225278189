//! JSON Lines: one *record*, a JSON object, on each line.
//!
//! An input's record holds a board, and perhaps an id and a puzzle's name. A bad one fails alone. An answer file has one
//! record for each, in order.

mod board;
mod judge;
mod lines;
mod packed;
mod record;
#[cfg(test)]
mod tests;
mod write;

pub(crate) use judge::Answers;
pub(super) use lines::Lines;
pub(super) use record::{Records, starts_with_board};
pub(crate) use write::{write_answer, write_error};

use crate::format::{Fault, Place};

/// The fault of a line that is not the JSON that it should be.
fn json_fault(error: &serde_json::Error, line: u64) -> Fault {
    let text = error.to_string();
    let cause = text.rsplit_once(" at line ").map_or(&*text, |(cause, _)| cause);
    let place = Place { line, column: error.column().max(1) as u64 };
    match error.classify() {
        serde_json::error::Category::Eof => Fault::at(place, "the line ends in the middle of its record"),
        serde_json::error::Category::Data => Fault::at(place, cause),
        _ => Fault::at(place, format!("the line is not JSON: {cause}")),
    }
}
