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
        ("d/README.md", "# Tests\n\nSome words.\n\nMore.\nAnd more.\nStill more.\n2 2\n11\n10\n"),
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
    for skipped in ["9 skipped", "10 skipped"] {
        sandbox.ok("gridmatch solve d -o d/out").says("6 files").says(skipped);
        assert_eq!(
            sandbox.answers("d/out"),
            ["01.out", "UP.OUT", "board.txt.out", "grid.csv.out", "output/output0.txt", "skandi.out.1a"]
        );
        sandbox.write("d/out/stray.in", "x");
        sandbox.ok("gridmatch solve d --dry-run").says("skip   d/out (gridmatch's own output folder)");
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
        ("--include './d/a/*.in'", &["a/1.out", "a/2.out"]),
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

#[test]
fn an_unreadable_folder_is_a_row() {
    let sandbox = Sandbox::with(&[("d/a.in", MINES), ("d/locked/b.in", MINES)]);
    sandbox.ok(&format!("cp '{BINARY}' copy && chmod 777 . && chmod 0 d/locked"));
    let mut command = sandbox.command("./copy solve d");
    // Permissions do not hold for root.
    if sandbox.path("d").metadata().unwrap().uid() == 0 {
        command.uid(65_534);
    }
    assert_eq!(Ran::from(command.output().unwrap()).says("d/locked: cannot be read: Permission denied").code, 1);
    assert_eq!(sandbox.answers("outputs"), ["a.out"]);
    sandbox.ok("chmod 755 d/locked");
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
    assert_eq!((sandbox.answers("outputs"), sandbox.files(".").len()), (vec!["t.zip/fine.out".into()], before + 4));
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
    assert_eq!(sandbox.files("outputs"), [".gridmatch-outputs", "results.csv", "run.json"]);
    sandbox.ok("gridmatch verify d && gridmatch verify d/input d/x.in && gridmatch verify d/*");
    sandbox.ok(
        "rm d/output/*; cd d/input && gridmatch solve . --in-place -o ../../outputs && gridmatch verify input0.txt",
    );
    assert_eq!(sandbox.read("d/output/output0.txt"), MINES_ANSWER);
    sandbox.ok("tar czf d/all.tar.gz d/x.in && gridmatch solve d --dry-run").says("skip   d/all.tar.gz");
}
