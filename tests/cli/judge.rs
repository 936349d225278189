//! `check`, `verify`, `validate` and `gen`.

use sha2::{Digest, Sha256};

use crate::sandbox::Sandbox;
use crate::{MINES, MINES_ANSWER, SKANDI, SKANDI_ANSWER, SKANDI_OTHER};

fn judge() -> Sandbox {
    Sandbox::with(&[
        ("in", SKANDI),
        ("ans", SKANDI_ANSWER),
        ("right", SKANDI_OTHER),
        ("half", "2\n2 1 DESNO\n1 2 DOLJE\n"),
        ("wrong", "3\n"),
        ("junk", "\0\u{80}NaN"),
        ("mines", MINES),
        ("feedback/.keep", ""),
    ])
}

#[test]
fn the_checker_names_each_fault() {
    let sandbox = judge();
    for (output, code, with_partial, message) in [
        ("  2\r\n\r\n3 1   DESNO\r\n2 1 DESNO", 0, 0, "ok "),
        ("2\n2 1 DESNO\n1 2 DOLJE\n", 1, 7, "wrong answer cell (3, 3) stays empty"),
        ("2\n2 1 DESNO\n2 1 DESNO\n", 1, 7, "cell (3, 2) stays empty"),
        ("2\n2 1 DESNO\n1 1 DOLJE\n", 1, 7, "line 3, column 5: (1, 1) has no DOLJE question: no empty cell follows it"),
        ("2\n2 2 DESNO\n", 1, 7, "that cell is empty"),
        ("2\n3 1 DOLJE\n", 1, 7, "no empty cell follows it"),
        ("2\n0 4 DESNO\n", 1, 7, "outside the board"),
        ("2\n", 2, 7, "wrong output format line 2, column 1: expected a row, but the answer ends"),
        ("2\n2 1 desno\n3 1 desno\n", 2, 7, "expected DESNO or DOLJE, but found \"desno\""),
        ("2\n2 1 DESNO\n3 1 DESNO\n1 2 DOLJE\n", 2, 7, "expected the end of the answer"),
        ("1\n2 1 DESNO\n", 1, 1, "the count is 1, but the optimum is 2"),
        ("", 2, 2, "expected a count"),
        ("+2", 2, 2, "expected a count"),
        ("18446744073709551618", 2, 2, "expected a count"),
    ] {
        sandbox.write("out", output);
        sandbox.exits(code, "gridmatch check in out").says(message);
        sandbox.exits(with_partial, "gridmatch check --testset tests --group 1 in out ans --partial");
    }
    for (output, code) in [("2 9", 0), ("2\n8\n", 1), ("2\n", 2), ("2\n9\n9\n", 2)] {
        sandbox.write("out", output);
        sandbox.exits(code, "gridmatch check mines out --partial");
    }
}

