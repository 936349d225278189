//! Trimming: finding, on the bits alone, the part of a board where a greedy matching can be improved.
//!
//! An augmenting path goes from a free across run to a free down run. So it keeps to the runs that
//! alternating paths reach from both kinds of free run, and elsewhere the greedy matching is final. On a
//! regular board that leaves a tenth of the cells, or none, for the matcher.
//!
//! The reached runs are found by a *flood*, which sweeps down and up the rows in turn. One sweep follows
//! a path for as long as it keeps going that way, so a dozen sweeps do what would take a breadth-first
//! search a thousand levels. A path that keeps turning takes many, so the flood may give up.

use fearless_simd::{dispatch, prelude::*, u64x8};

use super::plane::{self, Vector, fill_row, has_any, load};
use crate::grid::sweep::{Runs, axes, carry_along};
use crate::grid::{Grid, bits};
use crate::matching::refill;
use crate::simd;

/// With fewer edges for each vector of a plane, the matcher takes less time than the sweeps would.
const LEAST_EDGES_A_VECTOR: usize = 32;

/// The greedy matching tells apart the down runs that end in this many rows, and treats the rest alike.
const LOOKAHEAD: usize = 3;

/// Each field but the numbers is a [`plane`] of cells.
#[derive(Debug, Default)]
pub(super) struct Trimmer {
    width: usize,
    most_sweeps: usize,
    open: Vec<Vector>,
    /// The live cells before trimming.
    edges: Vec<Vector>,
    /// The edges of the greedy matching. Trimming drops those in the kernel.
    matched: Vec<Vector>,
    spare: Vec<Vector>,
    flood: Flood,
}

/// The cells of the runs that a flood has reached.
#[derive(Debug, Default)]
struct Flood {
    across: Vec<Vector>,
    down: Vec<Vector>,
    /// Working space for three rows.
    rows: [Vec<Vector>; 3],
    /// Limits for the next floods, last first. Few boards make a flood give up.
    #[cfg(test)]
    forced_limits: Vec<usize>,
}

impl Trimmer {
    /// Whether trimming pays on a board with this many live cells.
    pub(super) fn pays(board: &Grid, edges: usize) -> bool {
        edges >= LEAST_EDGES_A_VECTOR * board.rows() * plane::width(board)
    }

    /// The bytes that trimming takes.
    pub(super) fn memory_needed(board: &Grid) -> usize {
        (6 * board.rows() + 3) * plane::width(board) * size_of::<Vector>()
    }

    /// Keeps in `alive` only the cells that an augmenting path could use. Returns false, and keeps them all,
    /// if a flood gives up. Either way, adds the greedy matching to `guess`.
    pub(super) fn trim(&mut self, board: &Grid, open: &[u64], alive: &mut [u64], guess: &mut [u64]) -> bool {
        dispatch!(simd::level(), simd => {
            plane::pad(board, open, &mut self.open);
            plane::pad(board, alive, &mut self.edges);
            self.width = plane::width(board);
            // A sweep spends about as long on a vector as the matcher would on an edge.
            self.most_sweeps = 32 + bits::count(alive) / self.open.len() / 4;
            for plane in [&mut self.matched, &mut self.spare, &mut self.flood.across, &mut self.flood.down] {
                refill(plane, self.open.len(), [0; 8]);
            }
            self.match_greedily(simd);
            plane::unpad(board, &self.matched, guess);
            self.flood.across.copy_from_slice(&self.matched);
            if !self.flood_from_across(simd) || !self.flood_from_down(simd) {
                return false;
            }
            let kernel = &mut self.spare;
            update(kernel, &self.flood.down, |edge, reached| edge & reached);
            update(&mut self.matched, kernel, |matched, kernel| matched & !kernel);
            alive.fill(0);
            plane::unpad(board, kernel, alive);
            true
        })
    }

