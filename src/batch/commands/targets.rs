//! Where `solve` puts each answer.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::PathBuf;

use super::options::SolveOptions;
use crate::batch::dataset::names::{self, answer_beside, answer_path};
use crate::batch::{Dataset, Entry, RunFile};
use crate::format::Fault;

/// The paths of the answers.
pub(super) struct Targets {
    /// `None` for answers beside their inputs.
    root: Option<PathBuf>,
    pub(super) extension: String,
    /// The hashes of all the answers' paths, in order.
    taken: (RandomState, Vec<u64>),
    /// The answers that several inputs would share, and their names.
    shared: HashMap<PathBuf, Vec<String>>,
}

impl Targets {
    pub(super) fn new(dataset: &Dataset, options: &SolveOptions) -> Self {
        let root = (!options.in_place).then(|| options.output.clone());
        let extension = dataset.selection().answer_extension.clone();
        let mut targets = Self { root, extension, taken: Default::default(), shared: HashMap::new() };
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
        (targets.shared, targets.taken) = (shared, (hasher, hashed.iter().map(|&(hash, _)| hash).collect()));
        targets
    }

    /// Whether an input of any shard may have the answer that `entry` would have.
    pub(super) fn is_taken(&self, entry: &Entry) -> bool {
        self.taken.1.binary_search(&self.taken.0.hash_one(self.path(entry, &self.extension))).is_ok()
    }

    pub(super) fn path(&self, input: &Entry, extension: &str) -> PathBuf {
        match &self.root {
            Some(root) => root.join(answer_path(&input.relative, extension)),
            None => answer_beside(&input.path, extension),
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
