//! The one rule for files: only what gridmatch wrote, and nobody has changed, is replaced or removed.

use std::os::unix::fs::MetadataExt;

use crate::sandbox::Sandbox;
use crate::{MINES, MINES_ANSWER, SKANDI, SKANDI_ANSWER, SKANDI_OTHER};

#[test]
fn its_own_answers_follow_their_inputs_wherever_the_folder_goes() {
    for (place, answers) in [("-o p/o", "q/o"), ("--in-place", "q/d")] {
        let sandbox =
            Sandbox::with(&[("p/d/a.in", MINES), ("p/d/b.in", SKANDI), ("p/d/c.in", MINES), ("p/d/e", MINES)]);
        sandbox.ok(&format!(
            "gridmatch gen minesrev --size 3x3 --cases 9000 > p/d/long.in; gridmatch solve p/d {place}; cp -r p q"
        ));
        let identity = || {
            sandbox.path(format!("{answers}/a.out")).metadata().map(|it| (it.ino(), it.modified().unwrap())).unwrap()
        };
        let (before, place) = (identity(), place.replace("p/", "q/"));
        sandbox.write("q/d/b.in", MINES);
        sandbox.write("q/d/c.in", "1\n1 2\n*\n");
        sandbox.ok("sed -i '$s/.*/***/' q/d/long.in");
        sandbox.exits(1, &format!("gridmatch solve q/d {place}")).says("Removed: 1 file");
        assert_eq!((identity(), sandbox.read(format!("{answers}/b.out"))), (before, MINES_ANSWER.into()));
        assert!(!sandbox.path(format!("{answers}/c.out")).exists());
        sandbox.ok(&format!("gridmatch solve - < q/d/long.in | cmp - {answers}/long.out"));
        sandbox.exits(1, &format!("echo words > q/d/e; gridmatch solve q/d {place}; test -e {answers}/e.out"));
    }
}

#[test]
fn a_wider_or_narrower_run_knows_the_earlier_ones_answers() {
    let sandbox = Sandbox::with(&[("d/s/a.in", MINES)]);
    for (paths, board, answer) in
        [("d/s", SKANDI, SKANDI_ANSWER), ("d", MINES, MINES_ANSWER), ("d/s/a.in", SKANDI, SKANDI_ANSWER)]
    {
        sandbox.write("d/s/a.in", board);
        sandbox.ok(&format!("gridmatch solve {paths} --in-place"));
        assert_eq!(sandbox.read("d/s/a.out"), answer);
    }
}

#[test]
fn answers_under_other_names_go_only_when_they_are_stale() {
    let sandbox = Sandbox::with(&[
        ("inputs/a.in", "1 4\n*...\n"),
        ("inputs/b.in", MINES),
        ("inputs/b", "words"),
        ("inputs/c.in", MINES),
    ]);
    sandbox.ok("gridmatch solve --answer-ext ans && gridmatch solve --clicks");
    sandbox.write("inputs/a.in", "1 4\n...*\n");
    sandbox.ok("cp inputs/a.in inputs/c.in; gridmatch solve --exclude b.in").says("Removed: 3 files");
    assert_eq!(sandbox.answers("outputs"), ["a.ans", "a.out", "b.ans", "b.clicks", "b.out", "c.out"]);
    // A dangling link would have the same answer as a real input, and must not remove it.
    sandbox.exits(1, "ln -s nowhere inputs/c.in.gz; gridmatch solve -j1");
    assert!(sandbox.path("outputs/c.out").exists());
}

#[test]
fn files_that_it_never_wrote_or_that_were_edited_stay() {
    let sandbox =
        Sandbox::with(&[("d/a.in", MINES), ("d/b.in", SKANDI), ("d/s/c.in", MINES), ("jury/c.out", MINES_ANSWER)]);
    sandbox.ok("mkdir o; ln -s ../jury o/s; gridmatch solve d -o o");
    let theirs = [
        ("o/a.sol", "x"),
        ("o/a.clicks", "x"),
        ("o/notes.out", "x"),
        ("o/b.out", SKANDI_OTHER),
        ("jury/c.out", MINES_ANSWER),
    ];
    sandbox.write_all(&theirs);
    sandbox.ok("gridmatch solve d -o o --prune");
    sandbox.exits(1, "for it in d/*.in d/s/c.in; do echo '?' > $it; done; gridmatch solve d -o o --prune");
    sandbox.exits(1, "rm d/b.in d/s/c.in; gridmatch solve d -o o --prune");
    sandbox.holds(&theirs);
}

