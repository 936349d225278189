//! `gridmatch show`.

use std::io::{self, IsTerminal, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::format::Words;
use crate::judge::{self, DrawError, Drawing};
use crate::report::{picture_as_svg, picture_as_text};
use anyhow::{Context, Result, bail};

use super::flags::{self, WhichPuzzle};
use super::{FAILURE, SUCCESS, TROUBLE, kit, terminal};

/// The most rows and columns as text, and as SVG.
const LARGEST_TEXT: (usize, usize) = (500, 120);
const LARGEST_SVG: (usize, usize) = (500, 500);

const EXAMPLES: &str = "\
Examples:
  gridmatch show games.in --case 3
  gridmatch show 1.in --answer theirs.out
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
    /// Draw this answer with its faults, and exit 1 if it has any; `-` for stdin
    #[arg(long, value_name = "FILE")]
    answer: Option<PathBuf>,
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
    let input: Box<dyn Read> = if flags::is_dash(&args.file) {
        flags::stdin()?.into_reader()
    } else {
        let dataset = kit::find(&args.file, &args.which)?;
        match dataset.inputs().collect::<Vec<_>>()[..] {
            [input] => input.open(None)?,
            ref inputs => bail!("show draws one file; name one, such as {}", inputs[0].name()),
        }
    };
    let (rows, cols) = args.crop.clone().unwrap_or((0..usize::MAX, 0..usize::MAX));
    let largest = if args.svg.is_some() { LARGEST_SVG } else { LARGEST_TEXT };
    let answer = args.answer.as_deref().map(|path| open_answer(path, &args.file)).transpose()?;
    let drawing = Drawing { case: args.case, rows, cols, largest };
    let picture = match judge::draw(input, &args.which.syntax(), &drawing, answer) {
        Ok(picture) => picture,
        Err(DrawError::Input(fault)) => {
            terminal::note(&fault.in_file(&args.file.to_string_lossy()));
            return Ok(if fault.place.is_some() { FAILURE } else { TROUBLE });
        }
        Err(error @ DrawError::TooLarge { size: (rows, cols), .. }) => {
            let (rows, cols) = (rows.min(40), cols.min(40));
            bail!("{}: {error}; choose a part, such as --crop 1-{rows},1-{cols}", args.file.display())
        }
        Err(error) => bail!("{}: {error}", args.file.display()),
    };
    let in_colour = io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    match &args.svg {
        Some(path) => terminal::save(path, &picture_as_svg(&picture))?,
        None => terminal::print(picture_as_text(&picture, in_colour))?,
    }
    Ok(if picture.faults.is_empty() { SUCCESS } else { FAILURE })
}

fn open_answer(path: &Path, input: &Path) -> Result<Words> {
    if flags::is_dash(path) && flags::is_dash(input) {
        bail!("the input and the answer cannot both come from stdin");
    }
    Ok(Words::new(flags::open(path).with_context(|| format!("cannot read {}", path.display()))?, false))
}
