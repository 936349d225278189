//! One file that a walk found, on disk or in an archive.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::archive::{Gunzip, Member, Reopen};
use super::names;
use crate::batch::Text;

pub(super) const NO_PUZZLE: &str = "it does not start like a puzzle";

/// A file of a [`Dataset`](super::Dataset), whether it is an input or not.
#[derive(Clone, Debug)]
pub struct Entry {
    /// The path as the user would open it. A member's path goes on from its archive's.
    pub(in crate::batch) path: PathBuf,
    /// The path that the output tree mirrors.
    pub(in crate::batch) relative: PathBuf,
    pub(super) kind: Kind,
    pub(super) is_named: bool,
    pub(super) is_input: bool,
    pub(super) reason: &'static str,
}

#[derive(Clone, Debug)]
pub(super) enum Kind {
    File,
    /// A pipe or a device, which can be read only once and may never end.
    Special,
    Member(Box<Member>),
    Unreadable(Box<str>),
}

impl Entry {
    pub(in crate::batch) fn file(path: PathBuf) -> Self {
        Self::new(path, PathBuf::new(), Kind::File)
    }

    pub(super) fn new(path: PathBuf, relative: PathBuf, kind: Kind) -> Self {
        Self { path, relative, kind, is_named: false, is_input: false, reason: "" }
    }

    /// The path as the user would open it, with `\xNN` for bytes that are not UTF-8.
    pub fn name(&self) -> String {
        names::display(&self.path)
    }

    /// Why the file is an input, or why it is not.
    pub fn reason(&self) -> &'static str {
        self.reason
    }

    /// The bytes that it takes on disk, or 0 if that is not known.
    pub fn stored_len(&self) -> u64 {
        match &self.kind {
            Kind::Member(member) => member.stored_len,
            _ => self.path.metadata().map_or(0, |metadata| metadata.len()),
        }
    }

    /// The file on disk that holds it.
    pub(in crate::batch) fn disk_path(&self) -> &Path {
        if let Kind::Member(member) = &self.kind { &member.archive } else { &self.path }
    }

    pub(in crate::batch) fn is_input(&self) -> bool {
        self.is_input
    }

    /// Whether it was skipped for its content alone.
    pub(in crate::batch) fn is_no_puzzle(&self) -> bool {
        self.reason == NO_PUZZLE
    }

    pub(in crate::batch) fn is_in_archive(&self) -> bool {
        matches!(self.kind, Kind::Member(_))
    }

    pub(in crate::batch) fn is_special(&self) -> bool {
        matches!(self.kind, Kind::Special)
    }

    pub(in crate::batch) fn why_unreadable(&self) -> Option<&str> {
        if let Kind::Unreadable(cause) = &self.kind { Some(cause) } else { None }
    }

    /// The file's text, decompressed. The stored bytes that are read add to `progress`.
    pub fn open(&self, progress: Option<&Arc<AtomicU64>>) -> io::Result<Box<dyn Read + Send>> {
        let content = self.open_content(progress)?;
        if !names::has_extension(&self.path, "gz") {
            return Ok(content);
        }
        let twin = (!self.is_special()).then(|| self.clone());
        let reopen = twin.map(|twin| Box::new(move || twin.open_content(None)) as Reopen);
        Ok(Box::new(Gunzip::new(content, reopen)))
    }

    fn open_content(&self, progress: Option<&Arc<AtomicU64>>) -> io::Result<Text> {
        let progress = progress.cloned();
        match &self.kind {
            Kind::File | Kind::Special => Ok(Box::new(Counted { source: File::open(&self.path)?, progress })),
            Kind::Member(member) => Ok(member.decode(Box::new(Counted { source: member.open_stored()?, progress }))),
            Kind::Unreadable(cause) => Err(io::Error::other(cause.to_string())),
        }
    }
}

struct Counted<R> {
    source: R,
    progress: Option<Arc<AtomicU64>>,
}

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        if let Some(progress) = &self.progress {
            progress.fetch_add(count as u64, Ordering::Relaxed);
        }
        Ok(count)
    }
}
