//! Finding one case of an input, and drawing it.

use std::io::Read;
use std::ops::Range;

use crate::format::{Fault, Reader, plural};
use crate::grid::Grid;
use crate::puzzle::{self, Picture, Puzzle};

/// Which part of an input to draw.
#[derive(Clone, Debug)]
pub struct Drawing {
    /// The case, from 1.
    pub case: u64,
    /// The rows, from 0. The range may go past the board.
    pub rows: Range<usize>,
    /// The columns, from 0. The range may go past the board.
    pub cols: Range<usize>,
    /// The most rows and columns that can be shown.
    pub largest: (usize, usize),
}

/// Solves one case of an input and draws it. The whole board is solved, however little is drawn.
pub fn draw(input: impl Read, puzzles: &[&dyn Puzzle], drawing: &Drawing) -> Result<Picture, Fault> {
    let mut reader = Reader::new(input, puzzle::alphabets(puzzles));
    let (mut board, mut cases) = (Grid::default(), 0);
    let origin = loop {
        let missing =
            || Fault::new(format!("there is no case {}: the file has {}", drawing.case, plural(cases, "case")));
        let origin = reader.read(&mut board)?.ok_or_else(missing)?;
        cases += 1;
        if cases == drawing.case {
            break origin;
        }
    };
    let size = format!("{}×{}", board.rows(), board.cols());
    let within = |range: &Range<usize>, len: usize| range.start..range.end.min(len);
    let (rows, cols) = (within(&drawing.rows, board.rows()), within(&drawing.cols, board.cols()));
    let (most_rows, most_cols) = drawing.largest;
    if rows.is_empty() || cols.is_empty() {
        return Err(Fault::new(format!("the crop lies outside the board, which is {size}")));
    } else if rows.len() > most_rows || cols.len() > most_cols {
        return Err(Fault::new(format!(
            "{}×{} cells are too large to draw, as the limit is {most_rows}×{most_cols}; \
             choose a part, such as --crop 1-{},1-{}",
            rows.len(),
            cols.len(),
            board.rows().min(40),
            board.cols().min(40),
        )));
    }
    let puzzle = puzzles[reader.alphabet().unwrap_or(0)];
    let mut solver = puzzle.solver();
    solver.solve(&board).map_err(|error| error.placed(origin))?;
    let mut picture = Picture::new(rows.clone(), cols.clone());
    solver.draw(&board, &mut picture);
    picture.caption = format!("{} {size}: {}", puzzle.name(), picture.caption);
    if (rows.len(), cols.len()) != (board.rows(), board.cols()) {
        picture.caption += &format!(" (rows {}–{}, columns {}–{})", rows.start + 1, rows.end, cols.start + 1, cols.end);
    }
    Ok(picture)
}
