//! The hidden index of a results table. It says which rows belong to which input, and what that input was like.
//!
//! An entry is added once its rows are written, so even a run that was killed leaves a true index. Each ends with its
//! own hash and holds one of its rows, so nothing that is damaged is taken up again.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::Totals;
use crate::digest::{self, Digest};
use crate::lookup::Lookup;

const NUMBERS: usize = 12;
const ENTRY_BYTES: usize = 8 * (NUMBERS + 1);

/// Two hashes of a run's settings and of an input's answer files: one by their digests, and one by their stamps. Both
/// are 0 if the input must be solved again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Answered {
    pub(crate) by_digests: u64,
    pub(crate) by_stamps: u64,
}

/// An input that a run has finished. A digest or a stamp that is not known is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Finished {
    /// The digest of its path, and that of the path of the file on disk that holds it.
    pub(crate) input: u64,
    pub(crate) holder: u64,
    pub(crate) stamp: u64,
    pub(crate) digest: u64,
    pub(crate) answered: Answered,
    pub(crate) cases: u64,
    pub(crate) failures: u64,
    pub(crate) bytes: u64,
    pub(super) rows_start: u64,
    pub(super) rows_len: u64,
    pub(super) rows_digest: u64,
    /// Which of the [`Earlier`] tables has the rows.
    pub(super) table: usize,
}

impl Finished {
    /// An input at `path`, in the file `holder` on disk.
    pub(crate) fn new(path: &Path, holder: &Path, stamp: Option<u64>) -> Self {
        Self { input: digest::of_path(path), holder: digest::of_path(holder), ..Self::default() }.stamped(stamp)
    }

    pub(crate) fn stamped(self, stamp: Option<u64>) -> Self {
        Self { stamp: stamp.unwrap_or(0), ..self }
    }

    pub(crate) fn with_sums(self, &Totals { cases, failures, bytes, .. }: &Totals) -> Self {
        Self { cases, failures, bytes, ..self }
    }

    /// The last entry of a whole index, which names no input. It holds the digests of the two tables.
    pub(super) fn closing(results: u64, samples: u64) -> Self {
        Self { rows_digest: results, digest: samples, ..Self::default() }
    }

    /// The numbers that are stored, in their order.
    fn numbers(&mut self) -> [&mut u64; NUMBERS] {
        let Self {
            input,
            holder,
            stamp,
            digest,
            answered: Answered { by_digests, by_stamps },
            cases,
            failures,
            bytes,
            ..
        } = self;
        let (start, len, rows_digest) = (&mut self.rows_start, &mut self.rows_len, &mut self.rows_digest);
        [input, holder, stamp, digest, by_digests, by_stamps, cases, failures, bytes, start, len, rows_digest]
    }

    pub(super) fn write(mut self, out: &mut Vec<u8>) {
        let numbers = self.numbers().map(|number| *number);
        out.extend_from_slice(numbers.map(u64::to_le_bytes).as_flattened());
        out.extend_from_slice(&digest::of_numbers(numbers).to_le_bytes());
    }

    fn read(entry: &[u8; ENTRY_BYTES]) -> Option<Self> {
        let ((stored, check), mut read) = (entry.split_last_chunk()?, Self::default());
        read.numbers()
            .into_iter()
            .zip(stored.as_chunks().0)
            .for_each(|(number, &bytes)| *number = u64::from_le_bytes(bytes));
        (u64::from_le_bytes(*check) == digest::of_numbers(read.numbers().map(|number| *number))).then_some(read)
    }
}

/// The digests of the tables that an index was closed with.
pub(super) fn table_digests(index: &Path) -> Option<[u64; 2]> {
    let (mut file, mut entry) = (File::open(index).ok()?, [0; ENTRY_BYTES]);
    file.seek(SeekFrom::End(-(ENTRY_BYTES as i64))).and_then(|_| file.read_exact(&mut entry)).ok()?;
    Finished::read(&entry).filter(|last| last.input == 0).map(|last| [last.rows_digest, last.digest])
}

