//! Comparing a run with an earlier one, its baseline: did an answer change, and did it get slower?

mod gate;
mod pairing;
mod verdict;

use std::collections::BTreeSet;

use gate::Gate;
pub use gate::{GroupChange, Regression, Scope, Trend};
pub(super) use pairing::Cases;
use pairing::Pair;
use serde::Serialize;
pub use verdict::Verdict;

use super::interval::{margin, mean};
use super::run::{Run, differing_settings, settings_of};
use super::{LoadError, units};
use crate::results::RunRecord;

/// The most cases that each list names.
const LISTED: usize = 10;
const UNKNOWN_MACHINE: &str = "so load may look like a regression";
/// Runs with less time than this cannot be judged reliably.
const SHORT_RUN_NS: u64 = 30_000_000;

/// How a run differs from its baseline.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// Whether the run passes, and why.
    pub verdict: Verdict,
    /// Where the baseline was read from.
    pub baseline: String,
    /// The slowdown in percent that fails the gate. `None` if there is no gate.
    pub limit_percent: Option<f64>,
    /// Why the times may not be comparable, such as another processor.
    pub cautions: Vec<String>,
    /// The cases that both runs solved.
    pub paired: u64,
    /// The cases whose answer changed, or that now fail.
    pub changed: u64,
    /// Those of them that now fail.
    pub now_failing: u64,
    /// The first of the changed cases.
    pub changes: Vec<Change>,
    /// The files that have an error and had none, and the first of them.
    pub newly_failing_files: (u64, Vec<String>),
    /// The time of the whole run, of each puzzle and of each size, in both runs.
    pub groups: Vec<GroupChange>,
    /// The change in a typical case's time, if any pair has times on both sides.
    pub speedup: Option<Speedup>,
    /// The machine's time for the same work, over the baseline's, if both runs measured it.
    pub machine_slowdown: Option<f64>,
    /// The wall times of the baseline and of this run, if they can be compared.
    pub wall: Option<[Wall; 2]>,
    /// The cases that lost the most time, worst first. Cases whose loss may be noise are left out.
    pub regressions: Vec<Regression>,
    /// The cases that only the baseline has, and the first of them.
    pub only_in_baseline: (u64, Vec<String>),
    /// The cases that only this run solved, and the first of them.
    pub only_in_run: (u64, Vec<String>),
}

/// A case whose answer is not what it was.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The file and the case.
    pub case: String,
    /// The baseline's answer.
    pub before: u64,
    /// This run's answer, or `None` if the case now fails.
    pub after: Option<u64>,
}

/// How long a run took from start to end. Shards run side by side, so the slowest one counts.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Wall {
    /// The time.
    pub wall_ns: u64,
    /// The threads of all its shards.
    pub threads: u64,
}

impl Wall {
    pub(super) fn of(records: &[RunRecord]) -> Option<Self> {
        let wall_ns = records.iter().map(|record| record.wall_ns).max().filter(|&wall_ns| wall_ns > 0)?;
        Some(Self { wall_ns, threads: records.iter().map(|record| record.threads as u64).sum() })
    }
}

/// The baseline's time over this run's: above 1 is faster.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Speedup {
    /// The geometric mean over the paired cases.
    pub ratio: f64,
    /// The 95% confidence interval of that mean. One pair gives none.
    pub interval: Option<(f64, f64)>,
    /// The factor by which two runs of one program may differ, to judge by these two.
    pub noise: f64,
}

impl Speedup {
    /// A machine is fast or slow for many cases in a row, so the interval comes from the means of up to 20
    /// consecutive blocks of cases (the method of batch means).
    fn new(pairs: &[Pair], noise: f64) -> Self {
        let log_mean = |pairs: &[Pair]| mean(pairs.iter().map(|it| (it.before_ns as f64 / it.after_ns as f64).ln()));
        let (centre, count, blocks) = (log_mean(pairs), pairs.len(), pairs.len().min(20));
        let interval = (blocks > 1).then(|| {
            let means = (0..blocks).map(|block| log_mean(&pairs[block * count / blocks..(block + 1) * count / blocks]));
            let margin = margin(mean(means.map(|it| (it - centre).powi(2))) / (blocks - 1) as f64, blocks - 1);
            ((centre - margin).exp(), (centre + margin).exp())
        });
        Self { ratio: centre.exp(), interval, noise: 1.0 + noise }
    }
}

