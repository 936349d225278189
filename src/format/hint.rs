//! Suggesting the cells that a refused board is written with. A suggestion counts only if the reader bears it out.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::cells::is_separator;
use super::framing::{SAMPLE, lines};
use super::{Boards, Cells, Fault, Line, Numbers, Scanner};
use crate::grid::Grid;

/// Clear cells are usually drawn with one of these, the first most often.
const USUALLY_CLEAR: &str = " ._-·0oO□⬜";

/// The cells that the rows in `head` seem to be written with, if the reader gets further with those than with the
/// `alphabets`, with which it met `fault`.
pub(crate) fn other_cells(head: &[u8], alphabets: &[Cells], fault: Option<&Fault>) -> Option<Cells> {
    let is_no_row =
        |line: Line| matches!(line.numbers(), Some(Numbers::Two(..))) || line.has_word() && line.text.contains(&b' ');
    let rows = lines(head).filter(|text| !is_no_row(Line::new(text, alphabets))).take(SAMPLE);
    let mut by_len = BTreeMap::<usize, Vec<&str>>::new();
    for line in rows.filter_map(|text| str::from_utf8(text).ok()) {
        by_len.entry(line.chars().filter(|&it| it != '\u{fe0f}').count()).or_default().push(line);
    }
    let rows = by_len.into_values().max_by_key(Vec::len)?;
    let cells = cells_of(&rows).filter(|cells| !alphabets.contains(cells))?;
    // A usual set cell would turn into a clear one, so this is a typo.
    let is_flipped = alphabets.iter().any(|usual| usual.lists()[1] == cells.lists()[0]);
    (!is_flipped).then_some(())?;
    let line = |fault: &Fault| fault.place.map(|place| place.line);
    let (mut boards, mut board) =
        (Boards::new(Scanner::new(head, Vec::new(), 0), Arc::new([cells.clone()])), Grid::default());
    match boards.read(&mut board) {
        // Without a fault to explain, a list of `NO` is not taken for a board.
        Ok(_) => {
            let is_varied = board.cols() > 2 && rows.iter().any(|row| *row != rows[0]);
            (fault.is_some() || boards.state.is_side.is_some() || is_varied).then_some(cells)
        }
        // The head may end before the board does.
        Err(_) if head.len() < super::WINDOW / 2 => None,
        Err(later) => {
            let before_last = lines(head).count() as u64 - 1;
            (line(&later) > fault.and_then(line).or(Some(before_last))).then_some(cells)
        }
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
