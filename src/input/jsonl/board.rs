//! A record's board in any of its forms: a string of rows, a list of strings, or a list of lists of cells.

use std::fmt;

use serde::de::{Deserializer as _, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::record::Text;
use crate::format::{Cells, Line, Numbers, Row, alphabet_of, cells_of, character, excerpt, plural};
use crate::grid::Grid;
use crate::grid::pack::Packer;
use crate::input::Syntax;
use crate::input::syntax::DIGITS;

/// The alphabets of a syntax, and the digits, which a record that names its puzzle may always use.
pub(super) struct Alphabets {
    pub(super) all: Vec<Cells>,
    /// How many of them are the syntax's.
    own: usize,
}

/// What a board's cells say about its puzzle.
#[derive(Clone, Copy)]
pub(super) enum Written {
    /// Characters of the alphabet with this index.
    Symbols(usize),
    /// Numbers or booleans, which say nothing.
    Values,
}

impl Alphabets {
    pub(super) fn new(syntax: &Syntax) -> Self {
        let mut all = syntax.alphabets().to_vec();
        let own = all.len();
        all.extend(Some(DIGITS.into()).filter(|digits| syntax.named_cells().is_none() && !all.contains(digits)));
        Self { all, own }
    }

    /// The cells that a number in a list is looked up in.
    pub(super) fn for_numbers(&self) -> &Cells {
        self.all.iter().find(|cells| cells.pair() == Some(DIGITS)).unwrap_or(&self.all[0])
    }

    /// The index of a board's puzzle. `named` is the one that its record names.
    pub(super) fn puzzle(&self, written: Written, named: Option<usize>, syntax: &Syntax) -> Result<usize, String> {
        let name = |puzzle: usize| syntax.puzzles()[puzzle].name();
        match (written, named.or((syntax.puzzles().len() == 1).then_some(0))) {
            (Written::Symbols(alphabet), Some(named)) if self.all[alphabet].pair() != Some(DIGITS) => {
                let own = syntax.puzzle_of(alphabet);
                let fits = own == named || syntax.named_cells().is_some();
                fits.then_some(named)
                    .ok_or_else(|| format!("the record's puzzle is {}, but its cells are {}'s", name(named), name(own)))
            }
            (_, Some(named)) => Ok(named),
            (Written::Symbols(alphabet), None) if alphabet < self.own => Ok(syntax.puzzle_of(alphabet)),
            _ => Err(format!(
                "these cells do not say which puzzle it is; add a field \"puzzle\", or set {}",
                syntax.names().puzzle
            )),
        }
    }
}

/// Reads a board that is valid JSON, cell by cell. Fails with the cause.
pub(super) fn read(
    json: &RawValue,
    alphabets: &Alphabets,
    syntax: &Syntax,
    grid: &mut Grid,
) -> Result<Written, String> {
    let mut board =
        Board { packer: Packer::new(grid), alphabets, rows: 0, cols: 0, first: None, written: None, has_blank: false };
    let read = match Text::of(json.get()) {
        Some(text) => board.add_text(&text),
        None if json.get().starts_with('[') => for_each(json, |row| match Text::of(row.get()) {
            Some(text) => board.add_string(text.trim_end_matches(['\r', '\n'])),
            None => board.add_list(row),
        }),
        None => return Err(format!("the board is {}, not a string or a list of rows", excerpt(json.get().as_bytes()))),
    };
    let Board { packer, rows, cols, written, has_blank, .. } = board;
    let advised = |cause: String| cause + &advice(json, alphabets, syntax).unwrap_or_default();
    read.map_err(advised)?;
    let written = written.filter(|_| cols > 0).ok_or("the board has no cells")?;
    packer.finish(rows, cols);
    if has_blank && grid.count() == rows * cols {
        return Err(advised("no cell is clear, so the gaps could be padding or clear cells left blank".into()));
    }
    Ok(written)
}

/// Suggests the cells that a board in other symbols seems to be written with.
fn advice(json: &RawValue, alphabets: &Alphabets, syntax: &Syntax) -> Option<String> {
    let json = json.get();
    let sample = json[..json.floor_char_boundary(1 << 12)].replace("\\r", "").replace("\\n", "");
    let sample = sample.replace(", ", "").replace(['[', ']'], "");
    let cells = cells_of(&[&sample]).filter(|cells| !alphabets.all.contains(cells) && !sample.contains('\\'))?;
    Some(syntax.advice_for(&cells))
}

struct Board<'a> {
    packer: Packer<'a>,
    alphabets: &'a Alphabets,
    rows: usize,
    cols: usize,
    /// The first row that is a string.
    first: Option<Row>,
    written: Option<Written>,
    has_blank: bool,
}

