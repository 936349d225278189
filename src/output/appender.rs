//! Adding lines to one file from many threads.
//!
//! Threads that take turns at one file slow each other down. So once many lines have come, each thread writes to a
//! *side file*, whose name starts with the file's. The side files are folded into the file at the end.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The file and its side files.
const FILES: usize = 8;
/// Side files pay only after this many writes.
const FEW_WRITES: usize = 256;

pub(super) struct Appender {
    path: PathBuf,
    files: [OnceLock<File>; FILES],
    writes: AtomicUsize,
}

impl Appender {
    pub(super) fn new(path: PathBuf) -> Self {
        Self { path, files: Default::default(), writes: 0.into() }
    }

    pub(super) fn append(&self, lines: &[u8]) -> io::Result<()> {
        let is_early = self.writes.load(Relaxed) < FEW_WRITES && self.writes.fetch_add(1, Relaxed) < FEW_WRITES;
        self.file(if is_early { 0 } else { rayon::current_thread_index().unwrap_or(0) % FILES })?.write_all(lines)
    }

    /// Folds in this run's side files, and those among the `earlier` files, which a killed run may have left. One that
    /// cannot be folded in stays.
    pub(super) fn close(&self, earlier: impl Fn(&Path) -> bool) {
        for index in 1..FILES {
            let (path, own) = (self.path_of(index), self.files[index].get().map(File::unlock));
            if (own.is_some() || earlier(&path))
                && let Some((_lock, lines)) = read_unless_in_use(&path)
            {
                let _ = self.file(0).and_then(|mut file| file.write_all(&lines)).and_then(|()| fs::remove_file(&path));
            }
        }
        let _ = self.files[0].get().map(File::unlock);
    }

    fn path_of(&self, index: usize) -> PathBuf {
        if index == 0 { self.path.clone() } else { self.path.with_added_extension(format!("side{index}")) }
    }

    fn file(&self, index: usize) -> io::Result<&File> {
        if let Some(file) = self.files[index].get() {
            return Ok(file);
        }
        let path = self.path_of(index);
        if path.symlink_metadata().is_ok_and(|found| !found.is_file()) {
            return Err(io::Error::other(format!("{} is no regular file", path.display())));
        }
        let mut file = File::options().append(true).create(true).open(&path)?;
        // The lock keeps another run from tidying the file meanwhile. The newline ends a line that was cut off.
        let _ = file.lock_shared();
        file.write_all(b"\n").map(|()| self.files[index].get_or_init(|| file))
    }
}

/// A file's content and a lock on it, unless an [`Appender`] has it open.
pub(super) fn read_unless_in_use(path: &Path) -> Option<(File, Vec<u8>)> {
    let (mut file, mut text) = (File::open(path).ok()?, Vec::new());
    let is_free = !matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock));
    (is_free && file.read_to_end(&mut text).is_ok()).then_some((file, text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_ends_up_in_the_file_even_those_of_a_killed_run() {
        let (folder, pool) = (tempfile::tempdir().unwrap(), rayon::ThreadPoolBuilder::new().num_threads(3).build());
        let (path, pool) = (folder.path().join(".lines"), pool.unwrap());
        let killed = Appender::new(path.clone());
        pool.broadcast(|thread| {
            (0..300).for_each(|n| killed.append(format!("{}\n", 300 * thread.index() + n).as_bytes()).unwrap())
        });
        let files = || folder.path().read_dir().unwrap().count();
        let next = Appender::new(path.clone());
        next.close(Path::exists);
        assert_eq!(files(), 3, "side files that are in use stay");
        drop(killed);
        next.close(Path::exists);

        let mut lines: Vec<usize> = fs::read_to_string(&path).unwrap().lines().flat_map(str::parse).collect();
        lines.sort_unstable();
        assert_eq!((lines, files()), ((0..900).collect(), 1));
    }
}
