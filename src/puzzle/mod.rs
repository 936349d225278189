//! What a puzzle provides, so that the batch commands need name none.
//!
//! Only [`Puzzle::name`], [`Puzzle::symbols`] and [`Puzzle::solver`] are required. `tests/library/third_puzzle.rs`
//! is a whole example.

mod generate;
mod judge;
mod picture;
mod problem;
mod validate;

pub use generate::{Family, Recipe, Test};
pub(crate) use judge::why_wrong;
pub use judge::{Judge, Rejection, Verdict};
pub use picture::{Ink, Mark, Picture, Tile};
pub use problem::Problem;
pub use validate::{Limits, Subtask, validate};
pub(crate) use validate::{MOST_BYTES, subtask_of_folder, subtasks, write_count};

use std::error::Error;
use std::fmt;

use crate::format::{Fault, Origin, Words};
use crate::grid::{Cell, Grid, Symbols};

/// A puzzle on a board of two kinds of cell, whose answer starts with a number.
pub trait Puzzle: Sync {
    /// The name on the command line and in results, in lower case.
    fn name(&self) -> &'static str;

    /// The characters of its cells. They tell its files from those of other puzzles.
    fn symbols(&self) -> Symbols;

    /// A new solver. Each thread makes one and reuses it.
    fn solver(&self) -> Box<dyn Solve>;

    /// The most bytes of memory that a new solver takes to solve `board` and write its answer, and with
    /// `certify` to prove it too. A giant board waits until that much is free.
    fn memory_needed(&self, board: &Grid, _certify: bool) -> usize {
        16 * board.rows() * board.cols()
    }

    /// Whether an answer goes on after its number, with a list that [`check_list`](Self::check_list) reads.
    fn has_list(&self) -> bool {
        false
    }

    /// Reads the list that follows the right number, `size`, and checks it against the board.
    ///
    /// # Errors
    ///
    /// If the list is malformed, or does not solve the board.
    fn check_list(&self, _board: &Grid, _size: usize, _answer: &mut Words) -> Result<(), Rejection> {
        Ok(())
    }

    /// Checks moves such as [`Solve::write_moves`] lists: played in order, they must solve the board.
    ///
    /// # Errors
    ///
    /// At the first move that is not allowed, or at a cell that the moves leave unsolved.
    fn check_moves(&self, _board: &Grid, _moves: &[Cell]) -> Result<(), BoardError> {
        Ok(())
    }

    /// Reads a list of `size` items, right or wrong, and draws it on the board with its faults.
    fn draw_list(&self, _board: &Grid, _size: u64, _answer: &mut Words, _picture: &mut Picture) {}

    /// The puzzle as a contest problem, if it can be packaged for a judge.
    fn problem(&self) -> Option<&'static Problem> {
        None
    }

    /// The judge's limits, if the puzzle has a judge.
    fn limits(&self) -> Option<&'static Limits> {
        None
    }

    /// The patterns that boards can be generated from, besides [`Family::RANDOM`].
    fn families(&self) -> &'static [Family] {
        &[]
    }

    /// Makes a generated board keep the judge's guarantees.
    fn conform(&self, _board: &mut Grid) {}

    /// The files of a full test set.
    fn suite(&self, _seed: u64) -> Vec<Test> {
        Vec::new()
    }
}

impl fmt::Debug for dyn Puzzle + '_ {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Puzzle").field(&self.name()).finish()
    }
}

/// A solver that keeps its buffers from case to case. The other methods follow a successful
/// [`solve`](Self::solve) of the same board.
pub trait Solve: Send {
    /// Solves a board.
    ///
    /// # Errors
    ///
    /// If the board has no solution.
    fn solve(&mut self, board: &Grid) -> Result<Counts, BoardError>;

    /// Appends the answer in the judge's format.
    fn write_answer(&self, out: &mut Vec<u8>);

    /// Hands over an answer that is too long to be worth holding as text, in place of
    /// [`write_answer`](Self::write_answer). The solver may then forget the board.
    fn take_long_answer(&mut self) -> Option<Box<dyn LongAnswer>> {
        None
    }

    /// Appends the moves behind the answer, if the answer does not list them itself.
    fn write_moves(&mut self, _board: &Grid, _out: &mut Vec<u8>) {}

    /// Proves the answer from the board.
    ///
    /// # Errors
    ///
    /// If the proof fails, or the puzzle has none.
    fn certify(&mut self, _board: &Grid) -> Result<(), Box<dyn Error + Send + Sync>> {
        Err("this puzzle has no certificates".into())
    }

    /// Draws the part of the board that `picture` covers, with its solution.
    fn draw(&mut self, _board: &Grid, _picture: &mut Picture) {}
}

/// An answer that is turned into text a piece at a time, while the piece before is being written.
pub trait LongAnswer: Send + Sync {
    /// The number of pieces.
    fn pieces(&self) -> usize;

    /// Appends a piece. In order, they make what [`Solve::write_answer`] would append.
    fn write_piece(&self, piece: usize, out: &mut Vec<u8>);
}

/// The numbers that describe a solved case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// The number that the judge asks for.
    pub answer: usize,
    /// The vertices of the graph that the board reduces to.
    pub vertices: usize,
    /// The size of a maximum matching in that graph.
    pub matching: usize,
}

/// Why a well-formed board cannot be used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BoardError {
    /// The cell at fault.
    pub cell: Cell,
    /// The cause, as a phrase.
    pub cause: String,
}

impl std::error::Error for BoardError {}

impl fmt::Display for BoardError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cause.fmt(f)
    }
}

impl BoardError {
    /// The same error, placed in the board's file.
    pub fn placed(self, origin: Origin) -> Fault {
        Fault::at(origin.place(self.cell), self.cause)
    }
}

/// The alphabets of some puzzles, in the same order, for a [`Reader`](crate::format::Reader).
pub fn alphabets(puzzles: &[&dyn Puzzle]) -> Vec<Symbols> {
    puzzles.iter().map(|puzzle| puzzle.symbols()).collect()
}
