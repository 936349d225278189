use crate::sandbox::{PROJECT, Sandbox};
use crate::{MINES, MINES_ANSWER, SKANDI, SKANDI_ANSWER};

#[test]
fn a_tree_is_mirrored_with_a_row_for_each_case() {
    let sandbox = Sandbox::with(&[("inputs/a/10.in", SKANDI), ("inputs/a/2.in", MINES)]);
    let ran = sandbox.ok("gridmatch solve --no-timings").says("2 files, 3 cases, 0 failures").says("are in outputs");
    assert_eq!(ran.says("median     mean      p95").says("inputs/a/10.in").stderr, "");
    assert_eq!([sandbox.read("outputs/a/2.out"), sandbox.read("outputs/a/10.out")], [MINES_ANSWER, SKANDI_ANSWER]);
    assert_eq!(
        sandbox.read("outputs/results.csv"),
        "file,case,puzzle,rows,cols,status,answer,vertices,matching,parse_ns,solve_ns,write_ns,error,id,set_cells\n\
         inputs/a/2.in,1,minesrev,1,3,ok,2,1,0,,,,,,1\n\
         inputs/a/2.in,2,minesrev,3,3,ok,9,0,0,,,,,,1\n\
         inputs/a/10.in,1,skandi,3,3,ok,2,4,2,,,,,,5\n"
    );
}

#[test]
fn the_run_is_recorded_and_timed() {
    let sandbox = Sandbox::with(&[("a.in", MINES)]);
    assert_eq!(sandbox.ok("umask 022; gridmatch solve a.in -o out -j3 -q").stdout, "");
    let record = sandbox.json("out/run.json");
    assert_eq!(record["arguments"], serde_json::json!(["solve", "a.in", "-o", "out", "-j3", "-q"]));
    assert_eq!([&record["format_version"], &record["threads"], &record["totals"]["cases"]], [2, 3, 2]);
    assert!(
        record["completed"] == true
            && record["simd"] == gridmatch::simd_level()
            && record["wall_ns"].as_u64() > Some(0)
    );
    assert!(humantime::parse_rfc3339(record["start"].as_str().unwrap()).is_ok());
    assert!(sandbox.column("out/results.csv", "solve_ns").iter().all(|time| time.parse::<u64>().unwrap() > 0));
    sandbox.ok("ls -l out/a.out").says("-rw-r--r--");
}

#[test]
fn the_sample_files_give_their_answers_at_every_simd_level() {
    let sandbox = Sandbox::with(&[]);
    sandbox.ok("gridmatch gen minesrev --suite -o more/m && gridmatch gen skandi --suite -o more/s");
    for cols in [1, 62, 63, 64, 65, 127, 128, 129, 700] {
        sandbox.ok(&format!(
            "for it in minesrev skandi; do gridmatch gen $it --size 30x{cols} --cases 9 > more/$it{cols}.in; done"
        ));
    }
    for level in gridmatch::simd_levels() {
        let solve = format!("GRIDMATCH_SIMD={level} gridmatch solve --certify");
        for kind in ["small", "forms"] {
            sandbox.ok(&format!("{solve} \"$CASES/{kind}\" -o {level}-{kind}"));
            let answers = sandbox.answers(&format!("{level}-{kind}"));
            assert!(answers.len() >= 26);
            for name in answers {
                assert_eq!(
                    sandbox.read(format!("{level}-{kind}/{name}")),
                    sandbox.read(format!("{PROJECT}/tests/cases/{kind}/{name}"))
                );
            }
        }
        sandbox.ok(&format!("{solve} more --clicks --no-timings -o {level}"));
        assert_eq!(sandbox.json(&format!("{level}/run.json"))["simd"], level);
        sandbox.ok(&format!("diff -rq -x run.json -x '.gridmatch-*' {level} {}", gridmatch::simd_levels()[0]));
        sandbox.ok(&format!(
            "GRIDMATCH_SIMD={level} gridmatch gen skandi --suite -o {level}-suite && diff -rq -x '.gridmatch-*' {level}-suite more/s"
        ));
    }
}

