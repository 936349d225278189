//! A problem folder for DMOJ's judge. The site, not the folder, holds the statement and the limits.

use std::fmt::Write;

use super::statement::Statement;
use super::{Contents, Error, Layout, sources, zip};
use crate::judge::protocols::TESTLIB_CODES;
use crate::output::NewFile;

pub(super) struct Dmoj;

const SETTINGS: &str = "\
archive: tests.zip
checker:
  name: bridged
  args: {files: checker.cpp, lang: CPP17, type: coci}
test_cases:
";

impl Layout for Dmoj {
    fn name(&self) -> &'static str {
        "dmoj"
    }

    fn files(&self, contents: &Contents) -> Result<Vec<NewFile>, Error> {
        let (seconds, kilobytes) = (contents.time_limit.as_secs_f64(), contents.memory_limit << 10);
        let mut settings =
            format!("# Set these on the site: time limit {seconds} s, memory limit {kilobytes} KB.\n{SETTINGS}");
        // The samples are not judged: DMOJ stops at a failed test of no points, and they are in no subtask.
        for (points, tests) in contents.scored_groups() {
            let _ = writeln!(settings, "- points: {points}\n  batched:");
            for test in tests {
                let _ = writeln!(settings, "  - {{in: tests/{0}.in, out: tests/{0}.ans}}", test.name);
            }
        }
        let tests: Vec<_> = contents.tests().flat_map(|test| test.files("tests")).collect();
        let mut files = vec![
            NewFile::new("init.yml", settings),
            NewFile::new("tests.zip", zip(&tests)),
            NewFile::new("checker.cpp", sources::checker(contents, sources::DMOJ, contents.gives_half())),
            NewFile::new("validator.cpp", sources::validator(contents, TESTLIB_CODES)),
            NewFile::new("solution.cpp", contents.problem.solution),
            NewFile::new("statement.md", Statement::scored(contents, contents.gives_half()).to_markdown()),
        ];
        files.extend(contents.samples.iter().flat_map(|test| test.files("samples")));
        Ok(files)
    }
}
