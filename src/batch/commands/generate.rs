//! Writing generated inputs.

use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::stream::Print;
use crate::batch::dataset::names;
use crate::batch::output::answer::OutputFile;
use crate::batch::output::folder::Folder;
use crate::batch::pipeline::{self, Work};
use crate::batch::{Control, Error, Failure, Observer, Portion, Totals};
use crate::format::{self, decimal};
use crate::grid::Grid;
use crate::puzzle::{Puzzle, Recipe, Test};

/// A batch is as many cases as make about this much text.
const BATCH_BYTES: u64 = 1 << 19;

/// The files to generate.
#[derive(Clone, Debug)]
pub enum Generated {
    /// Files named `1.in`, `2.in` and so on, with boards from one recipe.
    Series {
        /// What the boards are like.
        recipe: Recipe,
        /// The seed. A file's content does not depend on how many files follow it.
        seed: u64,
        /// The number of files.
        files: usize,
        /// The number of cases in each.
        cases: u64,
    },
    /// A ready test set.
    Suite(Vec<Test>),
}

impl Generated {
    /// About how many bytes the files will have.
    pub fn bytes(&self) -> u64 {
        let text = |rows: usize, cols: usize| (rows * (cols + 1) + 6) as u64;
        match self {
            Self::Series { recipe, files, cases, .. } => {
                text(recipe.rows, recipe.cols).saturating_mul(*cases).saturating_mul(*files as u64)
            }
            Self::Suite(tests) => tests.iter().flat_map(|test| &test.boards).map(|it| text(it.rows(), it.cols())).sum(),
        }
    }

    fn cases(&self, file: usize) -> u64 {
        match self {
            Self::Series { cases, .. } => *cases,
            Self::Suite(tests) => tests[file].boards.len() as u64,
        }
    }
}

/// Writes the files into a folder. A file that differs is replaced only if gridmatch generated the
/// folder, or if `overwrite` is set.
pub fn generate(
    puzzle: &'static dyn Puzzle,
    files: Generated,
    folder: &Path,
    overwrite: bool,
    control: &Control,
    observe: &mut Observer,
) -> Result<Totals, Error> {
    let folder = Arc::new(Folder::claim(folder, names::GENERATED_MARKER, None)?);
    let destination = Destination::Folder { may_replace: folder.is_own || overwrite, folder: Arc::clone(&folder) };
    let totals = pipeline::run_observed(Generator::new(puzzle, files, destination, control), control, observe);
    folder.close(totals.is_ok() && !control.is_stopped());
    totals
}

/// Writes the first of the files to a stream.
pub fn generate_stream(
    puzzle: &'static dyn Puzzle,
    files: Generated,
    output: impl Write + Send + 'static,
    control: &Control,
) -> Result<(), Error> {
    let destination = Destination::Stream(Mutex::new(Print(Box::new(output))));
    pipeline::run_eagerly(Generator::new(puzzle, files, destination, control), control, &mut |_| Ok(())).map(drop)
}

enum Destination {
    Folder { folder: Arc<Folder>, may_replace: bool },
    Stream(Mutex<Print<Box<dyn Write + Send>>>),
}

struct Generator {
    puzzle: &'static dyn Puzzle,
    files: Generated,
    /// The series' board without noise, which every case starts from.
    pattern: OnceLock<Grid>,
    destination: Destination,
    progress: Arc<AtomicU64>,
}

/// Some cases of one file: those that are left, or those of a batch.
#[derive(Default)]
struct Part {
    file: usize,
    cases: Range<u64>,
    text: Vec<u8>,
}

impl Generator {
    fn new(puzzle: &'static dyn Puzzle, files: Generated, destination: Destination, control: &Control) -> Self {
        Self { puzzle, files, pattern: OnceLock::new(), destination, progress: Arc::clone(&control.progress) }
    }

    fn path(&self, file: usize) -> PathBuf {
        let Destination::Folder { folder, .. } = &self.destination else { return "-".into() };
        match &self.files {
            Generated::Series { .. } => folder.root.join(format!("{}.in", file + 1)),
            Generated::Suite(tests) => folder.root.join(&tests[file].name),
        }
    }
}

impl Work for Generator {
    type Source = Part;
    type Sink = Option<OutputFile>;
    type Batch = Part;
    type Tools = ();

    fn files(&self) -> usize {
        let files = match &self.files {
            Generated::Series { files, .. } => *files,
            Generated::Suite(tests) => tests.len(),
        };
        if matches!(self.destination, Destination::Stream(_)) { files.min(1) } else { files }
    }

    fn name(&self, file: usize) -> String {
        names::display(&self.path(file))
    }

    fn open(&self, file: usize) -> Result<(Part, Self::Sink), Failure> {
        let sink = match &self.destination {
            Destination::Folder { folder, may_replace } => {
                Some(OutputFile::new(folder, self.path(file), *may_replace)?)
            }
            Destination::Stream(_) => None,
        };
        Ok((Part { file, cases: 0..self.files.cases(file), text: Vec::new() }, sink))
    }

    fn read(&self, left: &mut Part, batch: &mut Part) -> bool {
        let count = match &self.files {
            Generated::Series { recipe, .. } => BATCH_BYTES / (recipe.rows * recipe.cols + 64) as u64 + 1,
            Generated::Suite(_) => u64::MAX,
        };
        let end = left.cases.end.min(left.cases.start.saturating_add(count));
        (batch.file, batch.cases) = (left.file, std::mem::replace(&mut left.cases.start, end)..end);
        !left.cases.is_empty()
    }

    fn process(&self, (): &mut (), Part { file, cases, text }: &mut Part) {
        text.clear();
        let total = self.files.cases(*file);
        if cases.start == 0 && (total > 1 || self.puzzle.limits().is_some_and(|limits| limits.cases.is_some())) {
            decimal::push(text, total, b'\n');
        }
        for case in cases.clone() {
            let symbols = self.puzzle.symbols();
            match &self.files {
                Generated::Series { recipe, seed, .. } => {
                    let pattern = self.pattern.get_or_init(|| recipe.pattern()).clone();
                    let index = (*file as u64).wrapping_mul(total).wrapping_add(case);
                    format::write_board(&recipe.add_noise(self.puzzle, pattern, *seed, index), symbols, text);
                }
                Generated::Suite(tests) => format::write_board(&tests[*file].boards[case as usize], symbols, text),
            }
        }
        self.progress.fetch_add(text.len() as u64, Ordering::Relaxed);
    }

    fn commit(&self, sink: &mut Self::Sink, Part { file, cases, text }: &mut Part) -> Portion {
        let is_last = cases.end == self.files.cases(*file);
        let written = match (sink, &self.destination) {
            (Some(file), _) => file.write(text).and_then(|()| if is_last { file.publish() } else { Ok(()) }),
            (None, Destination::Stream(stream)) => stream.lock().unwrap_or_else(PoisonError::into_inner).print(text),
            (None, Destination::Folder { .. }) => unreachable!("a file in a folder has a sink"),
        };
        let end = (is_last || written.is_err()).then_some(written);
        Portion { puzzle: Some(self.puzzle.name()), bytes: text.len() as u64, end, ..Portion::default() }
    }
}
