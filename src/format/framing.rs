//! Where a board opens, and so what a file starts with, whether a row is one too many, and whether a file holds boards.
//!
//! Where digits are cells, a line such as `10` or `1 1` could be a count, a size or a row. The line below decides.

use std::collections::BTreeSet;
use std::io::Read;
use std::sync::Arc;

use super::fault::plural;
use super::{Boards, Cells, Fault, Line, Numbers, Scanner, WINDOW, other_cells};
use crate::grid::Grid;

/// No count or side has more digits.
const LONGEST_HEADER: usize = 9;

/// The lines, or the boards, that are enough to judge a file by.
pub(super) const SAMPLE: usize = 64;

/// What a board opens with.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Opening {
    Size,
    Row,
    Either,
}

/// How `line` opens a board, if it does: as a size that the line `below` bears out, or as the first of its rows.
fn opening(line: Line, below: Line) -> Option<Opening> {
    let row = line.row();
    let Some(Numbers::One(cols) | Numbers::Two(_, cols)) =
        line.numbers().filter(|_| row.is_none_or(|row| row.width <= LONGEST_HEADER))
    else {
        return (line.is_drawn() && (line.stray().is_none() || !line.is_numeric())).then_some(Opening::Row);
    };
    // Under a sure size, a row may be damaged or in other symbols. A long row may go on beyond the view.
    let is_size = if line.is_surely_size() || below.text.len() > WINDOW / 2 {
        let (cells, strays) = below.count();
        let is_as_wide = cols > 0 && (cells + strays) as u64 == cols;
        !below.is_surely_size() && (below.is_drawn() || is_as_wide && !below.has_word())
    } else {
        below.row().is_some_and(|next| next.width as u64 == cols)
    };
    let is_row = row.zip(Line { cells: line.cells, ..below }.row()).is_some_and(|(row, next)| {
        // Under `1,1`, the line `1,` could be a row of two cells with one left blank.
        row.shape() == next.shape() || is_size && row.is_apart() && line.text.len() == 3 && next.has_blank()
    });
    match (is_size, is_row) {
        (true, true) => Some(Opening::Either),
        (true, false) => Some(Opening::Size),
        (false, _) => is_row.then_some(Opening::Row),
    }
}

/// What a file starts with, after its titles.
#[derive(PartialEq, Eq)]
enum Framing {
    Count,
    Size,
    Row,
}

impl<R: Read> Boards<R> {
    /// The next lines that are not filler, without passing any. They are empty beyond the file or the window.
    fn ahead<const LINES: usize>(&mut self) -> Result<[Line<'_>; LINES], Fault> {
        let (mut ranges, mut found, mut from) = ([const { 0..0 }; LINES], 0, 0);
        while found < LINES
            && let Some(range) = self.scanner.line_at(from)?
        {
            from = range.end + 1;
            if !self.line(range.clone()).is_filler() {
                (ranges[found], found) = (range, found + 1);
            }
        }
        Ok(ranges.map(|range| self.line(range)))
    }

    /// Passes the file's titles and its count. Returns whether rows without a size follow.
    pub(super) fn read_start(&mut self) -> Result<bool, Fault> {
        self.skip(|line| line.is_title())?;
        let framing = self.framing()?;
        if framing == Framing::Count
            && let Some((place, Numbers::One(count))) = self.read_numbers()?
        {
            if count == u64::MAX {
                return Err(Fault::at(place, "the count of cases is too large a number"));
            }
            (self.state.count, self.state.names_from) = (Some(count), if count > 1 { place.line } else { 0 });
        }
        Ok(framing == Framing::Row)
    }

    /// Decides what the next line is. It looks only at lines that the first board needs anyway.
    fn framing(&mut self) -> Result<Framing, Fault> {
        let [first] = self.ahead()?;
        let is_one_number = match first.numbers() {
            Some(numbers) if !first.is_surely_size() => matches!(numbers, Numbers::One(_)),
            None if first.is_drawn() => return Ok(Framing::Row),
            _ => return Ok(Framing::Size),
        };
        let [first, second, third] = match self.ahead()? {
            [_, second] if is_one_number && second.numbers().is_some() => self.ahead()?,
            [first, second] => [first, second, Line { text: b"", ..first }],
        };
        let is_row_next = second.is_drawn() && !second.is_surely_size();
        let header = match (opening(first, second), opening(second, third)) {
            (Some(Opening::Either), next) if next != Some(Opening::Size) => "a count or a size",
            (_, Some(Opening::Size | Opening::Either)) if is_one_number => return Ok(Framing::Count),
            (Some(Opening::Row), _) => return Ok(Framing::Row),
            (Some(_), _) => return Ok(Framing::Size),
            _ if first.row().is_some() && second.text.is_empty() => "a count or a size in a file that is cut off",
            // No board opens here, so the choice only decides which fault is named.
            _ if first.row().is_some() && is_row_next && first.cells == second.cells => return Ok(Framing::Row),
            _ if is_one_number && !is_row_next => return Ok(Framing::Count),
            _ => return Ok(Framing::Size),
        };
        let cure = "start the file with the count of cases, and give each board its rows and columns";
        Err(self.scanner.fault(format!("this line could be {header}, or a row of a board without a size; {cure}")))
    }

