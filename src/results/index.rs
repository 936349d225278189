//! The hidden index of a results table. It says which rows belong to which input, and what that input was like.
//!
//! An entry is added once its rows are written, so even a run that was killed leaves a true index. Each ends with its
//! own hash and holds one of its rows, so nothing that is damaged is taken up again.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use crate::digest::{self, Digest};

const NUMBERS: usize = 11;
const ENTRY_BYTES: usize = 8 * (NUMBERS + 1);

/// An input that a run has finished. A digest or a stamp that is not known is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Finished {
    /// The digest of its path, and that of the path of the file on disk that holds it.
    pub(crate) input: u64,
    pub(crate) holder: u64,
    pub(crate) stamp: u64,
    pub(crate) digest: u64,
    /// A digest of the run's settings and of the input's answer files. 0 if it must be solved again.
    pub(crate) outcome: u64,
    pub(crate) cases: u64,
    pub(crate) failures: u64,
    pub(crate) bytes: u64,
    pub(super) rows_start: u64,
    pub(super) rows_len: u64,
    pub(super) rows_digest: u64,
}

impl Finished {
    /// An input at `path`, in the file `holder` on disk.
    pub(crate) fn new(path: &Path, holder: &Path, stamp: Option<u64>) -> Self {
        Self { input: digest::of_path(path), holder: digest::of_path(holder), ..Self::default() }.stamped(stamp)
    }

    pub(crate) fn stamped(self, stamp: Option<u64>) -> Self {
        Self { stamp: stamp.unwrap_or(0), ..self }
    }

    /// The last entry of a whole index, which names no input. It holds the digests of the two tables.
    pub(super) fn closing(results: u64, samples: u64) -> Self {
        Self { rows_digest: results, digest: samples, ..Self::default() }
    }

    pub(super) fn write(self, out: &mut Vec<u8>) {
        let Self { input, holder, stamp, digest, outcome, cases, failures, bytes, rows_start, rows_len, rows_digest } =
            self;
        let numbers =
            [input, holder, stamp, digest, outcome, cases, failures, bytes, rows_start, rows_len, rows_digest];
        out.extend_from_slice(numbers.map(u64::to_le_bytes).as_flattened());
        out.extend_from_slice(&digest::of_numbers(numbers).to_le_bytes());
    }

    fn read(entry: &[u8; ENTRY_BYTES]) -> Option<Self> {
        let [numbers @ .., check]: [u64; NUMBERS + 1] =
            std::array::from_fn(|at| u64::from_le_bytes(entry.as_chunks().0[at]));
        let [input, holder, stamp, digest, outcome, cases, failures, bytes, rows_start, rows_len, rows_digest] =
            numbers;
        let read =
            Self { input, holder, stamp, digest, outcome, cases, failures, bytes, rows_start, rows_len, rows_digest };
        (check == digest::of_numbers(numbers)).then_some(read)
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
    tables: Vec<PathBuf>,
    /// The newest entry for each input, with the number of its table. Sorted by input.
    finished: Vec<(Finished, u32)>,
}

impl Earlier {
    /// Reads each index with its table, the oldest first.
    pub(super) fn read(runs: impl Iterator<Item = (PathBuf, PathBuf)>) -> Self {
        let mut earlier = Self::default();
        for (index, table) in runs {
            // What cannot be read is solved again.
            let _ = earlier.read_one(&index, &table);
            earlier.tables.push(table);
            earlier.finished.sort_unstable_by_key(|&(finished, table)| (finished.input, !table));
            earlier.finished.dedup_by_key(|(finished, _)| finished.input);
        }
        earlier
    }

    fn read_one(&mut self, index: &Path, table: &Path) -> io::Result<()> {
        let (index, mut rows, mut entry) = (File::open(index)?, Rows::open(table)?, [0; ENTRY_BYTES]);
        self.finished.reserve_exact(index.metadata()?.len() as usize / ENTRY_BYTES);
        let mut index = BufReader::with_capacity(1 << 16, index);
        loop {
            index.read_exact(&mut entry)?;
            if let Some(finished) = Finished::read(&entry).filter(|finished| finished.input != 0) {
                let mut digest = Digest::default();
                rows.visit(&finished, |piece| {
                    digest.add(piece);
                    Ok(())
                })?;
                self.finished
                    .extend((digest.value() == finished.rows_digest).then_some((finished, self.tables.len() as u32)));
            }
        }
    }

    fn find(&self, input: u64) -> Option<&(Finished, u32)> {
        self.finished.binary_search_by_key(&input, |(finished, _)| finished.input).ok().map(|at| &self.finished[at])
    }

    pub(crate) fn get(&self, input: u64) -> Option<Finished> {
        self.find(input).map(|it| it.0)
    }

    /// The members of an archive, in the order in which they were finished.
    pub(crate) fn held_by(&self, holder: u64) -> Vec<Finished> {
        let mut members: Vec<_> = self.finished.iter().filter(|(finished, _)| finished.holder == holder).collect();
        members.sort_by_key(|(finished, table)| (!table, finished.rows_start));
        members.into_iter().map(|it| it.0).collect()
    }

    /// Shows `visit` an input's rows in pieces. `open` keeps the tables open from one call to the next.
    pub(super) fn rows_of(
        &self,
        input: u64,
        open: &mut Vec<Option<Rows>>,
        visit: impl FnMut(&[u8]) -> io::Result<()>,
    ) -> io::Result<()> {
        let &(finished, table) = self.find(input).ok_or(io::ErrorKind::NotFound)?;
        open.resize_with(self.tables.len(), || None);
        let rows = match &mut open[table as usize] {
            Some(rows) => rows,
            none => none.insert(Rows::open(&self.tables[table as usize])?),
        };
        rows.visit(&finished, visit)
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
