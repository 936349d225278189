//! Finding the files under some paths, and deciding which are inputs.

mod classify;
mod containers;
mod entry;
mod globs;
mod pairing;
pub(crate) mod schemes;
mod shard;
mod stream;
mod walk;

use std::collections::{BTreeSet, HashSet};
use std::io::Read;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, OnceLock};

use classify::Classifier;
pub(crate) use classify::Reason;
pub(crate) use containers::decompressed_file;
#[cfg(not(unix))]
pub(crate) use containers::decompressed_pipe;
use containers::{Codec, Packing};
use entry::Content;
pub use entry::Entry;
pub(crate) use entry::Root;
pub(crate) use pairing::Inputs;
use rayon::prelude::*;
pub use shard::Shard;

use crate::error::Error;
use crate::format::plural;
use crate::input::Syntax;
use crate::output::Ledgers;
use crate::puzzle::Puzzle;
use crate::{digest, paths};

/// An open file, after any decompression.
pub(crate) type Text = Box<dyn Read + Send>;

/// A count that one thread adds to and another shows.
pub(crate) type Progress = Arc<AtomicU64>;

/// With more files to look into than this, threads share them.
const FEW_FILES: usize = 256;

/// Whether a name ends with a compression's extension.
pub(crate) fn is_compressed(path: &std::path::Path) -> bool {
    Codec::of(path).is_some()
}

/// Where to look for inputs, and which to take.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Selection {
    /// Files, folders and archives.
    pub paths: Vec<PathBuf>,
    /// How the inputs are written.
    pub syntax: Syntax,
    /// If there are any, a file that a walk finds must match these patterns, which work as in `.gitignore`.
    pub include: Vec<String>,
    /// A file that a walk finds must not match these patterns.
    pub exclude: Vec<String>,
    /// The extension of answers, without a dot. `None` leaves it to each input's naming scheme.
    pub answer_extension: Option<String>,
    /// The share of the inputs to take, if not all.
    pub shard: Option<Shard>,
}

impl Selection {
    /// Every input of one of the `puzzles` under `paths`.
    ///
    /// # Panics
    ///
    /// If there is no puzzle.
    pub fn new(paths: impl IntoIterator<Item = impl Into<PathBuf>>, puzzles: &[&'static dyn Puzzle]) -> Self {
        Self {
            paths: paths.into_iter().map(Into::into).collect(),
            syntax: Syntax::new(puzzles),
            include: Vec::new(),
            exclude: Vec::new(),
            answer_extension: None,
            shard: None,
        }
    }

    fn check_extension(&self) -> Result<(), Error> {
        let Some(extension) = &self.answer_extension else { return Ok(()) };
        let example = PathBuf::from(format!("x.{extension}"));
        let is_taken = schemes::naming(&example, None) == schemes::Naming::Input
            || extension.eq_ignore_ascii_case(schemes::MOVES_EXTENSION)
            || schemes::format_of(&example) != crate::input::Format::Text
            || Packing::of(&example).is_some()
            || Codec::of(&example).is_some();
        if extension.is_empty() || is_taken || !extension.chars().all(|it| it.is_alphanumeric() || "-_".contains(it)) {
            return Err(Error::Settings(format!(
                "{extension:?} cannot be the extension of answers; try out, ans or a"
            )));
        }
        Ok(())
    }
}

/// The files that a [`Selection`] found. Clones share them.
#[derive(Clone)]
pub struct Dataset(Arc<Found>);

struct Found {
    classifier: Arc<Classifier>,
    roots: Vec<Arc<Root>>,
    threads: Option<NonZero<usize>>,
    /// A tar is one entry here.
    entries: Vec<Entry>,
    /// The same with the members of each tar, if there is one.
    unpacked: OnceLock<Vec<Entry>>,
}

impl Dataset {
    /// Walks the paths.
    ///
    /// # Errors
    ///
    /// If the settings are wrong, or there is no input at all. A tar counts as one until it is read.
    pub fn find(selection: Selection) -> Result<Self, Error> {
        Self::find_counting(selection, None, &Progress::default())
    }

