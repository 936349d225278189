//! Skandi (COCI 2019/20, round 6): fill a crossword by answering the fewest questions.
//!
//! Each empty cell lies on one across run and one down run, and either run's question fills it. So the
//! cells are the edges of a bipartite graph on the runs, and the answer is a minimum vertex cover.

mod certify;
mod check;
mod cover;
mod draw;
mod generate;
mod kernel;
mod memory;
mod plane;
mod problem;
mod solution;
mod solve;
mod spans;
mod trim;

pub use certify::{ProofError, check_proof};
pub use cover::Direction;
pub use solution::Solution;
pub use solve::Solver;

use crate::format::Words;
use crate::grid::{Grid, Symbols};
use crate::puzzle::{BoardError, Counts, Family, Limits, LongAnswer, Picture, Problem, Puzzle, Rejection, Solve, Test};

/// The puzzle. On its [`Grid`], a set cell is a filled one.
#[derive(Clone, Copy, Debug)]
pub struct Skandi;

impl Puzzle for Skandi {
    fn name(&self) -> &'static str {
        "skandi"
    }

    fn symbols(&self) -> Symbols {
        Symbols { clear: b'0', set: b'1' }
    }

    fn solver(&self) -> Box<dyn Solve> {
        Box::<Solver>::default()
    }

    fn memory_needed(&self, board: &Grid, certify: bool) -> usize {
        memory::memory_needed(board, certify)
    }

    fn has_list(&self) -> bool {
        true
    }

    fn check_list(&self, board: &Grid, size: usize, answer: &mut Words) -> Result<(), Rejection> {
        check::check_questions(board, size, answer)
    }

    fn draw_list(&self, board: &Grid, size: u64, answer: &mut Words, picture: &mut Picture) {
        draw::draw_list(board, size, answer, picture);
    }

    fn problem(&self) -> Option<&'static Problem> {
        Some(&problem::PROBLEM)
    }

    fn limits(&self) -> Option<&'static Limits> {
        Some(&check::LIMITS)
    }

    fn families(&self) -> &'static [Family] {
        generate::FAMILIES
    }

    fn conform(&self, board: &mut Grid) {
        generate::conform(board);
    }

    fn suite(&self, seed: u64) -> Vec<Test> {
        generate::suite(seed)
    }
}

impl Solve for Solver {
    fn solve(&mut self, board: &Grid) -> Result<Counts, BoardError> {
        let answer = Solver::solve(self, board)?.answer();
        Ok(Counts { answer, vertices: self.cover.all_questions, matching: answer })
    }

    fn write_answer(&self, out: &mut Vec<u8>) {
        self.cover.write(out);
    }

    fn take_long_answer(&mut self) -> Option<Box<dyn LongAnswer>> {
        (self.cover.pieces() > 1).then(|| Box::new(std::mem::take(&mut self.cover)) as _)
    }

    fn certify(&mut self, board: &Grid) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
        Ok(Solution { solver: self, board }.certify()?)
    }

    fn draw(&mut self, board: &Grid, picture: &mut Picture) {
        draw::draw(&self.cover, board, picture);
    }
}
