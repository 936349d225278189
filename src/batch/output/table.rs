//! `results.csv` and `samples.csv`. The csv crate writes the text, once for each file; the numbers of
//! each case need no quoting and are appended directly.

use std::io::{self, Write};
use std::path::PathBuf;

use csv::{QuoteStyle, WriterBuilder};

use super::RunFile;
use super::draft::Draft;
use super::folder::Folder;
use crate::batch::{Case, Error, Portion, Times};
use crate::format::decimal;

const FLUSH_BYTES: usize = 1 << 16;

pub(in crate::batch) struct Table {
    path: PathBuf,
    draft: Draft,
    rows: Vec<u8>,
    /// The current file's name as a field, and a comma.
    file_field: Vec<u8>,
    /// Set when a write fails. The table may then end in half a row, so it is never published.
    is_damaged: bool,
}

impl Table {
    pub(in crate::batch) fn new(folder: &Folder, file: RunFile) -> Result<Self, Error> {
        let path = folder.path_of(file);
        let draft = folder.draft(&path).map_err(Error::output(&path))?;
        Ok(Self { path, draft, rows: file.opening().into(), file_field: Vec::new(), is_damaged: false })
    }

    /// Adds a row for each case, and one for the failure. Without `timings`, the times stay empty.
    pub(in crate::batch) fn add_results(
        &mut self,
        portion: &Portion,
        status: &str,
        timings: bool,
    ) -> Result<(), Error> {
        self.name_file(portion);
        let puzzle = portion.puzzle.unwrap_or("");
        for case in &portion.cases {
            let rows = self.start_row(case);
            rows.extend_from_slice(puzzle.as_bytes());
            rows.push(b',');
            decimal::push(rows, case.rows.into(), b',');
            decimal::push(rows, case.cols.into(), b',');
            rows.extend_from_slice(status.as_bytes());
            rows.push(b',');
            for count in [case.counts.answer, case.counts.vertices, case.counts.matching] {
                decimal::push(rows, count as u64, b',');
            }
            if timings {
                push_times(rows, case.times, b',')
            } else {
                rows.extend_from_slice(b",,,")
            }
            rows.push(b'\n');
        }
        if let Some(failure) = portion.failure() {
            let case = failure.case.map_or(String::new(), |case| case.to_string());
            self.rows.extend_from_slice(&self.file_field);
            self.rows.extend_from_slice(format!("{case},{puzzle},,,error,,,,,,,").as_bytes());
            push_text(&mut self.rows, &failure.fault.to_string(), b'\n');
        }
        self.flush_above(FLUSH_BYTES)
    }

    /// Adds the samples of a case of the file that was last named.
    pub(in crate::batch) fn add_samples(&mut self, case: &Case, samples: &[Times]) -> Result<(), Error> {
        for (number, &times) in (1..).zip(samples) {
            let rows = self.start_row(case);
            decimal::push(rows, number, b',');
            push_times(rows, times, b'\n');
        }
        self.flush_above(FLUSH_BYTES)
    }

    /// A spreadsheet would run a name such as `=cmd.in`. As `./=cmd.in` it is text, and the same file.
    pub(in crate::batch) fn name_file(&mut self, portion: &Portion) {
        let is_formula =
            portion.file.trim_start().starts_with(['=', '+', '-', '@']) || portion.file.starts_with(['\t', '\r']);
        self.file_field.clear();
        push_text(&mut self.file_field, &[if is_formula { "./" } else { "" }, &portion.file].concat(), b',');
    }

    pub(in crate::batch) fn publish(mut self, folder: &Folder) -> Result<(), Error> {
        self.flush_above(0)?;
        let replace = self.path.symlink_metadata().is_ok();
        self.draft.publish(&self.path, &folder.temporary_prefix, replace).map_err(Error::output(&self.path))
    }

    #[inline]
    fn start_row(&mut self, case: &Case) -> &mut Vec<u8> {
        self.rows.extend_from_slice(&self.file_field);
        decimal::push(&mut self.rows, case.number, b',');
        &mut self.rows
    }

    fn flush_above(&mut self, bytes: usize) -> Result<(), Error> {
        if self.is_damaged {
            return Err(Error::output(&self.path)(io::Error::other("an earlier write failed")));
        } else if self.rows.len() > bytes {
            self.is_damaged = true;
            self.draft.file.write_all(&self.rows).map_err(Error::output(&self.path))?;
            self.is_damaged = false;
            self.rows.clear();
        }
        Ok(())
    }
}

#[inline]
fn push_times(rows: &mut Vec<u8>, times: Times, then: u8) {
    decimal::push(rows, times.parse_ns, b',');
    decimal::push(rows, times.solve_ns, b',');
    decimal::push(rows, times.write_ns, then);
}

/// Appends a field of text and the byte that follows it.
fn push_text(out: &mut Vec<u8>, text: &str, then: u8) {
    // Building a csv writer costs as much as solving a small board, and most names need none.
    if text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/._-".contains(&byte)) {
        out.extend_from_slice(text.as_bytes());
    } else {
        // Some spreadsheets also split at semicolons and tabs.
        let style = if text.contains([';', '\t']) { QuoteStyle::Always } else { QuoteStyle::Necessary };
        let mut writer = WriterBuilder::new().quote_style(style).buffer_capacity(256).from_writer(&mut *out);
        writer.write_record([text]).expect("writing to memory cannot fail");
        drop(writer);
        out.pop();
    }
    out.push(then);
}
