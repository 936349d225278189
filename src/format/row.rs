//! Reading one row cell by cell, and noting how its cells are laid out.
//!
//! A *gap* is the separators before, between or after cells. A size says how many cells a row has, so under one
//! any gap is padding. Without a size a gap could be a cell, unless all rows have the same even layout.

use super::cells::{Cells, is_separator};

/// The delimiters in a gap (commas, semicolons and tabs), or else its spaces.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Gap {
    delimiter: Option<u8>,
    len: usize,
}

impl Gap {
    fn add(&mut self, separator: u8) {
        match (separator, self.delimiter) {
            (b',' | b';' | b'\t', None) => *self = Self { delimiter: Some(separator), len: 1 },
            (b',' | b';' | b'\t', Some(_)) | (b' ', None) => self.len += 1,
            _ => {}
        }
    }
}

/// What the rows of one board share: their width, and whether their cells stand apart.
pub(super) type Shape = (usize, bool);

#[derive(Clone, Copy, Default)]
pub(crate) struct Row {
    pub(crate) width: usize,
    /// The characters that have been read.
    pub(crate) column: usize,
    /// The columns of the first two cells, from 1.
    pub(super) starts: [usize; 2],
    /// The column of the first cell that follows an empty field, or another gap than the second cell does.
    pub(super) uneven: Option<usize>,
    lead: Gap,
    step: Gap,
    /// The gap since the last cell.
    gap: Gap,
    /// The cells since the last separator.
    field: usize,
    has_fractions: bool,
}

impl Row {
    /// Reads the cells and separators that start before `stop`, up to anything else, and returns their length.
    /// `push` gets each cell's offset in `text`, and whether it is set.
    pub(crate) fn read(&mut self, text: &[u8], stop: usize, cells: &Cells, mut push: impl FnMut(usize, bool)) -> usize {
        let mut at = 0;
        while at < stop {
            if let Some((is_set, len)) = cells.cell(&text[at..]) {
                push(at, is_set);
                self.add_cell();
                at += len;
            } else if is_separator(text[at]) {
                self.gap.add(text[at]);
                (at, self.column, self.field) = (at + 1, self.column + 1, 0);
            } else if let Some(len) = cells.fraction(&text[at..]).filter(|_| self.field == 1) {
                (at, self.column, self.has_fractions) = (at + len, self.column + len, true);
            } else {
                break;
            }
        }
        at
    }

    fn add_cell(&mut self) {
        let gap = std::mem::take(&mut self.gap);
        self.column += 1;
        match self.width {
            0 => (self.lead, self.starts[0]) = (gap, self.column),
            1 => (self.step, self.starts[1]) = (gap, self.column),
            _ => {}
        }
        if self.width > 0 && (gap != self.step || gap.delimiter.is_some() && gap.len > 1) {
            self.uneven.get_or_insert(self.column);
        }
        (self.width, self.field) = (self.width + 1, self.field + 1);
    }

    /// Whether the row is nothing but cells so far.
    pub(super) fn is_plain(&self) -> bool {
        self.column == self.width
    }

    /// Notes `count` more cells of a plain row.
    pub(super) fn add_plain(&mut self, count: usize) {
        let width = self.width + count;
        (self.width, self.column, self.field, self.starts) = (width, width, width, [1, 2]);
    }

    /// Whether separators stand between the cells.
    pub(super) fn is_apart(&self) -> bool {
        self.step.len > 0
    }

    pub(super) fn shape(&self) -> Shape {
        (self.width, self.is_apart())
    }

    /// The column of a cell after a gap that could hide cells: the row is uneven, or is laid out unlike the `first`.
    pub(crate) fn doubtful_gap(&self, first: &Self) -> Option<usize> {
        let layout = |row: &Self| (row.lead, row.step, row.has_fractions);
        self.uneven.or((self.width == first.width && layout(self) != layout(first)).then_some(self.starts[0]))
    }

    /// Whether the row has a space or an empty field, where a clear cell could have been left blank.
    pub(crate) fn has_blank(&self) -> bool {
        self.lead.len + self.gap.len > 0 || self.is_apart() && self.step.delimiter.is_none()
    }
}
