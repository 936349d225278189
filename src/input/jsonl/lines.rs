//! Cutting a stream into the lines that hold records.

use std::io::{self, BufRead, BufReader, Read};

use crate::format::{Fault, Place, WINDOW};
use crate::input::chunk::{CHUNK_BYTES, CHUNK_CASES, Site};
use crate::input::{Chunk, Syntax};

/// The most bytes in an input's line.
pub(super) const LONGEST_LINE: usize = 1 << 24;

/// The most bytes of blank lines in one stretch.
const MOST_BLANKS: u64 = 1 << 20;

pub(in crate::input) struct Lines<R> {
    source: BufReader<R>,
    is_pipe: bool,
    /// The number of the last line that was read.
    pub(super) line: u64,
    offset: u64,
    records: u64,
}

impl<R: Read> Lines<R> {
    pub(in crate::input) fn new(source: R, is_pipe: bool) -> Self {
        Self { source: BufReader::with_capacity(WINDOW, source), is_pipe, line: 0, offset: 0, records: 0 }
    }

    pub(in crate::input) fn source(&mut self) -> &mut R {
        self.source.get_mut()
    }

    /// Appends the next line that is not blank to `text`, without its ending, and says whether it is whole: of a line
    /// that is longer than `longest`, only the start is kept. `None` at the end of the stream.
    pub(super) fn read(&mut self, text: &mut Vec<u8>, longest: usize) -> Result<Option<bool>, Fault> {
        let (start, first_offset) = (text.len(), self.offset);
        while self.offset - first_offset <= MOST_BLANKS {
            let Some(is_whole) = self.read_line(text, longest)? else { return Ok(None) };
            if !is_whole || !text[start..].trim_ascii_start().is_empty() {
                return Ok(Some(is_whole));
            }
            text.truncate(start);
        }
        Err(Fault::at(Place { line: self.line, column: 1 }, "no record within the limit of 1 MiB of blank lines"))
    }

    fn read_line(&mut self, text: &mut Vec<u8>, longest: usize) -> io::Result<Option<bool>> {
        let (start, first_offset, mut len) = (text.len(), self.offset, 0usize);
        loop {
            let view = match self.source.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                view => view?,
            };
            let end = memchr::memchr(b'\n', view);
            let (piece, is_last) = (&view[..end.unwrap_or(view.len())], end.is_some() || view.is_empty());
            len = len.saturating_add(piece.len());
            if len <= longest {
                if text.capacity() - text.len() < piece.len() {
                    // Doubling past the limit would waste as much again.
                    text.reserve_exact(text.len().min(start + longest - text.len()).max(piece.len()));
                }
                text.extend_from_slice(piece);
            }
            let taken = piece.len() + usize::from(end.is_some());
            self.source.consume(taken);
            self.offset += taken as u64;
            if is_last {
                if len > longest {
                    text.truncate(start + WINDOW);
                }
                self.line += u64::from(self.offset > first_offset);
                return Ok((self.offset > first_offset).then_some(len <= longest));
            }
        }
    }

    /// Gives `chunk` the text of the next records. A pipe is waited for only while there is none in hand.
    pub(in crate::input) fn take(&mut self, chunk: &mut Chunk, syntax: &Syntax) {
        let start = self.offset;
        chunk.records.reset(syntax);
        while chunk.end.is_none() && chunk.len < CHUNK_CASES && self.offset - start < CHUNK_BYTES {
            if self.is_pipe && chunk.len > 0 && memchr::memchr(b'\n', self.source.buffer().trim_ascii_start()).is_none()
            {
                break;
            }
            match self.read(&mut chunk.records.text, LONGEST_LINE) {
                Ok(Some(is_whole)) => {
                    self.records += 1;
                    let item = chunk.spare_item();
                    (item.number, item.site) = (self.records, Site::Record(self.line));
                    chunk.records.end_record(is_whole);
                    chunk.len += 1;
                }
                Ok(None) if self.records == 0 => {
                    chunk.end = Some(Err(Fault::at(Place { line: 1, column: 1 }, "the file has no record in it")));
                }
                Ok(None) => chunk.end = Some(Ok(())),
                Err(fault) => chunk.end = Some(Err(fault)),
            }
        }
        (chunk.next_case, chunk.bytes) = (self.records + 1, self.offset - start);
    }
}
