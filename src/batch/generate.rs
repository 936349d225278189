//! Writing generated inputs, and any other files that gridmatch makes, under the one rule for files.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, OnceLock};

use super::migration;
use super::stream::{Output, print};
use crate::dataset::Progress;
use crate::error::Error;
use crate::format;
use crate::grid::Grid;
use crate::output::{Claim, Files, FolderLock, Found, Ledger, NewFile, Pending};
use crate::pipeline::{self, Control, Opened, Stop, Work};
use crate::puzzle::{Puzzle, Recipe, Test, write_count};
use crate::results::{Failure, Observer, Portion, Totals};
use crate::threads::lock;
use crate::{digest, paths};

/// A batch is as many cases as make about this much text.
const BATCH_BYTES: u64 = 1 << 19;

/// The files to generate.
#[derive(Clone, Debug)]
pub(crate) enum Generated {
    /// For each recipe, `files` files named `1.in`, `2.in` and so on, in the subfolder that goes with it. A file's
    /// content does not depend on how many files follow it.
    Series { parts: Vec<(PathBuf, Recipe)>, seed: u64, files: usize, cases: u64 },
    /// A ready test set.
    Suite(Vec<Test>),
}

impl Generated {
    /// About how many bytes the files will have.
    pub(crate) fn bytes(&self) -> u64 {
        let text = |rows: usize, cols: usize| (rows * (cols + 1) + 6) as u64;
        match self {
            Self::Series { parts, files, cases, .. } => {
                let boards: u64 = parts.iter().map(|(_, recipe)| text(recipe.rows, recipe.cols)).sum();
                boards.saturating_mul(*cases).saturating_mul(*files as u64)
            }
            Self::Suite(tests) => tests.iter().flat_map(|test| &test.boards).map(|it| text(it.rows(), it.cols())).sum(),
        }
    }

    fn files(&self) -> usize {
        match self {
            Self::Series { parts, files, .. } => parts.len() * files,
            Self::Suite(tests) => tests.len(),
        }
    }

    fn name(&self, file: usize) -> PathBuf {
        match self {
            Self::Series { parts, files, .. } => parts[file / files].0.join(format!("{}.in", file % files + 1)),
            Self::Suite(tests) => tests[file].name.clone().into(),
        }
    }

    fn cases(&self, file: usize) -> u64 {
        match self {
            Self::Series { cases, .. } => *cases,
            Self::Suite(tests) => tests[file].boards.len() as u64,
        }
    }
}

/// Where a set of files goes.
pub(crate) struct Destination<'a> {
    pub(crate) folder: &'a Path,
    /// Replace a different file that gridmatch does not own.
    pub(crate) overwrite: bool,
    /// Remove the inputs that were generated here before, and are not in this set.
    pub(crate) prune: bool,
}

/// Writes the files into a folder. Also returns the inputs that were generated there before, are not in this set,
/// and stay.
pub(crate) fn generate(
    puzzle: &'static dyn Puzzle,
    generated: Generated,
    Destination { folder, overwrite, prune }: Destination,
    control: &Control,
    observe: &mut Observer,
) -> Result<(Totals, Vec<PathBuf>), Error> {
    let (_lock, files) = (FolderLock::take(folder, "")?, Arc::new(Files::new("", false)));
    migration::take_over_generated(folder, &files)?;
    let (ledger, jobs, mut totals) = (files.ledgers.of(folder), 0..generated.files(), Totals::default());
    let target = Target::Folder { files: Arc::clone(&files), ledger: Arc::clone(&ledger), overwrite };
    let completed = pipeline::run(Generator::new(puzzle, generated, target, control), jobs, control, &mut |portions| {
        portions.into_iter().try_for_each(|mut portion| {
            totals.add(&portion);
            portion.take_fatal().map(|()| observe(&portion))
        })
    });
    let is_complete = matches!(completed, Ok(true));
    let mut left = Vec::new();
    let is_generated =
        |it: &Claim| !it.is_answer() && it.input_digest != migration::ADOPTED && paths::has_extension(&it.name, "in");
    for claim in ledger.unused().filter(|claim| is_complete && is_generated(claim)) {
        let path = folder.join(&claim.name);
        if prune {
            totals.removed += u64::from(files.prune(&ledger, &claim, usize::MAX).map_err(Error::output(&path))?);
        } else if files.holds(&ledger, &claim) {
            left.push(path);
        }
    }
    left.sort_by_cached_key(|path| paths::natural_key(path));
    files.close(is_complete);
    completed.map(|_| (totals, left))
}

/// Writes the first of the files to a stream.
pub(crate) fn generate_stream(
    puzzle: &'static dyn Puzzle,
    generated: Generated,
    output: impl std::io::Write + Send + 'static,
    control: &Control,
) -> Result<(), Error> {
    let work = Generator::new(puzzle, generated, Target::Stream(Mutex::new(Box::new(output))), control);
    pipeline::run_one(work, 0, control, &mut |portions| portions.into_iter().try_for_each(|mut it| it.take_fatal()))
        .map(drop)
}

/// Writes all the files into a folder, or none if a different file that gridmatch does not own is in the way.
pub(crate) fn write_files(folder: &Path, new_files: &[NewFile], overwrite: bool) -> Result<(), Error> {
    let files = Files::new("", false);
    let written = write_with(&files, folder, new_files, overwrite);
    files.close(true);
    written
}

