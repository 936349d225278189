//! `run.json`: what was run, where, and whether it came to its end.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::Totals;
use crate::dataset::Shard;

/// The record of one run of [`solve`](crate::batch::solve), as it is stored in `run.json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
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
    /// For a shard: a digest of all shards' inputs, by name and size.
    #[serde(default)]
    pub dataset: Option<String>,
    /// The settings that matter to the answers and the times.
    #[serde(default)]
    pub settings: Option<String>,
    /// When the run started, in RFC 3339 and UTC.
    pub start: String,
    /// How long it took, in nanoseconds.
    pub wall_ns: u64,
    /// The mean time of a small fixed task during the run, which shows how fast the machine was.
    #[serde(default)]
    pub yardstick_ns: Option<u64>,
    /// What it did.
    pub totals: Totals,
    /// Whether it came to its end. It may still have failures.
    pub completed: bool,
    /// The digests of its tables, which tell them from edited ones.
    #[serde(default)]
    pub table_digests: Vec<String>,
}

impl RunRecord {
    /// The newest format, which this version writes.
    pub const FORMAT_VERSION: u32 = 2;

    pub(crate) fn new(arguments: &[String], threads: usize, start: SystemTime) -> Self {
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
            dataset: None,
            settings: None,
            start: humantime::format_rfc3339_millis(start).to_string(),
            wall_ns: 0,
            yardstick_ns: None,
            totals: Totals::default(),
            completed: false,
            table_digests: Vec::new(),
        }
    }

    /// `None` if there is no whole record at `path`.
    pub(crate) fn read(path: &Path) -> Option<Self> {
        serde_json::from_slice(&path.is_file().then(|| std::fs::read(path).ok())??).ok()
    }

    pub(super) fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a record is plain data") + "\n"
    }
}

fn cpu_model() -> Option<String> {
    let file = cfg!(target_os = "linux").then(|| File::open("/proc/cpuinfo").ok())??;
    let mut lines = BufReader::with_capacity(512, file).lines().map_while(Result::ok);
    lines.find_map(|line| Some(line.strip_prefix("model name")?.split_once(':')?.1.trim().into()))
}
