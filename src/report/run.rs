//! Finding the tables and records that make up a run, and what is wrong with it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::LoadError;
use super::units::count_of;
use crate::dataset::Shard;
use crate::format::Fault;
use crate::results::reader::{self, Row};
use crate::results::{RunFile, RunRecord, Times};

/// A cluster can lose many shards at once. This many are named.
const NAMED_SHARDS: usize = 20;

pub(super) struct Run {
    pub(super) name: String,
    pub(super) records: Vec<RunRecord>,
    /// Why the run is not whole. Complete once the run has been read.
    pub(super) gaps: Vec<String>,
    tables: Vec<Table>,
    samples: Vec<PathBuf>,
}

struct Table {
    path: PathBuf,
    /// The solved cases and the failures, according to the record.
    recorded: Option<[u64; 2]>,
}

impl Run {
    pub(super) fn locate(paths: &[PathBuf]) -> Result<Self, LoadError> {
        let name = paths.iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>().join(", ");
        let mut run = Self { name, records: Vec::new(), gaps: Vec::new(), tables: Vec::new(), samples: Vec::new() };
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
                run.tables.push(Table { path: path.clone(), recorded: None });
            }
        }
        let mut seen = BTreeSet::new();
        for Table { path, .. } in &run.tables {
            // A pipe exists, but has no real path.
            let real = path.canonicalize().or_else(|cause| if path.exists() { Ok(path.clone()) } else { Err(cause) });
            if !seen.insert(real.map_err(|cause| LoadError::Unreadable(path.clone(), cause))?) {
                return Err(LoadError::NamedTwice(path.clone()));
            }
        }
        let expected = counts.into_iter().flat_map(|count| (1..=count).map(move |index| Shard { index, count }));
        let missing: Vec<_> = expected.filter(|shard| !found.contains(shard)).collect();
        run.gaps.extend(missing.iter().take(NAMED_SHARDS).map(|shard| format!("shard {shard} is missing")));
        if missing.len() > NAMED_SHARDS {
            run.gaps.push(format!("{} more shards are missing", missing.len() - NAMED_SHARDS));
        }
        run.gaps.extend(mixed_shards(&run.records));
        Ok(run)
    }

    /// Shows each row to `visit`, and holds each table to its record.
    pub(super) fn read(&mut self, visit: &mut dyn FnMut(&Row)) -> Result<(), LoadError> {
        for Table { path, recorded } in &self.tables {
            let mut rows = [0; 2];
            let mut count = |row: &Row| {
                rows[usize::from(row.error.is_some())] += 1;
                visit(row);
            };
            reader::read_results(path, &mut count).map_err(|fault| LoadError::Malformed(path.clone(), fault))?;
            if let Some(recorded) = recorded.filter(|&recorded| recorded != rows) {
                let [has, says] = [rows, recorded]
                    .map(|[cases, failures]| [count_of(cases, "case"), count_of(failures, "failure")].join(" and "));
                self.gaps.push(format!("{} has {has}, but its run record says {says}", path.display()));
            }
        }
        Ok(())
    }

    pub(super) fn read_samples(&self, visit: &mut dyn FnMut(&str, u64, Times)) -> Result<(), LoadError> {
        let read = |path: &PathBuf| {
            reader::read_samples(path, visit).map_err(|fault| LoadError::Malformed(path.clone(), fault))
        };
        self.samples.iter().try_for_each(read)
    }

    fn add_part(&mut self, folder: &Path, shard: Option<Shard>) -> Result<(), LoadError> {
        let part = shard.map_or("the run".into(), |shard| format!("shard {shard}"));
        let [path, samples, record] =
            [RunFile::Results, RunFile::Samples, RunFile::Record].map(|file| folder.join(file.name(shard)));
        let record = read_record(&record)?;
        // The record that a run starts with has no wall time. A table beside it is an earlier run's.
        if record.as_ref().is_some_and(|record| !record.completed && record.wall_ns == 0) {
            self.gaps.push(format!("{part} is unfinished: it is still running, or was killed"));
        } else if !path.exists() {
            self.gaps.push(format!("{part} is unfinished: it has no results table"));
        } else {
            let recorded = record.as_ref().map(|record| [record.totals.cases, record.totals.failures]);
            self.tables.push(Table { path, recorded });
            self.gaps.extend(match &record {
                Some(record) if !record.completed => {
                    Some(format!("{part} is unfinished: it was interrupted, and only its finished cases count"))
                }
                Some(record) if record.shard != shard => Some(format!("{part} has the record of another shard")),
                None if shard.is_some() => Some(format!("{part} may be unfinished: it has no run record")),
                _ => None,
            });
            if record.as_ref().is_some_and(|record| record.repeat.is_some()) && samples.exists() {
                self.samples.push(samples);
            }
        }
        self.records.extend(record);
        Ok(())
    }
}

