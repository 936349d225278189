//! The flags that several commands share, so that each has one name and one meaning.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use gridmatch::batch::{self, Control, Dataset, Selection};
use gridmatch::puzzle::Puzzle;
use gridmatch::puzzles;

pub(super) const DEFAULT_INPUTS: &str = "inputs";

/// A puzzle by its place in the registry.
#[derive(Clone, Copy)]
pub(super) struct PuzzleName(usize);

impl PuzzleName {
    pub(super) fn parser() -> impl TypedValueParser<Value = Self> {
        let names = || puzzles::ALL.iter().map(|puzzle| puzzle.name());
        PossibleValuesParser::new(names()).map(move |name| Self(names().position(|it| it == name).unwrap_or(0)))
    }

    pub(super) fn puzzle(self) -> &'static dyn Puzzle {
        puzzles::ALL[self.0]
    }
}

#[derive(clap::Args)]
pub(super) struct WhichPuzzle {
    /// Read every input as this puzzle
    #[arg(long, value_parser = PuzzleName::parser())]
    puzzle: Option<PuzzleName>,
}

impl WhichPuzzle {
    pub(super) fn puzzles(&self) -> &'static [&'static dyn Puzzle] {
        self.puzzle.map_or(puzzles::ALL, |PuzzleName(index)| &puzzles::ALL[index..=index])
    }
}

#[derive(clap::Args)]
pub(super) struct Finding {
    #[command(flatten)]
    pub(super) which: WhichPuzzle,
    /// Take only the files that match (repeatable)
    #[arg(long, value_name = "GLOB")]
    include: Vec<String>,
    /// Leave out the files that match (repeatable)
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
}

impl Finding {
    pub(super) fn selection(&self, paths: Vec<PathBuf>) -> Selection {
        Selection {
            include: self.include.clone(),
            exclude: self.exclude.clone(),
            ..Selection::new(paths, self.which.puzzles())
        }
    }
}

/// Finds the inputs, and says what to do if there are none.
pub(super) fn find(selection: Selection) -> Result<Dataset> {
    let lacks_default = selection.paths == [Path::new(DEFAULT_INPUTS)] && !selection.paths[0].exists();
    Dataset::find(selection).map_err(|error| match error {
        batch::Error::NoInputs(_) if lacks_default => anyhow!(
            "there is no `inputs` folder here; name your files (gridmatch solve PATH), \
             or make some (gridmatch gen skandi --files 20 -o inputs)"
        ),
        batch::Error::NoInputs(_) => {
            anyhow!("{error}; check the paths, or name a file to have it read whatever it is called")
        }
        error => error.into(),
    })
}

/// Whether the paths ask for standard input.
pub(super) fn is_stdin(paths: &[PathBuf]) -> Result<bool> {
    let has_dash = paths.iter().any(|path| path == Path::new("-"));
    if has_dash && paths.len() > 1 {
        bail!("`-` reads standard input and cannot be mixed with other paths; run them apart");
    }
    Ok(has_dash)
}

#[derive(clap::Args)]
pub(super) struct AnswerExtension {
    /// The answers' extension, such as ans or a
    #[arg(long = "answer-ext", value_name = "EXT", default_value = "out")]
    extension: String,
}

impl AnswerExtension {
    pub(super) fn apply(&self, selection: Selection) -> Selection {
        Selection { answer_extension: self.extension.trim_start_matches('.').into(), ..selection }
    }
}

#[derive(clap::Args)]
pub(super) struct Running {
    /// The number of threads [default: every core]
    #[arg(short = 'j', long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
    /// Print only what is wrong
    #[arg(short, long)]
    pub(super) quiet: bool,
}

impl Running {
    pub(super) fn control(&self) -> Control {
        Control { threads: self.threads.and_then(|threads| NonZero::new(threads.into())), ..Control::default() }
    }
}
