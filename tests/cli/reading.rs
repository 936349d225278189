//! Boards as people save them, in other symbols, damaged, and through a pipe that stays open.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::sandbox::Sandbox;
use crate::{MINES, MINES_ANSWER, SKANDI, SKANDI_ANSWER};

/// Sends each request through one pipe, and reads its reply before sending the next. Returns the exit code.
/// A reply that is held back would hang, so `timeout` ends the program and the reply is found missing.
pub(crate) fn converse(arguments: &str, exchanges: &[(&str, &str)]) -> i32 {
    let sandbox = Sandbox::with(&[]);
    let script = format!("exec $(command -v timeout > /dev/null && echo timeout 60) gridmatch solve - {arguments}");
    let mut child = sandbox.command(&script).stdin(Stdio::piped()).spawn().unwrap();
    let mut replies = BufReader::new(child.stdout.take().unwrap());
    for (request, expected) in exchanges {
        child.stdin.as_mut().unwrap().write_all(request.as_bytes()).unwrap();
        let mut reply = String::new();
        expected.lines().for_each(|_| _ = replies.read_line(&mut reply).unwrap());
        assert_eq!(reply, *expected, "{request:?}");
    }
    let code = child.wait().unwrap().code().unwrap();
    assert_eq!(replies.lines().count(), 0);
    code
}

#[test]
fn an_open_pipe_gets_each_answer_at_once() {
    let exchanges = [
        ("4\n1 1\n*\n", "1\n"),
        ("1 3\r\n*..\r", "2\n"),
        ("\nBoard 3\n1 3\n. * .\n3 3\n...\n.*", "3\n"),
        (".\n...\n", "9\n"),
    ];
    for threads in ["-j1", "-j2"] {
        assert_eq!(converse(threads, &exchanges), 0);
        assert_eq!(converse(threads, &[(SKANDI, SKANDI_ANSWER), (SKANDI, SKANDI_ANSWER)]), 0);
    }
    assert_eq!(converse("", &[(SKANDI, SKANDI_ANSWER), (&format!("{SKANDI}100\n"), "")]), 1);
    assert_eq!(converse("", &[(SKANDI, SKANDI_ANSWER), ("100\n", "")]), 1);
    assert_eq!(converse("", &[(SKANDI, SKANDI_ANSWER), ("3 3\n111\n1", "")]), 1);
}

#[test]
fn saved_forms_are_read() {
    let ones = "1.000000000000000000e+00 1.000000000000000000e+00 1.000000000000000000e+00\n";
    let row = "1.000000000000000000e+00 0.000000000000000000e+00 0.000000000000000000e+00\n";
    for text in [
        format!("Here it is:\n\n```text\n{SKANDI}```\n"),
        "1.0,1.0,1.0\r\n1.0,0.0,0.0\r\n1.0,0.0,0.0\r\n".into(),
        format!("# numpy\n{ones}{row}{row}"),
    ] {
        assert_eq!(Sandbox::with(&[("x", &text)]).ok("gridmatch solve - < x").stdout, SKANDI_ANSWER, "{text}");
    }
    let sandbox = Sandbox::with(&[]);
    sandbox.ok("gridmatch gen skandi --size 3x40000 > x; gridmatch solve - < x > a; tail -n +2 x | gridmatch solve - | cmp - a");
}

#[test]
fn text_with_two_readings_gets_no_answer() {
    for text in ["   \n * \n   \n", "*,,,*\n,*,*,\n,,,,\n", "grid=*....\n.....\n", "1\n1\n3 3\n111\n100\n100\n", "1\n"]
    {
        assert_eq!(Sandbox::with(&[("x", text)]).exits(1, "cat x | gridmatch solve -").says("could be").stdout, "");
    }
}

#[test]
fn a_walk_fails_a_damaged_board_under_a_title() {
    let comment = "/*\n** Seeds the generator.\n**\n** Returns nothing.\n**\n*/\nvoid seed(void);\nint next(void);\nint last(void);\n";
    let sandbox = Sandbox::with(&[
        ("d/label.txt", "My board\n3 3\ngrid: *..\n...\n..*\n"),
        ("d/closed.txt", "The set\nMy board\n*..\n.x\n0 0\n"),
        ("d/symbols.txt", "The set\nMy board\n3 3\nO,X,O\nO,O\nX,O,O\n"),
        ("d/seed.h", comment),
    ]);
    let ran = sandbox.exits(1, "gridmatch solve d");
    assert!(!ran.stderr.contains("seed.h:"));
    ran.says("label.txt:3:1: ").says("closed.txt:4:2: ").says("symbols.txt:4:1: ");
}

