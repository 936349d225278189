//! A file inside an archive of any kind, and the care over its name.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use super::zip::Zipped;
use super::{Codec, Limit};
use crate::dataset::Progress;
use crate::dataset::Text;
use crate::dataset::entry::Watched;
use crate::threads::lock;
use crate::{paths, stamp};

/// The longest chain of links that is followed.
const MOST_LINKS: usize = 40;
/// The part of the limit that an archive's own directory accounts for. Part 0 is its compression.
const LISTED_PART: u64 = 1;

/// Where compressed tars are unpacked when their members are needed out of order. It has no name on disk.
static SPOOL: Mutex<Option<File>> = Mutex::new(None);

#[derive(Debug)]
pub(in crate::dataset) struct Archive {
    pub(in crate::dataset) path: PathBuf,
    pub(in crate::dataset) stamp: Option<u64>,
    pub(in crate::dataset) limit: Arc<Limit>,
    codec: Option<Codec>,
    is_pipe: bool,
    /// Where it starts in the spool, and its length there.
    spooled: OnceLock<Result<(u64, u64), String>>,
}

impl Archive {
    pub(in crate::dataset) fn open(path: &Path, codec: Option<Codec>) -> io::Result<Arc<Self>> {
        let found = path.metadata()?;
        let limit = Arc::new(if found.is_file() { Limit::of_size(found.len()) } else { Limit::of_pipe() });
        let (stamp, is_pipe) = (stamp::settled(&found), !found.is_file());
        Ok(Arc::new(Self { path: path.into(), stamp, limit, codec, is_pipe, spooled: OnceLock::new() }))
    }

    /// All its bytes in order, decompressed.
    pub(super) fn stream(&self, progress: Option<&Progress>) -> io::Result<Text> {
        let stored = Watched::counting(Box::new(File::open(&self.path)?), progress);
        let Some(codec) = self.codec else { return Ok(stored) };
        let path = self.path.clone();
        let reopen = (!self.is_pipe).then(|| Box::new(move || Ok(Box::new(File::open(path)?) as Text)) as _);
        Arc::clone(&self.limit).decode(codec, stored, 0, reopen)
    }

    /// After a pipe has been streamed, nothing more can be had from it.
    pub(super) fn mark_streamed(&self) {
        if self.is_pipe {
            let _ = self.spooled.set(Err("a pipe cannot be read again; save the archive to a file".into()));
        }
    }

    /// Up to `len` of its decompressed bytes, from `start`.
    pub(super) fn range(&self, start: u64, len: u64) -> io::Result<Text> {
        if self.codec.is_none() && !self.is_pipe {
            let mut file = File::open(&self.path)?;
            file.seek(SeekFrom::Start(start))?;
            return Ok(Box::new(file.take(len)));
        }
        let spooled = self.spooled.get_or_init(|| self.spool().map_err(|error| error.to_string()));
        let (base, whole_len) = spooled.clone().map_err(io::Error::other)?;
        Ok(Box::new(SpoolReader(base + start).take(len.min(whole_len.saturating_sub(start)))))
    }

    fn spool(&self) -> io::Result<(u64, u64)> {
        let (mut text, mut spool) = (io::BufReader::with_capacity(1 << 18, self.stream(None)?), lock(&SPOOL));
        let file = match &mut *spool {
            Some(file) => file,
            none => none.insert(tempfile::tempfile()?),
        };
        Ok((file.seek(SeekFrom::End(0))?, io::copy(&mut text, file)?))
    }

