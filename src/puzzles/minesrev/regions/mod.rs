//! From a board to its region graph, without visiting single cells.
//!
//! The board is cut into slabs that overlap by one band of four rows. Each is marked with vector operations and
//! labelled on its own, so threads can share them. Regions that meet in an overlap are then joined. Most boards are
//! a single slab. Time O(cells / 64 + pieces · log pieces).

mod bands;
mod estimate;
mod marks;
mod sets;
mod slab;

use std::ops::Range;

use fearless_simd::dispatch;

use crate::grid::neighbours::LANES;
use crate::grid::{Cell, Grid, bits};
use crate::matching::make_room;
use crate::{simd, threads};
use bands::{BAND, Layout};
pub(super) use estimate::Estimate;
use slab::{Scratch, Slab};

/// A slab has about this many positions in each plane, unless its rows are very long.
const SLAB_POSITIONS: usize = 1 << 18;

/// The blank regions of a board, and the pairs of them that share a number.
#[derive(Debug, Default)]
pub(super) struct Regions {
    /// The number of regions. They are numbered in the order of their first pieces.
    pub(super) count: usize,
    /// The mines and the numbers that touch no blank: each needs a click of its own.
    pub(super) alone: usize,
    /// Only the first `links` of them mean anything.
    edges: Vec<(u32, u32)>,
    links: usize,
    cuts: Cuts,
    slabs: Vec<Slab>,
    /// For each region of each slab, its region on the board.
    joined: Vec<u32>,
    scratch: Vec<Scratch>,
}

/// How a board is cut into slabs.
#[derive(Clone, Copy, Debug, Default)]
struct Cuts {
    /// A band marks the row above it, so the last row must be above one.
    bands: usize,
    /// The bands in a full slab. They fill whole vectors, so that nothing is marked past the slab's end.
    height: usize,
}

impl Cuts {
    #[inline]
    fn new(rows: usize, cols: usize) -> Self {
        let height = (SLAB_POSITIONS >> Layout::stride_for(cols).ilog2()).max(4 * LANES);
        Self { bands: rows / BAND + 1, height }
    }

    fn slabs(self) -> usize {
        (self.bands - 1).div_ceil(self.height - 1).max(1)
    }

    fn bands_of(self, slab: usize) -> Range<usize> {
        let first = slab * (self.height - 1);
        first..self.bands.min(first + self.height)
    }
}

impl Regions {
    #[inline]
    pub(super) fn find(&mut self, board: &Grid) {
        self.cuts = Cuts::new(board.rows(), board.cols());
        if self.cuts.bands > self.cuts.height {
            return self.find_in_slabs(board);
        }
        self.slabs.resize_with(1, Slab::default);
        self.scratch.resize_with(1, Scratch::default);
        let (slab, scratch) = (&mut self.slabs[0], &mut self.scratch[0]);
        dispatch!(simd::level(), simd => {
            slab.label(simd, board, 0..self.cuts.bands, scratch);
            make_room(&mut self.edges, slab.marks.link_count);
            slab.list_edges(simd, &mut self.edges, scratch);
        });
        (self.count, self.links) = (slab.regions.len(), slab.marks.link_count);
        self.alone = board.rows() * board.cols() - slab.marks.touched;
    }

    fn find_in_slabs(&mut self, board: &Grid) {
        let (cuts, cells) = (self.cuts, board.rows() * board.cols());
        self.slabs.resize_with(cuts.slabs(), Slab::default);
        self.scratch.resize_with(threads::parts(cells, cuts.slabs()), Scratch::default);
        let share = cuts.slabs().div_ceil(self.scratch.len());
        threads::for_each(
            self.slabs.chunks_mut(share).zip(&mut self.scratch).enumerate(),
            |(part, (slabs, scratch))| {
                for (index, slab) in (part * share..).zip(slabs) {
                    dispatch!(simd::level(), simd => slab.label(simd, board, cuts.bands_of(index), scratch));
                }
            },
        );
        self.join_slabs();

        let links_in = |slabs: &[Slab]| slabs.iter().map(|slab| slab.marks.link_count).sum();
        self.alone = cells - self.slabs.iter().map(|slab| slab.marks.touched).sum::<usize>();
        self.links = links_in(&self.slabs);
        make_room(&mut self.edges, self.links);
        let mut edges = &mut self.edges[..];
        let parts = self.slabs.chunks_mut(share).zip(&mut self.scratch);
        let parts = parts.map(|(slabs, scratch)| (take(&mut edges, links_in(slabs)), slabs, scratch));
        threads::for_each(parts, |(mut edges, slabs, scratch)| {
            for slab in slabs {
                let joined = &self.joined[slab.regions.clone()];
                slab.region.iter_mut().for_each(|region| *region = joined[*region as usize]);
                let edges = take(&mut edges, slab.marks.link_count);
                dispatch!(simd::level(), simd => slab.list_edges(simd, edges, scratch));
            }
        });
    }

    /// Joins the region of each piece in a slab's first band to the region that the slab above has there.
    fn join_slabs(&mut self) {
        let mut total = 0;
        for slab in &mut self.slabs {
            slab.regions = total..total + slab.regions.len();
            total = slab.regions.end;
        }
        sets::reset(&mut self.joined, total);
        for (upper, lower) in self.slabs.iter().zip(&self.slabs[1..]) {
            for (position, region) in lower.pieces().take_while(|&(position, _)| position < lower.marks.layout.stride) {
                let above = upper.region_at(lower.blank_at(position));
                sets::join(&mut self.joined, upper.regions.start as u32 + above, lower.regions.start as u32 + region);
            }
        }
        self.count = sets::number(&mut self.joined);
    }

    /// Frees the buffers that only [`find`](Self::find) needs.
    pub(super) fn shrink(&mut self) {
        (self.scratch, self.joined) = Default::default();
    }

    /// The two regions of each link. Loops and repeats occur.
    #[inline]
    pub(super) fn edges(&self) -> &[(u32, u32)] {
        &self.edges[..self.links]
    }

    /// Calls `found` with the link of each edge that is `wanted`, in order.
    pub(super) fn find_links(&self, mut wanted: impl FnMut((u32, u32)) -> bool, mut found: impl FnMut(Cell)) {
        let mut edges = self.edges().iter();
        for slab in &self.slabs {
            for (link, &edge) in bits::ones(&slab.marks.links).zip(&mut edges) {
                if wanted(edge) {
                    found(slab.link_at(link));
                }
            }
        }
    }

    /// Calls `found` with one blank of each region that is `wanted`, in order.
    pub(super) fn find_blanks(&self, mut wanted: impl FnMut(u32) -> bool, mut found: impl FnMut(Cell)) {
        let mut next = 0;
        for slab in &self.slabs {
            for (position, region) in slab.pieces() {
                if (region == next) & wanted(region) {
                    found(slab.blank_at(position));
                }
                next += u32::from(region == next);
            }
        }
    }

    /// The cells that [`alone`](Self::alone) counts.
    pub(super) fn alone_cells(&self, board: &Grid) -> Grid {
        let mut cells = Grid::new(board.rows(), board.cols());
        self.slabs.iter().for_each(|slab| slab.set_alone_cells(&mut cells));
        cells
    }

    pub(super) fn region_at(&self, blank: Cell) -> u32 {
        self.slabs[(blank.row / BAND).saturating_sub(1) / (self.cuts.height - 1)].region_at(blank)
    }
}

fn take<'a, T>(items: &mut &'a mut [T], len: usize) -> &'a mut [T] {
    items.split_off_mut(..len).expect("there is an edge for each link")
}
