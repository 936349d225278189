//! `report --baseline`: the verdict and the gate.

use crate::MINES;
use crate::report::{HEADER, table};
use crate::sandbox::{Ran, Sandbox};

/// A factor between 0.8 and 1.25 that differs from case to case and from run to run.
fn jitter(case: u64, run: u64) -> f64 {
    1.25f64.powf(((case * 7919 + run * 104_729).pow(2) % 2001) as f64 / 1000.0 - 1.0)
}

/// 500 cases of three sizes, which hold 1%, 12% and 87% of the time. `factor` takes a case's index and side.
fn run_with(factor: impl Fn(u64, u64) -> f64) -> String {
    let case = |case: u64| {
        let (side, time) = [(9, 2e3), (50, 24e3), (500, 174e3)][case as usize % 3];
        (side, 1, (time * factor(case, side)) as u64)
    };
    table("d", (0..500).map(case))
}

#[track_caller]
fn gate(code: i32, limit: u32, old: &str, new: &str) -> Ran {
    let sandbox = Sandbox::with(&[("old.csv", old), ("new.csv", new)]);
    let ran = sandbox.exits(code, &format!("gridmatch report new.csv --baseline old.csv --fail-above {limit}"));
    assert!(ran.stdout.starts_with(["PASS: ", "FAIL: "][code as usize]), "{ran:#?}");
    let height: usize = ran.stdout.lines().map(|line| line.chars().count().div_ceil(80).max(1)).sum();
    assert!(height <= 22, "{}", ran.stdout);
    ran
}

#[test]
fn without_noise_the_limit_is_exact_for_every_group() {
    let old = run_with(|_, _| 1.0);
    for slow_side in [9, 50, 500] {
        let new = |factor| run_with(|_, side| if side == slow_side { factor } else { 1.0 });
        gate(0, 20, &old, &new(1.19));
        gate(1, 20, &old, &new(1.21)).says(&format!("FAIL: skandi {slow_side}×{slow_side} is 21% slower\n"));
        gate(0, 200, &old, &new(2.5)).says("2.5× slower, within the limit");
    }
    gate(1, 10, &old, &run_with(|_, _| 1.12)).says("skandi is 12% slower").says("the total is 12% slower");
}

#[test]
fn an_uneven_slowdown_is_no_excuse_for_itself() {
    let old = run_with(|_, _| 1.0);
    gate(1, 10, &old, &run_with(|case, _| 1.25 * jitter(case, 1))).says("Noise 0%");
    gate(1, 10, &old, &run_with(|case, _| if case % 2 == 0 { 1.5 } else { 1.0 })).says("Noise 0%");
    let one_case = run_with(|case, _| if case == 2 { 100.0 } else { 1.0 });
    gate(1, 10, &old, &one_case).says("d/a/0.in case 3    174 µs  17.4 ms   100×");
    let mixed = run_with(|_, side| if side == 500 { 0.5 } else { 1.3 });
    gate(1, 20, &old, &mixed).says("FAIL: skandi 50×50 is 30% slower").says("0.50×   faster");
}

#[test]
fn noise_passes_and_is_not_listed_but_twice_the_time_fails() {
    let old = run_with(|case, _| jitter(case, 1));
    let hiccups = run_with(|case, _| jitter(case, 2) * if case % 200 == 0 { 5.0 } else { 1.0 });
    assert!(!gate(0, 0, &old, &hiccups).stdout.contains("regressions"));
    gate(0, 20, &old, &run_with(|case, _| 1.22 * jitter(case, 2)));
    let slow = run_with(|case, side| jitter(case, 2) * if side == 50 { 2.0 } else { 1.0 });
    let listed = gate(1, 20, &old, &slow).says("FAIL: skandi 50×50 is 2.0× slower\n").stdout;
    let regressions: Vec<_> = listed.lines().filter(|line| line.starts_with("d/")).collect();
    let is_of_that_size =
        |line: &&str| (19.0..31.0).contains(&line.split_whitespace().nth(3).unwrap().parse().unwrap());
    assert!(!regressions.is_empty() && regressions.iter().all(is_of_that_size), "{listed}");
}

