//! The cases that one worker reads at a time.

use crate::format::{Fault, Origin};
use crate::grid::Grid;
use crate::puzzle::BoardError;

/// One case.
#[derive(Default)]
pub(crate) struct Item {
    /// Its number in the file, from 1.
    pub(crate) number: u64,
    /// The index of its puzzle in the [`Syntax`](super::Syntax).
    pub(crate) puzzle: usize,
    pub(crate) board: Grid,
    /// The time that turning text into the board took. Waiting for the source is left out.
    pub(crate) parse_ns: u64,
    /// Why a JSON Lines record has no board. Such a record fails alone.
    pub(crate) fault: Option<Fault>,
    pub(super) id: String,
    pub(super) origin: Option<Origin>,
}

impl Item {
    /// The record's id as text, or else the board's title, or nothing.
    pub(crate) fn id(&self) -> &str {
        &self.id
    }

    /// Places an error with the board in its file.
    pub(crate) fn place(&self, error: BoardError) -> Fault {
        match self.origin {
            Some(origin) => error.placed(origin),
            None => Fault::new(error),
        }
    }
}

/// Some consecutive cases of one file. It keeps its memory from one use to the next.
#[derive(Default)]
pub(crate) struct Chunk {
    /// How the file ended, if it ended here. A fault belongs to case `next_case`.
    pub(crate) end: Option<Result<(), Fault>>,
    /// The number of the case after these.
    pub(crate) next_case: u64,
    /// The bytes of text that the cases took.
    pub(crate) bytes: u64,
    /// The digests of a plain file's chunks add up to the file's, with wrapping, if it ended well.
    pub(crate) digest: u64,
    /// The index of the file's puzzle, if it has one and that is known.
    pub(crate) puzzle: Option<usize>,
    /// The cases, and then spare ones.
    pub(super) items: Vec<Item>,
    pub(super) len: usize,
}

impl Chunk {
    /// Does the part of reading that need not wait for its turn. It must follow each
    /// [`Source::take`](super::Source::take).
    pub(crate) fn parse(&mut self) {}

    pub(crate) fn items(&self) -> &[Item] {
        &self.items[..self.len]
    }

    /// The bytes of memory that the chunk holds on to.
    pub(crate) fn capacity(&self) -> usize {
        self.items.iter().map(|item| size_of::<Item>() + item.board.capacity() + item.id.capacity()).sum()
    }
}
