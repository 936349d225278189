//! From a board to its region graph, on runs of blanks and not on single cells.
//!
//! One vector pass marks where runs start, where two runs touch, and where a number lies between
//! two runs. Only those marks are then visited. A run's number is the count of starts up to it.
//! Two runs in a row are at least three cells apart, because a mine has three cells round it; the
//! masks below rely on that. Time O(cells / 64 + runs · log runs).

use std::hint::select_unpredictable;

use fearless_simd::{dispatch, prelude::*, u64x8};

use crate::grid::Grid;
use crate::grid::bits::{self, Lister, Ranks};
use crate::grid::neighbours::{LANES, Plane};
use crate::simd;

/// The blank regions of a board, and the pairs of them that share a number.
#[derive(Debug, Default)]
pub(super) struct Regions {
    /// The number of regions. They are numbered in the row-major order of their first cells.
    pub(super) count: usize,
    /// One edge for each set bit of `links`, so loops and repeats occur.
    pub(super) edges: Vec<(u32, u32)>,
    /// The mines and the numbers that touch no blank: each needs a click of its own.
    pub(super) alone: usize,
    /// The numbers that touch two runs of blanks which do not meet next to them.
    pub(super) links: Vec<u64>,
    /// The first cell of each run.
    starts: Ranks,
    /// For each run, counted from 1, its region. While labelling: an earlier run of that region.
    region: Vec<u32>,
    /// One blank for each pair of touching runs, in the lower run. Until the blanks are known: the mines.
    contacts: Plane,
    blanks: Plane,
    lister: Lister,
    merges: Vec<(u32, u32)>,
}

impl Regions {
    pub(super) fn find(&mut self, grid: &Grid) {
        dispatch!(simd::level(), simd => {
            self.mark(simd, grid);
            self.join_runs(simd, grid);
            self.number_regions();
            self.list_edges(simd, grid);
        });
    }

    /// The cells that [`alone`](Self::alone) counts.
    pub(super) fn alone_cells(&self, grid: &Grid) -> Grid {
        let (mut alone, mut cells) = (Grid::new(grid.rows(), grid.cols()), Vec::new());
        grid.cell_mask(&mut cells);
        cells.resize(self.links.len(), 0);
        dispatch!(simd::level(), simd => {
            for (index, words) in cells.chunks_exact_mut(LANES).enumerate() {
                let touched = self.blanks.around(simd, index * LANES).any();
                (u64x8::from_slice(simd, words) & !touched).store_slice(words);
            }
        });
        alone.words_mut().copy_from_slice(&cells[..grid.words().len()]);
        alone
    }

    /// Lists the position of each region's first cell.
    #[inline(always)]
    pub(super) fn first_cells(&self) -> Vec<u32> {
        let mut firsts = vec![0; self.count + 1];
        let mut found = 0;
        for (position, &region) in bits::ones(&self.starts.words).zip(&self.region[1..]) {
            firsts[found] = position as u32;
            found += usize::from(region as usize == found);
        }
        firsts.pop();
        firsts
    }

    pub(super) fn region_at(&self, blank: usize) -> u32 {
        self.region[self.starts.counter()(blank) as usize]
    }

