//! The checker's own view of a board: a byte and a region number for every cell.

use std::hint::select_unpredictable;

use fearless_simd::{mask8x64, prelude::*, u8x64, u32x16};

use super::components::Components;
use crate::grid::Grid;
use crate::grid::bits::Ones;
use crate::matching::refill;

const MINE: u8 = 1;
const OUTSIDE: u8 = 2;

/// The cells lie at the board's positions between two margins, so that each has eight neighbours.
#[derive(Debug, Default)]
pub(super) struct Labels {
    stride: usize,
    kind: Vec<u8>,
    /// Each blank's region, counted from 1; 0 for anything else. While labelling: its patch.
    region: Vec<u32>,
    /// A patch starts at each blank that touches no earlier one. They are counted from 1.
    patches: u32,
    /// The pairs of patches that touch, and so are in one region.
    meetings: Vec<[u32; 2]>,
    joined: Components,
    region_of_patch: Vec<u32>,
}

/// One bit for each of 64 positions.
pub(super) struct Survey {
    /// The cells with no blank in their 3×3 block.
    pub(super) alone: u64,
    /// The cells with some blank there.
    pub(super) touching: u64,
    /// The cells with more than one region there.
    pub(super) between: u64,
}

impl Labels {
    /// Labels the board's regions, and returns how many there are.
    #[inline(always)]
    pub(super) fn fill<S: Simd>(&mut self, simd: S, board: &Grid) -> u32 {
        self.lay_out(simd, board);
        refill(&mut self.region, self.kind.len(), 0);
        self.patches = 0;
        self.meetings.clear();
        for word in 0..board.words().len() {
            let first = self.index(64 * word);
            let mut seen = self.kinds(simd, first);
            for near in block(first, self.stride) {
                seen |= self.kinds(simd, near) & MINE;
            }
            self.attach(first, seen.simd_eq(0).to_bitmask());
        }
        self.number_regions()
    }

    #[inline(always)]
    fn lay_out<S: Simd>(&mut self, simd: S, board: &Grid) {
        self.stride = board.stride();
        let margin = self.index(0);
        refill(&mut self.kind, 64 * board.words().len() + 2 * margin, OUTSIDE);
        let kind = &mut self.kind[margin..];
        let (mine, clear) = (u8x64::splat(simd, MINE), u8x64::splat(simd, 0));
        for (bytes, &mines) in kind.chunks_exact_mut(64).zip(board.words()) {
            mask8x64::from_bitmask(simd, mines).select(mine, clear).store_slice(bytes);
        }
        kind[board.rows() * self.stride..].fill(OUTSIDE);
        (1..=board.rows()).for_each(|row| kind[row * self.stride - 1] = OUTSIDE);
    }

    /// Puts each of the `blanks` from index `first` on in the patch of an earlier neighbour, or in a new one.
    /// Of those four neighbours, only the one above and to the right can be apart from the others.
    /// The loop has no branches, as they would be mispredicted.
    #[inline(always)]
    fn attach(&mut self, first: usize, blanks: u64) {
        let (region, stride) = (&mut self.region[..], self.stride);
        let (mut last, mut patch, mut patches) = (first - 1, region[first - 1], self.patches);
        let mut met = self.meetings.len();
        self.meetings.resize(met + blanks.count_ones() as usize, [0; 2]);
        let meetings = &mut self.meetings[..];
        for blank in Ones(blanks).map(|bit| first + bit) {
            let above = &region[blank - stride - 1..][..3];
            let beside = select_unpredictable(last + 1 == blank, patch, 0);
            let (left, right) = (above[0].max(above[1]).max(beside), above[2]);
            meetings[met] = [left, right];
            met += usize::from((above[1] == 0) & (left != 0) & (right != 0));
            let is_new = left | right == 0;
            patches += u32::from(is_new);
            patch = select_unpredictable(is_new, patches, left.max(right));
            (region[blank], last) = (patch, blank);
        }
        self.meetings.truncate(met);
        self.patches = patches;
    }

    #[inline(always)]
    fn number_regions(&mut self) -> u32 {
        self.joined.reset(self.patches + 1);
        self.meetings.iter().for_each(|&[a, b]| self.joined.join(a, b));
        let (numbers, mut regions) = (&mut self.region_of_patch, 0);
        refill(numbers, self.patches as usize + 1, 0);
        for patch in 1..=self.patches {
            regions += u32::from(self.joined.leads(patch));
            numbers[patch as usize] = regions;
        }
        for patch in 1..=self.patches {
            numbers[patch as usize] = numbers[self.joined.leader(patch) as usize];
        }
        let numbers = &numbers[..];
        self.region.iter_mut().for_each(|label| *label = numbers[*label as usize]);
        regions
    }

    #[inline(always)]
    fn index(&self, position: usize) -> usize {
        position + self.stride + 1
    }

    #[inline(always)]
    fn kinds<S: Simd>(&self, simd: S, first: usize) -> u8x64<S> {
        u8x64::from_slice(simd, &self.kind[first..first + 64])
    }

    /// The region of the cell at `position`, or 0.
    pub(super) fn region(&self, position: usize) -> u32 {
        self.region[self.index(position)]
    }

    /// The regions in a cell's block, with a 0 for each neighbour that is no blank.
    #[inline(always)]
    pub(super) fn regions_round(&self, position: usize) -> [u32; 9] {
        block(self.index(position), self.stride).map(|near| self.region[near])
    }

    /// Looks round each of the 64 positions from `position` on.
    #[inline(always)]
    pub(super) fn survey<S: Simd>(&self, simd: S, position: usize) -> Survey {
        let first = self.index(position);
        let inside = !self.kinds(simd, first).simd_eq(OUTSIDE).to_bitmask();
        let (mut none, mut at_most_one) = (0, 0);
        for bit in [0, 16, 32, 48] {
            // Less one, "no region" wraps to the highest number, which the minimum passes over.
            let (mut low, mut high) = (u32x16::splat(simd, u32::MAX), u32x16::splat(simd, 0));
            for near in block(first + bit, self.stride) {
                let regions = u32x16::from_slice(simd, &self.region[near..near + 16]);
                (low, high) = (low.min(regions - 1), high.max(regions));
            }
            none |= high.simd_eq(0).to_bitmask() << bit;
            at_most_one |= high.simd_eq(low + 1).to_bitmask() << bit;
        }
        Survey { alone: inside & none, touching: inside & !none, between: inside & !at_most_one }
    }
}

/// The indices of the 3×3 block round a cell.
#[inline(always)]
fn block(cell: usize, stride: usize) -> [usize; 9] {
    let (up, down) = (cell - stride, cell + stride);
    [up - 1, up, up + 1, cell - 1, cell, cell + 1, down - 1, down, down + 1]
}
