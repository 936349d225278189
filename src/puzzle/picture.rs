//! A board and its solution, described without regard to how they will be shown.

use std::ops::Range;

use crate::grid::Cell;

const MOST_FAULTS: usize = 8;

/// The background of a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ink {
    /// Nothing in particular.
    #[default]
    Plain,
    /// A set cell.
    Solid,
    /// One of a cycle of colours, which tell groups of cells apart.
    Group(usize),
    /// A cell at which an answer is wrong.
    Fault,
}

/// A move of the solution, shown on its cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// A move on the cell itself.
    Ring,
    /// A move that does the work of two.
    Diamond,
    /// A move along the row.
    Right,
    /// A move down the column.
    Down,
    /// Both a move along the row and one down the column.
    RightAndDown,
}

/// One cell of a picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tile {
    /// Its background.
    pub ink: Ink,
    /// Its character, if it has one.
    pub text: Option<char>,
    /// The move on it.
    pub mark: Option<Mark>,
}

/// A rectangle of a board, with its solution.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Picture {
    /// The rows of the board that it covers.
    pub rows: Range<usize>,
    /// The columns of the board that it covers.
    pub cols: Range<usize>,
    /// Its cells, in row-major order.
    pub tiles: Vec<Tile>,
    /// Lines between cells, which may lie outside the rectangle.
    pub lines: Vec<(Cell, Cell)>,
    /// What the tiles mean.
    pub legend: Vec<(Tile, &'static str)>,
    /// The answer, in words.
    pub caption: String,
    /// The first few faults of the answer that is drawn, in words.
    pub faults: Vec<String>,
}

impl Picture {
    /// A picture of plain tiles.
    pub fn new(rows: Range<usize>, cols: Range<usize>) -> Self {
        let tiles = vec![Tile::default(); rows.len() * cols.len()];
        Self { rows, cols, tiles, lines: Vec::new(), legend: Vec::new(), caption: String::new(), faults: Vec::new() }
    }

    /// Notes a fault of the answer, unless enough are noted to fill a legend.
    pub fn add_fault(&mut self, fault: impl std::fmt::Display) {
        match self.faults.len() {
            ..MOST_FAULTS => self.faults.push(fault.to_string()),
            MOST_FAULTS => self.faults.push("and more".into()),
            _ => {}
        }
    }

    /// The cells that it covers, in row-major order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let cols = self.cols.clone();
        self.rows.clone().flat_map(move |row| cols.clone().map(move |col| Cell { row, col }))
    }

    /// The tile of a cell of the board, if the picture covers it.
    pub fn tile(&mut self, Cell { row, col }: Cell) -> Option<&mut Tile> {
        let is_covered = self.rows.contains(&row) && self.cols.contains(&col);
        is_covered.then(|| &mut self.tiles[(row - self.rows.start) * self.cols.len() + col - self.cols.start])
    }
}
