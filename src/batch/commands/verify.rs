//! Judging the answers that a dataset already has.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use crate::batch::cases::{Batch, Cases, Delivery, Extras, Route};
use crate::batch::dataset::names::{self, ANSWER_EXTENSIONS, answer_beside, answer_path};
use crate::batch::dataset::walk::walk;
use crate::batch::{Control, Dataset, Entry, Error, Failure, Observer, Text, Totals, pipeline};
use crate::format::Words;
use crate::puzzle::{Judge, Puzzle, Verdict};

/// Judges each input's answers by their meaning, and writes nothing. A wrong or missing answer is a
/// [`Failure`]. The answers lie beside the inputs, or in a mirrored tree under `answers`.
pub fn verify(
    dataset: &Dataset,
    answers: Option<&Path>,
    control: &Control,
    observe: &mut Observer,
) -> Result<Totals, Error> {
    if let Some(missing) = answers.filter(|path| !path.exists()) {
        return Err(Error::Settings(format!("{} does not exist; name a folder of answers", missing.display())));
    }
    let elsewhere = answers.map(|root| walk(&[root.into()]));
    let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
    for (index, entry) in elsewhere.as_deref().unwrap_or(dataset.entries()).iter().enumerate() {
        if !entry.is_input() && !entry.is_special() {
            by_name.entry(key(if answers.is_some() { &entry.relative } else { &entry.path })).or_default().push(index);
        }
    }
    let route = Pairs { dataset: dataset.clone(), elsewhere, by_name, progress: Arc::clone(&control.progress) };
    let work = Cases { route, puzzles: dataset.selection().puzzles.clone(), extras: Extras::default() };
    let totals = pipeline::run_observed(work, control, observe)?;
    Ok(Totals { skipped: dataset.skipped(), ..totals })
}

/// The same for names that differ only in letter case or by a last `.gz`.
fn key(path: &Path) -> OsString {
    let path = if names::has_extension(path, "gz") { path.with_extension("") } else { path.into() };
    path.into_os_string().to_ascii_lowercase()
}

struct Pairs {
    dataset: Dataset,
    /// The files under `--answers`.
    elsewhere: Option<Vec<Entry>>,
    by_name: HashMap<OsString, Vec<usize>>,
    progress: Arc<AtomicU64>,
}

impl Pairs {
    /// The names that an input's answer may have, the likeliest first.
    fn candidates(&self, input: &Entry) -> Vec<PathBuf> {
        let path = if self.elsewhere.is_some() { &input.relative } else { &input.path };
        let name = if self.elsewhere.is_some() { answer_path } else { answer_beside };
        let chosen = self.dataset.selection().answer_extension.as_str();
        let extensions = || [chosen].into_iter().chain(ANSWER_EXTENSIONS.into_iter().filter(move |&it| it != chosen));
        let mut names: Vec<_> = extensions().map(|extension| name(path, extension)).collect();
        // `input0.txt` may have its answer in its own folder, and `board.txt` as `board.out`.
        names.extend(names[0].file_name().map(|name| path.with_file_name(name)));
        names.extend(
            extensions().map(|extension| path.with_extension(extension)).filter(|_| names::has_extension(path, "txt")),
        );
        names
    }

    fn answers(&self, input: &Entry, candidates: &[PathBuf]) -> Vec<Entry> {
        let entries = self.elsewhere.as_deref().unwrap_or(self.dataset.entries());
        let (usual, unusual) = candidates.split_at(candidates.len().min(ANSWER_EXTENSIONS.len() + 1));
        let listed = |names: &[PathBuf]| {
            let mut found = Vec::new();
            for name in names {
                let alike = self.by_name.get(&key(name)).into_iter().flatten().map(|&index| &entries[index]);
                let exact = alike.clone().find(|entry| entry.path == *name || entry.relative == *name);
                found.extend(exact.or(alike.clone().next()).cloned());
            }
            found
        };
        let mut found = listed(usual);
        if found.is_empty() {
            found = listed(unusual);
        }
        // An input that was named on its own has its answer outside the walk.
        if found.is_empty() && self.elsewhere.is_none() && !input.is_in_archive() {
            found.extend(candidates.iter().filter(|path| path.is_file()).cloned().map(Entry::file));
        }
        found.sort_by(|a, b| a.path.cmp(&b.path));
        found.dedup_by(|a, b| a.path == b.path);
        found
    }
}

impl Route for Pairs {
    fn files(&self) -> usize {
        self.dataset.inputs().len()
    }

    fn name(&self, file: usize) -> String {
        self.dataset.input(file).name()
    }

    fn open(&self, file: usize) -> Result<(Text, Box<dyn Delivery>), Failure> {
        let input = self.dataset.input(file);
        let text = input.open(Some(&self.progress)).map_err(Failure::opening)?;
        let candidates = self.candidates(input);
        let answers = self.answers(input, &candidates);
        if answers.is_empty() {
            let remedy =
                if self.elsewhere.is_some() { " under --answers" } else { "; if it lies elsewhere, use --answers" };
            return Err(Failure::of_file(format!(
                "missing answer: there is no {}{remedy}",
                names::display(&candidates[0])
            )));
        }
        Ok((text, Box::new(Audit::new(&answers)?)))
    }
}

/// Judges some answer files as the cases go by. With none, it does nothing.
#[derive(Default)]
pub(super) struct Audit(Vec<(String, Judge)>);

impl Audit {
    pub(super) fn new(answers: &[Entry]) -> Result<Self, Failure> {
        let judge = |answer: &Entry| match answer.open(None) {
            Ok(text) => Ok((answer.name(), Judge::new(Words::new(text, false)))),
            Err(cause) => Err(Failure::of_file(format!("the answer {} cannot be read: {cause}", answer.name()))),
        };
        answers.iter().map(judge).collect::<Result<_, _>>().map(Self)
    }
}

impl Delivery for Audit {
    fn accept(&mut self, puzzle: &dyn Puzzle, batch: &Batch) -> Result<(), Failure> {
        for (_, judge) in &mut self.0 {
            for (case, board) in batch.cases.iter().zip(&batch.boards) {
                judge.case(puzzle, board, case.counts.answer);
            }
        }
        Ok(())
    }

    fn complete(&mut self) -> Result<(), Failure> {
        let rejected = self.0.drain(..).filter_map(|(name, judge)| {
            let rejection = judge.finish().err()?;
            Some(match rejection.verdict {
                Verdict::Unreadable => format!("the answer {name} {rejection}"),
                Verdict::Wrong | Verdict::Malformed => format!("wrong answer in {name}: {rejection}"),
            })
        });
        let causes: Vec<_> = rejected.collect();
        if causes.is_empty() { Ok(()) } else { Err(Failure::of_file(causes.join("; "))) }
    }
}
