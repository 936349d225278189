//! A damaged file is refused, or gives the undamaged boards, or is itself a clean file of other boards.

use gridmatch::grid::Grid;
use gridmatch::puzzles::minesrev::Minesrev;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::{Form, forms, read_from};
use crate::{random, seeded};

/// Whether `text` says that it holds these boards and nothing else. It knows the grammar, but not the reader.
///
/// Titles and padding are set aside. Each other line must be the count, a size, a whole row with no cell left blank, or
/// the closing line, in that order.
fn is_clean_file_of(text: &str, boards: &[Grid]) -> bool {
    let is_title = |line: &str| line.contains(char::is_alphabetic) && !line.contains(LABEL) && !line.contains(".0");
    let lines = text.lines().filter(|line| !line.trim_matches([' ', ',']).is_empty() && !is_title(line));
    let mut lines = lines.map(|line| line.trim_matches([' ', ','])).peekable();
    let numbers = |line: &str| -> Vec<usize> {
        line.split([' ', ',']).filter(|it| !it.is_empty()).map(|it| it.parse().unwrap_or(usize::MAX)).collect()
    };
    let is_row = |line: &str, board: &Grid, row: usize, has_size: bool| {
        let whole = |field| {
            if field == "1." || field == "1.0" || field == "1.00" {
                "1"
            } else if field == "0." || field == "0.0" || field == "0.00" {
                "0"
            } else {
                field
            }
        };
        let fields: Vec<_> = line.split([' ', ',']).map(whole).collect();
        let has_no_hole = fields.len() == 1
            || fields.iter().filter(|it| !it.is_empty()).all(|it| it.len() == 1) && !line.contains(",,");
        let spell = |[clear, set]: [char; 2]| -> String {
            (0..board.cols()).map(|col| if board.get(row, col) { set } else { clear }).collect()
        };
        (has_size || has_no_hole) && [['.', '*'], ['0', '1']].map(spell).contains(&fields.concat())
    };
    let is_closed =
        |rest: Vec<&str>| rest.is_empty() || rest.len() == 1 && matches!(numbers(rest[0])[..], [0] | [0, 0]);
    let are_boards = |mut lines: std::iter::Peekable<_>, has_size: bool| {
        boards.iter().all(|board| {
            let sizes = [
                vec![board.rows(), board.cols()],
                vec![board.rows(); 1 + 2 * usize::from(board.rows() != board.cols())],
            ];
            (!has_size || lines.next().is_some_and(|line| sizes.contains(&numbers(line))))
                && (0..board.rows()).all(|row| lines.next().is_some_and(|line| is_row(line, board, row, has_size)))
        }) && is_closed(lines.collect())
    };
    boards.len() == 1 && are_boards(lines.clone(), false)
        || are_boards(lines.clone(), true)
        || lines.next_if(|line| numbers(line) == [boards.len()]).is_some() && are_boards(lines, true)
}

const LABEL: &str = "grid";

/// Drops, doubles or swaps a line or a character, labels a row, or blanks cells.
fn damage(text: &str, form: &Form, kind: u8, place: Index, chance: u64) -> String {
    fn edit<T: Copy>(items: &mut Vec<T>, kind: u8, place: Index) {
        let at = place.index(items.len());
        match kind % 3 {
            0 => _ = items.remove(at),
            1 => items.insert(at, items[at]),
            _ => items.swap(at, at.saturating_sub(1)),
        }
    }
    let (mut lines, mut characters): (Vec<_>, Vec<_>) = (text.split_inclusive('\n').collect(), text.chars().collect());
    let is_row = |line: &str| {
        !line.contains(char::is_alphabetic)
            && !line.trim().is_empty()
            && (form.framing == "bare" || line.contains(['.', '*']) || line.len() > 9)
    };
    match kind {
        0..3 => {
            edit(&mut lines, kind, place);
            lines.concat()
        }
        3..6 => {
            edit(&mut characters, kind, place);
            characters.into_iter().collect()
        }
        6 => {
            let rows: Vec<_> = (0..lines.len()).filter(|&at| is_row(lines[at])).collect();
            let Some(&at) = rows.get(if chance.is_multiple_of(2) { 0 } else { place.index(rows.len().max(1)) }) else {
                return text.into();
            };
            let (row, joint) = (lines[at].trim_end_matches('\n'), ["=", ": ", ",", " A,", ""][chance as usize / 2 % 5]);
            let labelled =
                if chance.is_multiple_of(7) { format!("{row} {LABEL}\n") } else { format!("{LABEL}{joint}{row}\n") };
            [&lines[..at].concat(), &*labelled, &lines[at + 1..].concat()].concat()
        }
        _ => {
            let blank = if form.apart == "," { "" } else { " " };
            let mut dice = chance;
            let mut is_blanked = |it: char| {
                dice = dice.rotate_left(1);
                if kind == 7 { it == char::from(form.symbols.clear) } else { ".*01".contains(it) && dice & 3 == 0 }
            };
            lines
                .iter()
                .map(|&line| {
                    if is_row(line) && form.fraction.is_empty() {
                        line.replace(&mut is_blanked, blank)
                    } else {
                        line.into()
                    }
                })
                .collect()
        }
    }
}

proptest! {
    #![proptest_config(seeded(20_000))]

    #[test]
    fn damage_is_refused_or_harmless_or_leaves_a_clean_file(
        form in forms(),
        shapes in prop::collection::vec((1..5usize, prop_oneof![1..5usize, 10..12usize], any::<u64>()), 1..3),
        apart in select(&["", "", " ", ","][..]),
        (kind, place, chance) in (0..9u8, any::<Index>(), any::<u64>()),
    ) {
        let fraction = if apart.is_empty() || form.fraction.is_empty() { "" } else { ".0" };
        let title = if form.title.is_empty() { "" } else { "My set" };
        let padding = if form.padding.0.is_empty() { ("", "") } else { (" ", " ") };
        let form = Form { title, apart, fraction, padding, newline: "\n", encoding: "plain", final_newline: true, ..form };
        let boards = shapes.iter().map(|&(rows, cols, seed)| random(&Minesrev, rows, cols, 0.4, seed));
        let boards: Vec<_> = boards.take(if form.framing == "bare" { 1 } else { 2 }).collect();
        // With a label on its row, a square of one cell is a count and a title.
        let has_lone_cell = form.square && boards.iter().any(|board| board.rows() * board.cols() == 1);
        prop_assume!(kind != 6 || !has_lone_cell && !form.is_ambiguous(&boards));
        let text = damage(&String::from_utf8(form.write(&boards)).unwrap(), &form, kind, place, chance);
        if let Ok(found) = read_from(text.as_bytes()) && found != boards {
            // With every clear cell blanked, a file is clean only if no gap is left to show it.
            let hides_cells = kind == 7 && form.framing == "bare" && text.contains([' ', ',']) && form.title.is_empty() && !form.closing;
            prop_assert!(!hides_cells && is_clean_file_of(&text, &found), "{text:?} was {:?}", form.write(&boards).escape_ascii().to_string());
        }
    }
}
