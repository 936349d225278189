//! Pairing the cases of two runs: did an answer change, and did it get slower?

use std::collections::{BTreeSet, HashMap};

use serde::Serialize;

use super::LoadError;
use super::results::Row;
use super::run::Run;
use crate::batch::RunRecord;

/// The most cases that each list names.
const LISTED: usize = 10;

/// How a run differs from its baseline.
#[derive(Debug, Default, Serialize)]
pub struct Comparison {
    /// Where the baseline was read from.
    pub baseline: String,
    /// Why the times may not be comparable, such as another processor or an unfinished baseline.
    pub cautions: Vec<String>,
    /// The cases that both runs solved.
    pub paired: u64,
    /// The cases whose answer changed, or that now fail.
    pub changed: u64,
    /// The first of those.
    pub changes: Vec<Change>,
    /// The change in time, if any pair has times on both sides.
    pub speedup: Option<Speedup>,
    /// The cases that lost the most time, worst first.
    pub regressions: Vec<Regression>,
    /// The cases that only the baseline solved, and the first of them.
    pub only_in_baseline: (u64, Vec<String>),
    /// The cases that only this run solved, and the first of them.
    pub only_in_run: (u64, Vec<String>),
}

/// A case whose answer is not what it was.
#[derive(Debug, Serialize)]
pub struct Change {
    /// The file and the case.
    pub case: String,
    /// The baseline's answer.
    pub before: u64,
    /// This run's answer, or `None` if the case now fails.
    pub after: Option<u64>,
}

/// A case that takes longer than it did.
#[derive(Debug, Serialize)]
pub struct Regression {
    /// The file and the case.
    pub case: String,
    /// The baseline's time.
    pub before_ns: u64,
    /// This run's time.
    pub after_ns: u64,
}

/// The baseline's time over this run's: above 1 is faster.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Speedup {
    /// The geometric mean over the paired cases.
    pub ratio: f64,
    /// The 95% confidence interval of that mean. One pair gives none.
    pub interval: Option<(f64, f64)>,
    /// The factor by which two runs of one program may differ, to judge by these two.
    pub noise: f64,
}

impl Speedup {
    /// Whether the run is slower by more than `percent`, and by more than the noise.
    pub fn is_slower_than(&self, percent: f64) -> bool {
        1.0 / self.ratio > self.noise.max(1.0 + percent / 100.0)
    }

    /// Neighbouring cases share the machine's mood, so the interval comes from the means of up to 20
    /// consecutive blocks and not from single cases (the method of batch means).
    fn new(log_ratios: &[f64]) -> Option<Self> {
        const T_975: [f64; 19] = [
            12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228, 2.201, 2.179, 2.160, 2.145, 2.131,
            2.120, 2.110, 2.101, 2.093,
        ];
        // A slowdown of two times must always count, so the noise never excuses more than this.
        const MOST_NOISE: f64 = 1.6;
        let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
        let deviation = |values: &[f64]| {
            let centre = mean(values);
            (values.iter().map(|value| (value - centre).powi(2)).sum::<f64>() / (values.len() - 1) as f64).sqrt()
        };
        let (pairs, centre) = (log_ratios.len(), mean(log_ratios));
        if pairs < 2 {
            return (pairs == 1).then(|| Self { ratio: centre.exp(), interval: None, noise: MOST_NOISE });
        }
        let blocks = pairs.min(T_975.len() + 1);
        let means: Vec<_> =
            (0..blocks).map(|block| mean(&log_ratios[block * pairs / blocks..(block + 1) * pairs / blocks])).collect();
        let margin = T_975[blocks - 2] * deviation(&means) / (blocks as f64).sqrt();
        // More cases narrow the interval, but a whole run can still be slow. How far single cases
        // scatter shows how restless the machine is.
        let noise = margin.max(2.0 * deviation(log_ratios)).exp().min(MOST_NOISE);
        Some(Self { ratio: centre.exp(), interval: Some(((centre - margin).exp(), (centre + margin).exp())), noise })
    }
}

struct Outcome {
    case: u64,
    /// `None` for an error.
    answer: Option<u64>,
    /// 0 if the case was not timed.
    time: u64,
    size: (u32, u32),
}

/// Every case of a run, by file in order of appearance.
#[derive(Default)]
pub(super) struct Cases {
    files: Vec<(String, Vec<Outcome>)>,
    index: HashMap<String, usize>,
}

impl Cases {
    pub(super) fn add(&mut self, row: &Row) {
        let mut file = self.files.len().wrapping_sub(1);
        if self.files.last().is_none_or(|(name, _)| name != row.file) {
            file = *self.index.entry(row.file.into()).or_insert(self.files.len());
            if file == self.files.len() {
                self.files.push((row.file.into(), Vec::new()));
            }
        }
        let answer = row.error.is_none().then_some(row.case.counts.answer as u64);
        let time = if row.is_timed { row.case.times.total_ns().max(1) } else { 0 };
        self.files[file].1.push(Outcome { case: row.case.number, answer, time, size: (row.case.rows, row.case.cols) });
    }

    /// The files' names without their first `depth` folders.
    fn keys(&self, depth: usize) -> impl Iterator<Item = &str> {
        self.files.iter().map(move |(name, _)| {
            let key = name.splitn(depth + 1, ['/', '\\']).last().unwrap_or(name);
            key.strip_suffix(".gz").unwrap_or(key)
        })
    }

