//! The checker's own view of a board: its blanks, and the region of each run of blanks in a row.

use super::components::Components;
use crate::grid::Grid;
use crate::grid::bits::{self, Ones, Ranks};

#[derive(Debug, Default)]
pub(super) struct Labels {
    stride: usize,
    cells: Vec<u64>,
    blanks: Vec<u64>,
    /// The first cell of each run.
    starts: Ranks,
    runs: Components,
}

/// One bit for each position in a word.
pub(super) struct Survey {
    /// The cells with no blank in their 3×3 block.
    pub(super) alone: u64,
    /// The cells with some blank there.
    pub(super) touching: u64,
    /// The cells whose blanks there do not all hang together. Only these can touch more than one region.
    pub(super) between: u64,
}

impl Labels {
    /// Labels the board's regions, and returns how many there are.
    #[inline(always)]
    pub(super) fn fill(&mut self, board: &Grid) -> usize {
        self.stride = board.stride();
        board.cell_mask(&mut self.cells);
        self.blanks.clone_from(&self.cells);
        self.starts.words.resize(self.cells.len(), 0);
        let mut before = 0;
        for (word, (blanks, starts)) in self.blanks.iter_mut().zip(&mut self.starts.words).enumerate() {
            *blanks &= !any(blocks(board.words(), word, self.stride));
            *starts = *blanks & !(*blanks << 1 | before >> 63);
            before = *blanks;
        }

        self.runs.reset(self.starts.index());
        let starts_to = self.starts.counter();
        for word in 0..self.blanks.len() {
            let [[north_west, north, north_east], [west, here, east], _] = blocks(&self.blanks, word, self.stride);
            // Each blank is joined to those above it, unless a blank beside it makes the same join.
            let (up, left, right) = (north & !(west & north_west), north_west & !west, north_east & !east);
            for bit in Ones(here & (up | !north & left)) {
                let blank = 64 * word + bit;
                self.runs.join(starts_to(blank) as usize - 1, starts_to(blank - self.stride) as usize - 1);
            }
            for bit in Ones(here & !north & right) {
                let blank = 64 * word + bit;
                self.runs.join(starts_to(blank) as usize - 1, starts_to(blank + 1 - self.stride) as usize - 1);
            }
        }
        self.runs.freeze()
    }

    /// The region at `position`, if that is a blank. The position may be off the board.
    #[inline(always)]
    pub(super) fn region(&self, position: usize) -> Option<usize> {
        let is_blank = position / 64 < self.blanks.len() && bits::get(&self.blanks, position);
        is_blank.then(|| self.runs.number(self.starts.counter()(position) as usize - 1))
    }

    /// The two regions in a cell's block, or its one region twice. `None` if it has none, or more than two.
    #[inline(always)]
    pub(super) fn regions_round(&self, position: usize) -> Option<(usize, usize)> {
        let mut near = 0;
        for row in 0..3 {
            let blanks = window(&self.blanks, (position + row * self.stride) as isize - self.stride as isize - 1) & 7;
            // Of blanks side by side, the first will do.
            near |= (blanks & !(blanks << 1)) << (4 * row);
        }
        let at = |bit: usize| position + bit / 4 * self.stride + bit % 4 - self.stride - 1;
        let mut near = Ones(near);
        let first = self.region(at(near.next()?))?;
        let mut second = first;
        for bit in near {
            match self.region(at(bit))? {
                region if region == first => {}
                region if second == first || second == region => second = region,
                _ => return None,
            }
        }
        Some((first, second))
    }

    #[inline(always)]
    pub(super) fn survey(&self, word: usize) -> Survey {
        let near @ [[nw, n, ne], [w, here, e], [sw, s, se]] = blocks(&self.blanks, word, self.stride);
        // Walk round the cell and count the stretches of blanks. Two sides touch across the corner between them.
        let ring = [n, ne | n & e, e, se | e & s, s, sw | s & w, w, nw | w & n];
        let (mut one, mut several) = (0, 0);
        for step in 0..8 {
            let begins = ring[step] & !ring[(step + 7) % 8];
            several |= one & begins;
            one |= begins;
        }
        let cells = self.cells[word];
        Survey { alone: cells & !any(near), touching: cells & any(near), between: cells & !here & several }
    }
}

/// The 3×3 blocks round the 64 positions of a word, row by row.
#[inline(always)]
fn blocks(words: &[u64], word: usize, stride: usize) -> [[u64; 3]; 3] {
    let mut blocks = [[0; 3]; 3];
    for (row, step) in blocks.iter_mut().zip([-1, 0, 1]) {
        let position = 64 * word as isize + step * stride as isize;
        let (west, east) = (window(words, position - 1), window(words, position + 1));
        *row = [west, west >> 1 | east << 1, east];
    }
    blocks
}

#[inline(always)]
fn any(blocks: [[u64; 3]; 3]) -> u64 {
    blocks.as_flattened().iter().fold(0, |any, bits| any | bits)
}

/// The 64 bits from `position` on. Bits before the start and past the end are clear.
#[inline(always)]
fn window(words: &[u64], position: isize) -> u64 {
    match usize::try_from(position) {
        Ok(position) => bits::window(words, position),
        Err(_) => bits::window(words, 0).unbounded_shl(position.unsigned_abs() as u32),
    }
}
