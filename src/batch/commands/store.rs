//! What `solve` does about the files that are already where its answers go.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::{fs, io};

use walkdir::WalkDir;

use super::options::SolveOptions;
use super::targets::Targets;
use super::verify::Audit;
use crate::batch::cases::{Batch, Delivery, Route};
use crate::batch::dataset::names::{self, ANSWER_EXTENSIONS, MOVES_EXTENSION, Naming};
use crate::batch::output::answer::OutputFile;
use crate::batch::output::folder::Folder;
use crate::batch::{Control, Dataset, Entry, Failure, Text};
use crate::puzzle::Puzzle;

pub(super) struct Store {
    folder: Arc<Folder>,
    dataset: Dataset,
    targets: Targets,
    progress: Arc<AtomicU64>,
    /// Whether the answers go into gridmatch's own folder.
    is_own: bool,
    overwrite: bool,
    moves: bool,
    /// How often the dataset is solved for its times alone, before the pass that writes.
    rehearsals: usize,
}

impl Store {
    pub(super) fn new(folder: &Arc<Folder>, dataset: &Dataset, options: &SolveOptions, control: &Control) -> Self {
        let store = Self {
            folder: Arc::clone(folder),
            dataset: dataset.clone(),
            targets: Targets::new(dataset, options),
            progress: Arc::clone(&control.progress),
            is_own: folder.is_own && !options.in_place,
            overwrite: options.overwrite,
            moves: options.moves,
            rehearsals: options.repeat.map_or(0, Into::into),
        };
        // A file that no longer starts like a puzzle may once have been solved.
        dataset.entries().iter().filter(|entry| entry.is_no_puzzle()).for_each(|it| store.remove_earlier_answers(it));
        store
    }

    fn input(&self, file: usize) -> &Entry {
        self.dataset.input(file % self.dataset.inputs().len())
    }

    /// In gridmatch's own folder, the files that earlier runs wrote for an input under any extension.
    fn earlier_answers(&self, input: &Entry) -> Vec<PathBuf> {
        if !self.is_own || self.folder.is_fresh || input.relative == Path::new("") {
            return Vec::new();
        }
        let extensions = ANSWER_EXTENSIONS.into_iter().chain([MOVES_EXTENSION, &self.targets.extension]);
        let mut paths: Vec<_> = extensions.map(|extension| self.targets.path(input, extension)).collect();
        paths.sort();
        paths.dedup();
        paths.retain(|path| path.symlink_metadata().is_ok());
        paths
    }

    fn remove_earlier_answers(&self, entry: &Entry) {
        // Such an entry has no answer of its own, so one under its name may be a real input's.
        let is_answerless = entry.is_no_puzzle() || entry.why_unreadable().is_some();
        if !(is_answerless && self.targets.is_taken(entry)) {
            self.earlier_answers(entry).iter().for_each(|path| self.folder.remove(path));
        }
        // What cannot be opened may be an archive or a folder, with a folder of answers.
        if self.is_own && entry.why_unreadable().is_some() && entry.relative != Path::new("") {
            let inside = WalkDir::new(self.folder.root.join(&entry.relative)).follow_root_links(false).min_depth(1);
            let is_answer = |path: &PathBuf| names::naming(path, &self.targets.extension) == Naming::Answer;
            inside
                .into_iter()
                .flatten()
                .map(|it| it.into_path())
                .filter(is_answer)
                .for_each(|it| self.folder.remove(&it));
        }
    }

    fn answer_files(&self, input: &Entry, path: PathBuf) -> Result<AnswerFiles, Failure> {
        let may_replace = self.is_own || self.overwrite;
        let answer = OutputFile::new(&self.folder, path, may_replace)?;
        let mut audit = None;
        if answer.exists && !self.is_own {
            if !answer.path.is_file() {
                return Err(Failure::writing(&answer.path)(io::Error::other("something that is no file is there")));
            }
            audit = Some(Audit::new(&[Entry::file(answer.path.clone())])?);
        }
        let moves_file = || OutputFile::new(&self.folder, self.targets.path(input, MOVES_EXTENSION), may_replace);
        let (moves, earlier) = (self.moves.then(moves_file).transpose()?, self.earlier_answers(input));
        Ok(AnswerFiles {
            folder: Arc::clone(&self.folder),
            answer,
            audit,
            may_replace,
            moves,
            has_moves: false,
            earlier,
        })
    }
}

