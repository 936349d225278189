//! How much memory a board will take, worked out in little memory.

use super::Solver;
use super::solve::{LEAST_LIVE_SHARE, LONG_RUN, has_forced};
use super::trim::Trimmer;
use crate::grid::{Grid, bits};
use crate::matching::PushRelabel;
use crate::threads;

/// The board is peeled in tiles of at most this many cells, and if it is tall enough, this many columns.
const TILE_CELLS: usize = 1 << 20;
const TILE_COLS: usize = 1 << 10;

/// For the small buffers, and for the pieces of a long answer.
const SPARE_BYTES: usize = 1 << 20;

/// The size of a board's graph.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Size {
    pub(super) edges: usize,
    /// The across runs, and the down runs.
    pub(super) runs: [usize; 2],
}

impl Size {
    /// The matcher's bytes, with this many more for each run.
    fn vertex_bytes(self, each: usize) -> usize {
        let [across, down] = self.runs;
        PushRelabel::BYTES_A_VERTEX * across.max(down) + each * (across + down)
    }
}

/// The most bytes that a new solver takes. It assumes that trimming removes nothing, which only solving would show.
pub(super) fn memory_needed(board: &Grid, certify: bool) -> usize {
    let (rows, cols) = (board.rows(), board.cols());
    if rows * cols == 0 {
        return SPARE_BYTES;
    }
    let [all, live] = sizes(board);
    let (bit_string, has_forced) = (8 * board.words().len(), has_forced(board));
    let on_bits = bit_string * if has_forced { 10 } else { 7 };
    let trimming = if Trimmer::pays(board, live.edges) { Trimmer::memory_needed(board) } else { 0 };
    // A list's copy, its labels and what the search finds in it. Where lists are long, up to 32 are handled at a time.
    let copies = 16 * live.edges.min(32 * rows.max(cols));
    let stored = |edges: usize| 8 * edges + live.vertex_bytes(4) + 4 * cols;
    // Each piece has three words on each side, and one for each thread that searches.
    let spans = (24 + 4 * threads::parts(all.edges, usize::MAX)) * (rows + 32) * (cols + 32) / 32
        + 8 * (rows + cols)
        + all.vertex_bytes(16);
    // The tiles' counts are rough, so near the threshold either form is allowed for.
    let run_length = all.edges / all.runs[0].max(all.runs[1]).max(1);
    let graph = if has_forced || run_length < LONG_RUN - 2 {
        stored(live.edges)
    } else if run_length < LONG_RUN + 2 {
        spans.max(stored(live.edges))
    } else {
        spans.max(stored(live.edges.min(all.edges / LEAST_LIVE_SHARE)))
    };
    // The witnesses and two bit strings to find them with, each down run's column, and the checker's bytes.
    let proof = if certify { 3 * bit_string + (8 * live.runs[1]).max((rows + 2) * cols) } else { 0 };
    SPARE_BYTES + on_bits + trimming + copies + graph + proof
}

/// The graph before and after peeling, summed over the tiles.
fn sizes(board: &Grid) -> [Size; 2] {
    let tile_cols = board.cols().min(TILE_COLS.max(TILE_CELLS / board.rows()));
    let tile_rows = TILE_CELLS / tile_cols;
    let (mut solver, mut tile, mut totals) = (Solver::default(), Grid::default(), [Size::default(); 2]);
    for top in (0..board.rows()).step_by(tile_rows) {
        for left in (0..board.cols()).step_by(tile_cols) {
            let (rows, cols) = (tile_rows.min(board.rows() - top), tile_cols.min(board.cols() - left));
            // Where a run may go on past the tile, it gets two more empty cells, so that it is never peeled wrongly.
            let [above, below, before, after] =
                [top > 0, top + rows < board.rows(), left > 0, left + cols < board.cols()]
                    .map(|is_cut| 2 * usize::from(is_cut));
            tile.reset(above + rows + below, before + cols + after);
            for row in 0..rows {
                for col in (0..cols).step_by(64) {
                    let piece = board.piece(board.words(), top + row, left + col);
                    tile.insert(above + row, before + col, piece & bits::low(cols - col));
                }
            }
            for (total, size) in totals.iter_mut().zip(solver.count_before_and_after_peeling(&tile)) {
                total.edges += size.edges;
                total.runs = [0, 1].map(|side| total.runs[side] + size.runs[side]);
            }
        }
    }
    totals
}
