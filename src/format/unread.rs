//! What to make of the start of a file that the reader refuses. Nothing here changes how a board is read: it only
//! chooses between an error and a skipped file, and words a suggestion.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::cells::is_separator;
use super::{Boards, Cells, Fault, Line, Numbers, Scanner};
use crate::grid::{Cell, Grid};

/// The lines that are enough to judge a file by.
const SAMPLE: usize = 64;

/// The digits of the largest 64-bit number.
const LONGEST_NUMBER: usize = 20;

/// Clear cells are usually drawn with one of these, the first most often.
const USUALLY_CLEAR: &str = " ._-·0oO□⬜";

fn lines(head: &[u8]) -> impl Iterator<Item = &[u8]> {
    head.split(|&byte| byte == b'\n' || byte == b'\r').filter(|line| !line.is_empty())
}

/// Reads the first board of `head`. Returns it with its first line, and whether it is all that there is.
fn first_board(head: &[u8], alphabets: Arc<[Cells]>) -> Result<(Grid, u64, bool), Fault> {
    let (mut boards, mut board) = (Boards::new(Scanner::new(head, Vec::new(), 0), alphabets), Grid::default());
    let line = boards.read(&mut board)?.map_or(0, |origin| origin.place(Cell { row: 0, col: 0 }).line);
    let is_whole = loop {
        match boards.read(&mut Grid::default()) {
            Ok(Some(_)) if boards.cases() < SAMPLE as u64 => {}
            end => break end.is_ok(),
        }
    };
    Ok((board, line, is_whole))
}

/// Whether a file that starts with `head` holds boards, even damaged ones.
pub(crate) fn holds_boards(head: &[u8], alphabets: &Arc<[Cells]>) -> bool {
    let is_tiny = |board: &Grid| board.cols() == 1 || board.rows() == 1 && board.cols() < 4;
    let has_size =
        |line| lines(head).take(line as usize - 1).any(|text| Line::new(text, alphabets).numbers().is_some());
    match first_board(head, alphabets.clone()) {
        _ if head.starts_with(b"#!") => return false,
        // Such as `1.0`, `...`, or a column of numbers.
        Ok((board, line @ 1.., _)) if is_tiny(&board) && !has_size(line) => return false,
        Ok((_, line, is_whole)) if is_whole || line <= 3 => return true,
        _ => {}
    }
    // UTF-16 without a byte order mark has a zero beside each character.
    let head: Vec<_> = head.iter().copied().filter(|&byte| byte != 0).collect();
    let own = other_cells(&head, alphabets, None).filter(|cells| cells.lists().concat().chars().count() == 2);
    let alphabets: Vec<_> = own.into_iter().chain(alphabets.iter().cloned()).collect();
    let lines = lines(&head).map(|text| Line::new(text, &alphabets)).filter(|line| !line.is_filler());
    let lines: Vec<_> = lines.take(SAMPLE).collect();
    let is_all_drawn = lines.iter().all(|&line| is_drawn(line));
    let is_surely_row = |above: Line, line: Line| {
        let width = line.marks().count() as u64;
        let is_twin = line.row().is_some() && above.row().is_some_and(|row| row.width as u64 == width);
        match (above.numbers(), line.numbers()) {
            // It could be a number, unless it is the first row under a size or the second of several.
            (Some(Numbers::Two(..)), Some(Numbers::One(_))) => is_drawn(line),
            (Some(Numbers::One(side)), Some(Numbers::One(_))) if side == width => is_drawn(line) && side > 1,
            (_, Some(Numbers::One(_))) => is_twin && (width > 4 || width > 2 && is_all_drawn),
            (_, Some(Numbers::Two(..))) => false,
            (Some(Numbers::Two(_, cols)), None) if cols == width => !line.has_word() || is_drawn(line),
            (_, None) => {
                is_drawn(line)
                    && (line.row().is_some() && width > 1 || !line.is_numeric() && line.fields().count() == 1)
            }
        }
    };
    let is_under_damaged_size =
        |above: Line, line: Line| is_header(above) && !above.is_numeric() && line.row().is_some();
    let has_row = lines.windows(2).any(|two| is_surely_row(two[0], two[1]) || is_under_damaged_size(two[0], two[1]));
    let of_board =
        lines.iter().filter(|&&line| is_header(line) || is_drawn(line) || line.fields().all(|it| it.len() == 1));
    let has_long_row = lines.iter().any(|line| line.row().is_some_and(|row| row.width > LONGEST_NUMBER));
    (has_row || has_long_row) && 2 * of_board.count() >= lines.len()
}

