//! From a cell of a board back to its line and column.

use super::Place;
use super::row::Row;
use crate::grid::Cell;

/// Where a board's cells stand in its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    first: Place,
    /// From one row to the next; 0 if that varies.
    line_step: u64,
    column_step: u64,
}

impl Origin {
    pub(crate) fn plain(line: u64) -> Self {
        Self { first: Place { line, column: 1 }, line_step: 1, column_step: 1 }
    }

    pub(super) fn of_row(line: u64, row: &Row) -> Self {
        let column_step = if row.width > 1 { row.starts[1] - row.starts[0] } else { 1 };
        Self { first: Place { line, column: row.starts[0] as u64 }, line_step: 1, column_step: column_step as u64 }
    }

    /// The place of a cell. If the rows are unevenly spaced, the line is that of the first row.
    pub fn place(&self, cell: Cell) -> Place {
        let Place { line, column } = self.first;
        Place { line: line + cell.row as u64 * self.line_step, column: column + cell.col as u64 * self.column_step }
    }

    /// Whether separators stand between the cells of the first row.
    pub(super) fn is_apart(&self) -> bool {
        self.column_step > 1
    }

    /// The place of a cell in the first row.
    pub(super) fn column(&self, col: usize) -> Place {
        self.place(Cell { row: 0, col })
    }

    /// The origin of a board that stands `lines` further down.
    pub(crate) fn below(self, lines: u64) -> Self {
        Self { first: Place { line: self.first.line + lines, ..self.first }, ..self }
    }

    /// Notes where row number `index` of the board stands.
    pub(super) fn include(&mut self, index: usize, row: Self) {
        match index {
            0 => *self = row,
            1 => self.line_step = row.first.line - self.first.line,
            _ if self.place(Cell { row: index, col: 0 }).line != row.first.line => self.line_step = 0,
            _ => {}
        }
    }
}
