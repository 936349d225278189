//! What inputs come packed in: a *compression* holds one file, and an *archive* holds many *members*.

mod codec;
mod limit;
mod member;
pub(super) mod tar;
mod zip;

use std::io;
use std::path::Path;

pub(super) use codec::Codec;
pub(crate) use codec::{decompressed_file, decompressed_pipe};
pub(super) use limit::Limit;
pub(super) use member::{Archive, Listed, Member};

/// The kinds of archive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Packing {
    Zip,
    Tar(Option<Codec>),
    /// One that gridmatch knows by its name, and cannot open.
    Unsupported,
}

const EXTENSIONS: &[(&[&str], Packing)] = &[
    (&["zip"], Packing::Zip),
    (&["tar"], Packing::Tar(None)),
    (&["tgz"], Packing::Tar(Some(Codec::Gzip))),
    (&["tzst"], Packing::Tar(Some(Codec::Zstd))),
    (&["txz"], Packing::Tar(Some(Codec::Xz))),
    (&["7z", "rar", "bz2", "tbz", "tbz2", "lz4", "lz", "lzma", "lzo", "br", "cpio", "zipx"], Packing::Unsupported),
];

impl Packing {
    /// What a file's name says that it is.
    pub(super) fn of(path: &Path) -> Option<Self> {
        let by_extension = |path: &Path| {
            let found = path.extension()?;
            EXTENSIONS
                .iter()
                .find(|(names, _)| names.iter().any(|name| found.eq_ignore_ascii_case(name)))
                .map(|it| it.1)
        };
        let Some(codec) = Codec::of(path) else { return by_extension(path) };
        Some(match by_extension(Path::new(path.file_stem()?))? {
            Self::Tar(None) => Self::Tar(Some(codec)),
            _ => Self::Unsupported,
        })
    }

    /// The archive's files, in the order of a walk. They can then be read in any order.
    pub(super) fn list(self, path: &Path) -> io::Result<Vec<Listed>> {
        match self {
            Self::Zip => zip::list(path),
            Self::Tar(codec) => tar::list(&Archive::open(path, codec)?),
            Self::Unsupported => {
                Err(io::Error::other("this kind of archive is not opened; unpack it, or --exclude it"))
            }
        }
    }
}
