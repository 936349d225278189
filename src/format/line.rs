//! What a single line could be. Where digits are cells, some lines are both a row and numbers.

use super::cells::{Cells, is_separator};
use super::fault::excerpt;
use super::row::Row;
use super::{Fault, Place};

/// A line without its ending, and the cells that it would have as a row.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub(super) text: &'a [u8],
    pub(super) cells: &'a Cells,
}

/// A line of one or two whole numbers. One too large for `u64` reads as `u64::MAX`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Numbers {
    One(u64),
    Two(u64, u64),
}

/// The index of the alphabet that has the first cell in `text`.
pub(crate) fn alphabet_of(text: &[u8], alphabets: &[Cells]) -> Option<usize> {
    (0..text.len()).find_map(|at| alphabets.iter().position(|cells| cells.cell(&text[at..]).is_some()))
}

impl<'a> Line<'a> {
    pub(crate) fn new(text: &'a [u8], alphabets: &'a [Cells]) -> Self {
        let alphabet = if alphabets.len() > 1 { alphabet_of(text, alphabets) } else { None };
        Self { text, cells: &alphabets[alphabet.unwrap_or(0)] }
    }

    pub(super) fn fields(self) -> impl Iterator<Item = &'a [u8]> {
        self.text.split(|&byte| is_separator(byte)).filter(|field| !field.is_empty())
    }

    /// The separators that the line starts with.
    pub(super) fn indent(self) -> usize {
        self.text.iter().take_while(|&&byte| is_separator(byte)).count()
    }

    /// The cells and separators from an offset on, and the offset of the *stray* that ends them, if one does.
    fn run(self, from: usize) -> (Row, Option<usize>) {
        let (mut row, rest) = (Row::default(), &self.text[from..]);
        let len = row.read(rest, rest.len(), self.cells, |_, _| {});
        (row, (len < rest.len()).then_some(from + len))
    }

    /// The runs before, between and after the strays, each with its offset. A stray is one character.
    pub(super) fn runs(self) -> impl Iterator<Item = (usize, Row)> {
        let mut next = Some(0);
        std::iter::from_fn(move || {
            let (start, (row, stray)) = (next?, self.run(next?));
            next = stray.map(|at| at + 1 + self.text[at + 1..].iter().take_while(|&byte| byte & 0xc0 == 0x80).count());
            Some((start, row))
        })
    }

    /// The offset of the first character that is neither a cell nor a separator.
    pub(super) fn stray(self) -> Option<usize> {
        self.run(0).1
    }

    /// The row, if the line is cells that stand all together or evenly apart. So `10 10` is none.
    pub(crate) fn row(self) -> Option<Row> {
        let (row, stray) = self.run(0);
        (stray.is_none() && row.width > 0 && row.uneven.is_none()).then_some(row)
    }

    /// The numbers of cells and of strays.
    pub(super) fn count(self) -> (usize, usize) {
        let (cells, runs) = self.runs().fold((0, 0), |(cells, runs), (_, row)| (cells + row.width, runs + 1));
        (cells, runs - 1)
    }

    /// Whether the line is a row, though perhaps a damaged one: it has more cells than strays, and no word.
    pub(super) fn is_drawn(self) -> bool {
        let (cells, strays) = self.count();
        cells > strays && (strays == 0 || !self.has_word())
    }

    /// Blank, a comment or a Markdown fence. `#..#.` and `#N/A;1;0` are no comments: they are damaged rows.
    pub(super) fn is_filler(self) -> bool {
        match self.text[self.indent()..] {
            [] => alphabet_of(self.text, std::slice::from_ref(self.cells)).is_none(),
            [b'#', ..] => {
                let has_text = self.runs().skip(1).any(|(at, _)| self.text[at - 1] != b'#');
                has_text && !self.is_drawn() && (self.text.contains(&b' ') || self.fields().count() == 1)
            }
            [mark @ (b'`' | b'~'), second, third, ref rest @ ..] if [second, third] == [mark; 2] => {
                rest.trim_ascii().iter().all(|&byte| byte == mark || byte.is_ascii_alphabetic()) && !self.is_drawn()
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

    /// Whether the line is two numbers that could not be a row, as `1 1` could.
    pub(super) fn is_surely_size(self) -> bool {
        matches!(self.numbers(), Some(Numbers::Two(..))) && self.row().is_none()
    }

    /// Whether the line is the `0 0` that may close a file. `00 0` could be a row.
    pub(super) fn is_closing(self) -> bool {
        self.numbers().is_some() && self.fields().take(2).eq([b"0"; 2])
    }

    /// Whether the line is numbers of any kind, even signed or with a fraction.
    pub(super) fn is_numeric(self) -> bool {
        let is_number = |field: &[u8]| str::from_utf8(field).is_ok_and(|field| field.parse::<f64>().is_ok());
        self.text.iter().any(u8::is_ascii_digit) && self.fields().all(is_number)
    }

    /// Whether the line has a word in it: two different letters together, in any script or old encoding.
    pub(super) fn has_word(self) -> bool {
        let is_letter = |mark: char| mark.is_alphabetic() || mark == char::REPLACEMENT_CHARACTER;
        let text = String::from_utf8_lossy(self.text);
        let mut pairs = text.chars().zip(text.chars().skip(1));
        pairs.any(|(a, b)| is_letter(a) && is_letter(b) && (a != b || !a.is_alphabetic()))
    }

    /// The fault for the line with this `number`, which stands where a size should.
    pub(super) fn unexpected(self, number: u64) -> Fault {
        let find = |wanted: u8| self.text.iter().position(|&byte| byte == wanted);
        let (at, cause) = if let Some(at) = find(0) {
            (at, "this is binary data; unpack an archive whose name hides its kind, and save text as UTF-8".into())
        } else if let Some(at) = find(b'-').filter(|_| self.is_numeric()) {
            (at, "a size or a count cannot be negative".into())
        } else {
            let found = excerpt(self.text.trim_ascii());
            (self.indent(), format!("expected a size (rows and columns, as whole numbers), but found {found}"))
        };
        Fault::at(Place { line: number, column: at as u64 + 1 }, cause)
    }
}
