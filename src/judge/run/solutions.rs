//! Finding the solutions that the user named.

use std::ffi::OsString;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

use super::Verdict;
use super::languages;
use crate::judge::Error;

/// Files that stand beside solutions, and that nobody takes for one.
const DATA: &[&str] = &["a", "ans", "class", "csv", "h", "hpp", "html", "in", "md", "o", "pyc", "txt", "yaml", "yml"];

/// A source or an executable.
#[derive(Clone, Debug)]
pub(crate) struct Solution {
    /// Its path as the user would write it.
    pub(crate) name: String,
    /// What it should get: on every test if that is AC, and otherwise on at least one.
    pub(crate) deserved: Verdict,
    /// Absolute, because it runs in a folder of its own.
    pub(super) path: PathBuf,
    pub(super) arguments: Vec<OsString>,
}

impl Solution {
    /// One source or executable.
    pub(crate) fn new(path: &Path) -> Result<Self, Error> {
        let unreadable = |cause| Error::Unreadable { path: path.into(), cause };
        let file = path.metadata().map_err(unreadable)?;
        if !file.is_file() || languages::of(path).is_none() && file.permissions().mode() & 0o111 == 0 {
            return Err(Error::NoSolution(path.into()));
        }
        let (name, path) = (path.to_string_lossy().into(), std::path::absolute(path).map_err(unreadable)?);
        // Kattis lets a solution have a folder of its own inside the verdict's.
        let mut folders = path.ancestors().skip(1).take(2).map_while(|folder| folder.file_name()?.to_str());
        let deserved = folders.find_map(Verdict::of_folder).unwrap_or(Verdict::Accepted);
        Ok(Self { name, deserved, path, arguments: Vec::new() })
    }

    /// An executable that needs arguments, and should be accepted.
    pub(crate) fn command(name: &str, path: PathBuf, arguments: &[&str]) -> Self {
        Self {
            name: name.into(),
            deserved: Verdict::Accepted,
            path,
            arguments: arguments.iter().map(Into::into).collect(),
        }
    }
}

/// The solutions at or below each path, in order of name. `skipped` hears of each other file in a folder that might
/// have been meant as one.
pub(crate) fn find_solutions(paths: &[PathBuf], mut skipped: impl FnMut(&Path)) -> Result<Vec<Solution>, Error> {
    let mut solutions = Vec::new();
    for path in paths {
        if !path.is_dir() {
            solutions.push(Solution::new(path)?);
            continue;
        }
        let before = solutions.len();
        let mut walk = WalkBuilder::new(path);
        for entry in walk.standard_filters(false).hidden(true).follow_links(true).sort_by_file_name(Ord::cmp).build() {
            let entry =
                entry.map_err(|cause| Error::Unreadable { path: path.clone(), cause: io::Error::other(cause) })?;
            let (file, extension) = (entry.path(), entry.path().extension().unwrap_or_default());
            // `a.out` is a program, and `1.out` an answer.
            let is_answer = extension == "out" && !file.ends_with("a.out");
            if !(file.is_dir() || is_answer || DATA.iter().any(|data| extension == *data)) {
                match Solution::new(file) {
                    Err(Error::NoSolution(_)) => skipped(file),
                    solution => solutions.push(solution?),
                }
            }
        }
        if solutions.len() == before {
            return Err(Error::NoSolution(path.clone()));
        }
    }
    Ok(solutions)
}
