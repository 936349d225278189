//! Compressed inputs: the members of zip archives, gzip files, and the limit on their expansion.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use flate2::CrcReader;
use flate2::read::{DeflateDecoder, MultiGzDecoder};
use zip::{CompressionMethod, ZipArchive};

use super::names::walk_order;
use crate::batch::Text;

/// An archive may expand to this many times its size, plus room for the largest board.
const EXPANSION_RATIO: u64 = 100;
const EXPANSION_ALLOWANCE: u64 = 320 << 20;
/// A gzip file that passes the ratio by this much is measured before more of it is solved.
const SUSPICIOUS_EXCESS: u64 = 4 << 20;

fn expansion_error() -> io::Error {
    io::Error::other("it expands past the limit of 320 MiB plus 100 times its size; unpack it first")
}

/// Where a file's bytes lie in a zip archive. Each is read through its own handle, so in parallel.
#[derive(Clone, Debug)]
pub(super) struct Member {
    pub(super) archive: Arc<Path>,
    start: u64,
    pub(super) stored_len: u64,
    len: u64,
    crc: u32,
    is_deflated: bool,
}

/// A member's path inside its archive, and the member or why it cannot be read.
pub(super) type Listed = (PathBuf, Result<Member, String>);

/// The files in an archive, in the order of a walk.
pub(super) fn list(path: &Path) -> io::Result<Vec<Listed>> {
    let file = File::open(path)?;
    let limit = EXPANSION_ALLOWANCE + EXPANSION_RATIO * file.metadata()?.len();
    let mut zip = ZipArchive::new(BufReader::with_capacity(512, file))?;
    if zip.has_duplicate_names() {
        return Err(io::Error::other("two of its members have the same name"));
    }
    let archive = Arc::<Path>::from(path);
    let (mut listed, mut links, mut expanded) = (Vec::new(), Vec::new(), 0u64);
    for index in 0..zip.len() {
        let entry = zip.by_index_raw(index)?;
        let name = PathBuf::from(entry.name()?.replace('\\', "/"));
        if entry.is_dir() {
            continue;
        }
        expanded = expanded.saturating_add(entry.size());
        let member = match (entry.compression(), entry.data_start()) {
            _ if !name.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) => {
                Err("its name leads out of the archive".into())
            }
            _ if entry.encrypted() => Err("it is encrypted; unpack the archive first".into()),
            (method @ (CompressionMethod::STORE | CompressionMethod::DEFLATE), Some(start)) => Ok(Member {
                archive: Arc::clone(&archive),
                start,
                stored_len: entry.compressed_size(),
                len: entry.size(),
                crc: entry.crc32(),
                is_deflated: method == CompressionMethod::DEFLATE,
            }),
            _ => Err("it is not compressed with deflate; unpack the archive first".to_string()),
        };
        let name = name.components().filter(|part| matches!(part, Component::Normal(_) | Component::ParentDir));
        if entry.is_symlink() { &mut links } else { &mut listed }.push((name.collect(), member));
    }
    listed.sort_by(|a: &Listed, b| walk_order(&a.0, &b.0));
    let files = listed.len();
    for (name, link) in links {
        let find = |target: PathBuf| listed[..files].binary_search_by(|(name, _)| walk_order(name, &target)).ok();
        let member = link.and_then(|link| match link.link_target(&name).and_then(find) {
            Some(index) => listed[index].1.clone(),
            None => Err("it is a link to no file in the archive".into()),
        });
        expanded = expanded.saturating_add(member.as_ref().map_or(0, |member| member.len));
        listed.push((name, member));
    }
    listed.sort_by(|a, b| walk_order(&a.0, &b.0));
    if expanded > limit { Err(expansion_error()) } else { Ok(listed) }
}

impl Member {
    /// The member's bytes as they are stored.
    pub(super) fn open_stored(&self) -> io::Result<impl Read + Send + use<>> {
        let mut file = File::open(&self.archive)?;
        file.seek(SeekFrom::Start(self.start))?;
        Ok(file.take(self.stored_len))
    }

    pub(super) fn decode(&self, stored: Text) -> Text {
        let text: Text = if self.is_deflated { Box::new(DeflateDecoder::new(stored)) } else { stored };
        Box::new(Checked { text: CrcReader::new(text.take(self.len)), crc: self.crc })
    }

    /// The path in the archive that this link, which is at `name`, leads to.
    fn link_target(&self, name: &Path) -> Option<PathBuf> {
        let text = io::read_to_string(self.decode(Box::new(self.open_stored().ok()?)).take(4096)).ok()?;
        Path::new(&text).components().try_fold(name.parent()?.to_path_buf(), |mut path, part| match part {
            Component::Normal(name) => Some(path.join(name)),
            Component::ParentDir => path.pop().then_some(path),
            Component::CurDir => Some(path),
            _ => None,
        })
    }
}

/// Fails at the end of a member that is not what the archive's directory says.
struct Checked {
    text: CrcReader<io::Take<Text>>,
    crc: u32,
}

impl Read for Checked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.text.read(buffer)? {
            0 if !buffer.is_empty() && self.text.crc().sum() != self.crc => {
                Err(io::Error::other("the archive is damaged: the checksum is wrong"))
            }
            count => Ok(count),
        }
    }
}

/// A gzip stream, held to the expansion limit all along its length.
pub(super) struct Gunzip {
    decoder: MultiGzDecoder<io::Take<Text>>,
    expanded: u64,
    /// Opens the same stream again. Inflating alone is fast, so a bomb is refused before it is solved.
    reopen: Option<Reopen>,
}

pub(super) type Reopen = Box<dyn FnOnce() -> io::Result<Text> + Send>;

impl Gunzip {
    pub(super) fn new(stored: Text, reopen: Option<Reopen>) -> Self {
        Self { decoder: MultiGzDecoder::new(stored.take(u64::MAX)), expanded: 0, reopen }
    }
}

impl Read for Gunzip {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let damaged = |error| io::Error::other(format!("it is no whole gzip file: {error}"));
        let count = self.decoder.read(buffer).map_err(damaged)?;
        self.expanded += count as u64;
        let excess = self.expanded.saturating_sub(EXPANSION_RATIO * (u64::MAX - self.decoder.get_ref().limit()));
        if let Some(reopen) = self.reopen.take_if(|_| excess > SUSPICIOUS_EXCESS) {
            io::copy(&mut BufReader::with_capacity(1 << 18, Self::new(reopen()?, None)), &mut io::sink())?;
        }
        if excess > EXPANSION_ALLOWANCE { Err(expansion_error()) } else { Ok(count) }
    }
}
