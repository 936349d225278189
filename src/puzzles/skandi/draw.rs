//! A Skandi board with its chosen questions and the words that they fill.

use super::Direction;
use super::cover::Cover;
use crate::format::plural;
use crate::grid::{Cell, Grid};
use crate::puzzle::{Ink, Mark, Picture, Tile};

const ACROSS: Tile = Tile { ink: Ink::Group(0), text: Some('─'), mark: None };
const DOWN: Tile = Tile { ink: Ink::Group(1), text: Some('│'), mark: None };
const BOTH: Tile = Tile { ink: Ink::Group(2), text: Some('┼'), mark: None };

pub(super) fn draw(solution: &Cover, board: &Grid, picture: &mut Picture) {
    let filled = |mark| Tile { ink: Ink::Solid, text: None, mark };
    for (index, Cell { row, col }) in picture.cells().enumerate().filter(|(_, cell)| board.get(cell.row, cell.col)) {
        picture.tiles[index] = filled(match (solution.across.get(row, col), solution.down.get(row, col)) {
            (true, true) => Some(Mark::RightAndDown),
            (true, false) => Some(Mark::Right),
            (false, true) => Some(Mark::Down),
            (false, false) => None,
        });
    }
    for (Cell { row, col }, direction) in solution.questions() {
        let (down, right, word) = if direction == Direction::Across { (0, 1, ACROSS) } else { (1, 0, DOWN) };
        let cells = (1..).map(|step| Cell { row: row + down * step, col: col + right * step });
        let is_empty =
            |cell: &Cell| cell.row < board.rows() && cell.col < board.cols() && !board.get(cell.row, cell.col);
        for cell in cells.take_while(is_empty) {
            if let Some(tile) = picture.tile(cell) {
                *tile = if tile.ink == Ink::Plain { word } else { BOTH };
            }
        }
    }
    picture.legend = vec![
        (filled(None), "filled cell"),
        (filled(Some(Mark::Right)), "chosen question, DESNO"),
        (filled(Some(Mark::Down)), "chosen question, DOLJE"),
        (ACROSS, "across word"),
        (DOWN, "down word"),
        (BOTH, "both"),
    ];
    picture.caption = format!("{} of {}", solution.size, plural(solution.all_questions, "question"));
}