    /// Like [`find`](Self::find), and adds 1 to `found` for each file.
    pub(crate) fn find_counting(
        selection: Selection,
        threads: Option<NonZero<usize>>,
        found: &Progress,
    ) -> Result<Self, Error> {
        selection.check_extension()?;
        let (globs, roots) =
            (globs::Globs::new(&selection.include, &selection.exclude)?, walk::roots(&selection.paths));
        let classifier = Arc::new(Classifier { selection, globs });
        let mut dataset = Found { classifier, roots, threads, entries: Vec::new(), unpacked: OnceLock::new() };
        let mut entries = dataset.walk(found);
        dataset.classify(&mut entries, |packing| !matches!(packing, Packing::Tar(_)));
        dataset.entries = entries;
        let dataset = Self(Arc::new(dataset));
        dataset.expect_inputs(dataset.entries()).map(|()| dataset.clone())
    }

    /// Every file under `path`, with the members of its archives, and no decision about any.
    pub(crate) fn files_under(path: PathBuf) -> Vec<Entry> {
        let entries = walk::walk(&walk::roots(&[path])[0], &Progress::default()).into_iter().flat_map(Entry::unpacked);
        let is_shown = |entry: &Entry| entry.below_root().iter().all(|name| classify::why_ignored(name).is_none());
        entries.filter(|entry| is_shown(entry) && !entry.is_special()).collect()
    }

    /// The inputs, in order. A compressed tar is unpacked to a temporary file for this.
    pub fn inputs(&self) -> impl Iterator<Item = &Entry> {
        self.unpacked().iter().filter(|entry| entry.reason.is_input())
    }

    /// Every file, where each tar is still a single entry.
    pub(crate) fn entries(&self) -> &[Entry] {
        &self.0.entries
    }

    /// Every file, with the members of each tar.
    pub(crate) fn unpacked(&self) -> &[Entry] {
        if !self.entries().iter().any(Entry::is_unopened) {
            return self.entries();
        }
        self.0.unpacked.get_or_init(|| {
            let mut entries = self.0.entries.clone();
            self.0.classify(&mut entries, |_| true);
            entries
        })
    }

    /// Every file, each with its place among the [`entries`](Self::entries). A tar is read as its members are taken.
    pub(crate) fn stream(&self, progress: &Progress) -> impl Iterator<Item = (usize, Entry)> + Send + use<> {
        let (found, progress) = (Arc::clone(&self.0), Arc::clone(progress));
        (0..found.entries.len()).flat_map(move |place| {
            let (mut entry, classifier) = (Some(found.entries[place].clone()), &found.classifier);
            let tar = entry.take_if(|entry| entry.is_unopened());
            let members = tar.map(|tar| stream::members(tar, Arc::clone(classifier), Arc::clone(&progress)));
            entry.into_iter().chain(members.into_iter().flatten()).map(move |entry| (place, entry))
        })
    }

    pub(crate) fn selection(&self) -> &Selection {
        &self.0.classifier.selection
    }

    pub(crate) fn roots(&self) -> &[Arc<Root>] {
        &self.0.roots
    }

    /// The files outside the dataset that may be its answers.
    pub(crate) fn nearby(&self) -> Vec<Entry> {
        walk::nearby(self.roots(), true)
    }

    /// A digest of the roots' names, and of the names and sizes of all shards' inputs.
    pub(crate) fn identity(&self) -> u64 {
        let roots = self
            .roots()
            .iter()
            .map(|root| digest::of_path(paths::real(&root.path).file_name().unwrap_or_default().as_ref()));
        let inputs = self.entries().iter().filter(|entry| entry.reason.is_input_of_any_shard());
        let inputs = inputs.map(|entry| digest::of_numbers([digest::of_path(&entry.relative()), entry.stored_len()]));
        roots.chain(inputs).fold(0, u64::wrapping_add)
    }

    /// Fails if a tar has yielded no `files`, which is known only once it has been read.
    pub(crate) fn expect_some(&self, files: u64, was_stopped: bool) -> Result<(), Error> {
        match self.entries().iter().find(|entry| entry.is_unopened()) {
            Some(tar) if files == 0 && !was_stopped && self.selection().shard.is_none() => {
                Err(Error::NoInputs(format!("every file in {} is skipped", tar.name())))
            }
            _ => Ok(()),
        }
    }

