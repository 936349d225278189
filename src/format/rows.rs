//! Reading the rows of one board. Plain rows go through a vector kernel in bulk, so tolerance costs clean
//! files nothing. Any other row is read on its own, and is then the model for a bulk read of those after it.

use std::io::Read;
use std::ops::Range;
use std::sync::Arc;

use super::cells::{Cells, Token};
use super::diagnose::not_a_cell;
use super::fault::{excerpt, plural};
use super::line::{Line, Numbers, alphabet_of};
use super::row::Row;
use super::scanner::{Scanner, WINDOW};
use super::{Fault, Origin};
use crate::grid::pack::{Model, Packer};
use crate::grid::{Grid, MAX_CELLS};

/// The most text without a board in it that may stand between two lines that count.
const MAX_FILLER: u64 = 1 << 20;

/// The longest row that has anything but cells in it.
const MAX_SPACED_ROW: usize = 1 << 26;

/// A token that starts this far before the window's end is in view whole.
const LONGEST_TOKEN: usize = 256;

const GIVE_A_SIZE: &str = "put a line with the size (rows, then columns) above each board";

pub(super) struct Rows<R> {
    pub(super) scanner: Scanner<R>,
    pub(super) alphabets: Arc<[Cells]>,
    /// The alphabet of the file's first row, which all others must share.
    pub(super) alphabet: Option<usize>,
    /// How the last plain row ended, and presumably the next will.
    ending: &'static [u8],
    /// The last row that was read on its own, unless it was plain or too long.
    model: Model,
    /// The lines with anything in them that were passed as filler, and how many of those were blank.
    fillers: (u64, u64),
}

impl<R: Read> Rows<R> {
    pub(super) fn new(scanner: Scanner<R>, alphabets: Arc<[Cells]>) -> Self {
        Self { scanner, alphabets, alphabet: None, ending: b"\n", model: Model::default(), fillers: (0, 0) }
    }

    /// The alphabets that the next row may be in.
    fn candidates(&self) -> &[Cells] {
        self.alphabet.map_or(&self.alphabets, |index| &self.alphabets[index..=index])
    }

    pub(super) fn cells(&self) -> &Cells {
        &self.alphabets[self.alphabet.unwrap_or(0)]
    }

