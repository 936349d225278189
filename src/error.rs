//! Why a whole run could not be done.

use std::io;
use std::path::{Path, PathBuf};

/// Why a run could not be done. A bad input is no such error: it is a [`Failure`](crate::batch::Failure) of that
/// file alone.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The settings cannot work.
    #[error("{0}")]
    Settings(String),
    /// No path holds an input.
    #[error("no inputs found: {0}")]
    NoInputs(String),
    /// Another run holds the output folder.
    #[error("{} is in use by another run; wait for it, or choose another folder", .0.display())]
    InUse(PathBuf),
    /// A file that gridmatch did not write is in the way.
    #[error("{} is not gridmatch's own, so it stays; move it, or write somewhere else", .0.display())]
    InTheWay(PathBuf),
    /// A file that gridmatch wrote is in the way, and may have been changed since.
    #[error("{} is not as gridmatch left it, so it stays; move it, or --overwrite replaces it", .0.display())]
    Edited(PathBuf),
    /// The output cannot be written.
    #[error("cannot write {}: {cause}", path.display())]
    Output {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The worker threads cannot be started.
    #[error("cannot start the threads: {0}; try fewer")]
    Threads(#[from] rayon::ThreadPoolBuildError),
}

impl Error {
    pub(crate) fn output(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Output { path: path.into(), cause }
    }
}
