//! `judge`: running solutions. Most are shell scripts, which need no compiler.

use std::time::Duration;

use crate::sandbox::Sandbox;
use crate::{MINES, SKANDI};

const RIGHT: &str = "exec gridmatch solve - -j1";

/// One Skandi test in each subtask, and these scripts.
pub(crate) fn with_scripts(scripts: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::with(&[
        ("t/subtask1/a.in", SKANDI),
        ("t/subtask2/b.in", "4 4\n1111\n1000\n1010\n1001\n"),
        ("t/subtask3/c.in", "2 11\n11111111111\n10000000000\n"),
    ]);
    for (name, script) in scripts {
        sandbox.write(name, format!("#!/bin/sh\n{script}\n"));
        sandbox.ok(&format!("chmod +x './{name}'"));
    }
    sandbox
}

/// The words of a solution's row.
#[track_caller]
fn row(table: &str, solution: &str) -> String {
    let line = table.lines().find(|line| line.starts_with(solution)).unwrap_or_else(|| panic!("{table}"));
    line.split_whitespace().skip(1).collect::<Vec<_>>().join(" ")
}

#[test]
fn each_failure_gets_its_verdict_score_and_reason() {
    let cases = [
        ("s/right", RIGHT, "AC 18+32+60", ""),
        ("s/chatty", "head -c 20000000 /dev/zero >&2; gridmatch solve -", "AC 18+32+60", ""),
        (
            "s/count",
            "gridmatch solve - | head -1",
            "PARTIAL 9+16+30",
            "subtask1/a.in: line 2, column 1: expected a row",
        ),
        (
            "s/deaf",
            "echo 1 2 1 DESNO",
            "WA 0+0+60",
            "subtask1/a.in: line 1, column 1: the count is 1, but the optimum is 2",
        ),
        ("s/exits", "gridmatch solve -; echo oops >&2; exit 3", "RTE 0+0+0", "exit code 3: oops"),
        ("s/crashes", "kill -SEGV 0", "RTE 0+0+0", "SIGSEGV"),
        ("s/floods", "exec cat /dev/zero", "OLE 0+0+0", "it writes more than 16 MiB"),
        ("s/floods-on", "trap '' XFSZ; cat /dev/zero; sleep 100", "OLE 0+0+0", "it writes more than 16 MiB"),
        ("s/grows", "tail /dev/zero; exit 0", "MLE 0+0+0", "it needs more than 64 MiB"),
    ];
    let sandbox = with_scripts(&cases.map(|(name, script, ..)| (name, script)));
    let ran = sandbox.exits(1, "gridmatch judge t s --memory-limit 64 --csv runs.csv");
    for (name, _, start, reason) in cases {
        let row = row(&ran.stdout, &format!("{name} "));
        assert!(row.starts_with(start) && row.contains(reason), "{name}: {row}");
    }
    ran.says("s/deaf should get AC, but got WA\n")
        .says("9 solutions on 3 tests: 2 as deserved, 7 not\nSuggested time limit: ");

    assert!(sandbox.read("runs.csv").starts_with("solution,file,verdict,score,cpu_ns,wall_ns,peak_bytes,message\n"));
    let runs = sandbox.table("runs.csv");
    let run = |name: &str| runs.iter().find(|run| run["solution"] == name).unwrap();
    let number = |name, column: &str| run(name)[column].parse::<u64>().unwrap();
    assert_eq!((runs.len(), &*run("s/count")["score"], &*run("s/count")["file"]), (27, "0.5", "t/subtask1/a.in"));
    assert!(number("s/grows", "peak_bytes") > 64 << 20 && number("s/deaf", "peak_bytes") < 16 << 20);
    assert!(number("s/right", "cpu_ns") > 0 && number("s/right", "wall_ns") > 0);
}

#[test]
fn a_folder_says_what_a_solution_deserves_on_one_test() {
    let sandbox = with_scripts(&[
        ("s/accepted/a", RIGHT),
        ("s/partially_accepted/p", "gridmatch solve - | head -1"),
        ("s/wrong_answer/own/w", "read n m; [ $m = 3 ] && exit 1; echo 99"),
        ("s/run_time_error/r", "read n m; [ $m = 3 ] && echo 99"),
        ("s/time_limit_exceeded/t", "read n m; [ $m = 3 ] || exit 0; while :; do :; done"),
        ("lucky/wrong_answer/a", RIGHT),
    ]);
    sandbox.ok("echo notes > s/README.md; echo 'package main' > s/accepted/a.go");
    let ran = sandbox.ok("gridmatch judge t s --time-limit 0.2").says("5 as deserved").says("s/accepted/a.go: skipped");
    assert!(row(&ran.stdout, "s/wrong_answer").starts_with("WA ") && !ran.stderr.contains("README"));
    assert!(row(&ran.stdout, "s/time_limit_exceeded").starts_with("TLE "));
    sandbox
        .exits(1, "cd lucky/wrong_answer; gridmatch judge ../../t a")
        .says("a should get WA by its folder's name, but got AC");
}

#[test]
fn a_subtask_is_given_up_after_three_timeouts() {
    let sandbox = with_scripts(&[("spins", "while :; do :; done"), ("wrong_answer/spins", "while :; do :; done")]);
    sandbox.ok("gridmatch gen minesrev --size 3x3 --files 5 -o m");
    for (arguments, runs) in [("spins", 3), ("spins --all", 5), ("wrong_answer", 5)] {
        let ran = sandbox.exits(1, &format!("gridmatch judge m {arguments} --time-limit 0.01 -j1 --csv -"));
        assert_eq!(ran.stdout.matches(",TLE,0,").count(), runs);
        assert_eq!(ran.says("No time limit is suggested").stderr.contains("(2 later tests not run)"), runs == 3);
    }
}

