//! Adding up a stored run by folder, size and density, in memory that does not grow with its rows.

use std::collections::{BTreeMap, HashSet};
use std::hash::{BuildHasher, RandomState};

use super::density::Densities;
use super::distribution::Distribution;
use super::growth::GrowthTally;
use super::run::Run;
use super::{FailedFile, Figures, LoadError, Spread, Summary, units};
use crate::results::reader::Row;

const LISTED_FAILURES: usize = 100;
/// Further folders, puzzles or sizes share a group named [`OTHERS`].
const MOST_FOLDERS: usize = 100;
const MOST_PUZZLES: usize = 10;
const MOST_SIZES: usize = 10_000;
const OTHERS: &str = "(others)";
/// Beyond this many files, a new name is counted without checking that it was not seen before.
const MOST_SEEN: usize = 1 << 20;

#[derive(Default)]
pub(super) struct Breakdown {
    summary: Summary,
    puzzles: BTreeMap<String, PuzzleTally>,
    folders: Vec<(String, Distribution)>,
    failures: u64,
    failed: Vec<FailedFile>,
    files: u64,
    /// A sorted spreadsheet may list a file in many places, so files are counted by their hashes.
    seen: HashSet<u64>,
    hasher: RandomState,
    /// The current file, and the index of its folder.
    file: String,
    folder: usize,
}

#[derive(Default)]
struct PuzzleTally {
    /// By cells, rows and columns.
    sizes: BTreeMap<(u64, u32, u32), (Distribution, Densities)>,
    other_sizes: Distribution,
    growth: GrowthTally,
}

impl Breakdown {
    pub(super) fn add(&mut self, row: &Row) {
        if self.file != row.file || self.files == 0 {
            self.enter_file(row.file);
        }
        if let Some(error) = row.error {
            self.failures += 1;
            if self.failed.len() < LISTED_FAILURES {
                self.failed.push(FailedFile { file: row.file.into(), error: error.into() });
            }
            return;
        }
        let is_known = self.puzzles.contains_key(row.puzzle);
        let puzzle = if is_known || self.puzzles.len() < MOST_PUZZLES { row.puzzle } else { OTHERS };
        let tally = match self.puzzles.get_mut(puzzle) {
            Some(tally) => tally,
            None => self.puzzles.entry(puzzle.into()).or_default(),
        };
        let cells = (u64::from(row.case.rows) * u64::from(row.case.cols)).max(1);
        let density = row.set_cells.map(|set| (f64::from(set) / cells as f64).min(1.0));
        let time = row.is_timed.then(|| row.case.times.total_ns());

        self.folders[self.folder].1.add(time);
        let size = (cells, row.case.rows, row.case.cols);
        if tally.sizes.len() < MOST_SIZES || tally.sizes.contains_key(&size) {
            let (times, densities) = tally.sizes.entry(size).or_default();
            times.add(time);
            if let Some((density, time)) = density.zip(time) {
                densities.add(density, time);
            }
        } else {
            tally.other_sizes.add(time);
        }
        if row.is_timed {
            tally.growth.add(cells, row.case.times);
            self.summary.add_timed(row.file, puzzle, &[row.case], &|slow| {
                (slow.id, slow.density) = ((!row.id.is_empty()).then(|| row.id.into()), density);
            });
        } else {
            self.summary.add_untimed(puzzle);
        }
    }

    fn enter_file(&mut self, file: &str) {
        file.clone_into(&mut self.file);
        let hash = self.hasher.hash_one(file);
        let is_new = if self.seen.len() < MOST_SEEN { self.seen.insert(hash) } else { !self.seen.contains(&hash) };
        self.files += u64::from(is_new);
        let folder = file.rsplit_once(['/', '\\']).map_or(".", |(folder, _)| folder);
        let known = self.folders.iter().rposition(|(name, _)| name == folder);
        self.folder = known.unwrap_or(self.folders.len().min(MOST_FOLDERS));
        if self.folder == self.folders.len() {
            let name = if self.folder < MOST_FOLDERS { folder } else { OTHERS };
            self.folders.push((name.into(), Distribution::default()));
        }
    }

    /// The figures of the rows that were added, with the spread of `run`'s samples.
    pub(super) fn figures(self, run: &Run) -> Result<Figures, LoadError> {
        let mut figures =
            Figures { files: self.files, failures: self.failures, failed: self.failed, ..self.summary.figures() };
        figures.folders.extend(self.folders.into_iter().map(|(name, times)| times.into_group(name)));
        for (puzzle, PuzzleTally { sizes, other_sizes, growth }) in self.puzzles {
            for ((_, rows, cols), (times, densities)) in sizes {
                figures.sizes.push(times.into_group(units::boards(&puzzle, rows, cols)));
                figures.densities.extend(densities.curve(&puzzle, rows, cols));
            }
            figures.sizes.push(other_sizes.into_group(format!("{puzzle} {OTHERS}")));
            figures.growth.extend(growth.finish(puzzle));
        }
        for groups in [&mut figures.folders, &mut figures.sizes] {
            groups.retain(|group| group.cases > 0);
        }
        add_spread(&mut figures, run)?;
        Ok(figures)
    }
}

fn add_spread(figures: &mut Figures, run: &Run) -> Result<(), LoadError> {
    // The distribution takes whole numbers, so a spread goes in as thousandths.
    let mut spreads = Distribution::default();
    let mut end_case = |file: &str, case: u64, samples: &mut Vec<u64>| {
        if let (Some(&shortest), Some(&longest), 2..) = (samples.iter().min(), samples.iter().max(), samples.len()) {
            spreads.add(Some((longest - shortest).saturating_mul(1000) / shortest.max(1)));
            for slow in figures.slowest.iter_mut().filter(|slow| slow.case == case && slow.file == file) {
                slow.samples_ns = Some((shortest, longest));
            }
        }
        samples.clear();
    };
    // The samples of a case are on consecutive rows.
    let (mut file, mut case, mut samples) = (String::new(), 0, Vec::new());
    run.read_samples(&mut |next_file, next_case, times| {
        if (next_case, next_file) != (case, &file) {
            end_case(&file, case, &mut samples);
            next_file.clone_into(&mut file);
            case = next_case;
        }
        samples.push(times.total_ns());
    })?;
    end_case(&file, case, &mut samples);
    let spreads = spreads.into_group(String::new()).times;
    figures.spread = spreads.map(|it| Spread { median: it.median_ns as f64 / 1e3, p95: it.p95_ns as f64 / 1e3 });
    Ok(())
}
