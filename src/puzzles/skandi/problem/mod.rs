//! Skandi as a contest problem, with the points and limits of its contest.

use std::time::Duration;

use crate::puzzle::Problem;

pub(super) static PROBLEM: Problem = Problem {
    title: "Skandi",
    story: "\
A crossword is a grid of filled cells and empty cells. A filled cell holds an across question if the cell to its \
right is empty, and a down question if the cell below it is empty. It may hold both, or neither.

Answering a question writes a word. The word starts in the next cell in the question's direction, and goes on up to \
the next filled cell or the edge of the grid. Two words may cross.

Choose as few questions as you can, so that their words together cover every empty cell.",
    input: "\
The first line has the number of rows `N` and the number of columns `M`, each from 2 to 500. Each of the next `N` \
lines has `M` characters: `1` for a filled cell and `0` for an empty one.

Every cell of the first row and of the first column is filled. At least one cell is empty.",
    output: "\
On the first line, print the least number of questions. Then print one line for each question that you choose: the \
row and the column of the filled cell that holds it, and then `DESNO` for across or `DOLJE` for down. Rows count \
from 1 at the top, and columns from 1 at the left.

Any best choice is accepted, in any order.",
    subtasks: &[(18, "At most 9 cells are filled."), (32, "`M` is at most 10."), (60, "No further limits.")],
    samples: &["3 4\n1111\n1000\n1001\n", "5 6\n111111\n100100\n100000\n110101\n100001\n"],
    time_limit: Duration::from_secs(10),
    memory_limit: 512,
    solution: include_str!("solution.cpp"),
    list_checker: Some(include_str!("check_list.cpp")),
    board_checker: Some(include_str!("check_board.cpp")),
};
