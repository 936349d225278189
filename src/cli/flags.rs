//! The flags that several commands share, so that each has one name and one meaning.

use std::fs::File;
use std::io::{self, Read};
use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use clap::builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser};

use crate::batch::{Control, Dataset, Error, Selection};
use crate::format::decoded;
use crate::input::{Bytes, Cells, Syntax};
use crate::puzzle::Puzzle;
use crate::{paths, puzzles};

pub(super) const DEFAULT_INPUTS: &str = "inputs";
pub(super) const DEFAULT_OUTPUTS: &str = "outputs";
pub(super) const MOST_THREADS: i64 = 4096;

/// Whether a path stands for stdin or stdout.
pub(super) fn is_dash(path: &Path) -> bool {
    path == Path::new("-")
}

/// Opens a file, or stdin for `-`.
pub(super) fn open(path: &Path) -> io::Result<Box<dyn Read + Send>> {
    Ok(if is_dash(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

/// Parses the name of an item in a list, and gives its place there.
fn place_in<T: ?Sized + Sync>(
    list: &'static [&'static T],
    name: fn(&T) -> &'static str,
) -> impl TypedValueParser<Value = usize> {
    let names = PossibleValuesParser::new(list.iter().map(|item| name(item)));
    names.map(move |chosen| list.iter().position(|item| name(item) == chosen).expect("clap takes only these names"))
}

/// Parses the name of an item in a list.
pub(super) fn one_of<T: ?Sized + Sync>(
    list: &'static [&'static T],
    name: fn(&T) -> &'static str,
) -> impl TypedValueParser<Value = &'static T> {
    place_in(list, name).map(|place| list[place])
}

/// Parses a count from 1 to `most`.
pub(super) fn count_up_to(most: i64) -> impl TypedValueParser<Value = NonZero<usize>> {
    clap::value_parser!(u16).range(1..=most).try_map(|count| NonZero::try_from(usize::from(count)))
}

/// A puzzle by its place in the registry.
#[derive(Clone, Copy)]
pub(super) struct PuzzleName(usize);

impl PuzzleName {
    pub(super) fn parser() -> impl TypedValueParser<Value = Self> {
        place_in(puzzles::ALL, Puzzle::name).map(Self)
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
    /// The characters of clear and of set cells, such as '.:#'
    #[arg(long, value_name = "CLEAR:SET", requires = "puzzle", allow_hyphen_values = true)]
    pub(super) cells: Option<Cells>,
}

impl WhichPuzzle {
    pub(super) fn puzzles(&self) -> &'static [&'static dyn Puzzle] {
        self.puzzle.map_or(puzzles::ALL, |PuzzleName(index)| &puzzles::ALL[index..=index])
    }

    pub(super) fn syntax(&self) -> Syntax {
        let syntax = Syntax::new(self.puzzles()).option_names("--puzzle", "--cells", "--field");
        self.cells.iter().cloned().fold(syntax, Syntax::cells)
    }
}

#[derive(clap::Args)]
pub(super) struct Records {
    /// The JSON field that holds the board [default: board]
    #[arg(long, value_name = "NAME")]
    field: Option<String>,
    /// The JSON field that holds the id [default: id]
    #[arg(long, value_name = "NAME")]
    id: Option<String>,
}

impl Records {
    pub(super) fn apply(&self, syntax: Syntax) -> Syntax {
        self.id.iter().fold(self.field.iter().fold(syntax, Syntax::board_field), Syntax::id_field)
    }
}

#[derive(clap::Args)]
pub(super) struct Finding {
    /// Also take the paths listed in FILE, one a line; `-` for stdin
    #[arg(long, value_name = "FILE")]
    files_from: Option<PathBuf>,
    /// Take only the files that match (repeatable)
    #[arg(long, value_name = "GLOB")]
    include: Vec<String>,
    /// Leave out the files that match (repeatable)
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    #[command(flatten)]
    pub(super) which: WhichPuzzle,
}

impl Finding {
    pub(super) fn has_list(&self) -> bool {
        self.files_from.is_some()
    }

