//! Naming what is wrong with a line that is neither a header nor a row.

use super::fault::{character, excerpt};
use super::line::{Line, is_separator};
use super::{Fault, Place};
use crate::grid::Symbols;

fn at(line: u64, index: usize, cause: impl std::fmt::Display) -> Fault {
    Fault::at(Place { line, column: index as u64 + 1 }, cause)
}

/// The fault for a line that stands where a header should.
pub(super) fn unexpected(line: Line, number: u64, alphabets: &[Symbols]) -> Fault {
    let find = |wanted: u8| line.0.iter().position(|&byte| byte == wanted);
    let is_damaged_row = line.row_width(alphabets).is_none()
        && (line.is_mostly_cells(alphabets)
            || line.likeliest(alphabets).1 > 0 && !line.has_word() && !line.is_numeric());
    if let Some(index) = find(0) {
        at(
            number,
            index,
            "this is binary data; unpack an archive that is not named .gz or .zip, and save text as UTF-8",
        )
    } else if let Some(index) = find(b'-').filter(|_| line.is_numeric()) {
        at(number, index, "a size or a count cannot be negative")
    } else if is_damaged_row && line.has_stray(alphabets) {
        stray_cell(line, number, alphabets)
    } else {
        let found = excerpt(line.0.trim_ascii());
        at(
            number,
            line.indent() - 1,
            format!("expected a size (rows and columns, as whole numbers), but found {found}"),
        )
    }
}

/// The fault for the first character that keeps a line from being a row.
pub(super) fn stray_cell(line: Line, number: u64, alphabets: &[Symbols]) -> Fault {
    let (likeliest, cells) = line.likeliest(alphabets);
    let index =
        line.0.iter().position(|&byte| !alphabets[likeliest].contains(byte) && !is_separator(byte)).unwrap_or(0);
    at(
        number,
        index,
        not_a_cell(&line.0[index..], if cells > 0 { &alphabets[likeliest..=likeliest] } else { alphabets }),
    )
}

/// The cause for the stray character that `text` starts with.
pub(super) fn not_a_cell(text: &[u8], alphabets: &[Symbols]) -> String {
    let pair = |symbols: &Symbols| format!("'{}' and '{}'", symbols.clear as char, symbols.set as char);
    let pairs: Vec<_> = alphabets.iter().map(pair).collect();
    format!("{} is not a cell; the cells here are {}", character(text), pairs.join(", or "))
}
