//! An input's bytes as UTF-8 text. A plain file is hashed while it is read.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::sync::Arc;

use crate::digest::Digest;
use crate::format::{Decoded, decoded};

/// Where an input's bytes come from.
pub(crate) enum Bytes {
    /// A regular file that is not compressed. It is read from its start, wherever its cursor is.
    File { file: File, len: u64 },
    /// Bytes that can only be read in order.
    Stream(Box<dyn Read + Send>),
    /// A stream that may stay open while its writer waits for an answer.
    Pipe(Box<dyn Read + Send>),
}

/// Reads a file from an offset on, whatever other threads do with it.
pub(super) struct Cursor {
    file: Arc<File>,
    /// The length that the file had when it was opened.
    pub(super) len: u64,
    offset: u64,
    /// The bytes from the first offset up to here are hashed. Those after it are read sparingly.
    stop: u64,
    digest: Digest,
    is_at_end: bool,
}

impl Cursor {
    /// `hashed` is empty, or starts at a multiple of [`BLOCK`](crate::digest::BLOCK).
    pub(super) fn new(file: Arc<File>, len: u64, hashed: Range<u64>) -> Self {
        Self { file, len, offset: hashed.start, stop: hashed.end, digest: Digest::at(hashed.start), is_at_end: false }
    }

    /// Another cursor on the same file.
    pub(super) fn part(&self, hashed: Range<u64>) -> Self {
        Self::new(self.file.clone(), self.len, hashed)
    }

    /// Whether no byte has been read that was added after the file was opened.
    pub(super) fn is_within_len(&self) -> bool {
        self.offset <= self.len
    }

    /// Reads what is left of the hashed bytes, and returns their digest.
    pub(super) fn digest(&mut self) -> io::Result<u64> {
        if self.offset < self.stop && !self.is_at_end {
            let left = self.stop - self.offset;
            io::copy(&mut self.take(left), &mut io::sink())?;
        }
        Ok(self.digest.value())
    }
}

impl Read for Cursor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        const LEAST_READ: u64 = 1 << 12;
        if self.is_at_end {
            return Ok(0);
        }
        let is_hashed = self.offset < self.stop;
        let most = self.offset.abs_diff(self.stop).max(if is_hashed { 0 } else { LEAST_READ });
        let wanted = most.min(buffer.len() as u64) as usize;
        #[cfg(unix)]
        let len = std::os::unix::fs::FileExt::read_at(&*self.file, &mut buffer[..wanted], self.offset)?;
        #[cfg(windows)]
        let len = std::os::windows::fs::FileExt::seek_read(&*self.file, &mut buffer[..wanted], self.offset)?;
        if is_hashed {
            self.digest.add(&buffer[..len]);
        }
        self.offset += len as u64;
        // A short read that ends where the file should saves asking again.
        self.is_at_end = len < wanted && (len == 0 || self.offset == self.len);
        Ok(len)
    }
}

pub(super) enum Text {
    Plain(Cursor),
    /// A stream; or a file that may start with a byte order mark, and an unread cursor that hashes it.
    Decoded(Box<Decoded<Box<dyn Read + Send>>>, Option<Cursor>),
}

impl Text {
    pub(super) fn new(bytes: Bytes) -> Self {
        match bytes {
            Bytes::File { file, len } => Self::Plain(Cursor::new(file.into(), len, 0..u64::MAX)),
            Bytes::Stream(stream) | Bytes::Pipe(stream) => Self::Decoded(decoded(stream).into(), None),
        }
    }

    /// The digest of a whole file, or 0 for a stream.
    pub(super) fn digest(&mut self) -> io::Result<u64> {
        match self {
            Self::Plain(cursor) | Self::Decoded(_, Some(cursor)) => cursor.digest(),
            Self::Decoded(_, None) => Ok(0),
        }
    }
}

impl Read for Text {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Decoded(text, _) => text.read(buffer),
            Self::Plain(cursor) => {
                let (is_first, len) = (cursor.offset == 0, cursor.read(buffer)?);
                if !is_first || buffer[..len].first().is_none_or(u8::is_ascii) {
                    return Ok(len);
                }
                *self = Self::Decoded(decoded(Box::new(cursor.part(0..0)) as _).into(), Some(cursor.part(0..u64::MAX)));
                self.read(buffer)
            }
        }
    }
}
