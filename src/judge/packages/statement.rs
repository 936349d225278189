//! The statement, as TeX, Markdown or PDF.

use std::fmt::Write;

use super::Contents;
use super::pdf::{self, Style};

pub(super) struct Statement<'a> {
    contents: &'a Contents,
    /// Each heading with its text. The story comes first, and has no heading.
    pub(super) sections: Vec<(&'static str, String)>,
}

impl<'a> Statement<'a> {
    /// The statement for a judge that gives each subtask these `points`, and half credit or none.
    pub(super) fn new(contents: &'a Contents, points: &[u32], gives_half: bool) -> Self {
        let problem = contents.problem;
        let mut sections =
            vec![("", problem.story.into()), ("Input", problem.input.into()), ("Output", problem.output.into())];
        if !contents.is_pass_fail && !points.is_empty() {
            let mut scoring = String::from("A subtask earns as much as its worst test.");
            if gives_half {
                scoring += " The right number on the first line earns at least half of a test's points.";
            }
            for (subtask, points) in contents.subtasks.iter().zip(points) {
                let limits = problem.subtasks[subtask.number - 1].1;
                let _ = write!(scoring, "\n\nSubtask {} ({points} points): {limits}", subtask.number);
            }
            sections.push(("Scoring", scoring));
        }
        Self { contents, sections }
    }

    /// The statement with the problem's own points.
    pub(super) fn scored(contents: &'a Contents, gives_half: bool) -> Self {
        Self::new(contents, &contents.subtasks.iter().map(|subtask| subtask.points).collect::<Vec<_>>(), gives_half)
    }

    /// For the Kattis tools, which add the samples and the limits themselves.
    pub(super) fn to_tex(&self) -> String {
        let mut tex = format!("\\problemname{{{}}}\n", self.contents.problem.title);
        for (heading, text) in &self.sections {
            let heading = if heading.is_empty() { String::new() } else { format!("\\section*{{{heading}}}\n") };
            let _ = write!(tex, "\n{heading}{}\n", prose_as_tex(text));
        }
        tex
    }

    pub(super) fn to_markdown(&self) -> String {
        let blocks = self.blocks().into_iter().map(|(style, text)| match style {
            Style::Title => format!("# {text}\n"),
            Style::Heading => format!("## {text}\n"),
            Style::Prose => format!("{text}\n"),
            Style::Code => format!("```\n{text}```\n"),
        });
        blocks.collect::<Vec<_>>().join("\n")
    }

    pub(super) fn to_pdf(&self) -> Vec<u8> {
        pdf::document(&self.blocks())
    }

    /// The whole statement, with its limits and samples.
    fn blocks(&self) -> Vec<(Style, String)> {
        let Contents { problem, time_limit, memory_limit, samples, .. } = self.contents;
        let limits = format!("Time limit: {} s. Memory limit: {memory_limit} MiB.", time_limit.as_secs_f64());
        let mut blocks = vec![(Style::Title, problem.title.into()), (Style::Prose, limits)];
        for &(heading, ref text) in &self.sections {
            blocks.extend((!heading.is_empty()).then(|| (Style::Heading, heading.into())));
            blocks.extend(text.split("\n\n").map(|paragraph| (Style::Prose, paragraph.into())));
        }
        for (number, sample) in (1..).zip(samples) {
            for (kind, text) in [("input", &sample.input), ("output", &sample.answer)] {
                blocks.push((Style::Heading, format!("Sample {kind} {number}")));
                blocks.push((Style::Code, String::from_utf8_lossy(text).into()));
            }
        }
        blocks
    }
}

pub(super) fn prose_as_tex(prose: &str) -> String {
    pdf::pieces(prose)
        .map(|(piece, is_code)| if is_code { format!("\\texttt{{{piece}}}") } else { piece.into() })
        .collect()
}
