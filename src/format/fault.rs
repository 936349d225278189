//! What went wrong with a file, and where.

use std::fmt::{self, Write};
use std::io;

/// A place in a text file. Both numbers count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// The line.
    pub line: u64,
    /// The column, in characters.
    pub column: u64,
}

/// Why a file cannot be used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// Where in the file, if the cause has a place.
    pub place: Option<Place>,
    /// The cause, as a phrase.
    pub cause: String,
}

impl std::error::Error for Fault {}

impl Fault {
    pub(crate) fn new(cause: impl fmt::Display) -> Self {
        Self { place: None, cause: cause.to_string() }
    }

    pub(crate) fn at(place: Place, cause: impl fmt::Display) -> Self {
        Self { place: Some(place), cause: cause.to_string() }
    }

    /// The fault as `file:line:column: cause`, safe to print on a terminal.
    pub fn in_file(&self, file: &str) -> String {
        printable(&match self.place {
            Some(Place { line, column }) => format!("{file}:{line}:{column}: {}", self.cause),
            None => format!("{file}: {}", self.cause),
        })
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Place { line, column }) = self.place {
            write!(f, "line {line}, column {column}: ")?;
        }
        f.write_str(&self.cause)
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::new(format_args!("cannot be read: {error}"))
    }
}

/// Escapes the characters that a terminal would obey or that would reorder the line.
///
/// ```
/// assert_eq!(gridmatch::format::printable("a\n\x1b[2Jž"), "a\\n\\u{1b}[2Jž");
/// ```
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            let _ = write!(shown, "{}", character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// The start of some text from a file, quoted for a message.
pub(crate) fn excerpt(text: &[u8]) -> String {
    let start = String::from_utf8_lossy(&text[..text.len().min(24)]);
    format!("\"{}{}\"", start.escape_debug(), if text.len() > 24 { "…" } else { "" })
}

/// The character that `text` starts with, if that is UTF-8.
pub(super) fn first_character(text: &[u8]) -> Option<char> {
    text[..text.len().min(4)].utf8_chunks().next()?.valid().chars().next()
}

/// The character that `text` starts with, named for a message.
pub(crate) fn character(text: &[u8]) -> String {
    match first_character(text) {
        Some(character) if character.is_ascii() => format!("{character:?}"),
        Some(character) => format!("{character:?} (U+{:04X})", u32::from(character)),
        None => format!("the byte 0x{:02X}", text.first().unwrap_or(&0)),
    }
}

/// `count` and a noun that agrees with it.
pub(crate) fn plural(count: impl fmt::Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}
