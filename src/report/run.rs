//! Finding the tables and records that make up a run, and what is missing from it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::LoadError;
use super::results::{self, Row};
use crate::batch::{RunFile, RunRecord, Shard};

/// A cluster can lose many shards at once. This many are named.
const NAMED_SHARDS: usize = 20;

pub(super) struct Run {
    pub(super) name: String,
    pub(super) records: Vec<RunRecord>,
    pub(super) gaps: Vec<String>,
    tables: Vec<PathBuf>,
}

impl Run {
    pub(super) fn locate(paths: &[PathBuf]) -> Result<Self, LoadError> {
        let names: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
        let mut run = Self { name: names.join(", "), records: Vec::new(), gaps: Vec::new(), tables: Vec::new() };
        let (mut found, mut counts) = (BTreeSet::new(), BTreeSet::new());
        for path in paths {
            if path.is_dir() {
                for shard in shards_in(path)? {
                    run.add_part(path, shard)?;
                    found.extend(shard);
                    counts.extend(shard.map(|shard| shard.count));
                }
            } else if let (Some(folder), Some((RunFile::Results, shard))) = (path.parent(), run_file(path))
                && path.exists()
            {
                run.add_part(folder, shard)?;
                found.extend(shard);
            } else {
                run.tables.push(path.clone());
            }
        }
        let mut seen = BTreeSet::new();
        for table in &run.tables {
            let hint = "name the folder that `gridmatch solve` wrote to";
            let real =
                table.canonicalize().or_else(|cause| if table.exists() { Ok(table.clone()) } else { Err(cause) });
            if !seen
                .insert(real.map_err(|cause| LoadError(format!("cannot read {}: {cause}; {hint}", table.display())))?)
            {
                return Err(LoadError(format!("{} is named twice; name each run once", table.display())));
            }
        }
        let expected = counts.into_iter().flat_map(|count| (1..=count).map(move |index| Shard { index, count }));
        let missing: Vec<_> = expected.filter(|shard| !found.contains(shard)).collect();
        run.gaps.extend(missing.iter().take(NAMED_SHARDS).map(|shard| format!("shard {shard} is missing")));
        run.gaps.extend(
            missing.len().checked_sub(NAMED_SHARDS + 1).map(|more| format!("{} more shards are missing", more + 1)),
        );
        Ok(run)
    }

    pub(super) fn read(&self, visit: &mut dyn FnMut(&Row)) -> Result<(), LoadError> {
        self.tables.iter().try_for_each(|table| results::read(table, visit))
    }

    fn add_part(&mut self, folder: &Path, shard: Option<Shard>) -> Result<(), LoadError> {
        let part = shard.map_or("the run".into(), |shard| format!("shard {shard}"));
        let table = folder.join(RunFile::Results.name(shard));
        let record = read_record(&folder.join(RunFile::Record.name(shard)))?;
        // The record that a run starts with has no wall time. A table beside it is an earlier run's.
        if record.as_ref().is_some_and(|record| !record.completed && record.wall_ns == 0) {
            self.gaps.push(format!("{part} is unfinished: it is still running, or was killed"));
        } else if !table.exists() {
            self.gaps.push(format!("{part} is unfinished: it has no results table"));
        } else {
            self.tables.push(table);
            if record.as_ref().is_some_and(|record| !record.completed) {
                self.gaps.push(format!("{part} is unfinished: it was interrupted, and only its finished cases count"));
            } else if record.is_none() && shard.is_some() {
                self.gaps.push(format!("{part} may be unfinished: it has no run record"));
            }
        }
        self.records.extend(record);
        Ok(())
    }
}

fn run_file(path: &Path) -> Option<(RunFile, Option<Shard>)> {
    RunFile::from_name(path.file_name()?.to_str()?)
}

fn shards_in(folder: &Path) -> Result<BTreeSet<Option<Shard>>, LoadError> {
    let entries = folder.read_dir().map_err(|cause| LoadError(format!("cannot read {}: {cause}", folder.display())))?;
    let shards: BTreeSet<_> = entries.flatten().filter_map(|entry| Some(run_file(&entry.path())?.1)).collect();
    let counts: BTreeSet<_> = shards.iter().map(|shard| shard.map(|shard| shard.count)).collect();
    let cause = match counts.len() {
        1 => return Ok(shards),
        0 => "has no results.csv; name the folder that `gridmatch solve` wrote to",
        _ => "holds runs with different numbers of shards; name the tables of one",
    };
    Err(LoadError(format!("{} {cause}", folder.display())))
}

/// `None` if there is no record, or if the file is another program's.
fn read_record(path: &Path) -> Result<Option<RunRecord>, LoadError> {
    let failed = |cause: &dyn std::fmt::Display| LoadError(format!("{}: {cause}", path.display()));
    if !path.exists() {
        return Ok(None);
    }
    let text = std::fs::read(path).map_err(|cause| failed(&cause))?;
    let json: serde_json::Value = serde_json::from_slice(&text).map_err(|cause| failed(&cause))?;
    if json["tool"] != "gridmatch" {
        Ok(None)
    } else if json["format_version"].as_u64() > Some(RunRecord::FORMAT_VERSION.into()) {
        Err(failed(&"it was written by a newer gridmatch; upgrade to read it"))
    } else {
        serde_json::from_value(json).map(Some).map_err(|cause| failed(&cause))
    }
}
