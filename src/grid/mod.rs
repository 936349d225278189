//! Boards as strings of bits, and the word-parallel operations that the solvers are built from.
//!
//! Rows lie end to end, each followed by one clear *guard* bit. Cell (row, col) is therefore bit
//! `row * stride + col`, called its *position*, with `stride = cols + 1`. A step to any neighbour is
//! a shift of the whole string, and no shape wastes space, so narrow and wide boards share all code.

pub(crate) mod bits;
pub(crate) mod neighbours;
pub(crate) mod pack;
mod rows;
pub(crate) mod sweep;

pub use rows::ShapeError;

/// The most cells that a board may have.
pub const MAX_CELLS: usize = 1 << 28;

/// A cell of a board. Rows and columns count from 0; it is displayed counting from 1, as judges do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// The row, from the top.
    pub row: usize,
    /// The column, from the left.
    pub col: usize,
}

impl std::fmt::Display for Cell {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "({}, {})", self.row.saturating_add(1), self.col.saturating_add(1))
    }
}

/// The two characters that a puzzle writes its cells with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symbols {
    /// A clear cell.
    pub clear: u8,
    /// A set cell.
    pub set: u8,
}

/// A rectangular board whose cells are set (a mine, a filled cell) or clear.
///
/// Parse one from text, or make one with [`from_rows`](Self::from_rows) or [`from_fn`](Self::from_fn).
///
/// ```
/// use gridmatch::Grid;
///
/// let mut grid: Grid = "*..\n.*.".parse()?;
/// grid.set(0, 2, true);
/// assert!(grid.get(1, 1) && !grid.get(1, 2));
/// assert_eq!(grid.to_string(), "*.*\n.*.\n");
/// # Ok::<(), gridmatch::format::Fault>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Grid {
    rows: usize,
    cols: usize,
    /// Exactly the words that hold `rows * stride` bits. Bits that are not cells are clear.
    words: Vec<u64>,
}

impl Grid {
    /// A board of clear cells. Panics if it has more than [`MAX_CELLS`].
    pub fn new(rows: usize, cols: usize) -> Self {
        let mut grid = Self::default();
        grid.reset(rows, cols);
        grid
    }

