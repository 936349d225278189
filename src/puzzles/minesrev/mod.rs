//! MINESREV, "Minesweeper Reversed" (CodeChef, June 2011): close every cell in the fewest clicks.
//!
//! Each mine costs a click, and so does each number that touches no blank. Each blank region costs
//! one too, but a number between two regions closes both. So the regions are a graph's vertices, those
//! numbers are its edges, and each edge of a maximum matching saves a click.

mod certify;
mod draw;
mod generate;
mod play;
mod problem;
mod regions;
mod solve;

pub use certify::{Proof, ProofChecker, ProofError};
pub use solve::{Solution, Solver};

use crate::format::decimal;
use crate::grid::{Grid, Symbols};
use crate::puzzle::{BoardError, Counts, Family, Limits, Picture, Problem, Puzzle, Solve, Test};
use crate::threads;

/// The puzzle. On its [`Grid`], a set cell is a mine.
#[derive(Clone, Copy, Debug)]
pub struct Minesrev;

impl Puzzle for Minesrev {
    fn name(&self) -> &'static str {
        "minesrev"
    }

    fn symbols(&self) -> Symbols {
        Symbols { clear: b'.', set: b'*' }
    }

    fn solver(&self) -> Box<dyn Solve> {
        Box::<Workspace>::default()
    }

    fn check_moves(&self, board: &Grid, moves: &[crate::grid::Cell]) -> Result<(), BoardError> {
        play::play(board, moves)
    }

    fn memory_needed(&self, board: &Grid, certify: bool) -> usize {
        Solver::memory_needed(board, certify)
    }

    fn problem(&self) -> Option<&'static Problem> {
        Some(&problem::PROBLEM)
    }

    fn limits(&self) -> Option<&'static Limits> {
        Some(&Limits { cases: Some(50), side: 1..=50, guarantees: |_| Ok(()), subtasks: &[] })
    }

    fn families(&self) -> &'static [Family] {
        generate::FAMILIES
    }

    fn suite(&self, seed: u64) -> Vec<Test> {
        generate::suite(seed)
    }
}

#[derive(Default)]
struct Workspace {
    solver: Solver,
    answer: usize,
    checker: ProofChecker,
}

impl Solve for Workspace {
    fn solve(&mut self, board: &Grid) -> Result<Counts, BoardError> {
        let solution = self.solver.solve(board);
        self.answer = solution.answer();
        Ok(Counts { answer: self.answer, vertices: solution.regions(), matching: solution.pairs() })
    }

    fn write_answer(&self, out: &mut Vec<u8>) {
        decimal::push(out, self.answer as u64, b'\n');
    }

    fn write_moves(&mut self, board: &Grid, out: &mut Vec<u8>) {
        self.write_answer(out);
        decimal::push_cells(out, [&self.solver.solution(board).clicks()], 0..board.words().len(), [b"\n"]);
    }

    fn certify(&mut self, board: &Grid) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
        if board.rows() * board.cols() > threads::SMALL {
            // The search, the proof and the checker then take turns in memory.
            self.solver.shrink();
            return Ok(self.solver.solution(board).certify()?);
        }
        Ok(self.checker.check(board, self.answer, &self.solver.solution(board).proof())?)
    }

    fn draw(&mut self, board: &Grid, picture: &mut Picture) {
        draw::draw(self.solver.solution(board), board, picture);
    }
}
