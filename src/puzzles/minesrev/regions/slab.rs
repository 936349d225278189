//! Labelling one *slab*: some whole bands of a board, few enough to be labelled in the cache.
//!
//! Pieces are numbered in order, so a piece's number follows from the count of starts up to any of its columns.

use std::hint::select_unpredictable;
use std::ops::Range;

use fearless_simd::prelude::*;

use super::bands::BAND;
use super::marks::{self, Marks, SHARED_ROWS};
use super::sets;
use crate::grid::bits::{self, Lister};
use crate::grid::{Cell, Grid};

/// One thread's buffers, on cache lines of their own.
#[derive(Debug, Default)]
#[repr(align(128))]
pub(super) struct Scratch {
    marking: marks::Scratch,
    lister: Lister,
    merges: Vec<(u32, u32)>,
}

#[derive(Debug, Default)]
pub(super) struct Slab {
    /// The board's rows that the slab's bands span. The last band may go past the board's end.
    rows: Range<usize>,
    pub(super) marks: Marks,
    /// Each piece's region. The slab numbers them itself at first, and then takes the whole board's numbers.
    pub(super) region: Vec<u32>,
    /// The slab's own regions, as the board numbers them before it joins the slabs.
    pub(super) regions: Range<usize>,
}

impl Slab {
    /// Finds the regions in these bands, as if the board had no others.
    #[inline(always)]
    pub(super) fn label<S: Simd>(&mut self, simd: S, board: &Grid, bands: Range<usize>, scratch: &mut Scratch) {
        self.rows = BAND * bands.start..BAND * bands.end;
        self.marks.fill(simd, board, bands, 0..board.cols(), &mut scratch.marking);
        sets::reset(&mut self.region, self.marks.starts.index());
        self.join_pieces(simd, scratch);
        self.regions = 0..sets::number(&mut self.region);
    }

    /// Each piece joins the set of a piece above it. Only a piece under several needs a real union.
    #[inline(always)]
    fn join_pieces<S: Simd>(&mut self, simd: S, scratch: &mut Scratch) {
        let Marks { layout, ref blanks, ref starts, .. } = self.marks;
        let (earlier, starts_to) = (&mut self.region[..], starts.counter());
        let (above, top) = (layout.start(-1), layout.start(0));
        let (mut last_lower, mut last_label) = (u32::MAX, 0);
        for (block, words) in scratch.marking.contacts[..layout.len].chunks(Lister::BLOCK).enumerate() {
            let contacts = scratch.lister.list::<S, 8>(simd, block, words);
            if scratch.merges.len() < contacts.len() {
                scratch.merges.resize(contacts.len(), (0, 0));
            }
            let (merges, mut count) = (&mut scratch.merges[..], 0);
            for &contact in contacts {
                // Each of the two blanks is in the marked column, or else in the one before.
                let column = |row: usize| contact as usize - usize::from(!bits::get(blanks, row + contact as usize));
                let lower = starts_to(column(top)) - 1;
                let label = earlier[starts_to(column(above) - layout.stride) as usize - 1];
                earlier[lower as usize] = label;
                merges[count] = (last_label, label);
                count += usize::from((lower == last_lower) & (label != last_label));
                (last_lower, last_label) = (lower, label);
            }
            for &(a, b) in &merges[..count] {
                sets::join(earlier, a, b);
            }
        }
    }

    /// Writes the two regions of each link.
    #[inline(always)]
    pub(super) fn list_edges<S: Simd>(&self, simd: S, mut edges: &mut [(u32, u32)], scratch: &mut Scratch) {
        let Marks { layout, ref blanks, ref starts, ref links, .. } = self.marks;
        let (region, starts_to) = (&self.region[..], starts.counter());
        let row_starts = std::array::from_fn::<_, { BAND + 2 }, _>(|row| layout.start(row as isize - 2));
        for (block, words) in links[..BAND * layout.len].chunks(Lister::BLOCK).enumerate() {
            let links = scratch.lister.list::<S, 2>(simd, block, words);
            let listed;
            (listed, edges) = edges.split_at_mut(links.len());
            for (edge, &link) in listed.iter_mut().zip(links) {
                let (row, position) = split_link(link as usize);
                let [above, middle, below] = [row_starts[row], row_starts[row + 1], row_starts[row + 2]];
                // One blank is below the number, to one side. The other is on the far side, or straight above it.
                let is_rising = bits::get(blanks, below + position - 1);
                let side = select_unpredictable(is_rising, 1, -1);
                let far = position.wrapping_add_signed(side);
                let is_beside = bits::get(blanks, middle.wrapping_add(far));
                let is_far = is_beside | bits::get(blanks, above.wrapping_add(far));
                let back = select_unpredictable(row + usize::from(is_beside) < 2, layout.stride, 0);
                let upper = starts_to(select_unpredictable(is_far, far, position) - back);
                let lower = starts_to(position.wrapping_add_signed(-side));
                *edge = (region[upper as usize - 1], region[lower as usize - 1]);
            }
        }
    }

    /// The region of a blank in the slab.
    pub(super) fn region_at(&self, blank: Cell) -> u32 {
        let position = (blank.row - self.rows.start) / BAND * self.marks.layout.stride + blank.col;
        self.region[self.marks.starts.counter()(position) as usize - 1]
    }

    /// Each piece's first position and its region, in order.
    #[inline(always)]
    pub(super) fn pieces(&self) -> impl Iterator<Item = (usize, u32)> {
        bits::ones(&self.marks.starts.words).zip(self.region.iter().copied())
    }

    /// The highest blank at a position where a piece starts.
    #[inline(always)]
    pub(super) fn blank_at(&self, position: usize) -> Cell {
        let Marks { layout, ref blanks, .. } = self.marks;
        let column = [0, 1, 2].map(|row| u32::from(bits::get(blanks, layout.start(row) + position)) << row);
        self.cell_at((column.iter().sum::<u32>() | 8).trailing_zeros() as usize, position)
    }

    /// The number that a set bit of the links stands for.
    #[inline(always)]
    pub(super) fn link_at(&self, link: usize) -> Cell {
        let (row, position) = split_link(link);
        let below = self.cell_at(row, position);
        Cell { row: below.row - 1, ..below }
    }

    #[inline(always)]
    fn cell_at(&self, row: usize, position: usize) -> Cell {
        let (position, stride) = (position as u32, self.marks.layout.stride as u32);
        Cell { row: self.rows.start + BAND * (position / stride) as usize + row, col: (position % stride) as usize }
    }

    /// Sets the cells of the slab's own rows that have no blank in their 3×3 block.
    pub(super) fn set_alone_cells(&self, cells: &mut Grid) {
        /// A word holds this many columns and one more on each side.
        const WIDTH: usize = 62;
        let Marks { layout, ref blanks, .. } = self.marks;
        let top = if self.rows.start == 0 { 0 } else { self.rows.start + SHARED_ROWS.end - 1 };
        for row in top..cells.rows().min(self.rows.end - 1) {
            let starts = [-1, 0, 1].map(|step| layout.start((row - self.rows.start) as isize + step));
            for col in (0..cells.cols()).step_by(WIDTH) {
                let near = starts.iter().fold(0, |near, start| near | bits::window(blanks, start + col - 1));
                cells.insert(row, col, !(near | near >> 1 | near >> 2) & bits::low(WIDTH.min(cells.cols() - col)));
            }
        }
    }
}

/// The row of its band that a link is above, and its position.
#[inline(always)]
fn split_link(link: usize) -> (usize, usize) {
    (link / 64 % BAND, link / (64 * BAND) * 64 + link % 64)
}
