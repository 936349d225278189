//! The judge's rules: for a contestant's list of questions, and for an input.

use fearless_simd::dispatch;

use super::cover::KEYWORDS;
use crate::format::{Fault, Words};
use crate::grid::bits::{self, update};
use crate::grid::sweep::axes;
use crate::grid::{Cell, Grid};
use crate::puzzle::{BoardError, Limits, Rejection};
use crate::simd;

/// The questions that an answer has asked so far.
pub(super) struct Asked<'a> {
    board: &'a Grid,
    /// The board's empty cells.
    open: Vec<u64>,
    /// The first cell of each word, across and down.
    words: [Vec<u64>; 2],
}

/// A question as a contestant wrote it. It need not exist.
#[derive(Clone, Copy)]
pub(super) struct Question {
    row: u64,
    col: u64,
    pub(super) is_down: bool,
}

impl Question {
    #[inline]
    pub(super) fn read(answer: &mut Words) -> Result<Self, Fault> {
        let (row, col) = (answer.number("a row")?, answer.number("a column")?);
        Ok(Self { row, col, is_down: answer.keyword("DESNO or DOLJE", &KEYWORDS)? == 1 })
    }

    /// Its cell, if that is on the board.
    #[inline]
    pub(super) fn cell(self, board: &Grid) -> Option<Cell> {
        let is_inside = (1..=board.rows() as u64).contains(&self.row) && (1..=board.cols() as u64).contains(&self.col);
        is_inside.then(|| Cell { row: self.row as usize - 1, col: self.col as usize - 1 })
    }
}

impl<'a> Asked<'a> {
    pub(super) fn new(board: &'a Grid) -> Self {
        let mut open = Vec::new();
        board.clear_mask(&mut open);
        Self { board, words: [vec![0; open.len()], vec![0; open.len()]], open }
    }

    /// Asks the question that `answer` gave last, or says why it does not exist.
    #[inline]
    pub(super) fn ask(&mut self, question: Question, answer: &Words) -> Result<(), Fault> {
        let (board, direction) = (self.board, usize::from(question.is_down));
        let why_not = if let Some(Cell { row, col }) = question.cell(board) {
            let position = row * board.stride() + col;
            let first = position + [1, board.stride()][direction];
            if !bits::get(board.words(), position) {
                "that cell is empty"
            } else if first >= self.open.len() * 64 || !bits::get(&self.open, first) {
                "no empty cell follows it"
            } else {
                bits::set(&mut self.words[direction], first);
                return Ok(());
            }
        } else {
            "that cell is outside the board"
        };
        let (Question { row, col, .. }, keyword) = (question, KEYWORDS[direction].escape_ascii());
        Err(answer.fault(format!("({row}, {col}) has no {keyword} question: {why_not}")))
    }

    /// Checks that the words fill the board.
    pub(super) fn finish(mut self) -> Result<(), Fault> {
        let mut empty = self.open.clone();
        dispatch!(simd::level(), simd => {
            for (runs, words) in axes(simd, &self.open, self.board.stride()).into_iter().zip(&mut self.words) {
                runs.fill(words);
                update(&mut empty, words, |empty, filled| empty & !filled);
            }
        });
        let first = bits::ones(&empty).next().map(|position| self.board.cell_at(position));
        first.map_or(Ok(()), |cell| Err(Fault::new(format!("cell {cell} stays empty"))))
    }
}

/// Reads `size` questions, and checks that they exist and fill the board.
pub(super) fn check_questions(board: &Grid, size: usize, answer: &mut Words) -> Result<(), Rejection> {
    let mut asked = Asked::new(board);
    for _ in 0..size {
        asked.ask(Question::read(answer)?, answer).map_err(Rejection::wrong)?;
    }
    asked.finish().map_err(Rejection::wrong)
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