#[test]
fn someone_elses_right_answer_stays_and_a_wrong_one_needs_overwrite() {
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
        sandbox.holds(&answers);
        sandbox.exits(1, &format!("gridmatch solve d {place} --overwrite")).says("1 failure");
        sandbox.holds(&answers[..3]);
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
fn overwriting_keeps_the_permissions_and_makes_the_file_its_own() {
    let sandbox = Sandbox::with(&[("d/a.in", MINES), ("d/a.out", "7\n")]);
    sandbox.ok("chmod 640 d/a.out; gridmatch solve d --in-place --overwrite");
    sandbox.write("d/a.in", SKANDI);
    sandbox.ok("gridmatch solve d --in-place; ls -l d/a.out").says("-rw-r-----");
    assert_eq!(sandbox.read("d/a.out"), SKANDI_ANSWER);
}

#[test]
fn a_lost_or_damaged_ledger_only_makes_it_careful() {
    for damage in [
        "rm o/.gridmatch-*",
        "sed -i 's/a.in/z.in/' o/.gridmatch-ledger",
        "for it in o/.gridmatch-*; do echo junk > $it; done",
    ] {
        let sandbox = Sandbox::with(&[("d/a.in", MINES), ("d/b.in", MINES)]);
        sandbox.ok(&format!("gridmatch solve d -o o; {damage}; gridmatch solve d -o o --resume --prune"));
        sandbox.write("d/a.in", SKANDI);
        sandbox.exits(1, "gridmatch solve d -o o").says("--overwrite");
        sandbox.ok("rm d/a.in; gridmatch solve d -o o --prune");
        assert_eq!(sandbox.read("o/a.out"), MINES_ANSWER);
    }
}

#[test]
fn an_edited_table_stays_until_overwrite() {
    let sandbox = Sandbox::with(&[("a.in", MINES)]);
    sandbox.ok("gridmatch solve a.in; rm outputs/run.json; gridmatch solve a.in; echo my note >> outputs/results.csv");
    sandbox.exits(2, "gridmatch solve a.in").says("results.csv is not as gridmatch left it");
    assert!(sandbox.read("outputs/results.csv").ends_with("my note\n"));
    sandbox.ok("gridmatch solve a.in --overwrite --resume");
    assert_eq!(sandbox.table("outputs/results.csv").len(), 2);
}

#[test]
fn a_dry_run_lists_the_changes_that_the_run_then_makes() {
    let inputs = ["d/same.in", "d/edited.in", "d/broken.in", "d/gone.in", "e/other.in"].map(|name| (name, MINES));
    let sandbox = Sandbox::with(&inputs);
    sandbox.ok("gridmatch solve e -o o && gridmatch solve d -o o --repeat 1 && rm d/gone.in && echo '?' > d/broken.in");
    ["d/edited.in", "d/other.in"].iter().for_each(|name| sandbox.write(name, SKANDI));
    sandbox.exits(1, "cp -r o before; gridmatch solve d -o o --dry-run").says("leave  o/gone.out (its input is gone");
    let plan = sandbox.exits(1, "gridmatch solve d -o o --prune --dry-run").stdout;
    let changes: Vec<_> =
        plan.lines().filter(|line| line.starts_with("re")).map(|line| line.split(" (").next().unwrap()).collect();
    let expected = [
        "remove o/samples.csv",
        "remove o/broken.out",
        "replace o/edited.out",
        "replace o/other.out",
        "remove o/gone.out",
    ];
    assert_eq!(changes, expected);
    sandbox.ok("diff -r o before");
    sandbox
        .exits(1, "gridmatch solve d -o o --prune")
        .says("Removed: 3 files")
        .says("Replaced: 1 answer of another input");
    assert_eq!(sandbox.answers("o"), ["edited.out", "other.out", "same.out"]);
}

#[test]
fn gen_follows_the_same_rule() {
    let sandbox = Sandbox::with(&[]);
    sandbox.ok("gridmatch gen skandi --size 3x3 --files 5 -o g; echo mine | tee g/2.in > g/5.in");
    sandbox.exits(1, "gridmatch gen skandi --size 5x5 --files 3 -o g").says("g/2.in").says("1 file (g/4.in); --prune");
    assert!(sandbox.read("g/1.in").starts_with("5 5") && sandbox.read("g/2.in") == "mine\n");
    sandbox.ok("gridmatch gen skandi --size 5x5 --files 3 -o g --overwrite --prune").says("1 earlier file removed");
    assert_eq!(sandbox.files("g"), ["1.in", "2.in", "3.in", "5.in"]);
    sandbox.exits(2, "gridmatch gen skandi -o - || gridmatch solve g/1.in -o -").says("must name a folder");
}

#[test]
fn a_folder_of_the_first_release_is_taken_over() {
    let sandbox = Sandbox::with(&[]);
    sandbox.ok("cp -R \"$CASES\"/release-0.1.0/. . && gridmatch report o");
    let theirs = [
        ("o/notes.out", "1\n"),
        ("o/a.ans", MINES_ANSWER),
        ("o/c.out", "mine\n"),
        ("g/7.in", SKANDI),
        ("g/hand/8.in", SKANDI),
    ];
    sandbox.write_all(&theirs);
    sandbox.write_all(&[("d/a.in", SKANDI), ("d/in1.txt", SKANDI), ("d/s/b.in", MINES)]);
    sandbox.ok("rm d/c.in; gridmatch solve d -o o --dry-run").says("replace o/s/b.out").says("remove o/a.clicks");
    sandbox.ok("gridmatch solve d -o o --prune && gridmatch gen skandi --size 4x4 --files 2 -o g --prune");
    assert_eq!(sandbox.answers("o"), ["a.ans", "a.out", "c.out", "notes.out", "out1.txt", "s/b.out"]);
    assert_eq!([sandbox.read("o/a.out"), sandbox.read("o/s/b.out")], [SKANDI_ANSWER, MINES_ANSWER]);
    assert!(sandbox.read("g/2.in").starts_with("4 4"));
    sandbox.holds(&theirs);
}

#[test]
fn an_input_is_never_overwritten() {
    let sandbox = Sandbox::with(&[("d/x.in", MINES), ("d/x.txt", SKANDI), ("e/y.in", MINES), ("r/results.in", MINES)]);
    sandbox.exits(1, "gridmatch solve d --in-place --overwrite --answer-ext txt").says("inputs are never overwritten");
    sandbox.exits(2, "gridmatch solve d --in-place --overwrite --answer-ext in");
    sandbox.exits(1, "gridmatch solve r --answer-ext csv").says("keeps for itself");
    // The same holds through a link, and for an input that fails.
    sandbox.ok("gridmatch solve e -o own && cp d/x.txt own/y.out && ln -s ../own/y.out e/z.in");
    sandbox.exits(1, "gridmatch solve e -o own --overwrite").says("inputs are never overwritten");
    sandbox.exits(1, "echo '?' > e/y.in; gridmatch solve e -o own");
    assert_eq!([sandbox.read("d/x.txt"), sandbox.read("own/y.out")], [SKANDI; 2]);
}

#[test]
fn pages_and_pictures_replace_only_their_own_kind() {
    let theirs = [
        ("p.json", "{\n  \"source\": \"mine\"\n}"),
        ("p.html", "<!doctype html>\n<p>gridmatch"),
        ("p.svg", "<svg ></svg>"),
    ];
    let sandbox = Sandbox::with(&[&theirs[..], &[("a.in", MINES)]].concat());
    sandbox.ok("gridmatch solve a.in");
    for (command, own) in [
        ("report --json", "r.json"),
        ("report --html", "r.html"),
        ("report --markdown", "r.md"),
        ("show a.in --svg", "r.svg"),
    ] {
        sandbox.ok(&format!("gridmatch {command} {own} && gridmatch {command} {own}"));
        for other in [
            "p.json",
            "p.html",
            "p.svg",
            "a.in",
            "outputs/run.json",
            if own == "r.json" { "outputs/results.csv" } else { "r.json" },
        ] {
            sandbox.exits(2, &format!("gridmatch {command} {other}")).says("holds something else");
        }
    }
    sandbox.holds(&theirs);
    // Markdown opens with the verdict, which changes from run to run.
    sandbox.ok("gridmatch report --baseline outputs --markdown r.md");
    assert!(sandbox.read("r.md").starts_with("## PASS"));
    sandbox.exits(2, "(echo '## Mine'; cat r.md) > p.md; gridmatch report --markdown p.md");
    sandbox.exits(1, "gridmatch solve p.svg -o bad; gridmatch report bad --baseline outputs --markdown r.md");
    sandbox.ok("grep '^## FAIL' r.md && gridmatch report --markdown r.md");
}

/// The filter is that of a virtual machine's shared folder: no hard links, and no flags for a rename.
#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn a_file_system_without_hard_links_works() {
    const NO_LINKS: &str = r#"
        #include <errno.h>
        #include <linux/filter.h>
        #include <linux/seccomp.h>
        #include <sys/prctl.h>
        #include <sys/syscall.h>
        #include <unistd.h>
        #define REFUSE(call, error) BPF_JUMP(BPF_JMP | BPF_JEQ, call, 0, 1), BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | error)
        int main(int count, char **words) {
          struct sock_filter steps[] = {BPF_STMT(BPF_LD | BPF_ABS, 0), REFUSE(SYS_link, EPERM), REFUSE(SYS_linkat, EPERM),
                                        REFUSE(SYS_renameat2, EINVAL), BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW)};
          struct sock_fprog filter = {8, steps};
          return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || prctl(PR_SET_SECCOMP, 2, &filter) || execvp(words[1], words + 1);
        }"#;
    let sandbox = Sandbox::with(&[("no-links.c", NO_LINKS), ("a.in", MINES)]);
    sandbox.ok("cc -o no-links no-links.c && ! ./no-links ln a.in b.in && ./no-links gridmatch solve a.in");
    sandbox.write("a.in", SKANDI);
    sandbox.ok("./no-links gridmatch solve a.in");
    assert_eq!(
        (sandbox.answers("outputs"), sandbox.read("outputs/a.out")),
        (vec!["a.out".into()], SKANDI_ANSWER.into())
    );
}

