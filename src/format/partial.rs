//! Reading without all of the text: a pipe that has not sent it yet, or one part of a file among several threads.

use std::io::Read;

use super::boards::{Boards, Stage, State};
use super::line::Line;
use super::scanner::WINDOW;
use super::{Fault, Origin};
use crate::grid::Grid;

/// Where a reader stands after a board of a file that is no pipe: all that another reader needs to go on from there.
#[derive(Clone, Copy)]
pub(crate) struct Bookmark {
    pub(crate) offset: u64,
    pub(crate) line: u64,
    pub(crate) cases: u64,
    pub(crate) count: Option<u64>,
    pub(crate) alphabet: Option<usize>,
    pub(crate) is_at_end: bool,
}

impl<R: Read> Boards<R> {
    /// Takes a `step`, unless it would have to wait for a pipe. Then the reader stays where it was.
    pub(super) fn if_in_view<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if !self.rows.scanner.is_pipe {
            return Some(step(self));
        }
        let (before, pause) = (self.state, self.rows.scanner.pause());
        let result = step(self);
        if self.rows.scanner.resume(pause) {
            return Some(result);
        }
        self.state = before;
        None
    }

    /// Like [`read`](Self::read), if that need not wait for a pipe.
    pub(crate) fn read_without_waiting(&mut self, board: &mut Grid) -> Option<Result<Option<Origin>, Fault>> {
        self.if_in_view(|it| it.read(board))
    }

    pub(crate) fn bookmark(&self) -> Bookmark {
        let (State { count, cases, .. }, line) = (self.state, self.rows.scanner.line);
        Bookmark { offset: self.offset(), line, cases, count, alphabet: self.alphabet(), is_at_end: self.is_finished() }
    }

    /// Goes on as the reader at `mark` would. The scanner stays where it is.
    pub(crate) fn resume(&mut self, mark: &Bookmark) {
        let stage = if mark.is_at_end { Stage::End } else { Stage::Between };
        self.state = State { stage, count: mark.count, cases: mark.cases, ..self.state };
        (self.rows.scanner.line, self.rows.alphabet) = (mark.line, mark.alphabet);
    }

    /// Passes the rest of this line and the rows after it: at least to the offset `least`, and no line that starts after
    /// `most`. In a well-formed file a board's titles or its size come next, unless that size reads as a row.
    pub(crate) fn skip_rows(&mut self, least: u64, most: u64) -> Result<(), Fault> {
        const ENOUGH: usize = 12;
        let mut is_cut = true;
        while let Some(line) = self.rows.peek()? {
            let (len, start) = (line.text.len(), Line { text: &line.text[..line.text.len().min(ENOUGH)], ..line });
            if !is_cut && start.row().is_none() && !line.is_filler() && self.offset() >= least || self.offset() > most {
                break;
            }
            is_cut = len == WINDOW;
            self.rows.scanner.end_line(len)?;
        }
        Ok(())
    }
}
