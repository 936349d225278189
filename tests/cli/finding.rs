use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;

use crate::sandbox::{BINARY, Ran, Sandbox};
use crate::{MINES, MINES_ANSWER, SKANDI, SKANDI_ANSWER};

fn messy() -> Sandbox {
    Sandbox::with(&[
        ("d/01", SKANDI),
        ("d/01.a", SKANDI_ANSWER),
        ("d/UP.IN", MINES),
        ("d/VERSION", "1\n"),
        ("d/README.md", "# Tests\n\nSome words.\n\nMore.\nAnd more.\nStill more.\n"),
        ("d/board.txt", "A title\n*..\n...\n"),
        ("d/counts.txt", "76\n110\n10\n"),
        ("d/grid.csv", "1,1\r\n1,0\r\n"),
        ("d/input/input0.txt", MINES),
        ("d/output/output0.txt", "1\n1\n"),
        ("d/skandi.in.1a", SKANDI),
        ("d/skandi.out.1a", SKANDI_ANSWER),
        ("d/.hidden.in", "x"),
        ("d/.git/x.in", "x"),
        ("d/__MACOSX/x.in", "x"),
    ])
}

#[test]
fn a_messy_folder_needs_no_flags() {
    let sandbox = messy();
    // The second walk also meets the first run's answers, its table and its record.
    for (skipped, answers) in [("6 skipped", "not solved: 3 answers"), ("8 skipped", "not solved: 9 answers")] {
        sandbox.ok("gridmatch solve d -o d/out").says("6 files").says(skipped).says(answers);
        assert_eq!(
            sandbox.answers("d/out"),
            ["01.out", "UP.OUT", "board.txt.out", "grid.csv.out", "output/output0.txt", "skandi.out.1a"]
        );
        sandbox.write("d/out/stray.in", MINES);
        sandbox.ok("gridmatch solve d --dry-run").says("solve  d/out/stray.in");
        sandbox.ok("rm d/out/stray.in");
    }
    sandbox.exits(1, "gridmatch solve d/README.md d/counts.txt -o named").says("d/counts.txt:");
    sandbox.write("d/typo.txt", "*.x..\n.....\n.....\n");
    sandbox.exits(1, "gridmatch solve d").says("d/typo.txt:1:3: 'x' is not a cell");
}

#[test]
fn a_dry_run_says_what_and_why_and_writes_nothing() {
    let sandbox = messy();
    let before = sandbox.files(".");
    let ran = sandbox.ok("gridmatch solve d --dry-run --answer-ext a --exclude '*.csv'");
    ran.says("solve  d/01 -> outputs/01.a (it starts like a puzzle)")
        .says("solve  d/UP.IN -> outputs/UP.A (its name says input)")
        .says("skip   d/01.a (its name says answer)")
        .says("skip   d/.git (hidden)")
        .says("skip   d/grid.csv (matches --exclude)")
        .says("skip   d/README.md (it does not start like a puzzle)");
    assert_eq!(sandbox.files("."), before);
}

#[test]
fn globs_choose_files_as_gitignore_does() {
    let sandbox = Sandbox::with(&[("d/1.in", MINES), ("d/a/1.in", MINES), ("d/a/2.in", MINES), ("d/a/b/1.in", MINES)]);
    for (index, (flags, answers)) in [
        ("--include 1.in", &["1.out", "a/1.out", "a/b/1.out"][..]),
        ("--include './a/*.in'", &["a/1.out", "a/2.out"]),
        ("--exclude /1.in --exclude d", &["a/1.out", "a/2.out", "a/b/1.out"]),
        ("--exclude '*.in' --exclude '!2.in'", &["a/2.out"]),
        ("--exclude a/ --exclude '!2.in' --exclude 1.in/", &["1.out"]),
        ("--include '**/b/**' --include 2.in", &["a/2.out", "a/b/1.out"]),
        ("--include '!1.in'", &["a/2.out"]),
        ("--exclude b", &["1.out", "a/1.out", "a/2.out"]),
        ("--include a --exclude '1*'", &["a/2.out"]),
    ]
    .into_iter()
    .enumerate()
    {
        sandbox.ok(&format!("gridmatch solve d -o {index} {flags}"));
        assert_eq!(sandbox.answers(&index.to_string()), answers);
    }
    sandbox.exits(2, "gridmatch solve d --include '['").says("glob");
}

