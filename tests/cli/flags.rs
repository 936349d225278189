//! The flags that commands share mean the same in each.

use crate::sandbox::Sandbox;
use crate::solutions::with_scripts;
use crate::{MINES, MINES_ANSWER};

#[test]
fn verify_and_validate_choose_files_as_solve_does() {
    let sandbox = Sandbox::with(&[("d/a.in", MINES), ("d/a.key", MINES_ANSWER), ("d/bad.in", "?")]);
    sandbox.exits(1, "gridmatch verify d/a.in").says("missing answer");
    for command in ["verify d --answer-ext key", "validate d"] {
        sandbox.exits(1, &format!("gridmatch {command} -j1")).says("2 inputs: 1 ");
        for glob in ["--include 'a.*'", "--exclude bad.in"] {
            sandbox.ok(&format!("gridmatch {command} {glob} --threads 3")).says("1 input: 1 ");
            assert_eq!(sandbox.ok(&format!("gridmatch {command} {glob} --quiet")).stdout, "");
        }
    }
}

#[test]
fn verify_reads_the_fields_that_it_is_given() {
    let record = r#"{"key":"a","grid":["..*.."]}"#;
    let sandbox = Sandbox::with(&[("d.jsonl", record), ("d.out.jsonl", r#"{"id":"b","answer":3}"#)]);
    sandbox.exits(1, "gridmatch verify d.jsonl");
    sandbox.ok("gridmatch verify d.jsonl --field grid");
    sandbox.exits(1, "gridmatch verify d.jsonl --field grid --id key").says(r#"expected the id "a""#);
}

#[test]
fn each_command_reads_other_symbols_or_says_that_it_cannot() {
    let sandbox = with_scripts(&[("three", "echo 3")]);
    sandbox.write_all(&[("a.in", "1\n1 5\nooxoo\n"), ("a.out", "3\n")]);
    for command in ["verify a.in", "check a.in a.out", "show a.in --answer a.out", "judge a.in three"] {
        sandbox.ok(&format!("! gridmatch {command} && gridmatch {command} --puzzle minesrev --cells o:x"));
    }
    sandbox.exits(2, "gridmatch validate a.in --puzzle minesrev --cells o:x").says("leave --cells out");
}
