use crate::MINES;
use crate::sandbox::{PROJECT, Sandbox};

const HEADER: &str = "file,case,puzzle,rows,cols,status,answer,vertices,matching,parse_ns,solve_ns,write_ns,error\n";

/// A table of square boards, ten cases to a file. Each case is its side, its answer and its time.
fn table(root: &str, cases: impl IntoIterator<Item = (u64, u64, u64)>) -> String {
    let row = |(index, (side, answer, time)): (usize, (u64, u64, u64))| {
        let (file, parse) = (format!("{root}/{}/{}.in", ["a", "b"][index / 10 % 2], index / 10), time / 4);
        format!("{file},{},skandi,{side},{side},ok,{answer},0,0,{parse},{},0,\n", index % 10 + 1, time - parse)
    };
    HEADER.to_string() + &cases.into_iter().enumerate().map(row).collect::<String>()
}

/// A factor between 0.8 and 1.25 that differs from case to case and from run to run.
fn jitter(case: u64, run: u64) -> f64 {
    1.25f64.powf(((case * 7919 + run * 104_729).pow(2) % 2001) as f64 / 1000.0 - 1.0)
}

#[test]
fn statistics_agree_with_exact_values() {
    for count in [1, 2, 7, 20, 100, 5000] {
        let mut times: Vec<u64> = (0..count).map(|case| 200 + (case * 7919u64).pow(2) % 3_000_017).collect();
        let sandbox = Sandbox::with(&[("t.csv", &table("d", times.iter().map(|&time| (9, 1, time))))]);
        sandbox.ok("gridmatch report t.csv --json r.json");
        let figures = &sandbox.json("r.json")["figures"];
        let found = |name: &str| figures["puzzles"][0]["times"][name].as_u64().unwrap();
        times.sort();
        let total: u64 = times.iter().sum();
        let mean = (total as f64 / count as f64).round() as u64;
        assert_eq!(
            ["min_ns", "mean_ns", "max_ns", "total_ns"].map(found),
            [times[0], mean, times[times.len() - 1], total]
        );
        for (name, percent) in [("median_ns", 50), ("p95_ns", 95), ("p99_ns", 99)] {
            let exact = *times
                .iter()
                .find(|&&time| 100 * times.partition_point(|&it| it <= time) as u64 >= percent * count)
                .unwrap();
            assert!(
                (exact..=exact + exact / 1000).contains(&found(name)),
                "{name} of {count}: {} for {exact}",
                found(name)
            );
        }
        let slowest = figures["slowest"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["times"]["parse_ns"].as_u64().unwrap() + it["times"]["solve_ns"].as_u64().unwrap());
        assert!(slowest.eq(times.iter().rev().take(10).copied()));
        assert_eq!(figures["folders"][0]["cases"], (0..count).filter(|case| case / 10 % 2 == 0).count());
        assert_eq!([&figures["files"], &figures["sizes"][0]["cases"]], [count.div_ceil(10), count]);
        assert!(figures["growth"][0]["exponent"].is_null());
    }
}

#[test]
fn the_growth_exponent_is_the_slope() {
    let sandbox = Sandbox::with(&[("t.csv", &table("d", (10..200u64).map(|side| (side, 1, 4 * side.pow(3)))))]);
    sandbox
        .ok("gridmatch report t.csv --json r.json")
        .says("parse 25%, solve 75%, write 0%; time grows as cells^1.50")
        .says("up to 10,000 cells");
    assert!((sandbox.json("r.json")["figures"]["growth"][0]["exponent"].as_f64().unwrap() - 1.5).abs() < 1e-9);
}

