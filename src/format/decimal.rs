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

/// Appends `row column` and the grid's suffix (of at most 8 bytes) for each set cell in these `words` of one or two
/// `grids`, which have one shape. The suffixes have one length. The lines are in row-major order, and count from 1.
pub(crate) fn push_cells<const N: usize, const LEN: usize>(
    out: &mut Vec<u8>,
    grids: [&Grid; N],
    words: Range<usize>,
    suffixes: [&[u8; LEN]; N],
) {
    const ROOM: usize = 48;
    const BLOCK: usize = 8;
    let (rows, cols, stride) = (grids[0].rows(), grids[0].cols(), grids[0].stride());
    let suffixes = suffixes.map(|suffix| suffix.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)));
    dispatch!(simd::level(), simd => {
        let (longest, mut at) = (digits(rows as u64).1 + 1 + digits(cols as u64).1 + LEN, out.len());
        let mut room = ROOM;
        for grid in grids {
            room += bits::count(&grid.words()[words.clone()]) * longest;
        }
        out.resize(at + room, 0);
        let (text, mut listed) = (&mut out[..], [0; 2 * BLOCK * 64]);
        // The row's number is kept as text until a cell lies beyond that row.
        let (mut row_start, mut row_end, mut prefix, mut prefix_len) = (0, 0, [0; 16], 0);
        for first in words.clone().step_by(BLOCK) {
            // The grids' bits take turns, which is the order of the lines.
            let mut lines = [[0; 2]; BLOCK];
            for (turn, grid) in grids.iter().enumerate() {
                for ([low, high], &word) in lines.iter_mut().zip(&grid.words()[first..words.end]) {
                    *low |= bits::spread(word as u32) << turn;
                    *high |= bits::spread((word >> 32) as u32) << turn;
                }
            }
            for &line in bits::list(simd, lines.as_flattened(), 2 * 64 * first, &mut listed) {
                let position = line as usize / 2;
                if position >= row_end {
                    let row = grids[0].cell_at(position).row;
                    let (text, len) = digits(row as u64 + 1);
                    (prefix, prefix_len) = ((text | u128::from(b' ') << (8 * len)).to_le_bytes(), (len + 1) % 16);
                    (row_start, row_end) = (row * stride, (row + 1) * stride);
                }
                let (column, len) = digits((position - row_start + 1) as u64);
                let (room, suffix_at) = (&mut text[at..at + ROOM], prefix_len + len % 16);
                room[..16].copy_from_slice(&prefix);
                room[prefix_len..][..8].copy_from_slice(&(column as u64).to_le_bytes());
                if len > 8 {
                    room[prefix_len..][..16].copy_from_slice(&column.to_le_bytes());
                }
                room[suffix_at..][..8].copy_from_slice(&suffixes[line as usize % N].to_le_bytes());
                at += suffix_at + LEN;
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
