//! Reading the rows of one board. Plain rows go through a vector kernel in bulk, so tolerance costs clean
//! files nothing. Any other row is read on its own, and is then the model for a bulk read of those after it.

use std::io::Read;

use super::diagnose::not_a_cell;
use super::fault::{excerpt, plural};
use super::line::{Line, Numbers, is_separator};
use super::scanner::{Scanner, WINDOW};
use super::{Fault, Origin};
use crate::grid::pack::{OVERREAD, Packer};
use crate::grid::{Grid, MAX_CELLS, Symbols};

/// The most text without a board in it that may stand between two lines that count.
const MAX_FILLER: u64 = 1 << 20;

/// The longest row that has anything but cells in it.
const MAX_SPACED_ROW: usize = 1 << 26;

pub(super) struct Rows<R> {
    pub(super) scanner: Scanner<R>,
    pub(super) alphabets: Vec<Symbols>,
    /// The alphabet of the file's first row, which all others must share.
    pub(super) alphabet: Option<usize>,
    /// How the last plain row ended, and presumably the next will.
    ending: &'static [u8],
    /// The last row that was read on its own, with its ending and spare bytes; or nothing if it was too long.
    model: Vec<u8>,
}

/// A row that was read on its own.
struct Row {
    width: usize,
    /// Changes if a cell moves to another field of a table.
    fields: u64,
    is_plain: bool,
    origin: Origin,
}

impl<R: Read> Rows<R> {
    pub(super) fn new(source: R, alphabets: Vec<Symbols>) -> Self {
        Self { scanner: Scanner::new(source), alphabets, alphabet: None, ending: b"\n", model: Vec::new() }
    }

    /// Passes lines while `skip` says so, besides blank ones and comments. Returns how many it passed.
    pub(super) fn skip_lines(&mut self, mut skip: impl FnMut(Line, u64, &[Symbols]) -> bool) -> Result<u64, Fault> {
        let (start, first_line) = (self.scanner.offset(), self.scanner.line);
        loop {
            let number = self.scanner.line;
            let Some(line) = self.scanner.peek_line()? else { break };
            if !line.is_filler(&self.alphabets) && !skip(line, number, &self.alphabets) {
                break;
            }
            let len = line.0.len();
            if len == WINDOW {
                let cause = format!("the line is no row, and is longer than the limit of {WINDOW} bytes");
                return Err(Fault::at(self.scanner.place(1), cause));
            }
            self.scanner.advance(len);
            self.scanner.end_line()?;
            if self.scanner.offset() - start > MAX_FILLER {
                let cause = "no board within the limit of 1 MiB of titles, comments and blank lines";
                return Err(Fault::at(self.scanner.place(1), cause));
            }
        }
        Ok(self.scanner.line - first_line)
    }

    pub(super) fn skip_filler(&mut self) -> Result<u64, Fault> {
        self.skip_lines(|_, _, _| false)
    }

    /// Reads the rows of a board whose size was given.
    #[inline]
    pub(super) fn read_sized(&mut self, grid: &mut Grid, rows: usize, cols: usize) -> Result<Origin, Fault> {
        let mut packer = Packer::new(grid, self.symbols()?);
        let mut origin = Origin::plain(self.scanner.line);
        let mut done = self.read_plain(&mut packer, rows, cols)?;
        while done < rows {
            self.skip_filler()?;
            self.expect_row(done, rows, origin)?;
            let row = self.read_row(&mut packer, MAX_CELLS - done * cols)?;
            if row.width != cols {
                return Err(self.wrong_width(&row, done, rows, cols)?);
            }
            origin.include(done, row.origin);
            done += 1 + self.read_alike(&mut packer, rows - done - 1, cols, &row)?;
        }
        packer.finish(rows, cols);
        Ok(origin)
    }

