//! `package`. `scripts/judge-interop` gives the packages to real judges.

use std::fs::File;
use std::io::Cursor;
use std::process::{Command, Stdio};

use gridmatch::format::Words;
use gridmatch::puzzle::{self, Judge, Puzzle, Verdict};
use gridmatch::puzzles::minesrev::Minesrev;
use gridmatch::puzzles::skandi::Skandi;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::sandbox::Sandbox;
use crate::solutions::with_scripts;
use crate::{MINES, SKANDI, SKANDI_ANSWER, SKANDI_OTHER};

const COMPILE: &str = "g++ -std=c++11 -Wall -Wextra -Werror";

#[test]
fn the_same_flags_give_the_same_bytes() {
    let sandbox = with_scripts(&[]);
    for judge in ["kattis", "kattis-legacy", "dmoj", "polygon"] {
        let package = format!("gridmatch package skandi --judge {judge} --tests t");
        sandbox.ok(&format!("{package} -o a/{judge} && {package} -o a/{judge}.zip")).says("2 samples, 3 tests");
        sandbox.ok(&format!("{package} -o b/{judge} && {package} -o b/{judge}.zip"));
        sandbox.ok(&format!("diff -r a/{judge} b/{judge} && cmp a/{judge}.zip b/{judge}.zip"));
        let zip = zip::ZipArchive::new(File::open(sandbox.path(format!("a/{judge}.zip"))).unwrap()).unwrap();
        assert_eq!(zip.len(), sandbox.files(&format!("a/{judge}")).len() - 1, "only a folder has a ledger");
    }
    sandbox.ok("gridmatch verify a/kattis/data a/kattis-legacy/data a/dmoj/tests.zip a/polygon/tests").says("18 right");
    sandbox.ok("for s in 1 2; do gridmatch package minesrev --judge kattis --seed $s -o $s; done; ! cmp 1/problem.yaml 2/problem.yaml");
}

#[test]
fn tests_are_proved_valid_and_in_their_subtasks() {
    let sandbox = Sandbox::with(&[
        ("t/1 $(x).in", "2 11\n11111111111\n10000000000\n"),
        ("t/2.in", SKANDI),
        ("t/2.out", "a wrong answer is not copied"),
        ("t/sample/x.in", "2 2\n11\n10\n"),
    ]);
    let package = "gridmatch package skandi --judge kattis-legacy --tests t --time-limit 2.5 --memory-limit 64";
    sandbox.ok(&format!("{package} -o p")).says("subtask 2 has no test");
    let inputs = sandbox.files("p/data").into_iter().filter(|name| name.ends_with(".in")).collect::<Vec<_>>();
    assert_eq!(inputs, ["sample/1-x.in", "secret/subtask1/1.in", "secret/subtask3/2-x.in"]);
    assert_eq!(sandbox.read("p/data/secret/subtask1/1.ans"), SKANDI_ANSWER);
    assert_eq!(sandbox.read("p/domjudge-problem.ini"), "timelimit=2.5\n");
    sandbox.ok("grep -q 'memory: 64' p/problem.yaml && grep -q 'points=60' p/data/secret/subtask3/testdata.yaml");
    sandbox.ok(&format!("{package} --pass-fail -o q && grep -qx 'validation: custom' q/problem.yaml && ! grep -ri points q/data q/problem_statement"));

    sandbox.exits(2, "gridmatch package minesrev --judge dmoj --tests t -o bad");
    sandbox
        .exits(2, &format!("mkdir t/subtask2; mv t/1* t/subtask2; {package} -o bad"))
        .says("subtask 2 allows 10 columns");
    sandbox.exits(2, &format!("rm -r t/subtask2; echo >> t/2.in; {package} -o bad")).says("t/2.in:5:1: a blank line");
    assert!(!sandbox.path("bad").exists());
}

#[test]
fn a_rerun_replaces_only_its_own_files_and_leaves_no_old_test() {
    let sandbox = with_scripts(&[]);
    let package = "gridmatch package skandi --judge kattis --tests t";
    sandbox.ok(&format!(
        "{package} -o p && echo mine > p/notes && rm t/subtask1/a.in && {package} -o p && {package} -o fresh"
    ));
    assert_eq!(sandbox.read("p/notes"), "mine\n");
    sandbox.ok("diff -r p/data fresh/data");
    assert_eq!(sandbox.ok("find p -name '.*'").stdout, "", "the Kattis tools refuse hidden files");
    for (file, output) in [("p/problem.yaml", "p"), ("p.zip", "p.zip")] {
        sandbox.exits(2, &format!("echo mine > {file}; {package} -o {output}")).says(file);
        assert_eq!(sandbox.read(file), "mine\n");
        sandbox.ok(&format!("{package} -o {output} --overwrite && ! grep -qx mine {file}"));
    }
}

