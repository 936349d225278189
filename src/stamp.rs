//! Telling that a file has not changed, without reading it.
//!
//! A *stamp* is a number that changes whenever its file does, even if the size and the modification time are put
//! back. The system's clock moves in ticks, so a second change within one tick does not show.

use std::fs::Metadata;
use std::path::Path;
use std::time::{Duration, SystemTime};

/// Longer than a tick.
const SETTLING: Duration = Duration::from_millis(20);

/// The stamp of a file whose last tick had passed at `time`. Any change since then gives it another.
pub(crate) fn settled_at(found: &Metadata, time: SystemTime) -> Option<u64> {
    with_change_time(found).filter(|&(_, changed)| changed + SETTLING < time).map(|(stamp, _)| stamp)
}

pub(crate) fn settled(found: &Metadata) -> Option<u64> {
    settled_at(found, SystemTime::now())
}

/// The stamp of a file that may have changed just now. Compare it only with one that is [`settled_at`] a known time.
pub(crate) fn fresh(found: &Metadata) -> Option<u64> {
    with_change_time(found).map(|(stamp, _)| stamp)
}

/// A number that a folder keeps when it is renamed or moved, and that no copy of it has. `None` if the system does not
/// say when the folder was made, because inode numbers are used again.
pub(crate) fn identity(folder: &Path) -> Option<u64> {
    let found = folder.metadata().ok()?;
    let made = found.created().ok()?.duration_since(SystemTime::UNIX_EPOCH).ok().filter(|made| !made.is_zero())?;
    #[cfg(unix)]
    let inode = std::os::unix::fs::MetadataExt::ino(&found);
    #[cfg(not(unix))]
    let inode = 0;
    Some(crate::digest::of_numbers([inode, made.as_nanos() as u64]))
}

/// A file system that keeps only coarse times gives no stamps.
#[cfg(unix)]
fn with_change_time(found: &Metadata) -> Option<(u64, SystemTime)> {
    use std::os::unix::fs::MetadataExt;

    let changed = Duration::new(found.ctime().try_into().ok()?, found.ctime_nsec().try_into().ok()?);
    let is_fine_grained = !changed.subsec_nanos().is_multiple_of(10_000_000);
    let facts = [found.len(), found.ino(), found.mtime() as u64, found.mtime_nsec() as u64, changed.as_nanos() as u64];
    (found.is_file() && is_fine_grained).then(|| (crate::digest::of_numbers(facts), SystemTime::UNIX_EPOCH + changed))
}

#[cfg(not(unix))]
fn with_change_time(_: &Metadata) -> Option<(u64, SystemTime)> {
    None
}