#[test]
fn each_protocol_has_its_own_order_codes_and_streams() {
    let sandbox = judge();
    for (output, testlib, score, word) in [
        ("right", 0, "1", "success"),
        ("half", 7, "0.5", "partial"),
        ("wrong", 1, "0", "wrong"),
        ("junk", 2, "0", "wrong"),
    ] {
        let ran = sandbox.exits(testlib, &format!("gridmatch check --partial in {output} ans"));
        assert!(ran.stdout.is_empty() && (testlib == 7) == ran.stderr.starts_with("points 0.5 "));
        let ran = sandbox.exits(testlib, &format!("gridmatch check --protocol dmoj --partial in {output} ans"));
        assert_eq!(testlib == 7, ran.stderr.starts_with("partial 1/2\n"));
        let ran = sandbox.ok(&format!("gridmatch check --protocol cms in ans {output}"));
        assert_eq!([ran.stdout, ran.stderr], [format!("{score}\n"), format!("translate:{word}\n")]);
        let ran = sandbox.ok(&format!("gridmatch check --protocol coci in ans {output}"));
        assert!(
            ran.stdout.starts_with(&format!("{score}\n")) && ran.stdout.lines().count() == 2 && ran.stderr.is_empty()
        );
        sandbox.exits(
            if testlib == 0 { 42 } else { 43 },
            &format!("gridmatch check --protocol kattis in ans feedback < {output}"),
        );
        assert_eq!(sandbox.files("feedback"), [".keep", "judgemessage.txt"]);
    }
    sandbox.exits(42, "gridmatch check --protocol kattis --partial in ans feedback/ < half");
    assert_eq!(sandbox.read("feedback/score.txt"), "0.5\n");
    for (flags, output, score) in
        [("--partial", "right", "1\n"), ("points=18", "right", "18\n"), ("points=5", "half", "2.5\n")]
    {
        sandbox.exits(42, &format!("gridmatch check --protocol kattis in ans feedback {flags} < {output}"));
        assert_eq!(sandbox.read("feedback/score.txt"), score);
    }
    sandbox.exits(43, "rm feedback/score.txt; gridmatch check --protocol kattis --partial in ans feedback < wrong");
    assert_eq!(sandbox.files("feedback"), [".keep", "judgemessage.txt"]);
    assert_eq!(sandbox.ok("gridmatch check --protocol cms in ans half batch").stdout, "0.5\n");
    assert_eq!(sandbox.exits(1, "gridmatch check --protocol dmoj in half").stdout, "cell (3, 3) stays empty\n");
    sandbox.exits(42, "tr A-Z a-z < ans | gridmatch check --protocol kattis in ans feedback");
    sandbox.exits(43, "tr A-Z a-z < ans | gridmatch check --protocol kattis in ans feedback case_sensitive");
    sandbox.exits(1, "gridmatch check in half ans report");
    assert_eq!(sandbox.read("report"), "cell (3, 3) stays empty\n");
    sandbox.exits(2, "echo '<b>' > markup; gridmatch check in markup ans report -appes");
    assert!(
        sandbox.read("report").contains("<result outcome = \"presentation-error\">")
            && !sandbox.read("report").contains("<b>")
    );
}

#[test]
fn the_judges_own_faults_are_never_the_contestants() {
    let sandbox = judge();
    for arguments in [
        "in right half",
        "in wrong wrong",
        "junk right",
        "absent right",
        "in right absent",
        "in",
        "",
        "--frobnicate in right",
        "--puzzle skandi mines right",
        "in right ans in",
        "--protocol cms in half right",
        "--protocol coci in ans",
        "--protocol cms in ans right two words",
        "--protocol dmoj junk right",
        "--protocol kattis in ans feedback points=NaN < right",
        "--protocol kattis in wrong feedback < right",
        "--protocol kattis in ans absent < right",
    ] {
        assert_eq!(sandbox.exits(3, &format!("gridmatch check {arguments}")).stdout, "");
    }
}

#[test]
fn a_report_replaces_only_an_empty_file_or_a_report() {
    let sandbox = judge();
    for other in [
        SKANDI,
        SKANDI_ANSWER,
        "3\n",
        "my notes\n",
        "line 1, column 2: a note\nand more\n",
        "<?xml version=\"1.0\"?><a/>",
    ] {
        sandbox.write("report", other);
        sandbox.write("feedback/judgemessage.txt", other);
        let ran = sandbox.exits(3, "gridmatch check in right ans report");
        assert!(ran.stderr.starts_with("FAIL cannot write the report report: it holds something else"));
        sandbox.exits(3, "ln -sf report link; gridmatch check in right ans link -appes");
        sandbox.exits(3, "gridmatch check --protocol kattis in ans feedback < right");
        assert_eq!([sandbox.read("report"), sandbox.read("feedback/judgemessage.txt")], [other, other]);
    }
    sandbox.exits(3, ": > empty; gridmatch check in empty ans ./empty");
    sandbox.write("two", [SKANDI, SKANDI].concat());
    sandbox.ok(": > report; cat ans ans > two.ans; cat half ans > two.out; mkdir folder");
    // Each kind of report is replaced by the next.
    for (code, arguments) in [
        (0, "in right ans report"),
        (7, "--partial in half ans report"),
        (1, "in half ans report"),
        (1, "two two.out two.ans report"),
        (1, "in wrong ans report"),
        (2, "in absent ans report"),
        (3, "junk right ans report"),
        (3, "absent right ans report"),
        (3, "in folder ans report"),
        (3, "in right wrong report"),
        (2, "in junk ans report -appes"),
        (0, "in right ans report"),
    ] {
        let before = sandbox.read("report");
        sandbox.exits(code, &format!("gridmatch check {arguments}"));
        assert_ne!(sandbox.read("report"), before, "{arguments}");
    }
}

