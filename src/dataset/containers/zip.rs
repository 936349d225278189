//! Zip archives. Each member is read through a handle of its own, so threads read them side by side.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flate2::CrcReader;
use flate2::read::DeflateDecoder;
use zip::{CompressionMethod, ZipArchive};

use super::member::{checked, link_target};
use super::{Archive, Listed, Member};
use crate::dataset::Text;

/// What the archive's directory says about a member.
#[derive(Clone, Copy)]
pub(super) struct Zipped {
    pub(super) len: u64,
    crc: u32,
    is_deflated: bool,
}

pub(super) fn list(path: &Path) -> io::Result<Vec<Listed>> {
    let archive = Archive::open(path, None)?;
    let mut zip = ZipArchive::new(BufReader::with_capacity(512, File::open(path)?))?;
    if zip.has_duplicate_names() && repeats_a_file(path, zip.central_directory_start())? {
        return Err(io::Error::other("two of its members have the same name"));
    }
    let (mut files, mut links) = (Vec::new(), Vec::new());
    for index in 0..zip.len() {
        let entry = zip.by_index_raw(index)?;
        let name = PathBuf::from(entry.name()?.replace('\\', "/"));
        let member = match (entry.compression(), entry.data_start()) {
            _ if entry.is_dir() => continue,
            _ if entry.encrypted() => Err("it is encrypted; unpack the archive first".into()),
            (method @ (CompressionMethod::STORE | CompressionMethod::DEFLATE), Some(start)) => {
                let is_deflated = method == CompressionMethod::DEFLATE;
                let zipped = Some(Zipped { len: entry.size(), crc: entry.crc32(), is_deflated });
                let stored_len = entry.compressed_size();
                Ok(Member { archive: Arc::clone(&archive), start, stored_len, zipped, passing: None })
            }
            _ => Err("it is not compressed with deflate; unpack the archive first".to_string()),
        };
        match checked(&name, member) {
            (name, Ok(link)) if entry.is_symlink() => {
                let target = link.open(None).and_then(|text| io::read_to_string(text.take(4096))).ok();
                links.push((name.clone(), target.and_then(|target| link_target(&name, target.as_ref()))));
            }
            file => files.push(file),
        }
    }
    archive.complete(files, links)
}

/// The zip crate keeps one entry for each name. A folder that is listed twice loses nothing by that, but a file does.
fn repeats_a_file(path: &Path, directory_start: u64) -> io::Result<bool> {
    let (mut directory, mut names, mut header) = (BufReader::new(File::open(path)?), HashSet::new(), [0; 46]);
    directory.seek(SeekFrom::Start(directory_start))?;
    while directory.read_exact(&mut header).is_ok() && header.starts_with(b"PK\x01\x02") {
        let [name_len, extra_len, comment_len] =
            [28, 30, 32].map(|at| u16::from_le_bytes([header[at], header[at + 1]]));
        let mut name = vec![0; name_len.into()];
        directory.read_exact(&mut name)?;
        directory.seek_relative(i64::from(extra_len) + i64::from(comment_len))?;
        if !matches!(name.last(), Some(b'/' | b'\\')) && !names.insert(name) {
            return Ok(true);
        }
    }
    Ok(false)
}

impl Zipped {
    pub(super) fn decode(self, stored: Text) -> Text {
        let text: Text = if self.is_deflated { Box::new(DeflateDecoder::new(stored)) } else { stored };
        Box::new(Checked { text: CrcReader::new(text.take(self.len)), crc: self.crc })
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
