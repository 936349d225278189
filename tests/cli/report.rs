use crate::MINES;
use crate::sandbox::{PROJECT, Sandbox};

pub(crate) const HEADER: &str =
    "file,case,puzzle,rows,cols,status,answer,vertices,matching,parse_ns,solve_ns,write_ns,error\n";

/// A table of square boards, ten cases to a file. Each case is its side, its answer and its time.
pub(crate) fn table(root: &str, cases: impl IntoIterator<Item = (u64, u64, u64)>) -> String {
    let row = |(index, (side, answer, time)): (usize, (u64, u64, u64))| {
        let (file, parse) = (format!("{root}/{}/{}.in", ["a", "b"][index / 10 % 2], index / 10), time / 4);
        format!("{file},{},skandi,{side},{side},ok,{answer},0,0,{parse},{},0,\n", index % 10 + 1, time - parse)
    };
    HEADER.to_string() + &cases.into_iter().enumerate().map(row).collect::<String>()
}

#[test]
fn statistics_agree_with_exact_values() {
    for (count, range) in [1, 2, 7, 20, 100, 5000].map(|count| (count, 3_000_017)).into_iter().chain([(3000, 5003)]) {
        let mut times: Vec<u64> = (0..count).map(|case| 200 + (case * 7919u64).pow(2) % range).collect();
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
fn every_size_is_its_own_group() {
    let sandbox = Sandbox::with(&[("t.csv", &table("d", (0..600).map(|case| (300 + case % 300, 1, 1000 + case))))]);
    sandbox.ok("gridmatch report t.csv --json r.json --html r.html").says("skandi 599×599").says("and 280 more");
    let sizes = &sandbox.json("r.json")["figures"]["sizes"];
    assert_eq!([&sizes[1]["name"], &sizes[299]["name"]], ["skandi 301×301", "skandi 599×599"]);
    assert_eq!([&sizes[1]["cases"], &sizes[1]["times"]["total_ns"]], [2, 2302]);
    let page = sandbox.read("r.html");
    let order = ["<svg", "Slowest cases", "<details>", "skandi 300×300"].map(|text| page.find(text).unwrap());
    assert!(order.is_sorted());
}

#[test]
fn the_growth_exponent_leaves_out_fixed_costs_and_has_an_interval() {
    let growth = |cases: &[(u64, u64)]| {
        let sandbox = Sandbox::with(&[("t.csv", &table("d", cases.iter().map(|&(side, time)| (side, 1, time))))]);
        let text = sandbox.ok("gridmatch report t.csv --json r.json").stdout;
        let growth = &sandbox.json("r.json")["figures"]["growth"][0];
        assert_eq!(text.contains("time grows as"), text.contains("95% interval"));
        [&growth["exponent"], &growth["interval"][1]].map(|it| it.as_f64().map(|it| (it * 1000.0).round() / 1000.0))
    };
    let cubic: Vec<_> = (10..200u64).map(|side| (side, 4 * side.pow(3))).collect();
    assert_eq!(growth(&cubic), [Some(1.5); 2]);
    assert_eq!(growth(&[&[(2, 4000), (4, 4000)], &cubic[..]].concat()), [Some(1.5); 2]);
    assert_eq!(growth(&[(3, 200), (6, 400), (12, 900)]), [None; 2]);
    assert_eq!(growth(&[(3, 20_000), (6, 21_000), (12, 22_000), (24, 25_000)]), [None; 2]);
    // Log time is 4, 7 and 8 at log cells 2, 4 and 6: the slope is 1, its variance 1/12, and t(1) is 12.706.
    assert_eq!(growth(&[(10, 10_000), (100, 10_000_000), (1000, 100_000_000)]), [Some(1.0), Some(4.668)]);
    // Two sizes: each mean has a variance of 1/4, so the slope's is 1/8.
    assert_eq!(growth(&[(10, 10_000), (10, 100_000), (100, 1_000_000), (100, 10_000_000)]), [Some(1.0), Some(5.492)]);
    assert_eq!(growth(&[(10, 10_000), (100, 1_000_000)]), [None; 2]);
}

#[test]
fn the_hardest_density_of_each_size_is_named() {
    let mut rows = "file,case,puzzle,rows,cols,status,answer,parse_ns,solve_ns,write_ns,id,set_cells\n".to_string();
    for (side, times) in [(100, [1000, 9000, 3000]), (500, [80_000, 20_000, 10_000])] {
        for (percent, time) in [1, 6, 30].into_iter().zip(times) {
            for stray in -10..=10 {
                let set = side * side * percent / 100 + stray * side / 100;
                rows += &format!("{side}-{percent}.in,{},skandi,{side},{side},ok,1,0,{time},0,x7,{set}\n", stray + 11);
            }
        }
    }
    let sandbox = Sandbox::with(&[("t.csv", &rows)]);
    let ran = sandbox.ok("gridmatch report t.csv --json r.json --html r.html").says("500-1.in (x7)");
    ran.says("skandi 100×100            0.060  9.00 µs            0.010  1.00 µs");
    let curves = &sandbox.json("r.json")["figures"]["densities"];
    let points = curves[0]["points"].as_array().unwrap().iter().map(|it| [&it["cases"], &it["median_ns"]]);
    assert!(points.eq([[21, 1000], [21, 9000], [21, 3000]]));
    assert!(sandbox.read("r.html").contains("500×500: hardest at 0.010"));
}

#[test]
fn gen_takes_lists_and_the_report_finds_their_densities() {
    let sandbox = Sandbox::with(&[]);
    sandbox
        .ok("gridmatch gen minesrev --size 64,20x300,64x64 --density 0.01,.06,0.3 --cases 40 -o sweep")
        .says("6 files");
    sandbox.ok("gridmatch gen minesrev --size 20x300 --density 0.06 --cases 40 | cmp - sweep/20x300-0.06/1.in");
    sandbox.exits(2, "gridmatch gen minesrev --size 5,6").says("name a folder");
    sandbox.ok("gridmatch solve sweep -o o && gridmatch report o --json r.json");
    for curve in [0, 1] {
        let points = sandbox.json("r.json")["figures"]["densities"][curve]["points"].as_array().unwrap().clone();
        let found = points.iter().map(|it| ((100.0 * it["density"].as_f64().unwrap()).round(), it["cases"].as_u64()));
        assert_eq!(Vec::from_iter(found), [1.0, 6.0, 30.0].map(|percent| (percent, Some(40))));
    }
}

#[test]
fn samples_give_each_slow_case_its_spread() {
    let sandbox = Sandbox::with(&[("inputs/a.in", MINES)]);
    sandbox.ok("gridmatch solve -o o --repeat 3");
    let samples = [(1, 100), (1, 150), (1, 120), (2, 4000), (2, 1000), (2, 2000)];
    let rows = samples.map(|(case, time)| format!("inputs/a.in,{case},1,0,{time},0\n")).concat();
    sandbox.write("o/samples.csv", format!("file,case,sample,parse_ns,solve_ns,write_ns\n{rows}"));
    let ran = sandbox.ok("gridmatch report o").says("by 50% (median) to 300% (p95)");
    ran.says("100 ns to 150 ns").says("1.00 µs to 4.00 µs");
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
            "sed 's/\"format_version\": [0-9]*/\"format_version\": 99/' one/run.json > two/run.json; gridmatch report two",
        )
        .says("newer");
    sandbox
        .exits(1, "cp -r one cut; head -3 one/results.csv > cut/results.csv; gridmatch report cut")
        .says("cut/results.csv has 1 case and 1 failure, but its run record says 2 cases and 1 failure");
    sandbox.exits(1, "gridmatch report one --baseline cut").says("FAIL: in the baseline, cut/results.csv has 1 case");
    sandbox.exits(1, "(cat one/results.csv; tail -1 one/results.csv) > cut/results.csv; gridmatch report cut");
    sandbox
        .exits(1, "grep -v ,error,, one/results.csv > cut/results.csv; gridmatch report cut")
        .says("0 failures, but");
    sandbox.exits(2, "gridmatch report one --json - --markdown -").says("only one of");
    sandbox.exits(2, "gridmatch report one one/results.csv").says("named twice");
    let page = sandbox.ok("gridmatch report one --html -").stdout;
    assert!(page.contains("&#60;script&#62;&#38;.in") && !page.contains("<script") && !page.contains("<img"));
}

#[test]
fn a_stored_run_of_format_1_opens_whole() {
    let sandbox = Sandbox::with(&[]);
    let ran = sandbox.ok(&format!("gridmatch report '{PROJECT}/tests/cases/run-format-1'"));
    ran.says("3 files, 3 cases, 1 failure").says("2 threads, gridmatch 0.1.0").says("the file is empty");
    sandbox.ok("cp -r $CASES/run-format-1 old; gridmatch report old --baseline old --fail-above 0").says("PASS");
}

#[test]
fn shards_share_a_folder_and_add_up_to_one_run() {
    let sandbox = Sandbox::with(&[]);
    sandbox
        .ok("gridmatch gen minesrev --cases 3 --files 60 -o inputs/m && gridmatch gen skandi --files 60 -o inputs/s");
    sandbox.ok("gridmatch solve -o whole --no-timings; mkdir moved; cp -r inputs moved");
    sandbox.ok("for k in 1 2 4; do gridmatch solve -o parts --shard $k/4 --no-timings -q & done; wait");
    sandbox.exits(1, "gridmatch report parts").says("shard 3/4 is missing");
    sandbox.ok(
        "gridmatch solve moved/inputs -o parts --shard 3/4 --no-timings && diff -r -x '*.csv' -x '*.json' -x '.*' whole parts",
    );
    sandbox.ok("gridmatch report parts").says("120 files, 240 cases, 0 failures");
    assert!(
        (1..=4)
            .all(|shard| sandbox.json(&format!("parts/run-{shard}-of-4.json"))["totals"]["files"].as_u64() > Some(15))
    );
    let rows = |tables: &str| sandbox.ok(&format!("cat {tables} | sed s,^moved/,, | sort -u")).stdout;
    assert_eq!(rows("parts/results-*.csv"), rows("whole/results.csv"));
    sandbox.exits(1, "rm parts/results-2-of-4.csv; gridmatch report parts").says("shard 2/4 is unfinished");
    sandbox.ok("gridmatch solve -o parts && gridmatch report parts").says("120 files, 240 cases");
}

#[test]
fn shards_of_different_datasets_or_settings_are_no_run() {
    let sandbox = Sandbox::with(&[]);
    sandbox.ok("gridmatch gen skandi --size 5 --files 8 -o a && gridmatch gen skandi --size 6 --files 8 -o b");
    let report = |second: &str| {
        let shards = format!("gridmatch solve a --shard 1/2 -o one; gridmatch solve {second} --shard 2/2 -o two");
        format!("rm -rf one two; {shards}; gridmatch report one two")
    };
    sandbox.ok(&report("a -j1 -q"));
    sandbox.exits(1, &report("a --certify")).says("different settings: certify=false and certify=true");
    sandbox.exits(1, &report("b")).says("are of different datasets");
    sandbox.exits(1, &report("a --repeat 2")).says("have different settings");
    sandbox.ok("for d in a b; do for k in 1 2; do gridmatch solve $d --shard $k/2 -o whole-$d; done; done");
    sandbox.ok("gridmatch report whole-a whole-b").says("16 files");
}

#[test]
fn slurms_report_job_keeps_the_cluster_and_the_account() {
    let sandbox = Sandbox::with(&[("bin/sbatch", "#!/bin/sh\necho \"$*\" >> submitted; echo '7;west'\n")]);
    let arguments = "-M east,west --mem 4G --account=lab -pshort -c 8";
    let script = format!("'{PROJECT}/scripts/slurm-solve' 2 out data");
    sandbox.ok(&format!("chmod +x bin/sbatch; PATH=$PWD/bin:$PATH SBATCH_ARGS='{arguments}' {script}"));
    let submitted = sandbox.read("submitted");
    let (array, report) = submitted.split_once('\n').unwrap();
    assert!(array.contains(arguments) && report.contains("--dependency=afterany:7 "), "{submitted}");
    assert!(report.contains("report.log -M east,west --account=lab -pshort --clusters=west /dev/stdin"), "{report}");
}
