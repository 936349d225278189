//! Writing the record that answers an input's record.

use crate::format::Fault;
use crate::input::Item;
use crate::puzzle::Puzzle;

/// Appends the record of a solved case. `answer` is its text in the judge's format, and `moves` is what
/// [`Solve::write_moves`](crate::puzzle::Solve::write_moves) wrote, or nothing.
pub(crate) fn write_answer(
    out: &mut Vec<u8>,
    item: &Item,
    puzzle: &dyn Puzzle,
    certified: bool,
    answer: &[u8],
    moves: &[u8],
) {
    let (number, list) = first_line(answer);
    begin(out, item);
    let status: &[u8] =
        if certified { br#"","status":"certified","answer":"# } else { br#"","status":"ok","answer":"# };
    for piece in [br#""puzzle":""#, puzzle.name().as_bytes(), status, number] {
        out.extend_from_slice(piece);
    }
    if puzzle.has_list() {
        write_list(out, br#","questions":"#, list);
    }
    if !moves.is_empty() {
        write_list(out, br#","clicks":"#, first_line(moves).1);
    }
    out.extend_from_slice(b"}\n");
}

/// Appends the record of a case that failed. The record's own position says which line that was.
pub(crate) fn write_error(out: &mut Vec<u8>, item: &Item, fault: &Fault) {
    begin(out, item);
    out.extend_from_slice(br#""status":"error","error":"#);
    out.extend_from_slice(serde_json::Value::from(&*fault.cause).to_string().as_bytes());
    out.extend_from_slice(b"}\n");
}

fn begin(out: &mut Vec<u8>, item: &Item) {
    out.push(b'{');
    if !item.json_id.is_empty() {
        for piece in [br#""id":"#, item.json_id.as_bytes(), b","] {
            out.extend_from_slice(piece);
        }
    }
}

fn first_line(text: &[u8]) -> (&[u8], &[u8]) {
    text.iter().position(|&byte| byte == b'\n').map_or((text, &[]), |end| (&text[..end], &text[end + 1..]))
}

/// What each byte of a list's text becomes in JSON, outside a word and inside one: up to four bytes, and their count.
static JSON: [[([u8; 4], u8); 256]; 2] = {
    let mut table = [[([0; 4], 0); 256]; 2];
    let mut index = 0;
    while index < 256 {
        let byte = index as u8;
        (table[0][index], table[1][index]) = match byte {
            b' ' => ((*b",   ", 1), (*b"\",  ", 2)),
            b'\n' => ((*b"],[ ", 3), (*b"\"],[", 4)),
            b'A'.. => (([b'"', byte, 0, 0], 2), ([byte, 0, 0, 0], 1)),
            _ => (([byte, 0, 0, 0], 1), ([byte, 0, 0, 0], 1)),
        };
        index += 1;
    }
    table
};

/// Appends `key`, and lines of numbers and words of letters as a list of lists. No branch depends on the text.
fn write_list(out: &mut Vec<u8>, key: &[u8], lines: &[u8]) {
    out.extend_from_slice(key);
    out.extend_from_slice(if lines.is_empty() { b"[,[" } else { b"[[" });
    let (mut json, mut in_word) = ([0; 4 * 64], false);
    for piece in lines.chunks(63) {
        let mut len = 0u8;
        for &byte in piece {
            let (text, count) = JSON[usize::from(in_word)][usize::from(byte)];
            if let Some(room) = json[usize::from(len)..].first_chunk_mut() {
                *room = text;
            }
            (len, in_word) = (len + count, byte >= b'A');
        }
        out.extend_from_slice(&json[..usize::from(len)]);
    }
    // The last line has opened another.
    out.truncate(out.len() - b",[".len());
    out.push(b']');
}
