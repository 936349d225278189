//! What a single line could be. Rows of digits make some lines both a row and numbers.

use crate::grid::Symbols;

/// The first this many marks decide what a line mostly is.
const SAMPLE: usize = 256;

/// Bytes that may pad a line or stand between cells or numbers. 0x1A ends old DOS files.
#[inline]
pub(super) fn is_separator(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b',' | b';' | b'"' | 0x0c | 0x1a)
}

fn is_cell(field: &[u8], alphabets: &[Symbols]) -> bool {
    matches!(field, &[byte] if alphabets.iter().any(|symbols| symbols.contains(byte)))
}

/// A line without its ending.
#[derive(Clone, Copy)]
pub(super) struct Line<'a>(pub(super) &'a [u8]);

/// A line of one or two whole numbers. One too large for `u64` reads as `u64::MAX`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Numbers {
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

impl<'a> Line<'a> {
    /// The lines of `text` that are neither blank nor comments.
    pub(super) fn all(text: &'a [u8], alphabets: &'a [Symbols]) -> impl Iterator<Item = Self> {
        text.split(|&byte| byte == b'\n' || byte == b'\r').map(Line).filter(|line| !line.is_filler(alphabets))
    }

    fn fields(self) -> impl Iterator<Item = &'a [u8]> {
        self.0.split(|&byte| is_separator(byte)).filter(|field| !field.is_empty())
    }

    pub(super) fn marks(self) -> impl Iterator<Item = u8> {
        self.0.iter().copied().filter(|&byte| !is_separator(byte))
    }

    /// The column of the first mark.
    pub(super) fn indent(self) -> usize {
        1 + self.0.iter().take_while(|&&byte| is_separator(byte)).count()
    }

    /// Blank, or a comment. `#..#.` and `#N/A;1;0` are no comments: they are damaged rows.
    pub(super) fn is_filler(self, alphabets: &[Symbols]) -> bool {
        match self.marks().next() {
            Some(b'#') => {
                let is_drawn = self.marks().all(|byte| byte == b'#' || is_cell(&[byte], alphabets));
                let is_in_table = self.fields().skip(1).all(|field| is_cell(field, alphabets));
                let is_damaged = self.is_mostly_cells(alphabets) && !self.has_word();
                !(is_drawn || is_damaged || is_in_table && self.fields().nth(1).is_some() && !self.0.contains(&b' '))
            }
            first => first.is_none(),
        }
    }

    pub(super) fn numbers(self) -> Option<Numbers> {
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

    /// Whether the line is numbers of any kind, even signed or with a fraction.
    pub(super) fn is_numeric(self) -> bool {
        let is_number = |field: &[u8]| str::from_utf8(field).is_ok_and(|field| field.parse::<f64>().is_ok());
        self.marks().any(|byte| byte.is_ascii_digit()) && self.fields().all(is_number)
    }

    /// The width, if the line is cells of one alphabet, either all together or all apart.
    pub(super) fn row_width(self, alphabets: &[Symbols]) -> Option<usize> {
        let first = self.marks().next()?;
        let symbols = alphabets.iter().find(|symbols| symbols.contains(first))?;
        let width = self.marks().try_fold(0, |width, byte| symbols.contains(byte).then_some(width + 1))?;
        let fields = self.fields().count();
        (fields == 1 || fields == width).then_some(width)
    }

    /// The alphabet that most marks belong to, and how many do.
    pub(super) fn likeliest(self, alphabets: &[Symbols]) -> (usize, usize) {
        let cells = |symbols: &Symbols| self.marks().take(SAMPLE).filter(|&byte| symbols.contains(byte)).count();
        alphabets.iter().map(cells).enumerate().rev().max_by_key(|&(_, cells)| cells).unwrap_or_default()
    }

    /// Whether more than half of the marks are cells: a row, though perhaps a damaged one.
    pub(super) fn is_mostly_cells(self, alphabets: &[Symbols]) -> bool {
        2 * self.likeliest(alphabets).1 > self.marks().take(SAMPLE).count()
    }

    /// Whether some mark is not of the likeliest alphabet.
    pub(super) fn has_stray(self, alphabets: &[Symbols]) -> bool {
        let symbols = alphabets[self.likeliest(alphabets).0];
        self.marks().any(|byte| !symbols.contains(byte))
    }

    /// The widths of the rows that the line could be a damaged copy of: cells with a remark after them,
    /// fields of which some are cells, or unbroken text with a cell in it or only two kinds of mark.
    pub(super) fn widths_as_damaged_row(self, alphabets: &[Symbols]) -> impl Iterator<Item = usize> + use<> {
        let leading = self.marks().take_while(|&byte| is_cell(&[byte], alphabets)).count();
        let whole = if self.fields().nth(1).is_some() {
            self.fields().any(|field| is_cell(field, alphabets)).then(|| self.fields().count())
        } else {
            let kinds = self.marks().collect::<std::collections::BTreeSet<_>>().len();
            (kinds <= 2 || self.likeliest(alphabets).1 > 0).then(|| self.marks().count())
        };
        whole.into_iter().chain((leading > 0).then_some(leading))
    }

    /// Whether the line is one or two numbers with something wrong about them, such as `3×3`.
    pub(super) fn is_damaged_numbers(self) -> bool {
        let numbers =
            self.0.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).filter(|run| run[0].is_ascii_digit());
        let is_text = |byte: u8| byte.is_ascii_alphabetic() || byte == b'#';
        self.is_numeric()
            || (1..=2).contains(&numbers.count()) && !self.marks().next().is_some_and(is_text) && !self.has_word()
    }

    /// Whether the line has a word in it: two different letters together, in any script or old encoding.
    pub(super) fn has_word(self) -> bool {
        let is_letter = |mark: char| mark.is_alphabetic() || mark == char::REPLACEMENT_CHARACTER;
        let text = String::from_utf8_lossy(self.0);
        text.chars()
            .zip(text.chars().skip(1))
            .any(|(a, b)| is_letter(a) && is_letter(b) && (a != b || !a.is_alphabetic()))
    }
}