impl<'a> Board<'a> {
    /// Adds lines of rows, which may stand under their size.
    fn add_text(&mut self, text: &str) -> Result<(), String> {
        let mut lines = text.trim_matches(['\r', '\n']).lines().peekable();
        let first = lines.peek().map(|line| Line::new(line.as_bytes(), &self.alphabets.all));
        let size = match first.map(|line| (line.numbers(), line.row())) {
            Some((Some(Numbers::Two(rows, cols)), None)) => lines.next().map(|_| (rows, cols)),
            _ => None,
        };
        lines.try_for_each(|line| self.add_string(line))?;
        match size.filter(|&size| size != (self.rows as u64, self.cols as u64)) {
            Some((rows, cols)) => Err(format!(
                "the size says {} of {cols}, but there are {} of {}",
                plural(rows, "row"),
                self.rows,
                self.cols
            )),
            None => Ok(()),
        }
    }

    /// The alphabet of the board's first symbol, which `text` has if there has been none.
    fn cells(&mut self, text: &str) -> &'a Cells {
        let alphabet = match self.written {
            Some(Written::Symbols(alphabet)) => alphabet,
            Some(Written::Values) => return self.alphabets.for_numbers(),
            None => alphabet_of(text.as_bytes(), &self.alphabets.all).unwrap_or(0),
        };
        self.written = Some(Written::Symbols(alphabet));
        &self.alphabets.all[alphabet]
    }

    fn add_string(&mut self, text: &str) -> Result<(), String> {
        let (cells, mut row) = (self.cells(text), Row::default());
        let len = row.read(text.as_bytes(), text.len(), cells, |_, is_set| self.packer.push(is_set.into(), 1));
        if len < text.len() {
            return Err(self.not_a_cell(row.column, character(&text.as_bytes()[len..])));
        }
        let first = *self.first.get_or_insert(row);
        if let Some(column) = row.doubtful_gap(&first) {
            return Err(format!(
                "row {}, column {column}: the gap before this cell could be cells left blank",
                self.rows + 1
            ));
        }
        self.has_blank |= row.has_blank();
        self.end_row(row.width)
    }

    fn add_list(&mut self, row: &RawValue) -> Result<(), String> {
        if !row.get().starts_with('[') {
            return Err(format!("row {} is {}, not a string or a list", self.rows + 1, excerpt(row.get().as_bytes())));
        }
        let mut width = 0;
        for_each(row, |cell| {
            let is_set = self.cell(cell.get()).map_err(|found| self.not_a_cell(width, found))?;
            self.packer.push(is_set.into(), 1);
            width += 1;
            Ok(())
        })?;
        self.end_row(width)
    }

    /// Whether an element of a row is a set cell. Fails with the element's name.
    fn cell(&mut self, json: &str) -> Result<bool, String> {
        let string = Text::of(json);
        let (text, cells) = match (&string, json) {
            (Some(symbol), _) => (&**symbol, self.cells(symbol)),
            (None, value) => {
                self.written.get_or_insert(Written::Values);
                if let Ok(is_set) = value.parse() {
                    return Ok(is_set);
                }
                (value, self.alphabets.for_numbers())
            }
        };
        let (mut row, mut is_set) = (Row::default(), false);
        match row.read(text.as_bytes(), text.len(), cells, |_, cell| is_set = cell) {
            len if len == text.len() && row.width == 1 => Ok(is_set),
            _ if text.chars().count() == 1 => Err(character(text.as_bytes())),
            _ => Err(excerpt(text.as_bytes())),
        }
    }

    fn not_a_cell(&self, before: usize, found: String) -> String {
        format!("row {}, column {}: {found} is not a cell", self.rows + 1, before + 1)
    }

    fn end_row(&mut self, width: usize) -> Result<(), String> {
        self.rows += 1;
        if self.rows > 1 && width != self.cols {
            return Err(format!("row {} has {}, but the first has {}", self.rows, plural(width, "cell"), self.cols));
        }
        self.cols = width;
        self.packer.end_row();
        Ok(())
    }
}

/// Shows `visit` each element of a list, without collecting them, until it fails.
fn for_each<'a>(list: &'a RawValue, visit: impl FnMut(&'a RawValue) -> Result<(), String>) -> Result<(), String> {
    struct Elements<'b, F>(F, &'b mut Result<(), String>);

    impl<'a, F: FnMut(&'a RawValue) -> Result<(), String>> Visitor<'a> for Elements<'_, F> {
        type Value = ();

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a list")
        }

        fn visit_seq<S: SeqAccess<'a>>(mut self, mut list: S) -> Result<(), S::Error> {
            while self.1.is_ok()
                && let Some(element) = list.next_element()?
            {
                *self.1 = (self.0)(element);
            }
            Ok(())
        }
    }

    let mut visited = Ok(());
    let parsed = list.deserialize_seq(Elements(visit, &mut visited));
    visited.and(parsed.map_err(|error| error.to_string()))
}