    /// Reads rows to the end of the file, or to a closing `0 0`.
    pub(super) fn read_bare(&mut self, grid: &mut Grid) -> Result<Origin, Fault> {
        let mut packer = Packer::new(grid, self.symbols()?);
        let first = self.read_row(&mut packer, MAX_CELLS)?;
        let (cols, mut rows, mut origin) = (first.width, 1, first.origin);
        let mut spacing = None;
        loop {
            let gap = self.skip_filler()?;
            let Some(line) = self.scanner.peek_line()? else { break };
            if let Some(Numbers::Two(a, b)) = line.numbers() {
                let width = line.row_width(&self.alphabets[self.alphabet.unwrap_or(0)..][..1]);
                if (a, b) == (0, 0) && (width != Some(cols) || origin.is_compact()) {
                    break;
                } else if width.is_none() {
                    let cause = "a size follows rows that have none; give every board its size";
                    return Err(Fault::at(self.scanner.place(1), cause));
                }
            }
            let row = self.read_row(&mut packer, MAX_CELLS - rows * cols)?;
            let fail = |column, cause: String| Err(Fault::at(row.origin.column(column), cause));
            if *spacing.get_or_insert(gap) != gap {
                let cause = "blank lines or comments part these rows unevenly, so they could be one board or several; \
                             put a line with the size (rows, then columns) above each board";
                return fail(0, cause.into());
            } else if row.width != cols {
                let cause = format!("row {} has {}, but the first has {cols}", rows + 1, plural(row.width, "cell"));
                return fail(row.width.min(cols), cause);
            } else if row.fields != first.fields {
                return fail(0, "the cells are not in the same fields as the first row's; is one empty?".into());
            }
            origin.include(rows, row.origin);
            rows += 1;
            if gap == 0 {
                rows += self.read_alike(&mut packer, MAX_CELLS / cols - rows, cols, &row)?;
            }
        }
        packer.finish(rows, cols);
        Ok(origin)
    }

    #[inline]
    fn symbols(&mut self) -> Result<Symbols, Fault> {
        if self.alphabet.is_none() {
            self.skip_filler()?;
            let (alphabet, cells) = self.scanner.peek_line()?.unwrap_or(Line(b"")).likeliest(&self.alphabets);
            self.alphabet = (cells > 0).then_some(alphabet);
        }
        Ok(self.alphabets[self.alphabet.unwrap_or(0)])
    }

    /// Reads up to `rows` plain rows, and returns how many there were.
    #[inline]
    fn read_plain(&mut self, packer: &mut Packer, rows: usize, cols: usize) -> Result<usize, Fault> {
        let (scanner, ending) = (&mut self.scanner, self.ending);
        Ok(scanner
            .take_lines(rows, cols + ending.len(), |text, rows| packer.push_plain_rows(text, rows, cols, ending))?)
    }

    /// Reads up to `rows` rows that are laid out like the `last`, and returns how many there were.
    fn read_alike(&mut self, packer: &mut Packer, rows: usize, cols: usize, last: &Row) -> Result<usize, Fault> {
        let (scanner, model) = (&mut self.scanner, &self.model);
        match model.len().checked_sub(OVERREAD) {
            _ if last.is_plain => self.read_plain(packer, rows, cols),
            Some(len) => {
                Ok(scanner.take_lines(rows, len, |text, rows| packer.push_rows_like(text, rows, cols, model))?)
            }
            None => Ok(0),
        }
    }

    /// Names the cause if the board ends where the size promised a row.
    fn expect_row(&mut self, done: usize, rows: usize, origin: Origin) -> Result<(), Fault> {
        let alphabet = &self.alphabets[self.alphabet.unwrap_or(0)..][..1];
        let what_ends_it = match self.scanner.peek_line()?.map(|line| (line, line.numbers())) {
            None => "the file ends",
            Some((_, Some(Numbers::Two(0, 0)))) if done > 0 && origin.is_compact() => "the closing 0 0 comes",
            Some((line, Some(Numbers::Two(..)))) if line.row_width(alphabet).is_none() => "the next header comes",
            Some((line, Some(Numbers::One(_)))) if done > 0 && line.likeliest(alphabet).1 == 0 => {
                "the next header comes"
            }
            Some(_) => return Ok(()),
        };
        let cause = format!("the header says {}, but {what_ends_it} after {done}", plural(rows, "row"));
        Err(Fault::at(self.scanner.place(1), cause))
    }

