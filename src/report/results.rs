//! Reading a results table, as gridmatch wrote it or as a spreadsheet saved it again.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use csv::{ByteRecord, ReaderBuilder};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::LoadError;
use crate::batch::{Case, Times};
use crate::format::{Fault, Place};
use crate::puzzle::Counts;

/// One row. The counts other than the answer are not read.
pub(super) struct Row<'a> {
    pub(super) file: &'a str,
    pub(super) puzzle: &'a str,
    /// For an error, only the number is set; it is 0 if the error has no case.
    pub(super) case: Case,
    pub(super) is_timed: bool,
    pub(super) error: Option<&'a str>,
}

const REQUIRED: [&str; 7] = ["file", "case", "puzzle", "rows", "cols", "status", "answer"];
const OPTIONAL: [&str; 4] = ["parse_ns", "solve_ns", "write_ns", "error"];
/// The header must be within this many bytes of the top.
const TOP_BYTES: u64 = 1 << 13;

/// Shows each row of the table to `visit`.
pub(super) fn read(path: &Path, visit: &mut dyn FnMut(&Row)) -> Result<(), LoadError> {
    read_rows(path, visit).map_err(|fault| LoadError(fault.in_file(&path.to_string_lossy())))
}

fn read_rows(path: &Path, visit: &mut dyn FnMut(&Row)) -> Result<(), Fault> {
    let mut text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(File::open(path)?);
    let mut top = Vec::new();
    text.by_ref().take(TOP_BYTES).read_to_end(&mut top)?;
    let mut top = &top[..];
    let (header, delimiter, header_line) = find_header(&mut top)?;
    let find = |name: &str| header.iter().position(|field| field == name);
    if let Some(name) = REQUIRED.into_iter().find(|name| find(name).is_none()) {
        return Err(Fault::at(Place { line: header_line, column: 1 }, format!("the table has no column \"{name}\"")));
    }
    let [file, case, puzzle, rows, cols, status, answer] = REQUIRED.map(find);
    let [parse, solve, write, error] = OPTIONAL.map(find);

    let mut builder = ReaderBuilder::new();
    let mut reader = builder
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .buffer_capacity(1 << 16)
        .from_reader(top.chain(text));
    let mut record = ByteRecord::new();
    while reader.read_byte_record(&mut record).map_err(Fault::new)? {
        let field = |column: Option<usize>| column.and_then(|column| record.get(column)).unwrap_or_default();
        let fault = |column: Option<usize>, cause: &str| {
            let line = header_line + record.position().map_or(1, csv::Position::line);
            let (name, found) = (&header[column.unwrap_or(0)], field(column).escape_ascii());
            Fault::at(Place { line, column: column.unwrap_or(0) as u64 + 1 }, format!("{name} is \"{found}\", {cause}"))
        };
        let number = |column| whole_number(field(column)).ok_or_else(|| fault(column, "which is no whole number"));
        let side = |column| number(column)?.try_into().map_err(|_| fault(column, "which is too large"));
        let is_error = match field(status).trim_ascii() {
            b"ok" | b"certified" | b"OK" | b"CERTIFIED" => false,
            b"error" | b"ERROR" => true,
            _ if record.iter().all(|field| field.trim_ascii().is_empty()) => continue,
            _ => return Err(fault(status, "but must be ok, certified or error")),
        };
        let is_timed = !is_error && [parse, solve, write].iter().any(|&column| !field(column).trim_ascii().is_empty());
        let mut case =
            Case { number: if is_error { number(case).unwrap_or(0) } else { number(case)? }, ..Case::default() };
        if !is_error {
            (case.rows, case.cols) = (side(rows)?, side(cols)?);
            case.counts = Counts { answer: number(answer)? as usize, ..Counts::default() };
        }
        if is_timed {
            case.times = Times { parse_ns: number(parse)?, solve_ns: number(solve)?, write_ns: number(write)? };
        }
        let [file, puzzle, error] =
            [field(file), field(puzzle).trim_ascii(), field(error)].map(String::from_utf8_lossy);
        visit(&Row { file: &file, puzzle: &puzzle, case, is_timed, error: is_error.then_some(&error) });
    }
    Ok(())
}

/// Passes any titles, and returns the header's names, its delimiter and its line.
fn find_header(top: &mut &[u8]) -> Result<(Vec<String>, u8, u64), Fault> {
    let mut number = 0;
    while !top.is_empty() {
        let (line, rest) = top.split_at(memchr::memchr2(b'\r', b'\n', top).unwrap_or(top.len()));
        *top = rest.strip_prefix(b"\r\n").or(rest.get(1..)).unwrap_or_default();
        number += 1;
        for delimiter in *b",;\t" {
            let name = |field: &[u8]| {
                String::from_utf8_lossy(field).trim().trim_matches('"').to_lowercase().replace([' ', '-'], "_")
            };
            let names: Vec<_> = line.split(|&byte| byte == delimiter).map(name).collect();
            if REQUIRED.iter().filter(|&required| names.iter().any(|name| name == required)).count() >= 4 {
                return Ok((names, delimiter, number));
            }
        }
    }
    Err(Fault::new("this is no results table: it has no header with file, case, puzzle and status"))
}

/// Spreadsheets group thousands, add `.00`, or write `1.23E+11`. Every column here is whole, which
/// tells `1.234` (grouped) from `1.00` (decimals).
#[inline]
fn whole_number(field: &[u8]) -> Option<u64> {
    if (1..19).contains(&field.len()) && field.iter().all(u8::is_ascii_digit) {
        return Some(field.iter().fold(0, |number, digit| number * 10 + u64::from(digit - b'0')));
    }
    let text = str::from_utf8(field).ok()?.trim();
    if text.contains(['e', 'E']) {
        return text
            .replace(',', ".")
            .parse::<f64>()
            .ok()
            .filter(|value| (0.0..1e19).contains(value))
            .map(|it| it.round() as u64);
    }
    let has_zero_decimals = |(_, decimals): &(&str, &str)| matches!(*decimals, "0" | "00");
    let whole = text.rsplit_once(['.', ',']).filter(has_zero_decimals).map_or(text, |(whole, _)| whole);
    let groups: Vec<_> = whole.split([',', '.', ' ', '\'', '’', '\u{a0}', '\u{202f}']).collect();
    let is_grouped = !groups[0].is_empty() && groups[1..].iter().all(|group| group.len() == 3);
    is_grouped.then(|| groups.concat().parse().ok())?
}

#[cfg(test)]
mod tests {
    #[test]
    fn reads_numbers_as_spreadsheets_write_them() {
        for text in
            ["1234000", " 1234000 ", "1,234,000", "1.234.000,00", "1 234 000", "1234000.0", "1.234E+06", "1,234e6"]
        {
            assert_eq!(super::whole_number(text.as_bytes()), Some(1_234_000), "{text}");
        }
        for text in ["", "-5", "12.5", "1,23", "NaN", "#VALUE!", "1e400"] {
            assert_eq!(super::whole_number(text.as_bytes()), None, "{text}");
        }
    }
}
