//! Handing out a file's cases, a chunk at a time.

use std::fs::File;
use std::io::{self, Read};
use std::sync::{Arc, Mutex};

use super::{Chunk, Format, Item, Syntax};
use crate::clock::Stopwatch;
use crate::digest::Digest;
use crate::format::Reader;

/// A chunk ends at this much text, or this many cases: enough to make the hand-over cheap.
const CHUNK_BYTES: u64 = 1 << 19;
const CHUNK_CASES: usize = 2048;

/// Where an input's bytes come from.
pub(crate) enum Bytes {
    /// A regular file that is not compressed.
    File { file: File, len: u64 },
    /// Bytes that can only be read in order.
    Stream(Box<dyn Read + Send>),
    /// A stream that may stay open while its writer waits for an answer.
    Pipe(Box<dyn Read + Send>),
}

/// An input that is being read.
pub(crate) struct Source {
    reader: Reader<Box<dyn Read + Send>>,
    syntax: Syntax,
    digest: Arc<Mutex<Digest>>,
    most_cases: usize,
    cases: u64,
}

struct Hashed(File, Arc<Mutex<Digest>>);

impl Read for Hashed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.0.read(buffer)?;
        self.1.lock().expect("hashing does not panic").add(&buffer[..len]);
        Ok(len)
    }
}

impl Source {
    pub(crate) fn new(bytes: Bytes, _format: Format, syntax: &Syntax) -> Self {
        let digest = Arc::default();
        let (text, most_cases) = match bytes {
            Bytes::File { file, .. } => (Box::new(Hashed(file, Arc::clone(&digest))) as _, CHUNK_CASES),
            Bytes::Stream(text) => (text, CHUNK_CASES),
            Bytes::Pipe(text) => (text, 1),
        };
        Self { reader: syntax.reader(text), syntax: syntax.clone(), digest, most_cases, cases: 0 }
    }

    /// Gives `chunk` the next part of the input, and says whether more may follow.
    pub(crate) fn take(&mut self, chunk: &mut Chunk) -> bool {
        let (reader, mut watch) = (&mut self.reader, Stopwatch::start());
        let start = reader.offset();
        (chunk.len, chunk.end) = (0, None);
        while chunk.end.is_none() && chunk.len < self.most_cases && reader.offset() - start < CHUNK_BYTES {
            if chunk.items.len() == chunk.len {
                chunk.items.push(Item::default());
            }
            let item = &mut chunk.items[chunk.len];
            match reader.read(&mut item.board) {
                Ok(Some(origin)) => {
                    (self.cases, chunk.len) = (self.cases + 1, chunk.len + 1);
                    (item.number, item.origin) = (self.cases, Some(origin));
                    item.puzzle = self.syntax.puzzle_of(reader.alphabet().unwrap_or(0));
                    item.parse_ns = watch.lap().saturating_sub(reader.take_waited().as_nanos() as u64);
                    chunk.end = reader.is_finished().then_some(Ok(()));
                }
                Ok(None) => chunk.end = Some(Ok(())),
                Err(fault) => chunk.end = Some(Err(fault)),
            }
        }
        chunk.puzzle = reader.alphabet().map(|alphabet| self.syntax.puzzle_of(alphabet));
        (chunk.next_case, chunk.bytes) = (self.cases + 1, reader.offset() - start);
        chunk.digest = chunk.end.as_ref().map_or(0, |_| self.digest.lock().expect("hashing does not panic").value());
        chunk.end.is_none()
    }
}
