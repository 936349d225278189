use gridmatch::Grid;
use gridmatch::format::Place;
use gridmatch::grid::{MAX_CELLS, ShapeError};
use gridmatch::puzzle::Puzzle;
use gridmatch::puzzles::{ALL, minesrev::Minesrev};

use crate::{WIDTHS, random};

#[test]
fn a_board_survives_being_printed_and_parsed() {
    for (seed, cols) in (0..).zip(WIDTHS) {
        let board = random(&Minesrev, 3, cols, 0.4, seed);
        assert_eq!(board.to_string().parse().as_ref(), Ok(&board));
        for puzzle in ALL {
            assert_eq!(format!("3 {cols}\n{}", board.display(puzzle.symbols())).parse().as_ref(), Ok(&board));
        }
        let rows: Vec<Vec<_>> = (0..3).map(|row| (0..cols).map(|col| board.get(row, col)).collect()).collect();
        assert_eq!(Grid::from_rows(&rows), Ok(board));
    }
}

#[test]
fn text_that_is_not_one_board_is_refused() {
    assert_eq!("2 2\n*.\n.x\n".parse::<Grid>().unwrap_err().place, Some(Place { line: 3, column: 2 }));
    for text in ["", "0\n0 0\nx", "*.\n.\n", "1 1\n*\n1 1\n.\n", "2\n1 1\n*\n"] {
        assert!(text.parse::<Grid>().is_err(), "{text:?}");
    }
}

#[test]
fn rows_that_make_no_board_are_refused() {
    let ragged = Grid::from_rows(&[vec![true; 2], vec![true; 2], vec![true]]).unwrap_err();
    assert_eq!(ragged, ShapeError::Ragged { row: 2, len: 1, expected: 2 });
    assert_eq!(ragged.to_string(), "row 3 has length 1, but the first row has length 2");
    assert_eq!(Grid::from_rows(&vec![&[false; 1 << 14]; (MAX_CELLS >> 14) + 1]), Err(ShapeError::TooLarge));
}

#[test]
fn a_puzzle_is_debugged_by_its_name() {
    assert_eq!(format!("{:?}", &Minesrev as &dyn Puzzle), "Puzzle(\"minesrev\")");
}
