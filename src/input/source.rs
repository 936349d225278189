//! Handing out a file's cases, a chunk at a time.

use super::chunk::{CHUNK_BYTES, CHUNK_CASES};
use super::giant::Strips;
use super::jsonl::Lines;
use super::parts::Parts;
use super::text::{Cursor, Text};
use super::{Bytes, Chunk, Format, Syntax};
use crate::digest::BLOCK;
use crate::format::{Boards, Scanner};

/// A smaller file is read in order.
const SHARED_FILE: u64 = 1 << 21;
/// So is a file of several boards whose first is larger, since most of its parts would have no board to start.
const GIANT_BOARD: u64 = 1 << 20;

/// An input that is being read.
pub(crate) struct Source {
    /// `None` after the last chunk.
    state: Option<State>,
    syntax: Syntax,
}

#[allow(clippy::large_enum_variant)] // There is one for each open file.
enum State {
    /// The first chunk will lend its buffer. The flag is set for a pipe.
    Unread(Text, bool),
    Boards(Boards<Text>),
    Parts(Parts),
    Strips(Strips),
    Records(Lines<Text>),
}

impl Source {
    pub(crate) fn new(bytes: Bytes, format: Format, syntax: &Syntax) -> Self {
        let (is_pipe, text) = (matches!(bytes, Bytes::Pipe(_)), Text::new(bytes));
        let state = match format {
            Format::Text => State::Unread(text, is_pipe),
            Format::JsonLines => State::Records(Lines::new(text, is_pipe)),
        };
        Self { state: Some(state), syntax: syntax.clone() }
    }

    /// Gives `chunk` the next share of the input, and says whether more may follow. [`Chunk::parse`] completes it.
    pub(crate) fn take(&mut self, chunk: &mut Chunk) -> bool {
        (chunk.len, chunk.end, chunk.bytes, chunk.digest, chunk.puzzle) = (0, None, 0, 0, None);
        (chunk.part, chunk.strip) = (None, None);
        self.state = self.state.take().and_then(|state| self.advance(state, chunk));
        self.state.is_some()
    }

    /// Returns the state for the next chunk, if there may be one.
    fn advance(&self, state: State, chunk: &mut Chunk) -> Option<State> {
        match state {
            State::Unread(text, is_pipe) => {
                if let Some(strips) = large_file(&text).and_then(|cursor| Strips::of(cursor, &self.syntax)) {
                    return self.advance(State::Strips(strips), chunk);
                }
                let mut scanner = Scanner::new(text, std::mem::take(&mut chunk.window), 0);
                scanner.is_pipe = is_pipe;
                self.read_boards(Boards::new(scanner, self.syntax.alphabets()), chunk)
            }
            State::Boards(boards) => self.read_boards(boards, chunk),
            State::Parts(mut parts) => parts.take(chunk).then_some(State::Parts(parts)),
            State::Strips(strips) => strips.take(chunk).map(State::Strips),
            State::Records(mut lines) => {
                lines.take(chunk, &self.syntax);
                finish(chunk, lines.source());
                chunk.end.is_none().then_some(State::Records(lines))
            }
        }
    }

    /// Reads boards in order. Of a large file it reads only the first, and the rest is then read in parts.
    fn read_boards(&self, mut boards: Boards<Text>, chunk: &mut Chunk) -> Option<State> {
        let may_share = boards.cases() == 0 && large_file(&boards.scanner().source).is_some();
        let stop = boards.offset() + CHUNK_BYTES;
        chunk.read_boards(&mut boards, &self.syntax, if may_share { 1 } else { CHUNK_CASES }, stop);
        if let Some(end) = chunk.end.take() {
            chunk.end = Some(end.map_err(|fault| self.syntax.advise(fault, &mut boards)));
            finish(chunk, &mut boards.scanner().source);
            chunk.window = boards.scanner().take_buffer();
            return None;
        }
        let mark = boards.bookmark();
        let part_len = (mark.offset * CHUNK_CASES as u64).min(CHUNK_BYTES).next_multiple_of(BLOCK as u64);
        Some(match large_file(&boards.scanner().source).filter(|_| may_share && mark.offset < GIANT_BOARD) {
            Some(cursor) => State::Parts(Parts::new(cursor, mark, part_len, &self.syntax)),
            None => State::Boards(boards),
        })
    }
}

fn large_file(text: &Text) -> Option<&Cursor> {
    match text {
        Text::Plain(cursor) if cursor.len >= SHARED_FILE => Some(cursor),
        _ => None,
    }
}

/// Gives the last chunk of a file that was read in order the whole digest.
fn finish(chunk: &mut Chunk, text: &mut Text) {
    if chunk.end == Some(Ok(())) {
        chunk.end = Some(text.digest().map(|digest| chunk.digest = digest).map_err(Into::into));
    }
}
