//! Spreading marks along the runs of open cells in every row, or every column, at once.

use fearless_simd::{mask64x8, prelude::*, u64x8};

use super::bits::{funnel, update};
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
        self.sweep::<true>(marks, out);
    }

    /// Sets `out` to the open cells that have a mark later in their run.
    #[inline(always)]
    pub(crate) fn before(self, marks: &[u64], out: &mut [u64]) {
        self.sweep::<false>(marks, out);
    }

    /// Extends `marks` to the whole of each run that has one.
    #[inline(always)]
    pub(crate) fn fill(self, marks: &mut [u64], scratch: &mut [u64]) {
        self.after(marks, scratch);
        update(marks, scratch, |mark, after| mark | after);
        self.before(marks, scratch);
        update(marks, scratch, |mark, before| mark | before);
    }

    /// Solves `out[p] = open[p] & (marks | out)[p - step]` word by word, or its mirror image.
    #[inline(always)]
    fn sweep<const FORWARD: bool>(self, marks: &[u64], out: &mut [u64]) {
        let len = out.len();
        let (simd, open, marks, step) = (self.simd, &self.open[..len], &marks[..len], self.step);
        let nth = |index: usize| if FORWARD { index } else { len - 1 - index };
        // `near` shifted along by `by` (below 64), with the bits that leave `far` coming in.
        let shift = |near: u64, far: u64, by: usize| {
            if FORWARD { near << by | far >> 1 >> (63 - by) } else { funnel(near, far, by) }
        };
        if step == 1 {
            let mut carry = 0;
            let whole = len / LANES * LANES;
            // The words past the last whole vector are padded to one, and swept last or first.
            let mut rest = [[0; LANES]; 3];
            rest[0][..len - whole].copy_from_slice(&open[whole..]);
            rest[1][..len - whole].copy_from_slice(&marks[whole..]);
            let [rest_open, rest_marks, rest_out] = &mut rest;
            if !FORWARD {
                carry_along::<S, FORWARD>(simd, rest_open, rest_marks, rest_out, &mut carry);
            }
            for block in 0..len / LANES {
                let at = if FORWARD { block * LANES } else { whole - (block + 1) * LANES };
                let words = at..at + LANES;
                carry_along::<S, FORWARD>(
                    simd,
                    &open[words.clone()],
                    &marks[words.clone()],
                    &mut out[words],
                    &mut carry,
                );
            }
            if FORWARD {
                carry_along::<S, FORWARD>(simd, rest_open, rest_marks, rest_out, &mut carry);
            }
            out[whole..].copy_from_slice(&rest_out[..len - whole]);
        } else if step < 64 {
            // Several rows share a word, so marks also travel inside it, by doubling steps.
            let mut previous = 0;
            for index in (0..len).map(nth) {
                let mut passable = open[index];
                let mut reached = shift(marks[index], previous, step) & passable;
                let mut jump = step;
                while jump < 64 {
                    reached |= shift(reached, 0, jump) & passable;
                    passable &= shift(passable, 0, jump);
                    jump *= 2;
                }
                out[index] = reached;
                previous = reached | marks[index];
            }
        } else {
            let lag = (step / 64).min(len);
            for index in (0..lag).map(nth) {
                out[index] = 0;
            }
            let mut far = 0;
            for index in lag..len {
                let near = out[nth(index - lag)] | marks[nth(index - lag)];
                out[nth(index)] = shift(near, far, step % 64) & open[nth(index)];
                far = near;
            }
        }
    }
}

/// Adding a mark to a run of ones carries to the run's end. The carries between the words are
/// themselves one small addition, of the words that overflow to those that pass a carry on.
#[inline(always)]
fn carry_along<S: Simd, const FORWARD: bool>(simd: S, open: &[u64], marks: &[u64], out: &mut [u64], carry: &mut u64) {
    let (mut open, mut marks) = (u64x8::from_slice(simd, open), u64x8::from_slice(simd, marks));
    if !FORWARD {
        (open, marks) = (open.reverse().reverse_bits(), marks.reverse().reverse_bits());
    }
    let sum = open + marks;
    let (overflows, passes) = (sum.simd_lt(open).to_bitmask(), sum.simd_eq(u64::MAX).to_bitmask());
    let carries = ((overflows << 1 | *carry) + passes) ^ passes;
    *carry = carries >> LANES;
    let reached = (mask64x8::from_bitmask(simd, carries).select(sum + 1, sum) ^ open ^ marks) & open;
    if FORWARD { reached } else { reached.reverse().reverse_bits() }.store_slice(out);
}
