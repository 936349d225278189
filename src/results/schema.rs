//! The names of a run's files, and the columns of its tables.

use std::path::Path;

use crate::dataset::Shard;
use crate::output::start_of;

/// The columns of `results.csv`. New ones go last.
pub(crate) const RESULTS_COLUMNS: [&str; 15] = [
    "file",
    "case",
    "puzzle",
    "rows",
    "cols",
    "status",
    "answer",
    "vertices",
    "matching",
    "parse_ns",
    "solve_ns",
    "write_ns",
    "error",
    "id",
    "set_cells",
];
/// How many of them format version 1 has.
const VERSION_1_COLUMNS: usize = 13;

pub(crate) const SAMPLES_COLUMNS: [&str; 6] = ["file", "case", "sample", "parse_ns", "solve_ns", "write_ns"];

/// The files in which a run describes itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RunFile {
    Results,
    Samples,
    Record,
}

impl RunFile {
    const ALL: [Self; 3] = [Self::Results, Self::Samples, Self::Record];

    fn stem_and_extension(self) -> (&'static str, &'static str) {
        match self {
            Self::Results => ("results", ".csv"),
            Self::Samples => ("samples", ".csv"),
            Self::Record => ("run", ".json"),
        }
    }

    /// Such as `results.csv`, or `results-2-of-4.csv` for a shard.
    pub(crate) fn name(self, shard: Option<Shard>) -> String {
        let (stem, extension) = self.stem_and_extension();
        format!("{stem}{}{extension}", Shard::suffix(shard))
    }

    /// The inverse of [`name`](Self::name).
    pub(crate) fn from_name(name: &str) -> Option<(Self, Option<Shard>)> {
        Self::ALL.into_iter().find_map(|file| {
            let (stem, extension) = file.stem_and_extension();
            let suffix = name.strip_prefix(stem)?.strip_suffix(extension)?;
            let shard = suffix.strip_prefix('-').and_then(|shard| shard.replace("-of-", "/").parse().ok());
            (file.name(shard) == name).then_some((file, shard))
        })
    }

    /// How a file of this kind starts.
    pub(crate) fn opening(self) -> String {
        match self {
            Self::Results => RESULTS_COLUMNS.join(",") + "\n",
            Self::Samples => SAMPLES_COLUMNS.join(",") + "\n",
            Self::Record => "{\n  \"tool\": \"gridmatch\",\n".into(),
        }
    }

    /// Whether a file starts as one of this kind does, in any format version.
    pub(crate) fn is_at(self, path: &Path) -> bool {
        starts_with(path, &self.opening()) || self == Self::Results && is_version_1_table(path)
    }
}

pub(crate) fn is_version_1_table(path: &Path) -> bool {
    starts_with(path, &(RESULTS_COLUMNS[..VERSION_1_COLUMNS].join(",") + "\n"))
}

fn starts_with(path: &Path, opening: &str) -> bool {
    path.is_file() && start_of(path, opening.len()).is_ok_and(|start| start == opening.as_bytes())
}
