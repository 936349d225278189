//! Every way of reading a text gives the same cases: as a stream, through a pipe, and in parts.

use std::io::{self, Read, Write};
use std::sync::mpsc;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use super::parts::Parts;
use super::text::Cursor;
use super::*;
use crate::format::Place;
use crate::grid::Cell;
use crate::puzzle::BoardError;
use crate::{digest, puzzles};

/// Each case's number, puzzle, board, id and place; and the end, with the case that it belongs to.
#[derive(Debug, Default, PartialEq)]
struct Outcome {
    cases: Vec<(u64, usize, Grid, String, Option<Place>)>,
    end: Option<(u64, Result<(), Fault>)>,
    bytes: u64,
}

impl Outcome {
    fn add(&mut self, chunk: &Chunk) {
        for item in chunk.items() {
            let cell = Cell { row: item.board.rows().saturating_sub(1), col: 0 };
            let place = item.place(BoardError { cell, cause: String::new() }).place;
            self.cases.push((item.number, item.puzzle, item.board.clone(), item.id().into(), place));
        }
        self.bytes += chunk.bytes;
        self.end = self.end.take().or(chunk.end.clone().map(|end| (chunk.next_case, end)));
    }
}

fn read(bytes: Bytes, format: Format) -> (Outcome, u64) {
    let mut source = Source::new(bytes, format, &Syntax::new(puzzles::ALL));
    let (mut chunk, mut outcome, mut digest) = (Chunk::default(), Outcome::default(), 0u64);
    loop {
        let has_more = source.take(&mut chunk);
        chunk.parse();
        outcome.add(&chunk);
        digest = digest.wrapping_add(chunk.digest);
        if !has_more {
            return (outcome, digest);
        }
    }
}

fn stream(text: &[u8]) -> Bytes {
    Bytes::Stream(Box::new(io::Cursor::new(text.to_vec())))
}

fn file(text: &[u8]) -> std::fs::File {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(text).unwrap();
    file
}

/// A pipe that has these pieces in it, one for each read. Asking for more would hang a real one, and panics here.
struct Pieces(mpsc::Receiver<Vec<u8>>, Vec<u8>);

impl Read for Pieces {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.1.is_empty() {
            self.1 = match self.0.try_recv() {
                Err(mpsc::TryRecvError::Empty) => panic!("the reader waits for text that it does not need"),
                piece => piece.unwrap_or_default(),
            };
        }
        let len = buffer.len().min(self.1.len());
        buffer[..len].copy_from_slice(self.1.drain(..len).as_slice());
        Ok(len)
    }
}

