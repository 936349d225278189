//! Finding the input that an answer belongs to, under any naming scheme.

use std::path::{Component, Path};

use super::containers::Codec;
use super::schemes;
use crate::digest;
use crate::lookup::Lookup;

/// Files that may be inputs, each under a number of the caller's.
pub(crate) struct Inputs {
    /// A hash of each path in lower case, one of it as it is, and the number.
    keys: Vec<(u64, u64, usize)>,
    by_lower_case: Lookup,
}

/// Neither a leading `./` nor a compression's extension matters.
fn keys(path: &Path) -> (u64, u64) {
    let mut bytes = Vec::with_capacity(path.as_os_str().len() + 1);
    for part in path.components().filter(|&part| part != Component::CurDir) {
        bytes.push(b'/');
        bytes.extend_from_slice(part.as_os_str().as_encoded_bytes());
    }
    if Codec::of(path).is_some() {
        bytes.truncate(memchr::memrchr(b'.', &bytes).unwrap_or(0));
    }
    let exact = digest::of_bytes(&bytes);
    bytes.make_ascii_lowercase();
    (digest::of_bytes(&bytes), exact)
}

impl Inputs {
    pub(crate) fn new(files: impl Iterator<Item = (usize, impl AsRef<Path>)>) -> Self {
        let key = |(number, (lower, exact))| (lower, exact, number);
        let keys: Vec<_> = files.map(|(number, path)| key((number, keys(path.as_ref())))).collect();
        let mut by_lower_case = Lookup::new(keys.len());
        keys.iter().for_each(|key| by_lower_case.add(key.0));
        Self { keys, by_lower_case }
    }

    /// The input with the likeliest name for this answer. There are several only if their names are alike but for
    /// compression or letter case. `extension` is the one that the user chose for answers.
    pub(crate) fn of_answer(&self, answer: &Path, extension: Option<&str>) -> Vec<usize> {
        schemes::input_paths(answer, extension)
            .map(|input| self.at(&input))
            .find(|found| !found.is_empty())
            .unwrap_or_default()
    }

    fn at(&self, path: &Path) -> Vec<usize> {
        let (lower, exact) = keys(path);
        let alike = self.by_lower_case.candidates(lower).map(|at| self.keys[at]).filter(|key| key.0 == lower);
        let has_exact = alike.clone().any(|key| key.1 == exact);
        alike.filter(|key| !has_exact || key.1 == exact).map(|key| key.2).collect()
    }
}
