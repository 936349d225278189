//! The files that a problem on Polygon is made from, with a `problem.xml` that says what each is for.
//!
//! There is no half credit: Polygon is closed, so how it would count a checker's points cannot be checked.

use std::fmt::Write;

use super::statement::{Statement, prose_as_tex};
use super::{Contents, Error, Layout, sources, zip};
use crate::judge::protocols::TESTLIB_CODES;
use crate::output::NewFile;

pub(super) struct Polygon;

impl Layout for Polygon {
    fn name(&self) -> &'static str {
        "polygon"
    }

    fn files(&self, contents: &Contents) -> Result<Vec<NewFile>, Error> {
        let mut files = vec![
            NewFile::new("problem.xml", description(contents)),
            NewFile::new("check.cpp", sources::checker(contents, sources::TESTLIB, false)),
            NewFile::new("validator.cpp", sources::validator(contents, TESTLIB_CODES)),
            NewFile::new("solution.cpp", contents.problem.solution),
            NewFile::new("statement-sections/english/name.tex", format!("{}\n", contents.problem.title)),
        ];
        for (heading, text) in Statement::scored(contents, false).sections {
            let name = if heading.is_empty() { "legend".into() } else { heading.to_lowercase() };
            files.push(NewFile::new(format!("statement-sections/english/{name}.tex"), prose_as_tex(&text) + "\n"));
        }
        // Polygon takes every file of an uploaded archive for an input, and makes the answers itself.
        let (mut inputs, width) = (Vec::new(), name_width(contents));
        for (number, test) in (1..).zip(contents.samples.iter().chain(contents.tests())) {
            inputs.push(NewFile::new(format!("{number:0width$}"), &test.input[..]));
            files.push(NewFile::new(format!("tests/{number:0width$}"), &test.input[..]));
            files.push(NewFile::new(format!("tests/{number:0width$}.a"), &test.answer[..]));
        }
        files.push(NewFile::new("tests.zip", zip(&inputs)));
        Ok(files)
    }
}

fn name_width(contents: &Contents) -> usize {
    (contents.samples.len() + contents.tests().count()).to_string().len().max(2)
}

fn description(contents: &Contents) -> String {
    let (mut tests, mut groups) = (String::new(), String::new());
    let samples = (0, 0, &contents.samples);
    for (group, points, members) in
        [samples].into_iter().chain(contents.subtasks.iter().map(|it| (it.number, it.points, &it.tests)))
    {
        for index in 0..members.len() {
            let sample = if group == 0 { " sample=\"true\"" } else { "" };
            // A group is worth the sum of its tests' points, and earns them only if all of its tests pass.
            let points = if index == 0 { points } else { 0 };
            let scoring =
                if contents.is_pass_fail { String::new() } else { format!(" group=\"{group}\" points=\"{points}\"") };
            let _ = writeln!(tests, "        <test method=\"manual\"{sample}{scoring}/>");
        }
        if !contents.is_pass_fail {
            let _ = writeln!(
                groups,
                "        <group name=\"{group}\" points=\"{points}\" points-policy=\"complete-group\"/>"
            );
        }
    }
    let (name, title, width) = (contents.puzzle.name(), contents.problem.title, name_width(contents));
    let (milliseconds, bytes) = (contents.time_limit.as_millis(), contents.memory_limit << 20);
    let count = tests.lines().count();
    format!(
        r#"<?xml version="1.0" encoding="utf-8"?>
<problem short-name="{name}">
  <names><name language="english" value="{title}"/></names>
  <judging input-file="" output-file="">
    <testset name="tests">
      <time-limit>{milliseconds}</time-limit>
      <memory-limit>{bytes}</memory-limit>
      <test-count>{count}</test-count>
      <input-path-pattern>tests/%0{width}d</input-path-pattern>
      <answer-path-pattern>tests/%0{width}d.a</answer-path-pattern>
      <tests>
{tests}      </tests>
      <groups>
{groups}      </groups>
    </testset>
  </judging>
  <assets>
    <checker type="testlib"><source path="check.cpp" type="cpp.g++17"/></checker>
    <validators><validator><source path="validator.cpp" type="cpp.g++17"/></validator></validators>
    <solutions><solution tag="main"><source path="solution.cpp" type="cpp.g++17"/></solution></solutions>
  </assets>
</problem>
"#
    )
}