    #[inline(always)]
    fn mark<S: Simd>(&mut self, simd: S, grid: &Grid) {
        let len = grid.words().len().next_multiple_of(LANES);
        // `links` holds the cell mask until each part of it has been used.
        grid.cell_mask(&mut self.links);
        self.links.resize(len, 0);
        let mines = &mut self.contacts;
        mines.reset(len, grid.stride())[..grid.words().len()].copy_from_slice(grid.words());
        let blanks = self.blanks.reset(len, grid.stride());
        for at in (0..len).step_by(LANES) {
            let cells = u64x8::from_slice(simd, &self.links[at..at + LANES]);
            (cells & !mines.around(simd, at).any()).store_slice(&mut blanks[at..at + LANES]);
        }

        self.starts.words.resize(len, 0);
        let contacts = self.contacts.words_mut();
        let mut alone = u64x8::splat(simd, 0);
        for at in (0..len).step_by(LANES) {
            let cells = u64x8::from_slice(simd, &self.links[at..at + LANES]);
            let blank = self.blanks.around(simd, at);
            alone += (cells & !blank.any()).count_ones();

            let starts = blank.here & !blank.west;
            // Of two touching runs, one starts later. The contact is marked where that one starts.
            let lower_starts_later = starts & (blank.north_west | blank.north);
            let upper_starts_later = blank.here & blank.north_east & !blank.north;
            // A number joins regions only through blanks a diagonal or a knight's move apart.
            let rising = blank.south_west & !blank.west & (blank.north | blank.north_east | blank.east);
            let falling = blank.south_east & !blank.east & (blank.north | blank.north_west | blank.west);

            starts.store_slice(&mut self.starts.words[at..at + LANES]);
            (lower_starts_later | upper_starts_later).store_slice(&mut contacts[at..at + LANES]);
            (cells & !blank.here & !blank.south & (rising | falling)).store_slice(&mut self.links[at..at + LANES]);
        }
        self.alone = alone.reduce_sum() as usize;
    }

    /// Each run takes the label of a run above it. Only a run under several needs a real union.
    #[inline(always)]
    fn join_runs<S: Simd>(&mut self, simd: S, grid: &Grid) {
        let runs = self.starts.index();
        self.region.clear();
        self.region.extend(0..runs as u32 + 1);
        let (earlier, run_at, stride) = (&mut self.region[..], self.starts.counter(), grid.stride());
        let (mut last_lower, mut last_label) = (0, 0);
        for (block, words) in self.contacts.words_mut()[..grid.words().len()].chunks(Lister::BLOCK).enumerate() {
            let contacts = self.lister.list(simd, block, words);
            if self.merges.len() < contacts.len() {
                self.merges.resize(contacts.len(), (0, 0));
            }
            let (merges, mut count) = (&mut self.merges[..], 0);
            for &position in contacts {
                let lower = run_at(position as usize);
                let label = earlier[run_at(position as usize + 1 - stride) as usize];
                earlier[lower as usize] = label;
                merges[count] = (last_label, label);
                count += usize::from((lower == last_lower) & (label != last_label));
                (last_lower, last_label) = (lower, label);
            }
            for &(a, b) in &merges[..count] {
                let (a, b) = (first_run(earlier, a), first_run(earlier, b));
                earlier[a.max(b) as usize] = a.min(b);
            }
        }
    }

    /// Every link points to an earlier run, so one pass in order resolves them all.
    #[inline(always)]
    fn number_regions(&mut self) {
        let (region, mut count) = (&mut self.region[..], 0);
        for run in 1..region.len() {
            let earlier = region[run] as usize;
            region[run] = select_unpredictable(earlier == run, count, region[earlier]);
            count += u32::from(earlier == run);
        }
        self.count = count as usize;
    }

    #[inline(always)]
    fn list_edges<S: Simd>(&mut self, simd: S, grid: &Grid) {
        let (region, run_at, stride) = (&self.region[..], self.starts.counter(), grid.stride());
        self.edges.clear();
        for (block, words) in self.links[..grid.words().len()].chunks(Lister::BLOCK).enumerate() {
            let links = self.lister.list(simd, block, words);
            let first = self.edges.len();
            self.edges.resize(first + links.len(), (0, 0));
            for (edge, &position) in self.edges[first..].iter_mut().zip(links) {
                // One run is in the row below. The other is beside the number, or else above it.
                let east = position as usize + 1;
                let beside = self.blanks.get(east) | self.blanks.get(east.wrapping_sub(2));
                let other = select_unpredictable(beside, east, east.wrapping_sub(stride));
                *edge = (region[run_at(other) as usize], region[run_at(east + stride) as usize]);
            }
        }
    }
}

/// Union-find with path halving.
#[inline(always)]
fn first_run(earlier: &mut [u32], mut run: u32) -> u32 {
    loop {
        let further = earlier[earlier[run as usize] as usize];
        earlier[run as usize] = further;
        if earlier[further as usize] == further {
            return further;
        }
        run = further;
    }
}
