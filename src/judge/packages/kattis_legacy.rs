//! The legacy Kattis problem package format, which problemtools checks and DOMjudge imports.

use super::statement::Statement;
use super::{Contents, Error, File, Layout, kattis, sources};

pub(super) struct KattisLegacy;

impl Layout for KattisLegacy {
    fn name(&self) -> &'static str {
        "kattis-legacy"
    }

    fn files(&self, contents: &Contents) -> Result<Vec<File>, Error> {
        let kind = match contents.is_pass_fail {
            true => "validation: custom\n",
            false => "type: scoring\nvalidation: custom score\ngrading:\n  show_test_data_groups: true\n",
        };
        let (title, uuid, memory) = (contents.problem.title, kattis::uuid(contents), contents.memory_limit);
        let statement = Statement::scored(contents, contents.gives_half());
        let mut files = vec![
            File::new("problem.yaml", format!("name: {title}\nuuid: {uuid}\n{kind}limits:\n  memory: {memory}\n")),
            // Kattis works out a time limit from the accepted solutions. DOMjudge reads this one, and shows the PDF.
            File::new("domjudge-problem.ini", format!("timelimit={}\n", contents.time_limit.as_secs_f64())),
            File::new("problem.pdf", statement.to_pdf()),
            File::new("problem_statement/problem.en.tex", statement.to_tex()),
            File::new(
                "output_validators/checker/checker.cpp",
                sources::checker(contents, sources::KATTIS, contents.gives_half()),
            ),
        ];
        files.extend(kattis::shared_files(contents));

        let mut add_group = |folder: &str, settings| files.push(File::new(format!("{folder}/testdata.yaml"), settings));
        let worst_test = |points| {
            format!("on_reject: break\ngrader_flags: min\nrange: 0 {points}\noutput_validator_flags: points={points}\n")
        };
        for subtask in contents.subtasks.iter().filter(|_| !contents.problem.subtasks.is_empty()) {
            let scoring = if contents.is_pass_fail { String::new() } else { worst_test(subtask.points) };
            let settings = format!("input_validator_flags: --subtask {}\n{scoring}", subtask.number);
            add_group(&format!("data/secret/subtask{}", subtask.number), settings);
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
