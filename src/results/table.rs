//! A table that is being written under a hidden name, with its index.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::PathBuf;

use super::index::Rows;
use super::{Earlier, Finished, RunFile};
use crate::digest::{self, Digest};

/// Rows are gathered up to this many bytes. More than that are written as they come.
const GATHERED: usize = 1 << 15;

pub(crate) struct Table {
    pub(super) path: PathBuf,
    file: File,
    gathered: Vec<u8>,
    len: u64,
    /// `None` once rows have been taken back.
    digest: Option<Digest>,
    /// Where the current input's rows start, and their digest.
    input_start: u64,
    input_digest: Digest,
    /// The index, and the entries that wait for their rows to be written.
    index: Option<File>,
    entries: Vec<u8>,
    earlier_tables: Vec<Option<Rows>>,
    /// Set when a write fails. The table may then end in half a row, so it is never published.
    is_damaged: bool,
}

impl Table {
    pub(super) fn create(path: PathBuf, kind: RunFile, index: Option<File>) -> io::Result<Self> {
        let mut table = Self {
            file: File::options().read(true).write(true).create_new(true).open(&path)?,
            path,
            gathered: Vec::new(),
            len: 0,
            digest: Some(Digest::default()),
            input_start: 0,
            input_digest: Digest::default(),
            index,
            entries: Vec::new(),
            earlier_tables: Vec::new(),
            is_damaged: false,
        };
        table.add(kind.opening().as_bytes())?;
        table.leave_input();
        Ok(table)
    }

    /// Appends rows of the current input.
    pub(crate) fn add(&mut self, rows: &[u8]) -> io::Result<()> {
        self.digest.iter_mut().chain([&mut self.input_digest]).for_each(|digest| digest.add(rows));
        self.len += rows.len() as u64;
        if self.gathered.len() + rows.len() <= GATHERED {
            self.gathered.extend_from_slice(rows);
            return Ok(());
        }
        self.write(rows)
    }

    /// Ends the current input, and lists it in the index.
    pub(crate) fn finish_input(&mut self, finished: Finished) {
        let (rows_start, rows_digest) = (self.input_start, self.input_digest.value());
        Finished { rows_start, rows_len: self.len - rows_start, rows_digest, ..finished }.write(&mut self.entries);
        self.leave_input();
    }

    /// Goes on to the next input. If the current one is unfinished, its rows stay, but the index does not list them.
    pub(crate) fn leave_input(&mut self) {
        (self.input_start, self.input_digest) = (self.len, Digest::default());
    }

    /// Takes back the rows of the current input.
    pub(crate) fn undo_input(&mut self) -> io::Result<()> {
        if self.len > self.input_start {
            self.flush()?;
            (self.len, self.digest) = (self.input_start, None);
            self.file
                .set_len(self.len)
                .and_then(|()| self.file.seek(io::SeekFrom::End(0)))
                .inspect_err(|_| self.is_damaged = true)?;
            self.leave_input();
        }
        Ok(())
    }

    /// Adds an input with the rows that an earlier run gave it.
    pub(crate) fn copy_input(&mut self, earlier: &Earlier, finished: Finished) -> io::Result<()> {
        let mut open = std::mem::take(&mut self.earlier_tables);
        let copied = earlier.rows_of(&finished, &mut open, |rows| self.add(rows));
        (self.earlier_tables, self.is_damaged) = (open, self.is_damaged || copied.is_err());
        copied.map(|()| self.finish_input(finished))
    }

    /// From here on, even a run that is killed has kept what it finished.
    pub(crate) fn flush(&mut self) -> io::Result<()> {
        self.write(&[])
    }

    fn write(&mut self, rows: &[u8]) -> io::Result<()> {
        if std::mem::replace(&mut self.is_damaged, true) {
            return Err(io::Error::other("an earlier write failed"));
        }
        self.file.write_all(&self.gathered).and_then(|()| self.file.write_all(rows))?;
        self.index.as_mut().map_or(Ok(()), |index| index.write_all(&self.entries))?;
        self.gathered.clear();
        self.entries.clear();
        self.is_damaged = false;
        Ok(())
    }

    /// Writes what is left, and returns the table's digest.
    pub(super) fn digest(&mut self) -> io::Result<u64> {
        self.flush()?;
        match &self.digest {
            Some(digest) => Ok(digest.value()),
            None => self.file.rewind().and_then(|()| digest::of_reader(&self.file)),
        }
    }

    /// Ends the index with the digests of the tables.
    pub(super) fn close(&mut self, results: u64, samples: u64) -> io::Result<()> {
        Finished::closing(results, samples).write(&mut self.entries);
        self.flush()?;
        // A network file system reports a full disk only now.
        #[cfg(target_os = "linux")]
        if rustix::fs::fstatfs(&self.file).is_ok_and(|found| found.f_type == rustix::fs::NFS_SUPER_MAGIC) {
            self.file.sync_data()?;
        }
        Ok(())
    }
}
