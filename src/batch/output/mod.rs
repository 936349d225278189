//! Writing files so that nothing is lost: each appears whole, and only gridmatch's own are replaced.

pub(super) mod answer;
pub(super) mod draft;
pub(super) mod folder;
pub(super) mod record;
pub(super) mod table;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::Shard;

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
        format!("{stem}{}{extension}", shard_suffix(shard))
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

    /// How every file of this kind starts, which tells it from another program's.
    fn opening(self) -> &'static str {
        match self {
            Self::Results => {
                "file,case,puzzle,rows,cols,status,answer,vertices,matching,parse_ns,solve_ns,write_ns,error\n"
            }
            Self::Samples => "file,case,sample,parse_ns,solve_ns,write_ns\n",
            Self::Record => "{\n  \"tool\": \"gridmatch\",\n",
        }
    }

    fn is_at(self, path: &Path) -> bool {
        let mut found = vec![0; self.opening().len()];
        let mut read = || File::open(path)?.read_exact(&mut found);
        path.is_file() && read().is_ok() && found == self.opening().as_bytes()
    }
}

fn shard_suffix(shard: Option<Shard>) -> String {
    shard.map_or(String::new(), |Shard { index, count }| format!("-{index}-of-{count}"))
}
