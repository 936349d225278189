//! JSON Lines: records in, records out, and someone else's records judged.

use serde_json::{Value, json};

use crate::reading::converse;
use crate::sandbox::Sandbox;

const SKANDI: &str = r#"{"id":"a7","board":"111\n100"}"#;
const SKANDI_ANSWER: &str = r#"{"id":"a7","puzzle":"skandi","status":"ok","answer":1,"questions":[[2,1,"DESNO"]]}"#;

fn lines(records: &[&str]) -> String {
    records.iter().map(|record| format!("{record}\n")).collect()
}

fn parsed(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn solved(code: i32, flags: &str, records: &[&str]) -> String {
    Sandbox::with(&[("d", &lines(records))]).exits(code, &format!("cat d | gridmatch solve - --jsonl {flags}")).stdout
}

#[test]
fn every_form_of_a_board_gets_one_answer() {
    for board in [
        r#""111\n100\n""#,
        r#""111\r\n100""#,
        r#""2 3\n111\n100""#,
        r#""1 1 1\n1 0 0""#,
        r#""\u003111\u000a100""#,
        r#"["111", "100"]"#,
        r#" [ "111" , "100" ] "#,
        r#"[["1","1","1"],["1","0","0"]]"#,
        r#"[[1,1,1],[1,0,0]],"puzzle":"skandi""#,
        r#"[[1.0, 1, true], [1, 0.0, false]], "puzzle": "Skandi""#,
        r#"[[true,true,true],[true,false,false]],"puzzle":"skandi""#,
    ] {
        let record = format!(r#"{{"old":{{"board":"1"}},"id":"a7","board":{board}}}"#);
        let plain = format!(r#"{{"board":{board},"id":"a7"}}"#);
        assert_eq!(solved(0, "", &[&record, &plain]), lines(&[SKANDI_ANSWER; 2]), "{board}");
    }
}

#[test]
fn ids_come_back_as_they_were_given() {
    let ids = ["123456789012345678901234567890", "1.50", "null", r#""a\"\u00e9""#, r#"{"b": [1], "a": 2}"#];
    let records = ids.map(|id| format!(r#"{{"key": {id}, "grid": "*", "board": 0}}"#));
    let sandbox = Sandbox::with(&[("d.ndjson", &(records.join("\r\n\r\n") + "\n{\"grid\":\"*\"}"))]);
    sandbox.ok("gridmatch solve . --field grid --id key");
    let rest = r#""puzzle":"minesrev","status":"ok","answer":1}"#;
    let expected: String = ids.map(|id| format!("{{\"id\":{id},{rest}\n")).concat();
    assert_eq!(sandbox.read("outputs/d.out.ndjson"), format!("{expected}{{{rest}\n"));
    assert_eq!(sandbox.column("outputs/results.csv", "id")[2..], ["", "a\"é", ids[4], ""]);
}

#[test]
fn a_file_may_mix_puzzles_with_clicks_and_proofs() {
    let records = [r#"{"board":[[0,0,1]],"puzzle":"minesrev"}"#, SKANDI, r#"{"board":"11"}"#];
    let answers = parsed(&solved(0, "--clicks --certify", &records));
    assert_eq!(
        answers[0],
        json!({"puzzle": "minesrev", "status": "certified", "answer": 2, "clicks": [[1, 1], [1, 3]]})
    );
    assert_eq!((&answers[1]["questions"], &answers[2]["questions"]), (&json!([[2, 1, "DESNO"]]), &json!([])));
    let answers =
        parsed(&solved(0, "--puzzle minesrev --cells '012:9'", &[r#"{"board":[[0,1,9]]}"#, r#"{"board":"919"}"#]));
    assert_eq!((&answers[0]["answer"], &answers[1]["answer"]), (&json!(2), &json!(3)));
}

#[test]
fn a_bad_record_fails_alone() {
    let long = format!(r#"{{"id":1,"board":"{}"}}"#, ".".repeat(1 << 24));
    let bad = [
        (r#"{"id":1,"board":"1111\n100x"}"#, "row 2, column 4: 'x' is not a cell"),
        (r#"{"id":1,"board":["111","10"]}"#, "row 2 has 2 cells, but the first has 3"),
        (r#"{"id":1,"board":"*.\n\n.."}"#, "row 2 has 0 cells"),
        (r#"{"id":1,"board":[[1,1],[1,2]],"puzzle":"skandi"}"#, "row 2, column 2: '2' is not a cell"),
        (r#"{"id":1,"board":[[1,null]],"puzzle":"skandi"}"#, "row 1, column 2: \"null\" is not a cell"),
        (r#"{"id":1,"board":[[1,1],[1,0]]}"#, "add a field \"puzzle\", or set --puzzle"),
        (r#"{"id":1,"board":"*.","puzzle":"skandi"}"#, "its cells are minesrev's"),
        (r#"{"id":1,"board":"*.","puzzle":"chess"}"#, "\"chess\""),
        (r#"{"id":1,"board":"01\n11"}"#, "no question can fill cell (1, 1)"),
        (r#"{"id":1,"board":[".#",".."]}"#, "use --cells '.:#'"),
        (r#"{"id":1,"board":["  "," *"]}"#, "use --cells ' :*'"),
        (r#"{"id":1,"board":"3 2\n..\n.."}"#, "the size says 3 rows of 2"),
        (r#"{"id":1,"board":[]}"#, "the board has no cells"),
        (r#"{"id":1,"board":7}"#, "not a string or a list of rows"),
        (r#"{"id":1,"grid":"*"}"#, "no field \"board\"; if its board is in another, set --field"),
        (r#"{"id":1,"board":"*","board":"."}"#, "twice"),
        (r#"{"id":1,"board":"*"} {"board":"*"}"#, "the line is not JSON"),
        (r#"{"id":1,"board":"**"#, "the line ends in the middle of its record"),
        (&long, "longer than the limit of 16 MiB"),
    ];
    let records: Vec<_> = bad.iter().flat_map(|&(record, _)| [record, SKANDI]).chain(["[1]", "{\"id\":12"]).collect();
    let sandbox = Sandbox::with(&[("d.jsonl", lines(&records).trim_end())]);
    sandbox.exits(1, "gridmatch solve d.jsonl").says("d.jsonl:3:1: row 2 has 2 cells");
    let answers = parsed(&sandbox.read("outputs/d.out.jsonl"));
    assert_eq!(answers.len(), records.len());
    for (pair, (_, cause)) in answers.chunks(2).zip(bad) {
        assert_eq!((&pair[0]["id"], &pair[0]["status"], &pair[1]["answer"]), (&json!(1), &json!("error"), &json!(1)));
        assert!(pair[0]["error"].as_str().unwrap().contains(cause), "{}", pair[0]);
    }
    // An id that is cut off could be another's.
    assert_eq!(
        answers[records.len() - 1],
        json!({"status": "error", "error": "the line ends in the middle of its record"})
    );
}

#[test]
fn an_empty_or_cut_off_file_fails() {
    let sandbox = Sandbox::with(&[("empty.jsonl", "\n"), ("d", &lines(&[SKANDI; 9000]))]);
    sandbox.exits(1, "gridmatch solve empty.jsonl").says("no record");
    sandbox.exits(1, "gzip < d | head -c 300 > cut.jsonl.gz; gridmatch solve cut.jsonl.gz").says("cut.jsonl.gz");
    assert!(sandbox.answers("outputs").is_empty());
}

#[test]
fn a_walk_takes_a_file_whose_first_record_has_a_board() {
    let with_mark = format!("\u{feff}{SKANDI}\n");
    let sandbox = Sandbox::with(&[("d/a.jsonl", &with_mark), ("d/log.jsonl", "{\"level\":\"info\"}\n")]);
    for _ in 0..2 {
        sandbox.ok("gridmatch solve d --in-place").says("1 file");
    }
    assert_eq!(sandbox.read("d/a.out.jsonl"), lines(&[SKANDI_ANSWER]));
    sandbox.ok("gridmatch verify d");
}

#[test]
fn an_open_pipe_gets_each_record_at_once() {
    let (record, answer) = (lines(&[SKANDI]), lines(&[SKANDI_ANSWER]));
    let error = lines(&[r#"{"status":"error","error":"the board has no cells"}"#]);
    let exchanges = [(&*format!("{record}\n{{\"board\""), &*answer), (":\"\"}\n", &error), (&record, &answer)];
    for threads in ["-j1", "-j2"] {
        assert_eq!(converse(&format!("--jsonl {threads}"), &exchanges), 1);
    }
}

#[test]
fn verify_judges_each_record_by_its_meaning() {
    let inputs = [r#"{"id":"s","board":"111\n100\n100"}"#, r#"{"id":2,"board":"..*.."}"#, r#"{"id":3,"board":"*"}"#];
    let right = [
        r#"{ "questions": [[1, 3, "DOLJE"], [1, 2, "DOLJE"]], "answer": 2, "id": "\u0073" }"#,
        r#"{"id":2,"answer":3,"clicks":[[1,4],[1,3],[1,1]],"reasoning":"..."}"#,
        r#"{"answer":1.0}"#,
    ];
    let verify = |code, answers: &[&str]| {
        Sandbox::with(&[("t/d.jsonl", &lines(&inputs)), ("t/d.out.jsonl", &lines(answers))])
            .exits(code, "gridmatch verify t")
    };
    verify(0, &right);
    for (index, wrong, cause) in [
        (0, r#"{"id":"s","answer":3}"#, "the answer is 3, but the optimum is 2"),
        (0, r#"{"id":"s","answer":2,"questions":[[1,2,"DOLJE"],[2,1,"DESNO"]]}"#, "cell (3, 3) stays empty"),
        (0, r#"{"id":"s","answer":2,"questions":[[1,2,"DOLJE"]]}"#, "the list has 1 question"),
        (0, r#"{"id":"s","answer":2,"questions":[[1,2,"DOLJE "],[1,3,"DOLJE"]]}"#, "expected DESNO or DOLJE"),
        (0, r#"{"id":"t","answer":2}"#, "expected the id \"s\", but found \"t\""),
        (0, "Sure! The answer is 2.", "expected a JSON object"),
        (1, r#"{"id":2,"answer":3,"clicks":[[1,1],[1,2],[1,3]]}"#, "(1, 2) hits a cell that is already closed"),
        (1, r#"{"id":2,"answer":3,"clicks":[[1,1],[1,3],[1,6]]}"#, "outside the board"),
        (1, r#"{"id":2,"status":"error"}"#, "the record reports an error"),
        (1, r#"{"id":2,"answer":"3"}"#, "invalid type"),
    ] {
        let mut answers = right;
        (answers[index], answers[2]) = (wrong, r#"{"id":3,"answer":99}"#);
        verify(1, &answers).says(cause).says("the answer is 99");
    }
    verify(1, &right[..2]).says("missing");
    verify(1, &[right[0], right[1], right[2], right[2]]).says("line 4, column 1: this record is extra");
    // The records after a missing one are still judged with their own boards.
    verify(1, &[right[1], r#"{"id":3,"answer":99}"#])
        .says("expected the id \"s\"")
        .says("the answer is 99, but the optimum is 1");
}
