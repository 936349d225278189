//! Text in and out: one reader for every board file, and the words of answer files.
//!
//! ```text
//! file  = title* (count? board+ | row+) "0 0"?
//! board = title* size row+
//! size  = rows columns | side
//! ```
//!
//! Blank lines, `#` comments and padding may stand anywhere, and cells may stand apart.
//! `docs/formats.md` has the details.

mod cells;
pub(crate) mod decimal;
mod diagnose;
mod fault;
mod framing;
mod line;
mod origin;
mod reader;
mod rows;
mod scanner;
mod words;

pub use cells::{Cells, CellsError};
pub(crate) use fault::plural;
pub use fault::{Fault, Place, printable};
pub(crate) use framing::starts_like_a_board;
pub use origin::Origin;
pub use reader::Reader;
pub use words::Words;

use crate::grid::{Grid, Symbols};

/// Appends a board as judges write it: its size, then its rows.
///
/// ```
/// use gridmatch::grid::{Grid, Symbols};
///
/// let mut text = Vec::new();
/// let symbols = Symbols { clear: b'.', set: b'*' };
/// gridmatch::format::write_board(&Grid::from_fn(2, 3, |row, col| row == col), symbols, &mut text);
/// assert_eq!(text, b"2 3\n*..\n.*.\n");
/// ```
pub fn write_board(board: &Grid, symbols: Symbols, out: &mut Vec<u8>) {
    decimal::push(out, board.rows() as u64, b' ');
    decimal::push(out, board.cols() as u64, b'\n');
    board.write_rows(symbols, out);
}
