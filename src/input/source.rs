//! Handing out a file's cases, a chunk at a time.

use super::chunk::{CHUNK_BYTES, CHUNK_CASES};
use super::jsonl::Lines;
use super::parts::Parts;
use super::text::Text;
use super::{Bytes, Chunk, Format, Syntax};
use crate::digest::BLOCK;
use crate::format::{Boards, Scanner};

/// A smaller file is read in order.
const SHARED_FILE: u64 = 1 << 21;
/// So is a file whose first board is larger, since most of its parts would have no board to start.
const GIANT_BOARD: u64 = 1 << 20;

/// An input that is being read.
pub(crate) struct Source {
    state: State,
    syntax: Syntax,
}

#[allow(clippy::large_enum_variant)] // There is one for each open file.
enum State {
    /// The first chunk will lend its buffer. The flag is set for a pipe.
    Unread(Text, bool),
    Boards(Boards<Text>),
    Parts(Parts),
    Records(Lines<Text>),
    Ended,
}

impl Source {
    pub(crate) fn new(bytes: Bytes, format: Format, syntax: &Syntax) -> Self {
        let (is_pipe, text) = (matches!(bytes, Bytes::Pipe(_)), Text::new(bytes));
        let state = match format {
            Format::Text => State::Unread(text, is_pipe),
            Format::JsonLines => State::Records(Lines::new(text, is_pipe)),
        };
        Self { state, syntax: syntax.clone() }
    }

    /// Gives `chunk` the next share of the input, and says whether more may follow. [`Chunk::parse`] completes it.
    pub(crate) fn take(&mut self, chunk: &mut Chunk) -> bool {
        (chunk.len, chunk.end, chunk.bytes, chunk.digest, chunk.puzzle) = (0, None, 0, 0, None);
        let mut state = match std::mem::replace(&mut self.state, State::Ended) {
            State::Unread(text, is_pipe) => {
                let mut scanner = Scanner::new(text, std::mem::take(&mut chunk.window), 0);
                scanner.is_pipe = is_pipe;
                State::Boards(Boards::new(scanner, self.syntax.alphabets()))
            }
            state => state,
        };
        let has_more = match &mut state {
            State::Boards(boards) => {
                if let Some(parts) = self.take_boards(boards, chunk) {
                    state = State::Parts(parts);
                }
                chunk.end.is_none()
            }
            State::Parts(parts) => parts.take(chunk),
            State::Records(lines) => {
                lines.take(chunk, &self.syntax);
                finish(chunk, lines.source());
                chunk.end.is_none()
            }
            State::Unread(..) | State::Ended => {
                chunk.end = Some(Ok(()));
                false
            }
        };
        self.state = if has_more { state } else { State::Ended };
        has_more
    }

    /// Reads boards in order. Returns the file's parts if the rest of it is better read side by side.
    fn take_boards(&self, boards: &mut Boards<Text>, chunk: &mut Chunk) -> Option<Parts> {
        let is_large = |text: &Text| matches!(text, Text::Plain(cursor) if cursor.len >= SHARED_FILE);
        let may_share = boards.cases() == 0 && is_large(&boards.scanner().source);
        let stop = boards.offset() + CHUNK_BYTES;
        chunk.read_boards(boards, &self.syntax, if may_share { 1 } else { CHUNK_CASES }, stop);
        if let Some(end) = chunk.end.take() {
            chunk.end = Some(end.map_err(|fault| self.syntax.advise(fault, boards)));
            finish(chunk, &mut boards.scanner().source);
            chunk.window = boards.scanner().take_buffer();
            return None;
        }
        let mark = boards.bookmark();
        let Text::Plain(cursor) = &boards.scanner().source else { return None };
        let part_len = (mark.offset * CHUNK_CASES as u64).min(CHUNK_BYTES).next_multiple_of(BLOCK as u64);
        (may_share && mark.offset < GIANT_BOARD).then(|| Parts::new(cursor, mark, part_len, &self.syntax))
    }
}

/// Gives the last chunk of a file that was read in order the whole digest.
fn finish(chunk: &mut Chunk, text: &mut Text) {
    if chunk.end == Some(Ok(())) {
        chunk.end = Some(text.digest().map(|digest| chunk.digest = digest).map_err(Into::into));
    }
}
