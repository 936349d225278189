//! Making a failing input small: fewer boards, then fewer rows and columns, then plainer cells.

use std::ops::Range;
use std::time::Instant;

use crate::grid::Grid;
use crate::judge::Error;
use crate::puzzle::{Limits, Puzzle};
use crate::puzzles::patterns::image;

/// Says whether the solution still fails on these boards.
type Fails<'a> = &'a mut dyn FnMut(&[Grid]) -> Result<bool, Error>;

/// Offers ever simpler inputs to `fails`, until none fails or the deadline passes. The last that failed is the result.
pub(super) fn shrink(
    boards: Vec<Grid>,
    puzzle: &dyn Puzzle,
    limits: &Limits,
    deadline: Instant,
    fails: Fails,
) -> Result<(), Error> {
    let mut shrinker = Shrinker { boards, puzzle, limits, deadline, fails };
    if shrinker.boards.len() > 1 {
        shrinker.drop_boards()?;
    }
    (0..shrinker.boards.len()).try_for_each(|index| shrinker.shrink_board(index))
}

struct Shrinker<'a, 'b> {
    /// The smallest input that is known to fail.
    boards: Vec<Grid>,
    puzzle: &'a dyn Puzzle,
    limits: &'a Limits,
    deadline: Instant,
    fails: Fails<'b>,
}

/// `len / 2`, `len / 4` and so on down to 1, rounded up.
fn halves(len: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(len), |&len| (len > 1).then_some(len.div_ceil(2))).skip(1)
}

impl Shrinker<'_, '_> {
    fn is_late(&self) -> bool {
        Instant::now() >= self.deadline
    }

    fn offer(&mut self, boards: Vec<Grid>) -> Result<bool, Error> {
        let fails = !self.is_late() && boards != self.boards && (self.fails)(&boards)?;
        if fails {
            self.boards = boards;
        }
        Ok(fails)
    }

    /// Offers a new board in the place of one.
    fn offer_board(&mut self, index: usize, board: Grid) -> Result<bool, Error> {
        let Some(board) = self.made_valid(board) else { return Ok(false) };
        self.offer([&self.boards[..index], &[board], &self.boards[index + 1..]].concat())
    }

    fn made_valid(&self, mut board: Grid) -> Option<Grid> {
        self.puzzle.conform(&mut board);
        let fits = self.limits.side.contains(&board.rows()) && self.limits.side.contains(&board.cols());
        (fits && (self.limits.guarantees)(&board).is_ok()).then_some(board)
    }

    fn drop_boards(&mut self) -> Result<(), Error> {
        let mut by_size = self.boards.clone();
        by_size.sort_by_key(|board| board.rows() * board.cols());
        for board in by_size {
            if self.offer(vec![board])? {
                return Ok(());
            }
        }
        // The solution carries something over from one case to the next.
        for width in halves(self.boards.len()) {
            let mut start = 0;
            while start + width <= self.boards.len() && width < self.boards.len() {
                let others = [&self.boards[..start], &self.boards[start + width..]].concat();
                start += if self.offer(others)? { 0 } else { width };
            }
        }
        // It may be only the state of a random generator, and then some image of a board fails alone.
        for board in self.boards.clone().iter().rev() {
            for symmetry in 1..8 {
                if let Some(image) = self.made_valid(image(board, symmetry))
                    && self.offer(vec![image])?
                {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    fn shrink_board(&mut self, index: usize) -> Result<(), Error> {
        let area = |this: &Self| this.boards[index].rows() * this.boards[index].cols();
        // Cells that do not matter often stand in the way of a cut, so painting and cutting take turns.
        loop {
            self.cut(index)?;
            let before = area(self);
            for is_set in [true, false] {
                self.paint(index, is_set)?;
                self.cut(index)?;
            }
            if area(self) == before {
                return Ok(());
            }
        }
    }

    /// Removes bands of rows, and of columns.
    fn cut(&mut self, index: usize) -> Result<(), Error> {
        for width in halves(self.boards[index].rows().max(self.boards[index].cols())) {
            for is_rows in [true, false] {
                let len = |board: &Grid| if is_rows { board.rows() } else { board.cols() };
                // From the far end, where a cut moves no other cell.
                let mut end = len(&self.boards[index]);
                while end >= width && len(&self.boards[index]) > width && !self.is_late() {
                    let (rows, cols) = if is_rows { (end - width..end, 0..0) } else { (0..0, end - width..end) };
                    self.offer_board(index, without(&self.boards[index], rows, cols))?;
                    end -= width;
                }
            }
        }
        Ok(())
    }

    /// Sets or clears whole squares of cells.
    fn paint(&mut self, index: usize, is_set: bool) -> Result<(), Error> {
        let (rows, cols) = (self.boards[index].rows(), self.boards[index].cols());
        for side in halves(2 * rows.max(cols)) {
            for (top, left) in (0..rows).step_by(side).flat_map(|top| (0..cols).step_by(side).map(move |it| (top, it)))
            {
                let square =
                    (top..rows.min(top + side)).flat_map(|row| (left..cols.min(left + side)).map(move |it| (row, it)));
                if !self.is_late() && square.clone().any(|(row, col)| self.boards[index].get(row, col) != is_set) {
                    let mut board = self.boards[index].clone();
                    square.for_each(|(row, col)| board.set(row, col, is_set));
                    self.offer_board(index, board)?;
                }
            }
        }
        Ok(())
    }
}

fn without(board: &Grid, rows: Range<usize>, cols: Range<usize>) -> Grid {
    let skip = |at: usize, gap: &Range<usize>| if at < gap.start { at } else { at + gap.len() };
    let (new_rows, new_cols) = (board.rows() - rows.len(), board.cols() - cols.len());
    Grid::from_fn(new_rows, new_cols, |row, col| board.get(skip(row, &rows), skip(col, &cols)))
}
