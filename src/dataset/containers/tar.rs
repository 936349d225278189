//! Tar archives. A tar has no directory, so its members are found by reading it from start to end.

use std::io::{self, BufReader, Cursor, Read};
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, sync_channel};
use std::sync::{Arc, Mutex};

use tar::EntryType;

use super::member::{Passing, checked, link_target};
use super::{Archive, Listed, Member};
use crate::dataset::Progress;
use crate::dataset::Text;
use crate::paths;

const BLOCK: u64 = 512;
/// A member of at most this many bytes is held in memory. A longer one flows through in pieces of this size.
const HELD_BYTES: u64 = 1 << 20;

/// What a scan meets.
pub(in crate::dataset) enum Met<'a> {
    File(Listed, Body<'a>),
    /// A link's name, and its target if that is inside the archive.
    Link(PathBuf, Option<PathBuf>),
}

/// The bytes of the member that a scan has reached.
pub(in crate::dataset) struct Body<'a> {
    text: &'a mut dyn Read,
    left: u64,
}

fn cut_off() -> io::Error {
    io::Error::other("the archive is cut off before its end")
}

fn is_volume_label(header: &tar::Header) -> bool {
    header.entry_type().as_byte() == b'V' && header.as_old().size == [0; 12]
}

fn scan(archive: &Arc<Archive>, mut text: Text, visit: &mut dyn FnMut(Met) -> io::Result<()>) -> io::Result<()> {
    let (mut first, mut end) = (Vec::new(), 0);
    (&mut text).take(BLOCK).read_to_end(&mut first)?;
    // The volume label of `tar -V` has no size, which the tar crate refuses. It passes over zeros.
    if first.len() as u64 == BLOCK && is_volume_label(tar::Header::from_byte_slice(&first)) {
        (first, end) = (vec![0; first.len()], BLOCK);
    }
    let mut tar = tar::Archive::new(BufReader::with_capacity(1 << 17, Cursor::new(first).chain(text)).take(u64::MAX));
    // Archives that were joined with `cat` go on after the zeros that end the first.
    tar.set_ignore_zeros(true);
    for entry in tar.entries()? {
        let mut entry = entry?;
        let (name, start, len) = (paths::from_bytes(&entry.path_bytes()), entry.raw_file_position(), entry.size());
        let (kind, target) = (entry.header().entry_type(), entry.link_name_bytes().map(|it| paths::from_bytes(&it)));
        end = start + entry.header().entry_size()?.next_multiple_of(BLOCK);
        let member = match kind {
            EntryType::Regular | EntryType::Continuous if !entry.path_bytes().ends_with(b"/") => {
                Ok(Member { archive: Arc::clone(archive), start, stored_len: len, zipped: None, passing: None })
            }
            EntryType::Symlink | EntryType::Link => {
                let (name, _) = checked(&name, Err(String::new()));
                let resolve =
                    |it: PathBuf| if kind.is_symlink() { link_target(&name, &it) } else { paths::resolve(&it) };
                let target = target.and_then(resolve);
                visit(Met::Link(name, target))?;
                continue;
            }
            EntryType::GNUSparse => Err("it is a sparse file; unpack the archive first".into()),
            _ => continue,
        };
        visit(Met::File(checked(&name, member), Body { text: &mut entry, left: len }))?;
    }
    // Without the zeros at its end, a tar that is cut between two members would pass for whole.
    if u64::MAX - tar.into_inner().limit() < end + BLOCK { Err(cut_off()) } else { Ok(()) }
}

/// Lists the members so that they can be read in any order. A compressed tar is unpacked to a temporary file for it.
pub(in crate::dataset) fn list(archive: &Arc<Archive>) -> io::Result<Vec<Listed>> {
    let (mut files, mut links) = (Vec::new(), Vec::new());
    scan(archive, archive.range(0, u64::MAX)?, &mut |met| {
        match met {
            Met::File(listed, _) => files.push(listed),
            Met::Link(name, target) => links.push((name, target)),
        }
        Ok(())
    })?;
    archive.complete(files, links)
}

/// Shows each member as it passes, in one reading of the archive.
pub(in crate::dataset) fn stream(
    archive: &Arc<Archive>,
    progress: &Progress,
    visit: &mut dyn FnMut(Met) -> io::Result<()>,
) -> io::Result<()> {
    archive.mark_streamed();
    scan(archive, archive.stream(Some(progress))?, visit)
}

impl<'a> Body<'a> {
    fn next_piece(&mut self) -> io::Result<Vec<u8>> {
        let mut piece = vec![0; self.left.min(HELD_BYTES) as usize];
        self.left -= piece.len() as u64;
        let is_cut = |error: &io::Error| error.kind() == io::ErrorKind::UnexpectedEof;
        self.text.read_exact(&mut piece).map_err(|error| if is_cut(&error) { cut_off() } else { error })?;
        Ok(piece)
    }

    /// Gives the member its first bytes, which for most members are all.
    pub(in crate::dataset) fn hold_start(&mut self, member: &mut Member) -> io::Result<()> {
        self.next_piece().map(|piece| member.passing = Some(Passing::Held(piece.into())))
    }

    /// After [`hold_start`](Self::hold_start): if more bytes follow, connects the member to them. The returned
    /// function then sends them, and waits for the member's reader to take them or to give up.
    pub(in crate::dataset) fn connect(
        mut self,
        member: &mut Member,
    ) -> Option<impl FnOnce() -> io::Result<()> + use<'a>> {
        let Some(Passing::Held(start)) = member.passing.take_if(|_| self.left > 0) else { return None };
        let (sender, pieces) = sync_channel(2);
        let rest = Flow { pieces, piece: Cursor::default(), left: self.left };
        member.passing = Some(Passing::Flowing(Arc::new(Mutex::new(Some(Box::new(Cursor::new(start).chain(rest)))))));
        Some(move || {
            while self.left > 0 && sender.send(self.next_piece()?).is_ok() {}
            Ok(())
        })
    }
}

struct Flow {
    pieces: Receiver<Vec<u8>>,
    piece: Cursor<Vec<u8>>,
    left: u64,
}

impl Read for Flow {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.left > 0 && self.piece.position() == self.piece.get_ref().len() as u64 {
            self.piece = Cursor::new(self.pieces.recv().map_err(|_| cut_off())?);
            self.left -= self.piece.get_ref().len() as u64;
        }
        self.piece.read(buffer)
    }
}