prop_compose! {
    /// The text of each case, with any count in the first.
    fn cases()(
        shapes in prop::collection::vec((1..5usize, 1..13usize, any::<u64>(), 0..12u8), 2..12),
        symbols in select(&[['.', '*'], ['0', '1']][..]),
        newline in select(&["\n", "\n", "\r\n", "\r"][..]),
        has_count: bool,
    ) -> Vec<String> {
        let count = if has_count { format!("{}\n", shapes.len()) } else { String::new() };
        let case = |(index, &(rows, cols, bits, style)): (usize, &(usize, usize, u64, u8))| {
            let above = ["Case A\n", "\n", "# note\n"].get(usize::from(style)).unwrap_or(&"");
            let size = if style == 3 && rows > 1 { format!("{rows}\n") } else { format!("{rows} {cols}\n") };
            let cols = if size.contains(' ') { cols } else { rows };
            let cell = |row, col| symbols[(bits >> (row * cols + col) & 1) as usize].to_string();
            let row = |row| (0..cols).map(|col| cell(row, col)).collect::<Vec<_>>().join(if style == 4 { "," } else { "" });
            let rows: String = (0..rows).map(|index| row(index) + "\n").collect();
            [if index == 0 { &count } else { "" }, above, &size, &rows].concat().replace('\n', newline)
        };
        shapes.iter().enumerate().map(case).collect()
    }
}

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(2027), failure_persistence: None, ..Config::default() })]

    #[test]
    fn parts_give_what_the_stream_gives(cases in cases(), part_len in 1..60u64, edit: (Index, Index, u8)) {
        let mut text = cases.concat().into_bytes();
        let (at, byte) = (edit.0.index(text.len()), *edit.1.get(b"01.*\n\r 23x#"));
        match edit.2 % 8 {
            0 => text.insert(at, byte),
            1 => text.truncate(at),
            2 => _ = text.remove(at),
            3 => text.extend(cases[1].bytes()),
            4 => text.truncate(text.len() - cases[cases.len() - 1].len()),
            5 => text.extend(b"0 0\n\n\n\n"),
            _ => {}
        }
        let (syntax, mut chunk, mut outcome) = (Syntax::new(puzzles::ALL), Chunk::default(), Outcome::default());
        let cursor = Cursor::new(file(&text).into(), text.len() as u64, 0..u64::MAX);
        let mut boards = Boards::new(Scanner::new(cursor, Vec::new(), 0), syntax.alphabets());
        chunk.read_boards(&mut boards, &syntax, 1, 0);
        if chunk.end.is_none() {
            outcome.add(&chunk);
            let first = boards.bookmark();
            let (mut parts, mut has_more) = (Parts::new(&boards.scanner().source, first, part_len, &syntax), true);
            while has_more {
                has_more = parts.take(&mut chunk);
                chunk.parse();
                outcome.add(&chunk);
            }
            prop_assert_eq!(outcome, read(stream(&text), Format::Text).0, "{}", text.escape_ascii());
        }
    }

    #[test]
    fn a_pipe_gives_each_whole_case_without_waiting(cases in cases(), cuts: [Index; 3]) {
        let text = cases.concat();
        let expected = read(stream(text.as_bytes()), Format::Text).0;
        // After two cells that stand apart, `1 1` could be a row, so the line after it is needed.
        prop_assume!(!cases.iter().skip(1).any(|case| case.lines().chain(case.split('\r')).any(|line| line == "1 1")));
        let (pipe, pieces) = mpsc::channel();
        let mut source = Source::new(Bytes::Pipe(Box::new(Pieces(pieces, Vec::new()))), Format::Text, &Syntax::new(puzzles::ALL));
        let mut cuts: Vec<_> = cuts.iter().map(|cut| 1 + cut.index(text.len())).chain([text.len()]).collect();
        cuts.sort_unstable();
        cuts.dedup();
        let (mut chunk, mut outcome, mut sent) = (Chunk::default(), Outcome::default(), 0);
        for cut in cuts {
            pipe.send(text[std::mem::replace(&mut sent, cut)..cut].into()).unwrap();
            // A case is whole at the CR of its last CRLF.
            let is_whole = |count: &usize| cases[..*count].concat().len() - usize::from(text.contains("\r\n")) <= cut;
            while outcome.cases.len() < (1..=cases.len()).filter(is_whole).count() {
                prop_assert!(source.take(&mut chunk), "{:?}", chunk.end);
                chunk.parse();
                outcome.add(&chunk);
            }
        }
        drop(pipe);
        prop_assert!(!source.take(&mut chunk));
        outcome.add(&chunk);
        prop_assert_eq!(outcome, expected);
    }
}

#[test]
fn a_files_chunks_add_up_to_its_digest_and_its_cases() {
    let board = format!("Board\n30 30\n{}", format!("{}\n", "*..".repeat(10)).repeat(30));
    let record = format!("{{\"board\":\"{}\"}}\n", "*..".repeat(300));
    for (text, format, cases) in [
        (board.clone(), Format::Text, 1),
        (board.repeat(700), Format::Text, 700),
        (board.repeat(2500), Format::Text, 2500),
        (format!("\u{feff}{}", board.repeat(100)), Format::Text, 100),
        (format!("1 1200000\n{}\n{}", ".".repeat(1_200_000), board.repeat(1000)), Format::Text, 1001),
        (record.repeat(700), Format::JsonLines, 700),
    ] {
        let text = text.as_bytes();
        let (outcome, digest) = read(Bytes::File { file: file(text), len: text.len() as u64 }, format);
        assert_eq!((digest, outcome.end.clone()), (digest::of_bytes(text), Some((cases + 1, Ok(())))));
        assert!(outcome == read(stream(text), format).0);
    }
}

