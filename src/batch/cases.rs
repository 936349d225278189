//! Solving a batch of cases, for every command that needs their answers.

use super::memory::Budget;
use crate::clock::Stopwatch;
use crate::format::Fault;
use crate::input::{Chunk, Format, Item, Source, Syntax, jsonl};
use crate::pipeline::Stop;
use crate::puzzle::{LongAnswer, Puzzle, Recipe, Solve};
use crate::results::{Case, Failure, Portion, Times};
use crate::threads;

/// After a board of more cells, or a batch that holds more bytes, the memory is given back.
const GIANT: usize = 1 << 23;

/// What is done with each case, besides solving it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Extras {
    pub(crate) answers: bool,
    pub(crate) moves: bool,
    pub(crate) proofs: bool,
}

/// Some cases of one file, and what solving them gave.
#[derive(Default)]
pub(super) struct Batch {
    pub(super) chunk: Chunk,
    pub(super) portion: Portion,
    /// The fault that ends the file here.
    fault: Option<Failure>,
    answers: Vec<u8>,
    pub(super) moves: Vec<u8>,
    /// The last case's answer, if it is not in `answers`.
    long_answer: Option<Box<dyn LongAnswer>>,
    /// Holds one case's answer on its way into a record, or the long answer's next piece.
    scratch: Vec<u8>,
    /// For the command's own use.
    pub(super) rows: Vec<u8>,
}

impl Batch {
    pub(super) fn read(&mut self, source: &mut Source) -> bool {
        source.take(&mut self.chunk)
    }

    fn most_cells(&self) -> usize {
        self.chunk.items().iter().map(|item| item.board.rows() * item.board.cols()).max().unwrap_or(0)
    }

    pub(super) fn wants_threads(&self) -> bool {
        self.most_cells() > threads::SMALL
    }

    /// Whether [`write_answers`](Self::write_answers) will still add to a case's time.
    pub(super) fn has_long_answer(&self) -> bool {
        self.long_answer.is_some()
    }

    /// Each case that was read before any fault ended the file, with its result if it has one.
    pub(super) fn results(&self) -> impl Iterator<Item = (&Item, Option<&Case>)> {
        let (end, mut cases) = (self.fault.as_ref().and_then(|it| it.case), self.portion.cases.iter().peekable());
        let items = self.chunk.items().iter().take_while(move |item| Some(item.number) != end);
        items.map(move |item| (item, cases.next_if(|case| case.number == item.number)))
    }

    pub(super) fn write_answers(
        &mut self,
        mut write: impl FnMut(&[u8]) -> Result<(), Failure> + Send,
    ) -> Result<(), Failure> {
        if let Some(answer) = self.long_answer.take() {
            let cells = self.most_cells();
            for piece in 0..answer.pieces() {
                let render = || {
                    let mut watch = Stopwatch::start();
                    self.scratch.clear();
                    answer.write_piece(piece, &mut self.scratch);
                    watch.lap()
                };
                let (written, render_ns) = threads::join(cells, || write(&self.answers), render);
                written?;
                std::mem::swap(&mut self.answers, &mut self.scratch);
                self.portion.cases.last_mut().into_iter().for_each(|case| case.times.write_ns += render_ns);
            }
        }
        write(&self.answers)
    }

    /// How the file ends, if it ends here.
    pub(super) fn take_end(&mut self) -> Option<Result<(), Failure>> {
        self.fault.take().map(Err).or(self.chunk.end.take().map(|_| Ok(())))
    }

    /// Hands over the results, with the file's `end` if it has come, and makes the batch ready for other cases.
    pub(super) fn finish(&mut self, end: Option<Result<(), Failure>>) -> Portion {
        let mut portion = std::mem::take(&mut self.portion);
        portion.is_last = end.is_some();
        if let Some(Err(mut failure)) = end {
            failure.puzzle = failure.puzzle.or(portion.cases.last().map(|case| case.puzzle));
            portion.failures.push(failure);
        }
        if self.most_cells() > GIANT || self.chunk.capacity() + self.answers.capacity() + self.moves.capacity() > GIANT
        {
            *self = Self::default();
        }
        portion
    }
}

/// One thread's solvers, one for each puzzle.
#[derive(Default)]
pub(super) struct Solvers {
    slots: Vec<Option<Box<dyn Solve>>>,
    /// The pass of a repeated run that they last worked on.
    pass: usize,
}

impl Solvers {
    fn of(&mut self, syntax: &Syntax, puzzle: usize) -> &mut dyn Solve {
        if self.slots.is_empty() {
            self.slots.resize_with(syntax.puzzles().len(), || None);
        }
        &mut **self.slots[puzzle].get_or_insert_with(|| syntax.puzzles()[puzzle].solver())
    }

    /// Returns whether there was anything to give back.
    fn release(&mut self) -> bool {
        std::mem::take(&mut self.slots).iter().any(Option::is_some)
    }

