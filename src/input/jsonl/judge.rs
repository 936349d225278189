//! Judging someone's answer records by their meaning, each on its own.

use std::collections::VecDeque;
use std::fmt::Write as _;
use std::io::{self, Read};

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::json_fault;
use super::lines::{LONGEST_LINE, Lines};
use super::record::Text;
use crate::format::{Decoded, Fault, Place, Words, decoded, excerpt, plural};
use crate::grid::{Cell, Grid};
use crate::input::Item;
use crate::puzzle::{Judge, Puzzle};

/// After a record that is missing or extra, an id is looked for among this many, to get back in step.
const LOOKAHEAD: usize = 64;

/// An answer's line may be longer than an input's by this many bytes for each cell.
const BYTES_PER_CELL: usize = 64;

/// Follows an answer file alongside the records of its input.
pub(crate) struct Answers {
    lines: Lines<Decoded<Box<dyn Read + Send>>>,
    ahead: VecDeque<Line>,
    /// The first record that answered nothing, or the fault that ended the reading.
    fault: Option<Fault>,
    is_at_end: bool,
}

struct Line {
    number: u64,
    text: Vec<u8>,
    is_whole: bool,
    id: Option<Box<RawValue>>,
    /// Whether a case has failed for this record's id, so that it needs no fault of its own.
    is_blamed: bool,
}

#[derive(Deserialize)]
struct Id {
    id: Option<Box<RawValue>>,
}

#[derive(Deserialize)]
#[serde(expecting = "a JSON object")]
struct Answer<'a> {
    #[serde(borrow)]
    puzzle: Option<Text<'a>>,
    #[serde(borrow)]
    status: Option<Text<'a>>,
    answer: Option<f64>,
    #[serde(borrow)]
    questions: Option<Vec<(u64, u64, Text<'a>)>>,
    clicks: Option<Vec<(usize, usize)>>,
}

impl Answers {
    pub(crate) fn new(source: Box<dyn Read + Send>) -> Self {
        Self { lines: Lines::new(decoded(source), false), ahead: VecDeque::new(), fault: None, is_at_end: false }
    }

    /// Judges the answer to the next case. `solved` is its puzzle and its right number, unless the case has no answer.
    /// The fault is placed in the answer file.
    pub(crate) fn judge(&mut self, item: &Item, solved: Option<(&dyn Puzzle, usize)>) -> Result<(), Fault> {
        let line = self.find(item)?;
        let fault = |cause: String| Fault::at(Place { line: line.number, column: 1 }, cause);
        if !line.is_whole {
            return Err(fault("the line is longer than any answer to this board".into()));
        } else if !line.text.trim_ascii_start().starts_with(b"{") {
            return Err(fault(format!("expected a JSON object, but found {}", excerpt(&line.text))));
        }
        let answer: Answer = serde_json::from_slice(&line.text).map_err(|error| json_fault(&error, line.number))?;
        match solved {
            Some((puzzle, optimum)) => answer.check(puzzle, &item.board, optimum).map_err(fault),
            None if answer.answer.is_some() => Err(fault("the record gives an answer, but its input has none".into())),
            None => Ok(()),
        }
    }

    /// Succeeds if every record has answered a case.
    pub(crate) fn finish(mut self) -> Result<(), Fault> {
        self.read_ahead(LONGEST_LINE);
        self.drop_ahead(self.ahead.len());
        self.fault.map_or(Ok(()), Err)
    }

    /// The next record, or a later one if that has the item's id and the next has another.
    fn find(&mut self, item: &Item) -> Result<Line, Fault> {
        let longest = LONGEST_LINE + BYTES_PER_CELL * item.board.rows() * item.board.cols();
        let (mut index, mut held) = (0, 0);
        while index < LOOKAHEAD && held < LONGEST_LINE && (index < self.ahead.len() || self.read_ahead(longest)) {
            let line = &self.ahead[index];
            let is_answer = match &line.id {
                Some(id) if !item.json_id.is_empty() => is_same_id(id.get(), &item.json_id),
                _ => self.ahead.iter().take(index).all(|line| line.is_blamed),
            };
            if is_answer {
                self.drop_ahead(index);
                return Ok(self.ahead.pop_front().expect("the record is in the queue"));
            }
            (index, held) = (index + 1, held + line.text.len());
        }
        let Some(line) = self.ahead.iter_mut().find(|line| !line.is_blamed) else {
            let ended = Fault::at(Place { line: self.lines.line + 1, column: 1 }, "the record's answer is missing");
            return Err(self.fault.clone().filter(|fault| fault.place.is_none()).unwrap_or(ended));
        };
        line.is_blamed = true;
        let shown = |id: &str| id[..id.floor_char_boundary(40)].to_owned();
        let (wanted, found) = (shown(&item.json_id), shown(line.id.as_ref().map_or("", |id| id.get())));
        Err(Fault::at(Place { line: line.number, column: 1 }, format!("expected the id {wanted}, but found {found}")))
    }

