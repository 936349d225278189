//! The checker and the validator, each put together as one C++11 source.
//!
//! They repeat the logic of `check` and `validate`, because judges compile their own. A test holds them to both.

use super::Contents;

/// The checker's `main` for each protocol.
pub(super) const TESTLIB: &str = include_str!("cpp/main_testlib.cpp");
pub(super) const DMOJ: &str = include_str!("cpp/main_dmoj.cpp");
pub(super) const KATTIS: &str = include_str!("cpp/main_kattis.cpp");
pub(super) const CMS: &str = include_str!("cpp/main_cms.cpp");

pub(super) fn checker(contents: &Contents, main: &str, gives_half: bool) -> String {
    let settings = format!(
        "const bool HAS_COUNT = {};  // whether an input starts with its number of cases\n\
         const bool GIVES_HALF = {gives_half};  // whether a right count with a wrong list earns half\n",
        contents.limits.cases.is_some(),
    );
    let puzzle = contents.problem.list_checker.unwrap_or("void checkList(const Board&, long long, Words&) {}\n");
    fill(include_str!("cpp/checker.cpp"), &settings, puzzle) + "\n" + main
}

pub(super) fn validator(contents: &Contents, (valid, invalid): (u8, u8)) -> String {
    let (limits, symbols) = (contents.limits, contents.puzzle.symbols());
    let settings = format!(
        "const int VALID = {valid}, INVALID = {invalid};\n\
         const int MOST_CASES = {};  // 0 if an input is one board, with no count before it\n\
         const int LEAST_SIDE = {}, MOST_SIDE = {};\n\
         const char CLEAR = {:?}, SET = {:?};\n",
        limits.cases.unwrap_or(0),
        limits.side.start(),
        limits.side.end(),
        char::from(symbols.clear),
        char::from(symbols.set),
    );
    let puzzle = contents.problem.board_checker.unwrap_or("void checkBoard(const Board&, int) {}\n");
    fill(include_str!("cpp/validator.cpp"), &settings, puzzle)
}

fn fill(template: &str, settings: &str, puzzle: &str) -> String {
    template.replace("// SETTINGS\n", settings).replace("// PUZZLE\n", puzzle)
}