#[test]
fn links_are_followed_and_broken_ones_are_rows() {
    let sandbox = Sandbox::with(&[("d/a.in", MINES), ("elsewhere/b.in", SKANDI)]);
    sandbox.ok(
        "ln -s a.in d/link.in; ln -s ../elsewhere d/more; ln -s . d/loop; ln -s nowhere d/gone.in; mkfifo d/pipe.in",
    );
    sandbox
        .exits(1, "gridmatch solve d")
        .says("d/gone.in: cannot be read: it is a link that leads nowhere")
        .says("d/loop: ");
    assert_eq!(sandbox.answers("outputs"), ["a.out", "link.out", "more/b.out"]);
    assert_eq!(sandbox.column("outputs/results.csv", "status"), ["ok", "ok", "error", "ok", "ok", "error", "ok"]);
    sandbox.ok("cat d/a.in > d/pipe.in & gridmatch solve d/pipe.in -o named");
    assert_eq!(sandbox.read("named/pipe.out"), MINES_ANSWER);
}

/// Permissions do not hold for root, so this runs as another user there, with a copy of the program in `./copy`.
fn as_a_user(sandbox: &Sandbox, script: &str) -> Ran {
    sandbox.ok(&format!("cp '{BINARY}' copy && chmod 777 ."));
    let mut command = sandbox.command(script);
    if sandbox.path("copy").metadata().unwrap().uid() == 0 {
        command.uid(65_534);
    }
    command.output().unwrap().into()
}

#[test]
fn an_unreadable_folder_is_a_row() {
    let sandbox = Sandbox::with(&[("d/a.in", MINES), ("d/locked/b.in", MINES)]);
    sandbox.ok("chmod 0 d/locked");
    assert_eq!(as_a_user(&sandbox, "./copy solve d").says("d/locked: cannot be read: Permission denied").code, 1);
    assert_eq!(sandbox.answers("outputs"), ["a.out"]);
    sandbox.ok("chmod 755 d/locked");
}

#[test]
fn inputs_that_may_not_be_read_fail_and_keep_their_answers() {
    let sandbox = Sandbox::with(&[("d/a.in", MINES), ("d/b.txt", MINES), ("d/c.in", MINES), ("e.in", MINES)]);
    sandbox.zip("d/z.zip", &[("f.in", MINES)]);
    sandbox.ok("tar cf d/t.tar e.in && gzip d/c.in && mv e.in d");
    assert_eq!(as_a_user(&sandbox, "./copy solve d").code, 0);
    let answers = sandbox.answers("outputs");
    assert_eq!(answers.len(), 6);
    sandbox.ok("chmod 0 d/a.in d/b.txt d/c.in.gz d/z.zip d/t.tar");
    for flags in ["", "--resume", "--prune"] {
        assert_eq!(as_a_user(&sandbox, &format!("./copy solve d {flags}")).says("5 failures").code, 1);
        assert_eq!(sandbox.answers("outputs"), answers, "{flags}");
    }
}

