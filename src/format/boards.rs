//! Reading a file board by board: the lines between boards, and their sizes.

use std::io::Read;
use std::ops::Range;
use std::sync::Arc;

use super::fault::plural;
use super::row::Shape;
use super::{Cells, Fault, Line, Numbers, Origin, Place, Scanner, WINDOW};
use crate::grid::pack::Model;
use crate::grid::{Grid, MAX_CELLS};

/// The most text without a board in it that may stand between two lines that count.
const MAX_FILLER: u64 = 1 << 20;

/// The boards of one text file. [`Reader`](super::Reader) is its public face.
pub(crate) struct Boards<R> {
    pub(super) scanner: Scanner<R>,
    pub(super) state: State,
    pub(super) alphabets: Arc<[Cells]>,
    /// How the last plain row ended, and presumably the next will.
    pub(super) ending: &'static [u8],
    /// The last row that was read on its own, unless it was plain or too long.
    pub(super) model: Model,
    /// The titles since the last board, end to end. They are kept until the width of the next board is known.
    text: Vec<u8>,
    /// Each title's line, and its place in `text`.
    titles: Vec<(u64, Range<usize>)>,
}

/// What the text so far has shown.
#[derive(Clone, Copy, Default)]
pub(super) struct State {
    pub(super) cases: u64,
    /// The alphabet of the file's first row, which all others must share. `None` until that row.
    pub(super) alphabet: Option<usize>,
    pub(super) is_finished: bool,
    /// The count of cases, if the file has one.
    pub(super) count: Option<u64>,
    /// The titles above this line are the file's, and name no board.
    pub(super) names_from: u64,
    /// Whether the last size was a square's side. `None` if there has been no size.
    pub(super) is_side: Option<bool>,
    /// The rows of the last board and their shape, until the line below it has been checked.
    pub(super) unchecked: Option<(usize, Shape)>,
    /// The last line with anything in it that was passed, and was no row.
    pub(super) last_passed: u64,
    /// Whether there has been a place where a clear cell could have been left blank.
    pub(super) has_blank: bool,
}

impl<R: Read> Boards<R> {
    pub(crate) fn new(scanner: Scanner<R>, alphabets: Arc<[Cells]>) -> Self {
        let (state, model, text, titles) = Default::default();
        Self { scanner, state, alphabets, ending: b"\n", model, text, titles }
    }

    pub(crate) fn scanner(&mut self) -> &mut Scanner<R> {
        &mut self.scanner
    }

    /// The bytes of text that have been passed.
    pub(crate) fn offset(&self) -> u64 {
        self.scanner.offset()
    }

    /// The boards that have been read.
    pub(crate) fn cases(&self) -> u64 {
        self.state.cases
    }

    pub(crate) fn alphabet(&self) -> Option<usize> {
        self.state.alphabet
    }

    /// Whether the file is known to have nothing more: no board and no fault.
    pub(crate) fn is_finished(&self) -> bool {
        self.state.is_finished
    }

    /// Reads the next board into `board`. `None` at the end of the file, and after a fault.
    #[inline]
    pub(crate) fn read(&mut self, board: &mut Grid) -> Result<Option<Origin>, Fault> {
        self.text.clear();
        self.titles.clear();
        if self.state.is_finished {
            return Ok(None);
        }
        self.read_board(board).inspect_err(|_| {
            board.reset(0, 0);
            self.state.is_finished = true;
        })
    }

    #[inline]
    fn read_board(&mut self, board: &mut Grid) -> Result<Option<Origin>, Fault> {
        let (origin, doubtful) = if self.state.alphabet.is_none() && self.read_start()? {
            let (origin, first) = self.read_bare(board)?;
            (origin, self.titles().find(|(_, title)| title.could_be_row_like(&first)))
        } else {
            let Some((rows, cols)) = self.read_size()? else { return Ok(None) };
            (self.read_sized(board, rows, cols)?, self.titles().find(|(_, title)| title.holds_row(cols)))
        };
        if let Some((number, title)) = doubtful {
            return Err(title.title_or_row(number));
        }
        self.state.cases += 1;
        if self.plain_size().is_none() {
            self.state.unchecked = Some((board.rows(), (board.cols(), origin.is_apart())));
            // If a pipe has not yet sent the line below, it is checked before the next size.
            if self.if_in_view(|it| it.skip_filler().map(drop))?.is_some() {
                self.check_below()?;
            }
        }
        Ok(Some(origin))
    }

    /// The titles above the board, each with its line.
    fn titles(&self) -> impl DoubleEndedIterator<Item = (u64, Line<'_>)> {
        let line = |place: &Range<usize>| Line { text: &self.text[place.clone()], cells: self.cells() };
        self.titles.iter().map(move |(number, place)| (*number, line(place)))
    }

    /// The title that names the last board, or nothing.
    #[inline]
    pub(crate) fn title(&self) -> &[u8] {
        let mut own = self.titles().filter(|&(number, _)| number >= self.state.names_from).rev();
        own.find_map(|(_, title)| title.name()).unwrap_or_default()
    }

    /// The alphabets that the next row may be in.
    pub(super) fn candidates(&self) -> &[Cells] {
        self.state.alphabet.map_or(&self.alphabets, |index| &self.alphabets[index..=index])
    }

    pub(super) fn cells(&self) -> &Cells {
        &self.alphabets[self.state.alphabet.unwrap_or(0)]
    }