    /// Sorts the files, follows the links, and holds them all to the limit.
    pub(super) fn complete(
        &self,
        mut files: Vec<Listed>,
        links: Vec<(PathBuf, Option<PathBuf>)>,
    ) -> io::Result<Vec<Listed>> {
        let by_name: HashMap<_, _> = files.iter().map(|(name, member)| (name.as_path(), member)).collect();
        let targets: HashMap<_, _> = links.iter().map(|(name, target)| (name.as_path(), target.as_deref())).collect();
        let follow = |name: &Path| {
            let mut chain = std::iter::successors(Some(name), |name| *targets.get(name)?).skip(1).take(MOST_LINKS);
            let member = chain.find_map(|target| by_name.get(target));
            member.map_or_else(|| Err("it is a link to no file in the archive".into()), |&member| member.clone())
        };
        // The files behind a link to a folder are listed under their real names.
        let folders =
            LazyCell::new(|| HashSet::<_>::from_iter(files.iter().flat_map(|(name, _)| name.ancestors().skip(1))));
        let to_files = links.iter().filter(|(_, target)| !target.as_deref().is_some_and(|it| folders.contains(it)));
        let linked: Vec<_> = to_files.map(|(name, _)| checked(name, follow(name))).collect();
        let len =
            |listed: &[Listed]| listed.iter().flat_map(|it| &it.1).fold(0, |sum: u64, it| sum.saturating_add(it.len()));
        let uncounted = if self.codec.is_none() { len(&files) } else { 0 };
        self.limit.charge(LISTED_PART, uncounted.saturating_add(len(&linked)))?;
        drop(folders);
        files.extend(linked);
        files.sort_by_cached_key(|(name, _)| paths::natural_key(name));
        Ok(files)
    }
}

struct SpoolReader(u64);

impl Read for SpoolReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(file) = &mut *lock(&SPOOL) else { return Ok(0) };
        file.seek(SeekFrom::Start(self.0))?;
        file.read(buffer).inspect(|&count| self.0 += count as u64)
    }
}

/// A member's path inside its archive, and the member or why it cannot be read.
pub(in crate::dataset) type Listed = (PathBuf, Result<Member, String>);

/// A name decides where an answer is written, so one that leads out of the archive is an error.
pub(super) fn checked(name: &Path, member: Result<Member, String>) -> Listed {
    let stays_inside = name.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    let shown = name.components().filter(|part| matches!(part, Component::Normal(_) | Component::ParentDir));
    (shown.collect(), if stays_inside { member } else { Err("its name leads out of the archive".into()) })
}

/// The path in the archive that a symbolic link leads to.
pub(super) fn link_target(name: &Path, target: &Path) -> Option<PathBuf> {
    paths::resolve(&name.parent()?.join(target))
}

/// Where a file's bytes lie in an archive.
#[derive(Clone)]
pub(in crate::dataset) struct Member {
    pub(in crate::dataset) archive: Arc<Archive>,
    pub(super) start: u64,
    pub(in crate::dataset) stored_len: u64,
    pub(super) zipped: Option<Zipped>,
    pub(super) passing: Option<Passing>,
}

/// The bytes of a member that is passing by in a streamed tar.
#[derive(Clone)]
pub(super) enum Passing {
    Held(Arc<[u8]>),
    /// They can be read once, and the tar waits meanwhile.
    Flowing(Arc<Mutex<Option<Text>>>),
}

impl Member {
    fn len(&self) -> u64 {
        self.zipped.map_or(self.stored_len, |zipped| zipped.len)
    }

    pub(in crate::dataset) fn holds_up_archive(&self) -> bool {
        matches!(self.passing, Some(Passing::Flowing(_)))
    }

    /// Lets go of any bytes in hand. The member can still be read, from its archive.
    pub(in crate::dataset) fn release(&mut self) {
        self.passing = None;
    }

    pub(in crate::dataset) fn open(&self, progress: Option<&Progress>) -> io::Result<Text> {
        let in_hand = self.passing.as_ref().and_then(|passing| match passing {
            Passing::Held(bytes) => Some(Box::new(Cursor::new(Arc::clone(bytes))) as Text),
            Passing::Flowing(text) => lock(text).take(),
        });
        if let Some(text) = in_hand {
            return Ok(text);
        }
        let stored = Watched::counting(self.archive.range(self.start, self.stored_len)?, progress);
        Ok(match self.zipped {
            Some(zipped) => zipped.decode(stored),
            None => stored,
        })
    }
}