#[test]
fn no_output_makes_the_checker_use_much_memory() {
    let sandbox = judge();
    for source in ["cat /dev/zero", "yes 2", "tr '\\0' 7 < /dev/zero", "yes '' | head -c 40000000"] {
        sandbox.exits(
            43,
            &format!("{source} | (ulimit -d 16384; exec gridmatch check --protocol kattis in ans feedback)"),
        );
    }
}

#[test]
fn verify_pairs_under_every_scheme_and_judges_by_meaning() {
    let pairs = [
        ("x.in", "x.out"),
        ("k.in", "k.ans"),
        ("U.IN", "U.OUT"),
        ("m.IN", "m.out"),
        ("skandi.in.1a", "skandi.out.1a"),
        ("input/input0.txt", "output/output0.txt"),
        ("01", "01.a"),
        ("b.txt", "b.out"),
    ];
    let files: Vec<_> = pairs.iter().flat_map(|&(input, answer)| [(input, SKANDI), (answer, SKANDI_OTHER)]).collect();
    let sandbox = Sandbox::with(&[]);
    files.iter().for_each(|(name, content)| sandbox.write(format!("d/{name}"), content));
    sandbox.zip("d/t.zip", &files);
    let before = sandbox.ok("gzip d/x.in d/x.out; ls -lR .").stdout;
    sandbox.ok("gridmatch verify d").says("16 inputs: 16 right, 0 wrong");
    assert_eq!(sandbox.ok("ls -lR .").stdout, before);

    let ran = sandbox.exits(1, "rm d/01.a; sed 3d d/k.ans > d/k.out; gridmatch verify d").says("14 right");
    ran.says("d/01: missing answer").says("d/k.in: wrong answer in d/k.out: line 3");
}

#[test]
fn verify_grades_another_solvers_outputs() {
    let sandbox = Sandbox::with(&[
        ("d/a/1.in", MINES),
        ("d/a/1.out", "wrong"),
        ("d/2.in", SKANDI),
        ("theirs/a/1.out", MINES_ANSWER),
    ]);
    sandbox.exits(1, "gridmatch verify d --answers theirs").says("d/2.in: missing answer").says("1 right");
    sandbox.zip("theirs.zip", &[("a/1.ans", MINES_ANSWER), ("2.out", SKANDI_OTHER)]);
    sandbox.ok("gridmatch verify d --answers theirs.zip && gridmatch solve d && gridmatch verify d --answers outputs");
    sandbox.exits(2, "gridmatch verify d --answers absent");
}

#[test]
fn validate_takes_only_the_exact_format() {
    let sandbox = Sandbox::with(&[]);
    let wide = format!("1\n1 51\n{}\n", ".".repeat(51));
    let many = format!("51\n{}", "1 1\n.\n".repeat(51));
    for (input, message) in [
        ("2 2\r\n11\r\n10\r\n", "1:4: the line ends with a carriage return"),
        ("\u{feff}2 2\n11\n10\n", "1:1: the file has a byte order mark"),
        ("2 2\n11\n10", "3:3: the last line has no newline"),
        ("02 2\n11\n10\n", "1:1: a number has a leading zero"),
        ("+2 2\n11\n10\n", "1:1: expected a size"),
        ("2  2\n11\n10\n", "1:3: a stray space"),
        ("2 2\n11 \n10\n", "2:3: a stray space"),
        ("2 2\n11\n10\n\n", "4:1: a blank line"),
        ("2 2\n11\n10\n0 0\n", "4:1: there is text after the last board"),
        ("1\n2 2\n11\n10\n", "1:1: the judge's format has the line \"2 2\" here"),
        ("2 2\n..\n..\n", "1:1: the judge's format has the line \"1\" here"),
        ("2 3\n101\n100\n", "2:2: cell (1, 2) is empty"),
        ("2 2\n11\n11\n", "2:1: the board must have at least one 0"),
        ("1 2\n10\n", "1:1: 1 row, but the judge allows 2 to 500"),
        (&wide, "2:3: 51 columns, but the judge allows 1 to 50"),
        (&many, "102:1: the judge allows 50 cases"),
    ] {
        sandbox.write("bad.in", input);
        sandbox
            .exits(3, "gridmatch validate --protocol testlib --testset tests --group 0 < bad.in")
            .says(&format!("<stdin>:{message}"));
        sandbox.exits(43, "gridmatch validate --protocol kattis < bad.in");
        sandbox.exits(1, "gridmatch validate bad.in").says(&format!("bad.in:{message}"));
    }
    sandbox.exits(42, "gridmatch gen minesrev | gridmatch validate --protocol kattis");
    sandbox.exits(43, "gridmatch gen minesrev | gridmatch validate --protocol kattis --puzzle skandi");
    sandbox
        .exits(1, "gridmatch gen skandi --size 5x11 | gridmatch validate --subtask 2")
        .says("2:11: subtask 2 allows 10 columns");
    sandbox.exits(1, "gridmatch gen skandi --size 5x6 | gridmatch validate --subtask 1").says("subtask 1 allows nine");
    sandbox.exits(2, "gridmatch validate --subtask 4").says("choose 1 to 3");
}

