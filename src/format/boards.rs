//! Reading a file board by board: its titles, its count and its sizes.

use std::io::Read;
use std::sync::Arc;

use super::cells::Cells;
use super::diagnose::unexpected;
use super::fault::plural;
use super::framing::Framing;
use super::line::{Line, Numbers};
use super::rows::Rows;
use super::scanner::{Scanner, WINDOW};
use super::titles::{Titles, is_title, labelled_row};
use super::{Fault, Origin, Place};
use crate::grid::{Grid, MAX_CELLS};

/// The boards of one text file. [`Reader`](super::Reader) is its public face.
pub(crate) struct Boards<R> {
    rows: Rows<R>,
    titles: Titles,
    stage: Stage,
    /// The count of cases, if the file has one.
    count: Option<u64>,
    cases: u64,
    /// Whether the last size was a square's side.
    has_side: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Start,
    Between,
    /// A pipe had not yet sent what follows the last board.
    Unchecked(Shape),
    End,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Shape {
    rows: usize,
    cols: usize,
    is_apart: bool,
}

/// Where a reader stands after a board of a file that is no pipe: all that another reader needs to go on from there.
#[derive(Clone, Copy)]
pub(crate) struct Bookmark {
    pub(crate) offset: u64,
    pub(crate) line: u64,
    pub(crate) cases: u64,
    pub(crate) count: Option<u64>,
    pub(crate) alphabet: Option<usize>,
    pub(crate) is_at_end: bool,
}

impl<R: Read> Boards<R> {
    pub(crate) fn new(scanner: Scanner<R>, alphabets: Arc<[Cells]>) -> Self {
        let (rows, titles) = (Rows::new(scanner, alphabets), Titles::default());
        Self { rows, titles, stage: Stage::Start, count: None, cases: 0, has_side: false }
    }

    pub(crate) fn bookmark(&self) -> Bookmark {
        let Self { rows: Rows { scanner, alphabet, .. }, count, cases, .. } = self;
        let is_at_end = self.stage == Stage::End;
        Bookmark {
            offset: scanner.offset(),
            line: scanner.line,
            cases: *cases,
            count: *count,
            alphabet: *alphabet,
            is_at_end,
        }
    }

    /// Goes on as the reader at `mark` would. The scanner stays where it is.
    pub(crate) fn resume(&mut self, mark: &Bookmark) {
        (self.rows.scanner.line, self.rows.alphabet, self.count, self.cases) =
            (mark.line, mark.alphabet, mark.count, mark.cases);
        self.stage = if mark.is_at_end { Stage::End } else { Stage::Between };
    }

    /// Passes the rest of this line and the rows after it: at least to the offset `least`, and no line that starts after
    /// `most`. In a well-formed file a board's titles or its size come next, unless that size reads as a row.
    pub(crate) fn skip_rows(&mut self, least: u64, most: u64) -> Result<(), Fault> {
        const ENOUGH: usize = 12;
        let mut is_cut = true;
        while let Some(line) = self.rows.peek()? {
            let (len, start) = (line.text.len(), Line { text: &line.text[..line.text.len().min(ENOUGH)], ..line });
            if !is_cut && start.row().is_none() && !line.is_filler() && self.offset() >= least || self.offset() > most {
                break;
            }
            is_cut = len == WINDOW;
            self.rows.scanner.end_line(len)?;
        }
        Ok(())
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
        self.cases
    }

    pub(crate) fn alphabet(&self) -> Option<usize> {
        self.rows.alphabet
    }

    /// The title of the last board, or nothing.
    #[inline]
    pub(crate) fn title(&self) -> &[u8] {
        self.titles.name()
    }

    /// Whether the file is known to have nothing more: no board and no fault.
    pub(crate) fn is_finished(&self) -> bool {
        self.stage == Stage::End
    }

