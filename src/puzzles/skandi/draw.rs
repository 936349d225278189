//! A Skandi board with its chosen questions and the words that they fill.

use super::Direction;
use super::check::{Asked, Question};
use super::cover::Cover;
use crate::format::{Words, plural};
use crate::grid::{Cell, Grid};
use crate::puzzle::{Ink, Mark, Picture, Tile};

const FILLED: Tile = Tile { ink: Ink::Solid, text: None, mark: None };
const ACROSS: Tile = Tile { ink: Ink::Group(0), text: Some('─'), mark: None };
const DOWN: Tile = Tile { ink: Ink::Group(1), text: Some('│'), mark: None };
const BOTH: Tile = Tile { ink: Ink::Group(2), text: Some('┼'), mark: None };
const MISSED: Tile = Tile { ink: Ink::Fault, text: Some('?'), mark: None };

pub(super) fn draw(solution: &Cover, board: &Grid, picture: &mut Picture) {
    draw_board(board, picture);
    for (cell, direction) in solution.questions() {
        draw_question(board, cell, direction != Direction::Across, picture);
    }
    picture.caption = format!("{} of {}", solution.size, plural(solution.all_questions, "question"));
}

/// Draws someone else's questions, the ones that do not exist, and the cells that stay empty.
pub(super) fn draw_list(board: &Grid, size: u64, answer: &mut Words, picture: &mut Picture) {
    draw_board(board, picture);
    let (mut asked, mut false_questions, mut count) = (Asked::new(board), Vec::new(), 0);
    while count < size {
        let Ok(question) = Question::read(answer).inspect_err(|fault| picture.add_fault(fault)) else { break };
        let cell = question.cell(board);
        match asked.ask(question, answer) {
            Ok(()) => cell.into_iter().for_each(|cell| draw_question(board, cell, question.is_down, picture)),
            Err(fault) => {
                picture.add_fault(fault);
                false_questions.extend(cell.map(|cell| (cell, question.is_down)));
            }
        }
        count += 1;
    }
    if let Err(fault) = asked.finish() {
        picture.add_fault(fault);
        picture.tiles.iter_mut().filter(|tile| tile.ink == Ink::Plain).for_each(|tile| *tile = MISSED);
        picture.legend.push((MISSED, "cell that stays empty"));
    }
    for &(cell, is_down) in &false_questions {
        if let Some(tile) = picture.tile(cell) {
            *tile = Tile { ink: Ink::Fault, text: None, mark: Some(add_arrow(tile.mark, is_down)) };
        }
    }
    if !false_questions.is_empty() {
        picture.legend.push((Tile { ink: Ink::Fault, text: None, mark: Some(Mark::Right) }, "no such question"));
    }
    picture.caption = format!("{} listed", plural(count, "question"));
}

fn draw_board(board: &Grid, picture: &mut Picture) {
    for (index, _) in picture.cells().enumerate().filter(|(_, cell)| board.get(cell.row, cell.col)) {
        picture.tiles[index] = FILLED;
    }
    picture.legend = vec![
        (FILLED, "filled cell"),
        (Tile { mark: Some(Mark::Right), ..FILLED }, "chosen question, DESNO"),
        (Tile { mark: Some(Mark::Down), ..FILLED }, "chosen question, DOLJE"),
        (ACROSS, "across word"),
        (DOWN, "down word"),
        (BOTH, "both"),
    ];
}

fn draw_question(board: &Grid, Cell { row, col }: Cell, is_down: bool, picture: &mut Picture) {
    if let Some(tile) = picture.tile(Cell { row, col }) {
        tile.mark = Some(add_arrow(tile.mark, is_down));
    }
    let (down, right, word) = if is_down { (1, 0, DOWN) } else { (0, 1, ACROSS) };
    let cells = (1..).map(|step| Cell { row: row + down * step, col: col + right * step });
    let is_empty = |cell: &Cell| cell.row < board.rows() && cell.col < board.cols() && !board.get(cell.row, cell.col);
    for cell in cells.take_while(is_empty) {
        if let Some(tile) = picture.tile(cell) {
            *tile = if tile.ink == Ink::Plain || *tile == word { word } else { BOTH };
        }
    }
}

fn add_arrow(mark: Option<Mark>, is_down: bool) -> Mark {
    let arrow = if is_down { Mark::Down } else { Mark::Right };
    if mark.is_none_or(|mark| mark == arrow) { arrow } else { Mark::RightAndDown }
}
