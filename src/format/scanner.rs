//! A window of fixed size that slides over a stream of text.

use std::fmt::Display;
use std::io::{self, Read};
use std::ops::Range;

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::{Fault, Place};
use crate::clock::Stopwatch;
use crate::grid::pack::OVERREAD;

/// The bytes in view at once. Only rows may be longer.
pub(crate) const WINDOW: usize = 1 << 16;

/// A source as UTF-8, without its byte order mark.
pub(crate) type Decoded<R> = DecodeReaderBytes<R, Vec<u8>>;

pub(crate) fn decoded<R: Read>(source: R) -> Decoded<R> {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source)
}

pub(crate) struct Scanner<R> {
    pub(crate) source: R,
    buffer: Vec<u8>,
    /// The buffer is in view from `start` to `end`.
    pub(super) start: usize,
    end: usize,
    exhausted: bool,
    /// The offset of the buffer in the stream.
    passed: u64,
    /// The line at the start of the text in view.
    pub(super) line: u64,
    /// The time spent in the source, which is not parsing.
    pub(crate) waited_ns: u64,
    /// Whether the source's writer may be waiting for an answer, so that nothing is read ahead.
    pub(crate) is_pipe: bool,
    /// While this is set, wanting more text than is in view is an error.
    pub(super) is_paused: bool,
}

impl<R: Read> Scanner<R> {
    /// A scanner of the stream from `offset` on. `buffer` is any vector, at best an earlier scanner's.
    pub(crate) fn new(source: R, mut buffer: Vec<u8>, offset: u64) -> Self {
        buffer.resize(WINDOW + OVERREAD, 0);
        let (start, end, exhausted, waited_ns, is_pipe, is_paused) = Default::default();
        Self { source, buffer, start, end, exhausted, passed: offset, line: 1, waited_ns, is_pipe, is_paused }
    }

    /// Ends the scanner's work, and gives its buffer to the next.
    pub(crate) fn take_buffer(&mut self) -> Vec<u8> {
        (self.passed, self.start, self.end, self.exhausted) = (self.offset(), 0, 0, true);
        std::mem::take(&mut self.buffer)
    }

    /// Reads once from the source. Returns false if nothing more can come into view.
    #[cold]
    fn read_more(&mut self) -> io::Result<bool> {
        if self.exhausted || self.end - self.start == WINDOW {
            return Ok(false);
        } else if self.is_paused {
            return Err(io::ErrorKind::WouldBlock.into());
        }
        // A pipe's line ends at its CR, so the LF that belongs to it may be still to come.
        let ends_in_cr = self.start == self.end && self.buffer[..self.end].ends_with(b"\r");
        let mut watch = Stopwatch::start();
        if self.end > WINDOW / 2 && self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.passed, self.start, self.end) = (self.offset(), 0, self.end - self.start);
        }
        let len = loop {
            match self.source.read(&mut self.buffer[self.end..WINDOW]) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => break result?,
            }
        };
        (self.end, self.exhausted) = (self.end + len, len == 0);
        if ends_in_cr && self.text().starts_with(b"\n") {
            self.start += 1;
        }
        self.waited_ns += watch.lap();
        Ok(len > 0)
    }

    /// Brings at least `wanted` bytes into view, or as many as the stream and the window have.
    #[inline]
    pub(crate) fn fill(&mut self, wanted: usize) -> io::Result<&[u8]> {
        while self.end - self.start < wanted && self.read_more()? {}
        Ok(self.text())
    }

    /// The start of the stream, unless the window has left it.
    pub(crate) fn head(&mut self) -> &[u8] {
        while !self.is_pipe && self.passed == 0 && self.end <= WINDOW / 2 && self.read_more().unwrap_or(false) {}
        &self.buffer[..if self.passed == 0 { self.end } else { 0 }]
    }

    #[inline]
    pub(super) fn text(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// The first `len` bytes in view, followed by [`OVERREAD`] bytes that mean nothing.
    #[inline]
    pub(super) fn padded(&self, len: usize) -> &[u8] {
        &self.buffer[self.start..self.start + len + OVERREAD]
    }

    #[inline]
    pub(super) fn advance(&mut self, bytes: usize) {
        self.start += bytes;
    }

    /// Advances, and returns the bytes that it passed.
    #[inline]
    pub(super) fn take(&mut self, bytes: usize) -> &[u8] {
        self.start += bytes;
        &self.buffer[self.start - bytes..self.start]
    }

    /// Passes `count` lines, each of `len` bytes with its ending.
    #[inline]
    pub(super) fn pass_lines(&mut self, count: usize, len: usize) {
        (self.start, self.line) = (self.start + count * len, self.line + count as u64);
    }

    pub(crate) fn offset(&self) -> u64 {
        self.passed + self.start as u64
    }

    pub(super) fn place(&self, column: usize) -> Place {
        Place { line: self.line, column: column as u64 }
    }

    /// A fault with the next line as a whole.
    pub(super) fn fault(&self, cause: impl Display) -> Fault {
        Fault::at(self.place(1), cause)
    }

    /// Brings the line that starts `from` bytes ahead into view, as far as the window allows, and says where it is.
    /// `None` at the end of the stream.
    pub(super) fn line_at(&mut self, from: usize) -> io::Result<Option<Range<usize>>> {
        let mut searched = from;
        loop {
            let text = self.text();
            if let Some(len) = memchr::memchr2(b'\n', b'\r', &text[searched.min(text.len())..]) {
                return Ok(Some(from..searched + len));
            }
            searched = searched.max(text.len());
            if !self.read_more()? {
                return Ok((searched > from).then_some(from..searched));
            }
        }
    }

    /// Passes `len` bytes, and the line ending after them: LF, CRLF or CR.
    pub(super) fn end_line(&mut self, len: usize) -> io::Result<()> {
        self.advance(len);
        if !self.is_pipe && self.text() == b"\r" {
            self.fill(2)?;
        }
        match self.text() {
            [b'\r', b'\n', ..] => self.pass_lines(1, 2),
            [b'\r' | b'\n', ..] => self.pass_lines(1, 1),
            _ => {}
        }
        Ok(())
    }
}