    /// Says why not, if none of the `entries` is an input.
    pub(crate) fn expect_inputs(&self, entries: &[Entry]) -> Result<(), Error> {
        let is_missing =
            |entry: &&Entry| *entry.path == entry.root.path && entry.why_unreadable().is_some() && !entry.path.exists();
        if entries.iter().any(|entry| entry.reason.is_input_of_any_shard() && !is_missing(&entry)) {
            return Ok(());
        }
        self.expect_some(0, false)?;
        Err(Error::NoInputs(match entries.iter().find(is_missing) {
            Some(entry) => format!("{} does not exist", entry.name()),
            None => {
                let paths: Vec<_> = self.selection().paths.iter().take(9).map(|path| paths::display(path)).collect();
                let reasons: BTreeSet<_> = entries.iter().map(|entry| entry.reason.to_string()).collect();
                let reasons = if reasons.is_empty() {
                    String::new()
                } else {
                    format!(" ({})", Vec::from_iter(reasons).join("; "))
                };
                format!("{} skipped in {}{reasons}", plural(entries.len(), "file"), paths.join(", "))
            }
        }))
    }
}

impl std::fmt::Debug for Dataset {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.entries()).finish()
    }
}

impl Found {
    /// A file that several roots lead to is listed once, and as named if it is.
    fn walk(&self, found: &Progress) -> Vec<Entry> {
        if let [root] = &self.roots[..] {
            return walk::walk(root, found);
        }
        let named: HashSet<_> = self.roots.iter().filter(|root| !root.is_folder).map(|root| &*root.prefix).collect();
        // An archive is listed at once if one of its members is named too.
        let above: HashSet<_> = named.iter().flat_map(|path| path.ancestors().skip(1)).collect();
        let unpack = |entry: Entry| if above.contains(&*entry.relative()) { entry.unpacked() } else { vec![entry] };
        let mut seen = HashSet::new();
        let is_first = |entry: &Entry| {
            let relative = entry.relative();
            (*entry.path == entry.root.path || !named.contains(&*relative)) && seen.insert(digest::of_path(&relative))
        };
        self.roots.iter().flat_map(|root| walk::walk(root, found)).flat_map(unpack).filter(is_first).collect()
    }

    /// Decides about the undecided entries, after unpacking the archives that `unpacks` takes.
    fn classify(&self, entries: &mut Vec<Entry>, unpacks: fn(Packing) -> bool) {
        let classifier = &self.classifier;
        let is_undecided = |entry: &&mut Entry| entry.reason == Reason::Undecided;
        let name = |entry: &mut Entry| entry.reason = classifier.by_name(entry);
        let is_wanted =
            |entry: &Entry| entry.is_unopened() && matches!(entry.content, Content::Archive(it) if unpacks(it));
        entries.iter_mut().filter(is_undecided).for_each(name);
        if entries.iter().any(is_wanted) {
            let unpack = |entry: Entry| if is_wanted(&entry) { entry.unpacked() } else { vec![entry] };
            *entries = std::mem::take(entries).into_iter().flat_map(unpack).collect();
            entries.iter_mut().filter(is_undecided).for_each(name);
        }

        let (ledgers, unread) = (Ledgers::default(), Vec::from_iter(entries.iter_mut().filter(is_undecided)));
        let read = |entry: &mut Entry| entry.reason = classifier.by_content(entry, &ledgers);
        let pool = || rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, NonZero::get)).build().ok();
        match (unread.len() > FEW_FILES).then(pool).flatten() {
            Some(pool) => pool.install(|| unread.into_par_iter().for_each(read)),
            None => unread.into_iter().for_each(read),
        }

        let is_known = |entry: &&mut Entry| !classifier.depends_on_neighbours(entry);
        if !entries.iter_mut().all(|entry| is_known(&entry)) {
            let (others, mut doubtful): (Vec<_>, Vec<_>) = entries.iter_mut().partition(is_known);
            let nearby = walk::nearby(&self.roots, false);
            let others = others.iter().map(|entry| &**entry).chain(&nearby).map(Entry::path_with_folder);
            classifier.by_neighbours(&mut doubtful, others);
        }
        entries.iter_mut().for_each(|entry| classifier.by_shard(entry));
    }
}
