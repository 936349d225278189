//! Finding one case of an input, and drawing it.

use std::io::Read;
use std::ops::{ControlFlow, Range};

use crate::format::{Fault, Words, plural};
use crate::grid::Grid;
use crate::input::{self, Syntax};
use crate::puzzle::{Picture, Puzzle, why_wrong};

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

/// Why a case cannot be drawn.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DrawError {
    /// The input is at fault.
    #[error(transparent)]
    Input(#[from] Fault),
    /// The answer file could not be read at all.
    #[error("the answer {0}")]
    Answer(Fault),
    /// The case wanted, and the number that the input has.
    #[error("there is no case {0}: the file has {cases}", cases = plural(.1, "case"))]
    NoSuchCase(u64, u64),
    /// No wanted cell is on the board, which has these rows and columns.
    #[error("the crop lies outside the board, which is {0}×{1}")]
    Outside(usize, usize),
    /// The part is too large to show.
    #[error("{}×{} cells are too large to draw, as the limit is {}×{}", size.0, size.1, largest.0, largest.1)]
    TooLarge {
        /// The rows and columns of the part.
        size: (usize, usize),
        /// The most that can be shown.
        largest: (usize, usize),
    },
}

/// Draws one case of an input with its solution, or with someone else's `answer` and the faults in it.
/// The whole board is solved, however little is drawn.
///
/// # Errors
///
/// If the input has a fault up to that case, or lacks the part that is wanted.
pub fn draw(
    input: impl Read,
    syntax: &Syntax,
    drawing: &Drawing,
    mut answer: Option<Words>,
) -> Result<Picture, DrawError> {
    let (mut cases, mut found, mut is_last) = (0, None, true);
    let has_answer = answer.is_some();
    input::for_each_board(input, syntax, |puzzle, board, origin| {
        cases += 1;
        if cases > drawing.case {
            is_last = false;
        } else if cases == drawing.case {
            found = Some((puzzle, board.clone(), origin));
        } else if let Some(answer) = &mut answer {
            // The answers to earlier cases are read into a picture of no cells.
            read_answer(puzzle, board, answer, &mut Picture::new(0..0, 0..0));
        }
        // Only the last case's answer must be followed by nothing, so one more case is looked for.
        let is_done = cases == drawing.case + u64::from(has_answer);
        Ok(if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    let (puzzle, board, origin) = found.ok_or(DrawError::NoSuchCase(drawing.case, cases))?;
    let mut picture = blank_picture(&board, drawing)?;
    let mut solver = puzzle.solver();
    let optimum = solver.solve(&board).map_err(|error| error.placed(origin))?.answer;
    if !(has_answer && puzzle.has_list()) {
        solver.draw(&board, &mut picture);
    }
    if let Some(mut answer) = answer {
        let count = read_answer(puzzle, &board, &mut answer, &mut picture);
        picture.faults.splice(..0, count.and_then(|count| why_wrong(count, optimum)));
        if is_last && picture.faults.is_empty() {
            picture.faults.extend(answer.end().err().map(|fault| fault.to_string()));
        }
        if let Some(fault) = answer.take_failure() {
            return Err(DrawError::Answer(fault));
        }
        let verdict = if picture.faults.is_empty() { "the answer is optimal" } else { "the answer is wrong" };
        picture.caption += &format!("{}{verdict}", if picture.caption.is_empty() { "" } else { "; " });
    }
    picture.caption = format!("{} {}×{}: {}", puzzle.name(), board.rows(), board.cols(), picture.caption);
    let Picture { rows, cols, caption, .. } = &mut picture;
    if (rows.len(), cols.len()) != (board.rows(), board.cols()) {
        *caption += &format!(" (rows {}–{}, columns {}–{})", rows.start + 1, rows.end, cols.start + 1, cols.end);
    }
    Ok(picture)
}

fn blank_picture(board: &Grid, drawing: &Drawing) -> Result<Picture, DrawError> {
    let within = |range: &Range<usize>, len: usize| range.start..range.end.min(len);
    let (rows, cols) = (within(&drawing.rows, board.rows()), within(&drawing.cols, board.cols()));
    let (size, largest) = ((rows.len(), cols.len()), drawing.largest);
    if rows.is_empty() || cols.is_empty() {
        Err(DrawError::Outside(board.rows(), board.cols()))
    } else if size.0 > largest.0 || size.1 > largest.1 {
        Err(DrawError::TooLarge { size, largest })
    } else {
        Ok(Picture::new(rows, cols))
    }
}

/// Draws the answer to one case, and returns its count if it has one.
fn read_answer(puzzle: &dyn Puzzle, board: &Grid, answer: &mut Words, picture: &mut Picture) -> Option<u64> {
    let count = answer.number("a count").inspect_err(|fault| picture.add_fault(fault)).ok();
    puzzle.draw_list(board, count.unwrap_or(0), answer, picture);
    count
}
