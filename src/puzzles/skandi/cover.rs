//! The chosen questions, and their text.

use std::ops::Range;

use crate::format::decimal;
use crate::grid::{Cell, Grid};
use crate::puzzle::LongAnswer;

/// The lines in an average piece of a long answer. That much text stays in the second-level cache.
const LINES_IN_PIECE: usize = 1 << 14;

/// The judge's words for across and down.
pub(super) const KEYWORDS: [&[u8; 5]; 2] = [b"DESNO", b"DOLJE"];

/// The way that a question's word runs from its filled cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Direction {
    /// To the right: `DESNO`.
    Across,
    /// Down: `DOLJE`.
    Down,
}

/// The fewest questions that fill a board. It borrows nothing, so it can outlive the solver.
#[derive(Debug, Default)]
pub(super) struct Cover {
    /// The filled cells whose across question is chosen.
    pub(super) across: Grid,
    pub(super) down: Grid,
    pub(super) size: usize,
    /// The questions that the board has, chosen or not.
    pub(super) all_questions: usize,
}

impl Cover {
    pub(super) fn reset(&mut self, rows: usize, cols: usize) {
        self.across.reset(rows, cols);
        self.down.reset(rows, cols);
        (self.size, self.all_questions) = (0, 0);
    }

    /// Each question's filled cell and direction, in row-major order, across first where a cell has both.
    pub(super) fn questions(&self) -> impl Iterator<Item = (Cell, Direction)> {
        let mut across = self.across.set_cells().map(|cell| (cell, Direction::Across)).peekable();
        let mut down = self.down.set_cells().map(|cell| (cell, Direction::Down)).peekable();
        std::iter::from_fn(move || match (across.peek(), down.peek()) {
            (Some(a), Some(d)) if d < a => down.next(),
            _ => across.next().or_else(|| down.next()),
        })
    }

    /// Appends the answer in the judge's format.
    pub(super) fn write(&self, out: &mut Vec<u8>) {
        self.write_words(0..self.across.words().len(), out);
    }

    fn write_words(&self, words: Range<usize>, out: &mut Vec<u8>) {
        if words.start == 0 {
            decimal::push(out, self.size as u64, b'\n');
        }
        let suffixes = KEYWORDS.map(|&[a, b, c, d, e]| [b' ', a, b, c, d, e, b'\n']);
        decimal::push_cells(out, [&self.across, &self.down], words, suffixes.each_ref().map(|suffix| &suffix[..]));
    }
}

impl LongAnswer for Cover {
    fn pieces(&self) -> usize {
        self.size.div_ceil(LINES_IN_PIECE).max(1)
    }

    fn write_piece(&self, piece: usize, out: &mut Vec<u8>) {
        let len = self.across.words().len();
        let words = len.div_ceil(self.pieces());
        self.write_words(len.min(piece * words)..len.min((piece + 1) * words), out);
    }
}
