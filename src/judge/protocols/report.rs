//! Writing a checker's report without losing a file.
//!
//! `check *.in` makes its fourth input the report. A judge fixes what a report holds, so it cannot carry a
//! mark, and is known by its wording instead.

use std::path::Path;
use std::{fs, io};

use crate::output::start_of;

/// How each report starts. `#` stands for a number.
const OPENINGS: &[&str] = &[
    "the answer is optimal\n",
    "the count is right, but not the list: ",
    "#.# the count is right, but not the list: ",
    "line #, column #: ",
    "case #: cell (#, #) ",
    "cell (#, #) ",
    "there is no output file\n",
    "the input is bad: ",
    "the jury's answer is wrong: ",
    "the output cannot be read: ",
    "cannot read ",
];

/// No report is longer.
const LONGEST: usize = 1 << 14;

/// Writes a report, unless that would replace one of the files that were `read`, or anything but a report.
pub(super) fn write(path: &Path, text: &str, read: &[&Path]) -> io::Result<()> {
    if path.is_file() {
        let old = start_of(path, LONGEST)?;
        let real = path.canonicalize()?;
        let was_read = read.iter().any(|other| other.canonicalize().is_ok_and(|other| other == real));
        let is_old_score = path.ends_with(super::kattis::SCORE) && is_score(&old);
        if was_read || !(old.is_empty() || is_old_score || is_report(&old)) {
            return Err(io::Error::other("it holds something else, so it stays"));
        }
    }
    fs::write(path, text)
}

fn is_score(text: &[u8]) -> bool {
    str::from_utf8(text).is_ok_and(|text| text.trim().parse::<f64>().is_ok())
}

fn is_report(text: &[u8]) -> bool {
    let text = String::from_utf8_lossy(text);
    if text.starts_with("<?xml ") {
        return text.contains("?><result outcome = ") && text.trim_end().ends_with("</result>");
    }
    let mut shape: Vec<_> = text.chars().map(|it| if it.is_ascii_digit() { '#' } else { it }).collect();
    shape.dedup_by(|a, b| (*a, *b) == ('#', '#'));
    let shape = String::from_iter(shape);
    text.find('\n') == Some(text.len() - 1) && OPENINGS.iter().any(|opening| shape.starts_with(opening))
}
