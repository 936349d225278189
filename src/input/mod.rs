//! From bytes to cases. A *case* is one board of a file, with its puzzle, its id and its place.
//!
//! A [`Syntax`] says which puzzles and symbols to expect, and a [`Format`] how the cases are laid out.
//! [`for_each_board`] reads a text file on one thread. The batch commands read a *chunk* of cases at a time,
//! so that threads can share a file.

mod chunk;
mod giant;
pub(crate) mod jsonl;
mod parts;
mod source;
mod syntax;
#[cfg(test)]
mod tests;
mod text;

use std::io::{self, Read};
use std::ops::ControlFlow;

pub use crate::format::{Cells, CellsError};
pub(crate) use chunk::{Chunk, Item};
pub(crate) use source::Source;
pub use syntax::Syntax;
pub(crate) use text::Bytes;

use crate::format::{self, Boards, Fault, Origin, Scanner, WINDOW, decoded};
use crate::grid::Grid;
use crate::puzzle::Puzzle;

/// How a file lays out its cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Sizes and rows, as judges write them.
    Text,
    /// One JSON object on each line.
    JsonLines,
}

/// Shows `visit` each board of a text file, until it breaks off.
///
/// ```
/// use std::ops::ControlFlow;
///
/// use gridmatch::input::{Syntax, for_each_board};
/// use gridmatch::puzzles::minesrev::Minesrev;
///
/// let syntax = Syntax::new(&[&Minesrev]).cells(".:#".parse()?);
/// let mut mines = 0;
/// for_each_board(&b"#..\n..#\n"[..], &syntax, |_, board, _| {
///     mines += board.count();
///     Ok(ControlFlow::Continue(()))
/// })?;
/// assert_eq!(mines, 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// The first fault in the file, or the first that `visit` returns.
pub fn for_each_board(
    source: impl Read,
    syntax: &Syntax,
    mut visit: impl FnMut(&'static dyn Puzzle, &Grid, Origin) -> Result<ControlFlow<()>, Fault>,
) -> Result<(), Fault> {
    let mut boards = Boards::new(Scanner::new(decoded(source), Vec::new(), 0), syntax.alphabets());
    let mut board = Grid::default();
    while let Some(origin) = boards.read(&mut board).map_err(|fault| syntax.advise(fault, &mut boards))? {
        let puzzle = syntax.puzzle_of(boards.alphabet().unwrap_or(0));
        if visit(syntax.puzzles()[puzzle], &board, origin)?.is_break() {
            break;
        }
    }
    Ok(())
}

/// Whether a file of unknown purpose holds boards, even damaged ones. Only its first 64 KiB are read.
pub(crate) fn looks_like_input(source: impl Read, format: Format, syntax: &Syntax) -> io::Result<bool> {
    let mut head = Vec::with_capacity(WINDOW);
    decoded(source).take(WINDOW as u64).read_to_end(&mut head)?;
    Ok(match format {
        Format::Text => format::holds_boards(&head, &syntax.alphabets()),
        Format::JsonLines => jsonl::starts_with_board(&head, syntax),
    })
}
