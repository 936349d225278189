//! The characters that a board's cells are written with.

use std::fmt;
use std::str::FromStr;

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

/// The smallest part of a line that has a meaning.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Token {
    /// Whether it is set.
    Cell(bool),
    Separator(u8),
    /// What follows the digit of a whole number in `1.0` or `1.00e+00`.
    Fraction,
    Other,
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

    /// The token that `text` starts with, and its length. `text` is not empty.
    #[inline]
    pub(super) fn token(&self, text: &[u8]) -> (Token, usize) {
        match (self.bytes[usize::from(text[0])], text[0]) {
            (Some(is_set), _) => (Token::Cell(is_set), 1),
            (_, byte) if is_separator(byte) => (Token::Separator(byte), 1),
            (_, b'.' | b'e' | b'E') if self.are_digits => {
                zero_fraction(text).map_or((Token::Other, 1), |len| (Token::Fraction, len))
            }
            (_, 0x80..) => self.wide_token(text),
            _ => (Token::Other, 1),
        }
    }

    fn wide_token(&self, text: &[u8]) -> (Token, usize) {
        let first = text[..text.len().min(4)].utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
        let Some(character) = first else { return (Token::Other, 1) };
        let len = character.len_utf8();
        match self.lists().iter().position(|list| list.contains(character)) {
            Some(list) if text[len..].starts_with(EMOJI_STYLE.as_bytes()) => {
                (Token::Cell(list == 1), len + EMOJI_STYLE.len())
            }
            Some(list) => (Token::Cell(list == 1), len),
            None => (Token::Other, len),
        }
    }
}

/// The length of the field's rest, if that is a point and zeros, an exponent of zero, or both.
fn zero_fraction(text: &[u8]) -> Option<usize> {
    let zeros = |from: usize| from + text[from..].iter().take_while(|&&byte| byte == b'0').count();
    let point = if text[0] == b'.' { zeros(1) } else { 0 };
    let len = match (point, &text[point..]) {
        (len, [b'e' | b'E', b'+' | b'-', b'0', ..]) => zeros(len + 2),
        (len, [b'e' | b'E', b'0', ..]) => zeros(len + 1),
        (len, _) => len,
    };
    (len > 0 && text.get(len).is_none_or(|&byte| is_separator(byte))).then_some(len)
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
