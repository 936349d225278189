//! The real binary, end to end. The tests drive it through `sh`, as its users do.

#![cfg(unix)]

mod compare;
mod containers;
mod finding;
mod flags;
mod jsonl;
mod judge;
mod limits;
mod manual;
mod package;
mod pruning;
mod reading;
mod report;
mod resume;
mod safety;
mod sandbox;
mod show;
mod solutions;
mod solve;
mod stopping;
mod stress;

/// Two MINESREV boards and their answer.
const MINES: &str = "2\n1 3\n*..\n3 3\n...\n.*.\n...\n";
const MINES_ANSWER: &str = "2\n9\n";

/// A Skandi board, its canonical answer, and its other optimum.
const SKANDI: &str = "3 3\n111\n100\n100\n";
const SKANDI_ANSWER: &str = "2\n2 1 DESNO\n3 1 DESNO\n";
const SKANDI_OTHER: &str = "2\n1 3 DOLJE\n1 2 DOLJE\n";
