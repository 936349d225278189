//! One file that a walk found, on disk or in an archive.

use std::borrow::Cow;
use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};

use super::containers::{Codec, Limit, Listed, Member, Packing, decompressed_pipe};
use super::{Reason, Text, schemes};
use crate::dataset::Progress;
use crate::digest::{self, Digest};
use crate::input::{Bytes, Format};
use crate::threads::lock;
use crate::{paths, stamp};

/// A path that the user named.
#[derive(Debug, Default)]
pub(crate) struct Root {
    pub(crate) path: PathBuf,
    /// Where it lies in the tree that the answers mirror.
    pub(super) prefix: PathBuf,
    pub(crate) is_folder: bool,
}

/// A file of a [`Dataset`](super::Dataset), whether it is an input or not.
#[derive(Clone)]
pub struct Entry {
    /// The path as the user would open it. A member's path goes on from its archive's.
    pub(crate) path: Box<Path>,
    pub(crate) root: Arc<Root>,
    pub(super) content: Content,
    pub(crate) reason: Reason,
}

#[derive(Clone)]
pub(super) enum Content {
    File,
    /// A pipe or a device, which can be read only once and may never end.
    Special,
    /// An archive that has not been opened yet.
    Archive(Packing),
    Member(Box<Member>),
    Unreadable(Box<Box<str>>),
}

impl Content {
    pub(super) fn unreadable(cause: impl ToString) -> Self {
        Self::Unreadable(Box::new(cause.to_string().into()))
    }
}

/// An open input.
pub(crate) struct Reading {
    pub(crate) bytes: Bytes,
    pub(crate) stamp: Option<u64>,
    /// The digest of what has been read so far. A plain file has none here, because its chunks bring their own.
    pub(crate) digest: Option<Arc<Mutex<Digest>>>,
}

impl Entry {
    pub(super) fn new(path: PathBuf, root: &Arc<Root>, content: Content) -> Self {
        Self { path: path.into(), root: Arc::clone(root), content, reason: Reason::Undecided }
    }

    /// A file of this archive. An archive inside it is not opened.
    pub(super) fn member(&self, (name, member): Listed) -> Self {
        let content = match member {
            Ok(_) if Packing::of(&name).is_some() => {
                Content::unreadable("an archive inside an archive is not opened; unpack it, or --exclude it")
            }
            Ok(member) => Content::Member(member.into()),
            Err(cause) => Content::unreadable(cause),
        };
        Self::new(self.path.join(name), &self.root, content)
    }

    /// The path as the user would open it, with `\xNN` for bytes that are not UTF-8.
    pub fn name(&self) -> String {
        paths::display(&self.path)
    }

    /// The path below the root, which is empty for the root itself.
    pub(crate) fn below_root(&self) -> &Path {
        paths::below(&self.path, &self.root.path)
    }