#[test]
fn the_projects_own_inputs_are_solved_and_proved() {
    let sandbox = Sandbox::with(&[]);
    sandbox.ok(&format!("gridmatch solve '{PROJECT}/inputs' --certify")).says(" 0 failures");
    assert!(sandbox.column("outputs/results.csv", "status").iter().all(|status| status == "certified"));
}

#[test]
fn a_giant_boards_answer_is_the_same_through_every_route() {
    let sandbox = Sandbox::with(&[]);
    sandbox.ok("gridmatch gen skandi --size 900 --density 0.07 > one.in && cat one.in one.in > two.in");
    sandbox.ok("gridmatch solve one.in two.in -j3 --certify");
    // A judge's sandbox may have no room for threads, so the checker must start none.
    sandbox.ok("ulimit -v 262144; RAYON_NUM_THREADS=500 gridmatch check one.in outputs/one.out outputs/one.out");
    // The first board's answer is rendered whole, and the last one's in pieces.
    let answer = sandbox.read("outputs/one.out");
    assert!(answer.lines().count() > 40_000 && sandbox.read("outputs/two.out") == answer.repeat(2));
    for threads in [1, 4] {
        assert!(sandbox.ok(&format!("gridmatch solve - -j{threads} < one.in")).stdout == answer);
    }
    sandbox.write("outputs/one.out", &answer[..answer.len() / 2]);
    sandbox.ok("gridmatch solve one.in --repeat 2 --overwrite");
    assert!(sandbox.read("outputs/one.out") == answer);
    assert!(sandbox.column("outputs/results.csv", "write_ns")[0].parse::<u64>().unwrap() > 0);
    sandbox.exits(2, "gridmatch solve - < one.in > /dev/full").says("No space");
}

#[test]
fn outputs_are_the_same_at_any_thread_count() {
    let sandbox = Sandbox::with(&[]);
    sandbox.ok("gridmatch gen skandi --size 9x9 --files 300 -o in/small && gridmatch gen skandi --size 300x300 --cases 12 > in/b.in");
    sandbox.ok(
        "gridmatch gen minesrev --size 9x9 --cases 30000 > in/a.in && gridmatch gen minesrev --cases 2000 > in/c.in",
    );
    // Faults deep inside files of many batches: one that the reader finds, and one that a solver does.
    sandbox.ok(
        "sed '200005s/./x/' in/a.in > in/d.in; (tail -n +2 in/b.in; echo 1 1; echo 0; tail -n +2 in/b.in) > in/e.in",
    );
    for threads in [1, 2, 8] {
        sandbox.exits(1, &format!("gridmatch solve in -o out{threads} -j{threads} --no-timings -q 2> errors{threads}"));
        sandbox.ok(&format!("diff -r -x run.json -x '.gridmatch-*' out1 out{threads} && cmp errors1 errors{threads}"));
        sandbox.ok(&format!("gridmatch solve - -j{threads} < in/a.in | cmp - out1/a.out"));
    }
    assert_eq!(sandbox.table("out1/results.csv").len(), 30_000 + 12 + 2000 + 20_001 + 13 + 300);
    sandbox.ok("cat errors1").says("in/d.in:200005:1: 'x' is not a cell").says("in/e.in:3614:1: no question");
}

#[test]
fn a_file_may_end_anywhere_in_a_batch() {
    let sandbox = Sandbox::with(&[]);
    let sizes = [2047, 2048, 2049, 4096, 4097];
    for cases in sizes {
        let boards: String =
            (0..cases).map(|case| format!("1 {0}\n{1}\n", 1 + case % 7, "*".repeat(1 + case % 7))).collect();
        sandbox.write(format!("inputs/{cases}.in"), format!("{cases}\n{boards}"));
    }
    sandbox.ok("gridmatch solve");
    for cases in sizes {
        assert_eq!(
            sandbox.read(format!("outputs/{cases}.out")),
            (0..cases).map(|case| format!("{}\n", 1 + case % 7)).collect::<String>()
        );
    }
}

