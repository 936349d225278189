//! Solving one stream into another.

use std::io::{Read, Write};
use std::path::Path;
use std::sync::Mutex;

pub(crate) use super::cases::Extras;
use super::cases::{Batch, Solvers, Solving};
use crate::error::Error;
use crate::format::Fault;
use crate::input::{Bytes, Format, Source, Syntax};
use crate::pipeline::{self, Control, Opened, Stop, Work};
use crate::puzzle::Puzzle;
use crate::results::{Failure, Observer, Portion};
use crate::threads::lock;

/// A file of more bytes than this is read by all threads from its start.
const SMALL_FILE: u64 = 1 << 18;

/// Solves one input, and writes only the judge's answer. Each case is answered as soon as it has been read. With
/// `certify`, every answer is proved.
///
/// ```
/// use std::io::{Read, pipe};
///
/// let (mut answer, writer) = pipe()?;
/// let input = &b"2 3\n111\n100\n"[..];
/// let solved = gridmatch::batch::solve_stream(input, writer, gridmatch::puzzles::ALL, false, &Default::default())?;
/// assert_eq!(solved, Ok(()));
///
/// let mut text = [0; 12];
/// answer.read_exact(&mut text)?;
/// assert_eq!(&text, b"1\n2 1 DESNO\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// The outer error means that the output cannot be written. The inner one is the input's fault; the answers of the
/// cases before it have then been written.
pub fn solve_stream(
    input: impl Read + Send + 'static,
    output: impl Write + Send + 'static,
    puzzles: &[&'static dyn Puzzle],
    certify: bool,
    control: &Control,
) -> Result<Result<(), Fault>, Error> {
    let (extras, mut verdict) =
        (Extras { answers: true, moves: false, proofs: certify }, Err(Fault::new("the run was stopped")));
    let input = (Bytes::Pipe(Box::new(input)), Format::Text);
    answer(input, Box::new(output), &Syntax::new(puzzles), extras, control, &mut |portion| {
        if portion.is_last {
            verdict = portion.failure().map_or(Ok(()), |failure| Err(failure.fault.clone()));
        }
    })?;
    Ok(verdict)
}

pub(crate) fn answer(
    (input, format): (Bytes, Format),
    output: Output,
    syntax: &Syntax,
    extras: Extras,
    control: &Control,
    observe: &mut Observer,
) -> Result<(), Error> {
    let is_large = matches!(input, Bytes::File { len, .. } if len > SMALL_FILE);
    let (work, job) = (Stream { solving: Solving::new(syntax, extras), format }, Mutex::new(Some((input, output))));
    let mut collect = |portions: Vec<Portion>| {
        portions.into_iter().try_for_each(|mut portion| portion.take_fatal().map(|()| observe(&portion)))
    };
    let run = match is_large {
        true => pipeline::run(work, std::iter::once(job), control, &mut collect),
        false => pipeline::run_one(work, job, control, &mut collect),
    };
    run.map(drop)
}

pub(super) type Output = Box<dyn Write + Send>;

/// A stream has no other file to go on with, so any error ends the run.
pub(super) fn print(output: &mut Output, text: &[u8]) -> Result<(), Failure> {
    let printed = output.write_all(text).and_then(|()| output.flush());
    printed.map_err(|cause| Failure::fatal(Error::output(Path::new("the output"))(cause)))
}

struct Stream {
    solving: Solving,
    format: Format,
}

impl Work for Stream {
    type Job = Mutex<Option<(Bytes, Output)>>;
    type Source = Source;
    type Sink = Output;
    type Batch = Batch;
    type Tools = Solvers;
    type Output = Portion;

    fn open(&self, job: &Self::Job) -> Opened<Self> {
        let (input, output) = lock(job).take().expect("a job is opened once");
        Opened::Batches(Source::new(input, self.format, &self.solving.syntax), output)
    }

    fn read(&self, source: &mut Source, batch: &mut Batch) -> bool {
        batch.read(source)
    }

    fn wants_threads(&self, batch: &Batch) -> bool {
        batch.wants_threads()
    }

    fn process(&self, _: &Self::Job, solvers: &mut Solvers, batch: &mut Batch, stop: &Stop) {
        self.solving.solve(String::new(), self.format, solvers, batch, stop);
    }

    fn commit(&self, _: &Self::Job, output: &mut Output, batch: &mut Batch) -> (Portion, bool) {
        let end = batch.write_answers(|text| print(output, text)).err().map(Err).or(batch.take_end());
        let portion = batch.finish(end);
        let is_last = portion.is_last;
        (portion, is_last)
    }

    fn after_panic(&self, _: &Self::Job) -> Portion {
        Portion::ending(String::new(), Some(Failure::bug()))
    }

    fn weight(portion: &Portion) -> usize {
        portion.weight()
    }
}
