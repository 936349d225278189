//! Finding each case of the baseline in the run.

use std::collections::{HashMap, HashSet, VecDeque};

use super::{Change, Comparison, LISTED};
use crate::dataset::is_compressed;
use crate::paths;
use crate::report::units;
use crate::results::reader::Row;

const SEPARATORS: [char; 2] = ['/', '\\'];

/// What the gate groups a case by: its puzzle's index in [`Cases::puzzles`], its rows and its columns.
pub(super) type Size = (u32, u32, u32);

struct Outcome {
    case: u64,
    /// `None` for an error.
    answer: Option<u64>,
    /// 0 if the case was not timed.
    time: u64,
    size: Size,
}

/// A case that both runs solved and timed.
pub(super) struct Pair<'a> {
    pub(super) file: &'a str,
    pub(super) case: u64,
    pub(super) size: Size,
    pub(super) before_ns: u64,
    pub(super) after_ns: u64,
}

/// Every case of a run, by file in order of appearance.
#[derive(Default)]
pub(in crate::report) struct Cases {
    files: Vec<(String, Vec<Outcome>)>,
    file_index: HashMap<String, usize>,
    pub(super) puzzles: Vec<String>,
}

impl Cases {
    pub(in crate::report) fn add(&mut self, row: &Row) {
        let mut file = self.files.len().wrapping_sub(1);
        if self.files.last().is_none_or(|(name, _)| name != row.file) {
            file = *self.file_index.entry(row.file.into()).or_insert(self.files.len());
            if file == self.files.len() {
                self.files.push((row.file.into(), Vec::new()));
            }
        }
        let puzzle = self.puzzles.iter().rposition(|name| name == row.puzzle).unwrap_or_else(|| {
            self.puzzles.push(row.puzzle.into());
            self.puzzles.len() - 1
        });
        self.files[file].1.push(Outcome {
            case: row.case.number,
            answer: row.error.is_none().then_some(row.case.counts.answer as u64),
            time: if row.is_timed { row.case.times.total_ns().max(1) } else { 0 },
            size: (puzzle as u32, row.case.rows, row.case.cols),
        });
    }

    /// No cases yet, but the same index for each puzzle.
    pub(super) fn with_puzzles_of(other: &Self) -> Self {
        Self { puzzles: other.puzzles.clone(), ..Self::default() }
    }

    pub(super) fn sort(&mut self) {
        self.files.iter_mut().for_each(|(_, outcomes)| outcomes.sort_by_key(|outcome| outcome.case));
    }

    /// The files' names, without their first `depth` folders and without a compression's extension.
    fn keys(&self, depth: usize) -> impl Iterator<Item = &str> {
        self.files.iter().map(move |(name, _)| key_of(name.splitn(depth + 1, SEPARATORS).last().unwrap_or(name)))
    }

    /// How many leading folders all files share.
    fn shared_depth(&self) -> usize {
        let shared = paths::shared_folder(self.files.iter().map(|(name, _)| name.replace(SEPARATORS, "/")));
        shared.to_string_lossy().split_inclusive('/').count()
    }
}

fn key_of(name: &str) -> &str {
    name.rsplit_once('.').filter(|_| is_compressed(name.as_ref())).map_or(name, |(plain, _)| plain)
}

fn has_error(outcomes: &[Outcome]) -> bool {
    outcomes.iter().any(|outcome| outcome.answer.is_none())
}

/// The dataset may have lain elsewhere. This finds how many shared folders to drop on each side, so that the most
/// files agree in their names and in the size of their first board.
fn align(before: &Cases, after: &Cases) -> (usize, usize) {
    let is_alike = |old: &Outcome, new: &Outcome| old.size == new.size || old.answer.and(new.answer).is_none();
    let mut best = (0, (0, 0));
    for before_depth in 0..=before.shared_depth() {
        let known: HashMap<_, _> =
            before.keys(before_depth).zip(&before.files).map(|(key, file)| (key, &file.1[0])).collect();
        for after_depth in 0..=after.shared_depth() {
            let files = after.keys(after_depth).zip(&after.files);
            let agreeing =
                files.filter(|(key, file)| known.get(key).is_some_and(|old| is_alike(old, &file.1[0]))).count();
            if agreeing > best.0 {
                best = (agreeing, (before_depth, after_depth));
            }
        }
    }
    best.1
}

