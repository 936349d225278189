mod damage;

use std::io::{self, Read};

use gridmatch::format::{Fault, Reader};
use gridmatch::grid::{Cell, Grid, Symbols};
use gridmatch::puzzle::alphabets;
use gridmatch::puzzles::{self, minesrev::Minesrev};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::{WIDTHS, random, seeded};

fn read_from(source: impl Read) -> Result<Vec<Grid>, Fault> {
    let mut reader = Reader::new(source, alphabets(puzzles::ALL));
    let (mut board, mut boards) = (Grid::default(), Vec::new());
    while reader.read(&mut board)?.is_some() {
        boards.push(board.clone());
    }
    Ok(boards)
}

/// A source that hands over a few bytes at a time, as a pipe may.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = buffer.len().min(self.1);
        self.0.read(&mut buffer[..len])
    }
}

/// One way of writing a file. Every combination is accepted.
#[derive(Clone, Debug)]
struct Form {
    symbols: Symbols,
    title: &'static str,
    framing: &'static str,
    square: bool,
    closing: bool,
    apart: &'static str,
    fraction: &'static str,
    padding: (&'static str, &'static str),
    newline: &'static str,
    double_spaced: bool,
    final_newline: bool,
    encoding: &'static str,
}

prop_compose! {
    fn forms()(
        symbols in select(alphabets(puzzles::ALL)),
        title in select(&["", "", "# seed 17", "Practice set, round 2", "Zadatak: križaljka", "sep=;", "```text"][..]),
        framing in select(&["count", "sizes", "bare"][..]),
        apart in select(&["", "", "", " ", ",", ";", "\t", ", ", "\",\""][..]),
        padding in select(&[("", ""), ("", ""), ("", " "), ("  ", " \t"), ("", ";;;")][..]),
        newline in select(&["\n", "\r\n", "\r"][..]),
        encoding in select(&["plain", "plain", "bom", "utf-16le", "utf-16be"][..]),
        fraction in select(&["", "", "", ".0", ".000e+00", "E+00"][..]),
        [square, closing, double_spaced, final_newline]: [bool; 4],
    ) -> Form {
        let fraction = if apart.is_empty() || symbols.set != b'1' { "" } else { fraction };
        Form { symbols, title, framing, square, closing, apart, fraction, padding, newline, double_spaced, final_newline, encoding }
    }
}

prop_compose! {
    fn boards()(rows in 1..6usize, cols in prop_oneof![1..6usize, 9..12usize, select(&WIDTHS[..])], square: bool, seed: u64) -> Grid {
        random(&Minesrev, if square && cols < 12 { cols } else { rows }, cols, 0.5, seed)
    }
}

impl Form {
    fn write(&self, boards: &[Grid]) -> Vec<u8> {
        let mut lines = Vec::from_iter([self.title.to_string()].into_iter().filter(|title| !title.is_empty()));
        lines.extend((self.framing == "count").then(|| boards.len().to_string()));
        for board in boards {
            let size = if self.square && board.rows() == board.cols() {
                vec![board.rows()]
            } else {
                vec![board.rows(), board.cols()]
            };
            let size: Vec<_> = size.iter().map(usize::to_string).collect();
            lines.extend(
                (self.framing != "bare").then(|| size.join(if self.apart.is_empty() { " " } else { self.apart })),
            );
            let symbol =
                |set| char::from(if set { self.symbols.set } else { self.symbols.clear }).to_string() + self.fraction;
            let row =
                |row| (0..board.cols()).map(|col| symbol(board.get(row, col))).collect::<Vec<_>>().join(self.apart);
            lines.extend((0..board.rows()).map(row));
        }
        lines.extend(self.closing.then(|| "0 0".into()));
        let lines: Vec<_> = lines.iter().map(|line| format!("{}{line}{}", self.padding.0, self.padding.1)).collect();
        let text = lines.join(&self.newline.repeat(1 + usize::from(self.double_spaced)))
            + &self.newline.repeat(self.final_newline.into());
        let wide = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
        match self.encoding {
            "bom" => format!("\u{feff}{text}").into(),
            "utf-16le" => wide().flat_map(u16::to_le_bytes).collect(),
            "utf-16be" => wide().flat_map(u16::to_be_bytes).collect(),
            _ => text.into(),
        }
    }

