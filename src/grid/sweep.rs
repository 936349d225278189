//! Spreading marks along the runs of open cells in every row, or every column, at once.

use std::ops::{BitOr, Range, Shl, Shr};

use fearless_simd::{mask64x8, prelude::*, u64x8};

use super::bits::update;
use super::neighbours::LANES;

/// The runs of open cells along one axis: rows for a `step` of 1, columns for the stride.
#[derive(Clone, Copy)]
pub(crate) struct Runs<'a, S> {
    pub(crate) simd: S,
    pub(crate) open: &'a [u64],
    pub(crate) step: usize,
}

/// The runs along the rows, and those down the columns.
#[inline(always)]
pub(crate) fn axes<S: Simd>(simd: S, open: &[u64], stride: usize) -> [Runs<'_, S>; 2] {
    [Runs { simd, open, step: 1 }, Runs { simd, open, step: stride }]
}

impl<S: Simd> Runs<'_, S> {
    /// Sets `out` to the open cells that have a mark earlier in their run. Marks lie on open cells.
    #[inline(always)]
    pub(crate) fn after(self, marks: &[u64], out: &mut [u64]) {
        self.sweep::<true>(Some(marks), out);
    }

    /// Sets `out` to the first mark in each run.
    #[inline(always)]
    pub(crate) fn firsts(self, marks: &[u64], out: &mut [u64]) {
        self.after(marks, out);
        update(out, marks, |later, mark| mark & !later);
    }

    /// Sets `out` to the open cells that have a mark later in their run.
    #[inline(always)]
    pub(crate) fn before(self, marks: &[u64], out: &mut [u64]) {
        self.sweep::<false>(Some(marks), out);
    }

    /// Extends `marks` back to the start of each run that has one.
    #[inline(always)]
    pub(crate) fn fill_back(self, marks: &mut [u64]) {
        self.sweep::<false>(None, marks);
    }

    /// Extends `marks` to the whole of each run that has one.
    #[inline(always)]
    pub(crate) fn fill(self, marks: &mut [u64]) {
        self.sweep::<true>(None, marks);
        self.fill_back(marks);
    }

    /// Solves `out[p] = open[p] & (marks | out)[p - step]`, or its mirror image. Without `marks`, the marks
    /// are in `out`, and stay there.
    #[inline(always)]
    fn sweep<const FORWARD: bool>(self, marks: Option<&[u64]>, out: &mut [u64]) {
        let (open, marks) = (&self.open[..out.len()], marks.map(|marks| &marks[..out.len()]));
        let sweep = Sweep::<S, FORWARD> { simd: self.simd, open, marks, out };
        match self.step {
            1 => sweep.along_rows(),
            stride @ ..64 => sweep.down_short_rows(stride),
            stride => sweep.down_long_rows(stride),
        }
    }
}

struct Sweep<'a, S, const FORWARD: bool> {
    simd: S,
    open: &'a [u64],
    /// `None` when the marks are in `out`.
    marks: Option<&'a [u64]>,
    out: &'a mut [u64],
}