impl Comparison {
    /// Notes what became of each case, and returns those that can be compared in time. Both sides must be sorted.
    pub(super) fn pair<'a>(&mut self, before: &'a Cases, after: &'a Cases) -> Vec<Pair<'a>> {
        let (before_depth, after_depth) = align(before, after);
        // `x.in` and `x.in.gz` have one key, and pair in order.
        let mut unpaired = HashMap::<_, VecDeque<usize>>::new();
        before.keys(before_depth).zip(0..).for_each(|(key, file)| unpaired.entry(key).or_default().push_back(file));
        let (mut pairs, mut failed) = (Vec::new(), HashSet::new());
        for ((name, outcomes), key) in after.files.iter().zip(after.keys(after_depth)) {
            let earlier = unpaired.get_mut(key).and_then(VecDeque::pop_front);
            let earlier = earlier.map_or(&[][..], |file| &before.files[file].1);
            let fails = has_error(outcomes);
            failed.extend(fails.then_some(key));
            if fails && !earlier.is_empty() && !has_error(earlier) {
                note(&mut self.newly_failing_files, || name.clone());
            }
            self.pair_file(name, earlier, outcomes, fails, &mut pairs);
        }
        let mut left: Vec<_> =
            unpaired.into_iter().flat_map(|(key, files)| files.into_iter().map(move |file| (file, key))).collect();
        left.sort_unstable();
        for (file, key) in left {
            // An archive or a folder that cannot be read has one row for all that it holds.
            let fails = key.match_indices(SEPARATORS).any(|(end, _)| failed.contains(key_of(&key[..end])));
            self.pair_file(&before.files[file].0, &before.files[file].1, &[], fails, &mut pairs);
        }
        pairs
    }

    /// If the file `fails`, the cases that it no longer has count as failing, not as vanished.
    fn pair_file<'a>(
        &mut self,
        file: &'a str,
        before: &[Outcome],
        after: &[Outcome],
        fails: bool,
        pairs: &mut Vec<Pair<'a>>,
    ) {
        let name = |outcome: &Outcome| units::case(file, outcome.case);
        // A board of another size is another case, unless its answer shows a change anyway.
        let partner = |outcomes: &[Outcome], of: &Outcome| {
            let same_number = outcomes[outcomes.partition_point(|it| it.case < of.case)..].iter();
            let mut same_number = same_number.take_while(|it| it.case == of.case);
            let found = same_number.find(|it| it.answer.is_some() && (it.size == of.size || it.answer != of.answer));
            found.map(|it| (it.answer, it.time))
        };
        for new in after.iter().filter(|new| new.answer.is_some() && partner(before, new).is_none()) {
            note(&mut self.only_in_run, || name(new));
        }
        for old in before {
            let Some(answer) = old.answer else { continue };
            let (new_answer, after_ns) = match partner(after, old) {
                Some(new) => new,
                None if fails => (None, 0),
                None => {
                    note(&mut self.only_in_baseline, || name(old));
                    continue;
                }
            };
            self.paired += u64::from(new_answer.is_some());
            self.now_failing += u64::from(new_answer.is_none());
            if new_answer != old.answer {
                self.changed += 1;
                if self.changes.len() < LISTED {
                    self.changes.push(Change { case: name(old), before: answer, after: new_answer });
                }
            }
            if old.time > 0 && after_ns > 0 {
                pairs.push(Pair { file, case: old.case, size: old.size, before_ns: old.time, after_ns });
            }
        }
    }
}

fn note((count, names): &mut (u64, Vec<String>), name: impl FnOnce() -> String) {
    *count += 1;
    names.extend((names.len() < LISTED).then(name));
}
