//! The vector path of a record against a general JSON parser.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

use super::board::Alphabets;
use super::packed::Packed;
use crate::grid::Grid;
use crate::grid::pack::OVERREAD;
use crate::input::Syntax;
use crate::puzzles;

fn grid_of(board: &Value) -> Option<Grid> {
    let symbols = |row: &str| row.chars().map(|it| ".*01".find(it).map(|index| index % 2 == 1)).collect();
    let cell = |it: &Value| it.as_bool().or(it.as_f64().filter(|&it| it == 0.0 || it == 1.0).map(|it| it == 1.0));
    let row = |row: &Value| row.as_str().map_or_else(|| row.as_array()?.iter().map(cell).collect(), symbols);
    let rows: Vec<Vec<bool>> = match board.as_str() {
        Some(text) => text.lines().map(symbols).collect::<Option<_>>()?,
        None => board.as_array()?.iter().map(row).collect::<Option<_>>()?,
    };
    let is_even = rows.iter().all(|row| row.len() == rows[0].len());
    is_even.then(|| Grid::from_fn(rows.len(), rows[0].len(), |row, col| rows[row][col]))
}

proptest! {
    #![proptest_config(Config { cases: 20_000, rng_seed: RngSeed::Fixed(2027), failure_persistence: None, ..Config::default() })]

    #[test]
    fn even_boards_are_packed_and_nothing_is_packed_wrongly(
        (rows, cols, bits) in (1..7usize, prop_oneof![1..34usize, 60..67usize], any::<u128>()),
        cells in select(&[[".", "*"], ["0", "1"], ["0.0", "1.0"], ["false", "true"]][..]),
        (form, comma) in (0..4u8, select(&[",", ", "][..])),
        edits in prop::collection::vec((any::<Index>(), any::<Index>(), 0..3u8), 0..3),
    ) {
        let row = |row, comma| (0..cols).map(|col| cells[(bits >> ((row * cols + col) % 127) & 1) as usize]).collect::<Vec<_>>().join(comma);
        let join = |comma, joint: &str| (0..rows).map(|index| row(index, comma)).collect::<Vec<_>>().join(joint);
        let is_nested = cells[0].len() > 1 || cells[0] == "0" && form == 3;
        let json = match form {
            _ if is_nested => format!("[[{}]]", join(comma, &format!("]{comma}["))),
            0 => format!("\"{}\"", join("", r"\n")),
            1 => format!("\"{}\\n\"", join("", r"\n")),
            _ => format!("[\"{}\"]", join("", &format!("\"{comma}\""))),
        };
        let mut text = json.into_bytes();
        for &(at, byte, kind) in &edits {
            let (at, byte) = (at.index(text.len()), *byte.get(br#"01.*[],"\n tfe2"#));
            match kind {
                0 => text.insert(at, byte),
                1 => text[at] = byte,
                _ => _ = text.remove(at),
            }
        }
        // The spare bytes are the next record's, and could complete a board that is cut off.
        let padded: Vec<_> = text.iter().chain(br#"]]"]"#.iter().cycle().take(OVERREAD)).copied().collect();
        let mut grid = Grid::default();
        match Packed::default().read(&padded, &Alphabets::new(&Syntax::new(puzzles::ALL)), &mut grid) {
            Some((len, _)) => {
                let expected = serde_json::from_slice(&text[..len]).ok().and_then(|board| grid_of(&board));
                prop_assert_eq!(Some(grid), expected, "{}", text.escape_ascii());
            }
            None => prop_assert!(!edits.is_empty() || is_nested && cols == 1, "{}", text.escape_ascii()),
        }
    }
}
