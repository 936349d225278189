//! Judging an answer file while its input's cases go by.

use super::cases::{Batch, Solving};
use crate::dataset::Text;
use crate::format::{Fault, Words};
use crate::input::{Format, jsonl};
use crate::puzzle::{Judge, Verdict};
use crate::results::Failure;

pub(super) struct Grader {
    name: String,
    answer: Answer,
}

enum Answer {
    Text(Judge),
    Records(jsonl::Answers),
}

impl Grader {
    pub(super) fn new(name: String, text: std::io::Result<Text>, format: Format) -> Result<Self, Failure> {
        let text = text.map_err(|cause| Failure::of_file(format!("the answer {name} cannot be read: {cause}")))?;
        let answer = match format {
            Format::Text => Answer::Text(Judge::new(Words::new(text, false))),
            Format::JsonLines => Answer::Records(jsonl::Answers::new(text)),
        };
        Ok(Self { name, answer })
    }

    /// Returns the records that are wrong. A text answer has one verdict, at its end.
    pub(super) fn grade(&mut self, solving: &Solving, batch: &Batch) -> Vec<Failure> {
        let mut wrong = Vec::new();
        for (item, case) in batch.results() {
            let solved = case.map(|case| (solving.puzzle(item), case.counts.answer));
            match (&mut self.answer, solved) {
                (Answer::Text(judge), Some((puzzle, optimum))) => judge.case(puzzle, &item.board, optimum),
                (Answer::Text(_), None) => {}
                (Answer::Records(answers), _) => wrong.extend(answers.judge(item, solved).err()),
            }
        }
        wrong.iter().map(|fault| wrong_answer(&self.name, fault)).collect()
    }

    pub(super) fn finish(self) -> Result<(), Failure> {
        match self.answer {
            Answer::Records(answers) => answers.finish().map_err(|fault| wrong_answer(&self.name, &fault)),
            Answer::Text(judge) => judge.finish().map_err(|rejection| match rejection.verdict {
                Verdict::Unreadable => Failure::of_file(format!("the answer {} {rejection}", self.name)),
                _ => wrong_answer(&self.name, &rejection.fault),
            }),
        }
    }
}

fn wrong_answer(name: &str, fault: &Fault) -> Failure {
    Failure::of_file(format!("wrong answer in {name}: {fault}"))
}
