//! Solving a dataset into an output folder.
//!
//! The [`plan`] decides about each file, the [`work`] solves it, the [`store`] writes its answer, and the
//! [`recorder`] adds its rows to the table.

mod first_pass;
mod options;
mod orphans;
mod places;
mod plan;
mod recorder;
mod repeat;
mod store;
mod work;

use std::collections::HashSet;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Instant, SystemTime};

use first_pass::Pass;
pub use options::SolveOptions;
use plan::Plan;
pub(crate) use plan::{Change, Removal};
use recorder::Recorder;
use repeat::Passes;
use work::{Job, Outcome, Solve};

use super::cases::Solving;
use super::migration;
use crate::clock::Yardstick;
use crate::dataset::{Dataset, Entry, Reason, Shard};
use crate::error::Error;
use crate::output::{Files, FolderLock};
use crate::pipeline::{self, Collector, Control};
use crate::results::{Failure, Observer, RunFile, RunFiles, RunRecord};

/// Solves every input, and writes the answers, `results.csv` and `run.json`. See the [module](crate::batch)
/// for an example. A bad input fails alone, and is counted in the record.
///
/// # Errors
///
/// If the run cannot be done: there is no input, the options do not go together, the folder is in use or cannot be
/// written, or a file is in the way of the results.
pub fn solve(
    dataset: &Dataset,
    options: &SolveOptions,
    control: &Control,
    observe: &mut Observer,
) -> Result<RunRecord, Error> {
    solve_watched(dataset, options, control, Observers { at_once: &mut |_| {}, with_times: observe })
}

/// Each is shown every portion. They differ only in a repeated run, which has its times at its very end.
pub(crate) struct Observers<'a> {
    pub(crate) at_once: &'a mut Observer<'a>,
    pub(crate) with_times: &'a mut Observer<'a>,
}

pub(crate) fn solve_watched(
    dataset: &Dataset,
    options: &SolveOptions,
    control: &Control,
    observers: Observers,
) -> Result<RunRecord, Error> {
    let (start, clock, shard) = (SystemTime::now(), Instant::now(), dataset.selection().shard);
    options.check(dataset)?;
    let first = first_pass::begin(dataset, control)?;
    let _lock = FolderLock::take(&options.output, &Shard::suffix(shard))?;
    let (files, mut run_files, removals) = prepare(dataset, options, false)?;
    migration::index_table(&options.output, shard, &mut run_files)?;

    let mut record = RunRecord::new(&options.arguments, control.thread_count(), start);
    (record.repeat, record.shard) = (options.repeat.map(NonZero::get), shard);
    record.settings = Some(options.fingerprint(dataset.selection()));
    record.dataset = shard.map(|_| format!("{:016x}", dataset.identity()));
    run_files.begin(&files, &record, &removals)?;

    let plan = Arc::new(Plan::new(dataset, options, Arc::clone(&files), run_files.clone()));
    orphans::note_roots(&plan);
    let yardstick = Yardstick::start();
    let result = solve_and_publish(&plan, first, &mut run_files, control, &mut record, observers);
    record.totals.removed += removals.len() as u64;
    record.yardstick_ns = yardstick.mean_ns();
    record.wall_ns = clock.elapsed().as_nanos() as u64;
    let saved = run_files.save(&files, &record);
    files.close(record.completed);
    result.and(saved).map(|()| record)
}

/// Looks at the output folder. Also returns the files of earlier runs that must go.
fn prepare(
    dataset: &Dataset,
    options: &SolveOptions,
    is_dry: bool,
) -> Result<(Arc<Files>, RunFiles, Vec<PathBuf>), Error> {
    let (folder, shard) = (&options.output, dataset.selection().shard);
    let files = Arc::new(Files::new(&Shard::suffix(shard), is_dry));
    let run_files = RunFiles::find(folder, shard, &files.ledgers.listings.of(folder).names);
    let removals = run_files.plan(options.repeat.is_some(), options.overwrite)?;
    migration::take_over_answers(folder, &files, &run_files)?;
    Ok((files, run_files, removals))
}

/// Makes the `first` pass over the dataset, and then `repeats` more for the inputs' times alone.
fn run(
    plan: &Arc<Plan>,
    first: Pass,
    repeats: usize,
    control: &Control,
    collect: &mut Collector<Outcome>,
) -> Result<bool, Error> {
    let (dataset, progress) = (plan.dataset.clone(), control.progress.clone());
    let solving = Solving::new(&dataset.selection().syntax, plan.options.extras());
    let work = Solve { plan: Arc::clone(plan), solving, progress: progress.clone() };
    let later = (1..=repeats).flat_map(move |pass| dataset.stream(&progress).map(move |file| (pass, file)));
    let passes = first.map(|file| (0, file)).chain(later);
    // A tar's members are not known beforehand, so their answers' names are compared here, in the archive's order.
    let (plan, mut streamed) = (Arc::clone(plan), HashSet::new());
    let job = move |(pass, (place, entry)): (usize, (usize, Entry))| {
        let is_streamed = pass == 0 && entry.is_member() && plan.dataset.entries()[place].is_unopened();
        let has_answer = is_streamed && plan.options.answers && entry.reason.is_input_of_any_shard();
        let is_repeated = has_answer && !streamed.insert(plan.places.key(&entry)) && entry.reason.is_input();
        if plan.options.prune && entry.is_member() && entry.reason.is_answer() {
            // Under other settings it may have been an input, and a member that is not marked counts as gone.
            let place = plan.places.of(&plan.files, &entry);
            place.ledger.mark_input(&place.input);
        }
        (pass == 0 || entry.reason.is_input()).then_some(Job { place, entry, pass, is_repeated })
    };
    pipeline::run(work, passes.filter_map(job), control, collect)
}