    /// A processor learns the branches of a board that it has just solved, which would flatter a repeat.
    /// Solving other boards first makes it forget, as the rest of a large dataset would.
    pub(super) fn begin_pass(&mut self, syntax: &Syntax, pass: usize) {
        if std::mem::replace(&mut self.pass, pass) == pass {
            return;
        }
        for puzzle in (0..self.slots.len()).filter(|&puzzle| self.slots[puzzle].is_some()).collect::<Vec<_>>() {
            for index in 0..48 {
                let recipe = Recipe::random(200, 200, 0.05 + (index % 8) as f64 / 40.0);
                let _ = self.of(syntax, puzzle).solve(&recipe.board(syntax.puzzles()[puzzle], pass as u64, index));
            }
        }
    }
}

/// How a run solves its cases.
pub(super) struct Solving {
    pub(super) syntax: Syntax,
    extras: Extras,
    memory: Budget,
}

impl Solving {
    pub(super) fn new(syntax: &Syntax, extras: Extras) -> Self {
        Self { syntax: syntax.clone(), extras, memory: Budget::default() }
    }

    /// Parses a batch that has been read, solves its cases and renders their answers.
    pub(super) fn solve(&self, file: String, format: Format, solvers: &mut Solvers, batch: &mut Batch, stop: &Stop) {
        batch.chunk.parse();
        let mut chunk = std::mem::take(&mut batch.chunk);
        batch.answers.clear();
        batch.moves.clear();
        (batch.long_answer, batch.fault) = (None, None);
        batch.portion =
            Portion { file, cases: Vec::with_capacity(chunk.items().len()), bytes: chunk.bytes, ..Portion::default() };

        let mut watch = Stopwatch::start();
        for (index, item) in chunk.items().iter().enumerate().take_while(|_| !stop.is_requested()) {
            // A long answer is rendered as it is written. For any but a file's last, that would hold up the next.
            let may_be_long = index + 1 == chunk.items().len() && chunk.end.is_some();
            let Err(fault) = self.solve_case(item, (format, may_be_long), solvers, batch, &mut watch, stop) else {
                continue;
            };
            let mut failure = Failure::in_case(item.number, fault);
            (failure.id, failure.puzzle) = (item.id().into(), item.fault.is_none().then(|| self.puzzle(item).name()));
            if format == Format::Text {
                batch.fault = Some(failure);
                break;
            } else if self.extras.answers {
                jsonl::write_error(&mut batch.answers, item, &failure.fault);
            }
            batch.portion.failures.push(failure);
            watch.lap();
        }
        if let Some(Err(fault)) = chunk.end.take_if(|end| end.is_err() && batch.fault.is_none()) {
            let mut failure = Failure::in_case(chunk.next_case, fault);
            failure.puzzle = chunk.puzzle.map(|puzzle| self.syntax.puzzles()[puzzle].name());
            batch.fault = Some(failure);
        }
        batch.chunk = chunk;
    }

    pub(super) fn puzzle(&self, item: &Item) -> &'static dyn Puzzle {
        self.syntax.puzzles()[item.puzzle]
    }

    #[inline]
    fn solve_case(
        &self,
        item: &Item,
        (format, may_be_long): (Format, bool),
        solvers: &mut Solvers,
        batch: &mut Batch,
        watch: &mut Stopwatch,
        stop: &Stop,
    ) -> Result<(), Fault> {
        item.fault.clone().map_or(Ok(()), Err)?;
        let (puzzle, board, Extras { answers, moves, proofs }) = (self.puzzle(item), &item.board, self.extras);
        let permit = self.memory.admit((puzzle, board, proofs), stop, || solvers.release())?;
        if permit.is_some() {
            watch.lap();
        }
        let solver = solvers.of(&self.syntax, item.puzzle);
        let counts = solver.solve(board).map_err(|error| item.place(error))?;
        let mut times = Times { parse_ns: item.parse_ns, solve_ns: watch.lap(), write_ns: 0 };
        if proofs {
            let failed = |why| Fault::new(format!("the answer fails its proof, which is a bug: {why}"));
            solver.certify(board).map_err(failed)?;
            watch.lap();
        }
        if answers {
            if moves {
                solver.write_moves(board, &mut batch.moves);
            }
            if format == Format::JsonLines {
                batch.scratch.clear();
                solver.write_answer(&mut batch.scratch);
                jsonl::write_answer(&mut batch.answers, item, puzzle, proofs, &batch.scratch, &batch.moves);
                batch.moves.clear();
            } else {
                batch.long_answer = may_be_long.then(|| solver.take_long_answer()).flatten();
                if batch.long_answer.is_none() {
                    solver.write_answer(&mut batch.answers);
                }
            }
            times.write_ns = watch.lap();
        }
        if board.rows() * board.cols() > GIANT {
            solvers.release();
        }

        let Portion { cases, ids, .. } = &mut batch.portion;
        if !item.id().is_empty() {
            ids.resize(cases.len(), Box::default());
            ids.push(item.id().into());
        }
        let (rows, cols, set_cells) = (board.rows() as u32, board.cols() as u32, board.count() as u32);
        cases.push(Case { number: item.number, puzzle: puzzle.name(), rows, cols, set_cells, counts, times });
        Ok(())
    }
}