    /// Whether the paths ask for standard input.
    pub(super) fn is_stdin(&self, paths: &[PathBuf]) -> Result<bool> {
        let has_dash = paths.iter().any(|path| is_dash(path));
        if has_dash && (paths.len() > 1 || self.has_list()) {
            bail!("`-` reads standard input and cannot be mixed with other paths; run them apart");
        }
        Ok(has_dash)
    }

    pub(super) fn selection(&self, mut paths: Vec<PathBuf>, default: Option<&str>) -> Result<Selection> {
        match &self.files_from {
            Some(list) => paths.extend(listed_paths(list).with_context(|| format!("cannot read {}", list.display()))?),
            None => paths.extend(default.filter(|_| paths.is_empty()).map(PathBuf::from)),
        }
        if paths.is_empty() {
            bail!("no inputs found: the list of files is empty");
        }
        let (include, exclude, syntax) = (self.include.clone(), self.exclude.clone(), self.which.syntax());
        Ok(Selection { include, exclude, syntax, ..Selection::new(paths, self.which.puzzles()) })
    }
}

/// The paths stand on lines of their own, or end with zeros as `find -print0` writes them.
fn listed_paths(list: &Path) -> io::Result<Vec<PathBuf>> {
    let mut text = Vec::new();
    decoded(open(list)?).read_to_end(&mut text)?;
    let ends: &[u8] = if text.contains(&0) { b"\0" } else { b"\r\n" };
    Ok(text.split(|byte| ends.contains(byte)).filter(|path| !path.is_empty()).map(paths::from_bytes).collect())
}

/// Finds the inputs so that they can be read in any order.
pub(super) fn find(selection: Selection) -> Result<Dataset> {
    explain(selection, |selection| {
        Dataset::find(selection).and_then(|it| it.expect_inputs(it.unpacked()).map(|()| it.clone()))
    })
}

/// Says what to do if `find` finds no inputs.
pub(super) fn explain(selection: Selection, find: impl FnOnce(Selection) -> Result<Dataset, Error>) -> Result<Dataset> {
    let lacks_default = selection.paths == [Path::new(DEFAULT_INPUTS)] && !selection.paths[0].exists();
    find(selection).map_err(|error| match error {
        Error::NoInputs(_) if lacks_default => anyhow!(
            "there is no `inputs` folder here; name your files (gridmatch solve PATH), \
             or make some (gridmatch gen skandi --files 20 -o inputs)"
        ),
        error => error.into(),
    })
}

/// Standard input, decompressed.
pub(super) fn stdin() -> Result<Bytes> {
    #[cfg(unix)]
    let bytes = std::os::fd::AsFd::as_fd(&io::stdin())
        .try_clone_to_owned()
        .map(File::from)
        .and_then(crate::dataset::decompressed_file);
    #[cfg(not(unix))]
    let bytes = crate::dataset::decompressed_pipe(Box::new(io::stdin()));
    bytes.context("cannot read standard input")
}

/// Parses the name of a folder to write to.
pub(super) fn folder() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| {
        if is_dash(&path) { Err("it must name a folder; for one called -, write ./-") } else { Ok(path) }
    })
}

#[derive(clap::Args)]
pub(super) struct AnswerExtension {
    /// The answers' extension, such as ans or a [default: out]
    #[arg(long = "answer-ext", value_name = "EXT")]
    extension: Option<String>,
}

impl AnswerExtension {
    pub(super) fn apply(&self, selection: Selection) -> Selection {
        Selection { answer_extension: self.extension.as_ref().map(|it| it.trim_start_matches('.').into()), ..selection }
    }
}

#[derive(clap::Args)]
pub(super) struct Running {
    /// The number of threads [default: every core]
    #[arg(short = 'j', long, value_name = "N", value_parser = count_up_to(MOST_THREADS))]
    pub(super) threads: Option<NonZero<usize>>,
    /// Print only what is wrong
    #[arg(short, long)]
    pub(super) quiet: bool,
}

impl Running {
    pub(super) fn control(&self) -> Control {
        Control { threads: self.threads, ..Control::default() }
    }
}
