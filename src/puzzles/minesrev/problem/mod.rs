//! MINESREV as a contest problem.

use std::time::Duration;

use crate::puzzle::Problem;

pub(super) static PROBLEM: Problem = Problem {
    title: "Minesweeper Reversed",
    story: "\
Some cells of a grid hold mines. Two cells are neighbours if they share a side or a corner. A cell is blank if \
neither it nor any of its neighbours holds a mine.

In Minesweeper, a click opens a cell. Whenever a blank cell opens, all of its neighbours open too, and this may \
spread further. Call the cells that one click would open, on a grid that is all closed, a patch. So the patch of a \
cell that is not blank is that cell alone.

In the reversed game every cell starts open, the mines included. A click on a cell closes every cell of every patch \
that contains it. Find the least number of clicks that close the whole grid.",
    input: "\
The first line has the number of grids `T`, from 1 to 50. Each grid starts with a line that has its number of rows \
`R` and its number of columns `C`, each from 1 to 50. Each of the next `R` lines has `C` characters: `*` for a mine \
and `.` for any other cell.",
    output: "For each grid, print one line with the least number of clicks.",
    subtasks: &[],
    samples: &["3\n1 5\n..*..\n2 2\n..\n..\n3 5\n..*..\n.....\n*....\n"],
    time_limit: Duration::from_secs(5),
    memory_limit: 512,
    solution: include_str!("solution.cpp"),
    list_checker: None,
    board_checker: None,
};
