//! Making a board from rows, and printing it as rows.

use std::fmt;

use super::{Grid, MAX_CELLS, Symbols};

/// Why some rows do not make a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ShapeError {
    /// A row's length differs from the first row's.
    Ragged {
        /// The row, counted from 0. The message counts from 1.
        row: usize,
        /// Its length.
        len: usize,
        /// The first row's length.
        expected: usize,
    },
    /// There are more than [`MAX_CELLS`] cells.
    TooLarge,
}

impl std::error::Error for ShapeError {}

impl fmt::Display for ShapeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ragged { row, len, expected } => {
                write!(f, "row {} has length {len}, but the first row has length {expected}", row + 1)
            }
            Self::TooLarge => write!(f, "a board may have at most {MAX_CELLS} cells"),
        }
    }
}

impl Grid {
    /// A board with these rows, where `true` is a set cell.
    ///
    /// ```
    /// use gridmatch::Grid;
    ///
    /// let board = Grid::from_rows(&[[true, false], [false, false]])?;
    /// assert_eq!(board.to_string(), "*.\n..\n");
    /// # Ok::<(), gridmatch::grid::ShapeError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the rows differ in length, or have more than [`MAX_CELLS`] cells.
    pub fn from_rows(rows: &[impl AsRef<[bool]>]) -> Result<Self, ShapeError> {
        let lengths = || rows.iter().map(|row| row.as_ref().len());
        let cols = lengths().next().unwrap_or(0);
        if !Self::fits(rows.len(), cols) {
            return Err(ShapeError::TooLarge);
        }
        match lengths().enumerate().find(|&(_, len)| len != cols) {
            Some((row, len)) => Err(ShapeError::Ragged { row, len, expected: cols }),
            None => Ok(Self::from_fn(rows.len(), cols, |row, col| rows[row].as_ref()[col])),
        }
    }

    /// Prints the rows, one a line, with the given symbols. The board's own `Display` uses `.` and `*`.
    ///
    /// ```
    /// use gridmatch::{Grid, grid::Symbols};
    ///
    /// let board = Grid::from_fn(2, 3, |row, col| row == col);
    /// assert_eq!(board.display(Symbols { clear: b'0', set: b'1' }).to_string(), "100\n010\n");
    /// ```
    pub fn display(&self, symbols: Symbols) -> impl fmt::Display + fmt::Debug {
        fmt::from_fn(move |f| {
            let mut text = Vec::new();
            self.write_rows(symbols, &mut text);
            f.write_str(&String::from_utf8_lossy(&text))
        })
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.display(Symbols { clear: b'.', set: b'*' }))
    }
}
