//! Nothing is lost, and no file is ever seen half written.

use std::fs::{File, OpenOptions};
use std::io::Write;
use std::os::unix::fs::MetadataExt;
use std::process::Child;
use std::time::Duration;

use crate::sandbox::{Ran, Sandbox};
use crate::{MINES, MINES_ANSWER, SKANDI, SKANDI_ANSWER, SKANDI_OTHER};

#[test]
fn its_own_folder_is_kept_up_to_date() {
    let sandbox = Sandbox::with(&[
        ("inputs/a.in", MINES),
        ("inputs/b.in", SKANDI),
        ("inputs/c.in", MINES),
        ("outputs/.gitkeep", ""),
    ]);
    sandbox.ok("gridmatch gen minesrev --size 3x3 --cases 9000 > inputs/long.in; gridmatch solve --clicks");
    let identity = |name| sandbox.path(name).metadata().map(|it| (it.ino(), it.modified().unwrap())).unwrap();
    let (unchanged, long) = (identity("outputs/a.out"), sandbox.read("outputs/long.out"));
    sandbox.write("outputs/b.out", SKANDI_OTHER);
    sandbox.write("inputs/c.in", "1\n1 2\n*\n");
    for damaged in [&long[..long.len() - 2], &format!("{long}5\n"), &format!("{}x{}", &long[..9000], &long[9001..])] {
        sandbox.write("outputs/long.out", damaged);
        sandbox.exits(1, "gridmatch solve");
        assert_eq!(sandbox.read("outputs/long.out"), long);
    }
    assert_eq!((identity("outputs/a.out"), sandbox.read("outputs/b.out")), (unchanged, SKANDI_ANSWER.into()));
    sandbox.exits(1, "rm inputs/b.in; ln -s nowhere inputs/b.in; gridmatch solve");
    assert_eq!(sandbox.answers("outputs"), [".gitkeep", "a.out", "long.out"]);
}

#[test]
fn no_stale_answer_survives_in_its_own_folder() {
    let sandbox = Sandbox::with(&[
        ("inputs/01", SKANDI),
        ("inputs/a.in", "1 4\n*...\n"),
        ("inputs/b.in", MINES),
        ("inputs/b", "words"),
        ("inputs/c.in", MINES),
    ]);
    sandbox.ok("gridmatch solve --answer-ext ans && gridmatch solve --clicks");
    assert_eq!(sandbox.answers("outputs").len(), 11);
    sandbox.write("inputs/a.in", "1 4\n...*\n");
    sandbox.ok(": > inputs/01; cp inputs/a.in inputs/c.in; gridmatch solve");
    assert_eq!(sandbox.answers("outputs"), ["a.ans", "a.out", "b.ans", "b.out", "c.out"]);
    sandbox.ok("gridmatch verify inputs --answers outputs").says("2 files not taken as input");
    // A dangling link sorts after the input whose answer's name it would have, and must not remove it.
    sandbox.exits(1, "ln -s nowhere inputs/c.in.gz; gridmatch solve -j1");
    assert!(sandbox.path("outputs/c.out").exists());
}

#[test]
fn elsewhere_a_right_answer_stays_and_a_wrong_one_needs_overwrite() {
    for place in ["--in-place", "-o d"] {
        let inputs = [
            ("d/other.in", SKANDI),
            ("d/crlf.in", MINES),
            ("d/wrong.in", MINES),
            ("d/bad.in", "?"),
            ("d/new.in", MINES),
        ];
        let answers = [
            ("d/other.out", SKANDI_OTHER),
            ("d/crlf.out", "2\r\n9"),
            ("d/bad.out", "precious"),
            ("d/wrong.out", "2\n8\n"),
        ];
        let sandbox = Sandbox::with(&[&inputs[..], &answers].concat());
        let ran = sandbox.exits(1, &format!("gridmatch solve d {place}")).says("2 failures").says("--overwrite");
        ran.says("wrong answer in d/wrong.out: line 2, column 1: case 2: the count is 8, but the optimum is 9");
        answers.iter().for_each(|(name, content)| assert_eq!(sandbox.read(name), *content));
        sandbox.exits(1, &format!("gridmatch solve d {place} --overwrite")).says("1 failure");
        answers[..3].iter().for_each(|(name, content)| assert_eq!(sandbox.read(name), *content));
        assert_eq!([sandbox.read("d/wrong.out"), sandbox.read("d/new.out")], [MINES_ANSWER; 2]);
    }
}

#[test]
fn another_programs_table_or_record_is_never_replaced() {
    for name in ["mine/results.csv", "mine/run.json"] {
        let sandbox = Sandbox::with(&[("a.in", MINES), (name, "{}")]);
        sandbox.exits(2, "gridmatch solve a.in -o mine --overwrite").says("is not gridmatch's own");
        assert_eq!((sandbox.read(name), sandbox.files("mine").len()), ("{}".into(), 1));
    }
}

