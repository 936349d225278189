//! Datasets that change between runs.

use crate::sandbox::Sandbox;
use crate::{MINES, MINES_ANSWER, SKANDI, SKANDI_ANSWER};

/// The inputs that `--resume` would solve with these flags.
fn to_solve(sandbox: &Sandbox, flags: &str) -> Vec<String> {
    let plan = sandbox.ok(&format!("gridmatch solve d -o o --resume --dry-run {flags}")).stdout;
    plan.lines().filter_map(|line| Some(line.strip_prefix("solve  d/")?.split(' ').next()?.into())).collect()
}

#[test]
fn only_what_is_new_changed_or_missing_is_solved() {
    let sandbox = Sandbox::with(&["d/1.in", "d/2.in", "d/3.in", "d/4.in", "d/5.in"].map(|name| (name, MINES)));
    sandbox.ok("gzip d/5.in; sleep 0.05; gridmatch solve d -o o; cp -p d/2.in old; touch d/1.in d/5.in.gz");
    let before = sandbox.table("o/results.csv");
    sandbox.write("d/2.in", MINES.replace("*..", ".*."));
    sandbox.write("d/6.in", SKANDI);
    sandbox.ok("touch -r old d/2.in; rm o/3.out; printf '2\\r\\n9\\r\\n' > o/4.out");
    assert_eq!(to_solve(&sandbox, ""), ["2.in", "3.in", "4.in", "6.in"]);
    let ran = sandbox.ok("gridmatch solve d -o o --resume").says("6 files, 11 cases");
    assert!(!ran.says("Kept from an earlier run: 2 inputs").stdout.contains("cases/s"));
    let after = sandbox.table("o/results.csv");
    assert_eq!((&after[..2], &after[8..10], after.len()), (&before[..2], &before[8..], 11));
    assert_eq!([sandbox.read("o/2.out"), sandbox.read("o/3.out")], ["3\n9\n", MINES_ANSWER]);
    assert!(to_solve(&sandbox, "-j1 --overwrite --prune").is_empty());
    sandbox.ok("gridmatch report o && gridmatch solve d -o o");
    assert_eq!(sandbox.json("o/run.json")["totals"]["kept"], 0);

    // Once a run has ended long enough after its answers, they are known by their stamps.
    sandbox.ok("sleep 0.05; gridmatch solve d -o o --resume; cp -p o/1.out old; printf '2\n8\n' > o/1.out; touch -r old o/1.out");
    sandbox.exits(1, "gridmatch solve d -o o --resume").says("wrong answer in o/1.out");
    sandbox.exits(1, "gridmatch solve d -o o --resume").says("wrong answer in o/1.out");
}

#[test]
fn a_flag_that_matters_has_everything_solved_again() {
    let sandbox = Sandbox::with(&[("d/1.in", MINES)]);
    sandbox.ok("gridmatch solve d -o o");
    for flags in ["--certify", "--clicks", "--no-timings", "--answer-ext ans", "--no-answers", "--in-place"] {
        assert_eq!(to_solve(&sandbox, flags), ["1.in"], "{flags}");
    }
    assert_eq!(to_solve(&sandbox, "--puzzle minesrev --cells '*:.'"), ["1.in"]);
    sandbox.ok("gridmatch solve d -o o --repeat 2");
    assert_eq!(to_solve(&sandbox, ""), ["1.in"]);
    for flags in ["", "--dry-run"] {
        let refused = format!("gridmatch solve d -o o --repeat 2 --resume {flags}");
        sandbox.exits(2, &refused).says("--resume could keep none");
    }
    sandbox.ok("gridmatch solve d -o o --clicks");
    assert!(to_solve(&sandbox, "--clicks").is_empty());
    sandbox.ok("rm o/1.clicks");
    assert_eq!(to_solve(&sandbox, "--clicks"), ["1.in"]);
}

#[test]
fn shards_resume_and_prune_their_own_shares() {
    let sandbox = Sandbox::with(&[]);
    let shards = |flags| format!("for k in 1 2 3; do gridmatch solve d -o o --shard $k/3 {flags} & done; wait");
    sandbox.ok(&format!("gridmatch gen skandi --size 4x4 --files 30 -o d; {}; rm d/1?.in", shards("")));
    sandbox.write("d/5.in", MINES);
    sandbox.ok(&shards("--resume --prune"));
    let total = |name| {
        (1..=3).map(|k| sandbox.json(&format!("o/run-{k}-of-3.json"))["totals"][name].as_u64().unwrap()).sum::<u64>()
    };
    assert_eq!(["kept", "removed", "files"].map(total), [19, 10, 20]);
    sandbox
        .ok("gridmatch report o && gridmatch verify d --answers o")
        .says("20 inputs: 20 right, 0 wrong, missing or unreadable\n");
    // A whole run knows the shards' answers for its own, and removes their tables.
    sandbox.write("d/5.in", SKANDI);
    sandbox.ok("gridmatch solve d -o o");
    assert_eq!(
        (sandbox.answers("o").iter().filter(|it| !it.starts_with('.')).count(), sandbox.read("o/5.out")),
        (20, SKANDI_ANSWER.into())
    );
}

#[test]
fn a_run_without_an_input_leaves_the_earlier_one_alone() {
    let sandbox = Sandbox::with(&[("d/a.in", MINES), ("e/README.md", "words")]);
    sandbox.ok("gridmatch solve d -o o --repeat 1; cp -r o before; tar czf t.tgz e; mv t.tgz e; tar cf a.tar d");
    for arguments in ["e/t.tgz", "e", "e --dry-run", "e --shard 1/2", "a.tar --exclude a.in --prune"] {
        sandbox.exits(2, &format!("gridmatch solve {arguments} -o o")).says("no inputs found");
        sandbox.ok("diff -r o before");
    }
    sandbox.ok("gridmatch solve e -o new; test ! -e new");
    sandbox.ok("gridmatch solve e a.tar -o new").says("1 file, 2 cases, 0 failures, 2 skipped");
}
