//! Deciding which files are inputs.

mod archive;
mod entry;
pub(super) mod names;
mod shard;
pub(super) mod walk;

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

pub use entry::Entry;
use entry::Kind;
use globset::{GlobBuilder, GlobSet};
use names::Naming;
pub use shard::Shard;

use super::Error;
use crate::format::plural;
use crate::input::{Format, Syntax, looks_like_input};
use crate::puzzle::Puzzle;

/// Where to look for inputs, and which to take.
#[derive(Clone)]
pub struct Selection {
    /// Files, folders and zip archives.
    pub paths: Vec<PathBuf>,
    /// The puzzles that the inputs may be of.
    pub puzzles: Vec<&'static dyn Puzzle>,
    /// If there are any, a file that a walk finds must match one of these globs.
    pub include: Vec<String>,
    /// A file that a walk finds must match none of these globs.
    pub exclude: Vec<String>,
    /// The extension of answers, without a dot.
    pub answer_extension: String,
    /// The share of the inputs to take, if not all.
    pub shard: Option<Shard>,
}

impl Selection {
    /// Every input under `paths`, with `.out` answers.
    pub fn new(paths: impl IntoIterator<Item = impl Into<PathBuf>>, puzzles: &[&'static dyn Puzzle]) -> Self {
        Self {
            paths: paths.into_iter().map(Into::into).collect(),
            puzzles: puzzles.to_vec(),
            include: Vec::new(),
            exclude: Vec::new(),
            answer_extension: names::ANSWER_EXTENSIONS[0].into(),
            shard: None,
        }
    }
}

/// The files that a [`Selection`] found. Clones share them.
#[derive(Clone)]
pub struct Dataset(Arc<Found>);

struct Found {
    selection: Selection,
    entries: Vec<Entry>,
    /// The entries that are inputs of this shard.
    inputs: Vec<usize>,
}

impl Dataset {
    /// Walks the paths. Fails if the settings are wrong or there is no input at all.
    pub fn find(selection: Selection) -> Result<Self, Error> {
        let extension = &selection.answer_extension;
        let is_taken = ["in", "gz", "zip", names::MOVES_EXTENSION].iter().any(|it| extension.eq_ignore_ascii_case(it));
        if extension.is_empty() || is_taken || !extension.chars().all(|it| it.is_alphanumeric() || "-_".contains(it)) {
            return Err(Error::Settings(format!(
                "{extension:?} cannot be the extension of answers; try out, ans or a"
            )));
        }
        let (include, exclude) = (globs(&selection.include)?, globs(&selection.exclude)?);
        let mut entries = walk::walk(&selection.paths);
        for entry in entries.iter_mut().filter(|entry| entry.reason.is_empty()) {
            let matches = |globs: &GlobSet| {
                globs.is_match(&entry.relative) || globs.is_match(entry.path.strip_prefix(".").unwrap_or(&entry.path))
            };
            (entry.is_input, entry.reason) = if entry.is_named {
                (true, "named on the command line")
            } else if matches(&exclude) {
                (false, "matches --exclude")
            } else if !include.is_empty() && !matches(&include) {
                (false, "matches no --include")
            } else {
                classify(entry, &selection)
            };
        }
        skip_named_answers(&mut entries, &selection);
        let is_missing = |entry: &Entry| entry.is_named && entry.why_unreadable().is_some() && !entry.path.exists();
        if entries.iter().all(|entry| !entry.is_input || is_missing(entry)) {
            return Err(Error::NoInputs(match entries.iter().find(|entry| is_missing(entry)) {
                Some(entry) => format!("{} does not exist", entry.name()),
                None => {
                    let paths: Vec<_> = selection.paths.iter().map(|path| names::display(path)).collect();
                    let reasons = Vec::from_iter(entries.iter().map(Entry::reason).collect::<BTreeSet<_>>()).join("; ");
                    let reasons = if reasons.is_empty() { reasons } else { format!(" ({reasons})") };
                    format!("{} skipped in {}{reasons}", plural(entries.len(), "file"), paths.join(", "))
                }
            }));
        }
        let is_ours = |entry: &Entry| entry.is_input && selection.shard.is_none_or(|shard| shard.has(&entry.relative));
        let inputs = (0..entries.len()).filter(|&index| is_ours(&entries[index])).collect();
        Ok(Self(Arc::new(Found { selection, entries, inputs })))
    }