#[test]
fn stdin_gives_only_the_answer() {
    let sandbox = Sandbox::with(&[("a", SKANDI), ("b", "2\n1 1\n*\n1 1\n?\n")]);
    let ran = sandbox.ok("gridmatch solve - < a");
    assert_eq!([ran.stdout, ran.stderr], [SKANDI_ANSWER, ""]);
    assert_eq!(sandbox.exits(1, "gridmatch solve - < b").says("<stdin>:5:1: '?' is not a cell").stdout, "1\n");
    sandbox.exits(1, "gridmatch solve - --puzzle skandi < b").says("the cells here are '0' and '1'");
    sandbox.exits(2, "gridmatch solve - a").says("cannot be mixed");
    assert_eq!(sandbox.files("."), ["a", "b"]);
}

#[test]
fn each_bad_file_names_its_cause_and_the_rest_are_solved() {
    let sandbox = Sandbox::with(&[("good.in", MINES)]);
    let ran = sandbox.exits(1, "cp -r \"$CASES/bad\" . && gridmatch solve bad good.in");
    let causes = [
        "bare_grid_one_board_or_two.in:4:1: blank lines or comments part these rows",
        "bare_grid_other_symbol.in:1:1: '#' is not a cell",
        "bare_grid_typo_in_first_row.in:1:4: 'x' is not a cell",
        "count_overflows.in:1:1: the count of cases is too large",
        "empty.in:1:1: the file is empty",
        "extra_row.in:7:1: the header says 5 rows, but there are more",
        "fewer_cases_than_count.in:13:1: the count says 3 cases, but the file ends after 2",
        "header_past_limit.in:2:1: 2000000000 rows of 2000000000 are more than the limit",
        "header_without_data.in:3:3: the header says 15000 rows of 15000, but row 1 is 2 long",
        "long_row.in:4:7: the header says 5 rows of 6, but row 3 is 7 long",
        "missing_row.in:6:1: the header says 5 rows, but the file ends after 4",
        "mixed_symbols.in:4:3: '*' is not a cell",
        "more_cases_than_count.in:8:1: the count says 1 case, but there are more",
        "negative_size.in:1:1: a size or a count cannot be negative",
        "short_row.in:10:7: the header says 4 rows of 7, but row 2 is 6 long",
        "skandi_unsolvable_2.in:3:2: no question can fill cell (2, 2)",
        "skandi_unsolvable_corner.in:2:1: no question can fill cell (1, 1)",
        "stray_letter.in:4:3: 'I' is not a cell",
        "swapped_size.in:2:6: the header says 6 rows of 5, but row 1 is 6 long; rows come first",
    ];
    assert_eq!(ran.stderr.lines().count(), causes.len());
    ran.stderr
        .lines()
        .zip(causes)
        .for_each(|(line, cause)| assert!(line.starts_with(&format!("bad/{cause}")), "{line}"));
    assert_eq!(sandbox.answers("outputs"), ["good.out"]);
    let short_row: Vec<_> =
        sandbox.table("outputs/results.csv").into_iter().filter(|row| row["file"] == "bad/short_row.in").collect();
    assert_eq!(
        short_row.iter().map(|row| [&row["case"], &row["status"]]).collect::<Vec<_>>(),
        [["1", "ok"], ["2", "error"]]
    );
    assert!(short_row[1]["error"].starts_with("line 10, column 7: the header says"));
}

#[test]
fn a_run_that_cannot_be_done_exits_2_and_says_what_to_do() {
    let sandbox = Sandbox::with(&[("a.in", MINES), ("notes/readme.txt", "Nothing here")]);
    sandbox.exits(2, "gridmatch solve").says("there is no `inputs` folder").says("gridmatch gen");
    sandbox.exits(2, "gridmatch solve notes").says("no inputs found: 1 file skipped in notes");
    sandbox.exits(2, "gridmatch solve absent").says("absent does not exist");
    sandbox.exits(2, "gridmatch solve a.in -o a.in/out").says("cannot write a.in/out");
    sandbox.exits(2, "gridmatch solve a.in --frobnicate");
    assert_eq!(sandbox.files("."), ["a.in", "notes/readme.txt"]);
    sandbox.exits(1, "gridmatch solve a.in absent").says("absent: cannot be read");
}

