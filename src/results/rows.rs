//! Rendering the rows of the tables. The csv crate writes the text; numbers need no quoting and are appended directly.

use std::borrow::Cow;

use csv::{QuoteStyle, WriterBuilder};

use super::{Case, Failure, Portion, Times};
use crate::format::decimal;

/// What is the same in every row of a run's `results.csv`.
#[derive(Clone, Copy)]
pub(crate) struct Style {
    pub(crate) is_certified: bool,
    pub(crate) has_times: bool,
}

impl Style {
    /// Appends a row for each case and each failure, in the order of their numbers.
    pub(crate) fn results(self, portion: &Portion, out: &mut Vec<u8>) {
        let file = file_field(&portion.file);
        let status = if self.is_certified { "certified," } else { "ok," };
        let mut failures = portion.failures.iter().peekable();
        out.reserve(portion.cases.len() * (file.len() + 72));
        for (index, case) in portion.cases.iter().enumerate() {
            while let Some(failure) = failures.next_if(|failure| failure.case.is_some_and(|it| it < case.number)) {
                push_failure(out, &file, failure);
            }
            start_row(out, &file, case);
            out.extend_from_slice(case.puzzle.as_bytes());
            out.push(b',');
            decimal::push(out, case.rows.into(), b',');
            decimal::push(out, case.cols.into(), b',');
            out.extend_from_slice(status.as_bytes());
            for count in [case.counts.answer, case.counts.vertices, case.counts.matching] {
                decimal::push(out, count as u64, b',');
            }
            if self.has_times {
                push_times(out, case.times, b',')
            } else {
                out.extend_from_slice(b",,,")
            }
            match portion.ids.get(index) {
                Some(id) => push_id(out, id),
                None => out.extend_from_slice(b",,"),
            }
            decimal::push(out, case.set_cells.into(), b'\n');
        }
        failures.for_each(|failure| push_failure(out, &file, failure));
    }
}

/// Appends the rows of one case in `samples.csv`.
pub(crate) fn samples(file_field: &[u8], case: &Case, samples: &[Times], out: &mut Vec<u8>) {
    for (number, &times) in (1..).zip(samples) {
        start_row(out, file_field, case);
        decimal::push(out, number, b',');
        push_times(out, times, b'\n');
    }
}

/// A file's name and a comma. A spreadsheet would run `=cmd.in`, but `./=cmd.in` is text, and the same file.
pub(crate) fn file_field(name: &str) -> Vec<u8> {
    let mut field = Vec::with_capacity(name.len() + 1);
    push_text(&mut field, &guarded(name, "./"));
    field
}

/// Puts `guard` before text that a spreadsheet would run.
pub(crate) fn guarded<'a>(text: &'a str, guard: &str) -> Cow<'a, str> {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    if is_formula { format!("{guard}{text}").into() } else { text.into() }
}

fn push_failure(out: &mut Vec<u8>, file_field: &[u8], failure: &Failure) {
    let case = failure.case.map_or(String::new(), |case| case.to_string());
    out.extend_from_slice(file_field);
    out.extend_from_slice(format!("{case},{},,,error,,,,,,,", failure.puzzle.unwrap_or("")).as_bytes());
    push_guarded(out, &failure.fault.to_string());
    push_guarded(out, &failure.id);
    out.push(b'\n');
}

/// Appends the empty error and the id.
fn push_id(out: &mut Vec<u8>, id: &str) {
    out.push(b',');
    if id.parse::<i64>().is_ok_and(i64::is_negative) { push_text(out, id) } else { push_guarded(out, id) }
}

/// A leading apostrophe keeps a spreadsheet from running the text.
fn push_guarded(out: &mut Vec<u8>, text: &str) {
    push_text(out, &guarded(text, "'"));
}

#[inline]
fn start_row(out: &mut Vec<u8>, file_field: &[u8], case: &Case) {
    out.extend_from_slice(file_field);
    decimal::push(out, case.number, b',');
}

#[inline]
fn push_times(out: &mut Vec<u8>, times: Times, then: u8) {
    decimal::push(out, times.parse_ns, b',');
    decimal::push(out, times.solve_ns, b',');
    decimal::push(out, times.write_ns, then);
}

/// Appends a field of text and a comma.
fn push_text(out: &mut Vec<u8>, text: &str) {
    // Building a csv writer costs as much as solving a small board, and most text needs none.
    if !text.bytes().any(|byte| byte < b' ' || b"\",;".contains(&byte)) {
        out.extend_from_slice(text.as_bytes());
    } else {
        // Some spreadsheets also split at semicolons and tabs.
        let style = if text.contains([';', '\t']) { QuoteStyle::Always } else { QuoteStyle::Necessary };
        let mut writer = WriterBuilder::new().quote_style(style).buffer_capacity(256).from_writer(&mut *out);
        writer.write_record([text]).expect("writing to memory cannot fail");
        drop(writer);
        out.pop();
    }
    out.push(b',');
}
