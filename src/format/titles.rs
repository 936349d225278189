//! The lines of text above a board. One that could hold a row of that board is never a title.

use super::cells::is_separator;
use super::fault::character;
use super::line::Line;
use super::row::Row;
use super::{Fault, Place};

impl<'a> Line<'a> {
    /// Words, a name such as `a7`, or a line such as `=====` that is neither a damaged row nor damaged numbers.
    pub(super) fn is_title(self) -> bool {
        if self.numbers().is_some() || self.stray().is_none() || self.text.contains(&0) {
            return false;
        }
        // A count or a size has one or two runs of digits, even if it is damaged, as `3×3` is.
        let digit_runs = self.text.split(|byte| !byte.is_ascii_digit()).filter(|run| !run.is_empty()).count();
        let is_name = digit_runs > 0 && matches!(self.text[self.indent()], b'A'..=b'Z' | b'a'..=b'z' | b'#');
        is_name || self.has_word() || !(self.is_drawn() || self.is_numeric() || matches!(digit_runs, 1 | 2))
    }

    /// The title without its padding, if it is more than a rule, a mark or a spreadsheet's note.
    pub(super) fn name(self) -> Option<&'a [u8]> {
        let name = &self.text[self.indent()..=self.text.iter().rposition(|&byte| !is_separator(byte))?];
        let has_text = name.iter().any(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii());
        (has_text && name[0] != b'#' && !name.starts_with(b"sep=")).then_some(name)
    }

    /// Whether a title beside a size has a whole row of `cols` cells in it. The number in `Case 101` is no row.
    pub(super) fn holds_row(self, cols: usize) -> bool {
        // Counting bytes is quicker, and clears most titles.
        if self.text.iter().filter(|&&byte| self.cells.has(byte) || !byte.is_ascii()).count() < cols {
            return false;
        }
        self.runs().filter(|(_, run)| run.width == cols).any(|(at, run)| {
            let (label, rest) = self.text.split_at(at + run.starts[0] - 1);
            label.trim_ascii_end().last().is_some_and(|byte| b"=:,;".contains(byte))
                || !rest.iter().take(cols).all(u8::is_ascii_digit)
        })
    }

    /// Whether a title above rows without a size could be one of them, with a label or with damage. It could if it
    /// has no word or most of a row, or if it is as wide as a row and has a cell or only two kinds of symbol.
    pub(super) fn could_be_row_like(self, first: &Row) -> bool {
        let mut parts: Vec<_> =
            if first.is_apart() { self.fields().collect() } else { self.text.trim_ascii().chunks(1).collect() };
        let is_as_wide = parts.len() == first.width && (first.is_apart() || self.fields().count() == 1);
        let has_cell = parts.iter().any(|&text| Line { text, ..self }.row().is_some());
        parts.sort_unstable();
        parts.dedup();
        let has_two_kinds = parts.len() <= 2 && (parts.len() < first.width || !first.is_apart());
        let has_most = self.runs().any(|(_, run)| 2 * run.width > first.width);
        !self.has_word() || has_most || is_as_wide && (has_cell || has_two_kinds)
    }

    /// The fault for the line with this `number`, which could be either.
    pub(super) fn title_or_row(self, number: u64) -> Fault {
        let at = self.stray().unwrap_or(0);
        let cause = "so this line could be a damaged row or a title; mend the row, or start a title with '# '";
        let place = Place { line: number, column: at as u64 + 1 };
        Fault::at(place, format!("{} is not a cell, {cause}", character(&self.text[at..])))
    }
}
