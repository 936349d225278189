//! Reading a file board by board: its titles, its count and its sizes.

use std::io::Read;
use std::time::Duration;

use super::diagnose::{stray_cell, unexpected};
use super::fault::plural;
use super::framing::{Framing, framing, is_size_of};
use super::line::{Line, Numbers};
use super::rows::Rows;
use super::scanner::{LOOKAHEAD, WINDOW};
use super::{Fault, Origin, Place};
use crate::grid::{Grid, MAX_CELLS, Symbols};

/// Reads the boards of one file in turn, in constant memory besides the board itself.
///
/// ```
/// use gridmatch::format::Reader;
/// use gridmatch::grid::{Grid, Symbols};
///
/// let text = "Two boards\r\n2\r\n1 3\r\n* . .\r\n2 2\r\n*.\r\n.x\r\n";
/// let mut reader = Reader::new(text.as_bytes(), [Symbols { clear: b'.', set: b'*' }]);
/// let mut board = Grid::default();
/// assert!(reader.read(&mut board)?.is_some());
/// assert_eq!((board.rows(), board.cols(), board.count()), (1, 3, 1));
///
/// let fault = reader.read(&mut board).unwrap_err();
/// assert_eq!(fault.to_string(), "line 7, column 2: 'x' is not a cell; the cells here are '.' and '*'");
/// # Ok::<(), gridmatch::format::Fault>(())
/// ```
pub struct Reader<R> {
    rows: Rows<R>,
    next: Next,
    /// The count of cases, if the file has one.
    count: Option<u64>,
    cases: u64,
}

enum Next {
    Start,
    Sized { rows: usize, cols: usize },
    Bare,
    Fault(Fault),
    End,
}

impl<R: Read> Reader<R> {
    /// A reader of boards in any one of the `alphabets`; the first row decides which. Panics if there
    /// is none.
    pub fn new(source: R, alphabets: impl Into<Vec<Symbols>>) -> Self {
        let rows = Rows::new(source, alphabets.into());
        assert!(!rows.alphabets.is_empty(), "a reader needs an alphabet");
        Self { rows, next: Next::Start, count: None, cases: 0 }
    }

    /// Reads the next board into `board`. `None` at the end of the file, and after a fault.
    #[inline]
    pub fn read(&mut self, board: &mut Grid) -> Result<Option<Origin>, Fault> {
        let origin = self.read_board(board);
        if origin.is_err() {
            board.reset(0, 0);
        }
        origin
    }

    /// Whether the file is known to have nothing more: no board and no fault.
    pub fn is_finished(&self) -> bool {
        matches!(self.next, Next::End)
    }

    /// The index of the file's alphabet, once a row has been seen.
    pub fn alphabet(&self) -> Option<usize> {
        self.rows.alphabet
    }

    /// The bytes of text that have been read.
    pub(crate) fn offset(&self) -> u64 {
        self.rows.scanner.offset()
    }

    /// The time spent waiting for the source since the last call.
    pub(crate) fn take_waited(&mut self) -> Duration {
        std::mem::take(&mut self.rows.scanner.waited)
    }

    #[inline]
    fn read_board(&mut self, board: &mut Grid) -> Result<Option<Origin>, Fault> {
        let origin = match std::mem::replace(&mut self.next, Next::End) {
            Next::Start => {
                self.next = self.read_start()?;
                return self.read_board(board);
            }
            Next::Sized { rows, cols } => self.rows.read_sized(board, rows, cols)?,
            Next::Bare => self.rows.read_bare(board)?,
            Next::Fault(fault) => return Err(fault),
            Next::End => return Ok(None),
        };
        self.cases += 1;
        self.next = match self.read_plain_size() {
            Some(next) => next,
            None => {
                // A row too many puts this board in doubt. Any other fault belongs to the next case.
                self.refuse_extra_row(board)?;
                self.read_size().unwrap_or_else(Next::Fault)
            }
        };
        Ok(Some(origin))
    }

    /// Passes the titles. Above a size, which vouches for the rows, a title can be almost anything.
    /// Above bare rows it must read as words, or a damaged row would be dropped. So this returns the
    /// titles that are in doubt, each with the width of bare rows that it could pass for (or any).
    fn skip_titles(&mut self) -> Result<Vec<(Option<usize>, Fault)>, Fault> {
        let (mut damaged, mut doubts) = (None, Vec::new());
        self.rows.skip_lines(|line, number, alphabets| {
            if line.numbers().is_some() || line.row_width(alphabets).is_some() {
                return false;
            }
            let (is_cells, is_prose) = (line.is_mostly_cells(alphabets), line.has_word());
            if line.is_damaged_numbers() || is_cells && !is_prose || line.0.contains(&0) {
                damaged = Some(unexpected(line, number, alphabets));
            } else if doubts.first().is_some_and(|(width, _)| Option::is_none(width)) {
                // One certain doubt is enough.
            } else if is_cells || !is_prose {
                doubts.insert(0, (None, unexpected(line, number, alphabets)));
            } else {
                doubts.extend(
                    line.widths_as_damaged_row(alphabets)
                        .map(|width| (Some(width), stray_cell(line, number, alphabets))),
                );
            }
            damaged.is_none()
        })?;
        damaged.map_or(Ok(doubts), Err)
    }