    /// How many leading folders all files share.
    fn shared_depth(&self) -> usize {
        let folders =
            |file: usize| self.files[file].0.split_inclusive(['/', '\\']).filter(|it| it.ends_with(['/', '\\']));
        (0..self.files.len())
            .map(|file| folders(file).zip(folders(0)).take_while(|(a, b)| a == b).count())
            .min()
            .unwrap_or(0)
    }
}

/// The dataset may have lain elsewhere: how many shared folders to drop on each side so that the most
/// files agree in their names and in the size of their first board.
fn align(before: &Cases, after: &Cases) -> (usize, usize) {
    let mut best = (0, (0, 0));
    for before_depth in 0..=before.shared_depth() {
        let known: HashMap<_, _> =
            before.keys(before_depth).zip(&before.files).map(|(key, file)| (key, &file.1[0])).collect();
        for after_depth in 0..=after.shared_depth() {
            let is_alike = |old: &Outcome, new: &Outcome| old.size == new.size || old.answer.and(new.answer).is_none();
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
    pub(super) fn new(baseline: &Run, run: &Run, mut after: Cases) -> Result<Self, LoadError> {
        let mut before = Cases::default();
        baseline.read(&mut |row| before.add(row))?;
        for (_, outcomes) in before.files.iter_mut().chain(&mut after.files) {
            outcomes.sort_by_key(|outcome| outcome.case);
        }
        let (before_depth, after_depth) = align(&before, &after);
        let mut unpaired: HashMap<_, _> = before.keys(before_depth).zip(0..).collect();
        let mut is_paired = vec![false; before.files.len()];
        let mut comparison =
            Self { baseline: baseline.name.clone(), cautions: cautions(baseline, run), ..Self::default() };
        let mut log_ratios = Vec::new();
        for ((name, outcomes), key) in after.files.iter().zip(after.keys(after_depth)) {
            let earlier = unpaired.remove(key).map_or(&[][..], |file: usize| {
                is_paired[file] = true;
                &before.files[file].1
            });
            comparison.pair_file(name, earlier, outcomes, &mut log_ratios);
        }
        for ((name, outcomes), _) in before.files.iter().zip(is_paired).filter(|(_, is_paired)| !is_paired) {
            comparison.pair_file(name, outcomes, &[], &mut log_ratios);
        }
        comparison.speedup = Speedup::new(&log_ratios);
        Ok(comparison)
    }

    fn pair_file(&mut self, file: &str, before: &[Outcome], after: &[Outcome], log_ratios: &mut Vec<f64>) {
        let name = |outcome: &Outcome| format!("{file} case {}", outcome.case);
        let note = |(count, names): &mut (u64, Vec<String>), outcome: &Outcome| {
            *count += 1;
            names.extend((names.len() < LISTED).then(|| name(outcome)));
        };
        let find = |outcomes: &[Outcome], case| outcomes.binary_search_by_key(&case, |it| it.case).ok();
        for new in after.iter().filter(|new| new.answer.is_some()) {
            if find(before, new.case).is_none_or(|old| before[old].answer.is_none()) {
                note(&mut self.only_in_run, new);
            }
        }
        for old in before {
            let Some(answer) = old.answer else { continue };
            let Some(new) = find(after, old.case).map(|new| &after[new]) else {
                note(&mut self.only_in_baseline, old);
                continue;
            };
            self.paired += u64::from(new.answer.is_some());
            if new.answer != old.answer {
                self.changed += 1;
                let change = || Change { case: name(new), before: answer, after: new.answer };
                self.changes.extend((self.changes.len() < LISTED).then(change));
            }
            if old.time > 0 && new.time > 0 {
                log_ratios.push((old.time as f64 / new.time as f64).ln());
                let rank = self
                    .regressions
                    .partition_point(|it| it.after_ns - it.before_ns >= new.time.saturating_sub(old.time));
                if new.time > old.time && rank < LISTED {
                    self.regressions
                        .insert(rank, Regression { case: name(new), before_ns: old.time, after_ns: new.time });
                    self.regressions.truncate(LISTED);
                }
            }
        }
    }
}

fn cautions(baseline: &Run, run: &Run) -> Vec<String> {
    let mut cautions: Vec<_> = baseline.gaps.iter().map(|gap| format!("in the baseline, {gap}")).collect();
    if baseline.records.is_empty() || run.records.is_empty() {
        cautions.push("a run has no run.json, so the machines cannot be compared".into());
        return cautions;
    }
    let mut compare = |what: &str, describe: fn(&RunRecord) -> String| {
        let [before, after] =
            [baseline, run].map(|run| Vec::from_iter(run.records.iter().map(describe).collect::<BTreeSet<_>>()));
        if before != after {
            cautions.push(format!(
                "the {what} differ: {} in the baseline, {} now",
                before.join(" and "),
                after.join(" and ")
            ));
        }
    };
    compare("machines", |record| format!("{} ({})", record.cpu, record.simd));
    compare("thread counts", |record| record.threads.to_string());
    compare("repeats", |record| record.repeat.map_or("none".into(), |repeat| repeat.to_string()));
    cautions
}
