//! From a record's line to its id, its puzzle and its board.

use std::borrow::Cow;
use std::fmt;

use memchr::memmem::Finder;
use serde::Deserialize;
use serde::de::{self, Deserializer as _, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::board::{self, Alphabets};
use super::json_fault;
use super::lines::LONGEST_LINE;
use super::packed::Packed;
use crate::clock::Stopwatch;
use crate::format::{Fault, Place, excerpt};
use crate::grid::pack::OVERREAD;
use crate::input::chunk::Site;
use crate::input::{Item, Syntax};
use crate::puzzles;

/// A chunk's lines, from when they are taken until they are parsed.
#[derive(Default)]
pub(in crate::input) struct Records {
    pub(super) text: Vec<u8>,
    /// Where each line ends in `text`, and whether all of it is there.
    ends: Vec<(usize, bool)>,
    parser: Option<Box<Parser>>,
}

struct Parser {
    syntax: Syntax,
    alphabets: Alphabets,
    /// Finds the quoted name of the board's field.
    key: Finder<'static>,
    packed: Packed,
    /// A line with `0` in place of its board.
    rest: Vec<u8>,
}

/// The fields of a record that matter, as they were written.
#[derive(Default)]
struct Fields<'a> {
    board: Option<&'a RawValue>,
    id: Option<&'a RawValue>,
    puzzle: Option<&'a RawValue>,
}

/// A JSON string, which is copied only if it has an escape in it.
#[derive(Deserialize)]
pub(super) struct Text<'a>(#[serde(borrow)] pub(super) Cow<'a, str>);

impl<'a> Text<'a> {
    /// The string that `json` is, if it is one.
    pub(super) fn of(json: &'a str) -> Option<Cow<'a, str>> {
        match json.strip_prefix('"')?.strip_suffix('"') {
            Some(plain) if !plain.contains('\\') => Some(plain.into()),
            _ => serde_json::from_str(json).ok().map(|Text(text)| text),
        }
    }
}

impl Records {
    pub(super) fn reset(&mut self, syntax: &Syntax) {
        self.text.clear();
        self.ends.clear();
        if !self.parser.as_ref().is_some_and(|parser| parser.syntax.is_same(syntax)) {
            let key = Finder::new(&quoted_key(syntax)).into_owned();
            let (syntax, alphabets) = (syntax.clone(), Alphabets::new(syntax));
            self.parser =
                Some(Box::new(Parser { syntax, alphabets, key, packed: Packed::default(), rest: Vec::new() }));
        }
    }

    pub(super) fn end_record(&mut self, is_whole: bool) {
        self.ends.push((self.text.len(), is_whole));
    }

    pub(in crate::input) fn capacity(&self) -> usize {
        self.text.capacity()
            + self.parser.as_ref().map_or(0, |parser| parser.rest.capacity() + parser.packed.capacity())
    }

    /// Fills in one item for each line.
    pub(in crate::input) fn parse(&mut self, items: &mut [Item]) {
        let Some(parser) = self.parser.as_mut().filter(|_| !self.ends.is_empty()) else { return };
        self.text.reserve_exact(OVERREAD);
        self.text.extend_from_slice(&[0; OVERREAD]);
        let (mut start, mut watch) = (0, Stopwatch::start());
        for (item, (end, is_whole)) in items.iter_mut().zip(self.ends.drain(..)) {
            item.fault = parser.parse(&self.text[start..end + OVERREAD], is_whole, item).err();
            if item.fault.is_some() {
                item.board.reset(0, 0);
            }
            (start, item.parse_ns) = (end, watch.lap());
        }
    }
}

fn quoted_key(syntax: &Syntax) -> String {
    serde_json::Value::from(syntax.fields().0).to_string()
}

/// Whether the first record in `head` has the board's field. If it is cut off or broken, its text decides.
pub(in crate::input) fn starts_with_board(head: &[u8], syntax: &Syntax) -> bool {
    let line = head.trim_ascii_start().split(|&byte| byte == b'\n').next().unwrap_or_default();
    let mut fields = Fields::default();
    match fields.read(line, syntax) {
        Ok(()) => fields.board.is_some(),
        Err(_) => memchr::memmem::find(head, quoted_key(syntax).as_bytes()).is_some(),
    }
}

impl Parser {
    /// `padded` is the line and [`OVERREAD`] spare bytes.
    fn parse(&mut self, padded: &[u8], is_whole: bool, item: &mut Item) -> Result<(), Fault> {
        let line = &padded[..padded.len() - OVERREAD];
        if is_whole && self.parse_packed(padded, item).is_some() {
            return Ok(());
        }
        let number = if let Site::Record(line) = item.site { line } else { 0 };
        let fault = |cause: String| Fault::at(Place { line: number, column: 1 }, cause);
        let mut fields = Fields::default();
        let read = fields.read(line, &self.syntax);
        // A broken record keeps an id that came before the break.
        set_id(item, fields.id.filter(|id| read.is_ok() || !line.ends_with(id.get().as_bytes())));
        item.puzzle = 0;
        if !is_whole {
            return Err(fault(format!("the line is longer than the limit of {} MiB", LONGEST_LINE >> 20)));
        }
        read.map_err(|error| json_fault(&error, number))?;
        let named = self.named_puzzle(fields.puzzle).map_err(fault)?;
        let Some(board) = fields.board else {
            let (field, option) = (quoted_key(&self.syntax), self.syntax.names().board_field);
            return Err(fault(format!("the record has no field {field}; if its board is in another, set {option}")));
        };
        let written = board::read(board, &self.alphabets, &self.syntax, &mut item.board).map_err(fault)?;
        self.set_puzzle(item, written, named).map_err(fault)
    }

