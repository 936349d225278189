//! `--prune` removes an answer only if its input is known to be gone.

use crate::MINES;
use crate::sandbox::Sandbox;

const ALL: [&str; 5] = ["a.out", "b.out", "s/t/c.out", "z.zip/1.out", "z.zip/2.out"];

/// The dataset `d`, solved into `o`.
fn solved() -> Sandbox {
    let sandbox = Sandbox::with(&["d/a.in", "d/b.in", "d/s/t/c.in"].map(|name| (name, MINES)));
    sandbox.zip("d/z.zip", &[("1.in", MINES), ("2.in", MINES)]);
    sandbox.ok("mkdir -p x/y; gridmatch solve d -o o");
    sandbox
}

/// Whether the file system says when a folder was made, which is how one is known after a move.
fn knows_folders(sandbox: &Sandbox) -> bool {
    sandbox.path(".").metadata().unwrap().created().is_ok()
}

#[test]
fn answers_whose_input_is_gone_are_counted_named_and_pruned() {
    let sandbox = solved();
    sandbox.write("e/other.in", MINES);
    sandbox.ok("gridmatch solve e -o o && rm d/b.in");
    sandbox.zip("d/z.zip", &[("1.in", MINES)]);
    sandbox.ok("gridmatch solve d -o o --exclude a.in").says("Left over: 2 answers whose input is gone; see --prune");
    sandbox.ok("gridmatch verify d --answers o").says("o/b.out: this answer has no input");
    sandbox.ok("cd x/y; gridmatch solve ../../d/ -o ../../o --exclude a.in --prune").says("Removed: 2 files");
    assert_eq!(sandbox.answers("o"), ["a.out", "other.out", "s/t/c.out", "z.zip/1.out"]);
}

#[test]
fn no_move_or_copy_loses_the_answer_of_an_input_that_exists() {
    let moves = [
        ("mv o x/y", "d", "x/y/o"),
        ("cp -r o x/y", "d", "x/y/o"),
        ("mv o x; mkdir x/d; touch x/d/notes", "d", "x/o"),
        ("mv d e", "e", "o"),
        ("cp -r d x/e; rm -r d", "x/e", "o"),
        ("mv d x/e; mv o x/y", "x/e", "x/y/o"),
    ];
    for (moved, inputs, output) in moves {
        let sandbox = solved();
        sandbox.ok(&format!("{moved}; mkdir few; cp {inputs}/a.in few"));
        for subset in
            ["/a.in", " --include a.in", " --include a.in --answer-ext ans", " --no-answers", " --shard 1/2", ""]
        {
            sandbox.ok(&format!("gridmatch solve few -o {output} --prune"));
            sandbox.ok(&format!("gridmatch solve {inputs}{subset} -o {output} --prune"));
            let answers = sandbox.answers(output);
            assert!(ALL.iter().all(|name| answers.contains(&name.to_string())), "{moved}; {subset}: {answers:?}");
        }
    }
}

#[test]
fn a_missing_dataset_is_not_taken_for_a_missing_subfolder() {
    let sandbox = solved();
    sandbox.ok("mv o x; cp d/a.in x/new.in; gridmatch solve x -o x/o --prune").says("Not pruned: 5 answers");
    sandbox.ok("gridmatch solve x -o x/o --prune --dry-run").says("leave  x/o/b.out (its input was not found");
}

#[test]
fn an_answer_that_another_input_has_taken_over_stays() {
    let sandbox = solved();
    sandbox.ok("cp -r d e; gridmatch solve e -o o --shard 1/1; rm d/b.in; gridmatch solve d -o o --prune");
    assert_eq!(sandbox.read("o/b.out"), crate::MINES_ANSWER);
}

#[test]
fn pruning_goes_on_after_a_move_or_a_copy() {
    for (moved, inputs, output, needs_identity) in [
        ("mv d o x/y", "x/y/d", "x/y/o", false),
        ("cp -r d o x", "x/d", "x/o", false),
        ("mv o x/y", "d", "x/y/o", true),
        ("cp -r o x", "d", "x/o", true),
        ("mv d x/e", "x/e", "o", true),
    ] {
        let sandbox = solved();
        if knows_folders(&sandbox) || !needs_identity {
            sandbox.ok(&format!("{moved}; rm {inputs}/b.in; gridmatch solve {inputs} -o {output} --resume --prune"));
            assert_eq!(sandbox.answers(output), [&ALL[..1], &ALL[2..]].concat(), "{moved}");
        }
    }
}

#[test]
fn a_resumed_run_learns_where_its_kept_inputs_now_are() {
    let sandbox = solved();
    sandbox.ok("mv o x; gridmatch solve d -o x/o --resume --prune").says("Kept from an earlier run: 5 inputs");
    sandbox.zip("d/z.zip", &[("1.in", MINES)]);
    sandbox.ok("gridmatch solve d -o x/o --resume --prune").says("Removed: 1 file");
    assert_eq!(sandbox.answers("x/o"), ALL[..4]);
}

#[test]
fn a_disk_that_is_not_mounted_keeps_its_answers() {
    let sandbox = Sandbox::with(&["d/a.in", "d/mount/b.in", "disk/s/c.in", "disk/e.in"].map(|name| (name, MINES)));
    sandbox.ok("ln -s ../disk/s ../disk/e.in d; mkdir bare");
    sandbox.ok("gridmatch solve d -o o; mv disk d/mount bare; mkdir d/mount");
    sandbox.exits(1, "gridmatch solve d -o o --prune").says("leads nowhere").says("Not pruned: 2 answers");
    sandbox.ok("mv bare/disk bare/mount .; touch -t 200101010000 bare; rmdir d/mount; mv bare d/mount");
    sandbox.ok("gridmatch solve d -o o --prune").says("Not pruned: 1 answer");
    assert_eq!(sandbox.answers("o"), ["a.out", "e.out", "mount/b.out", "s/c.out"]);
}

#[test]
fn an_archive_that_is_read_in_another_way_has_lost_no_member() {
    let sandbox = Sandbox::with(&[]);
    sandbox.zip("z.zip", &[("1.in", MINES), ("2.in", MINES), ("1.dat", MINES)]);
    sandbox.ok("gridmatch solve z.zip -o o; ln -s z.zip link.zip");
    for arguments in ["link.zip --no-answers", "z.zip/1.in", "z.zip --include 1.in", "z.zip --answer-ext dat"] {
        assert!(!sandbox.ok(&format!("gridmatch solve {arguments} -o o --prune")).stdout.contains("Removed"));
    }
    sandbox.zip("z.zip", &[("1.in", MINES), ("1.dat", MINES)]);
    sandbox.ok("gridmatch solve z.zip -o o --prune; test ! -e o/2.out");
}

#[test]
fn folders_that_pruning_has_emptied_go_too() {
    let sandbox = solved();
    sandbox.ok("mkdir o/mine; sleep 0.05; rm d/s/t/c.in d/z.zip; gridmatch solve d -o o --prune --dry-run; ls o/s/t");
    sandbox.ok("gridmatch solve d -o o --prune").says("Removed: 3 files");
    assert_eq!(sandbox.ok("ls o").stdout, "a.out\nb.out\nmine\nresults.csv\nrun.json\n");

    let sandbox = solved();
    sandbox.ok("rm -r d/s; for k in 1 2; do gridmatch solve d -o o --prune --shard $k/2; done; test ! -e o/s");
    sandbox.ok("gridmatch gen skandi --size 3,4,5 -o g && gridmatch gen skandi --size 3,4 -o g --prune");
    assert_eq!(sandbox.ok("ls g").stdout, "3x3-0.2\n4x4-0.2\n");
}
