//! Runs that are interrupted, killed, blocked or short of memory.

use std::fs::{File, OpenOptions};
use std::io::Write;
use std::process::Child;

use crate::sandbox::{Ran, Sandbox};
use crate::{MINES, MINES_ANSWER, SKANDI, SKANDI_ANSWER};

/// Starts a run that is stuck in the middle of `pipe.in`, and has written `until`. `prefix` is run by its shell.
fn stuck_run(sandbox: &Sandbox, prefix: &str, arguments: &str, until: &str) -> (Child, File) {
    sandbox.ok("rm -f pipe.in; mkfifo pipe.in");
    let child = sandbox.command(&format!("{prefix} exec gridmatch solve {arguments}")).spawn().unwrap();
    let mut pipe = OpenOptions::new().write(true).open(sandbox.path("pipe.in")).unwrap();
    pipe.write_all("1 1\n*\n".repeat(50_000).as_bytes()).unwrap();
    sandbox.wait_for(until);
    (child, pipe)
}

fn signalled(sandbox: &Sandbox, child: Child, signal: &str) -> Ran {
    sandbox.ok(&format!("kill -{signal} {}", child.id()));
    child.wait_with_output().unwrap().into()
}

#[test]
fn a_signal_leaves_whole_files_and_is_then_died_of() {
    for (signal, number) in [("INT", 2), ("TERM", 15), ("HUP", 1)] {
        let sandbox = Sandbox::with(&[("a.in", MINES)]);
        // The shell of a job in the background may have SIGINT ignored.
        if sandbox.command(&format!("kill -{signal} $$")).status().unwrap().success() {
            continue;
        }
        let (child, _pipe) = stuck_run(&sandbox, "", "pipe.in a.in -j2", "outputs/a.out");
        assert_eq!(signalled(&sandbox, child, signal).says("interrupted").code, -number);
        assert_eq!(
            (sandbox.answers("outputs"), sandbox.read("outputs/a.out")),
            (vec!["a.out".into()], MINES_ANSWER.into())
        );
        assert!(
            sandbox.column("outputs/results.csv", "file").ends_with(&["pipe.in", "a.in", "a.in"].map(String::from))
        );
        assert_eq!(sandbox.json("outputs/run.json")["completed"], false);
        sandbox.exits(1, "gridmatch report outputs").says("interrupted");
    }
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let sandbox = Sandbox::with(&[("a.in", MINES)]);
    let (child, pipe) = stuck_run(&sandbox, "trap '' HUP INT;", "pipe.in a.in -j2", "outputs/a.out");
    sandbox.ok(&format!("kill -HUP {0}; kill -INT {0}; sleep 0.1", child.id()));
    drop(pipe);
    assert_eq!(Ran::from(child.wait_with_output().unwrap()).says("50,002 cases").code, 0);
}

#[test]
fn blocked_output_does_not_keep_it_alive() {
    let sandbox = Sandbox::with(&[]);
    (0..400).for_each(|file| sandbox.write(format!("d/{file:0240}.in"), "?"));
    sandbox.write("d/z.in", MINES);
    // Nobody reads the pipe of its stderr, which the messages more than fill.
    let mut child = sandbox.command("exec gridmatch solve d").spawn().unwrap();
    sandbox.wait_for("outputs/z.out");
    sandbox.ok(&format!("kill {}", child.id()));
    assert_eq!(std::os::unix::process::ExitStatusExt::signal(&child.wait().unwrap()), Some(15));
    assert!(sandbox.table("outputs/results.csv").len() >= 400);
}

