//! Packing a file that is one giant board, a *strip* of bytes on each thread.
//!
//! If the rows are plain and end with LF, each byte after the header is one bit of the grid: a cell, or a row's guard.
//! So a strip knows its words without the others. The last strip collects the board. If any byte was not as expected,
//! it lets the ordinary reader read the file again.

use std::io::{self, Read};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, channel};

use super::chunk::CHUNK_BYTES;
use super::text::Cursor;
use super::{Chunk, Syntax};
use crate::clock::Stopwatch;
use crate::format::{Boards, Line, Numbers, Origin, Scanner, WINDOW, alphabet_of};
use crate::grid::pack::{OVERREAD, pack_lines};
use crate::grid::{Grid, MAX_CELLS, Symbols};

#[derive(Clone, Copy)]
struct Header {
    rows: usize,
    cols: usize,
    alphabet: usize,
    symbols: Symbols,
    /// Its lines, and its bytes.
    lines: u64,
    len: u64,
}

/// The bytes of the file that have not been handed out, or one strip of them.
pub(super) struct Strips {
    cursor: Cursor,
    bytes: Range<u64>,
    header: Header,
    syntax: Syntax,
    /// Declared before `packed`, so that they are let go of first.
    words: Arc<Vec<AtomicU64>>,
    /// Each strip sends the time that it took, if it was as expected.
    packed: Sender<u64>,
    /// Goes with the last strip.
    collector: Option<Receiver<u64>>,
}

impl Header {
    /// The header of a file that has exactly the length of one plain board, perhaps under a count of 1.
    fn of(cursor: &Cursor, syntax: &Syntax) -> Option<Self> {
        let (mut head, alphabets) = ([0; 32], syntax.alphabets());
        cursor.part(0..0).read_exact(&mut head).ok()?;
        let size_start = if head.starts_with(b"1\n") { 2 } else { 0 };
        let len = size_start + memchr::memchr(b'\n', &head[size_start..])? + 1;
        let Numbers::Two(rows, cols) = Line::new(&head[size_start..len - 1], &alphabets).numbers()? else {
            return None;
        };
        let alphabet = alphabet_of(head.get(len..=len)?, &alphabets)?;
        // With one or two columns, the header could be read as rows.
        let fits = cols > 2 && (1..=MAX_CELLS as u64).contains(&rows.saturating_mul(cols));
        let is_plain = fits && len as u64 + rows * (cols + 1) == cursor.len && !head[..len].contains(&b'\r');
        let (rows, cols, symbols, lines) =
            (rows as usize, cols as usize, alphabets[alphabet].pair()?, 1 + size_start as u64 / 2);
        is_plain.then_some(Self { rows, cols, alphabet, symbols, lines, len: len as u64 })
    }
}

impl Strips {
    /// All of the file, if it seems to be one plain board.
    pub(super) fn of(cursor: &Cursor, syntax: &Syntax) -> Option<Self> {
        let (header, (packed, collector)) = (Header::of(cursor, syntax)?, channel());
        // The conversion touches no memory, so each thread takes the page faults for its own words.
        let words = vec![0; (cursor.len - header.len).div_ceil(64) as usize];
        let words = Arc::new(words.into_iter().map(AtomicU64::new).collect());
        let (bytes, syntax) = (0..cursor.len, syntax.clone());
        Some(Self { cursor: cursor.part(0..0), bytes, header, syntax, words, packed, collector: Some(collector) })
    }

    /// Gives `chunk` the next strip, and returns the rest.
    pub(super) fn take(mut self, chunk: &mut Chunk) -> Option<Self> {
        let bytes = self.bytes.start..self.bytes.start + CHUNK_BYTES;
        if bytes.end >= self.bytes.end {
            self.cursor = self.cursor.part(bytes.start..u64::MAX);
            chunk.strip = Some(self.into());
            return None;
        }
        self.bytes.start = bytes.end;
        let (syntax, words, packed) = (self.syntax.clone(), self.words.clone(), self.packed.clone());
        let cursor = self.cursor.part(bytes.clone());
        chunk.strip = Some(Self { cursor, bytes, syntax, words, packed, collector: None, ..self }.into());
        Some(self)
    }

    pub(super) fn parse(mut self, chunk: &mut Chunk) {
        chunk.next_case = 1;
        let packed = self.pack(&mut chunk.window);
        let digest = self.cursor.digest();
        if let (Ok(Some(parse_ns)), Ok(_), true) = (packed, &digest, self.cursor.is_within_len()) {
            let _ = self.packed.send(parse_ns);
        }
        match digest {
            Ok(digest) => chunk.digest = digest,
            Err(error) => return chunk.end = Some(Err(error.into())),
        }
        let Self { cursor, header, syntax, words, packed, collector: Some(collector), .. } = self else { return };
        // Each other strip drops its sender when it is done, or when its worker panics or gives up.
        drop(packed);
        let times: Vec<_> = collector.iter().collect();
        match Arc::into_inner(words).filter(|_| times.len() as u64 == cursor.len.div_ceil(CHUNK_BYTES)) {
            Some(words) => {
                let item = chunk.spare_item();
                item.board =
                    Grid::from_words(header.rows, header.cols, words.into_iter().map(AtomicU64::into_inner).collect());
                item.set_text_case(1, Origin::plain(header.lines + 1), b"");
                item.choose_puzzle(syntax.puzzle_of(header.alphabet), &syntax);
                item.parse_ns = times.iter().sum();
                chunk.puzzle = Some(item.puzzle);
                (chunk.len, chunk.next_case, chunk.bytes, chunk.end) = (1, 2, cursor.len, Some(Ok(())));
            }
            None => {
                let mut boards = Boards::new(Scanner::new(cursor.part(0..0), Vec::new(), 0), syntax.alphabets());
                chunk.read_boards(&mut boards, &syntax, usize::MAX, u64::MAX);
                chunk.end = chunk.end.take().map(|end| end.map_err(|fault| syntax.advise(fault, &mut boards)));
            }
        }
    }

    /// Packs the words whose first byte is in the strip. Returns the time that it took, if all were as expected.
    fn pack(&mut self, window: &mut Vec<u8>) -> io::Result<Option<u64>> {
        let Header { cols, symbols, len: header, .. } = self.header;
        let word_start = |offset: u64| offset.saturating_sub(header).next_multiple_of(64).min(self.cursor.len - header);
        let (start, end) = (word_start(self.bytes.start), word_start(self.bytes.end));
        window.resize(WINDOW + OVERREAD, 0);
        self.cursor.read_exact(&mut window[..(header + start - self.bytes.start) as usize])?;
        let (mut watch, mut parse_ns) = (Stopwatch::start(), 0);
        for at in (start as usize..end as usize).step_by(WINDOW) {
            let len = WINDOW.min(end as usize - at);
            self.cursor.read_exact(&mut window[..len])?;
            watch.lap();
            let words = &self.words[at / 64..];
            if !pack_lines(&window[..len + OVERREAD], symbols, cols, at, |index, word| {
                words[index].store(word, Relaxed)
            }) {
                return Ok(None);
            }
            parse_ns += watch.lap();
        }
        Ok(Some(parse_ns))
    }
}
