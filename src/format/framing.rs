//! Deciding from a file's first lines whether it has a case count, sizes, or only rows.

use std::io::Read;

use super::line::{Line, Numbers};
use super::scanner::{LOOKAHEAD, Scanner, WINDOW};
use crate::grid::Symbols;

/// What a file starts with, after its titles.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Framing {
    Count(u64),
    Size,
    Row,
}

/// Whether `size` is numbers that `row` bears out.
pub(super) fn is_size_of(size: Line, row: Option<Line>, alphabets: &[Symbols]) -> bool {
    let (Some(numbers), Some(row)) = (size.numbers(), row) else { return false };
    let cols = numbers.size().1;
    // A row that fills most of the view may well go on beyond it.
    let is_cut = row.0.len() > LOOKAHEAD / 2;
    row.row_width(alphabets).is_some_and(|width| cols == width as u64 || is_cut && cols > width as u64)
}

/// `text` starts with a line that is numbers, a row, or both.
pub(super) fn framing(text: &[u8], alphabets: &[Symbols]) -> Framing {
    let mut lines = Line::all(text, alphabets);
    let Some((first, numbers)) = lines.next().and_then(|line| Some((line, line.numbers()?))) else {
        return Framing::Row;
    };
    let Some(first_width) = first.row_width(alphabets) else {
        return count_or_size(numbers, lines, alphabets);
    };
    // Only lines such as `10` and `1 1` come this far. They are rows unless what follows says not.
    let mut lines = lines.take(4).collect::<Vec<_>>();
    lines.retain(|line| line.numbers() != Some(Numbers::Two(0, 0)) || first_width == 2);
    let (second, third) = (lines.first().copied(), lines.get(1).copied());
    let continues_grid = |line: &Line| line.numbers().is_some() && line.row_width(alphabets) == Some(first_width);
    if lines.iter().take(2).all(continues_grid) {
        return Framing::Row;
    }
    let is_borne_out = is_size_of(first, second, alphabets)
        || matches!(numbers, Numbers::One(_)) && second.is_some_and(|size| is_size_of(size, third, alphabets));
    let is_like_first = |line: Line| {
        let is_pair = matches!(line.numbers(), Some(Numbers::Two(..))) && line.row_width(alphabets).is_none();
        !is_pair && line.is_mostly_cells(alphabets) && line.likeliest(alphabets).0 == first.likeliest(alphabets).0
    };
    if !is_borne_out && second.is_some_and(is_like_first) {
        return Framing::Row;
    }
    count_or_size(numbers, lines.into_iter(), alphabets)
}

/// One number is a square's side if a row follows it, and otherwise the count of cases.
fn count_or_size<'a>(first: Numbers, mut lines: impl Iterator<Item = Line<'a>>, alphabets: &[Symbols]) -> Framing {
    let (Numbers::One(count), Some(second)) = (first, lines.next()) else { return Framing::Size };
    let is_row = match second.numbers() {
        Some(_) if is_size_of(second, lines.next(), alphabets) => false,
        Some(Numbers::Two(..)) => second.row_width(alphabets).is_some(),
        Some(Numbers::One(_)) | None => second.is_mostly_cells(alphabets),
    };
    if is_row { Framing::Size } else { Framing::Count(count) }
}

/// Whether a file of unknown purpose starts like a board file, even a damaged one.
pub(crate) fn starts_like_a_board(source: impl Read, alphabets: &[Symbols]) -> std::io::Result<bool> {
    const MOST_TITLES: usize = 3;
    let mut scanner = Scanner::new(source);
    let lines: Vec<_> = Line::all(scanner.fill(WINDOW)?, alphabets).take(MOST_TITLES + 4).collect();
    let is_rowlike = |line: &Line| line.is_mostly_cells(alphabets) && !line.has_word();
    let titles = lines.iter().take_while(|line| line.numbers().is_none() && !is_rowlike(line)).count();
    if titles > MOST_TITLES || lines.first().is_some_and(|line| line.0.contains(&0)) {
        return Ok(false);
    }
    // A column of numbers such as 10 and 110 is no board unless a size or a second row says so.
    let is_plain_row =
        |line: &Line| line.row_width(alphabets).is_some_and(|width| line.numbers().is_none() || width >= 5);
    let is_sized = |size: &Line, row: &Line| {
        size.numbers().is_some()
            && (is_size_of(*size, Some(*row), alphabets)
                || is_plain_row(row)
                || is_rowlike(row) && size.numbers().map(|size| size.size().1) == Some(row.marks().count() as u64))
    };
    let is_bare = |a: &Line, b: &Line| {
        let same_width = a.marks().count() == b.marks().count();
        let rows = [a, b].into_iter().filter(|line| line.row_width(alphabets).is_some()).count();
        is_rowlike(a) && is_rowlike(b) && (rows == 2 && same_width || is_plain_row(a) || is_plain_row(b))
    };
    Ok(match &lines[titles..] {
        [] => false,
        [only] => is_plain_row(only) && only.marks().count() > 3,
        [a, b, rest @ ..] => {
            let size_and_row = [b].into_iter().chain(rest).skip_while(|line| line.has_word()).collect::<Vec<_>>();
            let is_counted = matches!(a.numbers(), Some(Numbers::One(_)))
                && matches!(size_and_row[..], [size, row, ..] if is_sized(size, row));
            is_sized(a, b) || is_bare(a, b) || is_counted
        }
    })
}