#[test]
fn an_interrupted_rerun_keeps_the_rows_of_unchanged_inputs() {
    let sandbox =
        Sandbox::with(&[("a.in", MINES), ("pipe.in", MINES), ("y.in", SKANDI), ("z.in", MINES), ("m.in", SKANDI)]);
    let arguments = "a.in pipe.in t.tar y.in z.in -j1";
    sandbox.ok(&format!("tar cf t.tar m.in; sleep 0.05; gridmatch solve {arguments}; rm outputs/a.out"));
    let before = sandbox.table("outputs/results.csv");
    sandbox.write("z.in", SKANDI);
    let (child, _pipe) = stuck_run(&sandbox, "", arguments, "outputs/a.out");
    signalled(&sandbox, child, "TERM");
    let mut after = sandbox.table("outputs/results.csv");
    assert_eq!(sandbox.json("outputs/run.json")["totals"]["cases"], after.len());
    after.retain(|row| row["file"] != "pipe.in");
    assert_eq!((after.len(), &after[2..]), (4, &before[4..6]));
}

#[test]
fn an_interrupted_rerun_keeps_a_table_of_the_first_release() {
    let sandbox = Sandbox::with(&[]);
    sandbox.ok("cp -R \"$CASES\"/release-0.1.0/. . && touch -t 202001010000 d/a.in d/s/b.in && sleep 0.05");
    sandbox.ok("touch -t 209901010000 d/c.in d/in1.txt");
    let (child, _pipe) = stuck_run(&sandbox, "", "pipe.in d -o o -j1", "o/run.json");
    signalled(&sandbox, child, "TERM");
    let files = sandbox.column("o/results.csv", "file");
    assert_eq!(Vec::from_iter(files.iter().filter(|file| *file != "pipe.in")), ["d/a.in", "d/a.in", "d/s/b.in"]);
}

#[test]
fn an_interrupted_repeat_keeps_its_finished_passes() {
    let sandbox = Sandbox::with(&[("d/a.in", MINES), ("d/b.in", SKANDI)]);
    for pause in 1.. {
        let child = sandbox.command("rm -rf o; exec gridmatch solve d -o o --repeat 10000").spawn().unwrap();
        std::thread::sleep(std::time::Duration::from_millis(300 * pause));
        sandbox.wait_for("o/b.out");
        signalled(&sandbox, child, "TERM");
        let samples = sandbox.table("o/samples.csv").len();
        assert!(samples.is_multiple_of(3) && samples < 30_000 && pause < 20);
        if samples > 0 {
            return assert_eq!(sandbox.table("o/results.csv").len(), 3);
        }
    }
}

#[test]
fn a_folder_in_use_is_refused_and_a_killed_run_is_resumed() {
    let sandbox = Sandbox::with(&[("a.in", MINES), ("z.in", MINES)]);
    sandbox.ok("gridmatch solve z.in");
    let (mut child, _pipe) = stuck_run(&sandbox, "", "a.in pipe.in z.in -j1", "outputs/a.out");
    for flags in ["", "--shard 1/2"] {
        sandbox.exits(2, &format!("gridmatch solve a.in {flags}")).says("outputs is in use by another run");
    }
    sandbox.ok("until test -s outputs/.gridmatch-index.2; do sleep 0.01; done");
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(!sandbox.path("outputs/pipe.out").exists() && !sandbox.path("outputs/results.csv").exists());
    sandbox.exits(1, "gridmatch report outputs").says("was killed");
    // Where files cannot be made without a name, a killed run leaves ones like this.
    sandbox.write("outputs/.gridmatch-part.AbC123", "half");
    sandbox.ok("rm pipe.in; cp a.in pipe.in; gridmatch solve a.in pipe.in z.in --resume").says("earlier run: 2 inputs");
    assert_eq!(sandbox.answers("outputs"), ["a.out", "pipe.out", "z.out"]);
    assert_eq!(sandbox.table("outputs/results.csv").len(), 6);
}

#[test]
#[cfg(target_os = "linux")]
fn a_board_that_cannot_fit_fails_alone() {
    let sandbox = Sandbox::with(&[("d/1.in", SKANDI), ("d/3.in", SKANDI)]);
    sandbox.ok("gridmatch gen skandi --size 5000x5000 --density 0.06 > d/2.in");
    sandbox.exits(1, "ulimit -d 50000; gridmatch solve d -j2").says("d/2.in: this 5000×5000 board may need");
    assert_eq!([sandbox.read("outputs/1.out"), sandbox.read("outputs/3.out")], [SKANDI_ANSWER; 2]);
}
