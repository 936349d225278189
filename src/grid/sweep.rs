//! Spreading marks along the runs of open cells in every row, or every column, at once.

use super::bits::{funnel, update};

/// The runs of open cells along one axis: rows for a `step` of 1, columns for the stride.
#[derive(Clone, Copy)]
pub(crate) struct Runs<'a> {
    pub(crate) open: &'a [u64],
    pub(crate) step: usize,
}

impl Runs<'_> {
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
        let (open, marks, step) = (&self.open[..len], &marks[..len], self.step);
        let nth = |index: usize| if FORWARD { index } else { len - 1 - index };
        // `near` shifted along by `by` (below 64), with the bits that leave `far` coming in.
        let shift = |near: u64, far: u64, by: usize| {
            if FORWARD { near << by | far >> 1 >> (63 - by) } else { funnel(near, far, by) }
        };
        if step == 1 {
            // Adding a mark to a run of ones carries to the run's end.
            let orient = |word: u64| if FORWARD { word } else { word.reverse_bits() };
            for index in 0..len {
                out[index] = orient(open[index]);
            }
            let mut carry = false;
            for index in (0..len).map(nth) {
                let (open, marks) = (out[index], orient(marks[index]));
                let (sum, overflow) = open.overflowing_add(marks);
                out[index] = (sum.wrapping_add(carry.into()) ^ open ^ marks) & open;
                carry = overflow | (carry & (sum == u64::MAX));
            }
            for word in out {
                *word = orient(*word);
            }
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
