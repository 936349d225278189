//! Whether a comparison passes, and why.

use std::fmt;

use serde::Serialize;

use super::{Comparison, GroupChange, Scope, Trend};
use crate::report::units::{self, count_of};

/// The slow groups that are named, of each kind.
const NAMED: usize = 3;

/// Whether a run passes against its baseline. It prints as `PASS` or `FAIL`, and the first reason.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// Whether nothing is wrong.
    pub passed: bool,
    /// Why, in at least one phrase. The gravest is first.
    pub reasons: Vec<String>,
}

impl Verdict {
    pub(super) fn new(comparison: &Comparison, baseline_gaps: &[String], gaps: &[String]) -> Self {
        let &Comparison { paired, changed, now_failing, limit_percent, .. } = comparison;
        let phrase = |count: u64, noun, [one, many]: [&str; 2]| {
            (count > 0).then(|| format!("{} {}", count_of(count, noun), if count == 1 { one } else { many }))
        };
        let fail = ["now fails", "now fail"];
        let vanished = phrase(comparison.only_in_baseline.0, "case", ["vanished"; 2]);

        let mut reasons = Vec::from_iter(phrase(changed - now_failing, "answer", ["changed"; 2]));
        reasons.extend(phrase(now_failing, "case", fail).or(phrase(comparison.newly_failing_files.0, "file", fail)));
        reasons.extend(gaps.iter().cloned());
        reasons.extend(baseline_gaps.iter().map(|gap| format!("in the baseline, {gap}")));
        if paired + now_failing == 0 {
            reasons.push("there is nothing to compare: the runs have no case in common".into());
        } else if limit_percent.is_some() {
            reasons.extend(vanished.clone());
        }
        reasons.extend(groups_with(&comparison.groups, Trend::TooSlow));
        if !reasons.is_empty() {
            return Self { passed: false, reasons };
        }

        reasons.push(match limit_percent {
            Some(limit) => format!("no answer changed, and no group is slower beyond {limit}% and the noise"),
            None => "no answer changed".into(),
        });
        let unjudged = vanished.into_iter().chain(groups_with(&comparison.groups, Trend::Slower));
        let excuse = if limit_percent.is_some() { "within the limit" } else { "but no limit was set" };
        reasons.extend(unjudged.map(|change| format!("{change}, {excuse}")));
        Self { passed: true, reasons }
    }

    pub(in crate::report) fn word(&self) -> &'static str {
        if self.passed { "PASS" } else { "FAIL" }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.word(), self.reasons.first().map_or("", String::as_str))
    }
}

/// A phrase for each kind of group that has this trend. The narrowest kind says the most, so it is first.
fn groups_with(groups: &[GroupChange], trend: Trend) -> impl Iterator<Item = String> {
    [Scope::Size, Scope::Puzzle, Scope::Total].into_iter().filter_map(move |scope| {
        let found: Vec<_> = groups.iter().filter(|group| (group.scope, group.trend) == (scope, trend)).collect();
        let describe = |group: &&GroupChange| {
            let name = if scope == Scope::Total { "the total" } else { &group.name };
            format!("{name} is {}", units::change(group.before_ns, group.after_ns))
        };
        (!found.is_empty()).then(|| units::first_of(found.iter().map(describe).collect(), NAMED).join(", "))
    })
}
