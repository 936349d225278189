//! Packing a board straight from its JSON text, if every row is written like the first, as programs write them.
//!
//! Only valid JSON is taken. Anything else is left to the ordinary parser, which names the fault.

use super::board::{Alphabets, Written};
use crate::grid::pack::{Model, OVERREAD, Packer};
use crate::grid::{Grid, Symbols};
use crate::input::syntax::DIGITS;

#[derive(Default)]
pub(super) struct Packed {
    /// A list of numbers, and the comma after it.
    line: Vec<u8>,
    model: Model,
}

impl Packed {
    pub(super) fn capacity(&self) -> usize {
        2 * self.line.capacity()
    }

    /// Reads the board that `padded` starts with, and returns its length. `padded` ends with [`OVERREAD`] spare bytes.
    pub(super) fn read(&mut self, padded: &[u8], alphabets: &Alphabets, grid: &mut Grid) -> Option<(usize, Written)> {
        let text = &padded[..padded.len() - OVERREAD];
        let mut packer = Packer::new(grid);
        let symbols = |first: u8| {
            let is_literal = |byte| matches!(byte, b' '..=b'~') && !b"\"\\".contains(&byte);
            alphabets.all.iter().enumerate().find_map(|(index, cells)| {
                let pair = cells.pair().filter(|pair| is_literal(pair.clear) && is_literal(pair.set))?;
                [pair.clear, pair.set].contains(&first).then_some((pair, Written::Symbols(index)))
            })
        };
        let (shape, written) = match *text {
            [b'"', first, ..] => {
                let (symbols, written) = symbols(first)?;
                (strings(padded, 1, symbols, &[br"\n"], b"\"", &mut packer)?, written)
            }
            [b'[', b'"', first, ..] => {
                let (symbols, written) = symbols(first)?;
                (strings(padded, 2, symbols, &[b"\",\"", b"\", \""], b"\"]", &mut packer)?, written)
            }
            [b'[', b'[', b'0' | b'1', ..] if alphabets.for_numbers().pair() == Some(DIGITS) => {
                (self.numbers(padded, &mut packer)?, Written::Values)
            }
            [b'[', b'[', b't' | b'f', ..] => (booleans(padded, &mut packer)?, Written::Values),
            _ => return None,
        };
        packer.finish(shape.rows, shape.cols);
        Some((shape.len, written))
    }

    /// Lists of 0 and 1, or of 0.0 and 1.0.
    fn numbers(&mut self, padded: &[u8], packer: &mut Packer) -> Option<Shape> {
        let text = &padded[1..padded.len() - OVERREAD];
        let row = &text[..=memchr::memchr(b']', text)?];
        let after_cell = [&b","[..], b", ", b".0,", b".0, "].into_iter().rfind(|it| row[2..].starts_with(it))?;
        let (step, comma) = (1 + after_cell.len(), after_cell.strip_prefix(b".0").unwrap_or(after_cell));
        let cols = ((row.len() - 2 + comma.len()) / step).max(1);
        // The model is built, not copied, so a row that follows it is valid.
        self.line.clear();
        self.line.extend_from_slice(b"[0");
        self.line.extend_from_slice(after_cell);
        while self.line.len() <= cols * step {
            self.line.extend_from_within(1..);
        }
        self.line.truncate(1 + cols * step - comma.len());
        self.line.push(b']');
        self.line.extend_from_slice(comma);
        self.model.reset(&self.line, 0);
        (0..cols).for_each(|col| self.model.note_cell(1 + col * step));
        let rows = packer.push_rows_like(&padded[1..], DIGITS, usize::MAX, &self.model);
        let at = 1 + rows * self.model.len();
        self.model.replace_end(comma.len(), b']');
        let last = packer.push_rows_like(&padded[at..], DIGITS, 1, &self.model);
        (last == 1).then_some(Shape { rows: rows + 1, cols, len: at + self.model.len() })
    }
}

struct Shape {
    rows: usize,
    cols: usize,
    /// The bytes of JSON.
    len: usize,
}

/// Rows of symbols from `start` on, with one of the `joints` between each two and `close` after the last.
fn strings(
    padded: &[u8],
    start: usize,
    symbols: Symbols,
    joints: &[&[u8]],
    close: &[u8],
    packer: &mut Packer,
) -> Option<Shape> {
    let text = &padded[..padded.len() - OVERREAD];
    let cols = packer.push_leading_cells(&padded[start..], symbols);
    packer.end_row();
    let (mut rows, mut at) = (1, start + cols);
    if let Some(joint) = joints.iter().find(|joint| text[at..].starts_with(joint)) {
        let more = packer.push_plain_rows(&padded[at + joint.len()..], symbols, text.len() / cols, cols, joint);
        (rows, at) = (rows + more, at + joint.len() + more * (cols + joint.len()));
        // A string may end with a line break.
        if close.len() > 1 || !text[at..].starts_with(close) {
            (packer.push_plain_rows(&padded[at..], symbols, 1, cols, close) == 1).then_some(())?;
            (rows, at) = (rows + 1, at + cols);
        }
    }
    text[at..].starts_with(close).then_some(Shape { rows, cols, len: at + close.len() })
}

/// Lists of `true` and `false`. They differ in length, so no row is a model for the next.
fn booleans(padded: &[u8], packer: &mut Packer) -> Option<Shape> {
    let text = &padded[..padded.len() - OVERREAD];
    let space = usize::from(*text.get(memchr::memchr(b',', text)? + 1)? == b' ');
    let comma = &b", "[..1 + space];
    let (mut rows, mut cols, mut at) = (0, 0, 1);
    while text.get(at) == Some(&b'[') {
        let end = at + memchr::memchr(b']', &text[at..])?;
        let width = packer.push_booleans(&padded[at + 1..end + OVERREAD], comma)?;
        packer.end_row();
        if rows > 0 && width != cols {
            return None;
        }
        (rows, cols) = (rows + 1, width);
        if text[end..].starts_with(b"]]") {
            return Some(Shape { rows, cols, len: end + 2 });
        }
        at = text[end + 1..].starts_with(comma).then_some(end + 1 + comma.len())?;
    }
    None
}
