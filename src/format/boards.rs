//! Reading a file board by board: its titles, its count and its sizes.

use std::io::Read;
use std::ops::Range;
use std::sync::Arc;

use super::cells::Cells;
use super::fault::plural;
use super::framing::{Framing, Opening, opening};
use super::line::{Line, Numbers};
use super::rows::Rows;
use super::scanner::Scanner;
use super::{Fault, Origin, Place};
use crate::grid::{Grid, MAX_CELLS};

/// The boards of one text file. [`Reader`](super::Reader) is its public face.
pub(crate) struct Boards<R> {
    pub(super) rows: Rows<R>,
    pub(super) state: State,
    /// The titles since the last board, end to end. They are kept until the width of the next board is known.
    text: Vec<u8>,
    /// Each title's line, and its place in `text`.
    titles: Vec<(u64, Range<usize>)>,
    /// The last of them that names the board.
    name: Vec<u8>,
}

/// How far the reader has come.
#[derive(Clone, Copy, Default)]
pub(super) struct State {
    pub(super) stage: Stage,
    /// The count of cases, if the file has one.
    pub(super) count: Option<u64>,
    pub(super) cases: u64,
    /// Whether the last size was a square's side. `None` if there has been no size.
    pub(super) is_side: Option<bool>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Stage {
    #[default]
    Start,
    Between,
    /// A pipe had not yet sent what follows the last board, which had this many rows of this shape.
    Unchecked(usize, (usize, bool)),
    End,
}

impl<R: Read> Boards<R> {
    pub(crate) fn new(scanner: Scanner<R>, alphabets: Arc<[Cells]>) -> Self {
        let (state, text, titles, name) = Default::default();
        Self { rows: Rows::new(scanner, alphabets), state, text, titles, name }
    }

    pub(crate) fn scanner(&mut self) -> &mut Scanner<R> {
        &mut self.rows.scanner
    }

    /// The bytes of text that have been passed.
    pub(crate) fn offset(&self) -> u64 {
        self.rows.scanner.offset()
    }

    /// The boards that have been read.
    pub(crate) fn cases(&self) -> u64 {
        self.state.cases
    }

    pub(crate) fn alphabet(&self) -> Option<usize> {
        self.rows.alphabet
    }

    /// The title of the last board, or nothing.
    #[inline]
    pub(crate) fn title(&self) -> &[u8] {
        &self.name
    }

    /// Whether the file is known to have nothing more: no board and no fault.
    pub(crate) fn is_finished(&self) -> bool {
        self.state.stage == Stage::End
    }

    /// Reads the next board into `board`. `None` at the end of the file, and after a fault.
    #[inline]
    pub(crate) fn read(&mut self, board: &mut Grid) -> Result<Option<Origin>, Fault> {
        let origin = self.read_board(board);
        if origin.is_err() {
            board.reset(0, 0);
            self.state.stage = Stage::End;
        }
        origin
    }

    #[inline]
    fn read_board(&mut self, board: &mut Grid) -> Result<Option<Origin>, Fault> {
        if !self.titles.is_empty() {
            self.text.clear();
            self.titles.clear();
            self.name.clear();
        }
        let stage = self.state.stage;
        let (origin, doubtful) = match stage {
            Stage::End => return Ok(None),
            Stage::Start if self.read_start()? => {
                let (origin, first) = self.rows.read_bare(board)?;
                (origin, self.find_title(|title| title.could_be_row_like(&first)))
            }
            _ => {
                if let Stage::Unchecked(rows, shape) = stage {
                    self.refuse_extra_row(rows, shape)?;
                }
                let Some((rows, cols)) = self.read_size()? else { return Ok(None) };
                (self.rows.read_sized(board, rows, cols)?, self.find_title(|title| title.holds_row(cols)))
            }
        };
        if let Some((number, title)) = doubtful {
            return Err(title.title_or_row(number));
        }
        (self.state.cases, self.state.stage) = (self.state.cases + 1, Stage::Between);
        if self.plain_size().is_none() {
            self.look_past(board.rows(), (board.cols(), origin.is_apart()))?;
        }
        Ok(Some(origin))
    }

    fn read_titles(&mut self) -> Result<(), Fault> {
        let keep = |line: Line, number| {
            let is_title = line.is_title();
            if is_title {
                self.titles.push((number, self.text.len()..self.text.len() + line.text.len()));
                self.text.extend_from_slice(line.text);
                line.name().inspect(|name| (*name).clone_into(&mut self.name));
            }
            is_title
        };
        self.rows.skip(keep).map(drop)
    }

    /// The first title that `is_wanted`, with its line.
    #[inline]
    fn find_title(&self, is_wanted: impl Fn(Line) -> bool) -> Option<(u64, Line<'_>)> {
        let line = |place: &Range<usize>| Line { text: &self.text[place.clone()], cells: self.rows.cells() };
        self.titles.iter().map(|(number, place)| (*number, line(place))).find(|&(_, line)| is_wanted(line))
    }

