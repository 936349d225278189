//! The reader of board files, for a library's user.

use std::fmt;
use std::io::Read;
use std::sync::Arc;

use super::{Boards, Cells, Decoded, Fault, Origin, Scanner, decoded};
use crate::grid::{Grid, Symbols};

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
pub struct Reader<R>(Boards<Decoded<R>>);

impl<R: Read> Reader<R> {
    /// A reader of boards in any one of the `alphabets`. The first row decides which.
    ///
    /// # Panics
    ///
    /// If there is no alphabet.
    pub fn new(source: R, alphabets: impl Into<Vec<Symbols>>) -> Self {
        let alphabets: Arc<[Cells]> = alphabets.into().into_iter().map(Cells::from).collect();
        assert!(!alphabets.is_empty(), "a reader needs an alphabet");
        Self(Boards::new(Scanner::new(decoded(source), Vec::new(), 0), alphabets))
    }

    /// Reads the next board into `board`. `None` at the end of the file, and after a fault.
    ///
    /// # Errors
    ///
    /// If the text is not a board, or the source fails.
    #[inline]
    pub fn read(&mut self, board: &mut Grid) -> Result<Option<Origin>, Fault> {
        self.0.read(board)
    }

    /// Whether the file is known to have nothing more: no board and no fault.
    pub fn is_finished(&self) -> bool {
        self.0.is_finished()
    }

    /// The index of the file's alphabet, once a row has been seen.
    pub fn alphabet(&self) -> Option<usize> {
        self.0.alphabet()
    }
}

impl<R: Read> fmt::Debug for Reader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("offset", &self.0.offset()).finish_non_exhaustive()
    }
}