fn solve_and_publish(
    plan: &Arc<Plan>,
    first: Pass,
    run_files: &mut RunFiles,
    control: &Control,
    record: &mut RunRecord,
    Observers { at_once, with_times }: Observers,
) -> Result<(), Error> {
    let table_path = run_files.path(RunFile::Results);
    let (table_error, mut recorder) = (Error::output(&table_path), Recorder::new(plan, run_files.new_table()?));
    let is_shown = |it: &Outcome| it.pass == 0 && it.ending.as_ref().is_none_or(|ending| ending.reason.is_input());
    let mut add = |recorder: &mut Recorder, outcome: Outcome, has_gaps| {
        if is_shown(&outcome) {
            with_times(&outcome.portion);
        }
        recorder.add(outcome, has_gaps).map_err(&table_error)
    };
    let (mut passes, mut has_failed) = (record.repeat.map(|_| Passes::default()), false);
    let completed = run(plan, first, record.repeat.unwrap_or(0), control, &mut |outcomes| {
        let mut fatal = Ok(());
        for mut outcome in outcomes {
            fatal = fatal.and(outcome.portion.take_fatal());
            if is_shown(&outcome) {
                at_once(&outcome.portion);
            }
            match &mut passes {
                Some(passes) => passes.add(outcome),
                None => add(&mut recorder, outcome, has_failed || control.is_stopped())?,
            }
        }
        has_failed |= fatal.is_err();
        recorder.table.flush().map_err(&table_error).and(fatal)
    });

    let is_complete = matches!(completed, Ok(true));
    let mut samples = passes.as_ref().map(|_| run_files.new_samples()).transpose()?;
    if let Some((passes, samples)) = passes.zip(samples.as_mut()) {
        for outcome in passes.finish(is_complete, plan.options.style(), samples) {
            add(&mut recorder, outcome.map_err(Error::output(&run_files.path(RunFile::Samples)))?, !is_complete)?;
        }
    }
    let ended = match is_complete {
        true => orphans::settle(plan, &recorder.broken).map(|changes| recorder.count(&changes)),
        false => recorder.cut_short().map_err(&table_error),
    };
    record.totals = recorder.totals;
    let published = run_files.publish(recorder.table, samples, record);
    record.completed = completed.and_then(|completed| ended.and(published).map(|()| completed))?;
    Ok(())
}

/// One line of a dry run.
pub(crate) enum Planned<'a> {
    /// An input, why it is one, and where its answer goes.
    Solve(&'a str, Reason, Option<PathBuf>),
    Keep(&'a str),
    Skip(&'a str, Reason),
    Fail(&'a str, &'a Failure),
    Change(Change),
}

/// Makes every decision that [`solve`] would, and changes nothing. An input is solved only if a file depends on that.
pub(crate) fn dry_run(
    dataset: &Dataset,
    options: &SolveOptions,
    control: &Control,
    show: &mut dyn FnMut(Planned),
) -> Result<(), Error> {
    options.check(dataset)?;
    let first = first_pass::begin(dataset, control)?;
    let (files, run_files, removals) = prepare(dataset, options, true)?;
    removals.into_iter().for_each(|path| show(Planned::Change(Change::Remove(path, Removal::EarlierRun))));
    let (plan, mut broken) = (Arc::new(Plan::new(dataset, options, files, run_files)), Vec::new());
    run(&plan, first, 0, control, &mut |outcomes| {
        for Outcome { portion, ending, .. } in outcomes {
            portion.failures.iter().for_each(|failure| show(Planned::Fail(&portion.file, failure)));
            let Some(ending) = ending else { continue };
            match ending.reason {
                reason if !reason.is_input() => show(Planned::Skip(&portion.file, reason)),
                _ if ending.is_kept => show(Planned::Keep(&portion.file)),
                _ if portion.failure().is_some() && ending.finished.answered.by_digests == 0 => {}
                reason => show(Planned::Solve(&portion.file, reason, ending.answer)),
            }
            ending.changes.into_iter().for_each(|change| show(Planned::Change(change)));
            broken.extend(ending.broken);
        }
        Ok(())
    })?;
    orphans::settle(&plan, &broken)?.into_iter().for_each(|change| show(Planned::Change(change)));
    Ok(())
}
