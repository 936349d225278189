//! Sizing up a board before it is solved, by marking it and labelling nothing.

use fearless_simd::dispatch;

use super::Cuts;
use super::bands::Layout;
use super::marks::{Marks, Scratch};
use crate::grid::{Grid, bits};
use crate::{simd, threads};

/// Longer rows are marked in overlapping parts, so that the estimate itself needs little memory.
const WIDTH: usize = 1 << 15;

/// Upper bounds on what a board has.
#[derive(Default)]
pub(crate) struct Estimate {
    pub(crate) regions: usize,
    pub(crate) links: usize,
    /// The runs of blanks in the rows.
    pub(crate) runs: usize,
    /// The memory that [`Regions`](super::Regions) takes.
    pub(crate) bytes: usize,
}

impl Estimate {
    pub(crate) fn of(board: &Grid) -> Self {
        let (mut marks, mut scratch, mut found, mut pieces) =
            (Marks::default(), Scratch::default(), Self::default(), 0);
        for first in (0..board.cols()).step_by(WIDTH) {
            let cols = first.saturating_sub(4)..board.cols().min(first + WIDTH + 4);
            let cuts = Cuts::new(board.rows(), cols.len());
            for slab in 0..cuts.slabs() {
                dispatch!(simd::level(), simd => {
                    marks.fill(simd, board, cuts.bands_of(slab), cols.clone(), &mut scratch);
                    pieces += bits::count(&marks.starts.words);
                    found.add(&marks);
                });
            }
        }
        let cuts = Cuts::new(board.rows(), board.cols());
        let layout = |slab| Layout::new(cuts.bands_of(slab).len(), board.cols());
        // A slab keeps its blanks, four planes of links, and its starts with their ranks.
        let kept: usize = (0..cuts.slabs()).map(|slab| 8 * layout(slab).words() + 44 * layout(slab).len + 1000).sum();
        // A thread has the mines, the cells, the contacts and two short lists.
        let per_thread = 16 * layout(0).words() + 8 * layout(0).len + (1 << 17);
        let scratch = per_thread * threads::parts(board.rows() * board.cols(), cuts.slabs());
        Self { bytes: kept + scratch + 4 * (pieces + found.regions) + 8 * found.links, ..found }
    }

    #[inline(always)]
    fn add(&mut self, marks: &Marks) {
        self.links += marks.link_count;
        for blanks in &marks.blanks {
            self.runs += (blanks & !(blanks << 1)).count_ones() as usize;
        }
        // A piece that starts right under a blank is not the first of its region.
        for (word, starts) in marks.starts.words.iter().enumerate() {
            let row = |row| bits::window(&marks.blanks, marks.layout.start(row) + 64 * word);
            self.regions += (starts & !(row(-1) & row(0))).count_ones() as usize;
        }
    }
}
