//! Deciding from a file's first lines whether it starts with a count of cases, a size, or a row.
//!
//! Where digits are cells, a line such as `10` or `1 1` could be any of them. A size is *borne out* if a row of its
//! width follows, and a count if a size follows that is.

use std::io::Read;
use std::ops::Range;

use super::Fault;
use super::diagnose::unexpected;
use super::line::{Line, Numbers};
use super::rows::Rows;
use super::scanner::WINDOW;

/// No count or side has more digits.
const LONGEST_HEADER: usize = 9;

/// What a file starts with, after its titles.
pub(super) enum Framing {
    Count(u64),
    Size,
    Row,
}

/// Whether two lines are rows of one board.
fn are_alike(a: Line, b: Line) -> bool {
    let shape = |line: Line| line.row().map(|row| (row.width, row.is_apart()));
    shape(a).is_some() && shape(a) == shape(Line { text: b.text, ..a })
}

impl<R: Read> Rows<R> {
    /// Whether the line `row` bears out the line `size`.
    pub(super) fn bears_out(&self, size: Range<usize>, row: Option<Range<usize>>) -> bool {
        let (Some((_, cols)), Some(row)) = (self.line(size).numbers().map(Numbers::size), row) else { return false };
        if row.end == WINDOW {
            // The row goes on beyond the view.
            let line = self.line(row);
            return line.is_mostly_cells() && cols >= line.marks().count() as u64;
        }
        self.line(row).row().is_some_and(|row| row.width as u64 == cols)
    }

    /// Decides what the line `first` is. It looks only at lines that the first board needs anyway.
    pub(super) fn framing(&mut self, first: Range<usize>) -> Result<Framing, Fault> {
        let line = self.line(first.clone());
        let width = line.row().map(|row| row.width);
        let Some(numbers) = line.numbers().filter(|_| width.is_none_or(|width| width <= LONGEST_HEADER)) else {
            let is_row = line.cells().is_ok() || first.end == WINDOW && line.is_mostly_cells();
            return if is_row { Ok(Framing::Row) } else { Err(unexpected(line, self.scanner.line)) };
        };
        let count = match numbers {
            Numbers::One(count) => Some(count),
            Numbers::Two(..) if width.is_none() => return Ok(Framing::Size),
            Numbers::Two(..) => None,
        };
        let Some(second) = self.after(first.clone())? else {
            let could_count = count.is_some() && !self.line(first).text.trim_ascii().starts_with(b"0");
            return match width {
                Some(_) if could_count => Err(self.two_readings("a count of cases in a file that is cut off")),
                Some(_) if numbers != Numbers::Two(0, 0) => Ok(Framing::Row),
                _ => Ok(Framing::Size),
            };
        };
        let third = match count {
            Some(_) if self.line(second.clone()).numbers().is_some() => self.after(second.clone())?,
            _ => None,
        };
        let is_counted = self.bears_out(second.clone(), third.clone());
        let is_sized = self.bears_out(first.clone(), Some(second.clone()));
        let (first, second) = (self.line(first), self.line(second));
        let is_rows =
            are_alike(first, second) && (!is_counted || third.is_some_and(|third| are_alike(first, self.line(third))));
        // Under `1,1`, the line `1,` could be a row of two cells with one left blank.
        let is_padded_digit = first.cells == second.cells && second.row().is_some_and(|row| row.has_blank());
        let is_rows =
            is_rows || numbers == Numbers::Two(1, 1) && width.is_some() && first.text.len() == 3 && is_padded_digit;
        // Unless one reading holds, the choice only decides which fault is named.
        let is_row_next =
            second.is_mostly_cells() && (second.row().is_some() || !matches!(second.numbers(), Some(Numbers::Two(..))));
        Ok(match count {
            _ if is_rows && (is_counted || is_sized) => return Err(self.two_readings("a count or a size")),
            Some(count) if is_counted => Framing::Count(count),
            _ if is_sized => Framing::Size,
            _ if width.is_some() && is_row_next && first.cells == second.cells => Framing::Row,
            Some(count) if !is_row_next => Framing::Count(count),
            _ => Framing::Size,
        })
    }

    fn two_readings(&self, header: &str) -> Fault {
        let cause = format!(
            "this line could be {header}, or a row of a board without a size; \
             start the file with the count of cases, and give each board its rows and columns"
        );
        Fault::at(self.scanner.place(1), cause)
    }
}
