//! Adding up cases as they go by, for `solve`'s closing summary and for `report` alike.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::ops::Range;

use serde::Serialize;

use super::distribution::{Distribution, Percentiles};
use super::results::Row;
use super::units;
use crate::batch::{Case, Portion, Times};

const SLOWEST: usize = 10;
const LISTED_FAILURES: usize = 100;
/// Further folders, or puzzles, share one group, which bounds the memory.
const MOST_GROUPS: usize = 100;
const OTHERS: &str = "(others)";
/// Sizes and times are binned in steps of this fraction of a power of ten.
pub(super) const BINS_A_DECADE: f64 = 16.0;

/// The statistics of a run.
#[derive(Debug, Default, Serialize)]
pub struct Figures {
    /// The files that have a row.
    pub files: u64,
    /// The cases that were solved.
    pub cases: u64,
    /// Those of them that have times.
    pub timed_cases: u64,
    /// The files that failed.
    pub failures: u64,
    /// The cases of each puzzle.
    pub puzzles: Vec<Group>,
    /// The cases in each folder.
    pub folders: Vec<Group>,
    /// The cases of each puzzle and class of size.
    pub sizes: Vec<Group>,
    /// How each puzzle's time is made up, and how it grows.
    pub growth: Vec<Growth>,
    /// The slowest cases, slowest first.
    pub slowest: Vec<SlowCase>,
    /// The first failures.
    pub failed: Vec<FailedFile>,
}

/// Some cases and their times.
#[derive(Debug, Serialize)]
pub struct Group {
    /// What they have in common.
    pub name: String,
    /// How many they are.
    pub cases: u64,
    /// Their times, if they have any.
    pub times: Option<Percentiles>,
}

/// What one puzzle's time depends on.
#[derive(Debug, Serialize)]
pub struct Growth {
    /// The puzzle.
    pub puzzle: String,
    /// The time of all its cases in each stage.
    pub stages: Times,
    /// The least-squares slope of log time against log cells. `None` if the sizes are too much alike.
    pub exponent: Option<f64>,
    /// The mean of log10 cells and of log10 nanoseconds, which the fitted line passes through.
    #[serde(skip)]
    pub(super) centre: (f64, f64),
    /// The cases in each bin of cells and of time.
    #[serde(skip)]
    pub(super) bins: BTreeMap<(u16, u16), u64>,
}

impl Growth {
    /// The cases in at most `most` equal spans of time bins.
    pub(super) fn time_histogram(&self, most: u16) -> Vec<(Range<u16>, u64)> {
        let mut cases = BTreeMap::new();
        self.bins.iter().for_each(|(&(_, time), &count)| *cases.entry(time).or_insert(0) += count);
        let (Some(&first), Some(&last)) = (cases.keys().next(), cases.keys().next_back()) else { return Vec::new() };
        let width = (last - first + 1).div_ceil(most);
        let spans = (first..=last).step_by(width.into()).map(|start| start..start + width);
        spans.map(|span| (span.clone(), cases.range(span).map(|(_, count)| count).sum())).collect()
    }
}

/// One of the slowest cases.
#[derive(Clone, Debug, Serialize)]
pub struct SlowCase {
    /// Its file.
    pub file: String,
    /// Its number there.
    pub case: u64,
    /// Its puzzle.
    pub puzzle: String,
    /// Its rows.
    pub rows: u32,
    /// Its columns.
    pub cols: u32,
    /// Its times.
    pub times: Times,
}

/// A file that failed.
#[derive(Debug, Serialize)]
pub struct FailedFile {
    /// Its path.
    pub file: String,
    /// The cause.
    pub error: String,
}

struct PuzzleTally {
    name: String,
    all: Distribution,
    stages: Times,
    /// By the power of ten that the cells reach up to.
    sizes: BTreeMap<u32, Distribution>,
    bins: BTreeMap<(u16, u16), u64>,
    fit: Fit,
}

/// Least squares of log time on log cells. Each bin of sizes counts once, at its mean, so that a million
/// small boards do not drown a few large ones.
#[derive(Default)]
struct Fit(BTreeMap<u16, [f64; 3]>);

impl Fit {
    fn add(&mut self, x: f64, y: f64) {
        let [count, sum_x, sum_y] = self.0.entry((x * BINS_A_DECADE) as u16).or_default();
        (*count, *sum_x, *sum_y) = (*count + 1.0, *sum_x + x, *sum_y + y);
    }

    /// The point that the line passes through, and its slope if the sizes differ by a factor of two.
    fn line(&self) -> Option<((f64, f64), Option<f64>)> {
        let points: Vec<_> = self.0.values().map(|[count, x, y]| (x / count, y / count)).collect();
        let span = points.last()?.0 - points[0].0;
        let mean = |value: &dyn Fn(f64, f64) -> f64| {
            points.iter().map(|&(x, y)| value(x, y)).sum::<f64>() / points.len() as f64
        };
        let centre = (mean(&|x, _| x), mean(&|_, y| y));
        let slope = || mean(&|x, y| (x - centre.0) * (y - centre.1)) / mean(&|x, _| (x - centre.0).powi(2));
        Some((centre, (span >= 0.3).then(slope)))
    }
}

/// Collects [`Figures`].
#[derive(Default)]
pub struct Summary {
    /// Whether to group by folder and size too, which a run in progress has no time for.
    is_detailed: bool,
    figures: Figures,
    puzzles: Vec<PuzzleTally>,
    folders: Vec<(String, Distribution)>,
    folder_index: HashMap<String, usize>,
    /// A sorted spreadsheet may list a file in many places, so files are counted by their hashes.
    seen: HashSet<u64>,
    hasher: RandomState,
    /// The current file, and the indices of its puzzle and folder.
    file: String,
    puzzle: usize,
    folder: usize,
}

