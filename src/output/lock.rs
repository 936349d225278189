//! Keeping two runs out of one output folder.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::Path;

use super::HIDDEN_PREFIX;
use crate::error::Error;

/// Holds a folder until it is dropped.
pub(crate) struct FolderLock {
    _held: Vec<File>,
}

impl FolderLock {
    /// Makes the folder and takes it. A whole run, whose `shard_suffix` is empty, holds it alone. Shards share it.
    pub(crate) fn take(folder: &Path, shard_suffix: &str) -> Result<Self, Error> {
        if folder.is_file() {
            return Err(Error::output(folder)(io::Error::other("it is a file, and the output must be a folder")));
        }
        fs::create_dir_all(folder).map_err(Error::output(folder))?;
        Self::try_take(folder, shard_suffix).map_err(|error| match error {
            TryLockError::WouldBlock => Error::InUse(folder.into()),
            TryLockError::Error(cause) => Error::output(folder)(cause),
        })
    }

    fn try_take(folder: &Path, shard_suffix: &str) -> Result<Self, TryLockError> {
        let lock_file = |suffix| File::create(folder.join(format!("{HIDDEN_PREFIX}lock{suffix}")));
        // Where a folder can be locked itself, that leaves no file behind.
        let whole = if cfg!(unix) { File::open(folder) } else { lock_file("") }.map_err(TryLockError::Error)?;
        // Some cluster file systems have no locks. That must not stop a run.
        let unless_held = |result| if let Err(TryLockError::WouldBlock) = result { result } else { Ok(()) };
        if shard_suffix.is_empty() {
            return unless_held(whole.try_lock()).map(|()| Self { _held: vec![whole] });
        }
        unless_held(whole.try_lock_shared())?;
        let own = lock_file(shard_suffix).map_err(TryLockError::Error)?;
        unless_held(own.try_lock()).map(|()| Self { _held: vec![whole, own] })
    }
}
