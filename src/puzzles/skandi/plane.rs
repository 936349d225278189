//! A bit for each cell, with every row padded to whole vectors, so that a sweep can take one row at a time.

use fearless_simd::{prelude::*, u64x8};

use crate::grid::sweep::carry_along;
use crate::grid::{Grid, bits};
use crate::matching::refill;

/// The bits of 512 cells.
pub(super) type Vector = [u64; 8];

/// The vectors in each row of a plane. A row ends with at least one clear bit.
pub(super) fn width(board: &Grid) -> usize {
    board.stride().div_ceil(512)
}

/// Sets `plane` to `words`, which are laid out like the board's own.
#[inline(always)]
pub(super) fn pad(board: &Grid, words: &[u64], plane: &mut Vec<Vector>) {
    refill(plane, board.rows() * width(board), [0; 8]);
    for (row, vectors) in plane.chunks_exact_mut(width(board)).enumerate() {
        for (word, col) in vectors.as_flattened_mut().iter_mut().zip((0..board.cols()).step_by(64)) {
            *word = board.piece(words, row, col);
        }
    }
}

/// Adds the cells of `plane` to `words`, which are laid out like the board's own.
#[inline(always)]
pub(super) fn unpad(board: &Grid, plane: &[Vector], words: &mut [u64]) {
    for (row, vectors) in plane.chunks_exact(width(board)).enumerate() {
        for (&word, col) in vectors.as_flattened().iter().zip((0..board.cols()).step_by(64)) {
            bits::insert(words, row * board.stride() + col, word);
        }
    }
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, vector: &Vector) -> u64x8<S> {
    u64x8::from_slice(simd, vector)
}

#[inline(always)]
pub(super) fn has_any<S: Simd>(vector: u64x8<S>) -> bool {
    vector.simd_ne(0).any_true()
}

/// Goes along one row, whose empty cells are `open`. For each vector, last to first, `visit` gets its index
/// and the cells of every run that has one of the `marks`. Overwrites the marks.
#[inline(always)]
pub(super) fn fill_row<S: Simd>(
    simd: S,
    open: &[Vector],
    marks: &mut [Vector],
    mut visit: impl FnMut(usize, u64x8<S>),
) {
    let mut carry = 0;
    for (open, marks) in open.iter().zip(&mut *marks) {
        let marked = load(simd, marks);
        (marked | carry_along::<S, true>(simd, load(simd, open), marked, &mut carry)).store_slice(marks);
    }
    carry = 0;
    for (index, (open, marks)) in open.iter().zip(&*marks).enumerate().rev() {
        let marked = load(simd, marks);
        visit(index, marked | carry_along::<S, false>(simd, load(simd, open), marked, &mut carry));
    }
}
