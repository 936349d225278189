//! Why there can be no report.

use std::io;
use std::path::PathBuf;

use crate::format::Fault;

const HINT: &str = "name the folder that `gridmatch solve` wrote to";

/// Why a run cannot be reported on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// A folder or file cannot be read.
    #[error("cannot read {}: {}; {HINT}", .0.display(), .1)]
    Unreadable(PathBuf, io::Error),
    /// A folder holds no run.
    #[error("{} has no results.csv; {HINT}", .0.display())]
    NoRun(PathBuf),
    /// A folder holds runs with different numbers of shards.
    #[error("{} holds runs with different numbers of shards; name the tables of one", .0.display())]
    SeveralRuns(PathBuf),
    /// A table would count twice.
    #[error("{} is named twice; name each run once", .0.display())]
    NamedTwice(PathBuf),
    /// A table or a run record is malformed.
    #[error("{}", .1.in_file(&.0.to_string_lossy()))]
    Malformed(PathBuf, Fault),
    /// A run record has a format that this version does not know.
    #[error("{}: it was written by a newer gridmatch; upgrade to read it", .0.display())]
    NewerFormat(PathBuf),
    /// The gate cannot judge the times, because some cases have none.
    #[error("the gate needs cases with timings in both runs")]
    Untimed,
}
