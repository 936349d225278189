//! Where each input's answers go, and which ledger lists them.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use super::SolveOptions;
use crate::dataset::schemes::{MOVES_EXTENSION, answer_path};
use crate::dataset::{Dataset, Entry};
use crate::format::Fault;
use crate::output::{Claim, Files, Ledger, folder_of};
use crate::results::RunFile;
use crate::threads::lock;
use crate::{digest, paths};

/// An input and its answer, as a ledger names them.
pub(super) struct Place {
    pub(super) ledger: Arc<Ledger>,
    pub(super) input: PathBuf,
    pub(super) answer: PathBuf,
    /// Other ledgers above an answer beside its input, each with its own way to the input.
    others: Vec<(Arc<Ledger>, PathBuf)>,
}

impl Place {
    /// The claims on the input's answers, in every ledger.
    pub(super) fn claims(&self) -> Vec<(&Ledger, Claim<'_>)> {
        let homes =
            [(&self.ledger, &self.input)].into_iter().chain(self.others.iter().map(|(ledger, input)| (ledger, input)));
        homes.flat_map(|(ledger, input)| ledger.of_input(input).into_iter().map(|claim| (&**ledger, claim))).collect()
    }

    /// The claims on another input's answer at this place, and on that input's other answers beside it.
    pub(super) fn displaced(&self) -> Vec<(&Ledger, Claim<'_>)> {
        let before = self.ledger.on(&self.answer).into_iter().filter(|it| it.is_answer() && it.input != self.input);
        let claims = before.flat_map(|it| self.ledger.of_input(&it.input));
        claims.filter(|it| it.name.parent() == self.answer.parent()).map(|claim| (&*self.ledger, claim)).collect()
    }

    pub(super) fn answer_path(&self) -> PathBuf {
        self.ledger.folder.join(&self.answer)
    }
}

/// A ledger, and the way from its folder to a root's.
type Home = (Arc<Ledger>, Arc<Path>);

pub(super) struct Places {
    dataset: Dataset,
    /// `None` for answers beside their inputs.
    output: Option<PathBuf>,
    /// By the digests of the ledger's folder and the root's.
    homes: Mutex<HashMap<[u64; 2], Home>>,
    /// The answers that several inputs would share, and the names of those.
    shared: HashMap<PathBuf, Vec<String>>,
    real_inputs: OnceLock<HashSet<u64>>,
}

impl Places {
    pub(super) fn new(dataset: &Dataset, options: &SolveOptions) -> Self {
        let (dataset, output) = (dataset.clone(), (!options.in_place).then(|| options.output.clone()));
        let (homes, shared, real_inputs) = Default::default();
        let mut places = Self { dataset, output, homes, shared, real_inputs };
        if options.answers {
            places.shared = places.find_shared();
        }
        places
    }

    fn find_shared(&self) -> HashMap<PathBuf, Vec<String>> {
        let has_answer =
            |it: &&Entry| it.reason.is_input_of_any_shard() && it.why_unreadable().is_none() && !it.is_unopened();
        let inputs = self.dataset.entries().iter().filter(has_answer);
        // Files on disk that all end in `.in` have different answers, and most datasets are like that.
        if inputs.clone().all(|input| !input.is_member() && input.path.as_os_str().as_encoded_bytes().ends_with(b".in"))
        {
            return HashMap::new();
        }
        // Only hashes are kept for every input. Names are compared where two hashes agree.
        let mut hashed: Vec<_> = inputs.map(|input| (self.key(input), input)).collect();
        hashed.sort_by_key(|&(hash, _)| hash);
        let mut shared: HashMap<_, Vec<_>> = HashMap::new();
        for &(_, input) in hashed.chunk_by(|a, b| a.0 == b.0).filter(|group| group.len() > 1).flatten() {
            shared.entry(self.path(input, None)).or_default().push(input.name());
        }
        shared.retain(|_, inputs| inputs.len() > 1);
        shared
    }

    /// The answer's path below the output folder, or beside the input.
    fn path(&self, input: &Entry, extension: Option<&str>) -> PathBuf {
        let mirrored = if self.output.is_some() { input.relative() } else { input.path_with_folder() };
        answer_path(&mirrored, extension.or(self.dataset.selection().answer_extension.as_deref()))
    }

    /// Beside the inputs, the ledger lies in the folder that was named, unless the answer lies outside that.
    pub(super) fn of(&self, files: &Files, input: &Entry) -> Place {
        let (root, path) = (&input.root, self.path(input, None));
        let named = if root.is_folder { &root.path } else { root.path.parent().unwrap_or(&root.path) };
        let home = match &self.output {
            Some(output) => output,
            None if path.starts_with(named) && path.is_absolute() == named.is_absolute() => named,
            None => path.parent().unwrap_or(named),
        };
        let find_home = || {
            let ledger = files.ledgers.of(home);
            let way = ledger.way_to(named).into();
            (ledger, way)
        };
        let (ledger, way) =
            lock(&self.homes).entry([home, named].map(digest::of_path)).or_insert_with(find_home).clone();
        let above = self.output.is_none().then(|| files.ledgers.above(folder_of(&path), Some(&ledger)));
        let others = above
            .iter()
            .flat_map(|above| &above.ledgers)
            .map(|other| (Arc::clone(other), paths::way(&other.folder, &paths::in_real_folder(&input.path))))
            .collect();
        let answer = if self.output.is_some() { path } else { path.strip_prefix(home).unwrap_or(&path).into() };
        Place { ledger, input: paths::join(&way, paths::below(&input.path, named)), answer, others }
    }

    /// Is the same for two inputs only if their answers are.
    pub(super) fn key(&self, input: &Entry) -> u64 {
        digest::of_path(&self.path(input, None))
    }

    /// The name of the file for an input's moves.
    pub(super) fn moves(&self, input: &Entry, place: &Place) -> PathBuf {
        place.answer.with_file_name(self.path(input, Some(MOVES_EXTENSION)).file_name().unwrap_or_default())
    }

    /// Says why, if an input can have no answer at its place.
    pub(super) fn check(&self, input: &Entry, place: &Place) -> Result<(), Fault> {
        let answer = || paths::display(&place.answer_path());
        let sharing = || self.shared.get(&self.path(input, None));
        let cause = if self.output.is_none() && input.is_member() {
            "an answer cannot be written into an archive; leave out --in-place, or unpack it".into()
        } else if let Some(inputs) = (!self.shared.is_empty()).then(sharing).flatten() {
            format!("the answers of {} would both be {}; rename or --exclude one", inputs.join(" and "), answer())
        } else if place.answer.file_name().and_then(|name| RunFile::from_name(name.to_str()?)).is_some() {
            format!("its answer would be {}, a name that gridmatch keeps for itself", answer())
        } else {
            return Ok(());
        };
        Err(Fault::new(cause))
    }

    /// Whether `path` is an input by any name, links included.
    pub(super) fn is_input(&self, path: &Path) -> bool {
        let real = |path: &Path| path.canonicalize().ok().map(|real| digest::of_path(&real));
        let inputs = self.dataset.entries().iter().filter(|entry| entry.reason.is_input_of_any_shard());
        let real_inputs = self.real_inputs.get_or_init(|| inputs.filter_map(|input| real(input.disk_path())).collect());
        real(path).is_some_and(|path| real_inputs.contains(&path))
    }
}
