//! The manual and the help say what the program does.

use crate::sandbox::{PROJECT, Sandbox};

/// Runs the `console` blocks of each page in turn, in a folder that starts with the project's inputs.
/// A command must succeed, and print the lines that follow it; `...` stands for any text.
#[test]
fn every_example_in_the_manual_runs() {
    let docs = std::fs::read_dir(format!("{PROJECT}/docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut commands = 0;
    for page in
        docs.filter(|path| path.extension().is_some_and(|it| it == "md")).chain([format!("{PROJECT}/README.md").into()])
    {
        let sandbox = Sandbox::with(&[]);
        sandbox.ok(&format!("cp -r '{PROJECT}/inputs' ."));
        let text = sandbox.read(page);
        let blocks = text.split("```console").skip(1).map(|block| block.split("```").next().unwrap());
        for example in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            let (command, expected) = example.split_once('\n').unwrap_or((example, ""));
            let printed = sandbox.ok(&format!("exec 2>&1; {command}")).stdout;
            let mut rest = printed.as_str();
            for piece in expected.trim_end().split("...") {
                rest = rest.split_once(piece).unwrap_or_else(|| panic!("{command}\nprinted\n{printed}")).1;
            }
            commands += 1;
        }
    }
    assert!(commands > 20);
}

#[test]
fn each_help_fits_a_screen_and_ends_with_examples() {
    let sandbox = Sandbox::with(&[]);
    for command in [
        "",
        "solve",
        "verify",
        "check",
        "validate",
        "gen",
        "judge",
        "stress",
        "package",
        "report",
        "show",
        "completions",
    ] {
        let help = sandbox.ok(&format!("gridmatch {command} --help")).stdout;
        assert!(help.lines().count() <= 40 && help.lines().all(|line| line.chars().count() <= 110), "{help}");
        assert!(help.split("\n\n").last().unwrap().starts_with("Examples:\n  gridmatch "), "{help}");
    }
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish"] {
        Sandbox::with(&[]).ok(&format!("gridmatch completions {shell}")).says("answer-ext");
    }
}
