//! `stress`.

use crate::sandbox::Sandbox;
use crate::solutions::with_scripts;

/// Solves MINESREV, and answers 0 for each board on which an awk condition holds. `rows` and `cols` are its size,
/// `mines` is its number of mines, and `before` that of the board before it.
fn mistaken(condition: &str) -> Sandbox {
    let script = format!(
        "cat > in; gridmatch solve - -j1 < in > out; awk 'NF == 2 {{ rows = left = $1; cols = $2; before = mines; mines = 0; next }}
         NR > 1 {{ mines += gsub(/[*]/, 0); if (--left == 0) {{ getline answer < \"out\"; print ({condition}) ? 0 : answer }} }}' in"
    );
    with_scripts(&[("solution", &script)])
}

#[test]
fn a_failure_is_shrunk_to_the_smallest_board() {
    let sandbox = mistaken("rows >= 3 && cols >= 4 && mines >= 2");
    sandbox.exits(1, "gridmatch stress minesrev solution -o small.in").says("shrunk to one 3×4 board\nWA: ");
    let small = sandbox.read("small.in");
    assert!(small.starts_with("1\n3 4\n") && small.matches('*').count() == 2, "{small}");
    sandbox.ok("gridmatch validate small.in");
    sandbox.exits(1, "gridmatch judge small.in solution");
}

#[test]
fn a_mistake_between_cases_keeps_two_boards() {
    let ran = mistaken("before > 0").exits(1, "gridmatch stress minesrev solution").says("2 boards, none of which");
    assert_eq!(ran.stdout, "2\n1 1\n*\n1 1\n.\n");
}

#[test]
fn a_shrunk_board_keeps_the_guarantees_and_no_file_is_lost() {
    let sandbox = with_scripts(&[("count", "gridmatch solve - | head -1"), ("spins", "while :; do :; done")]);
    sandbox.ok("echo mine > notes");
    let ran = sandbox.exits(2, "gridmatch stress skandi count --seed 5 -o notes").says("PARTIAL: ");
    assert!(ran.stdout.ends_with("\n2 2\n11\n10\n") && sandbox.read("notes") == "mine\n");
    sandbox
        .exits(1, "gridmatch stress skandi spins --time-limit 0.02 --memory-limit 99 -o notes --overwrite")
        .says("TLE: ");
    assert_eq!(sandbox.read("notes"), "2 2\n11\n10\n");
}

#[test]
fn a_right_solution_passes_and_sees_only_valid_inputs() {
    let script = "cat > in; gridmatch validate -q < in && gridmatch solve - < in";
    let sandbox = with_scripts(&[("right", script)]);
    for puzzle in ["minesrev", "skandi"] {
        sandbox
            .ok(&format!("gridmatch stress {puzzle} right --seconds 0.4 -o none.in && ! test -e none.in"))
            .says("No failure in");
    }
    sandbox.exits(2, "echo 'int main(' > bad.c; gridmatch stress skandi bad.c").says("bad.c does not compile");
}