    fn wrong_width(&mut self, row: &Row, done: usize, rows: usize, cols: usize) -> Result<Fault, Fault> {
        self.skip_filler()?;
        let next_width = self.scanner.peek_line()?.and_then(|line| line.row_width(&self.alphabets));
        let (size, width) = (format!("the header says {} of {cols}", plural(rows, "row")), row.width);
        let cause = if done == 0 && next_width == Some(width) {
            let hint = if width == rows { "; rows come first, then columns" } else { "" };
            format!("{size}, but the rows are {width} long{hint}")
        } else {
            let end =
                if next_width.is_none() && self.scanner.text().is_empty() { ", and the file ends there" } else { "" };
            format!("{size}, but row {} is {width} long{end}", done + 1)
        };
        Ok(Fault::at(row.origin.column(width.min(cols)), cause))
    }

    /// Reads one row of at most `most` cells, with any padding and separators.
    fn read_row(&mut self, packer: &mut Packer, most: usize) -> Result<Row, Fault> {
        let mut row = Row { width: 0, fields: 0, is_plain: false, origin: Origin::plain(self.scanner.line) };
        let len = self.scanner.peek_line()?.map_or(0, |line| line.0.len());
        self.model.clear();
        let text = self.scanner.text();
        if let Some([b'\n', ..] | [b'\r', b'\n', ..]) = text.get(len..) {
            self.model.extend_from_slice(&text[..len + 1 + usize::from(text[len] == b'\r')]);
            self.model.extend_from_slice(&[0; OVERREAD]);
        }
        while row.width <= most && !self.scanner.fill(1)?.is_empty() {
            let taken = packer.push_leading_cells(self.scanner.padded_text());
            self.scanner.advance(taken);
            row.width += taken;
            if !self.scanner.text().is_empty() {
                break;
            }
        }
        if row.width <= most {
            row.is_plain = row.width > 0 && self.learn_ending()?;
            self.read_spaced_cells(packer, &mut row)?;
        }
        if row.width > most {
            let cause = format!("the board has more than the limit of {MAX_CELLS} cells");
            return Err(Fault::at(row.origin.column(most), cause));
        }
        packer.end_row();
        self.scanner.end_line()?;
        Ok(row)
    }

    /// Whether the line ends here, as a plain row does.
    fn learn_ending(&mut self) -> Result<bool, Fault> {
        let text = self.scanner.fill(2)?;
        let ending = [&b"\n"[..], b"\r\n"].into_iter().find(|&ending| text.starts_with(ending));
        self.ending = ending.unwrap_or(self.ending);
        Ok(ending.is_some())
    }

    /// Reads on to the end of the line, a byte at a time.
    fn read_spaced_cells(&mut self, packer: &mut Packer, row: &mut Row) -> Result<(), Fault> {
        let symbols = self.alphabets[self.alphabet.unwrap_or(0)];
        let (plain, mut column, mut field) = (row.width, row.width, 0);
        loop {
            let text = self.scanner.fill(1)?;
            let (mut piece, mut count, mut taken) = (0, 0, 0);
            while let Some(&byte) = text.get(taken).filter(|_| count < 64) {
                if symbols.contains(byte) {
                    if row.width + count < 2 {
                        row.origin.note_cell(row.width + count, column + taken + 1);
                    }
                    piece |= u64::from(byte == symbols.set) << count;
                    count += 1;
                    row.fields += field;
                } else if is_separator(byte) {
                    field += u64::from(matches!(byte, b',' | b';' | b'\t'));
                } else {
                    break;
                }
                taken += 1;
            }
            packer.push(piece, count);
            self.scanner.advance(taken);
            row.width += count;
            column += taken;
            if column - plain > MAX_SPACED_ROW {
                let cause = "a row with separators is longer than the limit of 64 MiB";
                return Err(Fault::at(self.scanner.place(column), cause));
            } else if taken == 0 {
                return match self.scanner.fill(32)? {
                    [] | [b'\n' | b'\r', ..] => Ok(()),
                    _ => Err(self.stray(column, row.width)),
                };
            }
        }
    }

    fn stray(&self, column: usize, cells_before: usize) -> Fault {
        let text = self.scanner.text();
        let line = Line(text.split(|&byte| byte == b'\n' || byte == b'\r').next().unwrap_or_default());
        let cause = if cells_before == 0 && line.has_word() && line.0.is_ascii() {
            format!("expected a row, but found {}", excerpt(line.0))
        } else {
            not_a_cell(text, self.alphabet.map_or(&self.alphabets[..], |index| &self.alphabets[index..=index]))
        };
        Fault::at(self.scanner.place(column + 1), cause)
    }
}
