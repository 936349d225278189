//! What the problem setter's commands share.

use std::path::Path;
use std::time::Duration;

use crate::batch::{Dataset, Selection, write_files};
use crate::judge::Error;
use crate::output::{NewFile, folder_of};
use anyhow::{Context, Result};

use super::TROUBLE;
use super::flags::{self, WhichPuzzle};

#[derive(clap::Args)]
pub(super) struct Limits {
    /// The seconds of CPU time for a test [default: the problem's]
    #[arg(long, value_name = "S", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// The MiB of memory for a test [default: the problem's]
    #[arg(long, value_name = "MB", value_parser = clap::value_parser!(u64).range(1..=1 << 24))]
    memory_limit: Option<u64>,
}

impl Limits {
    pub(super) fn apply(&self, time: &mut Duration, memory: &mut u64) {
        *time = self.time_limit.unwrap_or(*time);
        *memory = self.memory_limit.unwrap_or(*memory);
    }
}

pub(super) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds: &f64| (0.001..=1e6).contains(seconds));
    let milliseconds = seconds.ok_or("give seconds from 0.001 to 1000000, such as 2.5")? * 1000.0;
    Ok(Duration::from_millis(milliseconds.round() as u64))
}

/// The inputs at or below one path.
pub(super) fn find(path: &Path, which: &WhichPuzzle) -> Result<Dataset> {
    flags::find(Selection { syntax: which.syntax(), ..Selection::new([path], which.puzzles()) })
}

/// Being stopped by a signal needs no message, as the process is about to die of it.
pub(super) fn unless_stopped(result: Result<u8>) -> Result<u8> {
    result.or_else(|error| if matches!(error.downcast_ref(), Some(Error::Stopped)) { Ok(TROUBLE) } else { Err(error) })
}

/// Writes one file, which replaces only what gridmatch wrote and nobody has changed.
pub(super) fn write_file(path: &Path, content: Vec<u8>, overwrite: bool) -> Result<()> {
    let name = path.file_name().with_context(|| format!("{} names no file", path.display()))?;
    Ok(write_files(folder_of(path), &[NewFile::new(name, content)], overwrite)?)
}
