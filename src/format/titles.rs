//! The lines of text above a board. One that could hold a row of that board is never a title.

use super::Fault;
use super::cells::{Cells, Token, is_separator};
use super::diagnose::{at, unexpected};
use super::fault::character;
use super::line::Line;
use super::row::Row;

/// The titles since the last board. They are kept until the width of the next board is known.
#[derive(Default)]
pub(super) struct Titles {
    text: Vec<u8>,
    /// Each title's line, and its end in `text`.
    ends: Vec<(u64, usize)>,
    /// The index of the first title that could name the next board.
    first_name: usize,
}

/// Words, a name such as `a7`, or a line such as `=====` that is neither a damaged row nor damaged numbers.
pub(super) fn is_title(line: Line) -> bool {
    if line.numbers().is_some() || line.cells().is_ok() || line.text.contains(&0) {
        return false;
    }
    let is_name = line.text.get(line.indent()).is_some_and(|&byte| byte.is_ascii_alphabetic() || byte == b'#');
    line.has_word()
        || is_name && line.digit_runs() > 0
        || !(line.is_mostly_cells() || line.is_numeric() || (1..=2).contains(&line.digit_runs()))
}

/// Each run of cells that only separators interrupt: its offset, and its number of cells.
fn runs(line: Line) -> impl Iterator<Item = (usize, usize)> {
    let mut tokens = line.tokens();
    std::iter::from_fn(move || {
        let (start, _) = tokens.find(|(_, token)| matches!(token, Token::Cell(_)))?;
        let run = tokens.by_ref().take_while(|&(_, token)| token != Token::Other);
        Some((start, 1 + run.filter(|(_, token)| matches!(token, Token::Cell(_))).count()))
    })
}

/// The fault for a title that has a whole row of a sized board in it. The number in `Case 101` is no row.
pub(super) fn labelled_row(line: Line, number: u64, cols: usize) -> Option<Fault> {
    let is_number = |start: usize| {
        let is_value = line.text[..start].trim_ascii_end().last().is_some_and(|byte| b"=:,;".contains(byte));
        !is_value && line.text[start..].iter().take(cols).all(u8::is_ascii_digit)
    };
    runs(line).any(|(start, len)| len == cols && !is_number(start)).then(|| title_or_row(line, number))
}

fn title_or_row(line: Line, number: u64) -> Fault {
    let stray = line.cells().err().unwrap_or(0);
    let cause =
        "is not a cell, so this line could be a damaged row or a title; mend the row, or start a title with '# '";
    at(number, stray, format!("{} {cause}", character(&line.text[stray..])))
}

/// The fault for a title above rows without a size, if it could be the first of them with a label or with damage.
fn damaged_row(line: Line, number: u64, first: &Row) -> Option<Fault> {
    if !line.has_word() {
        return Some(unexpected(line, number));
    }
    let longest = runs(line).map(|(_, len)| len).max().unwrap_or(0);
    let mut parts: Vec<_> =
        if first.is_apart() { line.fields().collect() } else { line.text.trim_ascii().chunks(1).collect() };
    let is_as_wide = parts.len() == first.width && (first.is_apart() || line.fields().count() == 1);
    let has_cell = parts.iter().any(|&text| Line { text, ..line }.row().is_some());
    parts.sort_unstable();
    parts.dedup();
    let has_two_kinds = parts.len() <= 2 && (parts.len() < first.width || !first.is_apart());
    (2 * longest > first.width || is_as_wide && (has_cell || has_two_kinds)).then(|| title_or_row(line, number))
}

impl Titles {
    #[inline]
    pub(super) fn clear(&mut self) {
        self.text.clear();
        self.ends.clear();
        self.first_name = 0;
    }

    pub(super) fn push(&mut self, line: Line, number: u64) {
        self.text.extend_from_slice(line.text);
        self.ends.push((number, self.text.len()));
    }

    /// The titles so far are the file's, and name no board.
    pub(super) fn leave_to_file(&mut self) {
        self.first_name = self.ends.len();
    }

    /// Each title's line and text.
    pub(super) fn lines(&self) -> impl Iterator<Item = (u64, &[u8])> {
        self.ends.iter().scan(0, |start, &(number, end)| Some((number, &self.text[std::mem::replace(start, end)..end])))
    }

    /// Refuses a title that could hold a row of a board with `cols` columns. `bare` is its first row, if it has no size.
    #[inline]
    pub(super) fn check(&self, cells: &Cells, cols: usize, bare: Option<&Row>) -> Result<(), Fault> {
        let fault = self.lines().find_map(|(number, text)| match bare {
            Some(first) => damaged_row(Line { text, cells }, number, first),
            None => labelled_row(Line { text, cells }, number, cols),
        });
        fault.map_or(Ok(()), Err)
    }

    /// The last title that is more than a rule, a mark or a spreadsheet's note, without its padding.
    #[inline]
    pub(super) fn name(&self) -> &[u8] {
        let names = self.lines().skip(self.first_name).filter_map(|(_, text)| {
            let start = text.iter().position(|&byte| !is_separator(byte))?;
            let name = &text[start..=text.iter().rposition(|&byte| !is_separator(byte))?];
            let has_text = name.iter().any(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii());
            (has_text && name[0] != b'#' && !name.starts_with(b"sep=")).then_some(name)
        });
        names.last().unwrap_or_default()
    }
}