    /// Reads a record whose board is written evenly, and has no fault. The vector kernels check the board while they
    /// pack it, so the JSON parser gets only the rest of the line.
    fn parse_packed(&mut self, padded: &[u8], item: &mut Item) -> Option<()> {
        let line = &padded[..padded.len() - OVERREAD];
        let after_key = &line[self.key.find(line)? + self.key.needle().len()..];
        let start = line.len() - after_key.trim_ascii_start().strip_prefix(b":")?.trim_ascii_start().len();
        let (len, written) = self.packed.read(&padded[start..], &self.alphabets, &mut item.board)?;
        self.rest.clear();
        self.rest.extend_from_slice(&line[..start]);
        self.rest.extend_from_slice(b"0 ");
        self.rest.extend_from_slice(&line[start + len..]);
        let mut fields = Fields::default();
        fields.read(&self.rest, &self.syntax).ok()?;
        // The name could also have been found inside another value.
        if fields.board?.get().as_ptr() != self.rest[start..].as_ptr()
            || self.syntax.fields().0 == self.syntax.fields().1
        {
            return None;
        }
        set_id(item, fields.id);
        self.set_puzzle(item, written, self.named_puzzle(fields.puzzle).ok()?).ok()
    }

    /// The index of the puzzle that a record's field names.
    fn named_puzzle(&self, field: Option<&RawValue>) -> Result<Option<usize>, String> {
        let Some(json) = field.map(RawValue::get).filter(|&json| json != "null") else { return Ok(None) };
        let (name, puzzles) = (Text::of(json).unwrap_or_default(), self.syntax.puzzles());
        if let Some(index) = puzzles.iter().position(|puzzle| name.eq_ignore_ascii_case(puzzle.name())) {
            return Ok(Some(index));
        }
        let is_known = puzzles::ALL.iter().any(|puzzle| name.eq_ignore_ascii_case(puzzle.name()));
        let names = puzzles.iter().map(|puzzle| puzzle.name()).collect::<Vec<_>>().join(" or ");
        let found = excerpt(json.trim_matches('"').as_bytes());
        match puzzles.len() {
            // A dataset may use the field for something else.
            1 if !is_known => Ok(None),
            1 => Err(format!("the record's puzzle is {found}, but {} is {names}", self.syntax.names().puzzle)),
            _ => Err(format!("the record's puzzle is {found}, not {names}; or set {}", self.syntax.names().puzzle)),
        }
    }

    fn set_puzzle(&self, item: &mut Item, written: board::Written, named: Option<usize>) -> Result<(), String> {
        let puzzle = self.alphabets.puzzle(written, named, &self.syntax)?;
        match named {
            Some(_) => (item.puzzle, item.chosen_by) = (puzzle, None),
            None => item.choose_puzzle(puzzle, &self.syntax),
        }
        Ok(())
    }
}

fn set_id(item: &mut Item, id: Option<&RawValue>) {
    let json = id.map_or("", RawValue::get);
    json.clone_into(&mut item.json_id);
    item.id.clear();
    item.id.push_str(&Text::of(json).unwrap_or(if json == "null" { "" } else { json }.into()));
}

impl<'a> Fields<'a> {
    /// On an error, the fields before it have been read.
    fn read(&mut self, line: &'a [u8], syntax: &Syntax) -> serde_json::Result<()> {
        let mut json = serde_json::Deserializer::from_slice(line);
        json.deserialize_map(FieldReader(self, syntax))?;
        json.end()
    }
}

struct FieldReader<'a, 'b>(&'b mut Fields<'a>, &'b Syntax);

impl<'a> Visitor<'a> for FieldReader<'a, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON object")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<(), M::Error> {
        let (fields, (board, id)) = (self.0, self.1.fields());
        while let Some(Text(key)) = map.next_key()? {
            let field = match &*key {
                key if key == board => &mut fields.board,
                key if key == id => &mut fields.id,
                "puzzle" => &mut fields.puzzle,
                _ => {
                    map.next_value::<IgnoredAny>()?;
                    continue;
                }
            };
            if field.is_some() {
                return Err(de::Error::custom(format!("the record has the field {key:?} twice")));
            }
            *field = Some(map.next_value()?);
        }
        if board == id {
            fields.id = fields.board;
        }
        Ok(())
    }
}
