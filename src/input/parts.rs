//! Parsing the *parts* of a large text file side by side.
//!
//! A part is a range of bytes, and owns the cases that start in it. Its worker guesses where the first of those
//! starts, and reads from there as if it were a file of its own. Then it waits for the bookmark of the part before.
//! If that points at the guess, only the numbers of lines and cases need to be fixed. If not, or if there was a
//! fault, the worker reads its cases again from the bookmark. So the result is always that of reading in order.

use std::ops::Range;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use super::chunk::Site;
use super::text::Cursor;
use super::{Chunk, Syntax};
use crate::format::{Boards, Bookmark, Fault, Scanner};

/// What one part tells the next: where the reading stands, and the fault that has ended it.
type Progress = (Bookmark, Option<Fault>);

/// What all parts of a file share.
struct Whole {
    file: Cursor,
    syntax: Syntax,
    /// After the first board, which was read in order and has settled the count and the alphabet.
    first: Bookmark,
}

/// The parts that have not been handed out.
pub(super) struct Parts {
    whole: Arc<Whole>,
    next: u64,
    part_len: u64,
    before: Receiver<Progress>,
}

pub(super) struct Part {
    whole: Arc<Whole>,
    /// The last part has no end, in case the file has grown.
    bytes: Range<u64>,
    before: Receiver<Progress>,
    after: SyncSender<Progress>,
}

impl Parts {
    /// The digests are right if `part_len` is a multiple of [`BLOCK`](crate::digest::BLOCK).
    pub(super) fn new(cursor: &Cursor, first: Bookmark, part_len: u64, syntax: &Syntax) -> Self {
        let (start, before) = sync_channel(1);
        let _ = start.send((first, None));
        let whole = Whole { file: cursor.part(0..0), syntax: syntax.clone(), first };
        Self { whole: whole.into(), next: 0, part_len, before }
    }

    /// Gives `chunk` the next part, and says whether another follows.
    pub(super) fn take(&mut self, chunk: &mut Chunk) -> bool {
        let (start, (after, next)) = (self.next, sync_channel(1));
        self.next += self.part_len;
        let has_more = self.next < self.whole.file.len;
        let (bytes, before) =
            (start..if has_more { self.next } else { u64::MAX }, std::mem::replace(&mut self.before, next));
        chunk.part = Some(Part { whole: self.whole.clone(), bytes, before, after });
        has_more
    }
}

impl Part {
    pub(super) fn parse(self, chunk: &mut Chunk) {
        let guess = self.read_from_guess(chunk);
        // The sender is dropped if its worker panics or gives up, so this wait ends.
        let stopped = || (self.whole.first, Some(Fault::new("the reading of an earlier part stopped")));
        let (before, fault) = self.before.recv().unwrap_or_else(|_| stopped());
        let mut shift = None;
        let (after, fault) = match (guess, fault) {
            (_, Some(fault)) | (Err(fault), None) => {
                chunk.len = 0;
                (before, Some(fault))
            }
            _ if before.is_at_end || before.offset > self.bytes.end => {
                chunk.len = 0;
                (before, None)
            }
            (Ok(Some((start, read))), None) if start == before.offset && fits_count(&before, &read) => {
                shift = Some(before);
                (
                    Bookmark {
                        line: before.line + read.line,
                        cases: before.cases + read.cases,
                        count: before.count,
                        ..read
                    },
                    None,
                )
            }
            _ => {
                let mut boards = self.open(before.offset..before.offset, chunk);
                let after = self.read(&mut boards, &before, chunk);
                (after, chunk.end.take().and_then(Result::err))
            }
        };
        let _ = self.after.send((after, fault.clone()));

        for item in &mut chunk.items[..chunk.len] {
            if let (Some(before), Site::Text(origin)) = (&shift, item.site) {
                (item.number, item.site) = (before.cases + item.number, Site::Text(origin.below(before.line)));
            }
        }
        chunk.puzzle = after.alphabet.map(|alphabet| self.whole.syntax.puzzle_of(alphabet));
        (chunk.next_case, chunk.bytes) = (after.cases + 1, after.offset - before.offset);
        // A good end is left to the last part, so that every part's digest is counted.
        chunk.end = fault.map(Err).or((self.bytes.end == u64::MAX).then_some(Ok(())));
    }

    /// Hashes the part and reads its cases, counting lines and cases from 0. If they have no fault, returns where they
    /// start and end. Fails only if the part cannot be hashed.
    fn read_from_guess(&self, chunk: &mut Chunk) -> Result<Option<(u64, Bookmark)>, Fault> {
        let Whole { first, .. } = *self.whole;
        let mut boards = self.open(self.bytes.clone(), chunk);
        let unknown = Bookmark { line: 0, cases: 0, count: None, ..first };
        boards.resume(&unknown);
        let found = boards.skip_rows(first.offset, self.bytes.end);
        let (start, read) = (boards.offset(), self.read(&mut boards, &unknown, chunk));
        chunk.digest = boards.scanner().source.digest()?;
        Ok((found.is_ok() && !matches!(chunk.end, Some(Err(_)))).then_some((start, read)))
    }

    fn open(&self, hashed: Range<u64>, chunk: &mut Chunk) -> Boards<Cursor> {
        let (start, cursor) = (hashed.start, self.whole.file.part(hashed));
        Boards::new(Scanner::new(cursor, std::mem::take(&mut chunk.window), start), self.whole.syntax.alphabets())
    }

    fn read(&self, boards: &mut Boards<Cursor>, from: &Bookmark, chunk: &mut Chunk) -> Bookmark {
        boards.resume(from);
        chunk.read_boards(boards, &self.whole.syntax, usize::MAX, self.bytes.end);
        chunk.window = boards.scanner().take_buffer();
        boards.bookmark()
    }
}

/// Whether the file's count of cases allows those that were `read` without knowing it.
fn fits_count(before: &Bookmark, read: &Bookmark) -> bool {
    let cases = before.cases + read.cases;
    before.count.is_none_or(|count| if read.is_at_end { cases == count } else { cases <= count })
}