    /// A line that is in view.
    pub(super) fn line(&self, range: Range<usize>) -> Line<'_> {
        Line::new(&self.scanner.text()[range], self.candidates())
    }

    /// Passes filler, and returns the next line, cut to the window. `None` at the end of the file.
    pub(super) fn skip_filler(&mut self) -> Result<Option<Line<'_>>, Fault> {
        self.skip(|_| false)
    }

    /// Like [`skip_filler`](Self::skip_filler), but also passes and keeps the lines that `is_title` picks.
    pub(super) fn skip(&mut self, is_title: impl Fn(Line) -> bool) -> Result<Option<Line<'_>>, Fault> {
        let start = self.scanner.offset();
        while let Some(Range { end: len, .. }) = self.scanner.line_at(0)? {
            let line = self.line(0..len);
            if line.is_filler() {
                self.state.has_blank |= len > 0 && line.indent() == len;
            } else if is_title(line) {
                self.titles.push((self.scanner.line, self.text.len()..self.text.len() + len));
                self.text.extend_from_slice(&self.scanner.text()[..len]);
            } else {
                return Ok(Some(self.line(0..len)));
            }
            self.pass(len)?;
            if self.scanner.offset() - start > MAX_FILLER {
                return Err(self
                    .scanner
                    .fault("no board within the limit of 1 MiB of titles, comments and blank lines"));
            }
        }
        Ok(None)
    }

    /// Passes the next line, which is no row and has `len` bytes.
    fn pass(&mut self, len: usize) -> Result<(), Fault> {
        if len == WINDOW {
            return Err(self.scanner.fault(format!("the line is no row, and is longer than the limit of {len} bytes")));
        } else if len > 0 {
            self.state.last_passed = self.scanner.line;
        }
        Ok(self.scanner.end_line(len)?)
    }

    /// Passes titles and then a count or a size, which it returns with its place. `None` at the end of the file.
    pub(super) fn read_numbers(&mut self) -> Result<Option<(Place, Numbers)>, Fault> {
        let Some(len) = self.skip(|line| line.is_title())?.map(|line| line.text.len()) else { return Ok(None) };
        let line = self.line(0..len);
        let place = self.scanner.place(line.indent() + 1);
        let numbers = line.numbers().ok_or_else(|| line.unexpected(place.line))?;
        self.pass(len).map(|()| Some((place, numbers)))
    }

    /// The next size and its line's length, if it is written as judges write it and could be no row.
    #[inline]
    fn plain_size(&self) -> Option<(usize, usize, usize)> {
        let text = self.scanner.text().first_chunk::<16>()?;
        let mut at = 0;
        let mut number = || {
            let mut value = 0;
            for _ in 0..5 {
                let Some(digit) = text[at].checked_sub(b'0').filter(|&digit| digit < 10) else { break };
                (value, at) = (value * 10 + usize::from(digit), at + 1);
            }
            at += 1;
            (value, text[at - 1])
        };
        let ((rows, b' '), (cols, ending)) = (number(), number()) else { return None };
        let is_crlf = ending == b'\r' && text[at] == b'\n';
        let could_be_row = text[1] == b' ' && self.cells().has(text[0]) && self.cells().has(text[2]) && cols < 10;
        let is_plain =
            (ending == b'\n' || is_crlf) && (1..=MAX_CELLS).contains(&rows.saturating_mul(cols)) && !could_be_row;
        is_plain.then_some((rows, cols, at + usize::from(is_crlf)))
    }

    /// Passes a board's titles and its size. `None` at the end of the file.
    #[inline]
    fn read_size(&mut self) -> Result<Option<(usize, usize)>, Fault> {
        let Some((rows, cols, len)) = self.plain_size().filter(|_| self.state.count != Some(self.state.cases)) else {
            return self.read_any_size();
        };
        self.scanner.pass_lines(1, len);
        (self.state.is_side, self.state.unchecked) = (Some(false), None);
        Ok(Some((rows, cols)))
    }

    fn read_any_size(&mut self) -> Result<Option<(usize, usize)>, Fault> {
        self.check_below()?;
        let Some((place, numbers)) = self.read_numbers()? else { return self.end() };
        let (Numbers::One(rows @ cols) | Numbers::Two(rows, cols)) = numbers;
        let cause = if (rows, cols) == (0, 0) {
            if self.skip_filler()?.is_none() {
                return self.end();
            }
            "a size of 0 closes the file, but more follows".into()
        } else if self.state.count == Some(self.state.cases) {
            format!("the count says {}, but there are more", plural(self.state.cases, "case"))
        } else if rows.max(cols) == u64::MAX {
            format!("the size is too large a number; the limit is {MAX_CELLS} cells")
        } else if rows.saturating_mul(cols) > MAX_CELLS as u64 {
            format!("{} of {cols} are more than the limit of {MAX_CELLS} cells", plural(rows, "row"))
        } else if rows == 0 || cols == 0 {
            format!("the header says {} of {cols}, but a board needs at least one cell", plural(rows, "row"))
        } else {
            self.state.is_side = Some(matches!(numbers, Numbers::One(_)));
            return Ok(Some((rows as usize, cols as usize)));
        };
        Err(Fault::at(place, cause))
    }

    /// The file ends where a size could stand.
    fn end(&mut self) -> Result<Option<(usize, usize)>, Fault> {
        self.state.is_finished = true;
        let State { count, cases, .. } = self.state;
        let cause = match (self.titles().find(|(_, title)| cases > 0 || !title.has_word()), count) {
            (Some((number, line)), _) => return Err(line.unexpected(number)),
            (_, Some(count)) if count > cases => {
                format!("the count says {}, but the file ends after {cases}", plural(count, "case"))
            }
            _ if self.scanner.offset() == 0 => "the file is empty".into(),
            _ if cases == 0 => "the file has no board in it".into(),
            _ => return Ok(None),
        };
        Err(self.scanner.fault(cause))
    }
}
