//! The legacy Kattis problem package format, which problemtools checks and DOMjudge imports.

use super::statement::Statement;
use super::{Contents, Error, Layout, kattis, sources};
use crate::output::NewFile;

pub(super) struct KattisLegacy;

impl Layout for KattisLegacy {
    fn name(&self) -> &'static str {
        "kattis-legacy"
    }

    fn files(&self, contents: &Contents) -> Result<Vec<NewFile>, Error> {
        let kind = match contents.is_pass_fail {
            true => "validation: custom\n",
            false => "type: scoring\nvalidation: custom score\ngrading:\n  show_test_data_groups: true\n",
        };
        let (title, uuid, memory) = (contents.problem.title, kattis::uuid(contents), contents.memory_limit);
        let statement = Statement::scored(contents, contents.gives_half());
        let mut files = vec![
            NewFile::new("problem.yaml", format!("name: {title}\nuuid: {uuid}\n{kind}limits:\n  memory: {memory}\n")),
            // Kattis works out a time limit from the accepted solutions. DOMjudge reads this one, and shows the PDF.
            NewFile::new("domjudge-problem.ini", format!("timelimit={}\n", contents.time_limit.as_secs_f64())),
            NewFile::new("problem.pdf", statement.to_pdf()),
            NewFile::new("problem_statement/problem.en.tex", statement.to_tex()),
            NewFile::new(
                "output_validators/checker/checker.cpp",
                sources::checker(contents, sources::KATTIS, contents.gives_half()),
            ),
        ];
        files.extend(kattis::shared_files(contents));

        let mut add_group =
            |folder: &str, settings| files.push(NewFile::new(format!("{folder}/testdata.yaml"), settings));
        let worst_test = |points| {
            format!("on_reject: break\ngrader_flags: min\nrange: 0 {points}\noutput_validator_flags: points={points}\n")
        };
        for (folder, subtask) in kattis::groups(contents) {
            let scoring = if contents.is_pass_fail { String::new() } else { worst_test(subtask.points) };
            let settings = format!("input_validator_flags: --subtask {}\n{scoring}", subtask.number);
            add_group(&folder, settings);
        }
        if !contents.is_pass_fail {
            let total: u32 = contents.subtasks.iter().map(|subtask| subtask.points).sum();
            let sum = |flag| format!("on_reject: continue\ngrader_flags: sum {flag}\nrange: 0 {total}\n");
            add_group("data", sum("ignore_sample"));
            add_group("data/secret", sum("accept_if_any_accepted"));
            add_group("data/sample", worst_test(0));
        }
        Ok(files)
    }
}