#[test]
fn a_table_that_a_spreadsheet_saved_reads_the_same() {
    let clean = table("d", (0..30).map(|case| (5, case, 1_000_000 + 4000 * case)));
    let sandbox = Sandbox::with(&[("t.csv", &clean)]);
    let expected = sandbox.ok("gridmatch report t.csv").stdout;
    let each_line = |change: &dyn Fn(Vec<&str>) -> String| {
        clean.lines().map(|line| change(line.split(',').collect()) + "\r\n").collect::<String>()
    };
    let utf16: Vec<u8> =
        format!("\u{feff}{}", clean.replace(',', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [
        format!("\u{feff}{}", each_line(&|fields| fields.join(";"))).into_bytes(),
        format!("sep=;\nMy run;;\n\n{};;;;\n", each_line(&|fields| fields.join(";").replace("000;", ".000;"))).into(),
        each_line(&|fields| format!("\"{}\"", fields.into_iter().rev().collect::<Vec<_>>().join("\",\""))).into(),
        clean.replace(",250000,", ",2.5E+05,").replace(",5,5,", ",5.0,5.00,").into(),
        clean.replace('\n', "\r").into(),
        utf16,
    ] {
        sandbox.write("t.csv", saved);
        assert_eq!(sandbox.ok("gridmatch report t.csv").stdout, expected);
    }
    sandbox.write("t.csv", clean.replace(",251000,", ",fast,"));
    sandbox.exits(2, "gridmatch report t.csv").says("t.csv:3:10: parse_ns is \"fast\"");
    sandbox.exits(2, "echo a,b > t.csv; gridmatch report t.csv").says("no results table");
}

#[test]
fn a_changed_answer_fails_even_when_the_dataset_moved() {
    let cases = |count, odd: u64| (0..count).map(move |case| (5, if case == 13 { odd } else { 1 }, 1000));
    let sandbox = Sandbox::with(&[
        ("old.csv", &table("/far/away", cases(40, 1))),
        ("same.csv", &table("here", cases(35, 1))),
        ("new.csv", &table("here", cases(45, 2))),
    ]);
    sandbox
        .ok("gridmatch report same.csv --baseline old.csv")
        .says("No answer changed")
        .says("35 cases paired; 5 only in the baseline, 0 only");
    let ran = sandbox.exits(1, "gridmatch report new.csv --baseline old.csv --html r.html").says("1 answer CHANGED");
    ran.says("here/b/1.in case 4       1    2").says("5 only in this run");
    assert!(sandbox.read("r.html").contains("1 answer CHANGED"));
    sandbox.write("unrelated.csv", table("other", (0..40).map(|_| (6, 2, 1000))));
    sandbox.ok("gridmatch report unrelated.csv --baseline old.csv").says("no case in common");
    sandbox.write("failing.csv", format!("{HEADER}here/a/0.in,1,skandi,,,error,,,,,,,broken\n"));
    sandbox.exits(1, "gridmatch report failing.csv --baseline old.csv").says("1 answer CHANGED");
}

#[test]
fn the_interval_is_students_on_the_log_ratios() {
    let run = |times: [u64; 4]| table("d", times.map(|time| (5, 1, time)));
    let sandbox = Sandbox::with(&[("old.csv", &run([1000; 4])), ("new.csv", &run([500, 500, 1000, 2000]))]);
    sandbox
        .ok("gridmatch report new.csv --baseline old.csv --json r.json")
        .says("d/a/0.in case 4    1.00 µs  2.00 µs   2.00×");
    // In powers of two the ratios are 1, 1, 0 and -1: their mean is 1/4, their variance 11/12, and t(3) is 3.182.
    let (speedup, margin) = (&sandbox.json("r.json")["comparison"]["speedup"], 3.182 * (11.0f64 / 48.0).sqrt());
    for (found, power) in
        [(&speedup["ratio"], 0.25), (&speedup["interval"][0], 0.25 - margin), (&speedup["interval"][1], 0.25 + margin)]
    {
        assert!((found.as_f64().unwrap() - 2f64.powf(power)).abs() < 1e-9);
    }
}

#[test]
fn fail_above_trips_on_a_slowdown_and_not_on_noise() {
    for count in [1, 3, 10, 3000] {
        let run = |run, slowdown: f64| {
            table(
                "d",
                (0..count).map(|case| {
                    (5, 1, (9000.0 * slowdown * jitter(case, run).powf(if count < 10 { 0.3 } else { 1.0 })) as u64)
                }),
            )
        };
        let sandbox = Sandbox::with(&[
            ("old.csv", &run(1, 1.0)),
            ("busy.csv", &run(2, if count < 10 { 1.0 } else { 1.3 })),
            ("slow.csv", &run(3, 2.0)),
        ]);
        sandbox.ok("gridmatch report busy.csv --baseline old.csv --fail-above 20");
        sandbox
            .exits(1, "gridmatch report slow.csv --baseline old.csv --fail-above 20")
            .says("beyond 20% and the noise");
        sandbox.ok("gridmatch report slow.csv --baseline old.csv && gridmatch report old.csv --baseline slow.csv --fail-above 0");
    }
}

#[test]
fn runs_are_reported_as_what_they_are() {
    let sandbox = Sandbox::with(&[("inputs/<script>&.in", MINES), ("inputs/<img src=x>.in", "?")]);
    sandbox.exits(1, "gridmatch solve -o one -j1; gridmatch solve -o two -j2 --no-timings");
    sandbox.ok("gridmatch report two --html two.html").says("this run has no timings").says("1 failure");
    sandbox.ok("gridmatch report two --baseline one").says("the thread counts differ: 1 in the baseline, 2 now");
    sandbox.exits(2, "gridmatch report two --baseline one --fail-above 20").says("needs cases with timings");
    sandbox
        .ok("sed 's/\"cpu\": \"/&Other /' one/run.json > two/run.json; gridmatch report two --baseline one")
        .says("the machines differ");
    sandbox
        .exits(
            2,
            "sed 's/\"format_version\": 1/\"format_version\": 99/' one/run.json > two/run.json; gridmatch report two",
        )
        .says("newer");
    sandbox
        .ok("cp -r one cut; head -3 one/results.csv > cut/results.csv; gridmatch report cut")
        .says("its table has only 1");
    sandbox.exits(2, "gridmatch report one one/results.csv").says("named twice");
    let page = sandbox.ok("gridmatch report one --html -").stdout;
    assert!(page.contains("&#60;script&#62;&#38;.in") && !page.contains("<script") && !page.contains("<img"));
}

#[test]
fn a_stored_run_of_format_1_opens_whole() {
    let sandbox = Sandbox::with(&[]);
    let ran = sandbox.ok(&format!("gridmatch report '{PROJECT}/tests/cases/run-format-1'"));
    ran.says("3 files, 3 cases, 1 failure").says("2 threads, gridmatch 0.1.0").says("the file is empty");
}

#[test]
fn shards_share_a_folder_and_add_up_to_one_run() {
    let sandbox = Sandbox::with(&[]);
    sandbox
        .ok("gridmatch gen minesrev --cases 3 --files 60 -o inputs/m && gridmatch gen skandi --files 60 -o inputs/s");
    sandbox.ok("gridmatch solve -o whole --no-timings; cp -r inputs moved");
    sandbox.ok("for k in 1 2 4; do gridmatch solve -o parts --shard $k/4 --no-timings -q & done; wait");
    sandbox.exits(1, "gridmatch report parts").says("shard 3/4 is missing");
    sandbox.ok(
        "gridmatch solve moved -o parts --shard 3/4 --no-timings && diff -r -x '*.csv' -x '*.json' -x '.*' whole parts",
    );
    sandbox.ok("gridmatch report parts").says("120 files, 240 cases, 0 failures");
    assert!(
        (1..=4)
            .all(|shard| sandbox.json(&format!("parts/run-{shard}-of-4.json"))["totals"]["files"].as_u64() > Some(15))
    );
    let rows = |tables: &str| sandbox.ok(&format!("cat {tables} | sed s/^moved/inputs/ | sort -u")).stdout;
    assert_eq!(rows("parts/results-*.csv"), rows("whole/results.csv"));
    sandbox.exits(1, "rm parts/results-2-of-4.csv; gridmatch report parts").says("shard 2/4 is unfinished");
    sandbox.ok("gridmatch solve -o parts && gridmatch report parts").says("120 files, 240 cases");
}
