//! Which answers belong to which input, beside it or in a tree of their own.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::dataset::schemes::{self, MOVES_EXTENSION, Naming};
use crate::dataset::{Dataset, Entry, Inputs};
use crate::error::Error;
use crate::paths::{has_extension, shared_folder};

pub(super) struct Pairs {
    /// The files that may be answers.
    answers: Vec<Entry>,
    /// For an input's place in the dataset: the places of its answers.
    of_input: HashMap<usize, Vec<usize>>,
    /// The places of the answers that belong to no file.
    strays: Vec<usize>,
}

impl Pairs {
    pub(super) fn beside(dataset: &Dataset) -> Self {
        let (files, extension) = (dataset.unpacked(), dataset.selection().answer_extension.as_deref());
        let mut nearby = dataset.nearby();
        if !nearby.is_empty() {
            let known: HashSet<_> = files.iter().map(Entry::path_with_folder).collect();
            nearby.retain(|entry| !known.contains(&entry.path_with_folder()));
        }
        // An answer may belong to a file that is no input of this run, so all of them take part.
        let inputs = Inputs::new(
            no_answers(files.iter().chain(&nearby), extension).map(|(at, file)| (at, file.path_with_folder())),
        );
        let others = files.iter().filter(|entry| !entry.reason.is_input() && !entry.is_special());
        let (own, answers) = (others.clone().count(), others.cloned().chain(nearby).collect());
        let mut pairs = Self::new(answers, extension, |answer| inputs.of_answer(&answer.path_with_folder(), extension));
        // A compiler's `a.out` is no stray answer, so strays count only in folders that have real answers.
        let paired: HashSet<_> = pairs.of_input.values().flatten().map(|&at| pairs.answers[at].path.parent()).collect();
        let is_among_answers = |&at: &usize| at < own && paired.contains(&pairs.answers[at].path.parent());
        pairs.strays = pairs.strays.iter().copied().filter(is_among_answers).collect();
        pairs
    }

    /// The tree may lie inside a lone wrapper folder, and so may the inputs.
    pub(super) fn under(dataset: &Dataset, tree: &Path) -> Result<Self, Error> {
        let (files, extension) = (dataset.unpacked(), dataset.selection().answer_extension.as_deref());
        let mut answers = Dataset::files_under(tree.into());
        if let Some(cause) = answers.first().filter(|first| *first.path == *tree).and_then(Entry::why_unreadable) {
            let cause = if tree.exists() { &format!("cannot be read: {cause}") } else { "does not exist" };
            return Err(Error::Settings(format!("{} {cause}; name a folder or an archive of answers", tree.display())));
        }
        let inputs: HashSet<_> = dataset.inputs().map(|input| &input.path).collect();
        answers.retain(|answer| !inputs.contains(&answer.path));
        let named = answers.iter().filter(|answer| schemes::naming(&answer.path, extension) == Naming::Answer);
        let answer_wrappers = if named.clone().next().is_some() { wrappers(named) } else { wrappers(answers.iter()) };
        let depths =
            (0..=wrappers(dataset.inputs())).flat_map(|input| (0..=answer_wrappers).map(move |answer| (input, answer)));
        // The last resort is that the two trees are `in/` and `out/`, whose files have the same names.
        let layouts = [("", ""), ("in", "out")]
            .into_iter()
            .flat_map(|folders| depths.clone().map(move |depths| (folders, depths)));

        let mut first = None;
        for ((input_folder, answer_folder), (input_depth, answer_depth)) in layouts {
            let inputs = Inputs::new(
                no_answers(files.iter(), extension).map(|(at, file)| (at, moved(file, input_depth, input_folder))),
            );
            let inputs_of = |answer: &Entry| inputs.of_answer(&moved(answer, answer_depth, answer_folder), extension);
            let mut pairs = Self::new(std::mem::take(&mut answers), extension, inputs_of);
            // If single files were named, the tree's other answers may well have inputs that were not.
            if dataset.inputs().any(|input| input.below_root() == Path::new("")) {
                pairs.strays.clear();
            }
            if pairs.of_input.keys().any(|&input| files[input].reason.is_input()) {
                return Ok(pairs);
            }
            answers = std::mem::take(&mut pairs.answers);
            first.get_or_insert(pairs);
        }
        Ok(Self { answers, ..first.expect("there is a layout") })
    }

    fn new(answers: Vec<Entry>, extension: Option<&str>, inputs_of: impl Fn(&Entry) -> Vec<usize>) -> Self {
        let (mut of_input, mut strays) = (HashMap::<_, Vec<_>>::new(), Vec::new());
        for (place, answer) in answers.iter().enumerate().filter(|(_, it)| !has_extension(&it.path, MOVES_EXTENSION)) {
            let inputs = inputs_of(answer);
            strays.extend(
                (inputs.is_empty() && schemes::naming(&answer.path, extension) == Naming::Answer).then_some(place),
            );
            inputs.into_iter().for_each(|input| of_input.entry(input).or_default().push(place));
        }
        Self { answers, of_input, strays }
    }

    pub(super) fn answers_of(&self, input: usize) -> impl Iterator<Item = &Entry> {
        self.of_input.get(&input).into_iter().flatten().map(|&place| &self.answers[place])
    }

    pub(super) fn strays(&self) -> impl Iterator<Item = &Entry> {
        self.strays.iter().map(|&place| &self.answers[place])
    }
}

/// The files that are no answers themselves, with their places.
fn no_answers<'a>(
    files: impl Iterator<Item = &'a Entry>,
    extension: Option<&str>,
) -> impl Iterator<Item = (usize, &'a Entry)> {
    let is_answer =
        move |file: &Entry| file.reason.is_answer() || schemes::naming(&file.path, extension) == Naming::Answer;
    files.enumerate().filter(move |(_, file)| file.reason.is_input() || !is_answer(file))
}

/// How many leading folders all the files share.
fn wrappers<'a>(files: impl Iterator<Item = &'a Entry>) -> usize {
    shared_folder(files.map(Entry::relative)).iter().count()
}

/// A file's mirrored path without its first `depth` folders, in `folder`.
fn moved(file: &Entry, depth: usize, folder: &str) -> PathBuf {
    Path::new(folder).iter().chain(file.relative().iter().skip(depth)).collect()
}