    /// The files that the manual says have two readings.
    fn is_ambiguous(&self, boards: &[Grid]) -> bool {
        let (first, is_bare) = (&boards[0], self.framing == "bare");
        let has_gap = self.apart == " " || self.padding != ("", "") || self.double_spaced;
        let is_lone_digit = |board: &Grid| board.cols() == 1 && board.rows() == 1 && self.square;
        let could_be_header =
            first.cols() == 1 || first.cols() == 2 && self.closing || first.rows() == 1 && first.cols() < 10;
        is_bare && has_gap && first.count() == first.rows() * first.cols()
            || self.symbols.set == b'1' && (boards.iter().any(is_lone_digit) || is_bare && could_be_header)
    }
}

proptest! {
    #![proptest_config(seeded(10_000))]

    #[test]
    fn any_accepted_form_reads_back_the_same(form in forms(), boards in prop::collection::vec(boards(), 1..4), step in 1..200usize) {
        let boards = &boards[..if form.framing == "bare" { 1 } else { boards.len() }];
        if !form.is_ambiguous(boards) {
            let text = form.write(boards);
            prop_assert_eq!(read_from(Trickle(&text, step)), Ok(boards.to_vec()), "{}", text.escape_ascii());
        }
    }

    #[test]
    fn damage_never_panics(form in forms(), boards in prop::collection::vec(boards(), 1..3), edits: [(Index, u8, u8); 3]) {
        let mut text = form.write(&boards);
        for (place, kind, byte) in edits {
            let at = place.index(text.len() + 1);
            match kind % 5 {
                0 => text.insert(at, byte),
                1 => text.insert(at, b"01.*\n\r ,#-9"[usize::from(byte) % 11]),
                2 => text.truncate(at),
                3 if at < text.len() => _ = text.remove(at),
                _ => {}
            }
        }
        match read_from(&text[..]) {
            Ok(boards) => prop_assert!(!boards.is_empty() && boards.iter().all(|board| board.rows() * board.cols() > 0)),
            Err(fault) => prop_assert!(fault.place.is_some_and(|place| place.line > 0 && place.column > 0), "{fault}"),
        }
    }
}

#[test]
fn the_window_may_end_at_any_byte() {
    let boards = [random(&Minesrev, 3, 70, 0.3, 1), random(&Minesrev, 12, 12, 0.3, 2), random(&Minesrev, 1, 1, 0.0, 3)];
    for (newline, apart) in [("\n", ""), ("\r\n", ""), ("\r\n", " ")] {
        let form = Form { newline, apart, ..plain() };
        let tail = form.write(&boards);
        for shift in 0..=tail.len() {
            let first = Grid::new(1, (1 << 16) - 10 - shift);
            let text = [plain().write(std::slice::from_ref(&first)), tail.clone()].concat();
            assert!(read_from(&text[..]).unwrap() == [&[first], &boards[..]].concat(), "shift {shift}");
        }
    }
}

fn plain() -> Form {
    let symbols = Symbols { clear: b'.', set: b'*' };
    Form {
        symbols,
        title: "",
        framing: "sizes",
        square: false,
        closing: false,
        apart: "",
        fraction: "",
        padding: ("", ""),
        newline: "\n",
        double_spaced: false,
        final_newline: true,
        encoding: "plain",
    }
}

#[test]
fn rows_may_be_longer_than_the_window() {
    for (symbols, cols) in
        alphabets(puzzles::ALL).into_iter().flat_map(|it| [65_535, 65_536, 100_000, 111_111].map(|cols| (it, cols)))
    {
        let boards = [random(&Minesrev, 3, cols, 0.5, 1), random(&Minesrev, 1, cols, 0.5, 2)];
        for (framing, apart, newline) in
            [("count", "", "\n"), ("bare", "", "\r\n"), ("sizes", " ", "\n"), ("bare", ",", "\n")]
        {
            let boards = &boards[..if framing == "bare" { 1 } else { 2 }];
            assert!(
                read_from(&Form { symbols, framing, apart, newline, ..plain() }.write(boards)[..]).unwrap() == boards
            );
        }
    }
}

