//! Boards that are built against the usual searches for a matching.
//!
//! They are made of *lanes*: staircases of empty cells, two cells a step, each of which is a path in the graph.
//! A search that gives each across run its leftmost free down run, row by row, matches a lane the wrong way.
//! One augmenting path, as long as the lane, is then needed to mend it.
//!
//! Every board has a filled border, so that its mirror images are valid too.

use crate::grid::Grid;

const SIDE: usize = 500;

/// The columns from one lane to the next.
const PERIOD: usize = 3;

fn filled() -> Grid {
    Grid::from_fn(SIDE, SIDE, |_, _| true)
}

fn dig(board: &mut Grid, row: usize, cols: impl IntoIterator<Item = usize>) {
    cols.into_iter().for_each(|col| board.set(row, col, false));
}

/// A lane that goes down and to the left from a cell. The single cell at its foot stays unmatched.
fn dig_lane(board: &mut Grid, row: usize, col: usize, steps: usize) {
    (0..steps).for_each(|step| dig(board, row + step, [col - step - 1, col - step]));
    dig(board, row + steps, [col - steps]);
}

/// Lanes that are joined end to end, for an augmenting path through some 20,000 across runs.
///
/// ```text
///   0         a turn is three cells,
///  000        with a fourth that keeps the middle one busy
/// 00 00 00
///  00 00 00
///    0 000
///       0
/// ```
pub(super) fn serpent() -> Grid {
    let (top, steps, lanes) = (3, 250, 82);
    let (mut board, foot) = (filled(), top + steps);
    for lane in 0..lanes {
        let left = 1 + PERIOD * lane;
        (0..steps).for_each(|step| dig(&mut board, top + step, [left + step, left + step + 1]));
        if lane.is_multiple_of(2) {
            dig(&mut board, top - 1, left + 1..=left + 3);
            dig(&mut board, top - 2, [left + 2]);
        } else if lane + 1 < lanes {
            dig(&mut board, foot, left + steps..=left + steps + 2);
            dig(&mut board, foot + 1, [left + steps + 1]);
        }
    }
    dig(&mut board, foot, [1 + steps]);
    board
}

/// Lanes of 247 different lengths. Hopcroft–Karp takes only the shortest paths in a phase, so each lane costs one.
pub(super) fn ladder() -> Grid {
    let mut board = filled();
    for steps in 1..=247 {
        // Lanes start along the top edge, and then down the right edge.
        let past_corner = (PERIOD * steps).saturating_sub(SIDE - 2);
        dig_lane(&mut board, 1 + past_corner, PERIOD * steps - past_corner, steps);
    }
    board
}

/// 166 lanes that hang from one long run. That run is a short cut from the shortest lane that is left to the top
/// of every other. So a phase mends one lane, even if it takes paths of every length.
pub(super) fn comb() -> Grid {
    let (mut board, lanes) = (filled(), (SIDE - 2) / PERIOD);
    dig(&mut board, 2, 1..=PERIOD * lanes);
    for lane in 0..lanes {
        dig_lane(&mut board, 3, PERIOD * lane + 2, lane + 1);
        // This keeps the long run's cell between two lanes busy.
        dig(&mut board, 1, [PERIOD * lane + 3]);
    }
    board
}
