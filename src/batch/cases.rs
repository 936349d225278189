//! The work of reading and solving boards, for every command that needs their answers.

use std::time::{Duration, Instant};

use super::pipeline::Work;
use super::{Case, Failure, Portion, Text, Times};
use crate::format::{Fault, Origin, Reader};
use crate::grid::Grid;
use crate::puzzle::{self, Family, LongAnswer, Puzzle, Recipe, Solve};
use crate::threads;

/// A batch ends at this much text, or this many cases: enough to make the hand-over cheap.
const BATCH_BYTES: u64 = 1 << 19;
const BATCH_CASES: usize = 2048;
/// After a board of more cells, or a batch that holds more bytes, the memory is given back.
const GIANT: usize = 1 << 23;

/// Where the cases come from, and where their answers go.
pub(super) trait Route: Send + Sync + 'static {
    fn files(&self) -> usize;

    fn name(&self, file: usize) -> String;

    fn open(&self, file: usize) -> Result<(Text, Box<dyn Delivery>), Failure>;

    /// Which repeat of the dataset a file belongs to, if the run is repeated.
    fn pass(&self, _file: usize) -> Option<usize> {
        None
    }
}

/// Takes one file's solved batches, in order.
pub(super) trait Delivery: Send {
    /// Takes all of a batch but its answers.
    fn accept(&mut self, _puzzle: &dyn Puzzle, _batch: &Batch) -> Result<(), Failure> {
        Ok(())
    }

    /// Takes the next text of the answer.
    fn write(&mut self, _answers: &[u8]) -> Result<(), Failure> {
        Ok(())
    }

    /// The whole file was solved.
    fn complete(&mut self) -> Result<(), Failure>;

    /// The input has a fault, so it has no answer.
    fn abandon(&mut self) {}
}

/// What is done with each case, besides solving it.
#[derive(Clone, Copy, Default)]
pub(super) struct Extras {
    pub(super) answers: bool,
    pub(super) moves: bool,
    pub(super) proofs: bool,
}

pub(super) struct Cases<R> {
    pub(super) route: R,
    pub(super) puzzles: Vec<&'static dyn Puzzle>,
    pub(super) extras: Extras,
}

pub(super) struct Source {
    reader: Reader<Text>,
    cases: u64,
    pass: Option<usize>,
}

#[derive(Default)]
pub(super) struct Batch {
    /// One for each of `cases`, and then spare ones.
    pub(super) boards: Vec<Grid>,
    pub(super) cases: Vec<Case>,
    pub(super) moves: Vec<u8>,
    answers: Vec<u8>,
    /// The last case's answer, if it is not in `answers`.
    long_answer: Option<Box<dyn LongAnswer>>,
    /// Where its next piece is made while `answers` is written.
    next_piece: Vec<u8>,
    origins: Vec<Origin>,
    puzzle: Option<usize>,
    pass: Option<usize>,
    bytes: u64,
    end: Option<Result<(), Failure>>,
}

impl Batch {
    fn most_cells(&self) -> usize {
        self.cases.iter().map(|case| case.rows as usize * case.cols as usize).max().unwrap_or(0)
    }

    fn write_answers(&mut self, delivery: &mut dyn Delivery) -> Result<(), Failure> {
        if let Some(answer) = self.long_answer.take() {
            let cells = self.most_cells();
            for piece in 0..answer.pieces() {
                let render = || {
                    let start = Instant::now();
                    self.next_piece.clear();
                    answer.write_piece(piece, &mut self.next_piece);
                    nanos(start.elapsed())
                };
                let (written, render_ns) = threads::join(cells, || delivery.write(&self.answers), render);
                written?;
                std::mem::swap(&mut self.answers, &mut self.next_piece);
                self.cases.last_mut().into_iter().for_each(|case| case.times.write_ns += render_ns);
            }
        }
        delivery.write(&self.answers)
    }
}

/// One thread's solver for a puzzle.
#[derive(Default)]
pub(super) struct Slot {
    solver: Option<Box<dyn Solve>>,
    pass: Option<usize>,
}

/// Times consecutive stages with one reading of the clock for each.
struct Stopwatch(Instant);

impl Stopwatch {
    fn lap(&mut self) -> Duration {
        let start = std::mem::replace(&mut self.0, Instant::now());
        self.0 - start
    }
}

fn nanos(time: Duration) -> u64 {
    time.as_nanos() as u64
}

impl<R: Route> Work for Cases<R> {
    type Source = Source;
    type Sink = Box<dyn Delivery>;
    type Batch = Batch;
    type Tools = Vec<Slot>;

    fn files(&self) -> usize {
        self.route.files()
    }

    fn name(&self, file: usize) -> String {
        self.route.name(file)
    }

    fn open(&self, file: usize) -> Result<(Source, Self::Sink), Failure> {
        let (text, delivery) = self.route.open(file)?;
        let reader = Reader::new(text, puzzle::alphabets(&self.puzzles));
        Ok((Source { reader, cases: 0, pass: self.route.pass(file) }, delivery))
    }

