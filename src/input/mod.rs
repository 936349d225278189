//! From bytes to cases. A *case* is one board of a file, with its puzzle, its id and its place.
//!
//! A [`Syntax`] says which puzzles and symbols to expect, and a [`Format`] how the cases are laid out.
//! [`for_each_board`] reads a text file on one thread. The batch commands read a *chunk* of cases at a time,
//! so that threads can share a file.

// The batch layer is about to call these.
#![allow(dead_code, unused_imports)]

mod chunk;
mod source;
mod syntax;

use std::io::{self, Read};
use std::ops::ControlFlow;

pub use crate::format::{Cells, CellsError};
pub(crate) use chunk::{Chunk, Item};
pub(crate) use source::{Bytes, Source};
pub use syntax::Syntax;

use crate::format::{Fault, Origin};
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
/// # Errors
///
/// The first fault in the file, or the first that `visit` returns.
pub fn for_each_board(
    source: impl Read,
    syntax: &Syntax,
    mut visit: impl FnMut(&'static dyn Puzzle, &Grid, Origin) -> Result<ControlFlow<()>, Fault>,
) -> Result<(), Fault> {
    let (mut reader, mut board) = (syntax.reader(source), Grid::default());
    while let Some(origin) = reader.read(&mut board)? {
        let puzzle = syntax.puzzle_of(reader.alphabet().unwrap_or(0));
        if visit(syntax.puzzles()[puzzle], &board, origin)?.is_break() {
            break;
        }
    }
    Ok(())
}

/// Whether a file of unknown purpose holds boards, even damaged ones. Only its first 64 KiB are read.
pub(crate) fn looks_like_input(source: impl Read, format: Format, syntax: &Syntax) -> io::Result<bool> {
    match format {
        Format::Text => crate::format::starts_like_a_board(source, &syntax.alphabets()),
        Format::JsonLines => Ok(false),
    }
}