impl Comparison {
    /// Reads the baseline, and compares it with `run`, which had the cases `after`.
    pub(super) fn new(
        mut baseline: Run,
        run: &Run,
        mut after: Cases,
        limit_percent: Option<f64>,
    ) -> Result<Self, LoadError> {
        let mut before = Cases::with_puzzles_of(&after);
        baseline.read(&mut |row| before.add(row))?;
        before.sort();
        after.sort();
        let mut comparison = Self { baseline: baseline.name.clone(), limit_percent, ..Self::default() };
        comparison.compare_records([&baseline.records, &run.records]);

        let pairs = comparison.pair(&before, &after);
        if !pairs.is_empty() {
            let limit = limit_percent.map(|percent| percent / 100.0);
            let gate = Gate::new(&pairs, limit, comparison.machine_slowdown.unwrap_or(1.0));
            (comparison.groups, comparison.regressions) = (gate.groups(&before.puzzles), gate.regressions());
            comparison.speedup = Some(Speedup::new(&pairs, gate.noise));
            comparison.cautions.extend(limit.and_then(|_| too_little_to_judge(&comparison.groups)));
        }
        comparison.verdict = Verdict::new(&comparison, &baseline.gaps, &run.gaps);
        if limit_percent.is_some() && (pairs.len() as u64) < comparison.paired && comparison.verdict.passed {
            return Err(LoadError::Untimed);
        }
        Ok(comparison)
    }

    fn compare_records(&mut self, runs: [&[RunRecord]; 2]) {
        if runs.iter().any(|records| records.is_empty()) {
            return self.cautions.push(format!("a run has no run.json, {UNKNOWN_MACHINE}"));
        }
        let mut is_same = |what: &str, describe: fn(&RunRecord) -> String| {
            let values = runs.map(|records| records.iter().map(describe).collect::<BTreeSet<_>>());
            let [before, after] = values.map(|values| Vec::from_iter(values).join(" and "));
            if before != after {
                self.cautions.push(format!("the {what} differ: {before} in the baseline, {after} now"));
            }
            before == after
        };
        let is_same_machine = is_same("machines", |record| record.cpu.clone());
        is_same("SIMD levels", |record| record.simd.clone());
        is_same("thread counts", |record| record.threads.to_string());
        let is_same_repeat = is_same("repeats", |record| record.repeat.map_or("none".into(), |it| it.to_string()));
        let [old, new] = runs.map(|records| settings_of(&records[0]));
        if is_same_repeat && runs[0][0].format_version == runs[1][0].format_version && old != new {
            let [before, after] = differing_settings(&old, &new);
            self.cautions.push(format!("the settings differ: {before} in the baseline, {after} now"));
        }

        if runs.into_iter().flatten().any(|record| record.totals.kept > 0) {
            return self.cautions.push("a run was resumed, so its wall time and its machine cannot be compared".into());
        }
        self.wall = Wall::of(runs[0]).zip(Wall::of(runs[1])).filter(|_| is_same_repeat).map(Into::into);
        if is_same_machine {
            self.machine_slowdown = machine_slowdown(runs);
            if self.machine_slowdown.is_none() && self.limit_percent.is_some() {
                self.cautions.push(format!("the machine's speed was not measured, {UNKNOWN_MACHINE}"));
            }
        }
    }
}

/// Why chance may decide the gate's verdict, if it may. The first group is the total.
fn too_little_to_judge(groups: &[GroupChange]) -> Option<String> {
    let total = groups[0].before_ns;
    let is_lone =
        |group: &&GroupChange| group.scope == Scope::Size && group.cases == 1 && group.before_ns >= total / 10;
    let cause = match groups.iter().find(is_lone) {
        _ if total < SHORT_RUN_NS => format!("the cases take only {}", units::time(total)),
        lone => format!("{} is a single board", lone?.name),
    };
    Some(format!("{cause}, so chance may decide the verdict"))
}

fn machine_slowdown(runs: [&[RunRecord]; 2]) -> Option<f64> {
    let [before, after] = runs.map(|records| {
        let times: Vec<_> = records.iter().filter_map(|record| record.yardstick_ns).collect();
        (!times.is_empty()).then(|| mean(times.into_iter().map(|time| time as f64)))
    });
    // Load does not change a machine by more than this. Another C library would.
    Some(after? / before?).filter(|slowdown| (0.5..=2.0).contains(slowdown))
}
