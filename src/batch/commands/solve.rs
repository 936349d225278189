//! Solving a dataset into an output folder, or one stream into another.

use std::io::{Read, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Instant, SystemTime};

use super::repeat::Samples;
use super::store::{Store, Targets};
use crate::batch::cases::{Batch, Cases, Delivery, Extras, Route, Text};
use crate::batch::dataset::names;
use crate::batch::output::folder::{Contents, Folder};
use crate::batch::output::table::Table;
use crate::batch::{Control, Dataset, Entry, Error, Failure, Observer, RunFile, RunRecord, pipeline};
use crate::format::Fault;
use crate::puzzle::Puzzle;

/// How to [`solve`] a dataset.
#[derive(Clone, Debug)]
pub struct SolveOptions {
    /// The folder for the tables, the run record and, unless `in_place` is set, the answers.
    pub output: PathBuf,
    /// Write each answer beside its input.
    pub in_place: bool,
    /// Outside gridmatch's own folders, replace an answer that is wrong.
    pub overwrite: bool,
    /// Prove every answer.
    pub certify: bool,
    /// Also write the moves, for puzzles whose answers leave them out.
    pub moves: bool,
    /// Fill in the times in `results.csv`.
    pub timings: bool,
    /// Time each case this often after a warm-up, and report the median.
    pub repeat: Option<NonZero<usize>>,
    /// The command line, for the run record.
    pub arguments: Vec<String>,
}

impl SolveOptions {
    /// The defaults, with this output folder.
    pub fn new(output: impl Into<PathBuf>) -> Self {
        Self {
            output: output.into(),
            in_place: false,
            overwrite: false,
            certify: false,
            moves: false,
            timings: true,
            repeat: None,
            arguments: Vec::new(),
        }
    }
}

/// What [`solve`] would do with a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Plan {
    /// Solve it, and write the answer to this path.
    Solve(String),
    /// Report this fault.
    Fail(Fault),
    /// Leave it to another shard.
    Leave,
    /// Nothing, for the entry's own reason.
    Skip,
}

/// Every file that was found, and what [`solve`] would do with it. Writes nothing.
pub fn plan<'a>(dataset: &'a Dataset, options: &SolveOptions) -> impl Iterator<Item = (&'a Entry, Plan)> {
    let targets = Targets::new(dataset, options);
    let mut ours = dataset.inputs().peekable();
    dataset.entries().iter().map(move |entry| {
        let plan = match ours.next_if(|&input| std::ptr::eq(input, entry)).map(|input| targets.answer(input)) {
            Some(Ok(path)) => Plan::Solve(names::display(&path)),
            Some(Err(fault)) => Plan::Fail(fault),
            None if entry.is_input() => Plan::Leave,
            None => Plan::Skip,
        };
        (entry, plan)
    })
}

/// Solves every input, and writes the answers, `results.csv` and `run.json`. See the [module](crate::batch)
/// for an example.
///
/// A bad input fails alone, and is counted in the record. An error means that the run could not be done.
pub fn solve(
    dataset: &Dataset,
    options: &SolveOptions,
    control: &Control,
    observe: &mut Observer,
) -> Result<RunRecord, Error> {
    let (start, clock) = (SystemTime::now(), Instant::now());
    if let Some(pipe) = dataset.inputs().find(|input| options.repeat.is_some() && input.is_special()) {
        return Err(Error::Settings(format!("--repeat cannot read {} again; save it to a file", pipe.name())));
    }
    let folder = Arc::new(Folder::claim(&options.output, Contents::Answers, Some(dataset))?);
    let mut record = RunRecord::new(&options.arguments, control.thread_count(), start);
    (record.repeat, record.shard) = (options.repeat.map(NonZero::get), dataset.selection().shard);
    record.totals.skipped = dataset.skipped();

    let files = &[RunFile::Results, RunFile::Record, RunFile::Samples][..2 + usize::from(options.repeat.is_some())];
    folder.check_run_files(files)?;
    // If the process is killed, this record is what tells so.
    record.save(&folder)?;
    folder.remove_other_run_files(files);

    let result = solve_into(&folder, dataset, options, control, &mut record, observe);
    record.wall_ns = clock.elapsed().as_nanos() as u64;
    let saved = record.save(&folder);
    folder.close(record.completed);
    result.and(saved).map(|()| record)
}

fn solve_into(
    folder: &Arc<Folder>,
    dataset: &Dataset,
    options: &SolveOptions,
    control: &Control,
    record: &mut RunRecord,
    observe: &mut Observer,
) -> Result<(), Error> {
    let mut results = Table::new(folder, RunFile::Results)?;
    let mut samples = options.repeat.map(|repeat| Samples::new(folder, repeat, dataset.inputs().len())).transpose()?;
    let work = Cases {
        route: Store::new(folder, dataset, options, control),
        puzzles: dataset.selection().puzzles.clone(),
        extras: Extras { answers: true, moves: options.moves, proofs: options.certify },
    };
    let status = if options.certify { "certified" } else { "ok" };
    let completed = pipeline::run(work, control, &mut |portion| {
        if samples.as_mut().map_or(Ok(true), |samples| samples.take(portion))? {
            record.totals.add(portion);
            observe(portion);
            results.add_results(portion, status, options.timings)?;
        }
        Ok(())
    });
    let published = results.publish(folder).and(samples.map_or(Ok(()), |samples| samples.publish(folder)));
    record.completed = completed.and_then(|completed| published.map(|()| completed))?;
    Ok(())
}

/// Solves one input, and writes only the judge's answer. Returns the fault if the input has one; the
/// answers of the cases before it have then been written. With `certify`, every answer is proved.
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
pub fn solve_stream(
    input: impl Read + Send + 'static,
    output: impl Write + Send + 'static,
    puzzles: &[&'static dyn Puzzle],
    certify: bool,
    control: &Control,
) -> Result<Result<(), Fault>, Error> {
    let route = Stream(Mutex::new(Some((Box::new(input), Box::new(Print(output))))));
    let extras = Extras { answers: true, moves: false, proofs: certify };
    let mut verdict = Err(Fault::new("the run was stopped"));
    pipeline::run_eagerly(Cases { route, puzzles: puzzles.to_vec(), extras }, control, &mut |portion| {
        if let Some(end) = &portion.end {
            verdict = end.as_ref().map_err(|failure| failure.fault.clone()).copied();
        }
        Ok(())
    })?;
    Ok(verdict)
}

struct Stream(Mutex<Option<(Text, Box<dyn Delivery>)>>);

impl Route for Stream {
    fn files(&self) -> usize {
        1
    }

    fn name(&self, _: usize) -> String {
        "-".into()
    }

    fn open(&self, _: usize) -> Result<(Text, Box<dyn Delivery>), Failure> {
        Ok(self.0.lock().unwrap_or_else(PoisonError::into_inner).take().expect("a file is opened once"))
    }
}

pub(super) struct Print<W>(pub(super) W);

impl<W: Write> Print<W> {
    /// A stream has no other file to go on with, so any error ends the run.
    pub(super) fn print(&mut self, text: &[u8]) -> Result<(), Failure> {
        let printed = self.0.write_all(text).and_then(|()| self.0.flush());
        printed.map_err(|cause| Failure::fatal(Error::output(Path::new("the output"))(cause)))
    }
}

impl<W: Write + Send> Delivery for Print<W> {
    fn accept(&mut self, _: &dyn Puzzle, batch: &Batch) -> Result<(), Failure> {
        self.print(&batch.answers)
    }

    fn complete(&mut self) -> Result<(), Failure> {
        Ok(())
    }
}
