//! Judging the times of the whole run, of each puzzle and of each size.
//!
//! A group is slower if its time grew by more than a limit and by more than the noise, after allowing for the
//! machine's own change in speed. The noise is estimated only from things that a regression cannot add to: the
//! time that cases *gained*, and the change in the machine.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use serde::Serialize;

use super::LISTED;
use super::pairing::{Pair, Size};
use crate::report::units;

/// The noise is these multiples of the cases' mean gain and of the machine's change. Both were fitted to real
/// reruns, and `scripts/measure-gate.py` tests them.
const NOISE_PER_GAIN: f64 = 20.0;
const NOISE_PER_MACHINE_CHANGE: f64 = 10.0;
/// About halfway, as a factor, between no change and twice the time, which must always count.
const MOST_NOISE: f64 = 0.45;
/// One interrupt can double a group that takes less than this, so a shorter group is allowed as much noise, in
/// nanoseconds, as one of this length.
const SHORT_NS: f64 = 1e6;
/// A change is called slower or faster from this size on, unless the limit is lower.
const NOTABLE: f64 = 0.2;

/// What became of a group's time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Trend {
    /// Slower by more than the limit and the noise. This fails the gate.
    TooSlow,
    /// Slower by more than the noise.
    Slower,
    /// Faster by more than the noise.
    Faster,
    /// The change is small, or may be noise.
    Steady,
}

/// What the cases of a group have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Scope {
    /// Nothing: it is every pair.
    Total,
    /// Their puzzle.
    Puzzle,
    /// Their puzzle and their size.
    Size,
}

/// The time of a group of paired cases in both runs.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct GroupChange {
    /// Such as `total`, `skandi` or `skandi 500×500`.
    pub name: String,
    /// The kind of group.
    pub scope: Scope,
    /// How many pairs it has.
    pub cases: u64,
    /// Their time in the baseline.
    pub before_ns: u64,
    /// Their time in this run.
    pub after_ns: u64,
    /// The most time that passes the gate, if there is one.
    pub allowed_ns: Option<u64>,
    /// What the change amounts to.
    pub trend: Trend,
}

/// A case that helped to make its group slower.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Regression {
    /// The file and the case.
    pub case: String,
    /// The baseline's time.
    pub before_ns: u64,
    /// This run's time.
    pub after_ns: u64,
}

#[derive(Clone, Copy, Default)]
struct Sums {
    cases: u64,
    before: f64,
    after: f64,
    /// The time that the faster cases saved, beyond what the machine explains.
    gained: f64,
    /// The sum of the same, with each case's as a share of its time.
    gained_shares: f64,
}

impl Sums {
    fn add(&mut self, other: Self) {
        self.cases += other.cases;
        self.before += other.before;
        self.after += other.after;
        self.gained += other.gained;
        self.gained_shares += other.gained_shares;
    }
}

pub(super) struct Gate<'a> {
    pairs: &'a [Pair<'a>],
    /// The slowdown that fails, as a share.
    limit: Option<f64>,
    /// The machine's time for the same work, over the baseline's.
    machine: f64,
    /// The share by which a large group may change by chance.
    pub(super) noise: f64,
    total: Sums,
    sizes: BTreeMap<Size, Sums>,
}

impl<'a> Gate<'a> {
    /// There must be a pair.
    pub(super) fn new(pairs: &'a [Pair], limit: Option<f64>, machine: f64) -> Self {
        let mut sizes = BTreeMap::<_, Sums>::new();
        for pair in pairs {
            let (before, after) = (pair.before_ns as f64, pair.after_ns as f64);
            let gained = (before - after / machine).max(0.0);
            sizes.entry(pair.size).or_default().add(Sums {
                cases: 1,
                before,
                after,
                gained,
                gained_shares: gained / before,
            });
        }
        let mut total = Sums::default();
        for &size in sizes.values() {
            // A size that gained more than any noise could give has really improved, which excuses no other.
            let has_improved = size.before > (1.0 + MOST_NOISE) * (size.before - size.gained);
            total.add(if has_improved { Sums { gained: 0.0, gained_shares: 0.0, ..size } } else { size });
        }
        let gain = (total.gained / total.before).max(total.gained_shares / total.cases as f64);
        let noise = NOISE_PER_GAIN * gain + NOISE_PER_MACHINE_CHANGE * machine.ln().abs();
        Self { pairs, limit, machine, noise: noise.min(MOST_NOISE), total, sizes }
    }

