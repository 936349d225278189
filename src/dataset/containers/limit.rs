//! The limit on what one file may expand to, with all that is nested in it.

use std::collections::HashMap;
use std::io::{self, BufReader, Read};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use super::Codec;
use crate::dataset::Text;
use crate::dataset::entry::Watched;
use crate::threads::lock;

/// A file may expand to this many times its size, plus room for the largest board.
const RATIO: u64 = 100;
const ALLOWANCE: u64 = 320 << 20;
/// A stream that passes the ratio by this much is measured to its end before more of it is solved.
const SUSPICIOUS: u64 = 4 << 20;

/// Opens the same compressed bytes again.
pub(in crate::dataset) type Reopen = Box<dyn FnOnce() -> io::Result<Text> + Send>;

#[derive(Debug, Default)]
pub(in crate::dataset) struct Limit {
    stored: Arc<AtomicU64>,
    /// A pipe's size is what has been read of it so far.
    is_pipe: bool,
    /// The sum, and how far each part has been read. A part that is read twice counts once.
    expanded: Mutex<(u64, HashMap<u64, u64>)>,
}

impl Limit {
    pub(in crate::dataset) fn of_size(stored: u64) -> Self {
        Self { stored: Arc::new(stored.into()), ..Self::default() }
    }

    pub(in crate::dataset) fn of_pipe() -> Self {
        Self { is_pipe: true, ..Self::default() }
    }

    /// Notes that a `part` expands to at least `len` bytes.
    pub(super) fn charge(&self, part: u64, len: u64) -> io::Result<()> {
        let (sum, parts) = &mut *lock(&self.expanded);
        let known = parts.entry(part).or_default();
        (*sum, *known) = (sum.saturating_add(len.saturating_sub(*known)), len.max(*known));
        match sum.saturating_sub(RATIO.saturating_mul(self.stored.load(Ordering::Relaxed))) {
            ..=ALLOWANCE => Ok(()),
            _ => Err(io::Error::other("it expands past the limit of 320 MiB plus 100 times its size; unpack it first")),
        }
    }

    /// Decompresses a `part` within the limit.
    pub(in crate::dataset) fn decode(
        self: Arc<Self>,
        codec: Codec,
        stored: Text,
        part: u64,
        reopen: Option<Reopen>,
    ) -> io::Result<Text> {
        let consumed = if self.is_pipe && part == 0 { Arc::clone(&self.stored) } else { Arc::default() };
        let text = codec.decode(Watched::counting(stored, Some(&consumed)))?;
        Ok(Box::new(Limited { text, codec, limit: self, part, len: 0, consumed, reopen }))
    }
}

struct Limited {
    text: Text,
    codec: Codec,
    limit: Arc<Limit>,
    part: u64,
    len: u64,
    /// The compressed bytes that have been read.
    consumed: Arc<AtomicU64>,
    reopen: Option<Reopen>,
}

impl Read for Limited {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.text.read(buffer)?;
        self.len += count as u64;
        self.limit.charge(self.part, self.len)?;
        let excess = self.len.saturating_sub(RATIO * self.consumed.load(Ordering::Relaxed));
        // Decompressing alone is fast, so this refuses a bomb long before solving would.
        if let Some(reopen) = self.reopen.take_if(|_| excess > SUSPICIOUS) {
            let again = Arc::clone(&self.limit).decode(self.codec, reopen()?, self.part, None)?;
            io::copy(&mut BufReader::with_capacity(1 << 18, again), &mut io::sink())?;
        }
        Ok(count)
    }
}
