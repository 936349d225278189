//! A *package* is a problem in the files that one judge imports. It needs no gridmatch on the judge.

mod cms;
mod dmoj;
mod kattis;
mod kattis_legacy;
mod pdf;
mod polygon;
mod sources;
mod statement;

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read, Write};
use std::path::Path;
use std::time::Duration;

use zip::write::SimpleFileOptions;

use super::Error;
use super::proved::{Proved, as_input, limits_of, points_of, problem_of, read_test};
use crate::input::Syntax;
use crate::output::NewFile;
use crate::puzzle::{self, Limits, Problem, Puzzle, subtasks};

/// Every judge that a package can be made for.
pub(crate) const ALL: &[&dyn Layout] =
    &[&kattis::Kattis, &kattis_legacy::KattisLegacy, &dmoj::Dmoj, &cms::Cms, &polygon::Polygon];

/// One judge's way of laying out a problem.
pub(crate) trait Layout: Sync {
    /// The name on the command line.
    fn name(&self) -> &'static str;

    /// The package's files. The same contents give the same bytes.
    fn files(&self, contents: &Contents) -> Result<Vec<NewFile>, Error>;
}

/// What every judge's package holds: a problem, and its tests with their proved answers.
pub(crate) struct Contents {
    puzzle: &'static dyn Puzzle,
    problem: &'static Problem,
    limits: &'static Limits,
    samples: Vec<Test>,
    subtasks: Vec<Subtask>,
    /// The CPU time for one test.
    pub(crate) time_limit: Duration,
    /// The memory for one test, in MiB.
    pub(crate) memory_limit: u64,
    /// Whether a solution is only accepted or rejected, with no points for a subtask or for half an answer.
    pub(crate) is_pass_fail: bool,
}

struct Subtask {
    /// From 1.
    number: usize,
    points: u32,
    tests: Vec<Test>,
}

struct Test {
    /// Safe as a file name on any judge. Names sort in the order of the tests.
    name: String,
    input: Vec<u8>,
    answer: Vec<u8>,
}

impl Test {
    /// Its input and answer in a folder, as `.in` and `.ans`.
    fn files(&self, folder: &str) -> [NewFile; 2] {
        [("in", &self.input), ("ans", &self.answer)]
            .map(|(extension, text)| NewFile::new(format!("{folder}/{}.{extension}", self.name), &text[..]))
    }
}

impl Contents {
    /// The problem with the tests of its suite.
    pub(crate) fn of_suite(puzzle: &'static dyn Puzzle, seed: u64) -> Result<Self, Error> {
        let tests = puzzle.suite(seed).into_iter();
        Self::new(puzzle, tests.map(|test| (test.name, Ok(Cursor::new(as_input(puzzle, &test.boards))))))
    }

    /// The problem with these named inputs, each of which must be valid. Those in a folder `sample` replace the
    /// problem's own samples.
    pub(crate) fn new(
        puzzle: &'static dyn Puzzle,
        inputs: impl IntoIterator<Item = (String, io::Result<impl Read>)>,
    ) -> Result<Self, Error> {
        let (problem, limits) = (problem_of(puzzle)?, limits_of(puzzle)?);
        let (mut samples, mut groups) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for (name, input) in inputs {
            let (test, subtask) = prove(puzzle, &name, read_test(&name, input)?)?;
            let is_sample =
                Path::new(&name).parent().is_some_and(|it| it.ends_with("sample") || it.ends_with("samples"));
            if is_sample { &mut samples } else { groups.entry(subtask).or_default() }.push(test);
        }
        if groups.is_empty() {
            return Err(Error::NoTests);
        } else if samples.is_empty() {
            let own = problem.samples.iter().map(|&text| Ok(prove(puzzle, "sample", text.into())?.0));
            samples = own.collect::<Result<_, Error>>()?;
        }
        number(samples.iter_mut().collect());
        number(groups.values_mut().flatten().collect());
        let subtask = |(number, tests)| Subtask { number, points: points_of(problem, number), tests };
        let (subtasks, is_pass_fail) = (groups.into_iter().map(subtask).collect(), problem.subtasks.is_empty());
        let (time_limit, memory_limit) = (problem.time_limit, problem.memory_limit);
        Ok(Self { puzzle, problem, limits, samples, subtasks, time_limit, memory_limit, is_pass_fail })
    }

    /// The number of samples, and of other tests.
    pub(crate) fn counts(&self) -> (usize, usize) {
        (self.samples.len(), self.tests().count())
    }

    /// The problem's subtasks that have no test, and so are left out.
    pub(crate) fn missing_subtasks(&self) -> impl Iterator<Item = usize> {
        (1..=self.problem.subtasks.len()).filter(|&number| self.subtasks.iter().all(|it| it.number != number))
    }

    /// Every test but the samples.
    fn tests(&self) -> impl Iterator<Item = &Test> {
        self.subtasks.iter().flat_map(|subtask| &subtask.tests)
    }

    /// The tests that are scored together, with their points. A pass-fail problem has one such group.
    fn scored_groups(&self) -> Vec<(u32, Vec<&Test>)> {
        if self.is_pass_fail {
            return vec![(100, self.tests().collect())];
        }
        self.subtasks.iter().map(|subtask| (subtask.points, subtask.tests.iter().collect())).collect()
    }

    fn gives_half(&self) -> bool {
        self.puzzle.has_list() && !self.is_pass_fail
    }
}

/// A valid test with its answer, and its subtask.
fn prove(puzzle: &'static dyn Puzzle, name: &str, input: Vec<u8>) -> Result<(Test, usize), Error> {
    let validate = |subtask| {
        puzzle::validate(&input[..], &[puzzle], subtask).map_err(|fault| Error::BadTest { name: name.into(), fault })
    };
    validate(None)?;
    let mut answer = Vec::new();
    let subtask = Proved::new(name, &input, &Syntax::new(&[puzzle]), Some(&mut answer))?.subtask(name);
    if !subtasks(puzzle).is_empty() {
        validate(Some(subtask))?;
    }
    Ok((Test { name: name.into(), input, answer }, subtask))
}

/// Names each test by its place, followed by the words of its old name.
fn number(tests: Vec<&mut Test>) {
    let width = tests.len().to_string().len();
    for (number, test) in (1..).zip(tests) {
        let stem = Path::new(&test.name).file_stem().unwrap_or_default().to_string_lossy();
        let words = stem.split(|it: char| !it.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let words = words.skip_while(|word| word.parse::<u64>().is_ok()).flat_map(|word| ["-", word]);
        test.name = format!("{number:0width$}{:.60}", words.collect::<String>());
    }
}

/// The files as a zip archive, with no time or owner in it.
pub(crate) fn zip(files: &[NewFile]) -> Vec<u8> {
    let write = || -> zip::result::ZipResult<_> {
        let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for file in files {
            let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::default());
            let options = options.unix_permissions(if file.is_executable { 0o755 } else { 0o644 });
            archive.start_file(file.name.to_string_lossy(), options)?;
            archive.write_all(&file.content)?;
        }
        archive.finish()
    };
    write().expect("files of different names can be written to memory").into_inner()
}