#[test]
fn strips_give_what_the_stream_gives() {
    for (count, rows, cols) in [("", 1500, 1499), ("1\n", 2, 1_100_000), ("", 600_000, 3), ("1\n", 33_000, 63)] {
        let cell = |at: usize| if at % (cols + 1) == cols { b'\n' } else { b".*"[at.count_ones() as usize % 2] };
        let header = format!("{count}{rows} {cols}\n");
        let clean: Vec<_> = header.bytes().chain((0..rows * (cols + 1)).map(cell)).collect();
        let (last, strip) = (clean.len() - 1, 1 << 19);
        for (at, byte) in
            [(last, b'\n'), (last, b'\r'), (last - 1, b'x'), (strip + 1, b'0'), (header.len() + cols, b'.')]
        {
            let mut text = clean.clone();
            text[at] = byte;
            let (outcome, digest) = read(Bytes::File { file: file(&text), len: text.len() as u64 }, Format::Text);
            assert!(outcome == read(stream(&text), Format::Text).0, "{rows} {at}: {:?}", outcome.end);
            assert_eq!((outcome.cases.len(), digest), (usize::from(at == last), digest::of_bytes(&text)));
        }
    }
}

#[test]
fn a_part_does_not_wait_for_one_that_was_dropped() {
    let text = "1 9\n.........\n".repeat(200_000);
    let bytes = Bytes::File { file: file(text.as_bytes()), len: text.len() as u64 };
    let (mut source, mut chunk) = (Source::new(bytes, Format::Text, &Syntax::new(puzzles::ALL)), Chunk::default());
    assert!(source.take(&mut chunk) && source.take(&mut Chunk::default()) && source.take(&mut chunk));
    chunk.parse();
    assert!(chunk.items().is_empty() && matches!(chunk.end, Some(Err(_))));
}

#[test]
fn only_what_is_plainly_something_else_is_no_input() {
    let is_input = |text: &str, format| looks_like_input(text.as_bytes(), format, &Syntax::new(puzzles::ALL)).unwrap();
    let wide = format!("{}\n", "10".repeat(20_000)).repeat(3);
    for text in [
        "1\n1 5 # size\n..*..\n",
        "A\nlong\nlist of\ntitles\nabove\n2 2\n11\n10\n",
        "..*..\n",
        "11\n10\n",
        "1\n4 5\n1111\n1000\n1000\n1000\n1000\n",
        "3 2\n111\n100\n",
        "3\n111\n100\n",
        "111\n100\n10\n",
        "1\n3x3\n*..\n...\n..*\n",
        "2x2\n11\n10\n",
        "3 3\n###\n#..\n#..\n",
        "#...\n.##.\n",
        "2 3\nXOO\nOOX\n",
        "3 3\n011\n019\n011\n",
        "3 3\n   \n * \n   \n",
        "*.x..\n.....\n",
        "grid=*....\n.....\n..*..\n",
        "1\n1\n3 3\n111\n100\n100\n",
        "*,,,*\n,*,*,\n",
        "1 2\n*.\nand\nthen\nmany\nlines\nof prose\n",
        "2\0 \x002\0\n\0*\0.\0\n\0.\0.\0\n\0",
        &wide,
        &"1".repeat(70_000),
    ] {
        assert!(is_input(text, Format::Text), "{text:.99?}");
    }
    for text in [
        "",
        "1\n",
        "1.0\n",
        "0.1.0\n",
        "...\n",
        "76\n110\n10\n",
        "1\n10\n100\n1000\n",
        "0\n1\n1\n0\n",
        "0.1\n0.01\n1.0\n",
        "NO\nNO\n",
        "3\n1 1\n2 3\n3 1\n",
        "2\n2 1 DESNO\n3 1 DESNO\n",
        "# Tests\n\nEach file has a size, and then\nthe rows, like this one:\n\n```\n2 2\n11\n10\n```\n\nRun them all\nwith one command.\n",
        "Notes\n*****\n\nSome words,\nand some more.\n",
        "int main() {\n  /*\n   * ...\n   */\n  return 0;\n}\n",
        "file,case,answer\n1.in,1,10\n2.in,1,11\n",
        "\x7fELF\x02\x01\x01\0\0\0\n\0\0",
    ] {
        assert!(!is_input(text, Format::Text), "{text:?}");
    }
    assert!(is_input("\n{\"id\":1,\"board\":7}\n{}", Format::JsonLines));
    assert!(is_input(&format!("{{\"board\":\"{}\"}}", ".".repeat(70_000)), Format::JsonLines));
    assert!(!is_input("{\"level\":\"info\",\"about\":{\"board\":\"*\"}}\n{\"board\":\"*\"}", Format::JsonLines));
}
