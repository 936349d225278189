//! Text in and out: one reader for every board file, and the words of answer files.
//!
//! ```text
//! file  = title* (count? board+ | row+) "0 0"?
//! board = title* size row+
//! size  = rows columns | side
//! ```
//!
//! *Filler* (blank lines, `#` comments and Markdown fences) may stand between lines, and cells may stand apart.
//! An *alphabet* is the characters of one puzzle's cells. A *bare* board has no size.
//! `docs/formats.md` has the details.

mod boards;
mod cells;
pub(crate) mod decimal;
mod diagnose;
mod fault;
mod framing;
mod line;
mod origin;
mod reader;
mod row;
mod rows;
mod scanner;
mod titles;
mod unread;
mod words;

pub(crate) use boards::{Boards, Bookmark};
pub use cells::{Cells, CellsError};
pub use fault::{Fault, Place, printable};
pub(crate) use fault::{character, excerpt, plural};
pub(crate) use line::{Line, Numbers, alphabet_of};
pub use origin::Origin;
pub use reader::Reader;
pub(crate) use row::Row;
pub(crate) use scanner::{Decoded, Scanner, WINDOW, decoded};
pub(crate) use unread::{cells_of, holds_boards, other_cells};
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