/// Beyond this many files, a new name is counted without checking that it was not seen before.
const MOST_SEEN: usize = 1 << 20;

impl Summary {
    pub(super) fn detailed() -> Self {
        Self { is_detailed: true, ..Self::default() }
    }

    /// Adds the cases of a run in progress.
    pub fn add(&mut self, portion: &Portion) {
        if let Some(puzzle) = portion.puzzle.filter(|_| !portion.cases.is_empty()) {
            self.file.clone_from(&portion.file);
            self.enter_puzzle(puzzle);
            portion.cases.iter().for_each(|case| self.add_case(case, true));
        }
    }

    pub(super) fn add_row(&mut self, row: &Row) {
        if self.file != row.file || self.figures.files == 0 {
            self.enter_file(row.file);
        }
        match row.error {
            None => {
                self.enter_puzzle(row.puzzle);
                self.add_case(&row.case, row.is_timed);
            }
            Some(error) => {
                self.figures.failures += 1;
                if self.figures.failed.len() < LISTED_FAILURES {
                    self.figures.failed.push(FailedFile { file: row.file.into(), error: error.into() });
                }
            }
        }
    }

    fn enter_file(&mut self, file: &str) {
        file.clone_into(&mut self.file);
        let hash = self.hasher.hash_one(file);
        let is_new = if self.seen.len() < MOST_SEEN { self.seen.insert(hash) } else { !self.seen.contains(&hash) };
        self.figures.files += u64::from(is_new);
        let mut folder = file.rsplit_once(['/', '\\']).map_or(".", |(folder, _)| folder);
        if self.folders.get(self.folder).is_some_and(|(current, _)| current == folder) {
            return;
        } else if self.folders.len() >= MOST_GROUPS && !self.folder_index.contains_key(folder) {
            folder = OTHERS;
        }
        self.folder = self.folder_index.get(folder).copied().unwrap_or_else(|| {
            self.folder_index.insert(folder.into(), self.folders.len());
            self.folders.push((folder.into(), Distribution::new(2)));
            self.folders.len() - 1
        });
    }

    fn enter_puzzle(&mut self, name: &str) {
        let find = |name: &str| self.puzzles.iter().position(|tally| tally.name == name);
        let name = if self.puzzles.len() >= MOST_GROUPS / 10 && find(name).is_none() { OTHERS } else { name };
        self.puzzle = find(name).unwrap_or(self.puzzles.len());
        if self.puzzle == self.puzzles.len() {
            let (all, stages, fit) = (Distribution::new(3), Times::default(), Fit::default());
            self.puzzles.push(PuzzleTally {
                name: name.into(),
                all,
                stages,
                sizes: BTreeMap::new(),
                bins: BTreeMap::new(),
                fit,
            });
        }
    }

    #[inline]
    fn add_case(&mut self, case: &Case, is_timed: bool) {
        let time = is_timed.then(|| case.times.total_ns());
        let tally = &mut self.puzzles[self.puzzle];
        self.figures.cases += 1;
        tally.all.add(time);
        let cells = (u64::from(case.rows) * u64::from(case.cols)).max(1);
        if self.is_detailed {
            self.folders[self.folder].1.add(time);
            let class = (cells - 1).checked_ilog10().map_or(1, |power| power + 1).min(19);
            tally.sizes.entry(class).or_insert_with(|| Distribution::new(3)).add(time);
        }
        let Some(time) = time else { return };
        self.figures.timed_cases += 1;
        if self.is_detailed {
            let (x, y) = ((cells as f64).log10(), (time.max(1) as f64).log10());
            tally.fit.add(x, y);
            *tally.bins.entry(((x * BINS_A_DECADE) as u16, (y * BINS_A_DECADE) as u16)).or_default() += 1;
            let Times { parse_ns, solve_ns, write_ns } = &mut tally.stages;
            *parse_ns = parse_ns.saturating_add(case.times.parse_ns);
            *solve_ns = solve_ns.saturating_add(case.times.solve_ns);
            *write_ns = write_ns.saturating_add(case.times.write_ns);
        }
        let slowest = &mut self.figures.slowest;
        if slowest.len() < SLOWEST || time > slowest[SLOWEST - 1].times.total_ns() {
            let (file, puzzle) = (self.file.clone(), tally.name.clone());
            let rank = slowest.partition_point(|slower| slower.times.total_ns() >= time);
            slowest.insert(
                rank,
                SlowCase { file, case: case.number, puzzle, rows: case.rows, cols: case.cols, times: case.times },
            );
            slowest.truncate(SLOWEST);
        }
    }

    /// The statistics of all that was added.
    pub fn figures(mut self) -> Figures {
        let group = |name: String, all: &Distribution| Group { name, cases: all.cases, times: all.percentiles() };
        let mut figures = self.figures;
        figures.folders =
            self.folders.iter().filter(|(_, all)| all.cases > 0).map(|(name, all)| group(name.clone(), all)).collect();
        self.puzzles.sort_by(|a, b| a.name.cmp(&b.name));
        for PuzzleTally { name, all, stages, sizes, bins, fit } in self.puzzles {
            for (&class, sized) in &sizes {
                figures.sizes.push(group(format!("{name}, up to {} cells", units::count(10u64.pow(class))), sized));
            }
            figures.puzzles.push(group(name.clone(), &all));
            if let Some((centre, exponent)) = fit.line() {
                figures.growth.push(Growth { puzzle: name, stages, exponent, centre, bins });
            }
        }
        figures
    }
}