/// A count or a size, perhaps a damaged one.
fn is_header(line: Line) -> bool {
    (1..=2).contains(&line.digit_runs()) && !line.has_word()
}

/// A row, perhaps a damaged one.
fn is_drawn(line: Line) -> bool {
    line.row().is_some() || line.is_mostly_cells() && !line.has_word()
}

/// The cells that the rows in `head` seem to be written with, if the reader gets further with those than with the
/// `alphabets`, with which it met `fault`.
pub(crate) fn other_cells(head: &[u8], alphabets: &[Cells], fault: Option<&Fault>) -> Option<Cells> {
    let is_size = |text: &&[u8]| matches!(Line::new(text, alphabets).numbers(), Some(Numbers::Two(..)));
    let mut by_len = BTreeMap::<usize, Vec<&str>>::new();
    for line in lines(head).filter(|text| !is_size(text)).take(SAMPLE).filter_map(|text| str::from_utf8(text).ok()) {
        by_len.entry(line.chars().filter(|&it| it != '\u{fe0f}').count()).or_default().push(line);
    }
    let rows = by_len.into_values().max_by_key(Vec::len)?;
    let cells = cells_of(&rows).filter(|cells| !alphabets.contains(cells))?;
    // A usual set cell would turn into a clear one, so this is a typo.
    let is_flipped = alphabets.iter().any(|usual| usual.lists()[1] == cells.lists()[0]);
    (!is_flipped).then_some(())?;
    let line = |fault: &Fault| fault.place.map(|place| place.line);
    match first_board(head, Arc::new([cells.clone()])) {
        // Without a fault to explain, a list of `NO` is not taken for a board.
        Ok((board, line, _)) => {
            (fault.is_some() || line > 1 || board.cols() > 2 && rows.iter().any(|row| *row != rows[0])).then_some(cells)
        }
        // The head may end before the board does.
        Err(_) if head.len() < super::WINDOW / 2 => None,
        Err(later) => (line(&later) > fault.and_then(line).or(Some(2))).then_some(cells),
    }
}

/// Two kinds of character, or the numbers of Minesweeper and a mine.
pub(crate) fn cells_of(rows: &[&str]) -> Option<Cells> {
    let mut counts = BTreeMap::<char, usize>::new();
    rows.iter().flat_map(|row| row.chars()).for_each(|it| *counts.entry(it).or_default() += 1);
    let has_space = counts.contains_key(&' ');
    counts.retain(|&it, _| it != '\u{fe0f}' && !u8::try_from(it).is_ok_and(is_separator));
    let mut kinds: Vec<_> = counts.keys().copied().collect();
    kinds.sort_by_key(|it| (USUALLY_CLEAR.find(*it).unwrap_or(usize::MAX), std::cmp::Reverse(counts[it])));
    let mines: Vec<_> = kinds.iter().filter(|it| !('0'..='8').contains(it)).collect();
    let cells = match (&kinds[..], &mines[..]) {
        ([set], _) if has_space => format!(" :{set}"),
        ([clear, set], _) => format!("{clear}:{set}"),
        ([_, _, _, ..], [mine]) if kinds.iter().any(|it| ('2'..='8').contains(it)) => format!("012345678:{mine}"),
        _ => return None,
    };
    cells.parse().ok()
}
