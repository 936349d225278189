//! Holding an input to the judge's exact format, limits and guarantees.
//!
//! The ordinary reader finds the boards. The file is exact if writing them again gives the same bytes.

use std::io::Read;
use std::ops::RangeInclusive;
use std::path::Path;

use super::{BoardError, Puzzle, alphabets};
use crate::format::{self, Fault, Place, Reader, decimal, plural};
use crate::grid::{Cell, Grid};
use crate::paths;

/// What a judge promises about its inputs.
#[derive(Debug)]
pub struct Limits {
    /// The most cases in a file that starts with their count. `None` if a file is one board.
    pub cases: Option<usize>,
    /// The range of the number of rows, and of columns.
    pub side: RangeInclusive<usize>,
    /// Checks the guarantees about a board's cells.
    pub guarantees: fn(&Grid) -> Result<(), BoardError>,
    /// The subtasks, from number 1. Empty if the judge has none.
    pub subtasks: &'static [Subtask],
}

/// Checks the further limits of one subtask.
pub type Subtask = fn(&Grid) -> Result<(), BoardError>;

/// More than any judge's limits allow, so a longer file is invalid whatever follows.
pub(crate) const MOST_BYTES: u64 = 1 << 22;

/// Checks an input of one of the `puzzles`, within a subtask (from 1) if one is given.
/// Returns the puzzle and the length of the input.
///
/// ```
/// use gridmatch::{puzzle::validate, puzzles};
///
/// assert!(validate(&b"2 2\n11\n10\n"[..], puzzles::ALL, Some(1)).is_ok());
/// let fault = validate(&b"2 02\n11\n10\n"[..], puzzles::ALL, None).err().unwrap();
/// assert_eq!(fault.to_string(), "line 1, column 3: a number has a leading zero");
/// ```
///
/// # Errors
///
/// The first place where the input breaks the format, a limit or a guarantee.
///
/// # Panics
///
/// If there is no puzzle.
pub fn validate<'a>(
    source: impl Read,
    puzzles: &[&'a dyn Puzzle],
    subtask: Option<usize>,
) -> Result<(&'a dyn Puzzle, usize), Fault> {
    let mut text = Vec::with_capacity(1 << 18);
    source.take(MOST_BYTES).read_to_end(&mut text)?;
    let mut reader = Reader::new(&text[..], alphabets(puzzles));
    let (mut board, mut cases, mut exact) = (Grid::default(), 0, Vec::with_capacity(text.len() + 128));
    while let Some(origin) = reader.read(&mut board)? {
        let puzzle = puzzles[reader.alphabet().unwrap_or(0)];
        let limits = puzzle.limits().ok_or_else(|| Fault::new(format!("{} has no judge", puzzle.name())))?;
        cases += 1;
        let first_row = origin.place(Cell { row: 0, col: 0 }).line;
        check_size(limits, &board, cases, Place { line: (first_row - 1).max(1), column: 1 })?;
        (limits.guarantees)(&board).map_err(|error| error.placed(origin))?;
        match subtask.map(|number| (number, limits.subtasks.get(number.wrapping_sub(1)))) {
            Some((_, Some(check))) => check(&board).map_err(|error| error.placed(origin))?,
            Some((number, None)) => return Err(Fault::new(format!("{} has no subtask {number}", puzzle.name()))),
            None => {}
        }
        format::write_board(&board, puzzle.symbols(), &mut exact);
    }
    let puzzle = puzzles[reader.alphabet().unwrap_or(0)];
    let mut count = Vec::new();
    write_count(puzzle, cases as u64, &mut count);
    exact.splice(..0, count);
    if text == exact { Ok((puzzle, text.len())) } else { Err(first_difference(&text, &exact)) }
}

/// Appends the line that opens a file of this many cases, unless the file is a lone board and its judge wants none.
pub(crate) fn write_count(puzzle: &dyn Puzzle, cases: u64, out: &mut Vec<u8>) {
    if cases > 1 || puzzle.limits().is_some_and(|limits| limits.cases.is_some()) {
        decimal::push(out, cases, b'\n');
    }
}

pub(crate) fn subtasks(puzzle: &dyn Puzzle) -> &'static [Subtask] {
    puzzle.limits().map_or(&[], |limits| limits.subtasks)
}

/// The number of a file's nearest folder that is named like `subtask2`, if the puzzle has that subtask.
pub(crate) fn subtask_of_folder(puzzle: &dyn Puzzle, file: &Path) -> Option<usize> {
    let folder = file.parent()?;
    let here = folder.file_name().is_none().then(|| paths::real(folder));
    let names = here.as_deref().and_then(Path::file_name).into_iter().chain(folder.iter().rev());
    names
        .filter_map(|name| {
            name.to_str()?.to_ascii_lowercase().strip_prefix("subtask")?.trim_start_matches(['_', '-']).parse().ok()
        })
        .next()
        .filter(|number| (1..=subtasks(puzzle).len()).contains(number))
}

fn check_size(limits: &Limits, board: &Grid, case: usize, header: Place) -> Result<(), Fault> {
    let most = limits.cases.unwrap_or(1);
    if case > most {
        return Err(Fault::at(header, format!("the judge allows {} in a file", plural(most, "case"))));
    }
    let cols_at = Place { column: board.rows().ilog10() as u64 + 3, ..header };
    for (count, noun, place) in [(board.rows(), "row", header), (board.cols(), "column", cols_at)] {
        if !limits.side.contains(&count) {
            let (least, most) = (limits.side.start(), limits.side.end());
            return Err(Fault::at(place, format!("{}, but the judge allows {least} to {most}", plural(count, noun))));
        }
    }
    Ok(())
}

fn first_difference(text: &[u8], exact: &[u8]) -> Fault {
    let at = text.iter().zip(exact).take_while(|(found, wanted)| found == wanted).count();
    let line_start = memchr::memrchr(b'\n', &text[..at]).map_or(0, |newline| newline + 1);
    let line = 1 + memchr::memchr_iter(b'\n', &text[..at]).count();
    let cause = match (&text[at..], exact.get(at)) {
        ([0xef, 0xbb, 0xbf, ..] | [0xff, 0xfe, ..] | [0xfe, 0xff, ..], _) => "the file has a byte order mark".into(),
        ([], _) => "the last line has no newline".into(),
        ([b'\r', ..], _) => "the line ends with a carriage return; the judge wants LF alone".into(),
        ([b' ' | b'\t', ..], _) if at > 0 && exact[at - 1].is_ascii_digit() && line == 1 => {
            "a stray space, or a size where the count of cases should be".into()
        }
        ([b' ' | b'\t', ..], _) => "a stray space".into(),
        ([b'\n', ..], _) if at == line_start => "a blank line".into(),
        ([b'0', b'0'..=b'9', ..], Some(b'1'..=b'9')) if at == line_start || text[at - 1] == b' ' => {
            "a number has a leading zero".into()
        }
        (_, None) => "there is text after the last board".into(),
        _ => {
            let wanted = exact[line_start..].split(|&byte| byte == b'\n').next().unwrap_or_default();
            format!("the judge's format has the line \"{}\" here", wanted[..wanted.len().min(24)].escape_ascii())
        }
    };
    Fault::at(Place { line: line as u64, column: (at - line_start + 1) as u64 }, cause)
}
