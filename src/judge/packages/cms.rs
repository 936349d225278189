//! A task in the Italian format of the Contest Management System.

use std::fmt::Write;
use std::fs;
use std::process::Command;

use super::statement::Statement;
use super::{Contents, Error, Layout, sources};
use crate::judge::error::first_error;
use crate::judge::protocols::TESTLIB_CODES;
use crate::output::NewFile;

pub(super) struct Cms;

impl Layout for Cms {
    fn name(&self) -> &'static str {
        "cms"
    }

    fn files(&self, contents: &Contents) -> Result<Vec<NewFile>, Error> {
        let (mut points, mut groups): (Vec<_>, Vec<_>) = contents.scored_groups().into_iter().unzip();
        scale_to_100(&mut points);
        let statement = Statement::new(contents, &points, contents.gives_half());
        points.insert(0, 0);
        groups.insert(0, contents.samples.iter().collect());

        // The loader only counts the lines under each heading.
        let mut list = String::new();
        for (points, tests) in points.iter().zip(&groups) {
            let _ = writeln!(list, "#ST: {points}");
            list.extend(tests.iter().flat_map(|test| [&test.name, "\n"]));
        }
        let tests = groups.concat();
        let settings = format!(
            "name: {}\ntitle: {}\nprimary_language: en\ntime_limit: {}\nmemory_limit: {}\ninfile: ''\noutfile: ''\n\
             n_input: {}\npublic_testcases: all\ntoken_mode: disabled\nscore_mode: max_subtask\n",
            contents.puzzle.name(),
            contents.problem.title,
            contents.time_limit.as_secs_f64(),
            contents.memory_limit,
            tests.len(),
        );
        let checker = sources::checker(contents, sources::CMS, contents.gives_half());
        let mut files = vec![
            NewFile::new("task.yaml", settings),
            NewFile::new("gen/GEN", list),
            NewFile::new("gen/validator.cpp", sources::validator(contents, TESTLIB_CODES)),
            NewFile { is_executable: true, ..NewFile::new("check/checker", compile(&checker)?) },
            NewFile::new("check/checker.cpp", checker),
            NewFile::new("sol/solution.cpp", contents.problem.solution),
            NewFile::new("statement/statement.pdf", statement.to_pdf()),
            NewFile::new("statement/statement.md", statement.to_markdown()),
        ];
        for (index, test) in tests.into_iter().enumerate() {
            files.push(NewFile::new(format!("input/input{index}.txt"), &test.input[..]));
            files.push(NewFile::new(format!("output/output{index}.txt"), &test.answer[..]));
        }
        Ok(files)
    }
}

/// The loader refuses subtasks whose points do not add up to 100. The last takes what rounding leaves.
fn scale_to_100(points: &mut [u32]) {
    let total: u32 = points.iter().sum();
    let Some((last, others)) = points.split_last_mut() else { return };
    others.iter_mut().for_each(|points| *points = *points * 100 / total);
    *last = 100 - others.iter().sum::<u32>();
}

/// CMS takes only a compiled checker, and compares with a diff if there is none. Its sandbox has no libraries.
fn compile(source: &str) -> Result<Vec<u8>, Error> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("checker.cpp"), source)?;
    let mut compiler = Command::new("g++");
    compiler.args(["-O2", "-std=c++11", "-static", "-s", "-o", "checker", "checker.cpp"]).current_dir(&folder);
    let output = compiler.output().map_err(|cause| Error::NotStarted { program: "g++".into(), cause })?;
    if !output.status.success() {
        let message = first_error(&String::from_utf8_lossy(&output.stderr));
        return Err(Error::NotCompiled { name: "the static checker that CMS needs".into(), message });
    }
    Ok(fs::read(folder.path().join("checker"))?)
}
