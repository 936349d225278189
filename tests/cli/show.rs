use crate::SKANDI;
use crate::sandbox::Sandbox;

#[test]
fn boards_are_drawn_plain_when_piped() {
    let sandbox = Sandbox::with(&[("m.in", "2\n1 1\n.\n3 5\n..*..\n.....\n*....\n"), ("s.in", SKANDI)]);
    sandbox
        .ok("gridmatch show m.in --case 2")
        .says("minesrev 3×5: 3 clicks; 2 regions, 1 matched pair\n\n. 1 * 1 .\n1 2◆1 1 .\n* 1 . . .\n");
    sandbox
        .ok("gridmatch show - < s.in")
        .says("skandi 3×3: 2 of 4 questions\n\n# # #\n →────\n →────\n")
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
    assert_eq!(ran.stdout.split("\n\n").nth(1).unwrap().lines().count(), 10);
    sandbox
        .ok("gridmatch show m.in --crop 101-200,101-200 --svg m.svg && gridmatch show m.in --crop 1-9,1-9 --svg m.svg");
    let svg = sandbox.read("m.svg");
    assert!(svg.starts_with("<svg ") && svg.ends_with("</svg>\n") && svg.contains(">blank region</text>"));
}
