//! The sentences of a report, which the terminal, the page and Markdown share.

use std::collections::BTreeSet;

use super::units::{self, count, count_of, percent, time};
use super::{Comparison, Figures, Growth, Report, Spread};
use crate::format::printable;
use crate::results::RunRecord;

pub(super) fn totals(report: &Report) -> String {
    let Figures { files, cases, failures, .. } = report.figures;
    format!("{}: {}", printable(&report.source), units::totals(files, cases, failures))
}

/// One line for each kind of machine that took part.
pub(super) fn machines(records: &[RunRecord]) -> BTreeSet<String> {
    let describe = |it: &RunRecord| {
        let repeat = it.repeat.map_or(String::new(), |repeat| format!(", median of {repeat}"));
        let threads = count_of(it.threads as u64, "thread");
        printable(&format!("{}, {}, {threads}, gridmatch {}{repeat}", it.cpu, it.simd, it.gridmatch_version))
    };
    records.iter().map(describe).collect()
}

/// What is wrong with the run. A comparison has it in its verdict.
pub(super) fn errors(report: &Report) -> Vec<String> {
    report.gaps.iter().filter(|_| report.comparison.is_none()).map(|gap| printable(gap)).collect()
}

/// What a reader must know before trusting the figures.
pub(super) fn warnings(report: &Report) -> Vec<String> {
    let Figures { cases, timed_cases, .. } = report.figures;
    let untimed = match timed_cases {
        _ if timed_cases == cases => None,
        0 => Some("this run has no timings".to_string()),
        _ => Some(format!("only {} of the cases have timings", count(timed_cases))),
    };
    let cautions = report.comparison.iter().flat_map(|comparison| &comparison.cautions);
    untimed.iter().chain(cautions).map(|warning| printable(warning)).collect()
}

pub(super) fn spread(figures: &Figures) -> Option<String> {
    let Spread { median, p95 } = figures.spread?;
    let (median, p95) = (percent(median), percent(p95));
    Some(format!("A case's longest sample exceeds its shortest by {median} (median) to {p95} (p95)."))
}

pub(super) fn growth(growth: &Growth) -> Option<String> {
    let (exponent, (low, high)) = growth.exponent.zip(growth.interval)?;
    Some(format!("time grows as cells^{exponent:.2} (95% interval {low:.2} to {high:.2})"))
}

/// The verdict's reasons after the first.
pub(super) fn further_reasons(comparison: &Comparison) -> Vec<String> {
    comparison.verdict.reasons.iter().skip(1).map(|reason| printable(reason)).collect()
}

/// What was compared, and how far its times can be trusted.
pub(super) fn circumstances(comparison: &Comparison) -> Vec<String> {
    let (before, after) = (count(comparison.only_in_baseline.0), count(comparison.only_in_run.0));
    let paired = count_of(comparison.paired, "case");
    let pairing = format!("{paired} paired; {before} only in the baseline, {after} only in this run.");
    let wall = comparison.wall.map(|[before, after]| {
        let (change, [old, new]) = (units::change(before.wall_ns, after.wall_ns), [before.wall_ns, after.wall_ns]);
        if before.threads == after.threads {
            return format!("Wall time {} → {}: {change}. The verdict goes by the cases' times.", time(old), time(new));
        }
        let [few, many] = if before.threads < after.threads { [before, after] } else { [after, before] };
        let scaling = (few.wall_ns as f64 * few.threads as f64) / (many.wall_ns as f64 * many.threads as f64);
        let threads = format!("{} → {} threads", before.threads, after.threads);
        format!(
            "Wall time {} → {} on {threads}: {change}, {} of ideal scaling.",
            time(old),
            time(new),
            percent(scaling)
        )
    });
    let noise = comparison.speedup.map(|speedup| {
        let machine = comparison.machine_slowdown.map_or(String::new(), |slowdown| {
            format!("; the machine itself was {}", units::change(1000, (1000.0 * slowdown) as u64))
        });
        format!("Noise {:.0}%{machine}.", 100.0 * speedup.noise - 100.0)
    });
    [wall, Some(pairing), noise].into_iter().flatten().collect()
}

pub(super) fn typical_case(comparison: &Comparison) -> Option<String> {
    let speedup = comparison.speedup?;
    let interval = speedup.interval.map(|(low, high)| format!(" (95% interval {low:.2}× to {high:.2}×)"));
    Some(format!("Speed-up of a typical case: {:.2}×{}.", speedup.ratio, interval.unwrap_or_default()))
}
