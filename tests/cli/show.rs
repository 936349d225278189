use crate::sandbox::Sandbox;
use crate::{MINES, SKANDI, SKANDI_ANSWER, SKANDI_OTHER};

#[test]
fn boards_are_drawn_plain_when_piped() {
    let sandbox = Sandbox::with(&[("m.in", "2\n1 1\n.\n3 5\n..*..\n.....\n*....\n"), ("s.in", SKANDI)]);
    sandbox.ok("gridmatch show m.in --case 2").says(
        "minesrev 3×5: 3 clicks; 2 regions, 1 matched pair\n\n   1 2 3 4 5\n1  . 1 * 1 .\n2  1 2◆1 1 .\n3  * 1 . . .\n",
    );
    sandbox
        .ok("gridmatch show - < s.in")
        .says("skandi 3×3: 2 of 4 questions\n\n   1 2 3\n1  # # #\n2   →────\n3   →────\n")
        .says("chosen question, DESNO");
    sandbox.exits(2, "gridmatch show m.in --case 3").says("the file has 2 cases");
}

#[test]
fn a_large_board_must_be_cropped() {
    let sandbox = Sandbox::with(&[]);
    sandbox.ok("gridmatch gen minesrev --size 600x600 --density 0.1 > m.in");
    sandbox.exits(2, "gridmatch show m.in --svg m.svg").says("too large to draw").says("--crop 1-40,1-40");
    sandbox.exits(2, "gridmatch show m.in --crop 601-602,1-2").says("outside the board");
    let ran = sandbox.ok("gridmatch show m.in --crop 591-700,11-30").says("(rows 591–600, columns 11–30)");
    let lines: Vec<_> = ran.stdout.split("\n\n").nth(1).unwrap().lines().collect();
    assert_eq!(lines[0], format!("     {:18}{:20}30", "11", "20"));
    assert_eq!(lines[1], "     1 2 3 4 5 6 7 8 9 0 1 2 3 4 5 6 7 8 9 0");
    assert!(lines.len() == 12 && lines[2].starts_with("591  ") && lines[11].starts_with("600  "));
    sandbox
        .ok("gridmatch show m.in --crop 101-200,101-200 --svg m.svg && gridmatch show m.in --crop 1-9,1-9 --svg m.svg");
    let svg = sandbox.read("m.svg");
    assert!(svg.starts_with("<svg ") && svg.ends_with("</svg>\n") && svg.contains(">blank region</text>"));
}

#[test]
fn an_answer_is_drawn_with_its_faults() {
    let sandbox = Sandbox::with(&[("s.in", SKANDI), ("other", SKANDI_OTHER), ("m.in", MINES)]);
    sandbox.ok("gridmatch show s.in --answer other").says("the answer is optimal\n\n   1 2 3\n1  # ↓ ↓\n2  # │ │\n");
    sandbox.write("bad", "4\n2 1 DESNO\n2 1 DESNO\n1 1 DOLJE\n9 9 DESNO\n");
    sandbox
        .exits(1, "gridmatch show s.in --answer - < bad")
        .says("4 questions listed; the answer is wrong\n\n   1 2 3\n1  ↓!# #\n2   →────\n3  # ? ?\n")
        .says("\nthe count is 4, but the optimum is 2\nline 4, column 5: (1, 1) has no DOLJE question")
        .says("outside the board\ncell (3, 2) stays empty\n");
    sandbox.exits(1, "gridmatch show s.in --answer bad --svg -").says(">cell (3, 2) stays empty</text>");
    sandbox.exits(1, "echo '2 <b>' | gridmatch show s.in --answer - --svg -").says("&#60;b&#62;");
    sandbox.exits(1, "cat other other | gridmatch show s.in --answer -").says("expected the end of the answer");
    sandbox.exits(1, "echo 999999999999 | gridmatch show s.in --answer -").says("but the answer ends");

    sandbox.write("two.in", [SKANDI, SKANDI].concat());
    sandbox.write("two.out", [&sandbox.read("bad"), SKANDI_ANSWER].concat());
    sandbox.ok("gridmatch show two.in --answer two.out --case 2").says("2   →────\n3   →────");
    sandbox.ok("echo 2 8 | gridmatch show m.in --answer -");
    sandbox.exits(1, "echo 2 8 | gridmatch show m.in --answer - --case 2").says("the count is 8, but the optimum is 9");
    sandbox.exits(2, "gridmatch show s.in --answer absent").says("cannot read absent");
    sandbox.exits(2, "gridmatch show - --answer - < s.in").says("cannot both");
}
