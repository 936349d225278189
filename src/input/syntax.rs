//! What to expect in an input.

use std::fmt;
use std::io::Read;

use crate::format::{Cells, Reader};
use crate::grid::Symbols;
use crate::puzzle::Puzzle;

/// How a map is written in any puzzle, once the puzzle is known.
const DIGITS: Symbols = Symbols { clear: b'0', set: b'1' };

/// The puzzles that an input may hold, the characters of their cells, and the fields of a JSON Lines record.
///
/// Each puzzle is known by its own symbols. If there is only one puzzle, its boards may be written in 0 and 1 too.
#[derive(Clone)]
pub struct Syntax {
    puzzles: Vec<&'static dyn Puzzle>,
    cells: Option<Cells>,
    pub(super) board_field: String,
    pub(super) id_field: String,
}

impl Syntax {
    /// Boards of any of the `puzzles`, in the field `board` of a record whose id is in `id`.
    ///
    /// # Panics
    ///
    /// If there is no puzzle.
    pub fn new(puzzles: &[&'static dyn Puzzle]) -> Self {
        assert!(!puzzles.is_empty(), "a syntax needs a puzzle");
        Self { puzzles: puzzles.to_vec(), cells: None, board_field: "board".into(), id_field: "id".into() }
    }

    /// Reads these characters as cells, and no others. They stand for the first puzzle's.
    #[must_use]
    pub fn cells(self, cells: Cells) -> Self {
        Self { cells: Some(cells), ..self }
    }

    /// Finds a record's board in this field.
    #[must_use]
    pub fn board_field(self, name: impl Into<String>) -> Self {
        Self { board_field: name.into(), ..self }
    }

    /// Finds a record's id in this field.
    #[must_use]
    pub fn id_field(self, name: impl Into<String>) -> Self {
        Self { id_field: name.into(), ..self }
    }

    /// The puzzles, in the order given.
    pub fn puzzles(&self) -> &[&'static dyn Puzzle] {
        &self.puzzles
    }

    /// Text that differs between two syntaxes if they could read a file differently.
    pub(crate) fn fingerprint(&self) -> String {
        let names: Vec<_> = self.puzzles.iter().map(|puzzle| puzzle.name()).collect();
        let cells = self.cells.as_ref().map(Cells::to_string).unwrap_or_default();
        format!("{} {cells:?} {:?} {:?}", names.join(","), self.board_field, self.id_field)
    }

    pub(super) fn alphabets(&self) -> Vec<Symbols> {
        match (&self.cells, &self.puzzles[..]) {
            (Some(cells), _) => vec![cells.first_pair()],
            (None, [only]) if only.symbols() != DIGITS => vec![only.symbols(), DIGITS],
            (None, puzzles) => crate::puzzle::alphabets(puzzles),
        }
    }

    /// The index of the puzzle that an alphabet stands for.
    pub(super) fn puzzle_of(&self, alphabet: usize) -> usize {
        alphabet.min(self.puzzles.len() - 1)
    }

    pub(super) fn reader<R: Read>(&self, source: R) -> Reader<R> {
        Reader::new(source, self.alphabets())
    }
}

impl fmt::Debug for Syntax {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Syntax({})", self.fingerprint())
    }
}
