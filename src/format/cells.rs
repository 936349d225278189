//! The characters that a board's cells are written with.

use std::fmt;
use std::str::FromStr;

use crate::grid::Symbols;

/// The characters that stand for a clear cell, and those that stand for a set one. It is parsed from `CLEAR:SET`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cells {
    clear: String,
    set: String,
}

/// Why some text does not name the characters of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CellsError {
    /// It is not two lists of characters with a colon between them.
    #[error("expected the characters of clear cells, a colon, and those of set cells, as in '.:#'")]
    Form,
    /// A character is in both lists.
    #[error("{0:?} cannot be both a clear and a set cell")]
    InBoth(char),
    /// A character ends lines, or is no text.
    #[error("{0:?} cannot be a cell")]
    Control(char),
}

impl Cells {
    pub(crate) fn first_pair(&self) -> Symbols {
        Symbols { clear: self.clear.as_bytes()[0], set: self.set.as_bytes()[0] }
    }
}

impl FromStr for Cells {
    type Err = CellsError;

    fn from_str(text: &str) -> Result<Self, CellsError> {
        // A colon that comes first is a cell.
        let (colon, _) = text.char_indices().skip(1).find(|&(_, it)| it == ':').ok_or(CellsError::Form)?;
        let (clear, set) = (&text[..colon], &text[colon + 1..]);
        if set.is_empty() {
            Err(CellsError::Form)
        } else if let Some(control) = text.chars().find(|it| it.is_control()) {
            Err(CellsError::Control(control))
        } else if let Some(shared) = clear.chars().find(|&it| set.contains(it)) {
            Err(CellsError::InBoth(shared))
        } else {
            Ok(Self { clear: clear.into(), set: set.into() })
        }
    }
}

impl fmt::Display for Cells {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.clear, self.set)
    }
}