#[test]
fn sources_are_compiled_and_run() {
    let sandbox = Sandbox::with(&[
        ("1.in", MINES),
        ("s/a.c", "int puts(const char*); int main(void) { return puts(\"2 9\") < 0; }"),
        ("s/b.cpp", "#include \"b.h\"\nint main() { puts(ANSWER); }"),
        ("s/b.h", "extern \"C\" int puts(const char*);\n#define ANSWER \"2 9\""),
        ("s/my try.rs", "fn main() { println!(\"2 9\") }"),
        ("s/d.py", "print(2, 9)"),
        ("bad/a.c", "int main(void) { return nothing; }"),
        ("bad/b.py", "print(2, 9"),
    ]);
    sandbox.ok("mkdir tmp; TMPDIR=$PWD/tmp gridmatch judge 1.in s --puzzle minesrev").says("4 as deserved");
    assert_eq!((sandbox.files("s").len(), sandbox.ok("ls -A tmp").stdout), (5, String::new()));
    let ran = sandbox.exits(1, "gridmatch judge 1.in bad --csv runs.csv");
    assert!(row(&ran.stdout, "bad/a.c").starts_with("CE 0 - - - bad/a.c:1:25: error:"), "{ran:?}");
    assert_eq!(sandbox.column("runs.csv", "verdict"), ["CE", "CE"]);
    sandbox.exits(2, "g=$(command -v gridmatch); PATH=/nowhere $g judge 1.in s/a.c").says("cannot start gcc");
}

#[test]
fn bad_tests_and_paths_are_errors_and_no_verdicts() {
    let sandbox = with_scripts(&[("right", RIGHT)]);
    sandbox.exits(2, "gridmatch judge t absent").says("cannot read absent");
    sandbox.exits(2, "gridmatch judge t t").says("t holds no solution");
    sandbox.exits(2, "gridmatch judge t right --time-limit 0").says("from 0.001");
    sandbox.exits(2, "gridmatch judge t right --csv t/subtask1/a.in");
    assert_eq!(sandbox.read("t/subtask1/a.in"), SKANDI);
    sandbox.write("t/z.in", MINES);
    sandbox.exits(2, "gridmatch judge t right").says("t/z.in are different puzzles");
    sandbox.write("t/z.in", "2 2\n11\n1x\n");
    sandbox.exits(2, "gridmatch judge t right").says("t/z.in:3:2: ");
}

#[test]
fn the_page_has_gridmatchs_own_times_and_names_stay_text() {
    let sandbox = with_scripts(&[("=<b>", RIGHT)]);
    sandbox.zip("t.zip", &[("a.in", SKANDI), ("<i>.in", SKANDI)]);
    sandbox.ok("for again in 1 2; do gridmatch judge t.zip =* --html page.html --csv runs.csv || exit; done");
    let page = sandbox.read("page.html");
    assert!(page.contains("<td>gridmatch</td><td>AC</td>") && page.contains("=&#60;b&#62;"));
    assert!(!page.contains("<b>") && !page.contains("<i>"));
    assert_eq!(sandbox.column("runs.csv", "solution"), ["./=<b>"; 2]);
}

/// Starts three children that try to outlive it, and notes all four processes.
#[cfg(target_os = "linux")]
const LEAVES_CHILDREN: &str = r#"
sleep 100 & echo $! >> "$PIDS"
setsid sleep 100 & echo $! >> "$PIDS"
(setsid sh -c 'trap "" INT TERM HUP; sleep 100' & echo $! >> "$PIDS")
echo $$ >> "$PIDS""#;

#[cfg(target_os = "linux")]
fn survivors(sandbox: &Sandbox) -> usize {
    sandbox.read("pids").lines().filter(|pid| std::path::Path::new("/proc").join(pid).exists()).count()
}

#[test]
#[cfg(target_os = "linux")]
fn nothing_outlives_its_run() {
    let [answers, sleeps] = [RIGHT, "sleep 100"].map(|end| format!("{LEAVES_CHILDREN}\n{end}"));
    let sandbox = with_scripts(&[("answers", &answers), ("sleeps", &sleeps)]);
    sandbox.ok("PIDS=$PWD/pids gridmatch judge t answers");
    sandbox.exits(1, "PIDS=$PWD/pids gridmatch judge t sleeps --time-limit 0.1 -j3").says("it had not finished after");
    assert_eq!((sandbox.read("pids").lines().count(), survivors(&sandbox)), (24, 0));
}

#[test]
#[cfg(target_os = "linux")]
fn nothing_outlives_a_signal() {
    use rustix::process::{Pid, Signal, kill_process};

    for (command, signal) in [("judge t sleeps -j1", Signal::INT), ("stress skandi sleeps", Signal::TERM)] {
        let sandbox = with_scripts(&[("sleeps", &format!("{LEAVES_CHILDREN}\nsleep 100"))]);
        sandbox.ok("mkdir tmp; : > pids");
        let child =
            sandbox.command(&format!("PIDS=$PWD/pids TMPDIR=$PWD/tmp exec gridmatch {command}")).spawn().unwrap();
        (0..6000)
            .take_while(|_| sandbox.read("pids").lines().count() < 4)
            .for_each(|_| std::thread::sleep(Duration::from_millis(5)));
        assert_eq!(survivors(&sandbox), 4);
        kill_process(Pid::from_child(&child), signal).unwrap();
        let ran = crate::sandbox::Ran::from(child.wait_with_output().unwrap());
        assert_eq!((ran.code, survivors(&sandbox), sandbox.ok("ls tmp").stdout), (-signal.as_raw(), 0, String::new()));
    }
}