    /// The factor by which a group may grow, if growth up to the share `limit` is of no concern.
    fn allowed(&self, group: Sums, limit: f64, machine: f64) -> f64 {
        // Chance evens out over time, so a group below a tenth of the run has more noise.
        let tenth = self.total.before / 10.0;
        let noisy_ns = group.before.max((group.before * tenth).sqrt()).max(tenth.min(SHORT_NS));
        (machine * (1.0 + limit.max(self.noise * noisy_ns / group.before))).max(1.0 + limit)
    }

    fn trend(&self, group: Sums) -> Trend {
        let growth = group.after / group.before;
        let notable = self.limit.map_or(NOTABLE, |limit| limit.min(NOTABLE));
        if self.limit.is_some_and(|limit| growth > self.allowed(group, limit, self.machine)) {
            Trend::TooSlow
        } else if growth > self.allowed(group, notable, self.machine) {
            Trend::Slower
        } else if 1.0 / growth > self.allowed(group, notable, 1.0 / self.machine) {
            Trend::Faster
        } else {
            Trend::Steady
        }
    }

    /// The total, then the puzzles, then the sizes with the worst trend and the largest change first.
    pub(super) fn groups(&self, puzzle_names: &[String]) -> Vec<GroupChange> {
        let change = |name: String, scope, sums: Sums| GroupChange {
            name,
            scope,
            cases: sums.cases,
            before_ns: sums.before as u64,
            after_ns: sums.after as u64,
            allowed_ns: self.limit.map(|limit| (sums.before * self.allowed(sums, limit, self.machine)) as u64),
            trend: self.trend(sums),
        };
        let (mut groups, mut puzzles) = (Vec::new(), BTreeMap::<&str, Sums>::new());
        for (&(puzzle, rows, cols), &sums) in &self.sizes {
            let puzzle = &puzzle_names[puzzle as usize];
            puzzles.entry(puzzle).or_default().add(sums);
            groups.push(change(units::boards(puzzle, rows, cols), Scope::Size, sums));
        }
        groups.sort_by_key(|group| (group.trend, Reverse(group.before_ns.max(group.after_ns))));
        let puzzles = puzzles.into_iter().map(|(name, sums)| change(name.into(), Scope::Puzzle, sums));
        [change("total".into(), Scope::Total, self.total)].into_iter().chain(puzzles).chain(groups).collect()
    }

    /// The cases that lost the most time. One case alone may always be chance, so only those of a slower size are
    /// listed, and none that lost under a tenth of what the worst one did.
    pub(super) fn regressions(&self) -> Vec<Regression> {
        let slower: HashSet<_> =
            self.sizes.iter().filter(|(_, sums)| self.trend(**sums) <= Trend::Slower).map(|(size, _)| size).collect();
        let chance = (self.machine * (1.0 + self.noise)).max(1.0);
        let is_slower =
            |pair: &&Pair| pair.after_ns as f64 > chance * pair.before_ns as f64 && slower.contains(&pair.size);
        let loss = |pair: &Pair| pair.after_ns.saturating_sub(pair.before_ns);
        let mut worst: Vec<_> = self.pairs.iter().filter(is_slower).collect();
        worst.sort_by_key(|pair| Reverse(loss(pair)));
        let listed = worst.iter().take(LISTED).take_while(|pair| loss(pair) >= loss(worst[0]) / 10);
        let regression = |&&Pair { file, case, before_ns, after_ns, .. }: &&Pair| Regression {
            case: units::case(file, case),
            before_ns,
            after_ns,
        };
        listed.map(regression).collect()
    }
}