#[test]
fn clicks_are_written_for_minesrev_alone() {
    let sandbox = Sandbox::with(&[("inputs/m.in", "2\n1 5\n..*..\n1 1\n.\n"), ("inputs/s.in", SKANDI)]);
    sandbox.ok("gridmatch solve --clicks");
    assert_eq!(sandbox.answers("outputs"), ["m.clicks", "m.out", "s.out"]);
    assert_eq!(sandbox.read("outputs/m.clicks"), "3\n1 1\n1 3\n1 5\n1\n1 1\n");
    sandbox.write("inputs/m.in", MINES);
    sandbox.ok("gridmatch solve");
    assert_eq!(sandbox.answers("outputs"), ["m.out", "s.out"]);
}

#[test]
fn repeats_give_every_sample_and_their_median() {
    let sandbox = Sandbox::with(&[("inputs/a.in", MINES), ("inputs/b.in", "x"), ("inputs/c.in", SKANDI)]);
    assert_eq!(sandbox.exits(1, "gridmatch solve --repeat 5").stderr.lines().count(), 1);
    let (mut results, samples) = (sandbox.table("outputs/results.csv"), sandbox.table("outputs/samples.csv"));
    results.retain(|row| row["status"] == "ok");
    assert_eq!((results.len(), samples.len()), (3, 15));
    for (row, samples) in results.iter().zip(samples.chunks(5)) {
        assert!((1..).zip(samples).all(|(number, it)| [&it["file"], &it["case"], &it["sample"]]
            == [&row["file"], &row["case"], &number.to_string()]));
        for stage in ["parse_ns", "solve_ns", "write_ns"] {
            let mut times: Vec<u64> = samples.iter().map(|sample| sample[stage].parse().unwrap()).collect();
            times.sort();
            assert_eq!(row[stage], times[2].to_string());
        }
    }
    sandbox.exits(1, "gridmatch solve");
    assert_eq!(sandbox.answers("outputs"), ["a.out", "c.out"]);
}

#[test]
fn only_the_table_is_written_on_request_and_ids_stay_text() {
    let titled = "Board one\n1 2\n*.\n=SUM(A1) of mines\n1 2\n**\n1 1\n.\n";
    let records =
        "{\"id\":-7,\"board\":\"*\"}\n{\"id\":\"@a,\\\"b\",\"board\":\"?\"}\n{\"id\":\"c\",\"board\":\"11\\n10\"}\n";
    let sandbox = Sandbox::with(&[("d/a.in", titled), ("d/b.jsonl", records)]);
    sandbox.exits(1, "gridmatch solve d --no-answers").says("Results are in outputs");
    assert_eq!(sandbox.files("outputs"), ["results.csv", "run.json"]);
    let column = |name| sandbox.column("outputs/results.csv", name);
    assert_eq!(column("id"), ["Board one", "'=SUM(A1) of mines", "", "-7", "'@a,\"b", "c"]);
    assert_eq!(column("set_cells"), ["1", "2", "0", "1", "", "3"]);
    assert_eq!(column("puzzle"), ["minesrev", "minesrev", "minesrev", "minesrev", "", "skandi"]);
}

#[test]
#[cfg(target_os = "linux")]
fn the_progress_bar_counts_files_while_a_run_is_repeated() {
    let sandbox = Sandbox::with(&[("d/a.in", MINES), ("d/b.in", "?")]);
    let run = "stty cols 100 rows 24; echo $$ > pid; exec gridmatch solve d --repeat 10000";
    let is_counted = "grep -q '2 files, 1 failed' screen";
    sandbox.ok(&format!(
        "TERM=xterm script -qfc '{run}' screen > /dev/null &
         for _ in $(seq 400); do sleep 0.05; {is_counted} && break; done
         test ! -e outputs/results.csv && {is_counted}; code=$?; kill $(cat pid); wait; exit $code"
    ));
}
