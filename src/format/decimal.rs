//! Printing whole numbers. Answers and result rows are mostly small numbers, so they come ready-made
//! from a table and are stored at a fixed width, with no branch on their length.

use std::ops::Range;

use fearless_simd::dispatch;

use crate::grid::{Grid, bits};
use crate::simd;

/// The digits of each number below 10,000, first digit in the lowest byte.
static SMALL: [u32; 10_000] = {
    let mut table = [0u32; 10_000];
    let mut number = 0;
    while number < table.len() {
        let digit = b'0' as u32 + number as u32 % 10;
        let head = if number < 10 { 0 } else { table[number / 10] };
        table[number] = head | digit << (32 - head.leading_zeros()).next_multiple_of(8);
        number += 1;
    }
    table
};

/// A number below 10^15 as up to 15 digits, first digit in the lowest byte, and their count.
#[inline(always)]
fn digits(number: u64) -> (u128, usize) {
    match SMALL.get(number as usize).filter(|_| number < 10_000) {
        Some(&text) => (text.into(), 4 - text.leading_zeros() as usize / 8),
        None => long_digits(number),
    }
}

fn long_digits(number: u64) -> (u128, usize) {
    debug_assert!(number < 10u64.pow(15));
    let (head, len) = digits(number / 10_000);
    let (tail, tail_len) = digits(number % 10_000);
    let padded = (tail as u32) << (32 - 8 * tail_len) | u32::from_le_bytes(*b"0000");
    (head | u128::from(padded).unbounded_shl(8 * len as u32), len + 4)
}

/// Appends a number below 10^15 and the byte that follows it.
#[inline]
pub(crate) fn push(out: &mut Vec<u8>, number: u64, then: u8) {
    let (text, len) = digits(number);
    let end = out.len() + len;
    out.extend_from_slice(&text.to_le_bytes());
    out[end] = then;
    out.truncate(end + 1);
}

/// Appends `row column` and the grid's suffix (of at most 8 bytes) for each set cell in these `words`
/// of the `grids`, which have one shape. The lines are in row-major order, and count from 1.
pub(crate) fn push_cells<const N: usize>(
    out: &mut Vec<u8>,
    grids: [&Grid; N],
    words: Range<usize>,
    suffixes: [&[u8]; N],
) {
    const ROOM: usize = 48;
    let (rows, cols, stride) = (grids[0].rows(), grids[0].cols(), grids[0].stride());
    let suffixes = suffixes
        .map(|suffix| (suffix.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)).to_le_bytes(), suffix.len()));
    dispatch!(simd::level(), _ => {
        let longest = digits(rows as u64).1 + 1 + digits(cols as u64).1;
        let mut room = ROOM;
        for (grid, (_, suffix_len)) in grids.iter().zip(suffixes) {
            room += bits::count(&grid.words()[words.clone()]) * (longest + suffix_len);
        }
        let mut at = out.len();
        out.resize(at + room, 0);
        let text = &mut out[..];
        // The row's number is kept as text until a cell lies beyond that row.
        let (mut row_start, mut row_end, mut prefix, mut prefix_len) = (0, 0, [0; 16], 0);
        for index in words {
            let pieces = grids.map(|grid| grid.words()[index]);
            for bit in bits::Ones(pieces.iter().fold(0, |any, piece| any | piece)) {
                let position = index * 64 + bit;
                if position >= row_end {
                    let row = grids[0].cell_at(position).row;
                    let (text, len) = digits(row as u64 + 1);
                    (prefix, prefix_len) = ((text | u128::from(b' ') << (8 * len)).to_le_bytes(), (len + 1) % 16);
                    (row_start, row_end) = (row * stride, (row + 1) * stride);
                }
                let (column, len) = digits((position - row_start + 1) as u64);
                let suffix_at = prefix_len + len % 16;
                // Every grid's line is written, and kept only if that grid has the cell.
                for (piece, (suffix, suffix_len)) in pieces.iter().zip(&suffixes) {
                    let line = &mut text[at..at + ROOM];
                    line[..16].copy_from_slice(&prefix);
                    line[prefix_len..][..16].copy_from_slice(&column.to_le_bytes());
                    line[suffix_at..][..8].copy_from_slice(suffix);
                    at += (piece >> bit & 1) as usize * (suffix_at + suffix_len);
                }
            }
        }
        out.truncate(at);
    });
}

#[cfg(test)]
mod tests {
    #[test]
    fn agrees_with_the_standard_library() {
        let edges = (4..15).flat_map(|power| [10u64.pow(power) - 1, 10u64.pow(power), 10u64.pow(power) + 70]);
        for number in (0..30_000).chain(edges).chain([999_999_999_999_999]) {
            let mut out = Vec::new();
            super::push(&mut out, number, b',');
            assert_eq!(String::from_utf8(out).unwrap(), format!("{number},"));
        }
    }
}
