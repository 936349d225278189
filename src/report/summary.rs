//! Each puzzle's times and the slowest cases: all that a run in progress has time to add up.

use super::distribution::Distribution;
use super::{Figures, SlowCase};
use crate::results::{Case, Portion};

const SLOWEST: usize = 10;

/// Collects the [`Figures`] for [`closing_summary`](super::closing_summary).
#[derive(Debug, Default)]
pub struct Summary {
    puzzles: Vec<(String, Distribution)>,
    slowest: Vec<SlowCase>,
    /// A case must take this long to be among the slowest.
    slow_ns: u64,
    timed_cases: u64,
}

impl Summary {
    /// Adds the cases of a run in progress.
    pub fn add(&mut self, portion: &Portion) {
        for cases in portion.cases.chunk_by(|a, b| std::ptr::eq(a.puzzle, b.puzzle)) {
            self.add_timed(&portion.file, cases[0].puzzle, cases, &|_| {});
        }
    }

    /// `annotate` adds what else is known about a case that turns out slow.
    pub(super) fn add_timed(&mut self, file: &str, puzzle: &str, cases: &[Case], annotate: &dyn Fn(&mut SlowCase)) {
        let (distribution, mut longest) = (self.distribution_of(puzzle), 0);
        for time in cases.iter().map(|case| case.times.total_ns()) {
            distribution.add(Some(time));
            longest = longest.max(time);
        }
        self.timed_cases += cases.len() as u64;
        if longest < self.slow_ns {
            return;
        }
        for &Case { number: case, rows, cols, times, .. } in cases {
            if times.total_ns() >= self.slow_ns {
                let (file, puzzle) = (file.into(), puzzle.into());
                let mut slow =
                    SlowCase { file, case, id: None, puzzle, rows, cols, density: None, times, samples_ns: None };
                annotate(&mut slow);
                self.add_slow(slow);
            }
        }
    }

    pub(super) fn add_untimed(&mut self, puzzle: &str) {
        self.distribution_of(puzzle).add(None);
    }

    fn distribution_of(&mut self, puzzle: &str) -> &mut Distribution {
        let index = self.puzzles.iter().position(|(name, _)| name == puzzle).unwrap_or_else(|| {
            self.puzzles.push((puzzle.into(), Distribution::default()));
            self.puzzles.len() - 1
        });
        &mut self.puzzles[index].1
    }

    fn add_slow(&mut self, slow: SlowCase) {
        let rank = self.slowest.partition_point(|slower| slower.times.total_ns() >= slow.times.total_ns());
        self.slowest.insert(rank, slow);
        self.slowest.truncate(SLOWEST);
        self.slow_ns = self.slowest.get(SLOWEST - 1).map_or(0, |last| last.times.total_ns().saturating_add(1));
    }

    /// The statistics of all that was added.
    pub fn figures(self) -> Figures {
        let mut puzzles: Vec<_> = self.puzzles.into_iter().map(|(name, times)| times.into_group(name)).collect();
        puzzles.sort_by(|a, b| a.name.cmp(&b.name));
        let cases = puzzles.iter().map(|puzzle| puzzle.cases).sum();
        Figures { cases, timed_cases: self.timed_cases, puzzles, slowest: self.slowest, ..Figures::default() }
    }
}
