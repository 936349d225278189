//! The characters that a board's cells are written with.

use std::fmt;
use std::str::FromStr;

use super::fault::first_character;
use crate::grid::Symbols;

/// It may follow an emoji, and changes only how that is drawn.
const EMOJI_STYLE: &str = "\u{fe0f}";

/// The characters that stand for a clear cell, and those that stand for a set one.
///
/// ```
/// use gridmatch::format::{Cells, CellsError};
///
/// assert!("012345678:9".parse::<Cells>().is_ok());
/// assert_eq!(".#:#".parse::<Cells>(), Err(CellsError::InBoth('#')));
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Cells {
    clear: String,
    set: String,
    /// For each byte that is a cell on its own, whether that cell is set.
    bytes: [Option<bool>; 256],
    /// The two bytes, if there are only two. The vector kernels need them.
    pair: Option<Symbols>,
    are_digits: bool,
}

/// Why some text does not name the characters of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CellsError {
    /// It is not two lists of characters with a colon between them.
    Form,
    /// A character is in both lists.
    InBoth(char),
    /// A character ends lines, or is no text.
    Control(char),
}

impl std::error::Error for CellsError {}

impl fmt::Display for CellsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Form => {
                write!(f, "expected the characters of clear cells, a colon, and those of set cells, as in '.:#'")
            }
            Self::InBoth(character) => write!(f, "{character:?} cannot be both a clear and a set cell"),
            Self::Control(character) => write!(f, "{character:?} cannot be a cell"),
        }
    }
}

/// Bytes that may pad a line or stand between cells or numbers. 0x1A ends old DOS files.
#[inline]
pub(super) fn is_separator(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b',' | b';' | b'"' | 0x0c | 0x1a)
}

impl Cells {
    fn new(clear: String, set: String) -> Self {
        let mut bytes = [None; 256];
        for (list, is_set) in [(&clear, false), (&set, true)] {
            list.bytes().filter(u8::is_ascii).for_each(|byte| bytes[usize::from(byte)] = Some(is_set));
        }
        let pair = match (clear.as_bytes(), set.as_bytes()) {
            (&[clear], &[set]) => Some(Symbols { clear, set }),
            _ => None,
        };
        let are_digits = clear.bytes().chain(set.bytes()).all(|byte| byte.is_ascii_digit());
        Self { clear, set, bytes, pair, are_digits }
    }

    pub(crate) fn pair(&self) -> Option<Symbols> {
        self.pair
    }

    /// The clear characters and the set ones.
    pub(crate) fn lists(&self) -> [&str; 2] {
        [&self.clear, &self.set]
    }

    pub(super) fn has(&self, byte: u8) -> bool {
        self.bytes[usize::from(byte)].is_some()
    }

    /// If `text` starts with a cell: whether that is set, and its length. `text` is not empty.
    #[inline]
    pub(super) fn cell(&self, text: &[u8]) -> Option<(bool, usize)> {
        match self.bytes[usize::from(text[0])] {
            None if !text[0].is_ascii() => self.wide_cell(text),
            is_set => Some((is_set?, 1)),
        }
    }

    fn wide_cell(&self, text: &[u8]) -> Option<(bool, usize)> {
        let character = first_character(text)?;
        let (list, len) = (self.lists().iter().position(|list| list.contains(character))?, character.len_utf8());
        Some((list == 1, len + if text[len..].starts_with(EMOJI_STYLE.as_bytes()) { EMOJI_STYLE.len() } else { 0 }))
    }

    /// The length of what follows a cell's digit in `1.0` or `1.00e+00`, if `text` starts with that.
    pub(super) fn fraction(&self, text: &[u8]) -> Option<usize> {
        let zeros = |from: usize| from + text[from..].iter().take_while(|&&byte| byte == b'0').count();
        let point = if text[0] == b'.' { zeros(1) } else { 0 };
        let len = match text[point..] {
            [b'e' | b'E', b'+' | b'-', b'0', ..] | [b'e' | b'E', b'0', ..] => zeros(point + 2),
            _ => point,
        };
        (self.are_digits && len > 0 && text.get(len).is_none_or(|&byte| is_separator(byte))).then_some(len)
    }
}

impl From<Symbols> for Cells {
    fn from(symbols: Symbols) -> Self {
        let mut cells = Self::new(char::from(symbols.clear).into(), char::from(symbols.set).into());
        cells.bytes[usize::from(symbols.clear)] = Some(false);
        cells.bytes[usize::from(symbols.set)] = Some(true);
        Self { pair: Some(symbols), ..cells }
    }
}

impl FromStr for Cells {
    type Err = CellsError;

    /// Parses `CLEAR:SET`. A colon that comes first, or after the one in the middle, is a cell.
    fn from_str(text: &str) -> Result<Self, CellsError> {
        let text = text.replace(EMOJI_STYLE, "");
        let (colon, _) = text.char_indices().skip(1).find(|&(_, it)| it == ':').ok_or(CellsError::Form)?;
        let (clear, set) = (&text[..colon], &text[colon + 1..]);
        if set.is_empty() {
            Err(CellsError::Form)
        } else if let Some(control) = text.chars().find(|it| it.is_control()) {
            Err(CellsError::Control(control))
        } else if let Some(shared) = clear.chars().find(|&it| set.contains(it)) {
            Err(CellsError::InBoth(shared))
        } else {
            Ok(Self::new(clear.into(), set.into()))
        }
    }
}

impl fmt::Display for Cells {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.clear, self.set)
    }
}

impl fmt::Debug for Cells {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Cells").field(&self.to_string()).finish()
    }
}
