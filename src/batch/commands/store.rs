//! Where `solve` puts each answer, and what it does about a file that is already there.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use walkdir::WalkDir;

use super::options::SolveOptions;
use super::verify::Audit;
use crate::batch::cases::{Batch, Delivery, Route};
use crate::batch::dataset::names::{self, MOVES_EXTENSION, Naming, answer_path};
use crate::batch::output::answer::OutputFile;
use crate::batch::output::folder::Folder;
use crate::batch::{Control, Dataset, Entry, Failure, RunFile, Text};
use crate::format::Fault;
use crate::puzzle::Puzzle;

/// The paths of the answers.
pub(super) struct Targets {
    /// `None` for answers beside their inputs.
    root: Option<PathBuf>,
    extension: String,
    /// The answers that several inputs would share, and the names of two of them.
    shared: HashMap<PathBuf, Vec<String>>,
}

impl Targets {
    pub(super) fn new(dataset: &Dataset, options: &SolveOptions) -> Self {
        let root = (!options.in_place).then(|| options.output.clone());
        let extension = dataset.selection().answer_extension.clone();
        let mut targets = Self { root, extension, shared: HashMap::new() };
        // Only hashes are kept for every input. Names are compared where two hashes agree.
        let hasher = RandomState::new();
        let inputs = dataset.all_inputs().filter(|input| input.why_unreadable().is_none());
        let answer = |input| targets.path(input, &targets.extension);
        let mut hashed: Vec<_> = inputs.map(|input| (hasher.hash_one(answer(input)), input)).collect();
        hashed.sort_by_key(|&(hash, _)| hash);
        let mut shared: HashMap<_, Vec<_>> = HashMap::new();
        for &(_, input) in hashed.chunk_by(|a, b| a.0 == b.0).filter(|group| group.len() > 1).flatten() {
            shared.entry(answer(input)).or_default().push(input.name());
        }
        shared.retain(|_, inputs| inputs.len() > 1);
        targets.shared = shared;
        targets
    }

    fn path(&self, input: &Entry, extension: &str) -> PathBuf {
        match &self.root {
            Some(root) => root.join(answer_path(&input.relative, extension)),
            None => answer_path(&input.path, extension),
        }
    }

    /// The path of an input's answer, or why it can have none.
    pub(super) fn answer(&self, input: &Entry) -> Result<PathBuf, Fault> {
        let path = self.path(input, &self.extension);
        let cause = if let Some(cause) = input.why_unreadable() {
            return Err(io::Error::other(cause).into());
        } else if self.root.is_none() && input.is_in_archive() {
            "an answer cannot be written into an archive; leave out --in-place, or unpack it".into()
        } else if let Some(inputs) = self.shared.get(&path) {
            let (inputs, answer) = (inputs.join(" and "), names::display(&path));
            format!("the answers of {inputs} would both be {answer}; rename or --exclude one")
        } else if path.file_name().and_then(|name| RunFile::from_name(name.to_str()?)).is_some() {
            format!("its answer would be {}, a name that gridmatch keeps for itself", names::display(&path))
        } else {
            return Ok(path);
        };
        Err(Fault::new(cause))
    }
}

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
        Self {
            folder: Arc::clone(folder),
            dataset: dataset.clone(),
            targets: Targets::new(dataset, options),
            progress: Arc::clone(&control.progress),
            is_own: folder.is_own && !options.in_place,
            overwrite: options.overwrite,
            moves: options.moves,
            rehearsals: options.repeat.map_or(0, Into::into),
        }
    }

    fn input(&self, file: usize) -> &Entry {
        self.dataset.input(file % self.dataset.inputs().len())
    }

    /// What cannot be opened may be an archive or a folder, with a folder of answers.
    fn remove_stale_answers(&self, input: &Entry) {
        for extension in [&self.targets.extension, MOVES_EXTENSION] {
            self.folder.remove(&self.targets.path(input, extension));
        }
        let inside = WalkDir::new(self.folder.root.join(&input.relative)).follow_root_links(false).min_depth(1);
        for found in inside
            .into_iter()
            .flatten()
            .filter(|it| names::naming(it.path(), &self.targets.extension) == Naming::Answer)
        {
            self.folder.remove(found.path());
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
            audit = Some(Audit::new(&[Entry::file(answer.path.clone())], None)?);
        }
        // Without `--clicks`, the path is needed only to remove moves that no longer hold.
        let moves_path = (self.moves || answer.exists).then(|| self.targets.path(input, MOVES_EXTENSION));
        let moves =
            moves_path.clone().filter(|_| self.moves).map(|path| OutputFile::new(&self.folder, path, may_replace));
        let own = self.is_own.then(|| (Arc::clone(&self.folder), moves_path));
        Ok(AnswerFiles { answer, audit, may_replace, moves: moves.transpose()?, has_moves: false, own })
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
                if self.is_own && input.relative != Path::new("") {
                    self.remove_stale_answers(input);
                }
                Err(Failure::in_case(1, fault))
            }
        }
    }
}

struct Unwritable(Option<Failure>);

impl Delivery for Unwritable {
    fn accept(&mut self, _: &dyn Puzzle, _: &Batch) -> Result<(), Failure> {
        Ok(())
    }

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
    /// In gridmatch's own folder: that folder, and where earlier moves may lie.
    own: Option<(Arc<Folder>, Option<PathBuf>)>,
}

impl AnswerFiles {
    fn remove_stale_moves(&self) {
        if let Some((folder, Some(moves))) = &self.own {
            folder.remove(moves);
        }
    }
}

impl Delivery for AnswerFiles {
    fn accept(&mut self, puzzle: &dyn Puzzle, batch: &Batch) -> Result<(), Failure> {
        if let Some(audit) = &mut self.audit {
            audit.accept(puzzle, batch)?;
        }
        if !batch.answers.is_empty() && (self.audit.is_none() || self.may_replace) {
            self.answer.write(&batch.answers)?;
        }
        self.has_moves |= !batch.moves.is_empty();
        self.moves.as_mut().filter(|_| self.has_moves).map_or(Ok(()), |moves| moves.write(&batch.moves))
    }

    fn complete(&mut self) -> Result<(), Failure> {
        let is_changed = match self.audit.as_mut().map(Audit::complete) {
            Some(Ok(())) => false,
            Some(Err(failure)) if !self.may_replace => {
                return Err(Failure::of_file(format!("{}; it stays, and --overwrite replaces it", failure.fault)));
            }
            _ => self.answer.publish().inspect_err(|_| self.abandon())?,
        };
        match self.moves.as_mut().filter(|_| self.has_moves) {
            Some(moves) => drop(moves.publish()?),
            None if is_changed => self.remove_stale_moves(),
            None => {}
        }
        Ok(())
    }

    fn abandon(&mut self) {
        if let Some((folder, _)) = self.own.as_ref().filter(|_| self.answer.exists) {
            folder.remove(&self.answer.path);
        }
        self.remove_stale_moves();
    }
}