#[test]
fn the_gate_warns_when_it_has_too_little_to_judge() {
    for (time, warning) in [(1000, "the cases take only 1.00 µs, so"), (90_000_000, "skandi 5×5 is a single board, so")]
    {
        let run = table("d", [(5, 1, time)]);
        gate(0, 20, &run, &run).says(warning);
    }
}

#[test]
fn the_worst_comparison_still_fits_a_screen() {
    let root = "a-long-name/".repeat(9);
    let old = table(&root, (0..900).map(|case| (10 + case % 300, 1, 1000)));
    let new = table(&root, (0..700).map(|case| (10 + case % 300, 1 + case % 2, 1000 + 90 * case)));
    gate(1, 20, &old, &new).says("FAIL: 350 answers changed").says("200 cases vanished").says("changed answer");
}

#[test]
fn changed_failing_and_vanished_cases_are_told_apart_even_when_the_dataset_moved() {
    let cases = |count, odd: u64| (0..count).map(move |case| (5, if case == 13 { odd } else { 1 }, 1000));
    let (old, fewer) = (table("/far/away", cases(40, 1)), table("here", cases(35, 1)));
    let sandbox = Sandbox::with(&[("old.csv", &old)]);
    let compare = |code, new: &str| {
        sandbox.write("new.csv", new);
        sandbox.exits(code, "gridmatch report new.csv --baseline old.csv")
    };
    compare(0, &fewer).says("35 cases paired; 5 only in the baseline, 0 only").says("5 cases vanished, but no limit");
    gate(1, 20, &old, &fewer).says("FAIL: 5 cases vanished");
    compare(1, &table("here", cases(45, 2))).says("FAIL: 1 answer changed").says("here/b/1.in case 4       1    2");
    compare(1, &table("other", (0..40).map(|_| (6, 2, 1000)))).says("no case in common");
    compare(1, HEADER).says("no case in common");
    compare(1, &format!("{fewer}here/b/3.in,6,skandi,,,error,,,,,,,broken\n")).says("FAIL: 5 cases now fail");
    let whole = table("here", cases(40, 1));
    compare(1, &format!("{whole}here/b/3.in,,skandi,,,error,,,,,,,unwritable\n")).says("FAIL: 1 file now fails");
    compare(0, &whole.replace("/0.in,", "/0.in.zst,")).says("40 cases paired");
}

#[test]
fn the_cases_of_an_archive_that_broke_now_fail() {
    let sandbox = Sandbox::with(&[("d/3.in", MINES)]);
    sandbox.zip("d/t.zip", &[("1.in", MINES)]);
    sandbox.exits(1, "gridmatch solve d -o old; echo PK > d/t.zip; gridmatch solve d -o new");
    sandbox.exits(1, "gridmatch report new --baseline old").says("FAIL: 2 cases now fail");
}

#[test]
fn wall_times_show_the_scaling() {
    let sandbox = Sandbox::with(&[("inputs/a.in", MINES)]);
    for (threads, wall_ns) in [(1, 900_000_000), (4, 300_000_000)] {
        let edit = format!("s/\"wall_ns\": [0-9]*/\"wall_ns\": {wall_ns}/");
        sandbox.ok(&format!("gridmatch solve -j{threads} -o j{threads} && sed -i.old '{edit}' j{threads}/run.json"));
    }
    let ran = sandbox.ok("gridmatch report j4 --baseline j1");
    ran.says("Wall time 900 ms → 300 ms on 1 → 4 threads: 3.0× faster, 75% of ideal scaling.");
}