#[test]
fn lines_that_could_be_numbers_or_rows_are_told_apart() {
    let ten = "1000000000\n".repeat(10);
    for (text, shapes) in [
        ("1 1\n1\n".to_string(), vec![(1, 1)]),
        ("1 1\n1 0\n".into(), vec![(2, 2)]),
        ("11\n10\n".into(), vec![(2, 2)]),
        ("1\n2 1\n1\n0\n".into(), vec![(2, 1)]),
        ("Case 101:\n1 3\n101\nid 100\n1 3\n100\na7\n1 1\n1\n".into(), vec![(1, 3), (1, 3), (1, 1)]),
        ("```text\n..*..\n```\n".into(), vec![(1, 5)]),
        ("1.0,1.0\n1.0,0.0\n1.0,1.0\n".into(), vec![(3, 2)]),
        ("1 3\n* * *\n".into(), vec![(1, 3)]),
        ("col0,col1,col2\n1,1,1\n1,0,0\n,,\n".into(), vec![(2, 3)]),
        ("2\n11\n10\n".into(), vec![(2, 2)]),
        ("2\n1 1\n1 0\n".into(), vec![(2, 2)]),
        ("2\n1 1\n1\n1 1\n1\n".into(), vec![(1, 1); 2]),
        ("#seed 1\n11\n10\n# end 1".into(), vec![(2, 2)]),
        ("11\n10\n0 0\n".into(), vec![(2, 2)]),
        ("練習問題\n*** Round 2 ***\n1 2\n*.\n".into(), vec![(1, 2)]),
        ("Задача\n*.\n".into(), vec![(1, 2)]),
        ("Board\n.....\n".into(), vec![(1, 5)]),
        ("Test 1\n11111\n10000\n".into(), vec![(2, 5)]),
        ("1\n1\n*\n".into(), vec![(1, 1)]),
        (format!("10\n{ten}"), vec![(10, 10)]),
        (format!("10 10\n{ten}"), vec![(10, 10)]),
        (format!("2 2\n11\n10\n10\n{ten}"), vec![(2, 2), (10, 10)]),
        (format!("10\n{}", format!("10\n{ten}").repeat(10)), vec![(10, 10); 10]),
        ("Case 1:\n1 2\n*.\n# next\nCase 2:\n2 1 # tall\n*\n.\n".into(), vec![(1, 2), (2, 1)]),
        ("2027-01-02\n=====\n1 2\n*.\n\u{1a}".into(), vec![(1, 2)]),
    ] {
        let found = read_from(text.as_bytes()).map(|boards| boards.iter().map(|it| (it.rows(), it.cols())).collect());
        assert_eq!(found, Ok(shapes), "{text:?}");
    }
}

