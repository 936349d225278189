//! Naming what is wrong with a line that is neither a header nor a row.

use super::cells::{Cells, Token};
use super::fault::{character, excerpt};
use super::line::Line;
use super::{Fault, Place};

/// A fault at an offset in a line.
pub(super) fn at(line: u64, index: usize, cause: impl std::fmt::Display) -> Fault {
    Fault::at(Place { line, column: index as u64 + 1 }, cause)
}

/// The fault for a line that stands where a header should.
pub(super) fn unexpected(line: Line, number: u64) -> Fault {
    let find = |wanted: u8| line.text.iter().position(|&byte| byte == wanted);
    let has_cell = line.marks().any(|mark| mark != Token::Other);
    let is_damaged_row = line.is_mostly_cells() || has_cell && !line.has_word() && !line.is_numeric();
    if let Some(index) = find(0) {
        at(number, index, "this is binary data; unpack an archive whose name hides its kind, and save text as UTF-8")
    } else if let Some(index) = find(b'-').filter(|_| line.is_numeric()) {
        at(number, index, "a size or a count cannot be negative")
    } else if let Some(index) = line.cells().err().filter(|_| is_damaged_row) {
        at(number, index, not_a_cell(&line.text[index..], std::slice::from_ref(line.cells)))
    } else {
        let found = excerpt(line.text.trim_ascii());
        at(number, line.indent(), format!("expected a size (rows and columns, as whole numbers), but found {found}"))
    }
}

/// The cause for the stray character that `text` starts with.
pub(super) fn not_a_cell(text: &[u8], alphabets: &[Cells]) -> String {
    let pairs: Vec<_> =
        alphabets.iter().map(Cells::lists).map(|[clear, set]| format!("'{clear}' and '{set}'")).collect();
    format!("{} is not a cell; the cells here are {}", character(text), pairs.join(", or "))
}