pub(super) fn write_with(files: &Files, folder: &Path, new_files: &[NewFile], overwrite: bool) -> Result<(), Error> {
    let ledger = files.ledgers.of(folder);
    for new in new_files.iter().filter(|_| !overwrite) {
        let path = folder.join(&new.name);
        let found = files.inspect(&ledger, &new.name, false).map_err(Error::output(&path))?;
        if matches!(found, Found::Foreign { digest, .. } if digest != digest::of_bytes(&new.content)) {
            return Err(Error::InTheWay(path));
        }
    }
    let write = |new: &NewFile| {
        let mut pending = Pending::new(files, &ledger, new.name.clone(), false, overwrite)?;
        pending.write(files, &new.content)?;
        pending.publish_plain(files, new.is_executable).map(drop)
    };
    new_files.iter().try_for_each(|new| write(new).map_err(Error::output(&folder.join(&new.name))))
}

enum Target {
    Folder { files: Arc<Files>, ledger: Arc<Ledger>, overwrite: bool },
    Stream(Mutex<Output>),
}

struct Generator {
    puzzle: &'static dyn Puzzle,
    generated: Generated,
    /// Each recipe's board without noise, which all its cases start from.
    patterns: Vec<OnceLock<Grid>>,
    target: Target,
    progress: Progress,
}

impl Generator {
    fn new(puzzle: &'static dyn Puzzle, generated: Generated, target: Target, control: &Control) -> Self {
        let recipes = if let Generated::Series { parts, .. } = &generated { parts.len() } else { 0 };
        Self { puzzle, generated, patterns: vec![OnceLock::new(); recipes], target, progress: control.progress.clone() }
    }

    fn name(&self, file: usize) -> String {
        let Target::Folder { ledger, .. } = &self.target else { return "-".into() };
        paths::display(&ledger.folder.join(self.generated.name(file)))
    }
}

impl Work for Generator {
    type Job = usize;
    /// The cases that are left, and how many make a batch.
    type Source = (Range<u64>, u64);
    type Sink = Option<Pending>;
    type Batch = (Range<u64>, Vec<u8>);
    type Tools = ();
    type Output = Portion;

    fn open(&self, &file: &usize) -> Opened<Self> {
        let per_batch = match &self.generated {
            Generated::Series { parts, files, .. } => {
                let Recipe { rows, cols, .. } = parts[file / files].1;
                BATCH_BYTES / (rows * cols + 64) as u64 + 1
            }
            Generated::Suite(_) => u64::MAX,
        };
        let (cases, name) = ((0..self.generated.cases(file), per_batch), self.generated.name(file));
        let Target::Folder { files, ledger, overwrite } = &self.target else { return Opened::Batches(cases, None) };
        match Pending::new(files, ledger, name.clone(), false, *overwrite) {
            Ok(pending) => Opened::Batches(cases, Some(pending)),
            Err(cause) => {
                Opened::Done(Portion::ending(self.name(file), Some(Failure::writing(&ledger.folder.join(name))(cause))))
            }
        }
    }

    fn read(&self, (left, per_batch): &mut Self::Source, (cases, _): &mut Self::Batch) -> bool {
        let end = left.end.min(left.start.saturating_add(*per_batch));
        *cases = std::mem::replace(&mut left.start, end)..end;
        !left.is_empty()
    }

    fn process(&self, &file: &usize, (): &mut (), (cases, text): &mut Self::Batch, _: &Stop) {
        text.clear();
        let (total, symbols) = (self.generated.cases(file), self.puzzle.symbols());
        if cases.start == 0 {
            write_count(self.puzzle, total, text);
        }
        for case in cases.clone() {
            match &self.generated {
                Generated::Series { parts, seed, files, .. } => {
                    let (recipe, index) =
                        (parts[file / files].1, ((file % files) as u64).wrapping_mul(total).wrapping_add(case));
                    let pattern = self.patterns[file / files].get_or_init(|| recipe.pattern()).clone();
                    format::write_board(&recipe.add_noise(self.puzzle, pattern, *seed, index), symbols, text);
                }
                Generated::Suite(tests) => format::write_board(&tests[file].boards[case as usize], symbols, text),
            }
        }
        self.progress.fetch_add(text.len() as u64, Ordering::Relaxed);
    }

    fn commit(&self, &file: &usize, sink: &mut Self::Sink, (cases, text): &mut Self::Batch) -> (Portion, bool) {
        let is_whole = cases.end == self.generated.cases(file);
        let written = match (&self.target, sink) {
            (Target::Stream(output), _) => print(&mut lock(output), text),
            (Target::Folder { files, .. }, Some(pending)) => pending
                .write(files, text)
                .and_then(|()| if is_whole { pending.publish_plain(files, false).map(drop) } else { Ok(()) })
                .map_err(Failure::writing(&pending.path)),
            (Target::Folder { .. }, None) => unreachable!("a file in a folder has a sink"),
        };
        let is_last = is_whole || written.is_err();
        (Portion { bytes: text.len() as u64, is_last, ..Portion::ending(self.name(file), written.err()) }, is_last)
    }

    fn after_panic(&self, &file: &usize) -> Portion {
        Portion::ending(self.name(file), Some(Failure::bug()))
    }
}
