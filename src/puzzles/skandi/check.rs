//! The judge's rules: for a contestant's list of questions, and for an input.

use fearless_simd::dispatch;

use crate::format::{Fault, Words};
use crate::grid::bits::{self, update};
use crate::grid::sweep::axes;
use crate::grid::{Cell, Grid};
use crate::puzzle::{BoardError, Limits, Rejection};
use crate::simd;

const KEYWORDS: [&[u8; 5]; 2] = [b"DESNO", b"DOLJE"];

/// Reads `size` questions, and checks that they exist and fill the board.
pub(super) fn check_questions(board: &Grid, size: usize, answer: &mut Words) -> Result<(), Rejection> {
    let mut open = Vec::new();
    board.cell_mask(&mut open);
    update(&mut open, board.words(), |cell, filled| cell & !filled);
    // The first cell of each word, for either direction.
    let mut words = [vec![0; open.len()], vec![0; open.len()]];
    for _ in 0..size {
        let (row, col) = (answer.number("a row")?, answer.number("a column")?);
        let direction = answer.keyword("DESNO or DOLJE", &KEYWORDS)?;
        let is_inside = (1..=board.rows() as u64).contains(&row) && (1..=board.cols() as u64).contains(&col);
        let why_not = if is_inside {
            let position = (row as usize - 1) * board.stride() + col as usize - 1;
            let first = position + [1, board.stride()][direction];
            if !bits::get(board.words(), position) {
                "that cell is empty"
            } else if first >= open.len() * 64 || !bits::get(&open, first) {
                "no empty cell follows it"
            } else {
                bits::set(&mut words[direction], first);
                continue;
            }
        } else {
            "that cell is outside the board"
        };
        let keyword = KEYWORDS[direction].escape_ascii();
        return Err(Rejection::wrong(answer.fault(format!("({row}, {col}) has no {keyword} question: {why_not}"))));
    }
    let mut empty = open.clone();
    dispatch!(simd::level(), simd => {
        for (runs, words) in axes(simd, &open, board.stride()).into_iter().zip(&mut words) {
            runs.fill(words);
            update(&mut empty, words, |empty, filled| empty & !filled);
        }
    });
    match bits::ones(&empty).next() {
        Some(position) => Err(Rejection::wrong(Fault::new(format!("cell {} stays empty", board.cell_at(position))))),
        None => Ok(()),
    }
}

pub(super) static LIMITS: Limits = Limits {
    cases: None,
    side: 2..=500,
    guarantees,
    subtasks: &[at_most_nine_filled, at_most_ten_columns, |_| Ok(())],
};

fn guarantees(board: &Grid) -> Result<(), BoardError> {
    let top = (0..board.cols()).map(|col| Cell { row: 0, col });
    let left = (0..board.rows()).map(|row| Cell { row, col: 0 });
    if let Some(cell) = top.chain(left).find(|cell| !board.get(cell.row, cell.col)) {
        let cause = format!("cell {cell} is empty, but the first row and column must be all 1");
        Err(BoardError { cell, cause })
    } else if board.count() == board.rows() * board.cols() {
        Err(BoardError { cell: Cell { row: 0, col: 0 }, cause: "the board must have at least one 0".into() })
    } else {
        Ok(())
    }
}

fn at_most_nine_filled(board: &Grid) -> Result<(), BoardError> {
    let cause = || format!("subtask 1 allows nine 1s, but the board has {}", board.count());
    board.set_cells().nth(9).map_or(Ok(()), |cell| Err(BoardError { cell, cause: cause() }))
}

fn at_most_ten_columns(board: &Grid) -> Result<(), BoardError> {
    let cause = format!("subtask 2 allows 10 columns, but the board has {}", board.cols());
    if board.cols() <= 10 { Ok(()) } else { Err(BoardError { cell: Cell { row: 0, col: 10 }, cause }) }
}
