//! The cases that one worker reads at a time.

use std::io::Read;

use super::Syntax;
use super::giant::Strips;
use super::jsonl::Records;
use super::parts::Part;
use crate::clock::Stopwatch;
use crate::format::{Boards, Fault, Origin, Place};
use crate::grid::Grid;
use crate::puzzle::BoardError;

/// A chunk ends at about this much text, or this many cases: enough to make the hand-over cheap.
pub(super) const CHUNK_BYTES: u64 = 1 << 19;
pub(super) const CHUNK_CASES: usize = 2048;

/// One case.
#[derive(Default)]
pub(crate) struct Item {
    /// Its number in the file, from 1.
    pub(crate) number: u64,
    /// The index of its puzzle in the [`Syntax`].
    pub(crate) puzzle: usize,
    pub(crate) board: Grid,
    /// The time that turning text into the board took. Waiting for the source is left out.
    pub(crate) parse_ns: u64,
    /// Why a JSON Lines record has no board. Such a record fails alone.
    pub(crate) fault: Option<Fault>,
    pub(super) id: String,
    /// A record's id as it was written, or nothing.
    pub(super) json_id: String,
    pub(super) site: Site,
    /// The syntax that chose the puzzle from the board's symbols, unless a record named it.
    pub(super) chosen_by: Option<Syntax>,
}

/// Where a case stands in its file.
#[derive(Clone, Copy)]
pub(super) enum Site {
    Text(Origin),
    /// A record's line.
    Record(u64),
}

impl Default for Site {
    fn default() -> Self {
        Self::Record(0)
    }
}

impl Item {
    /// The record's id as text, or else the board's title, or nothing.
    pub(crate) fn id(&self) -> &str {
        &self.id
    }

    /// Places an error with the board in its file.
    pub(crate) fn place(&self, mut error: BoardError) -> Fault {
        error.cause.extend(self.chosen_by.as_ref().and_then(|syntax| syntax.advice_on_puzzle(self.puzzle)));
        match self.site {
            Site::Text(origin) => error.placed(origin),
            Site::Record(line) => Fault::at(Place { line, column: 1 }, error),
        }
    }

    #[inline]
    pub(super) fn set_text_case(&mut self, number: u64, origin: Origin, title: &[u8]) {
        (self.number, self.site, self.fault) = (number, Site::Text(origin), None);
        self.id.clear();
        self.json_id.clear();
        if !title.is_empty() {
            self.id.push_str(&String::from_utf8_lossy(title));
        }
    }

    /// Threads share the syntax, so it is cloned only if it has changed.
    pub(super) fn choose_puzzle(&mut self, puzzle: usize, syntax: &Syntax) {
        self.puzzle = puzzle;
        if !self.chosen_by.as_ref().is_some_and(|old| old.is_same(syntax)) {
            self.chosen_by = Some(syntax.clone());
        }
    }
}

/// Some consecutive cases of one file. It keeps its memory from one use to the next.
#[derive(Default)]
pub(crate) struct Chunk {
    /// How the file ended, if it ended here or before. A fault belongs to case `next_case`.
    pub(crate) end: Option<Result<(), Fault>>,
    /// The number of the case after these.
    pub(crate) next_case: u64,
    /// The bytes of text that the cases took.
    pub(crate) bytes: u64,
    /// The digests of a plain file's chunks add up to the file's, with wrapping, if it ended well.
    pub(crate) digest: u64,
    /// The index of the file's puzzle, if it has one and that is known.
    pub(crate) puzzle: Option<usize>,
    /// The cases, and then spare ones.
    pub(super) items: Vec<Item>,
    pub(super) len: usize,
    /// A scanner's buffer, between uses.
    pub(super) window: Vec<u8>,
    /// The part of a text file that is still to be parsed.
    pub(super) part: Option<Part>,
    /// The strip of a giant board that is still to be packed.
    pub(super) strip: Option<Box<Strips>>,
    /// The JSON Lines that are still to be parsed.
    pub(super) records: Records,
}

impl Chunk {
    /// Does the share of reading that need not wait for its turn. It must follow each
    /// [`Source::take`](super::Source::take).
    pub(crate) fn parse(&mut self) {
        match (self.part.take(), self.strip.take()) {
            (Some(part), _) => part.parse(self),
            (_, Some(strip)) => strip.parse(self),
            _ => self.records.parse(&mut self.items[..self.len]),
        }
    }

    pub(crate) fn items(&self) -> &[Item] {
        &self.items[..self.len]
    }

    /// The bytes of memory that the chunk holds on to.
    pub(crate) fn capacity(&self) -> usize {
        let held = |item: &Item| item.board.capacity() + item.id.capacity() + item.json_id.capacity();
        let items = self.items.capacity() * size_of::<Item>() + self.items.iter().map(held).sum::<usize>();
        items + self.window.capacity() + self.records.capacity()
    }

    /// The item after the last, which [`len`](Self::len) does not count yet.
    pub(super) fn spare_item(&mut self) -> &mut Item {
        if self.items.len() == self.len {
            self.items.push(Item::default());
        }
        &mut self.items[self.len]
    }

    /// Takes the next boards of a text file: at most `most`, and none that starts after the offset `stop`.
    /// A pipe is waited for only while there is no case in hand.
    pub(super) fn read_boards<R: Read>(&mut self, boards: &mut Boards<R>, syntax: &Syntax, most: usize, stop: u64) {
        let (start, is_pipe, mut watch) = (boards.offset(), boards.scanner().is_pipe, Stopwatch::start());
        (self.len, self.end, boards.scanner().waited_ns) = (0, None, 0);
        while self.end.is_none() && self.len < most && boards.offset() <= stop {
            let may_wait = !is_pipe || self.len == 0;
            let item = self.spare_item();
            let read = if may_wait {
                Some(boards.read(&mut item.board))
            } else {
                boards.read_without_waiting(&mut item.board)
            };
            match read {
                Some(Ok(Some(origin))) => {
                    item.set_text_case(boards.cases(), origin, boards.title());
                    item.choose_puzzle(syntax.puzzle_of(boards.alphabet().unwrap_or(0)), syntax);
                    item.parse_ns = watch.lap().saturating_sub(std::mem::take(&mut boards.scanner().waited_ns));
                    (self.len, self.end) = (self.len + 1, boards.is_finished().then_some(Ok(())));
                }
                Some(Ok(None)) => self.end = Some(Ok(())),
                Some(Err(fault)) => self.end = Some(Err(fault)),
                None => break,
            }
        }
        self.puzzle = boards.alphabet().map(|alphabet| syntax.puzzle_of(alphabet));
        (self.next_case, self.bytes) = (boards.cases() + 1, boards.offset() - start);
    }
}