    /// A board on which `is_set(row, col)` decides each cell, in row-major order. Panics if it has more than
    /// [`MAX_CELLS`].
    pub fn from_fn(rows: usize, cols: usize, mut is_set: impl FnMut(usize, usize) -> bool) -> Self {
        let mut grid = Self::new(rows, cols);
        for row in 0..rows {
            for first in (0..cols).step_by(64) {
                let piece = (first..cols.min(first + 64)).map(|col| u64::from(is_set(row, col)) << (col - first));
                grid.insert(row, first, piece.sum());
            }
        }
        grid
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// Whether a cell is set. Panics outside the board.
    #[inline]
    pub fn get(&self, row: usize, col: usize) -> bool {
        bits::get(&self.words, self.position(row, col))
    }

    /// Sets or clears a cell. Panics outside the board.
    #[inline]
    pub fn set(&mut self, row: usize, col: usize, value: bool) {
        let position = self.position(row, col);
        let word = &mut self.words[position / 64];
        *word = *word & !(1 << (position % 64)) | u64::from(value) << (position % 64);
    }

    /// The number of set cells.
    pub fn count(&self) -> usize {
        fearless_simd::dispatch!(crate::simd::level(), _ => bits::count(&self.words))
    }

    /// The set cells, in row-major order.
    pub fn set_cells(&self) -> impl Iterator<Item = Cell> {
        bits::ones(&self.words).map(|position| self.cell_at(position))
    }

    /// The cells of the 3×3 block round a cell that are on the board.
    pub(crate) fn block(&self, Cell { row, col }: Cell) -> impl Iterator<Item = Cell> + use<> {
        let (near, cols) = (|at: usize, len: usize| at.saturating_sub(1)..len.min(at + 2), self.cols);
        near(row, self.rows).flat_map(move |row| near(col, cols).map(move |col| Cell { row, col }))
    }

    fn fits(rows: usize, cols: usize) -> bool {
        rows.max(1).saturating_mul(cols.max(1)) <= MAX_CELLS
    }

    /// Makes this a board of clear cells, in the memory that it has.
    pub(crate) fn reset(&mut self, rows: usize, cols: usize) {
        assert!(Self::fits(rows, cols), "{rows}x{cols} is past the cell limit");
        (self.rows, self.cols) = (rows, cols);
        let len = (rows * (cols + 1)).div_ceil(64);
        if self.words.capacity() < len {
            // Fresh memory is zero already, and costs nothing until it is touched.
            self.words = vec![0; len];
        } else {
            self.words.clear();
            self.words.resize(len, 0);
        }
    }

    /// Sets the cells of `row` from `col` on that `piece` has a bit for. The row must be long enough.
    #[inline]
    pub(crate) fn insert(&mut self, row: usize, col: usize, piece: u64) {
        let position = self.position(row, col);
        bits::insert(&mut self.words, position, piece);
    }

    #[inline]
    fn position(&self, row: usize, col: usize) -> usize {
        assert!(row < self.rows && col < self.cols, "the cell is outside the board");
        row * self.stride() + col
    }

    #[inline]
    pub(crate) fn cell_at(&self, position: usize) -> Cell {
        let (position, stride) = (position as u32, self.stride() as u32);
        Cell { row: (position / stride) as usize, col: (position % stride) as usize }
    }

    #[inline]
    pub(crate) fn stride(&self) -> usize {
        self.cols + 1
    }

    #[inline]
    pub(crate) fn words(&self) -> &[u64] {
        &self.words
    }

    /// The caller keeps every bit that is not a cell clear.
    #[inline]
    pub(crate) fn words_mut(&mut self) -> &mut [u64] {
        &mut self.words
    }

    /// The bytes of memory that the board holds on to.
    pub(crate) fn capacity(&self) -> usize {
        self.words.capacity() * 8
    }

    /// Up to 64 cells of `row` from `col` on, out of `words` that are laid out like the board's own.
    #[inline(always)]
    pub(crate) fn piece(&self, words: &[u64], row: usize, col: usize) -> u64 {
        bits::window(words, row * self.stride() + col) & bits::low(self.cols - col)
    }

    /// Fills `mask` with a bit for every clear cell.
    #[inline(always)]
    pub(crate) fn clear_mask(&self, mask: &mut Vec<u64>) {
        self.cell_mask(mask);
        bits::update(mask, &self.words, |cell, set| cell & !set);
    }

    /// Fills `mask` with a bit for every cell, set or clear, and none for the guards or past the end.
    #[inline(always)]
    pub(crate) fn cell_mask(&self, mask: &mut Vec<u64>) {
        let mut guards = Guards::new(self.cols, 0);
        mask.clear();
        mask.extend(self.words.iter().map(|_| !guards.next_word()));
        if let Some(last) = mask.last_mut() {
            *last &= u64::MAX >> ((self.rows * self.stride()).wrapping_neg() % 64);
        }
    }
}

/// The guard bits of a board, a word at a time.
struct Guards {
    stride: u32,
    /// A word that starts with a guard.
    pattern: u64,
    /// How much earlier the guards fall in each word than in the one before.
    slip: u32,
    /// The distance from the start of the next word to a guard.
    first: u32,
}

impl Guards {
    /// The first word starts at the position `start`.
    #[inline(always)]
    fn new(cols: usize, start: usize) -> Self {
        let stride = cols as u32 + 1;
        Self { stride, pattern: bits::every(cols + 1), slip: 64 % stride, first: cols as u32 - start as u32 % stride }
    }

    #[inline(always)]
    fn next_word(&mut self) -> u64 {
        let word = self.pattern.unbounded_shl(self.first);
        self.first = self.first.wrapping_sub(self.slip).min(self.first + self.stride - self.slip);
        word
    }
}