    fn read_start(&mut self) -> Result<Next, Fault> {
        let doubts = self.skip_titles()?;
        let doubt = |row: Option<Line>| {
            let fits = |width: &Option<usize>| width.is_none() || *width == row.map(|row| row.marks().count());
            doubts.into_iter().find(|(width, _)| fits(width)).map(|(_, fault)| fault)
        };
        let is_empty = self.rows.scanner.offset() == 0;
        let text = self.rows.scanner.fill(WINDOW)?;
        if text.is_empty() {
            let cause = if is_empty { "the file is empty" } else { "the file has no board in it" };
            return Err(doubt(None).unwrap_or(Fault::at(self.rows.scanner.place(1), cause)));
        }
        match framing(text, &self.rows.alphabets) {
            Framing::Row => return doubt(Line::all(text, &self.rows.alphabets).next()).map_or(Ok(Next::Bare), Err),
            Framing::Size => {}
            Framing::Count(count) => {
                let place = self.pass_line()?;
                if count == u64::MAX {
                    return Err(Fault::at(place, "the count of cases is too large a number"));
                }
                self.count = Some(count);
            }
        }
        self.read_size()
    }

    /// Passes the next line, and returns the place of its first mark.
    fn pass_line(&mut self) -> Result<Place, Fault> {
        let scanner = &mut self.rows.scanner;
        let (len, indent) = scanner.peek_line()?.map_or((0, 1), |line| (line.0.len(), line.indent()));
        let place = scanner.place(indent);
        if len == WINDOW {
            return Err(Fault::at(place, format!("the header is longer than the limit of {WINDOW} bytes")));
        }
        scanner.advance(len);
        scanner.end_line()?;
        Ok(place)
    }

    /// Takes the next size if it is written as judges write it and raises no question.
    #[inline]
    fn read_plain_size(&mut self) -> Option<Next> {
        let text = self.rows.scanner.text().first_chunk::<16>()?;
        let mut at = 0;
        let mut number = || {
            let mut value = 0;
            for _ in 0..4 {
                let Some(digit) = text[at].checked_sub(b'0').filter(|&digit| digit < 10) else { break };
                (value, at) = (value * 10 + usize::from(digit), at + 1);
            }
            at += 1;
            (value, text[at - 1])
        };
        let ((rows, b' '), (cols, ending)) = (number(), number()) else { return None };
        let is_crlf = ending == b'\r' && text[at] == b'\n';
        if ending != b'\n' && !is_crlf || rows * cols < 2 || self.count == Some(self.cases) {
            return None;
        }
        self.rows.scanner.advance(at + usize::from(is_crlf));
        self.rows.scanner.line += 1;
        Some(Next::Sized { rows, cols })
    }

    fn refuse_extra_row(&mut self, board: &Grid) -> Result<(), Fault> {
        self.rows.skip_filler()?;
        let Rows { scanner, alphabets, alphabet, .. } = &mut self.rows;
        let alphabets = &alphabets[alphabet.unwrap_or(0)..][..1];
        let mut lines = Line::all(scanner.fill(LOOKAHEAD)?, alphabets);
        let Some(line) = lines.next() else { return Ok(()) };
        let Some(width) = line.row_width(alphabets) else { return Ok(()) };
        let is_header = line.numbers().is_some_and(|numbers| {
            numbers == Numbers::Two(0, 0) || width != board.cols() || is_size_of(line, lines.next(), alphabets)
        });
        if is_header {
            return Ok(());
        }
        let indent = line.indent();
        drop(lines);
        let cause = format!("the header says {}, but there are more", plural(board.rows(), "row"));
        Err(Fault::at(scanner.place(indent), cause))
    }

    fn read_size(&mut self) -> Result<Next, Fault> {
        let mut title = None;
        self.rows.skip_lines(|line, number, alphabets| {
            let is_title = line.numbers().is_none() && line.has_word() && !line.is_mostly_cells(alphabets);
            if is_title && title.is_none() {
                title = Some(unexpected(line, number, alphabets));
            }
            is_title
        })?;
        let number = self.rows.scanner.line;
        let Some(line) = self.rows.scanner.peek_line()? else { return title.map_or_else(|| self.end(), Err) };
        let Some(numbers) = line.numbers() else {
            return Err(title.unwrap_or_else(|| unexpected(line, number, &self.rows.alphabets)));
        };
        let place = self.pass_line()?;
        let (rows, cols) = numbers.size();
        if (rows, cols) == (0, 0) {
            self.rows.skip_filler()?;
            return match self.rows.scanner.peek_line()? {
                None => self.end(),
                Some(_) => Err(Fault::at(place, "a size of 0 closes the file, but more follows")),
            };
        }
        let cause = if self.count == Some(self.cases) {
            format!("the count says {}, but there are more", plural(self.cases, "case"))
        } else if rows.max(cols) == u64::MAX {
            format!("the size is too large a number; the limit is {MAX_CELLS} cells")
        } else if rows.saturating_mul(cols) > MAX_CELLS as u64 {
            format!("{} of {cols} are more than the limit of {MAX_CELLS} cells", plural(rows, "row"))
        } else if rows == 0 || cols == 0 {
            format!("the header says {} of {cols}, but a board needs at least one cell", plural(rows, "row"))
        } else {
            return Ok(Next::Sized { rows: rows as usize, cols: cols as usize });
        };
        Err(Fault::at(place, cause))
    }

    fn end(&self) -> Result<Next, Fault> {
        let cause = match self.count {
            Some(count) if count > self.cases => {
                format!("the count says {}, but the file ends after {}", plural(count, "case"), self.cases)
            }
            _ if self.cases == 0 => "the file has no board in it".into(),
            _ => return Ok(Next::End),
        };
        Err(Fault::at(self.rows.scanner.place(1), cause))
    }
}