    /// Reads one more record, if there is one.
    fn read_ahead(&mut self, longest: usize) -> bool {
        let mut text = Vec::new();
        match if self.is_at_end { Ok(None) } else { self.lines.read(&mut text, longest) } {
            Ok(Some(is_whole)) => {
                let id = serde_json::from_slice(&text).ok().and_then(|Id { id }| id);
                self.ahead.push_back(Line { number: self.lines.line, text, is_whole, id, is_blamed: false });
            }
            Ok(None) => self.is_at_end = true,
            Err(fault) => (self.is_at_end, self.fault) = (true, Some(fault)),
        }
        !self.is_at_end
    }

    fn drop_ahead(&mut self, count: usize) {
        if let Some(extra) = self.ahead.drain(..count).find(|line| !line.is_blamed) {
            let place = Place { line: extra.number, column: 1 };
            self.fault.get_or_insert(Fault::at(place, "this record is extra, or out of order"));
        }
    }
}

/// Whole numbers are compared as text, since they may have more digits than any type holds.
fn is_same_id(a: &str, b: &str) -> bool {
    let is_whole = |json: &str| json.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
    let value = |json| serde_json::from_str::<Value>(json).ok();
    a == b || !is_whole(a) && !is_whole(b) && value(a).is_some_and(|a| Some(a) == value(b))
}

impl Answer<'_> {
    fn check(&self, puzzle: &dyn Puzzle, board: &Grid, optimum: usize) -> Result<(), String> {
        let name = puzzle.name();
        if let Some(Text(other)) = self.puzzle.as_ref().filter(|Text(other)| !other.eq_ignore_ascii_case(name)) {
            return Err(format!("the record's puzzle is {}, but the board's is {name}", excerpt(other.as_bytes())));
        } else if self.status.as_ref().is_some_and(|Text(status)| status == "error") {
            return Err("the record reports an error, but the board has an answer".into());
        }
        let claimed = self.answer.ok_or("the record has no field \"answer\"")?;
        if claimed != optimum as f64 {
            return Err(format!("the answer is {claimed}, but the optimum is {optimum}"));
        }
        let (has_questions, has_clicks) = (
            self.questions.as_ref().is_some_and(|it| !it.is_empty()),
            self.clicks.as_ref().is_some_and(|it| !it.is_empty()),
        );
        if if puzzle.has_list() { has_clicks } else { has_questions } {
            return Err(format!("the record has the list of another puzzle than {name}"));
        }
        let check_len = |len: usize, noun| {
            if len == optimum {
                Ok(())
            } else {
                Err(format!("the answer is {optimum}, but the list has {}", plural(len, noun)))
            }
        };
        if let Some(questions) = self.questions.as_ref().filter(|_| puzzle.has_list()) {
            check_len(questions.len(), "question")?;
            let mut text = format!("{optimum}");
            for (row, col, Text(word)) in questions {
                // A word stays one word, whatever is in it.
                let word = if word.is_empty() { "\"\"".into() } else { word.replace(char::is_whitespace, "_") };
                let _ = write!(text, " {row} {col} {word}");
            }
            let mut judge = Judge::new(Words::new(io::Cursor::new(text), false));
            judge.case(puzzle, board, optimum);
            judge.finish().map_err(|rejection| rejection.fault.cause)?;
        }
        if let Some(clicks) = self.clicks.as_ref().filter(|_| !puzzle.has_list()) {
            check_len(clicks.len(), "click")?;
            let cell = |&(row, col): &(usize, usize)| Some(Cell { row: row.checked_sub(1)?, col: col.checked_sub(1)? });
            let cells: Vec<_> =
                clicks.iter().map(cell).collect::<Option<_>>().ok_or("rows and columns count from 1")?;
            puzzle.check_moves(board, &cells).map_err(|error| error.cause)?;
        }
        Ok(())
    }
}