    /// Takes a mark in each across run of the kernel's canonical cover, and adds marks for the rest of the
    /// untrimmed graph's. If the flood gives up, it returns false and puts the untrimmed edges in `marks`.
    pub(super) fn extend_cover(&mut self, board: &Grid, marks: &mut [u64]) -> bool {
        dispatch!(simd::level(), simd => {
            plane::pad(board, marks, &mut self.flood.across);
            update(&mut self.flood.across, &self.matched, |covered, matched| covered | matched);
            let is_done = self.flood_from_across(simd);
            if is_done {
                update(&mut self.edges, &self.flood.across, |edge, reached| edge & !reached);
            }
            plane::unpad(board, &self.edges, marks);
            is_done
        })
    }

    /// Marks the matched cells that trimming removed.
    pub(super) fn mark_matching(&self, board: &Grid, marks: &mut [u64]) {
        plane::unpad(board, &self.matched, marks);
    }

    /// Row by row, each across run takes the free down run that ends soonest, since the others have more
    /// chances left. On a diagonal band that alone is a maximum matching (Glover, 1967).
    #[inline(always)]
    fn match_greedily<S: Simd>(&mut self, simd: S) {
        let (width, len) = (self.width, self.open.len());
        let [_, down] = axes(simd, self.open.as_flattened(), 512 * width);
        down.before(self.edges.as_flattened(), self.spare.as_flattened_mut());
        let has_later_edge = &self.spare;
        self.flood.rows.iter_mut().for_each(|row| refill(row, width, [0; 8]));
        let [taken, choices, picks] = self.flood.rows.each_mut().map(|row| &mut row[..width]);
        for start in (0..len).step_by(width) {
            let (open, edges) = (&self.open[start..][..width], &self.edges[start..][..width]);
            let matched = &mut self.matched[start..][..width];
            // `taken` holds the matched down runs that cross this row, and `choices` the edges still to be had.
            for at in 0..width {
                let still_taken = load(simd, &taken[at]) & load(simd, &open[at]);
                still_taken.store_slice(&mut taken[at]);
                (load(simd, &edges[at]) & !still_taken).store_slice(&mut choices[at]);
            }
            for ahead in 0..=LOOKAHEAD {
                let can_wait = has_later_edge.get(start + ahead * width..).filter(|_| ahead < LOOKAHEAD);
                let mut carry = 0;
                for at in 0..width {
                    let can_wait = can_wait.and_then(|row| row.get(at)).unwrap_or(&[0; 8]);
                    let urgent = load(simd, &choices[at]) & !load(simd, can_wait);
                    let first = urgent & !carry_along::<S, true>(simd, load(simd, &open[at]), urgent, &mut carry);
                    first.store_slice(&mut picks[at]);
                    (load(simd, &matched[at]) | first).store_slice(&mut matched[at]);
                    (load(simd, &taken[at]) | first).store_slice(&mut taken[at]);
                }
                if ahead == LOOKAHEAD {
                    break;
                }
                let mut any_left = u64x8::splat(simd, 0);
                fill_row(
                    simd,
                    open,
                    picks,
                    #[inline(always)]
                    |at, served| {
                        let left = load(simd, &choices[at]) & !served;
                        left.store_slice(&mut choices[at]);
                        any_left |= left;
                    },
                );
                if !has_any(any_left) {
                    break;
                }
            }
        }
    }

    /// Floods from the across runs that have no mark in `flood.across`.
    #[inline(always)]
    fn flood_from_across<S: Simd>(&mut self, simd: S) -> bool {
        let Flood { across, down, .. } = &mut self.flood;
        Runs { simd, open: self.open.as_flattened(), step: 1 }.fill(across.as_flattened_mut());
        update(across, &self.open, |marked, open| open & !marked);
        down.copy_from_slice(across);
        update(down, &self.edges, |reached, edge| reached & edge);
        self.flood.spread(&self.open, &self.matched, &self.edges, self.most_sweeps)
    }

