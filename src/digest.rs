//! Telling whether a file's content has changed.
//!
//! A digest is the sum of the hashes of a file's blocks, each seeded with the block's number. So threads can hash
//! the parts of one file side by side. It guards against accidents, not against forgery.

use std::fs::File;
use std::hash::Hasher as _;
use std::io::{self, Read};
use std::path::Path;

use twox_hash::XxHash3_64;

/// The bytes in a block.
pub(crate) const BLOCK: usize = 1 << 18;

/// The digest of `bytes` that start at `offset` in their file, which is a multiple of [`BLOCK`].
/// The digests of a file's parts add up to the file's, with wrapping.
pub(crate) fn of_part(offset: u64, bytes: &[u8]) -> u64 {
    let hashes = (offset / BLOCK as u64..).zip(bytes.chunks(BLOCK));
    hashes.fold(0, |sum, (number, block)| sum.wrapping_add(XxHash3_64::oneshot_with_seed(number, block)))
}

pub(crate) fn of_bytes(bytes: &[u8]) -> u64 {
    of_part(0, bytes)
}

pub(crate) fn of_path(path: &Path) -> u64 {
    XxHash3_64::oneshot(path.as_os_str().as_encoded_bytes())
}

pub(crate) fn of_numbers<const N: usize>(numbers: [u64; N]) -> u64 {
    XxHash3_64::oneshot(numbers.map(u64::to_le_bytes).as_flattened())
}

/// Takes a small file in a single read, if it still has the `len` that it was seen to have.
pub(crate) fn of_file(mut file: File, len: u64) -> io::Result<u64> {
    let mut start = vec![0; len.min(BLOCK as u64) as usize + 1];
    let count = file.read(&mut start)?;
    if count as u64 == len { Ok(of_bytes(&start[..count])) } else { of_reader(start[..count].chain(file)) }
}

pub(crate) fn of_reader(mut source: impl Read) -> io::Result<u64> {
    let (mut block, mut offset, mut sum) = (Vec::with_capacity(BLOCK), 0, 0u64);
    loop {
        block.clear();
        source.by_ref().take(BLOCK as u64).read_to_end(&mut block)?;
        sum = sum.wrapping_add(of_part(offset, &block));
        offset += BLOCK as u64;
        if block.len() < BLOCK {
            return Ok(sum);
        }
    }
}

/// The digest of bytes that come in pieces of any length.
#[derive(Default)]
pub(crate) struct Digest {
    whole_blocks: u64,
    len: u64,
    /// The current block while it is short. Setting up a hasher costs more than hashing it.
    start: Vec<u8>,
    block: Option<Box<XxHash3_64>>,
}

impl Digest {
    const SHORT: usize = 1 << 12;

    /// For the part of a file that starts at `offset`, which is a multiple of [`BLOCK`].
    pub(crate) fn at(offset: u64) -> Self {
        Self { len: offset, ..Self::default() }
    }

    pub(crate) fn add(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let (number, filled) = (self.len / BLOCK as u64, (self.len % BLOCK as u64) as usize);
            let (piece, rest) = bytes.split_at((BLOCK - filled).min(bytes.len()));
            if filled + piece.len() <= Self::SHORT {
                self.start.extend_from_slice(piece);
            } else {
                let block = self.block.get_or_insert_with(|| XxHash3_64::with_seed(number).into());
                [&std::mem::take(&mut self.start), piece].into_iter().for_each(|bytes| block.write(bytes));
            }
            if filled + piece.len() == BLOCK {
                (self.whole_blocks, self.block) = (self.value(), None);
            }
            (self.len, bytes) = (self.len + piece.len() as u64, rest);
        }
    }

    pub(crate) fn value(&self) -> u64 {
        let short = || of_part(self.len - self.start.len() as u64, &self.start);
        self.whole_blocks.wrapping_add(self.block.as_ref().map_or_else(short, |block| block.finish()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_way_of_cutting_gives_one_digest_and_order_matters() {
        let bytes: Vec<u8> = (0..2 * BLOCK + 77).map(|index| (index * index / 7 + index / BLOCK) as u8).collect();
        for len in [0, 5, 5000, BLOCK, bytes.len()] {
            let mut digest = Digest::default();
            bytes[..len].chunks(999).for_each(|piece| digest.add(piece));
            assert_eq!([digest.value(), of_reader(&bytes[..len]).unwrap()], [of_bytes(&bytes[..len]); 2]);
        }
        let (first, rest) = bytes.split_at(BLOCK);
        assert_eq!(of_bytes(first).wrapping_add(of_part(BLOCK as u64, rest)), of_bytes(&bytes));
        assert_ne!(of_bytes(&[&rest[..BLOCK], first, &rest[BLOCK..]].concat()), of_bytes(&bytes));
    }
}