/// What earlier runs into a folder have finished.
#[derive(Default)]
pub(crate) struct Earlier {
    /// Each table, and when its index was last written.
    tables: Vec<(PathBuf, SystemTime)>,
    /// The newest entry for each input.
    finished: Vec<Finished>,
    by_input: Lookup,
}

impl Earlier {
    /// Reads each index with its table, the newest first.
    pub(super) fn read(runs: Vec<(PathBuf, PathBuf)>) -> Self {
        let entries = runs.iter().flat_map(|(index, _)| index.metadata()).map(|it| it.len() as usize / ENTRY_BYTES);
        let most = entries.max().unwrap_or(0);
        let mut earlier = Self { tables: Vec::new(), finished: Vec::with_capacity(most), by_input: Lookup::new(most) };
        for (index, table) in runs {
            // What cannot be read is solved again.
            let _ = earlier.read_one(&index, &table);
            earlier
                .tables
                .push((table, index.metadata().and_then(|it| it.modified()).unwrap_or(SystemTime::UNIX_EPOCH)));
        }
        earlier
    }

    fn read_one(&mut self, index: &Path, table: &Path) -> io::Result<()> {
        let (mut index, mut rows) = (BufReader::with_capacity(1 << 16, File::open(index)?), Rows::open(table)?);
        let (mut entry, table) = ([0; ENTRY_BYTES], self.tables.len());
        loop {
            index.read_exact(&mut entry)?;
            let is_new =
                |finished: &Finished| finished.input != 0 && (table == 0 || self.get(finished.input).is_none());
            let Some(finished) = Finished::read(&entry).filter(is_new) else { continue };
            let mut digest = Digest::default();
            rows.visit(&finished, |piece| {
                digest.add(piece);
                Ok(())
            })?;
            if digest.value() == finished.rows_digest {
                self.finished.push(Finished { table, ..finished });
                self.by_input.add(finished.input);
            }
        }
    }

    pub(crate) fn get(&self, input: u64) -> Option<Finished> {
        self.by_input.candidates(input).map(|at| self.finished[at]).find(|finished| finished.input == input)
    }

    /// When the run that listed an input ended.
    pub(crate) fn end_of(&self, finished: &Finished) -> SystemTime {
        self.tables[finished.table].1
    }

    /// The members of an archive, in the order in which they were finished.
    pub(crate) fn held_by(&self, holder: u64) -> impl Iterator<Item = Finished> {
        self.finished.iter().copied().filter(move |finished| finished.holder == holder)
    }

    /// Shows `visit` an input's rows in pieces. `open` keeps the tables open from one call to the next.
    pub(super) fn rows_of(
        &self,
        finished: &Finished,
        open: &mut Vec<Option<Rows>>,
        visit: impl FnMut(&[u8]) -> io::Result<()>,
    ) -> io::Result<()> {
        open.resize_with(self.tables.len(), || None);
        let rows = match &mut open[finished.table] {
            Some(rows) => rows,
            none => none.insert(Rows::open(&self.tables[finished.table].0)?),
        };
        rows.visit(finished, visit)
    }
}

/// An earlier table, which is read mostly in order.
pub(super) struct Rows {
    file: BufReader<File>,
    position: u64,
}

impl Rows {
    fn open(path: &Path) -> io::Result<Self> {
        Ok(Self { file: BufReader::with_capacity(1 << 16, File::open(path)?), position: 0 })
    }

    fn visit(&mut self, finished: &Finished, mut visit: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
        self.file.seek_relative(finished.rows_start.wrapping_sub(self.position) as i64)?;
        self.position = finished.rows_start;
        while let left @ 1.. = finished.rows_len - (self.position - finished.rows_start) {
            let buffer = io::BufRead::fill_buf(&mut self.file)?;
            let len = left.min(buffer.len() as u64) as usize;
            if len == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            visit(&buffer[..len])?;
            io::BufRead::consume(&mut self.file, len);
            self.position += len as u64;
        }
        Ok(())
    }
}
