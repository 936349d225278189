//! Reading the rows of one board. Plain rows go through a vector kernel in bulk, so tolerance costs clean
//! files nothing. Any other row is read on its own, and is then the model for a bulk read of those after it.

use std::io::Read;
use std::ops::Range;

use super::fault::{character, excerpt, plural};
use super::{Boards, Cells, Fault, Line, Numbers, Origin, Place, Row, WINDOW, alphabet_of};
use crate::grid::pack::Packer;
use crate::grid::{Grid, MAX_CELLS};

/// The longest row that has anything but cells in it.
const MAX_SPACED_ROW: usize = 1 << 26;

/// A cell that starts this far before the window's end is in view whole.
const LONGEST_CELL: usize = 256;

impl<R: Read> Boards<R> {
    /// Lets the first row of the file choose the alphabet.
    #[cold]
    fn choose_alphabet(&mut self) -> Result<(), Fault> {
        let len = self.skip_filler()?.map_or(0, |line| line.text.len());
        self.state.alphabet = alphabet_of(&self.scanner.text()[..len], &self.alphabets);
        Ok(())
    }

    /// Reads the rows of a board whose size was given.
    #[inline]
    pub(super) fn read_sized(&mut self, grid: &mut Grid, rows: usize, cols: usize) -> Result<Origin, Fault> {
        if self.state.alphabet.is_none() {
            self.choose_alphabet()?;
        }
        let mut packer = Packer::new(grid);
        let mut origin = Origin::plain(self.scanner.line);
        let mut done = self.read_alike(&mut packer, rows, cols, true)?;
        while done < rows {
            let says = || format!("the header says {}", plural(rows, "row"));
            // Two numbers are no row if the cells above them stand together.
            let is_size = |line: Line| line.is_surely_size() || done > 0 && !origin.is_apart();
            let end = self.skip_filler()?.map_or(Some("the file ends"), |line| match line.numbers() {
                Some(Numbers::Two(0, 0)) if is_size(line) => Some("the closing 0 0 comes"),
                Some(Numbers::Two(..)) if is_size(line) => Some("the next header comes"),
                _ => None,
            });
            if let Some(end) = end {
                return Err(self.scanner.fault(format!("{}, but {end} after {done}", says())));
            }
            let (row, place) = self.read_row(&mut packer, MAX_CELLS - done * cols)?;
            if row.width != cols {
                let hint = if done == 0 && row.width == rows { "; rows come first, then columns" } else { "" };
                let cause = format!("{} of {cols}, but row {} is {} long{hint}", says(), done + 1, row.width);
                return Err(Fault::at(place.column(row.width.min(cols)), cause));
            }
            origin.include(done, place);
            done += 1 + self.read_alike(&mut packer, rows - done - 1, cols, row.is_plain())?;
        }
        packer.finish(rows, cols);
        Ok(origin)
    }

    /// Reads rows to the end of the file, or to a closing `0 0`. Returns the first of them too.
    pub(super) fn read_bare(&mut self, grid: &mut Grid) -> Result<(Origin, Row), Fault> {
        let doubt = |place, cause| {
            Err(Fault::at(place, format!("{cause}; put a line with the size (rows, then columns) above each board")))
        };
        self.choose_alphabet()?;
        let mut packer = Packer::new(grid);
        let (first, mut origin) = self.read_row(&mut packer, MAX_CELLS)?;
        let (cols, mut rows, mut row, mut place, mut spacing) = (first.width, 0, first, origin, None);
        loop {
            let misfit = place.column(row.width.min(cols));
            if let Some(column) = row.doubtful_gap(&first) {
                let cause = "the gap before this cell could be padding or cells left blank";
                return doubt(Place { column: column as u64, ..misfit }, cause);
            } else if row.width != cols {
                let cause = format!("row {} has {}, but the first has {cols}", rows + 1, plural(row.width, "cell"));
                return Err(Fault::at(misfit, cause));
            }
            origin.include(rows, place);
            (rows, self.state.has_blank) = (rows + 1, self.state.has_blank || row.has_blank());
            if spacing == Some(0) {
                rows += self.read_alike(&mut packer, MAX_CELLS / cols - rows, cols, row.is_plain())?;
            }
            let number = self.scanner.line;
            let Some(line) = self.skip_filler()? else { break };
            if line.is_closing() && line.row().is_none_or(|row| row.shape() != first.shape()) {
                break;
            } else if line.is_surely_size() && line.stray().is_some() {
                return doubt(self.scanner.place(1), "a size follows rows that have none");
            }
            // Where a space is a cell, an empty line could be a row that an editor has trimmed.
            let (gap, start) = (self.scanner.line - number, self.scanner.place(1));
            (row, place) = self.read_row(&mut packer, MAX_CELLS - rows * cols)?;
            let is_uneven = *spacing.get_or_insert(gap) != gap;
            if is_uneven || self.state.last_passed >= number || gap > 0 && self.cells().has(b' ') {
                return doubt(start, "blank lines or comments part these rows, so they could be one board or several");
            }
        }
        packer.finish(rows, cols);
        if (self.state.has_blank || spacing > Some(0)) && grid.count() == rows * cols {
            let cause = "no cell is clear, so the gaps could be padding or clear cells left blank";
            return doubt(origin.column(0), cause);
        }
        Ok((origin, first))
    }