    /// A row too many puts a board in doubt. Any other fault after it belongs to the next case.
    fn look_past(&mut self, rows: usize, shape: (usize, bool)) -> Result<(), Fault> {
        match self.if_in_view(|it| it.rows.skip_filler().map(|line| line.is_some())).transpose()? {
            None => self.state.stage = Stage::Unchecked(rows, shape),
            Some(true) => self.refuse_extra_row(rows, shape)?,
            Some(false) if self.state.count.is_none_or(|count| count == self.cases()) => self.state.stage = Stage::End,
            Some(false) => {}
        }
        Ok(())
    }

    /// Refuses a next line that could be one more row, unless a board opens with it.
    fn refuse_extra_row(&mut self, rows: usize, shape: (usize, bool)) -> Result<(), Fault> {
        let Some(len) = self.rows.skip_filler()?.map(|line| line.text.len()) else { return Ok(()) };
        let line = self.rows.line(0..len);
        let place = self.rows.scanner.place(line.indent() + 1);
        let is_extra = match (line.row(), line.numbers()) {
            (None, None) if line.holds_row(shape.0) => return Err(line.title_or_row(place.line)),
            (row, None) => row.is_some(),
            (row, _) if line.is_closing() || row.is_none_or(|row| row.shape() != shape) => false,
            (_, Some(numbers)) => {
                // A pipe is asked for the line below only if it writes its sizes so.
                let is_usual = self.state.is_side == Some(matches!(numbers, Numbers::One(_)));
                let below =
                    if is_usual { Some(self.rows.after(len)) } else { self.if_in_view(|it| it.rows.after(len)) };
                let below = self.rows.line(below.transpose()?.unwrap_or_default());
                matches!(opening(self.rows.line(0..len), below), None | Some(Opening::Row))
            }
        };
        let cause = || format!("the header says {}, but there are more", plural(rows, "row"));
        if is_extra { Err(Fault::at(place, cause())) } else { Ok(()) }
    }

    /// Passes the file's titles and its count. Returns whether rows without a size follow.
    fn read_start(&mut self) -> Result<bool, Fault> {
        self.read_titles()?;
        let framing = self.rows.framing()?;
        if let Framing::Count(count) = framing {
            if let (Some((place, _)), u64::MAX) = (self.read_numbers()?, count) {
                return Err(Fault::at(place, "the count of cases is too large a number"));
            } else if count > 1 {
                // The titles so far are the file's, and name no board.
                self.name.clear();
            }
            self.state.count = Some(count);
        }
        Ok(matches!(framing, Framing::Row))
    }

    /// Passes a count or a size, and returns it with its place. `None` at the end of the file.
    fn read_numbers(&mut self) -> Result<Option<(Place, Numbers)>, Fault> {
        let number = self.rows.scanner.line;
        let Some(line) = self.rows.peek()? else { return Ok(None) };
        let numbers = line.numbers().ok_or_else(|| line.unexpected(number))?;
        let (len, place) = (line.text.len(), Place { line: number, column: line.indent() as u64 + 1 });
        self.rows.pass(len).map(|()| Some((place, numbers)))
    }

    /// The next size and its line's length, if it is written as judges write it and could be no row.
    #[inline]
    fn plain_size(&self) -> Option<(usize, usize, usize)> {
        let text = self.rows.scanner.text().first_chunk::<16>()?;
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
        let could_be_row =
            text[1] == b' ' && self.rows.cells().has(text[0]) && self.rows.cells().has(text[2]) && cols < 10;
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
        self.rows.scanner.advance(len);
        (self.rows.scanner.line, self.state.is_side) = (self.rows.scanner.line + 1, Some(false));
        Ok(Some((rows, cols)))
    }

    fn read_any_size(&mut self) -> Result<Option<(usize, usize)>, Fault> {
        self.read_titles()?;
        let Some((place, numbers)) = self.read_numbers()? else { return self.end() };
        let (Numbers::One(rows @ cols) | Numbers::Two(rows, cols)) = numbers;
        let cause = if (rows, cols) == (0, 0) {
            if self.rows.skip_filler()?.is_none() {
                return self.end();
            }
            "a size of 0 closes the file, but more follows".into()
        } else if self.state.count == Some(self.state.cases) {
            format!("the count says {}, but there are more", plural(self.cases(), "case"))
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
        self.state.stage = Stage::End;
        let State { count, cases, .. } = self.state;
        let cause = match (self.find_title(|title| cases > 0 || !title.has_word()), count) {
            (Some((number, line)), _) => return Err(line.unexpected(number)),
            (_, Some(count)) if count > cases => {
                format!("the count says {}, but the file ends after {cases}", plural(count, "case"))
            }
            _ if self.offset() == 0 => "the file is empty".into(),
            _ if cases == 0 => "the file has no board in it".into(),
            _ => return Ok(None),
        };
        Err(Fault::at(self.rows.scanner.place(1), cause))
    }
}