#[test]
fn a_member_that_is_named_beside_its_archive_is_solved_once() {
    let sandbox = Sandbox::with(&[("a.in", MINES), ("b.in", MINES)]);
    sandbox.zip("d/z.zip", &[("a.in", MINES), ("b.in", MINES)]);
    sandbox.ok("tar cf d/t.tar a.in b.in");
    for (index, whole) in ["d", "d/z.zip d/t.tar", "d d/z.zip"].iter().enumerate() {
        sandbox.ok(&format!("gridmatch solve {whole} d/z.zip/a.in d/t.tar/b.in -o {index}")).says("4 files, ");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn odd_names_work_and_stay_text() {
    let sandbox = Sandbox::with(&[
        ("=cmd.in", MINES),
        ("d/a b,\"c\".in", SKANDI),
        ("d/new\nline.in", SKANDI),
        ("d/\x1b[2J.in", "1 1\n\x1b\n"),
    ]);
    sandbox.write(OsStr::from_bytes(b"d/\xff.in"), SKANDI);
    for script in
        ["gridmatch solve =cmd.in d", "gridmatch solve d --dry-run; gridmatch report outputs; gridmatch verify d"]
    {
        let ran = sandbox.exits(1, script).says("d/\\u{1b}[2J.in");
        assert!(!ran.stdout.contains('\x1b') && !ran.stderr.contains('\x1b') && !ran.stdout.contains("new\nline"));
    }
    assert!(!sandbox.exits(2, "gridmatch solve \"--$(printf '\\033')[2J\"").stderr.contains('\x1b'));
    let files = ["./=cmd.in", "./=cmd.in", "d/\x1b[2J.in", "d/a b,\"c\".in", "d/new\nline.in", "d/\\xff.in"];
    assert_eq!(sandbox.column("outputs/results.csv", "file"), files);
    assert_eq!(sandbox.read(OsStr::from_bytes(b"outputs/d/\xff.out")), SKANDI_ANSWER);
}

#[test]
fn archives_are_read_as_folders() {
    let sandbox = Sandbox::with(&[("half1", "2\n1 3\n*..\n"), ("half2", "3 3\n...\n.*.\n...\n")]);
    let members = [
        ("t/10.in", MINES),
        ("t/2.in", SKANDI),
        ("t/2.out", SKANDI_ANSWER),
        ("t/l.in", "-> ../t/2.in"),
        ("__MACOSX/t/._2.in", "x"),
        ("w\\03", SKANDI),
    ];
    sandbox.zip("d/tests.zip", &members);
    sandbox.ok("(gzip < half1; gzip < half2) > d/x.in.gz; gridmatch solve d; gridmatch solve d/tests.zip -o alone");
    assert_eq!(
        sandbox.answers("outputs"),
        ["tests.zip/t/10.out", "tests.zip/t/2.out", "tests.zip/t/l.out", "tests.zip/w/03.out", "x.out"]
    );
    assert_eq!([sandbox.read("outputs/x.out"), sandbox.read("alone/t/l.out")], [MINES_ANSWER, SKANDI_ANSWER]);
    assert_eq!(sandbox.column("alone/results.csv", "file")[..2], ["d/tests.zip/t/2.in", "d/tests.zip/t/10.in"]);
    sandbox.ok("gridmatch show d/tests.zip/t/2.in").says("skandi 3×3");
    sandbox.exits(1, "gridmatch solve d/tests.zip --in-place").says("cannot be written into an archive");
    sandbox.exits(1, "echo damaged > d/tests.zip; gridmatch solve d");
    assert_eq!(sandbox.answers("outputs"), ["x.out"]);
}

#[test]
fn bad_archives_are_errors_and_write_nowhere_else() {
    let sandbox = Sandbox::with(&[("d/junk.zip", "no archive"), ("d/junk.in.gz", MINES), ("whole", MINES)]);
    sandbox.zip(
        "d/t.zip",
        &[("../../up.in", MINES), ("fine.in", MINES), ("/absolute.in", MINES), ("a\\..\\..\\..\\b.in", MINES)],
    );
    sandbox.zip("d/flipped.zip", &[("a.txt", "words"), ("b.in", "1 4\n****\n")]);
    let flipped = std::fs::read(sandbox.path("d/flipped.zip")).unwrap();
    let at = flipped.windows(4).position(|bytes| bytes == b"****").unwrap();
    sandbox.write("d/flipped.zip", [&flipped[..at], b".", &flipped[at + 1..]].concat());
    sandbox.ok("gzip < whole | head -c 30 > d/cut.in.gz");
    let before = sandbox.files(".").len();
    let ran = sandbox.exits(1, "gridmatch solve d").says("7 failures").says("its name leads out of the archive");
    ran.says("b.in: cannot be read: the archive is damaged")
        .says("cut.in.gz: cannot be read: it is no whole gzip file");
    assert_eq!((sandbox.answers("outputs"), sandbox.files(".").len()), (vec!["t.zip/fine.out".into()], before + 3));
}

#[test]
fn roots_stay_apart_and_shared_names_are_errors() {
    let sandbox = Sandbox::with(&[
        ("a/t/1.in", MINES),
        ("b/t/1.in", SKANDI),
        ("c/01", SKANDI),
        ("c/01.in", MINES),
        ("c/2.in", MINES),
    ]);
    sandbox.ok("gridmatch solve a/t b/../b/t a/t/1.in a/t").says("2 files");
    assert_eq!(sandbox.answers("outputs"), ["a/t/1.out", "b/t/1.out"]);
    sandbox.exits(1, "gridmatch solve c -o shared").says("the answers of c/01 and c/01.in would both be shared/01.out");
    assert_eq!(sandbox.answers("shared"), ["2.out"]);
}

#[test]
fn answers_can_go_beside_their_inputs() {
    let sandbox = Sandbox::with(&[("d/x.in", MINES), ("d/input/input0.txt", MINES)]);
    sandbox.ok("gridmatch solve d/input --in-place && gridmatch solve d/x.in --in-place --answer-ext ans");
    assert_eq!(sandbox.files("d"), ["input/input0.txt", "output/output0.txt", "x.ans", "x.in"]);
    assert_eq!(sandbox.files("outputs"), ["results.csv", "run.json"]);
    sandbox.ok("gridmatch verify d && gridmatch verify d/input d/x.in && gridmatch verify d/*");
    sandbox.ok(
        "rm d/output/*; cd d/input && gridmatch solve . --in-place -o ../../outputs && gridmatch verify input0.txt",
    );
    assert_eq!(sandbox.read("d/output/output0.txt"), MINES_ANSWER);
}

#[test]
fn every_naming_scheme_is_written_and_judged() {
    // Read as a board, this answer would be a Skandi one.
    let (board, answer) = ("2\n1 10\n**********\n1 11\n***********\n", "10\n11\n");
    for (input, written, others) in [
        ("in1.txt", "out1.txt", &["ans1.txt", "in1.txt.out"][..]),
        ("in/a.txt", "out/a.txt", &[]),
        ("in/input1.txt", "out/output1.txt", &["in/output1.txt"]),
        ("input0.txt", "output0.txt", &["answer0.txt", "output0.ans"]),
        ("ts1_input.txt", "ts1_output.txt", &[]),
        ("I.1", "O.1", &[]),
        ("A.INP", "A.OUT", &["a.ans"]),
        ("001.dat", "001.ans", &["001.out"]),
        ("1.txt", "1.out", &["1.txt.out"]),
        ("1.in", "1.out", &["1.ok", "1.res", "1.diff", "1.sol"]),
        ("01", "01.out", &["01.a"]),
    ] {
        let sandbox = Sandbox::with(&[(&format!("t/{input}"), board)]);
        sandbox.ok("gridmatch solve t --in-place && gridmatch solve t -o o && gridmatch verify t --answers o");
        assert_eq!([sandbox.read(format!("t/{written}")), sandbox.read(format!("o/{written}"))], [answer; 2]);
        others.iter().for_each(|other| sandbox.write(format!("t/{other}"), answer));
        sandbox.ok("gridmatch solve t -o o").says("1 file, 2 cases");
        sandbox.ok(&format!("gridmatch verify t/{input} && gridmatch verify t")).says("1 input: 1 right");
        for other in others.iter().chain([&written]) {
            sandbox.write(format!("t/{other}"), "10\n99\n");
            sandbox.exits(1, "gridmatch verify t").says(&format!("wrong answer in t/{other}"));
        }
    }
}

#[test]
fn a_file_with_an_answer_is_an_input_whatever_it_holds() {
    let files = [
        ("t/01", SKANDI),
        ("t/02", ""),
        ("t/03", "words"),
        ("t/03.a", "1\n"),
        ("t/in/x.txt", "?"),
        ("t/out/x.txt", "1\n"),
    ];
    let sandbox =
        Sandbox::with(&[&files[..], &[("t/a", "a program"), ("t/a.in", SKANDI), ("t/a.out", SKANDI_ANSWER)]].concat());
    sandbox.exits(1, "gridmatch validate t").says("5 inputs: 2 valid, 3 invalid; 1 other file skipped");
    sandbox.exits(1, "gridmatch solve t/in").says("t/in/x.txt:1:1");
}

#[test]
fn a_board_under_a_loose_answer_name_is_an_input_unless_it_has_one() {
    let boards = [("t/board.a", "11111\n10000\n10100\n"), ("t/case.sol", MINES), ("t/x.in", MINES)];
    let answers = [("t/x.sol", MINES), ("t/gone.a", "10\n11\n"), ("t/lost.sol", SKANDI_ANSWER), ("t/y.out", SKANDI)];
    let sandbox = Sandbox::with(&[&boards[..], &answers].concat());
    sandbox.ok("tar cf t.tar -C t .");
    for (index, path) in ["t", "t.tar"].into_iter().enumerate() {
        sandbox.ok(&format!("gridmatch solve {path} -o {index}")).says("3 files").says("not solved: 4 answers");
        assert_eq!(sandbox.answers(&index.to_string()), ["board.a.out", "case.sol.out", "x.out"]);
        sandbox.ok(&format!("gridmatch verify {path} --answers {index}")).says("3 right");
    }
    sandbox.ok("gridmatch solve t --answer-ext a -o chosen").says("2 files");
    sandbox.ok("rm t/x.sol; gridmatch solve t --in-place && gridmatch verify t").says("3 right");
    sandbox.write("t/typo.a", "2 3\n111\n1x0\n");
    sandbox.exits(1, "gridmatch solve t").says("t/typo.a:3:2");
}

#[test]
fn links_keep_their_names_and_cannot_make_a_walk_explode() {
    let sandbox = Sandbox::with(&[("store/blob", SKANDI), ("w/.keep", "")]);
    sandbox.ok("mkdir t; ln -s ../store/blob t/1.in; ln -s ../store/blob t/2.in; cd w; gridmatch solve ../t/*.in");
    assert_eq!(sandbox.answers("w/outputs"), ["1.out", "2.out"]);
    sandbox.ok("for i in $(seq 12); do mkdir -p s/$i; cp store/blob s/$i/x.in; for j in $(seq 12); do [ $i = $j ] || ln -s ../$j s/$i/to$j; done; done");
    sandbox.ok("gridmatch solve s --no-answers").says("144 files");
}

#[test]
fn answers_are_found_inside_a_wrapper_and_strays_are_named() {
    let sandbox =
        Sandbox::with(&[("t/1.in", SKANDI), ("t/s/2.in", MINES), ("in/7.txt", MINES), ("theirs/7.txt", MINES_ANSWER)]);
    sandbox.zip(
        "a.zip",
        &[("README", "words"), ("v1/t/1.out", SKANDI_ANSWER), ("v1/t/s/2.ans", MINES_ANSWER), ("v1/t/3.out", "1\n")],
    );
    sandbox.ok("gridmatch verify t --answers a.zip").says("a.zip/v1/t/3.out: this answer has no input").says("2 right");
    sandbox.ok("gridmatch verify in --answers theirs");
    sandbox.exits(2, "gridmatch verify t --answers nowhere").says("does not exist");
}

#[test]
fn a_list_names_the_inputs() {
    let sandbox = Sandbox::with(&[
        ("d/a b.in", MINES),
        ("d/c", SKANDI),
        ("d/e.in", MINES),
        ("list", "\u{feff}d/a b.in\r\n\r\nd/c\r\n"),
    ]);
    sandbox.ok("gridmatch solve --files-from list && gridmatch verify --files-from list --answers outputs");
    assert_eq!(sandbox.answers("outputs"), ["a b.out", "c.out"]);
    sandbox.ok("find d -name '*.in' -print0 | gridmatch validate --files-from -").says("2 inputs");
    sandbox.exits(1, "echo gone.in | gridmatch solve d/c --files-from -").says("gone.in: cannot be read");
    sandbox.exits(2, "gridmatch solve --files-from - < /dev/null").says("the list of files is empty");
}

#[test]
fn validate_knows_subtask_folders_and_duplicates() {
    let wide = "2 11\n11111111111\n10000000000\n";
    let sandbox = Sandbox::with(&[
        ("s/subtask1/a.in", SKANDI),
        ("s/subtask1/m.in", MINES),
        ("s/subtask3/b.in", SKANDI),
        ("s/subtask3/c.in", wide),
    ]);
    sandbox.ok("gridmatch validate s").says("s/subtask3/b.in: a duplicate of s/subtask1/a.in");
    sandbox.exits(1, "mv s/subtask3 s/Subtask2; gridmatch validate s").says("s/Subtask2/c.in:");
    sandbox.exits(1, "cd s/Subtask2; gridmatch validate c.in");
}

#[test]
fn code_and_notes_are_no_boards_but_cut_off_tests_are_errors() {
    let sandbox = Sandbox::with(&[
        ("d/1.in", SKANDI),
        ("d/sol.cpp", "/*****\n * me\n *****/\nint main(){}"),
        ("d/stub.py", "def f():\n    ...\n"),
        ("d/stub.py.diff", "-a\n+b\n"),
        ("d/make", "#!/bin/sh\n2 2\n11\n10\n"),
        ("d/plan.txt", "Notes\n\n***\n"),
        ("d/README.md", "A sample\n```\n2 2\n11\n10\n```\n"),
        ("d/input_format.txt", "The size, then the rows."),
    ]);
    sandbox.ok("gridmatch solve d").says("1 file, 1 case");
    [("d/2.txt", "1\n3 3\n"), ("d/03", "3 3\n"), ("d/07", "\0\0\0")]
        .iter()
        .for_each(|(name, text)| sandbox.write(name, text));
    sandbox.exits(1, "gridmatch validate d").says("1 valid, 3 invalid");
    sandbox.exits(1, "echo '{\"board\":\"*\"}' | gridmatch solve -").says("--jsonl");
    assert!(!sandbox.exits(1, "printf '2 2\\n11\\n1x\\n' | gridmatch solve -").stderr.contains("--cells"));
}

#[test]
fn a_walk_fails_what_the_reader_could_start_on_and_skips_the_rest() {
    let damaged = [
        "Round 2\n=====\n110\n100\n",
        "Board A,*..\n...\n",
        "My set\n2 5\nrow: ..*..\n.....\n",
        "1,,,1\n,1,1,\n1,,,1,1\n",
        "2,2\n1,1\n1,0\n1,1\n",
        "3 3\n111\n1000\n100\n",
        "2 3\n.F*\n?_+\n",
        "My set\nXOOXOO\nOOXOOO\n",
        "11111\n1000\n10000\n1000\n10100\n",
        "111111\n11000\n101000\n",
        "2 7\n1111111 oops\n1000100\n",
        "2 5\nrow: 11111\n11100\n",
    ];
    let others =
        ["1.10.0\n", "a,b,c\n1,4,4\n0,0,0\n1,8,7\n", "YES\nNO\nNO\n", "4 3\n1 0\n2 3\n0 3\n", "9\n10\n11\n12\n13\n"];
    let sandbox = Sandbox::with(&[]);
    damaged.iter().enumerate().for_each(|(index, text)| sandbox.write(format!("d/board{index}"), text));
    others.iter().enumerate().for_each(|(index, text)| sandbox.write(format!("d/other{index}"), text));
    assert!(!sandbox.exits(1, "gridmatch solve d").says("12 failures, 5 skipped").stderr.contains("d/other"));
}