impl Route for Store {
    fn files(&self) -> usize {
        self.dataset.inputs().len() * (self.rehearsals + 1)
    }

    fn name(&self, file: usize) -> String {
        self.input(file).name()
    }

    fn pass(&self, file: usize) -> Option<usize> {
        (self.rehearsals > 0).then(|| file / self.dataset.inputs().len())
    }

    fn open(&self, file: usize) -> Result<(Text, Box<dyn Delivery>), Failure> {
        let input = self.input(file);
        let is_rehearsal = self.pass(file).is_some_and(|pass| pass < self.rehearsals);
        let opened = self.targets.answer(input).and_then(|path| Ok((path, input.open(Some(&self.progress))?)));
        match opened {
            Ok((_, text)) if is_rehearsal => Ok((text, Box::new(Audit::default()))),
            Ok((path, text)) => match self.answer_files(input, path) {
                Ok(files) => Ok((text, Box::new(files))),
                // The cases are still solved, so that they keep their rows.
                Err(failure) => Ok((text, Box::new(Unwritable(Some(failure))))),
            },
            Err(fault) => {
                self.remove_earlier_answers(input);
                Err(Failure::in_case(1, fault))
            }
        }
    }
}

struct Unwritable(Option<Failure>);

impl Delivery for Unwritable {
    fn complete(&mut self) -> Result<(), Failure> {
        self.0.take().map_or(Ok(()), Err)
    }
}

struct AnswerFiles {
    answer: OutputFile,
    /// Judges an answer that gridmatch does not own. If that one is right, it stays.
    audit: Option<Audit>,
    may_replace: bool,
    moves: Option<OutputFile>,
    has_moves: bool,
    /// What earlier runs wrote for this input in gridmatch's own folder.
    earlier: Vec<PathBuf>,
    folder: Arc<Folder>,
}

impl Delivery for AnswerFiles {
    fn accept(&mut self, puzzle: &dyn Puzzle, batch: &Batch) -> Result<(), Failure> {
        if let Some(audit) = &mut self.audit {
            audit.accept(puzzle, batch)?;
        }
        self.has_moves |= !batch.moves.is_empty();
        self.moves.as_mut().filter(|_| self.has_moves).map_or(Ok(()), |moves| moves.write(&batch.moves))
    }

    fn write(&mut self, answers: &[u8]) -> Result<(), Failure> {
        let is_wanted = self.audit.is_none() || self.may_replace;
        if is_wanted && !answers.is_empty() { self.answer.write(answers) } else { Ok(()) }
    }

    fn complete(&mut self) -> Result<(), Failure> {
        match self.audit.as_mut().map(Audit::complete) {
            Some(Ok(())) => {}
            Some(Err(failure)) if !self.may_replace => {
                return Err(Failure::of_file(format!("{}; it stays, and --overwrite replaces it", failure.fault)));
            }
            _ => self.answer.publish().inspect_err(|_| self.abandon())?,
        }
        let moves = self.moves.as_mut().filter(|_| self.has_moves);
        let moves = moves.map(|moves| moves.publish().map(|()| &moves.path)).transpose()?;
        // A file under another extension still holds if it is this very answer.
        for other in self.earlier.iter().filter(|&path| *path != self.answer.path && Some(path) != moves) {
            if fs::read(other).ok() != fs::read(&self.answer.path).ok() {
                self.folder.remove(other);
            }
        }
        Ok(())
    }

    fn abandon(&mut self) {
        self.earlier.iter().for_each(|path| self.folder.remove(path));
    }
}
