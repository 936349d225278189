//! Reading a run's tables, as gridmatch wrote them or as a spreadsheet saved them again.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use csv::{ByteRecord, ReaderBuilder};

use super::schema::{RESULTS_COLUMNS, SAMPLES_COLUMNS};
use super::{Case, Times};
use crate::format::{Fault, Place, decoded};
use crate::puzzle::Counts;

/// One row of a results table. The counts other than the answer are not read.
pub(crate) struct Row<'a> {
    pub(crate) file: &'a str,
    pub(crate) puzzle: &'a str,
    /// Empty unless the input gave the case an id.
    pub(crate) id: &'a str,
    /// For an error, only the number is set; it is 0 if the error has no case.
    pub(crate) case: Case,
    /// Tables of format 1 lack it.
    pub(crate) set_cells: Option<u32>,
    pub(crate) is_timed: bool,
    pub(crate) error: Option<&'a str>,
}

/// A results table may lack any column after this many.
const REQUIRED_COLUMNS: usize = 7;
/// The header must be within this many bytes of the top.
const TOP_BYTES: u64 = 1 << 13;

/// Shows each row of a results table to `visit`.
pub(crate) fn read_results(path: &Path, visit: &mut dyn FnMut(&Row)) -> Result<(), Fault> {
    read_table(path, RESULTS_COLUMNS, REQUIRED_COLUMNS, |fields| {
        let [file, number, puzzle, rows, cols, status, answer, _, _, parse, solve, write, error, id, set_cells] =
            fields;
        let is_error = match status.bytes().trim_ascii() {
            b"ok" | b"certified" | b"OK" | b"CERTIFIED" => false,
            b"error" | b"ERROR" => true,
            _ => return Err(status.fault("but must be ok, certified or error")),
        };
        let is_timed = !is_error && [parse, solve, write].iter().any(|stage| !stage.is_empty());
        let number = if is_error { number.number().unwrap_or(0) } else { number.number()? };
        let mut case = Case { number, ..Case::default() };
        if !is_error {
            (case.rows, case.cols) = (rows.number()?, cols.number()?);
            case.counts = Counts { answer: answer.number()?, ..Counts::default() };
        }
        if is_timed {
            case.times = times([parse, solve, write])?;
        }
        let set_cells = (!set_cells.is_empty()).then(|| set_cells.number()).transpose()?;
        let [file, puzzle, id, error] = [file, puzzle, id, error].map(Field::text);
        let error = is_error.then_some(&*error);
        visit(&Row { file: &file, puzzle: puzzle.trim_ascii(), id: &id, case, set_cells, is_timed, error });
        Ok(())
    })
}

/// Shows each sample's file, case and times to `visit`.
pub(crate) fn read_samples(path: &Path, visit: &mut dyn FnMut(&str, u64, Times)) -> Result<(), Fault> {
    read_table(path, SAMPLES_COLUMNS, SAMPLES_COLUMNS.len(), |[file, case, _, stages @ ..]| {
        visit(&file.text(), case.number()?, times(stages)?);
        Ok(())
    })
}

fn times([parse, solve, write]: [Field; 3]) -> Result<Times, Fault> {
    Ok(Times { parse_ns: parse.number()?, solve_ns: solve.number()?, write_ns: write.number()? })
}

/// Gives `visit` the named fields of each row that is not blank. Only the first `required` columns must be there.
fn read_table<const N: usize>(
    path: &Path,
    names: [&str; N],
    required: usize,
    mut visit: impl FnMut([Field; N]) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let mut text = decoded(File::open(path)?);
    let mut top = Vec::new();
    text.by_ref().take(TOP_BYTES).read_to_end(&mut top)?;
    let mut top = &top[..];
    let header = Header::find(&mut top, &names[..required])?;
    if let Some(name) = names[..required].iter().find(|name| header.column(name).is_none()) {
        return Err(Fault::at(Place { line: header.line, column: 1 }, format!("the table has no column \"{name}\"")));
    }
    let columns = names.map(|name| (name, header.column(name).unwrap_or(usize::MAX)));

    let mut reader = ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(header.delimiter)
        .buffer_capacity(1 << 16)
        .from_reader(top.chain(text));
    let mut record = ByteRecord::new();
    while reader.read_byte_record(&mut record).map_err(Fault::new)? {
        if !record.as_slice().trim_ascii().is_empty() {
            let field = |(name, column)| Field { record: &record, header_line: header.line, name, column };
            visit(columns.map(field))?;
        }
    }
    Ok(())
}

struct Header {
    names: Vec<String>,
    delimiter: u8,
    line: u64,
}

impl Header {
    /// Passes any titles, up to the first line with four of the `required` names.
    fn find(top: &mut &[u8], required: &[&str]) -> Result<Self, Fault> {
        let mut line = 0;
        while !top.is_empty() {
            let (text, rest) = top.split_at(memchr::memchr2(b'\r', b'\n', top).unwrap_or(top.len()));
            *top = rest.strip_prefix(b"\r\n").or(rest.get(1..)).unwrap_or_default();
            line += 1;
            for delimiter in *b",;\t" {
                let name = |field: &[u8]| {
                    String::from_utf8_lossy(field).trim().trim_matches('"').to_lowercase().replace([' ', '-'], "_")
                };
                let header = Self { names: text.split(|&byte| byte == delimiter).map(name).collect(), delimiter, line };
                if required.iter().filter_map(|name| header.column(name)).count() >= 4 {
                    return Ok(header);
                }
            }
        }
        Err(Fault::new(format!("this is no results table: it has no header with {}", required.join(", "))))
    }

    fn column(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|known| known == name)
    }
}

#[derive(Clone, Copy)]
struct Field<'a> {
    record: &'a ByteRecord,
    header_line: u64,
    name: &'a str,
    column: usize,
}

impl<'a> Field<'a> {
    fn bytes(self) -> &'a [u8] {
        self.record.get(self.column).unwrap_or_default()
    }

    fn is_empty(self) -> bool {
        self.bytes().trim_ascii().is_empty()
    }

    fn text(self) -> Cow<'a, str> {
        String::from_utf8_lossy(self.bytes())
    }

    #[inline]
    fn number<T: TryFrom<u64>>(self) -> Result<T, Fault> {
        let number = whole_number(self.bytes()).ok_or_else(|| self.fault("which is no whole number"))?;
        number.try_into().map_err(|_| self.fault("which is too large"))
    }

    #[cold]
    fn fault(self, cause: &str) -> Fault {
        let line = self.header_line + self.record.position().map_or(1, csv::Position::line);
        let message = format!("{} is \"{}\", {cause}", self.name, self.bytes().escape_ascii());
        Fault::at(Place { line, column: (self.column as u64).saturating_add(1) }, message)
    }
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
