//! Reading without all of the text: a pipe that has not sent it yet, or one part of a file among several threads.

use std::io::Read;

use super::boards::State;
use super::{Boards, Fault, Line, Origin, WINDOW};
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
    pub(super) fn if_in_view<T>(
        &mut self,
        step: impl FnOnce(&mut Self) -> Result<T, Fault>,
    ) -> Result<Option<T>, Fault> {
        let before = (self.state, self.scanner.start, self.scanner.line);
        let was_paused = std::mem::replace(&mut self.scanner.is_paused, self.scanner.is_pipe);
        let result = step(self);
        self.scanner.is_paused = was_paused;
        // Only a failure to read has no place, and a paused pipe is not read, so it fails only for want of text.
        if self.scanner.is_pipe && matches!(result, Err(Fault { place: None, .. })) {
            (self.state, self.scanner.start, self.scanner.line) = before;
            return Ok(None);
        }
        result.map(Some)
    }

    /// Like [`read`](Self::read), if that need not wait for a pipe.
    pub(crate) fn read_without_waiting(&mut self, board: &mut Grid) -> Option<Result<Option<Origin>, Fault>> {
        self.if_in_view(|it| it.read(board)).transpose()
    }

    pub(crate) fn bookmark(&self) -> Bookmark {
        let State { cases, count, alphabet, is_finished: is_at_end, .. } = self.state;
        Bookmark { offset: self.scanner.offset(), line: self.scanner.line, cases, count, alphabet, is_at_end }
    }

    /// Goes on as the reader at `mark` would. The scanner stays where it is.
    pub(crate) fn resume(&mut self, mark: &Bookmark) {
        let Bookmark { line, cases, count, alphabet, is_at_end: is_finished, .. } = *mark;
        (self.state, self.scanner.line) = (State { cases, count, alphabet, is_finished, ..self.state }, line);
    }

    /// Passes the rest of this line and the rows after it: at least to the offset `least`, and no line that starts after
    /// `most`. In a well-formed file a board's titles or its size come next, unless that size reads as a row.
    pub(crate) fn skip_rows(&mut self, least: u64, most: u64) -> Result<(), Fault> {
        const ENOUGH: usize = 12;
        let mut is_cut = true;
        while let Some(range) = self.scanner.line_at(0)? {
            let (len, offset, line) = (range.end, self.scanner.offset(), self.line(range));
            let start = Line { text: &line.text[..len.min(ENOUGH)], ..line };
            if !is_cut && start.row().is_none() && !line.is_filler() && offset >= least || offset > most {
                break;
            }
            is_cut = len == WINDOW;
            self.scanner.end_line(len)?;
        }
        Ok(())
    }
}