    fn read(&self, Source { reader, cases, pass }: &mut Source, batch: &mut Batch) -> bool {
        batch.origins.clear();
        let start = reader.offset();
        let mut watch = Stopwatch(Instant::now());
        while batch.end.is_none() && batch.cases.len() < BATCH_CASES && reader.offset() - start < BATCH_BYTES {
            if batch.boards.len() == batch.cases.len() {
                batch.boards.push(Grid::default());
            }
            let board = &mut batch.boards[batch.cases.len()];
            match reader.read(board) {
                Ok(Some(origin)) => {
                    *cases += 1;
                    let parse_ns = nanos(watch.lap().saturating_sub(reader.take_waited()));
                    let (rows, cols) = (board.rows() as u32, board.cols() as u32);
                    let times = Times { parse_ns, ..Times::default() };
                    batch.cases.push(Case { number: *cases, rows, cols, times, ..Case::default() });
                    batch.origins.push(origin);
                    batch.end = reader.is_finished().then_some(Ok(()));
                }
                Ok(None) => batch.end = Some(Ok(())),
                Err(fault) => batch.end = Some(Err(Failure::in_case(*cases + 1, fault))),
            }
        }
        (batch.puzzle, batch.pass, batch.bytes) = (reader.alphabet(), *pass, reader.offset() - start);
        batch.end.is_none()
    }

    fn wants_threads(&self, batch: &Batch) -> bool {
        batch.most_cells() > threads::SMALL
    }

    fn process(&self, slots: &mut Vec<Slot>, batch: &mut Batch) {
        batch.answers.clear();
        batch.long_answer = None;
        batch.moves.clear();
        let Some(index) = batch.puzzle else { return };
        slots.resize_with(self.puzzles.len(), Slot::default);
        let (puzzle, slot) = (self.puzzles[index], &mut slots[index]);
        let solver = slot.solver.get_or_insert_with(|| puzzle.solver());
        if std::mem::replace(&mut slot.pass, batch.pass) != batch.pass {
            solve_decoys(puzzle, &mut **solver, batch.pass.unwrap_or(0) as u64);
        }
        if let Err((solved, fault)) = self.solve_batch(&mut **solver, batch) {
            batch.end = Some(Err(Failure::in_case(batch.cases[solved].number, fault)));
            batch.cases.truncate(solved);
        }
        if batch.boards.iter().any(|board| board.rows() * board.cols() > GIANT) {
            slot.solver = None;
        }
    }

    fn commit(&self, delivery: &mut Self::Sink, batch: &mut Batch) -> Portion {
        let puzzle = batch.puzzle.map(|index| self.puzzles[index]);
        let accepted = puzzle.map_or(Ok(()), |puzzle| {
            delivery.accept(puzzle, batch)?;
            batch.write_answers(&mut **delivery)
        });
        let end = match accepted.err().map(Err).or(batch.end.take()) {
            Some(Ok(())) => Some(delivery.complete()),
            Some(Err(failure)) => {
                delivery.abandon();
                Some(Err(failure))
            }
            None => None,
        };
        let (cases, puzzle) = (batch.cases.clone(), puzzle.map(Puzzle::name));
        let portion = Portion { puzzle, cases, bytes: batch.bytes, end, ..Portion::default() };
        let boards: usize = batch.boards.iter().map(Grid::capacity).sum();
        if 8 * boards > GIANT || batch.answers.capacity() + batch.moves.capacity() > GIANT {
            *batch = Batch::default();
        }
        batch.cases.clear();
        batch.end = None;
        portion
    }
}

impl<R> Cases<R> {
    /// On a fault, says how many cases came before it.
    fn solve_batch(&self, solver: &mut dyn Solve, batch: &mut Batch) -> Result<(), (usize, Fault)> {
        // Long answers are rendered in turn, as they are written. For any but a file's last, that would hold up the next.
        let last_in_file = batch.end.is_some().then(|| batch.cases.len().wrapping_sub(1));
        let mut watch = Stopwatch(Instant::now());
        for (index, (case, board)) in batch.cases.iter_mut().zip(&batch.boards).enumerate() {
            case.counts = solver.solve(board).map_err(|error| (index, error.placed(batch.origins[index])))?;
            case.times.solve_ns = nanos(watch.lap());
            if self.extras.proofs {
                let failed = |why| (index, Fault::new(format!("the answer fails its proof, which is a bug: {why}")));
                solver.certify(board).map_err(failed)?;
                watch.lap();
            }
            if self.extras.answers {
                if self.extras.moves {
                    solver.write_moves(board, &mut batch.moves);
                }
                if Some(index) == last_in_file {
                    batch.long_answer = solver.take_long_answer();
                }
                if batch.long_answer.is_none() {
                    solver.write_answer(&mut batch.answers);
                }
                case.times.write_ns = nanos(watch.lap());
            }
        }
        Ok(())
    }
}

/// A processor learns the branches of a board that it has just solved, which would flatter a repeat.
/// Solving other boards first makes it forget, as the rest of a large dataset would.
fn solve_decoys(puzzle: &dyn Puzzle, solver: &mut dyn Solve, seed: u64) {
    for index in 0..48 {
        let recipe = Recipe { density: 0.05 + (index % 8) as f64 / 40.0, ..Recipe::new(Family::RANDOM, 200, 200) };
        let _ = solver.solve(&recipe.board(puzzle, seed, index));
    }
}
