//! The compressions: gzip, Zstandard and xz.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek};
use std::path::Path;
use std::sync::Arc;

use flate2::bufread::GzDecoder;

use super::Limit;
use crate::dataset::Text;
use crate::input::Bytes;

const BUFFER_BYTES: usize = 1 << 16;
/// Room for the dictionary of `xz -9`, and for that of `zstd --long`.
const DECODER_KIB: u32 = 1 << 17;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::dataset) enum Codec {
    Gzip,
    Zstd,
    Xz,
}

/// Each compression's name, its extension, and the bytes that it starts with.
const CODECS: [(Codec, &str, &str, &[u8]); 3] = [
    (Codec::Gzip, "gzip", "gz", b"\x1f\x8b"),
    (Codec::Zstd, "Zstandard", "zst", b"\x28\xb5\x2f\xfd"),
    (Codec::Xz, "xz", "xz", b"\xfd7zXZ\0"),
];

impl Codec {
    pub(in crate::dataset) fn of(path: &Path) -> Option<Self> {
        let found = path.extension()?;
        CODECS.iter().find(|(_, _, extension, _)| found.eq_ignore_ascii_case(extension)).map(|it| it.0)
    }

    pub(super) fn decode(self, stored: Text) -> io::Result<Text> {
        let stored = BufReader::with_capacity(BUFFER_BYTES, stored);
        let decoder: Text = match self {
            Self::Gzip => Box::new(Gunzip(Some(GzDecoder::new(stored)))),
            Self::Zstd => Box::new(zstd::Decoder::with_buffer(stored)?),
            Self::Xz => Box::new(lzma_rust2::XzReader::new_mem_limit(stored, true, DECODER_KIB)),
        };
        Ok(Box::new(Explained(decoder, CODECS[self as usize].1)))
    }
}

/// Decompresses a pipe if it starts like compressed data. It waits for no more bytes than that takes to tell.
pub(crate) fn decompressed_pipe(mut pipe: Text) -> io::Result<Bytes> {
    let (mut start, mut len) = (vec![0; BUFFER_BYTES], 0);
    while CODECS.iter().any(|(.., magic)| len < magic.len() && magic.starts_with(&start[..len])) {
        match pipe.read(&mut start[len..]) {
            Ok(0) => return Ok(Bytes::Pipe(Box::new(Cursor::new(start).take(len as u64)))),
            Ok(count) => len += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    start.truncate(len);
    let codec = CODECS.iter().find(|(.., magic)| start.starts_with(magic)).map(|it| it.0);
    let whole = Box::new(Cursor::new(start).chain(pipe));
    Ok(match codec {
        Some(codec) => Bytes::Stream(Arc::new(Limit::of_pipe()).decode(codec, whole, 0, None)?),
        None => Bytes::Pipe(whole),
    })
}

/// Like [`decompressed_pipe`], but a plain file that has not been read yet stays a file, which threads can share.
pub(crate) fn decompressed_file(mut file: File) -> io::Result<Bytes> {
    let found = file.metadata()?;
    if found.is_file() && found.len() > 0 && file.stream_position()? == 0 {
        let mut start = Vec::new();
        (&file).take(8).read_to_end(&mut start).and_then(|_| file.rewind())?;
        if !CODECS.iter().any(|(.., magic)| start.starts_with(magic)) {
            return Ok(Bytes::File { file, len: found.len() });
        }
    }
    decompressed_pipe(Box::new(file))
}

/// Reads gzip members one after another. Zeros may pad them, as tape and some servers leave them.
struct Gunzip(Option<GzDecoder<BufReader<Text>>>);

impl Read for Gunzip {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = self.0.as_mut().filter(|_| !buffer.is_empty()) {
            if let count @ 1.. = member.read(buffer)? {
                return Ok(count);
            }
            let stored = member.get_mut();
            while let zeros @ 1.. = stored.fill_buf()?.iter().take_while(|&&byte| byte == 0).count() {
                stored.consume(zeros);
            }
            let has_more = !stored.fill_buf()?.is_empty();
            self.0 = self.0.take().filter(|_| has_more).map(|member| GzDecoder::new(member.into_inner()));
        }
        Ok(0)
    }
}

/// Adds the compression's name to a decoder's errors.
struct Explained(Text, &'static str);

impl Read for Explained {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|error| io::Error::other(format!("it is no whole {} file: {error}", self.1)))
    }
}