#[test]
fn an_input_is_never_overwritten() {
    let sandbox = Sandbox::with(&[("d/x.in", MINES), ("d/x.txt", SKANDI), ("e/y.in", MINES), ("r/results.in", MINES)]);
    sandbox.exits(1, "gridmatch solve d --in-place --overwrite --answer-ext txt").says("inputs are never overwritten");
    sandbox.exits(2, "gridmatch solve d --in-place --overwrite --answer-ext in");
    sandbox.exits(1, "gridmatch solve r --answer-ext csv").says("keeps for itself");
    // The same holds in gridmatch's own folder, through a link, and for an input that fails.
    sandbox.ok("gridmatch solve e -o own && cp d/x.txt own/y.out && ln -s ../own/y.out e/z.in");
    sandbox.exits(1, "gridmatch solve e -o own").says("inputs are never overwritten");
    sandbox.exits(1, "echo '?' > e/y.in; gridmatch solve e -o own");
    assert_eq!([sandbox.read("d/x.txt"), sandbox.read("own/y.out")], [SKANDI; 2]);
    sandbox.exits(2, "gridmatch show d/x.in --svg d/x.in").says("holds something else");
    sandbox.exits(2, "gridmatch report own --json own/run.json").says("holds something else");
    assert_eq!(sandbox.read("d/x.in"), MINES);
}

/// Starts a run that is stuck in the middle of its first file, after it has finished its second.
fn stuck_run(sandbox: &Sandbox) -> (Child, File) {
    sandbox.ok("rm -f pipe.in; mkfifo pipe.in");
    let child = sandbox.command("exec gridmatch solve pipe.in a.in -j2").spawn().unwrap();
    let mut pipe = OpenOptions::new().write(true).open(sandbox.path("pipe.in")).unwrap();
    pipe.write_all("1 1\n*\n".repeat(100_000).as_bytes()).unwrap();
    while !sandbox.path("outputs/a.out").exists() {
        std::thread::sleep(Duration::from_millis(5));
    }
    (child, pipe)
}

#[test]
fn a_signal_leaves_whole_files_and_says_so() {
    for (signal, code) in [("INT", 130), ("TERM", 143)] {
        let sandbox = Sandbox::with(&[("a.in", MINES)]);
        let (child, _pipe) = stuck_run(&sandbox);
        sandbox.ok(&format!("kill -{signal} {}", child.id()));
        assert_eq!(Ran::from(child.wait_with_output().unwrap()).says("interrupted").code, code);
        assert_eq!(
            (sandbox.answers("outputs"), sandbox.read("outputs/a.out")),
            (vec!["a.out".into()], MINES_ANSWER.into())
        );
        assert!(
            sandbox.column("outputs/results.csv", "file").ends_with(&["pipe.in", "a.in", "a.in"].map(String::from))
        );
        assert_eq!(sandbox.json("outputs/run.json")["completed"], false);
        sandbox.exits(1, "gridmatch report outputs").says("it was interrupted");
    }
}

#[test]
fn a_folder_in_use_is_refused_and_a_killed_run_is_cleaned_up() {
    let sandbox = Sandbox::with(&[("a.in", MINES)]);
    let (mut child, _pipe) = stuck_run(&sandbox);
    for flags in ["", "--shard 1/2"] {
        sandbox.exits(2, &format!("gridmatch solve a.in {flags}")).says("outputs is in use by another run");
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(!sandbox.path("outputs/pipe.out").exists() && !sandbox.path("outputs/results.csv").exists());
    sandbox.exits(1, "gridmatch report outputs").says("was killed");
    // Where files cannot be made without a name, a killed run leaves ones like this.
    sandbox.write("outputs/.gridmatch-part.AbC123", "half");
    sandbox.ok("gridmatch solve a.in");
    assert_eq!(sandbox.answers("outputs"), ["a.out"]);
}

#[test]
fn no_room_is_an_error_and_never_a_short_file() {
    let sandbox = Sandbox::with(&[]);
    sandbox.ok(
        "gridmatch gen skandi --size 200x200 > answer.in; gridmatch gen minesrev --size 2x2 --cases 3000 > rows.in",
    );
    sandbox.exits(2, "ulimit -f 32; gridmatch solve answer.in -o a").says("cannot write a/answer.out");
    assert_eq!(sandbox.files("a"), [".gridmatch-outputs", "results.csv", "run.json"]);
    sandbox.exits(2, "ulimit -f 32; gridmatch solve rows.in -o b").says("cannot write b/results.csv");
    assert!(!sandbox.path("b/results.csv").exists() && sandbox.json("b/run.json")["completed"] == false);
    if cfg!(target_os = "linux") {
        sandbox.exits(2, "gridmatch solve - < rows.in > /dev/full").says("No space left");
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::with(&[]);
    sandbox.ok("gridmatch gen skandi --size 500x500 --cases 4 > a.in");
    for command in ["solve - < a.in", "gen skandi --cases 1000000000", "solve a.in", "show a.in --svg -"] {
        assert_eq!(sandbox.ok(&format!("(gridmatch {command}; echo $? >&2) | true")).stderr, "0\n");
    }
}
