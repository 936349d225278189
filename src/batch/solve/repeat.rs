//! Turning the passes of a repeated run into medians and `samples.csv`.
//!
//! The whole dataset is solved again for each sample, so a case never follows itself and its samples are spread over
//! the run. Pass 0 writes the answers and warms up. A pass that is cut short gives no samples.

use std::collections::HashMap;
use std::io;

use super::work::Outcome;
use crate::results::rows::{self, Style};
use crate::results::{Table, Times};

#[derive(Default)]
pub(super) struct Passes {
    /// The outcomes of pass 0, which wait for their medians.
    first: Vec<Outcome>,
    /// For each input: where its cases start in a pass's times, and the number of its last.
    spans: HashMap<u64, (usize, u64)>,
    cases: usize,
    /// The times of each later pass, and how many cases it has solved.
    timed: Vec<(Vec<Option<Times>>, usize)>,
}

impl Passes {
    pub(super) fn add(&mut self, outcome: Outcome) {
        let Some(pass) = outcome.pass.checked_sub(1) else {
            if let Some(last) = outcome.portion.cases.last() {
                let (start, len) = self.spans.entry(outcome.input).or_insert((self.cases, 0));
                *len = last.number.max(*len);
                self.cases = self.cases.max(*start + *len as usize);
            }
            return self.first.push(outcome);
        };
        self.timed.resize_with(self.timed.len().max(pass + 1), || (vec![None; self.cases], 0));
        let (times, solved) = &mut self.timed[pass];
        let Some(&(start, len)) = self.spans.get(&outcome.input) else { return };
        for case in outcome.portion.cases.iter().filter(|case| case.number <= len) {
            if let Some(slot) = times.get_mut(start + case.number as usize - 1) {
                (*slot, *solved) = (Some(case.times), *solved + 1);
            }
        }
    }

    /// Writes the samples, and gives the outcomes of pass 0 their medians and their rows.
    pub(super) fn finish(
        mut self,
        is_complete: bool,
        style: Style,
        samples_table: &mut Table,
    ) -> impl Iterator<Item = io::Result<Outcome>> {
        let cases: usize = self.first.iter().map(|outcome| outcome.portion.cases.len()).sum();
        self.timed.retain(|&(_, solved)| is_complete || solved >= cases);
        let (mut samples, mut text) = (Vec::new(), Vec::new());
        self.first.into_iter().map(move |mut outcome| {
            let file = rows::file_field(&outcome.portion.file);
            for case in &mut outcome.portion.cases {
                let at = self.spans[&outcome.input].0 + case.number as usize - 1;
                samples.clear();
                samples.extend(self.timed.iter().filter_map(|(times, _)| *times.get(at)?));
                text.clear();
                rows::samples(&file, case, &samples, &mut text);
                samples_table.add(&text)?;
                case.times = medians(&mut samples).unwrap_or(case.times);
            }
            style.results(&outcome.portion, &mut outcome.rows);
            Ok(outcome)
        })
    }
}

fn medians(samples: &mut [Times]) -> Option<Times> {
    let mut median = |stage: fn(&Times) -> u64| {
        samples.sort_unstable_by_key(stage);
        Some(stage(&samples[samples.len().checked_sub(1)? / 2]).midpoint(stage(&samples[samples.len() / 2])))
    };
    let (parse_ns, solve_ns) = (median(|times| times.parse_ns)?, median(|times| times.solve_ns)?);
    Some(Times { parse_ns, solve_ns, write_ns: median(|times| times.write_ns)? })
}
