//! A MINESREV board with its regions, its matched pairs and its clicks.

use super::Solution;
use crate::format::plural;
use crate::grid::Grid;
use crate::puzzle::{Ink, Mark, Picture, Tile};

pub(super) fn draw(solution: Solution, board: &Grid, picture: &mut Picture) {
    let mines_round = |cell| board.block(cell).filter(|near| board.get(near.row, near.col)).count() as u32;
    let clicks = solution.clicks();
    let mine = Tile { ink: Ink::Solid, text: Some('*'), mark: None };
    for (index, cell) in picture.cells().enumerate() {
        let mut tile = match mines_round(cell) {
            _ if board.get(cell.row, cell.col) => mine,
            0 => Tile { ink: Ink::Group(solution.region_at(cell)), ..Tile::default() },
            count => Tile { text: char::from_digit(count, 10), ..Tile::default() },
        };
        // Every mine is a click, so marking them would only crowd the picture.
        if clicks.get(cell.row, cell.col) && tile != mine {
            let mut blanks: Vec<_> = board.block(cell).filter(|&near| mines_round(near) == 0).collect();
            blanks.sort_by_key(|&near| (solution.region_at(near), near.row != cell.row && near.col != cell.col));
            blanks.dedup_by_key(|near| solution.region_at(*near));
            tile.mark = Some(if blanks.len() == 2 { Mark::Diamond } else { Mark::Ring });
            if let [a, b] = blanks[..] {
                picture.lines.extend([(cell, a), (cell, b)]);
            }
        }
        picture.tiles[index] = tile;
    }
    picture.legend = vec![
        (mine, "mine: one click each"),
        (Tile { ink: Ink::Group(0), ..Tile::default() }, "blank region"),
        (Tile { mark: Some(Mark::Ring), ..Tile::default() }, "click"),
        (Tile { mark: Some(Mark::Diamond), ..Tile::default() }, "click that closes a matched pair of regions"),
    ];
    let (regions, pairs) = (plural(solution.regions(), "region"), plural(solution.pairs(), "matched pair"));
    picture.caption = format!("{}; {regions}, {pairs}", plural(solution.answer(), "click"));
}
