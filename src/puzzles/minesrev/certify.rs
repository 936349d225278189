//! Checking a MINESREV proof cell by cell. It shares no logic with the solver, on purpose.
//!
//! The clicks are played, which shows that their number is enough. No fewer will do, because:
//! a cell with no blank in its 3×3 block is closed only by a click on itself; every other click closes
//! at most two regions; and by the Tutte–Berge formula at most (regions + |U| − odd components
//! without U) / 2 clicks can each close two regions that are still open, for any set U of regions.

use crate::grid::{Cell, Grid};

/// A solution, with the certificate that it is the smallest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof {
    /// The cells to click.
    pub clicks: Grid,
    /// One blank cell of each region in the Tutte–Berge set.
    pub barrier: Vec<Cell>,
}

/// A reusable checker of proofs. It takes time and memory linear in the cells.
#[derive(Debug, Default)]
pub struct ProofChecker {
    /// The board with a border of one cell round it, so that every cell has eight neighbours.
    mine: Vec<u8>,
    /// Each blank cell's region, counted from 1; 0 for other cells.
    region: Vec<u32>,
    stack: Vec<usize>,
}

const UNLABELLED: u32 = u32::MAX;

impl ProofChecker {
    /// Succeeds if `proof` shows that `answer` is the fewest clicks that close `board`.
    pub fn check(&mut self, board: &Grid, answer: usize, proof: &Proof) -> Result<(), String> {
        let (rows, cols, width) = (board.rows(), board.cols(), board.cols() + 2);
        if (proof.clicks.rows(), proof.clicks.cols(), proof.clicks.count()) != (rows, cols, answer) {
            return Err(format!("there are not {answer} clicks on a board of this size"));
        }
        let index = |cell: Cell| (cell.row + 1) * width + cell.col + 1;
        let regions = self.label(board);

        let mut in_barrier = vec![false; regions + 1];
        for &cell in &proof.barrier {
            if cell.row >= rows || cell.col >= cols || self.region[index(cell)] == 0 {
                return Err(format!("the certificate names {cell}, which is no blank"));
            }
            in_barrier[self.region[index(cell)] as usize] = true;
        }

        // Count the cells that need their own click, and join the regions that share a number.
        let mut alone = 0;
        let mut components = Components::new(regions + 1);
        let (mut lowest, mut highest) = (vec![0; cols], vec![0; cols]);
        for row in 0..rows {
            self.bounds(row * width, width, &mut lowest, &mut highest);
            alone += highest.iter().filter(|&&high| high == 0).count();
            for col in (0..cols).filter(|&col| lowest[col] != highest[col]) {
                let (low, high) = (lowest[col], highest[col]);
                if block(index(Cell { row, col }), width).any(|near| ![0, low, high].contains(&self.region[near])) {
                    return Err(format!("{} touches three regions", Cell { row, col }));
                } else if !in_barrier[low as usize] && !in_barrier[high as usize] {
                    components.join(low as usize, high as usize);
                }
            }
        }

        // Play the clicks. If no region is closed twice, no click falls on a closed cell.
        let mut closed = vec![false; regions + 1];
        let (mut alone_clicks, mut closed_regions) = (0, 0);
        for click in proof.clicks.set_cells() {
            let near = block(index(click), width).map(|near| self.region[near]);
            let (low, high) = near.fold((0, 0), |(low, high), region| (lower(low, region), region.max(high)));
            if high == 0 {
                alone_clicks += 1;
            } else if closed[low as usize] || closed[high as usize] {
                return Err(format!("another click also closes {click}"));
            } else {
                (closed[low as usize], closed[high as usize]) = (true, true);
                closed_regions += if low == high { 1 } else { 2 };
            }
        }
        if alone_clicks < alone || closed_regions < regions {
            return Err("the clicks leave a cell open".into());
        }

        let barrier = in_barrier.iter().filter(|&&inside| inside).count();
        let odd = (1..=regions).filter(|&region| !in_barrier[region] && components.leads_odd(region)).count();
        let fewest = alone + regions - (regions + barrier - odd) / 2;
        if fewest == answer {
            Ok(())
        } else {
            Err(format!("the certificate shows only that {fewest} clicks are needed"))
        }
    }

    /// Finds the blanks, flood-fills their regions, and returns how many there are.
    fn label(&mut self, board: &Grid) -> usize {
        let (cols, width) = (board.cols(), board.cols() + 2);
        let len = (board.rows() + 2) * width;
        self.mine.clear();
        self.mine.resize(len, 0);
        board.set_cells().for_each(|mine| self.mine[(mine.row + 1) * width + mine.col + 1] = 1);
        self.region.clear();
        self.region.resize(len, 0);
        for row in 0..board.rows() {
            let mines = shifted(&self.mine[row * width..], width, cols);
            for (col, region) in self.region[(row + 1) * width + 1..][..cols].iter_mut().enumerate() {
                *region = if mines.iter().fold(0, |any, mine| any | mine[col]) == 0 { UNLABELLED } else { 0 };
            }
        }
        let mut regions = 0;
        for start in 0..len {
            if self.region[start] == UNLABELLED {
                regions += 1;
                self.region[start] = regions;
                self.stack.push(start);
            }
            while let Some(cell) = self.stack.pop() {
                for near in block(cell, width) {
                    if self.region[near] == UNLABELLED {
                        self.region[near] = regions;
                        self.stack.push(near);
                    }
                }
            }
        }
        regions as usize
    }

    /// For each cell of a row, the lowest and the highest region in its block; 0 if there is none.
    fn bounds(&self, row_above: usize, width: usize, lowest: &mut [u32], highest: &mut [u32]) {
        lowest.fill(0);
        highest.fill(0);
        for near in shifted(&self.region[row_above..], width, lowest.len()) {
            for ((low, high), &region) in lowest.iter_mut().zip(highest.iter_mut()).zip(near) {
                (*low, *high) = (lower(*low, region), region.max(*high));
            }
        }
    }
}

/// The lower of two regions, where 0 is no region.
fn lower(a: u32, b: u32) -> u32 {
    a.wrapping_sub(1).min(b.wrapping_sub(1)).wrapping_add(1)
}

/// The indices of the 3×3 block round a cell.
fn block(cell: usize, width: usize) -> impl Iterator<Item = usize> {
    let (up, down) = (cell - width, cell + width);
    [up - 1, up, up + 1, cell - 1, cell, cell + 1, down - 1, down, down + 1].into_iter()
}

/// The nine neighbours of every cell in the second row of `cells`, as nine rows.
fn shifted<T>(cells: &[T], width: usize, cols: usize) -> [&[T]; 9] {
    std::array::from_fn(|near| &cells[near / 3 * width + near % 3..][..cols])
}

/// Union-find by size.
struct Components {
    parent: Vec<usize>,
    size: Vec<usize>,
}

impl Components {
    fn new(len: usize) -> Self {
        Self { parent: (0..len).collect(), size: vec![1; len] }
    }

    fn leader(&mut self, mut item: usize) -> usize {
        while self.parent[item] != item {
            self.parent[item] = self.parent[self.parent[item]];
            item = self.parent[item];
        }
        item
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.leader(a), self.leader(b));
        let (small, large) = if self.size[a] < self.size[b] { (a, b) } else { (b, a) };
        if small != large {
            self.parent[small] = large;
            self.size[large] += self.size[small];
        }
    }

    fn leads_odd(&self, item: usize) -> bool {
        self.parent[item] == item && self.size[item] % 2 == 1
    }
}
