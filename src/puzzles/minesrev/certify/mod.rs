//! Checking a MINESREV proof against the board. It shares no logic with the solver, on purpose.
//!
//! The clicks are played, which shows that their number is enough. No fewer will do, because:
//! a cell with no blank in its 3×3 block is closed only by a click on itself; every other click closes
//! at most two regions; and by the Tutte–Berge formula at most (regions + |U| − odd components
//! without U) / 2 clicks can each close two regions that are still open, for any set U of regions.

mod components;
mod labels;

use std::fmt;

use fearless_simd::dispatch;

use crate::grid::bits::Ones;
use crate::grid::{Cell, Grid};
use crate::matching::refill;
use crate::simd;
use components::Components;
use labels::{Labels, Survey};

/// A solution, with the certificate that it is the smallest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof {
    /// The cells to click.
    pub clicks: Grid,
    /// One blank cell of each region in the Tutte–Berge set.
    pub barrier: Vec<Cell>,
}

/// Why a [`Proof`] does not prove an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ProofError {
    /// The clicks do not number this answer, or lie on a board of another size.
    WrongCount(usize),
    /// This cell of the barrier is not a blank.
    NotBlank(Cell),
    /// This cell touches three regions. No board has such a cell, and the proof relies on that.
    ThreeRegions(Cell),
    /// This click falls on a cell that another click closes.
    AlreadyClosed(Cell),
    /// The clicks do not close the board.
    LeftOpen,
    /// The clicks close the board, but the barrier shows only that this many are needed.
    NotMinimal(usize),
}

impl std::error::Error for ProofError {}

impl fmt::Display for ProofError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::WrongCount(count) => write!(f, "there are not {count} clicks on a board of this size"),
            Self::NotBlank(cell) => write!(f, "the certificate names {cell}, which is not a blank"),
            Self::ThreeRegions(cell) => write!(f, "{cell} touches three regions"),
            Self::AlreadyClosed(cell) => write!(f, "another click also closes {cell}"),
            Self::LeftOpen => write!(f, "the clicks leave a cell open"),
            Self::NotMinimal(count) => write!(f, "the certificate shows only that {count} clicks are needed"),
        }
    }
}

/// A reusable checker of proofs. It takes time and memory linear in the cells.
#[derive(Debug, Default)]
pub struct ProofChecker {
    labels: Labels,
    /// Of the regions outside the barrier.
    components: Components,
    in_barrier: Vec<bool>,
    closed: Vec<bool>,
}

impl ProofChecker {
    /// Succeeds if `proof` shows that `answer` is the fewest clicks that close `board`.
    ///
    /// # Errors
    ///
    /// The first flaw that is found in the proof.
    pub fn check(&mut self, board: &Grid, answer: usize, proof: &Proof) -> Result<(), ProofError> {
        dispatch!(simd::level(), _ => self.check_inlined(board, answer, proof))
    }

    #[inline(always)]
    fn check_inlined(&mut self, board: &Grid, answer: usize, proof: &Proof) -> Result<(), ProofError> {
        let (rows, cols) = (board.rows(), board.cols());
        if (proof.clicks.rows(), proof.clicks.cols(), proof.clicks.count()) != (rows, cols, answer) {
            return Err(ProofError::WrongCount(answer));
        }
        let Self { labels, components, in_barrier, closed } = self;
        let regions = labels.fill(board);

        refill(in_barrier, regions, false);
        for &cell in &proof.barrier {
            let is_inside = cell.row < rows && cell.col < cols;
            let region = is_inside.then(|| labels.region(cell.row * board.stride() + cell.col)).flatten();
            in_barrier[region.ok_or(ProofError::NotBlank(cell))?] = true;
        }

        components.reset(regions);
        refill(closed, regions, false);
        let (mut alone_cells, mut alone_clicks, mut closed_regions) = (0, 0, 0);
        for (first, &clicks) in (0..).step_by(64).zip(proof.clicks.words()) {
            let Survey { alone, touching, between } = labels.survey(first / 64);
            alone_cells += alone.count_ones() as usize;
            alone_clicks += (alone & clicks).count_ones() as usize;

            let three_regions = |bit| ProofError::ThreeRegions(board.cell_at(first + bit));

            // Join the regions that share a number.
            for bit in Ones(between) {
                let (a, b) = labels.regions_round(first + bit).ok_or_else(|| three_regions(bit))?;
                if !in_barrier[a] && !in_barrier[b] {
                    components.join(a, b);
                }
            }

            // Play the clicks. If no region is closed twice, no click falls on a closed cell.
            for bit in Ones(touching & clicks) {
                let (a, b) = labels.regions_round(first + bit).ok_or_else(|| three_regions(bit))?;
                if closed[a] || closed[b] {
                    return Err(ProofError::AlreadyClosed(board.cell_at(first + bit)));
                }
                (closed[a], closed[b]) = (true, true);
                closed_regions += if a == b { 1 } else { 2 };
            }
        }
        if alone_clicks < alone_cells || closed_regions < regions {
            return Err(ProofError::LeftOpen);
        }

        let barrier = in_barrier.iter().filter(|&&inside| inside).count();
        let odd = (0..regions).filter(|&region| !in_barrier[region] && components.leads_odd(region)).count();
        let fewest = alone_cells + regions - (regions + barrier - odd) / 2;
        if fewest == answer { Ok(()) } else { Err(ProofError::NotMinimal(fewest)) }
    }
}
