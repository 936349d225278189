//! A window of fixed size that slides over a stream of text.

use std::io::{self, Read};
use std::time::Duration;

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::Place;
use super::line::Line;
use crate::clock::Stopwatch;
use crate::grid::pack::OVERREAD;

/// The bytes in view at once. Only rows may be longer.
pub(super) const WINDOW: usize = 1 << 16;

/// The bytes that are sure to be in view when the next lines decide what this one is. It is less than
/// the window so that looking ahead does not slide it every time.
pub(super) const LOOKAHEAD: usize = WINDOW / 2;

pub(super) struct Scanner<R> {
    source: DecodeReaderBytes<R, Vec<u8>>,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    exhausted: bool,
    /// The bytes that have left the window.
    passed: u64,
    /// The line at the start of the text in view.
    pub(super) line: u64,
    /// The time spent in the source, which is not parsing.
    pub(super) waited: Duration,
}

impl<R: Read> Scanner<R> {
    pub(super) fn new(source: R) -> Self {
        let source = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
        let buffer = vec![0; WINDOW + OVERREAD];
        Self { source, buffer, start: 0, end: 0, exhausted: false, passed: 0, line: 1, waited: Duration::ZERO }
    }

    /// Brings at least `wanted` bytes into view, or as many as the stream and the window have.
    #[inline]
    pub(super) fn fill(&mut self, wanted: usize) -> io::Result<&[u8]> {
        if self.end - self.start < wanted.min(WINDOW) && !self.exhausted {
            self.slide(wanted.min(WINDOW))?;
        }
        Ok(self.text())
    }

    #[cold]
    fn slide(&mut self, wanted: usize) -> io::Result<()> {
        let mut watch = Stopwatch::start();
        self.buffer.copy_within(self.start..self.end, 0);
        self.passed += self.start as u64;
        (self.start, self.end) = (0, self.end - self.start);
        while self.end < wanted && !self.exhausted {
            match self.source.read(&mut self.buffer[self.end..WINDOW]) {
                Ok(0) => self.exhausted = true,
                Ok(count) => self.end += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        self.waited += Duration::from_nanos(watch.lap());
        Ok(())
    }

    #[inline]
    pub(super) fn text(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// The text in view, followed by [`OVERREAD`] bytes that mean nothing.
    #[inline]
    pub(super) fn padded_text(&self) -> &[u8] {
        &self.buffer[self.start..self.end + OVERREAD]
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

    /// Lets `take` have up to `lines` lines of `line_len` bytes, a view at a time, until it leaves one.
    /// It gets the padded text and the lines still wanted, and says how many it took. Returns their sum.
    #[inline]
    pub(super) fn take_lines(
        &mut self,
        lines: usize,
        line_len: usize,
        mut take: impl FnMut(&[u8], usize) -> usize,
    ) -> io::Result<usize> {
        let mut done = 0;
        while done < lines && self.fill(line_len)?.len() >= line_len {
            let taken = take(self.padded_text(), lines - done);
            self.advance(taken * line_len);
            self.line += taken as u64;
            done += taken;
            if self.text().len() >= line_len {
                break;
            }
        }
        Ok(done)
    }

    pub(super) fn offset(&self) -> u64 {
        self.passed + self.start as u64
    }

    pub(super) fn place(&self, column: usize) -> Place {
        Place { line: self.line, column: column as u64 }
    }

    /// The next line, cut to the window. `None` at the end of the stream.
    pub(super) fn peek_line(&mut self) -> io::Result<Option<Line<'_>>> {
        let find_end = |text: &[u8]| memchr::memchr2(b'\n', b'\r', text);
        let mut len = find_end(self.text());
        if len.is_none() {
            len = find_end(self.fill(WINDOW)?);
        }
        let text = self.text();
        Ok((!text.is_empty()).then(|| Line(&text[..len.unwrap_or(text.len())])))
    }

    /// Passes the line ending (LF, CRLF or CR) at the start of the view, and returns its length.
    pub(super) fn end_line(&mut self) -> io::Result<usize> {
        let len = match self.fill(2)? {
            [b'\r', b'\n', ..] => 2,
            [b'\r' | b'\n', ..] => 1,
            _ => return Ok(0),
        };
        self.advance(len);
        self.line += 1;
        Ok(len)
    }
}
