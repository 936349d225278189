//! Turning the passes of `--repeat` into medians and `samples.csv`.
//!
//! The whole dataset is solved again for each sample, so a case never follows itself and its samples
//! are spread over the run. Pass 0 is the warm-up, and the last pass writes the answers.

use std::num::NonZero;

use crate::batch::output::folder::Folder;
use crate::batch::output::table::Table;
use crate::batch::{Error, Portion, RunFile, Times};

pub(super) struct Samples {
    table: Table,
    files: usize,
    /// For each timed pass but the last: every case's times, and where each file's start.
    passes: Vec<Pass>,
}

#[derive(Clone, Default)]
struct Pass {
    times: Vec<Times>,
    starts: Vec<usize>,
}

impl Pass {
    fn of_file(&self, file: usize) -> &[Times] {
        let start = |file: usize| self.starts.get(file).copied().unwrap_or(self.times.len());
        &self.times[start(file)..start(file + 1)]
    }
}

impl Samples {
    pub(super) fn new(folder: &Folder, repeat: NonZero<usize>, files: usize) -> Result<Self, Error> {
        Ok(Self {
            table: Table::new(folder, RunFile::Samples)?,
            files,
            passes: vec![Pass::default(); repeat.get() - 1],
        })
    }

    /// Keeps the times of an early pass. In the last one, replaces them by medians and returns true.
    pub(super) fn take(&mut self, portion: &mut Portion) -> Result<bool, Error> {
        let file = portion.item % self.files;
        let Some(timed) = (portion.item / self.files).checked_sub(1) else { return Ok(false) };
        if let Some(pass) = self.passes.get_mut(timed) {
            pass.starts.resize(file + 1, pass.times.len());
            pass.times.extend(portion.cases.iter().map(|case| case.times));
            return Ok(false);
        }
        self.table.name_file(portion);
        let (mut samples, mut values) = (Vec::new(), Vec::new());
        for case in &mut portion.cases {
            samples.clear();
            samples.extend(self.passes.iter().filter_map(|pass| pass.of_file(file).get(case.number as usize - 1)));
            samples.push(case.times);
            self.table.add_samples(case, &samples)?;
            let mut median = |stage: fn(&Times) -> u64| {
                values.clear();
                values.extend(samples.iter().map(stage));
                values.sort_unstable();
                values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
            };
            case.times = Times {
                parse_ns: median(|times| times.parse_ns),
                solve_ns: median(|times| times.solve_ns),
                write_ns: median(|times| times.write_ns),
            };
        }
        Ok(true)
    }

    pub(super) fn publish(self, folder: &Folder) -> Result<(), Error> {
        self.table.publish(folder)
    }
}