impl<S: Simd, const FORWARD: bool> Sweep<'_, S, FORWARD> {
    /// The `count` words that the sweep comes to after passing `passed`.
    #[inline(always)]
    fn span(&self, passed: usize, count: usize) -> Range<usize> {
        let start = if FORWARD { passed } else { self.out.len() - passed - count };
        start..start + count
    }

    #[inline(always)]
    fn marks(&self) -> &[u64] {
        self.marks.unwrap_or(self.out)
    }

    /// The bits of `out` that stay.
    #[inline(always)]
    fn kept(&self) -> u64 {
        if self.marks.is_some() { 0 } else { u64::MAX }
    }

    /// `near` shifted along by `by` (below 64), with the bits that leave `far` coming in.
    #[inline(always)]
    fn shift<W: Copy + Shl<u32, Output = W> + Shr<u32, Output = W> + BitOr<Output = W>>(
        near: W,
        far: W,
        by: usize,
    ) -> W {
        let by = by as u32;
        if FORWARD { near << by | far >> 1 >> (63 - by) } else { near >> by | far << 1 << (63 - by) }
    }

    #[inline(always)]
    fn along_rows(self) {
        let (simd, len, mut carry) = (self.simd, self.out.len(), 0);
        for block in 0..len / LANES {
            let span = self.span(block * LANES, LANES);
            let [open, marks] = [self.open, self.marks()].map(
                #[inline(always)]
                |words| u64x8::from_slice(simd, &words[span.clone()]),
            );
            (carry_along::<S, FORWARD>(simd, open, marks, &mut carry) | marks & self.kept())
                .store_slice(&mut self.out[span]);
        }
        // The last words are padded to a vector, on the side that the sweep comes to last.
        let span = self.span(len - len % LANES, len % LANES);
        let first_lane = if FORWARD { 0 } else { LANES - span.len() };
        let pad = |words: &[u64]| {
            let words = &words[span.clone()];
            u64x8::from_fn(simd, |lane| words.get(lane.wrapping_sub(first_lane)).copied().unwrap_or(0))
        };
        let (open, marks) = (pad(self.open), pad(self.marks()));
        let reached = carry_along::<S, FORWARD>(simd, open, marks, &mut carry) | marks & self.kept();
        let out = &mut self.out[span];
        for lane in 0..LANES {
            if let Some(word) = out.get_mut(lane.wrapping_sub(first_lane)) {
                *word = reached[lane];
            }
        }
    }

    /// Several rows share a word, so marks also travel inside it, by doubling steps.
    #[inline(always)]
    fn down_short_rows(self, stride: usize) {
        let mut previous = 0;
        for passed in 0..self.out.len() {
            let index = self.span(passed, 1).start;
            let (marks, mut passable) = (self.marks()[index], self.open[index]);
            let mut reached = Self::shift(marks, previous, stride) & passable;
            let mut jump = stride;
            while jump < 64 {
                reached |= Self::shift(reached, 0, jump) & passable;
                passable &= Self::shift(passable, 0, jump);
                jump *= 2;
            }
            self.out[index] = reached | marks & self.kept();
            previous = reached | marks;
        }
    }

    #[inline(always)]
    fn down_long_rows(self, stride: usize) {
        let (simd, len, kept) = (self.simd, self.out.len(), self.kept());
        let lag = (stride / 64).min(len);
        let first_row = self.span(0, lag);
        self.out[first_row].iter_mut().for_each(|word| *word &= kept);
        // Vectors cannot wait for the stores just before them, so they take only rows that are several long.
        let vectors = if lag >= 3 * LANES { (len - lag).saturating_sub(1) / LANES } else { 0 };
        let vectors_from = len - vectors * LANES;
        let mut far = 0;
        for passed in lag..vectors_from {
            let (index, behind) = (self.span(passed, 1).start, self.span(passed - lag, 1).start);
            let near = self.out[behind] | self.marks()[behind];
            self.out[index] = Self::shift(near, far, stride % 64) & self.open[index] | self.out[index] & kept;
            far = near;
        }
        for passed in (vectors_from..len).step_by(LANES) {
            let load = |words: &[u64], back: usize| u64x8::from_slice(simd, &words[self.span(passed - back, LANES)]);
            let near = load(self.out, lag) | load(self.marks(), lag);
            let far = load(self.out, lag + 1) | load(self.marks(), lag + 1);
            let (reached, span) = (
                Self::shift(near, far, stride % 64) & load(self.open, 0) | load(self.out, 0) & kept,
                self.span(passed, LANES),
            );
            reached.store_slice(&mut self.out[span]);
        }
    }
}

/// Adding a mark to a run of ones carries to the run's end. The carries between the words are
/// themselves one small addition, of the words that overflow to those that pass a carry on.
#[inline(always)]
pub(crate) fn carry_along<S: Simd, const FORWARD: bool>(
    simd: S,
    mut open: u64x8<S>,
    mut marks: u64x8<S>,
    carry: &mut u64,
) -> u64x8<S> {
    if !FORWARD {
        (open, marks) = (open.reverse().reverse_bits(), marks.reverse().reverse_bits());
    }
    let sum = open + marks;
    let (overflows, passes) = (sum.simd_lt(open).to_bitmask(), sum.simd_eq(u64::MAX).to_bitmask());
    let carries = ((overflows << 1 | *carry) + passes) ^ passes;
    *carry = carries >> LANES;
    let reached = (mask64x8::from_bitmask(simd, carries).select(sum + 1, sum) ^ open ^ marks) & open;
    if FORWARD { reached } else { reached.reverse().reverse_bits() }
}