#[test]
fn cms_gets_100_points_and_a_checker_that_runs() {
    let sandbox = with_scripts(&[]);
    sandbox.ok("gridmatch package skandi --judge cms --tests t -o p");
    assert_eq!(sandbox.read("p/gen/GEN"), "#ST: 0\n1-sample\n2-sample\n#ST: 16\n1-a\n#ST: 29\n2-b\n#ST: 55\n3-c\n");
    sandbox.ok("grep -qx 'n_input: 5' p/task.yaml && grep -qa '55 points' p/statement/statement.pdf");
    for output in [SKANDI_OTHER, "2\n", "3\n", ""] {
        sandbox.write("out", output);
        let [theirs, ours] = ["p/check/checker", "gridmatch check --protocol cms"]
            .map(|checker| sandbox.ok(&format!("{checker} p/input/input2.txt p/output/output2.txt out batch")));
        assert_eq!((theirs.stdout, theirs.stderr), (ours.stdout, ours.stderr));
    }
}

/// Damages a text in up to three places.
fn damaged(text: &str, random: &mut ChaCha8Rng) -> Vec<u8> {
    const PIECES: &[&str] = &[
        " ",
        "\n",
        "\r\n",
        "\t",
        "\x0b",
        "\x0c",
        "\0",
        "\u{feff}",
        "\u{a0}",
        "0",
        "1",
        "2",
        "3",
        "+",
        "-",
        ".",
        "*",
        "#",
        "DESNO",
        "DOLJE",
        "desno",
        "1 1\n.\n",
        "2 1 DESNO\n",
        "0 0\n",
        "4294967298",
        "999999999999999999",
        "18446744073709551618",
    ];
    let (mut text, mut below) = (text.as_bytes().to_vec(), |end: usize| random.next_u32() as usize % end);
    for _ in 0..[0, 1, 1, 1, 1, 1, 2, 3][below(8)] {
        let start = [0, text.len(), below(text.len() + 1)][below(12).min(2)];
        let piece = PIECES[below(PIECES.len())].as_bytes();
        let other = |byte: &u8| b"01.*"[(b"10*.".iter().position(|it| it == byte)).unwrap_or(below(4))];
        let (len, piece) = match (text.get(start).map(other), below(8)) {
            (Some(cell), 0..3) => (1, vec![cell]),
            (_, 3) => (1, Vec::new()),
            (_, 4) => (below(12), Vec::new()),
            _ => (below(2), piece.to_vec()),
        };
        text.splice(start..text.len().min(start + len), piece);
    }
    text
}

fn exit_code(sandbox: &Sandbox, program: &str, arguments: &[&str], stdin: &[u8]) -> i32 {
    let _ = std::fs::remove_file(sandbox.path("stdin"));
    sandbox.write("stdin", stdin);
    let mut command = Command::new(sandbox.path(program));
    command.args(arguments).current_dir(sandbox.path("")).stdin(File::open(sandbox.path("stdin")).unwrap());
    command.stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap().code().unwrap()
}

/// Holds a package's checker to `check` on damaged answers, and returns how often each exit code came.
fn compare_checkers(puzzle: &'static dyn Puzzle, judge: &str, checker: &str, input: &str, rounds: usize) -> [usize; 8] {
    let sandbox = Sandbox::with(&[("t/in", input)]);
    sandbox.ok(&format!("gridmatch package {} --judge {judge} --tests t/in -o p", puzzle.name()));
    let answer = sandbox.ok(&format!("{COMPILE} -o checker p/{checker} && gridmatch solve - < t/in | tee ans")).stdout;
    let (mut random, mut counts) = (ChaCha8Rng::seed_from_u64(1), [0; 8]);
    for _ in 0..rounds {
        let output = damaged(&answer, &mut random);
        let mut ours = Judge::new(Words::new(Cursor::new(output.clone()), false));
        gridmatch::batch::check(input.as_bytes(), &[puzzle], &mut [&mut ours]).unwrap();
        let code = match ours.finish() {
            Ok(()) => 0,
            Err(why) if why.only_the_list && judge == "dmoj" => 7,
            Err(why) => 1 + usize::from(why.verdict == Verdict::Malformed),
        };
        let theirs = exit_code(&sandbox, "checker", &["t/in", "/dev/stdin", "ans"], &output);
        assert_eq!(theirs, code as i32, "{}", output.escape_ascii());
        counts[code] += 1;
    }
    for arguments in [["t/in", "ans", "t/in"], ["ans", "ans", "ans"], ["t/in", "ans", "absent"]] {
        assert_eq!(exit_code(&sandbox, "checker", &arguments, b""), 3);
    }
    counts
}