    /// Reads up to `most` rows of `cols` cells that are plain, or else laid out like the model. Returns how many.
    #[inline(always)]
    fn read_alike(&mut self, packer: &mut Packer, most: usize, cols: usize, are_plain: bool) -> Result<usize, Fault> {
        let len = if are_plain { cols + self.ending.len() } else { self.model.len() };
        let Some(symbols) = self.cells().pair().filter(|_| len > 0) else { return Ok(0) };
        let mut done = 0;
        while done < most {
            if self.scanner.text().len() < len {
                // The next line may be shorter, so a pipe is not asked for more than that.
                self.scanner.line_at(0)?;
            }
            let text = self.scanner.padded(self.scanner.text().len());
            let taken = match are_plain {
                true => packer.push_plain_rows(text, symbols, most - done, cols, self.ending),
                false => packer.push_rows_like(text, symbols, most - done, &self.model),
            };
            if taken == 0 {
                break;
            }
            self.scanner.pass_lines(taken, len);
            done += taken;
        }
        Ok(done)
    }

    /// Reads one row of at most `most` cells, with any padding and separators.
    fn read_row(&mut self, packer: &mut Packer, most: usize) -> Result<(Row, Origin), Fault> {
        let mut row = Row::default();
        loop {
            let len = self.scanner.line_at(0)?.unwrap_or_default().end;
            let (is_whole, cells) =
                (row.column == 0 && len < WINDOW, &self.alphabets[self.state.alphabet.unwrap_or(0)]);
            let mut plain = 0;
            if let Some(symbols) = cells.pair().filter(|_| row.is_plain()) {
                plain = packer.push_leading_cells(self.scanner.padded(len), symbols);
                row.add_plain(plain);
            }
            let text = self.scanner.text();
            let stop = if len == WINDOW { plain.max(len - LONGEST_CELL) } else { len };
            let ending = [&b"\n"[..], b"\r\n"].into_iter().find(|&ending| text[len..].starts_with(ending));
            self.ending = ending.unwrap_or(self.ending);
            let model = ending.filter(|_| is_whole && plain < len).map_or(&[][..], |it| &text[..len + it.len()]);
            self.model.reset(model, plain);
            let taken = row.read(&text[plain..len], stop - plain, cells, |at, is_set| {
                self.model.note_cell(plain + at);
                packer.push(is_set.into(), 1);
            }) + plain;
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

    /// The cause for the `rest` of a row, which starts with a stray.
    fn stray(&self, rest: Range<usize>, cells_before: usize) -> String {
        let line = self.line(rest);
        if cells_before == 0 && line.has_word() && line.text.is_ascii() {
            return format!("expected a row, but found {}", excerpt(line.text));
        }
        let pairs = self.candidates().iter().map(Cells::lists).map(|[clear, set]| format!("'{clear}' and '{set}'"));
        format!("{} is not a cell; the cells here are {}", character(line.text), Vec::from_iter(pairs).join(", or "))
    }
}
