//! Solving a dataset into an output folder.

use std::num::NonZero;
use std::sync::Arc;
use std::time::{Instant, SystemTime};

use super::options::SolveOptions;
use super::repeat::Samples;
use super::store::Store;
use super::targets::Targets;
use crate::batch::cases::{Cases, Extras};
use crate::batch::dataset::names;
use crate::batch::output::folder::Folder;
use crate::batch::output::table::Table;
use crate::batch::{Control, Dataset, Entry, Error, Observer, RunFile, RunRecord, pipeline};
use crate::format::Fault;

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
    let folder = Arc::new(Folder::claim(&options.output, names::ANSWERS_MARKER, Some(dataset))?);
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