#[test]
fn a_slower_machine_is_allowed_for_and_a_faster_one_hides_nothing() {
    let sandbox = Sandbox::with(&[("inputs/a.in", MINES)]);
    sandbox.ok("gridmatch solve -o o");
    let store = |name: &str, yardstick_ns: u64, factor: f64| {
        let mut record = sandbox.json("o/run.json");
        (record["yardstick_ns"], record["totals"]["cases"]) = (yardstick_ns.into(), 500.into());
        sandbox.write(format!("{name}/run.json"), record.to_string());
        sandbox.write(format!("{name}/results.csv"), run_with(|_, _| factor));
    };
    store("old", 300, 1.0);
    for (code, yardstick_ns, factor) in [(0, 420, 1.5), (1, 300, 1.5), (1, 420, 2.1), (1, 210, 1.4), (0, 210, 1.1)] {
        store("new", yardstick_ns, factor);
        sandbox.exits(code, "gridmatch report new --baseline old --fail-above 20").says("the machine itself was");
    }
    let resumed = sandbox.ok("gridmatch solve -o o --resume -q; gridmatch report o --baseline o").says("was resumed");
    assert!(!resumed.stdout.contains("Wall time"));
}

#[test]
fn every_form_opens_with_the_verdict_and_keeps_names_as_text() {
    let run = |time| table("<img src=x>|[a](b)`@me", [(5, 1, time)]).replace("skandi", "*<b>");
    let sandbox = Sandbox::with(&[("old.csv", &run(1000)), ("new.csv", &run(3000))]);
    let command = "gridmatch report new.csv --baseline old.csv --fail-above 20 --html r.html --json r.json --markdown";
    sandbox.exits(1, &format!("{command} r.md"));
    let markdown = sandbox.exits(1, &format!("{command} -")).says("gridmatch: FAIL: *<b> 5×5 is 3.0× slower").stdout;
    assert_eq!(markdown, sandbox.read("r.md"));
    let opening = "## FAIL <!-- gridmatch -->\n\n- <code>&#42;&#60;b&#62;</code> 5×5 is 3.0× slower\n";
    assert!(markdown.starts_with(opening), "{markdown}");
    assert!(markdown.contains("| total | 1 | 1.00 µs | 3.00 µs | 1.20 µs | 3.00× | FAIL |\n"), "{markdown}");
    assert!(markdown.contains("&#124;") && ["<img", "<b>", "[a]", "@me"].iter().all(|it| !markdown.contains(it)));
    let page = sandbox.read("r.html");
    assert!(page.split("<h1>").nth(1).unwrap().starts_with("FAIL: *&#60;b&#62; 5×5") && !page.contains("<img"));
    assert!(sandbox.read("r.json").starts_with("{\n  \"generator\": \"gridmatch\","));
    assert_eq!(sandbox.json("r.json")["comparison"]["verdict"]["passed"], false);
    sandbox.ok("gridmatch report new.csv --markdown -").says("## gridmatch report").says("| 5×5 | 3.00 µs |");
}

#[test]
fn the_interval_is_students_on_the_log_ratios() {
    let run = |times: [u64; 4]| table("d", times.map(|time| (5, 1, time)));
    let sandbox = Sandbox::with(&[("old.csv", &run([1000; 4])), ("new.csv", &run([500, 500, 1000, 2000]))]);
    sandbox.ok("gridmatch report new.csv --baseline old.csv --json r.json");
    // In powers of two the ratios are 1, 1, 0 and -1: their mean is 1/4, their variance 11/12, and t(3) is 3.182.
    let (speedup, margin) = (&sandbox.json("r.json")["comparison"]["speedup"], 3.182 * (11.0f64 / 48.0).sqrt());
    for (found, power) in
        [(&speedup["ratio"], 0.25), (&speedup["interval"][0], 0.25 - margin), (&speedup["interval"][1], 0.25 + margin)]
    {
        assert!((found.as_f64().unwrap() - 2f64.powf(power)).abs() < 1e-9);
    }
}

#[test]
fn two_runs_side_by_side_get_a_hint_and_shards_do_not() {
    let sandbox = Sandbox::with(&[("d/a.in", crate::MINES)]);
    sandbox.ok("for k in 1 2; do gridmatch solve d -o run$k && gridmatch solve d -o part$k --shard $k/2; done");
    sandbox.ok("gridmatch report run1 run2").says("counted as one").says("gridmatch report run2 --baseline run1");
    assert_eq!(sandbox.ok("gridmatch report part1 part2 && gridmatch report run1").stderr, "");
}
