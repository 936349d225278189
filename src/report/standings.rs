//! How solutions did on a test set: as lines for a terminal, as CSV and as a page.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use askama::Template;

use super::units;
use crate::format::printable;
use crate::judge::run::{Allowance, Run, Verdict};
use crate::judge::standing::{Standing, suggested_time_limit};
use crate::paths;
use crate::results::rows::guarded;

const HEADER: [&str; 7] = ["solution", "verdict", "score", "slowest", "on test", "memory", "first failure"];

/// Lays out standings for one test set. Its columns are fixed beforehand, so a row can be printed at once.
#[derive(Debug)]
pub(crate) struct Standings {
    tests: Vec<String>,
    /// The folder that every test lies in.
    shared: PathBuf,
    widths: [usize; 2],
}

impl Standings {
    /// The layout for tests and solutions of these names.
    pub(crate) fn new<'a>(tests: impl Iterator<Item = &'a str>, solutions: impl Iterator<Item = &'a str>) -> Self {
        let tests: Vec<String> = tests.map(Into::into).collect();
        let shared = paths::shared_folder(&tests);
        let width = |name: &str| printable(name).chars().count();
        let solutions = solutions.chain([HEADER[0]]).map(width).max().unwrap_or(0);
        let names = tests.iter().map(|test| file_name(test)).chain([HEADER[4]]).map(width).max().unwrap_or(0);
        Self { tests, shared, widths: [solutions, names] }
    }

    /// The line above the rows.
    pub(crate) fn header(&self) -> String {
        self.line(HEADER.map(Into::into))
    }

    /// One solution's line.
    pub(crate) fn row(&self, standing: &Standing) -> String {
        self.line(self.cells(standing))
    }

    fn short_name<'a>(&self, test: &'a str) -> &'a str {
        Path::new(test).strip_prefix(&self.shared).ok().and_then(Path::to_str).unwrap_or(test)
    }

    fn line(&self, cells: [String; 7]) -> String {
        let [solution, verdict, score, time, test, memory, failure] = cells.map(|cell| printable(&cell));
        let [solutions, tests] = self.widths;
        let line =
            format!("{solution:solutions$}  {verdict:7}  {score:8}  {time:>7}  {test:tests$}  {memory:>7}  {failure}");
        format!("{}\n", line.trim_end())
    }

    fn cells(&self, standing: &Standing) -> [String; 7] {
        let score = standing.points.iter().map(f64::to_string).collect::<Vec<_>>().join("+");
        let [time, test, memory] = standing.slowest().map_or(["-"; 3].map(Into::into), |(test, run)| {
            [duration(run.cpu), file_name(test).into(), units::bytes(standing.peak_bytes() as f64)]
        });
        let mut failure = standing.failure().map_or(String::new(), |(test, run)| match self.short_name(test) {
            "" => run.message.clone(),
            test => format!("{test}: {}", run.message),
        });
        if standing.not_run > 0 {
            failure += &format!(" ({} not run)", units::count_of(standing.not_run as u64, "later test"));
        }
        [standing.name.clone(), standing.verdict().to_string(), score, time, test, memory, failure]
    }

    /// The sentences below the rows: who did not get what it deserves, the totals, and a time limit.
    pub(crate) fn conclusion(&self, standings: &[Standing]) -> Vec<String> {
        let surprise = |it: &Standing| {
            let why = if it.deserved == Verdict::Accepted { "" } else { " by its folder's name" };
            format!("{} should get {}{why}, but got {}", it.name, it.deserved, it.verdict())
        };
        let mut lines: Vec<_> = standings.iter().filter(|it| !it.is_as_deserved()).map(surprise).collect();
        lines.push(format!(
            "{} on {}: {} as deserved, {} not",
            units::count_of(standings.len() as u64, "solution"),
            units::count_of(self.tests.len() as u64, "test"),
            standings.len() - lines.len(),
            lines.len(),
        ));
        lines.push(match suggested_time_limit(standings) {
            Some(limit) => {
                format!("Suggested time limit: {} s (twice the slowest accepted run, rounded up)", limit.as_secs())
            }
            None => "No time limit is suggested, as no solution is rightly accepted".into(),
        });
        lines
    }

    /// A table with a row for each run.
    pub(crate) fn to_csv(standings: &[Standing]) -> String {
        let mut table = csv::Writer::from_writer(Vec::new());
        let mut add = |row: [&str; 8]| table.write_record(row).expect("writing to memory cannot fail");
        add(["solution", "file", "verdict", "score", "cpu_ns", "wall_ns", "peak_bytes", "message"]);
        for standing in standings {
            for (test, Run { verdict, message, cpu, wall, peak_bytes }) in &standing.runs {
                let [cpu, wall, peak] =
                    [cpu.as_nanos(), wall.as_nanos(), (*peak_bytes).into()].map(|it| it.to_string());
                let (solution, test, message) =
                    (as_text(&standing.name, "./"), as_text(test, "./"), as_text(message, "'"));
                add([
                    &solution,
                    &test,
                    &verdict.to_string(),
                    &verdict.score().to_string(),
                    &cpu,
                    &wall,
                    &peak,
                    &message,
                ]);
            }
        }
        String::from_utf8_lossy(&table.into_inner().expect("writing to memory cannot fail")).into()
    }

    /// A page that compares the solutions' times with each other, and with gridmatch's `own`.
    pub(crate) fn to_html(&self, standings: &[Standing], own: &Standing, allowance: Allowance) -> String {
        let all: Vec<_> = standings.iter().chain([own]).collect();
        let slowest = |standing: &Standing| standing.slowest().map_or(Duration::ZERO, |(_, run)| run.cpu);
        // The scale is logarithmic, from a tenth of a millisecond to the limit.
        let length = |time: Duration| (time.as_secs_f64() * 1e4).max(1.0).ln();
        let percent = |time| (100.0 * length(time) / length(allowance.time)).clamp(1.0, 100.0) as u32;
        let bar = |time, verdict| Bar {
            percent: percent(time),
            text: if verdict == Verdict::Accepted { duration(time) } else { format!("{verdict} {}", duration(time)) },
            is_bad: verdict != Verdict::Accepted,
        };
        let runs: Vec<HashMap<_, _>> =
            all.iter().map(|it| it.runs.iter().map(|(test, run)| (test, run)).collect()).collect();
        let bars_of = |test| runs.iter().map(|runs| runs.get(test).map(|run| bar(run.cpu, run.verdict))).collect();
        let page = Page {
            limits: format!("{:?} of CPU time and {} MiB for each test", allowance.time, allowance.memory),
            conclusion: self.conclusion(standings).iter().map(|line| printable(line)).collect(),
            rows: all.iter().map(|it| (self.cells(it).map(|cell| printable(&cell)), it.is_as_deserved())).collect(),
            slowest: all.iter().map(|it| (printable(&it.name), bar(slowest(it), it.verdict()))).collect(),
            tests: self.tests.iter().map(|test| (printable(self.short_name(test)), bars_of(test))).collect(),
        };
        page.render().expect("rendering to memory cannot fail") + "\n"
    }
}

#[derive(Template)]
#[template(path = "standings.html")]
struct Page {
    limits: String,
    conclusion: Vec<String>,
    /// Each solution's cells, and whether it got what it deserves.
    rows: Vec<([String; 7], bool)>,
    slowest: Vec<(String, Bar)>,
    /// Each test, with a bar for each solution that ran on it.
    tests: Vec<(String, Vec<Option<Bar>>)>,
}

struct Bar {
    percent: u32,
    text: String,
    is_bad: bool,
}

fn duration(time: Duration) -> String {
    units::time(time.as_nanos() as u64)
}

fn file_name(path: &str) -> &str {
    Path::new(path).file_name().and_then(|name| name.to_str()).unwrap_or(path)
}

/// Puts `guard` before a field that a spreadsheet would take for a formula.
fn as_text(field: &str, guard: &str) -> String {
    printable(&guarded(field, guard))
}
