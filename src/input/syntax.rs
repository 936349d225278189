//! What to expect in an input.

use std::fmt;
use std::io::Read;
use std::sync::Arc;

use crate::format::{self, Boards, Cells, Fault};
use crate::grid::Symbols;
use crate::puzzle::Puzzle;
use crate::puzzles;

/// How a board of any puzzle may be written, once the puzzle is known.
pub(super) const DIGITS: Symbols = Symbols { clear: b'0', set: b'1' };

/// The puzzles that an input may hold, the characters of their cells, and the fields of a JSON Lines record.
///
/// Each puzzle is known by its own symbols. If there is only one puzzle, its boards may be written in 0 and 1 too.
#[derive(Clone)]
pub struct Syntax(Arc<Settings>);

#[derive(Clone)]
struct Settings {
    puzzles: Vec<&'static dyn Puzzle>,
    /// One for each puzzle, and then perhaps the digits for an only puzzle. Or else the cells that were named.
    alphabets: Arc<[Cells]>,
    has_named_cells: bool,
    board_field: String,
    id_field: String,
    names: Names,
}

/// What the user calls the settings that a fault may suggest.
#[derive(Clone, Copy)]
pub(super) struct Names {
    pub(super) puzzle: &'static str,
    pub(super) cells: &'static str,
    pub(super) board_field: &'static str,
}

impl Syntax {
    /// Boards of any of the `puzzles`, in the field `board` of a record whose id is in `id`.
    ///
    /// # Panics
    ///
    /// If there is no puzzle.
    pub fn new(puzzles: &[&'static dyn Puzzle]) -> Self {
        assert!(!puzzles.is_empty(), "a syntax needs a puzzle");
        let digits = matches!(puzzles, [only] if only.symbols() != DIGITS).then_some(DIGITS);
        Self(Arc::new(Settings {
            puzzles: puzzles.to_vec(),
            alphabets: puzzles.iter().map(|puzzle| puzzle.symbols()).chain(digits).map(Cells::from).collect(),
            has_named_cells: false,
            board_field: "board".into(),
            id_field: "id".into(),
            names: Names { puzzle: "the puzzle", cells: "the cells", board_field: "the board's field" },
        }))
    }

    fn with(mut self, change: impl FnOnce(&mut Settings)) -> Self {
        change(Arc::make_mut(&mut self.0));
        self
    }

    /// Reads these characters as cells, and no others. They stand for the first puzzle's.
    #[must_use]
    pub fn cells(self, cells: Cells) -> Self {
        self.with(|it| (it.alphabets, it.has_named_cells) = (Arc::new([cells]), true))
    }

    /// Finds a record's board in this field.
    #[must_use]
    pub fn board_field(self, name: impl Into<String>) -> Self {
        self.with(|it| it.board_field = name.into())
    }

    /// Finds a record's id in this field.
    #[must_use]
    pub fn id_field(self, name: impl Into<String>) -> Self {
        self.with(|it| it.id_field = name.into())
    }

    /// Says what a program calls its options for the puzzle, the cells and the board's field, so that a fault can
    /// suggest the one that would read the input.
    #[must_use]
    pub fn option_names(self, puzzle: &'static str, cells: &'static str, board_field: &'static str) -> Self {
        self.with(|it| it.names = Names { puzzle, cells, board_field })
    }

    /// The puzzles, in the order given.
    pub fn puzzles(&self) -> &[&'static dyn Puzzle] {
        &self.0.puzzles
    }

    /// Text that differs between two syntaxes if they could read a file differently.
    pub(crate) fn fingerprint(&self) -> String {
        let names: Vec<_> = self.puzzles().iter().map(|puzzle| puzzle.name()).collect();
        let cells = self.named_cells().map(Cells::to_string).unwrap_or_default();
        format!("{} {cells:?} {:?} {:?}", names.join(","), self.0.board_field, self.0.id_field)
    }

    pub(super) fn alphabets(&self) -> Arc<[Cells]> {
        self.0.alphabets.clone()
    }

    pub(super) fn named_cells(&self) -> Option<&Cells> {
        self.0.has_named_cells.then(|| &self.0.alphabets[0])
    }

    /// The names of a record's board and id.
    pub(super) fn fields(&self) -> (&str, &str) {
        (&self.0.board_field, &self.0.id_field)
    }

    pub(super) fn names(&self) -> Names {
        self.0.names
    }

    /// The index of the puzzle that an alphabet stands for.
    pub(super) fn puzzle_of(&self, alphabet: usize) -> usize {
        alphabet.min(self.puzzles().len() - 1)
    }

    /// Adds to a fault in a file's first board the options that would read it, if it is in other symbols.
    pub(super) fn advise<R: Read>(&self, mut fault: Fault, boards: &mut Boards<R>) -> Fault {
        let start = boards.scanner().head().trim_ascii_start();
        if (start.starts_with(b"{\"") || start.starts_with(b"[{")) && boards.cases() == 0 {
            fault.cause += "; JSON is read with one record a line, from a .jsonl file or with --jsonl";
        } else if boards.cases() == 0 && fault.place.is_some() {
            let cells = format::other_cells(boards.scanner().head(), &self.0.alphabets, Some(&fault));
            fault.cause.extend(cells.map(|cells| self.advice_for(&cells)));
        }
        fault
    }

    /// The end of a message that suggests reading `cells`.
    pub(super) fn advice_for(&self, cells: &Cells) -> String {
        let (names, [clear, set]) = (self.names(), cells.lists());
        let is_known = |puzzle: &&&dyn Puzzle| cells.pair() == Some(puzzle.symbols()) && self.named_cells().is_none();
        if let Some(puzzle) = puzzles::ALL.iter().find(is_known) {
            return format!("; for {0}'s symbols, use {1} {0}", puzzle.name(), names.puzzle);
        }
        let quoted = cells.to_string().replace('\'', r"'\''");
        let with = if self.puzzles().len() > 1 { format!(" with {}", names.puzzle) } else { String::new() };
        format!("; to read '{clear}' as clear and '{set}' as set, use {} '{quoted}'{with}", names.cells)
    }

    /// The end of a message about a board that cannot be solved, if only its digits said which puzzle it is.
    pub(super) fn advice_on_puzzle(&self, puzzle: usize) -> Option<String> {
        let other = self.puzzles().iter().find(|other| other.symbols() != DIGITS)?.name();
        let is_guess = self.puzzles()[puzzle].symbols() == DIGITS && self.named_cells().is_none();
        is_guess.then(|| format!("; if this is a {other} board in 0 and 1, use {} {other}", self.names().puzzle))
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Syntax {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Syntax({})", self.fingerprint())
    }
}