const CROSSWORD: &str = "4 5\n11111\n10010\n10000\n11001\n";

#[test]
fn the_cpp_checker_agrees_with_check() {
    for (counts, codes) in [
        (compare_checkers(&Skandi, "polygon", "check.cpp", CROSSWORD, 700), [0, 1, 2]),
        (compare_checkers(&Skandi, "dmoj", "checker.cpp", CROSSWORD, 300), [0, 2, 7]),
        (compare_checkers(&Minesrev, "polygon", "check.cpp", MINES, 300), [0, 1, 2]),
    ] {
        assert!(codes.iter().all(|&code| counts[code] > 10), "{counts:?}");
    }
}

#[test]
fn the_cpp_checker_speaks_to_kattis_as_check_does() {
    let sandbox = Sandbox::with(&[("1.in", SKANDI), ("ans", SKANDI_ANSWER)]);
    sandbox.ok("gridmatch package skandi --judge kattis-legacy --tests 1.in -o p");
    sandbox.ok(&format!("{COMPILE} -o checker p/output_validators/checker/checker.cpp"));
    for output in [SKANDI_OTHER, &SKANDI_OTHER.to_lowercase(), "2\n", "3\n"] {
        sandbox.write("out", output);
        for flags in ["", "case_sensitive", "points=5"] {
            let [theirs, ours] = ["./checker", "gridmatch check --protocol kattis"].map(|checker| {
                sandbox
                    .ok(&format!("mkdir f; {checker} 1.in ans f {flags} < out; echo $?; ls f; cat f/s*; rm -r f"))
                    .stdout
            });
            assert_eq!(theirs, ours);
        }
    }
}

#[test]
fn the_cpp_validator_agrees_with_validate() {
    let board = |rows: usize, cols: usize, first: &str, rest: &str| {
        format!(
            "{rows} {cols}\n{}\n{}",
            first.repeat(cols),
            format!("{first}{}\n", rest.repeat(cols - 1)).repeat(rows - 1)
        )
    };
    let sizes = [(2, 2), (4, 5), (5, 5), (2, 10), (2, 11), (1, 3), (3, 1), (500, 2), (501, 2), (2, 500), (2, 501)];
    let crosswords = sizes.map(|(rows, cols)| board(rows, cols, "1", "0"));
    let shapes = [(1, 1, 1), (2, 3, 4), (50, 1, 1), (51, 1, 1), (1, 50, 2), (1, 51, 2), (1, 2, 50), (1, 2, 51)];
    let games = shapes.map(|(cases, rows, cols)| format!("{cases}\n{}", board(rows, cols, "*", ".").repeat(cases)));
    for (puzzle, inputs, subtasks) in [(&Skandi as &dyn Puzzle, &crosswords[..], 4), (&Minesrev, &games, 1)] {
        let sandbox = Sandbox::with(&[("1.in", &inputs[0])]);
        sandbox.ok(&format!("gridmatch package {} --judge polygon --tests 1.in -o p", puzzle.name()));
        sandbox.ok(&format!("{COMPILE} -o validator p/validator.cpp"));
        let (mut random, mut valid) = (ChaCha8Rng::seed_from_u64(1), 0);
        for (round, input) in inputs.iter().cycle().take(600).enumerate() {
            let (input, subtask) = (damaged(input, &mut random), round % subtasks);
            let is_valid = puzzle::validate(&input[..], &[puzzle], (subtask > 0).then_some(subtask)).is_ok();
            let code =
                exit_code(&sandbox, "validator", &["--testset", "tests", "--group", &subtask.to_string()], &input);
            assert_eq!(code, if is_valid { 0 } else { 3 }, "subtask {subtask}: {}", input.escape_ascii());
            valid += usize::from(is_valid);
        }
        assert!((50..550).contains(&valid), "{valid}");
    }
}