    /// The inputs, in order.
    pub fn inputs(&self) -> impl ExactSizeIterator<Item = &Entry> {
        self.0.inputs.iter().map(|&index| &self.0.entries[index])
    }

    pub(super) fn input(&self, index: usize) -> &Entry {
        &self.0.entries[self.0.inputs[index]]
    }

    pub(super) fn entries(&self) -> &[Entry] {
        &self.0.entries
    }

    /// The inputs of every shard.
    pub(super) fn all_inputs(&self) -> impl Iterator<Item = &Entry> {
        self.0.entries.iter().filter(|entry| entry.is_input)
    }

    pub(super) fn skipped(&self) -> u64 {
        (self.0.entries.len() - self.all_inputs().count()) as u64
    }

    pub(super) fn selection(&self) -> &Selection {
        &self.0.selection
    }
}

/// A shell's `*` names the answers along with their inputs.
fn skip_named_answers(entries: &mut [Entry], selection: &Selection) {
    let extensions = || names::ANSWER_EXTENSIONS.into_iter().chain([selection.answer_extension.as_str()]);
    let is_suspect =
        |entry: &Entry| entry.is_named && names::naming(&entry.path, &selection.answer_extension) == Naming::Answer;
    if entries.iter().any(is_suspect) {
        let inputs = entries.iter().filter(|entry| entry.is_input);
        let answers: HashSet<_> =
            inputs.flat_map(|input| extensions().map(|it| names::answer_path(&input.path, it))).collect();
        for entry in entries.iter_mut().filter(|entry| is_suspect(entry) && answers.contains(&entry.path)) {
            if !entry.is_special() && matches!(starts_like_a_puzzle(entry, selection), Ok(false)) {
                (entry.is_input, entry.reason) = (false, "the answer of another input");
            }
        }
    }
}

fn starts_like_a_puzzle(entry: &Entry, selection: &Selection) -> std::io::Result<bool> {
    looks_like_input(entry.open(None)?, Format::Text, &Syntax::new(&selection.puzzles))
}

/// Whether a file that a walk found is an input, and why.
fn classify(entry: &Entry, selection: &Selection) -> (bool, &'static str) {
    match (&entry.kind, names::naming(&entry.path, &selection.answer_extension)) {
        (_, Naming::Answer) => (false, "its name says answer"),
        (Kind::Special, _) => (false, "not a regular file"),
        (_, Naming::Input) => (true, "its name says input"),
        (_, Naming::Other) => match starts_like_a_puzzle(entry, selection) {
            Ok(true) => (true, "it starts like a puzzle"),
            Ok(false) => (false, entry::NO_PUZZLE),
            Err(_) => (true, "it may be a puzzle, but cannot be read"),
        },
    }
}

/// As in `.gitignore`: `*` stays within one folder, a pattern without `/` matches at any depth, and
/// one that matches a folder matches all that is in it.
fn globs(patterns: &[String]) -> Result<GlobSet, Error> {
    let mut set = GlobSet::builder();
    let invalid = |error: globset::Error| Error::Settings(error.to_string());
    for pattern in patterns {
        let pattern = pattern.trim_end_matches('/');
        let anywhere = if pattern.contains('/') { "" } else { "**/" };
        let pattern = pattern.trim_start_matches("./");
        for glob in [format!("{anywhere}{pattern}"), format!("{anywhere}{pattern}/**")] {
            set.add(GlobBuilder::new(&glob).literal_separator(true).build().map_err(invalid)?);
        }
    }
    set.build().map_err(invalid)
}