/// The settings that matter to a run's answers and times. Format 1 has only the command line to go by.
pub(super) fn settings_of(record: &RunRecord) -> String {
    record.settings.clone().unwrap_or_else(|| {
        let is_given = |name| record.arguments.iter().any(|given| given.strip_prefix("--") == Some(name));
        let flags = ["certify", "clicks", "no-timings"].map(|name| format!("{name}={}", is_given(name)));
        format!("{} repeat={}", flags.join(" "), record.repeat.unwrap_or(0))
    })
}

/// The words of each side's settings that the other lacks.
pub(super) fn differing_settings(one: &str, other: &str) -> [String; 2] {
    [(one, other), (other, one)].map(|(own, other)| {
        let words: Vec<_> = own.split(' ').filter(|word| other.split(' ').all(|it| it != *word)).collect();
        if words.is_empty() { "the default".into() } else { words.join(" ") }
    })
}

/// Whole runs may be reported together, but a shard cannot stand in for another dataset's, or for one with other
/// settings.
fn mixed_shards(records: &[RunRecord]) -> Option<String> {
    let mut runs = BTreeMap::<_, BTreeSet<Shard>>::new();
    for (record, shard) in records.iter().filter_map(|record| Some((record, record.shard?))) {
        runs.entry((shard.count, &record.dataset, settings_of(record))).or_default().insert(shard);
    }
    let (partial, shards) = runs.iter().find(|((count, ..), shards)| shards.len() < *count as usize)?;
    let (other, other_shards) = runs.iter().find(|(run, _)| run.0 == partial.0 && *run != partial)?;
    let shards = format!("shards {} and {}", shards.first()?, other_shards.first()?);
    Some(match (partial.1, other.1) {
        (one, other) if one.is_some() != other.is_some() => format!("{shards} come from different gridmatch versions"),
        (one, other) if one != other => format!("{shards} are of different datasets"),
        _ => format!("{shards} have different settings: {}", differing_settings(&partial.2, &other.2).join(" and ")),
    })
}

fn run_file(path: &Path) -> Option<(RunFile, Option<Shard>)> {
    RunFile::from_name(path.file_name()?.to_str()?)
}

fn shards_in(folder: &Path) -> Result<BTreeSet<Option<Shard>>, LoadError> {
    let entries = folder.read_dir().map_err(|cause| LoadError::Unreadable(folder.into(), cause))?;
    let shards: BTreeSet<_> = entries.flatten().filter_map(|entry| Some(run_file(&entry.path())?.1)).collect();
    let counts: BTreeSet<_> = shards.iter().map(|shard| shard.map(|shard| shard.count)).collect();
    match counts.len() {
        0 => Err(LoadError::NoRun(folder.into())),
        1 => Ok(shards),
        _ => Err(LoadError::SeveralRuns(folder.into())),
    }
}

/// `None` if there is no record, or if the file is another program's.
fn read_record(path: &Path) -> Result<Option<RunRecord>, LoadError> {
    let malformed = |cause| LoadError::Malformed(path.into(), Fault::new(cause));
    if !path.exists() {
        return Ok(None);
    }
    let text = std::fs::read(path).map_err(|cause| LoadError::Unreadable(path.into(), cause))?;
    let json: serde_json::Value = serde_json::from_slice(&text).map_err(malformed)?;
    if json["tool"] != "gridmatch" {
        Ok(None)
    } else if json["format_version"].as_u64() > Some(RunRecord::FORMAT_VERSION.into()) {
        Err(LoadError::NewerFormat(path.into()))
    } else {
        serde_json::from_value(json).map(Some).map_err(malformed)
    }
}