    /// Reads the next board into `board`. `None` at the end of the file, and after a fault.
    #[inline]
    pub(crate) fn read(&mut self, board: &mut Grid) -> Result<Option<Origin>, Fault> {
        let origin = self.read_board(board);
        if origin.is_err() {
            board.reset(0, 0);
            self.stage = Stage::End;
        }
        origin
    }

    /// Like [`read`](Self::read), if the text in view is enough for that.
    pub(crate) fn read_without_waiting(&mut self, board: &mut Grid) -> Option<Result<Option<Origin>, Fault>> {
        let (before, pause) = ((self.stage, self.count, self.cases, self.has_side), self.rows.scanner.pause());
        let origin = self.read(board);
        if self.rows.scanner.resume(pause) {
            return Some(origin);
        }
        (self.stage, self.count, self.cases, self.has_side) = before;
        None
    }

    #[inline]
    fn read_board(&mut self, board: &mut Grid) -> Result<Option<Origin>, Fault> {
        self.titles.clear();
        let stage = self.stage;
        let origin = match stage {
            Stage::End => return Ok(None),
            Stage::Start if self.read_start()? => {
                let (origin, first) = self.rows.read_bare(board)?;
                self.titles.check(self.rows.cells(), first.width, Some(&first))?;
                origin
            }
            _ => {
                if let Stage::Unchecked(shape) = stage {
                    self.refuse_extra_row(shape)?;
                }
                let Some((rows, cols)) = self.read_size()? else { return Ok(None) };
                let origin = self.rows.read_sized(board, rows, cols)?;
                self.titles.check(self.rows.cells(), cols, None)?;
                origin
            }
        };
        (self.cases, self.stage) = (self.cases + 1, Stage::Between);
        if self.plain_size().is_none() {
            self.look_past(Shape { rows: board.rows(), cols: board.cols(), is_apart: !origin.is_compact() })?;
        }
        Ok(Some(origin))
    }

    /// A row too many puts a board in doubt. Any other fault after it belongs to the next case.
    fn look_past(&mut self, shape: Shape) -> Result<(), Fault> {
        let pause = self.rows.scanner.is_pipe.then(|| self.rows.scanner.pause());
        let could_be_row = self.rows.skip_filler().and_then(|()| Ok(self.rows.peek()?.is_some()));
        if !pause.is_none_or(|pause| self.rows.scanner.resume(pause)) {
            self.stage = Stage::Unchecked(shape);
        } else if could_be_row? {
            self.refuse_extra_row(shape)?;
        } else if self.rows.scanner.is_at_end() && self.count.is_none_or(|count| count == self.cases) {
            self.stage = Stage::End;
        }
        Ok(())
    }

    fn refuse_extra_row(&mut self, Shape { rows, cols, is_apart }: Shape) -> Result<(), Fault> {
        self.rows.skip_filler()?;
        let Some(range) = self.rows.scanner.line_at(0)? else { return Ok(()) };
        let line = self.rows.line(range.clone());
        let place = self.rows.scanner.place(line.indent() + 1);
        let is_extra = match (line.row(), line.numbers()) {
            (None, Some(_)) | (_, Some(Numbers::Two(0, 0))) => false,
            (None, None) => return labelled_row(line, place.line, cols).map_or(Ok(()), Err),
            (Some(_), None) => true,
            (Some(row), _) if (row.width, row.is_apart()) != (cols, is_apart) => false,
            (Some(_), Some(numbers)) => {
                // It could be the next size too. A pipe is asked to bear that out only if it writes its sizes so.
                let is_usual = self.has_side == matches!(numbers, Numbers::One(_));
                let pause = (self.rows.scanner.is_pipe && !is_usual).then(|| self.rows.scanner.pause());
                let next = self.rows.after(range.clone())?;
                let is_known = pause.is_none_or(|pause| self.rows.scanner.resume(pause));
                !(is_known && self.rows.bears_out(range, next))
            }
        };
        let cause = || format!("the header says {}, but there are more", plural(rows, "row"));
        if is_extra { Err(Fault::at(place, cause())) } else { Ok(()) }
    }

