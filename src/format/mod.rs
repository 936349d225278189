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
mod fault;
mod framing;
mod hint;
mod line;
mod origin;
mod partial;
mod reader;
mod row;
mod rows;
mod scanner;
mod titles;
mod words;

pub(crate) use boards::Boards;
pub use cells::{Cells, CellsError};
pub use fault::{Fault, Place, printable};
pub(crate) use fault::{character, excerpt, plural};
pub(crate) use framing::holds_boards;
pub(crate) use hint::{cells_of, other_cells};
pub(crate) use line::{Line, Numbers, alphabet_of};
pub use origin::Origin;
pub(crate) use partial::Bookmark;
pub use reader::Reader;
pub(crate) use row::Row;
pub(crate) use scanner::{Decoded, Scanner, WINDOW, decoded};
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
