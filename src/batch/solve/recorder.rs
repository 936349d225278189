//! Putting a run's outcomes into its table, in order. A run that ends early keeps the earlier rows of the unchanged
//! inputs that it did not finish.

use std::collections::HashSet;
use std::io;
use std::path::PathBuf;

use super::plan::{Change, Plan, unchanged};
use super::work::Outcome;
use crate::digest;
use crate::results::{Answered, Finished, Table, Totals};

pub(super) struct Recorder<'a> {
    plan: &'a Plan,
    pub(super) table: Table,
    pub(super) totals: Totals,
    /// The files that could not be opened.
    pub(super) broken: Vec<PathBuf>,
    /// The place in the dataset that the table has reached, and the files there that have ended.
    place: usize,
    ended: Vec<u64>,
    /// The input that has rows but has not ended, and their sums.
    unfinished: Option<(u64, Totals)>,
}

impl<'a> Recorder<'a> {
    pub(super) fn new(plan: &'a Plan, table: Table) -> Self {
        Self {
            plan,
            table,
            totals: Totals::default(),
            broken: Vec::new(),
            place: 0,
            ended: Vec::new(),
            unfinished: None,
        }
    }

    /// `has_gaps` says that outcomes before this one may be missing, because the run is ending.
    pub(super) fn add(&mut self, outcome: Outcome, has_gaps: bool) -> io::Result<()> {
        if self.unfinished.is_some_and(|(input, _)| input != outcome.input) {
            self.leave_unfinished()?;
        }
        if outcome.place > self.place {
            if has_gaps {
                self.keep_earlier_rows(outcome.place)?;
            }
            self.place = outcome.place;
            self.ended.clear();
        }
        let (_, mut sums) = self.unfinished.take().unwrap_or_default();
        sums.add(&outcome.portion);
        self.table.add(&outcome.rows)?;
        let Some(ending) = outcome.ending else {
            self.unfinished = Some((outcome.input, sums));
            return Ok(());
        };
        self.ended.push(outcome.input);
        self.broken.extend(ending.broken);
        self.count(&ending.changes);
        if !ending.reason.is_input() {
            self.totals.add_other(ending.reason);
        } else if ending.is_kept {
            self.keep(ending.finished)?;
        } else {
            let mut finished = ending.finished.with_sums(&sums);
            // `resume` must not keep a failed input, or the next run would exit with 0 while the input is still bad.
            finished.answered = if sums.failures > 0 { Answered::default() } else { finished.answered };
            self.table.finish_input(finished);
            self.add_sums(sums.files, &finished);
        }
        Ok(())
    }

    pub(super) fn count(&mut self, changes: &[Change]) {
        for change in changes {
            match change {
                Change::Replace(_, other_input) => self.totals.replaced += u64::from(other_input.is_some()),
                Change::Remove(..) => self.totals.removed += 1,
                Change::Orphan(_) => self.totals.orphans += 1,
                Change::Untraced(_) => self.totals.untraced += 1,
            }
        }
    }

    /// Ends a run that has not come to its end.
    pub(super) fn cut_short(&mut self) -> io::Result<()> {
        self.leave_unfinished()?;
        self.keep_earlier_rows(self.plan.dataset.entries().len())
    }

    fn add_sums(&mut self, files: u64, finished: &Finished) {
        self.totals.files += files;
        self.totals.cases += finished.cases;
        self.totals.failures += finished.failures;
        self.totals.bytes += finished.bytes;
    }

    fn keep(&mut self, finished: Finished) -> io::Result<()> {
        self.totals.kept += 1;
        self.add_sums(1, &finished);
        self.table.copy_input(self.plan.earlier(), finished)
    }

    /// This run has not looked at the answers, so it cannot vouch for their stamps.
    fn keep_unchecked(&mut self, mut finished: Finished) -> io::Result<()> {
        finished.answered.by_stamps = 0;
        self.keep(finished)
    }

    /// The rows of an unfinished input stay, unless an earlier run has them all.
    fn leave_unfinished(&mut self) -> io::Result<()> {
        let Some((input, sums)) = self.unfinished.take() else { return Ok(()) };
        if let Some(earlier) = self.earlier_at(self.place).into_iter().find(|earlier| earlier.input == input) {
            self.ended.push(input);
            return self.table.undo_input().and_then(|()| self.keep_unchecked(earlier));
        }
        self.add_sums(0, &Finished::default().with_sums(&sums));
        self.table.leave_input();
        Ok(())
    }

    /// Copies the earlier rows of the unchanged inputs that this run passed over, up to the place `until`.
    fn keep_earlier_rows(&mut self, until: usize) -> io::Result<()> {
        let ended: HashSet<_> = self.ended.drain(..).collect();
        for place in self.place..until {
            let is_ended = ended.contains(&digest::of_path(&self.plan.dataset.entries()[place].path));
            let earlier = if is_ended { Vec::new() } else { self.earlier_at(place) };
            earlier
                .into_iter()
                .filter(|it| !ended.contains(&it.input))
                .try_for_each(|earlier| self.keep_unchecked(earlier))?;
        }
        Ok(())
    }

    /// What an earlier run finished at a place, if the file there has not changed.
    fn earlier_at(&self, place: usize) -> Vec<Finished> {
        let (entry, earlier) = (&self.plan.dataset.entries()[place], self.plan.earlier());
        let input = digest::of_path(&entry.path);
        if entry.is_unopened() {
            let stamp = entry.stamp();
            return earlier.held_by(input).filter(|member| Some(member.stamp) == stamp).collect();
        }
        earlier.get(input).filter(|_| entry.reason.is_input()).and_then(|it| unchanged(it, entry)).into_iter().collect()
    }
}
