//! The output folder: whose it is, who may use it now, and what in it must never be replaced.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError, RwLock};

use super::draft::{self, Draft, folder_of};
use super::{RunFile, shard_suffix};
use crate::batch::{Dataset, Error, Shard};

/// An output folder that this run holds.
pub(in crate::batch) struct Folder {
    pub(in crate::batch) root: PathBuf,
    /// Whether gridmatch created the folder or found it empty, and so may replace its files.
    pub(in crate::batch) is_own: bool,
    /// Whether it was empty, so that nothing in it can be stale.
    pub(in crate::batch) is_fresh: bool,
    shard: Option<Shard>,
    pub(super) temporary_prefix: String,
    /// The folders written to, and whether each was empty before.
    visited: Mutex<HashMap<PathBuf, bool>>,
    /// `None` once the run is over. A worker that outlives a stopped run then changes nothing.
    locks: RwLock<Option<Vec<File>>>,
    dataset: Option<Dataset>,
    real_inputs: OnceLock<HashSet<PathBuf>>,
}

impl Folder {
    pub(in crate::batch) fn claim(root: &Path, marker: &str, dataset: Option<&Dataset>) -> Result<Self, Error> {
        let failed = Error::output(root);
        let shard = dataset.and_then(|dataset| dataset.selection().shard);
        if root.is_file() {
            return Err(failed(io::Error::other("it is a file, and -o names a folder")));
        }
        fs::create_dir_all(root).map_err(&failed)?;
        let locks = lock(root, shard).map_err(|error| match error {
            TryLockError::WouldBlock => Error::InUse(root.into()),
            TryLockError::Error(cause) => failed(cause),
        })?;
        // Emptiness comes first: another shard writes the marker before anything that is not hidden.
        let is_hidden = |entry: fs::DirEntry| entry.file_name().as_encoded_bytes().starts_with(b".");
        let is_empty = fs::read_dir(root).map_err(&failed)?.all(|entry| entry.is_ok_and(is_hidden));
        let marker = root.join(marker);
        if is_empty && !marker.exists() {
            fs::write(&marker, "gridmatch replaces the files in this folder without asking.\n").map_err(&failed)?;
        }
        Ok(Self {
            root: root.into(),
            is_own: marker.exists(),
            is_fresh: is_empty,
            shard,
            temporary_prefix: format!("{}{}.", draft::PREFIX, shard_suffix(shard)),
            visited: Mutex::default(),
            locks: RwLock::new(Some(locks)),
            dataset: dataset.cloned(),
            real_inputs: OnceLock::new(),
        })
    }

