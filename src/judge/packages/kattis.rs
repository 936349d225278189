//! The Kattis problem package format 2025-09.
//!
//! It is always pass-fail: BAPCtools refuses the format's scoring keys, and takes any score for full marks.

use super::statement::Statement;
use super::{Contents, Error, Layout, Subtask, sources};
use crate::digest;
use crate::judge::protocols::KATTIS_CODES;
use crate::output::NewFile;

pub(super) struct Kattis;

impl Layout for Kattis {
    fn name(&self) -> &'static str {
        "kattis"
    }

    fn files(&self, contents: &Contents) -> Result<Vec<NewFile>, Error> {
        let settings = format!(
            "problem_format_version: 2025-09\nname: {}\nuuid: {}\ntype: pass-fail\n\
             limits:\n  time_limit: {:?}\n  memory: {}\n",
            contents.problem.title,
            uuid(contents),
            contents.time_limit.as_secs_f64(),
            contents.memory_limit,
        );
        let mut files = vec![
            NewFile::new("problem.yaml", settings),
            NewFile::new("statement/problem.en.tex", Statement::new(contents, &[], false).to_tex()),
            NewFile::new("output_validator/checker.cpp", sources::checker(contents, sources::KATTIS, false)),
        ];
        files.extend(shared_files(contents));
        for (folder, subtask) in groups(contents) {
            let settings = format!("input_validator_args: [--subtask, '{}']\n", subtask.number);
            files.push(NewFile::new(format!("{folder}/test_group.yaml"), settings));
        }
        Ok(files)
    }
}

/// The folder of a subtask's tests. A problem without subtasks has no groups.
fn folder(contents: &Contents, subtask: &Subtask) -> String {
    if contents.problem.subtasks.is_empty() {
        "data/secret".into()
    } else {
        format!("data/secret/subtask{}", subtask.number)
    }
}

/// The subtasks that are groups of their own, with their folders.
pub(super) fn groups(contents: &Contents) -> impl Iterator<Item = (String, &Subtask)> {
    let groups = contents.subtasks.iter().filter(|_| !contents.problem.subtasks.is_empty());
    groups.map(|subtask| (folder(contents, subtask), subtask))
}

/// The files that both versions of the format keep in the same place.
pub(super) fn shared_files(contents: &Contents) -> Vec<NewFile> {
    let mut files = vec![
        NewFile::new("input_validators/validator/validator.cpp", sources::validator(contents, KATTIS_CODES)),
        NewFile::new("submissions/accepted/solution.cpp", contents.problem.solution),
    ];
    files.extend(contents.samples.iter().flat_map(|test| test.files("data/sample")));
    for subtask in &contents.subtasks {
        files.extend(subtask.tests.iter().flat_map(|test| test.files(&folder(contents, subtask))));
    }
    files
}

/// A UUID of version 8 that is made from the tests, so that the same package gets the same one.
pub(super) fn uuid(contents: &Contents) -> String {
    let digests: Vec<_> = contents.tests().flat_map(|test| digest::of_bytes(&test.input).to_le_bytes()).collect();
    let hex = format!("{:016x}{:016x}", digest::of_bytes(&digests), digest::of_bytes(&digests[1..]));
    format!("{}-{}-8{}-8{}-{}", &hex[..8], &hex[8..12], &hex[13..16], &hex[17..20], &hex[20..])
}