    /// The path that the output tree mirrors.
    pub(crate) fn relative(&self) -> Cow<'_, Path> {
        match self.root.prefix.as_os_str().is_empty() {
            true => self.below_root().into(),
            false => paths::join(&self.root.prefix, self.below_root()).into(),
        }
    }

    /// The path, with the name of its folder in it if a naming scheme needs that. In `in/`, `1.txt` is `…/in/1.txt`.
    pub(crate) fn path_with_folder(&self) -> Cow<'_, Path> {
        let unnamed = self.path.parent().filter(|folder| folder.file_name().is_none());
        let real = unnamed.map(paths::real).filter(|real| schemes::answer_folder(real).is_some());
        real.zip(self.path.file_name()).map_or((*self.path).into(), |(folder, name)| folder.join(name).into())
    }

    pub(crate) fn format(&self) -> Format {
        schemes::format_of(&self.path)
    }

    /// The bytes that it takes where it is stored, or 0 if that is not known.
    pub(crate) fn stored_len(&self) -> u64 {
        match &self.content {
            Content::Member(member) => member.stored_len,
            _ => self.path.metadata().map_or(0, |metadata| metadata.len()),
        }
    }

    /// The file on disk that holds it.
    pub(crate) fn disk_path(&self) -> &Path {
        if let Content::Member(member) = &self.content { &member.archive.path } else { &self.path }
    }

    pub(crate) fn is_member(&self) -> bool {
        matches!(self.content, Content::Member(_))
    }

    /// Whether it is a tar whose members are known only once it is read.
    pub(crate) fn is_unopened(&self) -> bool {
        matches!(self.content, Content::Archive(_)) && self.reason.is_input()
    }

    pub(crate) fn is_special(&self) -> bool {
        matches!(self.content, Content::Special) || self.is_unopened() && !self.path.is_file()
    }

    /// Whether the entries after this one can come only once it has been read.
    pub(crate) fn holds_up_others(&self) -> bool {
        matches!(&self.content, Content::Member(member) if member.holds_up_archive())
    }

    pub(crate) fn why_unreadable(&self) -> Option<&str> {
        if let Content::Unreadable(cause) = &self.content { Some(cause) } else { None }
    }

    /// The file's [stamp](crate::stamp). A member has its archive's.
    pub(crate) fn stamp(&self) -> Option<u64> {
        match &self.content {
            Content::Member(member) => member.archive.stamp,
            Content::Special | Content::Unreadable(_) => None,
            Content::File | Content::Archive(_) => stamp::settled(&self.path.metadata().ok()?),
        }
    }

    /// The digest of the file's own bytes, before any decompression.
    pub(crate) fn digest(&self) -> Option<u64> {
        let is_rereadable = matches!(self.content, Content::File | Content::Member(_));
        is_rereadable.then(|| self.open_stored(None).and_then(digest::of_reader).ok())?
    }

    /// The file's text, decompressed. The stored bytes that are read add to `progress`.
    ///
    /// # Errors
    ///
    /// If the file cannot be opened. Damage further in is an error of the reader.
    pub fn open(&self, progress: Option<&Progress>) -> io::Result<Box<dyn Read + Send>> {
        self.decompress(self.open_stored(progress)?).map(Bytes::into_reader)
    }

    /// Opens the file for solving. A plain file's bytes are for the caller to add to `progress`.
    pub(crate) fn read(&self, progress: &Progress) -> io::Result<Reading> {
        if matches!(self.content, Content::File) && Codec::of(&self.path).is_none() {
            let file = File::open(&self.path)?;
            let found = file.metadata()?;
            return Ok(Reading {
                bytes: Bytes::File { file, len: found.len() },
                stamp: stamp::settled(&found),
                digest: None,
            });
        }
        let (stamp, digest) = (self.stamp(), Arc::<Mutex<Digest>>::default());
        let shared = Arc::clone(&digest);
        let stored = Watched::boxed(self.open_stored(Some(progress))?, move |bytes| lock(&shared).add(bytes));
        Ok(Reading { bytes: self.decompress(stored)?, stamp, digest: Some(digest) })
    }

    fn open_stored(&self, progress: Option<&Progress>) -> io::Result<Text> {
        match &self.content {
            Content::Member(member) => member.open(progress),
            Content::Unreadable(cause) => Err(io::Error::other(cause.to_string())),
            _ => Ok(Watched::counting(Box::new(File::open(&self.path)?), progress)),
        }
    }

    fn decompress(&self, stored: Text) -> io::Result<Bytes> {
        let (codec, limit, part) = match (&self.content, Codec::of(&self.path)) {
            (Content::Special, _) => return decompressed_pipe(stored),
            (_, None) => return Ok(Bytes::Stream(stored)),
            (Content::Member(member), Some(codec)) => {
                (codec, Arc::clone(&member.archive.limit), digest::of_path(&self.path))
            }
            (_, Some(codec)) => (codec, Limit::of_size(self.stored_len()).into(), 0),
        };
        let twin = (!self.holds_up_others()).then(|| self.clone());
        let reopen = twin.map(|twin| Box::new(move || twin.open_stored(None)) as _);
        limit.decode(codec, stored, part, reopen).map(Bytes::Stream)
    }
}

impl fmt::Debug for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.name(), self.reason)
    }
}

/// Shows a function the bytes that are read through it.
pub(super) struct Watched<F>(Text, F);

impl<F: FnMut(&[u8]) + Send + 'static> Watched<F> {
    pub(super) fn boxed(source: Text, watch: F) -> Text {
        Box::new(Self(source, watch))
    }
}

impl Watched<()> {
    pub(super) fn counting(source: Text, progress: Option<&Progress>) -> Text {
        let Some(progress) = progress.cloned() else { return source };
        Watched::boxed(source, move |bytes| _ = progress.fetch_add(bytes.len() as u64, Ordering::Relaxed))
    }
}

impl<F: FnMut(&[u8])> Read for Watched<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&count| self.1(&buffer[..count]))
    }
}

impl Bytes {
    pub(crate) fn into_reader(self) -> Text {
        match self {
            Self::File { file, .. } => Box::new(file),
            Self::Stream(text) | Self::Pipe(text) => text,
        }
    }
}