    /// Makes the folder that `target` goes in, and returns whether `target` exists.
    pub(in crate::batch) fn prepare(&self, target: &Path) -> io::Result<bool> {
        let folder = folder_of(target);
        let mut visited = self.visited.lock().unwrap_or_else(PoisonError::into_inner);
        let was_empty = match visited.get(folder) {
            Some(&was_empty) => was_empty,
            None => *visited.entry(folder.into()).or_insert(self.sweep(folder)),
        };
        drop(visited);
        if was_empty && !target.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".")) {
            return Ok(false);
        }
        match target.symlink_metadata() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
            found => found.map(|_| true),
        }
    }

    /// Removes the temporary files of dead runs, and returns whether only hidden files are left.
    fn sweep(&self, folder: &Path) -> bool {
        // Another shard may be running, but no other run can be.
        let prefix = if self.shard.is_some() { &self.temporary_prefix } else { draft::PREFIX };
        let mut is_empty = true;
        match fs::read_dir(folder) {
            Ok(entries) => {
                for name in entries.flatten().map(|entry| entry.file_name()) {
                    is_empty &= name.as_encoded_bytes().starts_with(b".");
                    if name.as_encoded_bytes().starts_with(prefix.as_bytes()) {
                        let _ = fs::remove_file(folder.join(name));
                    }
                }
            }
            Err(error) => is_empty = error.kind() == io::ErrorKind::NotFound,
        }
        is_empty
    }

    pub(super) fn draft(&self, target: &Path) -> io::Result<Draft> {
        self.while_open(|| {
            Draft::new(target, &self.temporary_prefix).or_else(|_| {
                fs::create_dir_all(folder_of(target))?;
                Draft::new(target, &self.temporary_prefix)
            })
        })
    }

    pub(super) fn publish(&self, draft: Draft, target: &Path, replace: bool) -> io::Result<()> {
        if replace && self.is_input(target) {
            return Err(io::Error::other("it is an input, and inputs are never overwritten"));
        }
        self.while_open(|| draft.publish(target, &self.temporary_prefix, replace))
    }

    /// Removes a file that gridmatch wrote and that no longer holds.
    pub(in crate::batch) fn remove(&self, stale: &Path) {
        if stale.symlink_metadata().is_ok() && !self.is_input(stale) {
            let _ = self.while_open(|| fs::remove_file(stale));
        }
    }

    fn while_open<T>(&self, change: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
        let locks = self.locks.read().unwrap_or_else(PoisonError::into_inner);
        if locks.is_some() { change() } else { Err(io::Error::other("the run is over")) }
    }

    /// Whether `path` is an input by any name, links included.
    fn is_input(&self, path: &Path) -> bool {
        let Ok(path) = path.canonicalize() else { return false };
        let real_inputs = self.real_inputs.get_or_init(|| {
            let inputs = self.dataset.iter().flat_map(Dataset::all_inputs);
            inputs.filter_map(|input| input.disk_path().canonicalize().ok()).collect()
        });
        real_inputs.contains(&path)
    }

    /// Checks that this run may write its tables and its record.
    pub(in crate::batch) fn check_run_files(&self, files: &[RunFile]) -> Result<(), Error> {
        for &file in files {
            let path = self.path_of(file);
            let exists = self.prepare(&path).map_err(Error::output(&path))?;
            if exists && !file.is_at(&path) && (!self.is_own || self.is_input(&path)) {
                return Err(Error::InTheWay(path));
            }
        }
        Ok(())
    }

    /// Removes the tables and records of earlier runs that a report would mix up with this one's.
    pub(in crate::batch) fn remove_other_run_files(&self, kept: &[RunFile]) {
        for entry in fs::read_dir(&self.root).into_iter().flatten().flatten() {
            let Some((file, shard)) = entry.file_name().to_str().and_then(RunFile::from_name) else { continue };
            let is_sibling = shard != self.shard && shard.map(|it| it.count) == self.shard.map(|it| it.count);
            if !(is_sibling || shard == self.shard && kept.contains(&file)) && file.is_at(&entry.path()) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }

    pub(super) fn path_of(&self, file: RunFile) -> PathBuf {
        self.root.join(file.name(self.shard))
    }

    /// Ends the run. If it was cut short, workers may still hold temporary files.
    pub(in crate::batch) fn close(&self, is_complete: bool) {
        let _locks = self.locks.write().unwrap_or_else(PoisonError::into_inner).take();
        if !is_complete {
            for folder in self.visited.lock().unwrap_or_else(PoisonError::into_inner).keys() {
                self.sweep(folder);
            }
        }
    }
}

/// A whole run holds the folder alone. Shards share it, and each holds its own lock file too.
fn lock(root: &Path, shard: Option<Shard>) -> Result<Vec<File>, TryLockError> {
    let lock_file = |shard| File::create(root.join(format!(".gridmatch-lock{}", shard_suffix(shard))));
    // Where a folder can be locked itself, that leaves no file behind.
    let folder = if cfg!(unix) { File::open(root) } else { lock_file(None) }.map_err(TryLockError::Error)?;
    // Some cluster file systems have no locks. That must not stop a run.
    let unless_held = |result| if let Err(TryLockError::WouldBlock) = result { result } else { Ok(()) };
    unless_held(if shard.is_some() { folder.try_lock_shared() } else { folder.try_lock() })?;
    let own = shard.map(|_| lock_file(shard)).transpose().map_err(TryLockError::Error)?;
    own.iter().try_for_each(|own| unless_held(own.try_lock()))?;
    Ok([folder].into_iter().chain(own).collect())
}