    fn read_titles(&mut self) -> Result<(), Fault> {
        self.rows.skip_lines(|line, number| is_title(line).then(|| self.titles.push(line, number)).is_some())
    }

    /// Passes the file's titles and its count. Returns whether rows without a size follow.
    fn read_start(&mut self) -> Result<bool, Fault> {
        self.read_titles()?;
        let Some(first) = self.rows.scanner.line_at(0)? else { return Ok(false) };
        match self.rows.framing(first)? {
            Framing::Row => return Ok(true),
            Framing::Size => {}
            Framing::Count(count) => {
                let place = self.pass_header()?;
                if count == u64::MAX {
                    return Err(Fault::at(place, "the count of cases is too large a number"));
                } else if count > 1 {
                    self.titles.leave_to_file();
                }
                self.count = Some(count);
            }
        }
        Ok(false)
    }

    /// Passes the next line, and returns the place of its first number.
    fn pass_header(&mut self) -> Result<Place, Fault> {
        let (len, indent) = self.rows.peek()?.map_or((0, 0), |line| (line.text.len(), line.indent()));
        let place = self.rows.scanner.place(indent + 1);
        if len == WINDOW {
            return Err(Fault::at(place, format!("the header is longer than the limit of {WINDOW} bytes")));
        }
        self.rows.scanner.end_line(len)?;
        Ok(place)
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
        let Some((rows, cols, len)) = self.plain_size().filter(|_| self.count != Some(self.cases)) else {
            return self.read_any_size();
        };
        self.rows.scanner.advance(len);
        (self.rows.scanner.line, self.has_side) = (self.rows.scanner.line + 1, false);
        Ok(Some((rows, cols)))
    }

    fn read_any_size(&mut self) -> Result<Option<(usize, usize)>, Fault> {
        self.read_titles()?;
        let number = self.rows.scanner.line;
        let Some(line) = self.rows.peek()? else { return self.end() };
        let numbers = line.numbers().ok_or_else(|| unexpected(line, number))?;
        let place = self.pass_header()?;
        let (rows, cols) = numbers.size();
        let cause = if (rows, cols) == (0, 0) {
            self.rows.skip_filler()?;
            if self.rows.peek()?.is_none() {
                return self.end();
            }
            "a size of 0 closes the file, but more follows".into()
        } else if self.count == Some(self.cases) {
            format!("the count says {}, but there are more", plural(self.cases, "case"))
        } else if rows.max(cols) == u64::MAX {
            format!("the size is too large a number; the limit is {MAX_CELLS} cells")
        } else if rows.saturating_mul(cols) > MAX_CELLS as u64 {
            format!("{} of {cols} are more than the limit of {MAX_CELLS} cells", plural(rows, "row"))
        } else if rows == 0 || cols == 0 {
            format!("the header says {} of {cols}, but a board needs at least one cell", plural(rows, "row"))
        } else {
            self.has_side = matches!(numbers, Numbers::One(_));
            return Ok(Some((rows as usize, cols as usize)));
        };
        Err(Fault::at(place, cause))
    }

    /// The file ends where a size could stand.
    fn end(&mut self) -> Result<Option<(usize, usize)>, Fault> {
        self.stage = Stage::End;
        let mut titles = self.titles.lines().map(|(number, text)| (Line::new(text, &self.rows.alphabets), number));
        let cause = match (titles.find(|(line, _)| self.cases > 0 || !line.has_word()), self.count) {
            (Some((line, number)), _) => return Err(unexpected(line, number)),
            (_, Some(count)) if count > self.cases => {
                format!("the count says {}, but the file ends after {}", plural(count, "case"), self.cases)
            }
            _ if self.offset() == 0 => "the file is empty".into(),
            _ if self.cases == 0 => "the file has no board in it".into(),
            _ => return Ok(None),
        };
        Err(Fault::at(self.rows.scanner.place(1), cause))
    }
}