    /// Floods from the free down runs, over only the edges that the last flood reached. Those go to `spare`.
    #[inline(always)]
    fn flood_from_down<S: Simd>(&mut self, simd: S) -> bool {
        let Flood { across, down, .. } = &mut self.flood;
        std::mem::swap(&mut self.spare, across);
        update(&mut self.spare, &self.edges, |reached, edge| reached & edge);
        across.fill([0; 8]);
        down.copy_from_slice(&self.matched);
        Runs { simd, open: self.open.as_flattened(), step: 512 * self.width }.fill(down.as_flattened_mut());
        update(down, &self.open, |matched, open| open & !matched);
        self.flood.spread(&self.open, &self.spare, &self.matched, self.most_sweeps)
    }
}

impl Flood {
    /// Spreads from down runs to across runs through the `entries`, and back through the `exits`. Returns
    /// whether it came to an end in at most `most_sweeps`.
    fn spread(&mut self, open: &[Vector], entries: &[Vector], exits: &[Vector], most_sweeps: usize) -> bool {
        #[cfg(test)]
        let most_sweeps = self.forced_limits.pop().unwrap_or(most_sweeps);
        let width = self.rows[0].len();
        let rows = open.len() / width;
        let [passing, fresh, ..] = self.rows.each_mut().map(|row| &mut row[..width]);
        dispatch!(simd::level(), simd => {
            for sweep in 0..most_sweeps {
                // `passing` holds the reached down runs of the row before.
                passing.fill([0; 8]);
                let mut has_grown = sweep == 0;
                for passed in 0..rows {
                    let start = width * if sweep % 2 == 0 { passed } else { rows - 1 - passed };
                    let [open, entries, exits] = [open, entries, exits].map(|plane| &plane[start..][..width]);
                    let (across, down) = (&mut self.across[start..][..width], &mut self.down[start..][..width]);
                    let mut any_fresh = u64x8::splat(simd, 0);
                    for at in 0..width {
                        let reached = load(simd, &down[at]) | load(simd, &passing[at]) & load(simd, &open[at]);
                        let entered = reached & load(simd, &entries[at]) & !load(simd, &across[at]);
                        reached.store_slice(&mut down[at]);
                        reached.store_slice(&mut passing[at]);
                        entered.store_slice(&mut fresh[at]);
                        any_fresh |= entered;
                    }
                    if has_any(any_fresh) {
                        has_grown = true;
                        fill_row(simd, open, fresh, #[inline(always)] |at, runs| {
                            let reached = load(simd, &passing[at]) | runs & load(simd, &exits[at]);
                            (load(simd, &across[at]) | runs).store_slice(&mut across[at]);
                            reached.store_slice(&mut down[at]);
                            reached.store_slice(&mut passing[at]);
                        });
                    }
                }
                if !has_grown {
                    return true;
                }
            }
            false
        })
    }
}

#[inline(always)]
fn update(plane: &mut [Vector], other: &[Vector], combine: impl Fn(u64, u64) -> u64) {
    bits::update(plane.as_flattened_mut(), other.as_flattened(), combine);
}

#[cfg(test)]
mod tests {
    use crate::grid::Grid;
    use crate::puzzles::skandi::Solver;

    #[test]
    fn any_flood_may_give_up() {
        let is_noise = |row: usize, col: usize| (row * row * 31 + col * col * 17 + row * col).is_multiple_of(211);
        let is_filled = |row: usize, col: usize| row * col == 0 || (row + col).is_multiple_of(4) != is_noise(row, col);
        let board = Grid::from_fn(200, 400, is_filled);
        let expected = Solver::default().solve(&board).unwrap().to_string();
        for limits in [vec![1], vec![1, 99], vec![1, 99, 99]] {
            let mut solver = Solver::default();
            solver.trimmer.flood.forced_limits = limits;
            let solution = solver.solve(&board).unwrap();
            assert_eq!((solution.to_string(), solution.certify()), (expected.clone(), Ok(())));
            assert!(solver.trimmer.flood.forced_limits.is_empty());
        }
    }
}
