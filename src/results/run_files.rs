//! Replacing one run's tables and record with the next's, so that a table never stands beside another run's record.
//!
//! A run first hides the table that it finds, then writes its own record, and publishes its own table last. The
//! hidden tables and their indexes are numbered by *generation*, and go once a newer table is published.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::schema::is_version_1_table;
use super::{Earlier, RunFile, RunRecord, Table, index};
use crate::dataset::Shard;
use crate::digest;
use crate::error::Error;
use crate::output::{Files, HIDDEN_PREFIX};

const ROWS: &str = "rows";
const INDEX: &str = "index";
const SAMPLES: &str = "samples";

/// The run files in an output folder, as one run or shard finds them.
#[derive(Clone)]
pub(crate) struct RunFiles {
    folder: PathBuf,
    shard: Option<Shard>,
    visible: Vec<(RunFile, Option<Shard>)>,
    /// Each hidden file's shard, generation and path.
    hidden: Vec<(Option<Shard>, u64, PathBuf)>,
}

impl RunFiles {
    pub(crate) fn find(folder: &Path, shard: Option<Shard>, names: &[String]) -> Self {
        let hidden_file = |name: &String| {
            let (stem, generation) = name.strip_prefix(HIDDEN_PREFIX)?.split_once('.')?;
            let suffix = [ROWS, INDEX, SAMPLES].into_iter().find_map(|kind| stem.strip_prefix(kind))?;
            Some((RunFile::from_name(&format!("run{suffix}.json"))?.1, generation.parse().ok()?, folder.join(name)))
        };
        let visible = names.iter().filter_map(|name| RunFile::from_name(name)).collect();
        Self { folder: folder.into(), shard, visible, hidden: names.iter().filter_map(hidden_file).collect() }
    }

    pub(crate) fn visible(&self) -> impl Iterator<Item = (RunFile, Option<Shard>)> {
        self.visible.iter().copied()
    }

    pub(crate) fn path(&self, kind: RunFile) -> PathBuf {
        self.folder.join(kind.name(self.shard))
    }

    fn hidden_path(&self, kind: &str, shard: Option<Shard>, generation: u64) -> PathBuf {
        self.folder.join(format!("{HIDDEN_PREFIX}{kind}{}.{generation}", Shard::suffix(shard)))
    }

    fn generations(&self, shard: Option<Shard>) -> BTreeSet<u64> {
        self.hidden.iter().filter(|it| it.0 == shard).map(|it| it.1).collect()
    }

    /// A table is gridmatch's own if an index or its record has its digest. Format version 1 had no digests.
    fn is_own(&self, kind: RunFile, shard: Option<Shard>) -> bool {
        let path = self.folder.join(kind.name(shard));
        if !kind.is_at(&path) || path.is_symlink() {
            return false;
        } else if kind == RunFile::Record || is_version_1_table(&self.folder.join(RunFile::Results.name(shard))) {
            return true;
        }
        let Ok(digest) = File::open(&path).and_then(digest::of_reader) else { return false };
        let record = RunRecord::read(&self.folder.join(RunFile::Record.name(shard)));
        let mut indexes = self.generations(shard).into_iter().map(|it| self.hidden_path(INDEX, shard, it));
        record.is_some_and(|record| {
            record.format_version == 1 || record.table_digests.contains(&format!("{digest:016x}"))
        }) || indexes.any(|index| index::table_digests(&index).is_some_and(|digests| digests.contains(&digest)))
    }

    /// Checks that this run may write its files. Returns the files of earlier runs that it will remove, because a
    /// report would mix them up with its own.
    pub(crate) fn plan(&self, has_samples: bool, overwrite: bool) -> Result<Vec<PathBuf>, Error> {
        let mut removals = Vec::new();
        for (kind, shard) in self.visible().filter(|&(_, shard)| !self.is_sibling(shard)) {
            let path = self.folder.join(kind.name(shard));
            let is_written = shard == self.shard && (has_samples || kind != RunFile::Samples);
            let is_edited = || kind.is_at(&path) || kind != RunFile::Record && self.is_own(RunFile::Record, shard);
            match self.is_own(kind, shard) {
                true => removals.extend((!is_written).then_some(path)),
                false if !is_written => {}
                false if !is_edited() || !path.is_file() => return Err(Error::InTheWay(path)),
                false if !overwrite => return Err(Error::Edited(path)),
                false => {}
            }
        }
        removals.sort();
        Ok(removals)
    }