#[test]
fn no_room_is_an_error_and_never_a_short_file() {
    let sandbox = Sandbox::with(&[]);
    sandbox.ok(
        "gridmatch gen skandi --size 200x200 > answer.in; gridmatch gen minesrev --size 2x2 --cases 3000 > rows.in",
    );
    sandbox.exits(2, "ulimit -f 32; gridmatch solve answer.in -o a").says("cannot write a/answer.out");
    assert_eq!(sandbox.files("a"), ["results.csv", "run.json"]);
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

#[test]
fn stale_answers_go_whichever_level_or_copy_of_the_dataset_is_named() {
    for (first, second) in [("d", "d/s"), ("d/s", "d")] {
        let sandbox = Sandbox::with(&["d/s/1.in", "d/s/2.in", "d/s/3.in"].map(|name| (name, MINES)));
        sandbox.ok(&format!("gridmatch solve {first} --in-place --clicks; rm d/s/2.in; echo '?' > d/s/3.in"));
        sandbox.write("d/s/1.in", SKANDI);
        sandbox.exits(1, &format!("gridmatch solve {second} --in-place --prune")).says("Removed: 5 files");
        assert_eq!(sandbox.files("d/s"), ["1.in", "1.out", "3.in"]);
    }
    let sandbox = Sandbox::with(&[("d/1.in", MINES), ("d/2.in", MINES), ("e/1.in", SKANDI), ("e/2.in", MINES)]);
    sandbox.ok("gridmatch solve d -o o --clicks && gridmatch solve e -o o");
    assert_eq!(sandbox.answers("o"), ["1.out", "2.clicks", "2.out"]);
}

#[test]
fn a_file_that_was_solved_before_is_never_skipped_in_silence() {
    let sandbox = Sandbox::with(&[("d/1.in", MINES), ("d/r.jsonl", "{\"g\":[\"*..\"]}\n")]);
    sandbox.exits(1, "gridmatch solve d --field g; gridmatch solve d").says("d/r.jsonl: it was solved before");
}

#[test]
fn a_first_release_run_from_another_folder_loses_no_answer() {
    let sandbox = Sandbox::with(&[("w/.keep", "")]);
    sandbox.ok("cp -R \"$CASES\"/release-0.1.0/. . && printf '2\\n2 1 my note\\n3 1 DESNO\\n' > o/s/b.out");
    sandbox.ok("cd w && gridmatch solve ../d/a.in -o ../o --prune && test -f ../o/c.out");
    sandbox.exits(1, "gridmatch solve d -o o").says("wrong answer in o/s/b.out");
}