    /// A line that is in view.
    pub(super) fn line(&self, range: Range<usize>) -> Line<'_> {
        Line::new(&self.scanner.text()[range], self.candidates())
    }

    /// The next line, cut to the window. `None` at the end of the file.
    pub(super) fn peek(&mut self) -> Result<Option<Line<'_>>, Fault> {
        Ok(self.scanner.line_at(0)?.map(|range| self.line(range)))
    }

    /// Finds the first line after `line` that is not filler, without passing any.
    pub(super) fn after(&mut self, mut line: Range<usize>) -> Result<Option<Range<usize>>, Fault> {
        while let Some(next) = self.scanner.line_at(line.end + 1)? {
            if !self.line(next.clone()).is_filler() {
                return Ok(Some(next));
            }
            line = next;
        }
        Ok(None)
    }

    /// Passes filler, and other lines while `skip` says so. It gets each with its number.
    pub(super) fn skip_lines(&mut self, mut skip: impl FnMut(Line, u64) -> bool) -> Result<(), Fault> {
        let start = self.scanner.offset();
        while let Some(range) = self.scanner.line_at(0)? {
            let (line, len) = (self.line(range.clone()), range.end);
            if !line.is_filler() && !skip(line, self.scanner.line) {
                break;
            } else if len == WINDOW {
                let cause = format!("the line is no row, and is longer than the limit of {WINDOW} bytes");
                return Err(Fault::at(self.scanner.place(1), cause));
            } else if len > 0 {
                self.fillers = (self.fillers.0 + 1, self.fillers.1 + u64::from(line.is_blank()));
            }
            self.scanner.end_line(len)?;
            if self.scanner.offset() - start > MAX_FILLER {
                let cause = "no board within the limit of 1 MiB of titles, comments and blank lines";
                return Err(Fault::at(self.scanner.place(1), cause));
            }
        }
        Ok(())
    }

    pub(super) fn skip_filler(&mut self) -> Result<(), Fault> {
        self.skip_lines(|_, _| false)
    }

    /// Lets the first row of the file choose the alphabet.
    #[cold]
    fn choose_alphabet(&mut self) -> Result<(), Fault> {
        self.skip_filler()?;
        let line = self.scanner.line_at(0)?.unwrap_or_default();
        self.alphabet = alphabet_of(&self.scanner.text()[line], &self.alphabets);
        Ok(())
    }

    /// Reads the rows of a board whose size was given.
    #[inline]
    pub(super) fn read_sized(&mut self, grid: &mut Grid, rows: usize, cols: usize) -> Result<Origin, Fault> {
        if self.alphabet.is_none() {
            self.choose_alphabet()?;
        }
        let mut packer = Packer::new(grid);
        let mut origin = Origin::plain(self.scanner.line);
        let mut done = self.read_plain(&mut packer, rows, cols)?;
        while done < rows {
            self.skip_filler()?;
            self.expect_row(done, rows, origin)?;
            let (row, place) = self.read_row(&mut packer, MAX_CELLS - done * cols)?;
            if row.width != cols {
                return Err(self.wrong_width(row.width, place, done, rows, cols)?);
            }
            origin.include(done, place);
            done += 1 + self.read_alike(&mut packer, rows - done - 1, &row)?;
        }
        packer.finish(rows, cols);
        Ok(origin)
    }

    /// Reads rows to the end of the file, or to a closing `0 0`. Returns the first of them too.
    pub(super) fn read_bare(&mut self, grid: &mut Grid) -> Result<(Origin, Row), Fault> {
        self.choose_alphabet()?;
        let mut packer = Packer::new(grid);
        let (first, mut origin) = self.read_row(&mut packer, MAX_CELLS)?;
        let (cols, mut rows, mut has_blank) = (first.width, 0, false);
        let (mut row, mut place, mut spacing) = (first, origin, None);
        loop {
            if let Some(column) = row.doubtful_gap(&first) {
                let cause = format!(
                    "the gap before this cell could be padding or cells left blank; write every cell, or {GIVE_A_SIZE}"
                );
                return Err(Fault::at(place.in_line(column), cause));
            } else if row.width != cols {
                let cause = format!("row {} has {}, but the first has {cols}", rows + 1, plural(row.width, "cell"));
                return Err(Fault::at(place.column(row.width.min(cols)), cause));
            }
            origin.include(rows, place);
            (rows, has_blank) = (rows + 1, has_blank || row.has_blank());
            if spacing == Some(0) {
                rows += self.read_alike(&mut packer, MAX_CELLS / cols - rows, &row)?;
            }
            let (line, fillers) = (self.scanner.line, self.fillers.0);
            self.skip_filler()?;
            if !self.has_bare_row(&first)? {
                break;
            }
            // Where a space is a cell, an empty line could be a row that an editor has trimmed.
            let (gap, start) = (self.scanner.line - line, self.scanner.place(1));
            (row, place) = self.read_row(&mut packer, MAX_CELLS - rows * cols)?;
            if *spacing.get_or_insert(gap) != gap || self.fillers.0 > fillers || gap > 0 && self.cells().has(b' ') {
                let cause = format!(
                    "blank lines or comments part these rows, so they could be one board or several; {GIVE_A_SIZE}"
                );
                return Err(Fault::at(start, cause));
            }
        }
        packer.finish(rows, cols);
        if (has_blank || self.fillers.1 > 0 || spacing > Some(0)) && grid.count() == rows * cols {
            let cause = format!(
                "no cell is clear, so the gaps could be padding or clear cells left blank; write every cell, or {GIVE_A_SIZE}"
            );
            return Err(Fault::at(origin.column(0), cause));
        }
        Ok((origin, first))
    }

    /// Whether the next line should be another row of a board without a size.
    fn has_bare_row(&mut self, first: &Row) -> Result<bool, Fault> {
        let Some(line) = self.peek()? else { return Ok(false) };
        match line.numbers() {
            Some(Numbers::Two(0, 0)) => Ok(first.width == 2 && first.is_apart() && line.row().is_some()),
            Some(Numbers::Two(..))
                if line.row().is_none() && !(first.width > 2 && first.is_apart() && line.cells().is_ok()) =>
            {
                Err(Fault::at(self.scanner.place(1), "a size follows rows that have none; give every board its size"))
            }
            _ => Ok(true),
        }
    }

    /// Reads up to `rows` plain rows, and returns how many there were.
    #[inline]
    fn read_plain(&mut self, packer: &mut Packer, rows: usize, cols: usize) -> Result<usize, Fault> {
        let (Some(symbols), ending) = (self.cells().pair(), self.ending) else { return Ok(0) };
        let take = |text: &[u8], rows| packer.push_plain_rows(text, symbols, rows, cols, ending);
        Ok(self.scanner.take_lines(rows, cols + ending.len(), take)?)
    }

    /// Reads up to `rows` rows that are laid out like the `last`, and returns how many there were.
    fn read_alike(&mut self, packer: &mut Packer, rows: usize, last: &Row) -> Result<usize, Fault> {
        match (self.cells().pair(), self.model.len()) {
            _ if last.is_plain() => self.read_plain(packer, rows, last.width),
            (Some(symbols), len @ 1..) => {
                let take = |text: &[u8], rows| packer.push_rows_like(text, symbols, rows, &self.model);
                Ok(self.scanner.take_lines(rows, len, take)?)
            }
            _ => Ok(0),
        }
    }

    /// Names the cause if the board ends where the size promised a row.
    fn expect_row(&mut self, done: usize, rows: usize, origin: Origin) -> Result<(), Fault> {
        let what_ends_it = match self.peek()?.map(|line| (line, line.numbers())) {
            None => "the file ends",
            Some((_, Some(Numbers::Two(0, 0)))) if done > 0 && origin.is_compact() => "the closing 0 0 comes",
            Some((line, Some(Numbers::Two(..)))) if line.row().is_none() => "the next header comes",
            Some((line, Some(Numbers::One(_)))) if done > 0 && line.marks().all(|mark| mark == Token::Other) => {
                "the next header comes"
            }
            Some(_) => return Ok(()),
        };
        let cause = format!("the header says {}, but {what_ends_it} after {done}", plural(rows, "row"));
        Err(Fault::at(self.scanner.place(1), cause))
    }

    fn wrong_width(
        &mut self,
        width: usize,
        place: Origin,
        done: usize,
        rows: usize,
        cols: usize,
    ) -> Result<Fault, Fault> {
        // The next line only sharpens the message, so a pipe is not asked for it.
        let pause = self.scanner.is_pipe.then(|| self.scanner.pause());
        self.skip_filler()?;
        let next_width = self.peek()?.map(|line| line.row().map(|row| row.width));
        let is_known = pause.is_none_or(|pause| self.scanner.resume(pause));
        let size = format!("the header says {} of {cols}", plural(rows, "row"));
        let cause = if is_known && done == 0 && next_width == Some(Some(width)) {
            let hint = if width == rows { "; rows come first, then columns" } else { "" };
            format!("{size}, but the rows are {width} long{hint}")
        } else {
            let end = if is_known && next_width.is_none() { ", and the file ends there" } else { "" };
            format!("{size}, but row {} is {width} long{end}", done + 1)
        };
        Ok(Fault::at(place.column(width.min(cols)), cause))
    }

    /// Reads one row of at most `most` cells, with any padding and separators.
    fn read_row(&mut self, packer: &mut Packer, most: usize) -> Result<(Row, Origin), Fault> {
        let mut row = Row::default();
        loop {
            let len = self.scanner.line_at(0)?.unwrap_or_default().end;
            let (is_whole, cells) = (row.column == 0 && len < WINDOW, &self.alphabets[self.alphabet.unwrap_or(0)]);
            let mut plain = 0;
            if let Some(symbols) = cells.pair().filter(|_| row.is_plain()) {
                plain = packer.push_leading_cells(self.scanner.padded(len), symbols);
                row.add_plain(plain);
            }
            let text = self.scanner.text();
            let stop = if len == WINDOW { plain.max(len - LONGEST_TOKEN) } else { len };
            let ending = [&b"\n"[..], b"\r\n"].into_iter().find(|&ending| text[len..].starts_with(ending));
            self.ending = ending.unwrap_or(self.ending);
            self.model
                .reset(ending.filter(|_| is_whole && plain < len).map_or(&[], |it| &text[..len + it.len()]), plain);
            let taken = plain
                + row.read(&text[plain..len], stop - plain, cells, |at, is_set| {
                    self.model.note_cell(plain + at);
                    packer.push(is_set.into(), 1);
                });
            let cause = if row.width > most {
                format!("the board has more than the limit of {MAX_CELLS} cells")
            } else if !row.is_plain() && row.column > MAX_SPACED_ROW {
                "a row with separators is longer than the limit of 64 MiB".into()
            } else if taken < stop {
                self.stray(taken..len, row.width)
            } else if len == WINDOW {
                self.scanner.advance(taken);
                continue;
            } else {
                let place = Origin::of_row(self.scanner.line, &row);
                packer.end_row();
                self.scanner.end_line(len)?;
                return Ok((row, place));
            };
            return Err(Fault::at(self.scanner.place(row.column.min(most) + 1), cause));
        }
    }

    fn stray(&self, rest: Range<usize>, cells_before: usize) -> String {
        let line = self.line(rest);
        if cells_before == 0 && line.has_word() && line.text.is_ascii() {
            format!("expected a row, but found {}", excerpt(line.text))
        } else {
            not_a_cell(line.text, self.candidates())
        }
    }
}