#[test]
fn faults_name_their_place_and_cause() {
    let mut misses = Vec::new();
    for (text, message) in [
        ("   \n * \n   \n", "line 2, column 2: no cell is clear, so the gaps could be padding or clear cells"),
        ("   \n***\n", "line 2, column 1: no cell is clear"),
        ("* *\n* *\n", "line 1, column 1: no cell is clear"),
        ("*,,,*\n,*,*,\n,,,,\n", "line 1, column 5: the gap before this cell could be padding or cells left blank"),
        ("1,0;1,0\n1,0;0,0\n", "line 1, column 5: the gap"),
        ("0,1\n1.0,1.0\n1.0,0.0\n", "line 2, column 1: the gap"),
        ("1.0,1.0\n1.0,0.5\n", "line 2, column 6: '.' is not a cell"),
        ("1.0,1.0\n1.0,1.0e+01\n", "line 2, column 6: '.' is not a cell"),
        ("11.0\n10.0\n", "line 1, column 3: '.' is not a cell"),
        ("*..\n   \n...\n", "line 3, column 1: blank lines or comments part these rows"),
        ("grid=*....\n.....\n", "line 1, column 1: 'g' is not a cell, so this line could be a damaged row or a title"),
        ("Board A,1,1,1\n,1,0,0\n", "line 1, column 1: 'B' is not a cell, so"),
        ("1 3\n101\nrow=100\n1 3\n101\n", "line 3, column 1: 'r' is not a cell, so"),
        ("#N/A,#N/A\n1,1\n1,0\n", "line 1, column 1: "),
        ("1\n1\n3 3\n111\n100\n100\n", "line 1, column 1: this line could be a count or a size, or a row"),
        ("1,1\n1,\n", "line 1, column 1: this line could be a count or a size, or a row"),
        ("```\n*.\n```\nThe end\n", "line 4, column 1: expected a row, but found \"The end\""),
        ("1\n", "line 1, column 1: this line could be a count or a size in a file that is cut off, or a row"),
        ("1 1\n", "line 1, column 1: this line could be a count or a size in a file that is cut off"),
        ("1111\n1000\n00 00\n", "line 3, column 4: the gap"),
        ("2 2\n10\n1 1\n", "line 3, column 1: the header says 2 rows, but the next header comes after 1"),
        ("1,1,1\n1,,0\n", "line 2, column 4: the gap"),
        ("111111\n10010\n100001\n", "line 2, column 6: row 2 has 5 cells, but the first has 6"),
        ("111\n1x0\n100\n", "line 2, column 2: 'x' is not a cell"),
        ("1x1\n100\n100\n", "line 1, column 2: 'x' is not a cell"),
        ("xo..o\n.....\n.....\n", "line 1, column 1: 'x' is not a cell"),
        ("#DIV/0!;1;1\n1;0;0\n", "line 1, column 1: '#' is not a cell"),
        ("1;1;1\n#N/A;0;0\n", "line 2, column 1: "),
        ("missing,1,1\n1,0,0\n", "line 1, column 1: 'm' is not a cell"),
        ("#x...\n.....\n", "line 1, column 1: '#' is not a cell"),
        ("4 2\n1 1\n1 0\n1 0\n1 x\n", "line 5, column 3: 'x' is not a cell"),
        ("*,.,\n*,.,\n*,.,\n*,,.\n", "line 4, column 4: the gap"),
        ("*.* # top\n...\n", "line 1, column 5: '#' is not a cell"),
        ("1 1 1 // top\n1 0 0\n", "line 1, column 7: '/' is not a cell"),
        ("\u{feff}\u{feff}*.*\n...\n", "line 1, column 1: '\\u{feff}' (U+FEFF) is not a cell"),
        ("……\n*.....\n", "line 1, column 1: "),
        ("＊..\n...\n", "line 1, column 1: '＊' (U+FF0A) is not a cell"),
        ("1\u{a0}1\u{a0}1\n1 0 0\n", "line 1, column 2: '\\u{a0}' (U+00A0) is not a cell"),
        ("3×3\n...\n...\n", "line 1, column 1: expected a size"),
        ("2\u{a0}\n1 1\n*\n", "line 1, column 1: expected a size"),
        ("3 2\n11\n10\n0 0\n", "line 4, column 1: the header says 3 rows, but the closing 0 0 comes after 2"),
        ("1\n1 1\n*\n1\n1 1\n*\n", "line 4, column 1: the count says 1 case, but there are more"),
        ("OXXOO\n.....\n", "line 1, column 1: 'O' is not a cell"),
        ("#####\n.....\n", "line 1, column 1: "),
        ("2 2\n..\n.…\n", "line 3, column 2: '…' (U+2026) is not a cell"),
        ("2 2\nXO\nOX\n", "line 2, column 1: "),
        (
            "2\r\n2 2\r\n..\r\n2 2\r\n..\r\n..\r\n",
            "line 4, column 1: the header says 2 rows, but the next header comes after 1",
        ),
        ("2 3\n111\n120\n", "line 3, column 2: '2' is not a cell"),
        ("2 2 1\n..\n.*\n", "line 1, column 1: expected a size"),
        ("2.5 2\n..\n.*\n", "line 1, column 1: expected a size"),
        ("2x2\n..\n.*\n", "line 1, column 1: expected a size"),
        ("1\n2 -2\n..\n", "line 2, column 3: a size or a count cannot be negative"),
        ("0 5\n", "line 1, column 1: the header says 0 rows of 5"),
        ("1 2\n..\n0 0\n1 2\n..\n", "line 3, column 1: a size of 0 closes the file, but more follows"),
        ("1 2\n..\nthe end\n", "line 3, column 1: expected a size"),
        ("*,,\n,*,\n", "line 2, column 2: the gap"),
        ("...\n...\n1 2\n..\n", "line 3, column 1: a size follows rows that have none"),
        ("1 2\n..\n1 2\n10\n", "line 4, column 1: '1' is not a cell"),
        ("2\0 \x002\0\n\0", "line 1, column 2: this is binary data"),
        ("Only words\n\n", "line 3, column 1: the file has no board in it"),
    ] {
        let found = read_from(text.as_bytes()).map_err(|fault| fault.to_string());
        if !found.as_ref().is_err_and(|found| found.starts_with(message)) {
            misses.push(format!("{text:?}: {found:?}"));
        }
    }
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}

#[test]
fn the_alphabet_is_found_behind_any_padding() {
    for (index, row) in ["*.", "10"].into_iter().enumerate() {
        let text = format!("{}{row}\n", " ".repeat(5000)).repeat(2);
        let mut reader = Reader::new(text.as_bytes(), alphabets(puzzles::ALL));
        assert!(reader.read(&mut Grid::default()).unwrap().is_some());
        assert_eq!(reader.alphabet(), Some(index));
    }
}

#[test]
fn a_cell_is_found_again_in_its_file() {
    let text = "title\n\n2 3\n\n  1, 1, 1\n\n  1, 0, 0\n";
    let origin = Reader::new(text.as_bytes(), alphabets(puzzles::ALL)).read(&mut Grid::default()).unwrap().unwrap();
    let place = origin.place(Cell { row: 1, col: 2 });
    assert_eq!((place.line, place.column), (7, 9));
}
