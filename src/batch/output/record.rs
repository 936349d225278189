//! `run.json`: what was run, where, and whether it came to its end.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::RunFile;
use super::folder::Folder;
use crate::batch::{Error, Shard, Totals};

/// The record of one run of [`solve`](crate::batch::solve), as it is stored in `run.json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RunRecord {
    /// Always `gridmatch`.
    pub tool: String,
    /// The version of this format and of the tables beside it.
    pub format_version: u32,
    /// The version of gridmatch.
    pub gridmatch_version: String,
    /// The command line, without the program's name.
    pub arguments: Vec<String>,
    /// The processor's model.
    pub cpu: String,
    /// The SIMD level in use.
    pub simd: String,
    /// The number of worker threads.
    pub threads: usize,
    /// The samples behind each time, if the run was repeated.
    pub repeat: Option<usize>,
    /// The share of the dataset, if it was not all.
    pub shard: Option<Shard>,
    /// When the run started, in RFC 3339 and UTC.
    pub start: String,
    /// How long it took, in nanoseconds.
    pub wall_ns: u64,
    /// What it did.
    pub totals: Totals,
    /// Whether it came to its end. It may still have failures.
    pub completed: bool,
}

impl RunRecord {
    /// The newest format, which this version writes.
    pub const FORMAT_VERSION: u32 = 1;

    pub(in crate::batch) fn new(arguments: &[String], threads: usize, start: SystemTime) -> Self {
        Self {
            tool: "gridmatch".into(),
            format_version: Self::FORMAT_VERSION,
            gridmatch_version: env!("CARGO_PKG_VERSION").into(),
            arguments: arguments.to_vec(),
            cpu: cpu_model().unwrap_or_else(|| std::env::consts::ARCH.into()),
            simd: crate::simd_level().into(),
            threads,
            repeat: None,
            shard: None,
            start: humantime::format_rfc3339_millis(start).to_string(),
            wall_ns: 0,
            totals: Totals::default(),
            completed: false,
        }
    }

    pub(in crate::batch) fn save(&self, folder: &Folder) -> Result<(), Error> {
        let path = folder.path_of(RunFile::Record);
        let save = || {
            let mut draft = folder.draft(&path)?;
            draft.file.write_all((serde_json::to_string_pretty(self)? + "\n").as_bytes())?;
            draft.publish(&path, &folder.temporary_prefix, path.symlink_metadata().is_ok())
        };
        save().map_err(Error::output(&path))
    }
}

fn cpu_model() -> Option<String> {
    let file = cfg!(target_os = "linux").then(|| File::open("/proc/cpuinfo").ok())??;
    let mut lines = BufReader::with_capacity(512, file).lines().map_while(Result::ok);
    lines.find_map(|line| Some(line.strip_prefix("model name")?.split_once(':')?.1.trim().into()))
}