    /// Refuses a line below the last board that could be one more row, unless a board opens with it. Such a line puts
    /// the last board in doubt. Any other fault belongs to the next case.
    pub(super) fn check_below(&mut self) -> Result<(), Fault> {
        let Some((rows, shape)) = self.state.unchecked.take() else { return Ok(()) };
        let Some(len) = self.skip_filler()?.map(|line| line.text.len()) else {
            self.state.is_finished = self.state.count.is_none_or(|count| count == self.state.cases);
            return Ok(());
        };
        let line = self.line(0..len);
        let place = self.scanner.place(line.indent() + 1);
        let is_extra = match (line.row(), line.numbers()) {
            (None, None) if line.holds_row(shape.0) => return Err(line.title_or_row(place.line)),
            (row, None) => row.is_some(),
            (row, _) if line.is_closing() || row.is_none_or(|row| row.shape() != shape) => false,
            (_, Some(numbers)) => {
                let open = |it: &mut Self| it.ahead().map(|[line, below]| opening(line, below));
                // A pipe is asked for the line below only if it writes its sizes so.
                let is_usual = self.state.is_side == Some(matches!(numbers, Numbers::One(_)));
                let opening = if is_usual { open(self)? } else { self.if_in_view(open)?.flatten() };
                matches!(opening, None | Some(Opening::Row))
            }
        };
        let cause = || format!("the header says {}, but there are more", plural(rows, "row"));
        if is_extra { Err(Fault::at(place, cause())) } else { Ok(()) }
    }
}

/// The lines of `head` with anything in them.
pub(super) fn lines(head: &[u8]) -> impl Iterator<Item = &[u8]> {
    head.split(|&byte| byte == b'\n' || byte == b'\r').filter(|line| !line.is_empty())
}

/// Whether a file that starts with `head` holds boards, even damaged ones. It does if the reader gets through it, or
/// through a board at its top. After an earlier fault it does if the reader could start again at some line, and rows
/// and sizes are no fewer than the lines of other words or numbers.
pub(crate) fn holds_boards(head: &[u8], alphabets: &Arc<[Cells]>) -> bool {
    let (mut boards, mut board) = (Boards::new(Scanner::new(head, Vec::new(), 0), alphabets.clone()), Grid::default());
    if let Ok(Some(origin)) = boards.read(&mut board) {
        // Such as `1.0`, `...`, or a column of numbers.
        let is_tiny = boards.state.is_side.is_none() && (board.cols() == 1 || board.rows() * board.cols() < 4);
        if origin.column(0).line <= 3 || (1..SAMPLE).all(|_| boards.read(&mut board).is_ok()) {
            return !is_tiny && !head.starts_with(b"#!");
        }
    }
    // UTF-16 without a byte order mark has a zero beside each character.
    let head: Vec<_> = head.iter().copied().filter(|&byte| byte != 0).collect();
    let others = other_cells(&head, alphabets, None).filter(|cells| cells.lists().concat().chars().count() == 2);
    let alphabets: Vec<_> = others.into_iter().chain(alphabets.iter().cloned()).collect();
    let lines = lines(&head).map(|text| Line::new(text, &alphabets)).filter(|line| !line.is_filler()).take(SAMPLE);
    let (lines, mut has_opening, mut lead) = (Vec::from_iter(lines), false, 0);
    for (at, &line) in lines.iter().enumerate() {
        let (above, below) = (lines[at.saturating_sub(1)], *lines.get(at + 1).unwrap_or(&Line { text: b"", ..line }));
        // A lone digit, or a pair that opens nothing, is likelier to be part of a list of numbers.
        let opens = opening(line, below).is_some() && !(line.is_numeric() && line.count() == (1, 0));
        let opens = opens || is_damaged_opening(line, below);
        has_opening |= opens;
        if opens || line.is_closing() || resembles_row(line, [above, below]) {
            lead += 1;
        } else if line.has_word() || line.text.iter().any(u8::is_ascii_digit) {
            lead -= 1;
        }
    }
    lines.len() > 1 && has_opening && lead >= 0
}

/// Whether two lines are wide rows of different widths, or a size and a row with a word beside it.
fn is_damaged_opening(line: Line, below: Line) -> bool {
    match line.numbers() {
        Some(Numbers::Two(_, cols @ 3..)) => below.has_word() && below.runs().any(|(_, run)| run.width as u64 == cols),
        _ => [line, below].iter().all(|line| line.row().is_some_and(|row| row.width > 3)),
    }
}

/// Whether a line is mostly cells, or two other symbols that stand apart, or a labelled row like its `neighbours`.
fn resembles_row(line: Line, neighbours: [Line; 2]) -> bool {
    let (cells, strays) = line.count();
    let kinds = BTreeSet::from_iter(line.fields());
    let is_table = line.fields().count() > 2 && !line.is_numeric();
    let are_symbols = is_table && kinds.len() <= 2 && kinds.iter().all(|kind| kind.len() == 1);
    // The `**` that starts each line of a C comment is too narrow.
    let is_labelled = neighbours.iter().filter_map(|it| it.row()).any(|row| row.width > 2 && line.holds_row(row.width));
    (cells > strays || are_symbols || is_labelled) && !matches!(line.numbers(), Some(Numbers::Two(..)))
}