    fn is_sibling(&self, shard: Option<Shard>) -> bool {
        shard != self.shard && shard.map(|it| it.count) == self.shard.map(|it| it.count)
    }

    /// What earlier runs finished. A generation without hidden rows is that of the published table.
    pub(crate) fn earlier(&self) -> Earlier {
        let with_table = |generation| {
            let rows = Some(self.hidden_path(ROWS, self.shard, generation)).filter(|rows| rows.exists());
            (self.hidden_path(INDEX, self.shard, generation), rows.unwrap_or(self.path(RunFile::Results)))
        };
        Earlier::read(self.generations(self.shard).into_iter().rev().map(with_table).collect())
    }

    /// Starts a generation's table and index.
    pub(crate) fn new_table(&mut self) -> Result<Table, Error> {
        let generation = self.generations(self.shard).last().map_or(1, |last| last + 1);
        let [rows, index] = [ROWS, INDEX].map(|kind| self.hidden_path(kind, self.shard, generation));
        self.hidden.extend([&rows, &index].map(|path| (self.shard, generation, path.clone())));
        let created = File::create_new(index).and_then(|index| Table::create(rows, RunFile::Results, Some(index)));
        created.map_err(Error::output(&self.path(RunFile::Results)))
    }

    /// Hides the earlier table, carries out the `removals` of [`plan`](Self::plan), and writes the record. If the
    /// process is killed, that record is what tells so.
    pub(crate) fn begin(&mut self, files: &Files, record: &RunRecord, removals: &[PathBuf]) -> Result<(), Error> {
        let table = self.path(RunFile::Results);
        if table.symlink_metadata().is_ok() {
            let rows = |generation| self.hidden_path(ROWS, self.shard, generation);
            let last = self.generations(self.shard).last().copied().unwrap_or(0);
            let generation = if last > 0 && !rows(last).exists() { last } else { last + 1 };
            let rows = rows(generation);
            fs::rename(&table, &rows).map_err(Error::output(&table))?;
            self.hidden.push((self.shard, generation, rows));
        }
        let samples = record.repeat.map(|_| self.path(RunFile::Samples));
        removals.iter().chain(&samples).try_for_each(|path| remove(path).map_err(Error::output(path)))?;
        self.save(files, record)
    }

    /// Starts `samples.csv`, after [`new_table`](Self::new_table).
    pub(crate) fn new_samples(&self) -> Result<Table, Error> {
        let path = self.hidden_path(SAMPLES, self.shard, self.generations(self.shard).last().copied().unwrap_or(0));
        Table::create(path, RunFile::Samples, None).map_err(Error::output(&self.path(RunFile::Samples)))
    }

    /// Gives the tables their names, notes their digests in the record, and removes the older generations.
    pub(crate) fn publish(
        &self,
        mut results: Table,
        mut samples: Option<Table>,
        record: &mut RunRecord,
    ) -> Result<(), Error> {
        let [results_path, samples_path] = [RunFile::Results, RunFile::Samples].map(|kind| self.path(kind));
        let samples_digest = samples.as_mut().map(Table::digest).transpose().map_err(Error::output(&samples_path))?;
        let published = results.digest().and_then(|digest| {
            results.close(digest, samples_digest.unwrap_or(0))?;
            record.table_digests = [digest].iter().chain(&samples_digest).map(|it| format!("{it:016x}")).collect();
            let hidden_rows = self.hidden.iter().rev().filter(|it| it.0 == self.shard && it.2 != results.path);
            if let Some(old) =
                hidden_rows.filter(|it| RunFile::Results.is_at(&it.2)).find_map(|it| it.2.metadata().ok())
            {
                let _ = fs::set_permissions(&results.path, old.permissions());
            }
            fs::rename(&results.path, &results_path)
        });
        published.map_err(Error::output(&results_path))?;
        samples
            .map_or(Ok(()), |samples| fs::rename(samples.path, &samples_path))
            .map_err(Error::output(&samples_path))?;
        let newest = (self.shard, self.generations(self.shard).last().copied());
        for (.., path) in self.hidden.iter().filter(|it| !self.is_sibling(it.0) && (it.0, Some(it.1)) != newest) {
            let _ = fs::remove_file(path);
        }
        Ok(())
    }

    pub(crate) fn save(&self, files: &Files, record: &RunRecord) -> Result<(), Error> {
        let path = self.path(RunFile::Record);
        files.rewrite(&path, record.to_json().as_bytes()).map_err(Error::output(&path))
    }
}

/// A file that is gone already is no error, since another shard may have removed it.
fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path).or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