#[test]
fn the_flag_that_an_error_suggests_reads_the_board() {
    for (text, flag) in [
        ("1\n3 3\n...\n.#.\n...\n", "--cells '.:#'"),
        ("OOO\nOXO\nOOO\n", "--cells 'O:X'"),
        ("- - -\n- x -\n- - -\n", "--cells '-:x'"),
        ("   \n * \n   \n", "--cells ' :*'"),
        ("3 3\n   \n * \n   \n", "--cells ' :*'"),
        ("⬜️⬜️⬜️\n⬜️💣⬜️\n⬜️⬜️⬜️\n", "--cells '⬜:💣'"),
        ("929\n121\n", "--cells '012345678:9'"),
        ("000\n010\n000\n", "--puzzle minesrev"),
    ] {
        let sandbox = Sandbox::with(&[("x.in", text)]);
        sandbox.exits(1, "gridmatch solve x.in").says(&format!("use {flag}"));
        let puzzle = if flag.contains("--puzzle") { "" } else { "--puzzle minesrev" };
        let expected = if text.contains('9') { "6\n" } else { "9\n" };
        assert_eq!(sandbox.ok(&format!("gridmatch solve - {puzzle} {flag} < x.in")).stdout, expected, "{text}");
    }
    let sandbox = Sandbox::with(&[("mines.in", MINES), ("typo.in", "*..\n.x.\n")]);
    sandbox.exits(1, "gridmatch solve mines.in --puzzle skandi").says("use --puzzle minesrev");
    assert!(!sandbox.exits(1, "gridmatch solve typo.in").stderr.contains("--cells"));
}

#[test]
fn cells_need_a_puzzle_and_two_distinct_lists() {
    let sandbox = Sandbox::with(&[("x.in", "###\n#..\n#..\n")]);
    assert_eq!(sandbox.ok("gridmatch solve - --puzzle skandi --cells '.:#' < x.in").stdout, SKANDI_ANSWER);
    sandbox.exits(2, "gridmatch solve x.in --cells '.:#'").says("--puzzle");
    sandbox.exits(2, "gridmatch solve x.in --puzzle skandi --cells '.#'").says("a colon");
    sandbox.exits(2, "gridmatch solve x.in --puzzle skandi --cells '.#:#'").says("both");
}

#[test]
fn a_title_is_its_boards_id() {
    let sandbox =
        Sandbox::with(&[("a.in", "The set\n3\nFirst;;\n=====\n1 1\n*\n1 1\n*\nb2\n1 1\n*\n"), ("b.in", "Only\n*.\n")]);
    sandbox.ok("gridmatch solve a.in b.in");
    assert_eq!(sandbox.column("outputs/results.csv", "id"), ["First", "", "b2", "Only"]);
}

#[test]
fn a_large_file_gives_the_answers_and_the_fault_of_its_stream() {
    let sandbox = Sandbox::with(&[]);
    sandbox.ok("gridmatch gen minesrev --size 20x20 --cases 6000 > a.in; cat a.in | gridmatch solve - > expected");
    sandbox.ok("gridmatch solve a.in -j4 && cmp expected outputs/a.out");
    sandbox.ok("sed '100000s/./x/' a.in > b.in; sed '1s/.*/5999/' a.in > c.in");
    sandbox
        .exits(1, "gridmatch solve b.in c.in -j4")
        .says("b.in:100000:1: 'x' is not a cell")
        .says("c.in:125981:1: the count says 5999");
}

#[test]
fn any_white_space_parts_an_answers_words() {
    let sandbox = Sandbox::with(&[
        ("t/1.in", SKANDI),
        ("t/1.out", "2\x0b2 1\x0cDESNO\x0b3\t1 DESNO\x0b"),
        ("t/2.in", MINES),
        ("t/2.out", MINES_ANSWER),
    ]);
    sandbox.ok("gridmatch verify t").says("2 right");
}
