//! `gridmatch show`.

use std::io::{self, IsTerminal, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use gridmatch::batch::Selection;
use gridmatch::judge::{self, Drawing};
use gridmatch::report::{picture_as_svg, picture_as_text};

use super::flags::{self, WhichPuzzle};
use super::{FAILURE, SUCCESS, TROUBLE, terminal};

/// The most rows and columns as text, and as SVG.
const LARGEST_TEXT: (usize, usize) = (500, 120);
const LARGEST_SVG: (usize, usize) = (500, 500);

const EXAMPLES: &str = "\
Examples:
  gridmatch show games.in --case 3
  gridmatch show huge.in --crop 1-40,101-160 --svg corner.svg";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The input; `-` for stdin
    file: PathBuf,
    /// The case, from 1
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u64).range(1..))]
    case: u64,
    /// Draw only these rows and columns, such as 1-40,21-60
    #[arg(long, value_name = "ROWS,COLS", value_parser = crop)]
    crop: Option<(Range<usize>, Range<usize>)>,
    /// Write an SVG file instead; `-` for stdout
    #[arg(long, value_name = "OUT")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    which: WhichPuzzle,
}

fn crop(text: &str) -> Result<(Range<usize>, Range<usize>), &'static str> {
    let range = |text: &str| {
        let (first, last) = text.split_once('-')?;
        Some(first.parse::<usize>().ok()?.checked_sub(1)?..last.parse().ok()?).filter(|range| !range.is_empty())
    };
    let ranges = text.split_once(',').and_then(|(rows, cols)| Some((range(rows)?, range(cols)?)));
    ranges.ok_or("a crop is the first and last row, then the first and last column, such as 1-40,21-60")
}

pub(super) fn run(args: &Args) -> Result<u8> {
    let puzzles = args.which.puzzles();
    let input: Box<dyn Read> = if args.file == Path::new("-") {
        Box::new(io::stdin())
    } else {
        let dataset = flags::find(Selection::new([&args.file], puzzles))?;
        match dataset.inputs().collect::<Vec<_>>()[..] {
            [input] => input.open(None)?,
            ref inputs => bail!("show draws one file; name one, such as {}", inputs[0].name()),
        }
    };
    let (rows, cols) = args.crop.clone().unwrap_or((0..usize::MAX, 0..usize::MAX));
    let largest = if args.svg.is_some() { LARGEST_SVG } else { LARGEST_TEXT };
    let picture = match judge::draw(input, puzzles, &Drawing { case: args.case, rows, cols, largest }) {
        Ok(picture) => picture,
        Err(fault) => {
            terminal::note(&fault.in_file(&args.file.to_string_lossy()));
            // A fault with a place is the file's. One without is the request's.
            return Ok(if fault.place.is_some() { FAILURE } else { TROUBLE });
        }
    };
    let in_colour = io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    match &args.svg {
        Some(path) => terminal::save(path, &picture_as_svg(&picture))?,
        None => terminal::print(picture_as_text(&picture, in_colour))?,
    }
    Ok(SUCCESS)
}
