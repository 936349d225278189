//! Writing files so that nothing is lost.
//!
//! Every file appears whole or not at all. A *ledger* is a hidden file that lists what gridmatch wrote below its
//! folder. A file is gridmatch's *own* while a ledger lists it with the content that it has, and only such a file is
//! replaced or removed without being asked.

mod appender;
mod draft;
mod files;
mod ledger;
mod ledgers;
mod listing;
mod lock;
mod pending;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub(crate) use draft::{folder_of, write_whole};
pub(crate) use files::{Files, Found};
pub(crate) use ledger::{Claim, Ledger};
pub(crate) use ledgers::Ledgers;
pub(crate) use lock::FolderLock;
pub(crate) use pending::Pending;

/// How the names of all gridmatch's hidden files start.
pub(crate) const HIDDEN_PREFIX: &str = ".gridmatch-";

/// A file that is ready to be written.
#[derive(Clone, Debug)]
pub(crate) struct NewFile {
    /// Its path below the folder, or in the archive.
    pub(crate) name: PathBuf,
    pub(crate) content: Vec<u8>,
    pub(crate) is_executable: bool,
}

impl NewFile {
    pub(crate) fn new(name: impl Into<PathBuf>, content: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), content: content.into(), is_executable: false }
    }
}

/// Up to `len` bytes from the start of a file, which show whose it is.
pub(crate) fn start_of(path: &Path, len: usize) -> io::Result<Vec<u8>> {
    let mut start = Vec::with_capacity(len);
    File::open(path)?.take(len as u64).read_to_end(&mut start).map(|_| start)
}
