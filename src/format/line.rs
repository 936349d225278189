//! What a single line could be. Where digits are cells, some lines are both a row and numbers.

use super::cells::{Cells, Token, is_separator};
use super::row::Row;

/// The first this many tokens decide what a line mostly is.
const SAMPLE: usize = 256;

/// A line without its ending, and the cells that it would have as a row.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub(crate) text: &'a [u8],
    pub(super) cells: &'a Cells,
}

/// A line of one or two whole numbers. One too large for `u64` reads as `u64::MAX`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Numbers {
    One(u64),
    Two(u64, u64),
}

impl Numbers {
    /// Rows and columns, if the line is a size.
    pub(super) fn size(self) -> (u64, u64) {
        match self {
            Self::One(side) => (side, side),
            Self::Two(rows, cols) => (rows, cols),
        }
    }
}

/// The index of the alphabet that has the first cell in `text`.
pub(crate) fn alphabet_of(text: &[u8], alphabets: &[Cells]) -> Option<usize> {
    let is_cell = |cells: &Cells, at: usize| matches!(cells.token(&text[at..]).0, Token::Cell(_));
    (0..text.len()).find_map(|at| alphabets.iter().position(|cells| is_cell(cells, at)))
}

impl<'a> Line<'a> {
    pub(crate) fn new(text: &'a [u8], alphabets: &'a [Cells]) -> Self {
        let alphabet = if alphabets.len() > 1 { alphabet_of(text, alphabets) } else { None };
        Self { text, cells: &alphabets[alphabet.unwrap_or(0)] }
    }

    pub(super) fn fields(self) -> impl Iterator<Item = &'a [u8]> {
        self.text.split(|&byte| is_separator(byte)).filter(|field| !field.is_empty())
    }

    /// Each token, with its offset.
    pub(super) fn tokens(self) -> impl Iterator<Item = (usize, Token)> {
        let mut next = 0;
        std::iter::from_fn(move || {
            let at = next;
            let (token, len) = self.cells.token(self.text.get(at..).filter(|rest| !rest.is_empty())?);
            next += len;
            Some((at, token))
        })
    }

    /// The tokens that are cells or strays.
    pub(super) fn marks(self) -> impl Iterator<Item = Token> {
        self.tokens().map(|(_, token)| token).filter(|token| matches!(token, Token::Cell(_) | Token::Other))
    }

    /// The separators that the line starts with.
    pub(super) fn indent(self) -> usize {
        self.text.iter().take_while(|&&byte| is_separator(byte)).count()
    }

    pub(super) fn is_blank(self) -> bool {
        self.tokens().all(|(_, token)| matches!(token, Token::Separator(_)))
    }

    /// Blank, a comment or a Markdown fence. `#..#.` and `#N/A;1;0` are no comments: they are damaged rows.
    pub(super) fn is_filler(self) -> bool {
        match &self.text[self.indent()..] {
            [] => self.is_blank(),
            [b'#', ..] => {
                let is_drawn = self.tokens().all(|(at, token)| token != Token::Other || self.text[at] == b'#');
                let is_in_table = self.fields().nth(1).is_some() && !self.text.contains(&b' ');
                !(is_drawn || is_in_table || self.is_mostly_cells() && !self.has_word())
            }
            [b'`', b'`', b'`', ..] | [b'~', b'~', b'~', ..] => {
                let mut rest = self.text.trim_ascii().iter().skip_while(|byte| b"`~ ".contains(byte));
                rest.all(u8::is_ascii_alphabetic) && !self.is_mostly_cells()
            }
            _ => false,
        }
    }

    pub(crate) fn numbers(self) -> Option<Numbers> {
        let mut numbers = self.fields().take_while(|field| field[0] != b'#').map(|field| {
            let append = |number: u64, byte: &u8| {
                byte.is_ascii_digit().then(|| number.saturating_mul(10).saturating_add((byte - b'0').into()))
            };
            field.iter().try_fold(0, append)
        });
        match (numbers.next()??, numbers.next(), numbers.next()) {
            (first, None, _) => Some(Numbers::One(first)),
            (first, Some(Some(second)), None) => Some(Numbers::Two(first, second)),
            _ => None,
        }
    }

    /// The row, if the line has only cells and separators; or else the offset of the first stray.
    pub(super) fn cells(self) -> Result<Row, usize> {
        let mut row = Row::default();
        let len = row.read(self.text, self.text.len(), self.cells, |_, _| {});
        if len == self.text.len() { Ok(row) } else { Err(len) }
    }

    /// The row, if the line is cells that stand all together or evenly apart. So `10 10` is none.
    pub(crate) fn row(self) -> Option<Row> {
        self.cells().ok().filter(|row| row.width > 0 && row.uneven.is_none())
    }

    /// Whether more than half of the marks are cells: a row, though perhaps a damaged one.
    pub(super) fn is_mostly_cells(self) -> bool {
        self.marks().take(SAMPLE).map(|mark| if mark == Token::Other { -1 } else { 1 }).sum::<i32>() > 0
    }

    /// Whether the line has a word in it: two different letters together, in any script or old encoding.
    pub(super) fn has_word(self) -> bool {
        let is_letter = |mark: char| mark.is_alphabetic() || mark == char::REPLACEMENT_CHARACTER;
        let text = String::from_utf8_lossy(self.text);
        text.chars()
            .zip(text.chars().skip(1))
            .any(|(a, b)| is_letter(a) && is_letter(b) && (a != b || !a.is_alphabetic()))
    }

    /// Whether the line is numbers of any kind, even signed or with a fraction.
    pub(super) fn is_numeric(self) -> bool {
        let is_number = |field: &[u8]| str::from_utf8(field).is_ok_and(|field| field.parse::<f64>().is_ok());
        self.text.iter().any(u8::is_ascii_digit) && self.fields().all(is_number)
    }

    /// The number of runs of digits. A size has one or two, even if it is damaged, as `3×3` is.
    pub(super) fn digit_runs(self) -> usize {
        self.text
            .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit())
            .filter(|run| run[0].is_ascii_digit())
            .count()
    }
}
