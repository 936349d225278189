//! A window of fixed size that slides over a stream of text.

use std::io::{self, Read};
use std::ops::Range;

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::Place;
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
    start: usize,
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
    /// Whether a pipe's last byte was a CR that ended a line, so that an LF may still belong to it.
    ends_in_cr: bool,
    /// Set while the source must be left alone: whether more text has been wanted.
    starved: Option<bool>,
}

/// What [`Scanner::resume`] needs to undo a try.
pub(super) struct Pause(usize, u64, bool, Option<bool>);

impl<R: Read> Scanner<R> {
    /// A scanner of the stream from `offset` on. `buffer` is any vector, at best an earlier scanner's.
    pub(crate) fn new(source: R, mut buffer: Vec<u8>, offset: u64) -> Self {
        buffer.resize(WINDOW + OVERREAD, 0);
        let (is_pipe, ends_in_cr, exhausted, starved) = (false, false, false, None);
        Self {
            source,
            buffer,
            start: 0,
            end: 0,
            exhausted,
            passed: offset,
            line: 1,
            waited_ns: 0,
            is_pipe,
            ends_in_cr,
            starved,
        }
    }

    /// Ends the scanner's work, and gives its buffer to the next.
    pub(crate) fn take_buffer(&mut self) -> Vec<u8> {
        (self.passed, self.start, self.end, self.exhausted) = (self.offset(), 0, 0, true);
        std::mem::take(&mut self.buffer)
    }

    /// Until [`resume`](Self::resume), the stream seems to end with the text in view.
    pub(super) fn pause(&mut self) -> Pause {
        Pause(self.start, self.line, self.ends_in_cr, self.starved.replace(false))
    }

    /// Says whether the text in view was enough. If not, goes back to where the pause began.
    pub(super) fn resume(&mut self, Pause(start, line, ends_in_cr, starved): Pause) -> bool {
        let was_enough = std::mem::replace(&mut self.starved, starved) == Some(false);
        if !was_enough {
            (self.start, self.line, self.ends_in_cr) = (start, line, ends_in_cr);
        }
        was_enough
    }

    /// Reads once from the source. Returns false if nothing more can come into view.
    #[cold]
    fn read_more(&mut self) -> io::Result<bool> {
        if self.exhausted || self.end - self.start == WINDOW {
            return Ok(false);
        } else if let Some(starved) = &mut self.starved {
            *starved = true;
            return Ok(false);
        }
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
        if std::mem::take(&mut self.ends_in_cr) && self.text().starts_with(b"\n") {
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
        while done < lines {
            if self.text().len() < line_len {
                // The next line may be shorter, so a pipe is not asked for more than that.
                self.line_at(0)?;
                if self.text().len() < line_len {
                    break;
                }
            }
            let taken = take(self.padded(self.end - self.start), lines - done);
            self.advance(taken * line_len);
            self.line += taken as u64;
            done += taken;
            if self.text().len() >= line_len {
                break;
            }
        }
        Ok(done)
    }

    pub(crate) fn offset(&self) -> u64 {
        self.passed + self.start as u64
    }

    pub(super) fn place(&self, column: usize) -> Place {
        Place { line: self.line, column: column as u64 }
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
        self.ends_in_cr = self.text() == b"\r";
        match self.text() {
            [b'\r', b'\n', ..] => self.advance(2),
            [b'\r' | b'\n', ..] => self.advance(1),
            _ => return Ok(()),
        }
        self.line += 1;
        Ok(())
    }
}