#[test]
fn the_suites_are_valid_by_subtask() {
    let sandbox = Sandbox::with(&[]);
    for seed in 1..4 {
        sandbox.ok(&format!(
            "gridmatch gen minesrev --suite --seed {seed} -o m && gridmatch validate m --puzzle minesrev"
        ));
        sandbox.ok(&format!("gridmatch gen skandi --suite --seed {seed} -o s"));
        (1..=3)
            .for_each(|subtask| _ = sandbox.ok(&format!("gridmatch validate s/subtask{subtask} --subtask {subtask}")));
    }
}

#[test]
fn a_seed_gives_the_same_bytes_everywhere() {
    let sandbox = Sandbox::with(&[]);
    let hashes = [
        "gridmatch gen minesrev --size 16x30 --density 0.21 --cases 3000 --seed 7 -j8",
        "gridmatch gen minesrev --family triangles --size 200x130 --mirror --seed 18446744073709551615",
        "gridmatch gen skandi --family knight --size 90x90 --files 3 -o f -q && cat f/*.in",
        "gridmatch gen minesrev --suite -o m -q && cat m/*.in",
        "gridmatch gen skandi --suite -o s -q && cat s/*/*.in",
    ]
    .map(|script| {
        Sha256::digest(sandbox.ok(script).stdout)[..8].iter().map(|byte| format!("{byte:02x}")).collect::<String>()
    });
    assert_eq!(
        hashes,
        ["e15c5b13f097586b", "ff0fae02fa16bc3f", "fcd9d0a3b0a99d1e", "62382e54e2c5fd81", "f6db6aa9bb9657da"]
    );
}

#[test]
fn gen_makes_what_was_asked_for_and_keeps_other_files() {
    let sandbox = Sandbox::with(&[("mine/1.in", "precious")]);
    assert_eq!(
        sandbox.ok("gridmatch gen skandi --family stairs --size 3x5 --density 0").stdout,
        "3 5\n11111\n10100\n11001\n"
    );
    assert_eq!(
        sandbox.ok("gridmatch gen minesrev --family honeycomb --size 1x9 --density 0 --mirror").stdout,
        "1\n1 9\n.*....*..\n"
    );
    for (density, mines) in [("0", 0..1), ("0.001", 880..1120), ("0.3", 298_000..302_000), ("1", 1_000_000..1_000_001)]
    {
        let found =
            sandbox.ok(&format!("gridmatch gen minesrev --size 1000 --density {density}")).stdout.matches('*').count();
        assert!(mines.contains(&found), "{found} at {density}");
    }
    sandbox.exits(1, "gridmatch gen skandi --files 2 -o mine").says("--overwrite");
    assert_eq!(sandbox.read("mine/1.in"), "precious");
    sandbox.ok("gridmatch gen skandi --files 2 -o mine --overwrite && ! cmp -s mine/1.in mine/2.in && gridmatch gen skandi | cmp - mine/1.in");
    sandbox.exits(2, "gridmatch gen skandi --family triangles").says("choose from random, stairs");
}
